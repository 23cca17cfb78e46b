//! Reading a head's measurements from a SOFA file (AES69).

use super::Hrtf;
use super::fit::{Measurement, fit};
use crate::sample_rate::SampleRate;
use glam::{Vec3, vec3};
use std::io::Read;
use std::path::Path;

/// The densest published sets are a tenth of this.
const MOST_BYTES: u64 = 512 << 20;
/// The reader's own errors do not tell these apart.
const BEYOND_THE_READER: &str = "it is damaged, or uses parts of HDF5 that are not read, such as checksums, \
    or attributes that are very long or not ASCII";
const HDF5: &[u8] = b"\x89HDF";

/// Why a SOFA file gave no [`Hrtf`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HrtfError {
    /// The system's reason.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is past the limit of 512 MiB.
    #[error("it is larger than the limit for a SOFA file, 512 MiB")]
    TooLarge,
    /// It is something else, or is damaged; holds the reason.
    #[error("it cannot be read as a SOFA file: {0}")]
    Unreadable(String),
    /// It is SOFA, but does not hold what binaural output needs, which this names.
    #[error("it is a SOFA file, but does not hold {0}")]
    Lacks(&'static str),
}

impl Hrtf {
    /// Reads a `.sofa` file, as [`from_sofa`](Self::from_sofa) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, HrtfError> {
        let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        if file.metadata()?.len() > MOST_BYTES {
            return Err(HrtfError::TooLarge);
        }
        file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        Self::from_sofa(&bytes)
    }

    /// Fits the impulse responses of a SOFA file (`SimpleFreeFieldHRIR`), which takes about 0.1 s. They are equalised
    /// so that their mean over all directions is flat, and as loud as stereo. Of several distances, the furthest is used.
    pub fn from_sofa(bytes: &[u8]) -> Result<Self, HrtfError> {
        if bytes.len() as u64 > MOST_BYTES {
            return Err(HrtfError::TooLarge);
        } else if !bytes.starts_with(HDF5) {
            return Err(HrtfError::Unreadable("it does not begin as netCDF-4 does".into()));
        }
        // No rate differs from NaN, so the reader keeps the file's. Its own conversion is linear, and changes the level.
        let read =
            || sofar::reader::OpenOptions::new().sample_rate(f32::NAN).normalized(false).open_data(bytes);
        let file = std::panic::catch_unwind(read)
            .ok()
            .and_then(Result::ok)
            .ok_or_else(|| HrtfError::Unreadable(BEYOND_THE_READER.into()))?;
        let set = file.hrtf();
        let (count, length, delays) = (set.m() as usize, set.n() as usize, &set.data_delay.values);
        let (responses, places) = (&set.data_ir.values, set.source_position.values.as_chunks::<3>().0);

        let demand = |is_met: bool, what| is_met.then_some(()).ok_or(HrtfError::Lacks(what));
        demand(
            set.r() == 2 && length > 0 && responses.len() / 2 / length == count,
            "impulse responses for two ears",
        )?;
        demand(
            responses.iter().chain(delays).all(|value| value.abs() < 1e12),
            "only finite numbers (compression without shuffling is misread)",
        )?;
        demand(responses.iter().any(|&value| value != 0.0), "any sound")?;
        demand([0, 2, 2 * count].contains(&delays.len()), "a delay for each ear")?;
        demand(places.len() == count, "a source position for each response")?;
        let rate = SampleRate::new(set.sample_rate().round() as u32);
        let rate = rate.map_err(|_| HrtfError::Lacks("a sample rate from 8000 to 192000"))?;

        let views = set.listener_view.values.as_chunks::<3>().0;
        let place = |index: usize| {
            let view = views.get(index % views.len().max(1)).map_or(Vec3::X, |&view| view.into());
            seen_along(view, places[index].into())
        };
        let furthest =
            (0..count).map(place).map(Vec3::length).filter(|metres| metres.is_finite()).fold(0.0, f32::max);
        let measurement = |index: usize| {
            Some(Measurement {
                bearing: place(index).try_normalize().filter(|_| place(index).length() > 0.8 * furthest)?,
                responses: [0, 1].map(|ear| &responses[(2 * index + ear) * length..][..length]),
                delays: [0, 1]
                    .map(|ear| *delays.get((2 * index + ear) % delays.len().max(1)).unwrap_or(&0.0)),
            })
        };
        let measurements = Vec::from_iter((0..count).filter_map(measurement));
        demand(measurements.len() >= 4, "four or more directions")?;
        Ok(fit(&measurements, rate))
    }
}

/// How far to the right, up and ahead a place is for an upright listener who looks along `view`.
fn seen_along(view: Vec3, place: Vec3) -> Vec3 {
    let ahead = view.with_z(0.0).normalize_or(Vec3::X);
    vec3(place.dot(ahead.cross(Vec3::Z)), place.z, place.dot(ahead))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SOFA's space is right-handed with +Z up, so +Y is to the left of a listener who looks along +X.
    #[test]
    fn places_turn_with_the_listeners_view() {
        let place = vec3(1.0, 2.0, 3.0);
        assert_eq!(seen_along(Vec3::X, place), vec3(-2.0, 3.0, 1.0));
        assert_eq!(seen_along(2.0 * Vec3::Y, place), vec3(1.0, 3.0, 2.0));
        assert_eq!(seen_along(Vec3::ZERO, place), seen_along(Vec3::X, place));
    }

    /// This is also the table's generator: it leaves `omi-audio-kemar.f32` in the system's temporary folder.
    #[test]
    #[ignore = "needs the KEMAR set of Debian's libmysofa1"]
    fn the_built_in_table_is_the_fit_of_the_kemar_set() {
        let fitted = Hrtf::open("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa").unwrap();
        let bytes = Vec::from_iter(fitted.taps.as_flattened().iter().flat_map(|tap| tap.to_le_bytes()));
        std::fs::write(std::env::temp_dir().join("omi-audio-kemar.f32"), bytes).unwrap();
        let built_in = Hrtf::default();
        assert_eq!(fitted.rate, built_in.rate);
        approx::assert_abs_diff_eq!(fitted.taps.as_flattened(), built_in.taps.as_flattened(), epsilon = 1e-3);
    }
}

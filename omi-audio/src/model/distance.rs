//! The parameters of the fall with distance.

/// How gain falls with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    /// The shape of the fall. Default inverse.
    pub model: DistanceModel,
    /// Metres within which gain is 1. Above 0; default 1.
    pub reference: f32,
    /// Metres at which [`beyond_max`](Self::beyond_max) applies. Default 0, which means never. The linear
    /// model needs one above the reference, and takes 10000 without. The logarithmic
    /// takes 100 times the reference.
    pub max: f32,
    /// How fast gain falls. At least 0, and at most 1 for the linear model; default 1.
    pub rolloff: f32,
    /// What happens past the maximum. Default hold.
    pub beyond_max: BeyondMax,
}

impl Default for Distance {
    fn default() -> Self {
        Self {
            model: DistanceModel::Inverse,
            reference: 1.0,
            max: 0.0,
            rolloff: 1.0,
            beyond_max: BeyondMax::Hold,
        }
    }
}

impl Distance {
    /// Web Audio's default `maxDistance`, in metres.
    pub(crate) const LINEAR_MAX: f32 = 10_000.0;

    pub(crate) fn lacks_linear_max(&self) -> bool {
        self.model == DistanceModel::Linear && self.max <= self.reference
    }

    /// The maximum that applies, in metres; infinite where there is none.
    pub(crate) fn effective_max(&self) -> f32 {
        if self.lacks_linear_max() {
            Self::LINEAR_MAX.max(2.0 * self.reference)
        } else if self.model == DistanceModel::Logarithmic && self.max <= self.reference {
            100.0 * self.reference
        } else if self.max > 0.0 {
            self.max
        } else {
            f32::INFINITY
        }
    }
}

/// The shapes of fall, with `d` raised to at least `reference`. glTF has only the first three: written to a file,
/// the inverse square becomes exponential with twice the rolloff, and the last two become inverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DistanceModel {
    /// `1 − rolloff × (d − reference) / (max − reference)`, down to silence.
    Linear,
    /// `reference / (reference + rolloff × (d − reference))`: like a real object.
    #[default]
    Inverse,
    /// `(d / reference) ^ −rolloff`.
    Exponential,
    /// The square of the inverse model: 12 dB for each doubling of distance.
    InverseSquare,
    /// `1 − rolloff × ln(d / reference) / ln(max / reference)`, down to silence.
    Logarithmic,
    /// Straight lines between points. The reference and the rolloff play no part.
    Custom(Curve),
}

/// Gain against distance, as straight lines between points. Before the first and after the last, it holds.
///
/// ```
/// use omi_audio::curves::distance_gain;
/// use omi_audio::model::{Curve, Distance, DistanceModel};
///
/// let curve = Curve::new(&[[2.0, 1.0], [10.0, 0.5], [50.0, 0.0]]).unwrap();
/// let distance = Distance { model: DistanceModel::Custom(curve), ..Distance::default() };
/// assert_eq!(distance_gain(&distance, 30.0), 0.25);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve(&'static [[f32; 2]]);

/// It holds no NaN.
impl Eq for Curve {}

impl Curve {
    /// Each point is metres and a linear gain. `None` unless there is one, the metres are finite and rise, and the
    /// gains are from 0 to 1. For points that are read while the program runs, use [`Vec::leak`].
    pub fn new(points: &'static [[f32; 2]]) -> Option<Self> {
        let is_usable = |&[metres, gain]: &[f32; 2]| metres.is_finite() && (0.0..=1.0).contains(&gain);
        let rises = points.is_sorted_by(|near, far| near[0] < far[0]);
        (!points.is_empty() && rises && points.iter().all(is_usable)).then_some(Self(points))
    }

    pub(crate) fn gain(self, metres: f32) -> f32 {
        let next = self.0.partition_point(|point| point[0] < metres);
        let ([from, near], [to, far]) = (self.0[next.saturating_sub(1)], self.0[next.min(self.0.len() - 1)]);
        if from < to { near + (far - near) * ((metres - from) / (to - from)) } else { near }
    }
}

/// What happens past the maximum distance. Players disagree, so this is a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BeyondMax {
    /// Gain stays where it was, as `KHR_audio_emitter` says.
    #[default]
    Hold,
    /// The curve goes on, as Web Audio's inverse and exponential models do.
    KeepFading,
    /// Nothing is heard, as in Godot.
    Silence,
}

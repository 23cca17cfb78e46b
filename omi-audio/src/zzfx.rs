//! Sound effects from the 21 numbers of Frank Force's ZzFX.

mod line;
mod presets;
mod render;

pub use line::ZzfxError;
pub use presets::Preset;

/// A sound effect, as [ZzFX](https://killedbyapixel.github.io/ZzFX/) 1.3 defines it. The fields are in its order, with
/// its defaults. It parses from a line of ZzFX's designer, and displays as one.
///
/// ```
/// use omi_audio::{Engine, Play, Zzfx};
///
/// let line = "zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])";
/// let effect: Zzfx = line.parse()?;
/// Engine::offline().play(effect.clip()?, Play::global().random_pitch(effect.randomness as f32));
/// assert_eq!(effect.to_string(), line);
/// # Ok::<(), omi_audio::ZzfxError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zzfx {
    /// Linear. Default 1, which peaks at 0.3.
    pub volume: f64,
    /// The share by which pitch varies from one play to the next. It is not in the clip: give it to
    /// [`Play::random_pitch`](crate::Play::random_pitch). Default 0.05.
    pub randomness: f64,
    /// In hertz. Default 220.
    pub frequency: f64,
    /// The seconds of the rise. The default, 0, is nine frames.
    pub attack: f64,
    /// The seconds for which it holds. Default 0.
    pub sustain: f64,
    /// The seconds of the last fall. Default 0.1.
    pub release: f64,
    /// Default sine.
    pub shape: Wave,
    /// The power to which the wave's magnitude is raised; for a square wave, twice its duty. Default 1.
    pub shape_curve: f64,
    /// The rise in frequency, in units of 500 Hz a second. Default 0.
    pub slide: f64,
    /// The rise in the slide, each second. Default 0.
    pub delta_slide: f64,
    /// Hertz that are added at one moment. Default 0.
    pub pitch_jump: f64,
    /// That moment, in seconds. Default 0.
    pub pitch_jump_time: f64,
    /// The seconds after which the slide and the jump begin again, and the period of the tremolo. Default 0, for never.
    pub repeat_time: f64,
    /// How much each frame's frequency is scattered, as a share of it. Default 0.
    pub noise: f64,
    /// The hertz at which the frequency swings between itself and its negative. Default 0.
    pub modulation: f64,
    /// For how long each sample is held, in hundreds of frames. Default 0.
    pub bit_crush: f64,
    /// The seconds of an echo. Default 0.
    pub delay: f64,
    /// The linear level of the sustain. Default 1.
    pub sustain_volume: f64,
    /// The seconds of the fall from the attack to the sustain. Default 0.
    pub decay: f64,
    /// The depth of the tremolo, from 0 to 1. Default 0.
    pub tremolo: f64,
    /// Half the cutoff of a resonant filter, in hertz: high-pass if positive, low-pass if negative. Default 0, for none.
    pub filter: f64,
}

/// The wave of a [`Zzfx`]. In a line these are 0 to 5.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wave {
    /// Pure.
    #[default]
    Sine,
    /// Soft.
    Triangle,
    /// Bright.
    Saw,
    /// A tangent, clipped: harsh.
    Tangent,
    /// The sine of the phase cubed, which soon turns to noise.
    Noise,
    /// Hollow, with the duty that [`Zzfx::shape_curve`] gives.
    Square,
}

impl Default for Zzfx {
    fn default() -> Self {
        let mut numbers = [0.0; 21];
        for (index, default) in [(0, 1.0), (1, 0.05), (2, 220.0), (5, 0.1), (7, 1.0), (17, 1.0)] {
            numbers[index] = default;
        }
        numbers.into()
    }
}

/// In ZzFX's order. A shape between two of its numbers is the higher one, as it is there.
impl From<[f64; 21]> for Zzfx {
    fn from(numbers: [f64; 21]) -> Self {
        let mut numbers = numbers.into_iter();
        let mut next = || numbers.next().unwrap_or_default();
        // Fields are evaluated in the order in which they are written.
        Self {
            volume: next(),
            randomness: next(),
            frequency: next(),
            attack: next(),
            sustain: next(),
            release: next(),
            shape: match next() {
                0.0 => Wave::Sine,
                ..=1.0 => Wave::Triangle,
                ..=2.0 => Wave::Saw,
                ..=3.0 => Wave::Tangent,
                ..=4.0 => Wave::Noise,
                _ => Wave::Square,
            },
            shape_curve: next(),
            slide: next(),
            delta_slide: next(),
            pitch_jump: next(),
            pitch_jump_time: next(),
            repeat_time: next(),
            noise: next(),
            modulation: next(),
            bit_crush: next(),
            delay: next(),
            sustain_volume: next(),
            decay: next(),
            tremolo: next(),
            filter: next(),
        }
    }
}

impl From<Zzfx> for [f64; 21] {
    fn from(effect: Zzfx) -> Self {
        [
            effect.volume,
            effect.randomness,
            effect.frequency,
            effect.attack,
            effect.sustain,
            effect.release,
            f64::from(effect.shape as u8),
            effect.shape_curve,
            effect.slide,
            effect.delta_slide,
            effect.pitch_jump,
            effect.pitch_jump_time,
            effect.repeat_time,
            effect.noise,
            effect.modulation,
            effect.bit_crush,
            effect.delay,
            effect.sustain_volume,
            effect.decay,
            effect.tremolo,
            effect.filter,
        ]
    }
}

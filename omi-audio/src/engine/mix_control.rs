//! The engine's calls that concern all that is heard.

use super::Engine;
use super::cue::Order;
use crate::hrtf::Hrtf;
use crate::limits::GAINS;
use crate::link::Control;
use crate::output::DeviceId;
use crate::output_mode::OutputMode;
use crate::settings::Settings;
use crate::warning::Parameter;

impl Engine {
    /// Sets the author's linear gain on everything, within [`GAINS`]. The player's volume multiplies it.
    pub fn set_master_gain(&mut self, gain: f32) {
        if self.accepts(GAINS.contains(&gain), Parameter::Gain) {
            self.order(Order::Master(Control::Gain(gain)));
        }
    }

    /// The author's linear gain on everything. Default 1.
    pub fn master_gain(&self) -> f32 {
        self.stage.master.gain
    }

    /// Sets the player's linear volume, within [`GAINS`].
    pub fn set_volume(&mut self, volume: f32) {
        if self.accepts(GAINS.contains(&volume), Parameter::Volume) {
            self.settings.volume = volume;
            self.send_volume();
        }
    }

    /// Turns sound on or off for the player. While it is off, sounds keep time.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.settings.enabled = enabled;
        self.send_volume();
    }

    /// The player's settings as they now stand, ready to be saved.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Cross-fades between stereo and binaural, or with `None` leaves the choice to the world. The number of channels
    /// is [set](Settings::output) when an engine is made, and a mode with another number is refused.
    pub fn set_output_mode(&mut self, mode: impl Into<Option<OutputMode>>) {
        let mode = mode.into();
        if self
            .accepts(mode.unwrap_or_default().channels() == self.output_mode().channels(), Parameter::Output)
        {
            self.settings.output = mode;
            self.command(|stage| stage.choose_mode(mode));
        }
    }

    /// The one in use now.
    pub fn output_mode(&self) -> OutputMode {
        self.stage.mode
    }

    /// Cross-fades to another head for [binaural](OutputMode::Binaural) output. This does not turn that on.
    pub fn set_hrtf(&mut self, hrtf: Hrtf) {
        self.command(|stage| stage.set_hrtf(hrtf));
    }

    /// Blends everything from clear (0) to underwater (1): a low-pass at 450 Hz. Other numbers are clamped.
    pub fn set_muffle(&mut self, amount: f32) {
        if self.accepts(amount.is_finite(), Parameter::Muffle) {
            self.order(Order::Master(Control::Muffle(amount.clamp(0.0, 1.0))));
        }
    }

    /// From 0 to 1. Default 0.
    pub fn muffle(&self) -> f32 {
        self.stage.master.muffle
    }

    /// Plays on one of the [listed](crate::Device::list) devices or, with `None`, follows the system's default. While
    /// the chosen one is away, the default stands in. This is for an engine that was [opened](Self::open).
    pub fn set_device(&mut self, device: Option<DeviceId>) {
        self.backend.choose(|choice| choice.device = device);
    }

    /// Asks the device for callbacks of this many frames or, with `None`, of about 10 ms. Fewer are heard sooner, and
    /// drop out more easily. [`output`](Self::output) says what it gave.
    pub fn set_buffer_frames(&mut self, frames: Option<u32>) {
        self.backend.choose(|choice| choice.buffer_frames = frames);
    }

    fn send_volume(&mut self) {
        let (volume, is_on) = (self.settings.volume, self.settings.is_audible());
        self.command(|stage| stage.set_volume(volume, is_on));
    }
}

//! The control half: what an application calls.

mod sound_control;

use crate::cache::Clips;
use crate::curves::Ears;
use crate::limits::{GAINS, NEGLIGIBLE};
use crate::link::Command;
use crate::mixer::Mixer;
use crate::output::{Backend, Output};
use crate::pose::Pose;
use crate::sample_rate::SampleRate;
use crate::settings::Settings;
use crate::stage::Stage;
use crate::warning::{Parameter, Warning};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// Starts and steers sounds, and keeps their time.
///
/// A call takes effect at once, except for motion: positions, poses and the listener wait for
/// [`update`](Self::update), which belongs in every frame of the application. No call fails or blocks on the
/// device; what goes wrong is kept for [`take_warnings`](Self::take_warnings).
pub struct Engine {
    pub(crate) stage: Stage,
    backend: Backend,
    clips: Clips,
    id: EngineId,
    rate: SampleRate,
    latency: usize,
    settings: Settings,
    listener: Pose,
    master_gain: f32,
    muffle: f32,
    /// How many calls of [`Self::together`] are running.
    open_groups: u32,
    refused: Vec<Parameter>,
    pub(crate) is_offline: bool,
}

/// Tells one engine from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EngineId(u64);

impl Engine {
    /// An engine for the default device, at 48 kHz. The device is opened once there is something to hear.
    /// Without one there is a [`Warning::NoDevice`], and time goes on in silence.
    ///
    /// Dropping it while the device sounds fades everything out, and waits 50 ms for that.
    pub fn open() -> Self {
        Self::open_with(Settings::default(), SampleRate::default())
    }

    /// As [`open`](Self::open), with the player's settings and a rate. A device that has another rate is
    /// resampled to.
    pub fn open_with(settings: Settings, rate: SampleRate) -> Self {
        let (mut engine, mixer) = Self::with_mixer(settings, rate);
        engine.backend = Backend::on_demand(mixer, rate);
        engine
    }

    /// Both halves, for a host that has its own audio callback. The clock advances as the mixer renders.
    pub fn with_mixer(settings: Settings, rate: SampleRate) -> (Self, Mixer) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let voices = settings.voices.min(Settings::MAX_VOICES);
        let (outbox, mixer) = Mixer::new(rate, voices);
        let mut engine = Self {
            stage: Stage::new(rate, voices, outbox),
            backend: Backend::Host,
            clips: Clips::default(),
            id: EngineId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            rate,
            latency: mixer.latency(),
            settings: Settings { voices, volume: 1.0, ..settings },
            listener: Pose::default(),
            master_gain: 1.0,
            muffle: 0.0,
            open_groups: 0,
            refused: Vec::new(),
            is_offline: false,
        };
        engine.set_enabled(settings.enabled);
        engine.set_volume(settings.volume);
        (engine, mixer)
    }

    /// Aims every sound that has moved, and gives the voices to the most important audible sounds. Also sends
    /// what had to wait because the mixer had fallen behind.
    pub fn update(&mut self) {
        self.command(Stage::update);
    }

    /// Makes all that `commands` does take effect on the same frame.
    pub fn together<T>(&mut self, commands: impl FnOnce(&mut Self) -> T) -> T {
        self.begin();
        self.open_groups += 1;
        let result = commands(self);
        self.open_groups -= 1;
        self.send();
        result
    }

    /// Moves the listener, from the next [`update`](Self::update). The default is the origin, facing −Z.
    pub fn set_listener(&mut self, pose: impl Into<Pose>) {
        let pose = pose.into();
        let Some(ears) = Ears::new(&pose) else { return self.refuse(Parameter::Listener) };
        self.listener = pose;
        self.stage.set_listener(ears);
    }

    /// The listener, as last set.
    pub fn listener(&self) -> Pose {
        self.listener
    }

    /// Sets the author's linear gain on everything, within [`GAINS`]. The player's volume multiplies it.
    pub fn set_master_gain(&mut self, gain: f32) {
        if self.accepts(GAINS.contains(&gain), Parameter::Gain) {
            self.master_gain = gain;
            self.send_master();
        }
    }

    /// The author's linear gain on everything. Default 1.
    pub fn master_gain(&self) -> f32 {
        self.master_gain
    }

    /// Sets the player's linear volume, within [`GAINS`].
    pub fn set_volume(&mut self, volume: f32) {
        if self.accepts(GAINS.contains(&volume), Parameter::Volume) {
            self.settings.volume = volume;
            self.send_master();
        }
    }

    /// Turns sound on or off for the player. While it is off, sounds keep time.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.settings.enabled = enabled;
        self.send_master();
    }

    /// The player's settings as they now stand, ready to be saved.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Blends everything from clear (0) to underwater (1): a low-pass at 450 Hz. Other numbers are clamped.
    pub fn set_muffle(&mut self, amount: f32) {
        if self.accepts(amount.is_finite(), Parameter::Muffle) {
            self.muffle = amount.clamp(0.0, 1.0);
            self.send_master();
        }
    }

    /// From 0 to 1. Default 0.
    pub fn muffle(&self) -> f32 {
        self.muffle
    }

    /// The clips that names stand for.
    pub fn clips(&mut self) -> &mut Clips {
        &mut self.clips
    }

    /// The clock: the frame on which a command given now takes effect.
    pub fn now(&self) -> u64 {
        if self.open_groups > 0 {
            return self.stage.now;
        }
        self.backend.idle_clock().unwrap_or_else(|| self.stage.outbox.clock())
    }

    /// The clock, in seconds.
    pub fn seconds(&self) -> f64 {
        self.rate.seconds(self.now())
    }

    /// The rate of the clock and of the mixer.
    pub fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    /// The frames by which the muffle and the limiter delay the sound: constant, and under 3 ms.
    pub fn latency(&self) -> usize {
        self.latency
    }

    /// Where the sound is going.
    pub fn output(&self) -> Output {
        self.backend.output()
    }

    /// Whether it is [offline](Self::offline), so that waiting for a clip costs none of its time.
    pub fn is_offline(&self) -> bool {
        self.is_offline
    }

    /// The largest magnitude that the left and right output have had since the last call, for a meter.
    pub fn take_peaks(&mut self) -> [f32; 2] {
        self.stage.outbox.take_peaks()
    }

    /// What has gone wrong since the last call. A value refused many times is listed once.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let mut warnings = std::mem::take(&mut self.clips.warnings);
        warnings.extend(self.refused.drain(..).map(Warning::Refused));
        warnings.extend(self.backend.take_failure().map(Warning::NoDevice));
        warnings
    }

    /// Lets a value that holds [`Sound`](crate::Sound)s notice that it is given another engine.
    pub fn id(&self) -> EngineId {
        self.id
    }

    pub(crate) fn master_command(&self) -> Command {
        let flush = |value: f32| if value < NEGLIGIBLE { 0.0 } else { value };
        let gain = (self.master_gain * self.settings.volume).min(*GAINS.end());
        Command::Master { gain: flush(gain), muffle: flush(self.muffle) }
    }

    fn send_master(&mut self) {
        let (master, is_muted) =
            (self.master_command(), !self.settings.is_audible() || self.master_gain == 0.0);
        self.command(|stage| {
            // Muting fades every voice, and a second fade on top of that would be steep enough to hear.
            if !is_muted {
                stage.outbox.push(master);
            }
            stage.set_muted(is_muted);
        });
    }

    pub(crate) fn command<T>(&mut self, change: impl FnOnce(&mut Stage) -> T) -> T {
        self.together(|engine| change(&mut engine.stage))
    }

    fn begin(&mut self) {
        self.stage.advance_to(self.now());
    }

    fn send(&mut self) {
        if self.open_groups == 0 {
            self.stage.judge_newcomers();
            self.stage.outbox.flush();
            self.backend.after_commands(self.stage.now, self.stage.has_voices_in_use());
        }
    }

    #[inline]
    fn accepts(&mut self, is_usable: bool, parameter: Parameter) -> bool {
        if !is_usable {
            self.refuse(parameter);
        }
        is_usable
    }

    /// Adds a [`Warning::Refused`], for a layer above the engine that checks values of its own.
    #[cold]
    pub fn refuse(&mut self, parameter: Parameter) {
        if !self.refused.contains(&parameter) {
            self.refused.push(parameter);
        }
    }
}

/// Closing a device in mid-sound would click, so the sounds get their fade, and time to leave its buffer.
impl Drop for Engine {
    fn drop(&mut self) {
        if self.stage.has_voices_in_use() && matches!(self.output(), Output::Device { .. }) {
            self.set_enabled(false);
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine")
            .field("output", &self.output())
            .field("now", &self.now())
            .finish_non_exhaustive()
    }
}

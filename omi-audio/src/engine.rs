//! The control half: what an application calls.

mod audition;
mod bus_control;
mod clock;
mod cue;
mod graph_control;
mod mix_control;
mod reports;
mod sound_control;
mod space;
mod starting;
mod surroundings;

use crate::cache::Clips;
use crate::mixer::Mixer;
use crate::output::{Backend, Output};
use crate::pose::Pose;
use crate::sample_rate::SampleRate;
use crate::settings::Settings;
use crate::stage::Stage;
use crate::warning::Parameter;
use cue::Cue;
use fastrand::Rng;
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
    rng: Rng,
    /// What the running call of [`Self::at`] has gathered.
    cue: Option<Cue>,
    has_told_of_fault: bool,
    panics_told_of: u64,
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
    /// Without one there is a [`Warning::NoDevice`](crate::Warning::NoDevice), and time goes on in silence.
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
        let (outbox, mixer) =
            Mixer::new(rate, Settings { voices: voices + Stage::RESERVED_VOICES, ..settings });
        let mut engine = Self {
            stage: Stage::new(rate, voices, settings.output, outbox),
            backend: Backend::Host,
            clips: Clips::default(),
            id: EngineId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            rate,
            latency: mixer.latency(),
            settings: Settings { voices, volume: 1.0, ..settings },
            listener: Pose::default(),
            rng: Rng::with_seed(0),
            cue: None,
            has_told_of_fault: false,
            panics_told_of: 0,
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

    /// Makes all that `commands` does take effect on the same frame, as soon as it can. For a frame of your choosing,
    /// and for all or nothing, there is [`at`](Self::at).
    pub fn together<T>(&mut self, commands: impl FnOnce(&mut Self) -> T) -> T {
        self.begin();
        self.open_groups += 1;
        let result = commands(self);
        self.open_groups -= 1;
        self.send();
        result
    }

    /// The clips that names stand for.
    pub fn clips(&mut self) -> &mut Clips {
        &mut self.clips
    }

    /// The rate of the clock and of the mixer.
    pub fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    /// The frames by which the muffle and the limiter delay the sound: constant, and under 3 ms.
    pub fn latency(&self) -> usize {
        self.latency
    }

    /// Whether it is [offline](Self::offline), so that waiting for a clip costs none of its time.
    pub fn is_offline(&self) -> bool {
        self.is_offline
    }

    /// Lets a value that holds [`Sound`](crate::Sound)s notice that it is given another engine.
    pub fn id(&self) -> EngineId {
        self.id
    }

    pub(crate) fn command<T>(&mut self, change: impl FnOnce(&mut Stage) -> T) -> T {
        self.together(|engine| change(&mut engine.stage))
    }

    fn begin(&mut self) {
        if self.open_groups == 0 {
            let now = self.now();
            self.stage.time.steady_seconds = self.backend.tick(self.rate.seconds(now));
            self.stage.advance_to(now);
        } else {
            self.stage.advance_to(self.stage.time.now);
        }
    }

    fn send(&mut self) {
        if self.open_groups == 0 {
            self.stage.settle();
            self.stage.outbox.flush();
            self.backend.after_commands(self.stage.time.now, self.stage.is_sounding());
        }
    }

    #[inline]
    fn accepts(&mut self, is_usable: bool, parameter: Parameter) -> bool {
        if !is_usable {
            self.refuse(parameter);
        }
        is_usable
    }

    /// Adds a [`Warning::Refused`](crate::Warning::Refused), for a layer above the engine that checks values of its own.
    #[cold]
    pub fn refuse(&mut self, parameter: Parameter) {
        if let Some(cue) = &mut self.cue {
            cue.fail(crate::schedule::ScheduleError::Refused(parameter));
        }
        if !self.refused.contains(&parameter) {
            self.refused.push(parameter);
        }
    }
}

/// Closing a device in mid-sound would click, so the sounds get their fade, and time to leave its buffer.
impl Drop for Engine {
    fn drop(&mut self) {
        if self.stage.is_sounding() && matches!(self.output(), Output::Device { .. }) {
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

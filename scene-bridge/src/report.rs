//! Why an emitter sounds as it does.

use crate::placed::PlacedEmitter;
use crate::shelf::Slot;
use crate::track::{Phase, Track};
use omi_audio::curves::Factors;
use omi_audio::model::Source;
use omi_audio::{Engine, Levels, SoundState};
use std::fmt;

/// One placed emitter as the listener hears it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// What stands between it and the ears.
    pub factors: Factors,
    /// How far walls hide it, from 0 to 1. See [`occlusion_gain`](omi_audio::curves::occlusion_gain).
    pub occlusion: f32,
    /// The emitter alone, as the mixer renders it with nothing moving, until its sounds end or time is up.
    pub levels: Levels,
    /// Why it is not heard, if it is not: the reason of its first source that was not passed over.
    pub silence: Option<Silence>,
    /// For each of its sources, why that is not mixed, if it is not.
    pub sources: Vec<Option<Silence>>,
}

/// Why a source or an emitter is not heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Silence {
    /// The emitter has no sources.
    NoSources,
    /// The source has no audio, or its audio could not be loaded.
    NoClip,
    /// Its clip is still on its way.
    Loading,
    /// Its emitter picked another source.
    PassedOver,
    /// It does not play by itself, and nothing has started it.
    NotStarted,
    /// It played to its end, or lost its voice.
    Finished,
    /// The application or the world's time stopped it.
    Stopped,
    /// The application paused it.
    Paused,
    /// Its node is switched out of the scene.
    Hidden,
    /// The application muted it.
    Muted,
    /// It is waiting to play again.
    BetweenRepeats,
    /// The player's settings turn sound off.
    SoundOff,
    /// The source's gain or the emitter's is zero.
    ZeroGain,
    /// The listener is outside its cone.
    OutsideCone,
    /// The listener is beyond its range.
    OutOfRange,
    /// Its gains multiply to less than −100 dB.
    TooQuiet,
    /// More important sounds have all the voices.
    NoVoice,
    /// It is mixed, but this part of its clip is silent.
    SilentClip,
}

impl Report {
    pub(crate) fn new(
        emitter: &PlacedEmitter,
        occlusion: f32,
        sources: &[Source],
        engine: &mut Engine,
        seconds: f64,
    ) -> Self {
        let factors = emitter.factors(engine.listener());
        let levels = levels(std::slice::from_ref(emitter), engine, seconds);
        let sources = of_sources(emitter, sources, &factors, engine);
        let silence = (levels.peak == [0.0; 2]).then(|| of_emitter(&sources).unwrap_or(Silence::SilentClip));
        Self { factors, occlusion, levels, silence, sources }
    }
}

pub fn of_sources(
    emitter: &PlacedEmitter,
    sources: &[Source],
    factors: &Factors,
    engine: &Engine,
) -> Vec<Option<Silence>> {
    emitter
        .tracks
        .iter()
        .map(|track| silence(emitter, track, sources[track.source].gain, factors, engine))
        .collect()
}

/// `None` if any source is mixed.
pub fn of_emitter(sources: &[Option<Silence>]) -> Option<Silence> {
    let reasons: Vec<Silence> = sources.iter().copied().collect::<Option<_>>()?;
    Some(reasons.into_iter().find(|&reason| reason != Silence::PassedOver).unwrap_or(Silence::NoSources))
}

pub fn levels(emitters: &[PlacedEmitter], engine: &mut Engine, seconds: f64) -> Levels {
    let sounds: Vec<_> =
        emitters.iter().flat_map(|emitter| &emitter.tracks).map(|track| track.sound).collect();
    let frames = engine.sample_rate().frames(seconds) as usize;
    Levels::of(engine.audition(&sounds, frames).view())
}

fn silence(
    emitter: &PlacedEmitter,
    track: &Track,
    source_gain: f32,
    factors: &Factors,
    engine: &Engine,
) -> Option<Silence> {
    Some(match (track.phase, engine.state(track.sound)) {
        _ if !track.can_play() => Silence::NoClip,
        (Phase::PassedOver, _) => Silence::PassedOver,
        _ if matches!(track.slot, Slot::Expected) => Silence::Loading,
        (_, SoundState::Mixed) => return None,
        (_, SoundState::Paused) => Silence::Paused,
        _ if emitter.is_paused() => Silence::Paused,
        _ if emitter.is_hidden() => Silence::Hidden,
        _ if emitter.is_muted() => Silence::Muted,
        (_, SoundState::Waiting) => Silence::NoVoice,
        (Phase::NotStarted | Phase::Due { .. }, _) => Silence::NotStarted,
        (Phase::Stopped, _) => Silence::Stopped,
        (_, SoundState::Ended) if track.repeats() => Silence::BetweenRepeats,
        (_, SoundState::Ended) => Silence::Finished,
        _ if !engine.settings().is_audible() => Silence::SoundOff,
        _ if emitter.gain() * source_gain * engine.master_gain() == 0.0 => Silence::ZeroGain,
        _ if factors.distance == 0.0 => Silence::OutOfRange,
        _ if factors.cone == 0.0 => Silence::OutsideCone,
        _ => Silence::TooQuiet,
    })
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoSources => "it has no sources",
            Self::NoClip => "its audio is missing or did not load",
            Self::Loading => "its audio is still loading",
            Self::PassedOver => "another of the emitter's sources was picked",
            Self::NotStarted => "it does not start by itself, and waits for a trigger",
            Self::Finished => "it has finished, or lost its voice",
            Self::Stopped => "it was stopped",
            Self::Paused => "it is paused",
            Self::Hidden => "it is in a Switch or LOD branch that is not chosen",
            Self::Muted => "it is muted",
            Self::BetweenRepeats => "it is between repeats",
            Self::SoundOff => "sound is turned off",
            Self::ZeroGain => "its gain is zero",
            Self::OutsideCone => "the listener is outside its cone",
            Self::OutOfRange => "the listener is beyond its maximum distance or outer ellipsoid",
            Self::TooQuiet => "its gains multiply to less than -100 dB",
            Self::NoVoice => "more important sounds have all the voices",
            Self::SilentClip => "its clip is silent here",
        })
    }
}

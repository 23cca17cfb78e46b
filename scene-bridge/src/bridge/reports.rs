//! Asking how the emitters sound.

use super::Bridge;
use crate::key::EmitterKey;
use crate::report::{self, Report, Silence};
use omi_audio::curves::Field;
use omi_audio::{Engine, Levels};

impl Bridge {
    /// How a placed emitter sounds as of the last update, and why, with levels over the next `seconds`.
    pub fn report(&self, key: impl EmitterKey, engine: &mut Engine, seconds: f64) -> Option<Report> {
        let index = key.find(&self.placed)?;
        let occlusion = self.occlusion(index, engine)?;
        Some(Report::new(self.emitter(index)?, occlusion, &self.document.sources, engine, seconds))
    }

    /// How far a placed emitter is hidden from the listener as of the last update, from 0 to 1. Its index is the
    /// [carrier](omi_audio::Ray::carrier) of its rays.
    pub fn occlusion(&self, key: impl EmitterKey, engine: &Engine) -> Option<f32> {
        let index = key.find(&self.placed)?;
        Some(self.placed.get(index)?.occlusion(index, engine))
    }

    /// Why none of a placed emitter's sources is mixed as of the last update, or `None` if one is. This renders
    /// nothing, and is cheap enough for every frame.
    pub fn silence(&self, key: impl EmitterKey, engine: &Engine) -> Option<Silence> {
        let emitter = self.emitter(key)?;
        report::of_emitter(&report::of_sources(
            emitter,
            &self.document.sources,
            &emitter.factors(engine.listener()),
            engine,
        ))
    }

    /// The sources that are playing, to ask for their level at any place.
    pub fn field(&self, engine: &Engine) -> Field {
        let mut field = Field::default();
        for (place, emitter) in (0..).zip(&self.placed).filter(|(_, emitter)| !emitter.is_paused()) {
            for track in emitter.tracks.iter().filter(|track| track.is_on(engine)) {
                let gain =
                    emitter.shown_gain() * self.document.sources[track.source].gain * engine.master_gain();
                if let Some(clip) = track.slot.clip() {
                    field.add(clip, gain, emitter.kind(), emitter.aim());
                    field.set_carrier(place);
                }
            }
        }
        field
    }

    /// The levels of all its emitters together over the next `seconds`, if nothing moved or started.
    pub fn levels(&self, engine: &mut Engine, seconds: f64) -> Levels {
        report::levels(&self.placed, engine, seconds)
    }
}

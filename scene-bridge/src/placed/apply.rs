//! Bringing the engine up to date with one placed emitter.

use super::PlacedEmitter;
use crate::track;
use fastrand::Rng;
use omi_audio::model::{Acoustics, Document, EmitterKind, Selection};
use omi_audio::{Bus, Engine, GAINS, Owner, Play, RATES};

impl PlacedEmitter {
    pub(crate) fn prepare(&self, engine: &mut Engine) {
        for (clip, track) in self.tracks.iter().filter_map(|track| Some((track.slot.clip()?, track))) {
            engine.prepare(clip, &Play::emitter(self.kind, self.aim).looping(track.looping));
        }
    }

    /// Tells the engine what has changed, and returns whether the next update must come here again.
    pub(crate) fn apply(
        &mut self,
        place: usize,
        engine: &mut Engine,
        document: &Document,
        owner: &Owner,
        rng: &mut Rng,
    ) -> bool {
        let sources = &document.sources;
        let (has_moved, was_adjusted) =
            (std::mem::take(&mut self.has_moved), std::mem::take(&mut self.was_adjusted));
        self.refused.drain(..).for_each(|parameter| engine.refuse(parameter));
        let usual = || if self.kind == EmitterKind::Global { Bus::MUSIC } else { Bus::SFX };
        let destination = || self.destination.as_deref().cloned().unwrap_or_else(|| usual().into());
        if std::mem::take(&mut self.is_rerouted) {
            self.tracks.iter().for_each(|track| engine.set_destination(track.sound, destination()));
        }
        let (shown_gain, mut is_timing) = (self.shown_gain(), false);
        if self.selection == Selection::OneByWeight {
            track::pick_one(&mut self.tracks, sources, rng);
        }

        for track in &mut self.tracks {
            let source = &sources[track.source];
            // Two factors that are each in range can multiply to one that is not.
            let gain = (shown_gain * source.gain).clamp(*GAINS.start(), *GAINS.end());
            let rate = (self.rate * source.playback_rate).clamp(*RATES.start(), *RATES.end());
            if has_moved {
                engine.set_pose(track.sound, self.aim);
            }
            if was_adjusted {
                engine.set_emitter(track.sound, self.kind);
                engine.set_gain(track.sound, gain);
                engine.set_rate(track.sound, rate);
                engine.set_looping(track.sound, track.looping);
                engine.set_priority(track.sound, track.priority);
                engine.set_occlusion(track.sound, self.occlusion);
                if self.is_paused { engine.pause(track.sound) } else { engine.resume(track.sound) }
            }
            let how = || {
                let how = Play::emitter(self.kind, self.aim)
                    .gain(gain)
                    .rate(rate)
                    .to(destination())
                    .owned_by(owner);
                with_acoustics(how, document.emitters[self.index].acoustics)
                    .occlusion(self.occlusion)
                    .carrier(place as u32)
            };
            is_timing |= track.advance(engine, source, self.is_paused, rng, how);
        }
        is_timing
    }
}

fn with_acoustics(how: Play, Acoustics { direct, reverb, air_cutoff_hz, doppler }: Acoustics) -> Play {
    let how = reverb.into_iter().fold(how.direct(direct).doppler(doppler.into()), Play::reverb);
    air_cutoff_hz.into_iter().fold(how, Play::air_absorption)
}

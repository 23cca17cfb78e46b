//! The engine's calls that start a sound.

use super::Engine;
use super::cue::Order;
use crate::cache::Playable;
use crate::play::{Play, frame_of};
use crate::schedule::ScheduleError;
use crate::stage::{Action, Ending, Entry, Hold, Material, Sound};
use crate::stream::Generator;
use std::sync::Arc;

impl Engine {
    /// Starts a clip, a name or path, or the first of a list of them that decodes. For a streamed clip this waits up to
    /// 20 ms for the first frames.
    ///
    /// With nothing to play the sound has [failed](Ending::Failed) at once. So it has with an unusable value in `how`,
    /// which is a warning, as is a name that gives no clip.
    pub fn play(&mut self, what: impl Playable, how: Play) -> Sound {
        if let Some(fault) = how.fault() {
            self.refuse(fault);
            return self.fail();
        }
        let Some(clip) = what.clip(&mut self.clips) else { return self.fail() };
        // This can take a while, and the clock must be read after it.
        let (form, first) = (how.form(self.rate), how.first_frame(self.rate));
        let material = Material::new(&clip, &form, first, &mut self.stage.streamer, true);
        self.start(material, how)
    }

    /// Starts a sound that plays what is pushed into `generator`, in place of any that did. It cannot seek or loop, and
    /// without a voice it waits for one as a loop does, while its queue is emptied unheard.
    pub fn play_generator(&mut self, generator: &Generator, how: Play) -> Sound {
        if let Some(fault) = how.fault() {
            self.refuse(fault);
            return self.fail();
        }
        self.together(|engine| {
            engine.stage.players_of(&generator.ring).into_iter().for_each(|sound| engine.stop(sound));
            engine.start(Material::Generated(Arc::clone(&generator.ring), generator.rate), how)
        })
    }

    /// Does now the decoding and conversion that the first such [`play`](Self::play) would wait for. A
    /// stereo clip has another form when it is panned, which [`set_pan`](Self::set_pan) would wait for too.
    pub fn prepare(&mut self, what: impl Playable, how: &Play) {
        if let Some(clip) = what.clip(&mut self.clips).filter(|_| how.fault().is_none()) {
            how.prepare(&clip, self.rate);
        }
    }

    /// Picks the sequence of [random pitches](Play::random_pitch). Default 0, so every run is the same.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    fn start(&mut self, material: Material, how: Play) -> Sound {
        let detune =
            if how.random_pitch > 0.0 { 1.0 + how.random_pitch * (2.0 * self.rng.f32() - 1.0) } else { 1.0 };
        let fade = (how.fade_in_seconds > 0.0)
            .then(|| Action::Gain(how.gain, Some(frame_of(how.fade_in_seconds, self.rate))));
        let actions = fade.into_iter().chain([Action::Hold(Hold::Unstarted, false)]);
        let entry = Entry::new(material, how, detune, self.rate);
        let Some(cue) = &mut self.cue else { return self.command(|stage| stage.start(entry, actions)) };
        let sound = self.stage.admit(entry);
        cue.sounds.push(sound);
        cue.orders.extend(actions.map(|action| Order::Sound(sound, action)));
        sound
    }

    fn fail(&mut self) -> Sound {
        let sound = Sound::stillborn();
        match &mut self.cue {
            Some(cue) => cue.fail(ScheduleError::NoClip),
            None => self.stage.note_ending(sound, Ending::Failed),
        }
        sound
    }
}

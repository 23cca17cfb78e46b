//! What the engine knows of one sound, apart from its geometry.

use crate::clip::{Clip, Form, Pcm};
use crate::curves::Route;
use crate::link::Load;
use crate::play::Play;
use crate::playhead::Playhead;
use crate::pose::Pose;
use crate::sample_rate::SampleRate;
use std::sync::Arc;

pub const NEVER: u64 = u64::MAX;

pub struct Entry {
    clip: Clip,
    pub load: Load,
    pub route: Route,
    /// Its position is out of date; the batch has the current one.
    pub pose: Pose,
    pub looping: bool,
    pub priority: f32,
    pub is_paused: bool,
    /// Where it was on the frame `since`.
    pub playhead: Playhead,
    pub since: u64,
    pub voice: Option<u32>,
}

impl Entry {
    pub fn new(clip: Clip, play: Play, rate: SampleRate) -> Self {
        let pcm = clip.in_form(play.form(rate));
        let Play { route, pose, looping, priority, owner, .. } = play;
        let (offset, length) = (rate.frames(play.offset_seconds), pcm.frames() as u64);
        let playhead = Playhead::new(if looping { offset % length } else { offset.min(length) }, play.rate);
        let load = Load { pcm, owner };
        Self { clip, load, route, pose, looping, priority, is_paused: false, playhead, since: 0, voice: None }
    }

    /// Converts now what a change to this route and looping will need.
    pub fn prepare(&self, rate: SampleRate, route: Option<&Route>, looping: Option<bool>) -> Arc<Pcm> {
        self.clip.in_form(Form {
            rate,
            mono: route.unwrap_or(&self.route).is_mono(),
            looped: looping.unwrap_or(self.looping),
        })
    }

    /// Takes the samples that it now needs, and returns whether they are other ones.
    pub fn reload(&mut self, rate: SampleRate) -> bool {
        let pcm = self.prepare(rate, None, None);
        !Arc::ptr_eq(&std::mem::replace(&mut self.load.pcm, pcm), &self.load.pcm)
    }

    pub fn playhead_at(&self, frame: u64) -> Playhead {
        let mut playhead = self.playhead;
        if !self.is_paused {
            playhead.advance(frame - self.since, self.looping.then(|| self.load.pcm.frames()));
        }
        playhead
    }

    /// The frame on which it finishes.
    pub fn end(&self) -> u64 {
        if self.looping || self.is_paused {
            NEVER
        } else {
            self.since + self.playhead.frames_until(self.load.pcm.frames())
        }
    }
}

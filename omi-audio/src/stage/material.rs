//! What a sound plays.

use crate::clip::{Clip, ENDLESS, Form, Pcm, Shape};
use crate::link::Samples;
use crate::ring::Ring;
use crate::sample_rate::SampleRate;
use crate::stream::{Pump, Streamer};
use std::sync::Arc;

#[derive(Clone)]
pub enum Material {
    Memory(Clip, Arc<Pcm>),
    /// A pump serves one loop, or none, and goes only forwards.
    Streamed(Clip, Arc<Pump>),
    Generated(Arc<Ring>, SampleRate),
}

impl Material {
    /// A clip made ready to play from `frame`. That can take a while: a conversion or, with `wait`, a stream's start.
    pub fn new(clip: &Clip, form: &Form, frame: u64, streamer: &mut Streamer, wait: bool) -> Self {
        match clip.in_form(form) {
            Some(pcm) => Self::Memory(clip.clone(), pcm),
            None => Self::Streamed(clip.clone(), streamer.run(Pump::new(clip, form.clone(), frame), wait)),
        }
    }

    /// The same, for a change between mono and stereo.
    pub fn rerouted(&self, form: &Form) -> Self {
        match self {
            Self::Memory(clip, _) if let Some(pcm) = clip.in_form(form) => Self::Memory(clip.clone(), pcm),
            other => other.clone(),
        }
    }

    pub fn clip(&self) -> Option<&Clip> {
        if let Self::Memory(clip, _) | Self::Streamed(clip, _) = self { Some(clip) } else { None }
    }

    pub fn pump(&self) -> Option<&Arc<Pump>> {
        if let Self::Streamed(_, pump) = self { Some(pump) } else { None }
    }

    /// The frames of a generator that have been played.
    pub fn played(&self) -> Option<u64> {
        if let Self::Generated(ring, _) = self { Some(ring.wanted().min(ring.filled().end)) } else { None }
    }

    pub fn is_stereo(&self) -> bool {
        match self {
            Self::Memory(clip, _) | Self::Streamed(clip, _) => clip.channel_count() > 1,
            Self::Generated(ring, _) => ring.channels() > 1,
        }
    }

    /// The rate of the frames that a voice reads.
    pub fn rate(&self, engine: SampleRate) -> SampleRate {
        if let Self::Generated(_, rate) = self { *rate } else { engine }
    }

    /// As far as it is known.
    pub fn shape(&self, form: &Form) -> Shape {
        match self {
            Self::Streamed(_, pump) if pump.failure.get().is_some() => Shape::plain(pump.ring.filled().end),
            Self::Memory(clip, _) | Self::Streamed(clip, _) => clip.shape(form),
            Self::Generated(ring, _) => Shape::plain(ring.end().unwrap_or(ENDLESS)),
        }
    }

    pub fn samples(&self, form: &Form) -> Samples {
        match self {
            Self::Memory(clip, pcm) => {
                Samples::Memory { pcm: Arc::clone(pcm), lap: clip.shape(form).cut_lap() }
            }
            Self::Streamed(_, pump) => Samples::Ring { ring: Arc::clone(&pump.ring), mono: form.mono },
            Self::Generated(ring, _) => Samples::Ring { ring: Arc::clone(ring), mono: form.mono },
        }
    }
}

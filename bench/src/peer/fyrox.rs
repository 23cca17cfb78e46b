//! fyrox-sound. Its output is fixed at 44.1 kHz, so clips are labelled 44.1 kHz and pitched to give
//! the same clip frames per output frame as the other peers.

use crate::measure::Engine;
use crate::workload::{BLOCK, Scene, Update};

use fyrox_sound::buffer::{DataSource, SoundBufferResource, SoundBufferResourceExtension};
use fyrox_sound::context::{SAMPLE_RATE, SoundContext};
use fyrox_sound::engine::SoundEngine;

use fyrox_sound::pool::Handle;

use fyrox_sound::source::{SoundSource, SoundSourceBuilder, Status};

pub struct Fyrox {
    engine: SoundEngine,
    context: SoundContext,
    clips: Vec<SoundBufferResource>,
    sources: Vec<Handle<SoundSource>>,
    mix: Vec<(f32, f32)>,
}

impl Fyrox {
    pub fn new(scene: &Scene) -> Self {
        let engine = SoundEngine::without_device();
        let context = SoundContext::new();
        engine.state().add_context(context.clone());
        let load = |clip: &Vec<f32>| {
            let raw = DataSource::Raw {
                sample_rate: SAMPLE_RATE as usize,
                channel_count: 1,
                samples: clip.clone(),
            };
            SoundBufferResource::new_generic(raw).unwrap()
        };
        let clips: Vec<_> = scene.clips.iter().map(load).collect();
        // `set_playback_time` clamps its frame number to the clip's length in seconds, so it cannot
        // reach the start offsets. One untimed block at whatever pitch gets there does instead.
        let mut sources = Vec::new();
        for voice in &scene.voices {
            let source = SoundSourceBuilder::new()
                .with_buffer(clips[voice.clip].clone())
                .with_pitch(voice.offset as f64 / BLOCK as f64)
                .with_looping(!scene.one_shots)
                .with_status(if scene.one_shots { Status::Stopped } else { Status::Playing })
                .with_position([0.0, 0.0, -1.0].into())
                .with_radius(1.0)
                .build()
                .unwrap();
            sources.push(context.state().add_source(source));
        }
        let mut mix = vec![(0.0, 0.0); BLOCK];
        engine.state().render(&mut mix);
        for (&source, voice) in sources.iter().zip(&scene.voices) {
            context.state().source_mut(source).set_pitch(scene.step(voice));
        }
        Self { engine, context, clips, sources, mix }
    }
}

impl Engine for Fyrox {
    fn version(&self) -> String {
        "1.0.1".into()
    }

    fn control(&mut self, update: &Update) {
        let mut state = self.context.state();
        for start in &update.starts {
            let source = state.source_mut(self.sources[start.at.voice]);
            source.set_buffer(Some(self.clips[start.clip].clone())).unwrap();
            source.set_position(start.at.position.into()).play();
        }
        for m in &update.moves {
            state.source_mut(self.sources[m.voice]).set_position(m.position.into());
        }
    }

    fn render(&mut self, out: &mut [f32]) {
        self.engine.state().render(&mut self.mix);
        for (frame, &(left, right)) in out.chunks_exact_mut(2).zip(&self.mix) {
            frame.copy_from_slice(&[left, right]);
        }
    }
}

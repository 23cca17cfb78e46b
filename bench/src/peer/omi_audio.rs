//! omi-audio through its public API, with default settings and so with the limiter on.

use crate::measure::Engine;
use crate::workload::{Scene, Update};
use omi_audio::{Clip, Mixer, Play, SampleRate, Settings, Sound};

pub struct OmiAudio {
    engine: omi_audio::Engine,
    mixer: Mixer,
    clips: Vec<Clip>,
    sounds: Vec<Sound>,
}

impl OmiAudio {
    pub fn new(scene: &Scene) -> Self {
        let settings = Settings { voices: scene.voices.len().max(256), ..Settings::default() };
        let (mut engine, mixer) = omi_audio::Engine::with_mixer(settings, SampleRate::default());
        let load = |samples: &Vec<f32>| Clip::mono(samples.clone(), scene.clip_rate).unwrap();
        let clips: Vec<Clip> = scene.clips.iter().map(load).collect();
        let mut sounds = vec![Sound::default(); scene.voices.len()];
        if !scene.one_shots {
            for (index, voice) in scene.voices.iter().enumerate() {
                let offset = voice.offset as f64 / f64::from(scene.clip_rate);
                let how =
                    Play::at(scene.place(index, 0).position).looping(true).rate(voice.rate).offset(offset);
                sounds[index] = engine.play(&clips[voice.clip], how);
            }
        }
        Self { engine, mixer, clips, sounds }
    }
}

impl Engine for OmiAudio {
    fn version(&self) -> String {
        "this checkout".into()
    }

    fn control(&mut self, update: &Update) {
        for start in &update.starts {
            self.sounds[start.at.voice] =
                self.engine.play(&self.clips[start.clip], Play::at(start.at.position));
        }
        for m in &update.moves {
            self.engine.set_position(self.sounds[m.voice], m.position);
        }
        self.engine.update();
    }

    fn render(&mut self, out: &mut [f32]) {
        self.mixer.render(out.as_chunks_mut().0);
    }
}

//! omi-audio through its public API, with default settings and so with the limiter on.

use crate::measure::Engine;
use crate::workload::{GRAPH_CUTOFF_HZ, GRAPH_SEND_DB, Scene, Update};
use omi_audio::graph::{Effect, Param};
use omi_audio::{Bus, Clip, Mixer, OutputMode, Pitching, Play, SampleRate, Settings, Sound};

pub struct OmiAudio {
    engine: omi_audio::Engine,
    mixer: Mixer,
    clips: Vec<Clip>,
    sounds: Vec<Sound>,
    is_linear: bool,
}

impl OmiAudio {
    pub fn new(scene: &Scene, is_linear: bool) -> Self {
        let settings = Settings {
            voices: scene.sounding().max(256),
            pitching: if is_linear { Pitching::Linear } else { Pitching::Sinc },
            output: scene.binaural.then_some(OutputMode::Binaural),
            ..Settings::default()
        };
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
        Self { engine, mixer, clips, sounds, is_linear }
    }

    pub fn with_graph(scene: &Scene) -> Self {
        let (mut engine, mixer) = omi_audio::Engine::with_mixer(Settings::default(), SampleRate::default());
        let hall = Bus::named("Hall");
        engine.edit(|patch| patch.add_bus(&hall, Bus::MASTER)).unwrap();
        engine.edit(|patch| patch.insert(&hall, Effect::reverb(1.5).with(Param::MIX, 1.0))).unwrap();
        for (index, voice) in scene.voices.iter().enumerate() {
            let bus = Bus::from(index.to_string());
            let built = engine.edit(|patch| {
                patch.add_bus(&bus, Bus::MASTER)?;
                patch.insert(&bus, Effect::low_pass(GRAPH_CUTOFF_HZ * (index + 1) as f32))?;
                if index == 0 {
                    patch.insert(&bus, Effect::compressor(-40.0, 4.0))?;
                }
                patch.send(&bus, &hall, 10f32.powf(GRAPH_SEND_DB / 20.0))
            });
            built.unwrap();
            engine.set_bus_volume_db(&bus, -3.0);
            let clip = Clip::mono(scene.clips[voice.clip].clone(), scene.clip_rate).unwrap();
            engine.play(clip, Play::global().looping(true).to(bus));
        }
        Self { engine, mixer, clips: Vec::new(), sounds: Vec::new(), is_linear: false }
    }
}

impl Engine for OmiAudio {
    fn version(&self) -> String {
        if self.is_linear { "linear" } else { "default" }.into()
    }

    fn control(&mut self, update: &Update) {
        for start in &update.starts {
            self.sounds[start.at.voice] =
                self.engine.play(&self.clips[start.clip], Play::at(start.at.position));
        }
        for m in update.moves.iter().take(self.sounds.len()) {
            self.engine.set_position(self.sounds[m.voice], m.position);
        }
        self.engine.update();
    }

    fn render(&mut self, out: &mut [f32]) {
        self.mixer.render(out.as_chunks_mut().0);
    }
}

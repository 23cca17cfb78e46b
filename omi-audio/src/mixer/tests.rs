//! The lesser instruction sets, which cannot be reached through an engine.

use super::*;
use crate::Pitching;
use crate::fader::Fader;
use crate::link::{Change, Load, Samples, Start};
use crate::playhead::Playhead;

fn render(level: Level, pitching: Pitching) -> Vec<[f32; 2]> {
    let ((mut outbox, mut mixer), mut rng) = (
        Mixer::on(
            level,
            SampleRate::default(),
            Settings { output: Some(OutputMode::Binaural), pitching, ..Settings::default() },
        ),
        fastrand::Rng::with_seed(1),
    );
    outbox.push(Command::Graph(
        crate::graph::Graph::new(SampleRate::default(), OutputMode::Binaural).replica().into(),
    ));
    outbox.push(Command::Head(link::Head::new(crate::Hrtf::default().taps_at(SampleRate::default()))));
    for (voice, rate) in (0..).zip([1.0, 1.0, 0.6, 1.7, 3.0, 7.0, 15.0]) {
        let pcm = crate::clip::Pcm::new(vec![(0..999).map(|_| rng.f32() - 0.5).collect()]).0.into();
        let start = Start {
            load: Load { samples: Samples::Memory { pcm, lap: Some(0..999) }, owner: None },
            gains: [1.0, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1]
                .map(|most| [most * rng.f32(), most * rng.f32()]),
            outputs: [(0, 1.0)].into_iter().collect(),
            fader: Fader::steady(1.0),
            lag: voice as f32,
            playhead: Playhead::new(5, rate),
            frame: 0,
            is_held: false,
            plan: Box::default(),
        };
        outbox.push(Command::Voice(voice, Change::Start(start.into())));
    }
    outbox.flush();
    let mut out = vec![[0.0; 2]; 2001];
    mixer.render(&mut out);
    out
}

/// The other tests see only the best instruction set of the machine that runs them.
#[test]
fn every_instruction_set_gives_the_same_samples() {
    let (best, mut others) = (Level::new(), vec![Level::baseline()]);
    #[cfg(target_arch = "x86_64")]
    others
        .extend([best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten());
    for pitching in [Pitching::Sinc, Pitching::Linear] {
        let expected = render(best, pitching);
        assert!(expected.as_flattened().iter().any(|&sample| sample > 0.3));
        for &level in &others {
            approx::assert_abs_diff_eq!(
                render(level, pitching).as_flattened(),
                expected.as_flattened(),
                epsilon = 2e-6
            );
        }
    }
}

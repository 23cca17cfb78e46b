//! web-audio-api offline, an `AudioBufferSourceNode` into a `PannerNode` per voice. It runs its own
//! loop in 128-frame quanta, so positions are set from suspensions at the quantum nearest each block.
//! Positions are k-rate, which is cheaper than the default and makes the gains step.

use crate::measure::{Trace, cpu_ns};
use crate::workload::{BLOCK, OUT_RATE, Scene};
use std::sync::{Arc, Mutex};
use web_audio_api::context::{BaseAudioContext, OfflineAudioContext};
use web_audio_api::node::AudioNode;
use web_audio_api::{AudioBuffer, AutomationRate};

const QUANTUM: usize = 128;

pub fn run(scene: &Scene) -> Trace {
    // One block more than is kept: its suspension stops the clock for the last block.
    let mut context = OfflineAudioContext::new(2, scene.frames + BLOCK, OUT_RATE as f32);
    let load = |clip: &Vec<f32>| AudioBuffer::from(vec![clip.clone()], scene.clip_rate as f32);
    let clips: Vec<_> = scene.clips.iter().map(load).collect();
    let mut panners = Vec::new();
    for voice in &scene.voices {
        let panner = context.create_panner();
        for axis in [panner.position_x(), panner.position_y(), panner.position_z()] {
            axis.set_automation_rate(AutomationRate::K);
        }
        panner.connect(&context.destination());
        let mut source = context.create_buffer_source();
        source.set_buffer(clips[voice.clip].clone());
        source.set_loop(true);
        source.playback_rate().set_value(voice.rate);
        source.connect(&panner);
        source.start_at_with_offset(0.0, voice.offset as f64 / f64::from(scene.clip_rate));
        panners.push(panner);
    }

    let panners = Arc::new(panners);
    let marks = Arc::new(Mutex::new(Vec::new()));
    let updates = scene.updates(BLOCK).into_iter().chain([Default::default()]);
    for (index, update) in updates.enumerate() {
        let (panners, marks) = (panners.clone(), marks.clone());
        // Suspensions round up to a quantum; aim between two so that rounding cannot pick the next.
        let frame = ((index * BLOCK).next_multiple_of(QUANTUM)).saturating_sub(QUANTUM / 2);
        context.suspend_sync(frame as f64 / f64::from(OUT_RATE), move |_| {
            let begin = cpu_ns();
            for m in &update.moves {
                let [x, y, z] = m.position;
                panners[m.voice].set_position(x, y, z);
            }
            marks.lock().unwrap().push([begin, cpu_ns()]);
        });
    }
    let rendered = context.start_rendering_sync();

    let marks = marks.lock().unwrap();
    let frames = rendered.get_channel_data(0).iter().zip(rendered.get_channel_data(1));
    Trace {
        version: "1.7.0".into(),
        block: BLOCK,

        times: marks.windows(2).map(|m| [m[0][1] - m[0][0], m[1][0] - m[0][1]]).collect(),
        output: frames.take(scene.frames).flat_map(|(&left, &right)| [left, right]).collect(),
    }
}

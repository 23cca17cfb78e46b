//! An engine on a real sound server whose devices come and go. `.ci/pulseaudio` starts a private one.

#![cfg(feature = "device")]

use omi_audio::{Device, Engine, Event, Output, OutputMode, Play, SampleRate, Settings, Synth, Warning};
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

fn pactl(arguments: &str) -> String {
    let output = Command::new("pactl").args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

struct Sink {
    name: &'static str,
    hz: u32,
    module: String,
}

impl Sink {
    fn plug(name: &'static str, hz: u32) -> Self {
        Self::plug_with(name, hz, "stereo")
    }

    fn plug_with(name: &'static str, hz: u32, speakers: &str) -> Self {
        let module = pactl(&format!(
            "load-module module-null-sink sink_name={name} rate={hz} format=float32le norewinds=1 channel_map={speakers}"
        ));
        Self { name, hz, module }
    }

    /// The frequency of the first 50 ms of it that are an unbroken sine with a peak of `peak`. Waiting for that makes
    /// the test proof against a busy machine's dropouts.
    fn pitch(&self, peak: f32) -> f64 {
        self.pitch_in("--channels=1", peak)
    }

    fn pitch_in(&self, channel: &str, peak: f32) -> f64 {
        let options = format!(
            "-d {}.monitor --format=float32le --rate={} {channel} --latency-msec=20",
            self.name, self.hz
        );
        let mut recorder =
            Command::new("parec").args(options.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
        let (mut recording, mut bytes) = (recorder.stdout.take().unwrap(), vec![0; self.hz as usize / 5]);
        let pitch = (0..100).find_map(|_| {
            recording.read_exact(&mut bytes).unwrap();
            let x =
                Vec::from_iter(bytes.as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes))));
            // For a sine, each sample's two neighbours sum to it times twice the cosine of the step.
            let sum = |term: fn(&[f64]) -> f64| x.windows(3).map(term).sum::<f64>();
            let factor = sum(|x| x[1] * (x[0] + x[2])) / sum(|x| x[1] * x[1]);
            let is_clean = x.windows(3).all(|x| (x[0] + x[2] - factor * x[1]).abs() < 1e-3);
            let is_level =
                ((2.0 * sum(|x| x[1] * x[1]) / x.len() as f64).sqrt() / f64::from(peak) - 1.0).abs() < 0.03;
            (is_clean && is_level).then(|| (factor / 2.0).acos() / std::f64::consts::TAU * f64::from(self.hz))
        });
        recorder.kill().and_then(|()| recorder.wait()).unwrap();
        pitch.unwrap_or_else(|| panic!("nothing at {peak} on {}", self.name))
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        pactl(&format!("unload-module {}", self.module));
    }
}

/// Waits for the event that says so, and returns the buffer's size. With no sink, for silence.
fn moves_to(engine: &mut Engine, sink: Option<&Sink>) -> u32 {
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(10) {
        for event in engine.take_events() {
            let buffer_frames = match (event, sink) {
                (Event::OutputChanged(Output::Silent), None) => 0,
                (Event::OutputChanged(Output::Device { id, buffer_frames, sample_rate, .. }), Some(sink))
                    if id.to_string().ends_with(sink.name) && sample_rate == sink.hz =>
                {
                    buffer_frames
                }
                _ => continue,
            };
            println!("on {:?} after {:?}", sink.map(|sink| sink.name), began.elapsed());
            return buffer_frames;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("still on {:?}", engine.output());
}

#[test]
#[ignore = "needs a PulseAudio server of its own"]
fn sound_follows_the_devices_and_handles_stay_valid() {
    let server =
        std::env::var("OMI_AUDIO_PULSE_PID").expect("this unplugs devices: run it through .ci/pulseaudio");
    let first = Sink::plug("first", 48_000);
    let mut engine = Engine::open();
    engine.set_buffer_frames(Some(4096));
    let tone = engine.play(Synth::tone(1000.0).clip(), Play::global().looping(true));
    let is_in_tune = |sink: &Sink, peak| approx::assert_abs_diff_eq!(sink.pitch(peak), 1000.0, epsilon = 0.5);
    let long_buffer = moves_to(&mut engine, Some(&first));
    is_in_tune(&first, 0.5);
    assert!((1024..=4096).contains(&long_buffer) && (0.02..0.5).contains(&engine.output_latency()));

    // The last one goes, time goes on, and another comes at another rate.
    drop(first);
    moves_to(&mut engine, None);
    assert!(matches!(engine.take_warnings()[..], [Warning::NoDevice(_)]));
    let silent_from = engine.now();
    engine.set_gain(tone, 0.5);
    std::thread::sleep(Duration::from_millis(300));
    assert!(engine.now() > silent_from);
    let slow = Sink::plug("slow", 22_050);
    moves_to(&mut engine, Some(&slow));
    is_in_tune(&slow, 0.25);

    // Neither looking for a device nor listing them has left a connection behind.
    (0..3).for_each(|_| assert_eq!(Device::list().len(), 1));
    assert_eq!(pactl("list clients").matches("application.name = \"cpal").count(), 1);

    // The default changes.
    let fast = Sink::plug("fast", 192_000);
    pactl("set-default-sink fast");
    moves_to(&mut engine, Some(&fast));
    is_in_tune(&fast, 0.25);

    // One is chosen, goes away and comes back.
    let devices = Device::list();
    assert_eq!(Vec::from_iter(devices.iter().map(|device| device.is_default)), [false, true]);
    engine.set_device(Some(devices[0].id.clone()));
    moves_to(&mut engine, Some(&slow));
    is_in_tune(&slow, 0.25);
    drop(slow);
    moves_to(&mut engine, Some(&fast));
    assert_eq!(engine.take_warnings(), [Warning::NoSuchDevice(devices[0].id.to_string())]);
    let slow = Sink::plug("slow", 44_100);
    moves_to(&mut engine, Some(&slow));

    // The server hangs, and wakes.
    let signal = |name: &str| assert!(Command::new("kill").args([name, &server]).status().unwrap().success());
    signal("-STOP");
    moves_to(&mut engine, None);
    let silent_from = engine.now();
    std::thread::sleep(Duration::from_millis(300));
    signal("-CONT");
    assert!(engine.now() > silent_from);
    moves_to(&mut engine, Some(&slow));

    engine.set_buffer_frames(Some(2048));
    assert!(moves_to(&mut engine, Some(&slow)) < long_buffer);
    engine.set_gain(tone, 0.25);
    is_in_tune(&slow, 0.125);
    assert!(engine.is_playing(tone));
    drop((engine, slow, fast));

    // In the same test, since there is one server.
    let six = Sink::plug_with("six", 48_000, "surround-51");
    let settings = Settings { output: Some(OutputMode::Surround51), ..Settings::default() };
    let mut engine = Engine::open_with(settings, SampleRate::default());
    engine.set_buffer_frames(Some(4096));
    engine.play(Synth::tone(500.0).clip(), Play::at([0.0, 0.0, -1.0]).looping(true));
    engine.play(Synth::tone(1000.0).clip(), Play::at([-0.9397, 0.0, 0.342]).looping(true));
    moves_to(&mut engine, Some(&six));
    for (speaker, hz) in [("front-center", 500.0), ("rear-left", 1000.0)] {
        let channel = format!("--channels=1 --channel-map={speaker} --no-remix");
        approx::assert_abs_diff_eq!(six.pitch_in(&channel, 0.5), hz, epsilon = 0.5);
    }
}

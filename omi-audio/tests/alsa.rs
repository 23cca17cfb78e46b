//! An engine on ALSA, with devices that a configuration of our own makes up. ALSA reads that once for a process, so
//! each test runs again in another.

#![cfg(all(feature = "device", target_os = "linux"))]

use omi_audio::{Device, DeviceId, Engine, Output, Play, Synth, Warning};
use std::process::Command;
use std::time::{Duration, Instant};

/// Opening the default adds a line to `opened`, and it takes the samples at about the pace of a card.
const DEVICES: &str = r#"
pcm.default { type file; slave.pcm { type null }; format raw; file "|echo >>opened; while [ $(head -c 8192 | wc -c) != 0 ]; do sleep 0.02; done" }
pcm.sysdefault { @args [ CARD ]; @args.CARD { type string }; type empty; slave.pcm default }
namehint.pcm { card "sysdefault:CARD=Made|DESCA card"; broken "unplugged|DESCAn empty socket" }
"#;

/// Whether this is the process that has the configuration. If not, the test has passed in that one.
fn is_under(configuration: &str) -> bool {
    if std::env::var_os("OMI_AUDIO_UNDER_ALSA").is_some() {
        return true;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("alsa.conf"), configuration).unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "--nocapture", std::thread::current().name().unwrap()])
        .current_dir(&folder)
        .env("OMI_AUDIO_UNDER_ALSA", "1")
        .env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf"))
        .env("PULSE_SERVER", format!("unix:{}", folder.path().join("none").display()))
        .env("PULSE_RUNTIME_PATH", folder.path())
        .env("XDG_RUNTIME_DIR", folder.path())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    false
}

fn playing_on(device: Option<&str>) -> Engine {
    let (mut engine, began) = (Engine::open(), Instant::now());
    engine.set_device(device.map(DeviceId::from));
    engine.play(Synth::tone(440.0).clip(), Play::global().looping(true));
    while engine.output() == Output::NotOpen {
        assert!(began.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(5));
    }
    engine
}

fn id(engine: &Engine) -> String {
    if let Output::Device { id, .. } = engine.output() { id.to_string() } else { panic!("no device") }
}

#[test]
fn a_listed_card_and_an_unlisted_default_can_be_chosen() {
    if is_under(DEVICES) {
        assert!(Device::list().iter().any(|device| device.id == "alsa:sysdefault:CARD=Made".into()));
        for chosen in ["alsa:sysdefault:CARD=Made", "alsa:default"] {
            let mut engine = playing_on(Some(chosen));
            assert_eq!((id(&engine), engine.take_warnings()), (chosen.into(), vec![]));
        }
    }
}

#[test]
fn a_chosen_device_that_will_not_open_is_named_and_leaves_the_default_in_peace() {
    if is_under(DEVICES) {
        let mut engine = playing_on(Some("alsa:unplugged"));
        let (mut warnings, began) = (Vec::new(), Instant::now());
        while warnings.is_empty() || engine.now() < 48_000 {
            assert!(began.elapsed() < Duration::from_secs(30));
            std::thread::sleep(Duration::from_millis(5));
            warnings.extend(engine.take_warnings());
        }
        assert!(matches!(&warnings[0], Warning::UnusableDevice { id, .. } if id == "alsa:unplugged"));
        assert_eq!(std::fs::read_to_string("opened").unwrap(), "\n");
    }
}

#[test]
fn a_fault_in_the_configuration_is_silence_with_a_reason() {
    if is_under("pcm.default { type") {
        assert_eq!(Device::list(), []);
        let mut engine = playing_on(None);
        assert_eq!(engine.output(), Output::Silent);
        let began = Instant::now();
        while !matches!(&engine.take_warnings()[..], [Warning::NoDevice(reason)] if reason.contains("ALSA")) {
            assert!(began.elapsed() < Duration::from_secs(30));
        }
    }
}

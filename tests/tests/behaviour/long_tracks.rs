//! Files that are long enough to have many pages and to be leapt through, made by ffmpeg.

use omi_audio::{Clip, ClipFlaw, Engine, Play, Storage};
use omi_audio_tests::signal::{RAMP, largest_difference};
use std::path::Path;
use std::process::Command;

/// A minute of a sweep under bursts of noise, which make Vorbis change its block size.
fn encode(path: &Path, options: &str) {
    let signal = "aevalsrc=0.3*sin(2*PI*(200+20*t)*t)+0.3*(random(0)-0.5)*lt(mod(t\\,0.37)\\,0.02)|0.2*sin(2*PI*331*t):d=61.3:s=44100";
    ffmpeg("-f lavfi", signal.as_ref(), options, path);
}

fn ffmpeg(before: &str, input: &Path, after: &str, output: &Path) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error"]).args(before.split_whitespace()).arg("-i").arg(input);
    assert!(ffmpeg.args(after.split_whitespace()).arg(output).status().unwrap().success());
}

#[test]
#[ignore = "needs ffmpeg"]
fn seeks_and_loop_points_deep_in_a_track_are_exact_in_every_codec() {
    let folder = tempfile::tempdir().unwrap();
    let codecs = [
        ("a.wav", "-c:a pcm_s24le"),
        ("adpcm.wav", "-c:a adpcm_ms"),
        ("ima.wav", "-c:a adpcm_ima_wav"),
        ("a.aiff", "-c:a pcm_s24be"),
        ("a.flac", ""),
        ("a.oga", "-c:a flac"),
        ("a.ogg", "-c:a libvorbis"),
        ("two.ogg", "-map 0 -map 0 -c:a libvorbis"),
        ("vorbis.webm", "-c:a libvorbis"),
        ("a.opus", "-c:a libopus"),
        ("speech.opus", "-c:a libopus -b:a 16k -application voip"),
        ("opus.webm", "-c:a libopus"),
        ("a.mp3", "-q:a 4"),
        ("thin.mp3", "-ar 22050 -b:a 16k -write_xing 0"),
        ("a.mp2", ""),
    ];
    for (name, options) in codecs {
        let path = folder.path().join(name);
        encode(&path, options);
        let clips = [Storage::Memory, Storage::Stream].map(|storage| Clip::open_as(&path, storage).unwrap());
        let [loaded, streamed] = clips.each_ref().map(|clip| {
            let mut engine = Engine::offline();
            let sound = engine.play(clip, Play::global().loop_between(12.345..f64::INFINITY));
            let mut out = Vec::new();
            for seconds in [20.5, 7.77, 25.01, 45.123, 61.0, 0.4, 200.0] {
                engine.seek(sound, seconds);
                out.extend(engine.render(50 * RAMP));
            }
            out
        });
        let difference = largest_difference(&loaded, &streamed);
        println!("{name}: {difference}");
        // In its speech mode Opus lands on the same frames, with other coding noise.
        let tolerance = if name == "speech.opus" { 0.05 } else { 1e-4 };
        assert!(loaded.iter().any(|&sample| sample > 0.2) && difference < tolerance, "{name}: {difference}");
        assert_eq!(clips[0].frames(), clips[1].frames(), "{name}");
    }
}

/// That is how the sound of a downloaded video is saved. Its pages then have timestamps that were rounded.
#[test]
#[ignore = "needs ffmpeg"]
fn an_ogg_file_that_was_copied_out_of_webm_loses_no_samples() {
    for codec in ["-c:a libvorbis", "-c:a libopus -frame_duration 2.5"] {
        let folder = tempfile::tempdir().unwrap();
        let [webm, ogg, wav] = ["a.webm", "a.ogg", "a.wav"].map(|name| folder.path().join(name));
        encode(&webm, &format!("-t 20 {codec}"));
        ffmpeg("", &webm, "-c copy", &ogg);
        ffmpeg("", &ogg, "-c:a pcm_f32le", &wav);
        let [ours, theirs] = [ogg, wav].map(|path| Clip::open(path).unwrap());
        assert_eq!((ours.frames(), ours.flaws()), (theirs.frames(), &[][..]), "{codec}");
        for (ours, theirs) in ours.channels().zip(theirs.channels()) {
            assert!(largest_difference(ours, theirs) < 0.005, "{codec}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_page_or_a_frame_that_fails_its_checksum_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.ogg", "a.opus", "a.flac"] {
        let path = folder.path().join(name);
        encode(&path, "-t 6.5");
        let whole = std::fs::read(path).unwrap();
        assert_eq!(Clip::decode(&whole[..]).unwrap().flaws(), [], "{name}");
        for tenth in 5..9 {
            let mut file = whole.clone();
            file[whole.len() * tenth / 10] ^= 1;
            let clip = Clip::decode(file).unwrap();
            assert!(matches!(clip.flaws(), [ClipFlaw::BadPackets { .. }]), "{name} at {tenth}");
        }
    }
}

//! Files as taggers leave them. A tag never changes the sound.

use omi_audio::{Clip, Format};
use omi_audio_tests::files::{clip_bytes, streamed};

/// Bytes with no pattern, as a PNG has, among which some look like MPEG frames.
fn cover() -> Vec<u8> {
    let mut bytes = vec![0; 100_000];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

/// ID3v2.3, sections 3.1 and 4.15.
fn id3v2() -> Vec<u8> {
    let picture = [&b"\0image/png\0\x03\0"[..], &cover()].concat();
    let frame = [&b"APIC"[..], &(picture.len() as u32).to_be_bytes(), &[0; 2], &picture].concat();
    [&b"ID3\x03\0\0"[..], &[21, 14, 7, 0].map(|shift| (frame.len() >> shift & 0x7f) as u8), &frame].concat()
}

fn apev2() -> Vec<u8> {
    let sizes = [cover().len() as u32, 2].map(u32::to_le_bytes);
    let item = [sizes.as_flattened(), b"Cover Art (Front)\0", &cover()].concat();
    let end = |flags| {
        [b"APETAGEX", [2000, item.len() as u32 + 32, 1, flags, 0, 0].map(u32::to_le_bytes).as_flattened()]
            .concat()
    };
    [end(0xa000_0000), item.clone(), end(0x8000_0000)].concat()
}

fn assert_same_sound(file: &[u8], plain: &[u8], case: &str) {
    let [clip, plain] =
        [file, plain].map(|file| Clip::decode(file).unwrap_or_else(|error| panic!("{case} {error}")));
    assert!(clip.channels().eq(plain.channels()), "{case}");
    assert_eq!((clip.flaws(), streamed(file).frames()), (&[][..], plain.frames()), "{case}");
}

#[test]
fn tags_before_and_after_a_file_of_any_format_are_not_heard() {
    let (id3v1, none) = ([&b"TAG"[..], &[b' '; 125]].concat(), Vec::new());
    let wrappings = [
        (id3v2(), none.clone()),
        ([id3v2(), vec![0; 300], id3v2()].concat(), id3v1.clone()),
        (none.clone(), apev2()),
        (none, [apev2(), id3v1].concat()),
    ];
    let names = [
        "tone.wav",
        "tone.flac",
        "tone.mp3",
        "untagged.mp3",
        "tone.ogg",
        "tone.opus",
        "tone.webm",
        "old.aiff",
    ];
    let mut piped = clip_bytes("tone.wav");
    piped[40..44].fill(0xff);
    for (name, plain) in names.map(|name| (name, clip_bytes(name))).into_iter().chain([("piped", piped)]) {
        for (index, (before, after)) in wrappings.iter().enumerate() {
            assert_same_sound(&[&before[..], &plain, after].concat(), &plain, &format!("{name} {index}"));
        }
        assert_eq!(Format::of(&[id3v2(), plain.clone()].concat()), Format::of(&plain), "{name}");
    }
    assert_eq!(Format::of(&id3v2()[..64]), Some(Format::Mp3));
}

#[test]
fn a_faulty_comment_or_cover_costs_a_flac_file_nothing() {
    let plain = clip_bytes("tone.flac");
    for kind in [4, 6] {
        // A block of eight bytes whose first length runs far past them, after the stream's own.
        let file = [&plain[..42], &[kind, 0, 0, 8], &[0x7f; 8], &plain[42..]].concat();
        assert_same_sound(&file, &plain, &format!("block {kind}"));
    }
}

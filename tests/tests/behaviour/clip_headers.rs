//! Headers as their specifications allow them, and as damage leaves them.

use approx::assert_abs_diff_eq;
use omi_audio::{Clip, ClipError, ClipFlaw};
use omi_audio_tests::files::{clip_bytes, wav};

const GUID_TAIL: &[u8] = b"\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";

/// Mono at 8 kHz. `more` follows the sixteen bytes that every format has.
fn wave(tag: u16, block: u16, bits: u16, more: &[u8], data: &[u8]) -> Vec<u8> {
    let format =
        [[tag, 1, 8000, 0, 8000 * block, 0, block, bits].map(u16::to_le_bytes).as_flattened(), more].concat();
    let chunk = |id: &[u8], body: &[u8]| [id, &(body.len() as u32).to_le_bytes(), body].concat();
    chunk(b"RIFF", &[&b"WAVE"[..], &chunk(b"fmt ", &format), &chunk(b"data", data)].concat())
}

fn extensible(valid_bits: u16, tag: u16) -> Vec<u8> {
    [[22, valid_bits, 4, 0, tag].map(u16::to_le_bytes).as_flattened(), GUID_TAIL].concat()
}

fn au(size: u32, hz: u32, data: &[u8]) -> Vec<u8> {
    [b".snd", [24, size, 2, hz, 1].map(u32::to_be_bytes).as_flattened(), data].concat()
}

fn samples(file: Vec<u8>) -> Vec<f32> {
    Clip::decode(file).unwrap().channels().next().unwrap().to_vec()
}

#[test]
fn every_spelling_of_a_wav_format_gives_its_samples() {
    // The loudest codes of G.711 are 8031 in 8192 for µ-law, and 4032 in 4096 for A-law.
    let (mu_law, a_law, half) = (8031.0 / 8192.0, 4032.0 / 4096.0, 0.5f32.to_le_bytes());
    let cases = [
        (wave(7, 1, 8, &[], &[0x80; 2]), mu_law),
        (wave(6, 1, 8, &[], &[0xaa; 2]), a_law),
        (wave(0xfffe, 1, 8, &extensible(8, 7), &[0x80; 2]), mu_law),
        (wave(0xfffe, 1, 8, &extensible(8, 6), &[0xaa; 2]), a_law),
        (wave(1, 2, 12, &[], &[0, 0x40].repeat(2)), 0.5),
        (wave(1, 3, 20, &[], &[0, 0, 0x40].repeat(2)), 0.5),
        (wave(1, 3, 24, &[2, 0, 0, 0], &[0, 0, 0x40].repeat(2)), 0.5),
        (wave(3, 4, 32, &[2, 0, 0, 0], &half.repeat(2)), 0.5),
        (wave(0xfffe, 4, 32, &extensible(0, 3), &half.repeat(2)), 0.5),
        (wave(0xfffe, 4, 32, &extensible(24, 1), &[0, 0, 0, 0x40].repeat(2)), 0.5),
    ];
    for (index, (file, level)) in cases.into_iter().enumerate() {
        assert_eq!(samples(file), [level; 2], "{index}");
    }
    let padded = Clip::decode(wave(1, 4, 24, &[], &[0; 8])).unwrap_err();
    assert!(padded.to_string().contains("24 bits in four bytes"));
}

#[test]
fn a_channel_mask_of_any_value_leaves_mono_as_it_is() {
    for mask in [0, 8, 0x3f, 0x8000_0000, u32::MAX] {
        let mut more = extensible(16, 1);
        more[4..8].copy_from_slice(&mask.to_le_bytes());
        assert_eq!(samples(wave(0xfffe, 2, 16, &more, &[0, 0x40])), [0.5], "{mask:x}");
    }
}

#[test]
fn the_back_pair_is_heard_from_four_or_five_channels_that_name_no_speakers() {
    for (channels, tag, more) in [(4, 1, vec![]), (5, 1, vec![]), (4, 0xfffe, extensible(16, 1))] {
        let frame = [vec![0; 2 * channels - 4], vec![0, 0x40, 0, 0x20]].concat();
        let mut file = wave(tag, 2, 16, &more, &frame);
        file[22] = channels as u8;
        file[40..].iter_mut().take(if more.is_empty() { 0 } else { 4 }).for_each(|mask| *mask = 0);
        let heard = Vec::from_iter(Clip::decode(file).unwrap().channels().map(|channel| channel[0]));
        // ITU-R BS.775 gives each to its own side at −3 dB.
        assert_abs_diff_eq!(heard[..], [0.5, 0.25].map(|level| level * 0.5f32.sqrt()), epsilon = 1e-6);
    }
}

#[test]
fn an_rf64_file_has_the_size_in_its_first_chunk() {
    let plain = wave(1, 2, 16, &[], &[]);
    let file = |mark: &[u8], size: u64, after: &[u8]| {
        let sizes = [0, size, size / 2].map(u64::to_le_bytes);
        let first = [b"\xff\xff\xff\xffWAVEds64\x1c\0\0\0", sizes.as_flattened(), &[0; 4]].concat();
        [mark, &first, &plain[12..40], &[0xff; 4], &[0, 0x40].repeat(3), after].concat()
    };
    assert_eq!(samples(file(b"RF64", 6, b"iXML\x02\0\0\0<>")), [0.5; 3]);
    assert_eq!(samples(file(b"BW64", 0, b"")), [0.5; 3]);
    assert_eq!(Clip::decode(file(b"RF64", 8, b"")).unwrap().flaws(), [ClipFlaw::EndsEarly]);
}

#[test]
fn an_aiff_files_last_block_is_not_played_past_its_frames() {
    let common = b"COMM\0\0\0\x12\0\x01\0\0\0\x03\0\x08\x40\x0b\xfa\0\0\0\0\0\0\0";
    let sound = b"SSND\0\0\0\x10\0\0\0\0\0\0\0\x08\x40\x40\x40\0\0\0\0\0";
    assert_eq!(samples([&b"FORM\0\0\0\x36AIFF"[..], common, sound].concat()), [0.5; 3]);
}

#[test]
fn an_au_file_that_is_cut_says_so_unless_its_size_is_unknown() {
    let flaws = |size| Clip::decode(au(size, 8000, &[0x40; 10])).unwrap().flaws().to_vec();
    assert_eq!([10, u32::MAX, 11].map(flaws), [vec![], vec![], vec![ClipFlaw::EndsEarly]]);
}

#[test]
fn an_absurd_rate_and_samples_that_are_no_sound_are_reported() {
    for hz in [0, 999, 768_001, u32::MAX] {
        assert_eq!(Clip::decode(au(4, hz, &[0; 4])).unwrap_err(), ClipError::SampleRate(hz));
    }
    let clip = Clip::decode(wav(&[f32::NAN, 0.5, f32::NEG_INFINITY, 1e30], 8000)).unwrap();
    assert_eq!(clip.flaws(), [ClipFlaw::BadSamples { count: 3 }]);
    assert_eq!(clip.channels().next().unwrap(), [0.0, 0.5, 0.0, 0.0]);
}

#[test]
fn a_long_clip_is_refused_before_it_takes_its_memory_and_one_that_fits_is_whole() {
    const FRAMES: usize = 12_000_000;
    let (file, bytes) = (au(u32::MAX, 48_000, &vec![0x40; FRAMES]), 4 * FRAMES as u64);
    let copy = file.clone();
    let heap = allocation_counter::measure(|| {
        assert_eq!(
            Clip::decode_within(copy, bytes - 1).unwrap_err(),
            ClipError::TooLarge { max_bytes: bytes - 1 }
        );
    });
    assert!(heap.bytes_max < bytes * 2 / 3, "{heap:?}");
    assert_eq!(Clip::decode_within(file, bytes).unwrap().frames(), FRAMES);
}

#[test]
fn a_vorbis_codebook_of_any_declared_size_costs_only_its_clip() {
    let whole = clip_bytes("tone.ogg");
    let find = |mark: &[u8]| Vec::from_iter((0..whole.len()).filter(|&at| whole[at..].starts_with(mark)));
    let (book, pages) = (find(b"\x05vorbis")[0] + 8, find(b"OggS"));
    let page = pages[1]..pages[2];
    assert!(page.contains(&book) && whole[book..].starts_with(b"BCV"));

    let mut file = whole.clone();
    file[book + 3..book + 8].fill(0xff);
    file[page.start + 22..page.start + 26].fill(0);
    // RFC 3533, section 6.
    let shift = |sum: u32, _| sum << 1 ^ if sum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
    let sum = file[page.clone()].iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, shift));
    file[page.start + 22..page.start + 26].copy_from_slice(&sum.to_le_bytes());
    assert!(Clip::decode(file).unwrap_err().to_string().contains("codebooks pass the limit"));
}

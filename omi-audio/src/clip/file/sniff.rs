//! Naming the formats that worlds refer to and that are not played. Left to the decoder, some would be called
//! unknown, and a movie could pass for damaged MP3.

/// The name of the format, if it is one of those.
pub fn unplayable_format(bytes: &[u8]) -> Option<&'static str> {
    const MARKS: [(usize, &[u8], &str); 14] = [
        (0, b"MThd", "MIDI"),
        (8, b"RMID", "MIDI"),
        (0, b"\0\0\x01\xba", "an MPEG movie"),
        (0, b"\0\0\x01\xb3", "an MPEG movie"),
        (8, b"AVI ", "an AVI movie"),
        (4, b"moov", "a QuickTime movie"),
        (4, b"mdat", "a QuickTime movie"),
        (4, b"ftyp", "an MP4 or QuickTime movie, or M4A"),
        (0, b".RMF", "RealMedia"),
        (0, b".ra\xfd", "RealAudio"),
        (0, b"\x30\x26\xb2\x75", "Windows Media"),
        (0, b"\x1f\x8b", "gzip"),
        (28, b"Speex   ", "Speex"),
        (0, b"RIFX", "RIFX, the big-endian WAV"),
    ];
    // Only the first two mapping families say which speaker each channel is for (RFC 7845, section 5.1.1).
    if bytes.get(28..36) == Some(b"OpusHead") && bytes.get(46) > Some(&1) {
        return Some("Opus with an unusual channel mapping");
    }
    let is_marked =
        |(at, mark, _): &(usize, &[u8], &str)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark));
    MARKS.into_iter().find(is_marked).map(|(.., name)| name)
}

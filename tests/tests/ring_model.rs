//! The streams' ring under every order in which its writer's stores can reach its reader.

use loom::sync::{Arc, atomic};

#[expect(dead_code, reason = "only what the two threads share is called")]
#[path = "../../omi-audio/src/ring.rs"]
mod ring;

use ring::{HISTORY, Ring};

/// Each frame holds its own number, plus one.
fn write(ring: &Ring, first: u64) {
    ring.write(&[vec![first as f32 + 1.0, first as f32 + 2.0]]);
}

/// What the ring claims to hold must be right. Anything else may also be silent, but is never another frame.
fn check(ring: &Ring, first: u64) {
    let (filled, mut out) = (ring.filled(), [f32::NAN; 2]);
    ring.read(Some(0), first as i64, &mut out);
    for (frame, sample) in (first..).zip(out) {
        assert!(
            sample == frame as f32 + 1.0 || (sample == 0.0 && !filled.contains(&frame)),
            "{frame}: {sample}"
        );
    }
}

fn model(writer: fn(&Ring), reader: fn(&Ring)) {
    loom::model(move || {
        let ring = Arc::new(Ring::new(1, 0, 0, false));
        write(&ring, 0);
        let shared = Arc::clone(&ring);
        let reading = loom::thread::spawn(move || reader(&shared));
        writer(&ring);
        reading.join().unwrap();
    });
}

#[test]
fn frames_are_whole_once_they_are_counted() {
    model(|ring| write(ring, 2), |ring| check(ring, 2));
}

#[test]
fn a_gap_never_shows_the_frames_that_had_its_places() {
    let skip = |ring: &Ring| {
        ring.skip_to(HISTORY + 1);
        write(ring, HISTORY + 1);
    };
    model(skip, |ring| check(ring, HISTORY));
}

#[test]
fn the_end_is_known_only_after_the_last_frame() {
    let finish = |ring: &Ring| {
        write(ring, 2);
        ring.close();
    };
    model(finish, |ring| assert!(ring.end().is_none_or(|end| end == 4 && ring.filled().end == 4)));
}

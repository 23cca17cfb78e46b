//! Things to be done later, in the order of their frames.

use std::collections::VecDeque;

pub const NEVER: u64 = u64::MAX;
/// The id of a change that is made at once.
pub const UNPLANNED: u64 = 0;

/// Added to the frames of what a pause holds, on an agenda that goes on.
pub const PARKED: u64 = 1 << 62;

/// The most items that are looked at, or sent to the mixer, at once. The rest move up as those pass.
pub const WINDOW: usize = 256;

#[derive(Clone, Copy)]
pub struct Moment {
    pub frame: u64,
    /// The beat that this follows, and by how many frames.
    pub beat: Option<(f64, u64)>,
    /// Whether a pause of the game holds it, whatever it is for.
    pub is_in_game: bool,
}

impl Moment {
    /// No frame is later, so that no sum overflows.
    pub const LAST: u64 = PARKED / 4;

    pub fn at(frame: u64) -> Self {
        Self { frame, beat: None, is_in_game: false }
    }

    pub fn later(self, frames: u64) -> Self {
        let beat = self.beat.map(|(beat, delay)| (beat, delay.saturating_add(frames)));
        Self { frame: self.frame.saturating_add(frames), beat, ..self }
    }
}

pub struct Item<A> {
    pub moment: Moment,
    pub id: u64,
    pub action: A,
    /// Whether the mixer will do it on its frame by itself.
    pub is_sent: bool,
}

pub struct Agenda<A>(pub VecDeque<Item<A>>);

impl<A> Default for Agenda<A> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<A> Agenda<A> {
    pub fn add(&mut self, moment: Moment, id: u64, action: A) {
        let at = self.0.partition_point(|item| item.moment.frame <= moment.frame);
        self.0.insert(at, Item { moment, id, action, is_sent: false });
    }

    #[inline]
    pub fn first_frame(&self) -> u64 {
        self.0.front().map_or(NEVER, |item| item.moment.frame)
    }

    pub fn take_due(&mut self, frame: u64) -> Option<Item<A>> {
        self.0.pop_front_if(|item| item.moment.frame <= frame)
    }

    pub fn window(&self) -> impl Iterator<Item = &Item<A>> {
        self.0.iter().take(WINDOW)
    }

    pub fn forget_sent(&mut self) {
        self.0.iter_mut().for_each(|item| item.is_sent = false);
    }

    pub fn postpone(&mut self, frames: u64) {
        self.0.iter_mut().for_each(|item| item.moment.frame = item.moment.frame.saturating_add(frames));
    }

    /// Puts aside what a pause holds or, with its length, brings that back. Returns whether there was any.
    pub fn park(&mut self, length: Option<u64>) -> bool {
        let mut has_any = false;
        for Item { moment, .. } in self.0.iter_mut().filter(|item| item.moment.is_in_game) {
            moment.frame = length.map_or(moment.frame + PARKED, |length| moment.frame - PARKED + length);
            has_any = true;
        }
        self.sort();
        has_any
    }

    fn sort(&mut self) {
        self.0.make_contiguous().sort_by_key(|item| (item.moment.frame, item.id));
    }

    /// Moves what follows a beat to where that now falls, as seen on the frame `now`, for a change of tempo `delay`
    /// frames later. Returns whether there was any.
    pub fn follow_tempo(&mut self, frames_to_beat: impl Fn(f64) -> i64, now: u64, delay: u64) -> bool {
        let (from, mut has_beats) = (now.saturating_add(delay), false);
        for Item { moment, .. } in &mut self.0 {
            let Some((beat, after)) =
                moment.beat.filter(|&(_, after)| moment.frame.saturating_sub(after) > from)
            else {
                continue;
            };
            moment.frame = now
                .saturating_add_signed(frames_to_beat(beat).min(Moment::LAST as i64))
                .max(from)
                .saturating_add(after);
            has_beats = true;
        }
        self.sort();
        has_beats
    }
}

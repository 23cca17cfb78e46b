//! The memory for a world's clips. They decode side by side, and yet get it as if one by one, in the file's order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// The most jobs that run at once: more than one, so that a slow download or a long track does not hold up the rest.
pub const THREADS: usize = 4;

pub struct Room {
    books: Mutex<Books>,
    job_ended: Condvar,
}

struct Books {
    bytes_left: u64,
    /// The most that each job which has not ended can take.
    claims: BTreeMap<usize, u64>,
}

impl Room {
    /// `claims` has the most that each job can take.
    pub fn new(bytes: u64, claims: impl Iterator<Item = u64>) -> Self {
        let books = Books { bytes_left: bytes, claims: claims.enumerate().collect() };
        Self { books: books.into(), job_ended: Condvar::new() }
    }

    /// Jobs must be handed out in order, since each may wait for those before it.
    pub fn turn(&self, job: usize) -> Turn<'_> {
        Turn { room: self, job }
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One job's place in the line, until it is dropped.
pub struct Turn<'a> {
    room: &'a Room,
    job: usize,
}

impl Turn<'_> {
    /// It can only fall.
    pub fn bytes_left(&self) -> u64 {
        self.room.books().bytes_left
    }

    /// What it may decode before it knows whether that fits. Only the first in line gets all that is left, or each
    /// thread would hold that much at once.
    pub fn bytes_to_try(&self) -> u64 {
        let books = self.room.books();
        let is_first = books.claims.range(..self.job).next().is_none();
        if is_first { books.bytes_left } else { books.bytes_left / (2 * THREADS as u64) }
    }

    /// Returns once no earlier job can change whether `bytes` fit, which in a world far below its limit is at once.
    pub fn wait_for(&self, bytes: u64) {
        let is_open = |books: &mut Books| {
            let mut earlier = books.claims.range(..self.job).map(|(_, &claim)| claim).peekable();
            bytes > 0
                && earlier.peek().is_some()
                && earlier.fold(bytes, u64::saturating_add) > books.bytes_left
        };
        drop(self.room.job_ended.wait_while(self.room.books(), is_open));
    }

    /// Returns whether they fit.
    pub fn take(&self, bytes: u64) -> bool {
        let mut books = self.room.books();
        books.bytes_left.checked_sub(bytes).map(|left| books.bytes_left = left).is_some()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.room.books().claims.remove(&self.job);
        self.room.job_ended.notify_all();
    }
}

//! Sharing a job among the processor's cores, on threads that end with it.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Gives each item to `work`, on this thread and at most `most − 1` others.
pub fn share<I: ExactSizeIterator + Send>(items: I, most: usize, work: impl Fn(I::Item) + Sync) {
    // Asking for the cores reads files, so a small job does not.
    let threads = match items.len().min(most) {
        few @ ..2 => few,
        more => more.min(thread::available_parallelism().map_or(1, NonZero::get)),
    };
    let items = Mutex::new(items);
    let run =
        || std::iter::from_fn(|| items.lock().unwrap_or_else(PoisonError::into_inner).next()).for_each(&work);
    thread::scope(|scope| {
        // Where there are no threads to be had, this one does it all.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, run));
        run();
    });
}

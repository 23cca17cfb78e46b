//! What the engine and the player's thread tell each other. A device's callback has no part in it.

use super::device::{DeviceId, Output};
use crate::warning::Warning;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The changes and the warnings that are kept for an application that never asks.
const MOST_NEWS: usize = 64;

#[derive(Clone, Default, PartialEq)]
pub struct Choice {
    pub device: Option<DeviceId>,
    pub buffer_frames: Option<u32>,
}

pub enum Signal {
    /// The engine has been dropped.
    Quit,
    /// The choice has changed, or the device has gone.
    Look,
}

#[derive(Default)]
pub struct Status {
    pub choice: Choice,
    pub output: Output,
    pub changes: Vec<Output>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Default)]
pub struct Board(Arc<Mutex<Status>>);

impl Board {
    pub fn status(&self) -> MutexGuard<'_, Status> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether that is news.
    pub fn announce(&self, output: Output) -> bool {
        let mut status = self.status();
        let is_news = std::mem::replace(&mut status.output, output.clone()) != output;
        if is_news {
            push(&mut status.changes, output);
        }
        is_news
    }

    pub fn warn(&self, warning: Warning) {
        push(&mut self.status().warnings, warning);
    }

    pub fn fall_silent(&self, reason: String) {
        if self.announce(Output::Silent) {
            self.warn(Warning::NoDevice(reason));
        }
    }
}

fn push<T>(news: &mut Vec<T>, item: T) {
    news.drain(..(news.len() + 1).saturating_sub(MOST_NEWS));
    news.push(item);
}

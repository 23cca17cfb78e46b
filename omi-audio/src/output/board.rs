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
    /// The device that is open, and has stopped calling back.
    stalled: Option<Output>,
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
        status.stalled = None;
        let is_news = std::mem::replace(&mut status.output, output.clone()) != output;
        if is_news {
            push(&mut status.changes, output);
        }
        is_news
    }

    pub fn warn(&self, warning: Warning) {
        push(&mut self.status().warnings, warning);
    }

    /// The device, if there is one, has not called back for a while.
    pub fn stall(&self) {
        let output = self.status().output.clone();
        if let Output::Device { .. } = output {
            self.fall_silent("it has stopped asking for sound".into());
            self.status().stalled = Some(output);
        }
    }

    /// A device has called back.
    pub fn resume(&self) {
        let stalled = self.status().stalled.take();
        stalled.map(|output| self.announce(output));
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

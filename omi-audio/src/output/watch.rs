//! Keeping the mixer on the device that it should be on, as devices come and go.

use super::berth::Berth;
use super::board::{Board, Choice, Signal};
use super::card::{self, Card};
use crate::sample_rate::SampleRate;
use crate::warning::Warning;
use cpal::Host;
use cpal::traits::HostTrait;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// How often the devices are looked at. Several hosts do not tell of a new default.
const INTERVAL: Duration = Duration::from_millis(200);
/// A device that has not called back for this long has gone without a word. A wireless one can take seconds to start.
const STALL: Duration = Duration::from_secs(4);

struct Watch<'a> {
    rate: SampleRate,
    board: &'a Board,
    berth: &'a Arc<Berth>,
    signals: &'a Sender<Signal>,
    host: Option<Host>,
    card: Option<(Card, Choice)>,
    /// The count of callbacks when it was last seen to move, and when that was.
    progress: (u64, Instant),
    is_choice_missing: bool,
}

/// Until the engine is dropped.
pub fn run(
    rate: SampleRate,
    board: &Board,
    berth: &Arc<Berth>,
    signals: &Sender<Signal>,
    inbox: &Receiver<Signal>,
) {
    let (_quiet, progress) = (card::hush(), (0, Instant::now()));
    let mut watch =
        Watch { rate, board, berth, signals, host: None, card: None, progress, is_choice_missing: false };
    watch.look();
    while !matches!(inbox.recv_timeout(INTERVAL), Ok(Signal::Quit)) {
        watch.look();
    }
}

impl Watch<'_> {
    /// Moves to another device if it should.
    fn look(&mut self) {
        if self.berth.calls.get() != self.progress.0 {
            self.progress = (self.berth.calls.get(), Instant::now());
        }
        if self.card.as_ref().is_some_and(|(card, _)| card.is_lost() || self.progress.1.elapsed() > STALL) {
            // The sound server itself may have gone.
            self.close();
            self.host = None;
        }
        let choice = self.board.status().choice.clone();
        if let Err(reason) = self.follow(choice) {
            self.close();
            self.host = None;
            self.board.fall_silent(reason);
        }
    }

    fn follow(&mut self, choice: Choice) -> Result<(), String> {
        let playing =
            self.card.as_ref().filter(|(_, opened_as)| *opened_as == choice).map(|(card, _)| &card.device);
        // Listing can be slow, and some hosts do not list a device that is in use.
        if playing
            .is_some_and(|device| choice.device == Some(card::id_of(device)) && !card::is_on_server(device))
        {
            return Ok(());
        }
        let host = self.host.get_or_insert_with(cpal::default_host);
        let chosen = choice.device.as_ref().and_then(|id| card::find(host, id));
        let missing = choice.device.as_ref().filter(|_| chosen.is_none());
        if !std::mem::replace(&mut self.is_choice_missing, missing.is_some())
            && let Some(id) = missing
        {
            self.board.warn(Warning::NoSuchDevice(id.to_string()));
        }
        let mut candidates = chosen.into_iter().chain(host.default_output_device()).peekable();
        if playing.is_some() && playing == candidates.peek() {
            return Ok(());
        }
        // Some devices can be open only once.
        self.close();
        let mut opened = Err("the system lists none".to_string());
        while let Some(device) = candidates.next().filter(|_| opened.is_err()) {
            let announce = |output| _ = self.board.announce(output);
            opened = Card::open(&device, choice.buffer_frames, self.rate, self.berth, self.signals, announce);
        }
        (self.card, self.progress.1) = (Some((opened?, choice)), Instant::now());
        Ok(())
    }

    fn close(&mut self) {
        if let Some((card, _)) = self.card.take() {
            card.close();
            self.berth.gauges.device_latency.set(0.0);
        }
    }
}

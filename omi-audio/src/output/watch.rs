//! Keeping the mixer on the device that it should be on, as devices come and go.

use super::berth::Berth;
use super::board::{Board, Choice, Signal};
use super::card::Card;
use super::system::{self, Driver};
use crate::sample_rate::SampleRate;
use crate::warning::Warning;
use cpal::traits::HostTrait;
use cpal::{Device, Host};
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
    host: Option<Arc<Host>>,
    card: Option<(Card, Choice)>,
    /// The count of callbacks when it was last seen to move, and when that was.
    progress: (u64, Instant),
    is_choice_missing: bool,
    /// Whether the chosen device is there and would not open. Each new try would break the sound on the default one.
    is_choice_refused: bool,
}

/// Until the engine is dropped.
pub fn run(
    rate: SampleRate,
    board: &Board,
    berth: &Arc<Berth>,
    signals: &Sender<Signal>,
    inbox: &Receiver<Signal>,
) {
    let mut watch = Watch {
        rate,
        board,
        berth,
        signals,
        host: None,
        card: None,
        progress: (0, Instant::now()),
        is_choice_missing: false,
        is_choice_refused: false,
    };
    watch.look();
    loop {
        match inbox.recv_timeout(INTERVAL) {
            Ok(Signal::Quit) => return,
            Ok(Signal::Look) => watch.is_choice_refused = false,
            Err(_) => {}
        }
        watch.look();
    }
}

impl Watch<'_> {
    /// Moves to another device if it should.
    fn look(&mut self) {
        system::hush();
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
        if playing.is_some_and(|device| {
            choice.device == Some(system::id_of(device)) && Driver::of(device) != Driver::Server
        }) {
            return Ok(());
        }
        let host = self.host.take().map_or_else(system::connect, Ok)?;
        let host = self.host.insert(host);
        let chosen = choice.device.as_ref().and_then(|id| system::find(host, id));
        let missing = choice.device.as_ref().filter(|_| chosen.is_none());
        if !std::mem::replace(&mut self.is_choice_missing, missing.is_some())
            && let Some(id) = missing
        {
            self.board.warn(Warning::NoSuchDevice(id.to_string()));
        }
        self.is_choice_refused &= chosen.is_some() && playing.is_some();
        let (chosen, default) = (chosen.filter(|_| !self.is_choice_refused), host.default_output_device());
        if playing.is_some() && playing == chosen.as_ref().or(default.as_ref()) {
            return Ok(());
        }
        // Some devices can be open only once.
        self.close();
        let open = |device: &Device| {
            let announce = |output| _ = self.board.announce(output);
            Card::open(device, choice.buffer_frames, self.rate, self.berth, self.signals, announce)
        };
        let card = match chosen.map(|device| (open(&device), system::id_of(&device))) {
            Some((Ok(card), _)) => card,
            Some((Err(reason), id)) => {
                let card = open(&default.ok_or_else(|| reason.clone())?)?;
                self.board.warn(Warning::UnusableDevice { id: id.to_string(), reason });
                self.is_choice_refused = true;
                card
            }
            None => open(&default.ok_or("the system lists none")?)?,
        };
        (self.card, self.progress.1) = (Some((card, choice)), Instant::now());
        Ok(())
    }

    fn close(&mut self) {
        if let Some((card, _)) = self.card.take() {
            card.close();
            self.berth.gauges.device_latency.set(0.0);
        }
    }
}

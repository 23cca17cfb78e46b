//! Keeping the mixer on the device that it should be on, as devices come and go.

use super::board::{Board, Choice, Signal};
use super::card::{self, Berth, Card};
use crate::link::Gauges;
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use crate::warning::Warning;
use cpal::Host;
use cpal::traits::HostTrait;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// How often the devices are looked at. Several hosts do not tell of a new default.
pub const INTERVAL: Duration = Duration::from_millis(200);
/// A device that has not called back for this long has gone without a word. A wireless one can take seconds to start.
const STALL: Duration = Duration::from_secs(3);

pub struct Watch<'a> {
    rate: SampleRate,
    board: &'a Board,
    signals: &'a Sender<Signal>,
    gauges: Arc<Gauges>,
    /// Where the mixer is, whenever no callback is using it.
    berth: Arc<Berth>,
    host: Option<Host>,
    card: Option<(Card, Choice)>,
    /// The clock when it was last seen to move, and when that was.
    progress: (u64, Instant),
    is_choice_missing: bool,
}

impl<'a> Watch<'a> {
    pub fn new(mixer: Box<Mixer>, rate: SampleRate, board: &'a Board, signals: &'a Sender<Signal>) -> Self {
        let (gauges, berth) = (Arc::clone(mixer.gauges()), Berth::new(Some(mixer)).into());
        let progress = (0, Instant::now());
        Self {
            rate,
            board,
            signals,
            gauges,
            berth,
            host: None,
            card: None,
            progress,
            is_choice_missing: false,
        }
    }

    /// Moves to another device if it should, and returns whether one is playing.
    pub fn look(&mut self) -> bool {
        let _quiet = card::hush();
        if self.gauges.clock.get() != self.progress.0 {
            self.progress = (self.gauges.clock.get(), Instant::now());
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
        self.card.is_some()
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
            opened = Card::open(
                &device,
                choice.buffer_frames,
                self.rate,
                &self.berth,
                &self.gauges,
                self.signals,
                announce,
            );
            if opened.is_err() {
                self.recall();
            }
        }
        (self.card, self.progress.1) = (Some((opened?, choice)), Instant::now());
        Ok(())
    }

    /// While no device is playing.
    pub fn with_mixer<T>(&mut self, play: impl FnOnce(&mut Mixer) -> T) -> T {
        let mut mixer = self.take_mixer();
        let result = play(&mut mixer);
        self.berth.store(Some(mixer));
        result
    }

    fn close(&mut self) {
        if let Some((card, _)) = self.card.take() {
            self.recall();
            self.gauges.device_latency.set(0.0);
            card.close();
        }
    }

    /// Moves the mixer to a berth that no callback knows.
    fn recall(&mut self) {
        self.berth = Berth::new(Some(self.take_mixer())).into();
    }

    fn take_mixer(&self) -> Box<Mixer> {
        loop {
            match self.berth.take() {
                Some(mixer) => return mixer,
                None => std::thread::sleep(Duration::from_micros(100)),
            }
        }
    }
}

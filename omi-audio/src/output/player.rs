//! The thread that runs the mixer in real time where no device does, and starts the search for one. Opening a device
//! can take a while, and neither the application nor the clock should wait for it.

use super::board::{Board, Choice, Signal};
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub struct Player {
    pub board: Board,
    signals: Sender<Signal>,
    thread: Option<JoinHandle<()>>,
    /// Hangs up when the thread has ended.
    ended: Receiver<()>,
}

impl Player {
    pub fn start(mixer: Box<Mixer>, rate: SampleRate, choice: Choice) -> Self {
        let (board, (signals, inbox), (alive, ended)) = (Board::default(), mpsc::channel(), mpsc::channel());
        board.status().choice = choice;
        let (their_board, their_signals) = (board.clone(), signals.clone());
        let thread = thread::Builder::new().name("omi-audio".into()).spawn(move || {
            let _alive: Sender<()> = alive;
            run(mixer, rate, &their_board, &their_signals, &inbox);
        });
        let thread = thread.map_err(|error| board.fall_silent(error.to_string())).ok();
        Self { board, signals, thread, ended }
    }

    pub fn choose(&self, change: impl FnOnce(&mut Choice)) {
        change(&mut self.board.status().choice);
        // It fails only if the thread has ended.
        let _ = self.signals.send(Signal::Look);
    }
}

/// A sound server that hangs can hold the thread for ever, and must not hold the application.
impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Quit);
        if self.ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Disconnected) {
            let _ = self.thread.take().map(JoinHandle::join);
        }
    }
}

#[cfg(feature = "device")]
fn run(
    mixer: Box<Mixer>,
    rate: SampleRate,
    board: &Board,
    signals: &Sender<Signal>,
    inbox: &Receiver<Signal>,
) {
    let (mut watch, mut silence) = (super::watch::Watch::new(mixer, rate, board, signals), None);
    loop {
        let signal = if watch.look() {
            silence = None;
            inbox.recv_timeout(super::watch::INTERVAL).ok()
        } else {
            let silence = silence.get_or_insert_with(|| Silence::new(rate));
            watch.with_mixer(|mixer| silence.play(mixer, inbox, super::watch::INTERVAL))
        };
        if matches!(signal, Some(Signal::Quit)) {
            return;
        }
    }
}

#[cfg(not(feature = "device"))]
fn run(mut mixer: Box<Mixer>, rate: SampleRate, board: &Board, _: &Sender<Signal>, inbox: &Receiver<Signal>) {
    board.fall_silent("built without the `device` feature".into());
    let mut silence = Silence::new(rate);
    while !matches!(silence.play(&mut mixer, inbox, Duration::from_secs(1)), Some(Signal::Quit)) {}
}

/// It really mixes, so that meters move and a program behaves as it would with a device.
struct Silence {
    block: Vec<[f32; 2]>,
    period: Duration,
    due: Instant,
}

impl Silence {
    fn new(rate: SampleRate) -> Self {
        let block = vec![[0.0; 2]; rate.ramp_frames() as usize];
        Self { period: Duration::from_secs_f64(rate.seconds(block.len() as u64)), block, due: Instant::now() }
    }

    /// Until there is a signal, or `time` is up.
    fn play(&mut self, mixer: &mut Mixer, inbox: &Receiver<Signal>, time: Duration) -> Option<Signal> {
        let end = Instant::now() + time;
        while self.due < end {
            if let Ok(signal) = inbox.recv_timeout(self.due.saturating_duration_since(Instant::now())) {
                return Some(signal);
            }
            mixer.render(&mut self.block);
            self.due += self.period;
        }
        None
    }
}

//! The thread that runs the mixer in real time where no device does. Another looks for devices, which can take a while
//! or hang, and neither the application nor the clock should wait for that.

use super::berth::Berth;
use super::board::{Board, Choice, Signal};
use super::device::Output;
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// How long the clock waits for a device to call back.
const PATIENCE: Duration = Duration::from_secs(1);
const GLANCE: Duration = Duration::from_millis(20);

type Work = Box<dyn FnOnce(&Board, &Arc<Berth>) + Send>;

pub struct Player {
    pub board: Board,
    signals: Sender<Signal>,
    /// Hanging up ends the stand-in.
    stand_in: Option<Sender<()>>,
    /// Hangs up when both threads have ended.
    ended: Receiver<()>,
}

impl Player {
    pub fn start(mixer: Box<Mixer>, rate: SampleRate, choice: Choice) -> Self {
        let (board, berth, (alive, ended)) =
            (Board::default(), Arc::new(Berth::new(mixer)), mpsc::channel::<()>());
        let ((signals, inbox), (stand_in, dismissed)) = (mpsc::channel(), mpsc::channel());
        board.status().choice = choice;
        let spawn = |name: &str, work: Work| {
            let (shared, berth, alive) = (board.clone(), Arc::clone(&berth), alive.clone());
            let thread = thread::Builder::new().name(name.into()).spawn(move || {
                work(&shared, &berth);
                drop((berth, alive));
            });
            thread.map_or_else(|error| board.fall_silent(error.to_string()), drop);
        };
        spawn("omi-audio clock", Box::new(move |board, berth| keep_time(board, berth, rate, &dismissed)));
        cfg_select! {
            feature = "device" => {
                let losses = signals.clone();
                let watch = move |board: &Board, berth: &Arc<Berth>| super::watch::run(rate, board, berth, &losses, &inbox);
                spawn("omi-audio devices", Box::new(watch));
            }
            _ => {
                drop::<Receiver<Signal>>(inbox);
                board.fall_silent("built without the `device` feature".into());
            }
        }
        Self { board, signals, stand_in: Some(stand_in), ended }
    }

    pub fn choose(&self, change: impl FnOnce(&mut Choice)) {
        change(&mut self.board.status().choice);
        // It fails only if nothing is looking for devices.
        let _ = self.signals.send(Signal::Look);
    }
}

/// A sound server that hangs can hold a thread for ever, and must not hold the application.
impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Quit);
        self.stand_in = None;
        let _ = self.ended.recv_timeout(PATIENCE);
    }
}

/// It really mixes, so that meters move and a program behaves as it would with a device.
fn keep_time(board: &Board, berth: &Berth, rate: SampleRate, dismissed: &Receiver<()>) {
    let mut block = vec![[0.0; 2]; rate.ramp_frames() as usize];
    let period = Duration::from_secs_f64(rate.seconds(block.len() as u64));
    // While it stands in, when its next block is due.
    let (mut due, mut calls, mut last_call) = (None::<Instant>, 0, Instant::now());
    let wait = |due: Option<Instant>| due.map_or(GLANCE, |due| due.saturating_duration_since(Instant::now()));
    while dismissed.recv_timeout(wait(due)) == Err(RecvTimeoutError::Timeout) {
        if std::mem::replace(&mut calls, berth.calls.get()) != calls {
            last_call = Instant::now();
            due.take().into_iter().for_each(|_| board.resume());
        } else if let Some(due) = &mut due {
            berth.lend(|mixer| mixer.map(|mixer| mixer.render(&mut block)));
            *due += period;
        } else if last_call.elapsed() > PATIENCE || board.status().output == Output::Silent {
            board.stall();
            due = Some(Instant::now());
        }
    }
}

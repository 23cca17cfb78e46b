//! Turning binaural output on and off, and the head that it is for.

use super::Stage;
use crate::hrtf::Hrtf;
use crate::link::{Command, Head};
use crate::output_mode::OutputMode;
use crate::sample_rate::SampleRate;

pub fn head(hrtf: Option<&Hrtf>, rate: SampleRate) -> Command {
    Command::Head(Head::new(hrtf.cloned().unwrap_or_default().taps_at(rate)))
}

impl Stage {
    /// It has as many channels as the last.
    pub fn choose_mode(&mut self, mode: Option<OutputMode>) {
        self.chosen_mode = mode;
        self.follow_mode();
    }

    pub(super) fn follow_mode(&mut self) {
        let authored = self.room.environment.binaural.then_some(OutputMode::Binaural);
        let mode = self.chosen_mode.or(authored).unwrap_or_default();
        if std::mem::replace(&mut self.mode, mode) == mode {
            return;
        }
        if self.graph.mode != OutputMode::Binaural {
            self.graph.widen_for(mode);
            self.send_head();
        }
        self.steer_all_in_detail();
    }

    pub fn set_hrtf(&mut self, hrtf: Hrtf) {
        self.hrtf = Some(hrtf);
        self.send_head();
    }

    /// What gives a mixer the filters, once they have been needed.
    pub fn head(&self) -> Option<Command> {
        (self.graph.mode == OutputMode::Binaural).then(|| head(self.hrtf.as_ref(), self.time.rate))
    }

    fn send_head(&mut self) {
        self.head().into_iter().for_each(|head| self.outbox.push(head));
    }
}

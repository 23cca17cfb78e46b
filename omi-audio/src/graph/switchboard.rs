//! The buses' switches as they are now, and as the revisions that wait will leave them.

use super::handles::Bus;
use super::switches::Switches;

#[derive(Default)]
pub struct Switchboard {
    present: Vec<(Bus, Switches)>,
    /// From these frames on, in order. None of them moves a slider.
    pub waiting: Vec<(u64, Bus, Switches)>,
}

impl Switchboard {
    pub fn at(&self, bus: &Bus, frame: u64) -> Switches {
        let present =
            self.present.iter().find(|(name, _)| name == bus).map(|(_, own)| *own).unwrap_or_default();
        let later = self.waiting.iter().rfind(|(from, name, _)| *from <= frame && name == bus);
        later.map_or(present, |(.., later)| Switches { slider: present.slider, ..*later })
    }

    pub fn set(&mut self, bus: &Bus, switches: Switches) {
        self.present.retain(|(name, _)| name != bus);
        self.present.push((bus.clone(), switches));
    }

    pub fn settle(&mut self, now: u64) {
        let due = self.waiting.partition_point(|(frame, ..)| *frame <= now);
        for (_, bus, switches) in Vec::from_iter(self.waiting.drain(..due)) {
            self.set(&bus, Switches { slider: self.at(&bus, 0).slider, ..switches });
        }
    }
}

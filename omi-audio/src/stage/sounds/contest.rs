//! Finding, among any number of sounds without voices, the few that could win one.

use super::Sounds;
use crate::lanes::{LANES, LaneSet};
use crate::stage::pool::Rank;
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

impl Sounds {
    pub fn wanting_a_voice(&self) -> impl Iterator<Item = usize> {
        self.marks.iter().enumerate().flat_map(|(batch, marks)| {
            LaneSet(marks.wanted().0 & !marks.voiced.0).iter().map(move |lane| batch * LANES + lane)
        })
    }

    /// Adds the ranks of those that want a voice, but for loops that are sure to lose to `weakest`. Returns whether
    /// there are any of those.
    pub fn contenders(&self, weakest: Option<Rank>, ranks: &mut Vec<Rank>) -> bool {
        // Ranks are rounded, and this is not.
        let bar = weakest.map_or([f32::NEG_INFINITY; 2], |rank| [rank.priority, 0.999 * rank.power]);
        dispatch!(self.level, simd => contenders(simd, self, bar, ranks))
    }
}

#[simd]
fn contenders<S: Simd>(simd: S, sounds: &Sounds, [priority, power]: [f32; 2], ranks: &mut Vec<Rank>) -> bool {
    let mut losers = 0;
    for (index, marks) in sounds.marks.iter().enumerate() {
        let wanting = marks.wanted().0 & !marks.voiced.0;
        if wanting == 0 {
            continue;
        }
        let priorities = sounds.priorities[index].load(simd);
        let (above, level) =
            (priorities.simd_gt(priority).to_bitmask(), priorities.simd_eq(priority).to_bitmask());
        let strong = above as u16 | level as u16 & sounds.batches[index].at_least(simd, power).0;
        let keen = wanting & (strong | marks.reserved.0 | !marks.patient.0);
        losers |= wanting & !keen;
        for lane in LaneSet(keen).iter() {
            ranks.push(sounds.rank(index * LANES + lane));
        }
    }
    losers != 0
}

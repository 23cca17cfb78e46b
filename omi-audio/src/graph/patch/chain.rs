//! Taking nodes out of a chain and putting others in, with no click and no lost tail.

use super::Patch;
use crate::graph::definition::EdgeDef;
use crate::graph::draft::AT_ONCE;
use crate::rack::Socket;

const LONGEST_TAIL_SECONDS: f64 = 600.0;
/// For this long a removed node may still take its sounds, which move at the next call after its frame.
const GRACE_SECONDS: f64 = 0.25;

fn is_signal(edge: &EdgeDef) -> bool {
    matches!(edge.to.1, Socket::Input(_))
}

impl Patch<'_> {
    /// The bus of an insert, and where it is among that one's.
    pub(super) fn place_in_chain(&self, slot: u16) -> Option<(usize, usize)> {
        let mut buses = self.draft.definition.buses.iter().enumerate();
        buses.find_map(|(index, bus)| Some((index, bus.inserts.iter().position(|&insert| insert == slot)?)))
    }

    /// Cross-fades the stretch of a bus's chain in which `changed` has come or gone, after its node number `at`.
    ///
    /// It is laid afresh from how it was before the revision, so that however many changes fall in it, there is one old
    /// path and one new. Each has a single connection that fades, and the two sum to what there was.
    pub(super) fn restring(&mut self, bus: usize, at: usize, changed: u16) {
        let (before, chain) = (&self.graph.definition, self.draft.definition.buses[bus].chain());
        let is_kept = |slot: &u16| !self.draft.is_fresh(*slot);
        let first = chain[..=at].iter().rposition(is_kept).unwrap_or(0);
        let last = chain[at + 1..].iter().position(is_kept).map_or(chain.len() - 1, |index| at + 1 + index);
        let new = &chain[first..=last];
        let old = before.buses.iter().find(|bus| bus.junction == chain[0] && is_kept(&bus.junction));
        let mut old = old.map_or(Vec::new(), |bus| bus.chain());
        old.truncate(old.iter().position(|&slot| slot == chain[last]).map_or(0, |index| index + 1));
        old.drain(..old.iter().position(|&slot| slot == chain[first]).unwrap_or(0));
        let gone = old.get(1..old.len().saturating_sub(1)).unwrap_or_default();

        self.draft.definition.edges.retain_mut(|edge| {
            let (from, port) = edge.from;
            let is_link = port == 0
                && from != chain[last]
                && (from == changed || new.contains(&from) || gone.contains(&from));
            !is_link
                || before.edges.iter().find(|was| was.id == edge.id).map(|was| *edge = was.clone()).is_some()
        });
        if old == new {
            return;
        }

        let heir = |slot: u16| self.draft.definition.node(slot).leaving?.heir;
        let heirs = Vec::from_iter(gone.iter().map(|&slot| heir(slot)));
        // A replacement fades the outputs. Any other change fades the inputs, which lets tails ring.
        let is_replaced = new.len() > 2 && !heirs.is_empty() && heirs.iter().all(Option::is_some);
        let fading = |path: &[u16]| if is_replaced { path.len() - 2 } else { 0 };
        let fade = if old.is_empty() { AT_ONCE } else { self.fade.or(Some(self.draft.usual_fade())) };
        let wait = if is_replaced { fade.map_or(0, |fade| fade.0) } else { self.ringing(gone) };
        for (index, pair) in old.windows(2).enumerate() {
            let (wait, fade) = if index == fading(&old) { (0, fade) } else { (wait, None) };
            self.draft.unlink_all(wait, fade, |edge| {
                (edge.from, edge.to) == ((pair[0], 0), (pair[1], Socket::Input(0)))
            });
        }
        for (index, pair) in new.windows(2).enumerate() {
            let fade = if index == fading(new) { fade } else { self.heirs_feed() };
            self.draft.link((pair[0], 0), (pair[1], Socket::Input(0)), 1.0, None, fade);
        }
        gone.iter().zip(heirs).for_each(|(&slot, heir)| self.draft.retire(&[slot], heir));
    }

    /// Stops feeding a chain of nodes, and takes it away after its tails.
    pub(super) fn ring_out(&mut self, chain: &[u16], has_grace: bool) {
        let fade = self.fade.unwrap_or(self.draft.usual_fade());
        let grace = if has_grace && !self.draft.is_quiet { self.draft.rate.frames(GRACE_SECONDS) } else { 0 };
        let wait = self.ringing(chain) + grace;
        // A node with an input has gone quiet by itself once that has faded. One with none must be faded.
        let is_fed = self.draft.definition.node(chain[0]).kind.inputs > 0;
        let is_inside = |slot: u16| chain.contains(&slot);
        self.draft.unlink_all(0, Some(fade), |edge| {
            is_inside(edge.to.0) && !is_inside(edge.from.0) && is_signal(edge)
        });
        self.draft.unlink_all(wait, (!is_fed).then_some(fade), |edge| {
            is_inside(edge.to.0) || is_inside(edge.from.0)
        });
        self.draft.retire(chain, None);
    }

    /// The frames for which a chain sounds on after it is cut off, with what still rings into it.
    fn ringing(&self, chain: &[u16]) -> u64 {
        let (draft, fade) = (&*self.draft, self.fade.unwrap_or(self.draft.usual_fade()));
        let Some(&first) = chain.first().filter(|_| !draft.is_quiet) else { return 0 };
        let tail = |&slot: &u16| {
            let node = draft.definition.node(slot);
            let values = draft.fresh_values(slot).map_or_else(|| self.graph.targets(slot), <[f32]>::to_vec);
            draft.rate.frames((node.kind.tail)(&values).min(LONGEST_TAIL_SECONDS)) + node.latency as u64
        };
        let is_upstream =
            |edge: &&EdgeDef| chain.contains(&edge.to.0) && !chain.contains(&edge.from.0) && is_signal(edge);
        let upstream = draft.definition.edges.iter().filter(is_upstream).filter_map(|edge| edge.until);
        let fed = if draft.definition.node(first).kind.inputs > 0 { fade.0 } else { 0 };
        upstream.map(|until| until.saturating_sub(draft.frame)).fold(fed, u64::max)
            + chain.iter().map(tail).sum::<u64>()
    }
}

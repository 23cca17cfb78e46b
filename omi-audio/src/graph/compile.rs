//! From a definition to a plan: an order, the delays that line up parallel paths, and the histories that those need.

use super::definition::{Definition, EdgeDef, NodeDef};
use super::error::{GraphError, within};
use crate::block::BLOCK;
use crate::rack::{Edge, History, Order, Socket, Step, Wiring};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const MOST_CONNECTIONS: usize = 16_384;
const MOST_LATENCY: usize = 1 << 20;

/// Also adds to `orders` the histories that the plan needs, and the nodes lack.
pub fn compile(
    definition: &mut Definition,
    frame: u64,
    orders: &mut Vec<Order>,
) -> Result<Wiring, GraphError> {
    within(definition.edges.len(), MOST_CONNECTIONS, "connections")?;
    let order = sort(definition).or_else(|stuck| {
        // A connection that is turned round would meet its own old self, which must then go with no fade.
        definition.edges.retain(|edge| {
            !(edge.is_leaving() && stuck.contains(&edge.from.0) && stuck.contains(&edge.to.0))
        });
        sort(definition).map_err(|_| GraphError::Cycle)
    })?;
    definition.edges.sort_by_key(|edge| (edge.to, edge.id));

    let mut readers = HashMap::<_, usize>::new();
    definition.edges.iter().for_each(|edge| *readers.entry(edge.from).or_default() += 1);
    let output = definition.buses[0].fader;
    *readers.entry((output, 0)).or_default() += 1;

    let mut wiring =
        Wiring { frame, output, heirs: heirs(definition), longest_block: BLOCK, ..Wiring::default() };
    for slot in order {
        let before = |slot: u16| definition.edges.partition_point(|edge| edge.to.0 < slot);
        let edges = before(slot)..before(slot + 1);
        let is_aligned = |edge: &EdgeDef| {
            !edge.is_feedback && !edge.is_leaving() && !matches!(edge.to.1, Socket::Param(_))
        };
        let latency_of = |definition: &Definition, edge: &EdgeDef| definition.node(edge.from.0).total_latency;
        let aligned = definition.edges[edges.clone()].iter().filter(|edge| is_aligned(edge));
        let arrival = aligned.map(|edge| latency_of(definition, edge)).max().unwrap_or(0);
        for index in edges.clone() {
            if is_aligned(&definition.edges[index]) {
                definition.edges[index].delay = arrival - latency_of(definition, &definition.edges[index]);
            }
        }
        let node = definition.node_mut(slot);
        if node.leaving.is_none() {
            node.total_latency = arrival + node.latency;
            within(node.total_latency, MOST_LATENCY, "frames of latency")?;
        }
        let voice_delay = if node.kind.inputs > 0 { node.total_latency - node.latency } else { 0 };
        lengthen(definition, slot, None, voice_delay, orders);
        wiring.steps.push(Step {
            node: slot,
            edges,
            voice_delay,
            is_second_output_read: readers.contains_key(&(slot, 1)),
        });
    }
    for index in 0..definition.edges.len() {
        let EdgeDef {
            id, edition, from: (node, port), to: (_, socket), envelope, is_feedback, delay, ..
        } = definition.edges[index];
        lengthen(definition, node, Some(port), delay, orders);
        wiring.longest_block = wiring.longest_block.min(if is_feedback { delay } else { BLOCK });
        wiring.edges.push(Edge {
            id,
            edition,
            node,
            port,
            socket,
            envelope,
            delay,
            is_only_reader: readers[&(node, port)] == 1,
        });
    }
    wiring.by_id = (0..wiring.edges.len()).collect();
    wiring.by_id.sort_unstable_by_key(|&index| wiring.edges[index].id);
    Ok(wiring)
}

fn heirs(definition: &Definition) -> Vec<[usize; 2]> {
    let pair = |(slot, node): (u16, &NodeDef)| {
        let heir = node.leaving?.heir?;
        let found = definition.get(heir.slot).filter(|found| found.serial == heir.serial)?;
        (node.kind.inputs > 0 && found.kind.inputs > 0)
            .then_some((node.serial, [slot, heir.slot].map(usize::from)))
    };
    BTreeMap::from_iter(definition.nodes().filter_map(pair)).into_values().collect()
}

fn lengthen(definition: &mut Definition, slot: u16, port: Option<u8>, delay: usize, orders: &mut Vec<Order>) {
    let (node, length) = (definition.node_mut(slot), History::length_for(delay));
    let (channels, known) = port.map_or((node.width, 0), |port| (node.planes(), usize::from(port) + 1));
    if node.histories[known] < length {
        node.histories[known] = length;
        orders.push(Order::Lengthen(slot, port, Some(History::new(channels, length))));
    }
}

/// Kahn's algorithm, lowest slot first, so that one definition always runs in one order. Fails with the nodes that are
/// on a cycle or after one.
fn sort(definition: &Definition) -> Result<Vec<u16>, BTreeSet<u16>> {
    let (mut waits, mut feeds) = (vec![0; definition.slots.len()], vec![Vec::new(); definition.slots.len()]);
    for edge in definition.edges.iter().filter(|edge| !edge.is_feedback) {
        waits[usize::from(edge.to.0)] += 1;
        feeds[usize::from(edge.from.0)].push(edge.to.0);
    }
    let slots = || definition.nodes().map(|(slot, _)| slot);
    let (mut ready, mut order) =
        (BTreeSet::from_iter(slots().filter(|&slot| waits[usize::from(slot)] == 0)), Vec::new());
    while let Some(slot) = ready.pop_first() {
        order.push(slot);
        for &next in &feeds[usize::from(slot)] {
            waits[usize::from(next)] -= 1;
            ready.extend((waits[usize::from(next)] == 0).then_some(next));
        }
    }
    let stuck = BTreeSet::from_iter(slots().filter(|&slot| waits[usize::from(slot)] > 0));
    if stuck.is_empty() { Ok(order) } else { Err(stuck) }
}

/// The two ends of a connection.
pub type Ends = ((u16, u8), (u16, Socket));

/// The connections of one cycle, if there is any.
pub fn find_cycle(definition: &Definition) -> Option<Vec<Ends>> {
    let mut lasting = definition.clone();
    lasting.edges.retain(|edge| !edge.is_leaving() && !edge.is_feedback);
    let stuck = sort(&lasting).err()?;
    // Each stuck node is fed by another, so a walk backwards comes round.
    let (mut slot, mut walk) = (*stuck.first()?, Vec::<Ends>::new());
    loop {
        if let Some(start) = walk.iter().position(|(_, to)| to.0 == slot) {
            return Some(walk.split_off(start));
        }
        let edge = lasting.edges.iter().find(|edge| edge.to.0 == slot && stuck.contains(&edge.from.0))?;
        walk.push((edge.from, edge.to));
        slot = edge.from.0;
    }
}

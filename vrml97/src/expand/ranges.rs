//! Reporting values outside their ranges. It waits for expansion, since a value may come by IS.

use super::Expander;
use crate::value::{NodeId, Value};

/// A shorter list is checked sooner than it is looked up.
const LONG: usize = 64;

impl Expander<'_, '_, '_> {
    pub(super) fn check_ranges(&mut self, id: NodeId) {
        let node = &self.graph[id];
        for &(index, field, range) in &node.interface.ranges {
            let value = &node.values[index];
            // The instances of a PROTO share their lists, so an address stands for one.
            let is_checked = match value {
                Value::Floats(list) if list.len() > LONG => {
                    !self.checked.insert((list.as_ptr().addr(), range.expected))
                }
                Value::Int32s(list) if list.len() > LONG => {
                    !self.checked.insert((list.as_ptr().addr(), range.expected))
                }
                _ => false,
            };
            if !is_checked && !range.holds(value) {
                self.files.warn_of_range(node.place.file, node.place.offset, field, range.expected);
            }
        }
    }
}

//! The placed emitters that the next update must visit, so that the others cost nothing.

#[derive(Clone, Debug, Default)]
pub struct Agenda {
    indices: Vec<usize>,
    is_listed: Vec<bool>,
}

impl Agenda {
    /// Makes room for one more emitter, and lists it.
    pub fn grow(&mut self) {
        self.indices.push(self.is_listed.len());
        self.is_listed.push(true);
    }

    pub fn add(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_listed[index], true) {
            self.indices.push(index);
        }
    }

    /// `visit` returns whether the emitter stays listed.
    pub fn visit_each(&mut self, mut visit: impl FnMut(usize) -> bool) {
        self.indices.retain(|&index| {
            self.is_listed[index] = visit(index);
            self.is_listed[index]
        });
    }
}

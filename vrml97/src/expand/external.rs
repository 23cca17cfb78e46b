//! What comes from other files: Inline and EXTERNPROTO.

use super::{Expander, ProtoRef};
use crate::error::Error;
use crate::files::{self, File};
use crate::graph::Place;
use crate::syntax::Definition;
use crate::value::{NodeId, Value};
use crate::warning::{Problem, clipped};
use std::rc::Rc;

/// How many of a list's URLs one warning explains.
const MOST_FAILURES: usize = 6;

impl Expander<'_, '_, '_> {
    /// Makes an Inline's content.
    pub(super) fn inline(&mut self, id: NodeId) -> Result<Vec<NodeId>, Error> {
        let (place, urls) = (self.graph[id].place, self.graph[id].value("url").cloned());
        match self.first_usable(urls.as_ref(), place, self.graph.bases(id), |file, _| Ok(file))? {
            Some(file) if self.open.contains(&(file.id, None)) => {
                self.files.warn(place.file, place.offset, || Problem::Cycle)
            }
            Some(file) => return self.file(&file, Place { is_inlined: true, ..place }),
            None => {}
        }
        Ok(Vec::new())
    }

    /// The PROTO with a body that `proto` is or stands for. A file is fetched only once it is needed.
    pub(super) fn follow(&mut self, proto: ProtoRef, base: u32) -> Result<Option<ProtoRef>, Error> {
        let (file, index) = &proto;
        let declared = &file.document.protos[*index];
        let Definition::Elsewhere(urls) = &declared.definition else { return Ok(Some(proto)) };
        // An EXTERNPROTO at the top of its file is resolved against that file.
        let base = if file.document.outer_protos.binary_search(index).is_ok() { file.id } else { base };
        if let Some(known) = self.externs.get(&(file.id, *index, base)) {
            return Ok(known.clone());
        }
        let place =
            Place { file: file.id, offset: declared.offset, base, is_inlined: false, is_after_first: false };
        let found = self.first_usable(Some(urls), place, vec![base, file.id], find_proto)?;
        self.externs.insert((file.id, *index, base), found.clone());
        Ok(found)
    }

    /// What `pick` makes of the first of `urls` that loads and suits it. If none does, warns of why.
    fn first_usable<T>(
        &mut self,
        urls: Option<&Value>,
        place: Place,
        bases: Vec<u32>,
        pick: impl Fn(Rc<File>, &str) -> Result<T, String>,
    ) -> Result<Option<T>, Error> {
        let references = files::references(&self.files.origins, urls.map_or(&[], Value::strings), bases);
        self.spend(references.len())?;
        let mut failures = Vec::new();
        for reference in &references {
            let path =
                reference.split('#').next().filter(|_| !reference.starts_with("data:")).unwrap_or(reference);
            match self.files.get(path)?.and_then(|file| pick(file, reference)) {
                Ok(picked) => return Ok(Some(picked)),
                Err(reason) if failures.len() < MOST_FAILURES => failures.push((clipped(reference), reason)),
                Err(_) => {}
            }
        }
        if !failures.is_empty() {
            self.files.warn(place.file, place.offset, || Problem::Unavailable(failures));
        }
        Ok(None)
    }
}

/// The PROTO that the reference names after its `#`, or else the file's first (4.9.3).
fn find_proto(file: Rc<File>, reference: &str) -> Result<ProtoRef, String> {
    let wanted = reference.rsplit_once('#').map(|(_, name)| name).filter(|name| !name.is_empty());
    let found = file.document.outer_protos.iter().copied().find(|&index| {
        let proto = &file.document.protos[index];
        matches!(proto.definition, Definition::Here(_))
            && wanted.is_none_or(|name| *proto.interface.name == *name)
    });
    Ok((file, found.ok_or("names no PROTO in its file")?))
}

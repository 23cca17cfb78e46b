//! From a buffer view to where its bytes are.

use super::root::Root;
use crate::buffer::{Buffer, Span};
use crate::resolver::ResolveError;
use gltf::json::buffer;
use std::collections::HashMap;
use std::sync::Arc;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub struct Views<'r, 'a> {
    root: &'r Root<'r>,
    binary_chunk: Option<Arc<Buffer<'a>>>,
    /// Each is opened once, which matters when it is a download or a large `data:` URI.
    buffers: HashMap<usize, Result<Arc<Buffer<'a>>, String>>,
}

impl<'r, 'a> Views<'r, 'a> {
    pub fn new(root: &'r Root<'r>, binary_chunk: Option<Buffer<'a>>) -> Self {
        Self { root, binary_chunk: binary_chunk.map(Arc::new), buffers: HashMap::new() }
    }

    /// Also returns the view's stride, if it has one.
    pub fn find(&mut self, index: usize) -> Result<(Span<'a>, Option<usize>), ResolveError> {
        let view: buffer::View = self.root.buffer_views.get(index).map_err(ResolveError::Unreadable)?;
        let buffer = self.buffer(view.buffer.value()).map_err(|reason| {
            let extensions = self.root.buffer_views.extensions(index);
            ResolveError::Unreadable(match MESHOPT.into_iter().find(|name| extensions.get(name).is_some()) {
                Some(name) => format!("it is packed with {name}, which is not decoded"),
                None => format!("buffer {}: {reason}", view.buffer),
            })
        })?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let range = start..start.saturating_add(view.byte_length.0);
        Ok((Span { buffer, range }, view.byte_stride.map(|stride| stride.0)))
    }

    fn buffer(&mut self, index: usize) -> Result<Arc<Buffer<'a>>, String> {
        let open = || match (self.root.buffers.get::<buffer::Buffer>(index)?.uri, &self.binary_chunk) {
            (Some(uri), _) => Ok(Arc::new(Buffer::at_uri(index, uri))),
            (None, Some(chunk)) if index == 0 => Ok(Arc::clone(chunk)),
            (None, _) => Err("it has no uri, and is not a GLB's binary chunk".into()),
        };
        self.buffers.entry(index).or_insert_with(open).clone()
    }
}

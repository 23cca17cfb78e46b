//! Reading an accessor's numbers (glTF 2.0, section 3.6.2), and no other bytes of its buffer.

use super::budget::Budget;
use super::root::Root;
use super::views::Views;
use crate::resolver::{ResolveError, Resolver};
use gltf::json::accessor::{Accessor, ComponentType, sparse::Sparse};
use gltf::json::validation::Checked::Valid;
use std::collections::HashMap;
use std::sync::Arc;

/// The error is a reason to show.
type Numbers = Result<Arc<[f32]>, String>;

pub struct Accessors<'r, 'v, 'a> {
    root: &'r Root<'r>,
    views: &'v mut Views<'r, 'a>,
    resolver: &'v dyn Resolver,
    budget: Budget,
    /// By index and width.
    read: HashMap<(usize, usize), Numbers>,
}

/// How elements are stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    count: usize,
}

impl<'r, 'v, 'a> Accessors<'r, 'v, 'a> {
    pub fn new(
        root: &'r Root<'r>,
        views: &'v mut Views<'r, 'a>,
        resolver: &'v dyn Resolver,
        budget: Budget,
    ) -> Self {
        Self { root, views, resolver, budget, read: HashMap::new() }
    }

    /// Without its data.
    pub fn get(&self, index: usize) -> Result<Accessor, String> {
        self.root.accessors.get(index).map_err(|reason| format!("accessor {index}: {reason}"))
    }

    /// The whole numbers of a scalar accessor. One that is negative is past the end of any list.
    pub fn indices(&mut self, index: usize) -> Result<Vec<u32>, String> {
        self.read_anew(index, 1, |number| if number >= 0.0 { number as u32 } else { u32::MAX })
    }

    /// The finite numbers of an accessor with at least one element, each of `width`.
    pub fn numbers(&mut self, index: usize, width: usize) -> Numbers {
        if !self.read.contains_key(&(index, width)) {
            let numbers = self.read_anew(index, width, |number| number as f32).and_then(|numbers| {
                let is_finite = numbers.iter().all(|number| number.is_finite());
                is_finite
                    .then(|| numbers.into())
                    .ok_or_else(|| format!("accessor {index}: it holds a number that is not finite"))
            });
            self.read.insert((index, width), numbers);
        }
        self.read[&(index, width)].clone()
    }

    fn read_anew<T: Copy + Default>(
        &mut self,
        index: usize,
        width: usize,
        narrow: impl Fn(f64) -> T,
    ) -> Result<Vec<T>, String> {
        let faulty = |reason: &str| format!("accessor {index}: {reason}");
        let accessor = self.get(index)?;
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(faulty("its type is unknown"));
        };
        if shape.multiplicity() != width || accessor.count.0 == 0 {
            return Err(faulty(&format!("expected one or more elements of {width} numbers")));
        }
        let bytes = accessor.count.0.saturating_mul(4 * width as u64);
        if accessor.buffer_view.is_none() {
            self.budget.spend_unstored(bytes).map_err(|reason| faulty(&reason))?;
        }
        self.budget.spend(bytes)?;
        let layout = Layout { component: component.0, width, count: accessor.count.0 as usize };
        let convert = |number: f64| {
            narrow(if accessor.normalized { normalised(number, layout.component) } else { number })
        };
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(
                view.value(),
                accessor.byte_offset.map_or(0, |offset| offset.0),
                layout,
                convert,
            )?,
            None => vec![T::default(); layout.count * width],
        };
        if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
            let Valid(index_type) = indices.component_type else {
                return Err(faulty("its index type is unknown"));
            };
            let count = count.0.min(accessor.count.0) as usize;
            let listed = Layout { component: index_type.0, width: 1, count };
            let places =
                self.elements(indices.buffer_view.value(), indices.byte_offset.0, listed, |at| at as usize)?;
            let values = self.elements(
                values.buffer_view.value(),
                values.byte_offset.0,
                Layout { count, ..layout },
                convert,
            )?;
            for (place, value) in places.into_iter().zip(values.chunks_exact(width)) {
                let element = numbers.chunks_exact_mut(width).nth(place);
                element.ok_or_else(|| faulty("a sparse index is past its end"))?.copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    fn elements<T>(
        &mut self,
        view: usize,
        offset: u64,
        layout: Layout,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>, String> {
        let Layout { component, width, count } = layout;
        let what = self.budget.what;
        let unreadable = |error: ResolveError| format!("its {what} {error}");
        let (span, stride) = self.views.find(view).map_err(unreadable)?;
        let size = width * component.size();
        let stride = stride.unwrap_or(0).max(size);
        let gaps = ((stride - size) as u64).saturating_mul(count.saturating_sub(1) as u64);
        self.budget.spend(gaps)?;
        let part = span.part(offset, (size * count) as u64 + gaps);
        let bytes = part.and_then(|part| part.read(self.resolver)).map_err(unreadable)?;
        let mut numbers = Vec::with_capacity(count * width);
        for element in bytes.chunks(stride) {
            numbers.extend(
                element[..size].chunks_exact(component.size()).map(|bytes| convert(number(bytes, component))),
            );
        }
        Ok(numbers)
    }
}

fn number(bytes: &[u8], component: ComponentType) -> f64 {
    let unsigned = bytes.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte));
    match component {
        ComponentType::I8 => (unsigned as i8).into(),
        ComponentType::I16 => (unsigned as i16).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => unsigned.into(),
        ComponentType::F32 => f32::from_bits(unsigned).into(),
    }
}

fn normalised(number: f64, component: ComponentType) -> f64 {
    let full_scale: f64 = match component {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX.into(),
        ComponentType::F32 => return number,
    };
    (number / full_scale).max(-1.0)
}

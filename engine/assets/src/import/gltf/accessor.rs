//! Decodes accessors of any component type, interleaved or sparse.

use super::buffers::{Buffers, slice};
use super::find;
use super::schema::{Accessor, ComponentType, SparseList, Whole};
use crate::import::Fault;

/// The most elements in an accessor that starts as zeros. Any other is limited by the size of its buffer.
const MAX_UNBACKED: u64 = 1 << 24;

impl Buffers<'_> {
    /// An accessor's elements as vectors, or none without an accessor. With `N` = 4, a missing fourth component is one.
    pub fn vectors<const N: usize, T: From<[f32; N]>>(&self, index: Option<Whole>) -> Result<Vec<T>, Fault> {
        let Some(index) = index else { return Ok(Vec::new()) };
        self.decode(index, |accessor, kind, width| vector(kind, width, accessor.normalized))
    }

    /// Every component of every element, in turn.
    pub fn numbers(&self, index: Whole) -> Result<Vec<f32>, Fault> {
        let mut width = 0;
        let elements = self.decode(index, |accessor, kind, components| {
            width = components;
            let normalised = accessor.normalized;
            Ok(move |element: &[u8]| {
                let mut components = element.chunks_exact(kind.size()).map(|bytes| number(bytes, kind, normalised));
                std::array::from_fn::<_, 16, _>(|_| components.next().unwrap_or_default())
            })
        })?;
        Ok(elements.iter().flat_map(|element| &element[..width]).copied().collect())
    }

    pub fn indices(&self, index: Whole) -> Result<Vec<u32>, Fault> {
        self.decode(index, |_, kind, width| match (kind, width) {
            (ComponentType::U8 | ComponentType::U16 | ComponentType::U32, 1) => Ok(unsigned),
            _ => Err("indices must be unsigned scalars".into()),
        })
    }

    /// `decoder` is given the component type and count, and returns the function that reads one element's bytes.
    fn decode<T, F: Fn(&[u8]) -> T>(
        &self,
        index: Whole,
        decoder: impl FnOnce(&Accessor, ComponentType, usize) -> Result<F, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let accessor = find(&self.root.accessors, index, "accessor")?;
        let decode = || {
            let kind = ComponentType::of(accessor.component_type)?;
            let width = accessor.width().ok_or("its type is not one that glTF defines")?;
            self.values(accessor, kind.size() * width, decoder(accessor, kind, width)?)
        };
        decode().map_err(|cause| format!("accessor {index}: {cause}").into())
    }

    fn values<T>(&self, accessor: &Accessor, size: usize, read: impl Fn(&[u8]) -> T) -> Result<Vec<T>, Fault> {
        let mut values: Vec<T> = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset, accessor.count, size)?.map(&read).collect(),
            None if accessor.count.0 <= MAX_UNBACKED => {
                let zeros = vec![0; size];
                (0..accessor.count.0).map(|_| read(&zeros)).collect()
            }
            None => return Err(format!("it has {} elements and no buffer view", accessor.count.0).into()),
        };
        if let Some(sparse) = &accessor.sparse {
            let index_size = ComponentType::of(sparse.indices.component_type.unwrap_or_default())?.size();
            let list = |list: &SparseList, size| self.elements(list.buffer_view, list.byte_offset, sparse.count, size);
            let (targets, patches) = (list(&sparse.indices, index_size)?, list(&sparse.values, size)?);
            for (target, patch) in targets.map(unsigned).zip(patches) {
                *values.get_mut(target as usize).ok_or("a sparse index is out of range")? = read(patch);
            }
        }
        Ok(values)
    }

    /// The bytes of each of `count` elements, all checked to lie within the view.
    fn elements(
        &self,
        view: Whole,
        offset: Option<Whole>,
        count: Whole,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, Fault> {
        let (bytes, stride) = self.view(view)?;
        // Some exporters write a stride of zero for tightly packed data.
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(format!("the stride of buffer view {view} is less than one element").into());
        }
        let length =
            count.0.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = slice(bytes, offset.unwrap_or_default().0, length);
        let bytes = bytes.ok_or_else(|| format!("it runs past the end of buffer view {view}"))?;
        Ok(bytes.chunks(stride).map(move |element| &element[..size]))
    }
}

/// The function that reads an element's bytes as a vector.
pub(super) fn vector<const N: usize, T: From<[f32; N]>>(
    kind: ComponentType,
    width: usize,
    normalised: bool,
) -> Result<impl Fn(&[u8]) -> T, Fault> {
    if width != N && (width, N) != (3, 4) {
        return Err(format!("it has {width} components where {N} are needed").into());
    }
    Ok(move |element: &[u8]| {
        let mut components = element.chunks_exact(kind.size()).map(|bytes| number(bytes, kind, normalised));
        T::from(std::array::from_fn(|_| components.next().unwrap_or(1.0)))
    })
}

/// A little-endian integer of up to four bytes.
fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn number(bytes: &[u8], kind: ComponentType, normalised: bool) -> f32 {
    let bits = unsigned(bytes);
    let (value, largest) = match kind {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
        ComponentType::U8 => (bits as f32, f32::from(u8::MAX)),
        ComponentType::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
        ComponentType::U16 => (bits as f32, f32::from(u16::MAX)),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalised { (value / largest).max(-1.0) } else { value }
}

//! Reads a host's positions and indices, and rejects data that clearly does not have the stated layout.

use std::ffi::c_void;

use pluvia::glam::Vec3;

use crate::boundary::{Result, invalid};
use crate::pointers::{extensible, slice};
use crate::vulkan::VkIndexType;

/// In bytes. No vertex is this large, so a larger stride is probably the size of the whole buffer.
const WIDEST_STRIDE: usize = 16_384;

/// The host's vertex data, which Pluvia copies. The mesh need not be closed, and its winding order does not matter.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaMeshInfo {
    pub struct_size: u32,
    /// `VK_INDEX_TYPE_UINT16` or `VK_INDEX_TYPE_UINT32`. Zero is `UINT16`, so remember to set it for 32-bit indices.
    pub index_type: VkIndexType,
    /// The first vertex's position, as three floats.
    pub positions: *const c_void,
    /// Bytes from one position to the next. Zero means 12.
    pub stride: usize,
    pub vertex_count: usize,
    /// Three for each triangle. If null, each three consecutive vertices are a triangle.
    pub indices: *const c_void,
    pub index_count: usize,
}

extensible!(PluviaMeshInfo);

/// The `count` values that lie `stride` bytes apart, or with a stride of zero one after another.
pub unsafe fn strided<T>(first: *const u8, count: usize, stride: usize, what: &str) -> Result<impl Iterator<Item = T>> {
    let (size, stride) = (size_of::<T>(), if stride == 0 { size_of::<T>() } else { stride });
    if !(size..=WIDEST_STRIDE).contains(&stride) {
        let meaning = format!("it is the bytes from one to the next, from {size} to {WIDEST_STRIDE}");
        return Err(invalid(format!("the stride of {what} is {stride}; {meaning}")));
    }
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size_of::<T>()));
    slice(first, length.min(1), what)?;
    if length > isize::MAX as usize || count > u32::MAX as usize {
        return Err(invalid(format!("{what} cannot number {count}")));
    }
    Ok((0..count).map(move |index| first.add(index * stride).cast::<T>().read_unaligned()))
}

pub unsafe fn positions(info: &PluviaMeshInfo) -> Result<Vec<Vec3>> {
    Ok(strided(info.positions.cast(), info.vertex_count, info.stride, "PluviaMeshInfo.positions")?.collect())
}

/// The indexed triangles, or `None` for a mesh without indices.
pub unsafe fn triangles(info: &PluviaMeshInfo) -> Result<Option<Vec<[u32; 3]>>> {
    let (first, count, what) = (info.indices.cast::<u8>(), info.index_count, "PluviaMeshInfo.indices");
    if count == 0 && (first.is_null() || info.vertex_count == 0) {
        return Ok(None);
    }
    if count == 0 || !count.is_multiple_of(3) {
        return Err(invalid(format!("PluviaMeshInfo.index_count is {count}; it counts three for each triangle")));
    }
    // Stop at the first bad index: if the indices are narrower than stated, reading on would overrun the host's array.
    let check = |index: u32| match index as usize {
        fitting if fitting < info.vertex_count => Ok(index),
        _ => Err(invalid(format!(
            "{what} has the index {index}, and vertex_count is {}; check that and index_type",
            info.vertex_count
        ))),
    };
    let indices: Vec<u32> = match info.index_type {
        VkIndexType::UINT16 => {
            strided::<u16>(first, count, 2, what)?.map(|i| check(i.into())).collect::<Result<_>>()?
        }
        VkIndexType::UINT32 => strided(first, count, 4, what)?.map(check).collect::<Result<_>>()?,
        _ => return Err(invalid("PluviaMeshInfo.index_type is neither UINT16 nor UINT32")),
    };
    if info.index_type == VkIndexType::UINT16 && are_halves(&indices, info.vertex_count) {
        return Err(invalid(
            "PluviaMeshInfo.index_type is UINT16, which zero means, but the indices are 32-bit; set VK_INDEX_TYPE_UINT32",
        ));
    }
    Ok(Some(indices.as_chunks().0.to_vec()))
}

/// Whether these 16-bit indices look like the low and high halves of 32-bit ones.
///
/// High halves are small and mostly equal. So every second triangle would be degenerate or, in a mesh of very many
/// vertices, have two corners among the first few.
fn are_halves(indices: &[u32], vertex_count: usize) -> bool {
    let [low, high] = [0, 1].map(|half| indices.iter().skip(half).step_by(2).copied().max().unwrap_or(0));
    let triangles = indices.as_chunks::<3>().0;
    let collapsed = triangles.iter().filter(|[a, b, c]| a == b || b == c || c == a).count();
    let is_lopsided = triangles.len() >= 4 && low > 16 * (high + 1);
    low > 0 && (high as usize) << 16 < vertex_count && (4 * collapsed >= triangles.len() || is_lopsided)
}

#[cfg(test)]
mod tests {
    use std::result::Result;

    use super::*;

    /// How many triangles are read, or why none is.
    fn read<T>(indices: &[T], vertex_count: usize, change: fn(&mut PluviaMeshInfo)) -> Result<usize, String> {
        let vertices = vec![Vec3::ZERO; vertex_count];
        let mut info: PluviaMeshInfo = crate::pointers::Extensible::zeroed();
        (info.positions, info.vertex_count) = (vertices.as_ptr().cast(), vertex_count);
        (info.indices, info.index_count) = (indices.as_ptr().cast(), indices.len());
        change(&mut info);
        // SAFETY: what is changed is refused before anything past the two arrays is read.
        let read = unsafe { positions(&info).and_then(|_| triangles(&info)) };
        read.map(|triangles| triangles.map_or(0, |triangles| triangles.len())).map_err(|failure| failure.1)
    }

    fn wide(info: &mut PluviaMeshInfo) {
        info.index_type = VkIndexType::UINT32;
    }

    #[test]
    fn wide_indices_that_pass_for_narrow_ones_are_refused_and_no_real_mesh_is() {
        let scattered = |count: u32| (0..300).map(|index| index * 7919 % count).collect();
        let fan: Vec<u32> = (1..60).flat_map(|index| [0, index, index + 1]).collect();
        let padded = [vec![0, 1, 2, 2, 1, 3], vec![0; 60]].concat();
        let quads = [vec![0, 1, 2], vec![0, 1, 2, 0, 2, 3], vec![3, 2, 1, 1, 0, 3]];
        for indices in quads.into_iter().chain([fan, padded, scattered(1000), scattered(1_000_000)]) {
            let (vertices, triangles) = (*indices.iter().max().unwrap() as usize + 1, Ok(indices.len() / 3));
            assert_eq!(read(&indices, vertices, wide), triangles);
            assert!(read(&indices, vertices, |_| {}).unwrap_err().contains("index_type"), "{indices:?}");
            if let Ok(narrow) = indices.iter().map(|&index| u16::try_from(index)).collect::<Result<Vec<_>, _>>() {
                assert_eq!(read(&narrow, vertices, |_| {}), triangles);
                assert!(read(&narrow, vertices, wide).unwrap_err().contains("index_type"));
            }
        }
        // A lone triangle round the first vertex, a small part of a large buffer, and a placeholder.
        for (indices, vertices) in [(&[1u16, 0, 2][..], 3), (&[0, 1, 2, 2, 1, 3], 1 << 20), (&[0; 6], 1)] {
            assert_eq!(read(indices, vertices, |_| {}), Ok(indices.len() / 3));
        }
    }

    #[test]
    fn strides_and_counts_that_cannot_be_right_are_refused_by_name() {
        type Mistake = fn(&mut PluviaMeshInfo);
        let mistakes: [(Mistake, &str); 7] = [
            (|info| info.stride = 3, "stride of PluviaMeshInfo.positions is 3"),
            (|info| info.stride = 1 << 20, "stride"),
            (|info| info.index_count = 0, "index_count is 0"),
            (|info| info.index_count = 2, "index_count is 2"),
            (|info| info.vertex_count = 0, "vertex_count is 0"),
            (|info| info.vertex_count = usize::MAX, "positions cannot number"),
            (|info| info.indices = std::ptr::null(), "indices is null"),
        ];
        for (mistake, words) in mistakes {
            let message = read(&[0u16, 1, 2, 2, 1, 3], 4, mistake).unwrap_err();
            assert!(message.contains(words), "{message}");
        }
        assert!(pluvia_assets::Mesh::from_corners(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE]).is_err());
    }
}

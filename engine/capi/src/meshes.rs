//! Meshes and fields, which belong to no world.

use std::ffi::{c_char, c_void};

use pluvia_assets::{Field, Mesh};

use crate::boundary::{PluviaResult, guard};
use crate::handles;
use crate::pointers::{read, sized, slice, text};
use crate::vertex_data;
use crate::vulkan::VkIndexType;

/// Triangles, ready for collision. Any worlds may share them, and any thread may make them.
pub type PluviaMesh = u64;

/// A distance field that is already baked.
pub type PluviaField = u64;

/// The host's vertex data, which is copied. The mesh may be open, and face either way.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaMeshInfo {
    pub struct_size: u32,
    /// `VK_INDEX_TYPE_UINT16` or `VK_INDEX_TYPE_UINT32`. Zero is the first, so set it for 32-bit indices.
    pub index_type: VkIndexType,
    /// The first vertex's position, as three floats.
    pub positions: *const c_void,
    /// Bytes from one position to the next. Zero means 12.
    pub stride: usize,
    pub vertex_count: usize,
    /// Three for each triangle. If null, the vertices themselves come in threes.
    pub indices: *const c_void,
    pub index_count: usize,
}

sized!(PluviaMeshInfo);

/// Makes a mesh. Data that plainly has another index type, stride or count than `info` says is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_mesh_create(info: *const PluviaMeshInfo, mesh: *mut PluviaMesh) -> PluviaResult {
    guard(|| {
        handles::create(mesh, || {
            let info = read(info)?;
            let positions = vertex_data::positions(&info)?;
            Ok(match vertex_data::triangles(&info)? {
                Some(triangles) => Mesh::new(&positions, &triangles)?,
                None => Mesh::from_corners(&positions)?,
            })
        })
    })
}

/// Makes a mesh of rows of heights. The one in column x of row z is at (x, height, z), so the source's matrix gives the
/// spacing and the axes. A cell with a NaN at a corner is a hole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_terrain_create(
    heights: *const f32,
    columns: u32,
    rows: u32,
    mesh: *mut PluviaMesh,
) -> PluviaResult {
    let (columns, count) = (columns as usize, (columns as usize).saturating_mul(rows as usize));
    guard(|| handles::create(mesh, || Ok(Mesh::height_field(slice(heights, count, "the heights")?, columns)?)))
}

/// Lets go of a mesh. Sources that have it keep it.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_mesh_destroy(mesh: PluviaMesh) -> PluviaResult {
    guard(|| handles::destroy::<Mesh>(mesh, "mesh"))
}

/// Reads a field that `pluvia bake` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_field_load(path: *const c_char, field: *mut PluviaField) -> PluviaResult {
    guard(|| handles::create(field, || Ok(Field::load(text(path, "the path")?)?)))
}

/// Lets go of a field. Sources that have it keep it.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_field_destroy(field: PluviaField) -> PluviaResult {
    guard(|| handles::destroy::<Field>(field, "field"))
}

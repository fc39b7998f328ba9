//! Meshes and fields, which belong to no world.

use std::ffi::c_char;

use pluvia_assets::{DeformingMesh, Field, Mesh};

use crate::boundary::{PluviaResult, guard};
use crate::handles;
use crate::pointers::{read, slice, text};
use crate::vertex_data::{self, PluviaMeshInfo};

/// A triangle mesh, prepared for collision. Any thread may create one, and any number of worlds may share it.
pub type PluviaMesh = u64;

/// A baked signed distance field.
pub type PluviaField = u64;

/// Creates a mesh. It fails if the data clearly does not match the index type, stride or counts in `info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_mesh_create(info: *const PluviaMeshInfo, mesh: *mut PluviaMesh) -> PluviaResult {
    handles::create(mesh, || {
        let info = read(info)?;
        let positions = vertex_data::positions(&info)?;
        Ok(match vertex_data::triangles(&info)? {
            Some(triangles) => Mesh::new(&positions, &triangles)?,
            None => Mesh::from_corners(&positions)?,
        })
    })
}

/// Creates a mesh from a height map, given row by row. The height in column x of row z becomes the vertex (x, height,
/// z), so the source's matrix sets the spacing and the axes. A cell with a NaN at a corner is a hole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_terrain_create(
    heights: *const f32,
    columns: u32,
    rows: u32,
    mesh: *mut PluviaMesh,
) -> PluviaResult {
    let (columns, count) = (columns as usize, (columns as usize).saturating_mul(rows as usize));
    handles::create(mesh, || Ok(Mesh::height_field(slice(heights, count, "the heights")?, columns)?))
}

/// Releases the handle. Sources that use the mesh keep it alive.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_mesh_destroy(mesh: PluviaMesh) -> PluviaResult {
    guard(|| handles::destroy::<Mesh>(mesh, "mesh").or_else(|_| handles::destroy::<DeformingMesh>(mesh, "mesh")))
}

/// Loads a distance field that `pluvia bake` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_field_load(path: *const c_char, field: *mut PluviaField) -> PluviaResult {
    handles::create(field, || Ok(Field::load(text(path, "the path")?)?))
}

/// Releases the handle. Sources that use the field keep it alive.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_field_destroy(field: PluviaField) -> PluviaResult {
    guard(|| handles::destroy::<Field>(field, "field"))
}

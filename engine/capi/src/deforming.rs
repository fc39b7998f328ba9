//! Meshes whose vertices move, and the three ways to pose them.

use std::ffi::c_void;

use pluvia::assets::{Aabb, DeformingMesh, MeshPose};
use pluvia::{HostVertices, World};
use pluvia_gpu::Commands;

use crate::boundary::{PluviaResult, Result, invalid};
use crate::handles::{self, Tag};
use crate::meshes::PluviaMesh;
use crate::pointers::{extensible, read, slice};
use crate::sources::{PluviaSource, affine};
use crate::vertex_data::{self, PluviaMeshInfo, strided};
use crate::vulkan::VkBuffer;
use crate::world::{PluviaWorld, with_scene};

/// The bones that move each vertex of a deforming mesh, for linear blend skinning.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaSkinInfo {
    pub struct_size: u32,
    /// The first vertex's four bones, as `uint16_t`.
    pub bones: *const c_void,
    /// Bytes from one vertex's bones to the next's. Zero means 8.
    pub bone_stride: usize,
    /// The first vertex's four weights, as floats. They are scaled to sum to one.
    pub weights: *const c_void,
    /// Bytes from one vertex's weights to the next's. Zero means 16.
    pub weight_stride: usize,
}

/// The positions of a deforming source's vertices at the end of a step, in a STORAGE buffer of the host's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaVertexBuffer {
    pub struct_size: u32,
    /// Bytes from one position to the next: a multiple of 4. Zero means 12.
    pub stride: u32,
    pub source: PluviaSource,
    pub buffer: VkBuffer,
    /// The byte at which the first position starts: a multiple of 4. Each is three floats, in the mesh's frame.
    pub offset: u64,
    /// How many positions the buffer has from there on: as many as the mesh has vertices.
    pub vertex_count: u32,
    /// A box round all of the positions; one outside is clamped to it. The mesh carries its wetness in this box, so it
    /// should be snug, and follow the pose.
    pub low: [f32; 3],
    pub high: [f32; 3],
}

extensible!(PluviaSkinInfo, PluviaVertexBuffer);

/// Creates a mesh whose vertices move, from a typical pose. `skin` is needed only to pose it by bones. A source with
/// this mesh has no distance field, and cannot be water.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_deforming_mesh_create(
    info: *const PluviaMeshInfo,
    skin: *const PluviaSkinInfo,
    mesh: *mut PluviaMesh,
) -> PluviaResult {
    handles::create(mesh, || {
        let info = read(info)?;
        let (positions, count) = (vertex_data::positions(&info)?, info.vertex_count);
        let triangles = match vertex_data::triangles(&info)? {
            Some(triangles) => triangles,
            None if count.is_multiple_of(3) => (0..count as u32).step_by(3).map(|n| [n, n + 1, n + 2]).collect(),
            None => return Err(invalid(format!("{count} corners are no whole number of triangles"))),
        };
        let mesh = DeformingMesh::new(&positions, &triangles)?;
        if skin.is_null() {
            return Ok(mesh);
        }
        let skin = read(skin)?;
        let bones = strided::<[u16; 4]>(skin.bones.cast(), count, skin.bone_stride, "PluviaSkinInfo.bones")?;
        let weights = strided::<[f32; 4]>(skin.weights.cast(), count, skin.weight_stride, "PluviaSkinInfo.weights")?;
        let influences: Vec<_> = bones.zip(weights).map(|(of, by)| std::array::from_fn(|n| (of[n], by[n]))).collect();
        Ok(mesh.skinned(&influences)?)
    })
}

/// Poses a skinned source for the end of the next step. `matrices` has 16 floats for each bone, which take the rest pose
/// to the present one in the mesh's frame: the bone's transform times its inverse bind matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_source_set_bones(
    world: PluviaWorld,
    source: PluviaSource,
    matrices: *const f32,
    count: usize,
) -> PluviaResult {
    with_scene(world, |state| {
        let matrices = slice(matrices.cast::<[f32; 16]>(), count, "the matrices")?.iter();
        // A bone that is scaled to nothing keeps the 1 in its corner, and so is not taken for the identity.
        let bones = matrices.map(|matrix| Ok(affine(&matrix.map(f64::from))?.as_affine3a())).collect::<Result<_>>()?;
        Ok(state.world.pose_source(state.tag.id(source), MeshPose::Bones(bones))?)
    })
}

/// Poses a deforming source for the end of the next step, from positions on the CPU that are `stride` bytes apart. Zero
/// means 12. For positions that are on the GPU, see `PluviaStep.vertex_buffers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_source_set_positions(
    world: PluviaWorld,
    source: PluviaSource,
    positions: *const c_void,
    stride: usize,
    count: usize,
) -> PluviaResult {
    with_scene(world, |state| {
        let positions = strided(positions.cast(), count, stride, "the positions")?.collect();
        Ok(state.world.pose_source(state.tag.id(source), MeshPose::Positions(positions))?)
    })
}

/// Records the copy of the host's vertex buffers that the next step reads.
pub unsafe fn read_vertices(
    commands: &mut Commands<'_>,
    world: &mut World,
    tag: Tag,
    given: &[PluviaVertexBuffer],
) -> Result<()> {
    let alignment = commands.device().capabilities().limits.min_storage_buffer_offset_alignment;
    let borrow = |&PluviaVertexBuffer { buffer, offset, stride, vertex_count, .. }| {
        let stride = if stride == 0 { 12 } else { u64::from(stride) };
        if !(offset.is_multiple_of(4) && stride.is_multiple_of(4) && vertex_count > 0) {
            return Err(invalid(
                "a PluviaVertexBuffer has no vertices, or an offset or a stride that is no multiple of 4",
            ));
        }
        let end = offset.saturating_add(u64::from(vertex_count - 1) * stride).saturating_add(12);
        let floats = commands.borrow_buffer(buffer, offset - offset % alignment..end)?;
        Ok((floats, (offset % alignment / 4) as usize, stride as usize / 4))
    };
    let borrowed = given.iter().map(borrow).collect::<Result<Vec<_>>>()?;
    let vertices = given.iter().zip(&borrowed).map(|(given, (floats, first, stride))| {
        let mut vertices =
            HostVertices::new(tag.id(given.source), floats, Aabb::new(given.low.into(), given.high.into()));
        (vertices.first, vertices.stride) = (*first, *stride);
        vertices
    });
    Ok(world.read_vertices(commands, &vertices.collect::<Vec<_>>())?)
}

//! The sources that stop rain.

use pluvia::Source;
use pluvia::glam::{DAffine3, DMat4};
use pluvia_assets::{DeformingMesh, Field, Mesh, Surface};

use crate::boundary::{PluviaResult, Result, invalid};
use crate::handles;
use crate::meshes::{PluviaField, PluviaMesh};
use crate::pointers::{extensible, read_list, required, slice};
use crate::world::{PluviaWorld, with_scene};

/// A placed mesh that stops rain.
pub type PluviaSource = u64;

/// The kind of surface that a source has.
pub type PluviaSurface = u32;
/// A surface that rain splashes on.
pub const PLUVIA_SURFACE_SOLID: PluviaSurface = 0;
/// A solid surface with nothing beneath it, so that no distance field is built below it.
pub const PLUVIA_SURFACE_GROUND: PluviaSurface = 1;
/// A water surface, which stops drops and shows ripples. Walls and hulls keep the water out of what they enclose.
pub const PLUVIA_SURFACE_WATER: PluviaSurface = 2;

/// Describes a source. It has a mesh, a distance field or both.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaSourceInfo {
    pub struct_size: u32,
    pub surface: PluviaSurface,
    /// Optional if there is a field. Without a mesh, the source stops rain only inside the aquarium (the composite
    /// distance field around the camera), and only to the accuracy of a voxel.
    pub mesh: PluviaMesh,
    /// Optional. A baked distance field in the mesh's frame. Without one, the world's threads bake fields.
    pub field: PluviaField,
    /// Any affine matrix. All zeros means the identity.
    pub world_from_mesh: [f64; 16],
    /// If not zero, the whole mesh is baked as one field of this many voxels a side: 16, 32, 64, 128 or 256. If zero,
    /// Pluvia chooses the fields.
    pub tier: u32,
    /// If true, a move is a teleport that hits no drops on the way, and the source stays in the far roof mask.
    pub stationary: bool,
    /// If true, no field is baked. The triangles still stop drops, but splashes do not slide over them.
    pub without_field: bool,
    /// If true, it never gets wet, though it still shelters what is behind it.
    pub stays_dry: bool,
    pub _padding: u8,
    /// If true, a solid source does not keep water out, and a water source is kept out by nothing.
    pub floods: bool,
    pub _more_padding: [u8; 7],
    /// With `has_porosity`, how much of the running water on it soaks in, from 0 for none to 1 for `flow.soak`.
    pub porosity: f32,
    pub has_porosity: bool,
}

extensible!(PluviaSourceInfo);

/// Adds the sources; after a failure, none is added. They stop rain from the next step on, even before they are baked.
/// Their handles are written to `sources`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_sources_add(
    world: PluviaWorld,
    infos: *const PluviaSourceInfo,
    count: usize,
    sources: *mut PluviaSource,
) -> PluviaResult {
    with_scene(world, |state| {
        let added =
            state.world.add_sources(read_list(infos, count)?.iter().map(source).collect::<Result<Vec<_>>>()?)?;
        for (index, id) in added.into_iter().enumerate().filter(|_| !sources.is_null()) {
            sources.add(index).write(state.tag.handle(id));
        }
        Ok(())
    })
}

/// Moves a source. It reaches the new matrix at the end of the next step, and hits the drops in its way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_source_move(
    world: PluviaWorld,
    source: PluviaSource,
    world_from_mesh: *const f64,
) -> PluviaResult {
    with_scene(world, |state| {
        let pose = affine(required(world_from_mesh.cast(), "the matrix")?)?;
        Ok(state.world.move_source(state.tag.id(source), pose)?)
    })
}

/// Removes the sources. If some handles are invalid, the others are still removed, and the error names the first
/// invalid one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_sources_remove(
    world: PluviaWorld,
    sources: *const PluviaSource,
    count: usize,
) -> PluviaResult {
    with_scene(world, |state| {
        let ids: Vec<_> = slice(sources, count, "the sources")?.iter().map(|&id| state.tag.id(id)).collect();
        Ok(state.world.remove_sources(&ids)?)
    })
}

pub fn affine(matrix: &[f64; 16]) -> Result<DAffine3> {
    match matrix {
        _ if *matrix == [0.0; 16] => Ok(DAffine3::IDENTITY),
        [_, _, _, 0.0, _, _, _, 0.0, _, _, _, 0.0, ..] => Ok(DAffine3::from_mat4(DMat4::from_cols_array(matrix))),
        _ => Err(invalid("a matrix is not affine; give it column by column, with the translation at 12, 13 and 14")),
    }
}

fn source(info: &PluviaSourceInfo) -> Result<Source> {
    let pose = affine(&info.world_from_mesh)?;
    let field = (info.field != 0).then(|| handles::find::<Field>(info.field, "field")).transpose()?;
    let deforming = |_| handles::find::<DeformingMesh>(info.mesh, "mesh").map(|mesh| Source::deforming(mesh, pose));
    let meshed = || handles::find::<Mesh>(info.mesh, "mesh").map(|mesh| Source::new(mesh, pose)).or_else(deforming);
    let source = match field {
        Some(field) if info.mesh == 0 => Source::from_field(field, pose),
        Some(field) => meshed()?.field(field),
        None if info.without_field => meshed()?.without_field(),
        None if info.tier != 0 => meshed()?.tier(info.tier),
        None => meshed()?,
    };
    let surface = match info.surface {
        PLUVIA_SURFACE_SOLID => Surface::Solid,
        PLUVIA_SURFACE_GROUND => Surface::Ground,
        PLUVIA_SURFACE_WATER => Surface::Water,
        other => return Err(invalid(format!("PluviaSourceInfo.surface is {other}, which is no surface"))),
    };
    let source = if info.has_porosity { source.porosity(info.porosity) } else { source };
    Ok(source.surface(surface).stationary(info.stationary).gets_wet(!info.stays_dry).floods(info.floods))
}

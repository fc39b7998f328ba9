//! Meshes, fields, and the sources that place them.

use std::ffi::{c_char, c_void};

use pluvia::assets::{Field, Mesh, Scene, Surface};
use pluvia::glam::{DAffine3, DMat4, Vec3};
use pluvia::{SceneSources, Source};

use crate::boundary::{PluviaResult, Result, guard, invalid};
use crate::handles;
use crate::pointers::{read, read_list, required, sized, slice, text};
use crate::vulkan::VkIndexType;
use crate::world::{PluviaWorld, with_world};

/// Triangles, ready for collision. Any worlds may share them, and any thread may make them.
pub type PluviaMesh = u64;

/// A distance field that is already baked.
pub type PluviaField = u64;

/// A placed mesh that stops rain.
pub type PluviaSource = u64;

/// What a source is made of.
pub type PluviaSurface = u32;
/// Rain splashes on it.
pub const PLUVIA_SURFACE_SOLID: PluviaSurface = 0;
/// A solid with nothing beneath it, so that no field is built there.
pub const PLUVIA_SURFACE_GROUND: PluviaSurface = 1;
/// Rain makes ripples on it, and none falls beneath it.
pub const PLUVIA_SURFACE_WATER: PluviaSurface = 2;

/// The host's vertex data, which is copied. The mesh may be open, and face either way.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaMeshInfo {
    pub struct_size: u32,
    /// `VK_INDEX_TYPE_UINT16` or `VK_INDEX_TYPE_UINT32`.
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

/// A source to add. It has a mesh, a field or both.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaSourceInfo {
    pub struct_size: u32,
    pub surface: PluviaSurface,
    /// Without one, it stops rain only inside the aquarium, and only to within a voxel.
    pub mesh: PluviaMesh,
    /// In the mesh's frame. Without one, fields are baked on the world's threads.
    pub field: PluviaField,
    /// Any affine matrix. All zeros means the identity.
    pub world_from_mesh: [f64; 16],
    /// Bakes the whole mesh as one field of 16, 32, 64, 128 or 256 voxels a side. Zero lays fields out automatically.
    pub tier: u32,
    /// Makes any move a jump: it sweeps up no drops on its way, and stays in the far roof mask.
    pub stationary: bool,
    /// Bakes nothing. Its triangles stop drops all the same, but splashes do not slide over it.
    pub without_field: bool,
    /// Rain never wets it, though it shelters.
    pub stays_dry: bool,
}

sized!(PluviaMeshInfo, PluviaSourceInfo);

/// Makes a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_mesh_create(info: *const PluviaMeshInfo, mesh: *mut PluviaMesh) -> PluviaResult {
    guard(|| {
        handles::create(mesh, || {
            let info = read(info)?;
            let stride = if info.stride == 0 { size_of::<Vec3>() } else { info.stride };
            let first = info.positions.cast::<u8>();
            slice(first, info.vertex_count, "PluviaMeshInfo.positions")?;
            let position = |index| first.add(index * stride).cast::<Vec3>().read_unaligned();
            let positions: Vec<_> = (0..info.vertex_count).map(position).collect();
            let (what, count) = ("PluviaMeshInfo.indices", info.index_count);
            let indices: Vec<u32> = match info.index_type {
                _ if info.indices.is_null() && count == 0 => (0..positions.len() as u32).collect(),
                VkIndexType::UINT16 => {
                    slice::<u16>(info.indices.cast(), count, what)?.iter().map(|&i| i.into()).collect()
                }
                VkIndexType::UINT32 => slice(info.indices.cast(), count, what)?.to_vec(),
                _ => return Err(invalid("PluviaMeshInfo.index_type is neither UINT16 nor UINT32")),
            };
            match indices.as_chunks() {
                (triangles, []) => Ok(Mesh::new(&positions, triangles)?),
                _ => Err(invalid(format!("{} corners are no whole number of triangles", indices.len()))),
            }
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

/// Adds all of the sources, or after a failure none. They stop rain from the next step on, baked or not. Their handles
/// go to `sources`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_sources_add(
    world: PluviaWorld,
    infos: *const PluviaSourceInfo,
    count: usize,
    sources: *mut PluviaSource,
) -> PluviaResult {
    with_world(world, |state| {
        let added =
            state.world.add_sources(read_list(infos, count)?.iter().map(source).collect::<Result<Vec<_>>>()?)?;
        for (index, id) in added.into_iter().enumerate().filter(|_| !sources.is_null()) {
            sources.add(index).write(state.tag.handle(id));
        }
        Ok(())
    })
}

/// Adds the sources of a model or a scene file, for as long as the world lasts, and takes a scene file's weather.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_scene_add(world: PluviaWorld, path: *const c_char) -> PluviaResult {
    with_world(world, |state| {
        let (scene, mut settings) = (Scene::load_geometry(text(path, "the path")?)?, state.world.settings().clone());
        settings.merge_scene(&scene)?;
        state.world.set_settings(settings)?;
        let sources = SceneSources::add(&mut state.world, &scene)?;
        state.scenes.extend(scene.is_animated().then_some((scene, sources)));
        Ok(())
    })
}

/// Puts those scenes where their animation has them after some seconds, for the end of the next step.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_scenes_pose(world: PluviaWorld, seconds: f64) -> PluviaResult {
    with_world(world, |state| {
        for (scene, sources) in &mut state.scenes {
            scene.pose(seconds);
            sources.follow(&mut state.world, scene)?;
        }
        Ok(())
    })
}

/// Gives a source the matrix that it has at the end of the next step. It catches the drops in its way there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_source_move(
    world: PluviaWorld,
    source: PluviaSource,
    world_from_mesh: *const f64,
) -> PluviaResult {
    with_world(world, |state| {
        let pose = affine(required(world_from_mesh.cast(), "the matrix")?)?;
        Ok(state.world.move_source(state.tag.id(source), pose)?)
    })
}

/// Removes those of the sources that are there, and reports the first that is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_sources_remove(
    world: PluviaWorld,
    sources: *const PluviaSource,
    count: usize,
) -> PluviaResult {
    with_world(world, |state| {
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
    let meshed = || handles::find::<Mesh>(info.mesh, "mesh").map(|mesh| Source::new(mesh, pose));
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
    Ok(source.surface(surface).stationary(info.stationary).gets_wet(!info.stays_dry))
}

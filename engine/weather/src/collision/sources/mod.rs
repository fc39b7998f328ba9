//! Sources, the placed meshes that stop rain: which exist, where they are, and their triangles and BVHs on the GPU.

mod deformation;
mod deformers;
mod heap;
mod motion;
mod placed;
mod placement;
mod posed;
mod ranges;
mod registry;
mod shape;
mod stretch;
mod trees;
mod uploads;

use std::sync::Arc;

use glam::DAffine3;
use pluvia_assets::{DeformingMesh, Field, Mesh, Surface};
use pluvia_shaders::collision::sources::geometry::{
    SOURCE_COVER_VOLUME, SOURCE_FLOODS, SOURCE_POROSITY, SOURCE_POROUS, SOURCE_STAYS_DRY,
};

pub use deformation::HostVertices;
pub use deformers::Deformers;
pub use heap::{GeometryHeap, grow};
pub use placed::{Outline, Placed, Presence};
pub use placement::Placement;
pub use posed::{PosedMesh, RayHit};
pub use ranges::Ranges;
pub use registry::Sources;
pub use stretch::singular_range;

/// A placed mesh that stops rain. Sources with equal meshes share their triangles and their signed distance fields.
///
/// The transform may mirror, stretch, shear or flatten the mesh, and the mesh may be open or face either way.
#[derive(Clone)]
pub struct Source {
    mesh: Option<Arc<Mesh>>,
    deforming: Option<Arc<DeformingMesh>>,
    fields: FieldChoice,
    world_from_mesh: DAffine3,
    surface: Surface,
    stationary: bool,
    /// The shaders' `SOURCE_` flags that are fixed for the source's life.
    traits: u32,
}

#[derive(Clone)]
enum FieldChoice {
    Automatic,
    Tier(u32, f32),
    Baked(Arc<Field>),
    Absent,
}

impl Source {
    /// A solid source whose signed distance fields are laid out and baked automatically.
    pub fn new(mesh: Arc<Mesh>, world_from_mesh: DAffine3) -> Self {
        Self { mesh: Some(mesh), ..Self::empty(FieldChoice::Automatic, world_from_mesh) }
    }

    /// A source whose vertices move. It starts in its rest pose; see [`World::pose_source`](crate::World::pose_source)
    /// and [`World::read_vertices`](crate::World::read_vertices). It has no distance field, and cannot be water.
    pub fn deforming(mesh: Arc<DeformingMesh>, world_from_mesh: DAffine3) -> Self {
        Self { deforming: Some(mesh), ..Self::empty(FieldChoice::Absent, world_from_mesh) }
    }

    /// A source that is only a distance field. It stops rain only inside the aquarium, and only to within a voxel.
    pub fn from_field(field: Arc<Field>, world_from_field: DAffine3) -> Self {
        Self::empty(FieldChoice::Baked(field), world_from_field)
    }

    fn empty(fields: FieldChoice, world_from_mesh: DAffine3) -> Self {
        let (surface, stationary) = (Surface::Solid, false);
        Self { mesh: None, deforming: None, fields, world_from_mesh, surface, stationary, traits: 0 }
    }

    /// Sets the kind of surface: solid, water, or ground with nothing beneath it.
    pub fn surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// Bakes the whole mesh as one field of 16, 32, 64, 128 or 256 voxels a side.
    pub fn tier(self, resolution: u32) -> Self {
        self.padded_tier(resolution, 0.0)
    }

    /// As [`tier`](Self::tier), with at least `padding` metres between the mesh and the faces of its field.
    pub fn padded_tier(self, resolution: u32, padding: f32) -> Self {
        Self { fields: FieldChoice::Tier(resolution, padding), ..self }
    }

    /// Bakes no field. The triangles still stop drops, but splashes do not slide over the source.
    pub fn without_field(self) -> Self {
        Self { fields: FieldChoice::Absent, ..self }
    }

    /// Uses a field that is already baked, in the mesh's frame.
    pub fn field(self, field: Arc<Field>) -> Self {
        Self { fields: FieldChoice::Baked(field), ..self }
    }

    /// Treats any move as a teleport: the source sweeps up no drops on its way, and stays in the far roof mask.
    pub fn stationary(self, stationary: bool) -> Self {
        Self { stationary, ..self }
    }

    /// Sets whether rain wets the source. One that stays dry still gives shelter.
    pub fn gets_wet(self, gets_wet: bool) -> Self {
        Self { traits: self.traits & !SOURCE_STAYS_DRY | if gets_wet { 0 } else { SOURCE_STAYS_DRY }, ..self }
    }

    /// Sets whether water passes through the source, as through a net or a holed wreck. Otherwise walls and hulls keep
    /// water out of what they enclose. A water source that floods is wherever its mesh is, whatever is in the way.
    pub fn floods(self, floods: bool) -> Self {
        Self { traits: self.traits & !SOURCE_FLOODS | if floods { SOURCE_FLOODS } else { 0 }, ..self }
    }

    /// Sets how much of the running water on it soaks in, from 0 for none to 1 for `flow.soak`, in steps of a fifteenth.
    /// Without this, what is nearly level has one such step, as paving might, and anything steeper has none.
    pub fn porosity(self, porosity: f32) -> Self {
        let steps = (15.0 * porosity.clamp(0.0, 1.0)).round() as u32;
        Self { traits: self.traits & !(15 * SOURCE_POROSITY) | SOURCE_POROUS | (steps * SOURCE_POROSITY), ..self }
    }

    pub(crate) fn for_cover_volume(self) -> Self {
        Self { traits: self.traits | SOURCE_COVER_VOLUME, ..self }
    }

    pub(crate) fn carried_by(self, map: DAffine3) -> Self {
        Self { world_from_mesh: map * self.world_from_mesh, ..self }
    }
}

//! One source as a view sees it in one step: measured from the view's origin.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DMat3, DVec3, UVec2, Vec3};
use pluvia_assets::{Aabb, Mesh, Surface};
use pluvia_shaders::collision::sources::geometry::{
    self, SOURCE_COVER_VOLUME, SOURCE_DEFORMED, SOURCE_FLOODS, SOURCE_LOOSE, SOURCE_MOVED, SOURCE_MOVING, SOURCE_WATER,
};
use pluvia_shaders::collision::sources::intersect::{ROUNDING, SKIN};

use super::deformers::BOX_TRIANGLES;
use super::registry::Record;
use super::{Deformers, GeometryHeap, PosedMesh};
use crate::collision::tiers::FieldSet;
use crate::frame::{SourceId, flags, rows};

/// The limit of `Placed::rotation_margin`, which is enough for a rotation of 50° in one step.
const MOST_ROTATION_MARGIN: f64 = 2.0;

/// A source's box and kind: all that the masks and the cover map need in order to know what it affects.
#[derive(Clone, Copy)]
pub struct Presence {
    pub bounds: Aabb,
    pub surface: Surface,
    pub moving: bool,
}

impl Presence {
    pub(super) fn shifted(self, by: DVec3) -> Self {
        let rounding = ROUNDING * by.abs().max_element() as f32;
        Self {
            bounds: Aabb::new(self.bounds.min + by.as_vec3(), self.bounds.max + by.as_vec3()).grown(rounding),
            ..self
        }
    }
}

/// The triangles in the heap that the masks draw for a source.
pub enum Outline {
    /// It has no triangles.
    None,
    /// Those of its mesh or of that mesh's stand-in, and where they start.
    Mesh(Arc<Mesh>, u32),
    /// Those of a deforming source's bounding box, since the CPU does not know where its own are.
    Box(Range<u32>),
}

pub struct Placed {
    pub id: SourceId,
    pub presence: Presence,
    pub scene_from_mesh: DAffine3,
    /// `scene_from_mesh` at the start of the step.
    pub earlier: DAffine3,
    /// `None` for a source that deforms, or has no triangles.
    pub mesh: Option<Arc<Mesh>>,
    pub outline: Outline,
    /// In the mesh's frame.
    pub local_bounds: Aabb,
    pub fields: Arc<FieldSet>,
    /// The shaders' `SOURCE_` flags that are fixed for the source's life.
    pub traits: u32,
    /// Bounds everything that the source touches during the step.
    pub(super) swept: Aabb,
    /// A drop's step is straight in the source's frame, so it curves in the scene if the source rotates or scales. It
    /// strays by at most this share of its length plus the source's travel: k / 4(1 − k), for k the norm of I − M⁻¹.
    pub(super) rotation_margin: f32,
    pub(super) revision: u64,
    /// Whether the source is in the resting or the moving BVH, and not in the still one; see [`super::trees`].
    pub(super) loose: bool,
}

impl Placed {
    pub fn is_water(&self) -> bool {
        self.presence.surface == Surface::Water
    }

    pub fn has_triangles(&self) -> bool {
        !matches!(self.outline, Outline::None)
    }

    pub fn deforms(&self) -> bool {
        matches!(self.outline, Outline::Box(_))
    }

    /// Whether the triangles on the GPU are those of `mesh`.
    pub fn is_uploaded(&self) -> bool {
        matches!((&self.outline, &self.mesh), (Outline::Mesh(traced, _), Some(mesh)) if Arc::ptr_eq(traced, mesh))
    }

    pub fn floods(&self) -> bool {
        self.traits & SOURCE_FLOODS != 0
    }

    pub fn keeps_water_out(&self) -> bool {
        !self.is_water() && self.mesh.is_some() && self.traits & (SOURCE_FLOODS | SOURCE_COVER_VOLUME) == 0
    }

    /// Its mesh in scene space, for ray casts on the CPU. `None` if it deforms, or has no triangles.
    pub fn posed(&self) -> Option<PosedMesh> {
        self.mesh.as_ref().map(|mesh| PosedMesh::new(mesh.clone(), self.scene_from_mesh))
    }

    pub(super) fn is_resting(&self) -> bool {
        self.loose && !self.presence.moving
    }
}

/// Places a source in a view's scene space, and makes its entry in the shaders' table. It starts out loose.
pub(super) fn describe(
    id: SourceId,
    record: &Record,
    (heap, deformers): (&GeometryHeap, &Deformers),
    origin: DVec3,
) -> (Placed, geometry::Source) {
    let in_scene = |pose: DAffine3| DAffine3 { translation: pose.translation - origin, ..pose };
    let scene_from_mesh = in_scene(record.pose);
    let mesh_from_scene = scene_from_mesh.inverse();
    let exact = record.bounds().transformed(scene_from_mesh.as_affine3a());
    let extent = exact.min.abs().max(exact.max.abs()).max(scene_from_mesh.translation.abs().as_vec3()).max_element();
    let skin = 2.0 * (SKIN + ROUNDING * extent);
    let bounds = exact.grown(skin);

    let (mut swept, mut end_from_start, mut rotation_margin) = (bounds, Affine3A::IDENTITY, 0.0);
    if let Some(earlier) = record.moved_from.map(in_scene) {
        let earlier_from_now = (earlier * mesh_from_scene).matrix3;
        let turn = (DMat3::IDENTITY - earlier_from_now).to_cols_array().map(|entry| entry * entry).iter().sum::<f64>();
        rotation_margin = (0.25 * turn.sqrt() / (1.0 - turn.sqrt()).max(0.0)).min(MOST_ROTATION_MARGIN) as f32;
        let swept_from = record.deformation.as_ref().and_then(|deformation| deformation.swept_from);
        let local = record.bounds().union(swept_from.unwrap_or(Aabb::EMPTY));
        let reach = local.min.abs().max(local.max.abs()).as_dvec3();
        let travel = ((scene_from_mesh.matrix3 - earlier.matrix3).abs() * reach).length()
            + scene_from_mesh.translation.distance(earlier.translation);
        swept = bounds
            .union(local.transformed(scene_from_mesh.as_affine3a()))
            .union(local.transformed(earlier.as_affine3a()))
            .grown(skin + rotation_margin * travel as f32);
        end_from_start = (scene_from_mesh * earlier.inverse()).as_affine3a();
    }

    let (mut outline, mut first_node, mut poses, mut fields) = (Outline::None, 0, [0; 2], record.fields.clone());
    if let Some((hash, mesh)) = &record.shape {
        let stand_in = heap.stand_in(hash);
        let (mesh, span) = stand_in.cloned().unwrap_or_else(|| (mesh.clone(), heap.span(hash)));
        (outline, first_node, poses) =
            (Outline::Mesh(mesh, span.triangles.start as u32), span.nodes.start, [span.triangles.start; 2]);
        if stand_in.is_some() {
            // The mesh's own fields would clear a drop's way into the stand-in, where nothing would stop it.
            fields = FieldSet::absent(record.bounds());
        }
    } else if let Some(slot) = deformers.slot(id) {
        let first = slot.span.triangles.start as u32;
        (outline, first_node, poses) =
            (Outline::Box(first..first + BOX_TRIANGLES as u32), slot.span.nodes.start, slot.poses);
    }
    let is_deformed = record.deformation.as_ref().is_some_and(|it| it.swept_from.is_some() && poses[0] != poses[1]);
    let entry = geometry::Source {
        scene_from_mesh: rows(scene_from_mesh.as_affine3a()),
        mesh_from_scene: rows(mesh_from_scene.as_affine3a()),
        end_from_start: rows(end_from_start),
        margin: skin * Vec3::from_array(std::array::from_fn(|axis| mesh_from_scene.matrix3.row(axis).length() as f32)),
        flags: SOURCE_LOOSE
            | record.traits
            | flags([
                (record.last_moved.is_some(), SOURCE_MOVING),
                (record.surface == Surface::Water, SOURCE_WATER),
                (record.moved_from.is_some(), SOURCE_MOVED),
                (is_deformed, SOURCE_DEFORMED),
            ]),
        first_node: first_node as u32,
        first_triangle: poses[0] as u32,
        first_earlier_triangle: poses[1] as u32,
        low: bounds.min,
        high: bounds.max,
        id: UVec2::new(id.to_bits() as u32, (id.to_bits() >> 32) as u32),
        ..Default::default()
    };
    let placed = Placed {
        id,
        presence: Presence { bounds, surface: record.surface, moving: record.last_moved.is_some() },
        scene_from_mesh,
        earlier: record.moved_from.map_or(scene_from_mesh, in_scene),
        mesh: record.shape.as_ref().map(|(_, mesh)| mesh.clone()),
        outline,
        local_bounds: record.bounds(),
        fields,
        traits: record.traits,
        swept,
        rotation_margin,
        revision: record.revision,
        loose: true,
    };
    (placed, entry)
}

//! Places a source's baked fields in the scene, as instances.

use glam::{DAffine3, DMat3, DVec3, IVec3, Vec3};
use pluvia_assets::{Aabb, TIERS};
use pluvia_shaders::collision::tiers::atlases::{INSTANCE_CELL, INSTANCE_FIELD_ONLY, Instance};

use crate::collision::sources::{Placed, singular_range};
use crate::frame::{flags, rows};

pub struct Pose<'a> {
    pub placed: &'a Placed,
    scene_from_field: DAffine3,
    field_from_scene: DAffine3,
    /// The least and the greatest factor by which `scene_from_field` scales a length.
    scales: (f64, f64),
    clamp: f32,
}

impl<'a> Pose<'a> {
    pub fn new(placed: &'a Placed, clamp: f32) -> Self {
        let scene_from_field = placed.scene_from_mesh * DAffine3::from_mat3(placed.fields.stretch().inverse());
        Self {
            placed,
            scene_from_field,
            field_from_scene: scene_from_field.inverse(),
            scales: singular_range(scene_from_field.matrix3),
            clamp,
        }
    }

    /// Lists the source's cells that can lower the aquarium's distances within `region`.
    pub fn list_cells(&self, region: Aabb, cells: &mut Vec<IVec3>) {
        self.placed.fields.list_cells(region.transformed(self.field_from_scene.as_affine3a()), cells);
        cells.retain(|&cell| self.reach(cell).overlaps(region));
    }

    /// The box in which a cell can lower the aquarium's distances.
    fn reach(&self, cell: IVec3) -> Aabb {
        let (fields, near_surface) = (&self.placed.fields, self.placed.presence.bounds.grown(self.clamp));
        if fields.is_cut() {
            fields.cube(cell).transformed(self.scene_from_field.as_affine3a()).intersection(near_surface)
        } else {
            near_surface
        }
    }

    pub fn instance(&self, cell: IVec3) -> Instance {
        let fields = &self.placed.fields;
        let (cube, reach, (least, most)) = (fields.cube(cell), self.reach(cell), self.scales);
        let voxel = f64::from(cube.size().x) / f64::from(TIERS[fields.tier()]);
        let voxel_from_field = DAffine3::from_mat3_translation(
            DMat3::from_diagonal(DVec3::splat(1.0 / voxel)),
            -cube.min.as_dvec3() / voxel - 0.5,
        );
        // `slack` bounds a sample's error: filtering can be off by half a voxel's diagonal, and the rest covers half
        // floats and rounding far from the origin.
        let rounding = 4e-7 * f64::from(cube.min.abs().max_element());
        let padding = (fields.bounds().min - cube.min).min(cube.max - fields.bounds().max);
        Instance {
            voxel_from_scene: rows((voxel_from_field * self.field_from_scene).as_affine3a()),
            low: reach.min,
            high: reach.max,
            flags: flags([(fields.is_cut(), INSTANCE_CELL), (!self.placed.has_triangles(), INSTANCE_FIELD_ONLY)]),
            tier: fields.tier() as u32,
            value_scale: least as f32,
            voxel_size: (voxel * least) as f32,
            slack: ((0.9 * voxel + rounding) * most) as f32 + 0.005 * self.clamp,
            padding: (padding / voxel as f32 - 0.5).max(Vec3::ZERO),
            ..Instance::default()
        }
    }
}

//! The box around a view that rain fills.

use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use pluvia_assets::Aabb;

use super::{Settings, Viewpoint, strips};

/// The box that rain fills.
#[derive(Clone, Copy, PartialEq)]
pub struct RainBounds {
    pub centre: DVec3,
    pub half_size: Vec3,
    /// From its own axes to the world's.
    pub rotation: Quat,
}

impl RainBounds {
    pub fn around(viewpoint: &Viewpoint, settings: &Settings) -> Self {
        let (drops, level) = (&settings.drops, viewpoint.direction.xz());
        let heading = if settings.follow.yaw && level != glam::Vec2::ZERO { (-level.x).atan2(-level.y) } else { 0.0 };
        Self {
            centre: viewpoint.eye + (Quat::from_rotation_y(heading) * drops.centre).as_dvec3(),
            half_size: Vec3::new(drops.area.x / 2.0, drops.height, drops.area.y / 2.0),
            rotation: Quat::from_euler(
                glam::EulerRot::YXZ,
                heading + drops.yaw.to_radians(),
                drops.tilt.x.to_radians(),
                drops.tilt.y.to_radians(),
            ),
        }
    }

    /// This box's axis-aligned bounds in scene space.
    pub fn envelope(&self, origin: DVec3) -> Aabb {
        let scene_from_box = glam::Affine3A::from_rotation_translation(self.rotation, (self.centre - origin).as_vec3());
        self.local().transformed(scene_from_box)
    }

    pub fn local(&self) -> Aabb {
        Aabb::new(-self.half_size, self.half_size)
    }

    /// Rotates a world vector into this box's frame.
    pub fn unturn(&self, vector: Vec3) -> Vec3 {
        self.rotation.inverse() * vector
    }

    /// Disjoint slabs, in this box's frame, that cover the part of it that `old` did not.
    pub fn newly_covered(&self, old: Option<&Self>) -> impl Iterator<Item = Aabb> {
        let old = old.filter(|old| old.rotation == self.rotation).map_or(Aabb::EMPTY, |old| {
            let centre = self.unturn((old.centre - self.centre).as_vec3());
            Aabb::new(centre - old.half_size, centre + old.half_size)
        });
        strips(self.local(), old)
    }
}

//! One volume as a view's shaders see it, and its bounds in the scene and on the screen.

use glam::{DAffine3, Vec2, Vec3, Vec3Swizzles, Vec4};
use pluvia_assets::union_of_boxes;
use pluvia_shaders::include::sky::PluviaAir;
use pluvia_shaders::render::volumes::batch::{self, VolumeInstance};
use pluvia_shaders::render::volumes::cells::EMITTERS;

use super::WaterMode;
use super::player::{Player, Strengths};
use super::resident::ResidentVolume;
use crate::frame::settings::Proxy;
use crate::frame::{DrawContext, rows};
use crate::render::air::projection;

pub fn instance(player: &Player, resident: &ResidentVolume, context: &DrawContext<'_>) -> VolumeInstance {
    let (volume, settings, scene_from_world) =
        (&player.volume, &context.settings.volumes, DAffine3::from_translation(-context.origin));
    let scene_from_cell =
        scene_from_world * player.world_from_cell() * DAffine3::from_translation(resident.first.as_dvec3());
    let (scene_from_unit, material, Strengths { extinction, emission, scales }) =
        (scene_from_world * player.world_from_unit(), &volume.material, player.strengths);
    let (room, has_fire) = (scene_from_unit.matrix3.determinant().abs() as f32, scales.y > 0.0);
    let voxel = scene_from_cell.matrix3.determinant().abs().cbrt() as f32 / 8.0;
    let shared = if settings.full_in_play && player.is_moving { Proxy::Full } else { settings.proxy };
    VolumeInstance {
        window: resident.window,
        cell_from_scene: rows(scene_from_cell.inverse().as_affine3a()),
        scene_from_unit: rows(scene_from_unit.as_affine3a()),
        albedo: material.colour,
        extinction,
        emission: emission * context.exposure,
        forwardness: material.forwardness,
        glow: emission * context.exposure * material.glow * f32::from(has_fire) * room / EMITTERS.pow(3) as f32,
        voxel,
        glow_radius: f32::from(has_fire) * material.glow_radius / 8.0,
        near_glow: emission * context.exposure * material.glow * material.glow_radius * voxel,
        emitter_radius: 0.5 * room.cbrt() / EMITTERS as f32,
        scattering: material.scattering,
        powder: material.powder,
        ambient: material.ambient,
        shadow: material.shadow,
        water: match volume.water {
            WaterMode::Split => batch::WATER_SPLIT,
            WaterMode::Sorted => batch::WATER_SORTED,
            WaterMode::Above => batch::WATER_ABOVE,
            WaterMode::Below => batch::WATER_BELOW,
        },
        proxy: match volume.proxy.unwrap_or(shared) {
            Proxy::Full => batch::PROXY_FULL,
            Proxy::Preview => batch::PROXY_PREVIEW,
            Proxy::Bricks => batch::PROXY_BRICKS,
            Proxy::Bounds => batch::PROXY_BOUNDS,
        },
        ..VolumeInstance::default()
    }
}

/// The corners in scene space of a box that is given within the volume's unit cube.
fn corners(instance: &VolumeInstance, low: Vec3, size: Vec3) -> [Vec4; 8] {
    let corner = |index: usize| (low + size * Vec3::from([1, 2, 4].map(|bit| f32::from(index & bit != 0)))).extend(1.0);
    std::array::from_fn(|index| Vec3::from(instance.scene_from_unit.map(|row| row.dot(corner(index)))).extend(1.0))
}

/// The centre and the radius of a bounding sphere of all the volume's frames.
pub fn bounding_sphere(instance: &VolumeInstance) -> Vec4 {
    let corners = corners(instance, Vec3::ZERO, Vec3::ONE).map(Vec4::truncate);
    let centre = corners[0].midpoint(corners[7]);
    centre.extend(corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max))
}

/// The screen rectangle that the volume may cover, from 0 to 1. `None` if it is outside the frustum.
pub fn area(air: &PluviaAir, instance: &VolumeInstance) -> Option<[Vec2; 2]> {
    let (window, rows) = (&instance.window, projection(air, Vec3::ZERO));
    let filled = (window.unit_bias, window.size.as_vec3() * window.unit_scale);
    let (low, size) = if instance.proxy == batch::PROXY_BOUNDS { (Vec3::ZERO, Vec3::ONE) } else { filled };
    let seen = corners(instance, low, size)
        .map(|corner| (Vec3::from(rows.map(|row| row.dot(corner))), air.view_from_scene[2].dot(corner)));
    let beyond = |(at, ahead): &(Vec3, f32)| [at.x < 0.0, at.y < 0.0, at.x > at.z, at.y > at.z, *ahead < 0.0];
    if (0..5).any(|side| seen.iter().all(|corner| beyond(corner)[side])) {
        return None;
    }
    let places = seen.iter().map(|(at, _)| if at.z > 0.0 { [at.xy() / at.z; 2] } else { [Vec2::ZERO, Vec2::ONE] });
    union_of_boxes(places).map(|ends| ends.map(|end| end.clamp(Vec2::ZERO, Vec2::ONE)))
}

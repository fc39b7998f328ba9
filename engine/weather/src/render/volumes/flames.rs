//! Point lights that approximate a fire, so that the host can light its geometry by it.

use glam::{DVec3, FloatExt, Vec3, vec3};
use pluvia_assets::Brick;
use pluvia_assets::volume::{Frame, Role};

use super::player::{Player, Strengths};
use crate::render::Light;

/// The colour of a black body. It must match `render/volumes/expand.comp`.
fn blackbody(kelvin: f32) -> Vec3 {
    let second_constant = 14388.0 / vec3(0.61, 0.55, 0.465);
    let light = ((second_constant / 6500.0).exp() - 1.0) / ((second_constant / kelvin).exp() - 1.0);
    light / light.max_element()
}

/// The typical value of a brick's non-empty voxels.
fn level(brick: &Brick) -> f32 {
    if brick.mean > 0.0 { brick.mean_square / brick.mean } else { 0.0 }
}

/// Appends the position and intensity of each burning brick, attenuated by the smoke in it.
fn embers(player: &Player, frame: &Frame, weight: f32, embers: &mut Vec<(DVec3, Vec3)>) {
    let (material, Strengths { extinction, emission, scales }) = (&player.volume.material, player.strengths);
    let world_from_cell = player.world_from_cell();
    let room = world_from_cell.matrix3.determinant().abs() as f32;
    for (at, brick) in frame.bricks(Role::Flame) {
        let beside = |role| {
            let bricks = frame.bricks(role);
            bricks
                .binary_search_by_key(&Frame::order(*at), |brick| Frame::order(brick.0))
                .ok()
                .map(|index| &*bricks[index].1)
        };
        let flame = (level(brick) * scales.y - material.fire_threshold) / (1.0 - 0.5 * material.fire_threshold);
        if flame > 0.0 {
            let by_grid = beside(Role::Temperature).map_or(0.0, level) * scales.z;
            let heat = if scales.z > 0.0 { by_grid } else { 0.5 * level(brick) * scales.y };
            let colour =
                blackbody(material.kelvins.x.lerp(material.kelvins.y, heat.clamp(0.0, 1.0))) * emission * material.glow;
            let depth =
                beside(Role::Density).map_or(0.0, |smoke| smoke.mean.max(0.0)) * scales.x * extinction * room.cbrt();
            let strength = flame.powf(material.fire_falloff) * brick.mean / level(brick) * (-2.0 * depth).exp();
            embers.push((
                world_from_cell.transform_point3(at.as_dvec3() + 7.0 / 16.0),
                colour * strength * room * weight,
            ));
        }
    }
}

/// Cuts the fire across its longest horizontal axis into parts of equal power, with a light for each. The lights then
/// move smoothly with the fire, and flicker in time with the sequence.
pub fn flame_lights(player: &Player) -> Vec<Light> {
    let (count, mut all) = (player.volume.flame_lights as usize, vec![]);
    for shown in player.shown.iter().filter(|_| count > 0) {
        shown
            .frames
            .iter()
            .zip([1.0 - shown.share, shown.share])
            .for_each(|(frame, weight)| embers(player, frame, weight, &mut all));
    }
    let sides = player.world_from_unit().matrix3.abs() * DVec3::ONE;
    let axis = if sides.x > sides.z { DVec3::X } else { DVec3::Z };
    all.sort_by(|a, b| a.0.dot(axis).total_cmp(&b.0.dot(axis)));
    let part = all.iter().map(|ember| ember.1.element_sum()).sum::<f32>() / count as f32;
    if !part.is_normal() {
        return vec![];
    }
    let (mut sums, mut passed) = (vec![(DVec3::ZERO, 0.0, Vec3::ZERO); count], 0.0);
    for &(position, intensity) in all.iter().filter(|ember| ember.1.element_sum() > 0.0) {
        let power = intensity.element_sum() / part;
        for (index, (offset, spread, sum)) in sums.iter_mut().enumerate() {
            let (within, away) =
                (((passed + power).min(index as f32 + 1.0) - passed.max(index as f32)).max(0.0), position - all[0].0);
            *offset += away * f64::from(within);
            (*spread, *sum) =
                (*spread + away.length_squared() * f64::from(within), *sum + intensity * (within / power));
        }
        passed += power;
    }
    let light = |(offset, spread, intensity): (DVec3, f64, Vec3)| {
        let mut light = Light::new(all[0].0 + offset, intensity, 12.0 * sides.max_element() as f32);
        (light.radius, light.spares_volumes) = ((spread - offset.length_squared()).max(0.0).sqrt() as f32, true);
        light
    };
    sums.into_iter().map(light).collect()
}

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
fn lights_of_frame(player: &Player) -> Vec<Light> {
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
    let range = player.volume.material.light_range;
    let light = |(offset, spread, intensity): (DVec3, f64, Vec3)| {
        let mut light = Light::new(
            all[0].0 + offset,
            intensity,
            if range > 0.0 { range } else { 12.0 * sides.max_element() as f32 },
        );
        (light.radius, light.spares_volumes) = ((spread - offset.length_squared()).max(0.0).sqrt() as f32, true);
        light
    };
    sums.into_iter().map(light).collect()
}

/// The lights of a fire whose material smooths them. Positions are in its unit cube, so they keep up with a fire that moves.
#[derive(Default)]
pub struct SmoothedLights {
    lights: Vec<Light>,
    /// The playhead that they are for.
    seconds: f64,
}

impl SmoothedLights {
    /// `played` is the seconds of the sequence in the step. A playhead that has gone farther was scrubbed, and the lights
    /// snap to it.
    pub fn follow(&mut self, player: &Player, played: f64) {
        let (smoothing, duration) = (player.volume.material.light_smoothing, player.volume.duration());
        let (mut lights, unit_from_world) =
            (if smoothing > 0.0 { lights_of_frame(player) } else { vec![] }, player.world_from_unit().inverse());
        let gone = (player.seconds - self.seconds).abs();
        let gone = gone.min(duration - gone);
        let kept = if gone > played + 1e-6 { 0.0 } else { (-gone as f32 / smoothing).exp() };
        lights.iter_mut().for_each(|light| light.position = unit_from_world.transform_point3(light.position));
        if lights.is_empty() && smoothing > 0.0 && kept > 0.0 && player.shown.is_some() {
            // A fire that has gone out fades where it was.
            lights.extend(self.lights.iter().map(|old| Light { intensity: Vec3::ZERO, ..old.clone() }));
        }
        for (light, old) in lights.iter_mut().zip(&self.lights) {
            light.position = light.position.lerp(old.position, kept.into());
            (light.intensity, light.radius) =
                (light.intensity.lerp(old.intensity, kept), light.radius.lerp(old.radius, kept));
        }
        *self = Self { lights, seconds: player.seconds };
    }
}

/// A fire's lights, in the world. They go by the sequence's own time, so a held frame holds them.
pub fn flame_lights(player: &Player, smoothed: Option<&SmoothedLights>) -> Vec<Light> {
    /// Radians a second, with no common period. Flames puff at a few hertz.
    const FLICKERS: [f64; 3] = [11.3, 23.9, 41.7];
    let (material, world_from_unit) = (&player.volume.material, player.world_from_unit());
    let placed = |light: &Light| Light { position: world_from_unit.transform_point3(light.position), ..light.clone() };
    let mut lights = match smoothed.filter(|_| material.light_smoothing > 0.0) {
        Some(smoothed) => smoothed.lights.iter().map(placed).collect(),
        None => lights_of_frame(player),
    };
    for (number, light) in (0..).zip(&mut lights) {
        let waves = FLICKERS.iter().map(|rate| (rate * (player.seconds + 7.0 * f64::from(number))).sin());
        light.intensity *= 1.0 + material.light_flicker * waves.sum::<f64>() as f32 / FLICKERS.len() as f32;
    }
    lights
}

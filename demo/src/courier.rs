//! The player's figure, the parcel, and an umbrella that the wind blows about.

use glam::{DAffine3, DQuat, DVec3, Quat, Vec3, dvec3};
use pluvia::Disturbance;
use pluvia_demo_renderer::{CameraPose, Level};

use crate::player::EYE_HEIGHT;

/// The umbrella folds after a second in a wind of this many metres a second, and sooner in more.
const BREAKING_WIND: f32 = 18.0;
/// Metres from one footfall to the next.
const PACE: f64 = 0.98;

#[derive(Default)]
pub struct Courier {
    pub umbrella_open: bool,
    /// The wind's strain on the umbrella, from 0 to 1. At 1 it folds.
    pub strain: f32,
    /// The umbrella's lean, and its rate of change.
    lean: (Vec3, Vec3),
    /// How far the umbrella is open, from 0 to 1.
    spread: f32,
    last_place: Option<DVec3>,
    /// Metres walked, and metres a second.
    stride: (f64, f64),
    /// Where a foot came down in the last step, if one did, and the way that it points.
    footfall: Option<(DVec3, Vec3)>,
    seconds: f32,
}

impl Courier {
    /// A folded umbrella opens again only once its strain is below a half.
    pub fn toggle_umbrella(&mut self) {
        self.umbrella_open = !self.umbrella_open && self.strain < 0.5;
    }

    pub fn advance(&mut self, head: CameraPose, wind: Vec3, seconds: f32) {
        let moved = (head.position - self.last_place.replace(head.position).unwrap_or(head.position)).with_y(0.0);
        let velocity = (moved.as_vec3() / seconds.max(1e-4)).clamp_length_max(10.0);
        let [before, pace] = [0.0, moved.length()].map(|more| ((self.stride.0 + more) / PACE) as u64);
        let heading = DQuat::from_rotation_y(head.yaw.into());
        let foot = heading * dvec3(if pace % 2 == 0 { 0.1 } else { -0.1 }, -EYE_HEIGHT, -0.4);
        self.footfall = (pace > before).then_some((head.position + foot, (heading * DVec3::NEG_Z).as_vec3()));
        (self.stride, self.seconds) =
            ((self.stride.0 + moved.length(), velocity.length().into()), self.seconds + seconds);
        let buffet = 1.0 + 0.35 * (2.3 * self.seconds).sin() + 0.2 * (5.9 * self.seconds).sin();
        let felt = (wind * buffet - velocity).with_y(0.0);
        let change = if self.umbrella_open { (felt.length() / BREAKING_WIND).powi(2) - 0.05 } else { -0.1 };
        self.strain = (self.strain + change * seconds).clamp(0.0, 1.0);
        self.umbrella_open &= self.strain < 1.0;
        self.spread = (self.spread + if self.umbrella_open { 4.0 } else { -4.0 } * seconds).clamp(0.0, 1.0);
        // A spring, in steps short enough to be stable.
        let ticks = (seconds * 120.0).ceil();
        for _ in 0..ticks as u32 {
            let (lean, rate) = &mut self.lean;
            *rate += (60.0 * (0.035 * felt - *lean) - 6.0 * *rate) * seconds / ticks;
            *lean += *rate * seconds / ticks;
        }
    }

    /// What the last step's footfall does to the water and the snow, if there was one.
    pub fn tread(&self) -> Option<Disturbance> {
        // A landing foot slides a little, which is what turns its print.
        const SLIDE: f32 = 0.2;
        let stamp = Vec3::NEG_Y * (0.8 + 0.3 * self.stride.1 as f32);
        self.footfall.map(|(foot, toes)| Disturbance::new(foot, stamp + SLIDE * toes, 0.07))
    }

    /// Poses the player's nodes, and hides unused ones under the ground. Returns a point just above the parcel.
    pub fn pose(&self, level: &mut Level, head: CameraPose, figure_shows: bool, carrying: bool) -> DVec3 {
        let feet = head.position - DVec3::Y * EYE_HEIGHT;
        let body = DAffine3::from_rotation_translation(DQuat::from_rotation_y(head.yaw.into()), feet);
        let parcel = body * DAffine3::from_translation(dvec3(0.0, 1.15, -0.42));
        let Some(player) = level.player_nodes() else { return parcel.translation };
        let tilt = Quat::from_rotation_arc(Vec3::Y, (Vec3::Y + self.lean.0).normalize()).as_dquat().normalize();
        let width = 0.06 + 0.94 * f64::from(self.spread);
        let hand = body.transform_point3(dvec3(0.2, 1.2, -0.3));
        let umbrella = DAffine3::from_scale_rotation_translation(dvec3(width, 1.0, width), tilt, hand);
        let swing = (self.stride.0 * 3.2).sin() * (self.stride.1 / 5.0).min(0.7);
        let leg = |side: f64| {
            let hip = dvec3(0.1 * side, 0.9, 0.0);
            body * DAffine3::from_rotation_translation(DQuat::from_rotation_x(side * swing), hip)
        };
        for (node, place, shows) in [
            (player.coat, body, figure_shows),
            (player.legs[0], leg(-1.0), figure_shows),
            (player.legs[1], leg(1.0), figure_shows),
            (player.parcel, parcel, carrying),
            (player.umbrella, umbrella, self.spread > 0.0),
        ] {
            let placed = &mut level.scene.nodes[node].world_from_model;
            if shows {
                *placed = place;
            } else {
                placed.translation.y = -20.0;
            }
        }
        parcel.translation + DVec3::Y * 0.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_umbrella_lasts_in_a_breeze_and_folds_in_a_gale() {
        let after = |wind: f32| {
            let mut courier = Courier::default();
            courier.toggle_umbrella();
            (0..40).for_each(|_| {
                courier.advance(CameraPose { position: DVec3::ZERO, yaw: 0.0, pitch: 0.0 }, Vec3::X * wind, 0.25)
            });
            (courier.umbrella_open, courier.lean.0.x > 0.0)
        };
        assert_eq!([after(2.0), after(9.0)], [(true, true), (false, true)]);
    }

    #[test]
    fn feet_land_on_each_side_in_turn_and_point_ahead() {
        let mut courier = Courier::default();
        let walk = |step: u32| {
            let head = dvec3(0.1 * f64::from(step), EYE_HEIGHT, 0.0);
            courier.advance(CameraPose::looking_at(head, head + DVec3::X), Vec3::ZERO, 0.05);
            courier.tread()
        };
        let feet = Vec::from_iter((0..45).filter_map(walk));
        assert_eq!(Vec::from_iter(feet.iter().map(|foot| (10.0 * foot.position.z).round())), [-1.0, 1.0, -1.0, 1.0]);
        for Disturbance { position, velocity, .. } in feet {
            assert!(position.y.abs() < 1e-6 && velocity.y < 0.0 && velocity.x > 0.0 && velocity.z.abs() < 1e-4);
        }
    }
}

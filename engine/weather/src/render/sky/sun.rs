//! Where the sun is.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::frame::settings::SkySettings;

/// The tilt of the Earth's axis, in degrees.
const OBLIQUITY: f32 = 23.44;
/// The day of the March equinox.
const EQUINOX: f32 = 80.0;

/// The direction towards the sun, with Y up. It assumes a circular orbit, which is right to within two degrees.
pub fn direction(sky: &SkySettings) -> Vec3 {
    let declination = (OBLIQUITY.to_radians().sin() * (TAU * (sky.day - EQUINOX) / 365.25).sin()).asin();
    // The celestial pole is in the north, at an elevation equal to the latitude, and the sky turns westwards about it.
    let pole = Quat::from_rotation_x(sky.latitude.to_radians()) * Vec3::NEG_Z;
    let noon = Quat::from_rotation_x(sky.latitude.to_radians() - declination) * Vec3::Y;
    let turned = Quat::from_axis_angle(pole, -TAU * (sky.time_of_day - 12.0) / 24.0) * noon;
    Quat::from_rotation_y(-sky.north.to_radians()) * turned
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time_of_day: f32, day: f32, latitude: f32, north: f32) -> Vec3 {
        direction(&SkySettings { time_of_day, day, latitude, north, ..SkySettings::default() })
    }

    #[test]
    fn the_sun_keeps_the_almanac() {
        assert!(at(6.0, 80.0, 52.0, 0.0).abs_diff_eq(Vec3::X, 1e-5), "it rises due east at the equinox");
        assert!(at(18.0, 80.0, -30.0, 90.0).abs_diff_eq(Vec3::NEG_Z, 1e-5), "with north along +X, west is −Z");
        let midsummer = at(12.0, 172.0, 51.5, 0.0);
        assert!((midsummer.y.asin().to_degrees() - 61.9).abs() < 0.1 && midsummer.z > 0.0, "London's noon");
        assert!(at(0.0, 172.0, 70.0, 0.0).y > 0.0 && at(12.0, 355.0, 70.0, 0.0).y < 0.0, "polar day and night");
    }
}

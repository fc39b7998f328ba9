//! Gusts. They depend on nothing but the time, the place and the seed, so they are the same at any frame rate.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};
use pluvia_shaders::include::wind::PLUVIA_GUSTS;

use crate::frame::{Settings, StepContext};

/// Angular frequencies of the gusts that are the same everywhere, in radians a second, with their weights. No two share a
/// period. A local wind has only the first, since the others are smaller than a view and travel through it as `WAVES`.
const GUSTS: [(f64, f64); 4] = [(0.21, 0.4), (0.57, 0.3), (1.31, 0.2), (2.93, 0.1)];
/// Gusts across the wind are this share of the size of those along it.
const VEERING: f32 = 0.4;
/// The wavelengths in metres, the bearings in radians and the weights of the gusts that travel.
const WAVES: [(f64, f64, f32); PLUVIA_GUSTS as usize] =
    [(47.0, 0.7, 0.3), (31.0, 2.4, 0.25), (17.0, 4.5, 0.17), (11.0, 3.2, 0.12)];

/// The wind far from everything, in the middle of a step.
pub fn far_wind(&StepContext { settings, time, seconds, seed, .. }: &StepContext<'_>) -> Vec3 {
    let (time, mean) = (time - f64::from(seconds) / 2.0, settings.rain.wind);
    let gusts = &GUSTS[..if settings.wind.local { 1 } else { GUSTS.len() }];
    let wave =
        |phase: f64| gusts.iter().map(|(rate, weight)| weight * (rate * (time + phase)).sin()).sum::<f64>() as f32;
    let phase = f64::from(seed.wrapping_mul(0x9e37_79b9) >> 16);
    mean + settings.rain.gustiness * (mean * wave(phase) + mean.cross(Vec3::Y) * VEERING * wave(phase + 517.0))
}

/// `PluviaWind::gusts`. The mean wind carries them along unchanged (Taylor's frozen turbulence), and `origin` is where
/// that of scene space is among them.
pub fn waves(settings: &Settings, origin: DVec3) -> [Vec4; PLUVIA_GUSTS as usize] {
    let gustiness = settings.rain.gustiness * f32::from(settings.wind.local && settings.rain.wind != Vec3::ZERO);
    WAVES.map(|(length, bearing, weight)| {
        let vector = DVec2::from_angle(bearing) * TAU / length;
        vector.extend((vector.dot(origin.xz()) + bearing) % TAU).as_vec3().extend(weight * gustiness)
    })
}

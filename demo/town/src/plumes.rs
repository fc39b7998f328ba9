//! Procedural flame and smoke. Each is a plume that is distorted by rising noise, and loops seamlessly.

use glam::{IVec3, Vec3, Vec4, Vec4Swizzles, vec3};

use crate::noise::{random, smoothstep};

/// Cells along the side of the noise, which tiles.
const PERIOD: i32 = 8;

pub struct Noise(Vec<Vec4>);

impl Noise {
    pub fn new() -> Self {
        Self((0..PERIOD.pow(3)).map(|index| random(index, 77) - 0.5).collect())
    }

    /// Four channels of smooth noise, centred on zero.
    fn at(&self, point: Vec3) -> Vec4 {
        let (cell, t) = (point.floor().as_ivec3(), point.fract_gl());
        let t = t * t * (3.0 - 2.0 * t);
        let corner = |x, y, z| {
            self.0[((cell + IVec3::new(x, y, z)) & (PERIOD - 1)).dot(IVec3::new(1, PERIOD, PERIOD * PERIOD)) as usize]
        };
        let row = |y, z| corner(0, y, z).lerp(corner(1, y, z), t.x);
        row(0, 0).lerp(row(1, 0), t.y).lerp(row(0, 1).lerp(row(1, 1), t.y), t.z)
    }

    /// Three octaves, each domain-warped by the one before. As `turn` goes from 0 to 1, each scrolls up by whole
    /// periods, so the result loops.
    fn turbulence(&self, point: Vec3, turn: f32, speed: f32) -> Vec4 {
        let risen = point - Vec3::Y * (turn * speed * PERIOD as f32);
        let large = self.at(risen);
        let middling = self.at(2.0 * risen + 1.2 * large.xyz() + Vec3::X * (turn * PERIOD as f32));
        large
            + 0.55 * middling
            + 0.3 * self.at(4.0 * risen.with_y(risen.y - turn * PERIOD as f32 / 4.0) + 1.5 * middling.xyz() + 3.3)
    }
}

/// Smoke and flame density at an offset from the coals, in metres.
pub fn fire(noise: &Noise, at: Vec3, turn: f32) -> [f32; 2] {
    let warp = noise.turbulence(vec3(8.0 * at.x, 6.5 * (at.y + 0.1).powf(0.7), 8.0 * at.z), turn, 2.0);
    let off = (at + (0.05 + 0.3 * at.y.min(0.7)) * warp.xyz()).with_y(0.0).length();
    // Fuel runs out with height, and burns in a sheet where it meets the air.
    let fuel = 1.0 - (off / 0.25).powi(2) - 1.15 * at.y + (0.35 + 1.3 * at.y) * warp.w * smoothstep(1.25, 0.8, at.y);
    let sheet = smoothstep(0.0, 0.1, fuel) * (1.0 - 0.72 * smoothstep(0.12, 0.5, fuel));
    let flame = sheet * smoothstep(0.0, 0.08, at.y) * (1.25 - at.y).max(0.0);
    let above_flame = smoothstep(0.55, 1.0, at.y) * smoothstep(1.7, 1.1, at.y);
    let smoke = above_flame * smoothstep(0.24, 0.03, off) * smoothstep(-0.1, 0.45, -warp.w);
    [smoke, flame]
}

/// The same from a chimney pot, in a breeze along x.
pub fn smoke(noise: &Noise, at: Vec3, turn: f32) -> [f32; 2] {
    let (height, width) = (at.y.max(0.0), 0.13 + 0.2 * at.y.max(0.0));
    let aside = (at - Vec3::X * 0.075 * height * height).with_y(0.0) / width;
    if aside.length() > 1.9 {
        return [0.0; 2];
    }
    // Puffs grow as they rise, so the noise is spaced by the plume's own width.
    let warp = noise.turbulence(1.1 * aside + Vec3::Y * (5.5 * (width / 0.13).ln()), turn, 1.0);
    let body = 1.0 - (aside + 1.1 * smoothstep(0.0, 1.0, height) * warp.xyz().with_y(0.0)).length() + 0.9 * warp.w;
    let shape = smoothstep(0.0, 0.55, body) * smoothstep(1.9, 1.4, aside.length()) * smoothstep(6.0, 2.0, height);
    [shape * 0.3 / (0.17 + width), 0.0]
}

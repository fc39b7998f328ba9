//! The town's flame and smoke. Each is a plume that is bent and torn by rising noise, and loops with no seam.

use std::io::Cursor;

use glam::{DAffine3, DQuat, DVec3, IVec3, Vec3, Vec4, Vec4Swizzles, dvec3, vec3};
use pluvia::assets::volume::{Frame, Header, Quality, Role, VolumeFile, Voxels, Writer};
use pluvia::{Clip, Result, Volume};
use rayon::prelude::*;

use crate::noise::{random, step};

/// Cells along the side of the noise, which tiles.
const PERIOD: i32 = 8;
/// The chimneys nearest these places smoke, unless the town is to be cheap, when only the first does.
const SMOKING: [DVec3; 6] = [
    dvec3(9.0, 12.0, -22.0),
    dvec3(-42.0, 12.0, -28.0),
    dvec3(-42.0, 12.0, -55.0),
    dvec3(9.0, 12.0, -45.0),
    dvec3(9.0, 12.0, -4.0),
    dvec3(-42.0, 12.0, -5.0),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Hearth {
    Brazier,
    Chimney,
}

struct Noise(Vec<Vec4>);

impl Noise {
    fn new() -> Self {
        Self((0..PERIOD.pow(3)).map(|index| random(index, 77) - 0.5).collect())
    }

    /// Four smooth numbers about zero.
    fn at(&self, point: Vec3) -> Vec4 {
        let (cell, t) = (point.floor().as_ivec3(), point.fract_gl());
        let t = t * t * (3.0 - 2.0 * t);
        let corner = |x, y, z| {
            self.0[((cell + IVec3::new(x, y, z)) & (PERIOD - 1)).dot(IVec3::new(1, PERIOD, PERIOD * PERIOD)) as usize]
        };
        let row = |y, z| corner(0, y, z).lerp(corner(1, y, z), t.x);
        row(0, 0).lerp(row(1, 0), t.y).lerp(row(0, 1).lerp(row(1, 1), t.y), t.z)
    }

    /// Three octaves, each pushed about by the one before. Over a `turn` from 0 to 1, each rises by whole periods.
    fn churn(&self, point: Vec3, turn: f32, speed: f32) -> Vec4 {
        let risen = point - Vec3::Y * (turn * speed * PERIOD as f32);
        let large = self.at(risen);
        let middling = self.at(2.0 * risen + 1.2 * large.xyz() + Vec3::X * (turn * PERIOD as f32));
        large
            + 0.55 * middling
            + 0.3 * self.at(4.0 * risen.with_y(risen.y - turn * PERIOD as f32 / 4.0) + 1.5 * middling.xyz() + 3.3)
    }
}

/// Smoke and flame at some metres from the coals.
fn fire(noise: &Noise, at: Vec3, turn: f32) -> [f32; 2] {
    let stir = noise.churn(vec3(8.0 * at.x, 6.5 * (at.y + 0.1).powf(0.7), 8.0 * at.z), turn, 2.0);
    let off = (at + (0.05 + 0.3 * at.y.min(0.7)) * stir.xyz()).with_y(0.0).length();
    // Fuel runs out with height, and burns in a sheet where it meets the air.
    let fuel = 1.0 - (off / 0.25).powi(2) - 1.15 * at.y + (0.35 + 1.3 * at.y) * stir.w * step(1.25, 0.8, at.y);
    let flame =
        step(0.0, 0.1, fuel) * (1.0 - 0.72 * step(0.12, 0.5, fuel)) * step(0.0, 0.08, at.y) * (1.25 - at.y).max(0.0);
    let smoke = step(0.55, 1.0, at.y) * step(1.7, 1.1, at.y) * step(0.24, 0.03, off) * step(-0.1, 0.45, -stir.w);
    [smoke, flame]
}

/// The same from a chimney pot, in a breeze along x.
fn smoke(noise: &Noise, at: Vec3, turn: f32) -> [f32; 2] {
    let (height, width) = (at.y.max(0.0), 0.13 + 0.2 * at.y.max(0.0));
    let aside = (at - Vec3::X * 0.075 * height * height).with_y(0.0) / width;
    if aside.length() > 1.9 {
        return [0.0; 2];
    }
    // Puffs grow as they rise, so the noise is spaced by the plume's own width.
    let stir = noise.churn(1.1 * aside + Vec3::Y * (5.5 * (width / 0.13).ln()), turn, 1.0);
    let body = 1.0 - (aside + 1.1 * step(0.0, 1.0, height) * stir.xyz().with_y(0.0)).length() + 0.9 * stir.w;
    [step(0.0, 0.55, body) * step(1.9, 1.4, aside.length()) * step(6.0, 2.0, height) * 0.3 / (0.17 + width), 0.0]
}

struct Recipe {
    name: &'static str,
    plume: fn(&Noise, Vec3, f32) -> [f32; 2],
    /// Its box, its voxels' size in metres, its frames, and the seconds that they last.
    corners: [Vec3; 2],
    voxel: f32,
    frames: u32,
    seconds: f64,
}

impl Recipe {
    fn make(&self, noise: &Noise, is_cheap: bool) -> Result<VolumeFile> {
        let (voxel, frames) = if is_cheap { (2.0 * self.voxel, self.frames / 2) } else { (self.voxel, self.frames) };
        let [first, last] = self.corners.map(|corner| (corner / voxel).round().as_ivec3());
        let frame = |frame: u32| {
            let mut grids: [Voxels; 3] = Default::default();
            let rows = (first.z..last.z).flat_map(|z| (first.y..last.y).map(move |y| (y, z)));
            for at in rows.flat_map(|(y, z)| (first.x..last.x).map(move |x| IVec3::new(x, y, z))) {
                let values = (self.plume)(noise, at.as_vec3() * voxel, frame as f32 / frames as f32);
                grids
                    .iter_mut()
                    .zip(values)
                    .filter(|(_, value)| *value > 1e-3)
                    .for_each(|(grid, value)| grid.set(at, value));
            }
            Frame::from(grids)
        };
        let (mut header, mut bytes) = (Header::new(f64::from(frames) / self.seconds), vec![]);
        for role in [Role::Density, Role::Flame] {
            header = header.with_grid(role, role.name(), DAffine3::from_scale(DVec3::splat(voxel.into())));
        }
        header.creator = "Pluvia".into();
        let written = Writer::new(&mut bytes, header, Quality::Standard).and_then(|mut writer| {
            writer.write((0..frames).into_par_iter().map(frame).collect())?;
            writer.finish()
        });
        written.expect("the recipes are valid, and memory takes any write");
        Ok(VolumeFile::from_reader(self.name, Cursor::new(bytes))?)
    }
}

const FIRE: Recipe = Recipe {
    name: "brazier.pvol",
    plume: fire,
    corners: [vec3(-0.35, 0.0, -0.35), vec3(0.35, 1.7, 0.35)],
    voxel: 0.022,
    frames: 64,
    seconds: 2.4,
};
const SMOKE: Recipe = Recipe {
    name: "chimney.pvol",
    plume: smoke,
    corners: [vec3(-0.8, 0.0, -2.1), vec3(4.8, 6.0, 2.1)],
    voxel: 0.11,
    frames: 48,
    seconds: 5.0,
};

/// A volume for the brazier, and for a few of the chimneys.
pub fn light(hearths: &[(Hearth, DVec3)], is_cheap: bool) -> Result<Vec<Volume>> {
    let (noise, of) =
        (Noise::new(), |kind| hearths.iter().filter(move |hearth| hearth.0 == kind).map(|hearth| hearth.1));
    let (fire, smoke) = (FIRE.make(&noise, is_cheap)?, SMOKE.make(&noise, is_cheap)?);
    let brazier = |at| {
        let mut volume = Volume::new(fire.clone(), DAffine3::from_translation(at));
        (volume.keep_origin, volume.priority, volume.flame_lights) = (true, 1, 1);
        let material = &mut volume.material;
        (material.density, material.colour, material.fire, material.glow) =
            (4.0, Vec3::splat(0.35), 1.0, Vec3::splat(8.0));
        volume
    };
    let chimney = |(index, near): (u8, DVec3)| {
        let at = of(Hearth::Chimney).min_by(|a, b| a.distance(near).total_cmp(&b.distance(near)))?;
        let (size, turn) =
            (DVec3::splat(1.0 + 0.2 * f64::from(index % 3)), DQuat::from_rotation_y(-0.6 + 0.1 * f64::from(index % 2)));
        let mut volume = Volume::new(smoke.clone(), DAffine3::from_scale_rotation_translation(size, turn, at));
        // So that no two puff together.
        let mut clip = Clip::new(-0.83 * f64::from(index), f64::INFINITY);
        (clip.looping, clip.speed) = (true, 1.0 - 0.04 * f64::from(index));
        (volume.keep_origin, volume.clips, volume.material.colour, volume.material.density) =
            (true, vec![clip], Vec3::splat(0.8), 30.0);
        Some(volume)
    };
    let chimneys = (0..).zip(SMOKING).take(if is_cheap { 1 } else { SMOKING.len() }).filter_map(chimney);
    Ok(of(Hearth::Brazier).map(brazier).chain(chimneys).collect())
}

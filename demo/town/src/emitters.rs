//! The town's flame and smoke, as volumes over its braziers and its chimneys, and the braziers' heat.

use std::io::Cursor;

use glam::{DAffine3, DQuat, DVec3, IVec3, Vec3, dvec3, vec3};
use pluvia::{Clip, Heater, Result, Volume};
use pluvia_assets::volume::{Frame, Header, Quality, Role, VolumeFile, Voxels, Writer};
use rayon::prelude::*;

use crate::plumes::{Noise, fire, smoke};

/// The chimneys nearest to these points emit smoke. At low quality, only the first does.
const SMOKING: [DVec3; 6] = [
    dvec3(9.0, 12.0, -22.0),
    dvec3(-42.0, 12.0, -28.0),
    dvec3(-42.0, 12.0, -55.0),
    dvec3(9.0, 12.0, -45.0),
    dvec3(9.0, 12.0, -4.0),
    dvec3(-42.0, 12.0, -5.0),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Emitter {
    Brazier,
    Chimney,
}

struct VolumeDesc {
    name: &'static str,
    plume: fn(&Noise, Vec3, f32) -> [f32; 2],
    /// Its bounds, its voxel size in metres, its number of frames, and their duration in seconds.
    corners: [Vec3; 2],
    voxel: f32,
    frames: u32,
    seconds: f64,
}

impl VolumeDesc {
    fn make(&self, noise: &Noise, is_cheap: bool) -> Result<VolumeFile> {
        let (voxel, frames) = if is_cheap { (2.0 * self.voxel, self.frames / 2) } else { (self.voxel, self.frames) };
        let [first, last] = self.corners.map(|corner| (corner / voxel).round().as_ivec3());
        let frame = |frame: u32| {
            let mut grids: [Voxels; 3] = Default::default();
            let rows = (first.z..last.z).flat_map(|z| (first.y..last.y).map(move |y| (y, z)));
            for at in rows.flat_map(|(y, z)| (first.x..last.x).map(move |x| IVec3::new(x, y, z))) {
                let values = (self.plume)(noise, at.as_vec3() * voxel, frame as f32 / frames as f32);
                for (grid, value) in grids.iter_mut().zip(values).filter(|(_, value)| *value > 1e-3) {
                    grid.set(at, value);
                }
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
        written.expect("the descriptions are valid, and memory takes any write");
        Ok(VolumeFile::from_reader(self.name, Cursor::new(bytes))?)
    }
}

const FIRE: VolumeDesc = VolumeDesc {
    name: "brazier.pvol",
    plume: fire,
    corners: [vec3(-0.35, 0.0, -0.35), vec3(0.35, 1.7, 0.35)],
    voxel: 0.022,
    frames: 64,
    seconds: 2.4,
};
const SMOKE: VolumeDesc = VolumeDesc {
    name: "chimney.pvol",
    plume: smoke,
    corners: [vec3(-0.8, 0.0, -2.1), vec3(4.8, 6.0, 2.1)],
    voxel: 0.11,
    frames: 48,
    seconds: 5.0,
};

/// A heater for each brazier, which keeps a ring of the quay bare of snow.
pub fn heaters(emitters: &[(Emitter, DVec3)]) -> Vec<Heater> {
    const RADIUS: f32 = 2.2;
    const WATTS: f32 = 20_000.0;
    let braziers = emitters.iter().filter(|emitter| emitter.0 == Emitter::Brazier);
    braziers.map(|&(_, at)| Heater::new(at, RADIUS, WATTS)).collect()
}

/// A volume for each brazier, and for a few of the chimneys.
pub fn volumes(emitters: &[(Emitter, DVec3)], is_cheap: bool) -> Result<Vec<Volume>> {
    let (noise, of) =
        (Noise::new(), |kind| emitters.iter().filter(move |emitter| emitter.0 == kind).map(|emitter| emitter.1));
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
        let at = of(Emitter::Chimney).min_by(|a, b| a.distance(near).total_cmp(&b.distance(near)))?;
        let (size, turn) =
            (DVec3::splat(1.0 + 0.2 * f64::from(index % 3)), DQuat::from_rotation_y(-0.6 + 0.1 * f64::from(index % 2)));
        let mut volume = Volume::new(smoke.clone(), DAffine3::from_scale_rotation_translation(size, turn, at));
        // Offset in time, so that no two chimneys puff together.
        let mut clip = Clip::new(-0.83 * f64::from(index), f64::INFINITY);
        (clip.looping, clip.speed) = (true, 1.0 - 0.04 * f64::from(index));
        (volume.keep_origin, volume.clips, volume.material.colour, volume.material.density) =
            (true, vec![clip], Vec3::splat(0.8), 30.0);
        Some(volume)
    };
    let chimneys = (0..).zip(SMOKING).take(if is_cheap { 1 } else { SMOKING.len() }).filter_map(chimney);
    Ok(of(Emitter::Brazier).map(brazier).chain(chimneys).collect())
}

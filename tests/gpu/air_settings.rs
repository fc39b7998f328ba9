//! Each setting of the sky, the clouds, the fog and the water changes the picture, and none can break it.

use glam::{DVec3, Vec3, dvec3};
use pluvia::{Light, Settings};
use pluvia_gpu::Device;

use crate::oracle;
use crate::picture::{Picture, Shot};
use crate::rig::{ENVIRONMENT, Rig};
use crate::shapes::{block, sheet};

crate::tests![air_settings, extreme_air_settings];

const NIGHT: &str = "sky.time_of_day=0; sky.night=[9000, 9000, 9000]; clouds.coverage=0; fog.density=0";
const RAINING: &str =
    "rain.intensity=30; wet.enabled=true; cover.near_resolution=32; cover.far_distance=0; cover.rays=1";
const STRIKING: &str = "lightning.rate=60; lightning.distance=900";
const HIGH_UP: &str = "rain.intensity=30; drops.visible=true; sky.ground_level=-9000";
const WINDY: &str = "rain.wind=[20, 0, 0]";

/// The change, and what else it needs. Rows that need the same are together.
pub const ROWS: &[(&str, &str)] = &[
    ("sky.enabled=false", ""),
    ("sky.time_of_day=16", ""),
    ("sky.day=120", ""),
    ("sky.latitude=20", ""),
    ("sky.north=0", ""),
    ("sky.ground_level=-900", ""),
    ("sky.ground_colour=[1, 1, 1]", ""),
    ("sky.planet_radius=200", ""),
    ("sky.height=10", ""),
    ("sky.gas=[30, 13, 5]", ""),
    ("sky.gas_height=20", ""),
    ("sky.haze=80", ""),
    ("sky.haze_height=8", ""),
    ("sky.haze_forwardness=0", ""),
    ("sky.ozone=[9, 9, 0]", ""),
    ("clouds.enabled=false", ""),
    ("clouds.coverage=0.9", ""),
    ("clouds.storminess=1", ""),
    ("clouds.base=500", ""),
    ("clouds.thickness=400", ""),
    ("clouds.density=0.002", ""),
    ("clouds.size=900", ""),
    ("clouds.detail=0", ""),
    ("clouds.colour=[1, 0, 0]", ""),
    ("clouds.shafts=300", ""),
    ("clouds.cell=8", ""),
    ("clouds.steps=8", ""),
    ("fog.enabled=false", ""),
    ("fog.density=0.03", ""),
    ("fog.base=60", ""),
    ("fog.falloff=300", ""),
    ("fog.colour=[1, 0, 0]", ""),
    ("fog.forwardness=0", ""),
    ("fog.lamps=100", ""),
    ("fog.blur=0", ""),
    ("fog.blur_angle=5", ""),
    ("fog.cell=32", ""),
    ("fog.slices=16", ""),
    ("water.enabled=false", ""),
    ("water.wave_height=0.02", ""),
    ("water.wave_length=9", ""),
    ("water.chop=0.2", ""),
    ("water.roughness=0.6", ""),
    ("water.extinction=[9, 9, 9]", ""),
    ("water.colour=[1, 0, 0]", ""),
    ("water.refraction=0", ""),
    ("water.caustics=0", ""),
    ("water.foam=2", ""),
    ("water.reflection_steps=0", ""),
    ("water.port=2", ""),
    ("weather.severity=0.8", ""),
    ("sky.sun_size=20", "clouds.coverage=0"),
    ("sky.night=[0, 0, 9000]", NIGHT),
    ("sky.stars=100", NIGHT),
    ("clouds.speed=1000", WINDY),
    ("water.wind_gain=0", WINDY),
    ("fog.rain_haze=9", RAINING),
    ("water.rings=2", RAINING),
    ("clouds.dry_above=false", HIGH_UP),
    ("lightning.rate=0", STRIKING),
    ("lightning.brightness=9", STRIKING),
    ("lightning.distance=9000", STRIKING),
];

/// A low eye over shallow water, with a wall, a lamp and the afternoon sun ahead.
fn shore(device: &Device, settings: &str, seconds: f32) -> (Rig, Shot) {
    let base = "rain.intensity=0; wet.enabled=false; drops.visible=false; splashes.enabled=false; mist.enabled=false; \
                ripples.enabled=false; sky.north=90; sky.time_of_day=17; clouds.coverage=0.6; fog.density=0.002; \
                water.wave_height=0.15; aquarium.resolution=32";
    let mut rig = Rig::new(device, &format!("{ENVIRONMENT}; {base}; {settings}"));
    rig.add_water(sheet([-900.0; 2], [900.0; 2], 0.0));
    let solids = [block([-9.0, -1.0, -6.0], [-1.0, 1.0, -5.0]), sheet([-9.0; 2], [9.0; 2], -0.5)];
    let mut shot = Shot::new(DVec3::Y * 0.5, dvec3(0.0, 0.5, -1.0)).occluded_by(&oracle::triangles(&solids));
    shot.paint(|_, [x, y]| Vec3::splat(((x / 4 + y / 4) % 2) as f32));
    shot.lights.push(Light::new(dvec3(1.0, 1.0, -4.0), Vec3::splat(3.0), 9.0));
    (shot.lighting.sun, shot.lighting.sun_direction) = (Vec3::splat(10.0), rig.world.sun_direction());
    if seconds > 0.0 {
        rig.step(0.0);
        shot.take(&mut rig);
        rig.run(seconds, 4);
    }
    (rig, shot)
}

fn take(rig: &mut Rig, shot: &mut Shot) -> Picture {
    rig.cut();
    shot.lighting.sun_direction = rig.world.sun_direction();
    shot.take(rig)
}

fn air_settings(device: &Device) {
    let mut faults = vec![];
    for rows in ROWS.chunk_by(|a, b| a.1 == b.1) {
        // Only some need time to pass, and with it a world of their own.
        let (needs, seconds) = (rows[0].1, if [WINDY, RAINING, STRIKING].contains(&rows[0].1) { 1.0 } else { 0.0 });
        let (mut rig, mut shot) = shore(device, needs, seconds);
        let (settings, before) = (rig.world.settings().clone(), take(&mut rig, &mut shot));
        for (change, _) in rows {
            if seconds > 0.0 {
                (rig, shot) = shore(device, &format!("{needs}; {change}"), seconds);
            } else {
                rig.world.set_settings(settings.clone()).unwrap();
                rig.set(change);
            }
            let after = take(&mut rig, &mut shot);
            let differs = |(a, b): &(&Vec3, &Vec3)| (*a - *b).abs().cmpgt(0.01 * a.max(**b)).any();
            let changed = before.0.iter().zip(&after.0).filter(differs).count();
            if changed < 60 {
                faults.push(format!("{change} changes {changed} pixels"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Taking a picture asserts that it is finite.
fn extreme_air_settings(device: &Device) {
    let ((mut rig, _), mut random) = (shore(device, "", 0.0), fastrand::Rng::with_seed(8));
    let usual = rig.world.settings().clone();
    let is_of_air = |key: &str| ROWS.iter().any(|row| row.0.starts_with(key)) && !key.starts_with("weather");
    for round in 0..40 {
        let mut settings = usual.clone();
        for setting in Settings::describe().iter().filter(|setting| is_of_air(setting.key())) {
            let Some(range) = setting.range().filter(|_| random.u8(..4) == 0) else { continue };
            let end = if random.bool() || setting.key().ends_with("cell") { range.end() } else { range.start() };
            let single = settings.set(setting.key(), &end.to_string());
            single.or_else(|_| settings.set(setting.key(), &format!("[{end}, {end}, {end}]"))).unwrap();
        }
        rig.world.set_settings(settings).unwrap();
        let eye = DVec3::Y * [0.0, -3.0, 1.5, 2000.0, 3e5, 4e7, -2e4][round % 7];
        let mut shot = Shot::new(eye, eye + dvec3(1e-3, [0.0, 1.0, -1e3, 1e3, -0.4][round % 5], -1.0));
        shot.lighting.sun = Vec3::splat([1e5, 0.0, 1.0][round % 3]);
        let picture = take(&mut rig, &mut shot);
        assert!(picture.0.iter().all(|pixel| pixel.min_element() >= 0.0), "round {round} has negative light");
    }
}

//! Smoke and fire: playback, ray marching, lighting and sorting.

use std::io::Cursor;

use glam::{DAffine3, DVec3, Vec3, dvec3};
use pluvia::{Clip, Light, Standing, Volume, VolumeId, VolumeMaterial, WaterMode};
use pluvia_assets::volume::{Role, VolumeFile};
use pluvia_gpu::Device;

use crate::picture::{Pane, Picture, Shot};
use crate::rig::{CALM, Rig, assert_near};
use crate::shapes::{sheet, volume_file};

crate::tests![
    transmittance_matches_a_march_on_the_cpu,
    a_seek_equals_playing_to_that_frame,
    overlap_does_not_depend_on_order,
    clips_and_damage_decide_what_shows,
    fire_lights_smoke_and_gives_lights,
    a_files_offset_moves_it_whatever_its_pivot,
    smoke_sorts_with_glass_and_is_cut_at_the_water,
    flame_lights_follow_the_sequences_time,
    a_prewarmed_volume_is_read_before_its_clip,
    volume_settings,
];

pub const ROWS: &[&str] = &[
    "volumes.enabled=false",
    "volumes.cell=4",
    "volumes.step=16",
    "volumes.steps=8",
    "volumes.history=0",
    "volumes.cross_shadows=false",
    "volumes.proxy=preview",
    "volumes.proxy=bricks",
    "volumes.proxy=bounds",
    "volumes.full_in_play=true",
    "volumes.budget_mib=1",
];

/// The density of a lumpy ball, 1 m in radius, which changes from frame to frame.
fn puff(at: Vec3, frame: i32) -> f32 {
    (1.0 - at.length()).max(0.0) * (1.0 + 0.6 * (5.0 * at.x + frame as f32).sin() * (4.0 * at.y).cos())
}

/// Twelve frames at 8 a second, with smoke, flame or both.
pub fn bytes([smoke, flame]: [bool; 2]) -> Vec<u8> {
    let roles = &Role::ALL[usize::from(!smoke)..if flame { 3 } else { 1 }];
    volume_file(roles, 0.0625, 16, 12, |voxel, frame| puff(voxel / 16.0, frame))
}

pub fn placed(bytes: Vec<u8>, at: DVec3) -> Volume {
    let mut volume =
        Volume::new(VolumeFile::from_reader("puff.pvol", Cursor::new(bytes)).unwrap(), DAffine3::from_translation(at));
    (volume.keep_origin, volume.material.extinction) = (true, 1.5);
    volume
}

pub fn smoke(at: DVec3) -> Volume {
    placed(bytes([true, false]), at)
}

fn moved(volume: &Volume, at: DVec3) -> Volume {
    let mut volume = volume.clone();
    volume.world_from_volume.translation = at;
    volume
}

fn view() -> Shot {
    Shot::new(DVec3::Z * 3.0, DVec3::ZERO)
}

fn take_after_cut(rig: &mut Rig, shot: &Shot) -> Picture {
    rig.cut();
    shot.take(rig)
}

fn change(rig: &mut Rig, id: VolumeId, change: impl FnOnce(&mut Volume)) {
    let mut volume = rig.world.volume(id).unwrap();
    change(&mut volume);
    rig.world.set_volume(id, volume).unwrap();
}

/// Half way between two frames, across the seams of bricks, and with a wall in the midst of it.
fn transmittance_matches_a_march_on_the_cpu(device: &Device) {
    let mut rig = Rig::dry(device, "volumes.step=0.5; volumes.steps=256; volumes.cell=1; volumes.history=0");
    let id = rig.world.add_volume(smoke(DVec3::ZERO)).unwrap();
    rig.world.seek_volume(id, 2.5 / 8.0).unwrap();
    rig.step(0.0);
    for wall in [9.0, 3.2] {
        let shot = view().facing_a_wall(wall);
        let through = shot.transmittance(&mut rig);
        for pixel in Picture::pixels().step_by(37) {
            let (ray, steps) = (shot.ray(pixel), 600);
            let length = wall / -ray.z / f64::from(steps);
            let places = (0..steps).map(|step| (shot.eye() + ray * length * (f64::from(step) + 0.5)).as_vec3());
            let expected =
                (-1.5 * length as f32 * places.map(|at| (puff(at, 2) + puff(at, 3)) / 2.0).sum::<f32>()).exp();
            assert!(
                (through.at(pixel).x - expected).abs() < 0.02,
                "{pixel:?} lets {} through, not {expected}",
                through.at(pixel).x
            );
        }
    }
}

fn a_seek_equals_playing_to_that_frame(device: &Device) {
    let mut rig = Rig::dry(device, "");
    let id = rig.world.add_volume(placed(bytes([true; 2]), DVec3::ZERO)).unwrap();
    let mut played = vec![];
    for speed in [1.0, -3.0] {
        change(&mut rig, id, |volume| volume.speed = speed);
        for _ in 0..15 {
            rig.step(0.1875);
            let picture = take_after_cut(&mut rig, &view());
            played.push((rig.world.volume_state(id).unwrap().seconds, picture));
        }
    }
    assert!(played[0].1.difference(&played[1].1) > 0.02 && played[14].0 == 15.0 * 0.1875 - 1.5);
    for (seconds, picture) in played.iter().step_by(7) {
        rig.world.discard_gpu_state();
        rig.world.seek_volume(id, *seconds).unwrap();
        assert!(take_after_cut(&mut rig, &view()) == *picture, "at {seconds} s");
    }
}

fn overlap_does_not_depend_on_order(device: &Device) {
    let (mut rig, puff) = (Rig::dry(device, ""), smoke(DVec3::ZERO));
    let ids: Vec<_> = (0..8u8)
        .map(|index| {
            let mut volume = moved(&puff, DVec3::X.rotate_y(index.into()) * 0.5);
            (volume.material.colour, volume.material.extinction) = (Vec3::AXES[usize::from(index) % 3], 0.4);
            rig.world.add_volume(volume).unwrap()
        })
        .collect();
    let [forwards, backwards] = [1, -1].map(|way| {
        (0..).zip(&ids).for_each(|(index, &id)| change(&mut rig, id, |volume| volume.priority = way * index));
        take_after_cut(&mut rig, &view())
    });
    assert!(forwards.difference(&backwards) < 1e-3 && forwards.brightness() > 0.02);

    // Eight are marched together. A ninth is drawn by the fallback, and a pinned one is among the eight even when unseen.
    let mut ninth = moved(&puff, DVec3::X * 1.8);
    ninth.priority = -9;
    let (ninth, unseen) =
        (rig.world.add_volume(ninth).unwrap(), rig.world.add_volume(moved(&puff, DVec3::Z * 9.0)).unwrap());
    let standings = |rig: &Rig| [ids[7], ninth, unseen].map(|id| rig.world.volume_standing(rig.view, id).unwrap());
    assert!(take_after_cut(&mut rig, &view()).at([138, 50]).x > backwards.at([138, 50]).x + 0.1);
    assert_eq!(standings(&rig), [Standing::Joint, Standing::Fallback, Standing::OutOfView]);
    change(&mut rig, unseen, |volume| volume.pinned = true);
    take_after_cut(&mut rig, &view());
    assert_eq!(standings(&rig), [Standing::Fallback, Standing::Fallback, Standing::Joint]);
}

fn clips_and_damage_decide_what_shows(device: &Device) {
    let (mut rig, mut damaged) = (Rig::dry(device, ""), bytes([true, false]));
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    let (mut volume, mut clip) = (placed(damaged, DVec3::ZERO), Clip::new(10.0, 1.0));
    (clip.clip_in, clip.speed, clip.looping) = (0.25, 2.0, true);
    volume.clips = vec![clip];
    let id = rig.world.add_volume(volume).unwrap();
    let at = |rig: &mut Rig, seconds| {
        rig.world.set_timeline(seconds).unwrap();
        let (shows, state) = (take_after_cut(rig, &view()).brightness() > 0.0, rig.world.volume_state(id).unwrap());
        assert_eq!(shows, state.frame.is_some());
        (state.frame, state.fault.is_some_and(|fault| fault.contains("puff.pvol")), state.ram_bytes > 0)
    };
    assert_eq!(
        [10.0, 10.375, 10.5, 10.75].map(|seconds| at(&mut rig, seconds)),
        [(Some(2), false, true), (None, true, true), (Some(10), false, true), (Some(2), false, true)]
    );
    assert_eq!(at(&mut rig, 12.0), (None, false, false));
    assert!(device.memory_use().iter().all(|used| used.subsystem != "volumes"));
    change(&mut rig, id, |volume| volume.holds = true);
    assert_eq!(at(&mut rig, 0.0).0, Some(2));
}

fn fire_lights_smoke_and_gives_lights(device: &Device) {
    let (mut rig, mut fire) = (Rig::dry(device, ""), placed(bytes([false, true]), DVec3::X * -2.0));
    let mut shot = Shot::new(DVec3::Z * 40.0, DVec3::ZERO).orthographic(8.0).unlit();
    (fire.flame_lights, fire.material.soot) = (2, 0.0);
    let id = rig.world.add_volume(fire).unwrap();
    let (alone, lights) = (take_after_cut(&mut rig, &shot), rig.world.flame_lights());
    // A light's intensity is its radiance integrated over its projected area.
    let intensity = alone.0.iter().map(|pixel| f64::from(pixel.x)).sum::<f64>() * (8.0f64 / 150.0).powi(2);
    assert_near("the lights' red", lights.iter().map(|light| f64::from(light.intensity.x)).sum(), intensity, 0.2);
    assert!(
        lights.len() == 2
            && lights
                .iter()
                .all(|light| light.position.distance(DVec3::X * -2.0) < 0.6
                    && light.intensity.x > 2.0 * light.intensity.z)
    );

    rig.world.add_volume(smoke(DVec3::X * 2.0)).unwrap();
    let lit = take_after_cut(&mut rig, &shot);
    shot.lights = lights;
    // The puff is equally thick at these two pixels.
    let (near, far, twice) =
        (lit.at([100, 50]).x, lit.at([124, 50]).x, take_after_cut(&mut rig, &shot).difference(&lit));
    assert!(near > 1.2 * far, "the side towards the fire is {near}, and the other {far}");
    assert!(twice < 1e-3, "the fire's own lights add {twice} to smoke");
    change(&mut rig, id, |fire| fire.active = false);
    shot.lights.iter_mut().for_each(|light| light.spares_volumes = false);
    assert_near(
        "smoke by lamplight",
        take_after_cut(&mut rig, &shot).at([110, 50]).x.into(),
        lit.at([110, 50]).x.into(),
        0.35,
    );
}

fn a_files_offset_moves_it_whatever_its_pivot(device: &Device) {
    let (mut rig, mut fire, folder) =
        (Rig::dry(device, ""), placed(bytes([false, true]), DVec3::X), tempfile::tempdir().unwrap());
    let (mut header, path) = (fire.file.header().clone(), folder.path().join("moved.pvol"));
    header.offset = dvec3(1.0, 2.0, -3.0);
    fire.file.save_with(&path, &header).unwrap();
    for file in [fire.file.clone(), VolumeFile::open(&path).unwrap()] {
        for keep_origin in [false, true] {
            (fire.file, fire.keep_origin, fire.flame_lights) = (file.clone(), keep_origin, 1);
            rig.world.add_volume(fire.clone()).unwrap();
        }
    }
    rig.step(0.0);
    let places: Vec<_> = rig.world.flame_lights().iter().map(|light| light.position).collect();
    assert!((0..2).all(|pivot| (places[pivot + 2] - places[pivot]).abs_diff_eq(header.offset, 1e-6)), "{places:?}");
    // The lowest voxel's centre is 15 below the origin.
    assert_near("the rise to its base", places[0].y - places[1].y, 15.5 / 16.0, 1e-6);
}

fn smoke_sorts_with_glass_and_is_cut_at_the_water(device: &Device) {
    let mut rig = Rig::dry(
        device,
        &format!("{CALM}; water.extinction=[0, 0, 0]; water.caustics=0; volumes.history=0; volumes.step=0.5"),
    );
    let id = rig.world.add_volume(smoke(DVec3::ZERO)).unwrap();
    rig.step(0.0);
    let down = Shot::evenly_lit(DVec3::Y * 3.0, dvec3(0.0, 0.0, -1e-6)).orthographic(4.0).facing_a_wall(6.0);
    let [light, through] = down.light_and_transmittance(&mut rig).map(|picture| picture.centre().x);
    for (metres, expected) in [(1.0, 0.5 + 0.5 * light), (5.0, light + 0.5 * through)] {
        let depth = down.clone().facing_a_wall(metres).depth[0];
        let pane = Pane::new(&mut rig, |_| (depth, [0.5; 4]));
        assert_near("smoke with glass", down.through(&pane).take(&mut rig).centre().x.into(), expected.into(), 0.02);
    }
    rig.add_water(sheet([-50.0; 2], [50.0; 2], 0.0));
    for (mode, share) in
        [(WaterMode::Split, 1.0), (WaterMode::Sorted, 0.5), (WaterMode::Above, 0.5), (WaterMode::Below, 0.5)]
    {
        change(&mut rig, id, |volume| volume.water = mode);
        rig.step(0.0);
        assert_near(
            &format!("{mode:?}"),
            down.transmittance(&mut rig).centre().x.into(),
            0.98 * f64::from(through).powf(share),
            0.04,
        );
    }
    rig.set("water.extinction=[30, 0, 0]");
    let sunk = down.take(&mut rig).centre();
    assert!(sunk.x < 0.03 && sunk.y > 0.2, "the water does not tint the smoke in it: {sunk}");
}

fn volume_settings(device: &Device) {
    let (mut rig, mut shot) = (Rig::dry(device, "volumes.step=0.5"), view());
    shot.lights.push(Light::new(DVec3::ONE, Vec3::ONE, 9.0));
    (shot.lighting.sun_direction, shot.lighting.sun) = (Vec3::ONE, Vec3::splat(9.0));
    let mut volume = placed(bytes([true; 2]), DVec3::ZERO);
    (volume.material.extinction, volume.material.density, volume.material.glow) = (0.0, 5.0, Vec3::splat(3.0));
    let (id, usual) = (rig.world.add_volume(volume.clone()).unwrap(), rig.world.settings().clone());
    rig.world.add_volume(moved(&volume, DVec3::splat(0.5))).unwrap();
    let mut take = |settings: &str, material: VolumeMaterial| {
        rig.world.set_settings(usual.clone()).unwrap();
        rig.set(settings);
        rig.world.volumes().collect::<Vec<_>>().into_iter().for_each(|id| rig.world.seek_volume(id, 0.0).unwrap());
        change(&mut rig, id, |volume| volume.material = material);
        take_after_cut(&mut rig, &shot);
        rig.step(0.03);
        shot.take(&mut rig)
    };
    let before = take("", volume.material);
    for row in ROWS {
        let needs = if row.contains("in_play") { "volumes.proxy=bounds" } else { "" };
        let before = if needs.is_empty() { before.clone() } else { take(needs, volume.material) };
        assert!(before.difference(&take(&format!("{needs}; {row}"), volume.material)) > 5e-4, "{row}");
    }
    // The flame lights are the host's to draw, and have a test of their own.
    for (name, range) in VolumeMaterial::FIELDS.iter().filter(|(name, _)| !name.starts_with("light_")) {
        let mut material = volume.material;
        material
            .set(name, &[if *name == "forwardness" { -0.9 } else { range.end().min(900.0).max(*range.start()) }])
            .unwrap();
        assert!(before.difference(&take("", material)) > 5e-4, "{name}");
    }
}

fn flame_lights_follow_the_sequences_time(device: &Device) {
    let mut rig = Rig::dry(device, "");
    let mut fire = placed(bytes([false, true]), DVec3::ZERO);
    fire.flame_lights = 1;
    let [_, smoothed, flickering] = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)].map(|(smoothing, flicker)| {
        (fire.material.light_smoothing, fire.material.light_flicker, fire.material.light_range) =
            (smoothing, flicker, 7.0);
        rig.world.add_volume(fire.clone()).unwrap()
    });
    let lights = |rig: &mut Rig, seconds| {
        rig.step(seconds);
        <[Light; 3]>::try_from(rig.world.flame_lights()).unwrap()
    };
    let frames: Vec<_> = (0..20).map(|_| lights(&mut rig, 0.05)).collect();
    let change = |index: usize| {
        frames.windows(2).map(|pair| (pair[1][index].intensity.x - pair[0][index].intensity.x).abs()).sum::<f32>()
    };
    assert!(change(1) < 0.5 * change(0) && change(2) > 2.0 * change(0) && frames[0][0].range == 7.0);

    let held = lights(&mut rig, 0.0);
    assert!((0..3).all(|index| held[index].intensity == frames[19][index].intensity));
    rig.world.remove_volume(flickering).unwrap();
    rig.world.volumes().collect::<Vec<_>>().into_iter().for_each(|id| rig.world.seek_volume(id, 0.3).unwrap());
    rig.step(0.0);
    let [plain, scrubbed] = <[Light; 2]>::try_from(rig.world.flame_lights()).unwrap();
    assert!(plain.intensity == scrubbed.intensity && rig.world.volume(smoothed).is_ok());
}

fn a_prewarmed_volume_is_read_before_its_clip(device: &Device) {
    let mut rig = Rig::dry(device, "");
    let mut puff = smoke(DVec3::ZERO);
    puff.clips = vec![Clip::new(100.0, 1.0)];
    let [cold, warm] = [false, true].map(|prewarm| {
        puff.prewarm = prewarm;
        rig.world.add_volume(puff.clone()).unwrap()
    });
    let picture = take_after_cut(&mut rig, &view());
    let [cold, warm] = [cold, warm].map(|id| rig.world.volume_state(id).unwrap());
    assert!(cold.cached_frames == 0 && warm.cached_frames >= 2 && warm.frame.is_none() && picture.brightness() == 0.0);
}

//! The upsets: the random actions that the test applies to the world, and how often.

use std::io::Cursor;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3};
use pluvia::settings::Setting;
use pluvia::{CoverVolume, FogBank, Settings, Source, Volume, VolumeId, WaterMode, WetQuery};
use pluvia_assets::Surface;
use pluvia_assets::volume::{Role, VolumeFile};

use crate::screen::Screen;
use crate::settings;
use crate::shapes::{any_turn, ball, between, block, faces, sheet, soup, volume_file, within};
use crate::stage::{Body, Stage, Viewer, YARD};

pub struct Upset {
    pub name: &'static str,
    pub act: fn(&mut Stage),
    /// On average.
    pub frames_between: u32,
}

macro_rules! upsets {
    ($($act:ident: $frames_between:literal,)*) => {
        &[$(Upset { name: stringify!($act), act: $act, frames_between: $frames_between }),*]
    };
}

/// Upsets that make the driver allocate or bind are rarer.
pub const UPSETS: &[Upset] = upsets![
    add_shelter: 60,
    remove_shelter: 150,
    add_prop: 12,
    remove_prop: 15,
    throw_prop: 15,
    add_or_remove_cover: 80,
    add_or_remove_fog_bank: 80,
    add_view: 900,
    remove_view: 300,
    turn_view: 10,
    jump_view: 80,
    cut_view: 30,
    resize_screen: 120,
    change_level: 400,
    shift_origin: 150,
    change_a_setting: 4,
    change_a_size: 100,
    change_the_wind: 30,
    change_the_season: 40,
    blow_and_heat: 40,
    switch_the_water: 80,
    restore_settings: 60,
    change_frame_rate: 25,
    pause: 60,
    draw: 60,
    trace_paths: 40,
    ask_questions: 30,
    strike: 200,
    add_volume: 100,
    remove_volume: 150,
    change_volume: 30,
    seek_volume: 15,
    discard_gpu_state: 5000,
];

/// A ball of smoke and one of fire, which swell over six frames.
pub fn volume_files() -> [VolumeFile; 2] {
    [1, 3].map(|roles| {
        let ball = |voxel: Vec3, frame| (1.0 - voxel.length() / (5 + frame) as f32).max(0.0);
        VolumeFile::from_reader("ball.pvol", Cursor::new(volume_file(&Role::ALL[..roles], 0.1, 10, 6, ball))).unwrap()
    })
}

fn one_of<T: Copy, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    choices[random.usize(..N)]
}

fn take_any<T>(random: &mut Rng, list: &mut Vec<T>) -> Option<T> {
    random.choice(0..list.len()).map(|index| list.swap_remove(index))
}

fn any_viewer(stage: &mut Stage) -> (&mut Viewer, &mut Rng) {
    let index = stage.random.usize(..stage.viewers.len());
    (&mut stage.viewers[index], &mut stage.random)
}

/// A rigid pose in the yard, upright half of the time.
fn any_frame(stage: &mut Stage) -> DAffine3 {
    let turn = if stage.random.bool() { any_turn(&mut stage.random) } else { DQuat::IDENTITY };
    DAffine3::from_rotation_translation(turn, stage.home + within(&mut stage.random, YARD) * dvec3(1.0, 0.4, 1.0))
}

/// A scaled pose in the yard, in the world's shifted coordinates.
fn any_pose(stage: &mut Stage) -> DAffine3 {
    stage.shift() * any_frame(stage) * DAffine3::from_scale(1.5 + within(&mut stage.random, 1.2))
}

/// A body with no sources yet. It may be mirrored, and may move.
fn any_body(stage: &mut Stage) -> Body {
    let (frame, random) = (any_frame(stage), &mut stage.random);
    let scale = (1.0 + within(random, 0.5)) * dvec3(one_of(random, [-1.0, 1.0]), 1.0, 1.0);
    let (velocity, spin) = (within(random, 1.0) * one_of(random, [0.0, 0.0, 1.0, 15.0]), within(random, 3.0));
    Body { sources: vec![], frame, scale, velocity, spin, added: stage.counts.frames }
}

fn add_shelter(stage: &mut Stage) {
    if stage.shelters.len() < 4 {
        let body = any_body(stage);
        let walls = faces([-1.0; 3], [1.0; 3]).into_iter().map(|wall| Source::new(wall, stage.shift() * body.pose()));
        let walls: Vec<_> = walls.collect();
        stage.shelters.push(Body { sources: stage.world.add_sources(walls).unwrap(), ..body });
    }
}

fn remove_shelter(stage: &mut Stage) {
    if stage.shelters.len() > 1 {
        stage.world.remove_sources(&stage.shelters.remove(0).sources).unwrap();
    }
}

fn add_prop(stage: &mut Stage) {
    if stage.props.len() == 12 {
        remove_prop(stage);
    }
    let (mut body, shift, random) = (any_body(stage), stage.shift(), &mut stage.random);
    body.scale *= one_of(random, [DVec3::ONE, DVec3::ONE, DVec3::splat(0.01), dvec3(1.0, 0.0, 1.0)]);
    let mesh = match random.u8(..4) {
        0 => ball(0.4),
        1 => block([-0.3; 3], [0.3; 3]),
        2 => sheet([-0.5; 2], [0.5, random.f32()], 0.0),
        _ => soup(random),
    };
    let source = Source::new(mesh, shift * body.pose()).stationary(random.u8(..4) == 0).gets_wet(random.u8(..4) > 0);
    let source = match random.u8(..6) {
        0 => source.without_field(),
        1 => source.surface(Surface::Water),
        2 => source,
        _ => source.tier(one_of(random, [16, 32])),
    };
    stage.props.push(Body { sources: vec![stage.world.add_source(source).unwrap()], ..body });
}

fn remove_prop(stage: &mut Stage) {
    if let Some(prop) = take_any(&mut stage.random, &mut stage.props) {
        stage.world.remove_sources(&prop.sources).unwrap();
    }
}

/// Moves a prop to anywhere in the yard, in one step.
fn throw_prop(stage: &mut Stage) {
    if let Some(Body { sources, .. }) = take_any(&mut stage.random, &mut stage.props) {
        let prop = Body { sources, ..any_body(stage) };
        stage.world.move_source(prop.sources[0], stage.shift() * prop.pose()).unwrap();
        stage.props.push(prop);
    }
}

fn add_or_remove_cover(stage: &mut Stage) {
    if stage.covers.len() > stage.random.usize(..3) {
        stage.world.remove_cover_volume(stage.covers.remove(0)).unwrap();
    } else {
        let cover = CoverVolume::new(any_pose(stage));
        stage.covers.push(stage.world.add_cover_volume(cover).unwrap());
    }
}

fn add_or_remove_fog_bank(stage: &mut Stage) {
    if stage.banks.len() > stage.random.usize(..3) {
        stage.world.remove_fog_bank(stage.banks.remove(0)).unwrap();
    } else {
        let bank = FogBank::new(any_pose(stage), one_of(&mut stage.random, [0.0, 0.3, 100.0]));
        stage.banks.push(stage.world.add_fog_bank(bank).unwrap());
    }
}

fn change_the_season(stage: &mut Stage) {
    let mut settings = stage.world.settings().clone();
    settings.weather.temperature = one_of(&mut stage.random, [-20.0, -1.0, 1.0, 6.0, 15.0]);
    settings.weather.hail = one_of(&mut stage.random, [0.0, 0.0, 0.5]);
    stage.world.set_settings(settings).unwrap();
    if stage.random.bool() {
        stage.world.restart_snow();
    }
}

/// Sets off a blast, and replaces the one fan and the one heater.
fn blow_and_heat(stage: &mut Stage) {
    stage.remove_fan_and_heater();
    let (place, radius) = (any_pose(stage).translation, one_of(&mut stage.random, [0.1, 2.0, 100.0]));
    stage.world.add_blast(pluvia::Blast::new(place, one_of(&mut stage.random, [-100.0, 5.0, 100.0]), radius)).unwrap();
    let fan = stage.world.add_fan(pluvia::Fan::new(place, glam::Vec3::new(30.0, -20.0, 5.0), radius)).unwrap();
    stage.fan_and_heater = Some((fan, stage.world.add_heater(pluvia::Heater::new(place, radius, 1e8)).unwrap()));
}

fn add_view(stage: &mut Stage) {
    if stage.viewers.len() < 3 {
        stage.add_viewer();
    }
}

/// Never the first, so that one view has the whole run to go wrong in.
fn remove_view(stage: &mut Stage) {
    if let Some(index) = stage.random.choice(1..stage.viewers.len()) {
        stage.world.remove_view(stage.viewers.remove(index).id).unwrap();
    }
}

fn turn_view(stage: &mut Stage) {
    let (viewer, random) = any_viewer(stage);
    let any = within(random, 1.0).normalize();
    viewer.direction = one_of(random, [any, any, any, DVec3::Y, DVec3::NEG_Y, DVec3::X]);
    viewer.velocity = within(random, 1.0) * dvec3(1.0, 0.2, 1.0) * one_of(random, [0.0, 2.0, 30.0]);
}

/// Teleports a view with no cut: mostly within the yard, but also out of the aquarium, out of the masks and above the clouds.
fn jump_view(stage: &mut Stage) {
    let (home, (viewer, random)) = (stage.home, any_viewer(stage));
    viewer.eye = home + within(random, 1.0) * one_of(random, [3.0, 3.0, 3.0, 3.0, 3.0, 12.0, 400.0, 3e4]);
}

fn cut_view(stage: &mut Stage) {
    let (frame, (viewer, _)) = (stage.counts.frames, any_viewer(stage));
    viewer.cut = Some(frame);
    let view = viewer.id;
    stage.world.cut(view).unwrap();
}

fn resize_screen(stage: &mut Stage) {
    let (device, (viewer, random)) = (stage.device.clone(), any_viewer(stage));
    let size = [70, 50].map(|most| if random.u8(..8) == 0 { 1 } else { random.u32(1..=most) });
    viewer.screen = Screen::new(&device, size, random);
}

/// Unloads everything, and takes every view to a new yard with a shore and two shelters.
pub fn change_level(stage: &mut Stage) {
    stage.clear();
    stage.home = within(&mut stage.places, 1.0) * dvec3(1.0, 1e-6, 1.0) * one_of(&mut stage.places, [3e4, 1e6, 1e9]);
    let pose = stage.shift() * DAffine3::from_translation(stage.home);
    let land = Source::new(sheet([-40.0; 2], [40.0; 2], -2.4), pose).surface(Surface::Ground);
    let sea = Source::new(sheet([2.0, -30.0], [30.0; 2], -2.0), pose).surface(Surface::Water).without_field();
    stage.ground = stage.world.add_sources([land, sea]).unwrap();
    (0..2).for_each(|_| add_shelter(stage));
    stage.viewers.iter_mut().for_each(|viewer| viewer.eye = stage.home + within(&mut stage.random, 2.0));
}

fn shift_origin(stage: &mut Stage) {
    let origin = (stage.home + within(&mut stage.random, 1000.0)).round();
    stage.world.shift_origin(origin - std::mem::replace(&mut stage.origin, origin)).unwrap();
}

fn change(stage: &mut Stage, among: fn(&Setting) -> bool) {
    let fitting: Vec<_> = Settings::describe().iter().filter(|setting| among(setting)).collect();
    let (setting, mut all) = (stage.random.choice(fitting).unwrap(), stage.world.settings().clone());
    let value = settings::any_value(setting, &all.get(setting.key()).unwrap(), &mut stage.random);
    all.set(setting.key(), &value).unwrap();
    stage.world.set_settings(all).unwrap();
}

fn change_a_setting(stage: &mut Stage) {
    change(stage, |_| true);
}

fn change_a_size(stage: &mut Stage) {
    change(stage, settings::is_costly);
}

fn change_the_wind(stage: &mut Stage) {
    let (mut all, random) = (stage.world.settings().clone(), &mut stage.random);
    all.rain.wind = (within(random, 1.0) * dvec3(1.0, 0.1, 1.0) * one_of(random, [0.0, 5.0, 20.0, 60.0])).as_vec3();
    stage.world.set_settings(all).unwrap();
}

fn switch_the_water(stage: &mut Stage) {
    let mut all = stage.world.settings().clone();
    all.water.enabled ^= true;
    stage.world.set_settings(all).unwrap();
}

fn restore_settings(stage: &mut Stage) {
    stage.world.set_settings(settings::usual()).unwrap();
}

fn change_frame_rate(stage: &mut Stage) {
    stage.step.seconds = one_of(&mut stage.random, [0.002, 0.007, 0.016, 0.016, 0.033, 0.1, 2.0]);
    stage.step.wait_for_bakes = stage.random.u8(..40) == 0;
}

fn pause(stage: &mut Stage) {
    stage.pausing = stage.random.u32(1..6);
}

fn draw(stage: &mut Stage) {
    stage.drawing = stage.random.u32(4..12).max(stage.drawing);
}

fn trace_paths(stage: &mut Stage) {
    stage.tracing = stage.random.u32(2..6);
}

fn ask_questions(stage: &mut Stage) {
    let view = any_viewer(stage).0.id;
    let points: Vec<_> = (0..stage.random.usize(..8)).map(|_| any_pose(stage).translation).collect();
    stage.world.probe(view, &points).unwrap();
    if stage.world.settings().wet.enabled {
        stage.world.ask_wetness(view, &points.into_iter().map(WetQuery::new).collect::<Vec<_>>()).unwrap();
    }
}

fn strike(stage: &mut Stage) {
    let reach = one_of(&mut stage.random, [1.0, 3000.0]);
    stage.world.strike(stage.home - stage.origin + within(&mut stage.random, reach)).unwrap();
}

fn any_volume(stage: &mut Stage) -> Volume {
    let mut volume = Volume::new(stage.files[stage.random.usize(..2)].clone(), any_pose(stage));
    let random = &mut stage.random;
    (volume.active, volume.playing, volume.looping) = (random.u8(..8) > 0, random.u8(..4) > 0, random.bool());
    (volume.speed, volume.flame_lights) = (one_of(random, [1.0, -1.0, 0.0, 40.0]), random.u32(..4));
    (volume.water, volume.pinned) = (random.choice(WaterMode::ALL).unwrap().0, random.u8(..4) == 0);
    volume
}

fn any_volume_id(stage: &mut Stage) -> Option<VolumeId> {
    stage.random.choice(stage.world.volumes().collect::<Vec<_>>())
}

/// Now and then a crowd, since those past the eighth are drawn another way.
fn add_volume(stage: &mut Stage) {
    for _ in 0..one_of(&mut stage.random, [1, 1, 1, 1, 1, 9]).min(12 - stage.world.volumes().count()) {
        let volume = any_volume(stage);
        stage.world.add_volume(volume).unwrap();
    }
}

fn remove_volume(stage: &mut Stage) {
    any_volume_id(stage).into_iter().for_each(|id| stage.world.remove_volume(id).unwrap());
}

fn change_volume(stage: &mut Stage) {
    if let Some(id) = any_volume_id(stage) {
        let volume = any_volume(stage);
        stage.world.set_volume(id, volume).unwrap();
    }
}

fn seek_volume(stage: &mut Stage) {
    if let Some(id) = any_volume_id(stage) {
        let seconds = between(&mut stage.random, -1.0, 1.0) * one_of(&mut stage.random, [1.0, 1.0, 1e9]);
        stage.world.seek_volume(id, seconds).unwrap();
    }
}

fn discard_gpu_state(stage: &mut Stage) {
    stage.world.discard_gpu_state();
    stage.viewers.iter_mut().for_each(|viewer| viewer.cut = Some(stage.counts.frames));
}

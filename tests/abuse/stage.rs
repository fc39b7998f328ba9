//! The world under abuse, what the test knows of it, and the checks of each frame.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{DAffine3, DMat3, DQuat, DVec3};
use pluvia::{CoverVolumeId, FogBankId, Runner, Settings, SourceId, Step, Taps, Tracking, ViewId, World, WorldOptions};
use pluvia_assets::volume::VolumeFile;
use pluvia_gpu::Device;

use crate::screen::{Pictures, Screen};
use crate::settings;
use crate::shapes::within;
use crate::shelter::{Interior, LeakCheck, StepRecord};
use crate::upsets::{self, Upset};

/// Moving things turn back this many metres from `Stage::home`. The cube that they stay in is the yard.
pub const YARD: f64 = 4.0;
/// No rain box reaches this far, so a longer jump is a cut whether or not the host says so.
const FARTHEST_RAIN: f64 = 2000.0;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub frames: u64,
    pub upsets: u64,
    pub pictures: u64,
    pub impacts: u64,
    /// Impacts on the outside of a shelter that had to be dry.
    pub repelled: u64,
    pub path_points: u64,
}

/// Sources that move as one.
pub struct Body {
    pub sources: Vec<SourceId>,
    /// Its rotation and translation.
    pub frame: DAffine3,
    pub scale: DVec3,
    pub velocity: DVec3,
    pub spin: DVec3,
    /// The first frame that had it.
    pub added: u64,
}

impl Body {
    pub fn pose(&self) -> DAffine3 {
        self.frame * DAffine3::from_scale(self.scale)
    }

    /// The inside of a shelter, which is the six walls of a cube from −1 to 1.
    fn interior(&self) -> Interior {
        let walls = self.sources[..].try_into().unwrap();
        Interior { walls, box_from_world: self.frame.inverse(), half_size: self.scale.abs() }
    }
}

pub struct Viewer {
    pub id: ViewId,
    pub eye: DVec3,
    pub velocity: DVec3,
    pub direction: DVec3,
    pub screen: Screen,
    /// The frame of its last cut, unless collision has been inexact since. Only shelters that were there by then are sure
    /// to be dry, since one that is added may have drops in it.
    pub cut: Option<u64>,
    last_eye: DVec3,
    leak_check: LeakCheck,
}

pub struct Stage {
    pub device: Device,
    pub world: World,
    runner: Runner,
    /// Reseeded for each round.
    pub random: Rng,
    /// Never reseeded. It chooses only `home`, so a replayed round happens somewhere else.
    pub places: Rng,
    /// The world's floating origin, in the test's own coordinates, which never shift.
    pub origin: DVec3,
    pub home: DVec3,
    pub viewers: Vec<Viewer>,
    pub ground: Vec<SourceId>,
    pub shelters: Vec<Body>,
    pub props: Vec<Body>,
    pub covers: Vec<CoverVolumeId>,
    pub banks: Vec<FogBankId>,
    pub fan_and_heater: Option<(pluvia::FanId, pluvia::HeaterId)>,
    pub files: [VolumeFile; 2],
    pub step: Step,
    /// For how many more frames to pause, to draw and to tap paths.
    pub pausing: u32,
    pub drawing: u32,
    pub tracing: u32,
    pub counts: Counts,
    time: f64,
    pictures: Pictures,
    /// For the message of a failure.
    latest_upsets: VecDeque<(u64, &'static str)>,
}

impl Stage {
    pub fn new(device: &Device, seed: u64) -> Self {
        let mut options = WorldOptions::default();
        (options.seed, options.worker_threads) = (seed as u32, Some(2));
        let (viewers, ground, shelters, props, covers, banks, counts, latest_upsets) = Default::default();
        let mut stage = Self {
            device: device.clone(),
            world: World::new(device, options).unwrap(),
            runner: Runner::new(device).unwrap(),
            random: Rng::with_seed(seed),
            places: Rng::with_seed(!seed),
            origin: DVec3::ZERO,
            home: DVec3::ZERO,
            viewers,
            ground,
            shelters,
            props,
            covers,
            banks,
            fan_and_heater: None,
            files: upsets::volume_files(),
            step: Step::new(0.0),
            pausing: 0,
            drawing: 0,
            tracing: 0,
            counts,
            time: 0.0,
            pictures: Pictures::new("test/pictures"),
            latest_upsets,
        };
        stage.add_viewer();
        stage
    }

    pub fn begin(&mut self, seed: u64) {
        (self.random, self.step) = (Rng::with_seed(seed), Step::new(1.0 / 30.0));
        self.world.set_settings(settings::usual()).unwrap();
        upsets::change_level(self);
    }

    /// Goes to a state that is always the same: the first view, which lasts the whole run, drawing rain on nothing.
    pub fn rest(&mut self) {
        self.clear();
        self.viewers.drain(1..).for_each(|viewer| self.world.remove_view(viewer.id).unwrap());
        self.viewers[0].screen = Screen::new(&self.device, [16, 16], &mut Rng::with_seed(0));
        // Sparse pages would linger.
        let mut settings = settings::usual();
        settings.masks.sparse = false;
        self.world.set_settings(settings).unwrap();
        (self.step, self.pausing, self.drawing, self.tracing) = (Step::new(1.0 / 30.0), 0, 3, 0);
        self.step.wait_for_bakes = true;
        (0..3).for_each(|_| self.frame());
        self.runner.finish().unwrap();
        self.check();
    }

    /// Removes all but the views.
    pub fn clear(&mut self) {
        let bodies = self.shelters.drain(..).chain(self.props.drain(..)).flat_map(|body| body.sources);
        self.world.remove_sources(&bodies.chain(self.ground.drain(..)).collect::<Vec<_>>()).unwrap();
        self.covers.drain(..).for_each(|cover| self.world.remove_cover_volume(cover).unwrap());
        self.banks.drain(..).for_each(|bank| self.world.remove_fog_bank(bank).unwrap());
        let volumes: Vec<_> = self.world.volumes().collect();
        volumes.into_iter().for_each(|volume| self.world.remove_volume(volume).unwrap());
        self.remove_fan_and_heater();
    }

    pub fn remove_fan_and_heater(&mut self) {
        if let Some((fan, heater)) = self.fan_and_heater.take() {
            self.world.remove_fan(fan).and(self.world.remove_heater(heater)).unwrap();
        }
    }

    pub fn add_viewer(&mut self) {
        let eye = self.home + within(&mut self.random, 2.0);
        self.viewers.push(Viewer {
            id: self.world.add_view(),
            eye,
            velocity: DVec3::ZERO,
            direction: DVec3::NEG_Z,
            screen: Screen::new(&self.device, [24, 16], &mut self.random),
            cut: Some(self.counts.frames),
            last_eye: eye,
            leak_check: LeakCheck::default(),
        });
    }

    /// Takes the test's coordinates to the world's.
    pub fn shift(&self) -> DAffine3 {
        DAffine3::from_translation(-self.origin)
    }

    pub fn apply(&mut self, upset: &Upset) {
        self.latest_upsets.push_front((self.counts.frames, upset.name));
        self.latest_upsets.truncate(16);
        (upset.act)(self);
        self.counts.upsets += 1;
    }

    pub fn frame(&mut self) {
        let [paused, draws, traces] = [&mut self.pausing, &mut self.drawing, &mut self.tracing]
            .map(|frames| std::mem::replace(frames, frames.saturating_sub(1)) > 0);
        // The host's own things move through a pause.
        self.move_bodies(self.step.seconds.min(Step::LONGEST).into());
        let mut step = self.step;
        step.seconds *= f32::from(!paused);
        let start = self.time;
        self.time += f64::from(step.seconds.min(Step::LONGEST));
        self.move_viewers([start, self.time], traces);

        self.runner.simulate(&mut self.world, step).unwrap();
        for viewer in self.viewers.iter_mut().filter(|_| draws) {
            let sight = (viewer.id, viewer.eye - self.origin, viewer.direction);
            let screen = &mut viewer.screen;
            self.runner.draw(|commands| screen.draw(commands, &mut self.world, sight, &mut self.pictures)).unwrap();
            self.counts.pictures += 1;
        }
        self.check();
        self.counts.frames += 1;
    }

    fn move_bodies(&mut self, seconds: f64) {
        /// Radians in a step. The guarantee holds up to 50°.
        const MOST_TURN: f64 = 0.7;
        let shift = self.shift();
        for body in self.shelters.iter_mut().chain(&mut self.props).filter(|body| body.velocity != DVec3::ZERO) {
            let turn = DQuat::from_scaled_axis((body.spin * seconds).clamp_length_max(MOST_TURN));
            body.frame.matrix3 = DMat3::from_quat(turn) * body.frame.matrix3;
            body.frame.translation += bounce(&mut body.velocity, body.frame.translation - self.home) * seconds;
            body.sources.iter().for_each(|&source| self.world.move_source(source, shift * body.pose()).unwrap());
        }
    }

    fn move_viewers(&mut self, seconds: [f64; 2], traces: bool) {
        let collision = &self.world.settings().collision;
        let is_exact = collision.exact && collision.exact_beyond && collision.offset == 0.0;
        let mut taps = Taps::default();
        (taps.impacts, taps.paths) = (true, traces);
        for viewer in &mut self.viewers {
            viewer.eye += bounce(&mut viewer.velocity, viewer.eye - self.home) * (seconds[1] - seconds[0]);
            let jumped = std::mem::replace(&mut viewer.last_eye, viewer.eye).distance(viewer.eye) > FARTHEST_RAIN;
            viewer.cut = jumped.then_some(self.counts.frames).or(viewer.cut).filter(|_| is_exact);
            let dry = self.shelters.iter().filter(|shelter| viewer.cut.is_some_and(|cut| shelter.added <= cut));
            viewer.leak_check.add(StepRecord { seconds, dry: dry.map(Body::interior).collect() });
            self.world.track(viewer.id, Tracking::new(viewer.eye - self.origin, viewer.direction.as_vec3())).unwrap();
            self.world.set_taps(viewer.id, taps).unwrap();
        }
    }

    /// Checks whatever has come back from the GPU.
    fn check(&mut self) {
        let Self { world, viewers, counts, origin, pictures, .. } = self;
        for Viewer { id, leak_check, .. } in viewers {
            for mut impact in world.take_impacts(*id).unwrap() {
                let vectors = impact.position.is_finite() && impact.normal.is_finite() && impact.velocity.is_finite();
                assert!(vectors && impact.diameter.is_finite() && impact.time.is_finite(), "{impact:?}");
                impact.position += *origin;
                let inside = leak_check.is_inside(&impact);
                assert_ne!(inside, Some(true), "{impact:?} is inside a shelter");
                counts.impacts += 1;
                counts.repelled += u64::from(inside.is_some());
            }
            for mut point in world.take_paths(*id).unwrap() {
                assert!(point.position.is_finite() && point.time.is_finite(), "{point:?}");
                point.position += *origin;
                assert!(!leak_check.flies_inside(&point), "{point:?} is inside a shelter");
                counts.path_points += 1;
            }
            for answer in world.take_wetness(*id).unwrap() {
                let numbers = [answer.exposure, answer.soak, answer.film, answer.puddle_depth, answer.shelter];
                assert!(numbers.into_iter().all(f32::is_finite), "{answer:?}");
            }
            for probe in world.take_probes(*id).unwrap() {
                let numbers = [probe.distance.map(f64::from), probe.roof, probe.far_roof, probe.water, probe.ground];
                assert!(numbers.into_iter().flatten().all(f64::is_finite), "{probe:?}");
            }
            let rain = world.stats(*id).unwrap().rain;
            for pool in [rain.drops, rain.splashes, rain.ripples, rain.mist] {
                assert_eq!(pool.born, pool.alive + pool.died + pool.lost, "{rain:?}");
            }
        }
        pictures.receive(|name, pixels| {
            let unsound = pixels.iter().position(|pixel| !pixel.iter().all(|channel| channel.is_finite()));
            assert_eq!(unsound.map(|index| (index, pixels[index])), None, "in {name}, of {} pixels", pixels.len());
        });
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let (now, usual) = (self.world.settings(), settings::usual());
            let values = Settings::describe().iter().map(|setting| (setting.key(), now.get(setting.key()).ok()));
            let unusual: Vec<_> = values.filter(|(key, value)| *value != usual.get(key).ok()).collect();
            eprintln!("frame {}, after {:?}, with {unusual:?}", self.counts.frames, self.latest_upsets);
        }
    }
}

/// Turns `velocity` back along each axis on which it leads further out of the yard.
fn bounce(velocity: &mut DVec3, from_home: DVec3) -> DVec3 {
    let leaving = from_home.abs().cmpgt(DVec3::splat(YARD)) & (from_home * *velocity).cmpgt(DVec3::ZERO);
    *velocity = DVec3::select(leaving, -*velocity, *velocity);
    *velocity
}

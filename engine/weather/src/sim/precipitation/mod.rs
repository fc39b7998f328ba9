//! Drops, and the splashes, ripples and mist of their impacts. Every count stays on the GPU.

mod air;
mod births;
mod constants;
mod depth;
mod pool;
mod sizes;
mod taps;

use glam::{DVec3, UVec3, UVec4, Vec2, Vec3, Vec3Swizzles, Vec4};
use pluvia_assets::Aabb;
use pluvia_gpu::{Buffer, Commands, Device, Readback};
use pluvia_shaders::common::work::Work;
use pluvia_shaders::rain::drips::{DRIP_SIDE, DripSite};
use pluvia_shaders::rain::particle::{DROPS, IMPACTS, KINDS, MIST, Particle, RIPPLES, RainBox, SPLASHES};
use pluvia_shaders::rain::publish::Report;
use pluvia_shaders::rain::weather::{self, Weather};
use pluvia_shaders::rain::{
    self as gpu, birth, lists, mist, offspring, publish, ripples, settle, splashes, step, tally,
};
use pluvia_shaders::{aquarium, enclosures, masks, sources, waves};

use air::Air;
pub(crate) use births::Bounds;
use births::Nursery;
use depth::DepthHistory;
use pool::Pool;
pub use taps::{Impact, PathPoint, Taps};
use taps::{OpenTaps, Stamp};

use crate::flags::flags;
use crate::sources::Placement;
use crate::stats::RainStats;
use crate::target::Canvas;
use crate::view::{Moment, Stance};
use crate::{Result, Settings};

/// The camera's speed smears streaks up to this many metres a second. Faster than that, it has jumped.
const FASTEST_CAMERA: f32 = 100.0;
/// Beside the drops that fall, a step has room for the impacts of this share of all, which a moving source may sweep up.
const SWEPT_SHARE: f64 = 0.02;
/// In a step. They fill 128 MiB, the largest buffer that every device can bind.
const MOST_IMPACTS: u32 = 1 << 21;

/// The way upwind for each metre of rise, in the mean wind, of equal shares of the drops from the smallest.
pub fn slants<const N: usize>(settings: &Settings) -> [Vec2; N] {
    /// Below this many mm/h the drops hardly get smaller, and there may be none to ask.
    const LIGHTEST: f32 = 0.5;
    let sizes = sizes::Sizes::new(settings.rain.intensity.max(LIGHTEST), settings.drops.min_diameter);
    let air = Air::in_wind(settings.rain.wind, settings);
    std::array::from_fn(|share| air.terminal(sizes.quantile((share as f32 + 0.5) / N as f32)))
        .map(|fall| fall.xz() / fall.y)
}

/// What particles collide with.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub field: aquarium::field::Resources<'a>,
    pub heights: masks::heights::Resources<'a>,
    pub geometry: sources::geometry::Resources<'a>,
    pub walk: sources::walk::Resources<'a>,
    pub rise: waves::rise::Resources<'a>,
    pub dry: enclosures::dry::Resources<'a>,
}

/// What the latest step left. It stays as it is while the next step runs.
pub struct Snapshot<'a> {
    pub particles: [&'a Buffer<Particle>; KINDS as usize],
    /// The most that there can be of each kind.
    pub capacities: [u32; KINDS as usize],
    pub living: &'a Buffer<Work>,
    pub impacts: &'a Buffer<tally::Impact>,
    pub origin: DVec3,
    pub bounds: RainBox,
    pub camera_velocity: Vec3,
}

/// A step that is uploaded and ready to run.
pub struct Prepared {
    weather: Weather,
    candidates: u32,
    taps: Taps,
    stamp: Stamp,
}

pub struct Rain {
    /// Steps so far.
    step: u64,
    stance: Option<Stance>,
    bounds: Option<Bounds>,
    camera_velocity: Vec3,
    nursery: Nursery,
    pools: [Pool; KINDS as usize],
    living: [Buffer<Work>; 2],
    impacts: [Buffer<tally::Impact>; 2],
    impact_capacity: u32,
    births: Buffer<birth::Births>,
    pub drip_sites: Buffer<DripSite>,
    contacts: Buffer<u32>,
    traffic: Buffer<tally::Traffic>,
    /// The dispatch of `settle`, and those of the offspring by kind.
    settling: Buffer<Work>,
    broods: Buffer<Work>,
    path_points: Buffer<lists::PathPoint>,
    report: Buffer<Report>,
    depth: DepthHistory,
    reports: Readback<Report>,
    stats: RainStats,
    thinned_drops: f64,
    pub taps: OpenTaps,
}

impl Rain {
    pub fn new(device: &Device) -> Result<Self> {
        let pool = |name| Pool::new(device, name);
        let (living, impacts) =
            (|| Buffer::new(device, "rain/living", IMPACTS as usize + 1), || Buffer::new(device, "rain/impacts", 0));
        Ok(Self {
            step: 0,
            stance: None,
            bounds: None,
            camera_velocity: Vec3::ZERO,
            nursery: Nursery::default(),
            pools: [pool("rain/drops")?, pool("rain/splashes")?, pool("rain/ripples")?, pool("rain/mist")?],
            living: [living()?, living()?],
            impacts: [impacts()?, impacts()?],
            impact_capacity: 0,
            births: Buffer::new(device, "rain/births", 1)?,
            drip_sites: Buffer::new(device, "rain/drip sites", DRIP_SIDE.pow(2) as usize)?,
            contacts: Buffer::new(device, "rain/contacts", 0)?,
            traffic: Buffer::new(device, "rain/traffic", 1)?,
            settling: Buffer::new(device, "rain/settling", 1)?,
            broods: Buffer::new(device, "rain/broods", KINDS as usize)?,
            path_points: Buffer::new(device, "rain/path points", 0)?,
            report: Buffer::new(device, "rain/report", 1)?,
            depth: DepthHistory::new(device)?,
            reports: Readback::new("rain/report"),
            stats: RainStats::default(),
            thinned_drops: 0.0,
            taps: OpenTaps::default(),
        })
    }

    /// Plans a step, makes room for it and uploads it.
    #[expect(clippy::too_many_arguments)]
    pub fn prepare(
        &mut self,
        commands: &mut Commands<'_>,
        moment: &Moment<'_>,
        stance: &Stance,
        placement: &Placement,
        aquarium: Aabb,
        cut: bool,
        taps: Taps,
        drips: f32,
    ) -> Result<Prepared> {
        let (&Moment { settings, seconds, time, seed, .. }, origin) = (moment, stance.origin);
        if self.step == 0 {
            self.pools.iter().for_each(|pool| commands.fill(&pool.tally, 0));
            commands.fill(&self.traffic, 0);
            let nothing = [Work { groups: UVec3::ONE, count: 0 }; IMPACTS as usize + 1];
            for work in [&self.living[0], &self.settling, &self.broods] {
                commands.write(work, 0, &nothing[..work.capacity()]);
            }
        }
        self.step += 1;
        let bounds = Bounds::around(stance, settings);
        let (before, old_bounds) = (self.stance.replace(*stance).unwrap_or(*stance), self.bounds.replace(bounds));
        // Leaving the old box behind is a cut, whether or not the host says so.
        let old_bounds = old_bounds.filter(|old| !cut && old.envelope(origin).overlaps(bounds.envelope(origin)));
        if old_bounds.is_none() {
            self.depth.forget();
        }
        if seconds > 0.0 || old_bounds.is_none() {
            let velocity = (stance.eye - before.eye).as_vec3() / seconds;
            self.camera_velocity =
                if old_bounds.is_some() && velocity.length() < FASTEST_CAMERA { velocity } else { Vec3::ZERO };
        }

        let air = Air::at(time - f64::from(seconds) / 2.0, seed, settings);
        let mut brood = self.nursery.plan(&bounds, old_bounds.as_ref(), &air, seconds, settings);
        self.nursery.add_drips(&mut brood, drips, seconds, settings);
        self.thinned_drops += brood.thinned;
        self.reserve(&brood, settings, taps)?;
        let births = birth::Births {
            old_bounds: old_bounds
                .map_or(RainBox { half_size: Vec3::NEG_ONE, ..Default::default() }, |old| old.in_scene(origin)),
            aquarium: Vec4::from((aquarium.min.xz(), aquarium.max.xz())),
            outside_chance: settings.drops.outside_chance / 100.0,
            ..brood.births
        };
        commands.write(&self.births, 0, &[births]);
        placement.upload_scene(commands, bounds.envelope(origin));

        let collision = &settings.collision;
        let flags = flags([
            (collision.exact, weather::EXACT_INSIDE),
            (collision.exact && collision.exact_beyond, weather::EXACT_BEYOND),
            (!collision.clearing, weather::TRIANGLES_ONLY),
            (placement.has_field_only_sources(), weather::FIELD_ONLY_SOURCES),
            (collision.depth && self.depth.for_step(self.step, origin).1.is_some(), weather::DEPTH_COLLISION),
            (air.drag.is_some(), weather::STYLISED),
            (old_bounds.is_none(), weather::RESTART),
            (taps.paths, weather::RECORD_PATHS),
        ]);
        let weather = Weather {
            bounds: bounds.in_scene(origin),
            wind: air.wind,
            seconds,
            acceleration: air.acceleration,
            drag: air.drag.unwrap_or_default(),
            origin_shift: (before.origin - origin).as_vec3(),
            seed,
            eye: stance.in_scene(stance.eye),
            flags,
            capacities: UVec4::from_array(self.pools.each_ref().map(|pool| pool.capacity)),
            stylised_sizes: settings.drops.size,
            drop_lifetime: settings.drops.lifetime,
            impact_capacity: self.impact_capacity,
            lifetimes: constants::lifetimes(settings),
            ..Default::default()
        };
        Ok(Prepared { weather, candidates: births.candidates, taps, stamp: Stamp { time, origin } })
    }

    pub fn simulate(
        &self,
        commands: &mut Commands<'_>,
        prepared: &Prepared,
        surroundings: Surroundings<'_>,
        settings: &Settings,
    ) {
        let (Surroundings { field, heights, geometry, walk, rise, dry }, half) = (surroundings, self.half());
        let (Self { contacts, traffic, settling, broods, report, .. }, impacts) = (self, &self.impacts[half]);
        let (old_distances, old_lens) = self.depth.for_step(self.step, prepared.stamp.origin);
        let depth = gpu::depth::Resources { old_distances };
        let weather = Weather { old_lens: old_lens.unwrap_or_default(), ..prepared.weather };
        let weather = weather::Resources { weather: &commands.uniform(&weather) };
        let (lists, offspring) =
            (lists::Resources { traffic, path_points: &self.path_points }, offspring::Resources { impacts, traffic });
        let pool = |kind: u32| self.pools[kind as usize].writing(half);

        commands
            .pass(step::Bindings {
                contacts,
                settling,
                depth,
                lists,
                pool: pool(DROPS),
                field,
                heights,
                weather,
                walk,
                geometry,
                rise,
                dry,
            })
            .constants(step::Constants {
                depth_reach: constants::depth_reach(settings),
                candidates: prepared.candidates,
            })
            .dispatch_indirect(&self.living[1 - half], DROPS as usize);
        let birth = birth::Resources { births: &self.births, drip_sites: &self.drip_sites };
        commands
            .pass(settle::Bindings {
                contacts,
                impacts,
                broods,
                birth,
                depth,
                lists,
                pool: pool(DROPS),
                weather,
                field,
                heights,
                walk,
                geometry,
                rise,
                dry,
            })
            .constants(constants::settle(settings))
            .dispatch_indirect(settling, 0);
        if self.pools[SPLASHES as usize].is_used() {
            commands
                .pass(splashes::Bindings {
                    depth,
                    offspring,
                    weather,
                    pool: pool(SPLASHES),
                    field,
                    heights,
                    walk,
                    geometry,
                    rise,
                    dry,
                })
                .constants(constants::splashes(settings))
                .dispatch_indirect(broods, SPLASHES as usize);
        }
        if self.pools[RIPPLES as usize].is_used() {
            commands
                .pass(ripples::Bindings { heights, offspring, pool: pool(RIPPLES), weather, rise, dry })
                .constants(constants::ripples(settings))
                .dispatch_indirect(broods, RIPPLES as usize);
        }
        if self.pools[MIST as usize].is_used() {
            commands
                .pass(mist::Bindings {
                    offspring,
                    pool: pool(MIST),
                    field,
                    heights,
                    weather,
                    walk,
                    geometry,
                    rise,
                    dry,
                })
                .constants(constants::mist(settings))
                .dispatch_indirect(broods, MIST as usize);
        }
        let ([drop_tally, splash_tally, ripple_tally, mist_tally], living) =
            (self.pools.each_ref().map(|pool| &pool.tally), &self.living[half]);
        commands
            .pass(publish::Bindings {
                drop_tally,
                splash_tally,
                ripple_tally,
                mist_tally,
                traffic,
                settling,
                broods,
                living,
                report,
                weather,
            })
            .dispatch_groups([1; 3]);
    }

    pub fn download(&mut self, commands: &mut Commands<'_>, prepared: &Prepared) {
        self.stats();
        self.reports.request(commands, &self.report, 1, ());
        let (impacts, paths) = (
            prepared.taps.impacts.then_some((&self.impacts[self.half()], self.impact_capacity as usize)),
            prepared.taps.paths.then_some((&self.path_points, self.path_points.capacity())),
        );
        self.taps.request(commands, impacts, paths, &self.report, prepared.stamp);
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        let (half, origin) = (self.half(), self.stance.map_or(DVec3::ZERO, |stance| stance.origin));
        Snapshot {
            particles: self.pools.each_ref().map(|pool| &pool.halves[half]),
            capacities: self.pools.each_ref().map(|pool| pool.capacity),
            living: &self.living[half],
            impacts: &self.impacts[half],
            origin,
            bounds: self.bounds.map(|bounds| bounds.in_scene(origin)).unwrap_or_default(),
            camera_velocity: self.camera_velocity,
        }
    }

    pub fn keep_depth(&mut self, commands: &mut Commands<'_>, canvas: &Canvas) -> Result<()> {
        self.depth.keep(commands, canvas, self.step)
    }

    pub fn forget_depth(&mut self) {
        self.depth.forget();
    }

    pub fn stats(&mut self) -> &RainStats {
        self.reports.receive(|(), report| self.stats.add(&report[0]));
        self.stats.drops.thinned = self.thinned_drops as u64;
        &self.stats
    }

    fn half(&self) -> usize {
        self.step as usize % 2
    }

    fn reserve(&mut self, brood: &births::Brood, settings: &Settings, taps: Taps) -> Result<()> {
        let with_chance = |count: f64| (1.1 * count + 6.0 * count.sqrt() + 256.0) as u32;
        // Drops born under earlier settings are still falling, so this pool shrinks only when its limit does.
        let old_drops = self.pools[DROPS as usize].capacity;
        let drops = with_chance(brood.population).max(old_drops).min(settings.drops.max_count);
        let (half, Settings { splashes, ripples, mist, .. }) = (self.half(), settings);
        let wanted = [
            (true, drops),
            (splashes.enabled, splashes.max_count),
            (ripples.enabled, ripples.max_count),
            (mist.enabled, mist.max_count),
        ];
        for (pool, (enabled, capacity)) in self.pools.iter_mut().zip(wanted) {
            // A kind that has never been on has no memory and no pass.
            if enabled || pool.is_used() {
                pool.reserve(half, capacity)?;
            }
        }
        self.contacts.reserve(old_drops as usize)?;
        let most = settings.drops.max_count.min(MOST_IMPACTS);
        let landing = brood.throughput.max(brood.turnover * f64::from(old_drops));
        self.impact_capacity =
            self.impact_capacity.max(with_chance(landing + SWEPT_SHARE * f64::from(drops)).min(most));
        self.impacts[half].reserve(self.impact_capacity as usize)?;
        self.path_points.reserve(if taps.paths {
            old_drops as usize + 2 * brood.births.candidates as usize
        } else {
            0
        })?;
        Ok(())
    }
}

impl RainStats {
    fn add(&mut self, report: &Report) {
        self.impacts += u64::from(report.traffic.impacts);
        self.steps += u64::from(report.tallies[DROPS as usize].old_count);
        self.traced_steps += u64::from(report.traffic.contacts);
        let pools = [&mut self.drops, &mut self.splashes, &mut self.ripples, &mut self.mist];
        for ((pool, tally), lost) in pools.into_iter().zip(report.tallies).zip(report.lost) {
            pool.alive = (tally.count - lost).into();
            pool.born += u64::from(tally.born);
            pool.died += u64::from(tally.died);
            pool.thinned += u64::from(tally.thinned);
            pool.lost += u64::from(lost);
        }
    }
}

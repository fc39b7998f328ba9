//! Drops, and the particles that their impacts spawn. Every count stays on the GPU, and drives indirect dispatches.
//!
//! Drops collide in two passes. `move_drops.comp` moves each drop whose way the field or the masks prove clear, and
//! `collide_drops.comp` traces the few others against triangles. [`species`] has the table of all particles.

mod counts;
mod forces;
mod kinds;
mod passes;
mod pool;
mod sizes;
mod spawn;
pub mod species;
mod taps;

use glam::{DVec3, UVec2, UVec3, Vec3, Vec3Swizzles, Vec4};
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, vk};
use pluvia_shaders::frame::lens::Lens;
use pluvia_shaders::frame::work::Work;
use pluvia_shaders::sim::precipitation::particle::{DROPS, IMPACTS, Particle, RainBox};
use pluvia_shaders::sim::precipitation::publish::Report;
use pluvia_shaders::sim::precipitation::spawn::Spawns;
use pluvia_shaders::sim::precipitation::weather::{self, Weather};
use pluvia_shaders::sim::precipitation::{lists, tally};

pub use forces::slants;
pub use kinds::DropKind;
pub use passes::NewImpacts;
pub use sizes::size_of_drop;
pub use taps::{Impact, PathPoint, Taps};

use counts::Counts;
use forces::Forces;
use pool::Pool;
use spawn::{SpawnPlan, Spawner};
use species::{SPECIES, Spawning};
use taps::{OpenTaps, Stamp};

use super::feedback::DepthCopy;
use super::snowpack::blowing_snow;
use super::wind::Wind;
use super::zones::Zones;
use crate::collision::Collision;
use crate::frame::{PingPong, RainBounds, Result, Settings, StepContext, Viewpoint, flags};

/// Camera motion blurs streaks at up to this many metres a second. Anything faster is taken as a teleport.
const FASTEST_CAMERA: f32 = 100.0;
/// A moving source may sweep up drops in mid-air, so the impact list has spare room for this share of all drops.
const SWEPT_SHARE: f64 = 0.02;
/// The most impacts in a step. They fill 128 MiB, the largest buffer that every device can bind.
const MOST_IMPACTS: u32 = 1 << 21;

/// The particles that the latest step left. They stay as they are while the next step runs.
pub struct ParticleSnapshot<'a> {
    pub pools: [&'a Buffer<Particle>; SPECIES.len()],
    /// The most that there can be of each species.
    pub capacities: [u32; SPECIES.len()],
    /// Indirect dispatch arguments: one for each species, then one over all particles, then one over the impacts.
    pub living: &'a Buffer<Work>,
    pub impacts: &'a Buffer<tally::Impact>,
    pub bounds: RainBox,
    pub camera_velocity: Vec3,
}

/// Drops that the running water has let fall, and that the next step spawns.
pub struct DripList {
    pub drips: Buffer<Particle>,
    /// It may exceed `capacity`, and the excess is lost.
    pub count: Buffer<u32>,
    pub capacity: u32,
    /// At most about how many drips are made in a second. It holds from the first step, whose list is empty.
    pub rate: f64,
}

impl DripList {
    pub fn new(device: &Device, name: &'static str) -> Result<Self> {
        Ok(Self { drips: Buffer::new(device, name, 0)?, count: Buffer::new(device, name, 1)?, capacity: 0, rate: 0.0 })
    }
}

pub struct Precipitation {
    /// The viewpoint of the latest step. The next three fields are that step's too.
    pub viewpoint: Viewpoint,
    bounds: Option<RainBounds>,
    weather: Weather,
    candidates: u32,
    /// Whether any step has had a candidate. Until one has, there is no drop to move.
    has_rained: bool,
    camera_velocity: Vec3,
    /// Whether a source has appeared in this step, perhaps over particles.
    has_arrivals: bool,
    /// Steps since the rain box was last filled from scratch.
    age: u32,
    spawner: Spawner,
    pools: Vec<Pool>,
    living: PingPong<Buffer<Work>>,
    impacts: PingPong<Buffer<tally::Impact>>,
    spawns: Buffer<Spawns>,
    /// The drops that must be traced against triangles. `contact_work` is the indirect dispatch over them.
    contacts: Buffer<u32>,
    /// A bit for each candidate, which says that it is born.
    admitted: Buffer<u32>,
    contact_work: Buffer<Work>,
    species_work: Buffer<Work>,
    list_counts: Buffer<tally::ListCounts>,
    path_points: Buffer<lists::PathPoint>,
    report: Buffer<Report>,
    old_depth: Option<Image>,
    /// Placeholders, bound when there is no depth from an earlier picture, or nothing drips.
    blanks: (Image, DripList),
    pub counts: Counts,
    pub taps: OpenTaps,
}

impl Precipitation {
    pub fn new(device: &Device) -> Result<Self> {
        // Lavapipe compiles a shader again when an image's sides stop being powers of two.
        let no_depth = ImageDesc::flat("precipitation/old depth", vk::Format::R32_SFLOAT, [3; 2]);
        Ok(Self {
            viewpoint: Viewpoint::default(),
            bounds: None,
            weather: Weather::default(),
            candidates: 0,
            has_rained: false,
            camera_velocity: Vec3::ZERO,
            has_arrivals: false,
            age: 0,
            spawner: Spawner::default(),
            pools: SPECIES.iter().map(|species| Pool::new(device, species.name)).collect::<Result<_>>()?,
            living: PingPong::new(|| Buffer::new(device, "precipitation/living", IMPACTS as usize + 1))?,
            impacts: PingPong::new(|| Buffer::new(device, "precipitation/impacts", 0))?,
            spawns: Buffer::new(device, "precipitation/spawns", 1)?,
            contacts: Buffer::new(device, "precipitation/contacts", 0)?,
            admitted: Buffer::new(device, "precipitation/admitted", 0)?,
            contact_work: Buffer::new(device, "precipitation/contact work", 1)?,
            species_work: Buffer::new(device, "precipitation/species work", SPECIES.len())?,
            list_counts: Buffer::new(device, "precipitation/list counts", 1)?,
            path_points: Buffer::new(device, "precipitation/path points", 0)?,
            report: Buffer::new(device, "precipitation/report", 1)?,
            old_depth: None,
            blanks: (Image::new(device, no_depth)?, DripList::new(device, "precipitation/no drips")?),
            counts: Counts::new(),
            taps: OpenTaps::default(),
        })
    }

    /// Plans a step, sizes its buffers and uploads the plan.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        (collision, zones, wind): (&Collision, &Zones, &Wind),
        depth: Option<&DepthCopy>,
        drips: Option<&DripList>,
        taps: Taps,
    ) -> Result<()> {
        let &StepContext { settings, seconds, seed, viewpoint, .. } = context;
        if self.bounds.is_none() {
            self.viewpoint = viewpoint;
            self.clear_counts(commands);
        }
        let (origin, origin_shift) = (viewpoint.origin, (self.viewpoint.origin - viewpoint.origin).as_vec3());
        let (bounds, old_bounds) = self.follow(context);

        let forces = Forces::in_wind(wind.far_wind, settings);
        let (rainfall, unzoned_share, zones) = zones.rainfall_in(&bounds, context);
        let mut plan = self.spawner.plan(&bounds, old_bounds.as_ref(), &forces, seconds, (settings, rainfall));
        drips.inspect(|drips| plan.add_drips(drips.capacity, drips.rate));
        self.counts.thinned_drops += plan.thinned;
        self.taps.wanted = taps;
        let mut spawnings = SPECIES.map(|species| (species.spawning)(settings));
        for spawning in spawnings.iter_mut().filter(|spawning| spawning.flags & weather::SPECIES_OF_HAIL != 0) {
            spawning.enabled &= rainfall.hail > 0.0;
        }
        let impact_capacity = self.reserve(commands.device(), &plan, &spawnings, settings)?;
        let (aquarium, nowhere) =
            (collision.aquarium.bounds(), RainBox { half_size: Vec3::NEG_ONE, ..Default::default() });
        let spawns = Spawns {
            old_bounds: old_bounds.map_or(nowhere, |old| rain_box(&old, origin)),
            aquarium: Vec4::from((aquarium.min.xz(), aquarium.max.xz())),
            outside_chance: settings.drops.outside_chance / 100.0,
            zones: zones.list,
            zone_count: zones.count,
            unzoned_share,
            ..plan.spawns
        };
        commands.write(&self.spawns, 0, &[spawns]);
        self.candidates = spawns.candidates;
        self.has_rained |= self.candidates > 0;
        self.has_arrivals = collision.placement.changes().iter().any(|change| change.is_arrival());

        // Depth comes two steps late, so after a restart it still shows another place.
        let (depth, options) = (depth.filter(|_| self.age >= 2), &settings.collision);
        self.old_depth = depth.map(|depth| depth.distances.clone());
        self.weather = Weather {
            species: std::array::from_fn(|row| spawnings[row].for_shaders(self.pools[row].capacity)),
            bounds: rain_box(&bounds, origin),
            wind: forces.wind,
            seconds,
            acceleration: forces.acceleration,
            drag: forces.drag.unwrap_or_default(),
            origin_shift,
            seed,
            eye: viewpoint.in_scene(viewpoint.eye),
            flags: flags([
                (options.exact, weather::EXACT_INSIDE),
                (options.exact && options.exact_beyond, weather::EXACT_BEYOND),
                (!options.clearing, weather::TRIANGLES_ONLY),
                (collision.placement.has_field_only_sources(), weather::FIELD_ONLY_SOURCES),
                (options.depth && depth.is_some(), weather::DEPTH_COLLISION),
                (forces.drag.is_some(), weather::STYLISED),
                (old_bounds.is_none(), weather::RESTART),
                (taps.paths, weather::RECORD_PATHS),
                (self.has_arrivals, weather::ARRIVALS),
                (!wind.is_uniform, weather::LOCAL_WIND),
            ]),
            stylised_sizes: settings.drops.size,
            drop_lifetime: settings.drops.lifetime,
            impact_capacity,
            flutter: settings.flakes.flutter,
            blowing_snow: blowing_snow(settings),
            old_lens: depth.map(|depth| half_size_lens(depth, origin)).unwrap_or_default(),
            ..Weather::default()
        };
        Ok(())
    }

    pub fn download(&mut self, commands: &mut Commands<'_>, context: &StepContext<'_>) {
        self.counts.request(commands, &self.report);
        let impacts = (self.impacts.current(), self.weather.impact_capacity as usize);
        let stamp = Stamp { time: context.time, origin: context.viewpoint.origin };
        self.taps.request(commands, impacts, (&self.path_points, self.path_points.capacity()), &self.report, stamp);
    }

    pub fn snapshot(&self) -> ParticleSnapshot<'_> {
        ParticleSnapshot {
            pools: std::array::from_fn(|row| self.pools[row].halves.current()),
            capacities: self.weather.species.map(|species| species.capacity),
            living: self.living.current(),
            impacts: self.impacts.current(),
            bounds: self.weather.bounds,
            camera_velocity: self.camera_velocity,
        }
    }

    /// Clears the counters before the first step. After that, each step's `publish` pass resets them for the next.
    fn clear_counts(&self, commands: &mut Commands<'_>) {
        self.pools.iter().for_each(|pool| commands.fill(&pool.tally, 0));
        commands.fill(&self.list_counts, 0);
        let nothing = [Work { groups: UVec3::ONE, count: 0 }; IMPACTS as usize + 1];
        for work in [self.living.current(), &self.contact_work, &self.species_work] {
            commands.write(work, 0, &nothing[..work.capacity()]);
        }
    }

    /// Moves the rain box with the view. Returns the new box, and the old one unless the rain restarts.
    fn follow(&mut self, context: &StepContext<'_>) -> (RainBounds, Option<RainBounds>) {
        let &StepContext { settings, seconds, viewpoint, cut, .. } = context;
        let (bounds, origin) = (RainBounds::around(&viewpoint, settings), viewpoint.origin);
        let before = std::mem::replace(&mut self.viewpoint, viewpoint);
        // A jump that leaves the old box entirely is a cut, whether or not the host says so.
        let old =
            self.bounds.replace(bounds).filter(|old| !cut && old.envelope(origin).overlaps(bounds.envelope(origin)));
        self.age = old.map_or(0, |_| self.age.saturating_add(1));
        if seconds > 0.0 || old.is_none() {
            let velocity = (viewpoint.eye - before.eye).as_vec3() / seconds;
            self.camera_velocity =
                if old.is_some() && velocity.length() < FASTEST_CAMERA { velocity } else { Vec3::ZERO };
        }
        (bounds, old)
    }

    /// Swaps the double buffers, and sizes every buffer for the step. Returns the capacity of the impact list.
    fn reserve(
        &mut self,
        device: &Device,
        plan: &SpawnPlan,
        spawnings: &[Spawning],
        settings: &Settings,
    ) -> Result<u32> {
        let with_chance = |count: f64| (1.1 * count + 6.0 * count.sqrt() + 256.0) as u32;
        // Drops spawned under earlier settings are still falling, so their pool shrinks only when its limit does.
        let old_drops = self.pools[DROPS as usize].capacity;
        // Buffers grow by half at a time, so a few more drops, such as a footstep's spray, use the slack instead.
        let fits = with_chance(0.97 * plan.population) <= old_drops;
        let drops = if fits { old_drops } else { with_chance(plan.population) }.min(settings.drops.max_count);
        for (((species, row), spawning), pool) in (0u32..).zip(&SPECIES).zip(spawnings).zip(&mut self.pools) {
            if spawning.enabled {
                pool.last_enabled = self.counts.step;
            } else if pool.is_used() && self.counts.last_empty[species as usize] > pool.last_enabled {
                pool.release(device, row.name)?;
            }
            // A species that is off has no memory and no pass, once its last particles have died.
            if spawning.enabled || pool.is_used() {
                pool.swap(if species == DROPS { drops } else { spawning.max_count })?;
            }
        }
        self.living.swap();
        self.contacts.reserve(old_drops as usize)?;
        self.admitted.reserve(plan.spawns.candidates.div_ceil(u32::BITS).next_power_of_two() as usize)?;
        let path_points = old_drops as usize + 2 * plan.spawns.candidates as usize;
        self.path_points.reserve(if self.taps.wanted.paths { path_points } else { 0 })?;
        let landing = plan.throughput.max(plan.turnover * f64::from(old_drops)) + SWEPT_SHARE * f64::from(drops);
        let impacts =
            with_chance(landing).min(settings.drops.max_count.min(MOST_IMPACTS)).max(self.weather.impact_capacity);
        self.impacts.swap().reserve(impacts as usize)?;
        Ok(impacts)
    }
}

fn rain_box(bounds: &RainBounds, origin: DVec3) -> RainBox {
    let (rotation, centre) = (bounds.rotation.into(), (bounds.centre - origin).as_vec3());
    RainBox { rotation, centre, half_size: bounds.half_size, ..RainBox::default() }
}

/// The lens of a half-resolution depth copy, whose pixels are that copy's texels.
fn half_size_lens(&DepthCopy { camera, size, .. }: &DepthCopy, origin: DVec3) -> Lens {
    let lens = camera.lens(origin, size);
    let centre = (lens.centre + camera.jitter - 0.5) / 2.0 + 0.5;
    Lens { focal: lens.focal / 2.0, centre, size: ((size + UVec2::ONE) / 2).as_vec2(), ..lens }
}

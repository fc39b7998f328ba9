//! The table of particle species.
//!
//! A row says which impacts spawn the species, how it looks and which shader moves it. Its memory, spawning, thinning and
//! drawing follow from that. `docs/architecture.md` has the steps to add one.

use std::f32::consts::TAU;
use std::path::Path;
use std::sync::LazyLock;

use glam::{Vec2, Vec4, vec2};
use pluvia_gpu::{Buffer, Commands};
use pluvia_shaders::frame::work::Work;
use pluvia_shaders::sim::precipitation::particle::{LARGEST_DROP, LARGEST_HAILSTONE, SPECIES_COUNT};
use pluvia_shaders::sim::precipitation::weather::{
    self, SPECIES_BY_ENERGY, SPECIES_LINGERS, SPECIES_NEEDS_WATER, SPECIES_OF_FLAKES, SPECIES_OF_HAIL,
};
use pluvia_shaders::sim::precipitation::{crowns, depth, hailstones, mist, offspring, pool, ripples, splashes};

use crate::collision::CollisionScene;
use crate::frame::Settings;
use crate::frame::settings::{Curve, Motion};
use crate::sim::wind::WindSnapshot;

/// The first is the drops, whose impacts spawn the others.
pub const SPECIES: [Species; SPECIES_COUNT as usize] = [DROPS, SPLASHES, RIPPLES, MIST, CROWNS, HAILSTONES];

/// One kind of particle.
pub struct Species {
    /// The debug name of its buffers.
    pub name: &'static str,
    pub spawning: fn(&Settings) -> Spawning,
    pub appearance: fn(&Settings) -> Appearance<'_>,
    /// Dispatches the shader that spawns and moves it.
    pub step: fn(&mut Commands<'_>, SpeciesPass<'_>, &Settings),
}

/// Which impacts spawn a species, and how many particles it may have.
pub struct Spawning {
    pub enabled: bool,
    pub max_count: u32,
    /// The percentage of impacts that spawn it.
    pub chance: f32,
    /// Scales that for drips, of which a far greater share is simulated than of raindrops.
    pub drip_share: f32,
    /// Impacts farther than this many metres from the eye spawn none.
    pub range: f32,
    /// The fewest and the most particles from one impact, in either order.
    pub children: [u32; 2],
    /// The expected mean lifetime, in seconds.
    pub lifetime: f32,
    /// The least y that the normal of the surface that was hit may have.
    pub least_normal_y: f32,
    /// The shaders' `SPECIES_` flags.
    pub flags: u32,
}

/// How a species is drawn.
pub struct Appearance<'a> {
    pub shape: Shape,
    pub tint: Vec4,
    /// The ranges of its size in metres, and of its lifetime in seconds, which must be the one that its shader has.
    pub sizes: Vec2,
    pub lifetimes: Vec2,
    /// Scales the sprite along its motion, and across it.
    pub scale: Vec2,
    /// Scales its width at arm's length, where it needs no exaggeration to be seen.
    pub near_scale: f32,
    pub smoothness: f32,
    /// Soft particles: the metres over which it fades out in front of the surface behind it.
    pub soft_distance: f32,
    pub alpha_threshold: f32,
    /// Replaces the shape's built-in pattern, rotated by `texture_angle` degrees.
    pub texture: Option<&'a Path>,
    pub texture_angle: f32,
    /// The degrees either way by which each particle's differs from that.
    pub angle_spread: f32,
    pub colour_over_life: Option<&'a Curve<Vec4>>,
    pub size_over_life: Option<&'a Curve<f32>>,
}

/// The built-in sprites.
#[derive(Clone, Copy)]
pub enum Shape {
    /// A droplet, smeared along its motion.
    Streak,
    /// Concentric rings. The particle's velocity holds their plane's normal.
    Ring,
    /// A soft disc that faces the camera.
    Puff,
    /// A crown, a jet or a bubble. The particle's velocity holds its surface's normal.
    Crown,
    /// A ball of ice, which stands on the particle's position.
    Stone,
}

/// All that a species' shader may bind.
#[derive(Clone, Copy)]
pub struct SpeciesPass<'a> {
    /// The species' row in [`SPECIES`], which is also its entry in `work`.
    pub species: u32,
    /// The indirect dispatch over its living particles and those that this step's impacts may spawn.
    pub work: &'a Buffer<Work>,
    pub pool: pool::Resources<'a>,
    pub offspring: offspring::Resources<'a>,
    pub weather: weather::Resources<'a>,
    pub depth: depth::Resources<'a>,
    pub scene: CollisionScene<'a>,
    pub wind: WindSnapshot<'a>,
}

/// One particle from every impact on any surface, with no room for any yet.
const EVERY_IMPACT: Spawning = Spawning {
    enabled: true,
    max_count: 0,
    chance: 100.0,
    drip_share: 1.0,
    range: f32::MAX,
    children: [1, 1],
    lifetime: 0.0,
    least_normal_y: f32::MIN,
    flags: 0,
};

const PLAIN: Appearance<'_> = Appearance {
    shape: Shape::Streak,
    tint: Vec4::ONE,
    sizes: Vec2::ONE,
    lifetimes: Vec2::ONE,
    scale: Vec2::ONE,
    near_scale: 1.0,
    smoothness: 0.0,
    soft_distance: 0.0,
    alpha_threshold: 0.0,
    texture: None,
    texture_angle: 0.0,
    angle_spread: 0.0,
    colour_over_life: None,
    size_over_life: None,
};

const DROPS: Species = Species {
    name: "precipitation/drops",
    spawning: |Settings { drops, .. }| Spawning { max_count: drops.max_count, ..EVERY_IMPACT },
    appearance: |Settings { drops, .. }| Appearance {
        tint: drops.tint,
        // A physical drop has its own diameter, which this only scales.
        sizes: if drops.motion == Motion::Physical { Vec2::ONE } else { drops.size },
        lifetimes: Vec2::splat(drops.lifetime),
        scale: vec2(drops.stretch, 1.0),
        near_scale: if drops.motion == Motion::Physical { 0.45 } else { 1.0 },
        smoothness: 1.0,
        texture: drops.texture.as_deref(),
        texture_angle: drops.texture_angle,
        angle_spread: drops.angle_spread,
        colour_over_life: Some(&drops.colour_over_life),
        ..PLAIN
    },
    // Drops make the impacts, so their two passes are dispatched before any of these.
    step: |_, _, _| {},
};

const SPLASHES: Species = Species {
    name: "precipitation/splashes",
    spawning: |Settings { splashes, .. }| Spawning {
        enabled: splashes.enabled,
        max_count: splashes.max_count,
        chance: splashes.chance,
        drip_share: 0.5,
        range: splashes.range,
        children: splashes.count,
        // A droplet that lands on level ground soon rests, so it lives about as long as it flies.
        lifetime: (splashes.speed.element_sum() / splashes.gravity.length().max(0.01) + 0.05).min(splashes.lifetime),
        flags: SPECIES_LINGERS | if splashes.physical { SPECIES_BY_ENERGY } else { 0 },
        ..EVERY_IMPACT
    },
    appearance: |Settings { splashes, .. }| Appearance {
        tint: splashes.tint,
        sizes: splashes.size,
        lifetimes: Vec2::splat(splashes.lifetime),
        scale: splashes.scale,
        near_scale: if splashes.physical { 0.15 } else { 1.0 },
        smoothness: splashes.smoothness,
        texture: splashes.texture.as_deref(),
        colour_over_life: Some(&splashes.colour_over_life),
        size_over_life: Some(&splashes.size_over_life),
        ..PLAIN
    },
    step: |commands,
           SpeciesPass { species, work, pool, offspring, weather, depth, scene, wind },
           Settings { splashes, .. }| {
        let constants = splashes::Constants {
            species,
            gravity: splashes.gravity,
            lifetime: splashes.lifetime,
            speeds: splashes.speed,
            lifts: vec2(splashes.lift, splashes.lift_on_water),
            spread: splashes.spread * TAU,
            drag: splashes.drag,
            slipperiness: splashes.slipperiness,
            max_slide_speed: splashes.max_slide_speed,
            contact_offset: splashes.contact_offset,
            friction: splashes.friction,
            bounce: splashes.bounce,
            roughness: splashes.roughness,
            lifetime_loss: splashes.lifetime_loss,
            depth_thickness: splashes.depth_thickness,
            mask_offset: splashes.mask_offset,
            substeps: splashes.substeps,
        };
        let pass = commands.pass(splashes::Bindings { pool, offspring, weather, depth, scene, wind });
        pass.constants(constants).dispatch_indirect(work, species as usize);
    },
};

const RIPPLES: Species = Species {
    name: "precipitation/ripples",
    spawning: |Settings { ripples, .. }| Spawning {
        enabled: ripples.enabled,
        max_count: ripples.max_count,
        chance: ripples.chance,
        drip_share: 0.3,
        range: ripples.range,
        children: [1, 1],
        lifetime: ripples.lifetime.element_sum() / 2.0,
        least_normal_y: ripples.flatness,
        flags: SPECIES_NEEDS_WATER,
    },
    appearance: |Settings { ripples, .. }| Appearance {
        shape: Shape::Ring,
        tint: ripples.tint,
        sizes: ripples.size,
        lifetimes: ripples.lifetime,
        alpha_threshold: ripples.alpha_threshold,
        texture: ripples.texture.as_deref(),
        texture_angle: ripples.texture_angle,
        angle_spread: ripples.angle_spread,
        colour_over_life: Some(&ripples.colour_over_life),
        size_over_life: Some(&ripples.size_over_life),
        ..PLAIN
    },
    step: |commands, SpeciesPass { species, work, pool, offspring, weather, scene, .. }, Settings { ripples, .. }| {
        commands
            .pass(ripples::Bindings { pool, offspring, weather, scene })
            .constants(ripples::Constants { species, lifetimes: ripples.lifetime, lift: ripples.lift })
            .dispatch_indirect(work, species as usize);
    },
};

const MIST: Species = Species {
    name: "precipitation/mist",
    spawning: |Settings { mist, .. }| Spawning {
        enabled: mist.enabled,
        max_count: mist.max_count,
        chance: mist.chance,
        drip_share: 0.05,
        range: mist.range,
        children: mist.count,
        lifetime: mist.lifetime.element_sum() / 2.0,
        flags: SPECIES_OF_FLAKES,
        ..EVERY_IMPACT
    },
    appearance: |Settings { mist, .. }| Appearance {
        shape: Shape::Puff,
        tint: mist.tint,
        sizes: mist.size,
        lifetimes: mist.lifetime,
        smoothness: mist.smoothness,
        soft_distance: mist.soft_distance,
        texture: mist.texture.as_deref(),
        angle_spread: mist.angle_spread,
        colour_over_life: Some(&mist.colour_over_life),
        size_over_life: Some(&mist.size_over_life),
        ..PLAIN
    },
    step: |commands,
           SpeciesPass { species, work, pool, offspring, weather, scene, wind, .. },
           Settings { mist, .. }| {
        let constants = mist::Constants {
            species,
            least_velocity: mist.velocity_from,
            most_velocity: mist.velocity_to,
            lift: mist.lift,
            turbulence: mist.turbulence,
            lifetimes: mist.lifetime,
            wind_share: mist.wind_share,
        };
        let pass = commands.pass(mist::Bindings { pool, offspring, weather, scene, wind });
        pass.constants(constants).dispatch_indirect(work, species as usize);
    },
};

/// The range of lifetimes, in seconds, that a crown's id can encode.
const CROWN_LIFETIMES: Vec2 = vec2(0.001, 8.0);

const CROWNS: Species = Species {
    name: "precipitation/crowns",
    spawning: |Settings { crowns, .. }| Spawning {
        enabled: crowns.enabled,
        max_count: crowns.max_count,
        range: crowns.range,
        drip_share: 0.5,
        children: [crowns.count; 2],
        // Most of the crowns that are counted on are too far away to be made.
        lifetime: 0.015 * crowns.duration,
        flags: SPECIES_LINGERS,
        ..EVERY_IMPACT
    },
    appearance: |Settings { crowns, .. }| Appearance {
        shape: Shape::Crown,
        tint: crowns.tint,
        // With the droplets that it sheds, a crown spans about twenty diameters of its drop.
        sizes: vec2(0.0, 0.02 * LARGEST_DROP * crowns.size),
        lifetimes: CROWN_LIFETIMES,
        ..PLAIN
    },
    step: |commands, SpeciesPass { species, work, pool, offspring, weather, scene, .. }, Settings { crowns, .. }| {
        let (lifetimes, duration, bubble_chance) = (CROWN_LIFETIMES, crowns.duration, crowns.bubbles / 100.0);
        commands
            .pass(crowns::Bindings { pool, offspring, weather, scene })
            .constants(crowns::Constants { species, lifetimes, duration, bubble_chance })
            .dispatch_indirect(work, species as usize);
    },
};

/// A stone keeps its size for half its life, and then melts away.
static MELTING: LazyLock<Curve<f32>> = LazyLock::new(|| Curve(vec![(0.0, 1.0), (0.5, 0.9), (0.85, 0.6), (1.0, 0.0)]));

/// How fast hailstones age, which is one at 15 °C.
fn melting(settings: &Settings) -> f32 {
    (settings.weather.temperature / 15.0).max(0.2)
}

fn stone_lifetimes(settings: &Settings) -> Vec2 {
    settings.hailstones.lifetime * vec2(0.6, 1.4)
}

const HAILSTONES: Species = Species {
    name: "precipitation/hailstones",
    spawning: |settings @ Settings { hailstones, .. }| Spawning {
        enabled: hailstones.enabled,
        max_count: hailstones.max_count,
        range: hailstones.range,
        lifetime: hailstones.lifetime / melting(settings),
        flags: SPECIES_OF_HAIL,
        ..EVERY_IMPACT
    },
    appearance: |settings| Appearance {
        shape: Shape::Stone,
        tint: settings.flakes.tint,
        sizes: vec2(0.0, 0.001 * LARGEST_HAILSTONE),
        lifetimes: stone_lifetimes(settings),
        size_over_life: Some(&MELTING),
        ..PLAIN
    },
    step: |commands, SpeciesPass { species, work, pool, offspring, weather, scene, .. }, settings| {
        let (bounce, lifetimes, melting) = (settings.hailstones.bounce, stone_lifetimes(settings), melting(settings));
        commands
            .pass(hailstones::Bindings { pool, offspring, weather, scene })
            .constants(hailstones::Constants { lifetimes, bounce, melting, species })
            .dispatch_indirect(work, species as usize);
    },
};

impl Spawning {
    /// Its row as the shaders have it, for a pool with room for `capacity`.
    pub fn for_shaders(&self, capacity: u32) -> weather::Species {
        let &Self { range, children: [a, b], lifetime, least_normal_y, flags, drip_share, .. } = self;
        let (chance, children) = (if self.enabled { self.chance / 100.0 } else { 0.0 }, [a.min(b), a.max(b)].into());
        let flags = flags | ((100.0 * drip_share).round() as u32) << 24;
        weather::Species { capacity, lifetime, chance, range, children, least_normal_y, flags }
    }
}

//! The settings of the rain and its particles.

use std::path::PathBuf;

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::Curve;
use super::declare::{choice, groups};

choice! {
    /// How drops move.
    Motion {
        /// A drop falls at the terminal speed of its size, and the sizes follow `rain.intensity`.
        Physical,
        /// A drop starts from rest, under `drops.gravity`, `drops.drag` and the wind force.
        Stylised,
    }
}

const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);

/// A white colour curve, from keys of time and opacity.
fn fading(keys: &[(f32, f32)]) -> Curve<Vec4> {
    Curve(keys.iter().map(|&(time, opacity)| (time, vec4(1.0, 1.0, 1.0, opacity))).collect())
}

groups! {
    /// The rain and the wind.
    rain: RainSettings {
        /// How hard it rains, or the water in snow and hail. It sets the sizes of drops and so their speeds. Zero stops it.
        intensity: f32 = 12.0, 0 to 300 "mm/h";
        /// The air's mean velocity, far from anything in its way. An updraught slows a drop by at most a half.
        wind: Vec3 = Vec3::ZERO, -100 to 100 "m/s";
        /// How far gusts take the wind from its mean, as a share of its speed.
        gustiness: f32 = 0.25, 0 to 1 "";
        /// Scales the drawn size of every particle.
        scale: f32 = 1.0, 0 to 3 "";
        /// The exposure time that blurs drops and droplets into streaks, whatever the frame rate.
        shutter: f32 = 0.025, 0 to 0.2 "s";
        /// The width of the lens's opening, which blurs streaks that are nearer than `focus`. Zero keeps them sharp.
        aperture: f32 = 0.003, 0 to 0.05 "m";
        /// The distance at which streaks are sharp, unless the surface behind them is nearer.
        focus: f32 = 3.0, 0.1 to 1000 "m";
    }

    /// Falling drops. The particles are a sample of the real drops, which are far more.
    drops: DropSettings {
        /// Draws the drops. Hidden drops still make impacts.
        visible: bool = true;
        /// Sets the number of drops by `density`; otherwise by `rate`.
        by_density: bool = true;
        /// How many simulated drops land on open, level ground, if `by_density` is on.
        density: f32 = 5.0, 0 to 500 "per m² a second";
        /// How many simulated drops land in all of `area` with nothing in the way, if `by_density` is off.
        rate: f32 = 200.0, 0 to 10_000_000 "a second";
        /// The width along x and z of the rain box, the volume round the view in which drops are simulated.
        area: Vec2 = vec2(40.0, 40.0), 1 to 300 "m";
        /// How far the rain box reaches above its centre, and below.
        height: f32 = 12.0, 1 to 150 "m";
        /// The offset of the rain box's centre from the tracked position.
        centre: Vec3 = Vec3::ZERO, -300 to 300 "m";
        /// Turns the rain box about the vertical.
        yaw: f32 = 0.0, -360 to 360 "degrees";
        /// Tilts the rain box about its own x and z, to lie along a hillside or a slanting rain. Drops fall as before.
        tilt: Vec2 = Vec2::ZERO, -45 to 45 "degrees";
        /// The share of drops that are kept where they fall outside the aquarium, the distance field round the view.
        outside_chance: f32 = 100.0, 0 to 100 "%";
        /// The most drops alive at once. Rain that would exceed it is thinned evenly.
        max_count: u32 = 2_000_000, 256 to 4_000_000 "";
        /// How drops move: `physical`, at their size's terminal speed, or `stylised`, from rest under given forces.
        motion: Motion = Motion::Physical;
        /// Physical motion: the smallest drop that is simulated. Raising it spends the particles on drops that show.
        min_diameter: f32 = 0.5, 0.5 to 5 "mm";
        /// The age at which a drop vanishes. Zero lets it finish its fall.
        lifetime: f32 = 0.0, 0 to 60 "s";
        /// Stylised motion: the range of the drops' sprite widths.
        size: Vec2 = vec2(0.015, 0.03), 0 to 1 "m";
        /// Stylised motion: the drops' acceleration. It always pulls down at least a little.
        gravity: Vec3 = GRAVITY, -100 to 100 "m/s²";
        /// Stylised motion: how fast drops take on the wind's velocity.
        drag: f32 = 0.3, 0 to 20 "per second";
        /// Stylised motion: adds the wind force, a constant acceleration, to `gravity`.
        wind_force_enabled: bool = false;
        /// Stylised motion: where the wind force points. Its length does not matter.
        wind_force_direction: Vec3 = vec3(1.0, 0.1, 1.0), -100 to 100 "";
        /// Stylised motion: the wind force, as an acceleration.
        wind_force_strength: f32 = 3.0, 0 to 100 "m/s²";
        /// Scales the length of the drops' streaks.
        stretch: f32 = 1.0, 0 to 20 "";
        /// The strength of the highlights along a near streak, which come from its drop's oscillation.
        highlights: f32 = 1.0, 0 to 1 "";
        /// The drops' colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over a drop's `lifetime`; if that is zero, from the top of the rain box to its bottom.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 1.0)]), 0 to 16 "";
        /// An image for the drops' sprites, with the head of the streak at its bottom.
        texture: Option<PathBuf> = None;
        /// Rotates the drops' texture within the streak.
        texture_angle: f32 = 0.0, -360 to 360 "degrees";
        /// Each drop spawns with its texture turned at random by up to this much, either way from `texture_angle`.
        angle_spread: f32 = 0.0, 0 to 180 "degrees";
    }

    /// What stops drops.
    collision: CollisionSettings {
        /// Traces triangles for every impact. Off, the distance field decides inside the aquarium and the roof mask
        /// beyond, to within a voxel.
        exact: bool = true;
        /// With `exact`, traces triangles beyond the aquarium too. Off, the roof mask decides there, which acts as a
        /// wall under every roof's edge.
        exact_beyond: bool = true;
        /// Skips the triangle test where the distance field or the masks prove a drop's way clear. Off gives the same
        /// result, only slower.
        clearing: bool = true;
        /// The triangles of new meshes that a step uploads. Until a mesh is whole, boxes round it stop the rain.
        upload_budget: u32 = 32768, 1024 to 100000000 "";
        /// Raises the position of every impact.
        offset: f32 = 0.0, -1 to 1 "m";
        /// Collides drops and splashes with the depth buffer, so that visible geometry that is no source stops them.
        depth: bool = true;
        /// A drop this close in front of a depth buffer surface has hit it.
        depth_radius: f32 = 0.1, 0 to 2 "m";
        /// The assumed thickness of depth buffer surfaces, for drops.
        depth_thickness: f32 = 0.1, 0 to 2 "m";
    }

    /// Droplets that ricochet from impacts and slide down surfaces.
    splashes: SplashSettings {
        /// Spawns splashes.
        enabled: bool = true;
        /// The share of impacts that splash.
        chance: f32 = 100.0, 0 to 100 "%";
        /// Impacts farther than this from the tracked position do not splash.
        range: f32 = 24.0, 1 to 500 "m";
        /// The most droplets alive at once. Splashes that would exceed it are thinned evenly.
        max_count: u32 = 131_072, 256 to 2_000_000 "";
        /// Has the droplets' number, speed, size and spread follow the drop's size and speed, and the water that it
        /// lands in. Near the eye they are then drawn at their true size. Off, every splash is alike.
        physical: bool = true;
        /// The fewest and the most droplets in a splash.
        count: [u32; 2] = [1, 12], 0 to 32 "";
        /// The age at which a droplet vanishes, if it has not come to rest by then.
        lifetime: f32 = 4.0, 0.01 to 60 "s";
        /// The range of the droplets' sprite widths. The built-in droplet fills a fifth of its sprite.
        size: Vec2 = vec2(0.01, 0.04), 0 to 1 "m";
        /// How far above an impact on a solid its droplets spawn.
        lift: f32 = 0.0, 0 to 1 "m";
        /// How far above an impact on water its droplets spawn.
        lift_on_water: f32 = 0.0, 0 to 1 "m";
        /// The range of the droplets' launch speeds.
        speed: Vec2 = vec2(0.7, 1.6), 0 to 20 "m/s";
        /// The half-angle of the cone in which droplets are launched.
        spread: f32 = 0.13, 0 to 0.25 "turns";
        /// The droplets' acceleration.
        gravity: Vec3 = GRAVITY, -100 to 100 "m/s²";
        /// How fast droplets take on the velocity of the air near a surface.
        drag: f32 = 0.3, 0 to 20 "per second";
        /// How many times in each step a droplet is collided with the distance field.
        substeps: u32 = 8, 1 to 8 "";
        /// The share of its speed that a droplet keeps over a sixtieth of a second of sliding.
        slipperiness: f32 = 0.999, 0.01 to 0.999 "";
        /// The greatest speed at which a droplet slides.
        max_slide_speed: f32 = 0.5, 0 to 20 "m/s";
        /// How far above the distance field's surface droplets slide.
        contact_offset: f32 = 0.0, -0.1 to 0.3 "m";
        /// The deceleration of a droplet that slides on level ground.
        friction: f32 = 5.0, 0 to 100 "m/s²";
        /// The share of its speed into a surface with which a droplet rebounds.
        bounce: f32 = 0.0, 0 to 1 "";
        /// How much a landing randomises a droplet's direction.
        roughness: f32 = 0.13, 0 to 1 "";
        /// The share of its remaining life that a droplet loses on landing.
        lifetime_loss: f32 = 0.0, 0 to 1 "";
        /// The assumed thickness of depth buffer surfaces, for droplets.
        depth_thickness: f32 = 0.03, 0 to 2 "m";
        /// Where the roof mask decides collisions, a droplet vanishes below the mask's height plus this.
        mask_offset: f32 = 0.0, -2 to 2 "m";
        /// Scales the length and the width of the droplets' streaks.
        scale: Vec2 = Vec2::ONE, 0 to 20 "";
        /// Narrows and brightens the glint of backlit droplets.
        smoothness: f32 = 0.0, 0 to 1 "";
        /// The droplets' colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over `lifetime`.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 1.0), (0.1, 0.7), (1.0, 0.0)]), 0 to 16 "";
        /// Multiplies `size` over `lifetime`.
        size_over_life: Curve<f32> = Curve(vec![(0.0, 1.0), (1.0, 0.6)]), 0 to 16 "";
        /// An image for the droplets' sprites, with the head of the streak at its bottom.
        texture: Option<PathBuf> = None;
    }

    /// The walls of water that near impacts throw up, and on deep water their jets and bubbles.
    crowns: CrownSettings {
        /// Spawns crowns.
        enabled: bool = true;
        /// Impacts farther than this from the tracked position make no crown.
        range: f32 = 4.0, 0.5 to 50 "m";
        /// The most crowns alive at once. Those that would exceed it are thinned evenly.
        max_count: u32 = 8192, 256 to 2_000_000 "";
        /// The crowns for an impact at arm's length, which stands for many real ones. All but one are scattered nearby.
        /// Farther impacts make fewer.
        count: u32 = 20, 1 to 32 "";
        /// Scales their size.
        size: f32 = 1.0, 0 to 4 "";
        /// Scales how long they last.
        duration: f32 = 1.0, 0.25 to 8 "";
        /// The share of crowns on deep water that leave a bubble.
        bubbles: f32 = 1.5, 0 to 100 "%";
        /// The crowns' colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
    }

    /// Rain beyond the rain box, which is drawn with no particles. It needs the cover map, which wetness or fog keeps.
    distant: DistantSettings {
        /// The opacity of the sheets of rain that drift between the rain box and the haze. Zero draws none.
        sheets: f32 = 1.0, 0 to 4 "";
        /// The opacity of the low spray that outlines roofs and heads against the light. Zero draws none.
        spray: f32 = 1.0, 0 to 4 "";
    }

    /// Rings where drops land on water.
    ripples: RippleSettings {
        /// Spawns ripples.
        enabled: bool = true;
        /// The share of impacts on water that make a ripple.
        chance: f32 = 100.0, 0 to 100 "%";
        /// Impacts farther than this from the tracked position make no ripple.
        range: f32 = 30.0, 1 to 500 "m";
        /// The most ripples alive at once. Those that would exceed it are thinned evenly.
        max_count: u32 = 32_768, 256 to 2_000_000 "";
        /// Ripples spawn only where the upward component of the water's normal is at least this.
        flatness: f32 = 0.95, 0 to 1 "";
        /// The range of the ripples' lifetimes.
        lifetime: Vec2 = vec2(0.8, 1.5), 0.01 to 60 "s";
        /// The range of the ripples' widths.
        size: Vec2 = vec2(0.1, 0.2), 0 to 5 "m";
        /// The height of a ripple over the water.
        lift: f32 = 0.001, 0 to 0.2 "m";
        /// Parts of a ripple with less opacity than this are not drawn.
        alpha_threshold: f32 = 0.005, 0 to 1 "";
        /// The ripples' colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over a ripple's lifetime.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 0.9), (0.3, 0.4), (1.0, 0.0)]), 0 to 16 "";
        /// Multiplies `size` over a ripple's lifetime.
        size_over_life: Curve<f32> = Curve(vec![(0.0, 0.1), (0.25, 0.9), (1.0, 2.2)]), 0 to 16 "";
        /// An image for the ripples' sprites.
        texture: Option<PathBuf> = None;
        /// Rotates the ripples' texture on the water.
        texture_angle: f32 = 0.0, -360 to 360 "degrees";
        /// Each ripple spawns with its texture turned at random by up to this much, either way from `texture_angle`.
        angle_spread: f32 = 0.0, 0 to 180 "degrees";
    }

    /// Fine spray that hangs where drops land.
    mist: MistSettings {
        /// Spawns mist.
        enabled: bool = true;
        /// The share of impacts that make mist.
        chance: f32 = 100.0, 0 to 100 "%";
        /// Impacts farther than this from the tracked position make no mist.
        range: f32 = 20.0, 1 to 500 "m";
        /// The most puffs of mist alive at once. Mist that would exceed it is thinned evenly.
        max_count: u32 = 65_536, 256 to 2_000_000 "";
        /// The fewest and the most puffs from an impact.
        count: [u32; 2] = [3, 6], 0 to 32 "";
        /// The range of the puffs' lifetimes.
        lifetime: Vec2 = vec2(1.3, 2.2), 0.01 to 60 "s";
        /// The range of the puffs' widths.
        size: Vec2 = vec2(0.1, 0.16), 0 to 5 "m";
        /// How far above an impact its puffs spawn.
        lift: f32 = 0.01, 0 to 1 "m";
        /// A puff's velocity is random along each axis, from this to `velocity_to`.
        velocity_from: Vec3 = vec3(-0.1, -0.1, -0.1), -10 to 10 "m/s";
        /// A puff's velocity is random along each axis, from `velocity_from` to this.
        velocity_to: Vec3 = vec3(0.1, -0.02, 0.1), -10 to 10 "m/s";
        /// The share of the wind's velocity that puffs take on. It is small, since they stay close to a surface.
        wind_share: f32 = 0.08, 0 to 1 "";
        /// The speed at which puffs swirl.
        turbulence: f32 = 0.01, 0 to 2 "m/s";
        /// Soft particles: a puff fades out over this distance in front of the surface behind it.
        soft_distance: f32 = 0.3, 0 to 100 "m";
        /// Narrows and brightens the glow of backlit mist.
        smoothness: f32 = 0.0, 0 to 1 "";
        /// The mist's colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over a puff's lifetime.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 0.0), (0.1, 0.035), (1.0, 0.0)]), 0 to 16 "";
        /// Multiplies `size` over a puff's lifetime.
        size_over_life: Curve<f32> = Curve(vec![(0.0, 0.7), (1.0, 2.4)]), 0 to 16 "";
        /// An image for the puffs' sprites.
        texture: Option<PathBuf> = None;
        /// Each puff spawns with its texture turned at random by up to this much, either way.
        angle_spread: f32 = 0.0, 0 to 180 "degrees";
    }
}

//! The settings of the rain and its particles.

use std::path::PathBuf;

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::Curve;
use super::declare::{choice, groups};

choice! {
    /// What moves a drop.
    Motion {
        /// It falls at the terminal speed of its size, and the sizes follow `rain.intensity`.
        Physical,
        /// It starts from rest, under `drops.gravity`, `drops.drag` and the wind force.
        Stylised,
    }
}

const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);

/// White, with this opacity over life.
fn fading(keys: &[(f32, f32)]) -> Curve<Vec4> {
    Curve(keys.iter().map(|&(time, opacity)| (time, vec4(1.0, 1.0, 1.0, opacity))).collect())
}

groups! {
    /// The weather itself.
    rain: RainSettings {
        /// How hard it rains, which sets the sizes of drops and so their speeds. Zero stops the rain.
        intensity: f32 = 12.0, 0 to 300 "mm/h";
        /// The air's mean velocity. An updraught slows a drop by at most a half.
        wind: Vec3 = Vec3::ZERO, -100 to 100 "m/s";
        /// How far gusts take the wind from its mean, as a share of its speed.
        gustiness: f32 = 0.25, 0 to 1 "";
        /// Scales every particle as it is drawn.
        scale: f32 = 1.0, 0 to 3 "";
        /// The exposure that smears drops and droplets into streaks, whatever the frame rate.
        shutter: f32 = 0.025, 0 to 0.2 "s";
    }

    /// Falling drops: a sample of the real ones.
    drops: DropSettings {
        /// Draws them. Hidden drops still make impacts.
        visible: bool = true;
        /// Sets their number by `density`; otherwise by `rate`.
        by_density: bool = true;
        /// How many land on open, level ground.
        density: f32 = 5.0, 0 to 500 "per m² a second";
        /// How many land in all of `area`, if it is open.
        rate: f32 = 200.0, 0 to 10_000_000 "a second";
        /// The rain box's width along x and z.
        area: Vec2 = vec2(40.0, 40.0), 1 to 300 "m";
        /// How far the box reaches above its centre, and below.
        height: f32 = 12.0, 1 to 150 "m";
        /// The box's centre, from the tracked position.
        centre: Vec3 = Vec3::ZERO, -300 to 300 "m";
        /// Turns the box about the vertical.
        yaw: f32 = 0.0, -360 to 360 "degrees";
        /// The share of the rain that falls beside the aquarium.
        outside_chance: f32 = 100.0, 0 to 100 "%";
        /// The size of their pool. Rain that would overfill it is thinned evenly.
        max_count: u32 = 2_000_000, 256 to 4_000_000 "";
        /// What moves them: `physical` or `stylised`.
        motion: Motion = Motion::Physical;
        /// Physical motion leaves out smaller drops, and so spends its particles on those that show.
        min_diameter: f32 = 0.5, 0.5 to 5 "mm";
        /// The age at which one vanishes. Zero lets it finish its fall.
        lifetime: f32 = 0.0, 0 to 60 "s";
        /// Stylised motion: the range of their sprites' widths.
        size: Vec2 = vec2(0.015, 0.03), 0 to 1 "m";
        /// Stylised motion: their acceleration. It always pulls down at least a little.
        gravity: Vec3 = GRAVITY, -100 to 100 "m/s²";
        /// Stylised motion: how fast they take on the wind's velocity.
        drag: f32 = 0.3, 0 to 20 "per second";
        /// Stylised motion: adds the wind force.
        wind_force_enabled: bool = false;
        /// Stylised motion: where the wind force points. Its length does not matter.
        wind_force_direction: Vec3 = vec3(1.0, 0.1, 1.0), -100 to 100 "";
        /// Stylised motion: the wind force, as an acceleration.
        wind_force_strength: f32 = 3.0, 0 to 100 "m/s²";
        /// Scales the length of their streaks.
        stretch: f32 = 1.0, 0 to 20 "";
        /// Their colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over their lifetime, or with none from the top of the box to its bottom.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 1.0)]), 0 to 16 "";
        /// Their picture, with the head of the streak at its bottom.
        texture: Option<PathBuf> = None;
        /// Turns the picture within the streak.
        texture_angle: f32 = 0.0, -360 to 360 "degrees";
    }

    /// What stops drops.
    collision: CollisionSettings {
        /// Triangles decide every impact. Off, the field does in the aquarium and the roof mask beyond, to within a voxel.
        exact: bool = true;
        /// With `exact`, triangles decide beyond the aquarium too. Off, the roof mask does, which is a wall under every roof's edge.
        exact_beyond: bool = true;
        /// Field and masks spare most steps the triangle test. Off, the result is the same, only slower.
        clearing: bool = true;
        /// Raises every impact.
        offset: f32 = 0.0, -1 to 1 "m";
        /// Visible geometry that is no source stops drops and splashes, through the depth buffer.
        depth: bool = true;
        /// A drop this near the front of such geometry has hit it.
        depth_radius: f32 = 0.1, 0 to 2 "m";
        /// How thick such geometry is taken to be, for drops.
        depth_thickness: f32 = 0.1, 0 to 2 "m";
    }

    /// Droplets that ricochet from impacts and slide down surfaces.
    splashes: SplashSettings {
        /// Makes them.
        enabled: bool = true;
        /// The share of impacts that splash.
        chance: f32 = 100.0, 0 to 100 "%";
        /// Impacts farther than this from the tracked position do not.
        range: f32 = 24.0, 1 to 500 "m";
        /// The size of their pool. Splashes that would overfill it are thinned evenly.
        max_count: u32 = 131_072, 256 to 2_000_000 "";
        /// The fewest and the most droplets in a splash.
        count: [u32; 2] = [5, 8], 0 to 32 "";
        /// The age at which a droplet vanishes, if it has not come to rest by then.
        lifetime: f32 = 4.0, 0.01 to 60 "s";
        /// The range of their sprites' widths. The built-in droplet fills a fifth of it.
        size: Vec2 = vec2(0.01, 0.04), 0 to 1 "m";
        /// Raises their birth on a solid.
        lift: f32 = 0.0, 0 to 1 "m";
        /// Raises their birth on water.
        lift_on_water: f32 = 0.0, 0 to 1 "m";
        /// The range of their launch speeds.
        speed: Vec2 = vec2(0.7, 1.6), 0 to 20 "m/s";
        /// The angle from the axis of their cone to its rim.
        spread: f32 = 0.13, 0 to 0.25 "turns";
        /// Their acceleration.
        gravity: Vec3 = GRAVITY, -100 to 100 "m/s²";
        /// How fast the air slows them.
        drag: f32 = 0.3, 0 to 20 "per second";
        /// How many times in each step the field steers them.
        substeps: u32 = 8, 1 to 8 "";
        /// The share of its speed that a droplet keeps over a sixtieth of a second of sliding.
        slipperiness: f32 = 0.999, 0.01 to 0.999 "";
        /// The fastest that one slides.
        max_slide_speed: f32 = 0.5, 0 to 20 "m/s";
        /// How far above the field's surface they slide.
        contact_offset: f32 = 0.0, -0.1 to 0.3 "m";
        /// How hard level ground brakes them.
        friction: f32 = 5.0, 0 to 100 "m/s²";
        /// The share of its speed into a surface with which a droplet rebounds.
        bounce: f32 = 0.0, 0 to 1 "";
        /// How much a landing scatters it.
        roughness: f32 = 0.13, 0 to 1 "";
        /// The share of its remaining life that a landing costs.
        lifetime_loss: f32 = 0.0, 0 to 1 "";
        /// How thick the depth buffer's geometry is taken to be, for droplets.
        depth_thickness: f32 = 0.03, 0 to 2 "m";
        /// Where the roof mask decides, a droplet vanishes below the mask's height plus this.
        mask_offset: f32 = 0.0, -2 to 2 "m";
        /// Scales the length of their streaks, and the width.
        scale: Vec2 = Vec2::ONE, 0 to 20 "";
        /// Narrows and brightens their glint against the light.
        smoothness: f32 = 0.0, 0 to 1 "";
        /// Their colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over `lifetime`.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 1.0), (0.1, 0.7), (1.0, 0.0)]), 0 to 16 "";
        /// Multiplies `size` over `lifetime`.
        size_over_life: Curve<f32> = Curve(vec![(0.0, 1.0), (1.0, 0.6)]), 0 to 16 "";
        /// Their picture, with the head of the streak at its bottom.
        texture: Option<PathBuf> = None;
    }

    /// Rings where drops land on water.
    ripples: RippleSettings {
        /// Makes them.
        enabled: bool = true;
        /// The share of impacts on water that make one.
        chance: f32 = 100.0, 0 to 100 "%";
        /// Impacts farther than this from the tracked position do not.
        range: f32 = 30.0, 1 to 500 "m";
        /// The size of their pool. Ripples that would overfill it are thinned evenly.
        max_count: u32 = 32_768, 256 to 2_000_000 "";
        /// Water makes them only where the upward part of its normal is at least this.
        flatness: f32 = 0.95, 0 to 1 "";
        /// The range of their lifetimes.
        lifetime: Vec2 = vec2(0.8, 1.5), 0.01 to 60 "s";
        /// The range of their widths.
        size: Vec2 = vec2(0.1, 0.2), 0 to 5 "m";
        /// Their height over the water.
        lift: f32 = 0.001, 0 to 0.2 "m";
        /// Fainter parts are not drawn.
        alpha_threshold: f32 = 0.005, 0 to 1 "";
        /// Their colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over their lifetime.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 0.9), (0.3, 0.4), (1.0, 0.0)]), 0 to 16 "";
        /// Multiplies `size` over their lifetime.
        size_over_life: Curve<f32> = Curve(vec![(0.0, 0.1), (0.25, 0.9), (1.0, 2.2)]), 0 to 16 "";
        /// Their picture.
        texture: Option<PathBuf> = None;
        /// Turns the picture on the water.
        texture_angle: f32 = 0.0, -360 to 360 "degrees";
    }

    /// Fine spray that hangs where drops land.
    mist: MistSettings {
        /// Makes it.
        enabled: bool = true;
        /// The share of impacts that make some.
        chance: f32 = 100.0, 0 to 100 "%";
        /// Impacts farther than this from the tracked position do not.
        range: f32 = 20.0, 1 to 500 "m";
        /// The size of its pool. Mist that would overfill it is thinned evenly.
        max_count: u32 = 65_536, 256 to 2_000_000 "";
        /// The fewest and the most puffs from an impact.
        count: [u32; 2] = [3, 6], 0 to 32 "";
        /// The range of their lifetimes.
        lifetime: Vec2 = vec2(1.3, 2.2), 0.01 to 60 "s";
        /// The range of their widths.
        size: Vec2 = vec2(0.1, 0.16), 0 to 5 "m";
        /// Raises their birth.
        lift: f32 = 0.01, 0 to 1 "m";
        /// One corner of the box from which their velocities are drawn.
        velocity_from: Vec3 = vec3(-0.1, -0.1, -0.1), -10 to 10 "m/s";
        /// The opposite corner.
        velocity_to: Vec3 = vec3(0.1, -0.02, 0.1), -10 to 10 "m/s";
        /// The share of the wind that they take on, so near a surface.
        wind_share: f32 = 0.08, 0 to 1 "";
        /// The speed of their swirling.
        turbulence: f32 = 0.01, 0 to 2 "m/s";
        /// A puff fades over this distance in front of what is behind it.
        soft_distance: f32 = 0.3, 0 to 100 "m";
        /// Narrows and brightens its glow against the light.
        smoothness: f32 = 0.0, 0 to 1 "";
        /// Its colour and opacity.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
        /// Multiplies `tint` over a puff's lifetime.
        colour_over_life: Curve<Vec4> = fading(&[(0.0, 0.0), (0.1, 0.035), (1.0, 0.0)]), 0 to 16 "";
        /// Multiplies `size` over a puff's lifetime.
        size_over_life: Curve<f32> = Curve(vec![(0.0, 0.7), (1.0, 2.4)]), 0 to 16 "";
        /// A puff's picture.
        texture: Option<PathBuf> = None;
    }
}

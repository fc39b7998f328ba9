//! The settings, as each rain pass wants them.

use std::f32::consts::TAU;

use glam::{UVec4, Vec2, Vec4, uvec4, vec2, vec4};
use pluvia_shaders::rain::{mist, ripples, settle, splashes};

use crate::Settings;

fn fewest(settings: &Settings) -> UVec4 {
    let least = |[a, b]: [u32; 2]| a.min(b);
    uvec4(0, least(settings.splashes.count), 1, least(settings.mist.count))
}

fn most(settings: &Settings) -> UVec4 {
    let most = |[a, b]: [u32; 2]| a.max(b);
    uvec4(0, most(settings.splashes.count), 1, most(settings.mist.count))
}

pub fn depth_reach(settings: &Settings) -> Vec2 {
    vec2(settings.collision.depth_radius, settings.collision.depth_thickness)
}

pub fn settle(settings: &Settings) -> settle::Constants {
    let Settings { splashes, ripples, mist, collision, .. } = settings;
    let chance = |enabled: bool, percent: f32| if enabled { percent / 100.0 } else { 0.0 };
    settle::Constants {
        chances: vec4(
            0.0,
            chance(splashes.enabled, splashes.chance),
            chance(ripples.enabled, ripples.chance),
            chance(mist.enabled, mist.chance),
        ),
        ranges: vec4(1.0, splashes.range, ripples.range, mist.range),
        fewest: fewest(settings),
        most: most(settings),
        depth_reach: depth_reach(settings),
        ripple_flatness: ripples.flatness,
        contact_offset: collision.offset,
    }
}

/// The mean that is expected of each kind.
pub fn lifetimes(settings: &Settings) -> Vec4 {
    let Settings { splashes, ripples, mist, .. } = settings;
    // A droplet that lands on level ground soon rests, so it lives about as long as it flies.
    let flight = (splashes.speed.element_sum() / splashes.gravity.length().max(0.01) + 0.05).min(splashes.lifetime);
    Vec4::new(0.0, flight, ripples.lifetime.element_sum() / 2.0, mist.lifetime.element_sum() / 2.0)
}

pub fn splashes(settings: &Settings) -> splashes::Constants {
    let splashes = &settings.splashes;
    splashes::Constants {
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
        most_children: most(settings).y.max(1),
    }
}

pub fn ripples(settings: &Settings) -> ripples::Constants {
    ripples::Constants { lifetimes: settings.ripples.lifetime, lift: settings.ripples.lift }
}

pub fn mist(settings: &Settings) -> mist::Constants {
    let mist = &settings.mist;
    mist::Constants {
        least_velocity: mist.velocity_from,
        lift: mist.lift,
        most_velocity: mist.velocity_to,
        turbulence: mist.turbulence,
        lifetimes: mist.lifetime,
        wind_share: mist.wind_share,
        most_children: most(settings).w.max(1),
    }
}

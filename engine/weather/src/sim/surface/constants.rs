//! Fills in `PluviaWet`, the constants that the wetness includes read.

use glam::{DVec2, DVec3, Vec3Swizzles};
use pluvia_shaders::include::wet_inputs::{
    PLUVIA_PERIOD, PLUVIA_RING_TICKS, PLUVIA_TICKS, PLUVIA_WET_VERSION, PluviaWet, PluviaWindow,
};

use super::SharedSurfaces;
use super::cover::Cover;
use crate::frame::{StepContext, rows};
use crate::sim::open_ground::OpenGround;
use crate::sim::snowpack::Snowpack;

/// Metres a second at which pulses of water travel down a rivulet.
const RIVULET_SPEED: f64 = 0.9;
/// The puddle pattern has about this many puddles along its side.
const PUDDLES_A_REPEAT: f64 = 6.0;

/// It leaves out the zones. `wettest` and `snowiest` are the most of their kind among them and the world.
pub fn for_includes(
    context: &StepContext<'_>,
    (shared, wettest, snowiest): (&SharedSurfaces, &OpenGround, &Snowpack),
    cover: &Cover,
) -> PluviaWet {
    let (StepContext { settings, viewpoint, time, .. }, period) = (context, f64::from(PLUVIA_PERIOD));
    let (wet, puddles, SharedSurfaces { open_ground, water_maps, .. }) = (&settings.wet, &settings.puddles, shared);
    // Patterns are anchored to the world, whatever the origin.
    let offset =
        |repeats: f64, shift: DVec2| ((viewpoint.origin.xz() - shift) * repeats).rem_euclid(DVec2::ONE).as_vec2();
    let breeze = puddles.waves * (0.004 + 0.003 * settings.rain.wind.length()).min(0.05);
    let layer = |repeats: f64, shift: DVec2, steepness: f32| {
        offset(repeats, shift).extend(repeats as f32).extend(breeze * steepness)
    };
    let puddle_repeats = 1.0 / (PUDDLES_A_REPEAT * f64::from(puddles.size));
    let (caustic_repeats, caustic_frames) = (1.0 / f64::from(puddles.caustic_size), water_maps.caustic_frames() as f64);
    let [snow, snow_rates] = open_ground.snow.for_shaders();
    PluviaWet {
        windows: cover.for_shaders(viewpoint),
        flow_window: PluviaWindow { fade: 1.0, ..PluviaWindow::default() },
        snow_window: PluviaWindow { fade: 1.0, ..PluviaWindow::default() },
        scene_from_world: rows(context.space.scene_from_host(viewpoint.origin).as_affine3a()),
        loads: open_ground.ground.as_vec4(),
        walls: wettest.wall_shares(),
        snow,
        snow_rates,
        plaster: snowiest.plaster(),
        snow_colour: settings.snow.colour,
        sparkle: settings.snow.sparkle,
        snow_grain: snowiest.grain(),
        drying_rates: OpenGround::halvings(settings),
        clock: (open_ground.clock * f64::from(PLUVIA_TICKS)) as u64 as u32,
        eye: viewpoint.in_scene(viewpoint.eye),
        ring_clock: (time * f64::from(PLUVIA_RING_TICKS)) as u64 as u32,
        anchor: viewpoint.origin.rem_euclid(DVec3::splat(period)).as_vec3(),
        flow: (time * RIVULET_SPEED % period) as f32,
        puddle_pattern: offset(puddle_repeats, DVec2::ZERO).extend(puddle_repeats as f32),
        puddle_coverage: puddles.coverage,
        waves: [
            layer(1.0 / f64::from(puddles.wave_sizes.x), 1.6 * open_ground.drift, 1.0),
            layer(1.0 / f64::from(puddles.wave_sizes.y), open_ground.drift.rotate(DVec2::from_angle(0.9)), 0.8),
        ],
        water_colour: puddles.colour,
        manual_level: puddles.level,
        puddle_depth: puddles.depth,
        steepest_puddle: puddles.slope.to_radians().cos(),
        hollows: puddles.hollows,
        refraction: puddles.refraction,
        caustics: puddles.caustics,
        ring_strength: puddles.rings,
        ring_lifetime: puddles.ring_lifetime,
        agitation: (settings.liquid_intensity() / 50.0).min(1.0).sqrt(),
        darkening: wet.darkening,
        film_roughness: wet.roughness,
        rivulets: wet.rivulets,
        raggedness: wet.raggedness,
        water_roughness: puddles.roughness,
        lift: (viewpoint.origin.y - cover.datum) as f32,
        unmapped_exposure: cover.is_complete(viewpoint).into(),
        time: (time % period) as f32,
        second_wave_layer: water_maps.second_wave_layer() as f32,
        caustic_frames: caustic_frames as f32,
        caustic_frame: (time * f64::from(puddles.caustic_rate) % caustic_frames.max(1.0)) as f32,
        caustic_pattern: offset(caustic_repeats, DVec2::ZERO).extend(caustic_repeats as f32),
        beads: if settings.glass.enabled { settings.glass.beads } else { 0.0 },
        wind: settings.rain.wind,
        bead_clock: (wettest.bead_clock % period) as f32,
        // Glass that is wiped after the rain stays clear for as long as the wipe is remembered.
        bead_rate: wettest.bead_rate,
        version: PLUVIA_WET_VERSION,
        ..PluviaWet::default()
    }
}

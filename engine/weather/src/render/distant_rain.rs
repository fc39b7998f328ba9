//! The rain beyond the rain box: drifting sheets, and the spray on skylines.

use glam::{DVec2, Vec2, Vec3Swizzles};
use pluvia_gpu::Commands;
use pluvia_shaders::render::distant_rain::{self, GUST_PERIOD};
use pluvia_shaders::sim::surface::shower::FALL_SPEED;

use super::PassInputs;
use super::air::AirBindings;
use super::canvas::Canvas;
use crate::frame::{Settings, downwards};

/// The optical depths of one sheet and of the thickest spray, in `STATED_RAIN` mm/h. Both grow as rain's extinction does.
const OPTICAL_DEPTHS: Vec2 = Vec2::new(0.07, 0.45);
const STATED_RAIN: f32 = 50.0;
/// The first sheet stands at this share of the way to the rain box's side, where the drops begin to fade.
const NEAREST: f32 = 0.75;

pub fn draw(commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas) {
    let &PassInputs { context, sim, bindings: AirBindings { lights, air, sky, wet_inputs, scene, .. }, .. } = inputs;
    let Settings { rain, drops, distant, clouds, .. } = context.settings;
    let lens = canvas.camera.lens(context.origin, canvas.size);
    let below_clouds = super::clouds::share_below(scene, clouds);
    let strength = (rain.intensity * (1.0 - context.settings.flake_share()) / STATED_RAIN).powf(0.6)
        * below_clouds
        * f32::from(drops.visible);
    let Vec2 { x: sheets, y: spray } = OPTICAL_DEPTHS * Vec2::new(distant.sheets, distant.spray) * strength;
    if sheets + spray == 0.0 || sim.surfaces.is_none() || lens.perspective == 0.0 {
        return;
    }
    let (Canvas { depth, colour, .. }, gusts) =
        (canvas, (context.origin.xz() - sim.gust_drift) / f64::from(GUST_PERIOD));
    commands
        .pass(distant_rain::Bindings { depth, colour, lights, air, sky, wet_inputs })
        .constants(distant_rain::Constants {
            falling: rain.wind.with_y(-FALL_SPEED).normalize(),
            nearest: NEAREST * sim.particles.bounds.half_size.xz().min_element(),
            gusts: gusts.rem_euclid(DVec2::ONE).as_vec2(),
            downwards: downwards(&lens).normalize_or_zero(),
            sheets,
            spray,
            gustiness: (0.3 + 2.0 * rain.gustiness).min(1.0),
            pixel: lens.focal.y.abs().recip(),
            frame: (context.time * 60.0) as u64 as u32,
            layered: canvas.layered.into(),
        })
        .dispatch(canvas.size.extend(1).into());
}

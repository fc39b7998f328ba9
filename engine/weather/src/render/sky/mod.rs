//! The atmosphere's lookup tables, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering
//! Technique", 2020.

pub mod sun;

use glam::{Vec2, Vec3};
use pluvia_gpu::{Commands, Device, Image};
use pluvia_shaders::include::sky::PluviaAir;
use pluvia_shaders::render::sky::aerial::{self, BEARINGS, ELEVATIONS, SLICES};
use pluvia_shaders::render::sky::atmosphere::Atmosphere;
use pluvia_shaders::render::sky::celestial::Celestial;
use pluvia_shaders::render::sky::{multiple_scattering, optical_depths};

use super::air::AirBindings;
use crate::frame::settings::SkySettings;
use crate::frame::{DrawContext, Result, filtered, filtered_volume};
use crate::sim::CloudLayer;

/// A view's lookup tables. Each is recomputed only when its inputs change.
pub struct Sky {
    pub optical_depths: Image,
    pub scattering_lut: Image,
    pub aerial: Image,
    /// The inputs of `optical_depths` and `scattering_lut` (multiple scattering). `viewpoint` has those of `aerial`.
    planet: Option<(Atmosphere, [f32; 2])>,
    viewpoint: Option<([Vec3; 2], [Vec2; 3])>,
}

impl Sky {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            optical_depths: Image::new(device, filtered("sky/optical depths", [256, 64]))?,
            scattering_lut: Image::new(device, filtered("sky/multiple scattering", [48, 24]))?,
            aerial: Image::new(device, filtered_volume("sky/aerial", [BEARINGS, 2 * ELEVATIONS, 2 * SLICES]))?,
            planet: None,
            viewpoint: None,
        })
    }

    pub fn update(&mut self, commands: &mut Commands<'_>, context: &DrawContext<'_>, bindings: AirBindings<'_>) {
        let (AirBindings { sky, scene, glow, .. }, settings, layer) =
            (bindings, &context.settings.sky, CloudLayer::of(context.settings));
        // The share of the sky that is cloud, and the share of the light that diffuses through it.
        let overcast = Vec2::new(layer.coverage, layer.diffused);
        let air = atmosphere(settings);
        let planet = Some((air, [scene.planet_radius, scene.air_height]));
        if std::mem::replace(&mut self.planet, planet) != planet {
            self.viewpoint = None;
            let table = &self.optical_depths;
            let pass = commands.pass(optical_depths::Bindings { table, sky });
            pass.constants(optical_depths::Constants { air }).dispatch(table.size());
            let table = &self.scattering_lut;
            let pass = commands.pass(multiple_scattering::Bindings { table, sky });
            pass.constants(multiple_scattering::Constants { air }).dispatch_groups(table.size());
        }
        // Altitude is quantised, since a small change in it is invisible.
        let place = Vec2::new((scene.altitude.ln() * 4096.0).round(), scene.sun_direction.y);
        let viewpoint = Some(([scene.sun, scene.night], [place, scene.cloud_layer, overcast]));
        if std::mem::replace(&mut self.viewpoint, viewpoint) != viewpoint {
            commands
                .pass(aerial::Bindings { table: &self.aerial, glow, sky })
                .constants(aerial::Constants { air, overcast })
                .dispatch([BEARINGS, 2 * ELEVATIONS, SLICES]);
        }
    }
}

fn atmosphere(settings: &SkySettings) -> Atmosphere {
    Atmosphere {
        gas: settings.gas * 1e-6,
        gas_height: settings.gas_height * 1e3,
        ozone: settings.ozone * 1e-6,
        haze_height: settings.haze_height * 1e3,
        ground: settings.ground_colour,
        haze: settings.haze * 1e-6,
        forwardness: settings.haze_forwardness,
        ..Atmosphere::default()
    }
}

pub fn celestial(settings: &SkySettings) -> Celestial {
    let sun_radius = settings.sun_size.to_radians() / 2.0;
    Celestial { ground: settings.ground_colour, sun_radius, stars: settings.stars, ..Celestial::default() }
}

/// Fills in the planet's constants, for an eye at world height `y`. `sun` is already multiplied by the exposure.
pub fn describe(air: &mut PluviaAir, settings: &SkySettings, y: f64, sun: Vec3) {
    let (radius, top) = (f64::from(settings.planet_radius) * 1e3, f64::from(settings.height) * 1e3);
    let altitude = (y - f64::from(settings.ground_level)).clamp(1.0, 1e8);
    // The tangent of half the angle by which the horizon of a sphere at altitude `shell` dips below the horizontal.
    let dip = |shell: f64| -((altitude - shell) / (2.0 * radius + altitude + shell)).sqrt() as f32;
    air.horizons = Vec2::new(dip(0.0), if altitude > top { dip(top) } else { 1.0 });
    (air.altitude, air.planet_radius, air.air_height) = (altitude as f32, radius as f32, top as f32);
    (air.sun, air.night) = (sun, if settings.enabled { settings.night * 1e-6 * sun.max_element() } else { Vec3::ZERO });
}

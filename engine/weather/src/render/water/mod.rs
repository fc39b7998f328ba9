//! Draws the water sources: waves, reflection, refraction and absorption, from either side of the surface.

mod bodies;
mod immersion;
pub mod swell;

use glam::{UVec2, Vec3Swizzles, Vec4, Vec4Swizzles};
use pluvia_gpu::{Commands, Device, Image, ImageDesc, vk};
use pluvia_shaders::include::sky::PluviaAir;
use pluvia_shaders::water::swell::{BANDS, Resources, Swell};
use pluvia_shaders::water::{find, shade};

use bodies::Bodies;
use immersion::Immersion;

use crate::composite::{Bound, Outlook};
use crate::target::{Canvas, filtered, sized};
use crate::{Result, sky};

/// Metres. From above, the sides of a sheet that is wider than this both ways are too far off to be worth finding.
const WIDEST_WITH_RIMS: f32 = 200.0;
/// Metres beyond an oblique near plane at which water is looked for. A mirror's often lies just under the surface.
const PAST_CLIP_PLANE: f32 = 0.5;

pub struct Water {
    bodies: Bodies,
    immersion: Immersion,
    maps: Image,
    swell: Swell,
    /// That of the water which the eye is in or just over.
    plane: Option<Vec4>,
    pub distances: Image,
    pub shaded: Image,
    /// The rain as an eye under water sees it.
    rain: Option<Image>,
    frame: u32,
}

impl Water {
    pub fn new(device: &Device, size: UVec2) -> Result<Self> {
        Ok(Self {
            bodies: Bodies::new(device)?,
            immersion: Immersion::default(),
            maps: swell::maps(device, BANDS)?,
            swell: Swell::default(),
            plane: None,
            distances: Image::new(device, ImageDesc::flat("water/distances", vk::Format::R32_SFLOAT, size.into()))?,
            shaded: Image::new(device, filtered("water/shaded", size.into()))?,
            rain: None,
            frame: 0,
        })
    }

    /// Begins a frame.
    pub fn turn(&mut self, cut: bool) {
        self.frame = if cut { 0 } else { self.frame.wrapping_add(1) };
        if cut {
            self.immersion = Immersion::default();
        }
    }

    /// Fills in the water round the eye.
    pub fn describe(&mut self, air: &mut PluviaAir, outlook: &Outlook<'_>) {
        let water = &outlook.settings.water;
        // The corners of the picture, on the port or on an orthographic view's near plane, may be in it too.
        let spread = (0.5 / air.projection.x).hypot(0.5 / air.projection.y);
        let reach = if air.perspective > 0.0 { water.port * spread.hypot(1.0) } else { water.port + spread };
        // Through a mirror or a portal, the view starts at that.
        let (ahead, short_by) = (air.view_from_scene[2].xyz(), -air.clip_plane.dot(air.eye.extend(1.0)));
        let (eye, margin) = if short_by > 0.0 {
            let facing = air.clip_plane.xyz();
            (air.eye + ahead * short_by / ahead.dot(facing).max(0.05) + facing * PAST_CLIP_PLANE, 0.0)
        } else {
            (air.eye, swell::highest(outlook.settings) + reach)
        };
        self.plane = self.immersion.plane_at(outlook, eye, margin);
        air.water_level = air.eye.y - self.plane.map_or(0.0, |plane| plane.dot(air.eye.extend(1.0)));
        (air.water_extinction, air.water_colour) = (water.extinction, water.colour);
    }

    /// Finds the surface in each pixel.
    pub fn find(
        &mut self,
        commands: &mut Commands<'_>,
        Bound { air, sky, .. }: Bound<'_>,
        canvas: &Canvas,
        outlook: &Outlook<'_>,
    ) -> Result<()> {
        self.bodies.update(commands, outlook.placement)?;
        self.swell = swell::raise(commands, &self.maps, outlook.settings, outlook.climate.time, outlook.origin);
        let swell = Resources { swell: &commands.uniform(&self.swell), swell_maps: &self.maps };
        let (depth, distances, sheets, dry) =
            (&canvas.depth, &self.distances, self.bodies.sheets(), outlook.enclosures.dry_for_drawing());
        commands
            .pass(find::Bindings { depth, distances, dry, air, sheets, swell, sky })
            .constants(find::Constants {
                near_plane: self.plane.unwrap_or_default(),
                port: outlook.settings.water.port,
                ..Default::default()
            })
            .dispatch(distances.size());
        Ok(())
    }

    /// A clear layer for the rain beyond the surface, if the eye may be under it.
    pub fn rain_layer(&mut self, commands: &mut Commands<'_>) -> Result<Option<Image>> {
        if self.plane.is_none() {
            self.rain = None;
            return Ok(None);
        }
        let [width, height, _] = self.shaded.size();
        let layer = sized(&mut self.rain, commands.device(), filtered("water/rain", [width, height]))?;
        commands.clear_image(&layer, [0.0, 0.0, 0.0, 1.0]);
        Ok(Some(layer))
    }

    pub fn shade(&self, commands: &mut Commands<'_>, bound: Bound<'_>, canvas: &Canvas, outlook: &Outlook<'_>) {
        let (Bound { lights, air, sky, wet_inputs, .. }, water) = (bound, &outlook.settings.water);
        let swell = Resources { swell: &commands.uniform(&self.swell), swell_maps: &self.maps };
        let (Canvas { colour, depth, .. }, (glass, glazing)) = (canvas, canvas.glass());
        let (rain, shaded, sheets) = (self.rain.as_ref().unwrap_or(colour), &self.shaded, self.bodies.sheets());
        let mut widths = outlook.placement.water().map(|sheet| sheet.presence.bounds.size().xz().min_element());
        commands
            .pass(shade::Bindings { colour, depth, rain, shaded, lights, glass, sheets, swell, air, sky, wet_inputs })
            .constants(shade::Constants {
                heavens: sky::heavens(&outlook.settings.sky),
                glazing,
                roughness: water.roughness,
                refraction: water.refraction,
                caustics: water.caustics,
                foam: water.foam,
                rings: if outlook.wet.is_some() && outlook.settings.wet.enabled { water.rings } else { 0.0 },
                port: water.port,
                steps: water.reflection_steps,
                frame: self.frame,
                layered: canvas.layered.into(),
                has_rain: self.rain.is_some().into(),
                has_rims: (self.plane.is_some() || widths.any(|width| width < WIDEST_WITH_RIMS)).into(),
            })
            .dispatch(shaded.size());
    }
}

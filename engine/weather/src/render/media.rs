//! Brings sky, clouds, fog, smoke and water together, and lays them over the host's picture.
//!
//! Each medium resolves into light and transmittance by depth, with no regard to the depth buffer. So anything at any
//! distance, whether a surface, a drop or a pane of glass, asks one function what lies in front of it.

mod api;
mod camera;
mod history;
mod maps;
mod open_air;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use pluvia_gpu::{Buffer, Commands, Device, Image};
use pluvia_shaders::clouds::shape;
use pluvia_shaders::common::lights;
use pluvia_shaders::composite::{glaze, resolve};
use pluvia_shaders::include::sky::{
    PLUVIA_HAS_CLOUDS, PLUVIA_HAS_FOG, PLUVIA_HAS_SKY, PLUVIA_HAS_VOLUMES, PLUVIA_HAS_WATER, PluviaAir,
};
use pluvia_shaders::include::wet_inputs;
use pluvia_shaders::sky::{dome, gather};

pub use api::{AirInputs, INCLUDES};
pub(crate) use camera::projection;
pub(crate) use history::History;
pub(crate) use maps::{Bound, Maps};
use open_air::OpenAir;

use crate::camera::rows;
use crate::climate::Climate;
use crate::clouds::{self, Clouds, Layer};
use crate::draw::Looks;
use crate::enclosures::Enclosures;
use crate::fog::{self, Fog};
use crate::sky::{self, Sky};
use crate::sources::Placement;
use crate::target::{Canvas, filtered, sized};
use crate::volumes::{Plumes, Stock};
use crate::water::Water;
use crate::{Result, Settings, Space, Target};

/// The dome's side is this share of the picture's height, within these bounds.
const DOME: (u32, [u32; 2]) = (4, [32, 256]);

/// All that drawing knows of a world and of a view's latest step.
pub(crate) struct Outlook<'a> {
    pub settings: &'a Settings,
    pub space: &'a Space,
    pub looks: &'a Looks,
    pub climate: &'a Climate,
    pub stock: Option<&'a Stock>,
    pub origin: DVec3,
    pub placement: &'a Placement,
    pub enclosures: &'a Enclosures,
    pub wet: Option<wet_inputs::Resources<'a>>,
}

impl Outlook<'_> {
    fn scene_from_host(&self) -> DAffine3 {
        DAffine3::from_translation(-self.origin) * self.space.world_from_host()
    }

    pub fn draws_water(&self, target: &Target<'_>) -> bool {
        self.settings.water.enabled && target.water_heights.is_none() && self.placement.water().next().is_some()
    }
}

/// A view's air and water. A part that is turned off holds nothing.
pub(crate) struct Air {
    blank: Maps,
    /// Those of the latest picture.
    pub maps: Maps,
    /// The host's copy of `maps.scene`.
    block: Buffer<PluviaAir>,
    dome: Option<Image>,
    open_air: Option<OpenAir>,
    sky: Option<Sky>,
    clouds: Option<Clouds>,
    fog: Option<Fog>,
    pub water: Option<Water>,
    pub plumes: Option<Plumes>,
}

impl Air {
    pub fn new(device: &Device) -> Result<Self> {
        let (blank, block) = (Maps::blank(device)?, Buffer::new(device, "composite/air", 1)?);
        Ok(Self {
            maps: blank.clone(),
            blank,
            block,
            dome: None,
            open_air: None,
            sky: None,
            clouds: None,
            fog: None,
            water: None,
            plumes: None,
        })
    }

    /// All that needs neither the host's colour nor its depth.
    pub fn prepare(
        &mut self,
        commands: &mut Commands<'_>,
        target: &Target<'_>,
        lights: lights::Resources<'_>,
        outlook: &Outlook<'_>,
        cut: bool,
    ) -> Result<()> {
        self.keep(commands, target, outlook, cut)?;
        let shade_centre = self.describe(target, outlook);
        if self.maps.scene.parts == 0 {
            return Ok(());
        }
        let (settings, lighting) = (outlook.settings, &target.lighting);
        let scene = commands.uniform(&self.maps.scene);
        let deck = &commands.uniform(&clouds::deck(outlook, lighting.sky * lighting.exposure));
        let bound = self.maps.bind(&scene, lights, outlook);

        if let Some(sky) = &mut self.sky {
            let layer = Layer::of(settings);
            sky.update(commands, bound.sky, bound.scene, &settings.sky, Vec2::new(layer.coverage, layer.diffused));
        }
        let no_clouds = shape::Resources { deck, billows: &self.blank.fog, weather: &self.blank.dome };
        let (shape, dome) = (self.clouds.as_ref().map_or(no_clouds, |clouds| clouds.shape(deck)), &self.maps.dome);
        self.clouds.iter().for_each(|clouds| clouds.cast_shade(commands, bound, deck, shade_centre));
        self.plumes.iter().for_each(|plumes| plumes.cast_shade(commands, bound, outlook));
        commands.pass(dome::Bindings { dome, shape, glow: bound.glow, sky: bound.sky }).dispatch(dome.size());
        commands
            .pass(gather::Bindings { gathered: &self.maps.skylight, daylight: lights.daylight, sky: bound.sky })
            .constants(gather::Constants { ground_albedo: settings.sky.ground_colour })
            .dispatch_groups([1; 3]);
        if let Some(open_air) = &self.open_air {
            let open_air = open_air.find(commands, bound, outlook.wet.is_some());
            let exposure = lighting.exposure;
            self.clouds
                .iter_mut()
                .for_each(|clouds| clouds.march(commands, bound, (deck, open_air), outlook, exposure));
            self.fog.iter().for_each(|fog| fog.light(commands, bound, open_air, outlook));
        }
        Ok(())
    }

    /// Draws it all over the canvas, once the water has been found.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        bound: Bound<'_>,
        canvas: &Canvas,
        outlook: &Outlook<'_>,
    ) -> Result<()> {
        let (Bound { air, sky, .. }, Canvas { depth, colour, .. }) = (bound, canvas);
        let (settings, layered, pixels) = (outlook.settings, canvas.layered.into(), canvas.size.extend(1).into());
        if bound.scene.parts & !PLUVIA_HAS_VOLUMES != 0 {
            self.water.iter().for_each(|water| water.shade(commands, bound, canvas, outlook));
            let fogged =
                self.fog.as_mut().map_or(Ok(None), |fog| fog.fogged(commands.device(), canvas, &settings.fog))?;
            let shaded_water = self.water.as_ref().map_or(depth, |water| &water.shaded);
            let (heavens, blurs) = (sky::heavens(&settings.sky), fogged.is_some().into());
            commands
                .pass(resolve::Bindings {
                    depth,
                    shaded_water,
                    colour,
                    fogged: fogged.as_ref().unwrap_or(colour),
                    air,
                    sky,
                })
                .constants(resolve::Constants { heavens, layered, blurs })
                .dispatch(pixels);
            self.clouds.iter_mut().try_for_each(|clouds| clouds.draw_bolt(commands, bound, canvas, outlook))?;
            self.fog.iter_mut().try_for_each(|fog| fog.blur(commands, bound, canvas, &settings.fog))?;
        }
        self.plumes.iter().for_each(|plumes| plumes.composite(commands, bound, canvas));
        let (glass, glazing) = canvas.glass();
        if glazing.has_layer != 0 {
            let pass = commands.pass(glaze::Bindings { depth, colour, glass, air, sky });
            pass.constants(glaze::Constants { glazing, layered }).dispatch(pixels);
        }
        Ok(())
    }

    /// What a host's shaders bind. With every part off, they give back the host's own light.
    pub fn inputs(&self, commands: &mut Commands<'_>, target: &Target<'_>, outlook: &Outlook<'_>) -> AirInputs {
        commands.write(&self.block, 0, &[self.maps.scene]);
        if self.maps.scene.parts == 0 {
            let [sky, ground] =
                [target.lighting.sky, target.lighting.ground].map(|light| light * target.lighting.exposure);
            let cube = [0.5, 0.5, 1.0, 0.0, 0.5, 0.5].map(|up| ground.lerp(sky, up).extend(0.0));
            let skylight =
                pluvia_shaders::include::sky::PluviaSkylight { cube, ground, overhead: sky, ..Default::default() };
            commands.write(&self.maps.skylight, 0, &[skylight]);
            commands.clear_image(&self.maps.dome, sky.extend(0.0).into());
        }
        // A host's own commands expect every image to be laid out, even those that no pass has touched yet.
        commands.raw("composite/hand over", &self.maps.images(), |_| {});
        AirInputs {
            air: self.block.clone(),
            skylight: self.maps.skylight.clone(),
            images: self.maps.images().map(Image::clone).into(),
            scene_from_world: outlook.scene_from_host(),
            constants: self.maps.scene,
        }
    }

    /// Makes, keeps or drops each part, as the settings and the picture's size ask.
    fn keep(
        &mut self,
        commands: &mut Commands<'_>,
        target: &Target<'_>,
        outlook: &Outlook<'_>,
        cut: bool,
    ) -> Result<()> {
        let (device, settings, pixels) = (commands.device(), outlook.settings, target.area().size);
        let (cloud_size, fog_size) = (Clouds::size(pixels, &settings.clouds), Fog::size(pixels, &settings.fog));
        self.clouds.take_if(|clouds| clouds.picture()[0].size()[..2] != cloud_size);
        self.fog.take_if(|fog| fog.sums.size() != fog_size);
        self.water.take_if(|water| water.shaded.size()[..2] != pixels.to_array());
        let mut maps = self.blank.clone();
        if let Some(sky) = kept(&mut self.sky, settings.sky.enabled, || Sky::new(device))? {
            (maps.optical_depths, maps.aerial, maps.glows) =
                (sky.optical_depths.clone(), sky.aerial.clone(), sky.glows.clone());
            maps.scene.parts |= PLUVIA_HAS_SKY;
        }
        if let Some(clouds) = kept(&mut self.clouds, settings.clouds.enabled, || Clouds::new(commands, cloud_size))? {
            clouds.history.turn(cut);
            (maps.cloud_shade, maps.clouds) = (clouds.shade.clone(), clouds.picture().clone());
            maps.scene.parts |= PLUVIA_HAS_CLOUDS;
        }
        if let Some(fog) = kept(&mut self.fog, settings.fog.enabled, || Fog::new(device, fog_size))? {
            maps.fog = fog.sums.clone();
            maps.scene.parts |= PLUVIA_HAS_FOG;
        }
        let open_size = OpenAir::size(pixels, settings.fog.cell.max(2 * settings.clouds.cell));
        self.open_air.take_if(|open_air| open_air.starts.size()[..2] != open_size);
        kept(&mut self.open_air, self.fog.is_some() || self.clouds.is_some(), || OpenAir::new(device, open_size))?;
        if let Some(water) = kept(&mut self.water, outlook.draws_water(target), || Water::new(device, pixels))? {
            water.turn(cut);
            maps.water_distances = water.distances.clone();
            maps.scene.parts |= PLUVIA_HAS_WATER;
        }
        let plume_size = Plumes::size(pixels, settings.volumes.cell, self.water.is_some());
        self.plumes.take_if(|plumes| plumes.spans.size() != plume_size);
        if let Some(plumes) = kept(&mut self.plumes, outlook.stock.is_some(), || Plumes::new(device, plume_size))? {
            maps.volumes = [plumes.turn(cut).clone(), plumes.spans.clone(), plumes.shade.clone()];
            maps.scene.parts |= PLUVIA_HAS_VOLUMES;
        }
        self.dome.take_if(|_| maps.scene.parts == 0);
        if maps.scene.parts != 0 {
            let side = (pixels.y / DOME.0).clamp(DOME.1[0], DOME.1[1]);
            maps.dome = sized(&mut self.dome, device, filtered("sky/dome", [side; 2]))?;
        }
        self.maps = maps;
        Ok(())
    }

    /// Fills in `maps.scene`, and returns the middle of the clouds' shadow map.
    fn describe(&mut self, target: &Target<'_>, outlook: &Outlook<'_>) -> Vec3 {
        let (&Outlook { settings, space, climate, origin, .. }, lighting) = (outlook, &target.lighting);
        let air = &mut self.maps.scene;
        camera::describe(air, &target.camera.in_world(space), origin, target.area().size);
        air.scene_from_world = rows(outlook.scene_from_host().as_affine3a());
        air.sun_direction = space.direction_in(lighting.sun_direction).normalize_or(Vec3::Y);
        sky::describe(air, &settings.sky, origin.y + f64::from(air.eye.y), lighting.sun * lighting.exposure);
        let layer = Layer::of(settings);
        (air.cloud_layer, air.mean_shade) = (layer.span, 1.0 - layer.coverage);
        let flash = climate.lightning.flash(settings).zip(climate.lightning.top(settings)).filter(|_| air.parts != 0);
        air.flash = flash.map_or(Vec4::ZERO, |(flash, top)| (top - origin).as_vec3().extend(flash.brightness));
        (air.fog, air.fog_colour) = (fog::profile(settings, origin.y, air.eye.y), settings.fog.colour);
        self.plumes.iter_mut().for_each(|plumes| plumes.describe(air, outlook, lighting.exposure));
        self.water.iter_mut().for_each(|water| water.describe(air, outlook));
        self.clouds.as_ref().map_or(Vec3::ZERO, |clouds| clouds.describe(air, outlook))
    }
}

fn kept<T>(slot: &mut Option<T>, wanted: bool, make: impl FnOnce() -> Result<T>) -> Result<Option<&mut T>> {
    *slot = if wanted { Some(slot.take().map_or_else(make, Ok)?) } else { None };
    Ok(slot.as_mut())
}

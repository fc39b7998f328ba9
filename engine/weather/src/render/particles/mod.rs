//! Lights the particles and draws them in compute, binned to screen tiles.

mod looks;
mod texture;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, Readback, Region, Sampling, vk};
use pluvia_shaders::render::particles::picture::{self, CURVE_STEPS, Picture};
use pluvia_shaders::render::particles::project::{self, CurvePoint};
use pluvia_shaders::render::particles::sprite::{COUNTER_STRIDE, SCREEN_TILE, Sprite, SpriteCounts};
use pluvia_shaders::render::particles::{allocate, raster, raster_behind, raster_crowns, scatter, shapes, tile};
use pluvia_shaders::sim::precipitation::particle::{ALL_SPECIES, CROWNS, MIST, SPECIES_COUNT};

pub use looks::Looks;
use texture::Mipmaps;

use super::air::AirBindings;
use super::canvas::Canvas;
use super::{DrawInputs, PassInputs};
use crate::frame::settings::Motion;
use crate::frame::{DrawContext, Result};
use crate::sim::blowing_snow;
use crate::sim::precipitation::ParticleSnapshot;

/// Blowing snow adds this much to the size of mist, and to its opacity.
const SPINDRIFT: Vec2 = Vec2::new(2.5, 1.5);

/// Which particles to draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// All that an eye under water sees through the surface.
    BeyondWater,
    BehindGlass,
    BetweenPanes,
    InFront,
}

pub struct ParticleRenderer {
    /// Whether the particles have been projected to sprites for this picture yet.
    is_projected: bool,
    sprites: Buffer<Sprite>,
    footprints: Buffer<UVec2>,
    counts: Buffer<SpriteCounts>,
    list_lengths: Buffer<u32>,
    list_ends: Buffer<u32>,
    entries: Buffer<u32>,
    curves: Buffer<CurvePoint>,
    textures: Image,
    /// Bound when the host wants no reactive mask.
    no_mask: Image,
    /// What was last uploaded to `curves` and to `textures`.
    uploaded_curves: Vec<CurvePoint>,
    uploaded_textures: [Option<Arc<Mipmaps>>; SPECIES_COUNT as usize],
    /// The counts of earlier pictures, which tell when the tile lists need more room.
    readback: Readback<SpriteCounts>,
    last_counts: SpriteCounts,
    /// The constants that the sprites were projected with.
    picture: Picture,
}

impl ParticleRenderer {
    pub fn new(device: &Device) -> Result<Self> {
        let textures = ImageDesc::layers(
            "particles/textures",
            vk::Format::R8G8B8A8_SRGB,
            [texture::SIDE, texture::SIDE, SPECIES_COUNT],
        );
        let textures = textures.usage(vk::ImageUsageFlags::empty()).levels(texture::LEVELS).sampling(Sampling::Linear);
        Ok(Self {
            is_projected: false,
            sprites: Buffer::new(device, "particles/sprites", 0)?,
            footprints: Buffer::new(device, "particles/footprints", 0)?,
            counts: Buffer::new(device, "particles/counts", 1)?,
            list_lengths: Buffer::new(device, "particles/list lengths", 0)?,
            list_ends: Buffer::new(device, "particles/list ends", 0)?,
            entries: Buffer::new(device, "particles/entries", 0)?,
            curves: Buffer::new(device, "particles/curves", (SPECIES_COUNT * CURVE_STEPS) as usize)?,
            textures: Image::new(device, textures)?,
            no_mask: Image::new(device, ImageDesc::flat("particles/no mask", vk::Format::R32_SFLOAT, [1; 2]))?,
            uploaded_curves: vec![],
            uploaded_textures: Default::default(),
            readback: Readback::new("particles/counts"),
            last_counts: SpriteCounts::default(),
            picture: Picture::default(),
        })
    }

    /// Begins a picture: sizes the buffers, and clears the counts.
    pub fn begin_frame(&mut self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>) -> Result<()> {
        let tiles = (inputs.context.size + SCREEN_TILE - 1) / SCREEN_TILE;
        (self.is_projected, self.picture.tiles) = (false, tiles);
        self.reserve(commands.device(), inputs.sim.particles.capacities, tiles.element_product() as usize)?;
        self.upload(commands, &inputs.shared.particle_looks);
        Ok(())
    }

    /// Draws the particles on one side of the water or the glass.
    pub fn draw(&mut self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas, side: Side) {
        self.project(commands, inputs, canvas);
        self.raster(commands, inputs, canvas, side);
    }

    /// How many sprites there were in the latest picture that has been read back.
    pub fn sprite_count(&self) -> u32 {
        self.readback.arrived().last().map_or(self.last_counts, |((), counts)| counts[0]).sprites
    }

    /// Turns the particles into lit sprites, and bins them to screen tiles, once in a picture.
    pub fn project(&mut self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas) {
        if std::mem::replace(&mut self.is_projected, true) {
            return;
        }
        let &PassInputs { context, sim, shared, bindings: AirBindings { lights, air, sky, scene, .. } } = inputs;
        let (settings, particles, looks) = (context.settings, &sim.particles, &shared.particle_looks);
        let (tiles, lists) = (self.picture.tiles, self.picture.tiles.element_product());
        self.picture = self.picture(context, particles, looks, tiles);
        let below_clouds = super::clouds::share_below(scene, &settings.clouds);
        self.picture.looks.iter_mut().for_each(|look| look.tint.w *= below_clouds);
        self.picture.ice_tint.w *= below_clouds;
        let (spindrift, blowing) = (&mut self.picture.looks[MIST as usize], blowing_snow(settings));
        (spindrift.sizes, spindrift.tint.w) =
            (spindrift.sizes * (1.0 + SPINDRIFT.x * blowing), spindrift.tint.w * (1.0 + SPINDRIFT.y * blowing));
        let picture = picture::Resources { picture: &commands.uniform(&self.picture) };
        let Self { sprites, footprints, counts, list_lengths, list_ends, entries, curves, .. } = &*self;

        let (pools, living, depth) = (particles.pools, particles.living, &canvas.depth);
        commands
            .pass(project::Bindings {
                pools,
                living,
                curves,
                sprites,
                footprints,
                depth,
                counts,
                list_lengths,
                picture,
                lights,
                air,
                sky,
            })
            .constants(project::Constants { shows_drops: settings.drops.visible.into() })
            .dispatch_indirect(living, ALL_SPECIES as usize);
        commands.pass(allocate::Bindings { list_lengths, list_ends, counts, picture }).dispatch([lists, 1, 1]);
        commands
            .pass(scatter::Bindings { footprints, counts, list_ends, entries, picture })
            .dispatch_indirect(counts, 0);
        self.readback.request(commands, &self.counts, 1, ());
    }

    fn raster(&self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas, side: Side) {
        let &PassInputs { sim, bindings, .. } = inputs;
        let (Self { sprites, list_lengths, list_ends, entries, textures, .. }, AirBindings { air, sky, .. }) =
            (self, bindings);
        let (Canvas { colour, depth, .. }, (glass, glass_layout)) = (canvas, canvas.glass());
        let mask = canvas.reactive.as_ref().filter(|_| side == Side::InFront);
        let (reactive, corner) = mask.map_or((&self.no_mask, UVec2::ZERO), |(mask, corner)| (mask, *corner));
        let (shapes, daylight) = (shapes::Resources { textures }, bindings.lights.daylight);
        let tile = tile::Resources { sprites, list_lengths, list_ends, entries, depth, colour, reactive, daylight };
        let picture = picture::Resources { picture: &commands.uniform(&self.picture) };
        let canvas = tile::Surface {
            glass_layout,
            corner,
            layered: canvas.layered.into(),
            masking: mask.is_some().into(),
            beyond_water: (side == Side::BeyondWater).into(),
            ..Default::default()
        };
        let tiles = self.picture.tiles.extend(1).into();
        let (is_beyond, panes) = (side == Side::BeyondWater, glass_layout.panes);
        for (between_panes, behind) in (0..panes).zip([Side::BehindGlass, Side::BetweenPanes]) {
            if side == behind || is_beyond {
                let pass = commands.pass(raster_behind::Bindings { tile, glass, shapes, air, picture, sky });
                pass.constants(raster_behind::Constants { canvas: tile::Surface { between_panes, ..canvas } })
                    .dispatch_groups(tiles);
            }
        }
        let is_in_front = side == Side::InFront || is_beyond;
        if is_in_front {
            let pass = commands.pass(raster::Bindings { tile, glass, shapes, air, picture, sky });
            pass.constants(raster::Constants { canvas }).dispatch_groups(tiles);
        }
        if is_in_front && sim.particles.capacities[CROWNS as usize] > 0 {
            let pass = commands.pass(raster_crowns::Bindings { tile, glass, shapes, air, picture, sky });
            pass.constants(raster_crowns::Constants { canvas }).dispatch_groups(tiles);
        }
    }

    fn reserve(&mut self, device: &Device, capacities: [u32; SPECIES_COUNT as usize], lists: usize) -> Result<()> {
        self.readback.receive(|(), counts| self.last_counts = counts[0]);
        // What impacts spawn builds up over many steps, so the readback warns before more than this are in view.
        let (last, [drops, offspring @ ..]) = (self.last_counts, capacities.map(|capacity| capacity as usize));
        let offspring: usize = offspring.iter().sum();
        let sprites = (2 * last.sprites as usize).clamp(drops + offspring / 4, drops + offspring);
        let entries = (4 * sprites).max(last.entries as usize * 3 / 2);
        let bytes = device.capabilities().limits.max_storage_buffer_range.min(1 << 28) as usize;
        self.sprites.reserve(sprites.min(bytes / size_of::<Sprite>()))?;
        self.footprints.reserve(self.sprites.capacity())?;
        self.entries.reserve(entries.min(bytes / size_of::<u32>()))?;
        self.list_lengths.reserve(lists * COUNTER_STRIDE as usize)?;
        self.list_ends.reserve(lists * COUNTER_STRIDE as usize)?;
        Ok(())
    }

    fn upload(&mut self, commands: &mut Commands<'_>, looks: &Looks) {
        commands.write(&self.counts, 0, &[SpriteCounts::default()]);
        commands.fill(&self.list_lengths, 0);
        if self.uploaded_curves != looks.curves {
            self.uploaded_curves.clone_from(&looks.curves);
            commands.write(&self.curves, 0, &looks.curves);
        }
        for ((layer, uploaded), wanted) in (0..).zip(&mut self.uploaded_textures).zip(&looks.textures) {
            let Some((_, wanted)) = wanted else { continue };
            if !uploaded.replace(wanted.clone()).is_some_and(|old| Arc::ptr_eq(&old, wanted)) {
                for (level, texels) in (0..).zip(&wanted.0) {
                    let side = texture::SIDE >> level;
                    commands.write_image(
                        &self.textures,
                        Region { offset: [0, 0, layer], size: [side, side, 1], level },
                        texels,
                    );
                }
            }
        }
    }

    fn picture(
        &self,
        context: &DrawContext<'_>,
        particles: &ParticleSnapshot<'_>,
        looks: &Looks,
        tiles: UVec2,
    ) -> Picture {
        let &DrawContext { settings, camera, origin, size, .. } = context;
        Picture {
            lens: camera.lens(origin, size),
            bounds: particles.bounds,
            looks: looks.by_species,
            shutter: settings.rain.shutter,
            stylised: (settings.drops.motion == Motion::Stylised).into(),
            entry_capacity: self.entries.capacity() as u32,
            camera_velocity: particles.camera_velocity,
            sprite_capacity: self.sprites.capacity() as u32,
            tiles,
            jitter: camera.jitter,
            highlights: settings.drops.highlights,
            aperture: settings.rain.aperture,
            ice_tint: settings.flakes.tint,
            flake_scale: settings.flakes.size,
            focus: settings.rain.focus,
            ..Picture::default()
        }
    }
}

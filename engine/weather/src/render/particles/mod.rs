//! Lights the particles and draws them in compute, binned to screen tiles.

mod looks;
mod texture;

use std::sync::Arc;

use glam::UVec2;
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, Readback, Region, Sampling, vk};
use pluvia_shaders::draw::picture::{self, CURVE_STEPS, Picture};
use pluvia_shaders::draw::project::CurvePoint;
use pluvia_shaders::draw::sprite::{COUNTER_STRIDE, SCREEN_TILE, Sprite, SpriteCounts};
use pluvia_shaders::draw::{allocate, project, raster, raster_behind, scatter, shapes, tile};
use pluvia_shaders::rain::particle::{ALL_KINDS, KINDS};

pub(crate) use looks::Looks;
use texture::Mipmaps;

use crate::composite::{Bound, Outlook};
use crate::rain::Snapshot;
use crate::settings::Motion;
use crate::target::Canvas;
use crate::{Result, Settings};

/// Which particles to draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// All that an eye under water sees through the surface.
    BeyondWater,
    BehindGlass,
    InFront,
}

/// Everything here belongs to the main queue.
pub struct Painter {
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
    /// What the curves and the textures hold.
    uploaded_curves: Vec<CurvePoint>,
    uploaded_textures: [Option<Arc<Mipmaps>>; KINDS as usize],
    /// Tells when the lists need more room than was guessed.
    readback: Readback<SpriteCounts>,
    last_counts: SpriteCounts,
    /// What the sprites were projected for.
    picture: Picture,
}

impl Painter {
    pub fn new(device: &Device) -> Result<Self> {
        let textures =
            ImageDesc::layers("draw/textures", vk::Format::R8G8B8A8_SRGB, [texture::SIDE, texture::SIDE, KINDS]);
        Ok(Self {
            sprites: Buffer::new(device, "draw/sprites", 0)?,
            footprints: Buffer::new(device, "draw/footprints", 0)?,
            counts: Buffer::new(device, "draw/counts", 1)?,
            list_lengths: Buffer::new(device, "draw/list lengths", 0)?,
            list_ends: Buffer::new(device, "draw/list ends", 0)?,
            entries: Buffer::new(device, "draw/entries", 0)?,
            curves: Buffer::new(device, "draw/curves", (KINDS * CURVE_STEPS) as usize)?,
            textures: Image::new(
                device,
                textures.usage(vk::ImageUsageFlags::empty()).levels(texture::LEVELS).sampling(Sampling::Linear),
            )?,
            no_mask: Image::new(device, ImageDesc::flat("draw/no mask", vk::Format::R32_SFLOAT, [1; 2]))?,
            uploaded_curves: vec![],
            uploaded_textures: Default::default(),
            readback: Readback::new("draw/counts"),
            last_counts: SpriteCounts::default(),
            picture: Picture::default(),
        })
    }

    /// Turns the particles into lit sprites, and lists those of each tile.
    pub fn project(
        &mut self,
        commands: &mut Commands<'_>,
        rain: &Snapshot<'_>,
        canvas: &Canvas,
        Bound { lights, air, sky, scene, .. }: Bound<'_>,
        &Outlook { settings, looks, .. }: &Outlook<'_>,
    ) -> Result<()> {
        let tiles = (canvas.size + SCREEN_TILE - 1) / SCREEN_TILE;
        let lists = tiles.element_product();
        self.reserve(commands.device(), rain.capacities, lists as usize)?;
        self.upload(commands, looks);
        self.picture = self.picture(rain, canvas, settings, looks, tiles);
        if settings.clouds.enabled && settings.clouds.dry_above {
            let below = (scene.cloud_layer.y - scene.altitude) / (scene.cloud_layer.y - scene.cloud_layer.x);
            self.picture.looks.iter_mut().for_each(|look| look.tint.w *= below.clamp(0.0, 1.0));
        }
        let picture = picture::Resources { picture: &commands.uniform(&self.picture) };
        let Self { sprites, footprints, counts, list_lengths, list_ends, entries, curves, .. } = &*self;

        let ([drops, splashes, ripples, mist], living, depth) = (rain.particles, rain.living, &canvas.depth);
        commands
            .pass(project::Bindings {
                drops,
                splashes,
                ripples,
                mist,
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
            .dispatch_indirect(living, ALL_KINDS as usize);
        commands.pass(allocate::Bindings { list_lengths, list_ends, counts, picture }).dispatch([lists, 1, 1]);
        commands
            .pass(scatter::Bindings { footprints, counts, list_ends, entries, picture })
            .dispatch_indirect(counts, 0);
        self.readback.request(commands, &self.counts, 1, ());
        Ok(())
    }

    pub fn raster(&self, commands: &mut Commands<'_>, canvas: &Canvas, bound: Bound<'_>, side: Side) {
        let (Self { sprites, list_lengths, list_ends, entries, textures, .. }, Bound { air, sky, .. }) = (self, bound);
        let (Canvas { colour, depth, .. }, (glass, glazing)) = (canvas, canvas.glass());
        let mask = canvas.reactive.as_ref().filter(|_| side == Side::InFront);
        let (reactive, corner) = mask.map_or((&self.no_mask, UVec2::ZERO), |(mask, corner)| (mask, *corner));
        let (shapes, daylight) = (shapes::Resources { textures }, bound.lights.daylight);
        let tile = tile::Resources { sprites, list_lengths, list_ends, entries, depth, colour, reactive, daylight };
        let picture = picture::Resources { picture: &commands.uniform(&self.picture) };
        let canvas = tile::Surface {
            glazing,
            corner,
            layered: canvas.layered.into(),
            masking: mask.is_some().into(),
            beyond_water: (side == Side::BeyondWater).into(),
            ..Default::default()
        };
        let tiles = self.picture.tiles.extend(1).into();
        if side != Side::InFront && glazing.has_depth != 0 {
            let pass = commands.pass(raster_behind::Bindings { tile, glass, shapes, air, picture, sky });
            pass.constants(raster_behind::Constants { canvas }).dispatch_groups(tiles);
        }
        if side != Side::BehindGlass {
            let pass = commands.pass(raster::Bindings { tile, glass, shapes, air, picture, sky });
            pass.constants(raster::Constants { canvas }).dispatch_groups(tiles);
        }
    }

    /// Those of the last picture to arrive.
    pub fn last_counts(&mut self) -> SpriteCounts {
        self.readback.receive(|(), counts| self.last_counts = counts[0]);
        self.last_counts
    }

    fn reserve(&mut self, device: &Device, capacities: [u32; KINDS as usize], lists: usize) -> Result<()> {
        // Offspring build up over many steps, so the counts give notice before more of them are in sight than this.
        let (last, [drops, offspring @ ..]) = (self.last_counts(), capacities.map(|capacity| capacity as usize));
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
        rain: &Snapshot<'_>,
        canvas: &Canvas,
        settings: &Settings,
        looks: &Looks,
        tiles: UVec2,
    ) -> Picture {
        Picture {
            lens: canvas.camera.lens(rain.origin, canvas.size),
            bounds: rain.bounds,
            looks: looks.by_kind,
            shutter: settings.rain.shutter,
            stylised: (settings.drops.motion == Motion::Stylised).into(),
            entry_capacity: self.entries.capacity() as u32,
            camera_velocity: rain.camera_velocity,
            sprite_capacity: self.sprites.capacity() as u32,
            tiles,
            jitter: canvas.camera.jitter,
            ..Picture::default()
        }
    }
}

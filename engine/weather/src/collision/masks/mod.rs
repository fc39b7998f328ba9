//! The masks: top-down height maps of roofs, water and ground, with toroidal addressing and a sparse fine level.
//!
//! Rasterising a tile also finds whether its coarse texels are too far off. That survey is read back, the page is
//! bound, and once the bind has run the page is drawn again with its fine texels. Until then the coarse level answers,
//! and errs on the high side.

mod binning;
mod mask;
mod page;

use glam::{UVec4, Vec3Swizzles};
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, Readback, SparseBinds, SparseImage, Uniform, vk};
use pluvia_shaders::collision::masks::heights::{self, Windows};
use pluvia_shaders::collision::masks::layout::{COARSENESS, MASK_FAR_ROOF, MASK_ROOF, MASKS, PAGE, PAGE_FINE};
use pluvia_shaders::collision::masks::rasterise::{self, Patch, Tile};
use pluvia_shaders::collision::sources::geometry;

use binning::TileBins;
use mask::Mask;
use page::Paging;

use crate::collision::sources::Placement;
use crate::frame::settings::{DebugView, MaskSettings};
use crate::frame::stats::MaskStats;
use crate::frame::{Progress, RainBounds, Result, Settings, StepContext, Viewpoint, in_rows};

/// Binding this many pages takes a driver about a millisecond.
const MOST_BINDS_A_STEP: u32 = 16;

pub struct Masks {
    settings: MaskSettings,
    only_water: bool,
    masks: [Mask; MASKS as usize],
    coarse: Image,
    fine: Image,
    /// The sparse backing of `fine`. With `None`, that is an ordinary image, whose pages go through the same states.
    sparse: Option<SparseImage>,
    /// A copy of the residency map that the GPU has. Empty before the first step.
    states: Vec<u32>,
    tile_bins: TileBins,
    pages: Buffer<u32>,
    detail: Buffer<u32>,
    tiles: Buffer<Tile>,
    patches: Buffer<Patch>,
    /// For each page, which tiles need fine texels. Tagged with the frame that drew them.
    survey: Readback<u32, u64>,
}

impl Masks {
    pub fn new(device: &Device, all: &Settings) -> Result<Self> {
        let (settings, only_water) = (&all.masks, only_water(all));
        let side = 2 * settings.resolution;
        let fine = ImageDesc::flat("masks/fine heights", vk::Format::R32_UINT, [side; 2]);
        let sparse = if settings.sparse { SparseImage::new(device, fine, PAGE)? } else { None };
        let pages = (side / PAGE).pow(2) as usize;
        Ok(Self {
            settings: settings.clone(),
            only_water,
            masks: std::array::from_fn(|number| Mask::new(number as u32, settings, only_water)),
            coarse: Image::new(device, ImageDesc::flat("masks/coarse heights", fine.format, [side / COARSENESS; 2]))?,
            fine: sparse.as_ref().map_or_else(|| Image::new(device, fine), |sparse| Ok(sparse.image().clone()))?,
            sparse,
            states: vec![],
            tile_bins: TileBins::default(),
            pages: Buffer::new(device, "masks/pages", pages)?,
            detail: Buffer::new(device, "masks/detail", pages)?,
            tiles: Buffer::new(device, "masks/tiles", 0)?,
            patches: Buffer::new(device, "masks/patches", 0)?,
            survey: Readback::new("masks/survey"),
        })
    }

    pub fn is_made_for(&self, settings: &Settings) -> bool {
        self.settings == settings.masks && self.only_water == only_water(settings)
    }

    /// Decides which tiles to draw and which pages to bind, and uploads the plan.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        &StepContext { progress, settings, ref viewpoint, .. }: &StepContext<'_>,
        placement: &Placement,
        is_probed: bool,
        binds: &mut SparseBinds,
    ) -> Result<()> {
        let mut states_changed = self.states.is_empty();
        if states_changed {
            self.states.resize(self.pages.capacity(), 0);
            commands.fill(&self.detail, 0);
        }
        self.receive_surveys();
        self.tile_bins.tiles.clear();
        self.tile_bins.patches.clear();
        let (rain, eye) =
            (RainBounds::around(viewpoint, settings).envelope(viewpoint.origin), viewpoint.in_scene(viewpoint.eye));
        let reach = (rain.max - eye).max(eye - rain.min).xz().max_element();
        let (rain_beyond, mut bound) = ((2.0 * reach > self.settings.area).then_some(rain), 0);
        // The far roof mask is the most expensive to draw, so it stays off until something would read it.
        let is_shown = matches!(settings.debug.view, DebugView::Masks | DebugView::Pages);
        let is_read_as_it_is = !is_exact(settings) || is_probed || is_shown;
        if !self.only_water && (rain_beyond.is_some() || is_read_as_it_is) {
            self.masks[MASK_FAR_ROOF as usize].turn_on();
        }
        if is_read_as_it_is {
            self.masks[MASK_ROOF as usize].add_movers(viewpoint, placement);
        }
        for mask in &mut self.masks {
            mask.follow(viewpoint, placement);
            for index in 0..mask.pages.len() {
                let is_read_finely = mask.is_read_finely(index, viewpoint, rain_beyond);
                let paging = mask.pages[index].advance(progress, is_read_finely, bound < MOST_BINDS_A_STEP);
                bound += u32::from(paging == Some(Paging::Bind));
                match paging.zip(self.sparse.as_ref()) {
                    Some((Paging::Bind, sparse)) => sparse.bind(mask.stored_at(index).into(), binds)?,
                    Some((Paging::Unbind, sparse)) => sparse.unbind(mask.stored_at(index).into(), binds),
                    None => {}
                }
                if mask.pages[index].dirty != 0 {
                    mask.draw_page(index, viewpoint, placement, progress.frame, &mut self.tile_bins);
                }
                let state = mask.pages[index].state();
                states_changed |= std::mem::replace(&mut self.states[mask.entry(index)], state) != state;
            }
        }
        if states_changed {
            commands.write(&self.pages, 0, &self.states);
        }
        commands.mirror(&mut self.tiles, &self.tile_bins.tiles, 0)?;
        Ok(commands.mirror(&mut self.patches, &self.tile_bins.patches, 0)?)
    }

    pub fn draw(&self, commands: &mut Commands<'_>, geometry: geometry::Resources<'_>) {
        let (Self { tiles, patches, detail, .. }, tile_count) = (self, self.tile_bins.tiles.len() as u32);
        commands
            .pass(rasterise::Bindings {
                tiles,
                patches,
                detail,
                coarse_heights: &self.coarse,
                fine_heights: &self.fine,
                geometry,
            })
            .constants(rasterise::Constants { tile_count })
            .dispatch_groups(in_rows(tile_count));
    }

    pub fn download(&mut self, commands: &mut Commands<'_>, progress: Progress) {
        if !self.tile_bins.tiles.is_empty() {
            self.survey.request(commands, &self.detail, self.detail.capacity(), progress.frame);
        }
    }

    pub fn windows(&self, viewpoint: &Viewpoint) -> Windows {
        let present = self.masks.each_ref().map(|mask| mask.pages.iter().any(|page| page.drawn_since.is_some()).into());
        Windows { of: self.masks.each_ref().map(|mask| mask.window(viewpoint)), present: UVec4::from_array(present) }
    }

    pub fn heights<'a>(&'a self, windows: &'a Uniform<'a, Windows>) -> heights::Resources<'a> {
        heights::Resources { windows, pages: &self.pages, coarse_heights: &self.coarse, fine_heights: &self.fine }
    }

    pub fn stats(&self) -> MaskStats {
        MaskStats {
            sparse: self.sparse.is_some(),
            tiles_drawn: self.tile_bins.tiles.len() as u32,
            fine_pages: self.states.iter().filter(|&&state| state == PAGE_FINE).count() as u32,
            pages: self.pages.capacity() as u32,
        }
    }

    fn receive_surveys(&mut self) {
        self.survey.receive(|frame, detail| {
            for mask in &mut self.masks {
                for index in 0..mask.pages.len() {
                    let has_detail = detail[mask.entry(index)] != 0;
                    mask.pages[index].survey(frame, has_detail);
                }
            }
        });
    }
}

/// With a baked cover map only the water mask is drawn, unless the masks are what stops drops.
fn only_water(settings: &Settings) -> bool {
    settings.cover.file.is_some() && is_exact(settings)
}

fn is_exact(settings: &Settings) -> bool {
    settings.collision.exact && settings.collision.exact_beyond
}

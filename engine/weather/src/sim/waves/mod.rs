//! Waves on the water sources: a copy of their heights around the camera, for drops to land on.

use glam::{DMat2, DVec2, DVec3, I64Vec2, IVec2, UVec3, Vec3Swizzles, Vec4};
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, Sampling, vk};
use pluvia_shaders::water;
use pluvia_shaders::waves::keep::{self, WAVE_TEXELS};
use pluvia_shaders::waves::rise::{self, WaveWindow};

use crate::error::require;
use crate::view::{Moment, Stance};
use crate::water::swell;
use crate::{Result, Space};

/// A host's waves, as a map of how far they raise every water source from where its triangles lie.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct WaterHeights<'a> {
    /// A `SAMPLED` image with the rise in its first channel, in the host's units.
    pub image: &'a Image,
    /// Where the outer corner of its first texel is. Only the level part of this and of `sides` counts.
    pub corner: DVec3,
    /// The ways from there along its first row and its first column, to their ends.
    pub sides: [DVec3; 2],
    /// Whether it tiles. Otherwise its edge texels go on for ever.
    pub repeats: bool,
}

impl<'a> WaterHeights<'a> {
    /// A map that does not tile.
    pub fn new(image: &'a Image, corner: DVec3, sides: [DVec3; 2]) -> Self {
        Self { image, corner, sides, repeats: false }
    }

    pub(crate) fn check(&self, space: &Space) -> Result<()> {
        let (what, desc) = ("the water height map", self.image.desc());
        let plain = desc.view == vk::ImageViewType::TYPE_2D && desc.samples == vk::SampleCountFlags::TYPE_1;
        let readable = plain && self.image.allows(vk::ImageUsageFlags::SAMPLED);
        require(readable, what, "is not a single-sampled 2D image with SAMPLED usage")?;
        let placed = self.corner.is_finite() && self.texels_per_metre(space).is_finite();
        require(placed, what, "covers no area, or is not finite")
    }

    fn texels_per_metre(&self, space: &Space) -> DMat2 {
        let [row, column] = self.sides.map(|side| space.world_from_host().transform_vector3(side).xz());
        DMat2::from_diagonal(self.size()) * DMat2::from_cols(row, column).inverse()
    }

    fn size(&self) -> DVec2 {
        UVec3::from(self.image.size()).truncate().as_dvec2()
    }
}

struct Kept {
    map: Image,
    /// Its first texel, counted from the world's origin.
    first: I64Vec2,
    texel: f64,
    step: u64,
}

/// The drawing of step N writes one copy while step N + 1 runs, so step N + 2 is the first that may read it.
pub struct Waves {
    copies: [Option<Kept>; 2],
    window: Buffer<WaveWindow>,
    /// Bound when there is no copy.
    blank: Image,
    step: u64,
    eye: DVec3,
    /// Whether the view's pictures show Pluvia's own water.
    pub drawn: bool,
    own: Option<Own>,
}

/// Pluvia's waves, which the simulation works out for itself and so with no lag.
struct Own {
    map: Image,
    /// Those of this step and of the one before, in turns.
    bands: [Image; 2],
    first_step: u64,
}

fn map(device: &Device, side: u32) -> Result<Image> {
    let desc = ImageDesc::flat("waves/heights", vk::Format::R16G16_SFLOAT, [side; 2]);
    Ok(Image::new(device, desc.sampling(Sampling::Linear))?)
}

impl Waves {
    pub fn new(device: &Device) -> Result<Self> {
        let window = Buffer::new(device, "waves/window", 1)?;
        Ok(Self {
            copies: [None, None],
            window,
            blank: map(device, 1)?,
            step: 0,
            eye: DVec3::ZERO,
            drawn: false,
            own: None,
        })
    }

    pub fn forget(&mut self) {
        self.copies = [None, None];
    }

    /// Begins a step.
    pub fn prepare(&mut self, commands: &mut Commands<'_>, stance: &Stance, moment: &Moment<'_>) -> Result<()> {
        (self.step, self.eye) = (self.step + 1, stance.eye);
        self.copies[self.step as usize % 2].take_if(|kept| kept.step + 2 != self.step);
        let (device, settings) = (commands.device(), moment.settings);
        let raises = self.drawn && settings.water.enabled && swell::highest(settings) > 0.0;
        self.own.take_if(|_| !raises);
        if raises && self.own.is_none() {
            let bands = || swell::maps(device, water::swell::RAISED_BANDS);
            self.own = Some(Own { map: map(device, WAVE_TEXELS)?, bands: [bands()?, bands()?], first_step: self.step });
        }
        let kept = self.copies[self.step as usize % 2].as_ref().map(|kept| (kept.first, kept.texel));
        let window = raises.then(|| self.place(settings.masks.area)).or(kept).map(|(first, texel)| WaveWindow {
            corner: (first.as_dvec2() * texel - stance.origin.xz()).as_vec2(),
            per_metre: (f64::from(WAVE_TEXELS) * texel).recip() as f32,
            texel: texel as f32,
        });
        commands.write(&self.window, 0, &[window.unwrap_or_default()]);
        if let Some((Own { map, bands, first_step }, window)) = self.own.as_ref().zip(window) {
            let [now, earlier] = [self.step, (self.step - 1).max(*first_step)].map(|step| &bands[step as usize % 2]);
            let swell = swell::raise(commands, now, settings, moment.time, stance.origin);
            let swell = water::swell::Resources { swell: &commands.uniform(&swell), swell_maps: now };
            commands
                .pass(water::rise::Bindings { earlier, map, swell })
                .constants(water::rise::Constants { corner: window.corner, texel_size: window.texel })
                .dispatch(map.size());
        }
        Ok(())
    }

    pub fn rise(&self) -> rise::Resources<'_> {
        let kept = self.copies[self.step as usize % 2].as_ref().map_or(&self.blank, |kept| &kept.map);
        rise::Resources { wave_window: &self.window, wave_map: self.own.as_ref().map_or(kept, |own| &own.map) }
    }

    /// The first texel of a map that is `width` metres wide, counted from the world's origin, and the side of a texel.
    fn place(&self, width: f32) -> (I64Vec2, f64) {
        let texel = f64::from(width) / f64::from(WAVE_TEXELS);
        ((self.eye.xz() / texel).round().as_i64vec2() - i64::from(WAVE_TEXELS / 2), texel)
    }

    /// Copies the waves within a square `width` metres wide around the view.
    pub fn keep(
        &mut self,
        commands: &mut Commands<'_>,
        heights: &WaterHeights<'_>,
        space: &Space,
        width: f32,
    ) -> Result<()> {
        let ((first, texel), half) = (self.place(width), self.step as usize % 2);
        let map = self.copies[half].take().map_or_else(|| map(commands.device(), WAVE_TEXELS), |kept| Ok(kept.map))?;
        let earlier = self.copies[1 - half].as_ref().filter(|kept| kept.texel == texel);
        let far = I64Vec2::splat(WAVE_TEXELS.into());
        let shift = earlier.map_or(IVec2::MIN, |kept| (first - kept.first).clamp(-far, far).as_ivec2());

        let to_host = heights.texels_per_metre(space);
        let start = to_host * ((first.as_dvec2() + 0.5) * texel - space.point_in(heights.corner).xz()) - 0.5;
        commands
            .pass(keep::Bindings {
                heights: heights.image,
                earlier: earlier.map_or(heights.image, |kept| &kept.map),
                kept: &map,
            })
            .constants(keep::Constants {
                across: Vec4::from((to_host * texel).as_mat2().to_cols_array()),
                first: if heights.repeats { start.rem_euclid(heights.size()) } else { start }.as_vec2(),
                shift,
                metres_per_unit: space.length_in(1.0),
                repeats: heights.repeats.into(),
                ..Default::default()
            })
            .dispatch(map.size());
        self.copies[half] = Some(Kept { map, first, texel, step: self.step });
        Ok(())
    }
}

//! Makes a deferred host's G-buffer wet, in place.

use glam::{Affine3A, DVec3, Mat3, UVec2, UVec4};
use pluvia_gpu::vk::{self, ImageUsageFlags as Usage};
use pluvia_gpu::{Commands, Image, ImageDesc};
use pluvia_shaders::render::gbuffer::gbuffer_layout::{self as layout, NO_CHANNEL, Screen};
use pluvia_shaders::render::gbuffer::{refract, wet, wet_pixels, wintry};

use super::canvas::CanvasCopies;
use super::target::{Viewport, whole};
use crate::frame::{Camera, Result, Settings, Space, flags, require, rows, sized};
use crate::sim::surface::SurfaceSnapshot;

/// How an image encodes normals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NormalEncoding {
    /// Three channels from −1 to 1.
    #[default]
    Signed,
    /// Three channels from 0 to 1.
    Unsigned,
    /// Octahedral, in two channels from −1 to 1.
    SignedOctahedral,
    /// Octahedral, in two channels from 0 to 1.
    UnsignedOctahedral,
}

/// A deferred host's G-buffer. The images that are changed need `SAMPLED` and `STORAGE` usage, and may have any float
/// or normalised format. Channels that are not named here are left as they are.
#[derive(Clone)]
#[non_exhaustive]
pub struct GBuffer<'a> {
    /// The depth buffer, which is only read. A depth of zero or one means sky.
    pub depth: &'a Image,
    /// Base colour.
    pub albedo: &'a Image,
    /// Shading normals.
    pub normal: &'a Image,
    /// Roughness and the other material values. It may be the albedo or the normal image, if they use spare channels.
    pub material: &'a Image,
    /// The camera that the G-buffer was drawn with.
    pub camera: Camera,
    /// How `normal` and `facets` are encoded.
    pub normals: NormalEncoding,
    /// The rotation or reflection from those normals' axes to the host's world axes. It is the identity by default. For
    /// normals in view space, give the inverse of the view matrix's rotation.
    pub world_from_normals: Mat3,
    /// Whether `albedo` holds sRGB values in a format that does not decode them.
    pub srgb_albedo: bool,
    /// The channel of `material`, from 0 to 3, that holds perceptual roughness.
    pub roughness: u32,
    /// Whether that channel holds smoothness, 1 − roughness, instead.
    pub smoothness: bool,
    /// The channel that holds metalness.
    pub metallic: Option<u32>,
    /// The channel that holds porosity. Without one, rough dielectrics are taken to be porous.
    pub porosity: Option<u32>,
    /// The channel that holds the relief, from 0 in a crack to 1 on top. Cracks fill first.
    pub height: Option<u32>,
    /// Geometric normals. Without them, they are reconstructed from the depth.
    pub facets: Option<&'a Image>,
    /// Whether the fourth channel of `facets` says what each pixel is: −1 stays dry, 0 gets wet, 1 is open water. In
    /// an unsigned encoding those are 0, 0.5 and 1.
    pub facet_kinds: bool,
    /// Each material's own standing water: its linear colour, or black for `puddles.colour`; and in alpha the height in
    /// the relief up to which it is flooded wherever it is level, whatever the weather.
    pub puddles: Option<&'a Image>,
    /// A storage image that receives each pixel's soak (darkening), film (shine), puddle and exposure, from 0 to 1.
    pub water: Option<&'a Image>,
    /// The part of the images that the camera fills. By default, all of the albedo.
    pub viewport: Option<Viewport>,
}

impl<'a> GBuffer<'a> {
    /// A G-buffer with signed normals, and only roughness, in the first channel of `material`.
    pub fn new(depth: &'a Image, albedo: &'a Image, normal: &'a Image, material: &'a Image, camera: Camera) -> Self {
        Self {
            depth,
            albedo,
            normal,
            material,
            camera,
            normals: NormalEncoding::Signed,
            world_from_normals: Mat3::IDENTITY,
            srgb_albedo: false,
            roughness: 0,
            smoothness: false,
            metallic: None,
            porosity: None,
            height: None,
            facets: None,
            facet_kinds: false,
            puddles: None,
            water: None,
            viewport: None,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Viewport { corner, size } = self.area();
        require(size.min_element() > 0, "the viewport", "is empty")?;
        let changed = (Usage::SAMPLED | Usage::STORAGE, "lacks SAMPLED or STORAGE usage");
        let (read, written) = ((Usage::SAMPLED, "lacks SAMPLED usage"), (Usage::STORAGE, "lacks STORAGE usage"));
        for (image, what, (usage, lack)) in [
            (Some(self.depth), "the depth image", read),
            (Some(self.albedo), "the albedo image", changed),
            (Some(self.normal), "the normal image", changed),
            (Some(self.material), "the material image", changed),
            (self.facets, "the facets' image", read),
            (self.puddles, "the puddles' image", read),
            (self.water, "the water image", written),
        ] {
            let Some(image) = image else { continue };
            let single = image.desc().samples == vk::SampleCountFlags::TYPE_1 || image.handle() == self.depth.handle();
            require(
                image.desc().view == vk::ImageViewType::TYPE_2D && single,
                what,
                "is not a 2D image of one layer and sample",
            )?;
            require(corner.saturating_add(size).cmple(whole(image).size).all(), what, "does not hold the viewport")?;
            require(image.allows(usage), what, lack)?;
        }
        let normal_channels = if self.flags() & layout::NORMALS_OCTAHEDRAL == 0 { 3 } else { 2 };
        let first_spare = if self.shares(self.albedo) {
            3
        } else if self.shares(self.normal) {
            normal_channels
        } else {
            0
        };
        let spare = self.channels().into_iter().flatten().all(|channel| (first_spare..4).contains(&channel));
        require(spare, "a channel of the material image", "is over 3, or holds the albedo or the normal")?;
        require(self.facets.is_some() || !self.facet_kinds, "the facets' image", "is needed for facet_kinds")?;
        let is_turn = (self.world_from_normals * self.world_from_normals.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-2);
        require(is_turn, "the normals' axes", "are no rotation or reflection")?;
        self.camera.check()
    }

    fn area(&self) -> Viewport {
        self.viewport.unwrap_or(whole(self.albedo))
    }

    fn channels(&self) -> [Option<u32>; 4] {
        [Some(self.roughness), self.metallic, self.porosity, self.height]
    }

    fn shares(&self, image: &Image) -> bool {
        image.is_same_layer(self.material)
    }

    fn flags(&self) -> u32 {
        use NormalEncoding::{SignedOctahedral, Unsigned, UnsignedOctahedral};
        flags([
            (matches!(self.normals, Unsigned | UnsignedOctahedral), layout::NORMALS_UNSIGNED),
            (matches!(self.normals, SignedOctahedral | UnsignedOctahedral), layout::NORMALS_OCTAHEDRAL),
            (self.srgb_albedo, layout::ALBEDO_SRGB),
            (self.smoothness, layout::SMOOTHNESS),
            (self.facets.is_some(), layout::HAS_FACETS),
            (self.facet_kinds, layout::HAS_KINDS),
            (self.puddles.is_some(), layout::HAS_PUDDLES),
            (self.water.is_some(), layout::WRITES_WATER),
            (self.shares(self.albedo), layout::MATERIAL_IN_ALBEDO),
            (self.shares(self.normal), layout::MATERIAL_IN_NORMAL),
        ])
    }
}

/// The intermediate images for wetting a G-buffer.
#[derive(Default)]
pub struct GBufferWetting {
    copies: CanvasCopies,
    bottoms: Option<Image>,
}

impl GBufferWetting {
    pub fn record(
        &mut self,
        commands: &mut Commands<'_>,
        host: &GBuffer<'_>,
        space: &Space,
        settings: &Settings,
        surfaces: SurfaceSnapshot<'_>,
        origin: DVec3,
    ) -> Result<()> {
        let (area, camera, refracts) = (host.area(), host.camera.in_world(space), settings.puddles.refraction > 0.0);
        let depth = &self.copies.depth(commands, host.depth, area, &camera)?;
        let size = if refracts { area.size } else { UVec2::ONE };
        let desc = ImageDesc::flat("surface/bottoms", vk::Format::R32G32_UINT, size.into());
        let bottoms = &sized(&mut self.bottoms, commands.device(), desc)?;

        let mut lens = camera.lens(origin, area.size);
        lens.centre += camera.jitter;
        let axes = [0, 1, 2].map(|axis| space.direction_in(host.world_from_normals.col(axis)));
        let screen = Screen {
            lens,
            scene_from_normals: rows(Affine3A::from_mat3(Mat3::from_cols(axes[0], axes[1], axes[2]))),
            channels: UVec4::from(host.channels().map(|channel| channel.unwrap_or(NO_CHANNEL))),
            corner: area.corner.as_ivec2(),
            flags: host.flags() | if refracts { layout::REFRACTS } else { 0 },
            ..Screen::default()
        };
        let (gbuffer_layout, threads) =
            (layout::Resources { screen: &commands.uniform(&screen) }, area.size.extend(1).into());
        let &GBuffer { albedo, normal, material, .. } = host;
        let wet_pixels = wet_pixels::Resources {
            depth,
            facets: host.facets.unwrap_or(normal),
            dry_albedo: albedo,
            dry_normal: normal,
            dry_material: material,
            albedo,
            normal,
            material,
            water_out: host.water.unwrap_or(albedo),
            bottoms,
            puddles: host.puddles.unwrap_or(depth),
        };
        let wet_inputs = surfaces.inputs;
        if surfaces.is_wintry {
            commands.pass(wintry::Bindings { wet_pixels, gbuffer_layout, wet_inputs }).dispatch(threads);
        } else {
            commands.pass(wet::Bindings { wet_pixels, gbuffer_layout, wet_inputs }).dispatch(threads);
        }
        if refracts {
            commands.pass(refract::Bindings { bottoms, old_albedo: albedo, albedo, gbuffer_layout }).dispatch(threads);
        }
        Ok(commands.status()?)
    }
}

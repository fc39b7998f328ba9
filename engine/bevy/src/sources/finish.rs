//! What a material does to rain.

use bevy::image::{ImageAddressMode, ImageSampler};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use pluvia::assets::{self, Marks, Passage, Primitive, Sampler, Texture, TextureSlot, Wrap};
use pluvia::glam;

/// All that matters of a material. An entity has it as a component if its material is of a type of the app's own.
#[derive(Component, Clone, Copy, PartialEq)]
pub struct Finish {
    alpha_mode: AlphaMode,
    is_transmissive: bool,
    pub is_self_lit: bool,
    alpha: CutOut,
}

/// All that a material's alpha depends on. The numbers are bits, so that it can be a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CutOut {
    pub image: Option<AssetId<Image>>,
    alpha_and_cutoff: [u32; 2],
    uv_transform: [u32; 6],
    uv_set: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Solidity {
    Blocks,
    Passes,
    CutOut(CutOut),
}

impl Finish {
    /// Of a material with this alpha mode, which is otherwise like `base`.
    pub fn new(alpha_mode: AlphaMode, base: &StandardMaterial) -> Self {
        let cutoff = if let AlphaMode::Mask(cutoff) = alpha_mode { cutoff } else { 0.5 };
        Self {
            alpha_mode,
            is_transmissive: base.specular_transmission > 0.0,
            is_self_lit: base.unlit || base.emissive.to_vec3().max_element() > 0.5,
            alpha: CutOut {
                image: base.base_color_texture.as_ref().map(Handle::id),
                alpha_and_cutoff: [base.base_color.alpha(), cutoff].map(f32::to_bits),
                uv_transform: base.uv_transform.to_cols_array().map(f32::to_bits),
                uv_set: usize::from(base.base_color_channel == UvChannel::Uv1),
            },
        }
    }

    pub fn solidity(&self, mut marks: Marks) -> Solidity {
        let mut own = assets::Material::default();
        own.transmissive = self.is_transmissive;
        match self.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Mask(_) | AlphaMode::AlphaToCoverage => own.alpha_cutoff = Some(0.5),
            _ => own.blended = true,
        }
        // What only adds light, such as a lamp's cone, is no surface.
        marks.glass = marks.glass.or((self.alpha_mode == AlphaMode::Add).then_some(Passage::Pass));
        match marks.passage(&own) {
            Passage::Pass => Solidity::Passes,
            Passage::Alpha if self.alpha_mode != AlphaMode::Opaque => Solidity::CutOut(self.alpha),
            _ => Solidity::Blocks,
        }
    }
}

/// The standard material that one of the app's own builds on, if it does.
pub type BaseOf<M> = fn(&M) -> Option<&StandardMaterial>;

type Repainted<'a, M> = (Entity, &'a MeshMaterial3d<M>, Option<&'a Finish>);

/// Keeps the [`Finish`] of each entity with a material of type `M`. Bevy marks `Mesh3d` as changed when that changes.
pub fn follow<M: Material>(app: &mut App, base_of: BaseOf<M>) {
    let follow = move |changed: Query<Repainted<M>, Changed<Mesh3d>>, all: Res<Assets<M>>, mut commands: Commands| {
        for (entity, material, old) in &changed {
            let finish = |it: &M| Finish::new(it.alpha_mode(), base_of(it).unwrap_or(&default()));
            if let Some(new) = all.get(material).map(finish).filter(|new| old != Some(new)) {
                commands.entity(entity).try_insert(new);
            }
        }
    };
    let forget = |it: On<Remove, MeshMaterial3d<M>>, mut commands: Commands| {
        _ = commands.entity(it.entity).try_remove::<Finish>()
    };
    app.add_systems(PostUpdate, follow.before(crate::link::WeatherSystems)).add_observer(forget);
}

/// An image's alpha, and how it repeats.
pub struct AlphaMap(Texture, [Wrap; 2]);

impl AlphaMap {
    /// `None` if the image is block-compressed, or its data has gone to the render world.
    pub fn read(image: &Image) -> Option<Self> {
        let (UVec2 { x: width, y: height }, format) = (image.size(), image.texture_descriptor.format);
        let rgba = match format.remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm => {
                image.data.as_ref()?.get(..4 * width as usize * height as usize)?.to_vec()
            }
            _ => {
                let texel = |(x, y)| image.get_color_at(x, y).ok().map(|it| [0, 0, 0, (it.alpha() * 255.0) as u8]);
                let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
                places.map(texel).collect::<Option<Vec<_>>>()?.concat()
            }
        };
        let modes = match &image.sampler {
            ImageSampler::Descriptor(sampler) => [sampler.address_mode_u, sampler.address_mode_v],
            ImageSampler::Default => default(),
        };
        let wrap = modes.map(|mode| match mode {
            ImageAddressMode::Repeat => Wrap::Repeat,
            ImageAddressMode::MirrorRepeat => Wrap::Mirror,
            _ => Wrap::Clamp,
        });
        Some(Self(Texture::new(width, height, rgba), wrap))
    }
}

impl CutOut {
    /// Removes the triangles that are cut away. With no map, the image counts as opaque.
    pub fn apply(&self, primitive: &mut Primitive, map: Option<&AlphaMap>) -> assets::Result<()> {
        let (mut material, mut sampler) = (assets::Material::default(), Sampler::default());
        let [alpha, cutoff] = self.alpha_and_cutoff.map(f32::from_bits);
        (material.base_colour.w, material.alpha_cutoff) = (alpha, Some(cutoff));
        sampler.wrap = map.map_or(default(), |map| map.1);
        material.set_texture(TextureSlot::BaseColour, map.map(|_| (0, sampler)));
        let transform = Affine2::from_cols_array(&self.uv_transform.map(f32::from_bits));
        let transformed = |uv: &glam::Vec2| transform.transform_point2(uv.to_array().into()).to_array().into();
        primitive.uvs = primitive.uv_set(self.uv_set).iter().map(transformed).collect();
        primitive.cut_out(&material, map.map_or(&[], |map| std::slice::from_ref(&map.0)))
    }
}

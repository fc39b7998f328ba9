//! Reads Bevy's meshes, materials and images as Pluvia's.

use bevy::image::{ImageAddressMode, ImageSampler};
use bevy::math::Affine2;
use bevy::mesh::{PrimitiveTopology, UvChannel, VertexAttributeValues as Values};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use pluvia::assets::{self, Aabb, Influences, Marks, Passage, Primitive, Sampler, Texture, TextureSlot, Wrap};
use pluvia::glam;

use crate::convert::vector_in;

/// A copy of what the weather needs of a mesh.
pub struct Geometry {
    pub primitive: Primitive,
    pub bounds: Aabb,
}

impl Geometry {
    /// `None` if the mesh's data has gone to the render world. Points and lines have no triangles.
    pub fn read(mesh: &Mesh) -> Option<Self> {
        let attribute = |id: bevy::mesh::MeshVertexAttribute| mesh.try_attribute(id).ok();
        let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).ok()?.and_then(Values::as_float3);
        let positions: Vec<_> = positions.unwrap_or_default().iter().map(|&at| glam::Vec3::from(at)).collect();
        let corners: Vec<_> = match mesh.try_indices_option().ok()? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        };
        let is_restart =
            |&index: &u32| index == u32::MAX || index == u32::from(u16::MAX) && index as usize >= positions.len();
        let indices = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => corners.as_chunks().0.to_vec(),
            PrimitiveTopology::TriangleStrip => corners.split(is_restart).flat_map(strip).collect(),
            _ => vec![],
        };

        let (bounds, count) = (Aabb::from_points(positions.iter().copied()), positions.len());
        let mut primitive = Primitive::new(positions, indices, 0);
        let uvs = |id| match attribute(id) {
            Some(Values::Float32x2(uvs)) => uvs.iter().map(|&uv| uv.into()).collect(),
            _ => vec![],
        };
        (primitive.uvs, primitive.other_uvs) = (uvs(Mesh::ATTRIBUTE_UV_0), vec![uvs(Mesh::ATTRIBUTE_UV_1)]);
        if let Some(Values::Float32x4(colours)) = attribute(Mesh::ATTRIBUTE_COLOR) {
            primitive.colours = colours.iter().map(|&colour| colour.into()).collect();
        }
        if let (Some(Values::Uint16x4(joints)), Some(Values::Float32x4(weights))) =
            (attribute(Mesh::ATTRIBUTE_JOINT_INDEX), attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT))
        {
            primitive.influences = joints.iter().zip(weights).map(influences).collect();
        }
        let targets = mesh.try_morph_targets().into_iter().flat_map(|all| all.chunks_exact(count.max(1)));
        primitive.targets = targets.map(|target| target.iter().map(|it| vector_in(it.position)).collect()).collect();
        Some(Self { primitive, bounds })
    }

    /// Whether only the positions differ, if anything does.
    pub fn has_topology_of(&self, other: &Self) -> bool {
        let (Primitive { positions, indices, uvs, influences, targets, .. }, other) =
            (&self.primitive, &other.primitive);
        (positions.len(), indices, uvs) == (other.positions.len(), &other.indices, &other.uvs)
            && (influences, targets) == (&other.influences, &other.targets)
    }
}

fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().zip([false, true].into_iter().cycle()).map(|(&[a, b, c], is_odd)| match is_odd {
        true => [b, a, c],
        false => [a, b, c],
    })
}

/// A vertex with no weight at all follows its first joint.
fn influences((joints, weights): (&[u16; 4], &[f32; 4])) -> Influences {
    let weights = weights.map(|weight| weight.max(0.0));
    let weights = if weights.iter().sum::<f32>().is_normal() { weights } else { [1.0, 0.0, 0.0, 0.0] };
    std::array::from_fn(|slot| (joints[slot], weights[slot]))
}

/// What a material does to rain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Solidity {
    Blocks,
    Passes,
    CutOut(CutOut),
}

/// All that a material's alpha depends on. The numbers are bits, so that it can be a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CutOut {
    pub image: Option<AssetId<Image>>,
    alpha_and_cutoff: [u32; 2],
    uv_transform: [u32; 6],
    uv_set: usize,
}

impl Solidity {
    pub fn of(material: &StandardMaterial, mut marks: Marks) -> Self {
        let mut own = assets::Material::default();
        own.transmissive = material.specular_transmission > 0.0;
        match material.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Mask(cutoff) => own.alpha_cutoff = Some(cutoff),
            AlphaMode::AlphaToCoverage => own.alpha_cutoff = Some(0.5),
            _ => own.blended = true,
        }
        // What only adds light, such as a lamp's cone, is no surface.
        marks.glass = marks.glass.or((material.alpha_mode == AlphaMode::Add).then_some(Passage::Pass));
        match marks.passage(&own) {
            Passage::Pass => Self::Passes,
            Passage::Alpha if own.blended || own.alpha_cutoff.is_some() => Self::CutOut(CutOut {
                image: material.base_color_texture.as_ref().map(Handle::id),
                alpha_and_cutoff: [material.base_color.alpha(), own.alpha_cutoff.unwrap_or(0.5)].map(f32::to_bits),
                uv_transform: material.uv_transform.to_cols_array().map(f32::to_bits),
                uv_set: usize::from(material.base_color_channel == UvChannel::Uv1),
            }),
            _ => Self::Blocks,
        }
    }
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

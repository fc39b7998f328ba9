//! Materials and their base colour images.

use glam::{Affine2, Vec3};
use gltf::json::material::AlphaMode;
use gltf::json::texture::Info;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use super::buffers::{Buffers, fetch, file_name};
use super::find;
use crate::Material;
use crate::import::{Draft, Fault};

/// Which texture coordinates a material's base colour uses, and how it transforms them.
#[derive(Clone, Copy, Default)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// Adds the file's materials, then one for primitives that have none, and returns the mapping of each of the former.
pub(super) fn read(root: &Root, buffers: &Buffers, draft: &mut Draft) -> Vec<Mapping> {
    let mut mappings = Vec::new();
    for (index, source) in root.materials.iter().enumerate() {
        let mut material = factors(source, index);
        let info = source.pbr_metallic_roughness.base_color_texture.as_ref();
        match info.map(|info| image(root, info, buffers, draft)).transpose() {
            Ok(image) => material.base_colour_texture = image,
            Err(cause) => draft.warn(format!("the texture of {:?} is left out: {cause}", material.name)),
        }
        mappings.push(info.map(mapping).unwrap_or_default());
        draft.scene.materials.push(material);
    }
    draft.scene.materials.push(Material::default());
    mappings
}

fn factors(source: &json::Material, index: usize) -> Material {
    let pbr = &source.pbr_metallic_roughness;
    let strength = source.extensions.as_ref().and_then(|extensions| extensions.emissive_strength.as_ref());
    let emissive = Vec3::from(source.emissive_factor.0) * strength.map_or(1.0, |strength| strength.emissive_strength.0);
    let cutoff = source.alpha_cutoff.unwrap_or_default().0;
    // A factor that scales a texture is usually one. Without the texture it would turn the whole surface to metal, or
    // make it all glow.
    Material {
        name: source.name.clone().unwrap_or_else(|| format!("material {index}")),
        base_colour: pbr.base_color_factor.0.into(),
        base_colour_texture: None,
        roughness: pbr.roughness_factor.0,
        metallic: if pbr.metallic_roughness_texture.is_some() { 0.0 } else { pbr.metallic_factor.0 },
        emissive: if source.emissive_texture.is_some() { Vec3::ZERO } else { emissive },
        alpha_cutoff: (source.alpha_mode == Checked::Valid(AlphaMode::Mask)).then_some(cutoff),
        blended: source.alpha_mode == Checked::Valid(AlphaMode::Blend),
    }
}

fn mapping(info: &Info) -> Mapping {
    let Some(extension) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) else {
        return Mapping { set: info.tex_coord, transform: Affine2::IDENTITY };
    };
    // The rotation is anticlockwise in an image whose v runs downwards.
    let (scale, angle, offset) = (extension.scale.0.into(), -extension.rotation.0, extension.offset.0.into());
    let transform = Affine2::from_scale_angle_translation(scale, angle, offset);
    Mapping { set: extension.tex_coord.unwrap_or(info.tex_coord), transform }
}

/// Lists a texture's image in the draft, and returns its index there.
fn image(root: &Root, info: &Info, buffers: &Buffers, draft: &mut Draft) -> Result<usize, Fault> {
    let texture = find(&root.textures, info.index, "texture")?;
    let webp = texture.extensions.as_ref().and_then(|extensions| extensions.others.get("EXT_texture_webp"));
    let webp = webp.and_then(|webp| u32::try_from(webp["source"].as_u64()?).ok());
    let index = webp.map_or(texture.source, Index::new);
    let image = root.images.get(index.value()).ok_or("it has no PNG, JPEG or WebP image")?;

    let name = image.uri.as_deref().and_then(file_name).unwrap_or_else(|| format!("in image {index}"));
    if let Some(uri) = image.uri.clone() {
        let folder = buffers.folder.to_owned();
        return Ok(draft.image(name, move || fetch(&folder, &uri)));
    }
    let bytes = buffers.view(image.buffer_view.ok_or("its image has no data")?)?.0.to_vec();
    Ok(draft.image(name, move || Ok(bytes)))
}

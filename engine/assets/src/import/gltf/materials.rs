//! Materials and their images.

use glam::{Affine2, Vec3};
use gltf::json::material::AlphaMode;
use gltf::json::texture::Info;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use super::buffers::{Buffers, fetch, file_name};
use super::find;
use crate::Material;
use crate::import::{Draft, Fault};

/// Which texture coordinates a material's textures use, and how it transforms them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// Adds the file's materials, then one for primitives that have none, and returns the mapping of each of the former.
pub(super) fn read(root: &Root, buffers: &Buffers, draft: &mut Draft) -> Vec<Mapping> {
    let mut mappings = Vec::new();
    for (index, source) in root.materials.iter().enumerate() {
        let name = source.name.clone().unwrap_or_else(|| format!("material {index}"));
        let pbr = &source.pbr_metallic_roughness;
        let infos = [&pbr.base_color_texture, &pbr.metallic_roughness_texture, &source.emissive_texture];
        let shared = match (infos.into_iter().flatten().next(), &source.normal_texture) {
            (Some(info), _) => mapping(info),
            (None, normal) => {
                Mapping { set: normal.as_ref().map_or(0, |normal| normal.tex_coord), ..Mapping::default() }
            }
        };
        let mut texture = |index, fits: bool| {
            let misfit = || Err("its coordinates differ from those of the material's first texture".into());
            let image = if fits { image(root, index, buffers, draft) } else { misfit() };
            image.map_err(|cause| draft.warn(format!("a texture of {name:?} is left out: {cause}"))).ok()
        };
        let [base_colour_texture, metallic_roughness_texture, emissive_texture] =
            infos.map(|info| info.as_ref().and_then(|info| texture(info.index, mapping(info) == shared)));
        let normal = source.normal_texture.as_ref();
        let normal_texture = normal.and_then(|normal| texture(normal.index, normal.tex_coord == shared.set));

        let strength = source.extensions.as_ref().and_then(|extensions| extensions.emissive_strength.as_ref());
        let strength = strength.map_or(1.0, |strength| strength.emissive_strength.0);
        let transmission = source.extensions.as_ref().and_then(|all| all.others.get("KHR_materials_transmission"));
        let transmission = transmission.and_then(|extension| extension["transmissionFactor"].as_f64());
        let cutoff = source.alpha_cutoff.unwrap_or_default().0;
        // As in `renumber_textures`, a factor goes with its texture.
        let kept = |info: &Option<Info>, texture: Option<usize>| f32::from(info.is_none() || texture.is_some());
        draft.scene.materials.push(Material {
            name,
            base_colour: pbr.base_color_factor.0.into(),
            base_colour_texture,
            roughness: pbr.roughness_factor.0,
            metallic: pbr.metallic_factor.0 * kept(&pbr.metallic_roughness_texture, metallic_roughness_texture),
            metallic_roughness_texture,
            normal_texture,
            normal_scale: normal.map_or(1.0, |normal| normal.scale),
            emissive: Vec3::from(source.emissive_factor.0)
                * strength
                * kept(&source.emissive_texture, emissive_texture),
            emissive_texture,
            alpha_cutoff: (source.alpha_mode == Checked::Valid(AlphaMode::Mask)).then_some(cutoff),
            transmissive: transmission.is_some_and(|factor| factor > 0.0),
            blended: source.alpha_mode == Checked::Valid(AlphaMode::Blend),
        });
        mappings.push(shared);
    }
    draft.scene.materials.push(Material::default());
    mappings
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
fn image(root: &Root, texture: Index<json::Texture>, buffers: &Buffers, draft: &mut Draft) -> Result<usize, Fault> {
    let texture = find(&root.textures, texture, "texture")?;
    let webp = texture.extensions.as_ref().and_then(|extensions| extensions.others.get("EXT_texture_webp"));
    let webp = webp.and_then(|webp| u32::try_from(webp["source"].as_u64()?).ok());
    let index = webp.map_or(texture.source, Index::new);
    let image = root.images.get(index.value()).ok_or("it has no PNG, JPEG or WebP image")?;

    let name = image.uri.as_deref().and_then(file_name).unwrap_or_else(|| format!("in image {index}"));
    if let Some(uri) = image.uri.clone() {
        let folder = buffers.folder.to_owned();
        if let Some(name) = file_name(&uri) {
            draft.file(&folder, &name);
        }
        return Ok(draft.image(name, move || fetch(&folder, &uri)));
    }
    if let Some(&known) = draft.image_numbers.get(&name) {
        return Ok(known);
    }
    let bytes = buffers.view(image.buffer_view.ok_or("its image has no data")?)?.0.to_vec();
    Ok(draft.image(name, move || Ok(bytes)))
}

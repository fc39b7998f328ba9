//! Materials and their textures.

use glam::{Affine2, Vec2, Vec3, Vec4};
use serde_json::Value;

use super::buffers::{Buffers, fetch, file_name};
use super::find;
use super::schema::Whole;
use crate::import::derived::{Recipe, SpecularGlossiness};
use crate::import::{Draft, Fault, Mapping, lose_texture};
use crate::{Material, Sampler, TextureSlot, Wrap};

pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const IOR: &str = "KHR_materials_ior";
pub(super) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub(super) const TRANSFORM: &str = "KHR_texture_transform";
pub(super) const TRANSMISSION: &str = "KHR_materials_transmission";
pub(super) const UNLIT: &str = "KHR_materials_unlit";
pub(super) const VOLUME: &str = "KHR_materials_volume";
/// The extensions that give a texture an image in place of its fallback.
pub(super) const IMAGE_FORMATS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];

/// Adds the file's materials, then one for primitives that have none.
pub(super) fn read(buffers: &Buffers, draft: &mut Draft) {
    for (index, source) in buffers.root.materials.iter().enumerate() {
        let material = material(source, index, buffers, draft);
        draft.scene.materials.push(material);
    }
    draft.scene.materials.push(Material::default());
}

fn material(source: &Value, index: usize, buffers: &Buffers, draft: &mut Draft) -> Material {
    let (extensions, pbr) = (&source["extensions"], &source["pbrMetallicRoughness"]);
    let (glass, glossy) = (&extensions[TRANSMISSION], &extensions[SPECULAR_GLOSSINESS]);
    let mut material = Material::default();
    material.name = source["name"].as_str().map_or_else(|| format!("material {index}"), String::from);
    material.base_colour = numbers(&pbr["baseColorFactor"]).map_or(Vec4::ONE, Vec4::from_array);
    material.alpha_cutoff = (source["alphaMode"] == "MASK").then(|| number(&source["alphaCutoff"]).unwrap_or(0.5));
    material.blended = source["alphaMode"] == "BLEND";
    material.double_sided = source["doubleSided"] == true;
    material.unlit = extensions[UNLIT].is_object();
    read_water(&source["extras"], &mut material, draft);

    // An unlit material's other properties are only a fallback for viewers that lack the extension.
    let mut infos = vec![(TextureSlot::BaseColour, &pbr["baseColorTexture"])];
    let glossy = Some(glossy).filter(|glossy| glossy.is_object() && !material.unlit);
    if !material.unlit {
        material.roughness = share(&pbr["roughnessFactor"], 1.0);
        material.metallic = share(&pbr["metallicFactor"], 1.0);
        material.normal_scale = number(&source["normalTexture"]["scale"]).unwrap_or(1.0);
        material.occlusion_strength = share(&source["occlusionTexture"]["strength"], 1.0);
        material.emissive = numbers(&source["emissiveFactor"]).map_or(Vec3::ZERO, Vec3::from_array)
            * number(&extensions[EMISSIVE_STRENGTH]["emissiveStrength"]).unwrap_or(1.0);
        material.transmission = share(&glass["transmissionFactor"], 0.0);
        material.transmissive = material.transmission > 0.0;
        read_volume(extensions, &mut material);
        infos.extend([
            (TextureSlot::MetallicRoughness, &pbr["metallicRoughnessTexture"]),
            (TextureSlot::Emissive, &source["emissiveTexture"]),
            (TextureSlot::Normal, &source["normalTexture"]),
            (TextureSlot::Occlusion, &source["occlusionTexture"]),
            (TextureSlot::Transmission, &glass["transmissionTexture"]),
        ]);
    }
    if let Some(glossy) = glossy {
        (infos[0].1, infos[1].1) = (&glossy["diffuseTexture"], &glossy["specularGlossinessTexture"]);
    }
    for (slot, info) in infos.into_iter().filter(|(_, info)| !info.is_null()) {
        match texture(info, buffers, draft) {
            Ok(texture) => material.set_texture(slot, Some(texture)),
            Err(cause) => {
                draft.warn(format!("a texture of {:?} is left out: {cause}", material.name));
                lose_texture(&mut material, slot);
            }
        }
    }
    if let Some(glossy) = glossy {
        convert(glossy, &mut material, draft);
    }
    material
}

/// Reads how the inside of a transmissive material bends and absorbs light.
fn read_volume(extensions: &Value, material: &mut Material) {
    let volume = &extensions[VOLUME];
    material.refractive_index = number(&extensions[IOR]["ior"]).map_or(1.5, |index| index.clamp(1.0, 5.0));
    material.thickness = number(&volume["thicknessFactor"]).unwrap_or(0.0).max(0.0);
    if let Some((colour, metres)) = numbers(&volume["attenuationColor"]).zip(number(&volume["attenuationDistance"])) {
        material.absorption = Vec3::from_array(colour).map(|left| -left.clamp(1e-4, 1.0).ln() / metres.max(1e-6));
    }
}

/// Reads how a material takes water, from its extras.
fn read_water(extras: &Value, material: &mut Material, draft: &mut Draft) {
    let is_share = |number: &f32| (0.0..=1.0).contains(number);
    for (key, value) in crate::scene::extras::entries(extras) {
        let share = number(&value).filter(is_share);
        // Blender stores a colour with or without its alpha.
        let colour = numbers(&value).or(numbers(&value).map(|[red, green, blue, _]: [f32; 4]| [red, green, blue]));
        match (&*crate::names::normal_key(&key), share, colour.filter(|colour| colour.iter().all(is_share))) {
            ("porosity", Some(_), _) => material.porosity = share,
            ("water_level", Some(level), _) => material.water_level = level,
            ("water_colour" | "water_color", _, Some(colour)) => material.water_colour = Some(colour.into()),
            _ => draft.warn(format!(
                "pluvia_{key} = {value} on {:?} is left out: a material takes porosity and water_level from 0 to 1, and water_colour as [red, green, blue]",
                material.name
            )),
        }
    }
}

/// Converts a specular-glossiness material to metallic-roughness. On entry, its base colour and metallic-roughness
/// slots hold the diffuse and the specular-glossiness textures.
fn convert(glossy: &Value, material: &mut Material, draft: &mut Draft) {
    let diffuse = numbers(&glossy["diffuseFactor"]).map_or(Vec4::ONE, Vec4::from_array);
    let (colour, finish) =
        (material.texture(TextureSlot::BaseColour), material.texture(TextureSlot::MetallicRoughness));
    let mut source = SpecularGlossiness {
        diffuse: diffuse.truncate(),
        specular: numbers(&glossy["specularFactor"]).map_or(Vec3::ONE, Vec3::from_array),
        glossiness: share(&glossy["glossinessFactor"], 1.0),
        diffuse_image: colour.map(|(image, _)| image),
        specular_image: finish.map(|(image, _)| image),
    };
    // Textures with different UV sets cannot be combined texel by texel, so the material is taken for a dielectric. So
    // is one whose specular texture is missing, since the factor alone would make it metal.
    let are_apart = colour.zip(finish).is_some_and(|(colour, finish)| colour.1.uv_set != finish.1.uv_set);
    if are_apart || (finish.is_none() && !glossy["specularGlossinessTexture"].is_null()) {
        source.specular = Vec3::ZERO;
    }
    let sampler = finish.or(colour).map(|(_, sampler)| sampler);
    let Some(sampler) = sampler.filter(|_| finish.is_some() || !source.is_dielectric()) else {
        let (base_colour, metallic) = source.solve();
        (material.base_colour, material.metallic) = (base_colour.extend(diffuse.w), metallic);
        material.roughness = 1.0 - source.glossiness;
        return;
    };
    (material.base_colour, material.metallic, material.roughness) = (diffuse, 1.0, 1.0);
    material
        .set_texture(TextureSlot::MetallicRoughness, Some((draft.derive(Recipe::GlossyRoughness(source)), sampler)));
    if !source.is_dielectric() {
        let sampler = colour.map_or(sampler, |(_, sampler)| sampler);
        material.base_colour = Vec3::ONE.extend(diffuse.w);
        material.set_texture(TextureSlot::BaseColour, Some((draft.derive(Recipe::GlossyColour(source)), sampler)));
    }
}

/// The draft's image and the sampler for one of glTF's `textureInfo` objects.
fn texture(info: &Value, buffers: &Buffers, draft: &mut Draft) -> Result<(usize, Sampler), Fault> {
    const NEAREST: u64 = 9728;
    const CLAMP_TO_EDGE: u64 = 33071;
    const MIRRORED_REPEAT: u64 = 33648;
    let texture = find(&buffers.root.textures, Whole::of(&info["index"]).ok_or("it has no index")?, "texture")?;
    let sampler = Whole::of(&texture["sampler"]).and_then(|index| buffers.root.samplers.get(index.index()));
    let code = |key: &str| Whole::of(&sampler?[key]).map(|code| code.0);
    let wrap = ["wrapS", "wrapT"].map(|axis| match code(axis) {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let image = image(texture, buffers, draft)?;
    Ok((image, Sampler { uv_set: draft.uv_set(mapping(info)), wrap, nearest: code("magFilter") == Some(NEAREST) }))
}

fn mapping(info: &Value) -> Mapping {
    let extension = &info["extensions"][TRANSFORM];
    // The rotation is anticlockwise in an image whose v runs downwards.
    let transform = Affine2::from_scale_angle_translation(
        numbers(&extension["scale"]).map_or(Vec2::ONE, Vec2::from_array),
        -number(&extension["rotation"]).unwrap_or(0.0),
        numbers(&extension["offset"]).map_or(Vec2::ZERO, Vec2::from_array),
    );
    Mapping { set: Whole::of(&extension["texCoord"]).or(Whole::of(&info["texCoord"])).unwrap_or_default().0, transform }
}

/// Lists a texture's image in the draft, and returns its index there.
fn image(texture: &Value, buffers: &Buffers, draft: &mut Draft) -> Result<usize, Fault> {
    let mut holders = IMAGE_FORMATS.iter().map(|&format| &texture["extensions"][format]).chain([texture]);
    let index = holders.find_map(|holder| Whole::of(&holder["source"]));
    let index = index.ok_or("it has no PNG, JPEG, WebP or Basis Universal image")?;
    let image = find(&buffers.root.images, index, "image")?;

    let name = image.uri.as_deref().and_then(file_name).unwrap_or_else(|| format!("in image {index}"));
    if let Some(&known) = draft.image_numbers.get(&name) {
        return Ok(known);
    }
    if let Some(uri) = image.uri.clone() {
        let folder = buffers.folder.to_owned();
        return Ok(draft.image(name, move || fetch(&folder, &uri)));
    }
    let bytes = buffers.view(image.buffer_view.ok_or("its image has no data")?)?.0.to_vec();
    Ok(draft.image(name, move || Ok(bytes)))
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

/// A number from 0 to 1.
fn share(value: &Value, default: f32) -> f32 {
    number(value).map_or(default, |number| number.clamp(0.0, 1.0))
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    value.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

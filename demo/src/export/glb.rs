//! Writes a level's models, materials and lamps as binary glTF.

use anyhow::Result;
use glam::{DMat4, Quat, Vec3};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use pluvia_assets::{Aabb, Material, Primitive, Sampler, Surface, Texture, TextureSlot, Wrap};
use pluvia_demo_renderer::{CANDELAS, Level};
use serde_json::{Value, json};

const TRANSMISSION: &str = "KHR_materials_transmission";
const UNLIT: &str = "KHR_materials_unlit";

#[derive(Default)]
struct Binary {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Binary {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// Adds an accessor. Vectors are taken to be floats, and scalars to be `u32` indices.
    fn accessor<T: bytemuck::Pod>(&mut self, values: &[T]) -> usize {
        let (view, width) = (self.view(bytemuck::cast_slice(values)), size_of::<T>() / 4);
        let (component, kind) = if width == 1 { (5125, "SCALAR".into()) } else { (5126, format!("VEC{width}")) };
        self.accessors
            .push(json!({ "bufferView": view, "componentType": component, "count": values.len(), "type": kind }));
        self.accessors.len() - 1
    }

    fn primitive(&mut self, part: &Primitive) -> Value {
        let (positions, Aabb { min, max }) =
            (self.accessor(&part.positions), Aabb::from_points(part.positions.iter().copied()));
        (self.accessors[positions]["min"], self.accessors[positions]["max"]) =
            (json!(min.to_array()), json!(max.to_array()));
        let mut attributes = json!({ "POSITION": positions, "NORMAL": self.accessor(&part.normals), "COLOR_0": self.accessor(&part.colours) });
        for set in 0..=part.other_uvs.len() {
            attributes[format!("TEXCOORD_{set}")] = self.accessor(part.uv_set(set)).into();
        }
        json!({ "attributes": attributes, "indices": self.accessor(part.indices.as_flattened()), "material": part.material })
    }
}

pub fn encode(level: &Level) -> Result<Vec<u8>> {
    let (scene, mut binary) = (&level.scene, Binary::default());
    let mut images = Vec::new();
    for Texture { rgba, width, height, .. } in &scene.textures {
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(rgba, *width, *height, ExtendedColorType::Rgba8)?;
        images.push(json!({ "bufferView": binary.view(&png), "mimeType": "image/png" }));
    }
    let meshes = scene.models.iter().map(|model| {
        json!({ "name": model.name, "primitives": model.primitives.iter().map(|part| binary.primitive(part)).collect::<Value>() })
    });
    let meshes: Value = meshes.collect();

    let placed = scene.nodes.iter().enumerate().filter(|(index, _)| !level.is_player_node(*index)).map(|(_, node)| {
        let extras = match node.marks.drainage {
            _ if node.surface == Surface::Water => json!({ "pluvia": "water" }),
            Some(kind) => json!({ "pluvia_drainage": pluvia_assets::Drainage::NAMES[kind as usize] }),
            None => json!({}),
        };
        json!({ "name": node.name, "mesh": node.model, "matrix": DMat4::from(node.world_from_model).to_cols_array(), "extras": extras })
    });
    let (mut nodes, mut lights) = (placed.collect::<Vec<_>>(), Vec::new());
    for lamp in level.lamps() {
        let (strength, cone) =
            (lamp.intensity.max_element(), lamp.cone.filter(|cone| cone.1 <= std::f32::consts::FRAC_PI_2));
        let mut light = json!({ "type": "point", "color": (lamp.intensity / strength).to_array(), "intensity": strength * CANDELAS, "range": lamp.range });
        if let Some((_, angle)) = cone {
            (light["type"], light["spot"]) =
                ("spot".into(), json!({ "innerConeAngle": angle / 2.0, "outerConeAngle": angle }));
        }
        let turn = cone.map_or(Quat::IDENTITY, |(axis, _)| Quat::from_rotation_arc(Vec3::NEG_Z, axis));
        nodes.push(json!({
            "name": "lamp", "translation": lamp.position.to_array(), "rotation": turn.to_array(),
            "extensions": { "KHR_lights_punctual": { "light": lights.len() } },
        }));
        lights.push(light);
    }

    let mut textures = Vec::new();
    let materials: Value = scene.materials.iter().map(|source| material(source, &mut textures)).collect();
    let texture = |(index, &(source, _)): (usize, &(usize, Sampler))| json!({ "source": source, "sampler": index });
    let mut document = serde_json::to_vec(&json!({
        "asset": { "version": "2.0", "generator": "Pluvia" },
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_emissive_strength", TRANSMISSION, UNLIT],
        "extensions": { "KHR_lights_punctual": { "lights": lights } },
        "scene": 0, "scenes": [{ "nodes": (0..nodes.len()).collect::<Value>() }], "nodes": nodes, "meshes": meshes,
        "materials": materials, "samplers": textures.iter().map(|&(_, read)| sampler(read)).collect::<Value>(),
        "textures": textures.iter().enumerate().map(texture).collect::<Value>(), "images": images,
        "accessors": binary.accessors, "bufferViews": binary.views, "buffers": [{ "byteLength": binary.bytes.len() }],
    }))?;
    document.resize(document.len().next_multiple_of(4), b' ');
    let [version, whole, text, bytes] =
        [2, 28 + document.len() + binary.bytes.len(), document.len(), binary.bytes.len()]
            .map(|word| (word as u32).to_le_bytes());
    let parts: [&[u8]; 9] = [b"glTF", &version, &whole, &text, b"JSON", &document, &bytes, b"BIN\0", &binary.bytes];
    Ok(parts.concat())
}

/// A material's JSON. Appends each image that it uses to `textures`, with its sampler.
fn material(material: &Material, textures: &mut Vec<(usize, Sampler)>) -> Value {
    let glow = material.emissive.max_element().max(1.0);
    let mut written = json!({
        "name": material.name, "doubleSided": material.double_sided, "emissiveFactor": (material.emissive / glow).to_array(),
        "alphaMode": if material.blended { "BLEND" } else if material.alpha_cutoff.is_some() { "MASK" } else { "OPAQUE" },
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": glow } },
        "pbrMetallicRoughness": {
            "baseColorFactor": material.base_colour.to_array(), "roughnessFactor": material.roughness, "metallicFactor": material.metallic,
        },
    });
    material.alpha_cutoff.into_iter().for_each(|cutoff| written["alphaCutoff"] = cutoff.into());
    if material.unlit {
        written["extensions"][UNLIT] = json!({});
    }
    if material.transmissive {
        written["extensions"][TRANSMISSION] = json!({ "transmissionFactor": material.transmission });
    }
    for (slot, place, factor) in [
        (TextureSlot::BaseColour, &["pbrMetallicRoughness", "baseColorTexture"][..], None),
        (TextureSlot::MetallicRoughness, &["pbrMetallicRoughness", "metallicRoughnessTexture"], None),
        (TextureSlot::Emissive, &["emissiveTexture"], None),
        (TextureSlot::Normal, &["normalTexture"], Some(("scale", material.normal_scale))),
        (TextureSlot::Occlusion, &["occlusionTexture"], Some(("strength", material.occlusion_strength))),
        (TextureSlot::Transmission, &["extensions", TRANSMISSION, "transmissionTexture"], None),
    ] {
        let Some(texture) = material.texture(slot) else { continue };
        let info = place.iter().fold(&mut written, |within, &key| &mut within[key]);
        *info = json!({ "index": textures.len(), "texCoord": texture.1.uv_set });
        factor.into_iter().for_each(|(key, value)| info[key] = value.into());
        textures.push(texture);
    }
    written
}

fn sampler(sampler: Sampler) -> Value {
    let [wrap_s, wrap_t] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Clamp => 33071,
        Wrap::Mirror => 33648,
    });
    json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": if sampler.nearest { 9728 } else { 9729 } })
}

#[cfg(test)]
mod tests {
    use glam::{DAffine3, Vec2, Vec4};
    use pluvia_assets::{Model, Node, Scene};

    use super::*;

    #[test]
    fn materials_come_back_as_they_were() {
        let (mut glass, mut sky, mut sharp) = (Material::default(), Material::default(), Sampler::default());
        (sharp.uv_set, sharp.wrap, sharp.nearest) = (1, [Wrap::Clamp, Wrap::Mirror], true);
        (glass.transmissive, glass.transmission, glass.normal_scale, glass.occlusion_strength) = (true, 0.75, 2.0, 0.5);
        for slot in TextureSlot::ALL.into_iter().filter(|&slot| slot != TextureSlot::Opacity) {
            glass.set_texture(slot, Some((0, if slot == TextureSlot::Occlusion { sharp } else { Sampler::default() })));
        }
        (sky.unlit, sky.double_sided) = (true, false);
        let mut part = Primitive::new(Vec3::AXES.into(), vec![[0, 1, 2]], 0);
        (part.normals, part.colours) = (Vec3::AXES.into(), vec![Vec4::ONE; 3]);
        (part.uvs, part.other_uvs) = (vec![Vec2::X; 3], vec![vec![Vec2::Y; 3]]);
        let mut scene = Scene::default();
        (scene.materials, scene.textures) = (vec![glass, sky], vec![Texture::new(1, 1, vec![9; 4])]);
        (scene.models, scene.nodes) = (vec![Model::new("", vec![part])], vec![Node::new("", 0, DAffine3::IDENTITY)]);

        let (level, file) = (Level::new(scene), tempfile::NamedTempFile::with_suffix(".glb").unwrap());
        std::fs::write(&file, encode(&level).unwrap()).unwrap();
        let read = Scene::load(&file).unwrap();
        assert_eq!((&read.materials[..2], &read.textures), (&level.scene.materials[..], &level.scene.textures));
        assert_eq!(read.models[0].primitives[0].uv_set(1), [Vec2::Y; 3]);
    }
}

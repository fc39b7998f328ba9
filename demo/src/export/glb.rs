//! A stage's models, materials and lamps as binary glTF.

use anyhow::Result;
use glam::{DMat4, Quat, Vec3};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use pluvia::assets::{Aabb, Material, Primitive, Surface};
use serde_json::{Value, json};

use crate::stage::{CANDELAS, Stage};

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

    /// Of floats, or if they are single, of indices.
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
        let attributes = json!({
            "POSITION": positions, "NORMAL": self.accessor(&part.normals), "TEXCOORD_0": self.accessor(&part.uvs),
            "COLOR_0": self.accessor(&part.colours),
        });
        json!({ "attributes": attributes, "indices": self.accessor(part.indices.as_flattened()), "material": part.material })
    }
}

pub fn encode(stage: &Stage) -> Result<Vec<u8>> {
    let (scene, mut binary) = (&stage.scene, Binary::default());
    let mut images = Vec::new();
    for texture in &scene.textures {
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(
            &texture.rgba,
            texture.width,
            texture.height,
            ExtendedColorType::Rgba8,
        )?;
        images.push(json!({ "bufferView": binary.view(&png), "mimeType": "image/png" }));
    }
    let meshes = scene.models.iter().map(|model| {
        json!({ "name": model.name, "primitives": model.primitives.iter().map(|part| binary.primitive(part)).collect::<Value>() })
    });
    let meshes: Value = meshes.collect();

    let placed = scene.nodes.iter().enumerate().filter(|(index, _)| !stage.is_cast(*index)).map(|(_, node)| {
        let extras = if node.surface == Surface::Water { json!({ "pluvia": "water" }) } else { json!({}) };
        json!({ "name": node.name, "mesh": node.model, "matrix": DMat4::from(node.world_from_model).to_cols_array(), "extras": extras })
    });
    let (mut nodes, mut lights) = (placed.collect::<Vec<_>>(), Vec::new());
    for lamp in stage.lamps() {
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

    let mut document = serde_json::to_vec(&json!({
        "asset": { "version": "2.0", "generator": "Pluvia" },
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_emissive_strength"],
        "extensions": { "KHR_lights_punctual": { "lights": lights } },
        "scene": 0, "scenes": [{ "nodes": (0..nodes.len()).collect::<Value>() }], "nodes": nodes, "meshes": meshes,
        "materials": scene.materials.iter().map(material).collect::<Value>(),
        "textures": (0..images.len()).map(|source| json!({ "source": source })).collect::<Value>(), "images": images,
        "accessors": binary.accessors, "bufferViews": binary.views, "buffers": [{ "byteLength": binary.bytes.len() }],
    }))?;
    document.resize(document.len().next_multiple_of(4), b' ');
    let [version, whole, text, bytes] =
        [2, 28 + document.len() + binary.bytes.len(), document.len(), binary.bytes.len()]
            .map(|word| (word as u32).to_le_bytes());
    let parts: [&[u8]; 9] = [b"glTF", &version, &whole, &text, b"JSON", &document, &bytes, b"BIN\0", &binary.bytes];
    Ok(parts.concat())
}

fn material(material: &Material) -> Value {
    let glow = material.emissive.max_element().max(1.0);
    let mut written = json!({
        "name": material.name, "doubleSided": true, "emissiveFactor": (material.emissive / glow).to_array(),
        "alphaMode": if material.blended { "BLEND" } else if material.alpha_cutoff.is_some() { "MASK" } else { "OPAQUE" },
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": glow } },
        "pbrMetallicRoughness": {
            "baseColorFactor": material.base_colour.to_array(), "roughnessFactor": material.roughness, "metallicFactor": material.metallic,
        },
    });
    material.alpha_cutoff.into_iter().for_each(|cutoff| written["alphaCutoff"] = cutoff.into());
    for (key, texture) in [
        ("baseColorTexture", material.base_colour_texture),
        ("metallicRoughnessTexture", material.metallic_roughness_texture),
    ] {
        texture.into_iter().for_each(|index| written["pbrMetallicRoughness"][key] = json!({ "index": index }));
    }
    for (key, texture) in [("normalTexture", material.normal_texture), ("emissiveTexture", material.emissive_texture)] {
        texture.into_iter().for_each(|index| written[key] = json!({ "index": index }));
    }
    written
}

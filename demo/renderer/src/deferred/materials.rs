//! A scene's materials, on the GPU.

use glam::{Vec3, Vec4};
use pluvia_assets::{Scene, TextureSlot};
use pluvia_gpu::{Buffer, Commands, Image, Result};
use pluvia_shaders::demo::materials::{DITHERED, Material, Resources};

use super::quality::Budget;
use super::textures::{Encoding, TextureArray};

pub struct Materials {
    table: Buffer<Material>,
    colour_maps: Image,
    data_maps: Image,
}

impl Materials {
    pub fn upload(commands: &mut Commands<'_>, scene: &Scene, budget: &Budget) -> Result<Self> {
        let mut colours = TextureArray::new(&scene.textures, Encoding::Colour);
        let mut data = TextureArray::new(&scene.textures, Encoding::Data);
        let materials = scene.materials.iter().map(|material| Material {
            base_colour: material.base_colour.max(Vec4::ZERO),
            emissive: material.emissive,
            roughness: material.roughness,
            metallic: material.metallic,
            normal_scale: material.normal_scale,
            alpha_cutoff: material.alpha_cutoff.map_or(if material.blended { DITHERED } else { 0.0 }, |at| at.max(0.0)),
            occlusion_strength: material.occlusion_strength,
            transmission: if material.transmissive { material.transmission } else { 0.0 },
            unlit: material.unlit.into(),
            // Black means the weather's colour, so a material's own is never quite that.
            water: material
                .water_colour
                .map_or(Vec3::ZERO, |own| own.max(Vec3::splat(0.004)))
                .extend(material.water_level),
            porosity: material.porosity.unwrap_or(-1.0),
            base_colour_map: colours.map(material.texture(TextureSlot::BaseColour)),
            alpha_map: colours.map(material.alpha_texture()),
            emissive_map: colours.map(material.texture(TextureSlot::Emissive)),
            normal_map: data.map(material.texture(TextureSlot::Normal)),
            metallic_roughness_map: data.map(material.texture(TextureSlot::MetallicRoughness)),
            occlusion_map: data.map(material.texture(TextureSlot::Occlusion)),
            transmission_map: data.map(material.texture(TextureSlot::Transmission)),
            ..Material::default()
        });
        let materials: Vec<_> = materials.collect();
        let table = Buffer::new(commands.device(), "demo/materials", materials.len())?;
        commands.write(&table, 0, &materials);
        Ok(Self { table, colour_maps: colours.upload(commands, budget)?, data_maps: data.upload(commands, budget)? })
    }

    pub fn resources(&self) -> Resources<'_> {
        Resources { materials: &self.table, colour_maps: &self.colour_maps, data_maps: &self.data_maps }
    }
}

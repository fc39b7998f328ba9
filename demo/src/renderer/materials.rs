//! A scene's materials, on the GPU.

use pluvia::assets::Scene;
use pluvia::gpu::{Buffer, Commands, Image, Result};
use pluvia_shaders::demo::materials::{DITHERED, Material, Resources};

use super::quality::Budget;
use super::textures::{Encoding, Layers};

pub struct Materials {
    table: Buffer<Material>,
    colour_maps: Image,
    data_maps: Image,
}

impl Materials {
    pub fn upload(commands: &mut Commands<'_>, scene: &Scene, budget: &Budget) -> Result<Self> {
        let mut colours = Layers::new(&scene.textures, Encoding::Colour);
        let mut data = Layers::new(&scene.textures, Encoding::Data);
        let materials = scene.materials.iter().map(|material| Material {
            base_colour: material.base_colour,
            emissive: material.emissive,
            roughness: material.roughness,
            metallic: material.metallic,
            normal_scale: material.normal_scale,
            alpha_cutoff: material.alpha_cutoff.map_or(DITHERED, |cutoff| cutoff.max(0.0)),
            base_colour_layer: colours.layer(material.base_colour_texture),
            emissive_layer: colours.layer(material.emissive_texture),
            normal_layer: data.layer(material.normal_texture),
            metallic_roughness_layer: data.layer(material.metallic_roughness_texture),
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

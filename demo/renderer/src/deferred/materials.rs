//! A scene's materials, on the GPU.

use glam::{Vec3, Vec4};
use pluvia_assets::{Scene, TextureSlot};
use pluvia_gpu::{Buffer, Commands, Image, Result};
use pluvia_shaders::demo::materials::{BLENDED, Material, Resources, SOFT_EDGED};

use super::quality::Budget;
use super::textures::{Encoding, TextureArrays};
use super::transparency::Transparency;

const DATA_SLOTS: [TextureSlot; 4] =
    [TextureSlot::Normal, TextureSlot::MetallicRoughness, TextureSlot::Occlusion, TextureSlot::Transmission];

pub struct Materials {
    table: Buffer<Material>,
    colour_maps: Vec<Image>,
    data_maps: Vec<Image>,
    /// Of each material.
    pub transparency: Vec<Transparency>,
}

impl Materials {
    pub fn upload(commands: &mut Commands<'_>, scene: &Scene, budget: &Budget) -> Result<Self> {
        let of_colour = scene.materials.iter().flat_map(|material| {
            [
                material.texture(TextureSlot::BaseColour),
                material.texture(TextureSlot::Emissive),
                material.alpha_texture(),
            ]
        });
        let of_data = scene.materials.iter().flat_map(|material| DATA_SLOTS.map(|slot| material.texture(slot)));
        let colours =
            TextureArrays::new(&scene.textures, Encoding::Colour, of_colour.flatten(), budget.texture_bytes / 2);
        let data = TextureArrays::new(&scene.textures, Encoding::Data, of_data.flatten(), budget.texture_bytes / 2);
        let transparency: Vec<_> = scene.materials.iter().map(|it| Transparency::of(it, &scene.textures)).collect();
        let materials = scene.materials.iter().zip(&transparency).map(|(material, transparency)| Material {
            base_colour: material.base_colour.max(Vec4::ZERO),
            emissive: material.emissive,
            roughness: material.roughness,
            metallic: material.metallic,
            normal_scale: material.normal_scale,
            alpha_cutoff: match material.alpha_cutoff {
                None if material.blended && *transparency == Transparency::CutOut => SOFT_EDGED,
                None if material.blended => BLENDED,
                cutoff => cutoff.unwrap_or(0.0).max(0.0),
            },
            refractive_index: if material.transmissive { material.refractive_index } else { 1.5 },
            thickness: material.thickness,
            absorption: material.absorption,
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
        let colour_maps = colours.upload(commands, budget.texture_sampling)?;
        Ok(Self { table, colour_maps, data_maps: data.upload(commands, budget.texture_sampling)?, transparency })
    }

    pub fn resources(&self) -> Resources<'_> {
        let Self { table: materials, colour_maps, data_maps, .. } = self;
        let [colour_maps_0, colour_maps_1, colour_maps_2, colour_maps_3] = std::array::from_fn(|at| &colour_maps[at]);
        let [data_maps_0, data_maps_1, data_maps_2, data_maps_3] = std::array::from_fn(|at| &data_maps[at]);
        Resources {
            materials,
            colour_maps_0,
            colour_maps_1,
            colour_maps_2,
            colour_maps_3,
            data_maps_0,
            data_maps_1,
            data_maps_2,
            data_maps_3,
        }
    }
}

//! The demo's town as ordinary Bevy meshes, materials and lights.

use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_pluvia::WeatherMarks;
use bevy_pluvia::pluvia::assets::{self, Primitive, Role, Surface, Texture};
use pluvia_town::Town;

/// The town's lights are in units of which a white pixel has one, and Bevy's default camera takes 1,000 nits for that.
const NITS: f32 = 1000.0;

pub fn spawn(world: &mut World) {
    let Town { scene, props, .. } = Town::new(512);
    let materials: Vec<_> = scene.materials.iter().map(|it| material(world, it, &scene.textures)).collect();
    let mut meshes_of = |model: &assets::Model| {
        Vec::from_iter(model.primitives.iter().map(|it| (world.add_asset(mesh(it)), it.material)))
    };
    let models: Vec<_> = scene.models.iter().map(&mut meshes_of).collect();
    for node in &scene.nodes {
        let matrix = Mat4::from_cols_array(
            &bevy_pluvia::pluvia::glam::DMat4::from(node.world_from_model).as_mat4().to_cols_array(),
        );
        let mut marks = node.marks;
        marks.role = marks.role.or((node.surface == Surface::Water).then_some(Role::Water));
        for (mesh, material) in &models[node.model] {
            let material = MeshMaterial3d(materials[*material].clone());
            world.spawn((Mesh3d(mesh.clone()), material, Transform::from_matrix(matrix), WeatherMarks(marks)));
        }
    }
    for lamp in props.lamps(&scene).filter(|lamp| lamp.cone.is_none()) {
        let (candela, place) = (lamp.intensity.max_element(), lamp.position.as_vec3().to_array().into());
        let color = LinearRgba::from_f32_array_no_alpha((lamp.intensity / candela).into()).into();
        let intensity = 4.0 * std::f32::consts::PI * NITS * candela;
        world.spawn((
            PointLight { color, intensity, range: lamp.range, radius: lamp.radius, ..default() },
            Transform::from_translation(place),
        ));
    }
}

fn mesh(primitive: &Primitive) -> Mesh {
    let Primitive { positions, normals, uvs, colours, indices, .. } = primitive;
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, bytemuck::cast_slice::<_, [f32; 3]>(positions).to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, bytemuck::cast_slice::<_, [f32; 3]>(normals).to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, bytemuck::cast_slice::<_, [f32; 2]>(uvs).to_vec())
        .with_inserted_indices(Indices::U32(indices.concat()));
    if !colours.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, bytemuck::cast_slice::<_, [f32; 4]>(colours).to_vec());
    }
    mesh.clone().with_generated_tangents().unwrap_or(mesh)
}

fn material(world: &mut World, own: &assets::Material, textures: &[Texture]) -> Handle<StandardMaterial> {
    let mut add =
        |texture: Option<usize>, format| texture.map(|texture| world.add_asset(image(&textures[texture], format)));
    let material = StandardMaterial {
        base_color: LinearRgba::from_f32_array(own.base_colour.into()).into(),
        base_color_texture: add(own.base_colour_texture, TextureFormat::Rgba8UnormSrgb),
        metallic_roughness_texture: add(own.metallic_roughness_texture, TextureFormat::Rgba8Unorm),
        normal_map_texture: add(own.normal_texture, TextureFormat::Rgba8Unorm),
        emissive: LinearRgba::from_f32_array_no_alpha(own.emissive.into()),
        emissive_texture: add(own.emissive_texture, TextureFormat::Rgba8UnormSrgb),
        perceptual_roughness: own.roughness,
        metallic: own.metallic,
        alpha_mode: own
            .alpha_cutoff
            .map_or(if own.blended { AlphaMode::Blend } else { AlphaMode::Opaque }, AlphaMode::Mask),
        specular_transmission: if own.transmissive { own.transmission } else { 0.0 },
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    world.add_asset(material)
}

/// A square texture, with its mip levels.
fn image(texture: &Texture, format: TextureFormat) -> Image {
    let (size, mut levels) =
        (Extent3d { width: texture.width, height: texture.height, ..default() }, vec![texture.rgba.clone()]);
    let mut side = texture.width as usize;
    while side > 1 && texture.width == texture.height {
        let (finer, half) = (&levels[levels.len() - 1], side / 2);
        let mean = |byte: usize| {
            let first = 4 * (2 * (byte / 4 / half) * side + 2 * (byte / 4 % half)) + byte % 4;
            ([0, 4, 4 * side, 4 * side + 4].map(|offset| u32::from(finer[first + offset])).iter().sum::<u32>() / 4)
                as u8
        };
        levels.push((0..4 * half * half).map(mean).collect());
        side = half;
    }
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, default());
    (image.texture_descriptor.mip_level_count, image.data) = (levels.len() as u32, Some(levels.concat()));
    let mut sampler = ImageSamplerDescriptor { anisotropy_clamp: 8, ..ImageSamplerDescriptor::linear() };
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

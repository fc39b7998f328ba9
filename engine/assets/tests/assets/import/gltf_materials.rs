//! glTF materials and their textures.
//!
//! The files in `ktx2/` were written by `basisu` 1.16, with mipmaps, from an 8×4 image: red, then clear green.

use std::io::Cursor;

use glam::{Vec2, Vec3, Vec4};
use image::ImageFormat;
use pluvia_assets::{Scene, TextureSlot, Wrap};
use serde_json::{Value, json};

use super::cache_files::folder_of;
use super::gltf::{add, embedded, load, primitive};
use super::mutated;

const BASIS: [&[u8]; 2] = [include_bytes!("ktx2/etc1s.ktx2"), include_bytes!("ktx2/uastc.ktx2")];
const CLEAR: [u8; 4] = [0; 4];
const WHITE: [u8; 4] = [255; 4];

/// An image of one row.
pub fn texels(row: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    image::RgbaImage::from_raw(row.len() as u32, 1, row.concat()).unwrap().write_to(&mut out, format).unwrap();
    out.into_inner()
}

/// One of the first material's textures.
pub fn texture(scene: &Scene, slot: TextureSlot) -> &[[u8; 4]] {
    scene.textures[scene.materials[0].texture(slot).expect("it should have the texture").0].rgba.as_chunks().0
}

/// The square, with a material whose textures are images of one row.
fn dressed(material: Value, sampler: Value, rows: &[&[[u8; 4]]]) -> Scene {
    let scene = load(|document| {
        (document["materials"], document["samplers"]) = (json!([material]), json!([sampler]));
        document["images"] = rows.iter().map(|row| embedded(&texels(row, ImageFormat::Png))).collect();
        document["textures"] = (0..rows.len()).map(|source| json!({ "source": source, "sampler": 0 })).collect();
        add(document, "accessors", json!({ "componentType": 5126, "count": 4, "type": "VEC2" }));
        primitive(document)["attributes"]["TEXCOORD_1"] = json!(5);
    });
    assert_eq!(scene.as_ref().unwrap().warnings, [""; 0]);
    scene.unwrap()
}

fn transformed(transform: Value) -> Value {
    json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } })
}

#[test]
fn rain_meets_a_cut_out_as_its_sampler_lays_it() {
    let blocking = |wrap: u32, offset: f32, scale: f32, row: &[[u8; 4]]| {
        let texture = transformed(json!({ "offset": [offset, 0], "scale": [scale, 1] }));
        let material = json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": texture } });
        let scene = dressed(material, json!({ "wrapS": wrap }), &[row]);
        scene.blocking_triangles(&scene.nodes[0])
    };
    let (wraps, edged) = ([10497, 33071, 33648], [CLEAR, CLEAR, CLEAR, WHITE]);
    assert_eq!(wraps.map(|wrap| blocking(wrap, 1.0, 0.25, &edged)), [0, 2, 2]);
    assert_eq!(wraps.map(|wrap| blocking(wrap, 1.5, 0.25, &edged)), [0, 2, 0]);
    assert_eq!(wraps.map(|wrap| blocking(wrap, -0.25, 0.25, &edged)), [2, 0, 0]);
    // Two thirds of this are solid, however often it repeats.
    let slatted = [WHITE, WHITE, CLEAR, CLEAR, WHITE, WHITE];
    assert!((4..40).all(|tiles| blocking(10497, 0.0, tiles as f32, &slatted) == 2));
}

#[test]
fn a_large_cut_out_stops_rain_just_where_it_is_solid() {
    let roof = "mtllib roof.mtl\nusemtl roof\nv 0 0 0\nv 8 0 0\nv 8 0 8\nv 0 0 8\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/2 4/1\n";
    let folder = folder_of([("roof.obj", roof), ("roof.mtl", "newmtl roof\nmap_d roof.png\n")]);
    for row in [[WHITE, CLEAR, CLEAR, CLEAR, CLEAR], [WHITE, WHITE, CLEAR, WHITE, WHITE]] {
        std::fs::write(folder.path().join("roof.png"), texels(&row, ImageFormat::Png)).unwrap();
        let plans = Scene::load_geometry(folder.path().join("roof.obj")).unwrap().plan_sources().unwrap();
        for point in (0..1600).map(|step| Vec2::new((step % 80) as f32 + 0.5, (step / 80) as f32 * 4.0 + 1.3) / 10.0) {
            let stops = plans[0].mesh.raycast(Vec3::new(point.x, 1.0, point.y), Vec3::NEG_Y, 2.0).is_some();
            let is_solid = |x: f32| row[(x / 1.6).clamp(0.0, 4.0) as usize] == WHITE;
            assert!(
                stops == is_solid(point.x) || stops && (is_solid(point.x - 0.2) || is_solid(point.x + 0.2)),
                "at {point}"
            );
        }
    }
}

#[test]
fn each_texture_has_its_own_coordinates() {
    let material = json!({
        "pbrMetallicRoughness": { "baseColorTexture": transformed(json!({ "scale": [2, 2] })) },
        "normalTexture": transformed(json!({ "offset": [5, 0] })),
        "emissiveTexture": transformed(json!({ "texCoord": 1, "offset": [0, 7] })),
        "occlusionTexture": { "index": 0, "texCoord": 1, "strength": 0.25 },
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 0.5, "transmissionTexture": { "index": 0 } } },
    });
    let scene = dressed(material, json!({ "wrapT": 33648, "magFilter": 9728 }), &[&[WHITE]]);
    let (material, square) = (&scene.materials[0], &scene.models[0].primitives[0]);
    for (slot, corner) in [
        (TextureSlot::BaseColour, [2.0, 2.0]),
        (TextureSlot::Normal, [6.0, 1.0]),
        (TextureSlot::Emissive, [0.0, 7.0]),
        (TextureSlot::Occlusion, [0.0, 0.0]),
        (TextureSlot::Transmission, [1.0, 1.0]),
    ] {
        let (_, sampler) = material.texture(slot).unwrap();
        assert_eq!(square.uv_set(sampler.uv_set)[3], Vec2::from(corner), "{slot:?}");
        assert_eq!((sampler.wrap, sampler.nearest), ([Wrap::Repeat, Wrap::Mirror], true));
    }
    assert_eq!((square.uvs[3], scene.textures.len()), (Vec2::splat(2.0), 1));
    assert_eq!((material.occlusion_strength, material.transmissive, material.transmission), (0.25, true, 0.5));
}

#[test]
fn an_unlit_material_keeps_only_its_colour_and_its_sides() {
    let fallback =
        json!({ "emissiveFactor": [1, 1, 1], "doubleSided": true, "extensions": { "KHR_materials_unlit": {} } });
    let [unlit, plain] = [fallback, json!({})].map(|material| dressed(material, json!({}), &[]).materials.remove(0));
    assert_eq!((unlit.unlit, unlit.emissive, unlit.metallic, unlit.double_sided), (true, Vec3::ZERO, 0.0, true));
    assert_eq!((plain.unlit, plain.metallic, plain.double_sided), (false, 1.0, false));
}

#[test]
fn specular_glossiness_becomes_the_material_that_reflects_alike() {
    let converted = |glossy: Value, rows: &[&[[u8; 4]]]| {
        dressed(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } }), json!({}), rows)
    };
    for (diffuse, specular, colour, metallic) in [
        ([0.5, 0.25, 0.0], [0.04; 3], [0.5, 0.25, 0.0], 0.0),
        ([0.0; 3], [1.0, 0.75, 0.25], [1.0, 0.75, 0.25], 1.0),
        ([0.24 / 0.73; 3], [0.27; 3], [0.5; 3], 0.5),
    ] {
        let diffuse = Vec3::from(diffuse).extend(0.5).to_array();
        let scene =
            converted(json!({ "diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75 }), &[]);
        let found = &scene.materials[0];
        assert!(found.base_colour.abs_diff_eq(Vec3::from(colour).extend(0.5), 1e-3), "{found:?}");
        assert!((found.metallic - metallic).abs() < 1e-3 && found.roughness == 0.25, "{found:?}");
    }
    // Matt paint beside polished gold.
    let textured = json!({ "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 1 } });
    let scene = converted(textured, &[&[[200, 20, 20, 99], [0, 0, 0, 255]], &[[56, 56, 56, 0], [255, 200, 90, 204]]]);
    assert_eq!(texture(&scene, TextureSlot::BaseColour), [[200, 20, 20, 99], [255, 200, 90, 255]]);
    assert_eq!(texture(&scene, TextureSlot::MetallicRoughness), [[255, 255, 0, 255], [255, 51, 255, 255]]);
    assert_eq!(
        (scene.materials[0].base_colour, scene.materials[0].metallic, scene.textures.len()),
        (Vec4::ONE, 1.0, 2)
    );
}

/// The square as a cut-out that shows the right half of a Basis Universal image.
fn with_basis(image: &[u8]) -> Scene {
    let scene = load(|document| {
        document["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        document["images"] = json!([{ "uri": "fallback.png" }, embedded(image)]);
        document["textures"] = json!([{ "source": 0, "extensions": { "KHR_texture_basisu": { "source": 1 } } }]);
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            transformed(json!({ "offset": [0.5, 0], "scale": [0.5, 1] }));
    });
    scene.unwrap()
}

#[test]
fn basis_universal_textures_are_decoded_with_their_alpha() {
    for scene in BASIS.map(with_basis) {
        let found = texture(&scene, TextureSlot::BaseColour);
        for (index, texel) in found.iter().enumerate() {
            let wanted = if index % 8 < 4 { [230, 20, 20, 255] } else { [20, 230, 20, 0] };
            assert!(texel.iter().zip(wanted).all(|(byte, wanted)| byte.abs_diff(wanted) < 12), "{texel:?}");
        }
        assert_eq!((found.len(), scene.blocking_triangles(&scene.nodes[0]), scene.warnings.len()), (32, 0, 0));
        assert!(scene.files.iter().any(|file| file.ends_with("fallback.png")));
    }
}

#[test]
fn a_damaged_basis_universal_texture_is_whole_or_a_warning() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..2000 {
        let scene = with_basis(&mutated(BASIS[round % 2], &mut random));
        assert_eq!(scene.textures.len() + scene.warnings.len(), 1);
        assert!(scene.textures.iter().all(|found| found.rgba.len() as u32 == 4 * found.width * found.height));
    }
}

//! glTF import.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec3, Vec2, Vec3};
use pluvia_assets::{Result, Scene, Surface};
use serde_json::{Value, json};

use super::cache_files::folder_of;
use super::mutated;
use crate::animation::placed_triangles;
use crate::assert_refused;

/// A square's corners as floats, the same as normalised shorts 8 bytes apart, then six byte indices.
fn buffer() -> Vec<u8> {
    let corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0i16]];
    let floats = corners.as_flattened().iter().flat_map(|&n| f32::from(n).to_le_bytes());
    let shorts = corners.iter().flat_map(|&[x, y, z]| [x, y, z, 0]).flat_map(|n| (n * i16::MAX).to_le_bytes());
    floats.chain(shorts).chain([0, 1, 2, 2, 1, 3]).collect()
}

/// A textured square under a parent node, with spare accessors for the tests to switch to.
fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["EXT_texture_webp", "KHR_mesh_quantization"],
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "children": [1], "translation": [5_000_000.125, 0, 0], "scale": [2, 2, 2] },
            { "mesh": 0, "translation": [0, 1, 0], "rotation": [0, 0, 0, 1] },
        ],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "TEXCOORD_0": 3 }, "indices": 2, "material": 0, "mode": 4 },
        ] }],
        "materials": [{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": {
            "index": 0,
            "extensions": { "KHR_texture_transform": {
                "offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 0.5],
            } },
        } } }],
        "textures": [{ "extensions": { "EXT_texture_webp": { "source": 0 } } }],
        "images": [{ "uri": "wet%20tile.webp" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3" },
            { "bufferView": 2, "componentType": 5121, "count": 6, "type": "SCALAR" },
            { "bufferView": 1, "byteOffset": 0, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC2" },
            { "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {
                "count": 2,
                "indices": { "bufferView": 2, "byteOffset": 1, "componentType": 5121 },
                "values": { "bufferView": 0, "byteOffset": 12 },
            } },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 48 },
            { "buffer": 0, "byteOffset": 48, "byteLength": 32, "byteStride": 8 },
            { "buffer": 0, "byteOffset": 80, "byteLength": 6 },
        ],
        "buffers": [{ "uri": "square%20data.bin", "byteLength": 86 }],
    })
}

fn load_bytes(name: &str, bytes: &[u8]) -> Result<Scene> {
    let folder = folder_of([("square data.bin", &buffer()[..]), (name, bytes)]);
    image::RgbaImage::from_pixel(1, 1, [1, 2, 3, 4].into()).save(folder.path().join("wet tile.webp")).unwrap();
    Scene::load(folder.path().join(name))
}

pub fn load(edit: impl FnOnce(&mut Value)) -> Result<Scene> {
    let mut document = square();
    edit(&mut document);
    load_bytes("square.GLTF", format!("\u{feff}{document}").as_bytes())
}

/// A buffer or an image with its bytes in a data URI.
pub fn embedded(bytes: &[u8]) -> Value {
    json!({ "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(bytes)), "byteLength": bytes.len() })
}

/// Appends to one of a document's lists, and returns the new index.
pub fn add(document: &mut Value, list: &str, item: Value) -> usize {
    document[list].as_array_mut().unwrap().push(item);
    document[list].as_array().unwrap().len() - 1
}

pub fn primitive(document: &mut Value) -> &mut Value {
    &mut document["meshes"][0]["primitives"][0]
}

#[test]
fn a_textured_square_loads_where_it_was_put() {
    let scene = load(|_| ()).unwrap();
    assert_eq!((scene.triangle_count(), scene.warnings.len()), (2, 0));
    assert_eq!(scene.nodes[0].world_from_model.translation, DVec3::new(5_000_000.125, 2.0, 0.0));
    assert!(scene.models[0].primitives[0].uvs[1].abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6));
    assert_eq!((scene.materials[0].alpha_cutoff, scene.materials[0].base_colour_texture), (Some(0.5), Some(0)));
    assert_eq!(scene.textures[0].rgba, [1, 2, 3, 4]);
}

/// The square as a `.glb` whose text is padded with zeros, and which has a chunk of its exporter's own.
fn binary() -> Vec<u8> {
    let mut document = square();
    document["buffers"][0] = json!({ "byteLength": 86 });
    let chunks = [(b"JSON", document.to_string().into_bytes()), (b"BIN\0", buffer()), (b"note", vec![7; 3])];
    let chunks = chunks.map(|(kind, mut bytes)| {
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes[..]].concat()
    });
    let body = chunks.concat();
    [b"glTF", &2u32.to_le_bytes(), &(12 + body.len() as u32).to_le_bytes(), &body[..]].concat()
}

#[test]
fn binary_files_and_data_uris_load() {
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer()));
    let escaped: String = buffer().iter().map(|byte| format!("%{byte:02x}")).collect();
    for uri in [uri.replace('=', "%3D"), uri, format!("data:,{escaped}")] {
        assert_eq!(load(|document| document["buffers"][0]["uri"] = json!(uri)).unwrap().triangle_count(), 2);
    }

    let glb = binary();
    assert_eq!(load_bytes("square.glb", &glb).unwrap().triangle_count(), 2);
    for length in (0..32).chain([glb.len() - 1]) {
        assert_refused(load_bytes("square.glb", &glb[..length]), &["square.glb"]);
    }
}

#[test]
fn quantised_sparse_and_morphed_positions_decode() {
    let positions = |edit: fn(&mut Value)| load(edit).unwrap().models[0].primitives[0].positions.clone();
    let (o, x, y) = (Vec3::ZERO, Vec3::X, Vec3::Y);
    assert_eq!(positions(|document| primitive(document)["attributes"]["POSITION"] = json!(1)), [o, x, y, x + y]);
    assert_eq!(positions(|document| primitive(document)["attributes"]["POSITION"] = json!(4)), [o, x, y, o]);
    let morphed = positions(|document| {
        primitive(document)["targets"] = json!([{ "POSITION": 4 }]);
        document["meshes"][0]["weights"] = json!([0.5]);
    });
    assert_eq!(morphed, [o, x * 1.5, y * 1.5, x + y]);
}

#[test]
fn strips_and_fans_become_triangles_and_lines_a_warning() {
    let modes = [5, 6, 1].map(|mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    let scene = load(|document| document["meshes"][0]["primitives"] = json!(modes)).unwrap();
    let [strip, fan] = &scene.models[0].primitives[..] else { panic!("the lines should be left out") };
    assert_eq!([&strip.indices[..], &fan.indices], [[[0, 1, 2], [1, 3, 2]], [[0, 1, 2], [0, 2, 3]]]);
    assert!(scene.warnings[0].contains("lines") && strip.material < scene.materials.len());
}

#[test]
fn instances_become_nodes() {
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let scene = load(|document| document["nodes"][1]["extensions"] = instancing).unwrap();
    assert_eq!((scene.nodes.len(), scene.models.len()), (4, 1));
    assert_eq!(scene.nodes[2].world_from_model.translation.y, 4.0);
}

/// Makes the square's parent a bone, and slides that by the square's own corners over the times 0, 1, 2 and 2.
fn animate(document: &mut Value) {
    let times = json!({ "bufferView": 2, "componentType": 5121, "count": 4, "type": "SCALAR" });
    let weights = json!({ "bufferView": 1, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC4" });
    let bones = json!({ "componentType": 5121, "count": 4, "type": "VEC4" });
    document["accessors"].as_array_mut().unwrap().extend([times, weights, bones]);
    let clip = json!({
        "samplers": [{ "input": 5, "output": 0, "interpolation": "LINEAR" }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
    });
    document["animations"] = json!([clip, clip]);
    document["skins"] = json!([{ "joints": [0] }]);
    document["nodes"][1]["skin"] = json!(0);
    primitive(document)["attributes"]["WEIGHTS_0"] = json!(6);
    primitive(document)["attributes"]["JOINTS_0"] = json!(7);
}

#[test]
fn the_first_of_two_rival_clips_moves_a_skin() {
    let mut scene = load(animate).unwrap();
    assert_eq!(scene.clips.iter().map(|clip| clip.playing).collect::<Vec<_>>(), [true, false]);
    scene.pose(0.5);
    assert_eq!((scene.bounds().min, scene.bounds().max), (Vec3::X * 0.5, Vec3::new(2.5, 2.0, 0.0)));
}

#[test]
fn parts_that_the_specification_leaves_optional_may_be_absent() {
    let scene = load(|document| {
        animate(document);
        document["scenes"] = json!([{ "nodes": [0] }, { "name": "Empty" }]);
        document["animations"][1]["channels"][0]["target"] = json!({ "path": "scale" });
        document["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({ "attributes": { "NORMAL": 0 } }));
    });
    assert_eq!(scene.map(|scene| (scene.triangle_count(), scene.warnings)).unwrap(), (2, vec![]));
}

/// The square with a lamp, four instances, a skin, clips, and a material that has everything.
fn furnished() -> Value {
    let mut document = square();
    animate(&mut document);
    document["animations"][1]["channels"][0]["target"] = pointer("/nodes/1/scale");
    primitive(&mut document)["attributes"]["NORMAL"] = json!(4);
    document["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "spot", "color": [1, 0, 1] }] } });
    document["nodes"][1]["extensions"] = json!({
        "KHR_lights_punctual": { "light": 0 }, "KHR_node_visibility": { "visible": true },
        "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } },
    });
    document["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]);
    document["textures"][0]["sampler"] = json!(0);
    document["materials"][0]["occlusionTexture"] = json!({ "index": 0, "texCoord": 1, "strength": 0.5 });
    document["materials"][0]["extensions"] = json!({
        "KHR_materials_transmission": { "transmissionFactor": 1 },
        "KHR_materials_pbrSpecularGlossiness": {
            "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 0 }, "specularFactor": [1, 1, 1],
        },
    });
    document
}

/// The JSON pointer of a value, and of everything within it.
fn pointers(value: &Value, here: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(n, item)| (n.to_string(), item)).collect(),
        Value::Object(items) => items.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, child)| pointers(child, &format!("{here}/{key}")));
    below.chain([here.to_owned()]).collect()
}

#[test]
fn any_integer_may_be_written_as_a_real() {
    let (plain, mut real) = (furnished(), furnished());
    for pointer in pointers(&plain, "") {
        let value = real.pointer_mut(&pointer).unwrap();
        *value = value.as_f64().map_or(value.clone(), Value::from);
    }
    assert!(real.to_string().contains("\"count\":4.0"));
    let [plain, real] = [plain, real].map(|given| {
        let mut scene = load(|document| *document = given).unwrap();
        assert_eq!((scene.triangle_count(), scene.lights.len(), scene.warnings.len()), (8, 1, 0));
        scene.files.clear();
        format!("{scene:?}")
    });
    assert_eq!(real, plain);
}

fn pointer(to: &str) -> Value {
    json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": to } } })
}

/// Gives the square one clip, whose keyframes are a second apart.
fn drive(document: &mut Value, target: Value, interpolation: &str, keyframes: &[&[f32]]) {
    let times: Vec<_> = (0..keyframes.len()).map(|second| second as f32).collect();
    let numbers = [times, keyframes.concat()].concat();
    let mut add = |list: &str, item: Value| add(document, list, item);
    let buffer = add("buffers", embedded(bytemuck::cast_slice(&numbers)));
    let view = add("bufferViews", json!({ "buffer": buffer, "byteLength": 4 * numbers.len() }));
    let [input, output] = [0..keyframes.len(), keyframes.len()..numbers.len()].map(|range| {
        let (offset, count) = (4 * range.start, range.len());
        add("accessors", json!({ "bufferView": view, "byteOffset": offset, "componentType": 5126, "count": count, "type": "SCALAR" }))
    });
    let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
    document["animations"] = json!([{ "samplers": [sampler], "channels": [{ "sampler": 0, "target": target }] }]);
    document["extensionsRequired"] = json!(["KHR_animation_pointer", "KHR_node_visibility"]);
}

#[test]
fn a_pointer_moves_a_node_as_a_plain_channel_does() {
    let corner = |target: Value, keyframes: [&[f32]; 2]| {
        let scene = load(|document| {
            document["nodes"][0] = json!({ "children": [1] });
            primitive(document)["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
            document["meshes"][0]["weights"] = json!([1, 0]);
            drive(document, target, "LINEAR", &keyframes);
        });
        let mut scene = scene.unwrap();
        scene.pose(0.5);
        (scene.bounds().max.round().to_array(), scene.warnings.len())
    };
    for (path, keyframes, expected) in [
        ("translation", [&[0.0; 3][..], &[8.0, 0.0, 0.0]], [6.0, 2.0, 0.0]),
        ("rotation", [&[0.0, 0.0, 0.0, 1.0], &[1.0, 0.0, 0.0, 0.0]], [2.0, 1.0, 2.0]),
        ("scale", [&[1.0; 3], &[3.0; 3]], [4.0, 5.0, 0.0]),
        ("weights", [&[0.0, 0.0], &[0.0, 4.0]], [3.0, 4.0, 0.0]),
    ] {
        assert_eq!(corner(json!({ "node": 1, "path": path }), keyframes), (expected, 0), "{path}");
        assert_eq!(corner(pointer(&format!("/nodes/1/{path}")), keyframes), (expected, 0), "{path}");
    }
    assert_eq!(corner(pointer("/nodes/1/weights/1"), [&[0.0], &[4.0]]), ([4.0, 5.0, 0.0], 0));
    assert_eq!(corner(pointer("/materials/0/alphaCutoff"), [&[0.0], &[1.0]]), ([2.0, 3.0, 0.0], 1));
}

/// Hangs a lamp beside the square, hides both by their parent, and adds a plain square that is never hidden.
fn hide(document: &mut Value) {
    let visible = |visible: bool| json!({ "KHR_node_visibility": { "visible": visible } });
    document["materials"][0] = json!({});
    document["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    document["scenes"][0]["nodes"] = json!([0, 3]);
    document["nodes"] = json!([
        { "children": [1, 2], "extensions": visible(false) },
        { "mesh": 0, "extensions": visible(true) },
        { "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        { "mesh": 0 },
    ]);
}

#[test]
fn an_invisible_node_takes_all_under_it_out_of_the_scene() {
    let scene = load(hide).unwrap();
    let names: Vec<_> = scene.plan_sources().unwrap().into_iter().map(|plan| plan.name).collect();
    assert_eq!((names, scene.nodes.len(), scene.lights.len()), (vec!["node 3".to_owned()], 1, 0));
    assert!(scene.warnings.is_empty());
}

#[test]
fn a_node_stops_rain_only_while_its_clip_shows_it() {
    let variants: [fn(&mut Value); 3] = [
        |_| (),
        |document| document["nodes"][0]["extras"] = json!({ "pluvia": "source" }),
        |document| (document["skins"], document["nodes"][1]["skin"]) = (json!([{ "joints": [3] }]), json!(0)),
    ];
    for variant in variants {
        let scene = load(|document| {
            hide(document);
            variant(document);
            let visible = pointer("/nodes/0/extensions/KHR_node_visibility/visible");
            drive(document, visible, "STEP", &[&[0.0], &[1.0], &[0.0]]);
        });
        let mut scene = scene.unwrap();
        let plans = scene.plan_sources().unwrap();
        for (seconds, squares) in [(0.5, 1.0), (1.5, 2.0), (2.5, 1.0)] {
            scene.pose(seconds);
            let areas =
                placed_triangles(&plans, &scene).into_iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0);
            assert_eq!((areas.sum::<f32>(), scene.lights[0].is_on(&scene)), (squares, squares > 1.0), "{seconds} s");
        }
    }
}

#[test]
fn a_damaged_animation_is_a_warning() {
    let scene = load(|document| {
        animate(document);
        document["accessors"][5]["count"] = json!(3);
    });
    assert!(scene.unwrap().warnings[0].contains("animation 0"));
}

#[test]
fn the_nearest_tag_sets_the_surface() {
    let surface = |tags: &[(&str, &str)]| {
        let scene = load(|document| {
            for (owner, tag) in tags {
                document.pointer_mut(owner).unwrap()["extras"] = json!({ "pluvia": tag });
            }
        });
        scene.map(|scene| (scene.nodes[0].surface, scene.warnings.len())).unwrap()
    };
    assert_eq!(surface(&[("/nodes/0", "ground")]), (Surface::Ground, 0));
    assert_eq!(surface(&[("/nodes/0", "ground"), ("/meshes/0", "water")]), (Surface::Water, 0));
    assert_eq!(surface(&[("/nodes/1", "ground"), ("/meshes/0", "water")]), (Surface::Ground, 0));
    assert_eq!(surface(&[("/nodes/1", "lava")]), (Surface::Solid, 1));
}

#[test]
fn a_factor_lasts_only_as_long_as_its_texture() {
    let glowing = |uri: Option<&str>| {
        let scene = load(|document| {
            let texture = json!({ "index": 0 });
            document["materials"][0] = json!({
                "pbrMetallicRoughness": { "metallicRoughnessTexture": texture },
                "emissiveTexture": texture, "emissiveFactor": [1, 1, 1], "normalTexture": texture,
            });
            if let Some(uri) = uri {
                document["images"][0]["uri"] = json!(uri);
            }
        });
        let material = scene.unwrap().materials.remove(0);
        let textures = [material.metallic_roughness_texture, material.emissive_texture, material.normal_texture];
        (textures, material.metallic, material.emissive.x)
    };
    assert_eq!(glowing(None), ([Some(0); 3], 1.0, 1.0));
    assert_eq!(glowing(Some("lost.png")), ([None; 3], 0.0, 0.0));
}

#[test]
fn a_missing_texture_is_a_warning() {
    let scene = load(|document| document["images"][0]["uri"] = json!("lost.png")).unwrap();
    assert!(scene.warnings[0].contains("lost.png") && scene.materials[0].base_colour_texture.is_none());
}

#[test]
fn faults_are_refused_by_name() {
    for (pointer, value, word) in [
        ("/buffers/0/uri", json!("lost.bin"), "lost.bin"),
        ("/bufferViews/0/byteLength", json!(480), "square data.bin"),
        ("/accessors/0/count", json!(5), "accessor 0"),
        ("/accessors/0/count", json!(3), "vertex 3"),
        ("/accessors/0/count", json!(3.5), "whole number"),
        ("/asset", json!({ "version": "2.9", "minVersion": "2.9" }), "glTF 2.9"),
        ("/nodes/0/children", json!([1, 0]), "cycle"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
        ("/extensionsRequired/0", json!("VENDOR_curved_surfaces"), "VENDOR_curved_surfaces"),
    ] {
        assert_refused(load(|document| *document.pointer_mut(pointer).unwrap() = value), &["square.GLTF", word]);
    }
}

/// Asserts that a scene can be posed and planned, or else was refused by name.
pub fn assert_usable(loaded: Result<Scene>, name: &str) {
    match loaded {
        Ok(mut scene) => {
            scene.pose(0.5);
            assert!(scene.plan_sources().unwrap().iter().all(|plan| plan.world_from_mesh(&scene).is_some()));
        }
        refused => assert_refused(refused, &[name]),
    }
}

#[test]
fn no_wrong_value_anywhere_panics() {
    let (document, wrong) = (furnished(), json!([null, 0, 1, 3, 5125, u32::MAX, u64::MAX, -1e30, "MAT4", [], {}]));
    for pointer in pointers(&document, "") {
        for value in wrong.as_array().unwrap() {
            let mut damaged = document.clone();
            *damaged.pointer_mut(&pointer).unwrap() = value.clone();
            assert_usable(load(|document| *document = damaged), "square.GLTF");
        }
    }
}

#[test]
fn no_damage_to_a_binary_file_panics() {
    let (mut random, glb) = (fastrand::Rng::with_seed(3), binary());
    for _ in 0..300 {
        // Few changes would otherwise fall on the headers.
        let (head, tail) = glb.split_at(if random.bool() { 20 } else { glb.len() });
        assert_usable(load_bytes("square.glb", &[&mutated(head, &mut random), tail].concat()), "square.glb");
    }
}

#[test]
fn a_perspective_camera_and_the_inside_of_glass_are_read() {
    let scene = load(|document| {
        document["cameras"] = json!([]);
        for kind in ["orthographic", "perspective"] {
            let camera = add(document, "cameras", json!({ "type": kind }));
            let node = add(document, "nodes", json!({ "name": kind, "camera": camera }));
            document["nodes"][0]["children"] = Value::from_iter(1..=node);
        }
        let volume = json!({ "thicknessFactor": 0.2, "attenuationColor": [1, 0.5, 0.25], "attenuationDistance": 2 });
        document["materials"][0]["extensions"] =
            json!({ "KHR_materials_ior": { "ior": 1.33 }, "KHR_materials_volume": volume });
    });
    let Scene { cameras, tree, materials, .. } = scene.unwrap();
    assert_eq!(Vec::from_iter(cameras.iter().map(|&branch| tree[branch].name.as_str())), ["perspective"]);
    assert_eq!((materials[0].refractive_index, materials[0].thickness), (1.33, 0.2));
    assert!((-2.0 * materials[0].absorption).exp().abs_diff_eq(glam::vec3(1.0, 0.5, 0.25), 1e-6));
}

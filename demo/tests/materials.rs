//! Draws a wall of panels, one for each thing that a glTF material can ask for, and looks at them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

const COLUMNS: usize = 8;
/// The tangent of half the demo's vertical field of view.
const HALF_HEIGHT: f32 = 0.52;
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// A panel's material, what else its node has, and the primary colour that shows left and right of its middle.
type Panel = (Value, Value, &'static str);

fn unlit(pbr: Value) -> Value {
    json!({ "pbrMetallicRoughness": pbr, "extensions": { "KHR_materials_unlit": {} } })
}

/// The image that is red and then green, through one of the samplers, over a span of u.
fn flag(sampler: usize, [from, to]: [f32; 2]) -> Value {
    json!({ "index": sampler, "extensions": { "KHR_texture_transform": { "offset": [from, 0], "scale": [to - from, 1] } } })
}

fn panels() -> Vec<Panel> {
    let (repeat, clamp, mirror, nearest, fading) = (0, 1, 2, 3, 4);
    let flagged = |sampler, span| unlit(json!({ "baseColorTexture": flag(sampler, span) }));
    let with = |mut material: Value, key: &str, value: Value| {
        material[key] = value;
        material
    };
    let (red, plain) = (unlit(json!({ "baseColorFactor": [1, 0, 0, 1] })), || json!({}));
    let (turned, mirrored) = (json!({ "rotation": [0, 1, 0, 0] }), json!({ "scale": [-1, 1, 1] }));
    let glowing = json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1], "baseColorTexture": flag(repeat, [0.0, 1.0]) },
        "emissiveFactor": [1, 1, 1], "emissiveTexture": flag(repeat, [1.0, 0.0]),
    });
    // Where the flag is green, its red channel stops the transmission.
    let glass = json!({
        "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0 }, "emissiveFactor": [0, 0.6, 0],
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1, "transmissionTexture": flag(nearest, [0.0, 1.0]) } },
    });
    // The sky lights it brightly, but for its occlusion; then only its glow is left.
    let occluded = json!({
        "pbrMetallicRoughness": { "metallicFactor": 0, "baseColorFactor": [1, 0, 0, 1] }, "emissiveFactor": [0, 0.02, 0],
        "occlusionTexture": flag(nearest, [0.0, 1.0]),
    });
    vec![
        (flagged(repeat, [1.0, 2.0]), plain(), "rg"),
        (flagged(clamp, [1.0, 2.0]), plain(), "gg"),
        (flagged(mirror, [1.0, 2.0]), plain(), "gr"),
        (flagged(nearest, [0.49, 0.51]), plain(), "rg"),
        (glowing, plain(), "gr"),
        (glass, plain(), "bg"),
        (occluded, plain(), "rg"),
        (with(flagged(fading, [-2.0, 3.0]), "alphaMode", json!("MASK")), plain(), "br"),
        (red.clone(), turned.clone(), "bb"),
        (with(red.clone(), "alphaMode", json!("MASK")), turned.clone(), "bb"),
        (with(red.clone(), "doubleSided", json!(true)), turned, "rr"),
        (red.clone(), mirrored, "rr"),
        (red.clone(), json!({ "extensions": { "KHR_node_visibility": { "visible": false } } }), "bb"),
        // Its morph target takes it to a point.
        (red.clone(), json!({ "weights": [-1] }), "bb"),
        (red, json!({ "weights": [0.01] }), "rr"),
    ]
}

fn document(panels: &[Panel]) -> Value {
    let wall = unlit(json!({ "baseColorFactor": [0, 0, 1, 1] }));
    let materials: Vec<_> = panels.iter().map(|panel| panel.0.clone()).chain([wall]).collect();
    let nodes = panels.iter().enumerate().map(|(index, panel)| {
        let mut node = panel.1.clone();
        let (x, y) = ((index % COLUMNS) as f32 - 3.5, 0.5 - (index / COLUMNS) as f32);
        (node["mesh"], node["translation"]) = (json!(index), json!([x, y + 9.0, 0]));
        node
    });
    let wall = json!({ "mesh": panels.len(), "translation": [0, 9, -0.01], "scale": [8, 2, 1] });
    let nodes: Vec<_> = nodes.chain([wall]).collect();
    let meshes = (0..nodes.len()).map(|material| {
        let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1 });
        json!({ "primitives": [{ "attributes": attributes, "targets": [{ "POSITION": 0 }], "mode": 6, "material": material }] })
    });
    json!({
        "asset": { "version": "2.0" }, "nodes": nodes, "meshes": meshes.collect::<Value>(), "materials": materials,
        "images": [{ "uri": "flag.png" }, { "uri": "fading.png" }],
        "samplers": [{}, { "wrapS": 33071 }, { "wrapS": 33648 }, { "magFilter": 9728 }],
        "textures": ([[0, 0], [0, 1], [0, 2], [0, 3], [1, 1]].map(|[source, sampler]| json!({ "source": source, "sampler": sampler }))),
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }],
        "buffers": [{ "uri": "square.bin", "byteLength": 80 }],
    })
}

#[test]
fn each_panel_shows_what_its_material_means() {
    let (folder, panels) = (tempfile::tempdir().unwrap(), panels());
    let file = |name: &str| folder.path().join(name);
    let square = [[0.0f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[u, v]| [u - 0.5, v - 0.5, 0.0, u, v]);
    fs::write(file("square.bin"), bytemuck::cast_slice(&square)).unwrap();
    fs::write(file("wall.gltf"), document(&panels).to_string()).unwrap();
    for (name, halves) in [("flag.png", [RED, GREEN]), ("fading.png", [[0; 4], RED])] {
        image::RgbaImage::from_fn(8, 1, |x, _| halves[x as usize / 4].into()).save(file(name)).unwrap();
    }
    // At noon, with the sun behind the wall.
    let arguments = "wall.gltf --headless --validate --frames 2 --size 192x108 --screenshot out.png --cache cache \
                     --camera 0,9,5 --look-at 0,9,0 --set rain.intensity=0 --set drops.density=0 --set fog.enabled=false \
                     --set clouds.enabled=false --set sky.time_of_day=12 --set sky.north=180";
    let mut demo = Command::new(env!("CARGO_BIN_EXE_pluvia-demo"));
    let output = demo.current_dir(&folder).args(arguments.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let picture = image::open(file("out.png")).unwrap().into_rgb8();
    let pixels_a_metre = 54.0 / (5.0 * HALF_HEIGHT);
    let primary = |x: f32, y: f32| {
        let (x, y) = ((96.0 + x * pixels_a_metre) as u32, (54.0 - y * pixels_a_metre) as u32);
        let sum =
            |channel: usize| (0..21).map(|n| u32::from(picture[(x - 1 + n % 3, y - 3 + n / 3)][channel])).sum::<u32>();
        ['r', 'g', 'b'][(0..3).max_by_key(|&channel| sum(channel)).unwrap()]
    };
    let seen = (0..panels.len()).map(|index| {
        let (x, y) = ((index % COLUMNS) as f32 - 3.5, 0.5 - (index / COLUMNS) as f32);
        String::from_iter([primary(x - 0.25, y), primary(x + 0.25, y)])
    });
    assert_eq!(seen.collect::<Vec<_>>(), panels.iter().map(|panel| panel.2).collect::<Vec<_>>());
}

//! Opens small models as a user's own, and looks at the ground, the light, the glass and the textures.

use std::fs;
use std::process::Command;

use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

const DRY: &str = "--set rain.intensity=0 --set drops.density=0 --set clouds.enabled=false --set fog.enabled=false";
const LEAN: &str =
    "--set tiers.budget_mib=1 --set aquarium.resolution=32 --set cover.near_resolution=48 --set cover.far_distance=0";
const SIZE: [u32; 2] = [192, 108];

/// A glTF model of squares, each of which is a metre wide and faces +Z until its node moves it.
#[derive(Default)]
struct Model {
    nodes: Vec<Value>,
    materials: Vec<Value>,
    /// Any other parts of the document.
    rest: Vec<(&'static str, Value)>,
}

impl Model {
    fn square(mut self, material: Value, centre: [f32; 3], rotation: [f32; 4], [width, height]: [f32; 2]) -> Self {
        self.nodes.push(json!({ "mesh": self.materials.len(), "translation": centre, "rotation": rotation, "scale": [width, height, 1] }));
        self.materials.push(material);
        self
    }

    fn upright(self, material: Value, centre: [f32; 3], size: [f32; 2]) -> Self {
        self.square(material, centre, [0.0, 0.0, 0.0, 1.0], size)
    }

    fn level(self, centre: [f32; 3], size: [f32; 2]) -> Self {
        self.square(matt(), centre, turn([-1.0, 0.0, 0.0], 90.0), size)
    }

    /// A room of single sheets round the origin, 4 m wide and 3 m high.
    fn room(self) -> Self {
        let walls = (0..4).map(|side| 90.0 * side as f32).fold(self, |model, degrees| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            model.square(
                matt(),
                [2.0 * sin.round(), 1.5, 2.0 * cos.round()],
                turn([0.0, 1.0, 0.0], degrees),
                [4.0, 3.0],
            )
        });
        walls.level([0.0; 3], [4.0; 2]).level([0.0, 3.0, 0.0], [4.0; 2])
    }

    fn light(mut self, light: Value, position: [f32; 3], rotation: [f32; 4]) -> Self {
        self.nodes.push(json!({ "translation": position, "rotation": rotation, "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
        self.with("extensions", json!({ "KHR_lights_punctual": { "lights": [light] } }))
    }

    fn with(mut self, key: &'static str, value: Value) -> Self {
        self.rest.push((key, value));
        self
    }

    fn picture_in(&self, folder: &TempDir, options: &str) -> RgbImage {
        let square = [[0.0f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[u, v]| [u - 0.5, v - 0.5, 0.0, u, v]);
        fs::write(folder.path().join("square.bin"), bytemuck::cast_slice(&square)).unwrap();
        let mesh = |material| json!({ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 6, "material": material }] });
        let mut document = json!({
            "asset": { "version": "2.0" }, "nodes": self.nodes, "materials": self.materials,
            "meshes": (0..self.materials.len()).map(mesh).collect::<Value>(),
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
                { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
            ],
            "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }],
            "buffers": [{ "uri": "square.bin", "byteLength": 80 }],
        });
        self.rest.iter().for_each(|(key, value)| document[key] = value.clone());
        fs::write(folder.path().join("model.gltf"), document.to_string()).unwrap();
        let options = format!(
            "model.gltf --headless --validate --quality low --frames 2 --size 192x108 --screenshot out.png --cache cache {LEAN} {options}"
        );
        let output = Command::new(env!("CARGO_BIN_EXE_pluvia-demo"))
            .current_dir(folder)
            .args(options.split_whitespace())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        image::open(folder.path().join("out.png")).unwrap().into_rgb8()
    }

    fn picture(&self, options: &str) -> RgbImage {
        self.picture_in(&TempDir::new().unwrap(), options)
    }
}

fn turn(axis: [f32; 3], degrees: f32) -> [f32; 4] {
    glam::Quat::from_axis_angle(axis.into(), degrees.to_radians()).to_array()
}

fn matt() -> Value {
    json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "baseColorFactor": [0.7, 0.7, 0.7, 1] }, "doubleSided": true })
}

fn unlit(colour: [f32; 4]) -> Value {
    let mode = if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" };
    json!({ "pbrMetallicRoughness": { "baseColorFactor": colour }, "alphaMode": mode, "extensions": { "KHR_materials_unlit": {} } })
}

/// The values of one channel in a part of a picture, which is given in shares of it: left, top, right and bottom.
fn part(picture: &RgbImage, [left, top, right, bottom]: [f32; 4], channel: usize) -> Vec<f32> {
    let span = |from: f32, to: f32, side: u32| (from * side as f32) as u32..(to * side as f32) as u32;
    span(top, bottom, SIZE[1])
        .flat_map(|y| span(left, right, SIZE[0]).map(move |x| f32::from(picture[(x, y)][channel])))
        .collect()
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn spread(values: &[f32]) -> f32 {
    values.iter().copied().fold(0.0, f32::max) - values.iter().copied().fold(255.0, f32::min)
}

#[test]
fn a_model_of_any_size_fills_the_view_and_stands_on_paving() {
    for metres in [0.1, 3.0, 200.0, 3000.0] {
        let picture = Model::default()
            .upright(unlit([1.0, 0.0, 0.0, 1.0]), [0.0, 7.0 * metres, 0.0], [metres; 2])
            .picture("--set clouds.enabled=false");
        let red = picture.pixels().filter(|pixel| u32::from(pixel[0]) > 2 * u32::from(pixel[2]) + 40).count() as f32
            / picture.pixels().len() as f32;
        assert!((if metres > 1000.0 { 0.03 } else { 0.1 }..0.5).contains(&red), "{metres} m: {red}");
        assert!(metres > 100.0 || spread(&part(&picture, [0.0, 0.85, 0.2, 1.0], 1)) > 12.0, "{metres} m");
    }
}

#[test]
fn a_files_camera_and_sun_are_used() {
    let pillar = || {
        Model::default().level([0.0; 3], [8.0; 2]).square(
            matt(),
            [0.0, 1.0, 0.0],
            turn([0.0, 1.0, 0.0], 90.0),
            [4.0, 2.0],
        )
    };
    for side in [-1.0, 1.0] {
        let towards_sun = glam::Quat::from_rotation_arc(glam::Vec3::Z, glam::vec3(side, 1.0, 0.0).normalize());
        let mut model =
            pillar().light(json!({ "type": "directional", "color": [1, 0.3, 0.3] }), [0.0; 3], towards_sun.to_array());
        model.nodes.push(json!({ "camera": 0, "translation": [0, 5, 0], "rotation": turn([-1.0, 0.0, 0.0], 89.0) }));
        let picture = model
            .with("cameras", json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }]))
            .picture(DRY);
        let [sunny, shaded] = [side, -side].map(|side| [0.45 + 0.12 * side, 0.4, 0.55 + 0.12 * side, 0.6]);
        let (sunny, shaded, green) =
            (mean(&part(&picture, sunny, 0)), mean(&part(&picture, shaded, 0)), mean(&part(&picture, sunny, 1)));
        assert!(sunny > shaded + 50.0 && sunny > green + 25.0, "{sunny} {shaded} {green}");
    }
}

#[test]
fn no_daylight_comes_into_a_sealed_room() {
    for hour in [12, 17] {
        let picture = Model::default()
            .room()
            .picture(&format!("--camera 1.5,1.5,1.5 --look-at -2,1.2,-2 {DRY} --set sky.time_of_day={hour}"));
        let all = part(&picture, [0.0, 0.0, 1.0, 1.0], 1);
        assert!(
            mean(&all) < 25.0 && all.iter().all(|value| *value < mean(&all) + 12.0),
            "{} and up to {} more",
            mean(&all),
            spread(&all)
        );
    }
}

#[test]
fn a_lamp_in_a_room_lights_neither_the_ground_nor_the_rain_nor_the_fog_outside() {
    let night =
        "--camera 0,1.5,7 --look-at 0,1,0 --set sky.time_of_day=0 --set fog.density=0.05 --set clouds.enabled=false";
    let lit_from = |z: f32| {
        Model::default().room().light(
            json!({ "type": "point", "intensity": 3000, "color": [1, 0, 0] }),
            [0.0, 1.5, z],
            turn([0.0, 1.0, 0.0], 0.0),
        )
    };
    let redness =
        |picture: RgbImage| picture.pixels().filter(|pixel| u32::from(pixel[0]) > u32::from(pixel[2]) + 12).count();
    assert!(redness(lit_from(2.3).picture(night)) > 8000);
    assert!(redness(lit_from(1.0).picture(night)) < 10);
}

#[test]
fn glass_is_sorted_and_smooth() {
    for [first, second] in [[0.5, 1.0], [1.0, 0.5]] {
        let model = Model::default().upright(unlit([0.0, 0.0, 0.0, 1.0]), [0.0, 3.0, 0.0], [12.0, 6.0]);
        let model = model.upright(unlit([1.0, 0.0, 0.0, 0.7]), [0.0, 3.0, first], [2.0; 2]).upright(
            unlit([0.0, 1.0, 0.0, 0.7]),
            [0.0, 3.0, second],
            [2.0; 2],
        );
        let picture = model.picture(&format!("--camera 0,3,4 --look-at 0,3,0 {DRY}"));
        let [red, green] = [0, 1].map(|channel| part(&picture, [0.45, 0.4, 0.55, 0.6], channel));
        assert!((mean(&red) - mean(&green)) * (first - second) > 10.0 && spread(&red).max(spread(&green)) < 8.0);
    }
}

#[test]
fn thick_glass_refracts() {
    let red_pixels = |thickness: f32| {
        let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 }, "KHR_materials_volume": { "thicknessFactor": thickness } });
        let glass =
            json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0 }, "extensions": extensions });
        let model = Model::default().upright(unlit([0.0, 0.0, 1.0, 1.0]), [0.0, 3.0, 0.0], [12.0, 6.0]);
        let model = model.upright(unlit([1.0, 0.0, 0.0, 1.0]), [3.0, 3.0, 0.01], [6.0; 2]);
        let picture = model
            .square(glass, [0.0, 3.0, 2.0], turn([0.0, 1.0, 0.0], 45.0), [1.0; 2])
            .picture(&format!("--camera 0,3,4 --look-at 0,3,0 {DRY}"));
        (0..SIZE[0]).filter(|&x| picture[(x, SIZE[1] / 2)][0] > picture[(x, SIZE[1] / 2)][2]).count()
    };
    // Snell's law turns the ray by 17°, which over 0.4 m and at 2.4 m from the eye is five pixels.
    let shifts = [0.0, 0.4].map(|thickness| red_pixels(thickness).abs_diff(SIZE[0] as usize / 2));
    assert!(shifts[0] <= 1 && (4..=6).contains(&shifts[1]), "{shifts:?}");
}

#[test]
fn a_large_texture_keeps_its_finest_stripes_beside_a_small_one() {
    let folder = TempDir::new().unwrap();
    RgbImage::from_fn(4096, 4, |x, _| [255 * (x % 2) as u8; 3].into()).save(folder.path().join("fine.png")).unwrap();
    RgbImage::new(3, 5).save(folder.path().join("small.png")).unwrap();
    let textured = |index: usize, scale: f32| {
        let texture = json!({ "index": index, "extensions": { "KHR_texture_transform": { "scale": [scale, 1] } } });
        json!({ "pbrMetallicRoughness": { "baseColorTexture": texture }, "extensions": { "KHR_materials_unlit": {} } })
    };
    let model = Model::default().upright(textured(0, 8.0 / 4096.0), [0.0, 3.0, 0.0], [6.0; 2]).upright(
        textured(1, 1.0),
        [9.0, 3.0, 0.0],
        [6.0; 2],
    );
    let model = model
        .with("images", json!([{ "uri": "fine.png" }, { "uri": "small.png" }]))
        .with("textures", json!([{ "source": 0 }, { "source": 1 }]));
    let picture = model.picture_in(&folder, &format!("--camera 0,3,4 --look-at 0,3,0 {DRY}"));
    assert!(spread(&part(&picture, [0.3, 0.45, 0.7, 0.55], 1)) > 120.0);
}

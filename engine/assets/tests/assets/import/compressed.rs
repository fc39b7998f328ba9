//! Draco and meshopt, and the limits on what a small file may expand into.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, FaceIndex, GeometryAttributeType, MeshEncoder, PointAttribute, PointIndex,
};
use glam::Vec3;
use pluvia_assets::{Mesh, Primitive, Result, Scene};
use serde_json::{Value, json};

use super::gltf::{add, embedded, load, primitive};
use super::mutated;
use crate::assert_refused;

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0], [2.0, 3.0, 0.0]];
const INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

fn draco() -> Vec<u8> {
    let (mut mesh, mut positions) = (draco_core::Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, bytemuck::cast_slice(&CORNERS));
    mesh.set_num_points(4);
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    for (face, corners) in (0..).zip(INDICES.as_chunks::<3>().0) {
        mesh.set_face(FaceIndex(face), corners.map(PointIndex));
    }
    let (mut encoder, mut out) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut out).unwrap();
    out.data().to_vec()
}

fn load_draco(bytes: &[u8]) -> Result<Scene> {
    load(|document| {
        add(document, "buffers", embedded(bytes));
        document["bufferViews"][0] = json!({ "buffer": 1, "byteLength": bytes.len() });
        for accessor in [0, 2] {
            document["accessors"][accessor].as_object_mut().unwrap().remove("bufferView");
        }
        *primitive(document) = json!({
            "attributes": { "POSITION": 0 }, "indices": 2,
            "extensions": { "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } },
        });
    })
}

fn load_meshopt(vertices: &[u8], indices: &[u8], count: u64) -> Result<Scene> {
    load(|document| {
        let fallback = json!({ "byteLength": 48, "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
        document["buffers"].as_array_mut().unwrap().extend([embedded(vertices), embedded(indices), fallback]);
        let view = |buffer, bytes: &[u8], mode, stride: u64, count: u64| {
            let packed = json!({ "buffer": buffer, "byteLength": bytes.len(), "mode": mode, "byteStride": stride, "count": count });
            json!({ "buffer": 3, "byteLength": stride * count, "extensions": { "EXT_meshopt_compression": packed } })
        };
        document["bufferViews"][0] = view(1, vertices, "ATTRIBUTES", 12, count);
        document["bufferViews"][2] = view(2, indices, "TRIANGLES", 4, 6);
        document["accessors"][2]["componentType"] = json!(5125);
    })
}

fn meshopt() -> (Vec<u8>, Vec<u8>) {
    (meshopt::encode_vertex_buffer(&CORNERS).unwrap(), meshopt::encode_index_buffer(&INDICES, 4).unwrap())
}

#[test]
fn compressed_squares_keep_their_corners_and_their_facing() {
    let (vertices, indices) = meshopt();
    for scene in [load_draco(&draco()), load_meshopt(&vertices, &indices, 4)] {
        let square = &scene.unwrap().models[0].primitives[0];
        let triangles = square.indices.iter().map(|corners| corners.map(|vertex| square.positions[vertex as usize]));
        assert_eq!(triangles.map(|[a, b, c]| (b - a).cross(c - a)).collect::<Vec<_>>(), [Vec3::Z * 6.0; 2]);
    }
}

#[test]
fn damaged_streams_are_refused_by_name_or_give_sound_meshes() {
    let (mut random, (vertices, indices), draco) = (fastrand::Rng::with_seed(5), meshopt(), draco());
    let is_sound = |part: &Primitive| Mesh::new(&part.positions, &part.indices).is_ok();
    for _ in 0..300 {
        for loaded in [
            load_draco(&mutated(&draco, &mut random)),
            load_meshopt(&mutated(&vertices, &mut random), &indices, 4),
            load_meshopt(&vertices, &mutated(&indices, &mut random), 4),
        ] {
            match loaded {
                Ok(scene) => assert!(scene.models.len() == 1 && scene.models[0].primitives.iter().all(is_sound)),
                refused => assert_refused(refused, &["square.GLTF"]),
            }
        }
    }
}

#[test]
fn input_past_a_limit_is_refused_before_it_is_unfolded() {
    let (vertices, indices) = meshopt();
    assert_refused(load_meshopt(&vertices, &indices, 1 << 32), &["square.GLTF", "limit"]);
    let vast_and_sparse = |document: &mut Value| {
        document["accessors"][4]["count"] = json!(4_000_000_000u64);
        *primitive(document) = json!({ "attributes": { "POSITION": 4 } });
    };
    assert_refused(load(vast_and_sparse), &["square.GLTF", "limit"]);
    let nested = |depth: usize| {
        let chain = (1..depth).map(|child| json!({ "children": [child] }));
        load(|document| document["nodes"] = chain.chain([json!({ "mesh": 0 })]).collect())
    };
    assert_eq!(nested(1024).unwrap().triangle_count(), 2);
    assert_refused(nested(1026), &["square.GLTF", "limit"]);
}

//! Wavefront OBJ and MTL.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::{Draft, Fault, fan, read, without_bom};
use crate::{Branch, Material, Model, Node, Primitive, Transform};

pub(super) fn parse(bytes: &[u8], folder: &Path) -> Result<Draft, Fault> {
    let draft = RefCell::new(Draft::default());
    let libraries = |name: &Path| {
        let draft = &mut *draft.borrow_mut();
        let path = draft.file(folder, &name.to_string_lossy());
        library(&path, draft).or_else(|cause| {
            draft.warn(format!("the materials in {} are left out: {cause}", name.display()));
            Ok(Default::default())
        })
    };
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (objects, _) =
        tobj::load_obj_buf(&mut simplified(&String::from_utf8_lossy(bytes)).as_bytes(), &options, libraries)
            .map_err(|cause| format!("not a valid OBJ file ({cause})"))?;

    let mut draft = draft.into_inner();
    let plain = draft.scene.materials.len();
    draft.scene.materials.push(Material::default());
    // tobj starts a new object of the same name at each change of material.
    for parts in objects.chunk_by(|a, b| a.name == b.name) {
        let mut model = Model::new(&parts[0].name, Vec::new());
        for tobj::Model { mesh, name } in parts {
            if mesh.face_arities.iter().any(|&corners| corners < 3) {
                draft.warn_of_points_and_lines(name);
            }
            let mut primitive = primitive(mesh, mesh.material_id.unwrap_or(plain));
            draft.check(name, &mut primitive).map_err(|cause| format!("object {name:?}: {cause}"))?;
            if !primitive.indices.is_empty() {
                model.primitives.push(primitive);
            }
        }
        if !model.primitives.is_empty() {
            let node = Node::new(&model.name, draft.scene.models.len(), DAffine3::IDENTITY);
            draft.scene.nodes.push(Node { branch: Some(draft.scene.tree.len()), ..node });
            draft.scene.tree.push(Branch::new(&model.name, None, Transform::default()));
            draft.scene.models.push(model);
        }
    }
    Ok(draft)
}

/// Rewrites the legal forms that tobj refuses: continued lines, trailing comments, weights and omitted arguments.
fn simplified(text: &str) -> String {
    let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut simple = String::with_capacity(joined.len());
    let mut words = Vec::new();
    for line in joined.split(['\r', '\n']) {
        words.clear();
        words.extend(line.split_whitespace().take_while(|word| !word.starts_with('#')));
        match words[..] {
            ["v", _, _, _, _] => words.truncate(4),
            ["vt", _] => words.push("0"),
            ["usemtl"] if !line.contains('#') => words.push("(none)"),
            ["v" | "vt" | "vn" | "f" | "l" | "p", ..] => {}
            // A name may hold a hash sign or a run of spaces.
            _ => words = vec![line],
        }
        simple.extend(words.iter().flat_map(|&word| [word, " "]));
        simple.push('\n');
    }
    simple
}

fn primitive(mesh: &tobj::Mesh, material: usize) -> Primitive {
    // tobj lists no arities when every face is a triangle.
    let mut arities = mesh.face_arities.iter().map(|&corners| corners as usize).chain(std::iter::repeat(3));
    let mut rest = &mesh.indices[..];
    let faces = std::iter::from_fn(|| rest.split_off(..arities.next()?));
    let vectors = |values: &[f32]| values.chunks_exact(3).map(Vec3::from_slice).collect::<Vec<_>>();
    let positions = vectors(&mesh.positions);
    Primitive {
        normals: vectors(&mesh.normals),
        // OBJ measures v upwards.
        uvs: mesh.texcoords.chunks_exact(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect(),
        colours: vectors(&mesh.vertex_color).into_iter().map(|colour| colour.extend(1.0)).collect(),
        indices: faces.flat_map(|face| triangles(face, &positions)).collect(),
        positions,
        material,
        ..Primitive::default()
    }
}

/// A fan, unless that would cover more than the polygon does.
fn triangles(face: &[u32], positions: &[Vec3]) -> Vec<[u32; 3]> {
    let at = |vertex: u32| positions.get(vertex as usize).map_or(DVec3::ZERO, |position| position.as_dvec3());
    let (fan, area): (Vec<_>, _) = (fan(face).collect(), |&[a, b, c]: &[u32; 3]| (at(b) - at(a)).cross(at(c) - at(a)));
    let concave = |normal: &DVec3| fan.iter().any(|corners| area(corners).dot(*normal) < 0.0);
    let Some(normal) = fan.iter().map(area).sum::<DVec3>().try_normalize().filter(concave) else { return fan };
    let (across, mut corners) = (normal.any_orthonormal_pair(), Vec::<u32>::new());
    earcut::Earcut::new().earcut(
        face.iter().map(|&vertex| [across.0, across.1].map(|axis| axis.dot(at(vertex)))),
        &[],
        &mut corners,
    );
    let facing = |[a, b, c]: [u32; 3]| if area(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(|ear| facing(ear.map(|corner| face[corner as usize]))).collect()
}

/// Reads an MTL file into the draft, whose materials then have the numbers that tobj gives them.
fn library(path: &Path, draft: &mut Draft) -> Result<(Vec<tobj::Material>, HashMap<String, usize>), Fault> {
    let bytes = read(path)?;
    let (sources, names) = tobj::load_mtl_buf(&mut String::from_utf8_lossy(without_bom(&bytes)).as_bytes())?;
    for source in &sources {
        let material = material(source, path.parent().unwrap_or(Path::new("")), draft);
        draft.scene.materials.push(material);
    }
    Ok((sources, names))
}

fn material(source: &tobj::Material, folder: &Path, draft: &mut Draft) -> Material {
    let extension = |key: &str| source.unknown_param.get(key)?.trim().parse::<f32>().ok();
    let texture = source.diffuse_texture.as_deref().map(|statement| {
        // Options such as `-s 1 1 1` come first. Without any, the name may hold spaces.
        let name = if statement.starts_with('-') { statement.split_whitespace().last() } else { None };
        let path = draft.file(folder, name.unwrap_or(statement));
        draft.image(path.display().to_string(), move || Ok(read(&path)?))
    });
    let alpha = source.dissolve.unwrap_or(1.0);
    // The Beckmann width that matches a Phong exponent (Walter et al. 2007), made perceptual.
    let from_phong = source.shininess.map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25));
    Material {
        name: source.name.clone(),
        base_colour: source.diffuse.map_or(Vec3::ONE, Vec3::from).extend(alpha),
        base_colour_texture: texture,
        roughness: extension("Pr").or(from_phong).unwrap_or(1.0),
        metallic: extension("Pm").unwrap_or(0.0),
        emissive: source.emissive.map_or(Vec3::ZERO, Vec3::from),
        blended: alpha < 1.0,
        ..Material::default()
    }
}

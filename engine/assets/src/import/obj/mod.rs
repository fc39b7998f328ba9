//! Wavefront OBJ.

mod faces;
mod maps;
mod mtl;
mod statements;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3, Vec4};

use self::faces::{Corner, Face, Vertices};
use self::statements::{check_is_text, first_word, number, statements, text, words};
use super::{Draft, Fault};
use crate::{Branch, Material, Model, Node, Transform, limits};

/// The name of whatever comes before any `o` or `g`. Marks in scene files may refer to it.
const UNNAMED: &str = "unnamed_object";

/// A parsed OBJ file. Its indices are unresolved, since a face may come before its vertices or its MTL library.
#[derive(Default)]
struct ObjFile {
    vertices: Vertices,
    corners: Vec<Corner>,
    runs: Vec<Run>,
    libraries: Vec<Vec<u8>>,
    /// The names of the objects and of the materials, as they come up.
    names: Vec<Vec<u8>>,
    has_free_forms: bool,
}

/// Consecutive elements with one object and one material, each of which is an index into the names.
struct Run {
    object: Option<usize>,
    material: Option<usize>,
    faces: Vec<Face>,
    has_points_or_lines: bool,
}

pub(super) fn parse(bytes: &[u8], folder: &Path) -> Result<Draft, Fault> {
    check_is_text(bytes)?;
    let ObjFile { mut vertices, corners, runs, libraries, names, has_free_forms } = list(bytes)?;
    let mut draft = Draft::default();
    if has_free_forms {
        const CAUSE: &str = "only polygons are read, so export it as a mesh";
        if runs.iter().all(|run| run.faces.is_empty()) {
            return Err(format!("it has only free-form curves and surfaces: {CAUSE}").into());
        }
        draft.warn(format!("its free-form curves and surfaces are left out: {CAUSE}"));
    }
    let (mut materials, mut seen) = (HashMap::new(), HashSet::new());
    for name in libraries.iter().flat_map(|names| mtl::libraries(names, folder)) {
        if seen.insert(name.clone()) {
            mtl::read(&name, folder, &mut materials, &mut draft);
        }
    }
    let plain = draft.scene.materials.len();
    draft.scene.materials.push(Material::default());

    let origin = vertices.normalise();
    let name = |index: Option<usize>| index.map_or(&[][..], |index| &names[index]);
    let material = |run: &Run| materials.get(name(run.material)).copied().unwrap_or(plain);
    let is_same = |a: Option<usize>, b: Option<usize>| a == b || name(a) == name(b);
    for runs in runs.chunk_by(|a, b| is_same(a.object, b.object)) {
        let title = Some(name(runs[0].object)).filter(|name| !name.is_empty()).map_or(UNNAMED.into(), text);
        let mut model = Model::new(title, Vec::new());
        if runs.iter().any(|run| run.has_points_or_lines) {
            draft.warn_of_points_and_lines(&model.name);
        }
        for runs in runs.chunk_by(|a, b| material(a) == material(b)) {
            let faces = runs.iter().flat_map(|run| &run.faces);
            let mut primitive = vertices.primitive(faces, &corners, material(&runs[0]))?;
            let uvs = std::mem::take(&mut primitive.uvs);
            draft.map(&mut primitive, |_| Ok(uvs.clone()))?;
            draft.add(primitive, &mut model).map_err(|cause| format!("object {:?}: {cause}", model.name))?;
        }
        if !model.primitives.is_empty() {
            let scene = &mut draft.scene;
            limits::check(scene.nodes.len() + 1, limits::NODES, "nodes")?;
            let node = Node::new(&model.name, scene.models.len(), DAffine3::IDENTITY);
            scene.nodes.push(Node { branch: Some(scene.tree.len()), ..node });
            scene.tree.push(Branch::new(&model.name, None, Transform::new(origin, DQuat::IDENTITY, DVec3::ONE)));
            scene.models.push(model);
        }
    }
    draft.scene.pose(0.0);
    Ok(draft)
}

fn list(bytes: &[u8]) -> Result<ObjFile, Fault> {
    let mut file = ObjFile::default();
    let (mut object, mut material, mut smoothing, mut triangles) = (None, None, 0, 0);
    for (line, statement) in statements(bytes) {
        let (keyword, rest) = first_word(&statement);
        let at_line = |cause: Fault| format!("line {line}: {cause}");
        let ObjFile { vertices, corners, runs, names, .. } = &mut file;
        let mut name = || {
            names.push(rest.into());
            Some(names.len() - 1)
        };
        // A damaged normal or coordinate, such as MSVC's `-1.#IND`, spoils only the corners that use it.
        let mut values = words(rest).map(|word| number(word).unwrap_or(f32::NAN));
        let mut value = |absent: f32| values.next().unwrap_or(absent);
        match keyword {
            b"v" => vertex(rest).map(|(position, colour)| vertices.add(position, colour)).map_err(at_line)?,
            // OBJ measures v upwards.
            b"vt" => vertices.uvs.push(Vec2::new(value(0.0), 1.0 - value(0.0))),
            b"vn" => vertices.normals.push(Vec3::new(value(f32::NAN), value(f32::NAN), value(f32::NAN))),
            b"o" | b"g" => object = name(),
            b"usemtl" => material = name(),
            b"mtllib" => file.libraries.push(rest.into()),
            b"s" => smoothing = words(rest).next().map_or(0, |group| number(group).unwrap_or((group == b"on").into())),
            b"curv" | b"surf" => file.has_free_forms = true,
            b"f" | b"fo" | b"l" | b"p" => {
                if runs.last().is_none_or(|run| (run.object, run.material) != (object, material)) {
                    runs.push(Run { object, material, faces: Vec::new(), has_points_or_lines: false });
                }
                let (last, first) = (runs.len() - 1, corners.len());
                if keyword[0] != b'f' || words(rest).nth(2).is_none() {
                    runs[last].has_points_or_lines = true;
                    continue;
                }
                for word in words(rest) {
                    corners.push(vertices.corner(word).map_err(at_line)?);
                }
                triangles += corners.len() - first - 2;
                limits::check(triangles, limits::TRIANGLES, "triangles")?;
                runs[last].faces.push(Face { corners: first..corners.len(), smoothing, line });
            }
            _ => {}
        }
    }
    Ok(file)
}

/// A position, and a colour if one follows it. A lone fourth number is a weight, which only curves use.
fn vertex(arguments: &[u8]) -> Result<(DVec3, Option<Vec4>), Fault> {
    let (mut values, mut count) = ([f64::NAN; 7], 0);
    for (value, word) in values.iter_mut().zip(words(arguments)) {
        *value = number(word).ok_or_else(|| format!("{:?} is not a number such as -1.5", text(word)))?;
        count += 1;
    }
    if count < 3 {
        return Err("a vertex needs three numbers".into());
    }
    let [x, y, z, red, green, blue, alpha] = values;
    let colour = Vec4::from_array([red, green, blue, alpha].map(|value| value as f32));
    Ok((DVec3::new(x, y, z), (count >= 6).then_some(colour)))
}

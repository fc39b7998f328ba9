//! Rigid collision proxies for a skinned or morphed mesh: a piece for each bone, joined by *seam* triangles.
//!
//! A vertex that stays close to where its strongest bone alone would put it is *carried* by that bone. Triangles whose
//! corners are all carried by one bone make that bone's piece. Every other triangle is a seam, stretched between its
//! three corners wherever they are. Neighbours share their corners, so no pose can open a gap between them.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use crate::geometry::validate_triangles;
use crate::scene::animation::pose_tree;
use crate::scene::deform::Posed;
use crate::{Branch, Mesh, Node, Primitive, Result, Scene};

/// Metres by which proxies may differ from their mesh. It is loosened if it would take too many seams.
const FINEST_TOLERANCE: f32 = 0.01;
/// Each seam is a source that moves in every step, so they are limited.
const MOST_SEAMS: usize = 256;
/// Poses at which proxies are compared with their mesh, evenly spread over each clip.
const POSES: usize = 33;

pub(crate) struct Proxies {
    /// Each bone's mesh, in the model's frame.
    pub pieces: Vec<(u16, Mesh)>,
    pub seams: Vec<[Corner; 3]>,
    /// The greatest error of any vertex in the sampled poses, in metres.
    pub tolerance: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Corner {
    Carried { bone: u16, position: Vec3 },
    Free { primitive: usize, vertex: usize },
}

impl Corner {
    pub fn position(self, posed: &Posed<'_>) -> DVec3 {
        match self {
            Self::Carried { bone, position } => posed.bone(bone).transform_point3(position.into()),
            Self::Free { primitive, vertex } => {
                let primitive = posed.model.primitives.get(primitive).filter(|found| vertex < found.positions.len());
                primitive.map_or(DVec3::ZERO, |primitive| posed.position(primitive, vertex))
            }
        }
    }
}

/// The one triangle of which every seam is an instance.
pub(crate) fn unit_seam() -> Result<Mesh> {
    Mesh::new(&[Vec3::ZERO, Vec3::X, Vec3::Y], &[[0, 1, 2]])
}

/// The transform that lays [`unit_seam`] on three corners.
pub(crate) fn stretch_seam([a, b, c]: [DVec3; 3]) -> DAffine3 {
    DAffine3::from_cols(b - a, c - a, (b - a).cross(c - a).normalize_or(DVec3::Y), a)
}

/// The scene's tree in each sampled pose.
pub(crate) fn sample_poses(scene: &Scene) -> Vec<Vec<Branch>> {
    let count = if scene.is_animated() { POSES } else { 1 };
    let nameless = |branch: &Branch| Branch { name: String::new(), ..branch.clone() };
    let pose = |index: usize| {
        let mut tree: Vec<_> = scene.tree.iter().map(nameless).collect();
        pose_tree(&mut tree, &scene.clips, |length| length * index as f64 / (POSES - 1) as f64);
        // Proxies must fit the mesh whenever it shows, which may be only between these poses.
        tree.iter_mut().for_each(|branch| branch.concealed = false);
        tree
    };
    (0..count).map(pose).collect()
}

/// A vertex, welded to those that always coincide with it.
struct Vertex {
    carried: Corner,
    free: Corner,
    /// Where it is in each pose, from the node's origin.
    path: Vec<Vec3>,
    /// Its greatest distance from where its bone alone would put it.
    error: f32,
}

impl Proxies {
    /// Fits proxies to those of a node's primitives that are `wanted`.
    pub fn fit(scene: &Scene, node: &Node, poses: &[Vec<Branch>], wanted: impl Fn(&Primitive) -> bool) -> Result<Self> {
        let poses: Vec<_> = poses.iter().filter_map(|tree| Posed::new(scene, tree, node)).collect();
        let (vertices, triangles) = weld(&poses, wanted)?;
        let mut tolerance = FINEST_TOLERANCE;
        loop {
            let (pieces, seams) = split(&vertices, &triangles, tolerance);
            // Seams between bones remain at any tolerance, so the search must end somewhere.
            if seams.len() <= MOST_SEAMS || tolerance > 1e6 {
                let piece = |(bone, corners): (u16, Vec<Vec3>)| Ok((bone, Mesh::from_corners(&corners)?));
                return Ok(Self { pieces: pieces.into_iter().map(piece).collect::<Result<_>>()?, seams, tolerance });
            }
            tolerance *= std::f32::consts::SQRT_2;
        }
    }
}

fn weld(poses: &[Posed<'_>], wanted: impl Fn(&Primitive) -> bool) -> Result<(Vec<Vertex>, Vec<[usize; 3]>)> {
    let (mut vertices, mut triangles, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    let primitives = poses.first().map_or(&[][..], |posed| &posed.model.primitives);
    for (index, primitive) in primitives.iter().enumerate().filter(|(_, primitive)| wanted(primitive)) {
        validate_triangles(&primitive.positions, &primitive.indices)?;
        let sampled: Vec<_> =
            (0..primitive.positions.len()).into_par_iter().map(|n| sample_vertex(poses, index, n)).collect();
        let number = |vertex: Vertex| {
            let key = blake3::hash(bytemuck::cast_slice(&vertex.path));
            *known.entry(key).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() - 1
            })
        };
        let numbers: Vec<_> = sampled.into_iter().map(number).collect();
        triangles.extend(primitive.indices.iter().map(|corners| corners.map(|vertex| numbers[vertex as usize])));
    }
    Ok((vertices, triangles))
}

fn sample_vertex(poses: &[Posed<'_>], primitive: usize, vertex: usize) -> Vertex {
    let data = &poses[0].model.primitives[primitive];
    let bone = data.influences.get(vertex).map_or(0, |influences| influences[0].0);
    let carried = Corner::Carried { bone, position: poses[0].morphed(data, vertex) };
    let mut error = 0.0f32;
    let path = poses.iter().map(|posed| {
        let position = posed.position(data, vertex);
        error = error.max(position.distance(carried.position(posed)) as f32);
        (position - posed.bone(0).translation).as_vec3() + 0.0
    });
    Vertex { carried, free: Corner::Free { primitive, vertex }, path: path.collect(), error }
}

/// Each bone's triangles, as three corners each, and the seams.
fn split(
    vertices: &[Vertex],
    triangles: &[[usize; 3]],
    tolerance: f32,
) -> (BTreeMap<u16, Vec<Vec3>>, Vec<[Corner; 3]>) {
    let corner = |n: usize| if vertices[n].error <= tolerance { vertices[n].carried } else { vertices[n].free };
    let carrier = |n: usize| match corner(n) {
        Corner::Carried { bone, position } => Some((bone, position)),
        Corner::Free { .. } => None,
    };
    let bone = |n: usize| carrier(n).map(|(bone, _)| bone);
    let rigid = |[a, b, c]: [usize; 3]| bone(a).filter(|_| bone(a) == bone(b) && bone(a) == bone(c));

    // Vertex clustering thins the seams: neighbours that always stay within the tolerance of one vertex merge into it.
    let mut neighbours: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &corners in triangles.iter().filter(|&&corners| rigid(corners).is_none()) {
        corners.iter().for_each(|&n| neighbours.entry(n).or_default().extend(corners));
    }
    let mut merged_into = vec![None; vertices.len()];
    for &seed in neighbours.keys() {
        let slack = tolerance - if bone(seed).is_some() { vertices[seed].error } else { 0.0 };
        let stays_near =
            |n: usize| vertices[n].path.iter().zip(&vertices[seed].path).all(|(a, b)| a.distance(*b) <= slack);
        let mut pending = vec![seed];
        while let Some(n) = pending.pop() {
            if merged_into[n].is_none() && (n == seed || (bone(n) == bone(seed) && stays_near(n))) {
                merged_into[n] = Some(seed);
                pending.extend(&neighbours[&n]);
            }
        }
    }

    let (mut pieces, mut seams, mut seen) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), HashSet::new());
    for corners in triangles {
        let corners = corners.map(|n| merged_into[n].unwrap_or(n));
        let mut key = corners;
        key.sort_unstable();
        match rigid(corners) {
            _ if key[0] == key[1] || key[1] == key[2] => {}
            Some(bone) => pieces.entry(bone).or_default().extend(corners.into_iter().filter_map(carrier).map(|c| c.1)),
            None if seen.insert(key) => seams.push(corners.map(corner)),
            None => {}
        }
    }
    (pieces, seams)
}

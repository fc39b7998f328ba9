//! The main queue's own copy of the water sources, and whether an eye is in one.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use pluvia_assets::internal::Bvh;
use pluvia_assets::{Aabb, Mesh, Surface};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::water::find::{Body, WaterNode};

use crate::Result;
use crate::camera::rows;
use crate::sources::{Placed, Placement};

/// No water is looked for farther than this many metres over an eye.
const DEEPEST: f32 = 12_000.0;

pub struct Bodies {
    pub bodies: Buffer<Body>,
    pub body_nodes: Buffer<WaterNode>,
    pub mesh_nodes: Buffer<WaterNode>,
    pub corners: Buffer<Vec4>,
    pub node_count: u32,
    /// Each distinct mesh, by its address, with its nodes.
    meshes: Vec<(Arc<Mesh>, [u32; 2])>,
    revision: Option<u64>,
}

impl Bodies {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            bodies: Buffer::new(device, "water/bodies", 0)?,
            body_nodes: Buffer::new(device, "water/body nodes", 0)?,
            mesh_nodes: Buffer::new(device, "water/mesh nodes", 0)?,
            corners: Buffer::new(device, "water/triangles", 0)?,
            node_count: 0,
            meshes: vec![],
            revision: None,
        })
    }

    pub fn update(&mut self, commands: &mut Commands<'_>, placement: &Placement) -> Result<()> {
        if self.revision.replace(placement.water_revision()) == Some(placement.water_revision()) {
            return Ok(());
        }
        let water: Vec<_> = placement.water().filter_map(|placed| Some((placed, &placed.mesh.as_ref()?.0))).collect();
        let mut meshes: Vec<_> = water.iter().map(|&(_, mesh)| mesh).collect();
        meshes.sort_by_key(|mesh| Arc::as_ptr(mesh));
        meshes.dedup_by_key(|mesh| Arc::as_ptr(mesh));
        if !meshes.iter().map(|mesh| Arc::as_ptr(mesh)).eq(self.meshes.iter().map(|(mesh, _)| Arc::as_ptr(mesh))) {
            let (mut nodes, mut corners) = (vec![], vec![]);
            self.meshes.clear();
            for mesh in meshes {
                let (first_node, first_triangle) = (nodes.len() as u32, corners.len() as u32 / 3);
                nodes.extend(flatten(mesh.bvh(), first_node, |first| first_triangle + first));
                corners.extend(mesh.triangles().as_flattened().iter().map(|corner| corner.extend(0.0)));
                self.meshes.push((mesh.clone(), [first_node, nodes.len() as u32]));
            }
            commands.mirror(&mut self.mesh_nodes, &nodes, 0)?;
            commands.mirror(&mut self.corners, &corners, 0)?;
        }
        let body = |&(placed, mesh): &(&Placed, &Arc<Mesh>)| {
            let known = self.meshes.partition_point(|(known, _)| Arc::as_ptr(known) < Arc::as_ptr(mesh));
            let (mesh_from_scene, [first_node, end_node]) =
                (rows(placed.scene_from_mesh.inverse().as_affine3a()), self.meshes[known].1);
            Body { mesh_from_scene, first_node, end_node, ..Body::default() }
        };
        commands.mirror(&mut self.bodies, &water.iter().map(body).collect::<Vec<_>>(), 0)?;
        let tree = Bvh::build(&water.iter().map(|(placed, _)| placed.presence.bounds).collect::<Vec<_>>(), 1);
        let nodes: Vec<_> = flatten(&tree, 0, |first| tree.order()[first as usize]).collect();
        self.node_count = nodes.len() as u32;
        Ok(commands.mirror(&mut self.body_nodes, &nodes, 0)?)
    }
}

fn flatten(tree: &Bvh, first_node: u32, item: impl Fn(u32) -> u32) -> impl Iterator<Item = WaterNode> {
    (1..).zip(tree.nodes()).map(move |(next, node)| {
        let (first, count) = if node.skip == next { (item(node.first) + 1, node.count) } else { (0, 0) };
        let (low, high, skip) = (node.bounds.min, node.bounds.max, first_node + node.skip);
        WaterNode { low, high, skip, first, count, ..WaterNode::default() }
    })
}

/// The plane of the water that `eye` is under, or is within `margin` metres over. A point's height over that is its dot
/// product with the plane.
pub fn plane_at(placement: &Placement, eye: Vec3, margin: f32) -> Option<Vec4> {
    let start = eye - Vec3::Y * margin;
    let (metres, normal, _) = first_hit(placement, start, Vec3::Y, DEEPEST, true)?;
    let depth = metres - margin;
    // Under a rooftop pool or in a cellar, something solid is in the way of the surface on every side. A boat is not.
    let ways = (0..9u8).map(|way| Vec3::new(f32::from(way % 3) - 1.0, 0.25, f32::from(way / 3) - 1.0).normalize());
    let is_open = |way: Vec3| first_hit(placement, eye, way, 1.01 * depth / way.y, false).is_some_and(|hit| hit.2);
    let plane = normal.extend(-normal.dot(start + Vec3::Y * metres)) / normal.y;
    (plane.is_finite() && (depth <= 1e-3 || ways.into_iter().any(is_open))).then_some(plane)
}

/// Its distance, its normal, and whether it is water.
fn first_hit(placement: &Placement, from: Vec3, way: Vec3, reach: f32, water_only: bool) -> Option<(f32, Vec3, bool)> {
    let hit = |placed: &Placed| {
        let (is_water, mesh_from_scene) = (placed.presence.surface == Surface::Water, placed.scene_from_mesh.inverse());
        let (mesh, map) = (&placed.mesh.as_ref().filter(|_| is_water || !water_only)?.0, mesh_from_scene.as_affine3a());
        let hit = mesh.raycast(map.transform_point3(from), map.transform_vector3(way), reach)?;
        Some((hit.distance, map.matrix3.transpose() * hit.normal, is_water))
    };
    placement.near(Aabb::from_points([from, from + way * reach])).filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))
}

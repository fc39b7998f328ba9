//! The main queue's own copy of the water sources.

use std::sync::Arc;

use glam::Vec4;
use pluvia_assets::{Bvh, Mesh};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::render::water::sheets::{self, Body, WaterNode};

use crate::collision::sources::{Placed, Placement};
use crate::frame::{Result, rows};

pub struct Bodies {
    bodies: Buffer<Body>,
    body_nodes: Buffer<WaterNode>,
    mesh_nodes: Buffer<WaterNode>,
    corners: Buffer<Vec4>,
    /// Each distinct mesh, sorted by address, with its range of BVH nodes.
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
            meshes: vec![],
            revision: None,
        })
    }

    pub fn sheets(&self) -> sheets::Resources<'_> {
        let Self { bodies, body_nodes, mesh_nodes, corners, .. } = self;
        sheets::Resources { bodies, body_nodes, mesh_nodes, corners }
    }

    pub fn update(&mut self, commands: &mut Commands<'_>, placement: &Placement) -> Result<()> {
        if self.revision.replace(placement.water_revision()) == Some(placement.water_revision()) {
            return Ok(());
        }
        let water: Vec<_> = placement.water().filter_map(|placed| Some((placed, placed.mesh.as_ref()?))).collect();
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
        let mut nodes: Vec<_> = flatten(&tree, 0, |first| tree.order()[first as usize]).collect();
        // Traversal reads the end of the BVH from its root, so even an empty one needs a node.
        nodes.resize(nodes.len().max(1), WaterNode::default());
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

//! A scene on the GPU, and the draws that a view of it needs.

use glam::{DAffine3, DMat4, Mat4, Vec4};
use pluvia::assets::{Scene, Surface};
use pluvia::gpu::{Buffer, Commands, Draw, Result};
use pluvia_shaders::demo::geometry::{self, Instance, Vertex};
use pluvia_shaders::demo::materials;

use super::geometry::{Geometry, Part};
use super::materials::Materials;
use super::{Quality, Shot};

/// A scene's geometry and materials. Its nodes may move.
pub struct Scenery {
    vertices: Buffer<Vertex>,
    corners: Buffer<u32>,
    instances: Buffer<Instance>,
    materials: Materials,
    parts: Vec<Part>,
    /// Sorted by part, so that neighbours share a draw.
    placements: Vec<Placement>,
    /// What `instances` holds.
    placed: Vec<Instance>,
    draws_water: bool,
}

struct Placement {
    node: usize,
    part: usize,
    has_holes: bool,
    water: bool,
    /// The centre in eye space, then the radius.
    sphere: Vec4,
}

/// What a view sees, by the shaders that it needs.
#[derive(Default)]
pub(super) struct Draws {
    pub solid: Vec<Draw>,
    pub cutout: Vec<Draw>,
}

impl Scenery {
    /// The scene's indices must be in range, as those of one that was loaded are.
    pub fn upload(commands: &mut Commands<'_>, scene: &Scene, quality: Quality) -> Result<Self> {
        let Geometry { vertices, triangles, parts } = Geometry::pack(scene);
        let mut nodes_of_model = vec![vec![]; scene.models.len()];
        for (index, node) in scene.nodes.iter().enumerate().filter(|(_, node)| !node.marks.is_hidden()) {
            nodes_of_model[node.model].push(index);
        }
        let (mut placements, mut placed) = (vec![], vec![]);
        for (index, part) in parts.iter().enumerate() {
            let material = &scene.materials[part.material];
            for &node in &nodes_of_model[part.model] {
                let water = scene.nodes[node].surface == Surface::Water;
                let has_holes = !water && (material.blended || material.alpha_cutoff.is_some());
                placements.push(Placement { node, part: index, has_holes, water, sphere: Vec4::ZERO });
                let kind = if water {
                    1.0
                } else if scene.nodes[node].marks.wets() {
                    0.0
                } else {
                    -1.0
                };
                placed.push(Instance { material: part.material as u32, kind, ..Instance::default() });
            }
        }
        let device = commands.device();
        let scenery = Self {
            vertices: Buffer::new(device, "demo/vertices", vertices.len())?,
            corners: Buffer::new(device, "demo/triangles", 3 * triangles.len())?,
            instances: Buffer::new(device, "demo/instances", placed.len())?,
            materials: Materials::upload(commands, scene, &quality.budget())?,
            parts,
            placements,
            placed,
            draws_water: false,
        };
        commands.write(&scenery.vertices, 0, &vertices);
        commands.write(&scenery.corners, 0, triangles.as_flattened());
        Ok(scenery)
    }

    /// Puts every instance in this frame's eye space. The subtraction is in double precision.
    pub(super) fn place(&mut self, commands: &mut Commands<'_>, shot: &Shot<'_>, frame: u32) {
        self.draws_water = shot.draws_water;
        let eye_from_world = DAffine3::from_translation(-shot.eye.position);
        for (placement, instance) in self.placements.iter_mut().zip(&mut self.placed) {
            let part = &self.parts[placement.part];
            let eye_from_part = eye_from_world
                * shot.nodes[placement.node].world_from_model
                * DAffine3::from_translation(part.centre.as_dvec3());
            let now = DMat4::from(eye_from_part).as_mat4();
            instance.previous_eye_from_model = if frame == 0 { now } else { instance.eye_from_model };
            instance.eye_from_model = now;
            placement.sphere = now.w_axis.with_w(part.radius * greatest_stretch(now));
        }
        commands.write(&self.instances, 0, &self.placed);
    }

    /// The instances whose spheres reach inside the four sides of a view.
    pub(super) fn cull(&self, clip_from_eye: Mat4) -> Draws {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_eye.row(row));
        let sides = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        let mut draws = Draws::default();
        for (index, Placement { part, has_holes, water, sphere, .. }) in (0..).zip(&self.placements) {
            if (self.draws_water || !water) && sides.iter().all(|side| side.dot(sphere.with_w(1.0)) >= -sphere.w) {
                let triangles = self.parts[*part].triangles.clone();
                let list = if *has_holes { &mut draws.cutout } else { &mut draws.solid };
                match list.last_mut() {
                    Some(last) if last.triangles == triangles && last.instances.end == index => last.instances.end += 1,
                    _ => list.push(Draw { triangles, instances: index..index + 1 }),
                }
            }
        }
        draws
    }

    pub(super) fn corners(&self) -> &Buffer<u32> {
        &self.corners
    }

    pub(super) fn geometry(&self) -> geometry::Resources<'_> {
        geometry::Resources { vertices: &self.vertices, instances: &self.instances }
    }

    pub(super) fn materials(&self) -> materials::Resources<'_> {
        self.materials.resources()
    }
}

/// An upper bound on how far a transform lengthens any vector, by Gershgorin's circles. It is exact without shear.
fn greatest_stretch(transform: Mat4) -> f32 {
    let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
    let row_sum = |axis: &Vec4| axes.iter().map(|other| axis.dot(*other).abs()).sum();
    axes.iter().map(row_sum).fold(0.0, f32::max).sqrt()
}

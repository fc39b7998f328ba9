//! A scene on the GPU, and the draws that a view of it needs.

use glam::{DAffine3, DMat4, Mat4, Vec2, Vec4};
use pluvia_assets::{Material, Node, Scene, Surface};
use pluvia_gpu::{Buffer, Commands, Draw, Result};
use pluvia_shaders::demo::geometry::{self, Instance, Vertex};
use pluvia_shaders::demo::materials;

use super::bending::Bending;
use super::geometry::{Geometry, Part};
use super::materials::Materials;
use super::{Quality, Shot};

/// The brightest base colour of an outline's ink.
const INK: f32 = 0.1;

/// A scene's geometry and materials. Its nodes may move and bend.
pub struct Scenery {
    vertices: Buffer<Vertex>,
    other_uvs: Buffer<Vec2>,
    corners: Buffer<u32>,
    instances: Buffer<Instance>,
    materials: Materials,
    parts: Vec<Part>,
    bending: Vec<Bending>,
    /// Sorted by part, so that neighbours share a draw.
    placements: Vec<Placement>,
    /// What `instances` holds.
    placed: Vec<Instance>,
}

struct Placement {
    node: usize,
    part: usize,
    bends: bool,
    has_holes: bool,
    /// Whether the camera sees through its back faces.
    single_sided: bool,
    /// Whether light passes through them too.
    single_sided_shadow: bool,
    /// Pluvia draws it, and only where it can reach.
    water: bool,
    /// It is round all that is lit, so it casts no shadow.
    backdrop: bool,
    /// The centre in eye space, then the radius.
    sphere: Vec4,
}

#[derive(Clone, Copy)]
pub(super) enum Viewer {
    Camera,
    Light,
}

/// What a view sees, by the shaders that it needs.
#[derive(Default)]
pub(super) struct Draws {
    pub solid: Vec<Draw>,
    /// For a light, these are among the cut-outs.
    pub single_sided: Vec<Draw>,
    pub cutout: Vec<Draw>,
}

impl Scenery {
    /// The scene's indices must be in range, as those of one that was loaded are.
    pub fn upload(commands: &mut Commands<'_>, scene: &Scene, quality: Quality) -> Result<Self> {
        // A model's rigid nodes share its vertices, and each node that bends has its own.
        let mut groups: Vec<_> = (0..scene.models.len()).map(|model| (model, vec![])).collect();
        for (index, node) in scene.nodes.iter().enumerate().filter(|(_, node)| !node.marks.is_hidden()) {
            match scene.deforms(node) {
                true => groups.push((node.model, vec![index])),
                false => groups[node.model].1.push(index),
            }
        }
        let (mut geometry, mut parts, mut bending) = (Geometry::default(), vec![], vec![]);
        let (mut placements, mut placed) = (vec![], vec![]);
        for (group, (model, nodes)) in groups.iter().enumerate().filter(|(_, (_, nodes))| !nodes.is_empty()) {
            for (index, primitive) in scene.models[*model].primitives.iter().enumerate() {
                let (material, bends) = (&scene.materials[primitive.material], group >= scene.models.len());
                let (part, order) = geometry.add(primitive, material);
                for &node in nodes {
                    placements.push(Placement { bends, ..Placement::new(scene, node, parts.len(), material) });
                    placed.push(Instance { kind: kind(&scene.nodes[node]), ..part.instance });
                }
                bending.extend(bends.then(|| Bending { node: nodes[0], primitive: index, part: parts.len(), order }));
                parts.push(part);
            }
        }
        let (device, Geometry { vertices, triangles, other_uvs }) = (commands.device(), geometry);
        let scenery = Self {
            vertices: Buffer::new(device, "demo/vertices", vertices.len())?,
            other_uvs: Buffer::new(device, "demo/other uvs", other_uvs.len())?,
            corners: Buffer::new(device, "demo/triangles", 3 * triangles.len())?,
            instances: Buffer::new(device, "demo/instances", placed.len())?,
            materials: Materials::upload(commands, scene, &quality.budget())?,
            parts,
            bending,
            placements,
            placed,
        };
        commands.write(&scenery.vertices, 0, &vertices);
        commands.write(&scenery.other_uvs, 0, &other_uvs);
        commands.write(&scenery.corners, 0, triangles.as_flattened());
        Ok(scenery)
    }

    /// Puts every instance in this frame's eye space. The subtraction is in double precision.
    pub(super) fn place(&mut self, commands: &mut Commands<'_>, shot: &Shot<'_>, frame: u32) {
        if frame == 0 || shot.scene.is_animated() {
            for bending in &self.bending {
                let (part, vertices) = (&mut self.parts[bending.part], bending.vertices(shot.scene));
                part.radius = vertices.iter().map(|vertex| vertex.position.length()).fold(0.0, f32::max);
                commands.write(&self.vertices, part.triangles.start as usize, &vertices);
            }
        }
        let eye_from_world = DAffine3::from_translation(-shot.eye.position);
        for (placement, instance) in self.placements.iter_mut().zip(&mut self.placed) {
            let (part, world_from_model) =
                (&self.parts[placement.part], shot.scene.nodes[placement.node].world_from_model);
            let world_from_part = match placement.bends {
                true => DAffine3::from_translation(world_from_model.translation),
                false => world_from_model * DAffine3::from_translation(part.centre.as_dvec3()),
            };
            let now = DMat4::from(eye_from_world * world_from_part).as_mat4();
            instance.previous_eye_from_model = if frame == 0 { now } else { instance.eye_from_model };
            instance.eye_from_model = now;
            let front = if world_from_model.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
            instance.facing = front * f32::from(placement.single_sided);
            instance.shadow_facing = front * f32::from(placement.single_sided_shadow);
            placement.sphere = now.w_axis.with_w(part.radius * greatest_stretch(now));
        }
        commands.write(&self.instances, 0, &self.placed);
    }

    /// The instances whose spheres reach inside the four sides of a view.
    pub(super) fn cull(&self, clip_from_eye: Mat4, viewer: Viewer) -> Draws {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_eye.row(row));
        let sides = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        let mut draws = Draws::default();
        for (index, placement @ Placement { part, water, sphere, .. }) in (0..).zip(&self.placements) {
            if !water && sides.iter().all(|side| side.dot(sphere.with_w(1.0)) >= -sphere.w) {
                let triangles = self.parts[*part].triangles.clone();
                let list = match viewer {
                    Viewer::Light if placement.backdrop => continue,
                    _ if placement.has_holes => &mut draws.cutout,
                    Viewer::Light if placement.single_sided_shadow => &mut draws.cutout,
                    Viewer::Camera if placement.single_sided => &mut draws.single_sided,
                    _ => &mut draws.solid,
                };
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
        geometry::Resources { vertices: &self.vertices, instances: &self.instances, other_uvs: &self.other_uvs }
    }

    pub(super) fn materials(&self) -> materials::Resources<'_> {
        self.materials.resources()
    }
}

impl Placement {
    fn new(scene: &Scene, node: usize, part: usize, material: &Material) -> Self {
        let water = scene.nodes[node].surface == Surface::Water;
        let has_holes = material.blended || material.transmissive || material.alpha_cutoff.is_some();
        let single_sided = !material.double_sided;
        // A ceiling of one side keeps out the sun as it does the rain. An outline hull or a painted sky must not: each
        // faces inwards, round something that is meant to be lit.
        let is_drawn_on = material.unlit || material.base_colour.truncate().max_element() <= INK;
        let single_sided_shadow = single_sided && (is_drawn_on || !scene.nodes[node].marks.blocks());
        let backdrop = scene.nodes[node].marks.is_backdrop();
        Self {
            node,
            part,
            backdrop,
            bends: false,
            has_holes,
            single_sided,
            single_sided_shadow,
            water,
            sphere: Vec4::ZERO,
        }
    }
}

/// As [`Instance::kind`].
fn kind(node: &Node) -> f32 {
    if node.marks.wets() { 0.0 } else { -1.0 }
}

/// An upper bound on how far a transform lengthens any vector, by Gershgorin's circles. It is exact without shear.
fn greatest_stretch(transform: Mat4) -> f32 {
    let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
    let row_sum = |axis: &Vec4| axes.iter().map(|other| axis.dot(*other).abs()).sum();
    axes.iter().map(row_sum).fold(0.0, f32::max).sqrt()
}

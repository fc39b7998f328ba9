//! A scene's geometry on the GPU, and frustum culling into draw lists.

use glam::{DAffine3, DMat4, Mat4, Vec2, Vec4};
use pluvia_assets::{Material, Scene, Surface};
use pluvia_gpu::{Buffer, Commands, Draw, Result};
use pluvia_shaders::demo::geometry::{self, Instance, Vertex};
use pluvia_shaders::demo::materials::{self, CLEAR_GLASS};

use super::geometry::{Geometry, Submesh};
use super::materials::Materials;
use super::skinning::DeformedMesh;
use super::{FrameInputs, Quality};

/// A single-sided material this dark is taken to be an inverted-hull outline.
const OUTLINE_COLOUR: f32 = 0.1;

/// A scene's geometry and materials. Its nodes may move and deform.
pub struct GpuScene {
    vertices: Buffer<Vertex>,
    other_uvs: Buffer<Vec2>,
    /// The index buffer.
    pub(super) corners: Buffer<u32>,
    instances: Buffer<Instance>,
    materials: Materials,
    submeshes: Vec<Submesh>,
    deformed: Vec<DeformedMesh>,
    /// Sorted by submesh, so that neighbours share an instanced draw.
    placements: Vec<Placement>,
    /// The CPU's copy of `instances`.
    placed: Vec<Instance>,
}

struct Placement {
    node: usize,
    submesh: usize,
    deforms: bool,
    has_holes: bool,
    /// Whether it is glass that rain beads on.
    is_beaded: bool,
    /// Whether it is so clear too that the beads' pass can draw it, with no lighting.
    is_clear: bool,
    /// Whether the camera culls its back faces.
    single_sided: bool,
    /// Whether shadow maps cull them too.
    single_sided_shadow: bool,
    /// Water is left for Pluvia to draw.
    water: bool,
    /// A backdrop, such as a sky box, surrounds the scene, so it casts no shadow.
    backdrop: bool,
    /// The bounding sphere: its centre in eye space, then its radius.
    sphere: Vec4,
}

#[derive(Clone, Copy)]
pub(super) enum Viewer {
    /// With whether clear glass is left to the beads' pass.
    Camera(bool),
    Light,
    /// The camera, seeing only the glass that gets wet, from both sides.
    Beads,
}

/// A view's draws, grouped by the shaders that they need.
#[derive(Default)]
pub(super) struct Draws {
    pub solid: Vec<Draw>,
    /// Empty for a shadow map, which draws these with the cut-outs.
    pub single_sided: Vec<Draw>,
    pub cutout: Vec<Draw>,
}

impl GpuScene {
    /// The scene's indices must be in range, as those of one that was loaded are.
    pub fn upload(commands: &mut Commands<'_>, scene: &Scene, quality: Quality) -> Result<Self> {
        // A model's rigid nodes share its vertices, and each node that deforms has its own.
        let mut groups: Vec<_> = (0..scene.models.len()).map(|model| (model, vec![])).collect();
        for (index, node) in scene.nodes.iter().enumerate().filter(|(_, node)| !node.marks.is_hidden()) {
            match scene.deforms(node) {
                true => groups.push((node.model, vec![index])),
                false => groups[node.model].1.push(index),
            }
        }
        let (mut geometry, mut submeshes, mut deformed) = (Geometry::default(), vec![], vec![]);
        let (mut placements, mut placed) = (vec![], vec![]);
        for (group, (model, nodes)) in groups.iter().enumerate().filter(|(_, (_, nodes))| !nodes.is_empty()) {
            for (index, primitive) in scene.models[*model].primitives.iter().enumerate() {
                let (material, deforms) = (&scene.materials[primitive.material], group >= scene.models.len());
                let (submesh, order) = geometry.add(primitive, material);
                for &node in nodes {
                    placements.push(Placement { deforms, ..Placement::new(scene, node, submeshes.len(), material) });
                    let kind = if scene.nodes[node].marks.wets() { 0.0 } else { -1.0 };
                    placed.push(Instance { kind, ..submesh.instance });
                }
                let mesh = DeformedMesh { node: nodes[0], primitive: index, submesh: submeshes.len(), order };
                deformed.extend(deforms.then_some(mesh));
                submeshes.push(submesh);
            }
        }
        let (device, Geometry { vertices, triangles, other_uvs }) = (commands.device(), geometry);
        let gpu_scene = Self {
            vertices: Buffer::new(device, "demo/vertices", vertices.len())?,
            other_uvs: Buffer::new(device, "demo/other uvs", other_uvs.len())?,
            corners: Buffer::new(device, "demo/triangles", 3 * triangles.len())?,
            instances: Buffer::new(device, "demo/instances", placed.len())?,
            materials: Materials::upload(commands, scene, &quality.budget())?,
            submeshes,
            deformed,
            placements,
            placed,
        };
        commands.write(&gpu_scene.vertices, 0, &vertices);
        commands.write(&gpu_scene.other_uvs, 0, &other_uvs);
        commands.write(&gpu_scene.corners, 0, triangles.as_flattened());
        Ok(gpu_scene)
    }

    /// Uploads every instance's transform to eye space. The camera's position is subtracted in double precision.
    pub(super) fn place(&mut self, commands: &mut Commands<'_>, inputs: &FrameInputs<'_>, frame: u32) {
        if frame == 0 || inputs.scene.is_animated() {
            for deformed in &self.deformed {
                let (submesh, vertices) = (&mut self.submeshes[deformed.submesh], deformed.vertices(inputs.scene));
                submesh.radius = vertices.iter().map(|vertex| vertex.position.length()).fold(0.0, f32::max);
                commands.write(&self.vertices, submesh.triangles.start as usize, &vertices);
            }
        }
        let eye_from_world = DAffine3::from_translation(-inputs.eye.position);
        for (placement, instance) in self.placements.iter_mut().zip(&mut self.placed) {
            let (submesh, world_from_model) =
                (&self.submeshes[placement.submesh], inputs.scene.nodes[placement.node].world_from_model);
            let world_from_submesh = match placement.deforms {
                true => DAffine3::from_translation(world_from_model.translation),
                false => world_from_model * DAffine3::from_translation(submesh.centre.as_dvec3()),
            };
            let now = DMat4::from(eye_from_world * world_from_submesh).as_mat4();
            instance.previous_eye_from_model = if frame == 0 { now } else { instance.eye_from_model };
            instance.eye_from_model = now;
            let front = if world_from_model.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
            instance.facing = front * f32::from(placement.single_sided);
            instance.shadow_facing = front * f32::from(placement.single_sided_shadow);
            placement.sphere = now.w_axis.with_w(submesh.radius * max_scale(now));
        }
        commands.write(&self.instances, 0, &self.placed);
    }

    /// Culls the instances' bounding spheres against the four side planes of a frustum.
    pub(super) fn cull(&self, clip_from_eye: Mat4, viewer: Viewer) -> Draws {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_eye.row(row));
        let sides = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        let mut draws = Draws::default();
        for (index, placement @ Placement { submesh, water, sphere, .. }) in (0..).zip(&self.placements) {
            if !water && sides.iter().all(|side| side.dot(sphere.with_w(1.0)) >= -sphere.w) {
                let triangles = self.submeshes[*submesh].triangles.clone();
                let list = match viewer {
                    Viewer::Beads if placement.is_beaded => &mut draws.solid,
                    Viewer::Beads => continue,
                    Viewer::Camera(true) if placement.is_clear => continue,
                    Viewer::Light if placement.backdrop => continue,
                    _ if placement.has_holes => &mut draws.cutout,
                    Viewer::Light if placement.single_sided_shadow => &mut draws.cutout,
                    Viewer::Camera(_) if placement.single_sided => &mut draws.single_sided,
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

    pub(super) fn geometry(&self) -> geometry::Resources<'_> {
        geometry::Resources { vertices: &self.vertices, instances: &self.instances, other_uvs: &self.other_uvs }
    }

    pub(super) fn materials(&self) -> materials::Resources<'_> {
        self.materials.resources()
    }
}

impl Placement {
    fn new(scene: &Scene, node: usize, submesh: usize, material: &Material) -> Self {
        let water = scene.nodes[node].surface == Surface::Water;
        let has_holes = material.blended || material.transmissive || material.alpha_cutoff.is_some();
        // A blended material with a texture of holes is a decal or a leaf.
        let is_glass = material.transmissive || material.blended && material.alpha_texture().is_none();
        let is_beaded = is_glass && scene.nodes[node].marks.wets();
        let is_clear = is_beaded && material.blended && material.base_colour.w <= CLEAR_GLASS;
        let single_sided = !material.double_sided;
        // A single-sided ceiling must block the sun, as it does the rain. An outline hull or a painted sky must not:
        // each faces inwards, around something that is meant to be lit.
        let is_drawn_on = material.unlit || material.base_colour.truncate().max_element() <= OUTLINE_COLOUR;
        let single_sided_shadow = single_sided && (is_drawn_on || !scene.nodes[node].marks.blocks());
        let backdrop = scene.nodes[node].marks.is_backdrop();
        let (deforms, sphere) = (false, Vec4::ZERO);
        Self {
            node,
            submesh,
            backdrop,
            deforms,
            has_holes,
            is_beaded,
            is_clear,
            single_sided,
            single_sided_shadow,
            water,
            sphere,
        }
    }
}

/// An upper bound on how far a transform lengthens any vector, by Gershgorin's circles. It is exact without shear.
fn max_scale(transform: Mat4) -> f32 {
    let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
    let row_sum = |axis: &Vec4| axes.iter().map(|other| axis.dot(*other).abs()).sum();
    axes.iter().map(row_sum).fold(0.0, f32::max).sqrt()
}

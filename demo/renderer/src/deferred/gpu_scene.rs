//! A scene's geometry on the GPU, and frustum culling into draw lists.

use glam::{DAffine3, DMat4, Mat4, Vec2, Vec3, Vec4};
use pluvia_assets::{Material, Node, Scene, Surface};
use pluvia_gpu::{Buffer, Commands, Draw, Result};
use pluvia_shaders::demo::geometry::{self, Instance, Vertex};
use pluvia_shaders::demo::materials;

use super::geometry::{Geometry, Submesh};
use super::materials::Materials;
use super::skinning::DeformedMesh;
use super::transparency::Transparency;
use super::{FrameInputs, Quality};

/// A single-sided material this dark is taken to be an inverted-hull outline.
const OUTLINE_COLOUR: f32 = 0.1;
/// A mesh of up to this radius, in metres, that is round a lamp is taken to be its bulb.
const BULB_RADIUS: f32 = 0.15;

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
    /// The model of each node.
    models: Vec<usize>,
    /// The bounding spheres, before and after, of what has moved in this frame. They are in eye space.
    pub(super) moved: Vec<Vec4>,
}

struct Placement {
    node: usize,
    submesh: usize,
    deforms: bool,
    transparency: Transparency,
    glows: bool,
    /// Whether the camera culls its back faces.
    single_sided: bool,
    /// Whether shadow maps cull them too.
    single_sided_shadow: bool,
    /// A collision proxy is not drawn, and water is left for Pluvia to draw.
    is_drawn: bool,
    /// A backdrop, such as a sky box, surrounds the scene, so it casts no shadow.
    backdrop: bool,
    /// The bounding sphere: its centre in eye space, then its radius.
    sphere: Vec4,
    world_from_model: DAffine3,
}

#[derive(Clone, Copy)]
pub(super) enum Viewer {
    /// The camera, seeing what is opaque.
    Camera,
    /// The camera, seeing the glass.
    Glass,
    /// The sun or the sky.
    Light,
    /// A lamp: its place in eye space, then its range.
    Lamp(Vec4),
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
        for (index, node) in scene.nodes.iter().enumerate() {
            match scene.deforms(node) {
                true => groups.push((node.model, vec![index])),
                false => groups[node.model].1.push(index),
            }
        }
        let (mut geometry, mut submeshes, mut deformed) = (Geometry::default(), vec![], vec![]);
        let (mut placements, mut placed) = (vec![], vec![]);
        let materials = Materials::upload(commands, scene, &quality.budget())?;
        for (group, (model, nodes)) in groups.iter().enumerate().filter(|(_, (_, nodes))| !nodes.is_empty()) {
            for (index, primitive) in scene.models[*model].primitives.iter().enumerate() {
                let (material, deforms) = (&scene.materials[primitive.material], group >= scene.models.len());
                let (submesh, order) = geometry.add(primitive, material);
                for &node in nodes {
                    let transparency = materials.transparency[primitive.material];
                    placements.push(Placement::new(node, submeshes.len(), deforms, transparency));
                    placed.push(submesh.instance);
                }
                let mesh = DeformedMesh { node: nodes[0], primitive: index, submesh: submeshes.len(), order };
                deformed.extend(deforms.then_some(mesh));
                submeshes.push(submesh);
            }
        }
        let (device, Geometry { vertices, triangles, other_uvs }) = (commands.device(), geometry);
        let mut gpu_scene = Self {
            vertices: Buffer::new(device, "demo/vertices", vertices.len())?,
            other_uvs: Buffer::new(device, "demo/other uvs", other_uvs.len())?,
            corners: Buffer::new(device, "demo/triangles", 3 * triangles.len())?,
            instances: Buffer::new(device, "demo/instances", placed.len())?,
            models: scene.nodes.iter().map(|node| node.model).collect(),
            moved: Vec::new(),
            materials,
            submeshes,
            deformed,
            placements,
            placed,
        };
        commands.write(&gpu_scene.vertices, 0, &vertices);
        commands.write(&gpu_scene.other_uvs, 0, &other_uvs);
        commands.write(&gpu_scene.corners, 0, triangles.as_flattened());
        gpu_scene.take_marks(scene);
        Ok(gpu_scene)
    }

    /// Whether a scene still has the nodes that were uploaded.
    pub fn fits(&self, scene: &Scene) -> bool {
        scene.nodes.iter().map(|node| &node.model).eq(&self.models)
    }

    /// Follows a change to the marks of a scene that [fits](Self::fits).
    pub fn take_marks(&mut self, scene: &Scene) {
        for (placement, instance) in self.placements.iter_mut().zip(&mut self.placed) {
            let node = &scene.nodes[placement.node];
            placement.take_marks(node, &scene.materials[instance.material as usize]);
            instance.kind = if node.marks.wets() { 0.0 } else { -1.0 };
        }
    }

    /// Chooses, by node and by material, what [`Renderer::outline`](super::Renderer::outline) shows.
    pub fn select(&mut self, is_selected: impl Fn(usize, usize) -> bool) {
        for (placement, instance) in self.placements.iter().zip(&mut self.placed) {
            instance.is_selected = is_selected(placement.node, instance.material as usize).into();
        }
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
        let (eye_from_world, is_animated) =
            (DAffine3::from_translation(-inputs.eye.position), inputs.scene.is_animated());
        self.moved.clear();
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
            let before = std::mem::replace(&mut placement.world_from_model, world_from_model);
            if before != world_from_model || (placement.deforms && is_animated) {
                let travel = (before.translation - world_from_model.translation).as_vec3();
                self.moved.extend([placement.sphere, placement.sphere + travel.extend(0.0)]);
            }
        }
        commands.write(&self.instances, 0, &self.placed);
    }

    /// Lists what a viewer sees in a frustum.
    pub(super) fn cull(&self, clip_from_eye: Mat4, viewer: Viewer) -> Draws {
        let (in_frustum, mut draws) = (frustum_test(clip_from_eye), Draws::default());
        for (index, placement @ Placement { submesh, transparency, sphere, .. }) in (0..).zip(&self.placements) {
            if placement.is_drawn && in_frustum(*sphere) {
                let triangles = self.submeshes[*submesh].triangles.clone();
                let list = match viewer {
                    Viewer::Glass if transparency.has_glass() => &mut draws.cutout,
                    Viewer::Glass => continue,
                    Viewer::Camera if *transparency == Transparency::Glass => continue,
                    Viewer::Light | Viewer::Lamp(_) if placement.backdrop => continue,
                    Viewer::Lamp(lamp) if !placement.can_shade(lamp) => continue,
                    Viewer::Lamp(_) if placement.glows => &mut draws.cutout,
                    _ if *transparency != Transparency::Opaque => &mut draws.cutout,
                    Viewer::Light | Viewer::Lamp(_) if placement.single_sided_shadow => &mut draws.cutout,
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

    pub(super) fn geometry(&self) -> geometry::Resources<'_> {
        geometry::Resources { vertices: &self.vertices, instances: &self.instances, other_uvs: &self.other_uvs }
    }

    pub(super) fn materials(&self) -> materials::Resources<'_> {
        self.materials.resources()
    }
}

impl Placement {
    fn new(node: usize, submesh: usize, deforms: bool, transparency: Transparency) -> Self {
        let (glows, single_sided, single_sided_shadow, is_drawn, backdrop, sphere, world_from_model) =
            Default::default();
        Self {
            node,
            submesh,
            deforms,
            transparency,
            glows,
            single_sided,
            single_sided_shadow,
            is_drawn,
            backdrop,
            sphere,
            world_from_model,
        }
    }

    fn take_marks(&mut self, node: &Node, material: &Material) {
        (self.is_drawn, self.backdrop) =
            (node.surface != Surface::Water && !node.marks.is_hidden(), node.marks.is_backdrop());
        // Solid glass refracts once, at its front.
        self.single_sided = !material.double_sided || (material.transmissive && material.thickness > 0.0);
        // A single-sided ceiling must block the sun, as it does the rain. An outline hull or a painted sky must not:
        // each faces inwards, around something that is meant to be lit.
        let is_drawn_on = material.unlit || material.base_colour.truncate().max_element() <= OUTLINE_COLOUR;
        self.single_sided_shadow = self.single_sided && (is_drawn_on || !node.marks.blocks());
        self.glows = material.emissive != Vec3::ZERO;
    }

    /// Whether it is within a lamp's range, and is not its bulb.
    fn can_shade(&self, lamp: Vec4) -> bool {
        let metres = self.sphere.truncate().distance(lamp.truncate());
        metres < self.sphere.w + lamp.w && !(self.sphere.w < BULB_RADIUS && metres < self.sphere.w)
    }
}

/// A test of spheres, each a centre and then a radius, against the four side planes of a frustum.
pub(super) fn frustum_test(clip_from_eye: Mat4) -> impl Fn(Vec4) -> bool {
    let [x, y, w] = [0, 1, 3].map(|row| clip_from_eye.row(row));
    let sides = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
    move |sphere| sides.iter().all(|side| side.dot(sphere.with_w(1.0)) >= -sphere.w)
}

/// An upper bound on how far a transform lengthens any vector, by Gershgorin's circles. It is exact without shear.
fn max_scale(transform: Mat4) -> f32 {
    let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
    let row_sum = |axis: &Vec4| axes.iter().map(|other| axis.dot(*other).abs()).sum();
    axes.iter().map(row_sum).fold(0.0, f32::max).sqrt()
}

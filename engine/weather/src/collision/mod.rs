//! What the weather collides with. This layer turns the host's meshes into a [`CollisionScene`].
//!
//! | Module | What it keeps |
//! |---|---|
//! | [`sources`] | Every placed mesh: its triangles and its BVH, which decide each hit |
//! | [`tiers`] | The meshes' baked signed distance fields, in an atlas for each resolution |
//! | [`aquarium`] | Those fields composited into one that follows the view |
//! | [`masks`] | Top-down height maps of roofs, water and ground |
//! | [`enclosures`] | The insides of vehicles, and the basins that water cannot reach |
//!
//! The aquarium and the masks only prove that a way is clear, which saves tracing it. They change what a step costs,
//! and never whether a drop is stopped.

pub mod aquarium;
mod cover_volumes;
pub mod enclosures;
mod masks;
mod probe;
mod shared;
pub mod sources;
pub mod tiers;

use pluvia_gpu::{Buffer, Commands, Device, Image, Uniform};
use pluvia_shaders::collision::aquarium::grid::Grid;
use pluvia_shaders::collision::for_hosts::{
    PLUVIA_COLLIDE_BUFFERS, PLUVIA_COLLIDE_IMAGES, PLUVIA_COLLIDE_VERSION, PluviaCollision,
};
use pluvia_shaders::collision::masks::heights::Windows;
use pluvia_shaders::collision::{trace, wave_heights};

pub use cover_volumes::{CoverVolume, CoverVolumes};
pub use probe::{Probe, Probes};
pub use shared::{Colliders, SharedCollision};

use aquarium::{Aquarium, Instances};
use enclosures::Enclosures;
use masks::Masks;
use sources::{GeometryHeap, Placement};

use crate::frame::{RainBounds, Result, Settings, StepContext, Viewpoint, rows};

/// Distance field, height masks and triangles, as one argument. Shaders get it by including `collision/scene.glsl`.
pub type CollisionScene<'a> = pluvia_shaders::collision::scene::Resources<'a>;

/// The uniform blocks that a [`CollisionScene`] borrows.
pub struct SceneUniforms<'frame> {
    windows: Uniform<'frame, Windows>,
    grid: Uniform<'frame, Grid>,
}

/// One view's collision structures, which follow it.
pub struct Collision {
    pub placement: Placement,
    pub instances: Instances,
    pub masks: Masks,
    pub aquarium: Aquarium,
    pub enclosures: Enclosures,
    viewpoint: Viewpoint,
    /// What a host's shaders read beside the scene itself.
    host_blocks: (Buffer<PluviaCollision>, Buffer<Grid>),
}

impl Collision {
    pub fn new(device: &Device, settings: &Settings) -> Result<Self> {
        Ok(Self {
            placement: Placement::new(device)?,
            instances: Instances::new(device)?,
            masks: Masks::new(device, settings)?,
            aquarium: Aquarium::new(device, &settings.aquarium)?,
            enclosures: Enclosures::new(device)?,
            viewpoint: Viewpoint::default(),
            host_blocks: (Buffer::new(device, "sources/host's space", 1)?, Buffer::new(device, "aquarium/grid", 1)?),
        })
    }

    /// Begins a step: moves with the view, and recreates any structure whose settings have changed.
    pub fn follow(&mut self, device: &Device, viewpoint: Viewpoint, settings: &Settings) -> Result<()> {
        if !self.masks.is_made_for(settings) {
            self.masks = Masks::new(device, settings)?;
        }
        if !self.aquarium.is_made_for(&settings.aquarium) {
            self.aquarium = Aquarium::new(device, &settings.aquarium)?;
        }
        self.viewpoint = viewpoint;
        self.aquarium.follow(&viewpoint);
        Ok(())
    }

    /// Plans what to rebuild, and uploads the plan. `has_cover` turns on vehicles' hulls, which a cover map needs, and
    /// `is_probed` the parts of the roof masks that collision can do without.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        shared: &mut SharedCollision<'_>,
        has_cover: bool,
        is_probed: bool,
    ) -> Result<()> {
        let rain = RainBounds::around(&context.viewpoint, context.settings).envelope(context.viewpoint.origin);
        self.placement.upload_scene(commands, rain);
        self.instances.upload(commands, shared.tiers, &mut self.aquarium)?;
        self.masks.upload(commands, context, &self.placement, is_probed, &mut shared.binds)?;
        self.aquarium.upload(commands);
        let map = context.space.scene_from_host(self.viewpoint.origin);
        let [scene_from_world, world_from_scene] = [map, map.inverse()].map(|map| rows(map.as_affine3a()));
        let version = PLUVIA_COLLIDE_VERSION;
        let space = PluviaCollision { scene_from_world, world_from_scene, version, ..Default::default() };
        commands.write(&self.host_blocks.0, 0, &[space]);
        commands.write(&self.host_blocks.1, 0, &[self.aquarium.grid()]);
        self.enclosures.upload(commands, context, &self.placement, shared.cover_volumes, has_cover)
    }

    pub fn uniforms<'frame>(&self, commands: &mut Commands<'frame>) -> SceneUniforms<'frame> {
        let windows = commands.uniform(&self.masks.windows(&self.viewpoint));
        SceneUniforms { windows, grid: commands.uniform(&self.aquarium.grid()) }
    }

    pub fn draw_masks_and_hulls(&self, commands: &mut Commands<'_>, scene: CollisionScene<'_>) {
        self.masks.draw(commands, scene.trace.geometry);
        self.enclosures.draw(commands, scene.trace.geometry, scene.trace.bvh);
    }

    /// Lists the aquarium's bricks that are out of date, and the fields that are near each.
    pub fn bin_bricks(
        &self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        shared: &SharedCollision<'_>,
        scene: CollisionScene<'_>,
    ) {
        self.aquarium.bin(commands, context, self.instances.table(shared.tiers), scene.heights);
    }

    pub fn composite_bricks(&self, commands: &mut Commands<'_>, shared: &SharedCollision<'_>) {
        self.aquarium.composite(commands, self.instances.table(shared.tiers));
    }

    /// The scene to collide with. `wave_heights` displace the water sources from where their triangles lie.
    pub fn scene<'a>(
        &'a self,
        shared: &SharedCollision<'a>,
        uniforms: &'a SceneUniforms<'a>,
        wave_heights: wave_heights::Resources<'a>,
    ) -> CollisionScene<'a> {
        CollisionScene {
            field: self.aquarium.field(&uniforms.grid),
            heights: self.masks.heights(&uniforms.windows),
            trace: trace::Resources {
                geometry: self.placement.geometry(shared.heap),
                bvh: self.placement.bvh(shared.heap),
                dry: self.enclosures.dry(),
                wave_heights,
            },
        }
    }

    /// The bindings of `include/collide.glsl`: the buffers and then the images, each in the order of their numbers here.
    pub fn for_hosts(
        &self,
        heap: &GeometryHeap,
        waves: wave_heights::Resources<'_>,
    ) -> ([Buffer<u32>; PLUVIA_COLLIDE_BUFFERS as usize], [Image; PLUVIA_COLLIDE_IMAGES as usize]) {
        let ((space, grid), geometry, bvh) =
            (&self.host_blocks, self.placement.geometry(heap), self.placement.bvh(heap));
        let uniform = grid.as_uniform();
        let field = self.aquarium.field(&uniform);
        let buffers = [
            space.words(),
            geometry.triangles.words(),
            geometry.sources.words(),
            bvh.mesh_nodes.words(),
            bvh.source_nodes.words(),
            bvh.scene.words(),
            grid.words(),
            field.bricks.words(),
            bvh.source_leaves.words(),
            waves.wave_window.words(),
            self.enclosures.dry().enclosures.words(),
        ];
        (buffers, [field.field.clone(), waves.wave_map.clone()])
    }

    pub fn download(&mut self, commands: &mut Commands<'_>, context: &StepContext<'_>) {
        self.masks.download(commands, context.progress);
        self.aquarium.download(commands);
    }
}

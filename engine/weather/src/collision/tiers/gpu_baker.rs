//! Bakes signed distance fields in a compute shader, a slice in each step.

use glam::{Affine3A, IVec3};
use half::f16;
use pluvia_assets::{Aabb, BakeJob, BvhNode, Field, Layout};
use pluvia_gpu::{Buffer, Commands, Device, Readback};
use pluvia_shaders::collision::tiers::bake::{self, BoxNode, COUNT_BITS, Corners, DipoleNode, SIDE};

use crate::frame::{Result, rows};

/// The cost of uploading a byte, as a share of the cost of baking a voxel.
const VOXELS_A_BYTE: f32 = 0.125;

/// A cell's geometry as the shader takes it. A worker thread builds it.
pub struct Job {
    bounds: Aabb,
    constants: bake::Constants,
    surface: Vec<BoxNode>,
    solids: Vec<BoxNode>,
    dipoles: Vec<DipoleNode>,
    triangles: Vec<Corners>,
}

impl Job {
    pub fn new(layout: &Layout, cell: IVec3) -> Self {
        let BakeJob { surface, solids, dipoles, triangles, mesh_from_voxels, .. } = layout.job(cell);
        let items = |first: u32, count: u32| if count > 0 { first << COUNT_BITS | count } else { 0 };
        let boxed = |&BvhNode { bounds, skip, first, count }| BoxNode {
            low: bounds.min,
            high: bounds.max,
            skip,
            items: items(first, count),
        };
        let dipoles = dipoles.iter().map(|node| DipoleNode {
            centre: node.centre,
            far_squared: node.far_squared,
            moment: node.moment,
            skip: node.skip,
            items: items(node.first, node.count),
            ..DipoleNode::default()
        });
        let constants = bake::Constants {
            mesh_from_voxels: rows(Affine3A::from_mat3(mesh_from_voxels)),
            resolution: layout.resolution(),
            surface_nodes: surface.len() as u32,
            solid_nodes: solids.len() as u32,
            voxel: layout.voxel(),
            band: BakeJob::BAND,
            ..Default::default()
        };
        Self {
            bounds: layout.cell_bounds(cell),
            constants,
            surface: surface.iter().map(boxed).collect(),
            solids: solids.iter().map(boxed).collect(),
            dipoles: dipoles.collect(),
            triangles: triangles.iter().map(|&[a, b, c]| Corners { a, b, c, ..Corners::default() }).collect(),
        }
    }

    /// Whether the device's buffers can hold it.
    pub fn fits(&self, most_bytes: usize) -> bool {
        [size_of_val(&self.surface[..]), size_of_val(&self.dipoles[..]), size_of_val(&self.triangles[..])]
            .iter()
            .all(|&bytes| bytes <= most_bytes)
    }
}

/// An array that is uploaded over several steps.
struct Upload<T> {
    buffer: Buffer<T>,
    values: Vec<T>,
    sent: usize,
}

impl<T: bytemuck::Pod> Upload<T> {
    fn new(device: &Device, values: Vec<T>) -> Result<Self> {
        Ok(Self { buffer: Buffer::new(device, "bake/geometry", values.len())?, values, sent: 0 })
    }

    /// Uploads as much as `budget` allows, deducts the cost, and returns whether the upload is complete.
    fn send(&mut self, commands: &mut Commands<'_>, budget: &mut f32) -> bool {
        let cost = size_of::<T>() as f32 * VOXELS_A_BYTE;
        let count = (self.values.len() - self.sent).min((*budget / cost).ceil() as usize);
        commands.write(&self.buffer, self.sent, &self.values[self.sent..][..count]);
        (self.sent, *budget) = (self.sent + count, *budget - count as f32 * cost);
        self.sent == self.values.len()
    }
}

struct Baking<Tag> {
    tag: Tag,
    bounds: Aabb,
    constants: bake::Constants,
    surface: Upload<BoxNode>,
    solids: Upload<BoxNode>,
    dipoles: Upload<DipoleNode>,
    triangles: Upload<Corners>,
    halves: Buffer<u32>,
}

/// Bakes one job at a time. It holds GPU memory only while it has work.
pub struct GpuBaker<Tag> {
    baking: Option<Baking<Tag>>,
    readback: Readback<u32, (Tag, Aabb, u32)>,
    awaited: usize,
}

impl<Tag> Default for GpuBaker<Tag> {
    fn default() -> Self {
        Self { baking: None, readback: Readback::new("bake/fields"), awaited: 0 }
    }
}

impl<Tag> GpuBaker<Tag> {
    /// Spends about `budget` voxels' worth of time on uploading and baking, taking jobs from `next` as it needs them.
    pub fn work(
        &mut self,
        commands: &mut Commands<'_>,
        mut budget: f32,
        mut next: impl FnMut() -> Option<(Tag, Job)>,
    ) -> Result<()> {
        while budget > 0.0 {
            let started = || next().map(|(tag, job)| Baking::new(commands.device(), tag, job)).transpose();
            let Some(mut baking) = self.baking.take().map_or_else(started, |baking| Ok(Some(baking)))? else { break };
            if baking.advance(commands, &mut budget) {
                let Baking { tag, bounds, constants, halves, .. } = baking;
                self.readback.request(commands, &halves, halves.capacity(), (tag, bounds, constants.resolution));
                self.awaited += 1;
            } else {
                self.baking = Some(baking);
            }
        }
        Ok(())
    }

    /// Passes each field that has been read back to `receive`.
    pub fn receive(&mut self, mut receive: impl FnMut(Tag, pluvia_assets::Result<Field>)) {
        self.readback.receive(|(tag, bounds, resolution), words| {
            receive(tag, Field::new(resolution, bounds, bytemuck::cast_slice::<_, f16>(words).to_vec()));
            self.awaited -= 1;
        });
        if self.awaited == 0 && self.baking.is_none() {
            self.readback.forget();
        }
    }
}

impl<Tag> Baking<Tag> {
    fn new(device: &Device, tag: Tag, job: Job) -> Result<Self> {
        Ok(Self {
            tag,
            bounds: job.bounds,
            constants: job.constants,
            surface: Upload::new(device, job.surface)?,
            solids: Upload::new(device, job.solids)?,
            dipoles: Upload::new(device, job.dipoles)?,
            triangles: Upload::new(device, job.triangles)?,
            halves: Buffer::new(device, "bake/field", job.constants.resolution.pow(3) as usize / 2)?,
        })
    }

    /// Uploads and bakes as much as `budget` allows. Returns whether the last layer is baked.
    fn advance(&mut self, commands: &mut Commands<'_>, budget: &mut f32) -> bool {
        let Self { constants, surface, solids, dipoles, triangles, halves, .. } = self;
        let sent = surface.send(commands, budget)
            && solids.send(commands, budget)
            && dipoles.send(commands, budget)
            && triangles.send(commands, budget);
        if !sent || *budget <= 0.0 {
            return false;
        }
        let (side, layer) = (constants.resolution, constants.resolution.pow(2) as f32);
        let layers = (*budget / layer).min((side - constants.first_layer) as f32).max(1.0) as u32;
        let layers = layers.next_multiple_of(SIDE);
        let (surface, solids, dipoles, triangles) =
            (&surface.buffer, &solids.buffer, &dipoles.buffer, &triangles.buffer);
        commands
            .pass(bake::Bindings { surface, solids, dipoles, triangles, halves })
            .constants(*constants)
            .dispatch_groups([side, side, layers].map(|voxels| voxels / SIDE));
        (constants.first_layer, *budget) = (constants.first_layer + layers, *budget - layers as f32 * layer);
        constants.first_layer == side
    }
}

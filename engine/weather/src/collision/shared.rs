//! The part of collision that all of a world's views share: the sources, their triangles and their baked fields.

use pluvia_gpu::{Commands, Device, SparseBinds};
use smallvec::SmallVec;

use super::Collision;
use super::cover_volumes::CoverVolumes;
use super::sources::{Deformers, GeometryHeap, HostVertices, Sources};
use super::tiers::{BakeQueue, Tiers};
use crate::frame::stats::TierStats;
use crate::frame::{Result, Settings};

/// All that a world has been given to collide with.
pub struct Colliders {
    pub sources: Sources,
    pub cover_volumes: CoverVolumes,
    /// Whether the next step uploads every mesh, whatever the budget.
    pub uploads_all: bool,
    bake_queue: BakeQueue,
    /// Made on first use.
    on_gpu: Option<OnGpu>,
}

struct OnGpu {
    heap: GeometryHeap,
    deformers: Deformers,
    tiers: Tiers,
}

impl OnGpu {
    fn keep<'a>(slot: &'a mut Option<Self>, device: &Device) -> Result<&'a mut Self> {
        match slot {
            Some(on_gpu) => Ok(on_gpu),
            none => {
                let (heap, deformers) = (GeometryHeap::new(device)?, Deformers::new(device)?);
                Ok(none.insert(Self { heap, deformers, tiers: Tiers::new(device)? }))
            }
        }
    }
}

/// The [`Colliders`] as each view sees them during a step.
pub struct SharedCollision<'a> {
    pub heap: &'a GeometryHeap,
    pub tiers: &'a Tiers,
    pub cover_volumes: &'a CoverVolumes,
    /// The sparse pages that the views' masks ask for.
    pub binds: SparseBinds,
}

impl Colliders {
    pub fn new(settings: &Settings, bake_queue: BakeQueue) -> Self {
        let sources = Sources::new(settings.aquarium.voxel_size);
        Self { sources, cover_volumes: CoverVolumes::default(), bake_queue, uploads_all: false, on_gpu: None }
    }

    /// Uploads the sources that changed, places them in every view, and streams in the fields that the views are near.
    pub fn begin_step<'v>(
        &mut self,
        commands: &mut Commands<'_>,
        views: impl Iterator<Item = &'v mut Collision>,
        settings: &Settings,
        wait_for_bakes: bool,
    ) -> Result<SharedCollision<'_>> {
        let OnGpu { heap, deformers, tiers } = OnGpu::keep(&mut self.on_gpu, commands.device())?;
        let mut views: SmallVec<[_; 8]> = views.collect();
        self.sources.begin_step();
        let eyes: SmallVec<[_; 8]> = views.iter().map(|view| view.viewpoint.eye).collect();
        let is_loading = std::mem::take(&mut self.uploads_all) || wait_for_bakes;
        let budget = if is_loading { usize::MAX } else { settings.collision.upload_budget as usize };
        heap.update(commands, &mut self.sources, &eyes, budget)?;
        deformers.update(commands, &mut self.sources, heap)?;
        let settings = &settings.tiers;
        let mut needs_ranking = tiers.is_out_of_date(settings, views.len());
        for view in &mut views {
            view.placement.update(commands, &self.sources, (heap, deformers), view.viewpoint.origin)?;
            needs_ranking |= view.instances.gather(&view.placement, &mut view.aquarium);
        }
        tiers.bake(commands, &self.bake_queue, settings, wait_for_bakes)?;
        if needs_ranking {
            for Collision { instances, viewpoint, .. } in views.iter_mut().map(|view| &mut **view) {
                instances.request_fields(
                    viewpoint.in_scene(viewpoint.eye),
                    settings.max_instances,
                    &mut tiers.requests,
                );
            }
            tiers.rank(commands, settings, views.len(), &self.bake_queue)?;
        }
        tiers.upload(commands, &self.bake_queue, wait_for_bakes);
        Ok(SharedCollision { heap, tiers, cover_volumes: &self.cover_volumes, binds: SparseBinds::default() })
    }

    /// Copies deforming sources' positions out of the host's buffers, for the next step.
    pub fn gather_vertices(&mut self, commands: &mut Commands<'_>, vertices: &[HostVertices<'_>]) -> Result<()> {
        OnGpu::keep(&mut self.on_gpu, commands.device())?.deformers.gather(commands, &mut self.sources, vertices)
    }

    pub fn heap(&self) -> Option<&GeometryHeap> {
        self.on_gpu.as_ref().map(|on_gpu| &on_gpu.heap)
    }

    pub fn has_gathered_vertices(&self) -> bool {
        self.on_gpu.as_ref().is_some_and(|on_gpu| on_gpu.deformers.has_gathered())
    }

    /// How many triangles are still to be uploaded.
    pub fn upload_backlog(&self) -> usize {
        self.on_gpu.as_ref().map_or(0, |on_gpu| on_gpu.heap.backlog())
    }

    pub fn end_step(&mut self) {
        self.sources.end_step();
        self.bake_queue.dispose(&mut self.sources.departed);
    }

    pub fn discard_gpu_state(&mut self) {
        self.on_gpu = None;
        self.sources.forget_gathered_vertices();
        self.bake_queue.use_gpu(None);
    }

    pub fn tier_stats(&self) -> Vec<TierStats> {
        self.on_gpu.as_ref().map_or_else(Tiers::empty_stats, |on_gpu| on_gpu.tiers.stats()).to_vec()
    }
}

//! A cover map that is drawn once, saved, and played back.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use glam::{DAffine3, UVec4, Vec3, Vec3Swizzles};
use pluvia_assets::{Aabb, CoverFile, Scene, SourcePlan, Surface};
use pluvia_gpu::{Device, Readback};

use super::CoverVolume;
use super::cover::{median_slant, shower};
use crate::error::require;
use crate::scene::source;
use crate::sources::Sources;
use crate::{Error, Result, Runner, Settings, Step, Tracking, World, WorldOptions};

/// Metres between columns, until a map has its most.
const SPACING: f32 = 0.25;
/// The map reaches this many metres past what shelters and its rain shadow.
const MARGIN: f32 = 8.0;
/// A map fits winds that are within this many metres a second of its own.
const WIND_TOLERANCE: f32 = 0.5;

/// Where rain reaches in a scene whose roofs stand still, in one wind. Name its file in `cover.file` to play it.
#[derive(Clone, Debug)]
pub struct BakedCover(pub(crate) Arc<CoverFile>);

impl BakedCover {
    /// Draws the map of all in a scene that no animation moves, with the real-time passes. Its columns are 25 cm
    /// apart, or farther where it is over 250 m across; ground that reaches beyond all else is not counted in that.
    pub fn bake(device: &Device, scene: &Scene, settings: &Settings) -> Result<Self> {
        let options = WorldOptions { worker_threads: Some(0), ..WorldOptions::default() };
        let (mut world, mut runner) = (World::new(device, options)?, Runner::new(device)?);
        let (mut left_out, [mut sheltering, mut all]) = (Sources::new(1.0), [Aabb::EMPTY; 2]);
        let (plans, poses) = (scene.plan_sources()?, poses(scene));
        let origin = plans.first().and_then(|plan| plan.world_from_mesh(scene)).unwrap_or_default().translation;
        let mut include = |bounds: Aabb, place: DAffine3, shelters: bool| {
            let bounds = bounds.transformed((DAffine3::from_translation(-origin) * place).as_affine3a());
            (all, sheltering) = (all.union(bounds), if shelters { sheltering.union(bounds) } else { sheltering });
        };
        for plan in &plans {
            let source = source(plan, scene)?.without_field();
            if poses.iter().any(|posed| moves(plan, scene, posed)) {
                left_out.add(source)?;
            } else {
                world.add_source(source)?;
                include(
                    plan.mesh.bounds(),
                    plan.world_from_mesh(scene).unwrap_or_default(),
                    plan.surface == Surface::Solid,
                );
            }
        }
        for volume in CoverVolume::all_of(scene)?.into_iter().filter(|volume| volume.blocks_rain) {
            world.add_cover_volume(volume)?;
            include(Aabb::new(Vec3::splat(-0.5), Vec3::splat(0.5)), volume.world_from_box, true);
        }
        let bounds = if sheltering.is_empty() { all } else { sheltering };
        require(!bounds.is_empty(), "the scene", "has nothing that stands still and stops rain")?;

        // Small drops and gusts carry it about twice as far as the median drop does.
        let (shower, height) = (shower(settings), bounds.max.y - all.min.y);
        let lee = -2.0 * height * median_slant(&shower).extend(0.0).xzy();
        let bounds = bounds.union(Aabb::new(bounds.min + lee, bounds.max + lee)).grown(MARGIN + height * shower.spread);
        let (mut surveying, width) = (settings.clone(), bounds.size().xz().max_element());
        let cover = &mut surveying.cover;
        require(width < 90_000.0, "the scene", "is over 90 km across, which is too large for a baked cover")?;
        cover.near_resolution = ((width / SPACING) as u32 + 16).next_multiple_of(8).min(CoverFile::MOST_COLUMNS);
        cover.near_distance = (cover.near_resolution as f32 * SPACING).max(width * 1.02);
        (cover.far_distance, cover.file, surveying.wet.enabled) = (0.0, None, true);
        (surveying.drops.density, surveying.drops.rate, surveying.aquarium.resolution) = (0.0, 0.0, 32);
        world.set_settings(surveying)?;
        let view = world.add_view();
        world.track(view, Tracking::new(origin + bounds.centre().as_dvec3(), Vec3::ZERO))?;
        world.wet_inputs(view)?;
        // It is drawn again if it has more floors than there was room for.
        while {
            runner.simulate(&mut world, Step::new(0.0))?;
            runner.finish()?;
            world.stats(view)?.wet.tiles_drawn > 0
        } {}

        let (sources, lost) =
            (world.sources.fingerprints().map(|found| found.0).collect(), || pluvia_gpu::Error::DeviceLost("a bake"));
        let (wet, mut readback) = (world.view(view)?.wet().ok_or_else(lost)?, Readback::new("wet/bake"));
        runner.draw(|commands| {
            readback.request(commands, &wet.state.copies[wet.half()], wet.state.first_hull(), ());
            commands.status()
        })?;
        runner.finish()?;
        let (near, mut file) = (&wet.cover.windows[0], CoverFile::default());
        file.entries = packed_columns(&readback.take().ok_or_else(lost)?, near.entries());
        (file.resolution, file.spacing, file.first_tile) =
            ((near.entries().len() as u32 / 2).isqrt(), near.spacing, near.first);
        (file.datum, file.wind, file.edge) = (wet.cover.datum, settings.rain.wind.xz(), settings.cover.edge);
        (file.sources, file.left_out) = (sources, left_out.fingerprints().map(|found| found.0).collect());
        Ok(Self(file.into()))
    }

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(CoverFile::load(path)?.into()))
    }

    /// Writes a file, which appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(self.0.save(path)?)
    }

    /// Its columns along a side, and the metres between them.
    pub fn grid(&self) -> (u32, f64) {
        (self.0.resolution, self.0.spacing)
    }

    /// As [`World::stale_cover`], for a scene and with no device.
    pub fn staleness(&self, scene: &Scene, settings: &Settings) -> Result<Option<&'static str>> {
        let mut sources = Sources::new(1.0);
        let planned = scene.plan_sources()?.into_iter().map(|plan| Ok(source(&plan, scene)?.without_field()));
        for source in
            planned.chain(CoverVolume::all_of(scene)?.iter().filter_map(CoverVolume::source).map(Ok::<_, Error>))
        {
            sources.add(source?)?;
        }
        Ok(self.mismatch(&sources, settings))
    }

    pub(crate) fn mismatch(&self, sources: &Sources, settings: &Settings) -> Option<&'static str> {
        let present: HashSet<_> = sources.fingerprints().map(|found| found.0).collect();
        let known: HashSet<_> = self.0.sources.iter().chain(&self.0.left_out).collect();
        if !self.0.sources.iter().all(|source| present.contains(source)) {
            Some("something that it was baked from has moved, changed or gone")
        } else if sources.fingerprints().any(|(source, has_moved)| !has_moved && !known.contains(&source)) {
            Some("something has been added since it was baked")
        } else if settings.rain.wind.xz().distance(self.0.wind) > WIND_TOLERANCE {
            Some("it was baked for another wind")
        } else if settings.cover.edge != self.0.edge {
            Some("it was baked with another cover.edge")
        } else {
            None
        }
    }
}

/// The top floors at `tops` in the state, and then their lower floors, with none of the pool's gaps.
fn packed_columns(state: &[UVec4], tops: Range<u32>) -> Vec<UVec4> {
    let mut packed = state[tops.start as usize..tops.end as usize].to_vec();
    for top in tops.clone().step_by(2) {
        let (mut entry, mut upper) = (top, (top - tops.start) as usize);
        while state[entry as usize].y != 0 {
            entry = entry.wrapping_add(state[entry as usize].y);
            packed[upper].y = (packed.len() - upper) as u32;
            upper = packed.len();
            packed.extend(&state[entry as usize..][..2]);
        }
    }
    packed
}

/// The scene at times spread over its longest clip.
fn poses(scene: &Scene) -> Vec<Scene> {
    let longest = scene.clips.iter().map(|clip| clip.seconds()).fold(0.0, f64::max);
    let pose = |number: u32| {
        let mut posed = scene.clone();
        posed.pose(longest * (f64::from(number) * 0.618_034).fract());
        posed
    };
    (1..=if scene.is_animated() { 5 } else { 0 }).map(pose).collect()
}

fn moves(plan: &SourcePlan, scene: &Scene, posed: &Scene) -> bool {
    plan.world_from_mesh(scene) != plan.world_from_mesh(posed)
}

/// The file that a world plays.
pub struct Playback {
    path: PathBuf,
    modified: Option<SystemTime>,
    pub cover: BakedCover,
    /// Whether a step has compared it with the sources.
    pub checked: bool,
}

impl Playback {
    /// Keeps the file that is open, if it is still the one that is named and has not been written since.
    pub fn open(path: Option<&Path>, open: Option<&Self>) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let modified = path.metadata().and_then(|file| file.modified()).ok();
        let open = open
            .filter(|open| open.path == path && (modified.is_none() || open.modified == modified))
            .map(|open| Ok((open.cover.clone(), open.checked)));
        let (cover, checked) = open.unwrap_or_else(|| BakedCover::load(path).map(|cover| (cover, false)))?;
        Ok(Some(Self { path: path.into(), modified, cover, checked }))
    }
}

//! Bakes a scene's cover map, by running a world of its own.

use glam::{DAffine3, Vec3, Vec3Swizzles};
use pluvia_assets::{Aabb, CoverFile, Scene, SourcePlan, Surface};
use pluvia_gpu::{Device, Readback};

use super::scene::{follow, source};
use super::{Runner, World, WorldOptions};
use crate::collision::CoverVolume;
use crate::collision::sources::Sources;
use crate::frame::{Error, Result, Settings, Step, Tracking, ViewFeatures, require};
use crate::sim::surface::{BakedCover, median_slant, shower};

/// Metres between columns, unless the map would then exceed its greatest resolution.
const SPACING: f32 = 0.25;
/// The map's margin in metres, round the sheltering geometry and its rain shadow.
const MARGIN: f32 = 8.0;
/// The greatest `cover.tiles_per_step`.
const MOST_TILES_A_STEP: u32 = 32_768;

impl BakedCover {
    /// Bakes the cover map of every source in `scene` that no animation moves, with the real-time passes. Its columns
    /// are 25 cm apart, or farther if it is over 500 m across, or the device's largest buffer is too small. Ground that
    /// reaches past everything else does not widen it.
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
                let id = world.add_source(source)?;
                follow(&mut world, id, plan, scene)?;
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

        // Small drops and gusts carry the rain shadow about twice as far downwind as the median drop does.
        let (shower, height) = (shower(settings), bounds.max.y - all.min.y);
        let lee = -2.0 * height * median_slant(&shower).extend(0.0).xzy();
        let bounds = bounds.union(Aabb::new(bounds.min + lee, bounds.max + lee)).grown(MARGIN + height * shower.spread);
        let (mut surveying, width) = (settings.clone(), bounds.size().xz().max_element());
        let cover = &mut surveying.cover;
        require(width < 90_000.0, "the scene", "is over 90 km across, which is too large for a baked cover")?;
        cover.near_resolution = ((width / SPACING) as u32 + 16).next_multiple_of(8).min(most_columns(device));
        cover.near_distance = (cover.near_resolution as f32 * SPACING).max(width * 1.02);
        cover.tiles_per_step = (cover.near_resolution / 8).pow(2).min(MOST_TILES_A_STEP);
        (cover.far_distance, cover.file, surveying.wet.enabled) = (0.0, None, true);
        surveying.flow.enabled = false;
        (surveying.drops.density, surveying.drops.rate, surveying.aquarium.resolution) = (0.0, 0.0, 32);
        surveying.quality = crate::frame::settings::Quality::High;
        world.set_settings(surveying)?;
        let view = world.add_view();
        world.set_features(view, ViewFeatures { wetness: true, ..ViewFeatures::RAIN_ONLY })?;
        world.track(view, Tracking::new(origin + bounds.centre().as_dvec3(), Vec3::ZERO))?;
        // Step until no tile is drawn: the map is drawn again whenever its pool of floors had to grow.
        while {
            runner.simulate(&mut world, Step::new(0.0))?;
            runner.finish()?;
            world.stats(view)?.wet.tiles_drawn > 0
        } {}

        let lost = || pluvia_gpu::Error::DeviceLost("a bake");
        let surfaces = world.view(view)?.simulation.as_ref().and_then(|sim| sim.surfaces.as_ref()).ok_or_else(lost)?;
        let mut readback = Readback::new("surface/bake");
        runner.draw(|commands| {
            surfaces.request_map(commands, &mut readback);
            commands.status()
        })?;
        runner.finish()?;
        let mut file = surfaces.cover_file(&readback.take().ok_or_else(lost)?, settings);
        [file.sources, file.left_out] =
            [&world.colliders.sources, &left_out].map(|sources| sources.fingerprints().map(|found| found.0).collect());
        Ok(Self(file.into()))
    }

    /// Why this map does not fit `scene` and `settings`, if it does not. It is [`World::stale_cover`] with no device.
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
}

/// The most columns along a side for which the device's largest buffer holds two floors in each.
fn most_columns(device: &Device) -> u32 {
    let columns = device.capabilities().limits.max_storage_buffer_range / (4 * size_of::<glam::UVec4>() as u32);
    (columns.isqrt() / 8 * 8).min(CoverFile::MOST_COLUMNS)
}

/// The scene posed at several times spread over its longest animation clip.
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
    plan.world_from_mesh(scene) != plan.world_from_mesh(posed) || plan.pose(scene) != plan.pose(posed)
}

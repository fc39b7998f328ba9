//! Keeps a world's sources where an animated scene has them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;
use pluvia_assets::{DeformingMesh, Fields, Layout, Mesh, Scene, SourceOutline, SourcePlan, Surface};

use super::World;
use crate::collision::CoverVolume;
use crate::collision::sources::{Source, Sources};
use crate::frame::{CoverVolumeId, DrainId, Error, Result, Settings, SourceId, VolumeId};
use crate::render::Looks;
use crate::render::volumes::Volume;
use crate::sim::precipitation::species::SPECIES;
use crate::sim::surface::{Drain, WaterMaps};

/// The sources that stand for a [`Scene`] in a [`World`].
///
/// ```no_run
/// # fn play(world: &mut pluvia::World, mut scene: pluvia_assets::Scene, seconds: f64) -> pluvia::Result<()> {
/// let sources = pluvia::SceneSources::add(world, &scene)?;
///
/// // Before each step, with the time at its end:
/// scene.pose(seconds);
/// sources.follow(world, &scene)?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct SceneSources {
    plans: Vec<SourcePlan>,
    ids: Vec<SourceId>,
    covers: Vec<CoverVolumeId>,
    drains: Vec<DrainId>,
    volumes: Vec<VolumeId>,
}

impl SceneSources {
    /// Adds all of [`Scene::plan_sources`] in the scene's present pose, its cover volumes and drains, and its smoke and
    /// fire; or after an error none.
    pub fn add(world: &mut World, scene: &Scene) -> Result<Self> {
        let (plans, covers, volumes) = (scene.plan_sources()?, CoverVolume::all_of(scene)?, Volume::all_of(scene)?);
        let drains = Drain::all_of(scene)?;
        let ids = world.add_sources(plans.iter().map(|plan| source(plan, scene)).collect::<Result<Vec<_>>>()?)?;
        let mut added = Self { plans, ids, covers: Vec::new(), drains: Vec::new(), volumes: Vec::new() };
        let outcome = (|| {
            added.follow(world, scene)?;
            covers.into_iter().try_for_each(|cover| world.add_cover_volume(cover).map(|id| added.covers.push(id)))?;
            drains.into_iter().try_for_each(|drain| world.add_drain(drain).map(|id| added.drains.push(id)))?;
            volumes.into_iter().try_for_each(|volume| world.add_volume(volume).map(|id| added.volumes.push(id)))
        })();
        match outcome {
            Ok(()) => Ok(added),
            Err(error) => added.remove(world).and(Err(error)),
        }
    }

    /// Takes them all out of the world.
    pub fn remove(self, world: &mut World) -> Result<()> {
        let covers = self.covers.iter().try_for_each(|&cover| world.remove_cover_volume(cover));
        let drains = self.drains.iter().try_for_each(|&drain| world.remove_drain(drain));
        let volumes = self.volumes.iter().try_for_each(|&volume| world.remove_volume(volume));
        world.remove_sources(&self.ids).and(covers).and(drains).and(volumes)
    }

    /// Its smoke and fire, in the order of its file.
    pub fn volumes(&self) -> &[VolumeId] {
        &self.volumes
    }

    /// Gives each of a scene's sources, in their order, the fields that a world with these settings would bake for it, so
    /// that a tool can bake them ahead. It needs no device. Sources that share a layout get the same pointer, each with its
    /// own `world_from_layout`.
    pub fn layouts<'a>(
        scene: &'a Scene,
        settings: &Settings,
    ) -> impl FnMut(&SourceOutline) -> Result<Option<(Arc<Layout>, DAffine3)>> + use<'a> {
        let (mut sources, mut known) = (Sources::new(settings.aquarium.voxel_size), HashMap::new());
        move |outline| {
            let source = Source::new(outline.mesh.clone(), outline.world_from_mesh(scene).ok_or(LOST)?);
            let id = sources.add(with_fields(source, outline.fields))?;
            let record = sources.get(id).ok_or(Error::UnknownSource(id))?;
            let (layout, before) = (record.fields.layout(), known.len());
            let key = (outline.mesh.hash(), layout.map(std::ptr::from_ref));
            let shared = known.entry(key).or_insert_with(|| layout.cloned().map(Arc::new)).clone();
            let place = record.pose * DAffine3::from_mat3(record.fields.stretch().inverse());
            // The first of each kind stays, for later ones to share with. Any more would only take memory.
            if known.len() == before {
                sources.remove(id)?;
            }
            sources.end_step();
            Ok(shared.map(|layout| (layout, place)))
        }
    }

    /// The mesh and the place of each of a scene's cover volumes that blocks rain, after its number among them all.
    pub fn cover_meshes(scene: &Scene) -> Result<Vec<(usize, Arc<Mesh>, DAffine3)>> {
        let (mut sources, mut meshes) = (Sources::new(1.0), Vec::new());
        for (number, cover) in (1..).zip(CoverVolume::all_of(scene)?) {
            let id = cover.source().map(|source| sources.add(source)).transpose()?;
            let record = id.and_then(|id| sources.get(id));
            meshes.extend(record.and_then(|record| Some((number, record.shape.clone()?.1, record.pose))));
        }
        Ok(meshes)
    }

    /// Moves and poses each source as the scene now has it, whether [`Scene::pose`] or the host put it there.
    pub fn follow(&self, world: &mut World, scene: &Scene) -> Result<()> {
        self.plans.iter().zip(&self.ids).try_for_each(|(plan, &id)| follow(world, id, plan, scene))
    }

    /// The sources, in the order of their [`plans`](Self::plans).
    pub fn ids(&self) -> &[SourceId] {
        &self.ids
    }

    /// What each source stands for.
    pub fn plans(&self) -> &[SourcePlan] {
        &self.plans
    }
}

impl Settings {
    /// The files that these settings name.
    pub fn files(&self) -> impl Iterator<Item = &std::path::Path> {
        let Self { cover, puddles, .. } = self;
        let others = [&cover.file, &puddles.wave_map, &puddles.second_wave_map, &puddles.caustic_map];
        let textures = SPECIES.iter().filter_map(|species| (species.appearance)(self).texture);
        textures.chain(others.into_iter().filter_map(Option::as_deref))
    }

    /// Reads the images that these settings name, as a world would, but with no device.
    pub fn check_images(&self) -> Result<()> {
        WaterMaps::load(self, &WaterMaps::default()).and(Looks::new(self, None)).map(drop)
    }
}

pub(crate) fn source(plan: &SourcePlan, scene: &Scene) -> Result<Source> {
    let (place, deforming) = (place(plan, scene)?, deforming(plan).cloned());
    let source = deforming
        .map_or_else(|| Source::new(plan.mesh.clone(), place), |mesh| Source::deforming(mesh, place))
        .surface(plan.surface)
        .gets_wet(plan.marks.wets())
        .floods(plan.marks.floods == Some(true))
        .stationary(plan.marks.stationary == Some(true));
    Ok(with_fields(scene.porosity(plan).into_iter().fold(source, Source::porosity), plan.fields))
}

/// Water cannot deform, so it keeps the pose in which it was planned.
fn deforming(plan: &SourcePlan) -> Option<&Arc<DeformingMesh>> {
    plan.deforming().filter(|_| plan.surface != Surface::Water)
}

pub(crate) fn follow(world: &mut World, id: SourceId, plan: &SourcePlan, scene: &Scene) -> Result<()> {
    world.move_source(id, place(plan, scene)?)?;
    deforming(plan).map_or(Ok(()), |_| world.pose_source(id, plan.pose(scene).ok_or(LOST)?))
}

fn with_fields(source: Source, fields: Fields) -> Source {
    match fields {
        Fields::None => source.without_field(),
        Fields::Whole { tier, padding } => source.padded_tier(tier, padding),
        _ => source,
    }
}

const LOST: Error = Error::Invalid { what: "the scene", fault: "has lost a node since it was added" };

fn place(plan: &SourcePlan, scene: &Scene) -> Result<DAffine3> {
    plan.world_from_mesh(scene).ok_or(LOST)
}

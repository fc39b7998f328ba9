//! Keeps a world's sources where an animated scene has them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;
use pluvia_assets::{DeformingMesh, Fields, Layout, Mesh, Scene, SourceOutline, SourcePlan, Surface};

use super::World;
use super::scene_tables::{AddedTables, SceneTables};
use crate::collision::CoverVolume;
use crate::collision::sources::{Source, Sources};
use crate::frame::{Error, Result, Settings, SourceId, VolumeId};
use crate::render::Looks;
use crate::sim::precipitation::species::SPECIES;
use crate::sim::surface::WaterMaps;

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
    /// Of each plan. It comes from the scene's materials, so a plan alone does not tell whether it has changed.
    porosities: Vec<Option<f32>>,
    tables: AddedTables,
}

impl SceneSources {
    /// Adds all of [`Scene::plan_sources`] in the scene's present pose, with its cover volumes, drains, fog banks, zones,
    /// smoke and fire; or after an error none. If it has weather keys, they replace the world's.
    pub fn add(world: &mut World, scene: &Scene) -> Result<Self> {
        let mut added =
            Self { plans: Vec::new(), ids: Vec::new(), porosities: Vec::new(), tables: AddedTables::default() };
        match added.update(world, scene) {
            Ok(()) => Ok(added),
            Err(error) => added.remove(world).and(Err(error)),
        }
    }

    /// Brings the world up to date with a scene that has been edited, or read again. Sources that are as they were stay,
    /// with their ids and their wetness.
    pub fn update(&mut self, world: &mut World, scene: &Scene) -> Result<()> {
        let (tables, plans) = (SceneTables::of(scene)?, scene.plan_sources()?);
        let porosities: Vec<_> = plans.iter().map(|plan| scene.porosity(plan)).collect();
        let mut old: HashMap<_, _> =
            self.plans.iter().enumerate().map(|(index, plan)| (plan.nodes[0], index)).collect();
        let traits =
            |plan: &SourcePlan| (plan.mesh.hash(), plan.surface, plan.fields, plan.marks, plan.deforming().is_some());
        let keep = |(plan, porosity): (&SourcePlan, &Option<f32>)| {
            let is_same =
                |&&index: &&usize| traits(&self.plans[index]) == traits(plan) && self.porosities[index] == *porosity;
            old.get(&plan.nodes[0]).filter(is_same).filter(|_| plan.deforming().is_none())?;
            old.remove(&plan.nodes[0]).map(|index| self.ids[index])
        };
        let kept: Vec<_> = plans.iter().zip(&porosities).map(keep).collect();
        let new = plans.iter().zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(plan, _)| source(plan, scene));
        let mut added = world.add_sources(new.collect::<Result<Vec<_>>>()?)?.into_iter();
        let mut gone: Vec<_> = old.into_values().map(|index| self.ids[index]).collect();
        gone.sort_unstable();
        self.ids = kept.into_iter().filter_map(|kept| kept.or_else(|| added.next())).collect();
        (self.plans, self.porosities) = (plans, porosities);
        world.remove_sources(&gone)?;
        self.follow(world, scene)?;
        self.tables.update(world, tables)
    }

    /// As [`update`](Self::update), if only the scene's file has changed, and none of its marks or models. It is quick
    /// enough for every frame.
    pub fn update_tables(&mut self, world: &mut World, scene: &Scene) -> Result<()> {
        self.tables.update(world, SceneTables::of(scene)?)
    }

    /// Checks every table of a scene's file, as [`add`](Self::add) would, but with no device.
    pub fn check(scene: &Scene) -> Result<()> {
        SceneTables::of(scene).map(drop)
    }

    /// Takes them all out of the world.
    pub fn remove(mut self, world: &mut World) -> Result<()> {
        world.remove_sources(&self.ids).and(self.tables.update(world, SceneTables::default()))
    }

    /// Its smoke and fire, in the order of its file.
    pub fn volumes(&self) -> &[VolumeId] {
        &self.tables.volumes.ids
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

//! Keeps a world's sources where an animated scene has them.

use glam::DAffine3;
use pluvia_assets::{Fields, Scene, SourcePlan};

use crate::{Error, Result, Source, SourceId, World};

/// The sources that stand for a [`Scene`] in a [`World`].
///
/// ```no_run
/// # fn play(world: &mut pluvia::World, mut scene: pluvia::assets::Scene, seconds: f64) -> pluvia::Result<()> {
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
}

impl SceneSources {
    /// Adds all of [`Scene::plan_sources`] in the scene's present pose, or after an error none.
    pub fn add(world: &mut World, scene: &Scene) -> Result<Self> {
        let plans = scene.plan_sources()?;
        let source = |plan: &SourcePlan| {
            let source = Source::new(plan.mesh.clone(), place(plan, scene)?).surface(plan.surface);
            Ok(match plan.fields {
                Fields::None => source.without_field(),
                _ => source,
            })
        };
        let ids = world.add_sources(plans.iter().map(source).collect::<Result<Vec<_>>>()?)?;
        Ok(Self { plans, ids })
    }

    /// Moves each source to where the scene now has it, whether [`Scene::pose`] or the host put it there.
    pub fn follow(&self, world: &mut World, scene: &Scene) -> Result<()> {
        self.plans.iter().zip(&self.ids).try_for_each(|(plan, &id)| world.move_source(id, place(plan, scene)?))
    }

    /// The sources, in the order of their [`plans`](Self::plans). [`World::remove_sources`] takes them.
    pub fn ids(&self) -> &[SourceId] {
        &self.ids
    }

    /// What each source stands for.
    pub fn plans(&self) -> &[SourcePlan] {
        &self.plans
    }
}

fn place(plan: &SourcePlan, scene: &Scene) -> Result<DAffine3> {
    plan.world_from_mesh(scene).ok_or(Error::Invalid { what: "the scene", fault: "has lost a node since it was added" })
}

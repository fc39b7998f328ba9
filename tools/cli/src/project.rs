//! A scene with its sources laid out as a world would lay them out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, IVec3, Vec3};
use pluvia::assets::internal::{FieldCache, Layout, NodePaths};
use pluvia::assets::{Aabb, Scene, SourcePlan};
use pluvia::{SceneSources, Settings};

use crate::options::ProjectOptions;
use crate::tree::under;

pub type Fingerprint = [u8; 32];

/// Cells are counted up to this for one layout. A vast terrain is only ever baked where a view is.
pub const MOST_CELLS: usize = 4096;

pub struct Project {
    pub path: PathBuf,
    pub scene: Scene,
    pub settings: Settings,
    pub paths: NodePaths,
    pub sources: Vec<Source>,
    pub cache: FieldCache,
}

pub struct Source {
    pub path: String,
    pub plan: SourcePlan,
    pub field: Option<Laid>,
}

pub struct Laid {
    pub layout: Layout,
    pub fingerprint: Fingerprint,
    pub world_from_layout: DAffine3,
}

/// A box round a point in the world, as its centre and half its side.
pub type Region = Option<(DVec3, f32)>;

impl Laid {
    pub fn cells(&self, region: Region) -> impl Iterator<Item = IVec3> {
        let region = region.map_or(Aabb::new(Vec3::MIN, Vec3::MAX), |(centre, radius)| {
            let centre = self.world_from_layout.inverse().transform_point3(centre).as_vec3();
            Aabb::new(centre, centre).grown(radius)
        });
        self.layout.each_cell(region).filter(move |&cell| self.layout.cell_bounds(cell).overlaps(region))
    }

    pub fn is_vast(&self) -> bool {
        self.layout.is_cut() && self.cells(None).nth(MOST_CELLS - 1).is_some()
    }

    /// The bytes of one cell in an atlas.
    pub fn cell_bytes(&self) -> u64 {
        2 * u64::from(self.layout.resolution()).pow(3)
    }
}

impl Project {
    pub fn open(path: &Path, scene: Scene, options: &ProjectOptions) -> Result<Self> {
        let folder = options.cache.required_folder(&scene)?;
        let (settings, paths) = (options.settings.read_over(&scene)?, NodePaths::new(&scene.tree));
        let named = || path.display().to_string();
        pluvia::CoverVolume::all_of(&scene)?;
        pluvia::Volume::all_of(&scene)?;
        let plans = scene.plan_sources().with_context(named)?;
        let layouts = SceneSources::layouts(&scene, &plans, &settings).with_context(named)?;
        let source = |(plan, layout): (SourcePlan, Option<(Layout, DAffine3)>)| Source {
            path: plan.branch.map_or_else(|| plan.name.clone(), |branch| paths.path(branch)),
            field: layout.map(|(layout, world_from_layout)| Laid {
                fingerprint: layout.fingerprint(),
                layout,
                world_from_layout,
            }),
            plan,
        };
        let sources = plans.into_iter().zip(layouts).map(source).collect();
        Ok(Self { path: path.into(), scene, settings, paths, sources, cache: FieldCache::new(folder) })
    }

    /// The sources at or under the nodes that `patterns` select, and those that own such a node; with no pattern, all.
    pub fn chosen(&self, patterns: &[String]) -> Result<Vec<&Source>> {
        let within = under(&self.scene, &self.paths, patterns)?;
        let is_chosen =
            |&node: &usize| self.scene.nodes[node].branch.map_or(patterns.is_empty(), |branch| within[branch]);
        Ok(self.sources.iter().filter(|source| source.plan.nodes.iter().any(is_chosen)).collect())
    }
}

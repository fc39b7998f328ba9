//! A loaded scene, with its sources' distance fields laid out as a `World` would lay them out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, IVec3, Vec3};
use pluvia::{SceneSources, Settings};
use pluvia_assets::{Aabb, FieldCache, Layout, NodePaths, Scene, SourceOutline};
use pluvia_frontend::{CacheOptions, SettingsOptions};

use crate::tree::under;

pub type Fingerprint = [u8; 32];

/// Cells are counted up to this for one layout. A vast terrain is only ever baked where a view is.
pub const MOST_CELLS: usize = 4096;

#[derive(clap::Args, Clone, Default)]
pub struct ProjectOptions {
    #[command(flatten)]
    pub settings: SettingsOptions,
    #[command(flatten)]
    pub cache: CacheOptions,
}

pub struct Project {
    pub path: PathBuf,
    pub scene: Scene,
    pub settings: Settings,
    pub paths: NodePaths,
    pub sources: Vec<Source>,
    pub cache: FieldCache,
}

/// One source. A scene may have millions, so instances share their layout.
pub struct Source {
    pub outline: SourceOutline,
    pub field: Option<Arc<SharedLayout>>,
    pub world_from_layout: DAffine3,
}

pub struct SharedLayout {
    pub layout: Layout,
    pub fingerprint: Fingerprint,
    /// The number of its cells, counted up to [`MOST_CELLS`].
    pub cells: usize,
}

/// A box round a point in the world, as its centre and half its side.
pub type Region = Option<(DVec3, f32)>;

pub const EVERYWHERE: Aabb = Aabb::new(Vec3::MIN, Vec3::MAX);

impl Source {
    pub fn all_of(scene: &Scene, settings: &Settings) -> Result<Vec<Self>> {
        let (outlines, mut lay_out) = (scene.outline_sources()?, SceneSources::layouts(scene, settings));
        let (mut sources, mut shared) = (Vec::with_capacity(outlines.len()), HashMap::new());
        for outline in outlines {
            let (layout, place) = lay_out(&outline)?.unzip();
            let field = layout.map(|layout| {
                let field = || Arc::new(SharedLayout::new(Layout::clone(&layout)));
                Arc::clone(shared.entry(Arc::as_ptr(&layout)).or_insert_with(field))
            });
            sources.push(Self { outline, field, world_from_layout: place.unwrap_or_default() });
        }
        Ok(sources)
    }

    /// The cells of its field that are in a region, or else all of them.
    pub fn cells(&self, region: Region) -> impl Iterator<Item = IVec3> {
        let region = region.map_or(EVERYWHERE, |(centre, radius)| {
            let centre = self.world_from_layout.inverse().transform_point3(centre).as_vec3();
            Aabb::new(centre, centre).grown(radius)
        });
        self.field.iter().flat_map(move |field| {
            field.layout.each_cell(region).filter(move |&cell| field.layout.cell_bounds(cell).overlaps(region))
        })
    }

    pub fn is_vast(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.cells == MOST_CELLS)
    }
}

impl SharedLayout {
    fn new(layout: Layout) -> Self {
        let cells = layout.each_cell(EVERYWHERE).take(MOST_CELLS).count();
        Self { fingerprint: layout.fingerprint(), cells, layout }
    }

    /// The bytes of one cell in an atlas.
    pub fn cell_bytes(&self) -> u64 {
        cell_bytes(self.layout.resolution())
    }

    /// The bytes of all its cells.
    pub fn bytes(&self) -> u64 {
        self.cells as u64 * self.cell_bytes()
    }
}

pub fn cell_bytes(tier: u32) -> u64 {
    2 * u64::from(tier).pow(3)
}

impl Project {
    pub fn open(path: &Path, scene: Scene, options: &ProjectOptions) -> Result<Self> {
        let folder = options.cache.required_folder(&scene)?;
        let settings = options.settings.read_over(&scene)?;
        SceneSources::check(&scene)?;
        let sources = Source::all_of(&scene, &settings).with_context(|| path.display().to_string())?;
        let paths = NodePaths::new(&scene.tree);
        Ok(Self { path: path.into(), scene, settings, paths, sources, cache: FieldCache::new(folder) })
    }

    /// The path of a source's node.
    pub fn path_of(&self, source: &Source) -> String {
        let branch = source.outline.branch(&self.scene);
        branch.map_or_else(|| source.outline.name(&self.scene).into(), |branch| self.paths.path(branch))
    }

    /// The sources at or under the nodes that `patterns` select, and those that own such a node; with no pattern, all.
    pub fn chosen(&self, patterns: &[String]) -> Result<Vec<&Source>> {
        let within = under(&self.scene, &self.paths, patterns)?;
        let is_chosen =
            |&node: &usize| self.scene.nodes[node].branch.map_or(patterns.is_empty(), |branch| within[branch]);
        Ok(self.sources.iter().filter(|source| source.outline.nodes().iter().any(is_chosen)).collect())
    }
}

//! A scene with its sources laid out as a world would lay them out, and the state of their bakes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, IVec3, Vec3};
use pluvia::assets::internal::{FieldCache, Layout, NodePaths};
use pluvia::assets::{Aabb, Scene, SourcePlan};
use pluvia::{SceneSources, Settings};
use rayon::prelude::*;

use crate::ledger::Ledger;
use crate::options::{CacheOptions, SettingsOptions};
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum State {
    /// Every cell is in the cache
    Baked,
    /// Some cells are
    Partial,
    /// None is, so they are baked at run time
    NotBaked,
    /// Its geometry, scale or marks have changed since it was baked
    Stale,
    /// A file in the cache cannot be read
    Damaged,
    /// A trial bake waits to be applied
    Trial,
    /// It collides by triangles alone
    NoField,
    /// It is marked as a source, but owns nothing
    NoGeometry,
}

impl State {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().into()).unwrap_or_default()
    }
}

/// What the cache holds of one layout.
#[derive(Clone, Copy, Default)]
pub struct Stock {
    /// Up to [`MOST_CELLS`].
    pub cells: usize,
    pub baked: usize,
    pub damaged: usize,
    pub disk_bytes: u64,
    /// The sources that have this layout.
    pub users: usize,
}

impl Project {
    pub fn open(path: &Path, scene: Scene, settings: &SettingsOptions, cache: &CacheOptions) -> Result<Self> {
        let folder = cache.required_folder(&scene)?;
        let (settings, paths) = (settings.read_over(&scene)?, NodePaths::new(&scene.tree));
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

    /// Reads every bake of the scene, since only that shows damage.
    pub fn stock(&self) -> HashMap<Fingerprint, Stock> {
        let mut layouts = HashMap::<_, (&Laid, usize, Vec<_>)>::new();
        for laid in self.sources.iter().filter_map(|source| source.field.as_ref()) {
            layouts.entry(laid.fingerprint).or_insert((laid, 0, Vec::new())).1 += 1;
        }
        for entry in self.cache.entries() {
            layouts.entry(entry.layout).and_modify(|found| found.2.push((entry.cell, entry.bytes)));
        }
        let stock = |(fingerprint, (laid, users, entries)): (_, (&Laid, _, Vec<(IVec3, u64)>))| {
            let baked = entries.par_iter().filter(|entry| self.cache.load(&laid.layout, entry.0).is_some()).count();
            let (cells, disk_bytes) =
                (laid.cells(None).take(MOST_CELLS).count(), entries.iter().map(|entry| entry.1).sum());
            (fingerprint, Stock { cells, baked, damaged: entries.len() - baked, disk_bytes, users })
        };
        layouts.into_par_iter().map(stock).collect()
    }

    /// The state of each source.
    pub fn states(&self, stock: &HashMap<Fingerprint, Stock>) -> Vec<State> {
        let (baked, tried) =
            (Ledger::read(self.cache.dir(), &self.path), Ledger::read(&self.trial_folder(), &self.path));
        let state = |source: &Source| {
            let Some(laid) = &source.field else { return State::NoField };
            let stock = stock[&laid.fingerprint];
            let changed = |known: &HashSet<String>| !known.contains(&Ledger::name(laid.fingerprint));
            match stock {
                _ if tried.sources.contains_key(&source.path) => State::Trial,
                Stock { damaged: 1.., .. } => State::Damaged,
                Stock { cells, baked, .. } if baked >= cells && cells < MOST_CELLS => State::Baked,
                Stock { baked: 1.., .. } => State::Partial,
                _ if baked.sources.get(&source.path).is_some_and(changed) => State::Stale,
                _ => State::NotBaked,
            }
        };
        self.sources.iter().map(state).collect()
    }

    pub fn trial_folder(&self) -> PathBuf {
        crate::trial::folder(self.cache.dir(), &self.path)
    }
}

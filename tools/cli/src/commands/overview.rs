//! `pluvia overview`

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use pluvia_assets::{Fields, Surface, TIERS, folded};
use serde_json::{Value, json};

use crate::bake_state::{CacheUse, State};
use crate::ledger::Ledger;
use crate::options::{ProjectOptions, load_scene};
use crate::project::{MOST_CELLS, Project, SharedLayout, Source};
use crate::report::{Reporter, count, size, table};
use crate::tree::empty_sources;

/// Lists a scene's sources and the state of their bakes
///
/// Filters choose the rows. The totals are always those of the whole scene.
#[derive(clap::Args)]
pub struct Overview {
    /// A scene file, or a .gltf, .glb or .obj model
    scene: PathBuf,
    /// Lists only sources in these states
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    state: Vec<State>,
    /// Lists only sources of this tier
    #[arg(long, value_name = "N", value_parser = ["16", "32", "64", "128", "256"])]
    tier: Option<String>,
    /// Lists only sources whose path contains this, or whose bake's name starts with it
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    search: String,
    #[command(flatten)]
    reporter: Reporter,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Clone, Copy, Default)]
struct TierUse {
    sources: usize,
    fields: usize,
    bytes: u64,
}

/// A source, or the instances of one node that differ only in their places. Rows are made as they are printed.
struct Row<'a> {
    path: String,
    instances: usize,
    state: State,
    surface: Surface,
    is_marked: bool,
    triangles: usize,
    field: Option<(&'a SharedLayout, CacheUse)>,
}

impl Overview {
    pub fn run(self) -> Result<()> {
        let project = &Project::open(&self.scene, load_scene(&self.scene)?, &self.project)?;
        let (cache_use, empty) = (project.cache_use(), empty_sources(&project.scene));
        let state_of = project.states(&cache_use)?;
        let rows = || {
            let branch = |source: &Source| source.outline.branch(&project.scene);
            let of_nodes = project.sources.chunk_by(move |a, b| branch(a).is_some() && branch(a) == branch(b));
            let rows = of_nodes.flat_map(alike).map(|(source, instances)| Row {
                path: project.path_of(source),
                instances,
                state: state_of(source),
                surface: source.outline.surface,
                is_marked: matches!(source.outline.fields, Fields::Whole { .. }),
                triangles: source.outline.mesh.triangles().len(),
                field: source.field.as_deref().map(|field| (field, cache_use[&field.fingerprint])),
            });
            rows.chain(empty.iter().map(|&branch| Row::without_geometry(project.paths.path(branch))))
        };

        let (mut states, mut counted) = (BTreeMap::<_, usize>::new(), HashSet::new());
        let mut tiers = BTreeMap::from(TIERS.map(|tier| (tier, TierUse::default())));
        for row in rows() {
            *states.entry(row.state).or_default() += row.instances;
            let Some((field, _)) = row.field else { continue };
            let used = tiers.entry(field.layout.resolution()).or_default();
            used.sources += row.instances;
            if counted.insert(field.fingerprint) {
                (used.fields, used.bytes) = (used.fields + field.cells, used.bytes + field.bytes());
            }
        }
        let (triangles, disk) = (project.scene.triangle_count(), cache_use.values().map(|held| held.disk_bytes).sum());
        let (masks, sources) = (&project.settings.masks, states.values().sum());
        let (near, far) = (masks.texel(masks.area), masks.texel(masks.far_area));
        let wanted = folded(&self.search);
        let listed = || rows().filter(|row| self.lists(row, &wanted));

        if self.reporter.json {
            let tier_facts = |(tier, used): (&u32, &TierUse)| json!({ "tier": tier, "sources": used.sources, "fields": used.fields, "bytes": used.bytes });
            let facts = json!({
                "triangles": triangles, "nodes": project.scene.nodes.len(), "source_count": sources, "disk_bytes": disk,
                "states": states.iter().map(|(state, &number)| (state.name(), number)).collect::<Value>(),
                "tiers": tiers.iter().map(tier_facts).collect::<Value>(), "masks": { "near_texel": near, "far_texel": far },
                "warnings": project.scene.warnings,
            });
            return self.reporter.print_with_list(facts, "sources", listed().map(|row| (row.facts(), row.instances)));
        }
        let by_state: Vec<_> = states.iter().map(|(state, number)| format!("{number} {}", state.name())).collect();
        let totals = [
            String::new(),
            format!("{} in {}: {}", count(triangles, "triangle"), count(sources, "source"), by_state.join(", ")),
            format!("{} in {}", size(disk), project.cache.dir().display()),
            format!("height masks: {:.1} cm a texel near, {:.1} cm far", near * 100.0, far * 100.0),
            String::new(),
        ];
        let tier_row = |(tier, used): (&u32, &TierUse)| {
            [tier.to_string(), used.sources.to_string(), used.fields.to_string(), size(used.bytes)]
        };
        let head = ["source", "surface", "triangles", "tier", "voxel", "baked", "state", "disk", "shared by"];
        let by_tier = table(["tier", "sources", "fields", "if all were resident"], tiers.iter().map(tier_row));
        self.reporter.print(Value::Null, table(head, listed().map(Row::cells)).chain(totals).chain(by_tier))
    }

    fn lists(&self, row: &Row, wanted: &str) -> bool {
        let field = row.field.map(|(field, _)| field);
        // A short search would match the start of some hash by chance.
        let is_bake = |field: &SharedLayout| wanted.len() >= 8 && Ledger::name(field.fingerprint).starts_with(wanted);
        (self.state.is_empty() || self.state.contains(&row.state))
            && self.tier.as_ref().is_none_or(|tier| field.map(|field| field.layout.resolution()) == tier.parse().ok())
            && (folded(&row.path).contains(wanted) || field.is_some_and(is_bake))
    }
}

/// Groups one node's sources by mesh, field and surface, and gives the first of each group with its size.
fn alike(sources: &[Source]) -> Vec<(&Source, usize)> {
    let (mut kinds, mut numbers) = (Vec::new(), HashMap::new());
    for source in sources {
        let key = (Arc::as_ptr(&source.outline.mesh), source.field.as_ref().map(Arc::as_ptr), source.outline.surface);
        let number = *numbers.entry(key).or_insert_with(|| {
            kinds.push((source, 0));
            kinds.len() - 1
        });
        kinds[number].1 += 1;
    }
    kinds
}

impl Row<'_> {
    fn without_geometry(path: String) -> Self {
        let (state, surface) = (State::NoGeometry, Surface::Solid);
        Self { path, instances: 1, state, surface, is_marked: true, triangles: 0, field: None }
    }

    fn surface(&self) -> &'static str {
        match self.surface {
            Surface::Ground => "ground",
            Surface::Water => "water",
            _ => "solid",
        }
    }

    fn facts(&self) -> Value {
        let mut facts = json!({
            "path": self.path, "state": self.state.name(), "surface": self.surface(), "marked": self.is_marked,
            "triangles": self.triangles,
        });
        if let Some((SharedLayout { layout, fingerprint, cells }, held)) = self.field {
            facts["field"] = json!({
                "name": Ledger::name(*fingerprint), "tier": layout.resolution(), "voxel": layout.voxel(), "cells": cells,
                "more_cells": *cells == MOST_CELLS, "baked_cells": held.baked, "disk_bytes": held.disk_bytes,
                "shared_by": held.users,
            });
        }
        facts
    }

    fn cells(self) -> [String; 9] {
        let of_field = |(SharedLayout { layout, cells, .. }, held): (&SharedLayout, CacheUse)| {
            [
                format!("{}{}", layout.resolution(), if self.is_marked { "" } else { " auto" }),
                format!("{:.1} cm", layout.voxel() * 100.0),
                format!("{}/{cells}{}", held.baked, if *cells == MOST_CELLS { "+" } else { "" }),
                size(held.disk_bytes),
                held.users.to_string(),
            ]
        };
        let [tier, voxel, baked, disk, users] = self.field.map_or_else(|| ["-"; 5].map(String::from), of_field);
        let (surface, triangles) = (self.surface().into(), self.triangles.to_string());
        let source = if self.instances > 1 { format!("{} ×{}", self.path, self.instances) } else { self.path };
        [source, surface, triangles, tier, voxel, baked, self.state.name(), disk, users]
    }
}

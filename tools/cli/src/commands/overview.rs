//! `pluvia overview`

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use pluvia_assets::{TIERS, folded};
use pluvia_authoring::bake_state::{CacheUse, State};
use pluvia_authoring::ledger::Ledger;
use pluvia_authoring::overview::Row;
use pluvia_authoring::project::{MOST_CELLS, Project, SharedLayout};
use serde_json::{Value, json};

use crate::options::{ProjectOptions, load_scene};
use crate::report::{Reporter, count, size, table};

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

impl Overview {
    pub fn run(self) -> Result<()> {
        let project = &Project::open(&self.scene, load_scene(&self.scene)?, &self.project)?;
        let cache_use = project.cache_use();
        let state_of = project.states(&cache_use)?;
        let rows = || project.rows(&cache_use, &state_of);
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
            let totals = json!({
                "triangles": triangles, "nodes": project.scene.nodes.len(), "source_count": sources, "disk_bytes": disk,
                "states": states.iter().map(|(state, &number)| (state.name(), number)).collect::<Value>(),
                "tiers": tiers.iter().map(tier_facts).collect::<Value>(), "masks": { "near_texel": near, "far_texel": far },
                "warnings": project.scene.warnings,
            });
            return self.reporter.print_with_list(totals, "sources", listed().map(|row| (facts(&row), row.instances)));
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
        self.reporter.print(Value::Null, table(head, listed().map(cells)).chain(totals).chain(by_tier))
    }

    fn lists(&self, row: &Row, wanted: &str) -> bool {
        let field = row.field.as_ref().map(|(field, _)| &**field);
        // A short search would match the start of some hash by chance.
        let is_bake = |field: &SharedLayout| wanted.len() >= 8 && Ledger::name(field.fingerprint).starts_with(wanted);
        (self.state.is_empty() || self.state.contains(&row.state))
            && self.tier.as_ref().is_none_or(|tier| field.map(|field| field.layout.resolution()) == tier.parse().ok())
            && (folded(&row.path).contains(wanted) || field.is_some_and(is_bake))
    }
}

fn facts(row: &Row) -> Value {
    let mut facts = json!({
        "path": row.path, "state": row.state.name(), "surface": row.surface(), "marked": row.is_marked,
        "triangles": row.triangles,
    });
    if let Some((field, held)) = &row.field {
        let SharedLayout { layout, fingerprint, cells } = &**field;
        facts["field"] = json!({
            "name": Ledger::name(*fingerprint), "tier": layout.resolution(), "voxel": layout.voxel(), "cells": cells,
            "more_cells": *cells == MOST_CELLS, "baked_cells": held.baked, "disk_bytes": held.disk_bytes,
            "shared_by": held.users,
        });
    }
    facts
}

fn cells(row: Row) -> [String; 9] {
    let of_field = |(SharedLayout { layout, cells, .. }, held): (&SharedLayout, CacheUse)| {
        [
            format!("{}{}", layout.resolution(), if row.is_marked { "" } else { " auto" }),
            format!("{:.1} cm", layout.voxel() * 100.0),
            format!("{}/{cells}{}", held.baked, if *cells == MOST_CELLS { "+" } else { "" }),
            size(held.disk_bytes),
            held.users.to_string(),
        ]
    };
    let [tier, voxel, baked, disk, users] =
        row.field.as_ref().map(|(field, held)| (&**field, *held)).map_or_else(|| ["-"; 5].map(String::from), of_field);
    let (surface, triangles) = (row.surface().into(), row.triangles.to_string());
    let source = if row.instances > 1 { format!("{} ×{}", row.path, row.instances) } else { row.path };
    [source, surface, triangles, tier, voxel, baked, row.state.name(), disk, users]
}

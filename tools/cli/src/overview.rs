//! `pluvia overview`

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use pluvia::assets::internal::Fields;
use pluvia::assets::{Surface, TIERS};
use serde_json::{Value, json};

use crate::ledger::Ledger;
use crate::options::{ProjectOptions, load_scene};
use crate::project::{MOST_CELLS, Project};
use crate::report::{Reporter, count, size, table};
use crate::stock::State;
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

impl Overview {
    pub fn run(self) -> Result<()> {
        let project = Project::open(&self.scene, load_scene(&self.scene)?, &self.project)?;
        let stock = project.stock();
        let (mut all, mut counted) = (Vec::new(), HashSet::new());
        let mut tiers = BTreeMap::from(TIERS.map(|tier| (tier, TierUse::default())));
        for (source, state) in project.sources.iter().zip(project.states(&stock)?) {
            let surface = match source.plan.surface {
                Surface::Ground => "ground",
                Surface::Water => "water",
                _ => "solid",
            };
            let mut facts = json!({
                "path": source.path, "state": state.name(), "surface": surface,
                "marked": matches!(source.plan.fields, Fields::Whole { .. }), "triangles": source.plan.mesh.triangles().len(),
            });
            if let Some(laid) = &source.field {
                let (held, tier) = (stock[&laid.fingerprint], laid.layout.resolution());
                facts["field"] = json!({
                    "name": Ledger::name(laid.fingerprint), "tier": tier, "voxel": laid.layout.voxel(), "cells": held.cells,
                    "more_cells": held.cells == MOST_CELLS, "baked_cells": held.baked, "disk_bytes": held.disk_bytes,
                    "shared_by": held.users,
                });
                let (used, fields) =
                    (tiers.entry(tier).or_default(), usize::from(counted.insert(laid.fingerprint)) * held.cells);
                used.sources += 1;
                used.fields += fields;
                used.bytes += fields as u64 * laid.cell_bytes();
            }
            all.push((state, facts));
        }
        for branch in empty_sources(&project.scene) {
            let (path, state) = (project.paths.path(branch), State::NoGeometry);
            all.push((
                state,
                json!({ "path": path, "state": state.name(), "surface": "solid", "marked": true, "triangles": 0 }),
            ));
        }

        let mut states = BTreeMap::<_, usize>::new();
        all.iter().for_each(|(state, _)| *states.entry(*state).or_default() += 1);
        let listed: Vec<_> =
            all.iter().filter(|(state, facts)| self.lists(*state, facts)).map(|(_, facts)| facts).collect();
        let (triangles, disk) = (project.scene.triangle_count(), stock.values().map(|held| held.disk_bytes).sum());
        let masks = &project.settings.masks;
        let (near, far) = (masks.texel(masks.area), masks.texel(masks.far_area));

        let head = ["source", "surface", "triangles", "tier", "voxel", "baked", "state", "disk", "shared by"];
        let mut lines = table(head, listed.iter().map(|facts| row(facts)));
        let by_state: Vec<_> = states.iter().map(|(state, number)| format!("{number} {}", state.name())).collect();
        lines.push(String::new());
        lines.push(format!(
            "{} in {}: {}",
            count(triangles, "triangle"),
            count(all.len(), "source"),
            by_state.join(", ")
        ));
        lines.push(format!("{} in {}", size(disk), project.cache.dir().display()));
        lines.push(format!("height masks: {:.1} cm a texel near, {:.1} cm far", near * 100.0, far * 100.0));
        lines.push(String::new());
        let tier_row = |(tier, used): (&u32, &TierUse)| {
            [tier.to_string(), used.sources.to_string(), used.fields.to_string(), size(used.bytes)]
        };
        lines.extend(table(["tier", "sources", "fields", "if all were resident"], tiers.iter().map(tier_row)));

        let tier_facts = |(tier, used): (&u32, &TierUse)| json!({ "tier": tier, "sources": used.sources, "fields": used.fields, "bytes": used.bytes });
        let facts = json!({
            "triangles": triangles, "nodes": project.scene.nodes.len(), "source_count": all.len(), "disk_bytes": disk,
            "states": states.iter().map(|(state, &number)| (state.name(), number)).collect::<Value>(),
            "tiers": tiers.iter().map(tier_facts).collect::<Value>(), "masks": { "near_texel": near, "far_texel": far },
            "warnings": project.scene.warnings, "sources": listed,
        });
        self.reporter.print(facts, lines)
    }

    fn lists(&self, state: State, facts: &Value) -> bool {
        let wanted = self.search.to_lowercase();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_lowercase();
        // A few letters would start some hash by chance.
        let is_bake = wanted.len() >= 8 && text(&facts["field"]["name"]).starts_with(&wanted);
        (self.state.is_empty() || self.state.contains(&state))
            && self.tier.as_ref().is_none_or(|tier| facts["field"]["tier"].as_u64() == tier.parse().ok())
            && (text(&facts["path"]).contains(&wanted) || is_bake)
    }
}

fn row(facts: &Value) -> [String; 9] {
    let (field, text) = (&facts["field"], |key: &str| facts[key].as_str().unwrap_or_default().to_owned());
    let of_field = |cell: String| if field.is_null() { "-".into() } else { cell };
    [
        text("path"),
        text("surface"),
        facts["triangles"].to_string(),
        of_field(format!("{}{}", field["tier"], if facts["marked"] == true { "" } else { " auto" })),
        of_field(format!("{:.1} cm", field["voxel"].as_f64().unwrap_or_default() * 100.0)),
        of_field(format!(
            "{}/{}{}",
            field["baked_cells"],
            field["cells"],
            if field["more_cells"] == true { "+" } else { "" }
        )),
        text("state"),
        of_field(size(field["disk_bytes"].as_u64().unwrap_or_default())),
        of_field(field["shared_by"].to_string()),
    ]
}

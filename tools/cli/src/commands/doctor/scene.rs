//! Checks a scene: its units, what was left out of it, its bakes and its demand on the tiers.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use pluvia::BakedCover;
use pluvia_assets::{BACKDROP_NOTICE, Fields, Surface, TIERS};

use super::rays::RayCaster;
use super::{Findings, Level};
use crate::bake_state::State;
use crate::project::{Project, SharedLayout, Source};
use crate::report::{count, size};
use crate::tree::{empty_sources, model_bounds};
use crate::units::{ExportHint, Size};

pub(super) fn check(project: &Project, rays: &RayCaster, at: Option<DVec3>, findings: &mut Findings) {
    let scene = &project.scene;
    let (triangles, sources) = (count(scene.triangle_count(), "triangle"), count(project.sources.len(), "source"));
    findings.ok("scene", format!("{triangles} in {sources}"));
    units(rays, findings);
    for warning in &scene.warnings {
        let (check, remedy) = match warning.starts_with(BACKDROP_NOTICE) {
            true => ("backdrop", "`pluvia mark --role backdrop` or `--role solid` settles it"),
            false => ("skipped", "mend it in the file that it comes from, or ignore it if that was meant"),
        };
        findings.add(Level::Warning, check, warning, remedy);
    }
    let mut known = HashMap::new();
    let open = scene.nodes.iter().filter(|node| {
        let is_open = || scene.blocking_triangles(node) < scene.models[node.model].triangle_count();
        node.marks.blocks() && *known.entry((node.model, node.marks.cutouts, node.marks.glass)).or_insert_with(is_open)
    });
    if let Some(nodes) = first_names(open.map(|node| node.name.clone())) {
        let remedy = "if that is wrong, `pluvia mark --cutouts block` or `--glass block`";
        findings.add(Level::Note, "skipped", format!("rain passes through cut-out or clear parts of {nodes}"), remedy);
    }
    if let Some(nodes) = first_names(empty_sources(scene).into_iter().map(|branch| project.paths.path(branch))) {
        let message = format!("there is no geometry in the source {nodes}");
        findings.add(Level::Warning, "marks", message, "`pluvia clean sources` unmarks it");
    }
    let coarse = |source: &&Source| {
        let is_coarse = |field: &SharedLayout| field.layout.voxel() > 2.0 * project.settings.aquarium.voxel_size;
        matches!(source.outline.fields, Fields::Whole { .. }) && source.field.as_deref().is_some_and(is_coarse)
    };
    if let Some(nodes) = first_names(project.sources.iter().filter(coarse).map(|source| project.path_of(source))) {
        let message = format!(
            "voxels are over twice the aquarium's in {nodes}, so more drops need triangles and splashes slide loosely"
        );
        findings.add(Level::Warning, "marks", message, "`pluvia mark --tier auto`, or unmark it");
    }
    if !project.sources.iter().any(|source| source.outline.surface != Surface::Solid) {
        let remedy = "if the scene has a floor, `pluvia mark --role ground` saves the work beneath it";
        findings.add(Level::Note, "ground", "nothing is taken for ground or water", remedy);
    }
    if let Err(error) = project.settings.check_images() {
        findings.add(Level::Error, "images", error, "mend the file, or the setting that names it");
    }
    bakes(project, findings);
    cover(project, findings);
    tiers(project, at.unwrap_or_else(|| rays.typical_place()), findings);
}

/// Up to three names, and how many more there are.
fn first_names(mut names: impl Iterator<Item = String>) -> Option<String> {
    let first: Vec<_> = names.by_ref().take(3).map(|name| format!("{name:?}")).collect();
    let more = match names.count() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    (!first.is_empty()).then(|| first.join(", ") + &more)
}

fn units(rays: &RayCaster, findings: &mut Findings) {
    if rays.is_empty() {
        return findings.add(Level::Warning, "skipped", "nothing stops rain", "`pluvia mark --unmark` what is ignored");
    }
    let scene = &rays.project.scene;
    let size = Size::of(&scene.nodes.iter().collect::<Vec<_>>(), &model_bounds(scene));
    let hints: Vec<_> = size.unit_hint().into_iter().chain(size.axis_hint()).collect();
    if hints.is_empty() {
        findings.ok("units", format!("the scene is {size}"));
    }
    for ExportHint { suspicion, key, .. } in hints {
        let remedy = format!("if so, give its [[model]] `{key}` in a scene file");
        findings.add(Level::Warning, "units", format!("the scene is {size}, and {suspicion}"), remedy);
    }
}

fn bakes(project: &Project, findings: &mut Findings) {
    let cache_use = project.cache_use();
    let (states, before): (Vec<_>, _) = match project.states(&cache_use) {
        Ok(state_of) => (project.sources.iter().map(state_of).collect(), findings.0.len()),
        Err(error) => return findings.add(Level::Error, "bakes", error, "give this release a --cache of its own"),
    };
    for (level, wanted, fault, remedy) in [
        (Level::Warning, &[State::Stale][..], "stale", "`pluvia bake`, then `pluvia clean bakes`"),
        (Level::Warning, &[State::Damaged], "damaged", "`pluvia bake`"),
        (Level::Note, &[State::Trial], "on trial", "`pluvia bake --apply` or `--discard`"),
        (Level::Note, &[State::NotBaked, State::Partial], "left to run time", "`pluvia bake` does it ahead"),
    ] {
        let sources = project.sources.iter().zip(&states).filter(|(_, state)| wanted.contains(state));
        let sources = sources.filter(|(source, _)| level == Level::Warning || !source.is_vast());
        if let Some(names) = first_names(sources.map(|(source, _)| project.path_of(source))) {
            findings.add(level, "bakes", format!("{fault}: {names}"), remedy);
        }
    }
    if findings.0.len() == before {
        findings.ok("bakes", "all are up to date");
    }
}

fn cover(project: &Project, findings: &mut Findings) {
    let Some(path) = &project.settings.cover.file else { return };
    let (file, remedy) = (path.display(), "`pluvia bake-cover`");
    match BakedCover::load(path).and_then(|cover| cover.staleness(&project.scene, &project.settings)) {
        Ok(None) => findings.ok("cover", format!("{file} is up to date")),
        Ok(Some(reason)) => findings.add(Level::Warning, "cover", format!("{file} is stale: {reason}"), remedy),
        Err(error) => findings.add(Level::Error, "cover", error, remedy),
    }
}

/// Checks that the fields in an aquarium centred at `at` fit the tiers' atlases.
fn tiers(project: &Project, at: DVec3, findings: &mut Findings) {
    let (aquarium, limits) = (&project.settings.aquarium, &project.settings.tiers);
    let region = Some((at, aquarium.resolution as f32 * aquarium.voxel_size / 2.0));
    let (mut fields, mut instances, mut bytes, mut slots) = (HashSet::new(), 0, 0, [0; TIERS.len()]);
    for (source, field) in project.sources.iter().filter_map(|source| Some((source, source.field.as_ref()?))) {
        for cell in source.cells(region) {
            instances += 1;
            if fields.insert((field.fingerprint, cell)) {
                bytes += field.cell_bytes();
                slots[TIERS.partition_point(|&tier| tier < field.layout.resolution())] += 1;
            }
        }
    }
    let place = format!("round [{:.0}, {:.0}, {:.0}]", at.x, at.y, at.z);
    let (usage, mut shortages) = (format!("{} of {} MiB", size(bytes), limits.budget_mib), Vec::new());
    if bytes > u64::from(limits.budget_mib) << 20 {
        let enough = bytes.div_ceil(1 << 20) * 5 / 4;
        let remedy = format!("set tiers.budget_mib = {enough}, or mark small parts as one source");
        shortages.push((format!("fields take {usage}"), remedy));
    }
    for ((tier, wanted), most) in TIERS.into_iter().zip(slots).zip(limits.max_slots) {
        if (1..wanted).contains(&most) {
            let what = format!("{wanted} fields want the {most} slots of tier {tier}");
            shortages.push((what, "raise tiers.max_slots".into()));
        }
    }
    if (1..instances).contains(&limits.max_instances) {
        let what = format!("there are {instances} instances of {}", limits.max_instances);
        shortages.push((what, "raise tiers.max_instances".into()));
    }
    if shortages.is_empty() {
        findings.ok("tiers", format!("{place}, {} take {usage}", count(fields.len(), "field")));
    }
    for (what, remedy) in shortages {
        let message = format!("{place}, {what}; the farthest will collide by triangles, which is slower");
        findings.add(Level::Warning, "tiers", message, remedy);
    }
}

//! Checks a scene: its units, what was left out of it, its bakes and its demand on the tiers.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use pluvia::BakedCover;
use pluvia_assets::{BACKDROP_NOTICE, Fields, Surface, TIERS};

use super::rays::Rays;
use super::{Findings, Level};
use crate::project::{Laid, Project, Source};
use crate::report::{count, size};
use crate::stock::State;
use crate::tree::empty_sources;
use crate::units::{Doubt, Ruler};

pub(super) fn check(project: &Project, rays: &Rays, at: Option<DVec3>, findings: &mut Findings) {
    let scene = &project.scene;
    findings.ok(
        "scene",
        format!("{} in {}", count(scene.triangle_count(), "triangle"), count(project.sources.len(), "source")),
    );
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
    if let Some(nodes) = some(open.map(|node| node.name.clone())) {
        let remedy = "if that is wrong, `pluvia mark --cutouts block` or `--glass block`";
        findings.add(Level::Note, "skipped", format!("rain passes through cut-out or clear parts of {nodes}"), remedy);
    }
    if let Some(nodes) = some(empty_sources(scene).into_iter().map(|branch| project.paths.path(branch))) {
        findings.add(
            Level::Warning,
            "marks",
            format!("there is no geometry in the source {nodes}"),
            "`pluvia clean sources` unmarks it",
        );
    }
    let coarse = |source: &&Source| {
        let is_coarse = |laid: &Laid| laid.layout.voxel() > 2.0 * project.settings.aquarium.voxel_size;
        matches!(source.outline.fields, Fields::Whole { .. }) && source.field.as_deref().is_some_and(is_coarse)
    };
    if let Some(nodes) = some(project.sources.iter().filter(coarse).map(|source| project.path_of(source))) {
        let message = format!(
            "voxels are over twice the aquarium's in {nodes}, so more drops need triangles and splashes slide loosely"
        );
        findings.add(Level::Warning, "marks", message, "`pluvia mark --tier auto`, or unmark it");
    }
    if !project.sources.iter().any(|source| source.outline.surface != Surface::Solid) {
        let remedy = "if the scene has a floor, `pluvia mark --role ground` saves the work beneath it";
        findings.add(Level::Note, "ground", "nothing is taken for ground or water", remedy);
    }
    bakes(project, findings);
    cover(project, findings);
    tiers(project, at.unwrap_or_else(|| rays.typical_place()), findings);
}

/// Up to three names, and how many more there are.
fn some(mut names: impl Iterator<Item = String>) -> Option<String> {
    let first: Vec<_> = names.by_ref().take(3).map(|name| format!("{name:?}")).collect();
    let more = match names.count() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    (!first.is_empty()).then(|| first.join(", ") + &more)
}

fn units(rays: &Rays, findings: &mut Findings) {
    if rays.is_empty() {
        return findings.add(Level::Warning, "skipped", "nothing stops rain", "`pluvia mark --unmark` what is ignored");
    }
    let scene = &rays.project.scene;
    let size = Ruler::new(scene).measure(&scene.nodes.iter().collect::<Vec<_>>());
    let doubts: Vec<_> = size.doubt_of_unit().into_iter().chain(size.doubt_of_axis()).collect();
    if doubts.is_empty() {
        findings.ok("units", format!("the scene is {size}"));
    }
    for Doubt { suspicion, key, .. } in doubts {
        let remedy = format!("if so, give its [[model]] `{key}` in a scene file");
        findings.add(Level::Warning, "units", format!("the scene is {size}, and {suspicion}"), remedy);
    }
}

fn bakes(project: &Project, findings: &mut Findings) {
    let stock = project.stock();
    let (states, before): (Vec<_>, _) = match project.states(&stock) {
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
        if let Some(names) = some(sources.map(|(source, _)| project.path_of(source))) {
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

/// What an aquarium at one place asks of the atlases.
fn tiers(project: &Project, at: DVec3, findings: &mut Findings) {
    let (aquarium, limits) = (&project.settings.aquarium, &project.settings.tiers);
    let region = Some((at, aquarium.resolution as f32 * aquarium.voxel_size / 2.0));
    let (mut fields, mut instances, mut bytes, mut slots) = (HashSet::new(), 0, 0, [0; TIERS.len()]);
    for (source, laid) in project.sources.iter().filter_map(|source| Some((source, source.field.as_ref()?))) {
        for cell in source.cells(region) {
            instances += 1;
            if fields.insert((laid.fingerprint, cell)) {
                bytes += laid.cell_bytes();
                slots[TIERS.partition_point(|&tier| tier < laid.layout.resolution())] += 1;
            }
        }
    }
    let (place, before) = (format!("round [{:.0}, {:.0}, {:.0}]", at.x, at.y, at.z), findings.0.len());
    let mut full = |what: String, remedy: String| {
        findings.add(
            Level::Warning,
            "tiers",
            format!("{place}, {what}; the farthest will collide by triangles, which is slower"),
            remedy,
        );
    };
    if bytes > u64::from(limits.budget_mib) << 20 {
        let remedy =
            format!("set tiers.budget_mib = {}, or mark small parts as one source", bytes.div_ceil(1 << 20) * 5 / 4);
        full(format!("fields take {} of {} MiB", size(bytes), limits.budget_mib), remedy);
    }
    for ((tier, wanted), most) in
        TIERS.into_iter().zip(slots).zip(limits.max_slots).filter(|((_, wanted), most)| (1..*wanted).contains(most))
    {
        full(format!("{wanted} fields want the {most} slots of tier {tier}"), "raise tiers.max_slots".into());
    }
    if (1..instances).contains(&limits.max_instances) {
        full(
            format!("there are {instances} instances of {}", limits.max_instances),
            "raise tiers.max_instances".into(),
        );
    }
    if findings.0.len() == before {
        findings.ok(
            "tiers",
            format!("{place}, {} take {} of {} MiB", count(fields.len(), "field"), size(bytes), limits.budget_mib),
        );
    }
}

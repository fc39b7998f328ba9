//! Checks a scene: its units, its marks, what was left out of it, its roofs, drains, fans, heaters and bakes, and its
//! demand on the tiers.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::DVec3;
use pluvia::{BakedCover, Settings};
use pluvia_assets::{BACKDROP_NOTICE, Fields, Marks, Passage, Role, Surface, TIERS, UNUSED_MARK_NOTICE};

use super::{Findings, Fix, Gap, Level, RayCaster, drains, fans, heaters};
use crate::bake_state::State;
use crate::edit::{Placement, numbers};
use crate::project::{Project, SharedLayout, Source};
use crate::tree::{empty_sources, model_bounds, whole_path};
use crate::units::{ExportHint, Size};
use crate::words::{count, size};

/// `at` is the place whose surroundings matter most.
pub fn check(project: &Project, rays: &RayCaster, at: Option<DVec3>, findings: &mut Findings) {
    let (triangles, sources) =
        (count(project.scene.triangle_count(), "triangle"), count(project.sources.len(), "source"));
    findings.ok("scene", format!("{triangles} in {sources}"));
    let at = at.unwrap_or_else(|| rays.typical_place());
    units(rays, findings);
    warnings(project, findings);
    marks(project, findings);
    ground(rays, findings);
    gaps(rays, at, findings);
    drains::check(rays, findings);
    fans::check(rays, findings);
    heaters::check(rays, findings);
    images(project, findings);
    bakes(project, findings);
    cover(project, findings);
    tiers(project, at, findings);
}

fn patterns(project: &Project, branches: impl IntoIterator<Item = usize>) -> Vec<String> {
    BTreeSet::from_iter(branches).into_iter().map(|branch| whole_path(&project.paths, branch)).collect()
}

fn with_role(nodes: Vec<String>, role: Role) -> Fix {
    let mut marks = Marks::default();
    marks.role = Some(role);
    Fix::Mark(nodes, marks)
}

fn warnings(project: &Project, findings: &mut Findings) {
    for warning in &project.scene.warnings {
        if warning.starts_with(BACKDROP_NOTICE) {
            let named = project.scene.nodes.iter().filter(|node| warning.contains(&format!(", {:?}, ", node.name)));
            let nodes = patterns(project, named.filter_map(|node| node.branch));
            findings
                .add(Level::Warning, "backdrop", warning, "`pluvia mark --role backdrop` or `--role solid` settles it")
                .fix("It is a sky", with_role(nodes.clone(), Role::Backdrop))
                .fix("It is a building", with_role(nodes, Role::Solid));
        } else {
            let remedy = "mend it in the file that it comes from, or ignore it if that was meant";
            let finding = findings.add(Level::Warning, "skipped", warning, remedy);
            if warning.starts_with(UNUSED_MARK_NOTICE) {
                finding.fix("Remove unused marks", Fix::DropUnusedPatterns);
            }
        }
    }
}

fn marks(project: &Project, findings: &mut Findings) {
    let (scene, mut known) = (&project.scene, HashMap::new());
    let open = scene.nodes.iter().filter(|node| {
        let is_open = || scene.blocking_triangles(node) < scene.models[node.model].triangle_count();
        node.marks.blocks() && *known.entry((node.model, node.marks.cutouts, node.marks.glass)).or_insert_with(is_open)
    });
    let open: Vec<_> = open.collect();
    if let Some(nodes) = first_names(
        open.iter().map(|node| node.branch.map_or(node.name.clone(), |branch| project.paths.label(branch).into())),
    ) {
        let (remedy, mut marks) =
            ("if that is wrong, `pluvia mark --cutouts block` or `--glass block`", Marks::default());
        (marks.cutouts, marks.glass) = (Some(Passage::Block), Some(Passage::Block));
        findings
            .add(Level::Note, "skipped", format!("rain passes through cut-out or clear parts of {nodes}"), remedy)
            .fix(
                "Make them stop rain",
                Fix::Mark(patterns(project, open.iter().filter_map(|node| node.branch)), marks),
            );
    }
    let empty = empty_sources(scene);
    if let Some(nodes) = first_names(empty.iter().map(|&branch| project.paths.path(branch))) {
        findings
            .add(
                Level::Warning,
                "marks",
                format!("there is no geometry in the source {nodes}"),
                "`pluvia clean sources` unmarks it",
            )
            .fix("Unmark", Fix::unmark_sources(patterns(project, empty)));
    }
    let is_coarse = |source: &&Source| {
        let is_coarse = |field: &SharedLayout| field.layout.voxel() > 2.0 * project.settings.aquarium.voxel_size;
        matches!(source.outline.fields, Fields::Whole { .. }) && source.field.as_deref().is_some_and(is_coarse)
    };
    let coarse = || project.sources.iter().filter(is_coarse);
    if let Some(nodes) = first_names(coarse().map(|source| project.path_of(source))) {
        let message = format!(
            "voxels are over twice the aquarium's in {nodes}, so more drops need triangles and splashes slide loosely"
        );
        findings.add(Level::Warning, "marks", message, "`pluvia mark --tier auto`, or unmark it").fix(
            "Choose the tiers",
            Fix::SuggestedTiers(patterns(project, coarse().filter_map(|it| it.outline.branch(scene)))),
        );
    }
}

fn ground(rays: &RayCaster, findings: &mut Findings) {
    let project = rays.project;
    if project.sources.iter().all(|source| source.outline.surface == Surface::Solid) {
        let remedy = "if the scene has a floor, `pluvia mark --role ground` saves the work beneath it";
        let finding = findings.add(Level::Note, "ground", "nothing is taken for ground or water", remedy);
        if let Some(floor) =
            rays.likely_floor().and_then(|source| project.sources[source].outline.branch(&project.scene))
        {
            finding.fix(
                format!("{:?} is the ground", project.paths.label(floor)),
                with_role(patterns(project, [floor]), Role::Ground),
            );
        }
    }
}

fn gaps(rays: &RayCaster, at: DVec3, findings: &mut Findings) {
    let gaps = if rays.is_empty() { Vec::new() } else { Gap::search(rays, at) };
    if gaps.is_empty() {
        findings.ok("gaps", "no gap was found in a roof");
    }
    for gap in gaps {
        let Placement { position, rotation, scale } = Placement::of(gap.world_from_patch);
        let [position, rotation, scale] = [position, rotation, scale].map(|vector| numbers(vector.to_array()));
        let remedy = format!(
            "unless it is meant, add a [[cover_volume]] with position = {position}, rotation = {rotation} and scale = {scale}"
        );
        let finding =
            findings.add(Level::Note, "gaps", format!("rain comes indoors through {}", gap.describe()), remedy);
        (finding.fixes, finding.place) = (vec![gap.fix()], Some(gap.world_from_patch));
    }
}

fn images(project: &Project, findings: &mut Findings) {
    let Err(error) = project.settings.check_images() else { return };
    let finding = findings.add(Level::Error, "images", &error, "mend the file, or the setting that names it");
    for key in Settings::describe()
        .iter()
        .map(|setting| setting.key())
        .filter(|key| key.ends_with("map") || key.ends_with("texture"))
    {
        let mut alone = Settings::default();
        if project.settings.get(key).and_then(|value| alone.set(key, &value)).is_ok() && alone.check_images().is_err() {
            finding.fix(format!("Remove {key}"), Fix::Set(key, None));
        }
    }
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
        let nodes = patterns(rays.project, 0..rays.project.scene.tree.len());
        findings
            .add(Level::Warning, "skipped", "nothing stops rain", "`pluvia mark --unmark` what is ignored")
            .fix("Unmark what is ignored", Fix::Unmark(nodes, &["role", "blocks_rain"]));
        return;
    }
    let scene = &rays.project.scene;
    let size = Size::of(&scene.nodes.iter().collect::<Vec<_>>(), &model_bounds(scene));
    let hints: Vec<_> = size.unit_hint().into_iter().chain(size.axis_hint()).collect();
    if hints.is_empty() {
        findings.ok("units", format!("the scene is {size}"));
    }
    for ExportHint { suspicion, key, correction, .. } in hints {
        let remedy = format!("if so, give its [[model]] `{key}` in a scene file");
        findings
            .add(Level::Warning, "units", format!("the scene is {size}, and {suspicion}"), remedy)
            .fix(format!("Apply {key}"), Fix::Transform(correction));
    }
}

fn bakes(project: &Project, findings: &mut Findings) {
    let cache_use = project.cache_use();
    let (states, before): (Vec<_>, _) = match project.states(&cache_use) {
        Ok(state_of) => (project.sources.iter().map(state_of).collect(), findings.0.len()),
        Err(error) => {
            findings.add(Level::Error, "bakes", error, "give this release a --cache of its own");
            return;
        }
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
            let finding = findings.add(level, "bakes", format!("{fault}: {names}"), remedy);
            match wanted {
                [State::Trial] => finding.fix("Apply the trial", Fix::ApplyTrial).fix("Discard it", Fix::DiscardTrial),
                _ => finding.fix("Bake them", Fix::Bake),
            };
        }
    }
    if findings.0.len() == before {
        findings.ok("bakes", "all are up to date");
    }
}

fn cover(project: &Project, findings: &mut Findings) {
    let Some(path) = &project.settings.cover.file else { return };
    let (file, remedy) = (path.display(), "`pluvia bake-cover`");
    let finding = match BakedCover::load(path).and_then(|cover| cover.staleness(&project.scene, &project.settings)) {
        Ok(None) => return findings.ok("cover", format!("{file} is up to date")),
        Ok(Some(reason)) => findings.add(Level::Warning, "cover", format!("{file} is stale: {reason}"), remedy),
        Err(error) => findings.add(Level::Error, "cover", error, remedy),
    };
    finding.fix("Bake the cover map", Fix::BakeCover).fix("Do without it", Fix::Set("cover.file", None));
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
    let place = format!("round {:?}", at.round().as_i64vec3().to_array());
    let (usage, mut shortages) = (format!("{} of {} MiB", size(bytes), limits.budget_mib), Vec::new());
    if bytes > u64::from(limits.budget_mib) << 20 {
        let enough = bytes.div_ceil(1 << 20) * 5 / 4;
        let remedy = format!("set tiers.budget_mib = {enough}, or mark small parts as one source");
        shortages.push((format!("fields take {usage}"), remedy, "tiers.budget_mib", Some((enough as i64).into())));
    }
    for ((tier, wanted), most) in TIERS.into_iter().zip(slots).zip(limits.max_slots) {
        if (1..wanted).contains(&most) {
            let what = format!("{wanted} fields want the {most} slots of tier {tier}");
            shortages.push((what, "raise tiers.max_slots".into(), "tiers.max_slots", None));
        }
    }
    if (1..instances).contains(&limits.max_instances) {
        let what = format!("there are {instances} instances of {}", limits.max_instances);
        shortages.push((
            what,
            "raise tiers.max_instances".into(),
            "tiers.max_instances",
            Some((i64::from(instances) * 5 / 4).into()),
        ));
    }
    if shortages.is_empty() {
        findings.ok("tiers", format!("{place}, {usage} is taken by {}", count(fields.len(), "field")));
    }
    for (what, remedy, key, value) in shortages {
        let message = format!("{place}, {what}; the farthest will collide by triangles, which is slower");
        findings.add(Level::Warning, "tiers", message, remedy).fix(format!("Raise {key}"), Fix::Set(key, value));
    }
}

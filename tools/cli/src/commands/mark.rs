//! `pluvia mark`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use pluvia::Settings;
use pluvia_assets::{Drainage, Marks, NodePaths, Passage, Role, Scene, folded};
use pluvia_authoring::edit::SceneEdit;
use pluvia_authoring::tiers;
use pluvia_authoring::tree::{empty_sources, select, under};
use pluvia_authoring::words::marks_text;
use pluvia_frontend::EditLock;
use serde_json::{Value, json};

use crate::options::load_scene;
use crate::report::{Reporter, count, table};

/// Shows a scene's nodes, and marks them
///
/// With no mark to set, it prints the tree with each node's size, suggested tier and marks.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pluvia mark town.toml --search roof\n  pluvia mark town.toml 'House*' --tier auto \
    --stationary\n  pluvia mark town.toml Pond --role water\n  pluvia mark town.toml 'House*' '!House3' --unmark"
)]
pub struct Mark {
    /// A scene file; or, only to see its tree, a model
    scene: PathBuf,
    /// Node names or path suffixes, with * and ? as wildcards. One that starts with ! excludes nodes
    nodes: Vec<String>,
    /// Shows only nodes whose names contain this, and those above them
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["marks", "unmark"])]
    search: Option<String>,
    /// Marks the parts that have this material, wherever they are, in place of nodes
    #[arg(long, value_name = "NAME", conflicts_with_all = ["nodes", "search"])]
    material: Option<String>,
    #[command(flatten)]
    marks: MarkOptions,
    /// Takes every mark off the nodes
    #[arg(long, conflicts_with = "marks")]
    unmark: bool,
    /// Says what would change, and changes nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
}

#[derive(clap::Args)]
#[group(id = "marks")]
#[command(next_help_heading = "Marks")]
struct MarkOptions {
    /// Bakes each node and its descendants, down to the next source, as one distance field
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    source: Option<String>,
    /// The source's voxels along a side: 16, 32, 64, 128, 256, or auto, which gives the outermost nodes their suggested
    /// tier where that takes no extra memory
    #[arg(long, value_name = "N")]
    tier: Option<String>,
    /// Metres between the source and the faces of its field
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    padding: Option<String>,
    /// It does not move continuously, though it may be teleported
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    stationary: Option<String>,
    /// It is a collision proxy: it stops rain and is not drawn
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    hidden: Option<String>,
    /// How weather treats it
    #[arg(long, value_parser = Role::NAMES, ignore_case = true)]
    role: Option<String>,
    /// Whether it stops rain
    #[arg(long, value_name = "BOOL")]
    blocks_rain: Option<String>,
    /// Whether rain wets it
    #[arg(long, value_name = "BOOL")]
    gets_wet: Option<String>,
    /// What alpha-cut materials, such as leaves, do to rain
    #[arg(long, value_name = "RULE", value_parser = Passage::NAMES, ignore_case = true)]
    cutouts: Option<String>,
    /// What blended and transmissive materials do to rain
    #[arg(long, value_name = "RULE", value_parser = Passage::NAMES, ignore_case = true)]
    glass: Option<String>,
    /// On a solid, whether water passes through it. On water, whether there is water wherever its sheet is
    #[arg(long, value_name = "BOOL")]
    floods: Option<String>,
    /// How much of the running water on it soaks in, from 0 to 1
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    porosity: Option<String>,
    /// Whether it swallows the running water at its top, or pours that out at its bottom
    #[arg(long, value_name = "KIND", value_parser = Drainage::NAMES, ignore_case = true)]
    drainage: Option<String>,
}

impl MarkOptions {
    /// The marks, and whether the tier is `auto`.
    fn read(&self) -> Result<(Marks, bool)> {
        let Self {
            source,
            tier,
            padding,
            stationary,
            hidden,
            role,
            blocks_rain,
            gets_wet,
            cutouts,
            glass,
            floods,
            porosity,
            drainage,
        } = self;
        let suggested = tier.as_ref().is_some_and(|tier| tier.eq_ignore_ascii_case("auto"));
        let tier = if suggested { &None } else { tier };
        let given = [
            source,
            tier,
            padding,
            stationary,
            hidden,
            role,
            blocks_rain,
            gets_wet,
            cutouts,
            glass,
            floods,
            porosity,
            drainage,
        ];
        let mut marks = Marks::default();
        for (key, value) in Marks::KEYS.into_iter().zip(given) {
            value.as_ref().map_or(Ok(()), |value| marks.set(key, value))?;
        }
        Ok((marks, suggested))
    }
}

impl Mark {
    pub fn run(self) -> Result<()> {
        let (marks, suggested) = self.marks.read()?;
        let is_edit = marks != Marks::default() || suggested || self.unmark;
        let _turn = is_edit.then(|| EditLock::on(&self.scene));
        let mut scene = load_scene(&self.scene)?;
        let mut settings = Settings::default();
        settings.merge_scene(&scene)?;
        let paths = NodePaths::new(&scene.tree);
        if let Some(material) = &self.material {
            ensure!(is_edit && !suggested, "--material needs --unmark, or a mark other than --tier auto");
            return self.mark_material(&scene, material, marks);
        }
        if !is_edit {
            return self.show(&mut scene, &paths, &settings);
        }

        let chosen = select(&paths, &self.nodes)?;
        ensure!(!chosen.is_empty(), "name the nodes to change; `pluvia mark SCENE` shows them, and '*' is all of them");
        let before = all_marks(&scene);
        let mut editor = SceneEdit::open(&scene, &self.scene)?;
        if self.unmark {
            editor.unmark(&mut scene, &chosen, &Marks::KEYS)?;
            for &branch in &chosen {
                let mut left = scene.tree[branch].marks;
                (left.source, left.tier, left.padding) = (None, None, None);
                if left != Marks::default() {
                    let (path, left) = (paths.path(branch), marks_text(left));
                    tracing::warn!("{path:?} keeps {left} from its model; mark it with other values to override them");
                }
            }
        } else if suggested {
            let nodes = editor.mark_suggested(&mut scene, &settings, &chosen, marks)?;
            if let Some(first) = nodes.first() {
                let left = count(nodes.len(), "node");
                tracing::warn!("no tier is set on {left}, such as {first:?}: the automatic fields take less memory");
            }
        } else {
            editor.mark(&mut scene, &self.nodes, marks)?;
        }
        finish(&editor, &scene, &before, self.dry_run, &self.reporter)
    }

    fn mark_material(&self, scene: &Scene, name: &str, marks: Marks) -> Result<()> {
        let names: BTreeSet<_> = scene.materials.iter().map(|material| folded(&material.name)).collect();
        let some: Vec<_> = names.iter().filter(|name| !name.is_empty()).take(20).collect();
        ensure!(
            self.unmark || names.contains(&folded(name)),
            "there is no material {name:?}; these are some: {some:?}"
        );
        let mut editor = SceneEdit::open(scene, &self.scene)?;
        let before = editor.marks_of_material(name);
        if self.unmark { editor.unmark_material(name, &Marks::KEYS) } else { editor.mark_material(name, marks) }?;
        editor.check(&Scene::geometry_of(editor.file()?)?)?;
        editor.claim()?;
        if !self.dry_run {
            editor.save()?;
        }
        let after = editor.marks_of_material(name);
        let change = json!({ "material": name, "before": marks_json(before), "after": marks_json(after) });
        let verb = if self.dry_run { "would have" } else { "has" };
        let line =
            format!("{name} {verb} {}", if after == Marks::default() { "no marks".into() } else { marks_text(after) });
        self.reporter.print(json!({ "dry_run": self.dry_run, "changes": [change] }), [line])
    }

    fn show(&self, scene: &mut Scene, paths: &NodePaths, settings: &Settings) -> Result<()> {
        let wanted = folded(self.search.as_deref().unwrap_or_default());
        let mut shown = under(scene, paths, &self.nodes)?;
        shown.iter_mut().enumerate().for_each(|(at, shown)| *shown &= folded(paths.label(at)).contains(&wanted));
        let mut children = vec![Vec::new(); scene.tree.len() + 1];
        for (index, branch) in scene.tree.iter().enumerate().rev() {
            if shown[index] {
                branch.parent.into_iter().for_each(|parent| shown[parent] = true);
                children[branch.parent.unwrap_or(scene.tree.len())].push(index);
            }
        }
        let (extents, empty) = (tiers::extents(scene, settings)?, empty_sources(scene));
        let mut pending: Vec<_> = children[scene.tree.len()].iter().map(|&top| (top, 0)).collect();
        let (mut nodes, mut rows) = (Vec::new(), Vec::new());
        while let Some((branch, depth)) = pending.pop() {
            pending.extend(children[branch].iter().map(|&child| (child, depth + 1)));
            let (extent, marks) = (extents[branch], scene.tree[branch].marks);
            let (tier, is_empty) = (tiers::suggested(extent, settings), empty.binary_search(&branch).is_ok());
            nodes.push(json!({
                "path": paths.path(branch), "depth": depth, "triangles": extent.triangles, "metres": extent.metres,
                "suggested_tier": tier, "marks": marks_json(marks), "no_geometry": is_empty,
            }));
            rows.push([
                format!("{}{}", "  ".repeat(depth), paths.label(branch)),
                extent.triangles.to_string(),
                format!("{:.2} m", extent.metres),
                tier.map_or("-".into(), |tier| tier.to_string()),
                marks_text(marks) + if is_empty { " (no geometry)" } else { "" },
            ]);
        }
        let lines = table(["node", "triangles", "size", "suggested", "marks"], rows.iter().cloned());
        self.reporter.print(json!({ "nodes": nodes }), lines)
    }
}

pub fn all_marks(scene: &Scene) -> Vec<Marks> {
    scene.tree.iter().map(|branch| branch.marks).collect()
}

/// Checks an edit, saves it and reports each node that it changed.
pub fn finish(editor: &SceneEdit, scene: &Scene, before: &[Marks], dry_run: bool, reporter: &Reporter) -> Result<()> {
    editor.check(scene)?;
    editor.claim()?;
    if !dry_run {
        editor.save()?;
    }
    let (paths, mut changes, mut lines) = (NodePaths::new(&scene.tree), Vec::new(), Vec::new());
    for (branch, (&was, now)) in before.iter().zip(all_marks(scene)).enumerate().filter(|(_, (was, now))| *was != now) {
        changes.push(json!({ "path": paths.path(branch), "before": marks_json(was), "after": marks_json(now) }));
        let now = Some(marks_text(now)).filter(|text| !text.is_empty());
        lines.push(format!("{}: {}", paths.path(branch), now.as_deref().unwrap_or("no marks")));
    }
    lines.push(format!("{} {}", if dry_run { "would change" } else { "changed" }, count(changes.len(), "node")));
    reporter.print(json!({ "dry_run": dry_run, "changes": changes }), lines)
}

/// Every mark's value reads the same as TOML and as JSON.
fn marks_json(marks: Marks) -> Value {
    marks.entries().into_iter().map(|(key, value)| (key, value.parse::<Value>().unwrap_or_default())).collect()
}

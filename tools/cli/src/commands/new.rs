//! `pluvia new`

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia_assets::{Scene, SceneFile};
use pluvia_frontend::{EditLock, Outputs};
use serde_json::json;

use crate::report::{Reporter, count};
use crate::tree::model_bounds;
use crate::units::{ExportHint, Size, is_z_up, unit};

/// Starts a scene file that places some models
#[derive(clap::Args)]
pub struct New {
    /// The scene file to write
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    /// Each a .gltf, .glb or .obj file
    #[arg(required = true)]
    models: Vec<PathBuf>,
    /// The models' unit: m, cm, mm, in, ft, or a number of metres [default: m]
    #[arg(long, value_name = "UNIT", value_parser = unit, allow_negative_numbers = true)]
    units: Option<f64>,
    /// The models' up axis [default: y]
    #[arg(long, value_parser = is_z_up(), ignore_case = true)]
    up: Option<bool>,
    /// Prints the file, and does not write it
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
}

impl New {
    pub fn run(self) -> Result<()> {
        let shown = self.scene.display();
        ensure!(SceneFile::is_named(&self.scene), "a scene file's name ends in .toml, and {shown} does not");
        let _turn = EditLock::on(&self.scene);
        let out = Outputs::default().claim_new(&self.scene)?;
        let folder = Path::new(".").join(&self.scene).with_file_name("").canonicalize();
        let folder = folder.with_context(|| format!("cannot write {shown}"))?;
        let mut text = format!("version = {}\nbakes = \"bakes\"\n", SceneFile::VERSION);
        for model in &self.models {
            let found = model.canonicalize().with_context(|| format!("cannot read {}", model.display()))?;
            let name = relative(&found, &folder).with_context(|| format!("{} is not UTF-8", model.display()))?;
            text += &format!("\n[[model]]\nfile = {}\n", toml_edit::Value::from(name));
            text.extend(self.units.filter(|&metres| metres != 1.0).map(|metres| format!("scale = {metres:?}\n")));
            text += if self.up == Some(true) { "rotation = [-90, 0, 0]\n" } else { "" };
        }
        text += "\n[weather]\nrain.intensity = 12\n";

        let scene = Scene::geometry_of(SceneFile::parse(&text, &self.scene)?)?;
        let warnings = [scene.warnings.clone(), self.hints(&scene)].concat();
        warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        let (triangles, size) = (scene.triangle_count(), scene.level_bounds().size());
        let lines = if self.dry_run {
            text.lines().map(String::from).collect()
        } else {
            out.write(|out| out.write_all(text.as_bytes()))?;
            let [x, y, z] = size.to_array();
            vec![format!("wrote {shown}: {}, {x:.2} × {y:.2} × {z:.2} m", count(triangles, "triangle"))]
        };
        let facts = json!({
            "dry_run": self.dry_run, "text": text, "triangles": triangles, "size": size.to_array(), "warnings": warnings,
        });
        self.reporter.print(facts, lines)
    }

    /// A warning for each model whose size suggests a `--units` or an `--up` that was not given.
    fn hints(&self, scene: &Scene) -> Vec<String> {
        let tops: Vec<_> = (0..scene.tree.len()).filter(|&branch| scene.tree[branch].parent.is_none()).collect();
        let (bounds, mut nodes_of, mut hints) = (model_bounds(scene), vec![Vec::new(); tops.len()], Vec::new());
        for node in &scene.nodes {
            nodes_of[tops.partition_point(|&top| Some(top) <= node.branch).saturating_sub(1)].push(node);
        }
        for (model, nodes) in self.models.iter().zip(nodes_of) {
            let size = Size::of(&nodes, &bounds);
            let of_unit = size.unit_hint().filter(|_| self.units.is_none());
            let of_axis = size.axis_hint().filter(|_| self.up.is_none());
            for ExportHint { suspicion, option, key } in of_unit.into_iter().chain(of_axis) {
                let remedy = format!("if so, use {option}, which gives its [[model]] `{key}`");
                hints.push(format!("{} is {size}, and {suspicion}; {remedy}", model.display()));
            }
        }
        hints
    }
}

/// The relative path from a folder to a file, with forward slashes. A file on another drive has only its full path.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return dunce::simplified(file).to_str().map(String::from);
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Option<Vec<_>> =
        up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_str()).collect();
    Some(parts?.join("/"))
}

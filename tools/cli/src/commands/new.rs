//! `pluvia new`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use pluvia_assets::{Scene, SceneFile};
use pluvia_authoring::edit::{SceneEdit, TableAt, numbers};
use pluvia_authoring::tree::{model_bounds, tops};
use pluvia_authoring::units::{ExportHint, Size, is_z_up, unit};
use pluvia_frontend::{EditLock, Outputs};
use serde_json::json;

use crate::report::{Reporter, count};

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
        let mut edit = SceneEdit::new(&self.scene)?;
        edit.set(TableAt::Top, "bakes", "bakes")?;
        for model in &self.models {
            let at = edit.add_file("model", model)?;
            self.units.filter(|&metres| metres != 1.0).map_or(Ok(()), |metres| edit.set(at, "scale", metres))?;
            if self.up == Some(true) {
                edit.set(at, "rotation", numbers([-90.0, 0.0, 0.0]))?;
            }
        }
        edit.set(TableAt::Weather, "rain.intensity", 12)?;
        let (text, scene) = (edit.text(), Scene::geometry_of(edit.file()?)?);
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
        let tops: Vec<_> = tops(scene).collect();
        let (bounds, mut nodes_of, mut hints) = (model_bounds(scene), vec![Vec::new(); tops.len()], Vec::new());
        for node in &scene.nodes {
            nodes_of[tops.partition_point(|&top| Some(top) <= node.branch).saturating_sub(1)].push(node);
        }
        for (model, nodes) in self.models.iter().zip(nodes_of) {
            let size = Size::of(&nodes, &bounds);
            let of_unit = size.unit_hint().filter(|_| self.units.is_none());
            let of_axis = size.axis_hint().filter(|_| self.up.is_none());
            for ExportHint { suspicion, option, key, .. } in of_unit.into_iter().chain(of_axis) {
                let remedy = format!("if so, use {option}, which gives its [[model]] `{key}`");
                hints.push(format!("{} is {size}, and {suspicion}; {remedy}", model.display()));
            }
        }
        hints
    }
}

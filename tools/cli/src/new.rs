//! `pluvia new`

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pluvia::assets::{Scene, SceneFile};
use pluvia_frontend::Outputs;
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
        let out = Outputs::default().claim_new(&self.scene)?;
        let folder = Path::new(".").join(&self.scene).with_file_name("").canonicalize();
        let folder = folder.with_context(|| format!("cannot write {shown}"))?;
        let mut text = format!("version = {}\nbakes = \"bakes\"\n", SceneFile::VERSION);
        for model in &self.models {
            let found = model.canonicalize().with_context(|| format!("cannot read {}", model.display()))?;
            let name = relative(&found, &folder).with_context(|| format!("{} is not UTF-8", model.display()))?;
            text += &format!("\n[[model]]\nfile = {}\n", toml_edit::Value::from(name));
        }
        text += "\n[weather]\nrain.intensity = 12\n";

        let scene = Scene::geometry_of(SceneFile::parse(&text, &self.scene)?)?;
        scene.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        let (triangles, size) = (scene.triangle_count(), scene.bounds().size());
        let lines = if self.dry_run {
            text.lines().map(String::from).collect()
        } else {
            out.write(|out| out.write_all(text.as_bytes()))?;
            vec![format!(
                "wrote {shown}: {}, {:.2} × {:.2} × {:.2} m",
                count(triangles, "triangle"),
                size.x,
                size.y,
                size.z
            )]
        };
        let facts = json!({ "dry_run": self.dry_run, "text": text, "triangles": triangles, "size": size.to_array() });
        self.reporter.print(facts, lines)
    }
}

/// The way from a folder to a file, with forward slashes.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_str().map(String::from);
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Option<Vec<_>> =
        up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_str()).collect();
    Some(parts?.join("/"))
}

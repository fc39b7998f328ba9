//! `pluvia preview`

mod sheet;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{DVec3, IVec3};
use pluvia_assets::{Field, Scene, has_extension};
use pluvia_authoring::field_view::FieldView;
use pluvia_authoring::ledger::Ledger;
use pluvia_authoring::project::Project;
use pluvia_authoring::trial::Trial;
use pluvia_frontend::{Output, Outputs};
use serde_json::{Value, json};

use crate::options::{ProjectOptions, load_scene, point};
use crate::report::{Reporter, progress};
use sheet::Sheet;

/// The most of a cut layout that one sheet shows, in voxels along a side.
const WIDEST: f32 = 252.0;

/// Draws fields: their surface, slices through them, and their error against the mesh
///
/// It writes one PNG for each distinct field. A field that is not baked is baked for the picture, and not kept.
#[derive(clap::Args)]
pub struct Preview {
    /// A scene file, a model, or a .ktx2 field
    scene: PathBuf,
    /// Draws only the sources at or under these nodes
    nodes: Vec<String>,
    /// The folder for the pictures
    #[arg(long, value_name = "DIR", default_value = "previews")]
    out: PathBuf,
    /// Draws the trial bake
    #[arg(long)]
    trial: bool,
    /// With a .ktx2 field, the model to measure it against
    #[arg(long, value_name = "FILE")]
    mesh: Option<PathBuf>,
    /// Centres the slices, and the part of a large source that is shown, on this point
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    near: Option<DVec3>,
    /// Turns the view about the vertical
    #[arg(long, value_name = "DEGREES", default_value_t = 35, allow_negative_numbers = true)]
    yaw: i16,
    /// Refuses to draw more pictures than this
    #[arg(long, value_name = "N", default_value_t = 64)]
    limit: usize,
    /// Lists the pictures, and does not draw them
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
    #[command(flatten)]
    project: ProjectOptions,
}

impl Preview {
    pub fn run(self) -> Result<()> {
        let pictures = if has_extension(&self.scene, "ktx2") { vec![self.of_file()?] } else { self.of_scene()? };
        let line = |picture: &Value| {
            let (file, error) = (picture["file"].as_str().unwrap_or_default(), &picture["surface_error"]["largest"]);
            let remark =
                error.as_f64().map(|metres| format!(": the surface is off by at most {:.1} cm", metres * 100.0));
            file.to_owned() + &remark.unwrap_or_default()
        };
        self.reporter.print(json!({ "dry_run": self.dry_run, "pictures": pictures }), pictures.iter().map(line))
    }

    fn of_file(&self) -> Result<Value> {
        ensure!(self.nodes.is_empty() && !self.trial, "a .ktx2 field has no nodes and no trial");
        let field = Field::load(&self.scene)?;
        let model = self.mesh.as_deref().map(load_scene).transpose()?;
        let mut outputs = Outputs::sparing(model.as_ref().unwrap_or(&Scene::default()), &self.project.settings)?;
        outputs.spare(&self.scene)?;
        let mesh = model.map(|model| model.merged_mesh()).transpose()?;
        let title = self.scene.file_stem().unwrap_or_default().display().to_string();
        let (folder, file) = (outputs.claim_folder(&self.out)?, self.claim(&mut outputs, &title)?);
        self.draw(&title, &folder, &file, || {
            let (bounds, voxel) = (field.bounds(), field.voxel());
            let centre = self.near.map_or(bounds.centre(), |near| near.as_vec3());
            let (fields, mesh) = (HashMap::from([(IVec3::ZERO, field)]), mesh.map(Arc::new));
            Ok(FieldView { fields, layout: None, mesh, bounds, centre, voxel, origin: "from its file" })
        })
    }

    fn of_scene(&self) -> Result<Vec<Value>> {
        ensure!(
            self.mesh.is_none(),
            "--mesh goes with a .ktx2 field; a scene's fields are measured against its own meshes"
        );
        let mut scene = load_scene(&self.scene)?;
        let folder = self.project.cache.required_folder(&scene)?;
        let trial = self.trial.then(|| Trial::open(&folder, &self.scene)).transpose()?;
        trial.as_ref().map(|trial| trial.mark(&mut scene)).transpose()?;
        let nodes = trial.as_ref().filter(|_| self.nodes.is_empty()).map_or(&self.nodes, |trial| &trial.ledger.nodes);
        let project = Project::open(&self.scene, scene, &self.project)?;

        let mut seen = HashSet::new();
        let fields = project.chosen(nodes)?.into_iter().filter_map(|source| Some((source, source.field.as_deref()?)));
        let fields: Vec<_> = fields.filter(|(_, field)| seen.insert(field.fingerprint)).collect();
        let count = fields.len();
        ensure!(count > 0, "none of those nodes has a field");
        ensure!(count <= self.limit, "that would be {count} pictures; name some nodes, or raise --limit");
        let mut outputs = Outputs::sparing(&project.scene, &self.project.settings)?;
        let (folder, mut files) = (outputs.claim_folder(&self.out)?, Vec::new());
        for (source, field) in &fields {
            let path = project.path_of(source);
            let name =
                format!("{}-{}", path.rsplit('/').next().unwrap_or_default(), &Ledger::name(field.fingerprint)[..8]);
            files.push(self.claim(&mut outputs, &name)?);
        }
        let bar = progress(count, "drawing");
        let pictures = bar.wrap_iter(fields.iter().zip(files)).map(|((source, field), file)| {
            self.draw(&project.path_of(source), &folder, &file, || {
                FieldView::of(source, &field.layout, (&project.cache, trial.as_ref()), self.near, WIDEST)
            })
        });
        let pictures = pictures.collect();
        bar.finish_and_clear();
        pictures
    }

    /// Claims a picture's file, but replaces only an earlier preview: the user did not choose the name, and `crate.png`
    /// beside `crate.ktx2` may well be a texture.
    fn claim(&self, outputs: &mut Outputs, name: &str) -> Result<Output> {
        let path = self.out.join(file_name(name));
        let file = outputs.claim(&path, "png")?;
        let is_free = !path.exists() || image::image_dimensions(&path).is_ok_and(|size| size == sheet::SIZE);
        ensure!(is_free, "{} is not a preview, so it is not written over; name another --out", path.display());
        Ok(file)
    }

    fn draw(
        &self,
        title: &str,
        folder: &Output,
        file: &Output,
        view: impl FnOnce() -> Result<FieldView>,
    ) -> Result<Value> {
        let mut facts = json!({ "source": title, "file": file.path().display().to_string() });
        if !self.dry_run {
            let view = Sheet(view()?);
            let (canvas, errors) = view.draw(title, f32::from(self.yaw).to_radians());
            folder.make_folder()?;
            canvas.save(file)?;
            facts["voxel"] = view.voxel.into();
            if let Some(errors) = errors {
                facts["surface_error"] = json!({ "mean": errors.surface_mean, "largest": errors.surface_largest });
                facts["voxel_error"] = errors.voxel_largest.into();
            }
        }
        Ok(facts)
    }
}

/// A file name from a node's name, with no character that could lead to another folder.
fn file_name(name: &str) -> PathBuf {
    let safe = name.chars().map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' });
    let safe: Vec<_> = safe.collect();
    Path::new(&String::from_iter(&safe[safe.len().saturating_sub(60)..])).with_extension("png")
}

//! `pluvia doctor`

mod machine;
mod map;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::DVec3;
use pluvia_assets::Scene;
use pluvia_authoring::doctor::{self, Finding, Findings, Level, RayCaster, Shelter};
use pluvia_authoring::project::Project;
use pluvia_frontend::Outputs;
use serde_json::{Value, json};

use crate::options::{ProjectOptions, metres, point};
use crate::report::{Reporter, count, wrote};

/// Checks this machine and a scene, and gives a remedy for each finding
///
/// It exits with 1 if it finds an error. Warnings and notes do not stop rain from working.
#[derive(clap::Args)]
pub struct Doctor {
    /// A scene file, or a .gltf, .glb or .obj model
    scene: Option<PathBuf>,
    /// Names what shelters this point or the gap that lets rain reach it, and checks the memory for fields round it
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "scene")]
    at: Option<DVec3>,
    /// Draws where rain lands and what blocks it, from above
    #[arg(long, value_name = "F.png", requires = "scene")]
    map: Option<PathBuf>,
    /// Maps this many metres each way from --at, and not the whole scene
    #[arg(long, value_name = "M", value_parser = metres, requires_all = ["at", "map"])]
    radius: Option<f32>,
    /// Checks the Vulkan device whose name contains this
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Does not write the map
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
    #[command(flatten)]
    project: ProjectOptions,
}

impl Doctor {
    pub fn run(self) -> Result<()> {
        let mut findings = Findings::default();
        machine::check(self.device.clone(), &mut findings);
        let (mut facts, mut answers) = (json!({}), Vec::new());
        if let Some(path) = &self.scene {
            let scene = Scene::load_geometry(path).map_err(Into::into);
            let remedy = "mend or export again the file that is named";
            match scene.and_then(|scene| Project::open(path, scene, &self.project)) {
                Ok(project) => answers = self.examine(&project, &mut findings, &mut facts)?,
                Err(error) => _ = findings.add(Level::Error, "scene", format!("{error:#}"), remedy),
            }
        }

        let (mut lines, mut list) = (Vec::new(), Vec::new());
        for Finding { level, check, message, remedy, .. } in &findings.0 {
            let level = ["ok", "note", "warning", "error"][*level as usize];
            lines.push(format!("{level:8}{check:11}{message}"));
            lines.extend(remedy.iter().map(|remedy| format!("{:19}remedy: {remedy}", "")));
            list.push(json!({ "level": level, "check": check, "message": message, "remedy": remedy }));
        }
        facts["findings"] = list.into();
        self.reporter.print(facts, lines.into_iter().chain(answers))?;
        let errors = findings.0.iter().filter(|finding| finding.level == Level::Error);
        let errors: Vec<_> = errors.map(|finding| finding.message.as_str()).collect();
        ensure!(errors.is_empty(), "found {}: {}", count(errors.len(), "error"), errors.join("; "));
        Ok(())
    }

    /// Checks the scene, and answers what was asked about it.
    fn examine(&self, project: &Project, findings: &mut Findings, facts: &mut Value) -> Result<Vec<String>> {
        let (rays, mut answers) = (RayCaster::new(project)?, Vec::new());
        doctor::check(project, &rays, self.at, findings);
        if let Some(at) = self.at {
            let (shelter, blocker) = (Shelter::of(&rays, at), rays.cast(at, rays.upwind));
            answers.push(format!("{at} {}", shelter.describe(&rays, at)));
            facts["shelter"] =
                json!(blocker.map(|hit| json!({ "path": rays.name(&hit), "point": hit.point.to_array() })));
            if let Shelter::Gap(gap) = shelter {
                facts["gap"] = json!({ "path": gap.rim, "point": gap.centre().to_array(), "square_metres": gap.area });
            }
        }
        if let Some(file) = &self.map {
            let out = Outputs::sparing(&project.scene, &self.project.settings)?.claim(file, "png")?.tried()?;
            let map = map::Map::trace(&rays, self.at.zip(self.radius));
            if !self.dry_run {
                map.draw(self.at).save(&out)?;
            }
            let (file, wet_share) = (file.display().to_string(), map.wet_share());
            let verb = wrote(self.dry_run);
            answers.push(format!("{verb} {file}: rain reaches {:.0}% of the floor", wet_share * 100.0));
            let blocker = |(source, area)| json!({ "path": rays.path(source), "square_metres": area });
            let blockers: Value = map.blockers().into_iter().map(blocker).collect();
            facts["map"] = json!({ "file": file, "wet_share": wet_share, "blockers": blockers });
        }
        Ok(answers)
    }
}

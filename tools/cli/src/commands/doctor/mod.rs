//! `pluvia doctor`

mod machine;
mod map;
mod rays;
mod scene;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::DVec3;
use pluvia_assets::Scene;
use pluvia_frontend::Outputs;
use serde_json::{Value, json};

use crate::options::{ProjectOptions, metres, point};
use crate::project::Project;
use crate::report::{Reporter, count, wrote};
use rays::RayCaster;

/// Checks this machine and a scene, and gives a remedy for each finding
///
/// It exits with 1 if it finds an error. Warnings and notes do not stop rain from working.
#[derive(clap::Args)]
pub struct Doctor {
    /// A scene file, or a .gltf, .glb or .obj model
    scene: Option<PathBuf>,
    /// Names what shelters this point from rain, and checks the memory for fields round it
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

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Ok,
    Note,
    Warning,
    Error,
}

struct Finding {
    level: Level,
    /// The check's name, which is stable for scripts.
    check: &'static str,
    message: String,
    remedy: Option<String>,
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    fn ok(&mut self, check: &'static str, message: impl ToString) {
        self.0.push(Finding { level: Level::Ok, check, message: message.to_string(), remedy: None });
    }

    fn add(&mut self, level: Level, check: &'static str, message: impl ToString, remedy: impl ToString) {
        self.0.push(Finding { level, check, message: message.to_string(), remedy: Some(remedy.to_string()) });
    }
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
                Err(error) => findings.add(Level::Error, "scene", format!("{error:#}"), remedy),
            }
        }

        let (mut lines, mut list) = (Vec::new(), Vec::new());
        for Finding { level, check, message, remedy } in &findings.0 {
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
        scene::check(project, &rays, self.at, findings);
        if let Some(at) = self.at {
            let shelter = rays.cast(at, rays.upwind).map(|hit| (rays.name(&hit), hit));
            answers.push(match &shelter {
                Some((name, hit)) => format!("{at} is sheltered by {name:?}, {:.2} m upwind", hit.point.distance(at)),
                None => format!("{at} is open to the rain"),
            });
            facts["shelter"] = json!(shelter.map(|(name, hit)| json!({ "path": name, "point": hit.point.to_array() })));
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

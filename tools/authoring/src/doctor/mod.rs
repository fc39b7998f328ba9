//! The doctor: what is wrong with a scene, where rain gets in, and how to mend each.

mod checks;
mod drains;
mod fans;
mod fix;
mod gaps;
mod heaters;
mod rays;
mod shelter;

use glam::DAffine3;

pub use self::checks::check;
pub use self::fix::Fix;
pub use self::gaps::Gap;
pub use self::rays::{Hit, RayCaster};
pub use self::shelter::Shelter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Ok,
    Note,
    Warning,
    Error,
}

pub struct Finding {
    pub level: Level,
    /// The check's name, which is stable for scripts.
    pub check: &'static str,
    pub message: String,
    /// What to do, in words for the command line.
    pub remedy: Option<String>,
    /// Ways to mend it, each with a label for its button.
    pub fixes: Vec<(String, Fix)>,
    /// A unit cube round the place that it is about.
    pub place: Option<DAffine3>,
}

#[derive(Default)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    pub fn ok(&mut self, check: &'static str, message: impl ToString) {
        self.add(Level::Ok, check, message, "").remedy = None;
    }

    pub fn add(
        &mut self,
        level: Level,
        check: &'static str,
        message: impl ToString,
        remedy: impl ToString,
    ) -> &mut Finding {
        let (message, remedy) = (message.to_string(), Some(remedy.to_string()));
        self.0.push_mut(Finding { level, check, message, remedy, fixes: Vec::new(), place: None })
    }
}

impl Finding {
    fn fix(&mut self, label: impl ToString, fix: Fix) -> &mut Self {
        self.fixes.push((label.to_string(), fix));
        self
    }
}

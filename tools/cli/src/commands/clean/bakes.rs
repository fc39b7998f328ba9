//! `pluvia clean bakes`

use std::path::PathBuf;

use anyhow::Result;
use pluvia_authoring::cleaning::{Search, Unused, delete};
use pluvia_frontend::SettingsOptions;
use serde_json::json;

use crate::report::{Reporter, count, progress, size};

/// Lists the bakes that no scene of a project uses, and with --delete deletes them
///
/// It checks every scene file under the folder, and every model that no scene file places. If a scene file will not
/// load, nothing is deleted. It deletes only files that Pluvia wrote: fields, and temporary files (drafts) that killed
/// commands left over a day ago.
#[derive(clap::Args)]
pub struct Bakes {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Cleans this folder [default: each scene file's `bakes`, if it is within the project]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Deletes the unused files
    #[arg(long)]
    delete: bool,
    /// Only lists them, even with --delete
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
    /// Bakes for these settings are kept too, as well as those for each scene's own
    #[command(flatten)]
    settings: SettingsOptions,
}

impl Bakes {
    pub fn run(self) -> Result<()> {
        let search =
            Search { project: &self.project, cache: self.cache.as_deref(), settings: &self.settings, open: None };
        let found = search.run(&progress(0, "reading scenes"))?;
        let Unused { bakes: unused, drafts, bytes, scenes: read } = found.clone();
        let deleted = self.delete && !self.dry_run;
        if deleted {
            found.paths().try_for_each(|path| delete(path))?;
        }
        let names = |paths: Vec<PathBuf>| {
            paths.iter().map(|path| dunce::simplified(path).display().to_string()).collect::<Vec<_>>()
        };
        let (unused, drafts) = (names(unused), names(drafts));
        let total = format!(
            "{}{} ({}) and {}, after reading {}{}",
            if deleted { "deleted " } else { "" },
            count(unused.len(), "unused bake"),
            size(bytes),
            count(drafts.len(), "abandoned draft"),
            count(read, "scene"),
            if deleted || unused.len() + drafts.len() == 0 { "" } else { "; --delete deletes them" },
        );
        let facts = json!({ "deleted": deleted, "scenes": read, "bytes": bytes, "unused": unused, "drafts": drafts });
        self.reporter.print(facts, unused.into_iter().chain(drafts).chain([total]))
    }
}

//! `pluvia clean sources`

use std::path::PathBuf;

use anyhow::Result;
use pluvia_assets::NodePaths;
use pluvia_authoring::edit::{SOURCE_KEYS, SceneEdit};
use pluvia_authoring::tree::under;
use pluvia_frontend::EditLock;

use crate::commands::mark::{all_marks, finish};
use crate::options::load_scene;
use crate::report::Reporter;

/// Unmarks sources, so that their geometry is laid out automatically. Their bakes stay
#[derive(clap::Args)]
pub struct Sources {
    /// A scene file
    scene: PathBuf,
    /// Unmarks only the sources at or under these nodes
    nodes: Vec<String>,
    /// Says what would change, and changes nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
}

impl Sources {
    pub fn run(self) -> Result<()> {
        let _turn = EditLock::on(&self.scene);
        let mut scene = load_scene(&self.scene)?;
        let (before, within) = (all_marks(&scene), under(&scene, &NodePaths::new(&scene.tree), &self.nodes)?);
        let sources: Vec<_> =
            (0..before.len()).filter(|&branch| within[branch] && before[branch].is_source()).collect();
        let mut editor = SceneEdit::open(&scene, &self.scene)?;
        editor.unmark(&mut scene, &sources, &SOURCE_KEYS)?;
        finish(&editor, &scene, &before, self.dry_run, &self.reporter)
    }
}

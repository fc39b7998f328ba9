//! The Cleaner: lists the sources that would be unmarked and the files that would be deleted, and then does it.

use std::path::Path;

use egui::{Button, ScrollArea, Ui};
use pluvia_authoring::cleaning::{Search, Unused};
use pluvia_authoring::edit::{SOURCE_KEYS, TableAt};
use pluvia_authoring::words::{count, marks_text, size};

use crate::editor::Context;
use crate::editor::workspace::geometry;
use crate::job::Job;

#[derive(Default)]
pub struct Cleaner {
    is_selection_only: bool,
    search: Option<Job<Unused>>,
    /// What the search found, and the revisions that it holds for.
    unused: (Option<Unused>, [u64; 2]),
}

impl Cleaner {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.columns_const(|[left, right]| {
            self.show_sources(left, cx);
            self.show_bakes(right, cx);
        });
    }

    fn show_sources(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (scene, work) = (&cx.engine.level.scene, &*cx.work);
        let is_chosen = |branch| {
            !self.is_selection_only || work.paths.lineage(branch).any(|above| work.selection.branches.contains(&above))
        };
        let sources: Vec<_> =
            (0..scene.tree.len()).filter(|&branch| scene.tree[branch].marks.is_source() && is_chosen(branch)).collect();
        let confirms = ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_selection_only, "only in the selection");
            let button = Button::new(format!("Unmark {}", count(sources.len(), "source")));
            ui.add_enabled(!sources.is_empty(), button)
                .on_hover_text("They get automatic fields. Their bakes stay")
                .clicked()
        });
        list(ui, "sources", &sources, |&branch| {
            format!("{}: {}", work.paths.path(branch), marks_text(scene.tree[branch].marks))
        });
        if confirms.inner {
            cx.work.change(cx.engine, "unmark the sources", |edit, scene| edit.unmark(scene, &sources, &SOURCE_KEYS));
        }
    }

    fn show_bakes(&mut self, ui: &mut Ui, cx: &mut Context) {
        if cx.work.draft.get(TableAt::Top, "bakes").is_none() {
            ui.weak("This scene's bakes are in the cache that all your scenes share, so none can be told to be unused. The Baker can keep them with the scene.");
            return;
        }
        let revisions = [cx.work.revision, cx.work.bakes.revision];
        if let Some(found) = Job::poll(&mut self.search) {
            self.unused.0 = cx.work.report(found);
        }
        if self.unused.1 != revisions {
            (self.unused, self.search) = ((None, revisions), None);
        }
        let folder = Path::new(".").join(cx.work.document.path()).with_file_name("");
        let confirms = ui.horizontal(|ui| {
            let help = format!("Those that no scene under {} uses", pluvia_assets::destination(&folder).display());
            if ui.add_enabled(self.search.is_none(), Button::new("Find unused bakes")).on_hover_text(help).clicked() {
                let (scene, settings) = (geometry(&mut cx.engine.level), cx.work.arguments.settings.clone());
                self.search = Some(Job::start("Reading scenes", move |bar| {
                    Search { project: &folder, cache: None, settings: &settings, open: Some(&scene) }.run(bar)
                }));
            }
            self.search.iter().for_each(|search| search.activity().show(ui));
            self.unused.0.as_ref().is_some_and(|unused| {
                let files = unused.paths().count();
                ui.add_enabled(
                    files > 0,
                    Button::new(format!("Delete {} ({})", count(files, "file"), size(unused.bytes))),
                )
                .clicked()
            })
        });
        let files: Vec<_> = self.unused.0.iter().flat_map(Unused::paths).cloned().collect();
        list(ui, "files", &files, |file| {
            let facts =
                file.metadata().ok().and_then(|found| Some((found.len(), found.modified().ok()?.elapsed().ok()?)));
            let facts =
                facts.map(|(bytes, age)| format!("{}, baked {} ago", size(bytes), indicatif::HumanDuration(age)));
            format!("{}: {}", facts.unwrap_or_default(), file.file_name().unwrap_or_default().display())
        });
        if confirms.inner {
            cx.work.notify(format!(
                "Deleted {}. Undo brings them back, until the scene is closed.",
                count(files.len(), "file")
            ));
            let deleted = cx.work.document.delete_files("delete the unused bakes", files);
            cx.work.report(deleted);
            cx.work.bakes.revision += 1;
        }
    }
}

fn list<T>(ui: &mut Ui, id: &str, items: &[T], text: impl Fn(&T) -> String) {
    let height = ui.text_style_height(&egui::TextStyle::Body);
    ScrollArea::vertical().id_salt(id).auto_shrink([false, true]).show_rows(ui, height, items.len(), |ui, range| {
        items[range].iter().for_each(|item| drop(ui.add(egui::Label::new(text(item)).truncate())));
    });
}

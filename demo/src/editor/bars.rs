//! The toolbar, the status bar, the shortcuts and the questions.

use egui::{Button, Key, KeyboardShortcut, Modal, Modifiers, Panel, Ui};
use pluvia_assets::{Marks, TIERS};

use super::Editor;
use super::panels::marker;
use crate::engine::Engine;
use crate::gui::files::Purpose;
use crate::job::Job;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Closing {
    #[default]
    No,
    /// The user is being asked about unsaved work.
    Asked,
    Yes,
}

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Open,
    Save,
    SaveAs,
    Undo,
    Redo,
    Bake,
    Walk,
    ResetLayout,
}

const fn control(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn control_shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

const COMMANDS: [(Command, &str, Option<KeyboardShortcut>); 8] = [
    (Command::Open, "Open…", control(Key::O)),
    (Command::Save, "Save", control(Key::S)),
    (Command::SaveAs, "Save as…", control_shift(Key::S)),
    (Command::Undo, "Undo", control(Key::Z)),
    (Command::Redo, "Redo", control_shift(Key::Z)),
    (Command::Bake, "Bake all", control(Key::B)),
    (Command::Walk, "Walk (F2)", None),
    (Command::ResetLayout, "Reset layout", None),
];
/// They give the selection each of the tiers.
const TIER_KEYS: [Key; 5] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];

impl Editor<'_> {
    pub(super) fn show_bars(&mut self, ui: &mut Ui, engine: &mut Engine) {
        let mut commands = self.take_shortcuts(ui, engine);
        Panel::top("toolbar").show_inside(ui, |ui| ui.horizontal(|ui| commands.extend(self.toolbar(ui))));
        commands.into_iter().for_each(|command| self.run(command, engine));
        if self.work.document.has_conflict() {
            Panel::top("conflict").show_inside(ui, |ui| ui.horizontal_wrapped(|ui| self.conflict(ui)));
        }
        Panel::bottom("status").show_inside(ui, |ui| ui.horizontal_wrapped(|ui| self.status(ui, engine)));
        match self.chooser.show(ui) {
            Some((Purpose::Open, file)) => self.open(file),
            Some((Purpose::SaveAs, file)) => {
                let saved = self.work.document.save_as(&file);
                self.work.rename();
                self.say_saved(saved);
            }
            Some((purpose, file)) => {
                let kind = if purpose == Purpose::AddModel { "model" } else { "volume" };
                super::things::add(&mut self.work, engine, &self.camera, kind, Some(&file));
            }
            None => {}
        }
        if self.closing == Closing::Asked {
            Modal::new("closing".into()).show(ui, |ui| self.ask_about_closing(ui));
        }
    }

    fn take_shortcuts(&mut self, ui: &Ui, engine: &mut Engine) -> Vec<Command> {
        if self.chooser.is_open() {
            return Vec::new();
        }
        let is_typing = ui.egui_wants_keyboard_input();
        let tier = ui.input(|input| TIER_KEYS.iter().position(|&key| input.key_pressed(key) && !is_typing));
        if let Some(tier) = tier.filter(|_| !self.work.selection.is_empty()) {
            let mut marks = Marks::default();
            marks.tier = Some(TIERS[tier]);
            marker::mark(&mut self.work, engine, "tier", Some(marks));
        }
        // A text field has its own undo. A shortcut with Shift must be taken before the same one without.
        let usable = COMMANDS
            .into_iter()
            .rev()
            .filter(|(command, ..)| !is_typing || ![Command::Undo, Command::Redo].contains(command));
        let usable = usable.chain([(Command::Redo, "", control(Key::Y))]);
        usable
            .filter(|(.., keys)| keys.is_some_and(|keys| ui.input_mut(|input| input.consume_shortcut(&keys))))
            .map(|it| it.0)
            .collect()
    }

    fn toolbar(&self, ui: &mut Ui) -> Vec<Command> {
        let clicked = COMMANDS.into_iter().filter(|&(command, label, keys)| {
            let step = match command {
                Command::Undo => self.work.document.undo_label(),
                Command::Redo => self.work.document.redo_label(),
                _ => Some(""),
            };
            let help = format!(
                "{} {}",
                keys.map(|keys| ui.format_shortcut(&keys)).unwrap_or_default(),
                step.unwrap_or_default()
            );
            let button = ui.add_enabled(step.is_some(), Button::new(label));
            if keys.is_some() { button.on_hover_text(help) } else { button }.clicked()
        });
        let clicked = clicked.map(|(command, ..)| command).collect();
        ui.separator();
        ui.label(self.title()).on_hover_text(self.work.document.path().display().to_string());
        clicked
    }

    fn run(&mut self, command: Command, engine: &mut Engine) {
        let work = &mut self.work;
        match command {
            Command::Open => self.chooser.ask(Purpose::Open, Some(work.document.path())),
            Command::Save => _ = self.save(),
            Command::SaveAs => self.chooser.ask(Purpose::SaveAs, Some(work.document.path())),
            Command::Undo | Command::Redo => {
                let is_undo = command == Command::Undo;
                let label = if is_undo { work.document.undo_label() } else { work.document.redo_label() };
                work.notify(
                    label
                        .map(|label| format!("{}: {label}", if is_undo { "Undone" } else { "Redone" }))
                        .unwrap_or_default(),
                );
                let outcome = if is_undo { work.document.undo() } else { work.document.redo() };
                work.report(outcome);
                work.bakes.revision += 1;
            }
            Command::Bake => work.bake(engine, Vec::new()),
            Command::Walk => self.is_hidden = true,
            Command::ResetLayout => self.dock = super::first_layout(),
        }
    }

    fn save(&mut self) -> bool {
        let saved = self.work.document.save();
        self.say_saved(saved)
    }

    fn say_saved(&mut self, outcome: anyhow::Result<()>) -> bool {
        self.work.notify(format!("Saved {}.", self.work.document.path().display()));
        self.work.report(outcome).is_some()
    }

    fn conflict(&mut self, ui: &mut Ui) {
        let cause = self.work.document.their_fault().unwrap_or("you have both changed the same lines".into());
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("Another program's changes to the scene file cannot be merged: {cause}."),
        );
        for (label, keeps_own) in [("Keep mine", true), ("Take theirs", false)] {
            if ui.button(label).on_hover_text("Undo brings back the other").clicked() {
                let resolved = self.work.document.resolve(keeps_own);
                self.work.report(resolved);
            }
        }
    }

    fn status(&mut self, ui: &mut Ui, engine: &Engine) {
        if let Some(job) = &self.work.bakes.job {
            job.activity().show(ui);
            if ui.button("Cancel").clicked() {
                self.work.cancel_bake();
            }
        }
        let loading = self.opening.as_ref().map(Job::activity).or(self.work.loading.as_ref().map(Job::activity));
        loading.or(engine.activity()).into_iter().for_each(|activity| activity.show(ui));
        let (red, (notice, is_error)) = (ui.visuals().error_fg_color, &self.work.notice);
        match &self.work.fault {
            Some(fault) => ui.colored_label(red, format!("{fault}. Undo the change, or mend the file.")),
            None if *is_error => ui.colored_label(red, notice),
            None if notice.is_empty() => ui.weak("Click selects. Drag orbits, the middle button pans and the wheel zooms. With the right button, WASD flies. F frames."),
            None => ui.label(notice),
        };
    }

    fn ask_about_closing(&mut self, ui: &mut Ui) {
        ui.label(format!("{} has unsaved changes.", self.work.document.path().display()));
        ui.horizontal(|ui| {
            if ui.button("Save and close").clicked() {
                self.closing = if self.save() { Closing::Yes } else { Closing::No };
            }
            if ui.button("Keep them for next time").clicked() {
                self.closing = Closing::Yes;
            }
            if ui.button("Discard them").clicked() {
                self.work.document.discard();
                self.closing = Closing::Yes;
            }
            if ui.button("Go on editing").clicked() {
                self.closing = Closing::No;
            }
        });
    }
}

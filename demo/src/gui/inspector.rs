//! A panel made from the settings tree.

use std::path::Path;

use egui::{Context, Grid, ScrollArea, Ui, Window};
use pluvia::Settings;
use pluvia::settings::{PRESETS, Setting};
use pluvia_frontend::SettingsFiles;

use super::{setting, stats, volumes};
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::season;

/// The weather takes this long to become a preset of the same season.
const BLEND_SECONDS: f64 = 3.0;

pub struct Inspector {
    pub open: bool,
    file: String,
    files: SettingsFiles,
    /// The outcome of the last change or save.
    message: String,
}

impl Inspector {
    pub fn new(arguments: &Arguments) -> Self {
        let (file, files) = ("weather.toml".into(), SettingsFiles::new(arguments.settings.file()));
        Self { open: arguments.inspector, file, files, message: String::new() }
    }

    pub fn show(&mut self, context: &Context, engine: &mut Engine) {
        let mut open = self.open;
        Window::new("Inspector")
            .open(&mut open)
            .default_pos([12.0, 12.0])
            .default_size([360.0, 520.0])
            .fade_in(false)
            .show(context, |ui| {
                let mut settings = engine.world.settings().clone();
                self.header(ui, &mut settings, engine);
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    ui.collapsing("GPU times, memory and counts", |ui| stats::show(ui, engine));
                    ui.collapsing("Smoke and fire", |ui| {
                        if let Err(error) = volumes::show(ui, &mut engine.world, engine.view) {
                            self.message = error.to_string();
                        }
                    });
                    for (group, members) in setting::groups() {
                        egui::CollapsingHeader::new(group).default_open(setting::is_prominent(group)).show(ui, |ui| {
                            Grid::new(members[0].key())
                                .show(ui, |ui| members.iter().for_each(|setting| self.row(ui, setting, &mut settings)));
                        });
                    }
                });
                if settings != *engine.world.settings() {
                    let outcome = season::set_weather(&mut engine.world, settings);
                    self.message = outcome.err().map(|error| error.to_string()).unwrap_or_default();
                }
            });
        self.open = open;
    }

    fn header(&mut self, ui: &mut Ui, settings: &mut Settings, engine: &mut Engine) {
        ui.horizontal_wrapped(|ui| {
            for preset in PRESETS.iter().filter(|preset| ui.button(**preset).clicked()) {
                let blended = settings
                    .apply_preset(preset)
                    .and_then(|()| season::blend_weather(&mut engine.world, settings.clone(), Some(BLEND_SECONDS)));
                self.message = blended.err().map(|error| error.to_string()).unwrap_or_default();
                settings.clone_from(engine.world.settings());
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Save to").clicked() {
                let saved = self.files.save(Path::new(&self.file), settings, &engine.outputs);
                let advice = format!("saved; open it with --settings {}", self.file);
                self.message = saved.err().map_or(advice, |error| error.to_string());
            }
            ui.text_edit_singleline(&mut self.file);
        });
        ui.label(&self.message);
    }

    fn row(&mut self, ui: &mut Ui, setting: &Setting, settings: &mut Settings) {
        let key = setting.key();
        setting::label(ui, setting, key.rsplit('.').next().unwrap_or(key));
        let changed = setting::edit(ui, setting, settings.get(key).unwrap_or_default());
        if let Some(Err(error)) = changed.map(|value| settings.set(key, &value)) {
            self.message = error.to_string();
        }
        ui.end_row();
    }
}

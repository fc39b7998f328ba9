//! A panel made from the settings tree.

use std::collections::HashMap;
use std::path::Path;

use egui::{ComboBox, Context, DragValue, Grid, ScrollArea, Ui, Window};
use pluvia::Settings;
use pluvia::settings::{PRESETS, Setting};
use pluvia_frontend::SettingsFiles;

use super::{stats, volumes};
use crate::arguments::Arguments;
use crate::engine::Engine;

pub struct Inspector {
    pub open: bool,
    file: String,
    files: SettingsFiles,
    /// The outcome of the last change or save.
    message: String,
    /// Text that is being typed, by setting.
    drafts: HashMap<&'static str, String>,
}

impl Inspector {
    pub fn new(arguments: &Arguments) -> Self {
        let (file, files) = ("weather.toml".into(), SettingsFiles::new(arguments.settings.file()));
        Self { open: arguments.inspector, file, files, message: String::new(), drafts: HashMap::new() }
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
                    let group = |setting: &Setting| setting.key().split('.').next().unwrap_or_default();
                    for members in Settings::describe().chunk_by(|a, b| group(a) == group(b)) {
                        egui::CollapsingHeader::new(group(&members[0]))
                            .default_open(group(&members[0]) == "rain")
                            .show(ui, |ui| {
                                Grid::new(members[0].key()).show(ui, |ui| {
                                    members.iter().for_each(|setting| self.row(ui, setting, &mut settings))
                                });
                            });
                    }
                });
                if settings != *engine.world.settings() {
                    self.message =
                        engine.world.set_settings(settings).err().map(|error| error.to_string()).unwrap_or_default();
                }
            });
        self.open = open;
    }

    fn header(&mut self, ui: &mut Ui, settings: &mut Settings, engine: &Engine) {
        ui.horizontal_wrapped(|ui| {
            for preset in PRESETS.iter().filter(|preset| ui.button(**preset).clicked()) {
                self.message = settings.apply_preset(preset).err().map(|error| error.to_string()).unwrap_or_default();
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
        let (key, choices) = (setting.key(), setting.choices());
        let value = settings.get(key).unwrap_or_default();
        let help = format!("{}\nIt takes {}.", setting.description(), setting.expected());
        ui.label(key.rsplit('.').next().unwrap_or(key)).on_hover_text(help);
        let numbers: Option<Vec<f64>> =
            value.trim_matches(['[', ']']).split(',').map(|number| number.trim().parse().ok()).collect();
        let changed = if let Ok(mut flag) = value.parse::<bool>() {
            ui.checkbox(&mut flag, "").changed().then(|| flag.to_string())
        } else if !choices.is_empty() {
            let menu = |ui: &mut Ui| {
                choices.iter().filter(|choice| ui.selectable_label(false, *choice).clicked()).last().cloned()
            };
            ComboBox::from_id_salt(key).selected_text(value.trim_matches('"')).show_ui(ui, menu).inner.flatten()
        } else if let Some((mut numbers, range)) = numbers.zip(setting.range()) {
            let step = if value.contains('.') { None } else { Some(f64::from(setting.multiple_of().unwrap_or(1))) };
            let dragged = ui.horizontal(|ui| {
                let drag = |number: &mut f64| {
                    let speed = (0.01 * number.abs())
                        .max(step.unwrap_or(0.0))
                        .max(((range.end() - range.start()) / 500.0).min(0.1));
                    ui.add(DragValue::new(number).range(range.clone()).speed(speed)).changed()
                };
                let changes = numbers.iter_mut().map(drag).filter(|&changed| changed).count();
                ui.weak(setting.unit());
                changes > 0
            });
            let snapped = |&number: &f64| step.map_or(number, |step| (number / step).round() * step).to_string();
            let text = numbers.iter().map(snapped).collect::<Vec<_>>().join(", ");
            dragged.inner.then(|| if value.starts_with('[') { format!("[{text}]") } else { text })
        } else {
            let mut draft = self.drafts.remove(key).unwrap_or(value);
            let field = ui.text_edit_singleline(&mut draft);
            self.drafts.extend(field.has_focus().then(|| (key, draft.clone())));
            field.lost_focus().then_some(draft)
        };
        if let Some(Err(error)) = changed.map(|value| settings.set(key, &value)) {
            self.message = error.to_string();
        }
        ui.end_row();
    }
}

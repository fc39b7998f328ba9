//! The Weather panel: every setting, as the scene file's `[weather]` has it.

use egui::{CollapsingHeader, Grid, ScrollArea, Ui};
use pluvia_authoring::edit::TableAt;

use crate::editor::{Context, properties};
use crate::gui::setting;

pub fn show(ui: &mut Ui, cx: &mut Context) {
    Grid::new("preset").show(ui, |ui| properties::show_preset(ui, cx, TableAt::Weather));
    let keys = Vec::from_iter((0..cx.work.draft.count("key")).map(|index| TableAt::Listed("key", index)));
    let is_keyed = |name: &&str| keys.iter().any(|&at| cx.work.draft.get(at, name).is_some());
    let keyed: Vec<_> =
        ["preset", "weather.severity"].iter().chain(pluvia::WeatherOverrides::KEYS).copied().filter(is_keyed).collect();
    if !keyed.is_empty() {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("The Timeline's keys override these: {}.", keyed.join(", ")),
        );
    }
    let weather = cx.work.weather.clone();
    ScrollArea::horizontal().show(ui, |ui| {
        for (group, members) in setting::groups() {
            CollapsingHeader::new(group).default_open(setting::is_prominent(group)).show(ui, |ui| {
                Grid::new(group).show(ui, |ui| {
                    for setting in members {
                        let name = setting.key().rsplit('.').next().unwrap_or(group);
                        properties::show_setting(ui, cx, TableAt::Weather, (setting, name), &weather);
                    }
                });
            });
        }
    });
}

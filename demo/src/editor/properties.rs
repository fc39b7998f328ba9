//! Rows of a grid that edit the keys of one table.

use std::ops::RangeInclusive;

use anyhow::Result;
use egui::{ComboBox, DragValue, RichText, Ui};
use pluvia::settings::{PRESETS, Setting};
use pluvia::{Settings, WeatherOverrides};
use pluvia_authoring::edit::{TableAt, number, numbers};
use toml_edit::Value;

use super::Context;
use crate::gui::setting;

/// A key, with its default and its range.
pub enum Property {
    Flag(&'static str, bool),
    Number(&'static str, f64, RangeInclusive<f64>),
    Vector(&'static str, [f64; 3]),
    Choice(&'static str, &'static [&'static str]),
}

/// Sets a key, or with no value removes it.
pub fn set(cx: &mut Context, at: TableAt, key: &str, value: Option<Value>) {
    cx.work.change(cx.engine, &format!("{} {key}", if value.is_some() { "set" } else { "remove" }), |edit, _| {
        match value {
            Some(value) => edit.set(at, key, value),
            None => {
                edit.unset(at, key);
                Ok(())
            }
        }
    });
}

pub fn drag(number: &mut f64, speed: f64) -> DragValue<'_> {
    DragValue::new(number).speed(speed).max_decimals(4).update_while_editing(false)
}

/// Returns whether any of the numbers has changed.
pub fn drag_all(ui: &mut Ui, numbers: &mut [f64], speed: f64) -> bool {
    ui.horizontal(|ui| {
        numbers.iter_mut().fold(false, |changed, number| ui.add(drag(number, speed)).changed() | changed)
    })
    .inner
}

/// A menu of some choices, and of none. Returns what the user has chosen.
pub fn menu<'a>(ui: &mut Ui, id: &str, now: &str, none: &str, choices: &[&'a str]) -> Option<Option<&'a str>> {
    let items = |ui: &mut Ui| {
        let items = [None].into_iter().chain(choices.iter().copied().map(Some));
        items.filter(|item| ui.selectable_label(item.unwrap_or(none) == now, item.unwrap_or(none)).clicked()).last()
    };
    ComboBox::from_id_salt(id).selected_text(now).height(320.0).show_ui(ui, items).inner.flatten()
}

impl Property {
    pub fn show(&self, ui: &mut Ui, cx: &mut Context, at: TableAt) {
        let (Self::Flag(key, _) | Self::Number(key, ..) | Self::Vector(key, _) | Self::Choice(key, _)) = *self;
        let (own, own_numbers) = (cx.work.draft.get(at, key), cx.work.draft.numbers(at, key));
        ui.label(key);
        let changed = match self {
            Self::Flag(_, default) => {
                let mut flag = own.and_then(|own| own.as_bool()).unwrap_or(*default);
                ui.checkbox(&mut flag, "").changed().then(|| Some(flag.into()))
            }
            Self::Number(_, default, range) => {
                let mut now = own_numbers.map_or(*default, |own| own[0]);
                let speed = 0.01 * now.abs().max(0.5);
                ui.add(drag(&mut now, speed).range(range.clone()).clamp_existing_to_range(false))
                    .changed()
                    .then(|| Some(number(now)))
            }
            Self::Vector(_, default) => {
                let mut now = own_numbers.unwrap_or(default.to_vec());
                drag_all(ui, &mut now, 0.01).then(|| Some(numbers(now)))
            }
            Self::Choice(_, choices) => {
                menu(ui, key, own.as_ref().and_then(Value::as_str).unwrap_or("default"), "default", choices)
                    .map(|it| it.map(Value::from))
            }
        };
        changed.into_iter().for_each(|value| set(cx, at, key, value));
        ui.end_row();
    }
}

/// A row for one setting. One that the table has is bold, and can be removed; otherwise `weather` gives its value.
pub fn show_setting(ui: &mut Ui, cx: &mut Context, at: TableAt, (setting, name): (&Setting, &str), weather: &Settings) {
    let (key, own) = (setting.key(), cx.work.draft.get(at, setting.key()));
    ui.horizontal(|ui| {
        setting::label(ui, setting, if own.is_some() { RichText::new(name).strong() } else { RichText::new(name) });
        if own.is_some() && ui.small_button("×").on_hover_text("Remove it from the file").clicked() {
            set(cx, at, key, None);
        }
    });
    let mut shown = weather.clone();
    own.and_then(|own| shown.set(key, &own.to_string()).ok());
    if let Some(text) = setting::edit(ui, setting, shown.get(key).unwrap_or_default()) {
        let value = cx.work.report(value_of(&mut shown, key, &text));
        value.into_iter().for_each(|value| set(cx, at, key, Some(value)));
    }
    ui.end_row();
}

/// The value that a setting takes from some text, tidied for the file.
fn value_of(settings: &mut Settings, key: &str, text: &str) -> Result<Value> {
    settings.set(key, text)?;
    Ok(match text.parse().unwrap_or_else(|_| Value::from(text)) {
        Value::Float(float) => number(*float.value()),
        Value::Array(list) => {
            numbers(list.iter().filter_map(|part| part.as_float().or(part.as_integer().map(|whole| whole as f64))))
        }
        other => other,
    })
}

/// The rows for the weather of a key or a zone.
pub fn show_overrides(ui: &mut Ui, cx: &mut Context, at: TableAt) {
    show_preset(ui, cx, at);
    let Ok(weather) = cx.engine.world.weather_of(cx.engine.view).cloned() else { return };
    let is_offered = |setting: &&Setting| match setting.key() {
        "sky.time_of_day" => matches!(at, TableAt::Listed("key", _)),
        key => WeatherOverrides::KEYS.contains(&key) || key == "weather.severity",
    };
    let (own, others): (Vec<_>, Vec<_>) =
        Settings::describe().iter().filter(is_offered).partition(|it| cx.work.draft.get(at, it.key()).is_some());
    own.into_iter().for_each(|setting| show_setting(ui, cx, at, (setting, setting.key()), &weather));
    ui.menu_button("Add a setting", |ui| {
        let list =
            |ui: &mut Ui| others.iter().map(|setting| setting.key()).filter(|key| ui.button(*key).clicked()).last();
        if let Some(key) = egui::ScrollArea::vertical().max_height(300.0).show(ui, list).inner {
            let value = weather.get(key).map_err(Into::into).and_then(|now| value_of(&mut weather.clone(), key, &now));
            cx.work.report(value).into_iter().for_each(|value| set(cx, at, key, Some(value)));
        }
    });
    ui.end_row();
}

/// Choosing a preset removes the table's own intensity and season, which would hide it.
pub fn show_preset(ui: &mut Ui, cx: &mut Context, at: TableAt) {
    ui.label("preset");
    let own = cx.work.draft.get(at, "preset");
    if let Some(preset) = menu(ui, "preset", own.as_ref().and_then(Value::as_str).unwrap_or("none"), "none", PRESETS) {
        cx.work.change(cx.engine, "set the preset", |edit, _| {
            let hiding = ["rain.intensity", "weather.temperature", "weather.hail", "snow.prior_depth"];
            let removed = if preset.is_some() { &hiding[..] } else { &["preset"] };
            removed.iter().for_each(|key| edit.unset(at, key));
            preset.map_or(Ok(()), |preset| edit.set(at, "preset", preset))
        });
    }
    ui.end_row();
}

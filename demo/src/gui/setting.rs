//! The widgets for one setting.

use egui::{ComboBox, DragValue, Ui, WidgetText};
use pluvia::Settings;
use pluvia::settings::Setting;

/// The settings, group by group, each with its name.
pub fn groups() -> impl Iterator<Item = (&'static str, &'static [Setting])> {
    let group = |setting: &Setting| setting.key().split('.').next().unwrap_or_default();
    Settings::describe().chunk_by(move |a, b| group(a) == group(b)).map(move |members| (group(&members[0]), members))
}

/// Whether a group starts open: those that say what falls.
pub fn is_prominent(group: &str) -> bool {
    ["rain", "weather"].contains(&group)
}

pub fn label(ui: &mut Ui, setting: &Setting, text: impl Into<WidgetText>) {
    ui.label(text).on_hover_text(format!("{}\nIt takes {}.", setting.description(), setting.expected()));
}

/// Returns the new value, if the user has changed it. Both are TOML, but text needs no quotes.
pub fn edit(ui: &mut Ui, setting: &Setting, value: String) -> Option<String> {
    let (key, choices) = (setting.key(), setting.choices());
    let numbers: Option<Vec<f64>> =
        value.trim_matches(['[', ']']).split(',').map(|number| number.trim().parse().ok()).collect();
    if let Ok(mut flag) = value.parse::<bool>() {
        ui.checkbox(&mut flag, "").changed().then(|| flag.to_string())
    } else if !choices.is_empty() {
        let menu =
            |ui: &mut Ui| choices.iter().filter(|choice| ui.selectable_label(false, *choice).clicked()).last().cloned();
        ComboBox::from_id_salt(key).selected_text(value.trim_matches('"')).show_ui(ui, menu).inner.flatten()
    } else if let Some((mut numbers, range)) = numbers.zip(setting.range()) {
        let step = if value.contains('.') { None } else { Some(f64::from(setting.multiple_of().unwrap_or(1))) };
        let dragged = ui.horizontal(|ui| {
            let drag = |number: &mut f64| {
                let speed = (0.01 * number.abs())
                    .max(step.unwrap_or(0.0))
                    .max(((range.end() - range.start()) / 500.0).min(0.1));
                ui.add(DragValue::new(number).range(range.clone()).speed(speed).update_while_editing(false)).changed()
            };
            let changes = numbers.iter_mut().map(drag).filter(|&changed| changed).count();
            ui.weak(setting.unit());
            changes > 0
        });
        let snapped = |&number: &f64| step.map_or(number, |step| (number / step).round() * step).to_string();
        let text = numbers.iter().map(snapped).collect::<Vec<_>>().join(", ");
        dragged.inner.then(|| if value.starts_with('[') { format!("[{text}]") } else { text })
    } else {
        let id = ui.id().with(key);
        let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(value);
        let field = ui.text_edit_singleline(&mut draft);
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft.clone()));
        }
        field.lost_focus().then_some(draft)
    }
}

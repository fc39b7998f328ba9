//! The errand's gauges, the controls, and progress.

use egui::{Align2, Area, Color32, Context, Frame, Grid, ProgressBar, RichText, Ui};
use glam::Vec3Swizzles;
use pluvia_town::GOAL;

use crate::game::{Game, Outcome, Parcel};
use crate::job::Activity;

const CONTROLS: [[&str; 3]; 11] = [
    ["Look", "Click, then mouse", "Right stick"],
    ["Move, run", "WASD, Shift", "Left stick, trigger"],
    ["Jump", "Space", "South"],
    ["Umbrella", "E", "West"],
    ["Camera, fly", "V, F", "North, East"],
    ["Errand in the rain", "R", "Start"],
    ["Errand in the snow", "G", "Pad up"],
    ["Inspector", "Tab", ""],
    ["Open a file, the town", "O, T", ""],
    ["Edit", "F2", ""],
    ["Hide this", "H", "Select"],
];

fn card(context: &Context, name: &'static str, place: Align2, content: &dyn Fn(&mut Ui)) {
    let area = Area::new(egui::Id::new(name)).anchor(place, -16.0 * place.to_sign());
    area.interactable(false).fade_in(false).show(context, |ui| {
        ui.visuals_mut().override_text_color = Some(Color32::from_gray(230));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        Frame::new().fill(Color32::from_black_alpha(150)).corner_radius(8).inner_margin(12).show(ui, content);
    });
}

/// Says what is under way, and what has gone wrong.
pub fn show_status(context: &Context, activity: Option<&Activity>, fault: Option<&str>) {
    if activity.is_some() || fault.is_some() {
        card(context, "status", Align2::LEFT_BOTTOM, &|ui| {
            ui.set_max_width(0.6 * context.content_rect().width());
            activity.into_iter().for_each(|activity| drop(ui.horizontal(|ui| activity.show(ui))));
            fault.into_iter().for_each(|fault| drop(ui.add(egui::Label::new(fault).wrap())));
        });
    }
}

pub fn show(context: &Context, game: &Game, is_town: bool, shows_controls: bool) {
    let card = |name, place, content: &dyn Fn(&mut Ui)| card(context, name, place, content);
    if shows_controls {
        card("controls", Align2::RIGHT_BOTTOM, &|ui| {
            let rows = CONTROLS.iter().filter(|row| is_town || !["E", "R", "G"].contains(&row[1]));
            Grid::new("keys").show(ui, |ui| {
                for row in rows {
                    row.iter().for_each(|cell| drop(ui.label(*cell)));
                    ui.end_row();
                }
            });
        });
    }
    let title = |ui: &mut Ui, text: &str| drop(ui.label(RichText::new(text).size(20.0)));
    let gauge = |ui: &mut Ui, name: &str, share: f32, colour| {
        drop(ui.add(ProgressBar::new(share).desired_width(260.0).fill(colour).text(name)))
    };
    match &game.errand {
        None if is_town && shows_controls => card("errand", Align2::CENTER_TOP, &|ui| {
            title(ui, "Press R to carry a parcel to The Anchor, and keep it dry");
            ui.label("Or G to carry a pie there through a blizzard, and keep it hot");
        }),
        None => {}
        Some(errand) => card("errand", Align2::CENTER_TOP, &|ui| {
            let (key, harm, loss) = match errand.parcel {
                Parcel::Paper => ("R", "Parcel soaked", "The parcel has soaked through"),
                Parcel::Pie => ("G", "Pie cooled", "The pie has gone cold"),
            };
            match errand.outcome {
                Some(Outcome::Delivered) => {
                    let best = game.best_scores[errand.parcel as usize];
                    title(ui, &format!("Delivered: {} points (best {best}). {key} to go again", errand.score()))
                }
                Some(Outcome::Spoiled) => title(ui, &format!("{loss}. {key} to try again")),
                None => {
                    let eye = game.player.eye();
                    let bearing = eye.forward().xz().angle_to((GOAL - eye.position).xz().as_vec2()).to_degrees();
                    let way = ["behind", "to the left", "ahead", "to the right", "behind"]
                        [((bearing + 225.0) / 90.0) as usize % 5];
                    title(ui, &format!("The Anchor: {:.0} m {way}, {:.0} s", errand.to_goal, errand.seconds));
                    gauge(ui, harm, errand.spoiled, Color32::from_rgb(50, 110, 190));
                    gauge(ui, "Umbrella strained", game.courier.strain, Color32::from_rgb(170, 60, 45));
                    if errand.parcel == Parcel::Pie {
                        let (wind, snow) = (game.senses.wind.length(), 100.0 * game.senses.snow_depth);
                        ui.label(format!("Wind {wind:.0} m/s, snow {snow:.0} cm. A brazier warms the pie"));
                    }
                }
            }
        }),
    }
}

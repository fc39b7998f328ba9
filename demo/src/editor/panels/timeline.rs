//! The Timeline: the weather's keys and the volumes' clips, and the playhead.

use egui::{Align2, Color32, FontId, Grid, Panel, Rangef, Rect, Response, ScrollArea, Sense, Shape, Ui, pos2, vec2};
use pluvia_authoring::edit::{TableAt, number};

use crate::editor::properties::{self, Property, drag};
use crate::editor::{Context, things};

const ROW: f32 = 22.0;
/// The points that the tracks' names take.
const NAMES: f32 = 110.0;
const KEY_COLOUR: Color32 = Color32::from_rgb(110, 170, 255);
const CLIP_COLOUR: Color32 = Color32::from_rgb(170, 85, 60);
const TIME: std::ops::RangeInclusive<f64> = -1e9..=1e9;

pub struct Timeline {
    seconds: f64,
    /// Where the last step left the playhead.
    stepped_to: f64,
    is_playing: bool,
    /// The seconds that are shown, and after which playing starts again. Later keys and clips lengthen it.
    length: f64,
    chosen: Option<TableAt>,
    /// The time that a drag began with.
    grabbed: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { seconds: 0.0, stepped_to: 0.0, is_playing: false, length: 60.0, chosen: None, grabbed: 0.0 }
    }
}

impl Timeline {
    /// Returns the time after a step, and whether the playhead has jumped there.
    pub fn advance(&mut self, seconds: f64) -> (f64, bool) {
        let expected = self.stepped_to + if self.is_playing { seconds } else { 0.0 };
        if self.is_playing {
            self.seconds = (self.seconds + seconds) % self.length;
        }
        self.stepped_to = self.seconds;
        (self.seconds, self.seconds != expected)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.chosen.take_if(|at| !cx.work.draft.exists(*at));
        Panel::right("key").exact_size(290.0_f32.min(0.45 * ui.available_width())).show_inside(ui, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| self.show_chosen(ui, cx));
        });
        ui.horizontal_wrapped(|ui| self.show_transport(ui, cx));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let (top, span) = (ui.cursor().top(), self.show_ruler(ui));
            self.show_keys(ui, cx);
            (0..cx.work.draft.count("volume")).for_each(|volume| self.show_clips(ui, cx, volume));
            ui.painter().vline(
                self.x(span, self.seconds),
                top..=ui.cursor().top(),
                (1.5, Color32::from_rgb(255, 170, 60)),
            );
        });
    }

    fn show_transport(&mut self, ui: &mut Ui, cx: &mut Context) {
        let is_space = !ui.egui_wants_keyboard_input()
            && !cx.chooser.is_open()
            && ui.input(|input| input.key_pressed(egui::Key::Space));
        self.is_playing ^=
            ui.button(if self.is_playing { "Pause" } else { "Play" }).on_hover_text("Space").clicked() || is_space;
        ui.add(drag(&mut self.seconds, 0.05).range(0.0..=self.length).fixed_decimals(1).suffix(" s"));
        ui.add(drag(&mut self.length, 0.5).range(1.0..=1e6).max_decimals(0).prefix("of ").suffix(" s"));
        let Ok(weather) = cx.engine.world.weather_of(cx.engine.view) else { return };
        let (intensity, hours, degrees) =
            (weather.rain.intensity, weather.sky.time_of_day, weather.weather.temperature);
        if ui.button("Add a key").on_hover_text("Keys the rain and the time of day at the playhead").clicked() {
            self.chosen = cx.work.change(cx.engine, "add a key", |edit, _| {
                let at = edit.add("key");
                let values = [
                    ("time", tidy(self.seconds)),
                    ("rain.intensity", intensity.into()),
                    ("sky.time_of_day", hours.into()),
                ];
                values.into_iter().try_for_each(|(key, value)| edit.set(at, key, number(value))).map(|()| at)
            });
        }
        let (hour, minute) = (hours as u32 % 24, (60.0 * hours.fract()) as u32);
        ui.weak(format!("{hour:02}:{minute:02}, {intensity:.1} mm/h, {degrees:.0} °C"));
    }

    /// Returns the span of the screen that the time takes.
    fn show_ruler(&mut self, ui: &mut Ui) -> Rangef {
        let rect = track(ui, |_| {});
        let response = ui.interact(rect, ui.id().with("ruler"), Sense::click_and_drag());
        if let Some(pointer) = response.interact_pointer_pos() {
            self.seconds = f64::from((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0) * self.length;
        }
        let least = self.length * f64::from(60.0 / rect.width().max(60.0));
        let decade = 10_f64.powf(least.log10().floor());
        let tick =
            [1.0, 2.0, 5.0, 10.0].map(|step| step * decade).into_iter().find(|&tick| tick >= least).unwrap_or(least);
        for seconds in (0..).map(|count| f64::from(count) * tick).take_while(|&seconds| seconds < self.length) {
            let (x, colour) = (self.x(rect.x_range(), seconds), ui.visuals().weak_text_color());
            ui.painter().vline(x, rect.y_range(), (1.0, colour));
            ui.painter().text(
                pos2(x + 3.0, rect.center().y),
                Align2::LEFT_CENTER,
                format!("{} s", tidy(seconds)),
                FontId::proportional(11.0),
                colour,
            );
        }
        rect.x_range()
    }

    fn show_keys(&mut self, ui: &mut Ui, cx: &mut Context) {
        let rect = track(ui, |ui| drop(ui.label("Weather")));
        for at in (0..cx.work.draft.count("key")).map(|index| TableAt::Listed("key", index)) {
            let time = cx.work.draft.numbers(at, "time").map_or(0.0, |time| time[0]);
            self.length = self.length.max(time);
            let centre = pos2(self.x(rect.x_range(), time), rect.center().y);
            let corners =
                [vec2(-7.0, 0.0), vec2(0.0, -7.0), vec2(7.0, 0.0), vec2(0.0, 7.0)].map(|corner| centre + corner);
            ui.painter().add(Shape::convex_polygon(corners.into(), KEY_COLOUR, self.outline(at)));
            let handle =
                ui.interact(Rect::from_center_size(centre, vec2(16.0, ROW)), ui.id().with(at), Sense::click_and_drag());
            if handle.clicked() {
                self.seconds = time.max(0.0);
            }
            self.drag_time(cx, (&handle, rect), (at, "time"), time);
        }
    }

    fn show_clips(&mut self, ui: &mut Ui, cx: &mut Context, volume: usize) {
        let name = things::name(cx.work, TableAt::Listed("volume", volume));
        let rect = track(ui, |ui| {
            if ui.small_button("+").on_hover_text("Add a clip at the playhead").clicked() {
                self.chosen = cx.work.change(cx.engine, "add a clip", |edit, _| {
                    let at = edit.add_clip(volume)?;
                    edit.set(at, "start", number(tidy(self.seconds))).map(|()| at)
                });
            }
            ui.add(egui::Label::new(&name).truncate());
        });
        for (index, clip) in clips(cx, volume).into_iter().enumerate() {
            let (at, end) = (TableAt::Clip(volume, index), clip.start + clip.duration);
            self.length = self.length.max(if end.is_finite() { end } else { clip.start + 1.0 });
            let [left, right] =
                [clip.start, end.min(self.length)].map(|seconds| self.x(rect.x_range(), seconds.max(0.0)));
            let bar = Rect::from_x_y_ranges(left..=right.max(left + 16.0), rect.y_range().shrink(2.0));
            ui.painter().rect(bar, 3.0, CLIP_COLOUR, self.outline(at), egui::StrokeKind::Inside);
            let body = ui.interact(bar, ui.id().with(at), Sense::click_and_drag());
            let edge = ui.interact(bar.with_min_x(bar.right() - 6.0), ui.id().with((at, "end")), Sense::drag());
            self.drag_time(cx, (&body, rect), (at, "start"), clip.start);
            self.drag_time(
                cx,
                (&edge.on_hover_cursor(egui::CursorIcon::ResizeHorizontal), rect),
                (at, "duration"),
                end.min(self.length) - clip.start,
            );
        }
    }

    /// A press on a handle chooses its table, and a drag changes one of its times.
    fn drag_time(
        &mut self,
        cx: &mut Context,
        (handle, track): (&Response, Rect),
        (at, key): (TableAt, &str),
        now: f64,
    ) {
        if handle.clicked() || handle.drag_started() {
            (self.chosen, self.grabbed) = (Some(at), now);
        }
        if let Some(moved) = handle.total_drag_delta() {
            let seconds = self.grabbed + f64::from(moved.x / track.width()) * self.length;
            let most = if key == "duration" {
                self.length - cx.work.draft.numbers(at, "start").map_or(0.0, |start| start[0])
            } else {
                self.length
            };
            properties::set(cx, at, key, Some(number(tidy(seconds).min(most).max(0.0))));
        }
    }

    fn show_chosen(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(at) = self.chosen else { return drop(ui.weak("Click a key or a clip to change it.")) };
        Grid::new("chosen").show(ui, |ui| match at {
            TableAt::Clip(volume, index) => {
                let Some(clip) = clips(cx, volume).into_iter().nth(index) else { return };
                let rows = [
                    Property::Number("start", 0.0, TIME),
                    Property::Number("duration", clip.duration.min(self.length - clip.start), 0.0..=1e9),
                    Property::Number("clip_in", clip.clip_in, 0.0..=1e9),
                    Property::Number("speed", 1.0, -1000.0..=1000.0),
                    Property::Flag("loop", false),
                ];
                rows.iter().for_each(|row| row.show(ui, cx, at));
            }
            _ => {
                Property::Number("time", 0.0, TIME).show(ui, cx, at);
                properties::show_overrides(ui, cx, at);
            }
        });
        if ui.button("Remove").clicked() {
            cx.work.change(cx.engine, "remove it from the timeline", |edit, _| {
                edit.delete(at);
                Ok(())
            });
            self.chosen = None;
        }
    }

    fn x(&self, span: Rangef, seconds: f64) -> f32 {
        egui::lerp(span, (seconds / self.length) as f32)
    }

    fn outline(&self, at: TableAt) -> egui::Stroke {
        egui::Stroke::new(1.5, if self.chosen == Some(at) { Color32::WHITE } else { Color32::BLACK })
    }
}

/// Lays out a row, with its `name` on the left, and returns the rest of it.
fn track(ui: &mut Ui, name: impl FnOnce(&mut Ui)) -> Rect {
    let (_, row) = ui.allocate_space(vec2(ui.available_width() - 10.0, ROW));
    let (names, rest) = row.split_left_right_at_x(row.left() + NAMES.min(row.width() / 2.0));
    name(
        &mut ui.new_child(
            egui::UiBuilder::new()
                .max_rect(names.shrink2(vec2(4.0, 0.0)))
                .layout(egui::Layout::left_to_right(egui::Align::Center)),
        ),
    );
    ui.painter().rect_filled(rest, 2.0, ui.visuals().faint_bg_color.gamma_multiply(2.0));
    rest
}

fn clips(cx: &Context, volume: usize) -> Vec<pluvia::Clip> {
    let volume = cx.engine.sources.volumes().get(volume).and_then(|&id| cx.engine.world.volume(id).ok());
    volume.map(|volume| volume.clips).unwrap_or_default()
}

/// Rounds a time to a hundredth of a second.
fn tidy(seconds: f64) -> f64 {
    (100.0 * seconds).round() / 100.0
}

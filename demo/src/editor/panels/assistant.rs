//! The Assistant: the doctor's findings with buttons that mend them, and why a point is wet or dry.

use egui::{Color32, Painter, RichText, Stroke, Ui};
use glam::{DAffine3, DVec3};
use pluvia_authoring::doctor::{self, Finding, Findings, Fix, Level, RayCaster, Shelter};
use pluvia_authoring::project::Project;

use crate::editor::Context;
use crate::editor::camera::Projection;
use crate::editor::derived::Derived;

const WET: Color32 = Color32::from_rgb(255, 90, 80);
const DRY: Color32 = Color32::from_rgb(110, 220, 130);
const OUTDOORS: Color32 = Color32::from_rgb(110, 170, 255);
/// The metres of a ray that are drawn, if it hits nothing.
const RAY_LENGTH: f64 = 30.0;

#[derive(Default)]
pub struct Assistant {
    /// The point that the user has asked about.
    pub point: Option<DVec3>,
    answer: Derived<(u64, DVec3), Answer>,
    findings: Derived<[u64; 2], Vec<Finding>>,
}

struct Answer {
    text: String,
    colour: Color32,
    /// The rain's way to the point, from where it is stopped or gets in.
    path: [DVec3; 2],
    gap: Option<DAffine3>,
    fix: Option<(String, Fix)>,
}

impl Assistant {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let mut chosen = self.show_answer(ui, cx);
        ui.separator();
        let at = cx.camera.pivot();
        self.findings.update(cx, [cx.work.revision, cx.work.bakes.revision], move |project| {
            let mut findings = Findings::default();
            doctor::check(project, &RayCaster::new(project)?, Some(at), &mut findings);
            findings.0.sort_by_key(|finding| (std::cmp::Reverse(finding.level), finding.place.is_none()));
            Ok(findings.0)
        });
        ui.horizontal_wrapped(|ui| {
            ui.strong("Findings");
            if ui
                .button("Check again")
                .on_hover_text("Gaps are sought most closely round the middle of the view")
                .clicked()
            {
                self.findings.expire();
            }
            self.findings.show_state(ui);
        });
        for finding in self.findings.value.iter().flatten() {
            let visuals = ui.visuals();
            let colour = match finding.level {
                Level::Ok => visuals.weak_text_color(),
                Level::Note if finding.place.is_none() => visuals.text_color(),
                Level::Error => visuals.error_fg_color,
                _ => visuals.warn_fg_color,
            };
            ui.add_space(4.0);
            let label = ui.label(RichText::new(format!("{}: {}", finding.check, finding.message)).color(colour));
            finding.remedy.as_ref().filter(|_| finding.fixes.is_empty()).map(|remedy| label.on_hover_text(remedy));
            ui.add_enabled_ui(!self.findings.is_working(), |ui| {
                ui.horizontal_wrapped(|ui| {
                    finding.place.filter(|_| ui.button("Show").clicked()).inspect(|place| cx.camera.fly_over(*place));
                    chosen = chosen.take().or(finding
                        .fixes
                        .iter()
                        .filter(|(label, _)| ui.button(label).clicked())
                        .last()
                        .cloned());
                });
            });
        }
        chosen.into_iter().for_each(|(label, fix)| mend(cx, &label.to_lowercase(), &fix));
    }

    /// Draws the gaps, and the rain's way to the point.
    pub fn draw(&self, painter: &Painter, seen: Projection) {
        let answer = self.answer.value.as_ref().filter(|_| self.point.is_some());
        let gaps = self.findings.value.iter().flatten().filter_map(|finding| finding.place);
        gaps.chain(answer.and_then(|answer| answer.gap)).for_each(|gap| seen.cube(painter, gap, Stroke::new(1.5, WET)));
        if let Some(&Answer { colour, path, .. }) = answer {
            seen.line(painter, path, Stroke::new(2.0, colour));
            seen.point(path[1]).map(|dot| painter.circle(dot, 4.0, colour, (1.0, Color32::BLACK)));
        }
    }

    /// Returns the fix, if the user has chosen it.
    fn show_answer(&mut self, ui: &mut Ui, cx: &mut Context) -> Option<(String, Fix)> {
        let Some(point) = self.point else {
            ui.weak("Click a point in the view to see what shelters it, or by which gap the rain gets in.");
            return None;
        };
        let wind = cx.engine.world.weather_of(cx.engine.view).map(|weather| weather.rain.wind).unwrap_or_default();
        self.answer.update(cx, (cx.work.revision, point), move |project| Answer::of(project, point, wind));
        self.answer.show_state(ui);
        let answer = self.answer.value.as_ref().filter(|_| !self.answer.is_working())?;
        ui.colored_label(answer.colour, &answer.text);
        answer.fix.clone().filter(|(label, _)| ui.button(label).clicked())
    }
}

impl Answer {
    fn of(project: &Project, point: DVec3, wind: glam::Vec3) -> anyhow::Result<Self> {
        let rays = RayCaster::new(project)?.in_wind(wind);
        let shelter = Shelter::of(&rays, point);
        let (colour, from, gap) = match &shelter {
            Shelter::Under(hit) => (DRY, hit.point, None),
            Shelter::Gap(gap) => (WET, gap.centre(), Some(gap.world_from_patch)),
            Shelter::Through(_, at) => (WET, *at, None),
            Shelter::Open => (OUTDOORS, point + RAY_LENGTH * rays.upwind, None),
        };
        Ok(Self {
            text: format!("This point {}.", shelter.describe(&rays, point)),
            colour,
            path: [from, point],
            gap,
            fix: shelter.fix(&rays),
        })
    }
}

fn mend(cx: &mut Context, label: &str, fix: &Fix) {
    let Context { work, engine, camera, .. } = cx;
    match fix {
        Fix::Bake => work.bake(engine, Vec::new()),
        Fix::BakeCover => work.bake_cover(engine),
        Fix::ApplyTrial => work.apply_trial(engine),
        Fix::DiscardTrial => work.discard_trial(engine),
        _ => {
            let weather = work.weather.clone();
            work.change(engine, label, |edit, scene| fix.edit(edit, scene, &weather));
        }
    }
    // The scene is now another size, or the other way up.
    if let (Fix::Transform(_), Some(stage)) = (fix, engine.level.stage) {
        camera.fly_to(stage);
    }
}

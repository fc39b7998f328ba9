//! The editor's camera, and the projection between the world and its view.

use egui::{Key, Painter, PointerButton, Pos2, Rect, Response, Stroke, Ui};
use glam::{DAffine3, DVec3, Vec3};
use pluvia_demo_renderer::{CameraPose, HALF_HEIGHT, Level, Stage};

/// Radians for each point that the pointer moves.
const TURN: f32 = 0.005;
/// Seconds in which a flight covers most of its way.
const FLIGHT_TIME: f64 = 0.12;

pub struct Camera {
    pub eye: CameraPose,
    /// Metres ahead to the point that it orbits. It also sets the speed.
    distance: f64,
    /// Where it is flying to.
    goal: Option<DVec3>,
}

impl Camera {
    pub fn new(eye: CameraPose, level: &Level) -> Self {
        let distance = level
            .stage
            .filter(|stage| !stage.is_environment())
            .map_or(15.0, |stage| stage.centre().distance(eye.position));
        Self { eye, distance: distance.max(0.05), goal: None }
    }

    pub fn pivot(&self) -> DVec3 {
        self.eye.position + self.eye.forward().as_dvec3() * self.distance
    }

    /// Orbits at the depth of a point from now on.
    pub fn focus_on(&mut self, point: DVec3) {
        self.distance = (point - self.eye.position).dot(self.eye.forward().as_dvec3()).max(0.05);
    }

    /// Flies to where a box fills the view.
    pub fn fly_to(&mut self, bounds: Stage) {
        self.distance = (0.6 * bounds.size().length() / f64::from(HALF_HEIGHT)).max(0.15);
        self.goal = Some(bounds.centre() - self.eye.forward().as_dvec3() * self.distance);
    }

    /// Flies to a unit cube, with some room round it, and looks down on it.
    pub fn fly_over(&mut self, world_from_box: DAffine3) {
        let reach = world_from_box.matrix3.abs() * DVec3::splat(0.5) + 1.0;
        self.eye.pitch = self.eye.pitch.min(-0.7);
        self.fly_to(Stage { low: world_from_box.translation - reach, high: world_from_box.translation + reach });
    }

    pub fn advance(&mut self, seconds: f32) -> CameraPose {
        if let Some(goal) = self.goal {
            self.eye.position = goal.lerp(self.eye.position, (-f64::from(seconds) / FLIGHT_TIME).exp());
            self.goal.take_if(|goal| goal.distance(self.eye.position) < 0.002 * self.distance);
        }
        self.eye
    }

    /// Follows drags and the wheel in the view. While the right button is down, keys fly it.
    pub fn steer(&mut self, ui: &Ui, view: &Response, may_orbit: bool) {
        let (drag, pivot, before) = (view.drag_delta(), self.pivot(), self.eye);
        let is_flying = view.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
        if view.dragged_by(PointerButton::Middle) {
            let metres = 2.0 * HALF_HEIGHT * self.distance as f32 / view.rect.height();
            self.eye.position += (self.eye.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * metres).as_dvec3();
        } else if is_flying {
            self.eye.turn(-TURN * drag.x, -TURN * drag.y);
            let (travel, seconds) = ui.input(|input| {
                let axis = |(more, less)| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
                let pace = if input.modifiers.shift { 3.0 } else { 1.0 };
                (
                    Vec3::from([(Key::D, Key::A), (Key::E, Key::Q), (Key::S, Key::W)].map(axis)) * pace,
                    input.unstable_dt.min(0.25),
                )
            });
            self.eye.position += (self.eye.rotation() * travel * seconds).as_dvec3() * 0.7 * self.distance;
        } else if view.dragged_by(PointerButton::Primary) && may_orbit {
            self.eye.turn(-TURN * drag.x, -TURN * drag.y);
            self.eye.position = pivot - self.eye.forward().as_dvec3() * self.distance;
        }
        let zoom = if view.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        if zoom != 0.0 {
            self.distance = (self.distance * f64::from(-0.003 * zoom).exp()).clamp(0.05, 1e6);
            self.eye.position = pivot - self.eye.forward().as_dvec3() * self.distance;
        }
        self.goal.take_if(|_| self.eye != before);
    }
}

/// A camera, and the rectangle that it fills.
#[derive(Clone, Copy)]
pub struct Projection {
    pub eye: CameraPose,
    pub rect: Rect,
}

impl Projection {
    /// Lines are cut this many metres before the eye.
    const NEAR: f32 = 0.02;

    /// The origin and the unit direction of the ray through a point of the screen.
    pub fn ray(&self, point: Pos2) -> (DVec3, DVec3) {
        let across = (point - self.rect.center()) / self.points_at_a_metre();
        (self.eye.position, (self.eye.rotation() * Vec3::new(across.x, -across.y, -1.0)).as_dvec3().normalize())
    }

    pub fn point(&self, point: DVec3) -> Option<Pos2> {
        Some(self.in_view(point)).filter(|seen| seen.z < -Self::NEAR).map(|seen| self.on_screen(seen))
    }

    pub fn line(&self, painter: &Painter, ends: [DVec3; 2], stroke: Stroke) {
        let [a, b] = ends.map(|end| self.in_view(end));
        let cut = |end: Vec3, other: Vec3| {
            if end.z < -Self::NEAR { end } else { end.lerp(other, (end.z + Self::NEAR) / (end.z - other.z)) }
        };
        if a.z.min(b.z) < -Self::NEAR {
            painter.line_segment([self.on_screen(cut(a, b)), self.on_screen(cut(b, a))], stroke);
        }
    }

    /// Draws the edges of a unit cube.
    pub fn cube(&self, painter: &Painter, world_from_box: DAffine3, stroke: Stroke) {
        let corner = |bits: usize| {
            world_from_box.transform_point3(DVec3::from([1, 2, 4].map(|bit| f64::from(bits & bit != 0) - 0.5)))
        };
        for (from, bit) in
            (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))).filter(|(from, bit)| from & bit == 0)
        {
            self.line(painter, [corner(from), corner(from | bit)], stroke);
        }
    }

    /// Draws a circle of unit diameter round one of a frame's axes.
    pub fn ring(&self, painter: &Painter, place: DAffine3, axis: usize, stroke: Stroke) {
        let point = |step: u32| {
            let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 32.0).sin_cos();
            place.transform_point3(0.5 * (sin * DVec3::AXES[(axis + 1) % 3] + cos * DVec3::AXES[(axis + 2) % 3]))
        };
        (0..32).for_each(|step| self.line(painter, [point(step), point(step + 1)], stroke));
    }

    fn points_at_a_metre(&self) -> f32 {
        self.rect.height() / (2.0 * HALF_HEIGHT)
    }

    fn in_view(&self, point: DVec3) -> Vec3 {
        self.eye.rotation().inverse() * (point - self.eye.position).as_vec3()
    }

    fn on_screen(&self, seen: Vec3) -> Pos2 {
        self.rect.center() + egui::vec2(seen.x, -seen.y) * self.points_at_a_metre() / -seen.z
    }
}

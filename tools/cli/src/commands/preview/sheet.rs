//! One sheet of a preview: the mesh, the field's surface and its error above, and three slices below.

use glam::{Quat, Vec2, Vec3};
use pluvia_assets::Aabb;
use pluvia_authoring::field_view::{Errors, FieldView};

use crate::canvas::{Canvas, PAPER, tail};

const PANEL: u32 = 384;
const GAP: u32 = 16;
const LABEL: u32 = 24;
/// The pixels of every sheet.
pub const SIZE: (u32, u32) = (3 * PANEL + 4 * GAP, 2 * (PANEL + LABEL + GAP) + 2 * LABEL + GAP);
const BACKDROP: Vec3 = Vec3::new(0.14, 0.155, 0.185);
const CLAY: Vec3 = Vec3::new(0.86, 0.82, 0.76);

/// Draws a field.
pub struct Sheet(pub FieldView);

impl std::ops::Deref for Sheet {
    type Target = FieldView;

    fn deref(&self) -> &FieldView {
        &self.0
    }
}

impl Sheet {
    pub fn draw(&self, title: &str, yaw: f32) -> (Canvas, Option<Errors>) {
        let mut canvas = Canvas::new(SIZE.0, SIZE.1);
        let errors = self.mesh.as_ref().map(|mesh| self.measure(mesh));
        let size = self.bounds.size();
        canvas.write([GAP, GAP], &format!("{} ({})", tail(title, 120), self.origin));
        let mut facts =
            format!("{:.2} x {:.2} x {:.2} m, voxels of {:.1} cm", size.x, size.y, size.z, self.voxel * 100.0);
        if let Some(Errors { surface_mean, surface_largest, voxel_largest }) = &errors {
            let [mean, largest, voxel] = [surface_mean, surface_largest, voxel_largest].map(|metres| metres * 100.0);
            facts +=
                &format!("; surface off by {mean:.2} cm on average and {largest:.2} at most, voxels by {voxel:.3}");
        }
        canvas.write([GAP, GAP + LABEL - 4], &facts);

        let mut panel = |column: u32, row: u32, label: &str, colour: &(dyn Fn(Vec2) -> Vec3 + Sync)| {
            let [left, top] = [GAP + column * (PANEL + GAP), GAP + 2 * LABEL + row * (PANEL + LABEL + GAP)];
            canvas.write([left, top + 4], label);
            canvas.paint([left, top + LABEL], [PANEL; 2], colour);
        };
        let turn = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-0.5);
        let framed =
            self.mesh.as_ref().map_or(self.bounds, |mesh| mesh.bounds().grown(self.voxel).intersection(self.bounds));
        let shade = |colour: Vec3, normal: Vec3| {
            colour * (0.3 + 0.12 * normal.y + 0.62 * normal.dot(turn * Vec3::new(-0.48, 0.6, 0.64)).max(0.0))
        };
        let on_mesh = |at: Vec2| {
            let (start, direction, length) = self.ray(at, turn, framed)?;
            let hit = self.mesh.as_ref()?.raycast(start, direction, length)?;
            Some((start + direction * hit.distance, hit.normal))
        };
        panel(1, 0, "field, half a voxel out", &|at| {
            self.march(at, turn, framed).map_or(BACKDROP, |normal| shade(CLAY, normal))
        });
        if self.mesh.is_some() {
            panel(0, 0, "mesh", &|at| on_mesh(at).map_or(BACKDROP, |(_, normal)| shade(CLAY, normal)));
            panel(2, 0, "error: blue 0, yellow 0.5, red 1 voxel", &|at| {
                let coloured = |(point, normal)| {
                    heat(self.distance(point).abs() / self.voxel).lerp(shade(Vec3::ONE, normal), 0.25)
                };
                on_mesh(at).map_or(BACKDROP, coloured)
            });
        }
        let slices = [("x", Vec3::NEG_Z, Vec3::Y), ("y", Vec3::X, Vec3::NEG_Z), ("z", Vec3::X, Vec3::Y)];
        for (axis, (name, right, up)) in slices.into_iter().enumerate() {
            let mut middle = self.bounds.centre();
            middle[axis] = self.centre[axis];
            panel(axis as u32, 1, &format!("{name} = {:.2} m; orange is inside", middle[axis]), &|at| {
                let point = middle + (right * (at.x - 0.5) + up * (0.5 - at.y)) * size.max_element();
                if self.bounds.contains(point) { contours(self.distance(point) / self.voxel) } else { PAPER }
            });
        }
        (canvas, errors)
    }

    /// The part of a pixel's ray that is within the bounds, in an orthographic view that just holds `framed`.
    fn ray(&self, at: Vec2, turn: Quat, framed: Aabb) -> Option<(Vec3, Vec3, f32)> {
        let width = [Vec3::X, Vec3::Y].map(|axis| (turn * axis).abs().dot(framed.size()));
        let offset = Vec3::new(at.x - 0.5, 0.5 - at.y, 0.0) * width[0].max(width[1]) * 1.05;
        let (through, direction) = (framed.centre() + turn * offset, turn * Vec3::NEG_Z);
        let (a, b) = ((self.bounds.min - through) / direction, (self.bounds.max - through) / direction);
        let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
        (enter < leave).then(|| (through + direction * enter, direction, leave - enter))
    }

    /// Sphere-traces a ray to half a voxel from the surface, and gives the normal there. The offset makes thin sheets
    /// visible, whose distance never goes negative.
    fn march(&self, at: Vec2, turn: Quat, framed: Aabb) -> Option<Vec3> {
        let ((start, direction, length), mut gone) = (self.ray(at, turn, framed)?, 0.0);
        while gone < length {
            let point = start + direction * gone;
            let clear = self.distance(point) - 0.5 * self.voxel;
            if clear < 0.02 * self.voxel {
                let step = |axis: Vec3| {
                    self.distance(point + axis * 0.25 * self.voxel) - self.distance(point - axis * 0.25 * self.voxel)
                };
                return Some(Vec3::from(Vec3::AXES.map(step)).normalize_or(-direction));
            }
            gone += clear.max(0.1 * self.voxel);
        }
        None
    }
}

fn heat(share: f32) -> Vec3 {
    let [low, middle, high] = [Vec3::new(0.1, 0.35, 0.85), Vec3::new(1.0, 0.85, 0.15), Vec3::new(0.95, 0.1, 0.1)];
    if share < 0.5 { low.lerp(middle, 2.0 * share) } else { middle.lerp(high, (2.0 * share - 1.0).min(1.0)) }
}

/// A white line at the surface, and a faint one at each voxel of distance as far as that is exact.
fn contours(voxels: f32) -> Vec3 {
    let side = if voxels < 0.0 { Vec3::new(0.95, 0.52, 0.18) } else { Vec3::new(0.24, 0.5, 0.85) };
    let far = voxels.abs();
    let ring = if far < 4.2 && (far - far.round()).abs() < 0.09 { 1.2 } else { 1.0 };
    (side * (0.3 + 0.7 * (-far / 5.0).exp()) * ring).lerp(Vec3::ONE, (1.0 - far / 0.4).clamp(0.0, 1.0))
}

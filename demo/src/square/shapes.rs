//! Builds a model from simple solids.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};
use pluvia::assets::Primitive;

use super::palette::{LAMPLIGHT, Paint, Stuff};
use crate::renderer::Lamp;

const SQUARE: [(f32, f32); 4] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];

/// A model in the making, and the lamps that it carries.
#[derive(Default)]
pub struct Shapes {
    primitives: BTreeMap<Stuff, Primitive>,
    lamps: Vec<Lamp>,
    model_from_local: Affine3A,
    /// The direction of the beam that is being built.
    grain: Option<Vec3>,
}

struct Corner {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

impl Shapes {
    pub fn finish(self) -> (Vec<Primitive>, Vec<Lamp>) {
        (self.primitives.into_values().collect(), self.lamps)
    }

    /// Builds in a frame that is moved to `origin` and turned about the vertical.
    pub fn at(&mut self, origin: Vec3, turn: f32, build: impl FnOnce(&mut Self)) {
        let outer = self.model_from_local;
        self.model_from_local = outer * Affine3A::from_translation(origin) * Affine3A::from_rotation_y(turn);
        build(self);
        self.model_from_local = outer;
    }

    /// A lamp whose range suits its strength.
    pub fn lamp(&mut self, position: Vec3, strength: f32, radius: f32, cone: Option<(Vec3, f32)>) {
        let (intensity, range) = (LAMPLIGHT * strength, 9.0 + 4.0 * strength.sqrt());
        let lamp = Lamp { position: position.as_dvec3(), intensity, radius, range, cone };
        self.lamps.push(lamp.moved(self.model_from_local.as_daffine3()));
    }

    /// A flat, convex face, anticlockwise from the front. Its texture's rows lie level, or along a beam.
    pub fn polygon(&mut self, paint: impl Into<Paint>, points: &[Vec3]) {
        let paint = paint.into();
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize();
        let along_grain = self.grain.filter(|grain| grain.dot(normal).abs() < 0.5);
        let right = along_grain.unwrap_or_else(|| Vec3::Y.cross(normal).normalize_or(Vec3::X));
        let uv = |point: Vec3| Vec2::new(point.dot(right), point.dot(right.cross(normal))) / paint.0.tile();
        self.fan(paint, points.iter().map(|&position| Corner { position, normal, uv: uv(position) }));
    }

    /// A parallelogram that shows one cell of a texture that has `cells` a side.
    pub fn card(&mut self, paint: impl Into<Paint>, centre: Vec3, [right, up]: [Vec3; 2], cell: u32, cells: u32) {
        let first = Vec2::new((cell % cells) as f32, (cell / cells % cells) as f32);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| Corner {
            position: centre + right * x + up * y,
            normal: right.cross(up).normalize(),
            uv: (first + 0.5 + 0.48 * Vec2::new(x, -y)) / cells as f32,
        });
        self.fan(paint.into(), corners);
    }

    /// The closed solid that a flat, convex outline sweeps.
    pub fn prism(&mut self, paint: impl Into<Paint>, outline: &[Vec3], sweep: Vec3) {
        let (paint, mut base) = (paint.into(), outline.to_vec());
        if (base[1] - base[0]).cross(base[2] - base[0]).dot(sweep) > 0.0 {
            base.reverse();
        }
        self.polygon(paint, &base);
        self.polygon(paint, &base.iter().rev().map(|&point| point + sweep).collect::<Vec<_>>());
        for (&from, &to) in base.iter().zip(base.iter().cycle().skip(1)) {
            self.polygon(paint, &[to, from, from + sweep, to + sweep]);
        }
    }

    /// A box, from the middle of its underside.
    pub fn block(&mut self, paint: impl Into<Paint>, foot: [f32; 3], [width, height, depth]: [f32; 3]) {
        let corner = |(x, z)| Vec3::from(foot) + Vec3::new(x * width, 0.0, z * depth);
        self.prism(paint, &SQUARE.map(corner), Vec3::Y * height);
    }

    /// A bar of square section.
    pub fn beam(&mut self, paint: impl Into<Paint>, from: Vec3, to: Vec3, thickness: f32) {
        let along = (to - from).normalize();
        let level = Vec3::Y.cross(along).normalize_or(Vec3::X);
        let corner = |(x, y)| from + (level * x + along.cross(level) * y) * thickness;
        self.grain = Some(along);
        self.prism(paint, &SQUARE.map(corner), to - from);
        self.grain = None;
    }

    /// Spins a profile of radii and heights about the vertical. The outside is on the right of the profile.
    pub fn lathe(&mut self, paint: impl Into<Paint>, foot: Vec3, sides: u32, profile: &[[f32; 2]]) {
        let paint = paint.into();
        let girth = TAU * profile.iter().map(|point| point[0]).fold(0.0, f32::max);
        let mut travelled = 0.0;
        for pair in profile.windows(2) {
            let (from, to) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
            let facing = -(to - from).perp().normalize();
            let corner = |side: u32, point: Vec2| {
                let (sin, cos) = (TAU * ((side % sides) as f32 + 0.5) / sides as f32).sin_cos();
                let spin = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
                let uv = Vec2::new(girth * side as f32 / sides as f32, -travelled - from.distance(point));
                // A few sides are meant as facets.
                let normal = if sides > 6 { spin(facing) } else { Vec3::ZERO };
                Corner { position: foot + spin(point), normal, uv: uv / paint.0.tile() }
            };
            for side in 0..sides {
                self.fan(paint, [corner(side, from), corner(side + 1, from), corner(side + 1, to), corner(side, to)]);
            }
            travelled += from.distance(to);
        }
    }

    fn fan(&mut self, Paint(stuff, tint): Paint, corners: impl IntoIterator<Item = Corner>) {
        let primitive = self.primitives.entry(stuff).or_insert_with(|| Primitive::new(vec![], vec![], stuff as usize));
        let first = primitive.positions.len() as u32;
        for Corner { position, normal, uv } in corners {
            primitive.positions.push(self.model_from_local.transform_point3(position));
            primitive.normals.push(self.model_from_local.transform_vector3(normal));
            primitive.uvs.push(uv);
            primitive.colours.push(tint.extend(1.0));
        }
        primitive.indices.extend((first + 2..primitive.positions.len() as u32).map(|last| [first, last - 1, last]));
    }
}

//! Builds a model from simple shapes.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, DAffine3, Vec2, Vec3, vec3};
use pluvia_assets::Primitive;

use crate::emitters::Emitter;
use crate::materials::{Material, Paint};
use crate::props::Lamp;

const SQUARE: [(f32, f32); 4] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];

/// A model under construction, with its attachments.
#[derive(Default)]
pub struct MeshBuilder {
    primitives: BTreeMap<Material, Primitive>,
    attachments: Attachments,
    model_from_local: Affine3A,
    /// The direction of the wood grain, while a beam is being built.
    grain: Option<Vec3>,
}

/// The lamps, doors and emitters that are attached to a model, in its own frame.
#[derive(Clone, Default)]
pub struct Attachments {
    pub lamps: Vec<Lamp>,
    /// The hinges of doors that swing.
    pub hinges: Vec<DAffine3>,
    /// Where smoke or flame starts.
    pub emitters: Vec<(Emitter, Vec3)>,
}

/// An opening in a wall, from its lower left corner to its upper right.
pub type Opening = [[f32; 2]; 2];

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

impl MeshBuilder {
    pub fn finish(self) -> (Vec<Primitive>, Attachments) {
        (self.primitives.into_values().collect(), self.attachments)
    }

    /// Builds in a frame that is moved to `origin` and turned about the vertical.
    pub fn at(&mut self, origin: Vec3, turn: f32, build: impl FnOnce(&mut Self)) {
        let outer = self.model_from_local;
        self.model_from_local = outer * Affine3A::from_translation(origin) * Affine3A::from_rotation_y(turn);
        build(self);
        self.model_from_local = outer;
    }

    /// A point light, with a range that suits its intensity.
    pub fn lamp(&mut self, position: Vec3, intensity: Vec3, radius: f32) -> &mut Lamp {
        let position = self.model_from_local.transform_point3(position).as_dvec3();
        let range = Lamp::range_for(intensity);
        self.attachments.lamps.push_mut(Lamp { position, intensity, radius, range, cone: None })
    }

    /// A spot light, with the axis and half angle of its cone.
    pub fn spot(&mut self, position: Vec3, intensity: Vec3, radius: f32, axis: Vec3, angle: f32) -> &mut Lamp {
        let cone = Some((self.model_from_local.transform_vector3(axis).normalize(), angle));
        let lamp = self.lamp(position, intensity, radius);
        lamp.cone = cone;
        lamp
    }

    pub fn emitter(&mut self, kind: Emitter, position: Vec3) {
        self.attachments.emitters.push((kind, self.model_from_local.transform_point3(position)));
    }

    pub fn hinge(&mut self, foot: Vec3) {
        self.attachments.hinges.push((self.model_from_local * Affine3A::from_translation(foot)).as_daffine3());
    }

    /// A wall in the plane z = 0 that faces +Z. Its openings are lined to a depth of `reveal`.
    pub fn wall(&mut self, paint: Paint, [low, high]: Opening, openings: &[Opening], reveal: f32) {
        let [xs, ys] = [0, 1].map(|axis| {
            let mut cuts: Vec<_> = openings.iter().flatten().chain([&low, &high]).map(|corner| corner[axis]).collect();
            cuts.sort_by(f32::total_cmp);
            cuts.dedup();
            cuts
        });
        let outline = |[[left, bottom], [right, top]]: Opening| {
            [vec3(left, bottom, 0.0), vec3(right, bottom, 0.0), vec3(right, top, 0.0), vec3(left, top, 0.0)]
        };
        for (x, y) in xs.windows(2).flat_map(|x| ys.windows(2).map(move |y| (x, y))) {
            let open = |[low, high]: &Opening| (low[0]..high[0]).contains(&x[0]) && (low[1]..high[1]).contains(&y[0]);
            if !openings.iter().any(open) {
                self.polygon(paint, &outline([[x[0], y[0]], [x[1], y[1]]]));
            }
        }
        for corners in openings.iter().filter(|_| reveal > 0.0).map(|&opening| outline(opening)) {
            for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
                self.polygon(paint, &[from, to, to - Vec3::Z * reveal, from - Vec3::Z * reveal]);
            }
        }
    }

    /// A smooth parametric surface over the unit square. Seen from its front, u turns anticlockwise into v.
    pub fn sheet(&mut self, paint: impl Into<Paint>, [columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> Vec3) {
        let paint = paint.into();
        let length = |along: &dyn Fn(f32) -> Vec3| -> f32 {
            (0..8u8).map(|n| along(f32::from(n) / 8.0).distance(along(f32::from(n + 1) / 8.0))).sum()
        };
        let size = Vec2::new(length(&|u| point(u, 0.5)), -length(&|v| point(0.5, v))) / paint.0.tile();
        let corner = |index: u32| {
            let (u, v) =
                ((index % (columns + 1)) as f32 / columns as f32, (index / (columns + 1)) as f32 / rows as f32);
            // Just inside the edge, where the surface may close to a point.
            let (s, t) = (u.clamp(0.004, 0.996), v.clamp(0.004, 0.996));
            let normal = (point(s + 0.003, t) - point(s - 0.003, t)).cross(point(s, t + 0.003) - point(s, t - 0.003));
            Corner { position: point(u, v), normal: normal.normalize_or(Vec3::Y), uv: Vec2::new(u, v) * size }
        };
        let (primitive, first) = self.add(paint, (0..(columns + 1) * (rows + 1)).map(corner));
        for low in (0..rows).flat_map(|row| (0..columns).map(move |column| first + row * (columns + 1) + column)) {
            let high = low + columns + 1;
            primitive.indices.extend([[low, low + 1, high + 1], [low, high + 1, high]]);
        }
    }

    /// An open pipe along a curve over 0 to 1, which tapers from one radius to the other.
    pub fn tube(&mut self, paint: impl Into<Paint>, segments: u32, radii: [f32; 2], path: impl Fn(f32) -> Vec3) {
        let sides = match radii[0] {
            ..0.02 => 3,
            ..0.1 => 6,
            _ => 9,
        };
        let chord = path(0.7) - path(0.0);
        let aside = chord.cross(path(0.35) - path(0.0) + 0.01 * chord.any_orthogonal_vector()).normalize_or(Vec3::X);
        self.sheet(paint, [segments, sides], |along, round| {
            let tangent = (path((along + 0.01).min(1.0)) - path((along - 0.01).max(0.0))).normalize_or(Vec3::Y);
            let (normal, (sin, cos)) = (tangent.cross(aside).normalize_or(Vec3::Z), (TAU * round).sin_cos());
            path(along) + (normal * cos + normal.cross(tangent) * sin) * (radii[0] + (radii[1] - radii[0]) * along)
        });
    }

    /// A straight pipe.
    pub fn rod(&mut self, paint: impl Into<Paint>, from: Vec3, to: Vec3, radius: f32) {
        self.tube(paint, 1, [radius; 2], |along| from.lerp(to, along));
    }

    /// A rope that hangs `sag` metres below its chord. Returns its curve.
    pub fn rope(&mut self, paint: Paint, [from, to]: [Vec3; 2], sag: f32, radius: f32) -> impl Fn(f32) -> Vec3 + use<> {
        let curve = move |along: f32| from.lerp(to, along) - Vec3::Y * 4.0 * sag * along * (1.0 - along);
        self.tube(paint, 10, [radius; 2], curve);
        curve
    }

    pub fn ball(&mut self, paint: impl Into<Paint>, centre: Vec3, radius: f32) {
        self.sheet(paint, if radius < 0.1 { [6, 4] } else { [12, 8] }, |round, up| {
            let ((sin, cos), (girth, depth)) = ((TAU * round).sin_cos(), (0.5 * TAU * up).sin_cos());
            centre + radius * vec3(girth * sin, -depth, girth * cos)
        });
    }

    /// A flat, convex face, anticlockwise from the front. Its texture's rows lie level, or along a beam.
    pub fn polygon(&mut self, paint: impl Into<Paint>, points: &[Vec3]) {
        let paint = paint.into();
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or(Vec3::Y);
        let along_grain = self.grain.filter(|grain| grain.dot(normal).abs() < 0.5);
        let right = along_grain.unwrap_or_else(|| Vec3::Y.cross(normal).normalize_or(Vec3::X));
        let uv = |point: Vec3| Vec2::new(point.dot(right), point.dot(right.cross(normal))) / paint.0.tile();
        self.fan(paint, points.iter().map(|&position| Corner { position, normal, uv: uv(position) }));
    }

    /// A quad that shows one cell of a texture atlas with `cells` a side.
    pub fn card(&mut self, paint: impl Into<Paint>, centre: Vec3, [right, up]: [Vec3; 2], cell: u32, cells: u32) {
        let first = Vec2::new((cell % cells) as f32, (cell / cells % cells) as f32);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| Corner {
            position: centre + right * x + up * y,
            normal: right.cross(up).normalize(),
            uv: (first + 0.5 + 0.48 * Vec2::new(x, -y)) / cells as f32,
        });
        self.fan(paint.into(), corners);
    }

    /// Extrudes a flat, convex outline into a closed solid.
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

    /// Revolves a profile of radii and heights about the vertical. The outside is on the right of the profile.
    pub fn lathe(&mut self, paint: impl Into<Paint>, foot: Vec3, sides: u32, profile: &[[f32; 2]]) {
        let paint = paint.into();
        let girth = TAU * profile.iter().map(|point| point[0]).fold(0.0, f32::max);
        let mut travelled = 0.0;
        for pair in profile.windows(2) {
            let (from, to) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
            let facing = -(to - from).perp().normalize();
            let spin = |flat: Vec2, side: f32| {
                let (sin, cos) = (TAU * (side + 0.5) / sides as f32).sin_cos();
                Vec3::new(flat.x * sin, flat.y, flat.x * cos)
            };
            let corner = |face: u32, side: u32, point: Vec2| {
                let uv = Vec2::new(girth * side as f32 / sides as f32, -travelled - from.distance(point));
                // With few sides, the faces are flat-shaded.
                let normal = spin(facing, if sides > 6 { side as f32 } else { face as f32 + 0.5 });
                Corner { position: foot + spin(point, (side % sides) as f32), normal, uv: uv / paint.0.tile() }
            };
            for side in 0..sides {
                let quad = [(0, from), (1, from), (1, to), (0, to)].map(|(next, at)| corner(side, side + next, at));
                self.fan(paint, quad);
            }
            travelled += from.distance(to);
        }
    }

    fn fan(&mut self, paint: Paint, corners: impl IntoIterator<Item = Corner>) {
        let (primitive, first) = self.add(paint, corners);
        primitive.indices.extend((first + 2..primitive.positions.len() as u32).map(|last| [first, last - 1, last]));
    }

    /// Appends vertices to their material's primitive. Returns that primitive, and the index of the first.
    fn add(
        &mut self,
        Paint(material, tint): Paint,
        corners: impl IntoIterator<Item = Corner>,
    ) -> (&mut Primitive, u32) {
        let primitive =
            self.primitives.entry(material).or_insert_with(|| Primitive::new(vec![], vec![], material as usize));
        let first = primitive.positions.len() as u32;
        for Corner { position, normal, uv } in corners {
            primitive.positions.push(self.model_from_local.transform_point3(position));
            primitive.normals.push(self.model_from_local.transform_vector3(normal));
            primitive.uvs.push(uv);
            primitive.colours.push(tint.extend(1.0));
        }
        (primitive, first)
    }
}

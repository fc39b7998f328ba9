//! Decides which lamps have a cube of shadow maps, and which faces of those are redrawn.
//!
//! A face is drawn once, and again only after something in it has moved. Until then, a moving lamp carries it along.

use glam::{DMat4, DVec3, DVec4, Mat4, UVec2, Vec4, uvec2};
use pluvia_shaders::demo::shadow_maps::LAMP_NEAR;
use pluvia_town::Lamp;

use super::Square;
use crate::deferred::gpu_scene::frustum_test;

pub const FACES: usize = 6;
/// The faces lie in a block of this many columns and rows: an axis in each column, with its negative side below.
const BLOCK: UVec2 = uvec2(3, 2);
/// The texels along a face's side that are tried, until all lamps fit the budget.
const SIDES: [u32; 5] = [512, 384, 256, 192, 128];
/// A lamp that is this many metres from where its cube was drawn stays dark until that is redrawn.
const FARTHEST_CARRIED: f64 = 1.0;

pub struct Cubes {
    /// The first face of each block that no lamp has.
    free: Vec<Square>,
    /// The brightest first.
    used: Vec<ShadowedLamp>,
}

/// A lamp that has a cube.
#[derive(Clone, Copy)]
pub struct ShadowedLamp {
    pub lamp: Lamp,
    /// Its index among the frame's lamps.
    pub index: usize,
    first: Square,
    /// For each face, the lamp's position when it was drawn, and the frames for which it has been out of date.
    faces: [(Option<DVec3>, u32); FACES],
}

/// A face to draw.
pub struct Face {
    pub square: Square,
    pub clip_from_eye: Mat4,
    /// The lamp's place in eye space, then its range.
    pub lamp: Vec4,
}

impl Cubes {
    /// Lays out cubes under the top rows of an atlas, of which `taken` is in use. Returns the atlas's size too.
    pub fn new(count: usize, most_texels: usize, taken: UVec2) -> (Self, UVec2) {
        let side =
            SIDES.into_iter().find(|side| count * FACES * side.pow(2) as usize <= most_texels).unwrap_or(SIDES[4]);
        let (count, block) = (count as u32, BLOCK * side);
        let columns = (taken.x / block.x).max(count.isqrt()).max(1);
        let first =
            |index: u32| Square { corner: uvec2(index % columns, index / columns) * block + UVec2::Y * taken.y, side };
        let size = uvec2(taken.x.max(columns.min(count) * block.x), taken.y + count.div_ceil(columns) * block.y);
        (Self { free: (0..count).map(first).collect(), used: Vec::new() }, size)
    }

    pub fn capacity(&self) -> usize {
        self.free.len() + self.used.len()
    }

    pub fn forget(&mut self) {
        self.free.extend(self.used.drain(..).map(|cube| cube.first));
    }

    /// Gives cubes to the `count` lamps that look brightest, and notes the faces that the `moved` spheres touch.
    pub fn assign(&mut self, lamps: &[Lamp], count: usize, eye: DVec3, moved: &[Vec4]) {
        let mut order: Vec<_> = (0..lamps.len()).collect();
        order.sort_by(|&a, &b| faintness(&lamps[a], eye).total_cmp(&faintness(&lamps[b], eye)));
        order.truncate(count);
        let kept: Vec<_> = (order.iter())
            .map(|&index| Some(self.used.swap_remove(self.used.iter().position(|cube| cube.index == index)?)))
            .collect();
        self.forget();
        for (index, kept) in order.into_iter().zip(kept) {
            let lamp = lamps[index];
            let new = || Some(ShadowedLamp { lamp, index, first: self.free.pop()?, faces: [(None, 0); FACES] });
            let Some(mut cube) = kept.or_else(new) else { continue };
            cube.lamp = lamp;
            let centre = (lamp.position - eye).as_vec3();
            let near: Vec<_> = moved.iter().filter(|it| it.truncate().distance(centre) < it.w + lamp.range).collect();
            for face in 0..FACES {
                let is_touched = || {
                    let in_face = frustum_test(cube.clip_from(face, eye).as_mat4());
                    near.iter().any(|sphere| in_face(**sphere))
                };
                let (drawn_at, age) = cube.faces[face];
                cube.faces[face].1 +=
                    u32::from(age > 0 || drawn_at != Some(lamp.position) || (!near.is_empty() && is_touched()));
            }
            self.used.push(cube);
        }
    }

    /// Takes up to `most` faces to redraw. Those that keep a lamp dark come first, and then the oldest of bright lamps.
    pub fn take_due(&mut self, most: usize, eye: DVec3) -> Vec<Face> {
        let faces = (0..self.used.len()).flat_map(|cube| (0..FACES).map(move |face| (cube, face)));
        let mut due: Vec<_> = faces.filter(|&(cube, face)| self.used[cube].faces[face].1 > 0).collect();
        let patience = |&(cube, face): &(usize, usize)| {
            let cube = &self.used[cube];
            if cube.is_usable(face) { faintness(&cube.lamp, eye) / cube.faces[face].1 as f32 } else { 0.0 }
        };
        due.sort_by(|a, b| patience(a).total_cmp(&patience(b)));
        let take = |(cube, face): (usize, usize)| {
            let cube = &mut self.used[cube];
            cube.faces[face] = (Some(cube.lamp.position), 0);
            let lamp = (cube.lamp.position - eye).as_vec3().extend(cube.lamp.range);
            Face { square: cube.square(face), clip_from_eye: cube.clip_from(face, eye).as_mat4(), lamp }
        };
        due.into_iter().take(most).map(take).collect()
    }

    pub fn shining(&self) -> impl Iterator<Item = ShadowedLamp> {
        self.used.iter().copied().filter(|cube| (0..FACES).all(|face| cube.is_usable(face)))
    }
}

impl ShadowedLamp {
    pub(super) fn square(&self, face: usize) -> Square {
        let place = uvec2(face as u32 % BLOCK.x, face as u32 / BLOCK.x);
        Square { corner: self.first.corner + place * self.first.side, ..self.first }
    }

    /// A face's clip space, from positions relative to `origin`. It must match `lit_by_lamp` in the shader.
    pub(super) fn clip_from(&self, face: usize, origin: DVec3) -> DMat4 {
        let (side, axis) = (if face < 3 { 1.0 } else { -1.0 }, |turns: usize| DVec4::AXES[(face + turns) % 3]);
        let rows = DMat4::from_cols(-side * axis(1), axis(2), DVec4::W * f64::from(LAMP_NEAR), side * axis(0));
        rows.transpose() * DMat4::from_translation(origin - self.lamp.position)
    }

    fn is_usable(&self, face: usize) -> bool {
        self.faces[face].0.is_some_and(|drawn_at| drawn_at.distance(self.lamp.position) < FARTHEST_CARRIED)
    }
}

/// A lamp lights what is round it, so it matters little more at one metre than at ten.
fn faintness(lamp: &Lamp, eye: DVec3) -> f32 {
    (lamp.position.distance_squared(eye) as f32 + 100.0) / lamp.intensity.max_element().max(1e-6)
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec4};

    use super::*;

    #[test]
    fn only_the_faces_that_something_moves_in_are_redrawn() {
        let lamp = |x| Lamp { position: DVec3::X * x, intensity: Vec3::ONE, radius: 0.1, range: 5.0, cone: None };
        let (lamps, (mut cubes, _)) = ([0.0, 100.0, 20.0].map(lamp), Cubes::new(2, 1 << 20, uvec2(1024, 256)));
        let mut frame = |eye: f64, moved: &[Vec4], most| {
            cubes.assign(&lamps, 2, DVec3::X * eye, moved);
            (cubes.take_due(most, DVec3::X * eye).len(), Vec::from_iter(cubes.shining().map(|cube| cube.index)))
        };
        assert_eq!(frame(0.0, &[], 8), (8, vec![0]), "a lamp is dark until its whole cube is drawn");
        assert_eq!(frame(0.0, &[], 8), (4, vec![0, 2]));
        assert_eq!(frame(0.0, &[vec4(9.0, 0.0, 0.0, 1.0)], 8), (0, vec![0, 2]));
        assert_eq!(frame(0.0, &[vec4(0.0, -3.0, 0.0, 1.0)], 8), (1, vec![0, 2]));
        assert_eq!(frame(90.0, &[], 8), (6, vec![1, 2]));
    }
}

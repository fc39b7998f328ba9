//! Turns an OBJ file's polygons, whose corners index each attribute separately, into indexed primitives.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::statements::{number, text};
use crate::Primitive;
use crate::import::{Fault, fan};

/// Metres from the origin at which single precision is down to steps of 8 mm.
const FAR: f64 = 65_536.0;

/// A file's attributes. A value that is missing or damaged is NaN.
#[derive(Default)]
pub(super) struct Vertices {
    positions: Vec<DVec3>,
    /// It ends at the last position that has a colour.
    colours: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
}

/// A polygon's corner, with indices counted from zero.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Option<u32>,
}

pub(super) struct Face {
    pub corners: Range<usize>,
    /// Its smoothing group, or zero.
    pub smoothing: u32,
    pub line: usize,
}

/// Where a vertex's normal comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shading {
    Given(u32),
    /// The faces of a smoothing group that meet at its position.
    Smooth(u32),
    /// The face that starts at this corner.
    Flat(usize),
}

impl Vertices {
    pub fn add(&mut self, position: DVec3, colour: Option<Vec4>) {
        if let Some(colour) = colour {
            self.colours.resize(self.positions.len(), Vec4::NAN);
            self.colours.push(colour);
        }
        self.positions.push(position);
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative index counts back from the last so far.
    pub fn corner(&self, word: &[u8]) -> Result<Corner, Fault> {
        let mut parts = word.split(|&byte| byte == b'/');
        let mut index = |count: usize| match number::<i64>(parts.next()?)? {
            back @ ..0 => u32::try_from(count as i64 + back).ok(),
            forward => u32::try_from(forward - 1).ok(),
        };
        let position = index(self.positions.len()).ok_or_else(|| format!("{:?} names no vertex", text(word)))?;
        Ok(Corner { position, uv: index(self.uvs.len()), normal: index(self.normals.len()) })
    }

    /// Scales the colours to 0..1, and makes distant positions relative to their centre. Returns their origin.
    pub fn normalise(&mut self) -> DVec3 {
        // 3D scanners write colours from 0 to 255.
        let white = if self.colours.iter().any(|colour| colour.cmpge(Vec4::splat(2.0)).any()) { 255.0 } else { 1.0 };
        self.colours
            .iter_mut()
            .for_each(|colour| *colour = Vec4::select(colour.is_finite_mask(), *colour / white, Vec4::ONE));

        let finite = self.positions.iter().filter(|position| position.is_finite());
        let (low, high) = finite.fold((DVec3::MAX, DVec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let centre = (low / 2.0 + high / 2.0).round();
        // Only models far from the origin, such as georeferenced surveys, are moved.
        if centre.abs().max_element() < FAR.max(4.0 * (high - low).max_element()) {
            return DVec3::ZERO;
        }
        self.positions.iter_mut().for_each(|position| *position -= centre);
        centre
    }

    /// An attribute that no corner has is left empty; one that only some have is filled in for the rest.
    pub fn primitive<'a>(
        &self,
        faces: impl Iterator<Item = &'a Face> + Clone,
        corners: &[Corner],
        material: usize,
    ) -> Result<Primitive, Fault> {
        let uv = |corner: &Corner| self.uvs.get(corner.uv? as usize).copied().filter(|uv| uv.is_finite());
        let normal = |corner: &Corner| self.normals.get(corner.normal? as usize)?.try_normalize();
        let any =
            |has: &dyn Fn(&Corner) -> bool| faces.clone().any(|face| corners[face.corners.clone()].iter().any(has));
        let (has_uvs, has_colours) = (any(&|corner| uv(corner).is_some()), !self.colours.is_empty());
        let has_normals = any(&|corner| normal(corner).is_some()) || faces.clone().any(|face| face.smoothing != 0);

        let mut primitive = Primitive::new(Vec::new(), Vec::new(), material);
        let (mut numbers, mut keys, mut polygon) = (HashMap::new(), Vec::new(), Vec::new());
        let mut sums = HashMap::<_, DVec3>::new();
        for face in faces {
            polygon.clear();
            for corner in &corners[face.corners.clone()] {
                let Some(position) = self.positions.get(corner.position as usize) else {
                    let (line, vertex, count) = (face.line, u64::from(corner.position) + 1, self.positions.len());
                    return Err(format!("line {line}: a face uses vertex {vertex}, but there are only {count}").into());
                };
                let shading = match corner.normal.filter(|_| normal(corner).is_some()) {
                    Some(index) => Shading::Given(index),
                    None if face.smoothing != 0 || !has_normals => Shading::Smooth(face.smoothing),
                    None => Shading::Flat(face.corners.start),
                };
                polygon.push(*numbers.entry((corner.position, corner.uv, shading)).or_insert_with(|| {
                    let colour = self.colours.get(corner.position as usize).copied().unwrap_or(Vec4::ONE);
                    primitive.positions.push(position.as_vec3());
                    primitive.colours.extend(has_colours.then_some(colour));
                    primitive.uvs.extend(has_uvs.then(|| uv(corner).unwrap_or(Vec2::Y)));
                    primitive.normals.extend(has_normals.then(|| normal(corner).unwrap_or_default()));
                    keys.push((corner.position, shading));
                    keys.len() as u32 - 1
                }));
            }
            let triangles = triangles(&polygon, &primitive.positions);
            let area: DVec3 = triangles.iter().map(|corners| area(corners, &primitive.positions)).sum();
            let unshaded = polygon.iter().map(|&vertex| keys[vertex as usize]);
            for key in unshaded.filter(|(_, shading)| has_normals && !matches!(shading, Shading::Given(_))) {
                *sums.entry(key).or_default() += area;
            }
            primitive.indices.extend(triangles);
        }
        for (normal, key) in primitive.normals.iter_mut().zip(&keys) {
            *normal = sums.get(key).map_or(*normal, |sum| sum.normalize_or_zero().as_vec3());
        }
        Ok(primitive)
    }
}

/// Twice a triangle's area, along its normal.
fn area(corners: &[u32; 3], positions: &[Vec3]) -> DVec3 {
    let [a, b, c] = corners.map(|vertex| positions[vertex as usize].as_dvec3());
    (b - a).cross(c - a)
}

/// Triangulates a polygon: as a fan if it is convex, and otherwise by ear clipping.
fn triangles(face: &[u32], positions: &[Vec3]) -> Vec<[u32; 3]> {
    let (fan, area): (Vec<_>, _) = (fan(face).collect(), |corners: &[u32; 3]| area(corners, positions));
    let concave = |normal: &DVec3| fan.iter().any(|corners| area(corners).dot(*normal) < 0.0);
    let Some(normal) = fan.iter().map(area).sum::<DVec3>().try_normalize().filter(concave) else { return fan };
    let (across, mut corners) = (normal.any_orthonormal_pair(), Vec::<u32>::new());
    earcut::Earcut::new().earcut(
        face.iter().map(|&vertex| [across.0, across.1].map(|axis| axis.dot(positions[vertex as usize].as_dvec3()))),
        &[],
        &mut corners,
    );
    let facing = |[a, b, c]: [u32; 3]| if area(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(|ear| facing(ear.map(|corner| face[corner as usize]))).collect()
}

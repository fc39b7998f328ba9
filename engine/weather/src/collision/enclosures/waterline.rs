//! 2D polygon clipping: cuts water meshes into pieces along the lines where solids pass through them.

use std::collections::HashMap;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::solver::Solver;
use i_overlay::float::overlay::FloatOverlay;
use pluvia_assets::{Aabb, Bvh};

/// Half the thickness given to every wall, in metres. Gaps between walls up to twice this wide are closed.
pub const HALF_WALL: f32 = 0.005;
/// Pieces under this many square metres are the insides of piles and posts, and are ignored.
const SMALLEST_PIECE: f32 = 0.1;

/// A connected part of the water meshes, in the xz plane.
pub struct Piece {
    /// Anticlockwise.
    pub triangles: Vec<[Vec2; 3]>,
    pub area: f32,
    outline: Vec<Vec2>,
    /// Whether walls surround it completely, so that none of its outline is the mesh's own edge.
    pub is_walled: bool,
}

impl Piece {
    /// `count` points spread evenly over the piece.
    pub fn samples(&self, count: usize) -> impl Iterator<Item = Vec2> {
        let (mut triangles, mut passed, mut current) = (self.triangles.iter(), 0.0, [Vec2::ZERO; 3]);
        (0..count).map(move |number| {
            while passed <= (number as f32 + 0.5) / count as f32 * self.area {
                let Some(&next) = triangles.next() else { break };
                (passed, current) = (passed + area(next), next);
            }
            let [across, along] = [0.754_878, 0.569_84].map(|step| 0.1 + 0.8 * (0.5 + step * number as f32).fract());
            current[0].lerp(current[1].lerp(current[2], across), along.sqrt())
        })
    }

    /// `count` points spread evenly along its outline, each with the direction that leads out of the piece.
    pub fn rim(&self, count: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
        let length: f32 = edges(&self.outline).map(|(a, b)| a.distance(b)).sum();
        let turn = edges(&self.outline).map(|(a, b)| (a - self.outline[0]).perp_dot(b - a)).sum::<f32>().signum();
        (0..count).filter_map(move |number| {
            let mut left = (number as f32 + 0.5) / count as f32 * length;
            let (a, b) = edges(&self.outline).find(|&(a, b)| {
                left -= a.distance(b);
                left < 0.0
            })?;
            let along = (b - a).normalize();
            Some((b + along * left, -turn * along.perp()))
        })
    }

    pub fn inner_point(&self) -> Vec2 {
        self.samples(1).sum()
    }

    /// The bounds of its outline, at a height of zero.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.outline.iter().map(|corner| corner.extend(0.0).xzy()))
    }

    pub fn holds(&self, point: Vec2) -> bool {
        self.triangles.iter().any(|triangle| holds(triangle, point, 0.0))
    }

    /// Whether a point is inside its outline, which includes its holes.
    pub fn surrounds(&self, point: Vec2) -> bool {
        let crosses = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        edges(&self.outline).filter(crosses).count() % 2 == 1
    }
}

/// The segment, in the xz plane, along which a solid's triangle crosses a water triangle.
pub fn crossing(sheet: [Vec3; 3], solid: [Vec3; 3]) -> Option<[Vec2; 2]> {
    let normal = (sheet[1] - sheet[0]).as_dvec3().cross((sheet[2] - sheet[0]).as_dvec3());
    let corners = solid.map(|corner| (corner.xz().as_dvec2(), normal.dot((corner - sheet[0]).as_dvec3())));
    let mut ends =
        edges(&corners).filter(|(a, b)| (a.1 > 0.0) != (b.1 > 0.0)).map(|(a, b)| a.0.lerp(b.0, a.1 / (a.1 - b.1)));
    let (from, to, mut range) = (ends.next()?, ends.next()?, [0.0f64, 1.0]);
    for (a, b) in edges(&sheet.map(|corner| corner.xz().as_dvec2())) {
        let [start, end] = [from, to].map(|point| (b - a).perp_dot(point - a) * -normal.y.signum());
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => range[0] = range[0].max(start / (start - end)),
            (false, true) => range[1] = range[1].min(start / (start - end)),
            (false, false) => {}
        }
    }
    (range[0] < range[1]).then(|| range.map(|share| from.lerp(to, share).as_vec2()))
}

/// Joins segments that continue one another in a line, as the triangles of one flat wall do. Cutting takes time with
/// the number of segments.
pub fn join_straight_runs(mut segments: Vec<[Vec2; 2]>) -> Vec<[Vec2; 2]> {
    /// Metres. Ends this close count as one, and a joint this far off the line is straight.
    const TOLERANCE: f32 = 2e-4;
    // No common wall is at right angles to this direction, so all of a wall's segments point the same way along it.
    let place = |point: &Vec2| point.dot(Vec2::new(1.0, 0.618));
    let key = |point: Vec2| (point / TOLERANCE).round().as_i64vec2();
    segments.iter_mut().for_each(|ends| ends.sort_by(|a, b| place(a).total_cmp(&place(b))));
    segments.sort_unstable_by(|a, b| place(&a[0]).total_cmp(&place(&b[0])));
    let (mut runs, mut by_end) = (Vec::<[Vec2; 2]>::new(), HashMap::<_, usize>::new());
    for [from, to] in segments {
        let is_straight = |start: Vec2| (to - start).normalize_or_zero().perp_dot(from - start).abs() < TOLERANCE;
        let run = by_end.remove(&key(from)).filter(|&run| is_straight(runs[run][0])).unwrap_or(runs.len());
        match runs.get_mut(run) {
            Some(run) => run[1] = to,
            None => runs.push([from, to]),
        }
        by_end.insert(key(to), run);
    }
    runs
}

/// The pieces that are left of the water triangles once the walls are subtracted.
pub fn pieces(sheets: &[[Vec3; 3]], walls: &[[Vec2; 2]]) -> Vec<Piece> {
    let contour = |corners: &[DVec2]| corners.iter().map(DVec2::to_array).collect::<Vec<_>>();
    let flat = |triangle: &[Vec3; 3]| contour(&anticlockwise(triangle.map(Vec3::xz)).map(|corner| corner.as_dvec2()));
    let thick = |wall: &[Vec2; 2]| {
        let [from, to] = wall.map(|end| end.as_dvec2());
        let along = (to - from).normalize_or(DVec2::X) * f64::from(HALF_WALL);
        let (from, to, aside) = (from - along, to + along, along.perp());
        contour(&[from - aside, to - aside, to + aside, from + aside])
    };
    let (sheets, strips): (Vec<_>, Vec<_>) = (sheets.iter().map(flat).collect(), walls.iter().map(thick).collect());
    // This solver sweeps along x. The others bin on an even grid, which is quadratic for a town that stands in a wide sea.
    let mut overlay =
        FloatOverlay::<_, i64>::from_subj_and_clip_custom(&sheets, &strips, Default::default(), Solver::LIST);
    let shapes = overlay.overlay(OverlayRule::Difference, FillRule::NonZero);

    let spot = |point: Vec2| point.extend(0.0);
    let tree = bvh_over(walls.iter().map(|wall| Aabb::from_points(wall.map(spot))));
    let is_at_wall = |point: Vec2| {
        let reach = 2.0 * HALF_WALL + 1e-6 * point.abs().max_element();
        tree.overlapping(Aabb::from_points([spot(point)]).grown(reach)).any(|index| {
            let [from, to] = walls[index as usize];
            let share = (point - from).dot(to - from) / (to - from).length_squared().max(f32::MIN_POSITIVE);
            point.distance(from.lerp(to, share.clamp(0.0, 1.0))) < reach
        })
    };
    let (mut cutter, mut indices) = (earcut::Earcut::new(), Vec::<u32>::new());
    let piece = |shape: Vec<Vec<[f64; 2]>>| {
        let ends = shape.iter().scan(0, |end, ring| Some(std::mem::replace(end, *end + ring.len() as u32)));
        let (holes, corners): (Vec<_>, _) = (ends.skip(1).collect(), shape.concat());
        cutter.earcut(corners.iter().copied(), &holes, &mut indices);
        let corner = |index: u32| DVec2::from(corners[index as usize]).as_vec2();
        let triangles = indices.as_chunks().0.iter().map(|triple| anticlockwise(triple.map(corner)));
        // A triangle that rounds to a point has no edges, and so would hold every point.
        let triangles: Vec<_> = triangles.filter(|&triangle| area(triangle) > 0.0).collect();
        let outline: Vec<_> = (0..shape[0].len() as u32).map(corner).collect();
        let is_walled = edges(&outline).all(|(a, b)| is_at_wall(a.midpoint(b)));
        Piece { area: triangles.iter().copied().map(area).sum(), triangles, outline, is_walled }
    };
    shapes.into_iter().map(piece).filter(|piece| piece.area >= SMALLEST_PIECE).collect()
}

/// Builds a BVH by the quick method, which does not slow down when many boxes coincide.
pub fn bvh_over(boxes: impl Iterator<Item = Aabb>) -> Bvh {
    let mut tree = Bvh::default();
    tree.rebuild_by_midpoints(&mut (0..).zip(boxes).collect::<Vec<_>>());
    tree
}

/// Whether an anticlockwise triangle, grown by `margin`, holds a point.
pub fn holds(triangle: &[Vec2; 3], point: Vec2, margin: f32) -> bool {
    edges(triangle).all(|(a, b)| (b - a).perp_dot(point - a) >= -margin * a.distance(b))
}

fn area([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - a) / 2.0
}

fn anticlockwise([a, b, c]: [Vec2; 3]) -> [Vec2; 3] {
    if area([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] }
}

fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

#[cfg(test)]
#[test]
fn only_straight_runs_are_joined() {
    let [a, b, c, d] = [[0.0, 0.0], [0.0, 1.0], [0.0, 3.0], [0.01, 4.0]].map(Vec2::from);
    assert_eq!(join_straight_runs(vec![[c, d], [c, b], [a, b]]), [[a, c], [c, d]]);
}

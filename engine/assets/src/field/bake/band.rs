//! Exact distances in the narrow band round the surface, by the planar method of Jones, "3D Distance from a Point to a
//! Triangle", 1995.
//!
//! In a triangle's own frame the distance needs only a voxel's height over a few planes. Each height is linear along a
//! row of voxels, which gives both the span worth visiting and a branch-free loop over four voxels at a time.

use glam::{DVec3, Vec3, Vec4};

use super::{BAND, Slab};
use crate::geometry::{Stretched, Triangle};

/// Each voxel's squared distance to the surface, clamped to the band. A vector holds four voxels along x.
pub(super) fn squared_distances(shape: Stretched, slab: &Slab) -> Vec<Vec4> {
    let mut quads = vec![Vec4::splat(BAND * BAND); slab.layers.len() * slab.grid.side.pow(2) / 4];
    let (min, max) = slab.extremes(BAND.into());
    for triangle in shape.triangles_near(min, max) {
        rasterise(triangle.map(|corner| slab.grid.voxels(corner)), slab, &mut quads);
    }
    quads
}

fn rasterise(triangle: Triangle, slab: &Slab, quads: &mut [Vec4]) {
    let (min, max) = triangle.extremes();
    let [_, ys, zs] = slab.voxels_within(min - f64::from(BAND), max + f64::from(BAND));
    let (min, max) = (min.as_vec3(), max.as_vec3());
    let frame = TriangleFrame::new(triangle);
    let last = (slab.grid.side - 1) as f32;

    for z in zs {
        for y in ys.clone() {
            // The band lies within the triangle's box with its corners rounded, and within its prism.
            let row = Vec3::new(0.0, y as f32, z as f32);
            let spare = BAND * BAND - (min - row).max(row - max).max(Vec3::ZERO).with_x(0.0).length_squared();
            if spare <= 0.0 {
                continue;
            }
            let heights = frame.row(row.y, row.z);
            let (enter, leave) = frame.span(&heights);
            let from = enter.max(min.x - spare.sqrt()).max(0.0);
            let to = leave.min(max.x + spare.sqrt()).min(last);
            if from > to {
                continue;
            }
            let (first, last) = (from as i32 as usize / 4, to as i32 as usize / 4);
            let start = slab.row_start(y, z) / 4;
            let mut x = Vec4::new(0.0, 1.0, 2.0, 3.0) + (first * 4) as f32;
            for quad in &mut quads[start + first..=start + last] {
                *quad = quad.min(frame.distance_squared(&heights, x));
                x += 4.0;
            }
        }
    }
}

/// Four planes, one in each lane. The height of a point is `x * p.x + y * p.y + z * p.z + offset`.
struct Planes {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    offset: Vec4,
}

impl Planes {
    /// From normals and points on the planes. Offsets are taken in double precision from the grid's origin, so a plane
    /// that passes near the grid is accurate there however distant the triangle's corners are.
    fn new(planes: [(DVec3, DVec3); 4]) -> Self {
        let lanes = |part: fn(DVec3, DVec3) -> f64| Vec4::from(planes.map(|(normal, on)| part(normal, on) as f32));
        Self { x: lanes(|n, _| n.x), y: lanes(|n, _| n.y), z: lanes(|n, _| n.z), offset: lanes(|n, on| -n.dot(on)) }
    }

    fn row(&self, y: f32, z: f32) -> Vec4 {
        self.y * y + self.z * z + self.offset
    }
}

/// The planes that partition space round a triangle. Lanes 0 to 2 belong to the edges, longest first.
struct TriangleFrame {
    /// Along each edge, facing outwards. Lane 3 is the triangle's own plane.
    sides: Planes,
    /// Across each edge at its start, facing along it.
    starts: Planes,
    /// The same at its end.
    ends: Planes,
    /// The steps along x that raise the height over each side by one.
    run: Vec4,
}

/// The heights over a [`TriangleFrame`]'s planes at x = 0 on one row.
struct Heights {
    sides: Vec4,
    starts: Vec4,
    ends: Vec4,
}

impl TriangleFrame {
    fn new(triangle: Triangle) -> Self {
        let mut edges = triangle.edges();
        let lengths = DVec3::from(edges.map(|[start, end]| start.distance_squared(end)));
        edges.rotate_left(lengths.max_position());

        // A stretch can flatten a triangle to a line or a point, for which any frame that fits will do.
        let longest = (edges[0][1] - edges[0][0]).normalize_or(DVec3::X);
        let normal = triangle.area_vector().reject_from_normalized(longest).try_normalize();
        let normal = normal.unwrap_or_else(|| longest.any_orthonormal_vector());
        let back = |[start, end]: [DVec3; 2]| (end - start).normalize_or(-longest);
        let along = [longest, back(edges[1]), back(edges[2])];

        let planes = |of_edge: &dyn Fn(usize) -> (DVec3, DVec3)| {
            Planes::new([of_edge(0), of_edge(1), of_edge(2), (normal, edges[0][0])])
        };
        let sides = planes(&|edge| (along[edge].cross(normal), edges[edge][0]));
        // A side parallel to the rows is given a slope too slight to matter, which spares `span` a special case.
        let slight = Vec4::splat(1e-12);
        let run = Vec4::select(sides.x.abs().cmplt(slight), slight, sides.x).recip();
        let starts = planes(&|edge| (along[edge], edges[edge][0]));
        let ends = planes(&|edge| (along[edge], edges[edge][1]));
        Self { sides, starts, ends, run }
    }

    fn row(&self, y: f32, z: f32) -> Heights {
        Heights { sides: self.sides.row(y, z), starts: self.starts.row(y, z), ends: self.ends.row(y, z) }
    }

    /// The x at which a row enters and leaves the prism that is the triangle thickened by the band on every side.
    fn span(&self, heights: &Heights) -> (f32, f32) {
        let lowest = Vec4::NEG_INFINITY.with_w(-BAND);
        let (a, b) = ((lowest - heights.sides) * self.run, (BAND - heights.sides) * self.run);
        (a.min(b).max_element(), a.max(b).min_element())
    }

    /// The squared distances from four voxels of a row.
    #[inline]
    fn distance_squared(&self, heights: &Heights, x: Vec4) -> Vec4 {
        let side = |lane: usize| x * self.sides.x[lane] + heights.sides[lane];
        let overshoot = |edge: usize| {
            let along = x * self.starts.x[edge];
            (along + heights.ends[edge]).max(-heights.starts[edge] - along).max(Vec4::ZERO)
        };
        let (sides, overshoots) = ([side(0), side(1), side(2)], [overshoot(0), overshoot(1), overshoot(2)]);
        let to_edge = |edge: usize| sides[edge] * sides[edge] + overshoots[edge] * overshoots[edge];

        // Rounding can put a point far past a sliver's tip behind all three sides, but not beside the longest edge.
        let over_face = sides[0].max(sides[1]).max(sides[2]).max(overshoots[0]).cmple(Vec4::ZERO);
        side(3) * side(3) + Vec4::select(over_face, Vec4::ZERO, to_edge(0).min(to_edge(1)).min(to_edge(2)))
    }
}

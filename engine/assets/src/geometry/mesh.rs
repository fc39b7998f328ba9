//! Triangles cleaned and indexed for collision and baking.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use super::bvh::{Bvh, MAX_COORDINATE};
use super::solids::Solids;
use super::stand_in;
use super::triangle::Triangle;
use super::wide_bvh::WideBvhNode;
use crate::{Aabb, Error, Result};

/// Few enough that a GPU thread's leaf loop stays short.
pub(super) const LEAF_TRIANGLES: u32 = 4;
/// A mesh that lies more than this many times its own size from its origin has a recentred copy.
const FARTHEST_OUT: f32 = 16.0;

/// Where a ray met a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far along the ray, in multiples of its direction: metres for a unit direction.
    pub distance: f32,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// Whether that side is the front, from which the corners run anticlockwise.
    pub front: bool,
}

/// An immutable set of two-sided triangles indexed for rays and distances.
pub struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    /// Which triangles were given facing both ways, like the wall between two stacked boxes. They enclose nothing.
    two_faced: Vec<bool>,
    bvh: Bvh,
    wide_bvh: Vec<WideBvhNode>,
    hash: [u8; 32],
    solids: OnceLock<Solids>,
    // A world needs these two, and they take as long to make as a mesh does, so they are made on the mesh's own thread.
    recentred: Option<Arc<Self>>,
    stand_in: Option<Arc<Self>>,
}

impl Mesh {
    /// Builds a mesh from positions in metres. Equal positions are welded, and repeated triangles and those with no
    /// area are dropped, which may leave none.
    ///
    /// # Errors
    ///
    /// If an index is out of range, or a position in use is NaN, infinite or beyond 10¹² m.
    pub fn new(positions: &[Vec3], indices: &[[u32; 3]]) -> Result<Self> {
        validate_triangles(positions, indices)?;
        let mut mesh = Self::indexed(positions, indices);
        let (bounds, of_corners) = (mesh.bounds(), |corners: &[Vec3]| Self::indexed(corners, &in_threes(corners)));
        let with_stand_in = |mut mesh: Self| {
            let corners = stand_in::corners(&mesh.bvh, &mesh.triangles);
            mesh.stand_in = (!corners.is_empty()).then(|| of_corners(&corners).into());
            mesh
        };
        if bounds.is_empty() || bounds.centre().length() <= FARTHEST_OUT * bounds.size().length() {
            return Ok(with_stand_in(mesh));
        }
        let corners: Vec<_> = mesh.triangles.as_flattened().iter().map(|&corner| corner - bounds.centre()).collect();
        mesh.recentred = Some(with_stand_in(of_corners(&corners)).into());
        Ok(mesh)
    }

    fn indexed(positions: &[Vec3], indices: &[[u32; 3]]) -> Self {
        let (triangles, two_faced) = distinct_triangles(positions, indices);
        // Cached bakes are keyed by this hash, so it is taken before the BVH builder reorders the triangles.
        let mut hasher = blake3::Hasher::new();
        hasher.update(bytemuck::cast_slice(&triangles)).update(bytemuck::cast_slice(&two_faced));
        let boxes: Vec<_> = triangles.iter().map(|&corners| Aabb::from_points(corners)).collect();
        let bvh = Bvh::build(&boxes, LEAF_TRIANGLES);
        let (triangles, two_faced): (Vec<_>, Vec<_>) =
            bvh.order().iter().map(|&index| (triangles[index as usize], two_faced[index as usize])).unzip();
        let mut wide_bvh = vec![];
        bvh.widen(&mut wide_bvh);
        let (hash, solids) = (hasher.finalize().into(), OnceLock::new());
        Self { triangles, two_faced, bvh, wide_bvh, hash, solids, recentred: None, stand_in: None }
    }

    /// As [`Self::new`], from three corners for each triangle. It also fails if corners are left over.
    pub fn from_corners(corners: &[Vec3]) -> Result<Self> {
        if !corners.len().is_multiple_of(3) {
            return Err(Error::Invalid(format!("{} corners are no whole number of triangles", corners.len())));
        }
        Self::new(corners, &in_threes(corners))
    }

    /// Terrain from rows of `columns` heights. The sample in column `x` of row `z` is at `(x, height, z)`, so the
    /// source's transform gives the spacing. A cell with a NaN at a corner is a hole.
    ///
    /// # Errors
    ///
    /// If the heights are not two or more whole rows of two or more, or one is infinite.
    pub fn height_field(heights: &[f32], columns: usize) -> Result<Self> {
        if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
            let count = heights.len();
            return Err(Error::Invalid(format!("{count} heights are not two or more rows of {columns}")));
        }
        let point =
            |(index, &height): (usize, &f32)| Vec3::new((index % columns) as f32, height, (index / columns) as f32);
        let cells = (0..heights.len() - columns).filter(|index| index % columns + 1 < columns);
        let indices: Vec<_> = cells
            .map(|first| [first, first + columns, first + columns + 1, first + 1])
            .filter(|corners| corners.iter().all(|&corner| !heights[corner].is_nan()))
            .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]].map(|corners| corners.map(|corner| corner as u32)))
            .collect();
        Self::new(&heights.iter().enumerate().map(point).collect::<Vec<_>>(), &indices)
    }

    /// The triangles that survived cleaning, in the BVH's leaf order.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    /// The triangles whose boxes overlap a region.
    pub fn triangles_near(&self, region: Aabb) -> impl Iterator<Item = [Vec3; 3]> {
        self.bvh.search(move |bounds| bounds.overlaps(region)).map(|slot| self.triangles[slot])
    }

    /// The binary BVH over [`Self::triangles`], with at most four in a leaf. A node's `first` and `count` index them.
    pub fn bvh(&self) -> &Bvh {
        &self.bvh
    }

    /// The same triangles' 8-wide BVH, for the GPU.
    pub fn wide_bvh(&self) -> &[WideBvhNode] {
        &self.wide_bvh
    }

    /// If it lies far from its own origin, a copy whose origin is the centre of [`Self::bounds`], so that transforming
    /// its vertices loses no precision.
    pub fn recentred(&self) -> Option<&Arc<Self>> {
        self.recentred.as_ref()
    }

    /// Boxes that enclose it, with a twentieth as many triangles at most. A small mesh has none, and one that is
    /// [recentred](Self::recentred) leaves them to its copy.
    pub fn stand_in(&self) -> Option<&Arc<Self>> {
        self.stand_in.as_ref()
    }

    /// The box round every triangle.
    pub fn bounds(&self) -> Aabb {
        self.bvh.bounds()
    }

    /// A BLAKE3 hash of the cleaned triangles.
    pub fn hash(&self) -> [u8; 32] {
        self.hash
    }

    /// The first triangle, met from either side, on `origin + t * direction` for `t` from zero to `max_t`.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, max_t: f32) -> Option<Hit> {
        let (origin, direction, limit) = (origin.as_dvec3(), direction.as_dvec3(), Cell::new(f64::from(max_t)));
        let mut normal = None::<DVec3>;
        for slot in self.bvh.along(origin, direction, &limit) {
            let triangle = Triangle::from_f32(self.triangles[slot]);
            if let Some(t) = triangle.intersect(origin, direction).filter(|t| (0.0..=limit.get()).contains(t)) {
                limit.set(t);
                normal = Some(triangle.area_vector().normalize());
            }
        }
        normal.map(|normal| {
            let front = normal.dot(direction) <= 0.0;
            Hit { distance: limit.get() as f32, normal: if front { normal } else { -normal }.as_vec3(), front }
        })
    }

    /// The closed components, which have an inside. They are found on first use.
    pub(crate) fn solids(&self) -> &Solids {
        self.solids.get_or_init(|| {
            let one_faced = self.triangles.iter().zip(&self.two_faced).filter(|(_, two_faced)| !**two_faced);
            Solids::find(&one_faced.map(|(corners, _)| *corners).collect::<Vec<_>>())
        })
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh").field("triangles", &self.triangles.len()).field("bounds", &self.bounds()).finish()
    }
}

fn in_threes(corners: &[Vec3]) -> Vec<[u32; 3]> {
    (0..corners.len() as u32 / 3).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect()
}

/// Checks that every index names a usable position.
pub(crate) fn validate_triangles(positions: &[Vec3], indices: &[[u32; 3]]) -> Result<()> {
    for (triangle, corners) in indices.iter().enumerate() {
        for &vertex in corners {
            let fault = match positions.get(vertex as usize) {
                Some(position) if position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() => continue,
                Some(position) => format!("whose position {position:?} is not a number within {MAX_COORDINATE:e} m"),
                None => format!("but there are only {} vertices", positions.len()),
            };
            return Err(Error::Invalid(format!("triangle {triangle} uses vertex {vertex}, {fault}")));
        }
    }
    Ok(())
}

/// Each triangle that has area, once, and whether it also appeared facing the other way.
fn distinct_triangles(positions: &[Vec3], indices: &[[u32; 3]]) -> (Vec<[Vec3; 3]>, Vec<bool>) {
    let (mut triangles, mut two_faced) = (Vec::new(), Vec::new());
    let mut seen = HashMap::with_capacity(indices.len());
    for corners in indices {
        // Adding zero turns -0 into +0, after which equal positions have equal bits.
        let corners = corners.map(|vertex| positions[vertex as usize] + 0.0);
        let area = Triangle::from_f32(corners).area_vector();
        if area == DVec3::ZERO {
            continue;
        }
        let mut key = corners.map(|corner| corner.to_array().map(f32::to_bits));
        key.sort_unstable();
        let first = *seen.entry(key).or_insert(triangles.len());
        if first == triangles.len() {
            triangles.push(corners);
            two_faced.push(false);
        } else {
            two_faced[first] |= Triangle::from_f32(triangles[first]).area_vector().dot(area) < 0.0;
        }
    }
    (triangles, two_faced)
}

/// Primitives gathered into one list of triangles.
#[derive(Default)]
pub(crate) struct TriangleSoup {
    positions: Vec<Vec3>,
    indices: Vec<[u32; 3]>,
}

impl TriangleSoup {
    pub fn mesh(&self) -> Result<Mesh> {
        Mesh::new(&self.positions, &self.indices)
    }

    pub fn add(&mut self, positions: &[Vec3], indices: &[[u32; 3]], mirrored: bool) -> Result<()> {
        // Checked first, since a stray index could otherwise land on another primitive's vertex.
        validate_triangles(positions, indices)?;
        if u32::try_from(self.positions.len() + positions.len()).is_err() {
            return Err(Error::Invalid("there are too many vertices for one mesh".into()));
        }
        let base = self.positions.len() as u32;
        // A mirrored half must wind the same way as the half it joins, or together they enclose nothing.
        let wind = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] };
        self.indices.extend(indices.iter().map(|corners| wind(corners).map(|vertex| base + vertex)));
        self.positions.extend(positions);
        Ok(())
    }
}

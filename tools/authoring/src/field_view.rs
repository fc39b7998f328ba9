//! A distance field to look at, and its error against its mesh.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine3, DVec3, IVec3, Mat3, UVec3, Vec3, uvec3};
use pluvia_assets::{Aabb, Field, FieldCache, Layout, Mesh};
use rayon::prelude::*;

use crate::project::Source;
use crate::trial::Trial;

pub struct FieldView {
    pub fields: HashMap<IVec3, Field>,
    pub layout: Option<Layout>,
    pub mesh: Option<Arc<Mesh>>,
    /// The region that is shown.
    pub bounds: Aabb,
    /// Where the slices cross.
    pub centre: Vec3,
    pub voxel: f32,
    pub origin: &'static str,
}

/// The field's errors against its mesh, in metres.
pub struct Errors {
    /// How far the filtered field is from zero on the mesh.
    pub surface_mean: f32,
    pub surface_largest: f32,
    /// How far a voxel within four of the surface is from the true distance.
    pub voxel_largest: f32,
}

impl FieldView {
    /// A source's field, from the trial or the cache, or else baked for the occasion. Of one that is cut into cells, it has
    /// those within `widest` voxels round a point in the world, or round its middle.
    pub fn of(
        source: &Source,
        layout: &Layout,
        (cache, trial): (&FieldCache, Option<&Trial>),
        near: Option<DVec3>,
        widest: f32,
    ) -> Result<Self> {
        let voxel = layout.voxel();
        let whole = if layout.is_cut() { layout.bounds().grown(4.0 * voxel) } else { layout.cell_bounds(IVec3::ZERO) };
        let near = near.map(|near| source.world_from_layout.inverse().transform_point3(near).as_vec3());
        let mut centre = near.unwrap_or(whole.centre()).clamp(whole.min, whole.max);
        let reach = if layout.is_cut() { widest * voxel / 2.0 } else { f32::INFINITY };
        let around = |centre| Aabb::new(centre, centre).grown(reach).intersection(whole);
        // The middle of a large, hollow source may be far from all of its triangles.
        if layout.cells(around(centre)).is_empty() {
            centre = source.cells(None).next().map_or(centre, |cell| layout.cell_bounds(cell).centre());
        }
        let bounds = around(centre);
        let find = |cell| {
            let tried = trial.and_then(|trial| trial.cache.load(layout, cell)).map(|field| (1, field));
            let (origin, field) =
                tried.or_else(|| Some((0, cache.load(layout, cell)?))).unwrap_or_else(|| (2, layout.bake(cell)));
            (origin, (cell, field))
        };
        let (origins, fields): (Vec<_>, _) = layout.cells(bounds).into_par_iter().map(find).unzip();
        let origin = ["baked", "trial", "not baked"][origins.into_iter().max().unwrap_or(0)];
        let mut mesh = layout.mesh().clone();
        if layout.stretch() != Mat3::IDENTITY {
            let corners = mesh.triangles().as_flattened().iter().map(|&corner| layout.stretch() * corner);
            mesh = Arc::new(Mesh::from_corners(&corners.collect::<Vec<_>>())?);
        }
        Ok(Self { fields, layout: Some(layout.clone()), mesh: Some(mesh), bounds, centre, voxel, origin })
    }

    fn field_at(&self, point: Vec3) -> Option<&Field> {
        self.fields.get(&self.layout.as_ref().map_or(IVec3::ZERO, |layout| layout.cell_at(point.into())))
    }

    /// Where there is no cell, the surface is farther than a field holds exactly.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.field_at(point).map_or(5.0 * self.voxel, |field| field.sample(point))
    }

    /// Its voxels in one grid, with x the fastest and distances in voxels: the grid's size, its values and its
    /// `layout_from_grid`.
    pub fn grid(&self) -> (UVec3, Vec<f32>, DAffine3) {
        let lattice = self.fields.values().next().map_or(self.bounds.min, |field| field.bounds().min);
        let corner = lattice + ((self.bounds.min - lattice) / self.voxel).round() * self.voxel;
        let size = (self.bounds.size() / self.voxel).round().as_uvec3().max(UVec3::ONE);
        let voxel = |index: u32| uvec3(index % size.x, index / size.x % size.y, index / size.x / size.y).as_vec3();
        let distance = |index| self.distance(corner + (voxel(index) + 0.5) * self.voxel) / self.voxel;
        let place = DAffine3::from_translation(corner.into()) * DAffine3::from_scale(DVec3::splat(self.voxel.into()));
        (size, (0..size.element_product()).into_par_iter().map(distance).collect(), place)
    }

    pub fn measure(&self, mesh: &Mesh) -> Errors {
        const SAMPLES: usize = 40_000;
        // Points spread evenly by area over the triangles that reach what is shown.
        let triangles = mesh.triangles().iter().filter(|&&corners| Aabb::from_points(corners).overlaps(self.bounds));
        let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).length());
        let sums = triangles.scan(0.0, |sum, &corners| {
            *sum += area(corners);
            Some((*sum, corners))
        });
        let sums: Vec<_> = sums.collect();
        let point = |index: usize| {
            let share = (index as f64 + 0.5) / SAMPLES as f64 * sums.last()?.0;
            let [a, b, c] = sums.get(sums.partition_point(|sum| sum.0 < share))?.1;
            // Roberts's R2 sequence, folded into the triangle.
            let [u, v] =
                [0.754_877_666_246_693, 0.569_840_290_998_053].map(|step| (index as f64 * step).fract() as f32);
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            Some(a + (b - a) * u + (c - a) * v).filter(|&point| self.bounds.contains(point))
        };
        let errors = (0..SAMPLES).into_par_iter().filter_map(|index| {
            let point = point(index)?;
            let field = self.field_at(point)?;
            // A voxel up to three away, by turns along each axis.
            let beside = point + Vec3::AXES[index % 3] * ((index / 3 % 7) as f32 - 3.0) * self.voxel;
            let voxel = ((beside - field.bounds().min) / self.voxel)
                .floor()
                .clamp(Vec3::ZERO, Vec3::splat(field.resolution() as f32 - 1.0));
            let centre = field.bounds().min + (voxel + 0.5) * self.voxel;
            Some((field.sample(point).abs(), (field.sample(centre).abs() - mesh.distance(centre)).abs()))
        });
        let (surface, voxels): (Vec<f32>, Vec<f32>) = errors.unzip();
        let largest = |errors: &[f32]| errors.iter().copied().fold(0.0, f32::max);
        Errors {
            surface_mean: surface.iter().sum::<f32>() / surface.len().max(1) as f32,
            surface_largest: largest(&surface),
            voxel_largest: largest(&voxels),
        }
    }
}

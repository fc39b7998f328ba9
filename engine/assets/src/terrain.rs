//! Height fields as meshes.

use glam::Vec3;

use crate::{Error, Mesh, Result};

impl Mesh {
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
}

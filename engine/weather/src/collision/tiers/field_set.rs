//! The signed distance fields of one mesh at one stretch: a single field, or one for each cell of a large mesh.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DMat3, IVec3, Vec3};
use pluvia_assets::{Aabb, Field, Layout, TIERS};

/// Boxes are in the set's own frame: the mesh's, after the stretch.
pub struct FieldSet(Origin);

enum Origin {
    Automatic(Layout),
    Whole(Layout),
    /// A field that the host gave, with the position of the shape's origin in the field's frame.
    Baked(Arc<Field>, Vec3),
    /// No field. It is never resident, so triangles decide throughout this box round the mesh.
    Absent(Aabb),
}

impl FieldSet {
    pub fn automatic(layout: Layout) -> Arc<Self> {
        Arc::new(Self(Origin::Automatic(layout)))
    }

    pub fn whole(layout: Layout) -> Arc<Self> {
        Arc::new(Self(Origin::Whole(layout)))
    }

    pub fn baked(field: Arc<Field>, offset: Vec3) -> Arc<Self> {
        Arc::new(Self(Origin::Baked(field, offset)))
    }

    pub fn absent(bounds: Aabb) -> Arc<Self> {
        Arc::new(Self(Origin::Absent(bounds.grown(1.0))))
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.0, Origin::Absent(_))
    }

    pub fn is_automatic(&self) -> bool {
        matches!(self.0, Origin::Automatic(_))
    }

    pub fn is_cut(&self) -> bool {
        self.layout().is_some_and(Layout::is_cut)
    }

    pub fn tier(&self) -> usize {
        let resolution = match &self.0 {
            Origin::Automatic(layout) | Origin::Whole(layout) => layout.resolution(),
            Origin::Baked(field, _) => field.resolution(),
            Origin::Absent(_) => 0,
        };
        TIERS.partition_point(|&tier| tier < resolution)
    }

    pub fn stretch(&self) -> DMat3 {
        self.layout().map_or(DMat3::IDENTITY, |layout| layout.stretch().as_dmat3())
    }

    /// A box that holds all of the surface.
    pub fn bounds(&self) -> Aabb {
        self.layout().map_or_else(|| self.cube(IVec3::ZERO), Layout::bounds)
    }

    /// The box that a cell's voxels fill.
    pub fn cube(&self, cell: IVec3) -> Aabb {
        match &self.0 {
            Origin::Automatic(layout) | Origin::Whole(layout) => layout.cell_bounds(cell),
            Origin::Baked(field, offset) => Aabb::new(field.bounds().min - offset, field.bounds().max - offset),
            Origin::Absent(cube) => *cube,
        }
    }

    /// Lists the cells that have a field within `region`. A mesh that is not cut has the one cell zero.
    pub fn list_cells(&self, region: Aabb, cells: &mut Vec<IVec3>) {
        match self.layout().filter(|layout| layout.is_cut()) {
            Some(layout) => cells.extend(layout.each_cell(region)),
            None => cells.push(IVec3::ZERO),
        }
    }

    pub fn layout(&self) -> Option<&Layout> {
        match &self.0 {
            Origin::Automatic(layout) | Origin::Whole(layout) => Some(layout),
            Origin::Baked(..) | Origin::Absent(_) => None,
        }
    }
}

/// Identifies one field. Sets are compared by address, which cannot be reused while the key holds its set.
#[derive(Clone)]
pub struct FieldKey {
    pub set: Arc<FieldSet>,
    pub cell: IVec3,
}

impl FieldKey {
    /// The field, if it needs no baking.
    pub fn ready_made(&self) -> Option<Arc<Field>> {
        match &self.set.0 {
            Origin::Baked(field, _) => Some(field.clone()),
            _ => None,
        }
    }
}

impl PartialEq for FieldKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.set, &other.set) && self.cell == other.cell
    }
}

impl Eq for FieldKey {}

impl Hash for FieldKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.set), self.cell).hash(state);
    }
}

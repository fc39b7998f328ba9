//! Axis-aligned boxes.

use std::array::from_fn;

use glam::{Affine3A, Vec3};

/// An axis-aligned box that includes its faces. It is empty if `min` exceeds `max` on any axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

/// The `[min, max]` of the union of some `[min, max]` boxes, for any vector type. `None` if there are none.
pub fn union_of_boxes<V, T, const N: usize>(boxes: impl IntoIterator<Item = [V; 2]>) -> Option<[V; 2]>
where
    V: From<[T; N]> + Into<[T; N]>,
    T: PartialOrd + Copy,
{
    let union = |[low, high]: [[T; N]; 2], [min, max]: [[T; N]; 2]| {
        let low = from_fn(|axis| if min[axis] < low[axis] { min[axis] } else { low[axis] });
        [low, from_fn(|axis| if max[axis] > high[axis] { max[axis] } else { high[axis] })]
    };
    boxes.into_iter().map(|ends| ends.map(Into::into)).reduce(union).map(|ends| ends.map(V::from))
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    /// The box that holds nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self::new(Vec3::INFINITY, Vec3::NEG_INFINITY);

    /// The box between two corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The smallest box that holds every point.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::new(point, point)))
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The overlap of the two, or [`Self::EMPTY`].
    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        let common = Self::new(self.min.max(other.min), self.max.min(other.max));
        if common.is_empty() { Self::EMPTY } else { common }
    }

    /// The box with every face moved outwards by `margin`.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// Whether the two share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.max(other.min).cmple(self.max.min(other.max)).all()
    }

    /// Whether the point is in the box or on it.
    #[inline]
    pub fn contains(self, point: Vec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Whether the box holds no point. A flat box is not empty; one with a NaN is.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle of the box, or the origin if it is empty.
    #[inline]
    pub fn centre(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.min + self.max) * 0.5 }
    }

    /// The lengths of the sides, or zero if the box is empty.
    #[inline]
    pub fn size(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.max - self.min }
    }

    /// The distance to a point: zero inside, and infinite from [`Self::EMPTY`].
    #[inline]
    pub fn distance_to(self, point: Vec3) -> f32 {
        (self.min - point).max(point - self.max).max(Vec3::ZERO).length()
    }

    /// The smallest box that holds this one after a transform.
    #[inline]
    #[must_use]
    pub fn transformed(self, transform: Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        // Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990. Unlike a centre and a radius, it adds no
        // rounding to a transform that is exact.
        let (mut min, mut max) = (transform.translation, transform.translation);
        for axis in 0..3 {
            let column = transform.matrix3.col(axis);
            let (a, b) = (column * self.min[axis], column * self.max[axis]);
            min += a.min(b);
            max += a.max(b);
        }
        Self::new(min.into(), max.into())
    }
}

//! Tests on one triangle, in double precision: a kilometre-wide triangle must still resolve millimetres.

use glam::{DVec3, Vec3};

#[derive(Clone, Copy)]
pub(crate) struct Triangle(pub [DVec3; 3]);

impl Triangle {
    #[inline]
    pub fn from_f32([a, b, c]: [Vec3; 3]) -> Self {
        Self([a.into(), b.into(), c.into()])
    }

    #[inline]
    pub fn map(self, transform: impl Fn(DVec3) -> DVec3) -> Self {
        let [a, b, c] = self.0;
        Self([transform(a), transform(b), transform(c)])
    }

    /// The normal, with the triangle's area as its length.
    pub fn area_vector(self) -> DVec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a) * 0.5
    }

    /// The start and end of each edge.
    pub fn edges(self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b], [b, c], [c, a]]
    }

    pub fn extremes(self) -> (DVec3, DVec3) {
        let [a, b, c] = self.0;
        (a.min(b).min(c), a.max(b).max(c))
    }

    /// The squared distance to a point. A triangle with no area counts as its edges.
    #[inline]
    pub fn distance_squared(self, point: DVec3) -> f64 {
        let ([a, b, c], normal) = (self.0, self.area_vector());
        // The nearest point is on an edge that the point lies outside of, or else on the face.
        let to_edge = |start: DVec3, end: DVec3| {
            let outside = (end - start).cross(point - start).dot(normal) <= 0.0;
            if outside { segment_distance_squared([start, end], point) } else { f64::INFINITY }
        };
        let nearest = to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a));
        if nearest.is_finite() { nearest } else { (point - a).dot(normal).powi(2) / normal.length_squared() }
    }

    /// The separating-axis test of Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing", 2001.
    pub fn meets_box(self, min: DVec3, max: DVec3) -> bool {
        let (centre, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let centred = self.map(|corner| corner - centre);
        let separates = |axis: DVec3| {
            let shadow = DVec3::from(centred.0.map(|corner| corner.dot(axis)));
            let radius = half.dot(axis.abs());
            shadow.min_element() > radius || shadow.max_element() < -radius
        };
        let edge_separates =
            |[start, end]: [DVec3; 2]| DVec3::AXES.iter().any(|axis| separates(axis.cross(end - start)));
        !(DVec3::AXES.into_iter().any(separates)
            || separates(centred.area_vector())
            || centred.edges().into_iter().any(edge_separates))
    }

    /// Where a line meets either side, in multiples of `direction`.
    /// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
    pub fn intersect(self, origin: DVec3, direction: DVec3) -> Option<f64> {
        /// Neighbours overlap by this share of their size, so that rounding opens no crack between them.
        const OVERLAP: f64 = 1e-9;
        let [a, b, c] = self.0;
        let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
        let scale = (b - a).dot(p).recip();
        let (u, v) = ((origin - a).dot(p) * scale, direction.dot(q) * scale);
        (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP).then(|| (c - a).dot(q) * scale)
    }

    /// Steradians covered as seen from a point, positive from behind.
    /// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
    pub fn solid_angle(self, point: DVec3) -> f32 {
        let [a, b, c] = self.map(|corner| corner - point).0;
        let (la, lb, lc) = (a.length(), b.length(), c.length());
        let below = la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb;
        2.0 * (a.dot(b.cross(c)) as f32).atan2(below as f32)
    }
}

#[inline]
pub(crate) fn segment_distance_squared([start, end]: [DVec3; 2], point: DVec3) -> f64 {
    let (along, offset) = (end - start, point - start);
    let share = (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (offset - along * share).length_squared()
}

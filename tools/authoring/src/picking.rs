//! Finds the node along a ray, among the triangles as they are drawn.

use glam::DVec3;
use pluvia_assets::{Aabb, Node, Scene};
use rayon::prelude::*;

use crate::tree::model_bounds;

#[derive(Clone, Copy, Debug)]
pub struct Pick {
    pub node: usize,
    pub material: usize,
    pub point: DVec3,
    /// It faces the ray's origin.
    pub normal: DVec3,
}

/// The first triangle along a unit direction, of the nodes that are wanted. A back face counts if it is drawn, or if
/// `sees_backs`.
pub fn pick(
    scene: &Scene,
    (origin, direction): (DVec3, DVec3),
    sees_backs: bool,
    is_wanted: impl Fn(&Node) -> bool + Sync,
) -> Option<Pick> {
    let bounds = model_bounds(scene);
    let is_near = |node: &Node| {
        let (inward, Aabb { min, max }) = (node.world_from_model.inverse(), bounds[node.model].grown(1e-3));
        let (from, along) = (inward.transform_point3(origin), inward.transform_vector3(direction));
        let [a, b] = [min, max].map(|corner| (corner.as_dvec3() - from) / along);
        scene.deforms(node) || !inward.is_finite() || a.min(b).max_element().max(0.0) <= a.max(b).min_element()
    };
    let nodes = scene.nodes.par_iter().enumerate().filter(|(_, node)| is_wanted(node) && is_near(node));
    let hits = nodes.flat_map_iter(|(index, node)| {
        scene.models[node.model].primitives.iter().flat_map(move |primitive| {
            let corners: Vec<_> = scene.posed_vertices(node, primitive).map(|(point, _)| point - origin).collect();
            let is_two_sided = sees_backs || scene.materials.get(primitive.material).is_none_or(|it| it.double_sided);
            let handedness = node.world_from_model.matrix3.determinant();
            primitive.indices.iter().filter_map(move |triangle| {
                let [a, b, c] = triangle.map(|vertex| corners[vertex as usize]);
                let (sides, normal) = (
                    DVec3::from([(a, b), (b, c), (c, a)].map(|(p, q)| p.cross(q).dot(direction))),
                    (b - a).cross(c - a),
                );
                let (facing, is_inside) =
                    (normal.dot(direction), sides.min_element() >= 0.0 || sides.max_element() <= 0.0);
                let metres = normal.dot(a) / facing;
                (is_inside && metres > 0.0 && metres.is_finite() && (is_two_sided || facing * handedness < 0.0)).then(
                    || {
                        let (point, normal) = (origin + direction * metres, normal.normalize() * -facing.signum());
                        (metres, Pick { node: index, material: primitive.material, point, normal })
                    },
                )
            })
        })
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pick)| pick)
}

//! A few boxes that enclose a mesh, and stop rain in its place until all of it is on the GPU.

use std::collections::BinaryHeap;

use glam::{BVec3, Vec3};

use super::bvh::Bvh;
use crate::Aabb;

/// There is a box, of 12 triangles, for each this many triangles of the mesh, up to a limit.
const TRIANGLES_A_BOX: usize = 256;
const MOST_BOXES: usize = 512;

/// The corners of triangles that enclose all of `triangles`, which are in the leaf order of `bvh`. There are none for a
/// mesh that is too small to need them.
pub(super) fn corners(bvh: &Bvh, triangles: &[[Vec3; 3]]) -> Vec<Vec3> {
    let (wanted, nodes) = ((triangles.len() / TRIANGLES_A_BOX).min(MOST_BOXES), bvh.nodes());
    // The largest box is always the next to be split. Positive floats sort as their bits do.
    let by_size = |node: usize| (nodes[node].bounds.size().length().to_bits(), node);
    let (mut boxes, mut kept): (BinaryHeap<_>, _) = ((wanted > 0).then(|| by_size(0)).into_iter().collect(), vec![]);
    for _ in 1..wanted {
        let Some((_, node)) = boxes.pop() else { break };
        match bvh.children(node) {
            Some(children) => boxes.extend(children.map(by_size)),
            None => kept.extend(&triangles[nodes[node].range()]),
        }
    }
    kept.extend(boxes.iter().flat_map(|&(_, node)| faces(nodes[node].bounds)));
    kept.into_flattened()
}

/// A box's faces, two triangles each.
fn faces(Aabb { min, max }: Aabb) -> [[Vec3; 3]; 12] {
    const FACES: [[u8; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = |bits: u8| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
    std::array::from_fn(|index| [0, 1 + index % 2, 2 + index % 2].map(|turn| corner(FACES[index / 2][turn])))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Mesh;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]

        #[test]
        fn no_ray_reaches_a_mesh_before_its_stand_in(
            heights in prop::collection::vec(-2.0..2.0f32, 40 * 40),
            rays in prop::collection::vec((prop::array::uniform2(0.0..39.0f32), prop::array::uniform2(-3.0..3.0f32)), 50),
        ) {
            let mesh = Mesh::height_field(&heights, 40).unwrap();
            let stand_in = mesh.stand_in().unwrap();
            prop_assert!(stand_in.triangles().len() * 20 < mesh.triangles().len());
            for ([x, z], [across, along]) in rays {
                let (origin, direction) = (Vec3::new(x, 3.0, z), Vec3::new(across, -1.0, along));
                let [real, coarse] = [&mesh, stand_in].map(|it| it.raycast(origin, direction, 9.0));
                prop_assert!(real.is_none_or(|real| coarse.is_some_and(|coarse| coarse.distance <= real.distance + 1e-4)));
            }
        }
    }
}

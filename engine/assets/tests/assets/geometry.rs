//! Boxes, BVHs and meshes.

use glam::{Affine3A, Vec3};
use pluvia_assets::{Aabb, Bvh, Mesh};
use proptest::prelude::*;

use crate::shapes::{any_point, any_soup, block, mesh, terrain};
use crate::{assert_refused, oracle};

fn any_box() -> impl Strategy<Value = Aabb> {
    (any_point(5.0), any_point(2.0)).prop_map(|(corner, size)| Aabb::from_points([corner, corner + size]))
}

fn assert_well_formed(bvh: &Bvh, boxes: &[Aabb], max_leaf: u32) {
    let mut order = bvh.order().to_vec();
    order.sort_unstable();
    assert!(order.into_iter().eq(0..boxes.len() as u32));
    for (index, node) in bvh.nodes().iter().enumerate() {
        let held = &bvh.order()[node.first as usize..][..node.count as usize];
        assert_eq!(node.bounds, held.iter().map(|&n| boxes[n as usize]).fold(Aabb::EMPTY, Aabb::union));
        assert!(node.skip as usize > index + 1 || (1..=max_leaf).contains(&node.count));
        let next = bvh.nodes().get(node.skip as usize).map_or(boxes.len() as u32, |next| next.first);
        assert_eq!(node.first + node.count, next);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn hierarchy_finds_what_a_scan_finds(
        boxes in prop::collection::vec(any_box(), 0..200),
        region in any_box(),
        max_leaf in 1..6u32,
    ) {
        let bvh = Bvh::build(&boxes, max_leaf);
        assert_well_formed(&bvh, &boxes, max_leaf);
        let mut found: Vec<_> = bvh.overlapping(region).collect();
        found.sort_unstable();
        let scanned: Vec<_> = (0..boxes.len() as u32).filter(|&n| boxes[n as usize].overlaps(region)).collect();
        prop_assert_eq!(found, scanned);
    }

    #[test]
    fn transformed_box_is_the_box_of_its_corners(bounds in any_box(), turn in any_point(3.0), shift in any_point(9.0)) {
        let transform = Affine3A::from_scale_rotation_translation(turn, glam::Quat::from_scaled_axis(turn), shift);
        let corners = block(bounds.min, bounds.max).into_flattened();
        let expected = Aabb::from_points(corners.into_iter().map(|corner| transform.transform_point3(corner)));
        let found = bounds.transformed(transform);
        prop_assert!(found.min.abs_diff_eq(expected.min, 1e-4) && found.max.abs_diff_eq(expected.max, 1e-4));
    }

    #[test]
    fn queries_match_brute_force(soup in any_soup(), point in any_point(4.0), target in any_point(0.4)) {
        let (mesh, triangles, direction) = (mesh(&soup), oracle::widen(&soup), target - point);
        prop_assert!((f64::from(mesh.distance(point)) - oracle::distance(&triangles, point.into())).abs() < 1e-5);

        let hits = triangles.iter().filter_map(|&corners| oracle::line_hit(corners, point.into(), direction.into()));
        let first = hits.filter(|t| (0.0..1.2).contains(t)).reduce(f64::min);
        let hit = mesh.raycast(point, direction, 1.2);
        prop_assert_eq!(hit.is_some(), first.is_some());
        if let Some((hit, first)) = hit.zip(first) {
            prop_assert!((f64::from(hit.distance) - first).abs() < 1e-5);
            prop_assert!(hit.normal.is_normalized() && hit.normal.dot(direction) < 0.0);
        }
    }
}

#[test]
fn hierarchy_takes_identical_empty_and_endless_boxes() {
    let endless = Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);
    let mut boxes = vec![Aabb::new(Vec3::ONE, Vec3::ONE); 1000];
    assert_well_formed(&Bvh::build(&boxes, 4), &boxes, 4);
    boxes.extend([Aabb::EMPTY, endless]);
    let bvh = Bvh::build(&boxes, 4);
    assert_well_formed(&bvh, &boxes, 4);
    assert_eq!(bvh.overlapping(endless).count(), 1001);
}

#[test]
fn repeated_and_flat_triangles_are_dropped() {
    let positions = [Vec3::ZERO, Vec3::X, Vec3::Y, -Vec3::ZERO, Vec3::X * 2.0];
    let mesh = Mesh::new(&positions, &[[0, 1, 2], [1, 2, 3], [2, 1, 0], [0, 0, 1], [0, 1, 4]]).unwrap();
    assert_eq!(mesh.triangles().len(), 1);

    let empty = Mesh::new(&positions, &[[0, 1, 4]]).unwrap();
    assert!(empty.bounds().is_empty() && empty.bvh().nodes().is_empty());
    assert_eq!((empty.distance(Vec3::ZERO), empty.raycast(Vec3::Y, Vec3::NEG_Y, 9.0)), (f32::INFINITY, None));
}

#[test]
fn bad_vertices_are_named() {
    assert_refused(Mesh::new(&[Vec3::ZERO, Vec3::X], &[[0, 1, 7]]), &["vertex 7"]);
    assert_refused(Mesh::new(&[Vec3::ZERO, Vec3::NAN, Vec3::X], &[[0, 1, 2]]), &["vertex 1", "NaN"]);
}

#[test]
fn rays_find_no_crack_at_edges_or_corners() {
    let floor = mesh(&terrain(4.0, 8, |_, _| 0.0));
    for n in 0..17 * 17 {
        let above = Vec3::new((n % 17) as f32 / 2.0 - 4.0, 2.0, (n / 17) as f32 / 2.0 - 4.0);
        assert_eq!(floor.raycast(above, Vec3::NEG_Y, f32::INFINITY).map(|hit| hit.distance), Some(2.0));
    }
}

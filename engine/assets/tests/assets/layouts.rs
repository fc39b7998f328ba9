//! Which cells a mesh gets.

use glam::{IVec3, Mat3, Vec3};
use pluvia_assets::{Aabb, Layout, REACH};
use proptest::prelude::*;

use crate::shapes::{any_point, any_soup, block, mesh, sheet};
use crate::{assert_refused, oracle};

#[test]
fn a_mesh_gets_the_smallest_tier_that_fits() {
    let cube = mesh(&block(Vec3::ZERO, Vec3::ONE));
    for (length, resolution) in [(0.2, 16), (1.29, 16), (1.31, 32), (2.89, 32), (2.91, 64), (6.09, 64)] {
        let layout = Layout::automatic(cube.clone(), Mat3::from_diagonal(Vec3::new(0.1, -length, 0.1)), 0.1);
        assert_eq!((layout.resolution(), layout.is_cut()), (resolution, false));
        assert_eq!(layout.cells(layout.bounds()), [IVec3::ZERO]);
        let bounds = layout.cell_bounds(IVec3::ZERO);
        let voxel = bounds.size().x / resolution as f32;
        assert!(voxel <= 0.1);
        assert_eq!(bounds.union(layout.bounds().grown(1.499 * voxel)), bounds);
    }
    assert!(Layout::automatic(cube, Mat3::IDENTITY * 6.11, 0.1).is_cut());
}

#[test]
fn a_whole_layout_needs_a_tier_and_a_triangle() {
    assert_refused(Layout::whole(mesh(&sheet(1.0, 0.0)), 48), &["48", "128"]);
    assert_refused(Layout::whole(mesh(&[]), 16), &["no triangle"]);
}

#[test]
fn a_vast_plain_is_one_layer_of_cells_that_share_their_faces() {
    let layout = Layout::automatic(mesh(&sheet(1e5, 3.0)), Mat3::IDENTITY, 0.1);
    let cells = layout.cells(Aabb::new(Vec3::ZERO, Vec3::ZERO).grown(15.0));
    assert_eq!(cells.len(), 25);
    let core = |cell| layout.cell_bounds(cell).grown(-0.05);
    assert!((core(IVec3::ZERO).max.x - core(IVec3::X).min.x).abs() < 1e-5);
    assert!(layout.cells(Aabb::EMPTY).is_empty());
}

#[test]
fn fingerprints_follow_content() {
    let print = |y, scale, voxel| Layout::automatic(mesh(&sheet(9.0, y)), Mat3::IDENTITY * scale, voxel).fingerprint();
    let usual = print(0.0, 1.0, 0.1);
    assert_eq!(usual, print(0.0, 1.0, 0.1));
    assert_ne!(usual, print(0.5, 1.0, 0.1));
    assert_ne!(usual, print(0.0, 2.0, 0.1));
    assert_ne!(usual, print(0.0, 1.0, 0.2));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn cells_are_those_near_triangles(soup in any_soup(), centre in any_point(2.0)) {
        const VOXEL: f32 = 0.008;
        let layout = Layout::automatic(mesh(&soup), Mat3::IDENTITY, VOXEL);
        let region = Aabb::new(centre, centre).grown(2.0);
        let cells = layout.cells(region);
        let core = |cell| layout.cell_bounds(cell).grown(-VOXEL / 2.0);

        let triangles = oracle::widen(&soup);
        for &cell in &cells {
            prop_assert!(core(cell).grown(1e-4).overlaps(region));
            let radius = core(cell).grown(REACH * VOXEL).size().length() / 2.0;
            prop_assert!(oracle::distance(&triangles, core(cell).centre().into()) <= radius.into());
        }
        for &[a, b, c] in mesh(&soup).triangles() {
            for (n, axis) in (0..36).zip(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).cycle()) {
                let on_triangle = a.lerp(b, (n % 5) as f32 / 4.0).lerp(c, (n % 7) as f32 / 6.0);
                let point = on_triangle + axis * (REACH - 0.1) * VOXEL;
                let covered = cells.iter().any(|&cell| core(cell).grown(1e-4).contains(point));
                prop_assert!(covered || !region.contains(point));
            }
        }
    }
}

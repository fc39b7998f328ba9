//! Baked distances and signs. The GPU tests run these too, with their own `bake`.

use glam::{DVec3, IVec3, Mat3, Quat, Vec3};
use pluvia_assets::{Aabb, Field, Layout};
use proptest::prelude::*;

use crate::shapes::{Soup, any_point, any_soup, ball, block, flipped, hut, mesh, moved, sheet, terrain};
use crate::{bake, oracle};

/// Checks a cell against the promised accuracy, and its signs against the union of `solids`.
fn assert_matches(layout: &Layout, cell: IVec3, soup: &Soup, solids: &[&Soup]) {
    let field = bake(layout, cell);
    assert_eq!(field.bounds(), layout.cell_bounds(cell));
    let stretch = layout.stretch().as_dmat3();
    let triangles: Vec<_> = oracle::widen(soup).into_iter().map(|corners| corners.map(|p| stretch * p)).collect();
    let solids: Vec<_> = solids.iter().map(|solid| oracle::widen(solid)).collect();
    let (side, voxel) = (field.resolution() as usize, f64::from(field.voxel()));

    // An odd stride still visits every column and row of a large field.
    for (n, value) in field.values().iter().enumerate().step_by(if side > 32 { 13 } else { 1 }) {
        let centre = DVec3::new((n % side) as f64, (n / side % side) as f64, (n / side / side) as f64) + 0.5;
        let point = field.bounds().min.as_dvec3() + centre * voxel;
        let (found, exact) = (value.to_f64().abs() / voxel, oracle::distance(&triangles, point) / voxel);
        let allowed = if exact < 4.5 { exact - 0.01..exact + 0.01 } else { (exact / 2.0).max(4.0)..exact + 0.004 };
        assert!(allowed.contains(&found), "{found} voxels at {centre}, not {exact}");

        let windings = solids.iter().map(|solid| oracle::winding_number(solid, stretch.inverse() * point).abs());
        let winding = windings.fold(0.0, f64::max);
        if exact > 0.01 && (winding - 0.5).abs() > 0.1 {
            assert_eq!(value.is_sign_negative(), winding > 0.5, "at {centre} the winding number is {winding}");
        }
    }
}

fn assert_whole_matches(soup: &Soup, solids: &[&Soup]) {
    assert_matches(&Layout::whole(mesh(soup), 32).unwrap(), IVec3::ZERO, soup, solids);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn loose_triangles_are_measured_and_unsigned(soup in any_soup()) {
        assert_whole_matches(&soup, &[]);
    }

    #[test]
    fn any_cell_of_stretched_solids_is_right(
        corners in prop::array::uniform2(any_point(1.0)),
        turn in any_point(3.0),
        scale in any_point(1.0),
        pick in any::<prop::sample::Index>(),
    ) {
        let [a, b] = corners.map(|corner| block(corner - 0.7, corner + 0.7));
        let soup = [&a[..], &b].concat();
        let stretch = Mat3::from_diagonal(scale + scale.signum() * 0.5) * Mat3::from_quat(Quat::from_scaled_axis(turn));
        let layout = Layout::automatic(mesh(&soup), stretch, 0.03);
        assert_matches(&layout, *pick.get(&layout.cells(layout.bounds())), &soup, &[&a, &b]);
    }
}

#[test]
fn closed_and_nearly_closed_surfaces_have_an_inside() {
    for soup in [ball(0.0), flipped(ball(0.0)), ball(0.4)] {
        assert_whole_matches(&soup, &[&soup]);
    }
}

#[test]
fn the_middle_of_a_hollow_keeps_half_its_distance() {
    // Interpolation loses most where the surface is equally near in every direction.
    for radius in [0.85, 0.95, 1.9, 3.3] {
        let hollow = moved(ball(0.0), |corner| corner * radius + 0.25);
        let soup = [hollow.clone(), block(Vec3::splat(-9.0), Vec3::splat(9.0)).split_off(8)].concat();
        assert_matches(&Layout::automatic(mesh(&soup), Mat3::IDENTITY, 0.1), IVec3::ZERO, &soup, &[&hollow]);
    }
}

#[test]
fn open_surfaces_have_no_inside() {
    assert_whole_matches(&ball(0.6), &[]);
    let post = block(Vec3::new(3.5, -1.0, 3.5), Vec3::splat(4.5));
    let soup = [hut(Vec3::new(-3.0, 0.0, -3.0), Vec3::splat(3.0)), sheet(5.0, 0.0), post.clone()].concat();
    assert_whole_matches(&soup, &[&post]);
}

#[test]
fn boxes_that_share_a_face_are_one_solid() {
    let (lower, upper) = (block(Vec3::ZERO, Vec3::ONE), block(Vec3::Y, Vec3::ONE + Vec3::Y));
    // Mirroring makes the shared face's two copies the same triangles, facing opposite ways.
    let mirrored = flipped(moved(lower.clone(), |p| p.with_y(2.0 - p.y)));
    assert_whole_matches(&[&lower[..], &mirrored].concat(), &[&lower, &upper]);
}

#[test]
fn huge_triangles_stay_accurate_far_from_the_origin() {
    let slope = terrain(1000.0, 1, |x, z| 0.31 * x - 0.17 * z);
    let layout = Layout::automatic(mesh(&slope), Mat3::IDENTITY, 0.1);
    for point in [Vec3::new(900.0, 126.0, 900.0), Vec3::new(1000.0, 480.0, -1000.0)] {
        assert_matches(&layout, layout.cells(Aabb::new(point, point))[0], &slope, &[]);
    }
}

#[test]
fn a_small_mesh_stays_accurate_far_from_the_origin() {
    let far = block(Vec3::splat(30_000.0), Vec3::splat(30_000.7));
    assert_whole_matches(&far, &[&far]);
}

#[test]
fn a_cell_deep_in_a_solid_is_negative() {
    let rock = block(Vec3::splat(-20.0), Vec3::splat(20.0));
    assert_matches(&Layout::automatic(mesh(&rock), Mat3::IDENTITY, 0.1), IVec3::X, &rock, &[&rock]);
}

#[test]
fn flattened_and_empty_meshes_bake() {
    let cube = block(Vec3::ZERO, Vec3::ONE);
    for scale in [Vec3::new(1.0, 0.0, 1.0), Vec3::X] {
        assert_matches(&Layout::automatic(mesh(&cube), Mat3::from_diagonal(scale), 0.1), IVec3::ZERO, &cube, &[]);
    }
    for (soup, stretch) in [(&cube[..], Mat3::ZERO), (&cube, Mat3::NAN), (&[], Mat3::IDENTITY)] {
        let field = bake(&Layout::automatic(mesh(soup), stretch, 0.1), IVec3::ZERO);
        Field::new(field.resolution(), field.bounds(), field.values().to_vec()).unwrap();
    }
}

#[test]
fn thread_count_changes_nothing() {
    let hash = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| bake(&Layout::whole(mesh(&ball(0.4)), 64).unwrap(), IVec3::ZERO).hash())
    };
    assert_eq!(hash(1), hash(5));
}

//! What rain does at each kind of surface: bridges, water, masks, fields, the depth buffer, and slopes that splashes run down.

use std::sync::Arc;

use glam::{DAffine3, DVec3, dvec3};
use pluvia::{Impact, Source};
use pluvia_assets::{Field, Surface};
use pluvia_gpu::Device;

use crate::oracle;
use crate::picture::Shot;
use crate::rig::{DROPS_ONLY, Rig, assert_near};
use crate::shapes::{block, ground, quad, sheet};

crate::tests![
    wind_carries_rain_under_a_bridge,
    rain_blows_under_a_raised_pool_with_or_without_a_bottom,
    impacts_name_their_source_and_its_normal,
    the_roof_mask_can_stop_drops_beyond_the_aquarium,
    the_field_alone_can_stop_drops,
    the_depth_buffer_stops_drops_on_what_is_no_source,
    the_depth_buffer_never_preempts_a_source,
    splashes_and_mist_do_not_come_through_a_thin_roof,
    nothing_shows_through_the_ceiling_of_a_thin_room,
    splashes_slide_down_a_roof_and_off_its_edge,
];

const SPLASHES_ONLY: &str = "drops.visible=false; ripples.enabled=false; mist.enabled=false";

/// The impacts on the ground within `reach` of the origin along x and z.
fn landed_within(impacts: &[Impact], reach: [f64; 2]) -> usize {
    impacts.iter().filter(|impact| impact.position.abs().cmplt(dvec3(reach[0], 0.1, reach[1])).all()).count()
}

fn wind_carries_rain_under_a_bridge(device: &Device) {
    // The second aquarium is too small to hold the bridge.
    for aquarium in [128, 32] {
        let mut rig = Rig::new(
            device,
            &format!(
                "{DROPS_ONLY}; drops.density=200; rain.wind=[12, 0, 0]; rain.gustiness=0; aquarium.resolution={aquarium}"
            ),
        );
        rig.add_mesh(ground());
        rig.add_mesh(block([-1.5, 4.0, -20.0], [1.5, 4.3, 20.0]));
        rig.run(0.6, 30);
        assert_near(
            "the rain under the bridge",
            landed_within(&rig.impacts(), [1.5, 4.0]) as f64,
            200.0 * 24.0 * 0.6,
            0.06,
        );
    }
}

fn rain_blows_under_a_raised_pool_with_or_without_a_bottom(device: &Device) {
    let rained = |trough: bool| {
        let mut rig = Rig::new(device, "rain.wind=[12, 0, 0]; mist.enabled=false");
        rig.add_mesh(ground());
        rig.add_surface(sheet([-1.5, -20.0], [1.5, 20.0], 4.0), Surface::Water);
        if trough {
            rig.add_mesh(sheet([-1.6, -20.0], [1.6, 20.0], 3.7));
        }
        rig.tap(true);
        rig.run(0.6, 30);
        let ends = rig.paths();
        let ends: std::collections::HashMap<_, _> = ends.iter().map(|point| (point.drop, point)).collect();
        let in_mid_air =
            |end: &&&pluvia::PathPoint| !end.hit && end.time < 0.59 && end.position.abs().max_element() < 4.9;
        assert_eq!(ends.values().filter(in_mid_air).count(), 0);
        assert!(rig.stats().rain.ripples.born > 100);
        landed_within(&rig.impacts(), [1.5, 4.0])
    };
    assert!(rained(false) > 200 && rained(true) > 200);
}

fn impacts_name_their_source_and_its_normal(device: &Device) {
    let mut rig = Rig::new(device, DROPS_ONLY);
    let floor = rig.add_mesh(ground());
    // It faces down, and the normal must still face the rain.
    let ramp = rig.add_mesh(quad([[0.0, 1.0, -2.0], [2.0, 3.0, -2.0], [2.0, 3.0, 2.0], [0.0, 1.0, 2.0]]));
    rig.run(0.5, 20);
    let impacts = rig.impacts();
    for impact in &impacts {
        let expected = if impact.position.y > 0.5 {
            (ramp, glam::vec3(-1.0, 1.0, 0.0).normalize())
        } else {
            (floor, glam::Vec3::Y)
        };
        assert!(
            impact.source == Some(expected.0) && impact.normal.abs_diff_eq(expected.1, 1e-4) && !impact.water,
            "{impact:?}"
        );
        assert!((0.0..=0.50001).contains(&impact.time) && (0.0005..=0.006).contains(&impact.diameter));
    }
    assert!(impacts.iter().filter(|impact| impact.source == Some(ramp)).count() > 40);
}

fn the_roof_mask_can_stop_drops_beyond_the_aquarium(device: &Device) {
    let mut rig = Rig::new(
        device,
        &format!("{DROPS_ONLY}; collision.exact_beyond=false; aquarium.resolution=32; drops.density=60"),
    );
    rig.add_mesh(ground());
    rig.add_mesh(sheet([2.5, -2.0], [4.5, 2.0], 3.0));
    rig.settle_masks();
    rig.run(0.5, 20);
    let impacts = rig.impacts();
    let over_roof: Vec<_> = impacts
        .iter()
        .filter(|impact| (impact.position.x - 3.5).abs() < 1.0 && impact.position.z.abs() < 2.0)
        .collect();
    assert!(over_roof.iter().all(|impact| impact.source.is_none() && (impact.position.y - 3.0).abs() < 0.01));
    assert_near("the rain on the roof", over_roof.len() as f64, 60.0 * 8.0 * 0.5, 0.2);
}

fn the_field_alone_can_stop_drops(device: &Device) {
    let slab = block([-2.0, 3.0, -2.0], [2.0, 3.02, 2.0]);
    let field = Arc::new(Field::bake(slab.clone(), 64).unwrap());
    for (source, settings) in [
        (Source::new(slab.clone(), DAffine3::IDENTITY), "collision.exact=false"),
        (Source::from_field(field, DAffine3::IDENTITY), ""),
    ] {
        let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=60; {settings}"));
        rig.add_mesh(ground());
        rig.add(source);
        rig.run(0.8, 20);
        let impacts = rig.impacts();
        let on_slab: Vec<_> = impacts.iter().filter(|impact| impact.position.y > 1.0).collect();
        assert_eq!(landed_within(&impacts, [2.0, 2.0]), 0, "{settings}");
        let slab = oracle::placed(&slab, DAffine3::IDENTITY);
        assert!(on_slab.iter().all(|impact| oracle::distance(&slab, impact.position) < 0.1));
        assert_near("the rain on the slab", on_slab.len() as f64, 60.0 * 16.0 * 0.8, 0.15);
    }
}

/// Rains on a table that is drawn, and that is a source only if `is_source`. Returns the impacts once depth is known.
fn rain_on_a_table(device: &Device, is_source: bool, settings: &str) -> Vec<Impact> {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=100; {settings}"));
    let meshes = [ground(), block([-1.0, 0.0, -3.0], [1.0, 0.8, -1.0])];
    let shot = Shot::new(dvec3(0.0, 3.0, 1.0), dvec3(0.0, 0.8, -2.0)).occluded_by(&oracle::triangles(&meshes));
    rig.add_meshes(&meshes[..1 + usize::from(is_source)]);
    for _ in 0..30 {
        rig.step(1.0 / 30.0);
        shot.take(&mut rig);
    }
    rig.impacts().into_iter().filter(|impact| impact.time > 0.5).collect()
}

fn the_depth_buffer_stops_drops_on_what_is_no_source(device: &Device) {
    let impacts = rain_on_a_table(device, false, "");
    let over: Vec<_> = impacts
        .iter()
        .filter(|impact| (impact.position - dvec3(0.0, 0.0, -2.0)).abs().with_y(0.0).max_element() < 0.8)
        .collect();
    assert_near("the rain on the table", over.len() as f64, 100.0 * 1.6 * 1.6 * 0.5, 0.25);
    for impact in over {
        assert!(
            impact.source.is_none() && (impact.position.y - 0.8).abs() < 0.01 && impact.normal.y > 0.99,
            "{impact:?}"
        );
    }
}

fn the_depth_buffer_never_preempts_a_source(device: &Device) {
    let [with, without] = [true, false]
        .map(|depth| rain_on_a_table(device, true, &format!("rain.wind=[3, 0, -2]; collision.depth={depth}")));
    assert!(with.len() > 3000 && with.iter().all(|impact| impact.source.is_some()));
    assert!(with.len().abs_diff(without.len()) <= 1);
}

fn splashes_and_mist_do_not_come_through_a_thin_roof(device: &Device) {
    for (fps, slope) in [(10, 0.0), (10, 4.0), (60, 1.5)] {
        let mut rig = Rig::new(
            device,
            "drops.visible=false; drops.density=40; splashes.friction=0; rain.shutter=0; rain.wind=[4, 0, 0]",
        );
        let (low, high) = (3.0 - slope * 5.0, 3.0 + slope * 5.0);
        rig.add_mesh(quad([[-20.0, low, -20.0], [20.0, high, -20.0], [20.0, high, 20.0], [-20.0, low, 20.0]]));
        rig.go_to(DVec3::Y * 3.0);
        rig.run(0.7, fps);
        // Seen along the roof, whatever came through would show in the lower half, with no depth buffer to hide it.
        let mut shot = Shot::new(dvec3(0.0, 3.0, 8.0), DVec3::Y * 3.0);
        shot.camera.view_from_world =
            glam::DMat4::from_rotation_z(-f64::from(slope / 4.0).atan()) * shot.camera.view_from_world;
        shot.camera.clip_from_view = glam::camera::rh::proj::vulkan::orthographic(-4.5, 4.5, -3.0, 3.0, 30.0, 0.1);
        let picture = shot.take(&mut rig);
        let (above, below) = (&picture.0[..150 * 50], &picture.0[150 * 54..]);
        assert!(
            above.iter().any(|pixel| pixel.x > 0.1) && below.iter().all(|pixel| pixel.x == 0.0),
            "{fps} fps, slope {slope}"
        );
        rig.set("mist.tint=[0, 0, 0, 0]");
        assert!(shot.take(&mut rig).0[150 * 51..].iter().all(|pixel| pixel.x == 0.0), "{fps} fps, slope {slope}");
    }
}

fn nothing_shows_through_the_ceiling_of_a_thin_room(device: &Device) {
    let mut rig = Rig::new(device, "drops.density=300; rain.wind=[3, 0, 2]; splashes.friction=0.5");
    let room = rig.add_meshes(&[block([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0])]);
    let shot = Shot::new(dvec3(0.0, 1.6, 1.0), dvec3(0.0, 2.3, -0.5)).occluded_by(&room);
    rig.run(0.5, 30);
    assert!(rig.stats().rain.splashes.alive > 3000);
    assert_eq!(shot.take(&mut rig).0.iter().filter(|pixel| pixel.x > 0.004).count(), 0);
}

fn splashes_slide_down_a_roof_and_off_its_edge(device: &Device) {
    let dripping = |settings: &str| {
        let mut rig = Rig::new(
            device,
            &format!("{SPLASHES_ONLY}; splashes.speed=[0.1, 0.1]; splashes.max_slide_speed=2; {settings}"),
        );
        rig.add_mesh(quad([[-3.0, 5.0, -2.0], [0.0, 2.0, -2.0], [0.0, 2.0, 2.0], [-3.0, 5.0, 2.0]]));
        rig.run(1.5, 30);
        // The picture holds only what is under the eaves.
        Shot::new(dvec3(0.0, 0.5, 2.5), dvec3(0.0, 0.5, 0.0)).take(&mut rig)
    };
    let (sliding, stuck) = (dripping(""), dripping("splashes.friction=100"));
    assert!(sliding.brightness() > 10.0 * stuck.brightness() && sliding.brightness() > 0.0);
    assert!(sliding.centroid().x > 75.0, "they fall beyond the eaves");
}

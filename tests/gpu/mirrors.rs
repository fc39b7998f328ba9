//! Cameras whose near plane is oblique, as a mirror's or a portal's is.

use glam::camera::rh::proj::vulkan;
use glam::{DVec3, Mat4, Vec4, dvec3};
use pluvia_gpu::Device;

use crate::picture::{Picture, Shot, clip_position};
use crate::rig::{CALM, DROPS_ONLY, Rig};
use crate::shapes::{ground, sheet};

crate::tests![an_oblique_near_plane_changes_nothing_beyond_it, nothing_is_drawn_before_an_oblique_near_plane];

/// The same picture, clipped by a plane in view space (Lengyel, "Oblique View Frustum Depth Projection and Clipping", 2005).
fn clipped(shot: &Shot, plane: Vec4, is_reversed: bool) -> Shot {
    let (plain, mut oblique) = (shot.camera.clip_from_view, shot.clone());
    let mut rows = plain.transpose();
    rows.z_axis = if is_reversed { rows.w_axis - 0.01 * plane } else { 0.01 * plane };
    oblique.camera.clip_from_view = rows.transpose();
    let oblique_from_plain: Mat4 = oblique.camera.clip_from_view * plain.inverse();
    for (pixel, depth) in Picture::pixels().zip(&mut oblique.depth).filter(|(_, depth)| **depth != 0.0) {
        *depth = oblique_from_plain.project_point3(clip_position(pixel).as_vec2().extend(*depth)).z;
    }
    oblique
}

fn an_oblique_near_plane_changes_nothing_beyond_it(device: &Device) {
    let mut rig = Rig::new(
        device,
        &format!("{DROPS_ONLY}; drips.rate=0; collision.depth=false; drops.density=200; aquarium.resolution=32"),
    );
    let meshes = [ground(), sheet([-3.0, -3.0], [0.0, 0.0], 1.0)];
    let triangles = rig.add_meshes(&meshes);
    rig.set("wet.enabled=true");
    rig.run(0.3, 10);

    let perspective = Shot::new(dvec3(0.0, 3.0, 2.0), dvec3(0.0, 0.0, -1.0));
    let mut orthographic = Shot::new(dvec3(0.0, 9.0, 8.0), dvec3(0.0, 0.0, -1.0));
    orthographic.camera.clip_from_view = vulkan::orthographic(-3.0, 3.0, -2.0, 2.0, 50.0, 0.0);
    for plain in [perspective, orthographic].map(|shot| shot.occluded_by(&triangles)) {
        let (wetness, picture) = (plain.wetness(&mut rig), plain.take(&mut rig));
        assert!(wetness.iter().filter(|water| water.x > 0.9).count() > 5000);
        for is_reversed in [false, true] {
            let oblique = clipped(&plain, Vec4::new(0.2, 0.3, -1.0, -0.1), is_reversed);
            let differing =
                wetness.iter().zip(oblique.wetness(&mut rig)).filter(|(a, b)| !a.abs_diff_eq(*b, 0.05)).count();
            let difference = picture.difference(&oblique.take(&mut rig));
            assert!(differing < 100 && difference < 0.02, "{differing} pixels' wetness, and {difference} of the rain");
        }
    }
}

/// The camera of a pond's reflection is under the water, and sees only what is over it.
fn nothing_is_drawn_before_an_oblique_near_plane(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=200; aquarium.resolution=32; {CALM}"));
    rig.run(0.2, 10);
    let shot = Shot::new(dvec3(0.0, 1.7, 4.0), dvec3(0.0, 1.7, 0.0)).facing_a_wall(30.0);
    assert!(shot.take(&mut rig).brightness() > 0.0);
    assert_eq!(clipped(&shot, Vec4::new(0.1, 0.0, -1.0, -12.0), false).take(&mut rig).brightness(), 0.0);

    rig.set("rain.intensity=0; water.extinction=[5, 5, 5]");
    rig.add_water(sheet([-50.0; 2], [50.0; 2], 0.0));
    rig.cut();
    let shot = Shot::new(DVec3::NEG_Y * 2.0, dvec3(0.0, 0.0, -2.0)).facing_a_wall(30.0);
    let surface = (shot.camera.view_from_world.inverse().transpose() * glam::DVec4::new(0.0, 1.0, 0.0, 0.05)).as_vec4();
    assert!(shot.transmittance(&mut rig).brightness() < 0.01);
    assert!(clipped(&shot, surface, false).transmittance(&mut rig).brightness() > 0.999);
}

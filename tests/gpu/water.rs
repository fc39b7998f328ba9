//! Water from above, from below and across the waterline.

use glam::{DVec3, Vec3, dvec3};
use pluvia::Target;
use pluvia_gpu::{Device, Readback, Region};

use crate::oracle;
use crate::picture::{Pane, Picture, SIZE, Shot};
use crate::rig::{CALM, DROPS_ONLY, Rig, assert_near};
use crate::shapes::{block, quad, sheet};

crate::tests![
    calm_water_follows_fresnel_snell_and_beer,
    what_is_beyond_is_refracted_and_what_is_in_front_does_not_leak,
    the_waterline_parts_the_picture,
    an_eye_beneath_a_tank_is_not_under_water,
    water_mirrors_the_scene,
    drops_land_on_the_waves_that_are_drawn,
];

fn sea(device: &Device, settings: &str) -> Rig {
    let mut rig = Rig::dry(device, &format!("{CALM}; {settings}"));
    rig.add_water(sheet([-500.0; 2], [500.0; 2], 0.0));
    rig.step(0.0);
    rig
}

fn bed(y: f32) -> Vec<oracle::Triangle> {
    oracle::triangles(&[sheet([-90.0; 2], [90.0; 2], y)])
}

/// The Fresnel reflectance, and the tangent of the refracted ray's angle.
fn fresnel(cosine: f64) -> (f64, f64) {
    let (near, far) = (cosine.acos(), (cosine.acos().sin() / 1.333).asin());
    let shares = ((near - far).sin() / (near + far).sin()).powi(2) + ((near - far).tan() / (near + far).tan()).powi(2);
    (shares / 2.0, far.tan())
}

fn calm_water_follows_fresnel_snell_and_beer(device: &Device) {
    let mut rig = sea(device, "water.extinction=[0, 0, 0]");
    let mut shot = Shot::evenly_lit(DVec3::Y * 3.0, dvec3(0.0, 0.0, -4.0)).occluded_by(&bed(-1.0));
    let mirror = shot.take(&mut rig);
    // The bed's colour says how far out it is.
    shot.paint(|shot, pixel| Vec3::splat((4.0 * shot.ray(pixel).z / shot.ray(pixel).y) as f32));
    (shot.lighting.sky, shot.lighting.ground) = (Vec3::ZERO, Vec3::ZERO);
    let seen = shot.take(&mut rig);
    for pixel in [[75, 25], [75, 50], [75, 75]] {
        let (ray, (mirrored, tangent)) = (shot.ray(pixel), fresnel(-shot.ray(pixel).y));
        assert_near("the reflection", mirror.at(pixel).x.into(), mirrored, 0.03);
        assert_near(
            "the place seen",
            f64::from(seen.at(pixel).x) / (1.0 - mirrored),
            3.0 * ray.z / ray.y + tangent,
            0.02,
        );
    }

    rig.set("water.extinction=[0.5, 0.2, 0.1]");
    let shot = Shot::evenly_lit(DVec3::Y * 3.0, dvec3(0.0, 0.0, -1e-3)).occluded_by(&bed(-2.0));
    let through = shot.transmittance(&mut rig).centre();
    // Light goes down to the bed, and comes up again.
    assert!(through.abs_diff_eq(0.98 * (-4.0 * Vec3::new(0.5, 0.2, 0.1)).exp(), 0.005), "{through}");
}

fn what_is_beyond_is_refracted_and_what_is_in_front_does_not_leak(device: &Device) {
    let mut rig =
        sea(device, "water.extinction=[0, 0, 0]; water.wave_height=0.15; water.wave_length=2; water.caustics=0");
    let post = oracle::triangles(&[block([-0.6, 0.5, -1.2], [-0.3, 3.0, -1.0])]);
    let view = || Shot::new(DVec3::Y * 3.0, dvec3(0.0, 0.0, -3.0)).unlit();
    let (mut shot, on_post) =
        (view().occluded_by(&[bed(-1.0), post.clone()].concat()), view().occluded_by(&post).depth);
    let index = |[x, y]: [u32; 2]| (y * SIZE[0] + x) as usize;
    shot.paint(|_, pixel| if on_post[index(pixel)] > 0.0 { Vec3::X } else { Vec3::Y * (pixel[1] / 6 % 2) as f32 });
    // Stripes of glass: red over the water, and blue under it.
    let (over, under) = (view().occluded_by(&bed(1.0)).depth, view().occluded_by(&bed(-0.7)).depth);
    let pane = Pane::new(&mut rig, |pixel| match pixel[1] / 5 % 4 {
        0 => (over[index(pixel)], [0.5, 0.0, 0.0, 0.5]),
        2 => (under[index(pixel)], [0.0, 0.0, 0.5, 0.5]),
        _ => (0.0, [0.0; 4]),
    });
    let bent = shot.through(&pane).take(&mut rig);
    rig.set("water.refraction=0");
    let straight = shot.through(&pane).take(&mut rig);
    let moved = |axis: Vec3| {
        let only = |picture: &Picture| Picture(picture.0.iter().map(|pixel| pixel * axis).collect());
        only(&straight).difference(&only(&bent))
    };
    assert_eq!(moved(Vec3::X), 0.0);
    assert!(moved(Vec3::Y) > 0.3 && moved(Vec3::Z) > 0.3);
}

fn the_waterline_parts_the_picture(device: &Device) {
    let mut rig = sea(device, "water.extinction=[1, 0, 0]; water.caustics=0");
    let shot = Shot::evenly_lit(DVec3::Y * 1e-3, dvec3(0.0, 1e-3, -1.0)).facing_a_wall(1.0);
    let (through, ray) = (shot.transmittance(&mut rig), shot.ray([75, 80]));
    assert!(through.at([75, 20]).abs_diff_eq(Vec3::ONE, 1e-3));
    let expected = Vec3::ONE.with_x(((ray.y - 1.0) / -ray.z).exp() as f32);
    assert!(through.at([75, 80]).abs_diff_eq(expected, 0.01), "{} is not {expected}", through.at([75, 80]));

    // From below, the world shows through a window of 48.6°, and the rest is a mirror.
    let mut shot = Shot::evenly_lit(DVec3::NEG_Y, dvec3(0.0, 0.0, -1.13));
    shot.backdrop = 1.0;
    let picture = shot.take(&mut rig);
    assert!(picture.at([75, 25]).y > 0.9 && picture.at([75, 47]).y > 0.3 && picture.at([75, 52]).y == 0.0);
}

fn an_eye_beneath_a_tank_is_not_under_water(device: &Device) {
    let mut rig = Rig::dry(device, &format!("{CALM}; water.extinction=[5, 5, 5]"));
    rig.add_water(sheet([-9.0; 2], [9.0; 2], 3.0));
    let is_submerged = |rig: &mut Rig| {
        rig.step(0.0);
        Shot::evenly_lit(DVec3::Y, dvec3(0.0, 1.0, -1.0)).facing_a_wall(2.0).transmittance(rig).centre().x < 0.01
    };
    rig.add_mesh(block([-1.0, 2.5, -2.0], [1.0, 3.5, 2.0]));
    assert!(is_submerged(&mut rig), "under a boat");
    rig.add_mesh(sheet([-9.0; 2], [9.0; 2], 2.0));
    assert!(!is_submerged(&mut rig), "under the tank's floor");
}

fn water_mirrors_the_scene(device: &Device) {
    let mut rig = sea(device, "water.reflection_steps=32");
    let wall = quad([[-9.0, 0.0, -8.0], [0.0, 0.0, -8.0], [0.0, 3.0, -8.0], [-9.0, 3.0, -8.0]]);
    let mut shot = Shot::evenly_lit(DVec3::Y, dvec3(0.0, 1.0, -1.0)).occluded_by(&oracle::triangles(&[wall]));
    shot.paint(|_, _| Vec3::X);
    let (picture, mirrored) = (shot.take(&mut rig), fresnel(-shot.ray([60, 75]).y).0 as f32);
    assert!(picture.at([60, 75]).abs_diff_eq(Vec3::X * mirrored, 0.01), "{}", picture.at([60, 75]));
    assert!(picture.at([89, 75]).abs_diff_eq(Vec3::splat(mirrored), 0.01), "{}", picture.at([89, 75]));
}

fn drops_land_on_the_waves_that_are_drawn(device: &Device) {
    let waves = "rain.intensity=20; drops.density=300; water.wave_height=0.5; water.wave_length=8";
    let mut rig = sea(device, &format!("{DROPS_ONLY}; {waves}"));
    let shot = Shot::evenly_lit(DVec3::Y * 10.0, dvec3(0.0, 0.0, -1e-6)).orthographic(6.0);
    shot.take(&mut rig);
    rig.run(1.0, 8);
    rig.impacts();
    rig.step(0.01);
    let (impacts, mut readback) = (rig.impacts(), Readback::<f32>::new("test/distances"));
    let [colour, depth] = shot.upload(&mut rig);
    let drawn = rig.runner.draw(|commands| {
        let target = Target::new(&colour, &depth, shot.camera, shot.lighting);
        let inputs = rig.world.prepare(commands, rig.view, &target)?.unwrap();
        rig.world.draw(commands, rig.view, &target)?;
        readback.request_image(commands, &inputs.images[8], Region::whole(&colour), ());
        pluvia::Result::Ok(())
    });
    drawn.and_then(|()| rig.runner.finish()).unwrap();
    let (distances, mut heights) = (readback.take().unwrap(), vec![]);
    for impact in impacts.iter().filter(|impact| impact.position.x.abs() < 2.9 && impact.position.z.abs() < 1.9) {
        let [x, y] = [impact.position.x + 3.0, impact.position.z + 2.0].map(|metres| (metres * 25.0) as u32);
        let surface = 10.0 - f64::from(distances[(y * SIZE[0] + x) as usize]);
        assert!(
            (impact.position.y - surface).abs() < 0.03,
            "a drop landed at {}, on a wave at {surface}",
            impact.position
        );
        heights.push(surface);
    }
    assert!(heights.len() > 30 && heights.iter().any(|&y| y > 0.08) && heights.iter().any(|&y| y < -0.08));
}

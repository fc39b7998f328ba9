//! Particles are lit, hidden and blended as they should be.

use glam::{DVec3, Vec3, dvec3};
use pluvia_gpu::Device;

use crate::oracle;
use crate::picture::{SIZE, Shot};
use crate::rig::{DROPS_ONLY, Rig, assert_near};
use crate::shapes::quad;

crate::tests![
    rain_under_uniform_light_vanishes_against_it,
    the_picture_scales_with_the_light,
    streaks_lie_along_the_wind_and_glint_when_backlit,
    the_depth_buffer_hides_what_is_behind_it,
    faint_rain_adds_up_linearly,
];

fn downpour(device: &Device, settings: &str) -> Rig {
    let mut rig = Rig::yard(device, &format!("drops.density=100; {settings}"));
    rig.run(0.3, 10);
    rig
}

fn shot() -> Shot {
    Shot::new(dvec3(0.0, 1.2, 1.0), dvec3(0.0, 0.4, -3.0))
}

/// The furnace test: drawing neither makes light nor loses it.
fn rain_under_uniform_light_vanishes_against_it(device: &Device) {
    let (mut rig, mut shot) = (downpour(device, ""), shot());
    (shot.lighting.sun, shot.lighting.ground) = (Vec3::ZERO, Vec3::ONE);
    assert!(shot.take(&mut rig).brightness() > 0.02);
    shot.backdrop = 1.0;
    assert!(shot.take(&mut rig).0.iter().all(|pixel| pixel.abs_diff_eq(Vec3::ONE, 0.005)));
}

fn the_picture_scales_with_the_light(device: &Device) {
    let mut rig = downpour(device, "");
    let usual = shot().take(&mut rig).brightness();
    for scale in [0.01, 5000.0] {
        let mut shot = shot();
        [&mut shot.lighting.sun, &mut shot.lighting.sky, &mut shot.lighting.ground]
            .into_iter()
            .for_each(|light| *light *= scale);
        assert_near("the brightness", shot.take(&mut rig).brightness(), usual * f64::from(scale), 0.005);
    }
}

fn streaks_lie_along_the_wind_and_glint_when_backlit(device: &Device) {
    let mut rig = downpour(
        device,
        &format!(
            "{DROPS_ONLY}; drops.density=20; drops.min_diameter=4; rain.wind=[8.8, 0, 0]; rain.gustiness=0; rain.shutter=0.05"
        ),
    );
    let mut shot = Shot::new(dvec3(0.0, 3.0, 4.0), dvec3(0.0, 3.0, 0.0));
    let picture = shot.take(&mut rig);
    let roughness =
        |step: u32| picture.0.iter().zip(&picture.0[step as usize..]).map(|(a, b)| (a.x - b.x).abs()).sum::<f32>();
    assert!(2.0 * roughness(SIZE[0] + 1) < roughness(SIZE[0] - 1), "streaks run down and to the right");
    shot.lighting.sun_direction = Vec3::Z;
    assert!(picture.brightness() > 1.15 * shot.take(&mut rig).brightness());
}

fn the_depth_buffer_hides_what_is_behind_it(device: &Device) {
    let mut rig = downpour(device, "");
    let screen = quad([[-1.0, 0.0, 0.85], [0.0, 0.0, 0.85], [0.0, 3.0, 0.85], [-1.0, 3.0, 0.85]]);
    let (open, hidden) = (shot().take(&mut rig), shot().occluded_by(&oracle::triangles(&[screen])).take(&mut rig));
    for (index, (open, hidden)) in (0..).zip(open.0.iter().zip(&hidden.0)) {
        // A droplet whose centre is hidden is left out whole, so next to the edge there may be less.
        match (index % SIZE[0]).checked_sub(SIZE[0] / 2) {
            None => assert_eq!(*hidden, Vec3::ZERO),
            Some(0..12) => assert!(hidden.x <= open.x + 1e-3),
            Some(_) => assert_eq!(hidden, open),
        }
    }
}

fn faint_rain_adds_up_linearly(device: &Device) {
    let brightness = |density: u32| {
        let mut rig = downpour(device, &format!("{DROPS_ONLY}; drops.density={density}; drops.tint=[1, 1, 1, 0.3]"));
        Shot::new(dvec3(0.0, 3.0, 12.0), DVec3::Y * 3.0).take(&mut rig).brightness()
    };
    assert_near("four times the rain", brightness(400), 4.0 * brightness(100), 0.06);
}

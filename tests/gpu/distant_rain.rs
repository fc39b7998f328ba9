//! The sheets of rain beyond the rain box, and the spray on skylines.

use glam::{DAffine3, DVec3, Vec3, dvec3};
use pluvia_gpu::Device;

use crate::oracle;
use crate::picture::{Picture, Shot};
use crate::rig::Rig;
use crate::shapes::{block, ground, sheet};

crate::tests![sheets_stand_beyond_the_box_and_stop_at_roofs, spray_stands_only_on_skylines_that_rain_reaches];

/// The settings whose effects the tests here show.
pub const SHOWN: [&str; 2] = ["distant.sheets", "distant.spray"];

/// Heavy rain with no particles, in a box 10 m wide.
const WEATHER: &str = "rain.intensity=80; rain.wind=[0, 0, 0]; drops.density=0";
const EYE: DVec3 = dvec3(0.0, 1.7, 0.0);

fn sheets_stand_beyond_the_box_and_stop_at_roofs(device: &Device) {
    let mut rig = Rig::wet(device, &format!("{WEATHER}; distant.spray=0"));
    rig.add_mesh(ground());
    let seen = |rig: &mut Rig, settings: &str, metres: f64| {
        rig.set(settings);
        rig.step(0.25);
        Shot::evenly_lit(EYE, EYE + dvec3(0.0, 0.3, -1.0)).facing_a_wall(metres).take(rig)
    };
    let [near, middle, far] = [2.5, 8.0, 40.0].map(|metres| seen(&mut rig, "", metres));
    assert!(near.brightness() == 0.0 && middle.brightness() > 0.01 && far.brightness() > 1.3 * middle.brightness());
    assert!(far.difference(&seen(&mut rig, "", 40.0)) > 0.1, "the sheets stand still");
    assert_eq!(seen(&mut rig, "distant.sheets=0", 40.0).brightness(), 0.0);
    rig.add_mesh(sheet([-30.0; 2], [30.0; 2], 20.0));
    rig.run(2.0, 4);
    assert_eq!(seen(&mut rig, "distant.sheets=1", 40.0).brightness(), 0.0);
}

fn spray_stands_only_on_skylines_that_rain_reaches(device: &Device) {
    let mut rig = Rig::wet(device, &format!("{WEATHER}; distant.sheets=0; distant.spray=4"));
    // Two walls, of which the one on the right has a roof over it that the camera does not see.
    let walls = [block([-4.0, 0.0, -6.3], [-1.0, 1.9, -6.0]), block([1.0, 0.0, -6.3], [4.0, 1.9, -6.0])];
    rig.add_unbaked(&[ground(), sheet([0.0, -9.0], [9.0, -3.0], 4.0)], DAffine3::IDENTITY);
    rig.add_unbaked(&walls, DAffine3::IDENTITY);
    rig.step(0.1);
    let shot = Shot::evenly_lit(EYE, EYE + DVec3::NEG_Z).occluded_by(&oracle::triangles(&walls));
    let picture = shot.take(&mut rig);
    let lit = Picture::pixels().filter(|&pixel| picture.at(pixel) != Vec3::ZERO);
    let points: Vec<_> = lit.map(|pixel| EYE + shot.ray(pixel) * (6.0 / -shot.ray(pixel).z)).collect();
    assert!(points.len() > 20 && points.iter().all(|at| at.x < -0.8 && (1.8..2.25).contains(&at.y)), "{points:.2?}");
}

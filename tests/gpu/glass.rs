//! Beads on glass, through the include that hosts use, and on the lens.

use std::f32::consts::TAU;

use glam::{DAffine3, DVec3, Vec2, Vec3, dvec3, vec3};
use pluvia::Wipe;
use pluvia_gpu::Device;

use crate::includes::ask_wet;
use crate::picture::Shot;
use crate::rig::Rig;
use crate::shapes::{at, block, ground, sheet};
use crate::{Lacks, devices};

crate::tests![
    beads_lie_only_where_rain_reaches_the_glass,
    a_glass_roof_has_beads_and_a_pane_just_under_a_roof_has_none,
    runners_follow_gravity_and_the_airflow,
    a_wipe_clears_glass_until_the_rain_brings_beads_back,
    the_lens_is_wet_only_in_the_open,
];

/// The settings whose effects the tests here show.
pub const SHOWN: [&str; 3] = ["glass.enabled", "glass.beads", "glass.lens"];

const WEATHER: &str = "rain.intensity=40; rain.wind=[0, 0, -4]; drops.density=0";

/// The beads on a grid of points, `spacing` apart, on an upright pane that faces +z or -z. Each has its coverage, and
/// then how far it bends a line of sight along x and y.
fn beads(rig: &mut Rig, corner: Vec3, spacing: f32, facing: f32) -> Result<Vec<Vec3>, Lacks> {
    const BODY: &str = "
        vec3 at = pluvia_scene_point(a);
        PluviaBeads beads = pluvia_beads(at, b, pluvia_still_pane(at), 0.0004);
        results[0] = results[1] = results[2] = results[3] = vec4(beads.coverage, pluvia_through_beads(beads, -b).xy, beads.transmittance);";
    let points = (0..4096u16)
        .map(|cell| [corner + spacing * vec3((cell % 64).into(), (cell / 64).into(), 0.0), Vec3::Z * facing]);
    Ok(ask_wet(rig, ("wet_glass", BODY), &points.collect::<Vec<_>>())?
        .iter()
        .map(|answer| answer[0].truncate())
        .collect())
}

fn coverage(rig: &mut Rig, corner: Vec3) -> Result<f32, Lacks> {
    Ok(beads(rig, corner, 0.0031, 1.0)?.iter().map(|bead| bead.x).sum::<f32>() / 4096.0)
}

/// A sealed glass house, with a canopy over half of its windward wall at z = 2.
fn glass_house(settings: &str) -> Rig {
    let mut rig = Rig::wet(&devices::open().unwrap(), &format!("{WEATHER}; {settings}"));
    rig.add_unbaked(
        &[ground(), block([-4.0, 0.0, -2.0], [4.0, 2.5, 2.0]), sheet([0.0, 2.0], [6.0, 7.0], 2.5)],
        DAffine3::IDENTITY,
    );
    rig.step(0.1);
    rig
}

const OPEN: Vec3 = vec3(-3.0, 1.0, 2.0);

fn beads_lie_only_where_rain_reaches_the_glass(_: &Device) -> Result<(), Lacks> {
    let mut rig = glass_house("");
    let usual = coverage(&mut rig, OPEN)?;
    assert!((0.1..0.45).contains(&usual), "{usual} of the pane is covered");
    assert_eq!([coverage(&mut rig, vec3(3.0, 1.5, 2.0))?, coverage(&mut rig, vec3(0.0, 1.0, 1.5))?], [0.0; 2]);

    // They are the same from indoors, and each is a converging lens.
    let (outside, inside) = (beads(&mut rig, OPEN, 0.0004, 1.0)?, beads(&mut rig, OPEN, 0.0004, -1.0)?);
    assert!(outside.iter().zip(&inside).all(|(outside, inside)| outside.abs_diff_eq(*inside, 1e-5)));
    let within: Vec<_> = outside.windows(2).filter(|pair| pair[0].x + pair[1].x == 2.0).collect();
    assert!(within.iter().filter(|pair| pair[1].y < pair[0].y).count() * 10 > 8 * within.len() && within.len() > 50);

    for (settings, most) in [("glass.beads=0.05", 0.5 * usual), ("glass.beads=1; glass.enabled=false", 0.0)] {
        rig.set(settings);
        rig.step(0.0);
        assert!(coverage(&mut rig, OPEN)? <= most);
    }
    Ok(())
}

fn a_glass_roof_has_beads_and_a_pane_just_under_a_roof_has_none(_: &Device) -> Result<(), Lacks> {
    const BODY: &str = "
        vec3 at = pluvia_scene_point(a);
        results[0] = results[1] = results[2] = results[3] = vec4(pluvia_beads(at, b, pluvia_still_pane(at), 0.0004).coverage);";
    for gap in [0.0, 0.04, 0.1] {
        let (mut rig, height) = (glass_house(""), 2.5 - gap);
        rig.add_unbaked(&[sheet([-3.99, -1.99], [0.0, 1.0], height)], DAffine3::IDENTITY);
        rig.run(0.3, 10);
        let point = |cell: u16| {
            [vec3(-3.98, height, -1.98) + 0.07 * vec3((cell % 64).into(), 0.0, (cell / 96).into()), Vec3::NEG_Y]
        };
        let answers = ask_wet(&mut rig, ("wet_glass", BODY), &(0..4096).map(point).collect::<Vec<_>>())?;
        let covered = answers.iter().filter(|answer| answer[0].x > 0.0).count();
        assert!(if gap == 0.0 { covered > 400 } else { covered == 0 }, "{covered} beads, {gap} m under the roof");
    }
    Ok(())
}

fn runners_follow_gravity_and_the_airflow(_: &Device) -> Result<(), Lacks> {
    // The force on the water is `b`, and the result is whether a runner's head is there.
    const BODY: &str = "
        float cleared = PLUVIA_NEVER;
        vec3 water = pluvia_add_runners(vec3(0.0, 0.0, -1.0), a.xy, b.x, b.y, 1.0, cleared);
        results[0] = results[1] = results[2] = results[3] = vec4(water.z > 0.0004 ? 1.0 : 0.0, 0.0, 0.0, 0.0);";
    let mut rig = glass_house("");
    // Sector 12 is straight down, and 0 is along +x.
    let mut heads = |sector: f32, drive: f32, seconds: f32| {
        rig.step(seconds);
        let points = (0..62_500u32).map(|cell| vec3((cell % 250) as f32, (cell / 250) as f32, 0.0) * 0.002);
        let points: Vec<_> = points.map(|at| if sector == 0.0 { vec3(at.y, at.x, 0.0) } else { at }).collect();
        let answers = ask_wet(
            &mut rig,
            ("wet_glass", BODY),
            &points.iter().map(|&at| [at, vec3(sector, drive, 0.0)]).collect::<Vec<_>>(),
        )?;
        Ok::<_, Lacks>(
            points
                .into_iter()
                .zip(answers)
                .filter(|(_, answer)| answer[0].x > 0.0)
                .map(|(at, _)| at)
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(heads(12.0, 0.02, 0.0)?, [], "water runs on level glass");
    let mut speed = |sector: f32, drive: f32| {
        let (before, after) = (heads(sector, drive, 0.0)?, heads(sector, drive, 0.1)?);
        // Runners follow one another every half metre, so each lane's place is an angle.
        let (along, across) = if sector == 0.0 { (0, 1) } else { (1, 0) };
        let place = |heads: &[Vec3], lane: u8| {
            let own = heads.iter().filter(|at| (32.0 * at[across]) as u8 == lane);
            own.map(|at| Vec2::from_angle(2.0 * TAU * at[along])).sum::<Vec2>().try_normalize()
        };
        let speeds =
            (0..16).filter_map(|lane| Some(place(&before, lane)?.angle_to(place(&after, lane)?) / (0.2 * TAU)));
        Ok::<_, Lacks>(speeds.collect::<Vec<_>>())
    };
    let (sliding, blown) = (speed(12.0, 1.0)?, speed(0.0, 4.0)?);
    let mean = |speeds: &[f32]| speeds.iter().sum::<f32>() / speeds.len() as f32;
    assert!((-0.2..-0.01).contains(&mean(&sliding)) && mean(&blown) > -1.5 * mean(&sliding), "{sliding:?} {blown:?}");
    Ok(())
}

fn a_wipe_clears_glass_until_the_rain_brings_beads_back(_: &Device) -> Result<(), Lacks> {
    let mut rig = glass_house("");
    let van = rig.add_unbaked(&[block([-1.0, 0.4, 0.0], [1.0, 2.0, 1.0])], at(-3.0, 0.0, 4.5))[0];
    let mut on_van = Wipe::new(dvec3(0.1, 0.8, 1.0), dvec3(0.1, 1.4, 1.0), 0.15);
    on_van.source = Some(van);
    let still = Wipe::new(OPEN.as_dvec3() + DVec3::X * 0.1, OPEN.as_dvec3() + dvec3(0.1, 0.3, 0.0), 0.15);
    [still, on_van].into_iter().for_each(|wipe| rig.world.wipe_glass(wipe).unwrap());
    for step in 1..=3 {
        rig.world.move_source(van, at(-3.0 - f64::from(step), 0.0, 4.5)).unwrap();
        rig.step(0.02);
    }
    let (wiped, beside) = (vec3(-6.0, 1.0, 5.5), vec3(-5.6, 1.0, 5.5));
    assert!(coverage(&mut rig, OPEN)?.max(coverage(&mut rig, wiped)?) < 0.02 && coverage(&mut rig, beside)? > 0.1);

    rig.world.request_state();
    rig.step(0.0);
    rig.runner.finish().unwrap();
    let saved = rig.world.take_state().unwrap().into_bytes().unwrap();
    rig.run(10.0, 4);
    assert!(coverage(&mut rig, OPEN)? > 0.08);
    rig.world.restore_state(&saved).unwrap();
    rig.step(0.0);
    assert!(coverage(&mut rig, OPEN)?.max(coverage(&mut rig, wiped)?) < 0.02);
    assert!(rig.world.wipe_glass(Wipe::new(DVec3::NAN, DVec3::ZERO, 0.1)).is_err());
    Ok(())
}

fn the_lens_is_wet_only_in_the_open(device: &Device) {
    let mut rig = Rig::wet(device, &format!("{WEATHER}; distant.sheets=0; distant.spray=0"));
    rig.add_unbaked(&[ground(), block([-4.0, 0.0, -2.0], [4.0, 2.5, 2.0])], DAffine3::IDENTITY);
    let mut refracted = |settings: &str, eye: DVec3, seconds: f32| {
        rig.set(settings);
        rig.look(eye, Vec3::Z);
        rig.run(seconds, 4);
        let mut shot = Shot::new(eye, eye + DVec3::Z);
        shot.paint(|_, [x, y]| Vec3::splat(((x / 3 + y / 3) % 2) as f32));
        shot.take(&mut rig).0.iter().filter(|pixel| (0.01..0.99).contains(&pixel.x)).count()
    };
    let (outside, inside) = (dvec3(0.0, 1.5, 2.5), dvec3(0.0, 1.5, 1.5));
    let counts =
        [("glass.lens=1", inside, 0.25), ("", outside, 2.0), ("", inside, 6.0), ("glass.lens=0", outside, 2.0)];
    let counts = counts.map(|(settings, eye, seconds)| refracted(settings, eye, seconds));
    assert!(matches!(counts, [0, (100..), 0, 0]), "{counts:?}");
}

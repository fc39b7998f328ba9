//! A world that is saved half dry goes on from there when it is restored.

use glam::{DAffine3, DVec3, Vec3, dvec3};
use pluvia::{Source, SourceId, WetAnswer};
use pluvia_assets::StateFile;
use pluvia_gpu::Device;

use crate::rig::{Rig, wet_query};
use crate::shapes::{at, block, ground, sheet};

crate::tests![
    a_half_dried_world_reloads_as_it_was,
    running_water_reloads_as_it_was,
    a_state_of_version_1_still_opens,
    a_damaged_state_changes_nothing
];

const WEATHER: &str = "rain.intensity=20; rain.wind=[4, 0, 0]; wet.prior_intensity=0; wet.time_scale=100; \
                       cover.near_resolution=64; cover.far_resolution=32";
const PARKED: DAffine3 = DAffine3 { translation: dvec3(-5.0, 0.0, 0.0), ..DAffine3::IDENTITY };

/// A yard with a hut and a carport, and a van at `van`.
fn yard(device: &Device, settings: &str, van: DAffine3) -> (Rig, SourceId) {
    let mut rig = Rig::wet(device, &format!("drops.density=0; {WEATHER}; {settings}"));
    rig.add_unbaked(
        &[ground(), block([2.0, 0.0, -5.0], [5.0, 3.0, -2.0]), sheet([-9.0, -3.0], [-3.0, 3.0], 2.2)],
        DAffine3::IDENTITY,
    );
    let van = rig.add(Source::new(block([-1.0, 0.3, -2.0], [1.0, 1.8, 2.0]), van).without_field());
    (rig, van)
}

/// The van stands in the rain, and then drives under the carport. The rain stops, and the wind turns.
fn half_dried(device: &Device) -> Rig {
    let (mut rig, van) = yard(device, "", DAffine3::IDENTITY);
    rig.run(1.0, 4);
    rig.set("rain.intensity=0; rain.wind=[-4, 0, 0]; wet.time_scale=10");
    for metres in 1..=5 {
        rig.world.move_source(van, at(-f64::from(metres), 0.0, 0.0)).unwrap();
        rig.step(0.25);
    }
    rig
}

/// Open ground, where the van stood, the van's roof, the hut's two walls, and its floor.
fn survey(rig: &mut Rig) -> Vec<WetAnswer> {
    rig.ask(&[
        wet_query(dvec3(4.0, 0.0, 4.0), Vec3::Y),
        wet_query(dvec3(0.3, 0.0, 0.0), Vec3::Y),
        wet_query(dvec3(-5.0, 1.8, 0.0), Vec3::Y),
        wet_query(dvec3(2.0, 1.5, -3.5), Vec3::NEG_X),
        wet_query(dvec3(5.0, 1.5, -3.5), Vec3::X),
        wet_query(dvec3(3.5, 0.0, -3.5), Vec3::Y),
    ])
}

pub fn save(rig: &mut Rig) -> Vec<u8> {
    rig.world.request_state();
    assert!(rig.world.take_state().is_none());
    rig.step(0.0);
    rig.runner.finish().unwrap();
    rig.world.take_state().unwrap().into_bytes().unwrap()
}

fn reloaded(device: &Device, settings: &str, bytes: &[u8]) -> Rig {
    let (mut rig, _) = yard(device, &format!("wet.time_scale=10; {settings}"), PARKED);
    rig.world.restore_state(bytes).unwrap();
    rig
}

#[track_caller]
fn assert_alike(saved: &[WetAnswer], restored: &[WetAnswer]) {
    for (saved, restored) in saved.iter().zip(restored) {
        let gaps = [saved.soak - restored.soak, saved.film - restored.film, saved.puddle_depth - restored.puddle_depth];
        assert!(gaps.iter().all(|gap| gap.abs() < 0.005), "{saved:?} came back as {restored:?}");
    }
}

fn assert_half_dried(answers: &[WetAnswer]) {
    let [open, patch, van, windward, lee, indoors] = answers.iter().map(|it| it.soak).collect::<Vec<_>>()[..] else {
        panic!()
    };
    let is_right = open > 0.5 && patch < 0.1 && van > 0.5 && windward > 0.4 && lee < windward / 2.0 && indoors == 0.0;
    assert!(is_right, "{answers:#?}");
}

fn a_half_dried_world_reloads_as_it_was(device: &Device) {
    let mut first = half_dried(device);
    let bytes = save(&mut first);
    let (mut second, saved) = (reloaded(device, "", &bytes), survey(&mut first));
    assert_half_dried(&saved);
    assert_alike(&saved, &survey(&mut second));
    assert_eq!(second.world.settings(), first.world.settings());

    // Both go on alike, wherever the view walks.
    let later = [&mut first, &mut second].map(|rig| {
        rig.wait_for_bakes = false;
        rig.go_to(DVec3::X * 2.0);
        rig.run(3.0, 4);
        survey(rig)
    });
    assert!(later[0][0].film < saved[0].film - 0.01);
    assert_alike(&later[0], &later[1]);

    // So does the first, when it is put back.
    first.world.restore_state(&bytes).unwrap();
    assert_alike(&saved, &survey(&mut first));

    // And one that has only just been given a large mesh, and whose first step with the state is discarded.
    let hills = pluvia_assets::Mesh::height_field(&[0.0; 121 * 121], 121).unwrap();
    first.set("collision.upload_budget=1024");
    first.add(Source::new(hills.into(), at(-60.0, -5.0, -60.0)).without_field());
    first.world.restore_state(&bytes).unwrap();
    first.step(0.0);
    assert_eq!(first.world.upload_backlog(), 0);
    first.world.discard_gpu_state();
    assert_alike(&saved, &survey(&mut first));

    // With finer maps there is no history of places, but the ground is as wet and the hut as dry.
    let finer = survey(&mut reloaded(device, "cover.near_resolution=96; cover.far_resolution=48", &bytes));
    assert_alike(&[saved[0], saved[5]], &[finer[0], finer[5]]);
}

fn running_water_reloads_as_it_was(device: &Device) {
    let tray = |settings: &str| {
        let (mut rig, _) = yard(device, &format!("rain.wind=[0, 0, 0]; rain.intensity=100; {settings}"), PARKED);
        rig.add_unbaked(&crate::shapes::tub([1.0, 0.5, 1.0], [4.0, 0.58, 4.0]), DAffine3::IDENTITY);
        rig
    };
    let depth = |rig: &mut Rig| rig.wetness(dvec3(2.5, 0.5, 2.5), Vec3::Y).water_depth;
    let (mut first, mut second) = (tray(""), tray("wet.prior_intensity=100"));
    first.run(4.0, 4);
    second.world.restore_state(&save(&mut first)).unwrap();
    assert!((0.008..0.012).contains(&depth(&mut first)) && (depth(&mut first) - depth(&mut second)).abs() < 1e-6);
    [&mut first, &mut second].into_iter().for_each(|rig| rig.run(1.0, 4));
    assert!((depth(&mut first) - depth(&mut second)).abs() < 1e-6);
}

fn a_state_of_version_1_still_opens(device: &Device) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/stored/half_dried.state");
    assert_half_dried(&survey(&mut reloaded(device, "", &std::fs::read(path).unwrap())));
}

fn a_damaged_state_changes_nothing(device: &Device) {
    let mut rig = half_dried(device);
    let (bytes, before) = (save(&mut rig), survey(&mut rig));
    let edited = |edit: fn(&mut StateFile)| {
        let mut file = StateFile::from_bytes(&bytes).unwrap();
        edit(&mut file);
        file.to_bytes().unwrap()
    };
    let flipped = |at: usize| bytes.iter().enumerate().map(|(index, byte)| byte ^ u8::from(index == at) << 1).collect();
    for (bytes, words) in [
        (vec![], "not a saved state"),
        ([&bytes[..8], &[0], &bytes[9..]].concat(), "version 0"),
        (flipped(bytes.len() / 2), "damaged"),
        (bytes[..bytes.len() - 1].to_vec(), "damaged"),
        (edited(|file| file.arrays[1][0].y = 2), "damaged"),
        (edited(|file| file.arrays[1][0].y = u32::MAX), "damaged"),
        (edited(|file| file.arrays[3][0].y = f32::NAN.to_bits()), "running water that is damaged"),
        (edited(|file| drop(file.arrays.pop())), "damaged"),
        (edited(|file| file.document = file.document.replace("timeline = ", "timeline = nan #")), "damaged"),
        (
            edited(|file| {
                file.document = file.document.replace("\"rain.intensity\" = \"", "\"rain.intensity\" = \"-1")
            }),
            "rain.intensity",
        ),
    ] {
        let message = rig.world.restore_state(&bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_alike(&before, &survey(&mut rig));
}

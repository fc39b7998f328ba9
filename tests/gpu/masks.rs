//! The height masks are never too low, seldom too high, and the same whether sparse or not.

use fastrand::Rng;
use glam::{DAffine3, DVec3, dvec3};
use pluvia::{Probe, Source};
use pluvia_assets::Surface;
use pluvia_gpu::Device;

use crate::oracle::{self, Triangle};
use crate::rig::Rig;
use crate::shapes::{any_turn, ball, block, ground, quad, sheet, within};
use crate::{Lacks, needs_sparse};

crate::tests![
    heights_are_conservative_and_tight,
    sparse_masks_equal_ordinary_ones,
    only_new_strips_and_changes_are_drawn,
    masks_that_were_kept_up_equal_fresh_ones,
    the_far_mask_leaves_out_what_moves,
    pages_are_bound_only_for_detail_and_given_back,
];

const DRY: &str = "rain.intensity=0; aquarium.resolution=32";

/// Ground, a pond, a wall of no thickness and tumbled blocks. Returns all triangles.
fn add_scene(rig: &mut Rig) -> Vec<Triangle> {
    let mut random = Rng::with_seed(4);
    let wall = quad([[-6.0, 0.0, 5.0], [6.0, 0.0, 6.0], [6.0, 7.0, 6.0], [-6.0, 7.0, 5.0]]);
    let mut scene = vec![
        (ground(), DAffine3::IDENTITY, Surface::Ground),
        (sheet([1.0, 1.0], [5.0, 4.0], 0.3), DAffine3::IDENTITY, Surface::Water),
        (wall, DAffine3::IDENTITY, Surface::Solid),
    ];
    for mesh in [ball(0.9), block([-1.0; 3], [1.0; 3])].iter().cycle().take(10) {
        let at = within(&mut random, 1.0) * dvec3(12.0, 2.0, 6.0) + DVec3::Y * 3.0;
        scene.push((mesh.clone(), DAffine3::from_rotation_translation(any_turn(&mut random), at), Surface::Solid));
    }
    scene.iter().for_each(|(mesh, pose, surface)| _ = rig.add(Source::new(mesh.clone(), *pose).surface(*surface)));
    scene.iter().flat_map(|(mesh, pose, _)| oracle::placed(mesh, *pose)).collect()
}

fn probe_around(rig: &mut Rig, eye: DVec3, count: usize) -> Vec<Probe> {
    let mut random = Rng::with_seed(5);
    rig.settle_masks();
    rig.probe(&(0..count).map(|_| eye + within(&mut random, 7.9)).collect::<Vec<_>>())
}

fn heights_are_conservative_and_tight(device: &Device) {
    let mut rig = Rig::new(device, DRY);
    let triangles = add_scene(&mut rig);
    let top = |at: DVec3| 50.0 - 100.0 * oracle::crossing(&triangles, at.with_y(50.0), at.with_y(-50.0)).unwrap();
    let probes = probe_around(&mut rig, DVec3::ZERO, 4000);
    let mut tight = 0;
    for probe in &probes {
        let (at, exact) = (probe.position, top(probe.position));
        assert!(
            probe.roof.unwrap() >= exact - 1e-4 && probe.far_roof.unwrap() >= exact - 1e-4,
            "{probe:?} is under {exact}"
        );
        assert!(probe.ground.unwrap().abs() < 1e-4);
        let beyond_pond = ((at.x - 3.0).abs() - 2.0).max((at.z - 2.5).abs() - 1.5);
        assert!(if probe.water.is_some() { beyond_pond < 0.08 } else { beyond_pond > 0.0 }, "{probe:?}");
        tight += usize::from(probe.roof.unwrap() < exact + 0.15);
    }
    assert!(tight * 100 > probes.len() * 95, "only {tight} are near the surface");
    assert!((rig.probe(&[dvec3(0.0, 0.0, 5.5)])[0].roof.unwrap() - 7.0).abs() < 1e-3, "the wall is missing");
}

fn sparse_masks_equal_ordinary_ones(device: &Device) -> Result<(), Lacks> {
    needs_sparse(device)?;
    let eye = dvec3(9.0, 1.7, -3.0);
    let surveyed = |sparse: bool, walks: bool| {
        let mut rig = Rig::new(device, &format!("{DRY}; masks.sparse={sparse}"));
        add_scene(&mut rig);
        rig.wait_for_bakes = false;
        for step in (0..40).filter(|_| walks) {
            rig.go_to(eye + dvec3(-0.9, 0.0, 0.5) * f64::from(40 - step));
            rig.step(0.02);
        }
        rig.go_to(eye);
        rig.wait_for_bakes = true;
        let probes = probe_around(&mut rig, eye, 100_000);
        assert_eq!(rig.stats().masks.sparse, sparse);
        probes
    };
    let ordinary = surveyed(false, false);
    assert!(surveyed(true, false) == ordinary);
    // A page that was flat before, or is flat now, may answer from the other level.
    for (walked, fresh) in surveyed(true, true).iter().zip(&ordinary) {
        let close = |a: Option<f64>, b: Option<f64>| {
            a.is_some() == b.is_some() && a.zip(b).is_none_or(|(a, b)| (a - b).abs() <= 0.01)
        };
        let texel_edge =
            (walked.roof.unwrap() - fresh.roof.unwrap()).abs() > 0.01 && is_on_a_texel_edge(fresh.position);
        assert!(
            texel_edge || close(walked.roof, fresh.roof) && close(walked.ground, fresh.ground),
            "{walked:?} is not {fresh:?}"
        );
    }
    Ok(())
}

/// Where rounding may choose either of two texels, when windows lie differently.
fn is_on_a_texel_edge(point: DVec3) -> bool {
    let texels = point * (384.0 - 160.0) / 16.0;
    (texels - texels.round()).abs().with_y(1.0).min_element() < 1e-3
}

fn only_new_strips_and_changes_are_drawn(device: &Device) {
    // The far roof mask is drawn once something has read it.
    for roof_masks in [1, 2] {
        let mut rig = Rig::new(device, DRY);
        rig.add_mesh(ground());
        let pebble = rig.add(Source::new(ball(0.1), DAffine3::from_translation(DVec3::ONE)));
        rig.settle_masks();
        if roof_masks == 2 {
            assert_eq!(rig.probe(&[DVec3::X * 12.0])[0].far_roof, Some(0.0));
            rig.settle_masks();
        }
        let mut drawn = vec![];
        for step in 0..10 {
            rig.go_to(dvec3(step.into(), 1.7, 0.0));
            rig.step(0.02);
            drawn.extend(Some(rig.stats().masks.tiles_drawn).filter(|&tiles| tiles > 0));
        }
        assert_eq!(drawn, vec![3 * 16; roof_masks], "each roof mask gains one row of three pages");
        rig.world.move_source(pebble, DAffine3::from_translation(dvec3(1.05, 1.0, 1.0))).unwrap();
        rig.step(0.02);
        assert_eq!(rig.stats().masks.tiles_drawn as usize, roof_masks, "one tile of each roof mask");
    }
}

fn masks_that_were_kept_up_equal_fresh_ones(device: &Device) {
    // While what was moved still counts as moving, and once it has settled.
    [25, 85].into_iter().for_each(|steps| compare_after_changes(device, steps));
}

fn compare_after_changes(device: &Device, steps: u32) {
    let (mut rig, mut random, mut balls) = (Rig::new(device, DRY), Rng::with_seed(6), vec![]);
    let (mesh, mut anywhere) = (ball(0.9), Rng::with_seed(7));
    let mut anywhere = || DAffine3::from_translation(within(&mut anywhere, 6.0));
    rig.add_mesh(ground());
    // A lid under the ground moves all the time, so that every tile is drawn again and again.
    let lid = rig.add_mesh(sheet([-9.0; 2], [9.0; 2], -1.0));
    for step in 0..steps {
        match random.u8(..if step < 20 { 5 } else { 1 }) {
            0 => {}
            1 if balls.len() > 2 => rig.world.remove_source(balls.swap_remove(random.usize(..balls.len()))).unwrap(),
            2 | 3 if !balls.is_empty() => {
                rig.world.move_source(balls[random.usize(..balls.len())], anywhere()).unwrap()
            }
            _ => balls
                .extend([false, true].map(|jumps| rig.add(Source::new(mesh.clone(), anywhere()).stationary(jumps)))),
        }
        rig.world.move_source(lid, DAffine3::from_translation(DVec3::NEG_Y * 0.01 * f64::from(step))).unwrap();
        rig.step(0.0);
    }
    let kept_up = probe_around(&mut rig, DVec3::ZERO, 20_000);
    rig.world.discard_gpu_state();
    for (kept_up, fresh) in kept_up.iter().zip(probe_around(&mut rig, DVec3::ZERO, 20_000)) {
        assert!((kept_up.roof.unwrap() - fresh.roof.unwrap()).abs() <= 0.01, "{kept_up:?} is not {fresh:?}");
    }
    assert!(kept_up.iter().filter(|probe| probe.roof > Some(0.1)).count() > 500);
}

fn the_far_mask_leaves_out_what_moves(device: &Device) {
    let mut rig = Rig::new(device, DRY);
    let at = |x: f64, y: f64| DAffine3::from_translation(dvec3(x, y, 0.0));
    let lid = sheet([-1.0; 2], [1.0; 2], 0.0);
    let (mover, jumper) =
        (rig.add(Source::new(lid.clone(), at(-5.0, 1.0))), rig.add(Source::new(lid, at(5.0, 1.0)).stationary(true)));
    let heights = |rig: &mut Rig| {
        rig.probe(&[DVec3::X * -5.0, DVec3::X * 5.0])
            .iter()
            .map(|probe| (probe.roof, probe.far_roof))
            .collect::<Vec<_>>()
    };
    assert_eq!(heights(&mut rig), [(Some(1.0), Some(1.0)); 2]);
    rig.world.move_source(mover, at(-5.0, 2.0)).and(rig.world.move_source(jumper, at(5.0, 2.0))).unwrap();
    assert_eq!(heights(&mut rig), [(Some(2.0), None), (Some(2.0), Some(2.0))]);
    rig.run(1.0, 60);
    assert_eq!(heights(&mut rig), [(Some(2.0), Some(2.0)); 2], "it has settled");
}

fn pages_are_bound_only_for_detail_and_given_back(device: &Device) -> Result<(), Lacks> {
    needs_sparse(device)?;
    let mut rig = Rig::new(device, DRY);
    let bytes = || device.memory_use().iter().find(|used| used.subsystem == "masks").unwrap().bytes;
    rig.add_mesh(ground());
    rig.settle_masks();
    assert_eq!(rig.stats().masks.fine_pages, 0, "level ground needs no fine page");
    let level = bytes();

    let hut = rig.add_mesh(block([2.0, 0.0, 2.0], [4.0, 3.0, 4.0]));
    rig.settle_masks();
    assert_eq!(rig.stats().masks.fine_pages, 1, "no rain falls where the far mask answers");
    rig.set("drops.area=[40, 40]");
    rig.settle_masks();
    assert_eq!(rig.stats().masks.fine_pages, 2, "one in each roof mask");
    assert_eq!((bytes() - level) >> 16, 2);
    rig.world.remove_source(hut).unwrap();
    rig.run(2.2, 60);
    assert_eq!((rig.stats().masks.fine_pages, (bytes() - level) >> 16), (0, 0));
    Ok(())
}

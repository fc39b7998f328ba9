//! Nothing that a game does between frames makes one of them long: pipelines are compiled ahead, and large meshes are
//! uploaded over several steps, with no leak meanwhile.

use std::sync::Arc;

use glam::{DAffine3, DVec3, dvec3};
use pluvia::{PathPoint, Source, World, WorldOptions};
use pluvia_assets::{Mesh, Surface};
use pluvia_gpu::Device;

use crate::devices;
use crate::oracle;
use crate::picture::Shot;
use crate::rig::{ENVIRONMENT, Rig};
use crate::shapes::{at, ground};

crate::tests![
    nothing_compiles_after_a_warm_up,
    a_large_mesh_shelters_while_it_is_uploaded,
    a_stand_in_leaves_no_dry_patch
];

fn nothing_compiles_after_a_warm_up(_: &Device) {
    let device = devices::open().unwrap();
    let mut rig = Rig::yard(&device, &format!("{ENVIRONMENT}; wet.enabled=true; aquarium.resolution=32"));
    let warm_up = rig.world.warm_up(b"not a cache").unwrap();
    let cache = warm_up.cache().unwrap();
    let (done, total) = warm_up.progress();
    assert!(done == total && device.pipelines_compiled() == total && total > 60);

    let shot = Shot::new(dvec3(2.0, -0.3, 2.0), DVec3::ZERO);
    rig.run(0.2, 10);
    shot.wetness(&mut rig);
    shot.take(&mut rig);
    assert_eq!(device.pipelines_compiled(), total);

    // With no threads, nothing happens until the host lends its own. A cache that is cut short is ignored.
    let (other, mut options) = (devices::open().unwrap(), WorldOptions::default());
    options.worker_threads = Some(0);
    let world = World::new(&other, options).unwrap();
    assert_eq!(world.warm_up(&cache[..cache.len() - 1]).unwrap().progress(), (0, total));
    world.warm_up(&cache).unwrap().wait().unwrap();
    assert_eq!(other.pipelines_compiled(), total);
    [device, other].iter().for_each(|device| assert_eq!(device.instance().take_validation_messages(), [""; 0]));
}

/// A rippled roof of 28,800 triangles, 6 m wide and about 2 m up.
fn roof() -> (Arc<Mesh>, DAffine3) {
    let height = |n: i32| (f64::from(n % 121) * 0.1).sin() as f32 * 0.4 + (n / 121) as f32 * 0.005;
    let mesh = Mesh::height_field(&(0..121 * 121).map(height).collect::<Vec<_>>(), 121).unwrap();
    (mesh.into(), at(-3.0, 2.0, -3.0) * DAffine3::from_scale(dvec3(0.05, 1.0, 0.05)))
}

fn a_large_mesh_shelters_while_it_is_uploaded(device: &Device) {
    let settings = "collision.upload_budget=4096; rain.wind=[0, 0, 0]; rain.gustiness=0; drops.density=40; drops.area=[6, 6]; drops.height=4; \
                    wet.enabled=true; drips.rate=0; splashes.enabled=false; mist.enabled=false; cover.tiles_per_step=200";
    let (mut rig, (mesh, place)) = (Rig::new(device, settings), roof());
    rig.add_surface(ground(), Surface::Ground);
    rig.run(0.2, 10);
    rig.impacts();
    rig.tap(true);
    rig.wait_for_bakes = false;
    // The same far away, which must not hold the near one up, and goes before it is whole.
    let far = rig.add_mesh(Mesh::height_field(&[90.0; 121 * 121], 121).unwrap().into());
    rig.world.move_source(far, at(500.0, 0.0, 0.0)).unwrap();
    let source = rig.add(Source::new(mesh.clone(), place));
    let (triangles, mut segments) = (oracle::placed(&mesh, place), oracle::Segments::default());
    for step in 1..=10usize {
        rig.step(1.0 / 30.0);
        assert_eq!(rig.world.upload_backlog(), 2 * 28_800 - 4096 * step);
        let impacts = rig.impacts();
        for (start, end) in segments.extend(rig.paths()).into_iter().step_by(7) {
            let crosses = |start: PathPoint| oracle::crossing(&triangles, start.position, end.position).is_some();
            assert!(!start.is_some_and(crosses), "{end:?} leaked in step {step}");
        }
        let caught: Vec<_> = impacts.iter().filter(|impact| impact.source == Some(source)).collect();
        let farthest = caught.iter().step_by(9).map(|it| oracle::distance(&triangles, it.position)).fold(0.0, f64::max);
        assert!(
            step == 1 || caught.len() > 5 && farthest < if step < 8 { 0.5 } else { 0.01 },
            "{farthest} m in step {step}"
        );
    }
    rig.world.remove_source(far).unwrap();
    rig.step(0.1);
    assert_eq!(rig.world.upload_backlog(), 0);
    assert_eq!(rig.wetness(DVec3::ZERO, glam::Vec3::Y).exposure, 0.0);
    assert!(rig.soak(dvec3(-2.2, 2.7, 0.0)) > 0.5);
}

/// Hills arrive with a step on them, which is uploaded at once and lies within their stand-in.
fn a_stand_in_leaves_no_dry_patch(device: &Device) {
    let ((mesh, place), step) = (roof(), crate::shapes::sheet([-1.0, -3.0], [3.0, 3.0], 2.5));
    let centres = oracle::placed(&mesh, place).into_iter().step_by(97).map(|[a, b, c]| (a + b + c) / 3.0);
    let points = centres.chain((0..20).map(|n| dvec3(f64::from(n) * 0.17 - 0.7, 2.5, -2.0)));
    let queries: Vec<_> = points.map(|at| crate::rig::wet_query(at, glam::Vec3::Y)).collect();
    let [at_once, streamed] = [1 << 20, 2048].map(|budget| {
        let weather = "drops.density=0; rain.intensity=0; wet.prior_intensity=12; cover.tiles_per_step=200";
        let mut rig = Rig::wet(device, &format!("{weather}; collision.upload_budget={budget}"));
        rig.step(0.02);
        rig.wait_for_bakes = false;
        rig.add(Source::new(mesh.clone(), place).without_field());
        rig.add(Source::new(step.clone(), DAffine3::IDENTITY).without_field());
        rig.run(1.0, 30);
        rig.ask(&queries).iter().map(|answer| answer.soak).collect::<Vec<_>>()
    });
    assert!(at_once.iter().filter(|&&soak| soak > 0.5).count() > 150);
    assert_eq!(
        at_once.iter().zip(streamed).filter(|(at_once, streamed)| (*at_once - streamed).abs() > 0.02).count(),
        0
    );
}

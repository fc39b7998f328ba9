//! What a game does beside its frames: it warms up, poses an awning, saves and restores.
//!
//! Run it with `cargo run --example in_a_game`. It makes a device of its own, and draws nothing.

use std::sync::Arc;

use pluvia::assets::{Aabb, DeformingMesh, MeshPose};
use pluvia::glam::{Affine3A, DAffine3, DVec3, Vec3, vec3};
use pluvia::gpu::{Buffer, Device, DeviceOptions, Instance, InstanceOptions};
use pluvia::{HostVertices, Runner, Source, Step, Tracking, WetQuery, World, WorldOptions};

const POSITIONS: [Vec3; 3] = [vec3(-2.0, 3.0, 1.0), vec3(2.0, 3.0, 1.0), vec3(0.0, 3.0, -2.0)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::new(&Instance::new(&InstanceOptions::default())?, &DeviceOptions::default())?;
    let (mut world, mut runner) = (World::new(&device, WorldOptions::default())?, Runner::new(&device)?);
    let mut settings = world.settings().clone();
    settings.merge_toml("rain.wind = [0, 0, 0]\ncover = { near_resolution = 64, far_distance = 0 }")?;
    world.set_settings(settings)?;
    let view = world.add_view();
    world.track(view, Tracking::new(DVec3::Y, Vec3::NEG_Z))?;

    let old_cache = vec![];
    let warm_up = world.warm_up(&old_cache)?;
    let (done, total) = warm_up.progress(); // for a loading screen
    let new_cache = warm_up.cache()?; // waits
    println!("{done} of {total} pipelines were done at once; their cache has {} bytes", new_cache.len());

    let (indices, influences) = ([[0, 1, 2]], [[(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]; 3]);
    let bones = vec![Affine3A::from_translation(Vec3::X * 5.0)];
    let mesh = DeformingMesh::new(&POSITIONS, &indices)?.skinned(&influences)?;
    let awning = world.add_source(Source::deforming(Arc::new(mesh), DAffine3::IDENTITY))?;
    world.pose_source(awning, MeshPose::Bones(bones))?;
    let exposure_at_origin = |world: &mut World, runner: &mut Runner| -> pluvia::Result<f32> {
        world.ask_wetness(view, &[WetQuery::new(DVec3::ZERO)])?;
        runner.simulate(world, Step::new(0.02))?;
        runner.finish()?;
        Ok(world.take_wetness(view)?[0].exposure)
    };
    assert_eq!(exposure_at_origin(&mut world, &mut runner)?, 1.0);

    // A host would borrow its own buffer here.
    let (buffer, bounds) = (Buffer::new(&device, "game/vertices", 9)?, Aabb::from_points(POSITIONS));
    runner.draw(|commands| {
        commands.write(&buffer, 0, POSITIONS.map(|position| position.to_array()).as_flattened());
        world.read_vertices(commands, &[HostVertices::new(awning, &buffer, bounds)])
    })?;
    assert_eq!(exposure_at_origin(&mut world, &mut runner)?, 0.0);

    let bytes = runner.save_state(&mut world)?;
    world.restore_state(&bytes)?;
    assert_eq!(exposure_at_origin(&mut world, &mut runner)?, 0.0);
    Ok(())
}

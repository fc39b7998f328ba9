//! What real engines do: run out of memory, split the screen, resize, stream chunks, and bring terrain and waves.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use glam::{DAffine3, DVec3, UVec2, Vec3, dvec3};
use pluvia::{Error, Source, Target, Tracking, Viewport, WaterHeights};
use pluvia_assets::{Mesh, Surface};
use pluvia_gpu::vk::Format;
use pluvia_gpu::{Device, Image, ImageDesc, Region};

use crate::devices;
use crate::host_images::read;
use crate::picture::{SIZE, Shot, colour_and_depth};
use crate::rig::{DROPS_ONLY, Rig};
use crate::shapes::{block, ground, sheet};
use crate::submitter::Submitter;

crate::tests![
    failing_each_allocation_in_turn_harms_nothing,
    a_split_screen_has_each_view_in_its_part_at_any_size,
    worlds_on_one_device_do_not_mix,
    streamed_chunks_shelter_at_once_and_leave_no_memory,
    terrain_stops_rain_but_for_its_holes,
    drops_land_on_the_hosts_waves,
    an_unusable_target_is_refused_by_name,
];

fn failing_each_allocation_in_turn_harms_nothing(_: &Device) {
    let (device, memory) = devices::open_counting().unwrap();
    let shot = Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO);
    let frame = |rig: &mut Rig, [colour, depth]: &[Image; 2]| {
        rig.try_step(0.05)?;
        rig.runner.draw(|commands| {
            [colour, depth].into_iter().for_each(|image| commands.clear_image(image, [0.0; 4]));
            rig.world.draw(commands, rig.view, &Target::new(colour, depth, shot.camera, shot.lighting))
        })
    };
    let mut rig =
        Rig::new(&device, "aquarium.resolution=32; masks.resolution=256; drops.area=[3, 3]; drops.density=100");
    rig.add_mesh(sheet([-2.0; 2], [2.0; 2], 0.0));
    rig.add_mesh(block([-1.0, 0.5, -1.0], [1.0, 0.6, 1.0]));
    let pictures = colour_and_depth(&device, SIZE).unwrap();
    for failing in 0.. {
        memory.countdown.store(failing, Relaxed);
        let failure = (0..3).try_for_each(|_| frame(&mut rig, &pictures)).err();
        let failed = memory.countdown.swap(-1, Relaxed) < 0;
        assert!(
            matches!(failure, Some(Error::Gpu(pluvia_gpu::Error::OutOfMemory(_)))) == failed,
            "{failing}: {failure:?}"
        );

        (0..2).for_each(|_| frame(&mut rig, &pictures).unwrap());
        let impacts = rig.impacts();
        assert!(
            impacts.len() > 30
                && impacts.iter().all(|impact| impact.position.y > 0.4 || impact.position.abs().max_element() > 1.0)
        );
        assert!(read(&mut rig, &pictures[0]).iter().any(|pixel| pixel.x > 0.0));

        rig.world.discard_gpu_state();
        rig.runner = Submitter::new(&device).unwrap();
        assert_eq!(memory.live.load(Relaxed), 2, "only the two images should be left after failure {failing}");
        if !failed {
            assert!(failing > 60, "only {failing} allocations were tried");
            break;
        }
    }
    assert_eq!(device.instance().take_validation_messages(), [""; 0]);
}

fn a_split_screen_has_each_view_in_its_part_at_any_size(device: &Device) {
    let mut rig = Rig::yard(device, "");
    let views = [rig.view, rig.world.add_view()];
    let eyes = [dvec3(0.0, 1.7, 2.0), dvec3(400.0, 1.7, 2.0)];
    rig.world.track(views[1], Tracking::new(eyes[1], Vec3::NEG_Z)).unwrap();
    for size in [UVec2::new(64, 40), UVec2::new(333, 111), UVec2::ONE, UVec2::new(100, 70)] {
        rig.run(0.1, 20);
        let mut draw = |[colour, depth]: &[Image; 2], index: usize, viewport: Option<Viewport>| {
            let shot = Shot::new(eyes[index], eyes[index] + dvec3(0.0, -1.0, -2.0));
            let mut target = Target::new(colour, depth, shot.camera, shot.lighting);
            target.viewport = viewport;
            let drawn = rig.runner.draw(|commands| {
                if viewport.is_none() || index == 0 {
                    [colour, depth].into_iter().for_each(|image| commands.clear_image(image, [0.0; 4]));
                }
                rig.world.draw(commands, views[index], &target)
            });
            drawn.unwrap();
            read(&mut rig, colour)
        };
        let alone = [0, 1].map(|index| draw(&colour_and_depth(device, size.into()).unwrap(), index, None));
        let screen = colour_and_depth(device, [size.x, 2 * size.y]).unwrap();
        let [_, both] = [0, 1]
            .map(|index| draw(&screen, index, Some(Viewport { corner: UVec2::new(0, index as u32) * size, size })));
        assert!(both.iter().zip(alone.concat()).all(|(both, alone)| both.abs_diff_eq(alone, 1e-6)), "at {size}");
        assert!(size == UVec2::ONE || alone[0] != alone[1] && both.iter().any(|pixel| pixel.x > 0.01));
    }
}

fn worlds_on_one_device_do_not_mix(device: &Device) {
    let rain = |settings| Rig::yard(device, settings);
    let mut alone = rain("");
    alone.run(0.3, 20);
    let (mut same, mut other) = (rain(""), rain("rain.wind=[9, 0, 0]; aquarium.resolution=64"));
    for _ in 0..6 {
        [&mut same, &mut other].into_iter().for_each(|rig| rig.step(0.05));
    }
    let expected = alone.impacts();
    assert!(same.impacts() == expected && other.impacts() != expected);
}

fn streamed_chunks_shelter_at_once_and_leave_no_memory(device: &Device) {
    let mut rig =
        Rig::new(device, &format!("{DROPS_ONLY}; drops.area=[6, 6]; aquarium.resolution=64; tiers.budget_mib=4"));
    rig.wait_for_bakes = false;
    let floor = rig.add_mesh(ground());
    // Every mesh differs, so that nothing is shared between chunks.
    let chunk = |number: u16| {
        (0..16).map(move |part| {
            let (x, y) = (f32::from(8 * number) + 0.5 * part as f32, 3.0 + 0.001 * f32::from(number));
            Source::new(sheet([x, -4.0], [x + 0.5, 4.0], y), DAffine3::IDENTITY)
        })
    };
    let mut loaded = std::collections::VecDeque::from([rig.world.add_sources(chunk(0)).unwrap()]);
    let mut memory = vec![];
    for number in 1..40 {
        loaded.push_back(rig.world.add_sources(chunk(number)).unwrap());
        rig.go_to(dvec3(8.0 * f64::from(number), 1.7, 0.0));
        rig.run(0.1, 20);
        let impacts = rig.impacts();
        assert!(impacts.len() > 30 && impacts.iter().all(|impact| impact.source != Some(floor)), "chunk {number}");
        rig.world.remove_sources(&loaded.pop_front().unwrap()).unwrap();
        memory.push(device.memory_use().iter().find(|used| used.subsystem == "sources").unwrap().bytes);
    }
    assert_eq!(memory[10], memory[38]);
}

fn terrain_stops_rain_but_for_its_holes(device: &Device) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=100"));
    let height = |x: f64, z: f64| 0.5 * x.sin() * z.cos();
    let sample = |index: i32| {
        if index == 65 * 32 + 32 {
            f32::NAN
        } else {
            height(f64::from(index % 65 - 32) / 4.0, f64::from(index / 65 - 32) / 4.0) as f32
        }
    };
    let hills = Mesh::height_field(&(0..65 * 65).map(sample).collect::<Vec<_>>(), 65).unwrap();
    let spacing = DAffine3::from_translation(dvec3(-8.0, 0.0, -8.0)) * DAffine3::from_scale(dvec3(0.25, 1.0, 0.25));
    rig.add(Source::new(Arc::new(hills), spacing));
    rig.add_mesh(sheet([-9.0; 2], [9.0; 2], -1.0));
    rig.run(0.5, 20);
    let (below, above): (Vec<_>, Vec<_>) =
        rig.impacts().into_iter().map(|impact| impact.position).partition(|at| at.y < -0.9);
    assert!(above.len() > 4000 && above.iter().all(|at| (at.y - height(at.x, at.z)).abs() < 0.02));
    assert!(below.len() > 3 && below.iter().all(|at| at.x.abs().max(at.z.abs()) < 0.25));
}

fn drops_land_on_the_hosts_waves(device: &Device) {
    let mut rig =
        Rig::new(device, "drops.density=100; splashes.enabled=false; mist.enabled=false; ripples.flatness=0.5");
    rig.add_surface(ground(), Surface::Water);
    let rise = |x: f64, time: f64| 0.3 * (std::f64::consts::TAU * x / 4.0 + 2.0 * time).sin();
    let map = Image::new(device, ImageDesc::flat("test/waves", Format::R32_SFLOAT, [64, 1])).unwrap();
    let shot = Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO);
    for frame in 1..=12 {
        rig.step(0.05);
        let impacts = rig.impacts();
        if frame > 3 {
            // A step has the waves that were drawn two steps before it.
            let off = |at: DVec3| (at.y - rise(at.x, 0.05 * f64::from(frame - 2))).abs();
            assert!(impacts.len() > 300 && impacts.iter().all(|impact| impact.water && off(impact.position) < 0.01));
        }
        let heights = (0..64).map(|texel| rise((f64::from(texel) + 0.5) / 16.0, 0.05 * f64::from(frame)) as f32);
        rig.submit(|commands| commands.write_image(&map, Region::whole(&map), &heights.collect::<Vec<_>>()));
        shot.take_with(&mut rig, &map, |target, map| {
            target.water_heights.insert(WaterHeights::new(map, DVec3::ZERO, [DVec3::X * 4.0, DVec3::Z])).repeats = true;
        });
    }
    assert!(rig.stats().rain.ripples.born > 2000);
}

fn an_unusable_target_is_refused_by_name(device: &Device) {
    let (mut rig, shot) = (Rig::new(device, ""), Shot::new(DVec3::Z, DVec3::ZERO));
    let ([colour, depth], [small, _]) =
        (colour_and_depth(device, SIZE).unwrap(), colour_and_depth(device, [8, 8]).unwrap());
    let mut targets = [(); 4].map(|()| Target::new(&colour, &depth, shot.camera, shot.lighting));
    targets[0].colour = &small;
    targets[1].viewport = Some(Viewport { corner: UVec2::MAX, size: UVec2::ONE });
    targets[2].camera.clip_from_view = glam::Mat4::ZERO;
    targets[3].lighting.sky = Vec3::NAN;
    rig.step(0.02);
    for (target, words) in targets.iter().zip(["the depth image", "the viewport", "the camera", "the lighting"]) {
        let message = rig.runner.draw(|commands| rig.world.draw(commands, rig.view, target)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(shot.take(&mut rig).brightness() > 0.0);
}

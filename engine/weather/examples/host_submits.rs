//! Adds rain to an engine on plain ash that submits everything itself, with one to three frames in flight.
//!
//! Run it with `cargo run --example host_submits`. It opens no window, and checks the picture that it drew.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "it is all Vulkan")]

mod host;

use std::collections::VecDeque;
use std::sync::Arc;

use pluvia::assets::Mesh;
use pluvia::glam::{DAffine3, DMat4, DVec3, Vec3, camera::rh::proj::vulkan::perspective_infinite_reverse};
use pluvia::gpu::{
    Device, HostDevice, HostImage, ImageState, Instance, QueueId, Recorder, Requirements, SparseBinds, vk,
};
use pluvia::{Camera, Lighting, Progress, Source, Step, Target, Tracking, World, WorldOptions};

use host::{COLOUR_FORMAT, COLOUR_USAGE, DEPTH_FORMAT, Engine, LAYOUT, Result, SIZE, TRIANGLES, VERTICES, Vulkan};

const FRAMES: u64 = 12;

fn main() -> Result<()> {
    // SAFETY: Pluvia is told the truth about each handle and frame, and its objects are dropped before the engine's.
    unsafe {
        let vulkan = Vulkan::new()?;
        let instance = Instance::from_host(&vulkan.entry, vulkan.instance.handle(), vk::API_VERSION_1_3, true);
        let needs = Requirements::query(&instance, vulkan.physical)?;
        let mut engine = Engine::new(&vulkan, &needs)?;
        let host = HostDevice::new(vulkan.physical, engine.device.handle(), needs.best_features, needs.queues);
        let device = Device::from_host(&instance, &host)?;
        (1..=3).try_for_each(|in_flight| run(&mut engine, &device, &needs, in_flight))
    }
}

unsafe fn run(engine: &mut Engine, device: &Device, needs: &Requirements, in_flight: u64) -> Result<()> {
    let mut world = World::new(device, WorldOptions::default())?;
    let mut settings = world.settings().clone();
    settings.merge_toml("sky.enabled = false\nclouds.enabled = false\nfog.enabled = false")?;
    world.set_settings(settings)?;
    world.add_source(Source::new(Arc::new(Mesh::new(&VERTICES, &TRIANGLES)?), DAffine3::IDENTITY))?;
    let (view, eye) = (world.add_view(), DVec3::Y * 1.7);
    world.track(view, Tracking::new(eye, Vec3::NEG_Z))?;
    let camera = Camera::new(DMat4::from_translation(-eye), perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1));
    let lighting = Lighting::new(Vec3::Y, Vec3::ONE, Vec3::ONE, Vec3::splat(0.2));

    let (raw, plan) = (engine.device.clone(), needs.queues);
    let queue = |id: QueueId| raw.get_device_queue(id.family, id.index);
    let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
    let info = vk::SemaphoreCreateInfo::default().push_next(&mut timeline);
    let [simulated, drawn, bound] =
        [raw.create_semaphore(&info, None)?, raw.create_semaphore(&info, None)?, raw.create_semaphore(&info, None)?];
    let (mut simulation, mut drawing) =
        (Recorder::new(device, plan.compute.family), Recorder::new(device, plan.main.family));
    let mut binding = VecDeque::<(u64, SparseBinds)>::new();

    for frame in 1..=FRAMES {
        let completed = frame.saturating_sub(in_flight);
        raw.wait_semaphores(&vk::SemaphoreWaitInfo::default().semaphores(&[drawn]).values(&[completed]), u64::MAX)?;
        simulation.retire(completed);
        drawing.retire(completed);
        let mut progress = Progress::new(frame, completed);
        progress.bound = raw.get_semaphore_counter_value(bound)?;
        while let Some((_, binds)) = binding.pop_front_if(|(asked, _)| *asked <= progress.bound) {
            binds.retire();
        }

        // Step N may overlap the drawing of frame N − 1, but must wait for that of N − 2.
        let buffer = engine.begin(plan.compute.family)?;
        let binds = simulation.record(buffer, frame, |commands| world.simulate(commands, Step::new(0.02), progress))?;
        engine.submit(queue(plan.compute), buffer, Some([(drawn, frame.saturating_sub(2)), (simulated, frame)]))?;

        if let Some(sparse) = plan.sparse.filter(|_| !binds.is_empty()) {
            let (before, after) = ([binding.back().map_or(0, |(asked, _)| *asked)], [frame]);
            let mut values = vk::TimelineSemaphoreSubmitInfo::default()
                .wait_semaphore_values(&before)
                .signal_semaphore_values(&after);
            let (images, order) = (binds.image_binds(), [bound]);
            let info =
                vk::BindSparseInfo::default().wait_semaphores(&order).image_binds(&images).signal_semaphores(&order);
            raw.queue_bind_sparse(queue(sparse), &[info.push_next(&mut values)], vk::Fence::null())?;
            binding.push_back((frame, binds));
        }

        let buffer = engine.begin(plan.main.family)?;
        engine.draw_scene(buffer);
        drawing.record(buffer, frame, |commands| {
            let (state, sampled) = (ImageState::any_use(LAYOUT), vk::ImageUsageFlags::SAMPLED);
            let colour = commands.borrow(&HostImage::new(engine.colour, COLOUR_FORMAT, SIZE, COLOUR_USAGE, state))?;
            let depth = commands.borrow(&HostImage::new(engine.depth, DEPTH_FORMAT, SIZE, sampled, state))?;
            world.draw(commands, view, &Target::new(&colour, &depth, camera, lighting))
        })?;
        engine.submit(queue(plan.main), buffer, Some([(simulated, frame), (drawn, frame)]))?;
    }
    engine.check_picture(plan.main.family)?;
    [simulated, drawn, bound].into_iter().for_each(|semaphore| raw.destroy_semaphore(semaphore, None));
    Ok(())
}

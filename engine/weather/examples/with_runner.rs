//! Adds rain to an engine on plain ash, and lets a `Runner` submit Pluvia's work.
//!
//! Run it with `cargo run --example with_runner`. It opens no window, and checks the picture that it drew.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "it is all Vulkan")]

mod host;

use std::sync::Arc;

use pluvia::assets::Mesh;
use pluvia::glam::{DAffine3, DMat4, DVec3, Vec3, camera::rh::proj::vulkan::perspective_infinite_reverse};
use pluvia::gpu::{AllocatorKind, Device, HostDevice, HostImage, ImageState, Instance, QueueRole, Requirements, vk};
use pluvia::{Camera, Lighting, Runner, Settings, Source, Step, Target, Tracking, World, WorldOptions};

use host::{COLOUR_FORMAT, COLOUR_USAGE, DEPTH_FORMAT, Engine, LAYOUT, Result, SIZE, TRIANGLES, VERTICES, Vulkan};

fn main() -> Result<()> {
    // SAFETY: Pluvia is told the truth about each handle, and its objects are dropped before the engine's.
    unsafe { run(&Vulkan::new()?) }
}

unsafe fn run(vulkan: &Vulkan) -> Result<()> {
    let instance = Instance::from_host(&vulkan.entry, vulkan.instance.handle(), vk::API_VERSION_1_3, true);
    let needs = Requirements::query(&instance, vulkan.physical)?;
    let mut engine = Engine::new(vulkan, &needs)?;
    let mut host = HostDevice::new(vulkan.physical, engine.device.handle(), needs.best_features, needs.queues);
    host.allocator = AllocatorKind::Host(engine.allocator.clone());
    let device = Device::from_host(&instance, &host)?;

    let mut world = World::new(&device, WorldOptions::default())?;
    let mut settings = Settings::preset("steady")?;
    settings.rain.wind = Vec3::ZERO;
    // This engine has its own.
    (settings.sky.enabled, settings.clouds.enabled, settings.fog.enabled) = (false, false, false);
    world.set_settings(settings)?;
    world.add_source(Source::new(Arc::new(Mesh::new(&VERTICES, &TRIANGLES)?), DAffine3::IDENTITY))?;
    let view = world.add_view();
    let mut runner = Runner::new(&device)?;

    for frame in 0..8 {
        let eye = DVec3::new(0.0, 1.7, -0.02 * f64::from(frame));
        world.track(view, Tracking::new(eye, Vec3::NEG_Z))?;
        runner.simulate(&mut world, Step::new(1.0 / 60.0))?;

        let buffer = engine.begin(needs.queues.main.family)?;
        engine.draw_scene(buffer);
        engine.submit(*device.queue(QueueRole::Main).lock(), buffer, None)?;

        let camera = Camera::new(DMat4::from_translation(-eye), perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1));
        let lighting = Lighting::new(Vec3::Y, Vec3::ONE, Vec3::ONE, Vec3::splat(0.2));
        let state = ImageState::any_use(LAYOUT);
        runner.draw(|commands| {
            let colour = commands.borrow(&HostImage::new(engine.colour, COLOUR_FORMAT, SIZE, COLOUR_USAGE, state))?;
            let sampled = vk::ImageUsageFlags::SAMPLED;
            let depth = commands.borrow(&HostImage::new(engine.depth, DEPTH_FORMAT, SIZE, sampled, state))?;
            world.draw(commands, view, &Target::new(&colour, &depth, camera, lighting))
        })?;
    }
    engine.check_picture(needs.queues.main.family)
}

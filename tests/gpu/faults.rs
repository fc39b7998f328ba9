//! Exhausted memory and a lost device, at any call to the driver.
//!
//! Each Vulkan function fails at a few of its calls. With `PLUVIA_FAULTS=all` it fails at each in turn, with sky, clouds
//! and fog on.

#![allow(unsafe_code, reason = "it stands in for a Vulkan driver")]

use glam::{DAffine3, DVec3, dvec3};
use half::f16;
use pluvia::{Error, Source, Target};
use pluvia_gpu::vk::{self};
use pluvia_gpu::{Device, Instance, Readback, Region};

use crate::devices;
use crate::faulty_driver::{self, Fault, REPORT_LOSS};
use crate::picture::{Shot, colour_and_depth};
use crate::rig::Rig;
use crate::shapes::sheet;
use crate::submitter::Submitter;

crate::tests![a_fault_in_opening_a_device_is_typed, a_fault_at_any_call_is_typed_and_leaves_nothing_behind];

const EXHAUSTED: [vk::Result; 2] = [vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, vk::Result::ERROR_OUT_OF_HOST_MEMORY];
/// What these make lasts as long as the device, so only a new device calls them. In the order of their first calls.
const CALLED_ONCE: [&str; 7] = [
    "vkAllocateMemory",
    "vkMapMemory",
    "vkCreateSampler",
    "vkCreateDescriptorSetLayout",
    "vkCreatePipelineLayout",
    "vkCreateShaderModule",
    "vkCreateComputePipelines",
];
/// A frame can do without its pass times.
const MAY_GO_UNREPORTED: &str = "vkGetQueryPoolResults";

const TINY: &str = "aquarium.resolution=32; masks.resolution=256; masks.area=40; drops.area=[3, 3]; drops.height=2; \
                    drops.density=100; splashes.max_count=1024; ripples.max_count=256; mist.max_count=1024";
const WHOLE_SKY: &str = "sky.enabled=true; clouds.enabled=true; clouds.steps=8; fog.enabled=true; fog.slices=16; \
                         cover.near_resolution=32; cover.far_resolution=32; tiers.baker=gpu";

fn is_exhaustive() -> bool {
    std::env::var("PLUVIA_FAULTS").is_ok_and(|faults| faults == "all")
}

/// A roof over a floor, in the rain.
struct Host {
    rig: Rig,
    pictures: Readback<[f16; 4]>,
    /// Kept until teardown, because dropping it waits, and could not report a failure.
    old_runner: Option<Submitter>,
}

impl Host {
    fn new(device: &Device) -> Self {
        let mut rig = Rig::new(device, &format!("{TINY}; {}", if is_exhaustive() { WHOLE_SKY } else { "" }));
        for (reach, height) in [(2.0, 0.0), (1.0, 0.5)] {
            rig.add(Source::new(sheet([-reach; 2], [reach; 2], height), DAffine3::IDENTITY).tier(16));
        }
        Self { rig, pictures: Readback::new("test/pictures"), old_runner: None }
    }

    fn frame(&mut self) -> pluvia::Result<()> {
        self.rig.try_step(0.05)?;
        let Rig { device, world, runner, view, .. } = &mut self.rig;
        let [colour, depth] = colour_and_depth(device, [24, 16])?;
        let Shot { camera, lighting, .. } = Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO);
        let drawn = runner.draw(|commands| {
            [&colour, &depth].into_iter().for_each(|image| commands.clear_image(image, [0.0; 4]));
            world.draw(commands, *view, &Target::new(&colour, &depth, camera, lighting))?;
            self.pictures.request_image(commands, &colour, Region::whole(&colour), ());
            Ok(())
        });
        drawn.inspect_err(|_| self.pictures.forget())
    }

    /// Long enough to bind the pages at the roof's edge. It leaves work in flight.
    fn run(&mut self) -> pluvia::Result<()> {
        self.old_runner = Some(std::mem::replace(&mut self.rig.runner, Submitter::new(&self.rig.device)?));
        (0..2).try_for_each(|_| self.frame())
    }

    fn assert_works(&mut self) {
        self.frame().unwrap();
        let impacts = self.rig.impacts();
        let is_sheltered = |at: DVec3| at.y < 0.4 && at.abs().max_element() < 1.0;
        assert!(impacts.len() > 15 && !impacts.iter().any(|impact| is_sheltered(impact.position)));
        let picture = self.pictures.take().unwrap();
        assert!(picture.as_flattened().iter().all(|channel| channel.is_finite()));
        assert!(picture.iter().any(|pixel| pixel[0] > f16::ZERO));
    }
}

/// Prints the fault if an assertion fails.
struct FaultReport(Fault);

impl Drop for FaultReport {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("with {:?}", self.0);
        }
    }
}

/// Runs a host into `fault`, which may come as late as its teardown. If it `recovers`, it must then draw again.
fn run_into(device: &Device, fault: Fault, recovers: bool) {
    let (_report, mut host) = (FaultReport(fault), Host::new(device));
    let loses = fault.result == vk::Result::ERROR_DEVICE_LOST;
    faulty_driver::arm(Some(fault));
    let (outcome, struck) = (host.run(), faulty_driver::has_struck());
    match outcome {
        Ok(()) => assert!(!struck || fault.function == MAY_GO_UNREPORTED, "it went unreported"),
        Err(Error::Gpu(pluvia_gpu::Error::DeviceLost(_))) => assert!(struck && loses),
        Err(Error::Gpu(pluvia_gpu::Error::OutOfMemory(_))) => assert!(struck && !loses),
        Err(other) => panic!("{other:?}"),
    }
    if struck && loses {
        for outcome in [host.frame(), host.rig.runner.finish()] {
            assert!(matches!(outcome, Err(Error::Gpu(pluvia_gpu::Error::DeviceLost(_)))), "{outcome:?}");
        }
    } else if struck && recovers {
        host.assert_works();
    }
    drop(host);
    assert!(faulty_driver::has_struck(), "it never came");
    assert!(device.memory_use().is_empty(), "memory outlived its world: {:?}", device.memory_use());
    faulty_driver::arm(None);
    if recovers {
        Host::new(device).assert_works();
    }
    assert_eq!(device.instance().take_validation_messages(), [""; 0]);
}

/// Destroys the device, at which the validation layer reports every object that is left.
fn close(device: Device, instance: &Instance) {
    drop(device);
    assert!(!faulty_driver::has_a_device(), "something still holds the device");
    assert_eq!(instance.take_validation_messages(), [""; 0]);
}

fn a_fault_in_opening_a_device_is_typed(device: &Device) {
    // SAFETY: the instance outlives the test.
    let open = || unsafe { faulty_driver::open(device.instance(), &devices::options()) };
    faulty_driver::arm(None);
    close(open().unwrap(), device.instance());
    for (function, calls) in faulty_driver::calls() {
        for after in 0..calls {
            faulty_driver::arm(Some(Fault { function, after, result: vk::Result::ERROR_OUT_OF_HOST_MEMORY }));
            let error = open().err();
            assert!(matches!(error, Some(pluvia_gpu::Error::OutOfMemory(_))), "call {after} of {function}: {error:?}");
        }
    }
    faulty_driver::arm(Some(Fault { function: "vkCreateDevice", after: 0, result: vk::Result::ERROR_DEVICE_LOST }));
    assert!(matches!(open(), Err(pluvia_gpu::Error::DeviceLost(_))));
}

fn a_fault_at_any_call_is_typed_and_leaves_nothing_behind(working: &Device) {
    faulty_driver::arm(None);
    // SAFETY: the instance outlives the test.
    let device = unsafe { faulty_driver::open(working.instance(), &devices::options()) }.unwrap();
    for function in CALLED_ONCE {
        run_into(&device, Fault { function, after: 0, result: EXHAUSTED[0] }, false);
    }
    let [_, calls] = [(); 2].map(|()| {
        let mut host = Host::new(&device);
        faulty_driver::arm(None);
        host.run().unwrap();
        drop(host);
        faulty_driver::calls()
    });
    assert_eq!(calls.contains_key("vkQueueBindSparse"), device.capabilities().sparse);

    let mut trials = 0;
    for (function, count) in calls.into_iter().filter(|(function, _)| !CALLED_ONCE.contains(function)) {
        let reports_loss = REPORT_LOSS.contains(&function);
        let most = if reports_loss { 6 } else { 2 };
        for after in (0..count).rev().step_by(if is_exhaustive() { 1 } else { count.div_ceil(most) }) {
            let loss = reports_loss.then_some(vk::Result::ERROR_DEVICE_LOST);
            for result in loss.into_iter().chain([EXHAUSTED[after % 2]]) {
                run_into(&device, Fault { function, after, result }, true);
                trials += 1;
            }
        }
    }
    assert!(trials > 50, "only {trials} faults were tried");
    close(device, working.instance());
}

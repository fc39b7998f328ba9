//! Checks the driver, the device's features and the layers.

use pluvia::glam::{DVec3, Vec3};
use pluvia::{Runner, Step, Tracking, ViewFeatures, World, WorldOptions};
use pluvia_gpu::{Device, DeviceOptions, Instance, InstanceOptions};

use super::{Findings, Level};

pub(super) fn check(name: Option<String>, findings: &mut Findings) {
    let mut options = DeviceOptions::default();
    options.name = name;
    let device = match Instance::new(&InstanceOptions::default()).and_then(|instance| Device::new(&instance, &options))
    {
        Ok(device) => device,
        Err(error) => {
            let remedy = "install or update the GPU's Vulkan driver; Pluvia needs 1.2 or later";
            findings.add(Level::Error, "driver", error, remedy);
            return;
        }
    };
    let can = device.capabilities();
    match rain_once(&device) {
        Err(error) => {
            let remedy = "update the driver, or choose another with --device";
            findings.add(Level::Error, "driver", format!("{}: {error}", can.name), remedy);
        }
        Ok(()) if can.software => {
            let message = format!("{} runs rain, but on the CPU, far below real time", can.name);
            findings.add(Level::Warning, "driver", message, "install the GPU's own Vulkan driver");
        }
        Ok(()) => findings.ok("driver", format!("{} runs rain", can.name)),
    }
    for (check, has, feature, without) in [
        ("queues", can.async_compute, "a second queue", "simulation and drawing take turns"),
        ("sparse", can.sparse, "sparse images", "height masks take more memory"),
    ] {
        if has {
            findings.ok(check, format!("the device has {feature}"));
        } else {
            let message = format!("the device lacks {feature}, so {without}");
            findings.add(Level::Note, check, message, "none is needed; the rain is the same");
        }
    }

    let mut validated = InstanceOptions::default();
    validated.validation = true;
    match Instance::new(&validated) {
        Ok(_) => findings.ok("layers", "the validation layer loads"),
        Err(error) => {
            findings.add(Level::Note, "layers", error, "only --validate and the tests need it; the Vulkan SDK has it");
        }
    }
    for variable in ["VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_ENABLE"] {
        if let Some(layers) = std::env::var_os(variable).filter(|layers| !layers.is_empty()) {
            let message = format!("{variable} puts {} into every program", layers.display());
            findings.add(Level::Warning, "layers", message, "unset it before measuring speed");
        }
    }
}

fn rain_once(device: &Device) -> pluvia::Result<()> {
    let (mut world, mut runner) = (World::new(device, WorldOptions::default())?, Runner::new(device)?);
    let view = world.add_view();
    world.set_features(view, ViewFeatures::RAIN_ONLY)?;
    world.track(view, Tracking::new(DVec3::ZERO, Vec3::NEG_Z))?;
    runner.simulate(&mut world, Step::new(1.0 / 60.0))?;
    runner.finish()
}

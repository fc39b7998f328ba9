//! Pluvia's GPU tests. Each runs under synchronisation validation, and any message from the layer fails it.

mod air;
mod air_settings;
#[path = "../../engine/weather/examples/host/allocator.rs"]
#[allow(unsafe_code)]
mod allocator;
mod animation;
mod aquarium;
mod atmosphere;
mod conventions;
mod cover;
mod deforming;
mod devices;
mod distant_rain;
mod drawing;
mod every_setting;
mod falling_ice;
mod faults;
mod faulty_driver;
mod features;
mod flow;
mod glass;
mod glslc;
mod host_devices;
mod host_images;
mod hosting;
mod includes;
mod indoors;
mod leaks;
mod lighting;
mod limits;
mod loader;
mod masks;
mod mirrors;
mod misuse;
mod oracle;
mod panes;
mod picture;
mod rain;
mod reference;
mod reload;
mod rig;
mod saving;
mod shapes;
mod snow;
mod sorting;
mod sources;
mod spirv;
mod streaming;
mod submitter;
mod surfaces;
mod targets;
mod varying;
mod volumes;
mod water;
mod water_reach;
mod wet;
mod wet_pictures;
mod wind;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use pluvia_gpu::Device;

/// A test fails by panicking. One that the device cannot run returns what it lacks, and counts as ignored.
type Test = fn(&Device) -> Result<(), Lacks>;

/// With `PLUVIA_QUICK` set, only tests whose names start with one of these run: a few fast ones for each subsystem.
const QUICK: &str = "reference:: air:: aquarium:: conventions:: drawing:: features:: lighting:: limits:: misuse:: water:: \
                     cover::wetness_ends every_setting::every_setting faults::a_fault_in_opening leaks::random_still \
                     masks::heights rain::counts_balance rain::a_seed sorting::two_parts sources::a_roof \
                     surfaces::nothing_shows volumes::transmittance wet::ground_is_wet wet_pictures::queries";

/// A missing device feature or tool.
struct Lacks(&'static str);

fn needs_sparse(device: &Device) -> Result<(), Lacks> {
    if device.capabilities().sparse { Ok(()) } else { Err(Lacks("sparse residency")) }
}

/// Lets a test that runs on every device return nothing.
trait TestResult: Sized {
    fn into_result(self) -> Result<(), Lacks> {
        Ok(())
    }
}

impl TestResult for () {}

impl TestResult for Result<(), Lacks> {
    fn into_result(self) -> Self {
        self
    }
}

/// Lists a module's tests as its `TESTS`.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[(&str, crate::Test)] = &[$(
            (concat!(module_path!(), "::", stringify!($test)), |device| crate::TestResult::into_result($test(device)))
        ),*];
    };
}
use tests;

fn run(test: impl FnOnce(&Device) -> Result<(), Lacks>) -> Result<Completion, Failed> {
    let device = devices::borrow()?;
    let outcome = test(&device);
    if let Some(message) = device.instance().take_validation_messages().first() {
        return Err(message.into());
    }
    assert!(device.memory_use().is_empty(), "memory outlived its world: {:?}", device.memory_use());
    let name = device.capabilities().name.clone();
    devices::give_back(device);
    Ok(outcome.map_or_else(
        |Lacks(feature)| Completion::ignored_with(format!("needs {feature}, on {name}")),
        |()| Completion::Completed,
    ))
}

fn main() -> std::process::ExitCode {
    let modules = [
        air::TESTS,
        air_settings::TESTS,
        animation::TESTS,
        aquarium::TESTS,
        conventions::TESTS,
        cover::TESTS,
        deforming::TESTS,
        drawing::TESTS,
        every_setting::TESTS,
        falling_ice::TESTS,
        faults::TESTS,
        features::TESTS,
        flow::TESTS,
        glass::TESTS,
        distant_rain::TESTS,
        host_devices::TESTS,
        hosting::TESTS,
        includes::TESTS,
        indoors::TESTS,
        leaks::TESTS,
        lighting::TESTS,
        limits::TESTS,
        masks::TESTS,
        mirrors::TESTS,
        misuse::TESTS,
        rain::TESTS,
        reload::TESTS,
        saving::TESTS,
        snow::TESTS,
        sorting::TESTS,
        panes::TESTS,
        varying::TESTS,
        sources::TESTS,
        streaming::TESTS,
        surfaces::TESTS,
        targets::TESTS,
        volumes::TESTS,
        water::TESTS,
        water_reach::TESTS,
        wet::TESTS,
        wet_pictures::TESTS,
        wind::TESTS,
    ];
    let trials = modules
        .concat()
        .into_iter()
        .map(|(name, test)| Trial::ignorable_test(name.trim_start_matches("gpu::"), move || run(test)));
    let pictures = reference::SCENES.iter().map(|scene| {
        Trial::ignorable_test(format!("reference::{}", scene.name), move || run(|device| scene.check(device)))
    });
    let mut trials: Vec<_> = trials.chain(pictures).collect();
    if std::env::var_os("PLUVIA_QUICK").is_some() {
        let starts = || QUICK.split_whitespace();
        let unmatched = starts().find(|start| !trials.iter().any(|trial| trial.name().starts_with(start)));
        assert_eq!(unmatched, None, "QUICK names a test that does not exist");
        trials.retain(|trial| starts().any(|start| trial.name().starts_with(start)));
    }
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    devices::close_idle();
    conclusion.exit_code()
}

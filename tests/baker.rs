//! The compute baker passes the CPU baker's own accuracy tests.

#[path = "../engine/assets/tests/assets/baking.rs"]
mod baking;
#[path = "../engine/assets/tests/assets/oracle.rs"]
mod oracle;
#[path = "../engine/assets/tests/assets/shapes.rs"]
mod shapes;

use std::sync::LazyLock;

use pluvia::Runner;
use pluvia_assets::{Field, Layout};
use pluvia_gpu::{Device, DeviceOptions, Instance, InstanceOptions};

static DEVICE: LazyLock<Device> = LazyLock::new(|| {
    let mut options = InstanceOptions::default();
    options.validation = true;
    Device::new(&Instance::new(&options).unwrap(), &DeviceOptions::default()).unwrap()
});

fn bake(layout: &Layout, cell: glam::IVec3) -> Field {
    let field = Runner::new(&DEVICE).unwrap().bake(layout, cell).unwrap();
    assert_eq!(DEVICE.instance().take_validation_messages(), [""; 0]);
    field
}

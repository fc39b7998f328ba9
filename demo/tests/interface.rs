//! Holds the demo's command line to what was promised.

#[path = "../../tests/interface/flags.rs"]
mod flags;
#[path = "../../tests/interface/snapshot.rs"]
mod snapshot;

#[test]
fn the_demo_keeps_its_flags() {
    snapshot::hold("demo_flags", &flags::list(env!("CARGO_BIN_EXE_pluvia-demo"), &["pluvia-demo"]));
}

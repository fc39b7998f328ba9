//! Holds the command line to what was promised.

#[path = "../../../tests/interface/flags.rs"]
mod flags;
#[path = "../../../tests/interface/snapshot.rs"]
mod snapshot;

#[test]
fn the_commands_keep_their_flags() {
    snapshot::hold("pluvia_flags", &flags::list(env!("CARGO_BIN_EXE_pluvia"), &["pluvia"]));
}

//! Converting a volume again.

use std::fs;

use serde_json::json;

use crate::yard::Yard;

#[test]
fn converting_again_keeps_what_was_set_and_takes_what_is_given() {
    let yard = Yard::stored();
    yard.run("volume convert ramps.vdb");
    let set = yard.run("volume set ramps.pvol --units cm --fps 12 --up y --offset 1,-2,3");
    yard.run("volume convert ramps.vdb");
    assert_eq!(yard.run("volume info ramps.pvol"), set);
    let changed = yard.run("volume convert ramps.vdb --units m --up z");
    let placing = ["units", "up", "fps", "offset"].map(|key| &changed[key]);
    assert_eq!(json!(placing), json!([1.0, "z", 12.0, [1.0, -2.0, 3.0]]));
}

#[test]
fn only_a_volume_of_this_version_is_written_over() {
    let yard = Yard::stored();
    yard.write("notes.pvol", "the torch needs more soot");
    for out in ["notes.pvol", "ramps.vdb", "yard.obj"] {
        yard.refuses(&format!("volume convert ramps.vdb --out {out}"), "not written over");
    }
    let mut bytes = fs::read(yard.path("puff.pvol")).unwrap();
    yard.write("cut.pvol", &bytes[..100]);
    assert_eq!(yard.run("volume convert ramps.vdb --out cut.pvol")["frames"], 1);
    bytes[8] = 2;
    yard.write("later.pvol", bytes);
    yard.refuses("volume convert ramps.vdb --out later.pvol", "version 2");
}

#[test]
fn a_range_of_frames_may_be_negative() {
    let yard = Yard::stored();
    for number in -3..3 {
        yard.write(&format!("sim/a_{number}.vdb"), fs::read(yard.path("ramps.vdb")).unwrap());
    }
    for (range, frames) in [("-2-1", 4), ("-3--2", 2), ("-1", 1), ("0-9", 3)] {
        assert_eq!(yard.run(&format!("volume convert sim --dry-run --frames {range}"))["frames"], frames);
    }
}

//! Drives the demo's window with real events, on an X server of its own.
#![cfg(target_os = "linux")]

use std::process::Command;

use tempfile::TempDir;

/// `start` runs the demo and finds its window. `frames` waits until the window has changed a few times, which on a CPU
/// driver may take a while, and `titled` until it has a title.
const PRELUDE: &str = r#"
openbox & manager=$!
trap 'kill $manager $demo 2>/dev/null || true' EXIT
until xprop -root _NET_SUPPORTING_WM_CHECK | grep -q window; do sleep 0.1; done
start() {
    LD_LIBRARY_PATH=$DRIVER_PATH "$DEMO" --cache cache --quality low --validate --mute --settings lean.toml "$@" & demo=$!
    window=$(timeout 120 xdotool search --sync --onlyvisible --name Pluvia)
    frames; frames
}
frames() {
    for _ in 1 2 3; do
        before=$(xwd -silent -id "$window" | cksum)
        while kill -0 $demo && [ "$(xwd -silent -id "$window" | cksum)" = "$before" ]; do sleep 0.1; done
    done
}
titled() {
    until [ "$(xdotool getwindowname "$window")" = "Pluvia: $1" ]; do kill -0 $demo; sleep 0.1; done
}
"#;

const WALK: &str = r#"
start --size 200x120 --trace trace.json
xdotool windowactivate --sync "$window" keydown w mousemove --window "$window" 50 50 click 1 mousemove_relative 30 5
frames
xdotool keyup w key Escape key r key e key v key Tab windowsize --sync "$window" 310 97
frames
xdotool windowminimize --sync "$window" sleep 0.5 windowactivate --sync "$window"
frames
xdotool key alt+F4
wait $demo
"#;

/// It edits a model, and is killed before it saves. The next run has the work, saves it, walks, and goes back to the town.
const EDIT: &str = r#"
start --edit shed.obj --size 640x400 --camera 0,1,4 --look-at 0,1,0
xdotool windowactivate --sync "$window" mousemove --window "$window" 320 120; frames
xdotool click 1; frames
xdotool key 1; titled 'shed.toml *'
xdotool key ctrl+b
until ls cache/*.baked.json; do kill -0 $demo; sleep 0.1; done
xdotool key ctrl+z; titled shed.toml
xdotool key 2; titled 'shed.toml *'; frames
kill -KILL $demo; wait $demo || true
[ ! -e shed.toml ]
start --edit shed.obj --size 320x200
titled 'shed.toml *'
xdotool windowactivate --sync "$window" key ctrl+s; titled shed.toml
xdotool key F2; frames
xdotool key t; titled 'the town'
xdotool key alt+F4
wait $demo
"#;

/// Every effect is on, over little ground.
const LEAN: &str = "
tiers.budget_mib = 2
aquarium.resolution = 32
drops.area = [6, 6]
masks = { resolution = 256, area = 10, far_area = 10 }
cover = { near_resolution = 32, far_distance = 0, rays = 1, tiles_per_step = 1 }";

fn run(script: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lean.toml"), LEAN).unwrap();
    std::fs::write(folder.path().join("shed.obj"), "o Wall\nv -2 0 0\nv 2 0 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4\n")
        .unwrap();
    let mut command = Command::new("timeout");
    command
        .args(["400", "xvfb-run", "--auto-servernum", "sh", "-exc", &format!("{PRELUDE}{script}")])
        .current_dir(&folder);
    // The library path is the driver's, and may not suit the X programs.
    command.env("DRIVER_PATH", std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default()).env_remove("LD_LIBRARY_PATH");
    command
        .env("DEMO", env!("CARGO_BIN_EXE_pluvia-demo"))
        .env("XDG_DATA_HOME", folder.path())
        .env_remove("WAYLAND_DISPLAY");
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    let waiting = ["kill -0", "sleep", "xwd", "cksum", "+ [", "getwindowname"];
    let log: Vec<_> = log.lines().filter(|line| !waiting.iter().any(|part| line.contains(part))).collect();
    assert!(output.status.success(), "{}: {}", output.status, log.join("\n"));
    folder
}

#[test]
fn the_window_survives_input_resizing_and_minimising() {
    let trace = std::fs::read_to_string(run(WALK).path().join("trace.json")).unwrap();
    assert!(trace.matches("demo/present").count() >= 12 && trace.contains("demo/overlay"));
}

#[test]
fn work_in_the_editor_outlives_a_kill() {
    let saved = std::fs::read_to_string(run(EDIT).path().join("shed.toml")).unwrap();
    assert!(saved.ends_with("[[mark]]\nnodes = [\"/shed/Wall\"]\ntier = 32\n"), "{saved}");
}

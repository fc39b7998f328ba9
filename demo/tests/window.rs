//! Drives the demo's window with real events, on an X server of its own.
#![cfg(target_os = "linux")]

use std::process::Command;

/// `frames` waits until the window has changed a few times, which on a CPU driver may take a while.
const SCRIPT: &str = r#"
openbox & manager=$!
until xprop -root _NET_SUPPORTING_WM_CHECK | grep -q window; do sleep 0.1; done
LD_LIBRARY_PATH=$DRIVER_PATH "$DEMO" --cache cache --size 200x120 --quality low --validate --settings lean.toml \
    --trace trace.json & demo=$!
window=$(timeout 120 xdotool search --sync --onlyvisible --name Pluvia)
frames() {
    for _ in 1 2 3; do
        before=$(xwd -silent -id "$window" | cksum)
        while kill -0 $demo && [ "$(xwd -silent -id "$window" | cksum)" = "$before" ]; do sleep 0.1; done
    done
}
frames
xdotool windowactivate --sync "$window" keydown w mousemove --window "$window" 50 50 click 1 mousemove_relative 30 5
frames
xdotool keyup w key Escape key r key e key v key Tab windowsize --sync "$window" 310 97
frames
xdotool windowminimize --sync "$window" sleep 0.5 windowactivate --sync "$window"
frames
xdotool key alt+F4
wait $demo
kill $manager
"#;

/// Every effect is on, over little ground.
const LEAN: &str = "
tiers.budget_mib = 2
aquarium.resolution = 32
drops.area = [6, 6]
masks = { resolution = 256, area = 10, far_area = 10 }
cover = { near_resolution = 32, far_distance = 0, rays = 1, tiles_per_step = 1 }";

#[test]
fn the_window_survives_input_resizing_and_minimising() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lean.toml"), LEAN).unwrap();
    let mut command = Command::new("timeout");
    command.args(["300", "xvfb-run", "--auto-servernum", "sh", "-ec", SCRIPT]).current_dir(&folder);
    // The library path is the driver's, and may not suit the X programs.
    command.env("DRIVER_PATH", std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default()).env_remove("LD_LIBRARY_PATH");
    let output = command.env("DEMO", env!("CARGO_BIN_EXE_pluvia-demo")).env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    let trace = std::fs::read_to_string(folder.path().join("trace.json")).unwrap();
    assert!(trace.matches("demo/present").count() >= 12 && trace.contains("demo/overlay"));
}

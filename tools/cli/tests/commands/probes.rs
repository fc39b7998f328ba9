//! `pluvia simulate --probe`.

use crate::yard::{SCENE, Yard};

const SMALL: &str = "simulate yard.toml --seconds 0.2 --fps 10 --set drops.density=0 --set aquarium.resolution=32 \
    --set cover.near_distance=16 --set cover.near_resolution=64 --set cover.far_distance=0";

#[test]
fn probes_report_in_order_how_wet_each_point_is() {
    let yard = Yard::new();
    let film = |more: &str| {
        let report = yard.run(&format!("{SMALL} --probe 2,0,0 --probe=-3,0,-3 --probe 2,2,0{more}"));
        assert_eq!(report["probes"][1]["position"], serde_json::json!([-3.0, 0.0, -3.0]));
        [0, 1, 2].map(|probe| ["exposure", "film"].map(|key| report["probes"][probe][key].as_f64().unwrap()))
    };
    let [under_awning, open, on_awning] = film("");
    assert!(under_awning == [0.0; 2] && open[0] == 1.0 && open[1] > 0.8 && on_awning[1] > 0.8);
    assert_eq!(film(" --set wet.prior_intensity=0 --set wet.time_scale=0")[1], [1.0, 0.0]);
    assert!(yard.run(SMALL).get("probes").is_none());
    yard.refuses(&format!("{SMALL} --probe 0,0,0 --set wet.enabled=false"), "wet.enabled");
    yard.refuses(&format!("{SMALL} --probe 0,0"), "--probe");
}

#[test]
fn a_mark_or_a_volume_says_where_water_is() {
    let yard = Yard::new();
    // A tub stands in a flood that is half a metre deep.
    let tub = "o Tub\nv -4 0 -4\nv -2 0 -4\nv -2 0 -2\nv -4 0 -2\nv -4 1 -4\nv -2 1 -4\nv -2 1 -2\nv -4 1 -2\n\
        f -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    let flood = "o Flood\nv -5 0.5 -5\nv -5 0.5 5\nv 5 0.5 5\nv 5 0.5 -5\nf -4 -3 -2 -1\n";
    yard.write("yard.obj", yard.read("yard.obj") + tub + flood);
    yard.write("yard.toml", SCENE.replace("# The end", "[[mark]]\nnodes = 'Flood'\nrole = 'water'"));
    let rain_reaches_the_bed = || {
        let report = yard.run(&format!("{SMALL} --probe=-3,0,-3 --probe 3,0,-3"));
        [0, 1].map(|probe| report["probes"][probe]["exposure"].as_f64().unwrap() > 0.5)
    };
    assert_eq!(rain_reaches_the_bed(), [true, false]);
    yard.run("mark yard.toml Tub --floods true");
    let volume = "\n[[cover_volume]]\nposition = [3, 0, -3]\nscale = 2\nblocks_rain = false\nkeeps_water_out = true\n";
    yard.write("yard.toml", yard.read("yard.toml") + volume);
    assert_eq!(rain_reaches_the_bed(), [false, true]);
}

#[test]
fn a_mark_or_a_table_says_where_running_water_goes() {
    let yard = Yard::new();
    // A lane falls by 2% towards +x, between kerbs. A grate as wide as it lies half way down.
    let lane = "o Lane\nv -4 1 -0.5\nv -4 1 0.5\nv 4 0.84 0.5\nv 4 0.84 -0.5\nv -4 1.2 -0.5\nv -4 1.2 0.5\nv 4 1 0.5\nv 4 1 -0.5\n\
        f 1 2 3 4\nf 1 4 8 5\nf 2 3 7 6\no Grate\nv -0.6 0.9 -0.6\nv -0.6 0.9 0.6\nv 0.6 0.9 0.6\nv 0.6 0.9 -0.6\nf 9 10 11 12\n";
    yard.write("yard.obj", lane);
    let discharge = || {
        let report = yard.run(&format!("{SMALL} --set rain.intensity=100 --probe 3,0.86,0"));
        report["probes"][0]["water_mm"].as_f64().unwrap() * report["probes"][0]["flow"][0].as_f64().unwrap()
    };
    let whole = discharge();
    assert!((0.15..0.22).contains(&whole), "{whole} l/s in each metre");
    yard.run("mark yard.toml Lane --porosity 1");
    assert!((0.6..0.8).contains(&(discharge() / whole)));
    yard.write("yard.toml", SCENE);
    yard.run("mark yard.toml Grate --drainage drain");
    assert!((0.2..0.5).contains(&(discharge() / whole)));
    yard.write("yard.toml", format!("{SCENE}[[drain]]\nposition = [0, 0.92, 0]\nradius = 0.6\n"));
    assert!((0.2..0.5).contains(&(discharge() / whole)));

    yard.refuses("mark yard.toml Lane --porosity 2", "from 0 to 1");
    yard.write("yard.toml", format!("{SCENE}[[drain]]\nposition = [0, 0, 0]\nradius = -1\n"));
    yard.refuses(SMALL, "line 14: a drain's radius");
    yard.refuses("doctor yard.toml", "radius");
    yard.write("yard.toml", SCENE.replace("# The end", "puddles.wave_map = 'chop.png'"));
    let doctor = yard.command("doctor yard.toml").output().unwrap();
    assert!(!doctor.status.success() && String::from_utf8_lossy(&doctor.stdout).contains("chop.png"));
}

//! Marking, baking, previewing, cleaning and the doctor.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::yard::{SCENE, Yard};

#[test]
fn a_new_scene_places_its_model_and_replaces_nothing() {
    let yard = Yard::new();
    fs::create_dir(yard.path("scenes")).unwrap();
    yard.run("new scenes/a.toml yard.obj --dry-run");
    assert!(!yard.has("scenes/a.toml"));
    yard.run("new scenes/a.toml yard.obj");
    assert_eq!(yard.run("overview scenes/a.toml")["triangles"], 6);
    yard.refuses("new yard.toml yard.obj", "exists");
    yard.refuses("bake yard.toml --out yard.obj", "not written over");
}

#[test]
fn marking_and_unmarking_keep_the_file_as_it_was_typed() {
    for text in [SCENE.to_owned(), format!("\u{feff}{}", SCENE.replace('\n', "\r\n"))] {
        let yard = Yard::new();
        yard.write("yard.toml", &text);
        assert_eq!(yard.run("mark yard.toml Roof --tier 16 --dry-run")["changes"][0]["after"], json!({ "tier": 16 }));
        assert_eq!(yard.read("yard.toml"), text);
        yard.run("mark yard.toml roof aw* --tier auto --stationary");
        assert_eq!(
            [yard.source("Roof"), yard.source("Awning")].map(|source| source["field"]["tier"].clone()),
            [32, 64]
        );
        let marked = yard.read("yard.toml");
        assert!(marked.starts_with(&text) && marked.contains("\r\n") == text.contains("\r\n"), "{marked}");
        yard.run("mark yard.toml roof aw* --tier auto --stationary");
        assert_eq!(yard.read("yard.toml"), marked);
        yard.run("mark yard.toml * --unmark");
        assert_eq!(yard.source("Roof")["marked"], false);
        assert!(yard.read("yard.toml").starts_with(&text));
    }
}

#[test]
fn a_rule_is_changed_in_place_and_split_when_it_must_be() {
    let yard = Yard::new();
    let rule = "\n[[Mark]]\nNodes = ['Roof', 'Awning']\n# Fine enough\nTier = 16 # for now\n";
    yard.write("yard.toml", format!("{SCENE}{rule}"));
    yard.run("mark yard.toml Roof Awning --tier 32");
    assert_eq!(yard.read("yard.toml"), format!("{SCENE}{}", rule.replace("16", "32")));
    yard.run("mark yard.toml Roof --unmark");
    assert_eq!([&yard.source("Roof")["marked"], &yard.source("Awning")["marked"]], [false, true]);
    yard.run("clean sources yard.toml");
    assert_eq!(yard.source("Awning")["marked"], false);
    assert!(["# Fine enough", "# for now", "# The end"].iter().all(|comment| yard.read("yard.toml").contains(comment)));
}

#[test]
fn no_change_leaves_a_source_without_geometry() {
    let yard = Yard::new();
    yard.run("mark yard.toml /yard Roof Awning --source");
    yard.refuses("mark yard.toml Ground --source", "\"yard\" would have no geometry");
    yard.refuses("mark yard.toml Roof --role ignored", "no geometry");
    yard.refuses("mark yard.toml Rof --source", "\"Roof\"");
    yard.refuses("mark yard.toml Roof --tier 20", "16, 32");
    yard.refuses("mark yard.obj Roof --source", "pluvia new");
}

#[test]
fn only_what_is_stale_or_damaged_is_baked() {
    let yard = Yard::new();
    yard.refuses("bake yard.toml --limit-mib 1", "--near");
    let planned = yard.run("bake yard.toml --dry-run")["baked"].take();
    assert!(!yard.has("bakes"));
    assert_eq!(yard.run("bake yard.toml")["baked"], planned);
    assert_eq!(yard.run("overview yard.toml")["states"], json!({ "baked": 3 }));
    assert_eq!(yard.run("bake yard.toml")["baked"], 0);

    yard.run("mark yard.toml Roof --tier 16");
    yard.write(&format!("bakes/{}.0_0_0.ktx2", yard.source("Awning")["field"]["name"].as_str().unwrap()), "torn");
    assert_eq!([&yard.source("Roof")["state"], &yard.source("Awning")["state"]], ["stale", "damaged"]);
    assert_eq!(yard.run("overview yard.toml --state stale")["sources"].as_array().unwrap().len(), 1);
    assert_eq!(yard.run("bake yard.toml")["baked"], 2);
}

#[test]
fn two_runs_share_a_cache_and_the_world_finds_their_bakes() {
    let yard = Yard::new();
    yard.run("mark yard.toml Roof --tier 16 --padding 0.3");
    let runs = [(); 2].map(|()| yard.command("bake yard.toml").stdout(std::process::Stdio::null()).spawn().unwrap());
    assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 2]);
    let files = || fs::read_dir(yard.path("bakes")).unwrap().count();
    let baked = files();
    yard.run("simulate yard.toml --seconds 0.05 --set aquarium.resolution=128");
    assert_eq!((files(), yard.run("bake yard.toml")["baked"].as_u64()), (baked, Some(0)));
}

#[test]
fn a_trial_changes_nothing_until_it_is_applied() {
    let yard = Yard::new();
    yard.refuses("bake yard.toml --apply", "--trial");
    yard.run("bake yard.toml Roof --trial --tier 64");
    yard.run("bake yard.toml --discard");
    assert_eq!(fs::read_dir(yard.path("bakes")).unwrap().count(), 0);
    yard.run("bake yard.toml Roof --trial --tier 16");
    assert_eq!((yard.read("yard.toml"), yard.source("Roof")["state"].as_str()), (SCENE.into(), Some("trial")));

    let picture = yard.run("preview yard.toml --trial")["pictures"][0].take();
    let number = |value: &Value| value.as_f64().unwrap() / picture["voxel"].as_f64().unwrap();
    // A sheet midway between two layers of voxels reads as half a voxel away.
    assert!(
        (number(&picture["surface_error"]["largest"]) - 0.5).abs() < 0.01 && number(&picture["voxel_error"]) < 0.02
    );
    let sheet = image::open(yard.path(picture["file"].as_str().unwrap())).unwrap().into_rgb8();
    assert!([208, 608, 1008].iter().all(|&x| sheet[(x, 280)][0] > 120), "the roof is missing from a panel");

    yard.run("bake yard.toml --apply");
    let roof = yard.source("Roof");
    assert_eq!((roof["state"].as_str(), roof["field"]["tier"].as_u64()), (Some("baked"), Some(16)));
}

#[test]
fn cleaning_deletes_only_its_own_unused_bakes() {
    let yard = Yard::new();
    yard.run("bake yard.toml Roof");
    yard.write("other.toml", SCENE);
    yard.run("mark yard.toml Roof --tier 16");
    yard.run("bake yard.toml Roof");
    let stranger = format!("bakes/{}.0_0_0.ktx2", "a".repeat(64));
    yard.write(&stranger, "someone's notes");
    yard.run("bake yard.toml --out bakes/whole.ktx2 --resolution 16");
    assert_eq!(yard.run("clean bakes --delete")["unused"], json!([]));

    yard.write("other.toml", SCENE.replace("file", "flie"));
    yard.refuses("clean bakes --delete", "other.toml");
    yard.write("other.toml", "[package]\n");
    yard.write("build/main.obj", b"\x64\x86\x03\0.text\nv \xff\n");
    yard.refuses("clean bakes build --cache bakes --delete", "no scene or model");
    let unused = yard.run("clean bakes")["unused"].take();
    assert!(unused.as_array().unwrap().len() == 1 && yard.has(unused[0].as_str().unwrap()));
    yard.run("clean bakes --delete");
    assert!(!yard.has(unused[0].as_str().unwrap()) && yard.has(&stranger) && yard.has("bakes/whole.ktx2"));
    assert_eq!(yard.source("Roof")["state"], "baked");
}

#[test]
fn the_doctor_names_shelters_and_remedies() {
    let yard = Yard::new();
    yard.run("mark yard.toml /yard --tier 128");
    let report = yard.run("doctor yard.toml --at -3,1,0 --map map.png");
    assert_eq!(report["shelter"]["path"], "yard/Roof");
    assert!((report["map"]["wet_share"].as_f64().unwrap() - 0.8).abs() < 0.01 && yard.has("map.png"));
    assert!(yard.run("doctor yard.toml --at -3,0,0 --set rain.wind=[0,0,9]")["shelter"].is_null());

    let remedy = |line: &str, check: &str| {
        let findings = yard.run(line)["findings"].take();
        findings.as_array().unwrap().iter().find(|finding| finding["check"] == check).unwrap()["remedy"].to_string()
    };
    assert!(remedy("doctor yard.toml --set tiers.budget_mib=1", "tiers").contains("tiers.budget_mib"));
    yard.write("yard.toml", SCENE.replace("# from Blender", "\nscale = 100"));
    assert!(remedy("doctor yard.toml", "units").contains("scale = 0.01"));
    yard.refuses("doctor lost.glb", "lost.glb");
}

#[test]
fn names_stay_text() {
    let yard = Yard::new();
    yard.write("yard.obj", yard.read("yard.obj").replace("Roof", "../\"Roof\"\u{1b}[2J"));
    yard.run("mark yard.toml *Roof* --tier auto");
    let file = yard.run("preview yard.toml *Roof* --dry-run")["pictures"][0]["file"].take();
    assert!(file.as_str().unwrap().replace('\\', "/").starts_with("previews/____Roof"), "{file}");
    let shown =
        Command::new(env!("CARGO_BIN_EXE_pluvia")).current_dir(&yard.0).args(["mark", "yard.toml"]).output().unwrap();
    assert!(!shown.stdout.contains(&0x1b) && String::from_utf8_lossy(&shown.stdout).contains("tier = 32"));
}

#[test]
fn inline_tables_stay_inline_and_keep_their_comments() {
    let yard = Yard::new();
    let text = "version = 1\n# Marks\nmark = [\n  # Small\n  { nodes = 'Roof', tier = 16 }, # keep\n]\n\
        model = [{ file = 'yard.obj', stationary = true }]\n";
    yard.write("yard.toml", text);
    yard.run("mark yard.toml Awning --tier 64");
    yard.run("mark yard.toml /yard --unmark");
    let now = yard.read("yard.toml");
    assert_eq!(
        now.split('#').skip(1).map(|comment| &comment[..4]).collect::<Vec<_>>(),
        [" Mar", " Sma", " kee"],
        "{now}"
    );
    assert!(now.find("Awning") < now.find("model") && !now.contains("stationary"), "{now}");
}

#[test]
fn nested_matches_and_exclusions_choose_what_was_meant() {
    let yard = Yard::new();
    assert_eq!(yard.run("mark yard.toml * --tier auto --dry-run")["changes"].as_array().unwrap().len(), 1);
    for nodes in ["yard !Ground", "!Ground"] {
        assert_eq!(yard.run(&format!("bake yard.toml {nodes} --dry-run"))["baked"], 2);
    }
}

#[test]
fn scenes_of_one_name_keep_their_own_trials() {
    let yard = Yard::new();
    yard.write("night/yard.toml", SCENE.replace("'bakes'", "'../bakes'").replace("'yard", "'../yard"));
    yard.run("bake yard.toml Roof --trial --tier 16");
    yard.run("bake night/yard.toml Roof --trial --tier 32");
    yard.run("bake night/yard.toml --discard");
    assert_eq!(yard.run("bake yard.toml --apply")["fields"], 1);
}

#[test]
fn a_baked_cover_is_reported_once_it_is_stale() {
    let yard = Yard::new();
    let scene = SCENE.replace("# The end", "cover.file = 'yard.pcov'\n[[cover_volume]]\nposition = [0, 1, 4]");
    yard.write("yard.toml", &scene);
    yard.refuses("doctor yard.toml", "yard.pcov");
    assert_eq!(yard.run("bake-cover yard.toml")["spacing"], 0.25);
    let is_stale = || yard.run("doctor yard.toml").to_string().contains("is stale");
    assert!(!is_stale());
    for (old, new) in [("[0, 1, 4]", "[0, 1, 3]"), ("[0, 0, 0]", "[5, 0, 0]"), ("# from Blender", "\nscale = 2")] {
        yard.write("yard.toml", scene.replace(old, new));
        assert!(is_stale(), "{new}");
    }
    yard.write("yard.toml", scene.replace("position", "positon"));
    yard.refuses("overview yard.toml", "\"position\"");
    yard.write("yard.toml", &scene);
    let mut bytes = fs::read(yard.path("yard.pcov")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(yard.path("yard.pcov"), bytes).unwrap();
    yard.refuses("simulate yard.toml", "damaged");
}

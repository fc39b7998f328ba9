//! Drives the editor by input events alone, and looks at the file, the screen and the rain.

mod dragging;
mod manual;
mod user;
mod winter;

use std::fs;
use std::path::PathBuf;

use egui::{Key, Modifiers, vec2};
use glam::{DVec3, dvec3};
use pluvia::WetQuery;
use tempfile::TempDir;

use self::user::User;

/// Every effect that the tests look at is on, over little ground.
const LEAN: &str = "--quality low --size 1100x720 --set tiers.budget_mib=4 --set aquarium.resolution=32 --set drops.area=[4,4] \
    --set masks.resolution=256 --set masks.area=20 --set masks.far_area=20 --set cover.near_resolution=96 --set cover.near_distance=24 \
    --set cover.far_distance=0 --set cover.rays=1 --set cover.tiles_per_step=16 --set clouds.enabled=false --set flow.enabled=false";
const OUTSIDE: &str = "--camera 5,7,8 --look-at 0,1,0";
const INSIDE: &str = "--camera -1.5,1.6,1.7 --look-at 0.5,0.3,-0.5";
const UNDER_THE_HOLE: DVec3 = dvec3(0.75, 0.0, -0.75);
const ON_THE_ROOF: DVec3 = dvec3(-1.0, 3.0, 1.0);
const ON_THE_AWNING: DVec3 = dvec3(3.5, 2.0, 0.0);

/// A folder with `hut.obj`: a room 4 m wide and 3 m high with a square hole in its roof, and an awning beside it.
pub struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let level = |[x0, x1, z0, z1]: [f32; 4], y: f32| {
            format!("v {x0} {y} {z0}\nv {x0} {y} {z1}\nv {x1} {y} {z1}\nv {x1} {y} {z0}\nf -4 -3 -2 -1\n")
        };
        let wall = |[x0, z0, x1, z1]: [i32; 4]| {
            format!("v {x0} 0 {z0}\nv {x1} 0 {z1}\nv {x1} 3 {z1}\nv {x0} 3 {z0}\nf -4 -3 -2 -1\n")
        };
        let roof = [[-2.0, 0.5, -2.0, 2.0], [1.0, 2.0, -2.0, 2.0], [0.5, 1.0, -2.0, -1.0], [0.5, 1.0, -0.5, 2.0]];
        let parts = [
            ("Floor", "stone", level([-2.0, 5.0, -2.0, 2.0], 0.0)),
            ("Walls", "stone", [[-2, 2, 2, 2], [2, 2, 2, -2], [2, -2, -2, -2], [-2, -2, -2, 2]].map(wall).concat()),
            ("Roof", "slate", roof.map(|part| level(part, 3.0)).concat()),
            ("Awning", "canvas", level([2.0, 5.0, -1.5, 1.5], 2.0)),
        ];
        let folder = Self(TempDir::new().unwrap());
        let objects = parts.map(|(name, material, faces)| format!("o {name}\nusemtl {material}\n{faces}")).concat();
        fs::write(folder.path("hut.obj"), format!("mtllib hut.mtl\n{objects}")).unwrap();
        let materials =
            "newmtl stone\nKd 0.5 0.48 0.42\nnewmtl slate\nKd 0.15 0.17 0.2\nnewmtl canvas\nKd 0.5 0.1 0.08\n";
        fs::write(folder.path("hut.mtl"), materials).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self, name: &str, view: &str) -> User {
        User::open(&self.path(name), self.0.path(), &format!("{LEAN} {view}"))
    }

    /// Writes `yard.toml`, and opens it.
    fn open_yard(&self, text: &str) -> User {
        fs::write(self.path("yard.toml"), text).unwrap();
        self.open("yard.toml", OUTSIDE)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn fields_in(&self, name: &str) -> usize {
        pluvia_assets::FieldCache::new(self.path(name)).entries().len()
    }
}

/// The share of the rain that reaches the floor at a point, as the running weather has it.
fn exposure(user: &mut User, point: DVec3) -> f32 {
    let view = user.engine.view;
    (0..8).for_each(|_| user.step());
    user.engine.world.ask_wetness(view, &[WetQuery::new(point)]).unwrap();
    (0..4).for_each(|_| user.step());
    user.engine.world.take_wetness(view).unwrap().last().unwrap().exposure
}

#[test]
fn a_model_is_opened_marked_baked_saved_and_opened_again() {
    let folder = Folder::new();
    let mut user = folder.open("hut.obj", OUTSIDE);
    let before = user.look(1);
    user.click_at(user.in_view(ON_THE_ROOF));
    user.holding(Modifiers::COMMAND, |user| user.click_at(user.in_view(ON_THE_AWNING)));
    user.wait_for("Marks of 2 nodes");
    let is_orange = |pixel: &&image::Rgba<u8>| pixel[0] > 200 && (120..190).contains(&pixel[1]) && pixel[2] < 90;
    assert!(
        user.look(1).pixels().filter(is_orange).count() > before.pixels().filter(is_orange).count() + 500,
        "the outline"
    );

    user.choose("tier", "32");
    user.click("Awning");
    assert!(exposure(&mut user, ON_THE_AWNING.with_y(0.0)) < 0.1);
    user.choose("role", "ignored");
    user.wait_for("would have no geometry");
    user.choose("tier", "not set");
    user.choose("role", "ignored");
    assert!(exposure(&mut user, ON_THE_AWNING.with_y(0.0)) > 0.9, "the rain changes at once");

    user.click("Baker");
    user.click("Bake all that is stale");
    user.wait_for("Baked ");
    user.click("Overview");
    user.wait_until("three baked sources", |user| {
        user.sees("3 of 3 rows") && user.sees("baked") && !user.sees("not-baked")
    });

    user.press(Modifiers::COMMAND, Key::Z);
    assert!(!user.text().contains("ignored") && exposure(&mut user, ON_THE_AWNING.with_y(0.0)) < 0.1);
    user.click("Redo");
    user.click("Undo");
    assert!(!folder.path("hut.toml").exists());
    user.press(Modifiers::COMMAND, Key::S);
    let saved = folder.read("hut.toml");
    assert!(saved == user.text() && saved.contains("tier = 32") && !user.sees("hut.toml *"));
    drop(user);

    let mut user = folder.open("hut.obj", OUTSIDE);
    assert!(user.text() == saved && user.sees("tier = 32"));
    user.click("Overview");
    user.click("Filter by path");
    user.write("roof");
    user.wait_until("the roof's bake", |user| {
        user.sees("1 of 4 rows") && user.sees("baked") && !user.sees("not-baked")
    });
    let eye = user.editor.eye().position;
    user.click("hut/Roof");
    (0..8).for_each(|_| user.step());
    assert!(
        user.in_view(dvec3(0.0, 3.0, 0.0)).distance(user.editor.view.rect.unwrap().center()) < 5.0
            && user.editor.eye().position != eye
    );
}

#[test]
fn a_gap_in_a_roof_is_found_and_closed() {
    let folder = Folder::new();
    let mut user = folder.open("hut.obj", INSIDE);
    user.wait_for("rain comes indoors through a gap");
    user.click_at(user.in_view(dvec3(-0.3, 0.0, -0.3)));
    user.wait_for("is sheltered by \"hut/Roof\"");
    assert!(exposure(&mut user, UNDER_THE_HOLE) > 0.3);
    user.click_at(user.in_view(UNDER_THE_HOLE));
    user.wait_for("gets rain through a gap");
    user.click_until("Close the gap", |user| user.text().contains("[[cover_volume]]"));
    user.wait_for("is sheltered by \"cover_volume 1\"");
    user.wait_for("no gap was found");
    assert!(exposure(&mut user, UNDER_THE_HOLE) < 0.01);

    user.click("Place");
    user.click("hut");
    let x = user.beside("position");
    user.drag(x, vec2(80.0, 0.0));
    let moved = user.engine.level.scene.nodes[0].world_from_model.translation;
    assert!(
        moved.x > 0.9 && exposure(&mut user, UNDER_THE_HOLE + moved) < 0.01,
        "the patch goes with the hut, to {moved}"
    );
}

#[test]
fn things_are_placed_and_keyed_and_the_files_own_text_is_kept() {
    let folder = Folder::new();
    let own = "# The yard.\r\nversion = 1\r\n\r\n[weather] # mild\r\nRain.Intensity = 5 # mm/h\r\n\r\n[[model]]\r\nfile = 'hut.obj'\r\n";
    let mut user = folder.open_yard(own);
    user.click("Place");
    user.click_at(user.in_view(ON_THE_ROOF));
    // The gizmo's upward arrow.
    user.drag(user.in_view(DVec3::ZERO) - vec2(0.0, 50.0), vec2(0.0, -40.0));
    let lifted = user.engine.level.scene.nodes[0].world_from_model.translation;
    assert!(
        lifted.y > 0.3 && lifted.with_y(0.0).length() < 1e-3 && user.text().contains("position = [0, "),
        "{}",
        user.text()
    );
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), own, "a drag is one step");

    for kind in ["Fog bank", "Drain", "Weather zone", "Cover volume"] {
        user.click("Add");
        user.click(kind);
    }
    user.press(Modifiers::NONE, Key::Delete);
    assert!(
        ["[[fog_bank]]", "[[drain]]", "[[zone]]"].iter().all(|table| user.text().contains(table))
            && !user.text().contains("cover")
    );
    user.click("Weather zone 1");
    user.click("Delete");

    user.click("Add a key");
    user.choose("preset", "drizzle");
    user.click("40 s");
    user.click("Add a key");
    user.choose("preset", "storm");
    let intensity = |user: &mut User, time| {
        user.click(time);
        user.step();
        user.engine.world.weather_of(user.engine.view).unwrap().rain.intensity
    };
    let [early, middle, late] = ["0 s", "20 s", "50 s"].map(|time| intensity(&mut user, time));
    assert!(early < 0.2 * late && (middle / late - 0.5).abs() < 0.1, "{early} {middle} {late}");
    user.click("Play");
    let before = user.engine.world.timeline();
    user.step();
    assert!(user.engine.world.timeline() > before);

    user.click("Save");
    assert!(folder.read("yard.toml").starts_with(own) && !folder.read("yard.toml").replace("\r\n", "").contains('\n'));
    (0..12).for_each(|_| user.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(user.text(), own);
}

#[test]
fn a_tier_is_tried_and_previewed_and_what_it_leaves_is_cleaned() {
    let folder = Folder::new();
    fs::create_dir(folder.path("bakes")).unwrap();
    let own = "version = 1\nbakes = 'bakes'\nmodel = [{ file = 'hut.obj' }]\n\n[[mark]]\nnodes = 'Roof'\ntier = 16\n";
    let mut user = folder.open_yard(own);
    user.click("Roof");
    user.click("Baker");
    user.click("Bake the selection");
    user.wait_for("Baked 1 field");
    user.click("Try it on the selection");
    user.wait_for("largest error");
    assert!(user.sees("8.00 KiB") && user.sees("512.00 KiB") && user.text() == own);

    user.click("Preview");
    // The controls move down when this appears, and a click at that moment would miss.
    user.wait_for("hut/Roof (baked)");
    user.click("as the Baker's trial has it");
    user.wait_for("hut/Roof (trial)");
    let (picture, roof) = (user.look(1), user.in_view(ON_THE_ROOF));
    let [red, green, ..] = picture[(roof.x as u32, roof.y as u32)].0;
    assert!(green > red + 30, "the field's surface lies over the roof");

    user.click("Baker");
    user.click_until("Apply", |user| user.text().contains("tier = 64"));
    user.wait_for("The trial is applied");
    user.click("Save");
    user.click("Cleaner");
    let before = folder.fields_in("bakes");
    user.click("Find unused bakes");
    user.wait_for("Delete 1 file");
    let button = user.beside("Find unused bakes");
    user.click_at(button);
    assert_eq!(folder.fields_in("bakes"), before - 1);
    user.click("Undo");
    assert_eq!(folder.fields_in("bakes"), before);
    user.click("Unmark 1 source");
    assert!(!user.text().contains("tier"));
}

#[test]
fn a_material_is_marked_and_the_work_outlives_a_crash_and_a_change_on_disk() {
    let folder = Folder::new();
    let own = "version = 1\n\n[weather]\nrain.intensity = 5\n\n[[model]]\nfile = 'hut.obj'\n";
    let mut user = folder.open_yard(own);
    user.click("Materials");
    user.click_at(user.in_view(ON_THE_AWNING));
    user.choose("blocks_rain", "false");
    user.wait_until("the models", |user| user.editor.work.is_editable());
    assert!(user.text().contains("materials = [\"canvas\"]") && exposure(&mut user, ON_THE_AWNING.with_y(0.0)) > 0.9);
    drop(user);

    let mut user = folder.open("yard.toml", OUTSIDE);
    assert!(
        user.sees("Your unsaved work is back") && user.text().contains("canvas") && folder.read("yard.toml") == own
    );
    fs::write(folder.path("yard.toml"), own.replace("= 5", "= 50")).unwrap();
    user.wait_for("has changed on disk");
    assert!(user.text().contains("canvas") && user.engine.world.settings().rain.intensity == 50.0);
    assert!(user.editor.ask_to_close());
    user.click("Save and close");
    assert!(user.editor.is_closed() && folder.read("yard.toml") == user.text());
}

#[test]
fn a_model_that_will_not_load_is_taken_back_and_locks_nobody_out() {
    let folder = Folder::new();
    fs::write(folder.path("junk.obj"), "").unwrap();
    fs::write(folder.path("shed.obj"), folder.read("hut.obj")).unwrap();
    let mut user = folder.open("hut.obj", OUTSIDE);
    let bare = user.text().to_owned();
    let add = |user: &mut User, name| {
        super::things::add(
            &mut user.editor.work,
            &mut user.engine,
            &user.editor.camera,
            "model",
            Some(&folder.path(name)),
        );
        user.wait_until("the load", |user| user.editor.work.loading.is_none());
    };
    add(&mut user, "junk.obj");
    assert!(user.text() == bare && user.sees("has no triangles") && user.editor.work.is_editable());
    add(&mut user, "shed.obj");
    drop(user);

    fs::rename(folder.path("shed.obj"), folder.path("aside")).unwrap();
    let mut user = folder.open("hut.obj", OUTSIDE);
    user.wait_for("Undo the change, or mend the file");
    fs::rename(folder.path("aside"), folder.path("shed.obj")).unwrap();
    user.wait_until("both models", |user| user.editor.work.is_editable() && user.engine.level.own_nodes() == 8);
}

#[test]
fn a_long_bake_shows_its_progress_and_is_cancelled() {
    let folder = Folder::new();
    fs::create_dir(folder.path("bakes")).unwrap();
    let own = "version = 1\nbakes = 'bakes'\n[[model]]\nfile = 'hut.obj'\nscale = 15\n";
    let mut user = folder.open_yard(own);
    user.click("Baker");
    user.click("Bake all that is stale");
    user.wait_until("a first field", |user| {
        user.editor.work.bakes.job.as_ref().is_some_and(|job| job.bar.position() > 0)
    });
    let all = user.editor.work.bakes.job.as_ref().and_then(|job| job.bar.length()).unwrap();
    assert!(user.sees(&format!("/{all}")));
    user.click("Cancel");
    user.wait_for("Cancelled");
    assert!((1..all as usize).contains(&folder.fields_in("bakes")));
    user.click("Overview");
    user.wait_for("partial");
}

//! Snow in the editor: presets and keys show theirs at once, and heaters and fans act where they are put.

use std::fs;

use egui::{Key, Modifiers, vec2};
use glam::{DVec3, Vec3};
use pluvia::WetQuery;

use super::user::User;
use super::{Folder, ON_THE_ROOF};

const YARD: &str =
    "version = 1\n[[model]]\nfile = 'hut.obj'\n[weather]\nwind.resolution = 16\nweather.temperature = 20\n";

/// The snow's depth and the wind at a point.
fn weather_at(user: &mut User, point: DVec3) -> (f32, Vec3) {
    let view = user.engine.view;
    user.step();
    user.engine.world.ask_wetness(view, &[WetQuery::new(point)]).unwrap();
    user.engine.world.ask_wind(view, &[point]).unwrap();
    user.step();
    let world = &mut user.engine.world;
    (world.take_wetness(view).unwrap()[0].snow_depth, world.take_wind(view).unwrap()[0].velocity)
}

fn snow_at(user: &mut User, point: DVec3) -> f32 {
    weather_at(user, point).0
}

/// The Timeline has a track called Weather too, so the panel's tab is found by its neighbour.
fn choose_preset(user: &mut User, name: &str) {
    let tab = user.beside("Place");
    user.click_at(tab);
    user.choose("preset", name);
}

#[test]
fn presets_heaters_and_fans_show_at_once() {
    let folder = Folder::new();
    fs::write(folder.path("yard.toml"), YARD).unwrap();
    // New things go in the middle of the view.
    let mut user = folder.open("yard.toml", "--camera 4,9,7 --look-at -1,3,1");
    assert_eq!(snow_at(&mut user, ON_THE_ROOF), 0.0);
    choose_preset(&mut user, "snow");
    assert!(snow_at(&mut user, ON_THE_ROOF) > 0.04, "{}", user.text());

    user.click("Place");
    user.click("Add");
    user.click("Heater");
    assert!(snow_at(&mut user, ON_THE_ROOF) < 0.01 && !user.sees("rotation"));
    let x = user.beside("position");
    user.drag(x, vec2(-250.0, 0.0));
    assert!(snow_at(&mut user, ON_THE_ROOF) > 0.04, "{}", user.text());

    user.click("Add");
    user.click("Fan");
    let above = ON_THE_ROOF + DVec3::Y;
    assert!(weather_at(&mut user, above).1.y > 5.0);
    user.click("Save");
    assert!(["[[heater]]", "[[fan]]"].iter().all(|table| folder.read("yard.toml").contains(table)));
    user.press(Modifiers::NONE, Key::Delete);
    assert!(weather_at(&mut user, above).1.y < 2.0 && !user.text().contains("fan"));

    choose_preset(&mut user, "steady");
    assert_eq!(snow_at(&mut user, ON_THE_ROOF), 0.0);
}

#[test]
fn the_snow_follows_the_playhead_through_keys_of_temperature() {
    let folder = Folder::new();
    let keys = "[[key]]\ntime = 10\nweather.temperature = 10\n[[key]]\ntime = 30\nweather.temperature = -5\n";
    let mut user = folder.open_yard(&format!("{YARD}{keys}"));
    let [mild, cold, again] = ["0 s", "40 s", "10 s"].map(|time| {
        user.click(time);
        snow_at(&mut user, ON_THE_ROOF)
    });
    assert!(mild == 0.0 && cold > 0.04 && again == 0.0, "{mild} {cold} {again}");
}

//! A preset over settings that are already made.

use pluvia::Settings;
use pluvia_assets::Scene;

use crate::yard::{SCENE, Yard};

#[test]
fn a_preset_in_a_file_leaves_a_hosts_effects_off() {
    let (yard, mut expected) = (Yard::new(), Settings::preset("storm").unwrap());
    yard.write("storm.toml", "preset = 'storm'");
    yard.write("yard.toml", SCENE.replace("rain.wind = [0, 0, 0]", "preset = 'storm'"));
    let mut read = [Settings::default(), Settings::default()];
    for settings in read.iter_mut().chain([&mut expected]) {
        (settings.sky.enabled, settings.clouds.enabled, settings.fog.enabled) = (false, false, false);
    }
    read[0].merge_file(yard.path("storm.toml")).unwrap();
    read[1].merge_scene(&Scene::load(yard.path("yard.toml")).unwrap()).unwrap();
    assert_eq!(read, [expected.clone(), expected]);
}

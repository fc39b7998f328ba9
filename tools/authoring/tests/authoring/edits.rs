use glam::dvec3;
use pluvia::Settings;
use pluvia_assets::{Marks, NodePaths, Scene};
use pluvia_authoring::edit::{Placement, SceneEdit, TableAt};

use crate::Folder;

fn open(folder: &Folder, text: &str) -> (SceneEdit, Scene) {
    let edit =
        SceneEdit::of_text(&folder.path("yard.toml"), format!("version = 1\nmodel = [{{ file = 'hut.obj' }}]\n{text}"))
            .unwrap();
    let scene = Scene::geometry_of(edit.file().unwrap()).unwrap();
    (edit, scene)
}

#[test]
fn a_setting_is_changed_where_it_stands_however_that_is_written() {
    let folder = Folder::plain();
    for text in [
        "",
        "[weather]\nrain.intensity = 1 # c",
        "[Weather.Rain]\nINTENSITY = 1 # c",
        "[weather]\n'rain.intensity' = 1 # c",
        "weather = { rain = { intensity = 1 } } # c",
        "weather.rain.intensity = 1 # c",
        "[weather.fog]\ndensity = 0.5 # c",
    ] {
        let (mut edit, _) = open(&folder, text);
        edit.set(TableAt::Weather, "rain.intensity", 9).unwrap();
        edit.set(TableAt::Weather, "sky.haze", 2).unwrap();
        let (mut settings, written) = (Settings::default(), edit.text());
        settings.merge_scene(&Scene::geometry_of(edit.file().expect(&written)).unwrap()).unwrap();
        assert!(
            (settings.rain.intensity, settings.sky.haze) == (9.0, 2.0)
                && written.contains("# c") == text.contains("# c"),
            "{written}"
        );
        assert_eq!(written.to_lowercase().matches("intensity").count(), 1, "{written}");
    }
}

#[test]
fn tables_are_added_copied_and_deleted_in_either_form() {
    let folder = Folder::plain();
    for text in [
        "[[volume]] # c\nfile = 'a'\n[volume.material]\ndensity = 2\n[[drain]]\n",
        "volume = [{ file = 'a', material.density = 2 }] # c\n",
    ] {
        let (mut edit, _) = open(&folder, text);
        for start in [3, 4] {
            let clip = edit.add_clip(0).unwrap();
            edit.set(clip, "start", start).unwrap();
        }
        let copy = edit.duplicate("volume", 0).unwrap();
        let placement =
            Placement { position: dvec3(1.0, 2.5, -3.0), rotation: dvec3(0.0, 30.0, 0.0), ..Placement::IDENTITY };
        edit.place(copy, placement).unwrap();
        edit.delete(TableAt::Clip(0, 0));

        let (written, mut read) = (edit.text(), SceneEdit::of_text(&folder.path("yard.toml"), edit.text()).unwrap());
        let starts =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(volume, clip)| read.numbers(TableAt::Clip(volume, clip), "start"));
        assert_eq!(starts, [Some(vec![4.0]), None, Some(vec![3.0]), Some(vec![4.0])], "{written}");
        assert!(
            read.placement(copy) == placement && read.numbers(copy, "material.density") == Some(vec![2.0]),
            "{written}"
        );
        assert!(written.matches("# c").count() == 1 && !written.contains("scale"), "{written}");
    }
}

#[test]
fn one_mark_comes_off_one_node_of_a_shared_rule() {
    let folder = Folder::plain();
    let (mut edit, mut scene) = open(&folder, "[[mark]]\nnodes = ['A', 'B']\nstationary = true\ngets_wet = false\n");
    let [a, b] = ["A", "B"].map(|name| NodePaths::new(&scene.tree).find(name)[0]);
    edit.reset(&mut scene, &[a], "stationary").unwrap();
    let marks = [a, b].map(|branch| (scene.tree[branch].marks.stationary, scene.tree[branch].marks.gets_wet));
    assert_eq!(marks, [(None, Some(false)), (Some(true), Some(false))], "{}", edit.text());
}

#[test]
fn a_material_leaves_a_shared_rule_with_its_other_marks() {
    let folder = Folder::plain();
    let (mut edit, _) = open(&folder, "[[mark]]\nmaterials = ['Oak', 'Tin']\nstationary = true\ngets_wet = false\n");
    edit.unmark_material("oak", &["stationary"]).unwrap();
    let marks = ["Oak", "Tin"].map(|name| edit.marks_of_material(name)).map(|marks| (marks.stationary, marks.gets_wet));
    assert_eq!(marks, [(None, Some(false)), (Some(true), Some(false))], "{}", edit.text());
    edit.unmark_material("Oak", &Marks::KEYS).unwrap();
    assert!(!edit.text().to_lowercase().contains("oak"), "{}", edit.text());
}

#[test]
fn a_copy_of_a_model_keeps_its_marks_when_the_first_is_deleted() {
    let folder = Folder::plain();
    let (mut copied, _) = open(&folder, "[[mark]]\nnodes = '/hut 2/A'\ntier = 32");
    copied.duplicate("model", 0).unwrap();
    let typed = "version = 1\n# Huts\n[[model]]\nfile = 'hut.obj'\n[[model]]\nfile = 'hut.obj'\n[[mark]]\nnodes = 'hut#2/A'\ntier = 32";
    for mut edit in [copied, SceneEdit::of_text(&folder.path("yard.toml"), typed.into()).unwrap()] {
        let has_heading = edit.text().contains("# Huts");
        edit.pin_namesakes(&Scene::geometry_of(edit.file().unwrap()).unwrap(), 0).unwrap();
        edit.delete(TableAt::Listed("model", 0));
        let scene = Scene::geometry_of(edit.file().unwrap()).unwrap();
        assert!(scene.warnings.is_empty() && scene.tree[1].marks.tier == Some(32), "{}", edit.text());
        assert_eq!(edit.text().contains("# Huts"), has_heading);
    }
}

#[test]
fn a_node_with_a_wildcard_in_its_name_is_marked_alone() {
    let square = vec![[glam::DVec3::ZERO, glam::DVec3::Z, glam::DVec3::ONE, glam::DVec3::X]];
    let folder = Folder::with(&["Part?", "Part*", "Part1"].map(|name| (name, square.clone())));
    let paths = NodePaths::new(&open(&folder, "").1.tree);
    (1..4).for_each(|branch| assert_eq!(paths.find(&pluvia_authoring::tree::whole_path(&paths, branch)), [branch]));
    assert_eq!(paths.find("Part?").len(), 3);
}

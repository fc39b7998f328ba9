use std::fs;

use pluvia_assets::Scene;
use pluvia_authoring::document::Document;

use crate::Folder;

const SAVED: &str = "version = 1\n\n[weather]\nrain.intensity = 5\n\n[[model]]\nfile = 'hut.obj'\n";

impl Folder {
    fn open(&self, name: &str) -> Document {
        Document::open(&self.path(name), Some(&self.path("unsaved"))).unwrap()
    }

    fn edited(intensity: &str) -> (Self, Document) {
        let folder = Self::plain();
        folder.write("yard.toml", SAVED);
        let mut document = folder.open("yard.toml");
        document.change("rain", SAVED.replace('5', intensity), false).unwrap();
        (folder, document)
    }
}

#[test]
fn when_both_change_one_line_neither_text_is_lost() {
    let (folder, mut document) = Folder::edited("6");
    folder.write("yard.toml", &SAVED.replace('5', "7"));
    assert!(document.save().is_err() && document.has_conflict());
    drop(document);

    let mut document = folder.open("yard.toml");
    assert!(document.has_conflict() && document.text().contains('6'));
    document.resolve(true).unwrap();
    document.save().unwrap();
    assert!(fs::read_to_string(folder.path("yard.toml")).unwrap().contains('6'));
    document.undo().unwrap();
    assert!(document.text().contains('7') && document.is_unsaved());
}

#[test]
fn two_editors_of_one_file_each_keep_their_work() {
    let (folder, first) = Folder::edited("6");
    let mut second = folder.open("yard.toml");
    assert_eq!(second.text(), SAVED);
    second.change("rain", SAVED.replace('5', "7"), false).unwrap();
    drop((first, second));
    let both = [folder.open("yard.toml"), folder.open("yard.toml")];
    assert!(both[0].text().contains('6') && both[1].text().contains('7'));
    both.iter().for_each(Document::discard);
    drop(both);
    assert!(!folder.open("yard.toml").is_unsaved());
}

#[test]
fn a_file_that_is_deleted_is_unsaved_work() {
    let (folder, mut document) = Folder::edited("5");
    fs::remove_file(folder.path("yard.toml")).unwrap();
    assert!(document.follow_disk().unwrap() && document.is_unsaved());
    drop(document);
    assert_eq!(folder.open("yard.toml").text(), SAVED);
}

#[test]
fn a_scene_that_is_saved_elsewhere_still_finds_its_model_even_after_an_undo() {
    let (folder, mut document) = Folder::edited("6");
    fs::create_dir(folder.path("deep")).unwrap();
    document.save_as(&folder.path("deep/other.toml")).unwrap();
    assert_eq!(Scene::load(folder.path("deep/other.toml")).unwrap().nodes.len(), 2);
    document.undo().unwrap();
    assert!(document.text().contains("= 5") && document.text().contains("../hut.obj"));
    assert!(!folder.open("yard.toml").is_unsaved());
}

#[test]
fn a_model_takes_no_other_files_name() {
    let folder = Folder::plain();
    folder.write("hut.toml", "[package]");
    let mut document = folder.open("hut.obj");
    assert!(document.path().ends_with("hut-2.toml") && !document.is_unsaved());
    document.change("comment", format!("{}# mine\n", document.text()), false).unwrap();
    document.save().unwrap();
    drop(document);
    assert!(folder.open("hut.obj").text().ends_with("# mine\n"));
}

#[test]
fn deleted_files_go_only_when_the_document_closes() {
    let (folder, mut document) = Folder::edited("5");
    ["kept", "gone"].into_iter().for_each(|name| folder.write(name, ""));
    let files = || fs::read_dir(folder.0.path()).unwrap().count();
    let before = files();
    ["gone", "kept"].into_iter().for_each(|name| document.delete_files("clean", vec![folder.path(name)]).unwrap());
    document.undo().unwrap();
    assert!(folder.path("kept").exists() && !folder.path("gone").exists() && files() == before);
    drop(document);
    assert!(folder.path("kept").exists() && files() == before - 1);
}

#[test]
fn tables_that_both_add_at_the_end_are_both_kept() {
    let (folder, mut document) = Folder::edited("6");
    let rule = |node| format!("\n[[mark]]\nnodes = '{node}'\nstationary = true\n");
    document.change("mark", format!("{}{}", document.text(), rule('A')), false).unwrap();
    folder.write("yard.toml", &format!("{SAVED}{}", rule('B')));
    document.save().unwrap();
    assert_eq!(document.text(), SAVED.replace('5', "6") + &rule('A') + &rule('B'));
}

#[test]
fn a_models_scene_file_with_a_typo_is_not_passed_over() {
    let folder = Folder::plain();
    folder.write("hut.toml", &format!("{SAVED}[[mark"));
    assert!(folder.open("hut.obj").path().ends_with("hut.toml"));
}

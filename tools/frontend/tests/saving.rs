//! Saving settings, as the inspector does.

use std::fs;
use std::path::Path;

use pluvia::Settings;
use pluvia_frontend::{Outputs, SettingsFiles};

#[test]
fn a_save_replaces_only_what_was_opened_or_saved_and_has_not_changed() {
    let folder = tempfile::tempdir().unwrap();
    let [opened, stranger, fresh] = ["opened.toml", "weather.toml", "fresh"].map(|name| folder.path().join(name));
    [&opened, &stranger].iter().for_each(|file| fs::write(file, "# Mine\n").unwrap());
    let (mut files, mut outputs) = (SettingsFiles::new(Some(&opened)), Outputs::default());
    outputs.spare(&opened).unwrap();
    let mut save = |path: &Path| files.save(path, &Settings::default(), &outputs).map_err(|why| why.to_string());

    assert!(save(&stranger).unwrap_err().contains("weather.toml exists"));
    for file in [&opened, &opened, &fresh, &fresh] {
        save(file).unwrap();
        assert_eq!(fs::read_to_string(file).unwrap(), Settings::default().to_toml());
    }
    fs::write(&opened, "# Mine\n").unwrap();
    assert!(save(&opened).unwrap_err().contains("has changed"));
    assert_eq!([opened, stranger].map(|file| fs::read_to_string(file).unwrap()), ["# Mine\n"; 2]);
}

#[test]
fn a_folder_is_claimed_while_another_run_creates_it() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("bakes");
    std::thread::scope(|scope| {
        let other_run = scope.spawn(|| {
            for _ in 0..3000 {
                // On Windows, a deleted folder keeps its name for as long as the claim is looking at it.
                if fs::create_dir(&folder).is_ok() {
                    fs::remove_dir(&folder).unwrap();
                }
            }
        });
        while !other_run.is_finished() {
            Outputs::default().claim_folder(&folder).unwrap();
        }
    });
    fs::write(&folder, "").unwrap();
    assert!(Outputs::default().claim_folder(&folder).is_err());
}

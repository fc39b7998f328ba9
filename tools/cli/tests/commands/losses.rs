//! No command replaces what it reads or what may not be written, or leaves a draft when it is asked to stop.

use std::fs;
// On Windows, only an administrator or a developer may make a symbolic link.
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::yard::{SCENE, Yard};

fn textured() -> Yard {
    let yard = Yard::new();
    yard.write("yard.obj", format!("mtllib yard.mtl\nusemtl Tiles\n{}", yard.read("yard.obj")));
    yard.write("yard.mtl", "newmtl Tiles\nmap_Kd tiles.png\n");
    for name in ["tiles.png", "streak.png"] {
        image::RgbImage::new(2, 2).save(yard.path(name)).unwrap();
    }
    yard
}

#[test]
fn an_input_is_spared_under_any_name() {
    let yard = textured();
    fs::hard_link(yard.path("tiles.png"), yard.path("twin.png")).unwrap();
    for name in ["tiles.png", "./tiles.png", "nowhere/../tiles.png", "twin.png"] {
        yard.refuses(&format!("doctor yard.toml --map {name}"), "an input");
    }
    for (extension, line) in [("csv", "simulate --paths"), ("ktx2", "bake --out"), ("pcov", "bake-cover --out")] {
        fs::hard_link(yard.path("yard.mtl"), yard.path(&format!("twin.{extension}"))).unwrap();
        yard.refuses(&format!("{line} twin.{extension} yard.toml"), "yard.mtl, an input");
    }

    yard.refuses("doctor yard.toml --map streak.png --set drops.texture=streak.png", "an input");
    yard.write("yard.toml", SCENE.replace("# The end", "drops.texture = 'streak.png'"));
    yard.refuses("doctor yard.toml --map streak.png --set drops.texture=tiles.png", "an input");
}

#[test]
#[cfg(any(windows, target_vendor = "apple"))]
fn an_input_is_spared_in_any_letter_case() {
    let yard = textured();
    yard.refuses("doctor yard.toml --map TILES.png", "tiles.png, an input");
    fs::remove_file(yard.path("tiles.png")).unwrap();
    yard.refuses("doctor yard.toml --map TILES.png", "tiles.png, an input");
}

#[test]
#[cfg(unix)]
fn an_input_is_spared_through_a_link() {
    let yard = textured();
    symlink("tiles.png", yard.path("link.png")).unwrap();
    symlink(".", yard.path("here")).unwrap();
    for name in ["here/tiles.png", "link.png"] {
        yard.refuses(&format!("doctor yard.toml --map {name}"), "an input");
    }
    fs::remove_file(yard.path("tiles.png")).unwrap();
    yard.refuses("doctor yard.toml --map link.png", "tiles.png, an input");
}

#[test]
#[cfg(unix)]
fn a_link_does_not_disguise_a_file_of_another_kind() {
    let yard = Yard::new();
    yard.write("notes.txt", "mine");
    symlink("notes.txt", yard.path("map.png")).unwrap();
    yard.refuses("doctor yard.toml --map map.png", "not a .png file");
}

#[test]
fn a_preview_replaces_only_a_preview() {
    let yard = textured();
    yard.run("bake yard.toml --resolution 16 --out streak.ktx2");
    yard.refuses("preview streak.ktx2 --out .", "streak.png is not a preview");
    for _ in 0..2 {
        yard.run("preview streak.ktx2");
    }
}

#[test]
fn a_read_only_file_is_refused_before_anything_changes() {
    let yard = Yard::stored();
    for name in ["yard.toml", "crate.ktx2", "yard.pcov", "puff.pvol"] {
        let mut permissions = yard.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(yard.path(name), permissions).unwrap();
    }
    for line in [
        "mark yard.toml Roof --tier 32",
        "mark yard.toml Roof --tier 32 --dry-run",
        "clean sources yard.toml",
        "bake yard.toml --apply",
        "bake crate.obj --out crate.ktx2",
        "bake-cover yard.toml",
        "volume set puff.pvol --fps 60",
        "volume convert ramps.vdb --out puff.pvol",
    ] {
        yard.refuses(line, "it is read-only");
    }
}

#[test]
#[cfg(unix)]
fn an_edited_file_keeps_its_owner_its_mode_and_the_links_to_it() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let yard = Yard::new();
    symlink("yard.toml", yard.path("link.toml")).unwrap();
    fs::set_permissions(yard.path("yard.toml"), fs::Permissions::from_mode(0o640)).unwrap();
    // It changes hands only where the tests run as root, as they do in a container.
    chown(yard.path("yard.toml"), Some(4321), Some(8765)).ok();
    let standing = || yard.path("yard.toml").metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = standing();
    yard.run("mark link.toml Roof --tier 32");
    assert!(yard.read("yard.toml").contains("tier = 32") && yard.path("link.toml").is_symlink());
    assert_eq!(standing(), before);
}

#[test]
#[cfg(unix)]
fn a_command_that_is_asked_to_stop_leaves_no_draft() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    let yard = Yard::new();
    yard.write("paths.csv", "an earlier result");
    let hidden = || fs::read_dir(&yard.0).unwrap().flatten().any(|file| file.file_name().as_encoded_bytes()[0] == b'.');
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let mut command = yard.command("simulate yard.toml --seconds 86400 --paths paths.csv");
        let mut running = command.stdout(Stdio::null()).spawn().unwrap();
        while !hidden() && running.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        let kill = format!("kill -{name} {}", running.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(running.wait().unwrap().signal(), Some(number));
        assert!(!hidden() && yard.read("paths.csv") == "an earlier result");
    }
}

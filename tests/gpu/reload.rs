//! A saved shader takes over while the weather runs, and a broken one does not.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use glam::DVec3;
use pluvia_gpu::Device;
use pluvia_shaders::Reloader;

use crate::picture::Shot;
use crate::rig::{Rig, assert_near};
use crate::{Lacks, devices};

crate::tests![an_edit_is_reloaded_and_an_error_keeps_the_old_shader];

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = to.join(entry.file_name());
        if entry.path().is_dir() { copy(&entry.path(), &to) } else { _ = fs::copy(entry.path(), to).unwrap() }
    }
}

fn an_edit_is_reloaded_and_an_error_keeps_the_old_shader(_: &Device) -> Result<(), Lacks> {
    let compiler = std::env::var_os("PLUVIA_SHADERC").ok_or(Lacks("PLUVIA_SHADERC, the shader compiler's path"))?;
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("shaders");
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders"), &root);
    // The new shader stays with the device, so no other test may have it.
    let device = devices::open().unwrap();
    let (mut rig, shot) = (Rig::new(&device, ""), Shot::new(DVec3::Z, DVec3::ZERO));
    rig.step(0.02);
    let before = shot.take(&mut rig).brightness();

    let mut reloader = Reloader::new(&root, Command::new(compiler));
    let (file, draft) = (root.join("render/particles/tile.glsl"), folder.path().join("draft"));
    let text = fs::read_to_string(&file).unwrap();
    let mut save = |light: &str| {
        fs::write(&draft, text.replace("* daylight.unit", light)).and_then(|()| fs::rename(&draft, &file)).unwrap();
        let polls = (0..1200).inspect(|_| std::thread::sleep(Duration::from_millis(100)));
        polls.filter_map(|_| reloader.poll(&device)).next().unwrap()
    };
    assert_eq!(
        save("* daylight.unit * 2.0"),
        Ok(["raster", "raster_behind", "raster_crowns"].map(|name| format!("render/particles/{name}")).into())
    );
    assert_near("the new shader's light", shot.take(&mut rig).brightness(), 2.0 * before, 0.01);

    let line = 1 + text.lines().position(|line| line.contains("* daylight.unit")).unwrap();
    assert!(save("* moonlight").unwrap_err().contains(&format!("render/particles/tile.glsl:{line}:")));
    assert_near("the light after an error", shot.take(&mut rig).brightness(), 2.0 * before, 0.01);
    Ok(())
}

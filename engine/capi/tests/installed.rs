//! C programs build and run against an installed tree that has been moved.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

use pluvia::glam::{DAffine3, DVec3, IVec3};
use pluvia_assets::volume::{Frame, Header, Quality, Role, Voxels, Writer};
use pluvia_assets::{Field, Mesh};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs a command that must succeed, and returns all that it printed.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {}: {text}", output.status);
    text
}

/// One frame of smoke and flame, in a cube of 1.6 m.
fn write_fire(path: &Path) {
    let (mut header, mut grids) = (Header::new(24.0), <[Voxels; 3]>::default());
    for (role, grid) in [Role::Density, Role::Flame].into_iter().zip(&mut grids) {
        header = header.with_grid(role, role.name(), DAffine3::from_scale(DVec3::splat(0.1)));
        (0..16 * 16 * 16).for_each(|index| grid.set(IVec3::new(index, index >> 4, index >> 8) & 15, 1.0));
    }
    let mut writer = Writer::new(fs::File::create(path).unwrap(), header, Quality::Draft).unwrap();
    writer.write(vec![Frame::from(grids)]).unwrap();
    writer.finish().unwrap();
}

/// Writes the files that the C tests open.
fn lay_out(folder: &Path) {
    write_fire(&folder.join("fire.pvol"));
    let roof = Mesh::height_field(&[0.0; 9], 3).unwrap();
    Field::bake(roof.into(), 16).unwrap().save(folder.join("roof.ktx2")).unwrap();
    // Three corners, two times and two translations.
    let numbers: [f32; 17] = [1., 2., -1., 3., 2., 2., 5., 2., -1., 0., 1., 0., 0., 0., 0., 0., 4.];
    fs::write(folder.join("roof.bin"), numbers.map(f32::to_le_bytes).as_flattened()).unwrap();
    fs::copy(format!("{ROOT}/tests/c/roof.gltf"), folder.join("roof.gltf")).unwrap();
}

#[test]
fn the_example_and_the_c_tests_pass() {
    let (folder, program) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    // The library path is the driver's, and may not suit the compilers.
    let build = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&folder).env_remove("LD_LIBRARY_PATH");
        shell.env("CFLAGS", "-Wall -Wextra -pedantic -Werror").env("PKG_CONFIG_PATH", "moved/lib/pkgconfig");
        run(shell.env("ROOT", ROOT).env("BUILT", program.parent().unwrap()))
    };
    build(r#"cmake -S "$ROOT" -B library -DPLUVIA_BUILT_LIBRARIES="$BUILT" -DCMAKE_INSTALL_LIBDIR=lib"#);
    build("cmake --install library --prefix first; mv first moved");
    build(concat!("pkg-config pluvia --exact-version ", env!("CARGO_PKG_VERSION")));
    build(r#"cmake -S "$ROOT/example" -B host -DCMAKE_PREFIX_PATH="$PWD/moved"; cmake --build host"#);
    build(
        r#"PLUVIA="$(pkg-config --cflags --libs pluvia) -Wl,-rpath,$PWD/moved/lib"
           printf '#include <pluvia.h>\nint main() { return !pluvia_version(); }' > version.cpp
           c++ $CFLAGS version.cpp $PLUVIA; ./a.out
           cc -std=c99 $CFLAGS -I "$ROOT/example" "$ROOT/example/engine.c" "$ROOT/example/shading.c" "$ROOT"/tests/c/*.c \
               $PLUVIA -lvulkan -pthread -o tests
           for name in sparks wet wind; do glslc -I moved/share/pluvia/shaders "$ROOT/tests/c/$name.comp" -o $name.spv; done
           cp host/*.spv ."#,
    );
    let validated = |program: &str| {
        let layer = [("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"), ("VK_LAYER_VALIDATE_SYNC", "1")];
        let text = run(Command::new(folder.path().join(program)).current_dir(&folder).envs(layer));
        assert!(!text.contains("Validation") && !text.contains("panicked"), "{text}");
        text
    };
    // The tests have the shared library, so the example is run with the static one.
    lay_out(folder.path());
    validated("tests");
    validated("host/walkthrough");
    let text = validated("host/host_static");
    assert!(text.contains("sim/precipitation/move_drops") && text.contains("aquarium"), "{text}");
}

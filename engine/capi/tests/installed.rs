//! C programs build and run against an installed tree that has been moved.

#![cfg(target_os = "linux")]

use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs a command that must succeed, and returns all that it printed.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {}: {text}", output.status);
    text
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
    build(r#"cmake -S "$ROOT/example" -B host -DCMAKE_PREFIX_PATH="$PWD/moved"; cmake --build host"#);
    build(
        r#"PLUVIA="$(pkg-config --cflags --libs pluvia) -Wl,-rpath,$PWD/moved/lib"
           printf '#include <pluvia.h>\nint main() { return !pluvia_version(); }' > version.cpp
           c++ $CFLAGS version.cpp $PLUVIA; ./a.out
           cc -std=c99 $CFLAGS -I "$ROOT/example" "$ROOT/example/engine.c" "$ROOT"/tests/c/*.c $PLUVIA -lvulkan -o tests
           glslc -I moved/share/pluvia/shaders "$ROOT/tests/c/wet.comp" -o wet.spv"#,
    );
    let validated = |program: &str, arguments: &[&str]| {
        let layer = [("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"), ("VK_LAYER_VALIDATE_SYNC", "1")];
        let text = run(Command::new(folder.path().join(program)).current_dir(&folder).envs(layer).args(arguments));
        assert!(!text.contains("Validation") && !text.contains("panicked"), "{text}");
        text
    };
    // The tests have the shared library, so the example is run with the static one.
    validated("tests", &["wet.spv", &format!("{ROOT}/../assets/tests/assets/vdb/ramps.pvol")]);
    let text = validated("host/host_static", &[]);
    assert!(text.contains("rain/step") && text.contains("aquarium"), "{text}");
}

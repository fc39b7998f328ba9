//! The header is current, and a C host builds and runs against the installed files.

use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs a command that must succeed, and returns all that it printed.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {text}");
    text
}

#[test]
#[cfg(target_os = "linux")]
fn a_c_host_renders_rain_from_an_installed_and_moved_tree() {
    let (folder, program) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    // The library path is the driver's, and may not suit the compilers.
    let build = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&folder).env_remove("LD_LIBRARY_PATH");
        run(shell.env("ROOT", ROOT).env("BUILT", program.parent().unwrap()))
    };
    build(r#"cmake -S "$ROOT" -B library -DPLUVIA_BUILT_LIBRARIES="$BUILT" -DCMAKE_INSTALL_LIBDIR=lib"#);
    build("cmake --install library --prefix first; mv first moved");
    build(
        r#"CFLAGS="-Wall -Wextra -pedantic -Werror" cmake -S "$ROOT/example" -B host -DCMAKE_PREFIX_PATH="$PWD/moved""#,
    );
    build("cmake --build host");
    build(
        r#"printf '#include <pluvia.h>\nint main() { return !pluvia_version(); }' > version.cpp
           c++ -Wall -pedantic -Werror version.cpp $(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs pluvia)
           LD_LIBRARY_PATH=moved/lib ./a.out"#,
    );
    for kind in ["shared", "static"] {
        let mut host = Command::new(folder.path().join(format!("host/host_{kind}")));
        let layer = [("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"), ("VK_LAYER_VALIDATE_SYNC", "1")];
        let text = run(host.envs(layer).arg(format!("{ROOT}/../assets/tests/assets/vdb/ramps.pvol")));
        assert!(text.contains("rain/step") && text.contains("aquarium") && !text.contains("Validation"), "{text}");
    }
}

//! A small project in a folder of its own, and the command run in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use walkdir::WalkDir;

pub const SCENE: &str = "# The yard\nversion = 1\nbakes = 'bakes'\n\n[[model]]\nfile = 'yard.obj' # from Blender\n\n\
    # Keep it light\n[weather]\nrain.wind = [0, 0, 0]\n# The end\n";

pub struct Yard(pub tempfile::TempDir);

impl Yard {
    /// 10 m of ground, with a 2 m roof and a 4 m awning over it.
    pub fn new() -> Self {
        let yard = Self(tempfile::tempdir().unwrap());
        let sheet = |(name, x, y, half): (&str, i32, i32, i32)| {
            let corners =
                [(-1, -1), (-1, 1), (1, 1), (1, -1)].map(|(i, k)| format!("v {} {y} {}\n", x + i * half, k * half));
            format!("o {name}\n{}f -4 -3 -2 -1\n", corners.concat())
        };
        yard.write("yard.obj", [("Ground", 0, 0, 5), ("Roof", -3, 3, 1), ("Awning", 2, 2, 2)].map(sheet).concat());
        yard.write("yard.toml", SCENE);
        yard
    }

    /// A copy of the files in `tests/stored`, which release 0.1 wrote or read.
    pub fn stored() -> Self {
        let yard = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")) {
            yard.write(&name.replace("PLACE", &yard.place()), bytes);
        }
        yard.write("ramps.vdb", include_bytes!("../../../../engine/assets/tests/assets/vdb/ramps.vdb"));
        yard
    }

    /// The hash of where the scene is, which is in the names of its ledger and its trial.
    pub fn place(&self) -> String {
        let scene = self.0.path().canonicalize().unwrap().join("yard.toml");
        blake3::hash(scene.as_os_str().as_encoded_bytes()).to_hex()[..8].into()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn files(&self) -> Files {
        files(self.0.path())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pluvia"));
        command.current_dir(self.0.path()).args(line.split(' ')).arg("--json");
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Value {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        serde_json::from_slice(&stdout).unwrap()
    }

    /// Returns the message, which must hold `word`.
    #[track_caller]
    pub fn refuses(&self, line: &str, word: &str) -> String {
        let before = self.files();
        let Output { status, stderr, .. } = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(matches!(status.code(), Some(1 | 2)) && message.contains(word), "{line}: {message}");
        assert!(self.files() == before, "{line} changed a file");
        message.into()
    }

    pub fn source(&self, name: &str) -> Value {
        self.run(&format!("overview yard.toml --search {name}"))["sources"][0].take()
    }
}

/// Each file's bytes, by its path within a folder.
pub type Files = BTreeMap<String, Vec<u8>>;

fn files(folder: &Path) -> Files {
    let paths = WalkDir::new(folder).into_iter().map(|found| found.unwrap().into_path()).filter(|path| path.is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    paths.map(|path| (name(&path), fs::read(&path).unwrap())).collect()
}

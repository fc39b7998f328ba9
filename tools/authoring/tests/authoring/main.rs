//! Tests of what the editor needs, and that the `pluvia` command's own tests do not reach.

mod documents;
mod edits;
mod gaps;

use std::fs;
use std::path::PathBuf;

use glam::DVec3;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    /// A folder with `hut.obj`, which has some named objects, each of some four-sided faces.
    fn with(objects: &[(&str, Vec<[DVec3; 4]>)]) -> Self {
        let face = |corners: &[DVec3; 4]| {
            corners.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).concat() + "f -4 -3 -2 -1\n"
        };
        let object =
            |(name, faces): &(&str, Vec<_>)| format!("o {name}\n{}", String::from_iter(faces.iter().map(face)));
        let folder = Self(TempDir::new().unwrap());
        folder.write("hut.obj", &String::from_iter(objects.iter().map(object)));
        folder
    }

    fn plain() -> Self {
        let square = vec![[DVec3::ZERO, DVec3::Z, DVec3::X + DVec3::Z, DVec3::X]];
        Self::with(&[("A", square.clone()), ("B", square)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }
}

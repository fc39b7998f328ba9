//! Makes the files of a small Blender cache, and temporary folders of files.

use std::io::Write;
use std::path::Path;

use bytemuck::{bytes_of, cast_slice};
use glam::{Mat4, Vec3};

fn counted(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [bytes_of(&(bytes.as_ref().len() as u32)), bytes.as_ref()].concat()
}

/// An OpenVDB stream. Each grid has one active voxel, at the origin of a solver's grid of 8³.
pub fn vdb(grids: &[(&str, f32)]) -> Vec<u8> {
    let mut file = [cast_slice(&[0x5644_4220u32, 0, 224, 12, 0]), &[0; 37][..]].concat();
    file.extend(cast_slice::<u32, u8>(&[0, grids.len() as u32]));
    let first_only = |bits: usize| [vec![1], vec![0; bits / 8 - 1]].concat();
    for (name, value) in grids {
        file.extend([counted(name), counted("Tree_float_5_4_3"), counted(""), vec![0; 24]].concat());
        // Only active values are stored, and there is one entry of metadata.
        file.extend(cast_slice::<u32, u8>(&[2, 1]));
        file.extend([counted("file_base_resolution"), counted("vec3i"), counted(bytes_of(&[8i32; 3]))].concat());
        file.extend([counted("TranslationMap"), vec![0; 24]].concat());
        // The root: one buffer, no background, no tiles, and one child at the origin.
        file.extend(cast_slice::<u32, u8>(&[1, 0, 0, 1, 0, 0, 0]));
        for children in [32 * 32 * 32, 16 * 16 * 16] {
            file.extend([first_only(children), vec![0; children / 8 + 1]].concat());
        }
        file.extend([first_only(512), first_only(512), vec![0], value.to_le_bytes().into()].concat());
    }
    file
}

/// A frame's `config` file, of a domain at x = 5.
#[derive(Clone, Copy)]
pub struct Config {
    pub cells: [i32; 3],
    pub base_cells: [i32; 3],
    pub first_cell: [i32; 3],
    pub half_width: f32,
}

impl Default for Config {
    fn default() -> Self {
        Self { cells: [8; 3], base_cells: [8; 3], first_cell: [0; 3], half_width: 1.0 }
    }
}

impl Config {
    pub fn plain(self) -> Vec<u8> {
        let (corners, object) =
            ([[-self.half_width; 3], [self.half_width; 3]], Mat4::from_translation(Vec3::X * 5.0).to_cols_array());
        let parts: [&[i32]; 8] = [
            &[0],
            &self.cells,
            &[0; 2],
            cast_slice(&corners),
            &[0; 9],
            cast_slice(&object),
            &self.base_cells,
            &self.first_cell,
        ];
        cast_slice(&parts.concat()).into()
    }

    pub fn bytes(self) -> Vec<u8> {
        gzipped(&self.plain())
    }
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(vec![], flate2::Compression::none());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

/// A new folder with these files in it.
pub fn folder_of(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

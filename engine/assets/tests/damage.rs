//! Fuzzes the readers of binary files: damage must be harmless or give an error that names the file, and never cost
//! much memory. It is a program of its own, with one test, so that it can measure the heap.

#![cfg(feature = "import")]

#[path = "assets/import/cache_files.rs"]
mod cache_files;

use std::fs;
use std::path::Path;

use cache_files::{Config, folder_of, gzipped, vdb};
use fastrand::Rng;
use glam::{DAffine3, IVec3, UVec4, Vec3};
use pluvia_assets::volume::{Header, Quality, Role, VolumeFile, Voxels, Writer};
use pluvia_assets::{Aabb, Conversion, CoverFile, Field, Result};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// One value of a VDB tree can rightly stand for 8 MiB of voxels.
const MOST_BYTES: usize = 48 << 20;

/// Changes a byte, or makes a word one of the extremes that counts and sizes go wrong at.
fn hurt(bytes: &mut [u8], random: &mut Rng) {
    // Much of a small file is empty masks, so bytes that are not zero are preferred.
    let at = (0..50).map(|_| random.usize(..bytes.len() - 3)).find(|&at| bytes[at] != 0).unwrap_or(0);
    let extreme = [0, 1 << 20, 1 << 28, i32::MAX as u32, 1 << 31, u32::MAX, f32::MAX.to_bits()][random.usize(..7)];
    if random.bool() { bytes[at] = random.u8(..) } else { bytes[at..at + 4].copy_from_slice(&extreme.to_le_bytes()) }
}

fn with_damage(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    (0..random.u8(1..4)).for_each(|_| hurt(&mut bytes, random));
    if random.u8(..8) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
    bytes
}

fn fuzz(path: &Path, rounds: usize, make: impl Fn(&mut Rng) -> Vec<u8>, read: impl Fn() -> Result<()>) {
    let (mut random, mut refused, folder) = (Rng::with_seed(9), 0, path.parent().unwrap().parent().unwrap());
    for round in 0..rounds {
        fs::write(path, make(&mut random)).unwrap();
        HEAP.reset_peak_usage();
        if let Err(error) = read() {
            assert!(error.to_string().contains(&*folder.to_string_lossy()), "{error}");
            refused += 1;
        }
        assert!(HEAP.peak_usage() < MOST_BYTES, "{path:?} took {} bytes in round {round}", HEAP.peak_usage());
    }
    assert!(refused > rounds / 50 && refused < rounds, "{refused} of {path:?} were refused");
}

fn vdb_files_and_blender_configs() {
    let cache =
        folder_of([("data/a_1.vdb", vdb(&[("density", 1.0)])), ("config/config_0001.uni", Config::default().bytes())]);
    let [frame, config, out] =
        ["data/a_1.vdb", "config/config_0001.uni", "out.pvol"].map(|name| cache.path().join(name));
    let convert = || Conversion::plan(cache.path(), Default::default())?.write(&out, || {}).map(drop);
    fuzz(&config, 200, |random| gzipped(&with_damage(&Config::default().plain(), random)), convert);
    fs::remove_file(config).unwrap();
    // Blosc chunks, halves and tiles; and a stream that is not compressed.
    for file in [include_bytes!("assets/vdb/ramps.vdb").to_vec(), vdb(&[("density", 1.0), ("flame", 2.0)])] {
        fuzz(&frame, 400, |random| with_damage(&file, random), convert);
    }
}

/// Both checksums are recomputed, so that the damage gets past them.
fn volumes(path: &Path, quality: Quality) {
    let (header, mut bytes) = (Header::new(24.0).with_grid(Role::Density, "smoke", DAffine3::IDENTITY), vec![]);
    let (mut writer, mut voxels) = (Writer::new(&mut bytes, header, quality).unwrap(), Voxels::default());
    (0..3).for_each(|brick| voxels.set(IVec3::splat(8 * brick + 1), 0.5));
    writer.write(vec![[voxels, Voxels::default(), Voxels::default()].into()]).unwrap();
    writer.finish().unwrap();
    let end = bytes.len() - 8;
    let list = end - u32::from_le_bytes(bytes[end..end + 4].try_into().unwrap()) as usize;
    let make = |random: &mut Rng| {
        let mut bytes = bytes.clone();
        let part = [12..list, list..end, end - 20..end][random.usize(..3)].clone();
        (0..random.u8(1..4)).for_each(|_| hurt(&mut bytes[part.clone()], random));
        for (summed, at) in [(12..list, end - 12), (list..end, end + 4)] {
            let checksum = crc32fast::hash(&bytes[summed]);
            bytes[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
        }
        bytes
    };
    fuzz(path, 1000, make, || VolumeFile::open(path)?.each_frame().try_for_each(|frame| frame.map(drop)));
}

/// The damage is done before compression, whose checksum would otherwise find it.
fn covers(path: &Path) {
    let mut entries = vec![UVec4::ZERO; 4 * 64];
    entries[0].y = 2 * 64;
    let (sources, left_out) = (vec![7, 8], vec![9]);
    let cover = CoverFile { resolution: 8, spacing: 0.5, sources, left_out, entries, ..Default::default() };
    cover.save(path).unwrap();
    let bytes = fs::read(path).unwrap();
    let plain = zstd::decode_all(&bytes[12..]).unwrap();
    let make = |random: &mut Rng| {
        // Version 1 has no count of floors, and as many entries as this has.
        let version = random.u32(1..=2);
        let plain = if version == 1 { [&plain[..80], &plain[84..]].concat() } else { plain.clone() };
        let damaged = [&with_damage(&plain[..100], random), &plain[100..]].concat();
        [&bytes[..8], &version.to_le_bytes(), &zstd::bulk::compress(&damaged, 1).unwrap()].concat()
    };
    fuzz(path, 500, make, || CoverFile::load(path).map(drop));
}

fn fields(path: &Path) {
    Field::new(16, Aabb::new(Vec3::ZERO, Vec3::ONE), vec![half::f16::ONE; 4096]).unwrap().save(path).unwrap();
    let bytes = fs::read(path).unwrap();
    fuzz(path, 1000, |random| with_damage(&bytes, random), || Field::load(path).map(drop));
}

#[test]
fn no_damage_panics_or_fills_the_memory() {
    let folder = tempfile::tempdir().unwrap();
    vdb_files_and_blender_configs();
    volumes(&folder.path().join("plain.pvol"), Quality::Draft);
    volumes(&folder.path().join("packed.pvol"), Quality::Standard);
    covers(&folder.path().join("yard.pcov"));
    fields(&folder.path().join("field.ktx2"));
}

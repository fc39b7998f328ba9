//! Fields in memory, in files and in the cache.

use std::fs;

use glam::{IVec3, Vec3};
use half::f16;
use pluvia_assets::{Aabb, Field, FieldCache, Layout};

use crate::assert_refused;
use crate::shapes::{ball, mesh};

const CUBE: Aabb = Aabb::new(Vec3::splat(-0.1), Vec3::splat(15.9));

/// Holds x + 2y + 4z, counted in voxels.
fn ramp() -> Field {
    let value = |n: u16| f16::from_f32(f32::from(n % 16 + 2 * (n / 16 % 16) + 4 * (n / 256)));
    Field::new(16, CUBE, (0..4096).map(value).collect()).unwrap()
}

fn saved(field: &Field) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    field.save(folder.path().join("field.ktx2")).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::read(folder.path().join("field.ktx2")).unwrap()
}

fn loaded(bytes: &[u8]) -> pluvia_assets::Result<Field> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("field.ktx2"), bytes).unwrap();
    Field::load(folder.path().join("field.ktx2"))
}

#[test]
fn sampling_interpolates_and_clamps() {
    assert!((ramp().sample(CUBE.min + 0.5 + Vec3::new(1.25, 2.5, 3.75)) - 21.25).abs() < 1e-4);
    assert_eq!([-99.0, 99.0].map(|far| ramp().sample(Vec3::splat(far))), [0.0, 105.0]);
}

#[test]
fn unsound_fields_are_refused() {
    let values = || vec![f16::ZERO; 4096];
    assert_refused(Field::new(17, CUBE, values()), &["17"]);
    assert_refused(Field::new(32, CUBE, values()), &["32768", "4096"]);
    assert_refused(Field::new(16, Aabb::new(Vec3::ZERO, Vec3::new(1.0, 2.0, 1.0)), values()), &["cube"]);
    assert_refused(Field::new(16, CUBE, vec![f16::NAN; 4096]), &["NaN"]);
}

#[test]
fn a_file_holds_its_field_exactly() {
    assert_eq!(saved(&ramp()), saved(&ramp()));
    assert_eq!(loaded(&saved(&ramp())).unwrap(), ramp());
}

#[test]
fn a_plain_file_loads() {
    let packed = saved(&ramp());
    let header = ktx2::Header { supercompression_scheme: None, ..ktx2::Reader::new(&packed).unwrap().header() };
    let start = (header.index.kvd_byte_offset + header.index.kvd_byte_length).into();
    let level = ktx2::LevelIndex { byte_offset: start, byte_length: 8192, uncompressed_byte_length: 8192 };
    let mut plain = [&header.as_bytes()[..], &level.as_bytes()].concat();
    plain.extend(&packed[plain.len()..start as usize]);
    plain.extend(ramp().values().iter().flat_map(|value| value.to_le_bytes()));
    assert_eq!(loaded(&plain).unwrap(), ramp());
}

#[test]
fn damage_is_refused_by_name_or_harmless() {
    let good = saved(&ramp());
    for at in 0..good.len() {
        assert_refused(loaded(&good[..at]), &["field.ktx2"]);
        let mut bad = good.clone();
        bad[at] ^= 0xff;
        match loaded(&bad) {
            Ok(field) => assert_eq!(field, ramp()),
            refused => assert_refused(refused, &["field.ktx2"]),
        }
    }
}

#[test]
fn oversized_files_and_later_versions_are_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(65 << 20).unwrap();
    assert_refused(Field::load(&file), &["limit of 64 MiB"]);

    let mut later = saved(&ramp());
    let key = b"pluvia.version\0";
    let at = later.windows(key.len()).position(|window| window == key).unwrap();
    later[at + key.len()] = b'7';
    assert_refused(loaded(&later), &["field.ktx2", "version 7"]);
}

#[test]
fn the_cache_stores_reuses_and_mends() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path().join("made/on demand");
    let (cache, layout, cell) = (FieldCache::new(&dir), Layout::whole(mesh(&ball(0.0)), 16).unwrap(), IVec3::ZERO);
    assert!(!cache.contains(&layout, cell));
    let baked = layout.bake(cell);
    cache.store(&layout, cell, &baked).unwrap();
    assert!(cache.contains(&layout, cell) && cache.load(&layout, cell).as_ref() == Some(&baked));

    let entry = cache.entries().remove(0).path;
    ramp().save(&entry).unwrap();
    assert_eq!(cache.load(&layout, cell), None, "a field of other bounds is not this cell's");
    fs::write(&entry, "damaged").unwrap();
    assert_eq!(cache.load(&layout, cell), None);
    cache.offer(&layout, cell, &baked);
    assert_eq!(Field::load(&entry).unwrap(), baked);

    assert_refused(FieldCache::new(entry.join("cache")).store(&layout, cell, &baked), &["cannot write", "cache"]);
}

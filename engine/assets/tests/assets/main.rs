//! Tests of the public API, against brute force where there is an exact answer.

mod animation;
#[cfg(feature = "import")]
mod backdrops;
mod baking;
#[cfg(feature = "import")]
mod cache_files;
#[cfg(feature = "import")]
mod caches;
#[cfg(feature = "import")]
mod compressed;
#[cfg(feature = "import")]
mod conversion;
mod files;
mod geometry;
#[cfg(feature = "import")]
mod gltf;
#[cfg(feature = "import")]
mod gltf_materials;
mod layouts;
#[cfg(feature = "import")]
mod mtl;
#[cfg(feature = "import")]
mod obj;
mod oracle;
#[cfg(feature = "import")]
mod scene_files;
mod scenes;
mod shapes;

use shapes::seeded;

fn bake(layout: &pluvia_assets::Layout, cell: glam::IVec3) -> pluvia_assets::Field {
    layout.bake(cell)
}

/// Some bytes with a few of them changed, added or taken away.
#[cfg(feature = "import")]
fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    for _ in 0..random.u8(1..4) {
        let at = random.usize(..changed.len());
        let byte = if random.bool() { random.u8(..) } else { bytes[random.usize(..bytes.len())] };
        match random.u8(..6) {
            0 => changed.insert(at, byte),
            1 => drop(changed.remove(at)),
            _ => changed[at] = byte,
        }
    }
    changed
}

/// Asserts that something failed with a message that holds all of `words`.
#[track_caller]
fn assert_refused<T>(result: pluvia_assets::Result<T>, words: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

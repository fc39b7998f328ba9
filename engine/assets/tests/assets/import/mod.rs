//! The importers, and scene files.

mod backdrops;
mod cache_files;
mod caches;
mod compressed;
mod conversion;
mod gltf;
mod gltf_materials;
mod mtl;
mod obj;
mod scene_files;

/// Some bytes with a few of them changed, added or taken away.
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

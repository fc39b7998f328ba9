//! glTF 2.0, as text or binary.
//!
//! This reads the `gltf` crate's plain JSON types and checks each index as it follows it. That crate's own validator
//! and readers panic on some damaged files, and refuse whole files for faults in parts that a scene does not use.

mod accessor;
mod buffers;
mod draco;
mod extras;
mod lights;
mod materials;
mod meshopt;
mod models;
mod motion;
mod nodes;
mod weight;

use std::borrow::Cow;
use std::path::Path;

use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use self::buffers::Buffers;
use super::{Draft, Fault};

type Chunk<'a> = Cow<'a, [u8]>;

const SUPPORTED: [&str; 8] = [
    draco::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Extensions with these prefixes change only how things look, so the geometry is right without them.
const COSMETIC: [&str; 5] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "EXT_lights_"];

pub(super) fn parse(bytes: &[u8], folder: &Path, scene: Option<&str>) -> Result<Draft, Fault> {
    let (text, blob) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
    let root: Root = json::deserialize::from_slice(&text).map_err(|cause| format!("not valid glTF 2.0 ({cause})"))?;
    let mut draft = Draft::default();
    check_extensions(&root, &mut draft)?;
    weight::check(&root)?;
    let buffers = Buffers::new(&root, folder, blob.as_deref());
    let mappings = materials::read(&root, &buffers, &mut draft);

    // Only meshes that the scene places become models.
    let mut models = vec![None; root.meshes.len()];
    for (mesh, mut node) in nodes::place(&root, &text, scene, &buffers, &mut draft)? {
        if models[mesh].is_none() {
            let model = models::read(&root, mesh, &buffers, &mappings, &mut draft)?;
            let index = (!model.primitives.is_empty()).then_some(draft.scene.models.len());
            draft.scene.models.extend(index.map(|_| model));
            models[mesh] = Some(index);
        }
        if let Some(Some(model)) = models[mesh] {
            node.model = model;
            draft.scene.nodes.push(node);
        }
    }
    draft.scene.pose(0.0);
    for name in root.buffers.iter().filter_map(|buffer| buffers::file_name(buffer.uri.as_deref()?)) {
        draft.file(folder, &name);
    }
    Ok(draft)
}

/// The JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), Fault> {
    const HEADER_BYTES: usize = 12;
    let stated = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length) as usize);
    let whole = stated.filter(|&length| length >= HEADER_BYTES).and_then(|length| bytes.get(..length));
    let whole = whole.ok_or("the file is cut short: its length is not what its header says")?;
    let glb = gltf::Glb::from_slice(whole).map_err(|cause| format!("not valid binary glTF 2.0 ({cause})"))?;
    Ok((glb.json, glb.bin))
}

fn check_extensions(root: &Root, draft: &mut Draft) -> Result<(), Fault> {
    for name in root.extensions_required.iter().filter(|name| !SUPPORTED.contains(&name.as_str())) {
        if !COSMETIC.iter().any(|prefix| name.starts_with(prefix)) {
            return Err(format!("it needs {name}, which is not supported; export it without that extension").into());
        }
        draft.warn(format!("{name} is not supported, so the scene may not look as intended"));
    }
    Ok(())
}

/// Follows an index into a list of things of one `kind`.
fn find<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, Fault> {
    list.get(index.value()).ok_or_else(|| format!("{kind} {index} does not exist").into())
}

/// The value of an enumeration, if glTF defines it.
fn known<T: Copy>(value: &Checked<T>, what: &str) -> Result<T, Fault> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(format!("its {what} is not one that glTF defines").into()),
    }
}

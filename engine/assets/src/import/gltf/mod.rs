//! glTF 2.0, as text or binary.
//!
//! Each index is checked as it is followed, so a fault in a part that the scene does not use refuses nothing.

mod accessor;
mod animation;
mod buffers;
mod draco;
mod lights;
mod materials;
mod meshopt;
mod models;
mod nodes;
mod schema;
mod size_check;

use std::path::Path;

use self::buffers::Buffers;
use self::schema::{Root, Whole};
use super::{Draft, Fault, without_bom};

const SUPPORTED: [&str; 17] = [
    draco::EXTENSION,
    lights::EXTENSION,
    materials::EMISSIVE_STRENGTH,
    materials::IMAGE_FORMATS[0],
    materials::IMAGE_FORMATS[1],
    materials::SPECULAR_GLOSSINESS,
    materials::TRANSFORM,
    materials::TRANSMISSION,
    materials::IOR,
    materials::VOLUME,
    materials::UNLIT,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    animation::POINTER,
    nodes::INSTANCING,
    nodes::VISIBILITY,
    "KHR_mesh_quantization",
];

/// Extensions with these prefixes affect only appearance or mouse input, so the geometry is right without them.
const COSMETIC: [&str; 10] = [
    "EXT_lights_",
    "EXT_materials_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_techniques_",
    "KHR_texture_",
    "MSFT_texture_",
];

pub(super) fn parse(bytes: &[u8], folder: &Path, scene: Option<&str>) -> Result<Draft, Fault> {
    let (text, blob) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let root: Root = serde_json::from_slice(text).map_err(|cause| format!("not valid glTF 2.0 ({cause})"))?;
    let mut draft = Draft::default();
    check_requirements(&root, &mut draft)?;
    size_check::check(&root)?;
    let buffers = Buffers::new(&root, folder, blob);
    materials::read(&buffers, &mut draft);

    // Only meshes that the scene places become models.
    let mut models = vec![None; root.meshes.len()];
    let mut placed = nodes::place(scene, &buffers, &mut draft)?;
    for mesh in placed.iter().map(|node| node.model) {
        if models[mesh].is_none() {
            let model = models::read(mesh, &buffers, &mut draft)?;
            let index = (!model.primitives.is_empty()).then_some(draft.scene.models.len());
            draft.scene.models.extend(index.map(|_| model));
            models[mesh] = Some(index);
        }
    }
    placed.retain_mut(|node| models[node.model].flatten().map(|model| node.model = model).is_some());
    draft.scene.nodes = placed;
    draft.scene.pose(0.0);
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    for name in uris.flatten().filter_map(|uri| buffers::file_name(uri)) {
        draft.file(folder, &name);
    }
    Ok(draft)
}

/// The JSON chunk and the binary chunk. Chunks of other kinds are passed over.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Fault> {
    const CUT_SHORT: &str = "the file is cut short: its length is not what its headers say";
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let mut rest = word(bytes, 8).and_then(|length| bytes.get(12..length)).ok_or(CUT_SHORT)?;
    if let Some(version) = word(bytes, 4).filter(|&version| version != 2) {
        return Err(format!("it is binary glTF {version}; export it as glTF 2.0").into());
    }
    let (mut text, mut blob) = (None, None);
    while let Some((header, after)) = rest.split_first_chunk::<8>() {
        let chunk;
        (chunk, rest) = word(header, 0).and_then(|length| after.split_at_checked(length)).ok_or(CUT_SHORT)?;
        match &header[4..] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => blob = blob.or(Some(chunk)),
            _ => {}
        }
    }
    let text = text.ok_or("not valid binary glTF 2.0 (it has no JSON chunk)")?;
    // Some exporters pad the text with zeros, as they do the binary chunk.
    let end = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((without_bom(&text[..end]), blob))
}

/// Refuses a file that requires a version or an extension without which its geometry would be misread.
fn check_requirements(root: &Root, draft: &mut Draft) -> Result<(), Fault> {
    if let Some(version) = root.asset.min_version.as_ref().filter(|version| version.parse().is_ok_and(|n: f32| n > 2.0))
    {
        return Err(format!("it needs glTF {version}; export it as glTF 2.0").into());
    }
    for name in root.extensions_required.iter().filter(|name| !SUPPORTED.contains(&name.as_str())) {
        if !COSMETIC.iter().any(|prefix| name.starts_with(prefix)) {
            return Err(format!("it needs {name}, which is not supported; export it without that extension").into());
        }
        draft.warn(format!("{name} is not supported, so the scene may not look as intended"));
    }
    Ok(())
}

/// Follows an index into a list of things of one `kind`.
fn find<'a, T>(list: &'a [T], index: Whole, kind: &str) -> Result<&'a T, Fault> {
    list.get(index.index()).ok_or_else(|| format!("{kind} {index} does not exist").into())
}

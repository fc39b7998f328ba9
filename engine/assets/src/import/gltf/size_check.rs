//! Checks the sizes that a file declares against the limits, before any data is decoded.

use super::meshopt::CompressedView;
use super::schema::{Primitive, Root, Whole};
use crate::{Result, limits};

/// An accessor counts once for each use, and each component as the four bytes that it becomes.
pub(super) fn check(root: &Root) -> Result<()> {
    let accessor = |index: Whole| root.accessors.get(index.index());
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);

    let triangles = primitives().filter_map(|primitive| {
        let positions = primitive.attributes.get("POSITION").copied();
        let corners = accessor(primitive.indices.or(positions)?)?.count.0;
        match primitive.mode() {
            Primitive::TRIANGLES => Some(corners / 3),
            Primitive::STRIP | Primitive::FAN => Some(corners),
            _ => None,
        }
    });
    limits::check(triangles.fold(0, u64::saturating_add), limits::TRIANGLES as u64, "triangles")?;

    let of_primitives = primitives().flat_map(|primitive| {
        let targets = primitive.targets.iter().flatten().flat_map(|target| [target.positions, target.normals]);
        primitive.attributes.values().copied().chain(primitive.indices).chain(targets.flatten())
    });
    let of_animations = root.animations.iter().flat_map(|animation| {
        let samplers = animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.index()));
        samplers.flat_map(|sampler| [sampler.input, sampler.output])
    });
    let of_skins = root.skins.iter().filter_map(|skin| skin.inverse_bind_matrices);
    let decoded = of_primitives
        .chain(of_animations)
        .chain(of_skins)
        .filter_map(accessor)
        .map(|accessor| accessor.count.0.saturating_mul(4 * accessor.width().unwrap_or(0) as u64));
    let unpacked = root.buffer_views.iter().filter_map(CompressedView::of).map(|packed| packed.decoded_bytes());
    limits::check(decoded.chain(unpacked).fold(0, u64::saturating_add), limits::DECODED_BYTES, "bytes of decoded data")
}

//! The largest input that is read. Anything past a limit is refused before the work that it would cause.

#![cfg_attr(not(feature = "import"), expect(dead_code, reason = "some limits apply only to the importers"))]

/// Bytes in a scene file.
pub const SCENE_FILE_BYTES: u64 = 64 << 20;
/// Bytes in a model file, in a buffer or image that it names, or in a grid of an OpenVDB file.
pub const MODEL_FILE_BYTES: u64 = 4 << 30;
/// Bytes that a model's geometry and animation may take once decoded, whether compressed, sparse or used many times.
pub const DECODED_BYTES: u64 = 4 << 30;
/// Triangles in a scene's models, each model counted once.
pub const TRIANGLES: usize = 100_000_000;
/// Triangles in a scene, counted for every placement.
pub const PLACED_TRIANGLES: usize = 20_000_000_000;
/// Nodes in a scene, instances included.
pub const NODES: usize = 4_000_000;
/// Levels of nodes within nodes.
pub const NESTING: usize = 1024;
/// Texels along either side of an image.
pub const IMAGE_SIDE: u32 = 16_384;
/// Bytes in all of a model's images, once decoded.
pub const IMAGE_BYTES: u64 = 16 << 30;
/// Grids in an OpenVDB file.
pub const VDB_GRIDS: usize = 4096;
/// Frames in a volume.
pub const VOLUME_FRAMES: usize = 100_000;
/// Bricks of 8³ voxels in one grid of one frame.
pub const VOLUME_BRICKS: usize = 1 << 20;
/// Bricks in the box round all of a volume's frames. No side of it is over 2,048.
pub const VOLUME_SPAN: usize = 1 << 22;
/// A voxel's coordinates, either side of zero.
pub const VOXEL_INDEX: i32 = 1 << 28;

/// Refuses a `count` of some `things` that is over their limit.
pub(crate) fn check<T: PartialOrd + std::fmt::Display>(count: T, limit: T, things: &str) -> crate::Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(crate::Error::Invalid(format!("{count} {things} are over the limit of {limit}")))
}

//! The settings that all smoke and fire share. Each volume also has a material of its own.

use super::declare::{choice, groups};

choice! {
    /// How a volume is drawn: in full, or as a cheaper stand-in while a shot is laid out.
    Proxy {
        /// The volume itself.
        Full,
        /// A low-resolution copy, lit only by sun and sky.
        Preview,
        /// The bricks of voxels that it occupies.
        Bricks,
        /// The bounding box of all its frames.
        Bounds,
    }
}

groups! {
    /// Smoke and fire.
    volumes: VolumeSettings {
        /// Plays and draws smoke and fire volumes. Off, they hold no memory.
        enabled: bool = true;
        /// Pixels along the side of a texel of the buffer that volumes are ray marched into.
        cell: u32 = 2, 1 to 4 "";
        /// The distance between samples along a ray through a volume.
        step: f32 = 1.5, 0.25 to 16 "voxels";
        /// The most samples along a ray through one volume. Volumes past the first eight in view get half as many.
        steps: u32 = 64, 8 to 1024 "";
        /// The weight of the previous frame in the volumes' temporal reprojection.
        history: f32 = 0.7, 0 to 0.95 "";
        /// Lets volumes shadow one another.
        cross_shadows: bool = true;
        /// How volumes with no proxy of their own are drawn: `full`, `preview`, `bricks` or `bounds`.
        proxy: Proxy = Proxy::Full;
        /// Shows a volume in full while it plays, whatever `proxy` is.
        full_in_play: bool = false;
        /// GPU memory for all volumes' voxels. A volume that does not fit is reported, and not drawn.
        budget_mib: u32 = 1024, 1 to 4096 "MiB";
    }
}

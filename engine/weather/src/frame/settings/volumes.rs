//! The settings that all smoke and fire share. Each volume also has a material of its own.

use super::declare::{choice, groups};

choice! {
    /// What stands for a volume while a shot is laid out.
    Proxy {
        /// The volume itself.
        Full,
        /// Its coarse copy, lit only by sun and sky.
        Preview,
        /// The bricks that it fills.
        Bricks,
        /// The box round all its frames.
        Bounds,
    }
}

groups! {
    /// Smoke and fire.
    volumes: VolumeSettings {
        /// Plays and draws them. Off, they hold no memory.
        enabled: bool = true;
        /// Pixels along the side of a texel of their picture.
        cell: u32 = 2, 1 to 4 "";
        /// The distance between samples.
        step: f32 = 1.5, 0.25 to 16 "voxels";
        /// The most samples through one volume. Those past the first eight in view get half as many.
        steps: u32 = 64, 8 to 1024 "";
        /// The share of their picture that is kept from the frame before.
        history: f32 = 0.7, 0 to 0.95 "";
        /// Whether they shadow one another.
        cross_shadows: bool = true;
        /// What stands for those with no proxy of their own: `full`, `preview`, `bricks` or `bounds`.
        proxy: Proxy = Proxy::Full;
        /// Shows a volume in full while it plays, whatever `proxy` is.
        full_in_play: bool = false;
        /// The most that their voxels take on the GPU. One that does not fit is reported, and not drawn.
        budget_mib: u32 = 1024, 1 to 4096 "MiB";
    }
}

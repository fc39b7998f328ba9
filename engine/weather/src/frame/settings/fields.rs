//! The settings of what rain collides through: the aquarium, the tiers and the masks.

use super::declare::{choice, groups};

choice! {
    /// What bakes the fields that are not in the cache.
    Baker {
        /// The GPU, unless its driver runs on the CPU.
        Auto,
        /// The worker threads.
        Cpu,
        /// A compute shader, a slice in each step. The worker threads make its jobs ready.
        Gpu,
    }
}

groups! {
    /// The distance field that follows each view.
    aquarium: AquariumSettings {
        /// Its voxels along each side.
        resolution: u32 = 256, 32 to 512 "" by 32;
        /// The side of a voxel, here and in fields that are laid out automatically.
        voxel_size: f32 = 0.1, 0.02 to 1 "m";
        /// Bricks are rebuilt only within a wedge this wide around the tracked direction. 360 culls none.
        culling_angle: f32 = 180.0, 90 to 360 "degrees";
        /// How far behind the tracked position the wedge starts.
        culling_back_offset: f32 = 3.0, 0 to 50 "m";
        /// Bricks this near the tracked position, seen from above, are never culled as out of view.
        always_included: f32 = 1.0, 0 to 50 "m";
        /// Skips bricks that are under the ground.
        ground_culling: bool = true;
    }

    /// The atlases of baked fields. Whatever finds no room is left to triangles, which costs only time.
    tiers: TierSettings {
        /// Memory for all five. Sources with a chosen tier or field may take more.
        budget_mib: u32 = 48, 1 to 4096 "MiB";
        /// The most fields of 16³, 32³, 64³, 128³ and 256³. Zero sets no limit.
        max_slots: [u32; 5] = [0; 5], 0 to 65_536 "";
        /// The most instances, nearest first, that a view composites. Zero sets no limit.
        max_instances: u32 = 0, 0 to 65_536 "";
        /// What bakes at run time: `cpu`, `gpu`, or with `auto` any GPU that is not a CPU driver.
        baker: Baker = Baker::Auto;
        /// About how much the GPU bakes in one step.
        bake_slice: u32 = 131_072, 4096 to 16_777_216 "voxels";
    }

    /// The height masks of roofs, water and ground.
    masks: MaskSettings {
        /// Gives the fine level memory only where it adds detail, on a device that can.
        sparse: bool = true;
        /// The least width that the near roof, water and ground masks cover around the tracked position.
        area: f32 = 50.0, 10 to 1000 "m";
        /// The same for the far roof mask, which is drawn once rain reaches past the near ones or something asks for it.
        far_area: f32 = 400.0, 10 to 10_000 "m";
        /// Fine texels along each mask's side. All but 160 of them span its area.
        resolution: u32 = 1024, 256 to 2048 "" by 128;
    }

    /// How a view follows what it tracks.
    follow: FollowSettings {
        /// Raises the tracked position.
        height_offset: f32 = 0.0, -100 to 100 "m";
        /// Turns the rain box, and its `centre`, with the tracked direction.
        yaw: bool = false;
    }
}

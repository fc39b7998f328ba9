//! The settings of the collision structures: the aquarium, the tiers and the masks.

use super::declare::{choice, groups};

choice! {
    /// Which processor bakes the signed distance fields that are not in the cache.
    Baker {
        /// The GPU, unless its driver runs on the CPU.
        Auto,
        /// The worker threads.
        Cpu,
        /// A compute shader, a slice in each step. The worker threads prepare its geometry.
        Gpu,
    }
}

groups! {
    /// The aquarium: a signed distance field of all nearby sources, which follows each view.
    aquarium: AquariumSettings {
        /// Voxels along each side of the aquarium, the signed distance field that follows each view.
        resolution: u32 = 256, 32 to 512 "" by 32;
        /// The side of a voxel, in the aquarium and in the sources' fields that are laid out automatically.
        voxel_size: f32 = 0.1, 0.02 to 1 "m";
        /// Bricks (8³ voxels) are rebuilt only in a wedge this wide round the tracked direction. 360 culls none.
        culling_angle: f32 = 180.0, 90 to 360 "degrees";
        /// How far behind the tracked position the culling wedge has its apex.
        culling_back_offset: f32 = 3.0, 0 to 50 "m";
        /// Bricks within this horizontal distance of the tracked position are kept even outside the culling wedge.
        always_included: f32 = 1.0, 0 to 50 "m";
        /// Skips rebuilding the bricks that are under the ground.
        ground_culling: bool = true;
    }

    /// The tiers: an atlas of baked fields for each resolution. A source whose field finds no room is traced as
    /// triangles instead, which costs only time.
    tiers: TierSettings {
        /// GPU memory for all five atlases of baked fields. Sources given an explicit tier or field may exceed it.
        budget_mib: u32 = 48, 1 to 4096 "MiB";
        /// The most fields that the 16³, 32³, 64³, 128³ and 256³ atlases may each hold. Zero sets no limit.
        max_slots: [u32; 5] = [0; 5], 0 to 65_536 "";
        /// The most field instances, nearest first, that a view composites into its aquarium. Zero sets no limit.
        max_instances: u32 = 0, 0 to 65_536 "";
        /// What bakes fields at run time: `cpu`, `gpu`, or `auto`, which is the GPU unless its driver runs on the CPU.
        baker: Baker = Baker::Auto;
        /// About how many voxels the GPU bakes in one step.
        bake_slice: u32 = 131_072, 4096 to 16_777_216 "voxels";
    }

    /// The masks: top-down height maps of roofs, water and ground.
    masks: MaskSettings {
        /// Backs the masks' fine level with memory only where it adds detail, if the device has sparse residency.
        sparse: bool = true;
        /// The least width that the near roof, water and ground masks cover around the tracked position.
        area: f32 = 50.0, 10 to 1000 "m";
        /// The least width of the far roof mask, which is drawn once rain passes the near masks or a query needs it.
        far_area: f32 = 400.0, 10 to 10_000 "m";
        /// Fine texels along each mask's side. All but 160 of them span its area; the rest are a margin for scrolling.
        resolution: u32 = 1024, 256 to 2048 "" by 128;
    }

    /// How a view follows what it tracks.
    follow: FollowSettings {
        /// Raises the tracked position, on which the rain box, the aquarium and the masks are centred.
        height_offset: f32 = 0.0, -100 to 100 "m";
        /// Turns the rain box, and `drops.centre`, about the vertical with the tracked direction.
        yaw: bool = false;
    }
}

//! Counts of what the GPU did. They arrive a few frames late, with no stall.

/// One view's counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ViewStats {
    /// Particle and impact counts.
    pub rain: RainStats,
    /// The aquarium's bricks, in the latest step that has been read back.
    pub bricks: BrickStats,
    /// The height masks' work, in the latest step that was recorded.
    pub masks: MaskStats,
    /// The cover map's work, in the latest step that was recorded.
    pub wet: WetStats,
    /// Instances of baked fields in or near the aquarium.
    pub instances: u32,
    /// Particles in view, occluded or not, in the latest picture that has been read back.
    pub sprites: u32,
}

/// The rain's counts. Totals run from the view's start.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RainStats {
    /// Drops of every kind: raindrops, flakes, and hailstones until they land.
    pub drops: PoolStats,
    /// Splash droplets.
    pub splashes: PoolStats,
    /// Ripples.
    pub ripples: PoolStats,
    /// Puffs of mist.
    pub mist: PoolStats,
    /// Crowns, with the jets and bubbles that follow them.
    pub crowns: PoolStats,
    /// Hailstones that have landed.
    pub hailstones: PoolStats,
    /// Drops that ended on a surface.
    pub impacts: u64,
    /// Steps that drops have taken, summed over all drops, not counting the one in which each spawned.
    pub steps: u64,
    /// How many of those steps were traced against triangles, since field and masks could not prove them clear.
    pub traced_steps: u64,
}

/// The counts of one particle species. `born` is always `alive + died + lost`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PoolStats {
    /// Particles in the pool now.
    pub alive: u64,
    /// Particles spawned so far.
    pub born: u64,
    /// Particles that have died so far.
    pub died: u64,
    /// Spawns that were skipped, evenly, to keep within the pool's `max_count`.
    pub thinned: u64,
    /// Particles that were dropped because the pool was full despite thinning.
    pub lost: u64,
}

/// What became of the aquarium's dirty bricks. A brick is 8³ voxels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BrickStats {
    /// Composited again from the sources' fields.
    pub rebuilt: u32,
    /// Found to be far from every surface, and so not written.
    pub found_empty: u32,
    /// Near a source whose field is not baked yet, or has no slot in an atlas.
    pub without_field: u32,
    /// Skipped as out of view.
    pub camera_culled: u32,
    /// Skipped as under the ground.
    pub ground_culled: u32,
}

/// The height masks' work and memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MaskStats {
    /// Whether the fine level is a sparse image.
    pub sparse: bool,
    /// Tiles of 32 by 32 texels that were drawn.
    pub tiles_drawn: u32,
    /// Fine pages in use.
    pub fine_pages: u32,
    /// Pages in all four masks.
    pub pages: u32,
}

/// The cover map's work.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WetStats {
    /// Tiles of 8 by 8 columns that were drawn.
    pub tiles_drawn: u32,
    /// Tiles that are out of date, and are left for later steps.
    pub tiles_waiting: u32,
    /// Moving objects that carry their own wetness.
    pub bodies: u32,
}

/// One tier: the atlas of baked fields of one resolution.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TierStats {
    /// Voxels along the side of its fields.
    pub resolution: u32,
    /// Slots in the atlas.
    pub slots: u32,
    /// Slots that hold a field.
    pub resident: u32,
    /// Distinct fields that views are near.
    pub wanted: u32,
    /// Instances of those fields.
    pub instances: u32,
    /// Fields that have been granted a slot, and are still being baked or uploaded.
    pub pending: u32,
}

//! Counts of what the GPU did. They arrive a few frames late, with no stall.

/// One view's counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ViewStats {
    /// The rain's.
    pub rain: RainStats,
    /// The aquarium's, in the last step to arrive.
    pub bricks: BrickStats,
    /// The height masks', in the last step to be recorded.
    pub masks: MaskStats,
    /// The cover map's, in the last step to be recorded.
    pub wet: WetStats,
    /// Fields placed in or near the aquarium.
    pub instances: u32,
    /// Particles that were in the last picture to arrive, hidden or not.
    pub sprites: u32,
}

/// The rain's counts. Totals run from the view's start.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RainStats {
    /// Drops.
    pub drops: PoolStats,
    /// Splash droplets.
    pub splashes: PoolStats,
    /// Ripples.
    pub ripples: PoolStats,
    /// Puffs of mist.
    pub mist: PoolStats,
    /// Drops that ended on a surface.
    pub impacts: u64,
    /// Steps of drops, not counting their first.
    pub steps: u64,
    /// Those of the steps that field and masks could not clear.
    pub traced_steps: u64,
}

/// One kind of particle. `born` is always `alive + died + lost`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PoolStats {
    /// In the pool now.
    pub alive: u64,
    /// All births.
    pub born: u64,
    /// All deaths.
    pub died: u64,
    /// Births refused, evenly, to keep within the pool's `max_count`.
    pub thinned: u64,
    /// Particles that found the pool full all the same.
    pub lost: u64,
}

/// What became of the bricks that were out of date.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BrickStats {
    /// Composited.
    pub rebuilt: u32,
    /// Found to be far from every surface, and so not written.
    pub found_empty: u32,
    /// Near a source whose field is not baked or has no slot.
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
    /// Tiles that are out of date, and wait their turn.
    pub tiles_waiting: u32,
    /// Moving objects that carry their own wetness.
    pub bodies: u32,
}

/// One tier's atlas.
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
    /// Fields that have been given room, and are being baked or uploaded.
    pub pending: u32,
}

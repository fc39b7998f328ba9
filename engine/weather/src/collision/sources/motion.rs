//! A coarse 2D bit map of where sources are moving, so that drops elsewhere can skip the test against them.

use glam::{Vec2, Vec3Swizzles};
use pluvia_assets::Aabb;
use pluvia_shaders::collision::sources::bvh::{MOTION_CELLS, Scene};

/// Marks the cells of `region` that the boxes touch. Anything beyond the region is clamped to its outermost cells.
pub fn map_motion(scene: &mut Scene, region: Aabb, boxes: impl Iterator<Item = Aabb>) {
    let mut rows = [0u64; MOTION_CELLS as usize];
    (scene.motion_corner, scene.motion_cells_per_metre) = (region.min.xz(), MOTION_CELLS as f32 / region.size().xz());
    (scene.motion_bottom, scene.motion_top) = (f32::MAX, f32::MIN);
    let cell = |point: Vec2| {
        ((point - region.min.xz()) * scene.motion_cells_per_metre)
            .clamp(Vec2::ZERO, Vec2::splat(MOTION_CELLS as f32 - 1.0))
            .as_uvec2()
    };
    // A drop's last step may end beyond the region, and must not pass through a moving source there either.
    let near = region.grown(0.5 * region.size().max_element() + 40.0);
    for swept in boxes.filter(|swept| swept.overlaps(near)) {
        let (first, last) = (cell(swept.min.xz()), cell(swept.max.xz()));
        let bits = u64::MAX >> (63 - (last.x - first.x)) << first.x;
        rows[first.y as usize..=last.y as usize].iter_mut().for_each(|row| *row |= bits);
        (scene.motion_bottom, scene.motion_top) =
            (scene.motion_bottom.min(swept.min.y), scene.motion_top.max(swept.max.y));
    }
    scene.motion = bytemuck::cast(rows);
}

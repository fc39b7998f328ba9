//! Lays out the volumes' light caches. Each is a lattice over the cells that its volume fills now, so a long trail is lit
//! as finely as a compact puff.

use glam::UVec3;
use pluvia_shaders::render::volumes::batch::VolumeInstance;
use pluvia_shaders::render::volumes::cells::{NODES, TILES};

/// The most nodes along a side of a lattice. With over eight volumes in view it shrinks, down to the coarse copy's.
const MOST_NODES: f32 = 96.0;
/// The atlas's slots grow by this many nodes at a time.
const GROWTH: u32 = 8;

/// Gives each instance its lattice and its place in the atlas. Returns the size of the largest, and of the atlas.
pub fn lay_out<'a>(instances: impl ExactSizeIterator<Item = &'a mut VolumeInstance>) -> [UVec3; 2] {
    let mut instances: Vec<_> = instances.collect();
    let (count, mut slot) = (instances.len() as u32, UVec3::ZERO);
    let most = (MOST_NODES * (8.0 / count as f32).cbrt()).clamp(NODES as f32, MOST_NODES).floor() - 1.0;
    for instance in &mut instances {
        // A whole number for each cell, which depends on the whole sequence alone, keeps the nodes still as it plays.
        let whole = (NODES as f32 * instance.window.unit_scale.element_product().cbrt()).round().clamp(1.0, 8.0);
        let cells = instance.window.size.as_vec3();
        instance.nodes_a_cell = (most / cells).map(|fits| if fits < 1.0 { fits } else { whole.min(fits.floor()) });
        instance.node = 8.0 * instance.voxel / instance.nodes_a_cell.element_product().cbrt();
        slot = slot.max((instance.nodes_a_cell * cells).round().as_uvec3() + 1);
    }
    let slot = slot.map(|side| side.next_multiple_of(GROWTH));
    for (tile, instance) in (0..).zip(instances) {
        instance.light_corner =
            (slot * UVec3::new(tile % TILES, tile / TILES % TILES, tile / (TILES * TILES))).as_vec3();
    }
    [slot, slot * UVec3::new(count.min(TILES), count.div_ceil(TILES).min(TILES), count.div_ceil(TILES * TILES))]
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn filling(cells: [u32; 3]) -> VolumeInstance {
        let mut instance = VolumeInstance { voxel: 0.1, ..VolumeInstance::default() };
        (instance.window.size, instance.window.unit_scale) = (cells.into(), UVec3::from(cells).as_vec3().recip());
        instance
    }

    #[test]
    fn a_lattice_is_as_fine_as_the_bricks_and_fits_its_slot() {
        let mut instances = [filling([8; 3]), filling([90, 4, 4]), filling([64; 3]), filling([400, 40, 40])];
        let [slot, atlas] = lay_out(instances.iter_mut());
        let along_x = instances.map(|instance| instance.nodes_a_cell.x);
        assert_eq!((along_x, instances[2].nodes_a_cell), ([4.0, 1.0, 1.0, 95.0 / 400.0], Vec3::ONE));
        assert_eq!([slot, atlas], [UVec3::new(96, 72, 72), UVec3::new(384, 72, 72)]);
    }
}

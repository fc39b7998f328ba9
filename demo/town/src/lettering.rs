//! A stroke font of capital letters, for signs.

use glam::{Vec3, vec3};

use crate::materials::Paint;
use crate::mesh_builder::MeshBuilder;

/// From A to Z. A stroke is a run of points, each two digits on a grid 4 wide and 6 high.
const CAPITALS: &str = "002640 1232,00063645443303 3342413000,4536160501103041,00062644422000,46060040 0333,460600 0333,\
    45361605011030414323,0006 4046 0343,2026 1030 1636,4641301001,0006 460340,060040,0006234640,00064046,\
    100105163645413010,00063645443303,100105163645413010 2240,00063645443303 2340,453616050413334241301001,0646 2620,\
    060110304146,062046,0610233046,0046 0640,062346 2320,06460040";

/// Writes a line of capitals `height` metres tall about `centre`, to be read from +Z.
pub fn write(mesh: &mut MeshBuilder, paint: impl Into<Paint>, text: &str, centre: Vec3, height: f32) {
    let (paint, unit) = (paint.into(), height / 6.0);
    for (index, letter) in text.bytes().enumerate().filter(|(_, letter)| letter.is_ascii_uppercase()) {
        let left = 6.2 * (index as f32 - (text.len() - 1) as f32 / 2.0) - 2.0;
        let point = |digits: &[u8]| {
            centre + unit * vec3(left + f32::from(digits[0] - b'0'), f32::from(digits[1] - b'0') - 3.0, 0.0)
        };
        for stroke in CAPITALS.split(',').nth(usize::from(letter - b'A')).unwrap_or_default().split(' ') {
            let points: Vec<_> = stroke.as_bytes().chunks(2).map(point).collect();
            for pair in points.windows(2) {
                let along = (pair[1] - pair[0]).normalize() * 0.3 * unit;
                let (from, to, across) = (pair[0] - along, pair[1] + along, 1.4 * Vec3::Z.cross(along));
                mesh.polygon(paint, &[from - across, to - across, to + across, from + across]);
            }
        }
    }
}

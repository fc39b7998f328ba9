//! Random numbers on the CPU, hashed from a key so that they are the same in every run.

use glam::Vec4;

/// Four uniform numbers from 0 to 1, hashed with the finaliser of SplitMix64.
pub fn random4(key: u64) -> Vec4 {
    let mix = |bits: u64, (shift, factor): (u32, u64)| (bits ^ bits >> shift).wrapping_mul(factor);
    let bits = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)]
        .into_iter()
        .fold(key.wrapping_mul(0x9e37_79b9_7f4a_7c15), mix);
    Vec4::from([0, 16, 32, 48].map(|shift| f32::from((bits >> shift) as u16))) / 65536.0
}

//! Splits a transform into a stretch, which a field must be baked with, and a rotation, which preserves distances.

use glam::{DMat3, DVec3};

/// A mesh that a transform flattens keeps this many metres of thickness, so that the transform has an inverse.
const LEAST_THICKNESS: f64 = 1e-4;

/// Factors `linear` as `turn * stretch`, where `turn` is orthonormal and `stretch` is invertible. `size` is the mesh's.
///
/// This is Gram-Schmidt with pivoting, so a zero column takes the direction that the others leave free.
pub fn split(linear: DMat3, size: f64) -> (DMat3, DMat3) {
    let mut rest = [linear.x_axis, linear.y_axis, linear.z_axis];
    let mut axes = [DVec3::ZERO; 3];
    let mut order = [0, 1, 2];
    let floor = LEAST_THICKNESS / size.max(LEAST_THICKNESS);
    for step in 0..3 {
        order[step..].sort_by(|&a, &b| rest[b].length_squared().total_cmp(&rest[a].length_squared()));
        let column = order[step];
        let spare = match step {
            0 => DVec3::X,
            1 => axes[order[0]].any_orthonormal_vector(),
            _ => axes[order[0]].cross(axes[order[1]]),
        };
        let axis = if rest[column].length() > 1e-3 * floor { rest[column].normalize() } else { spare };
        axes[column] = axis;
        rest = rest.map(|other| other.reject_from_normalized(axis));
    }
    let turn = DMat3::from_cols(axes[0], axes[1], axes[2]);
    let mut stretch = turn.transpose() * linear;
    for axis in 0..3 {
        stretch.col_mut(axis)[axis] = stretch.col(axis)[axis].max(floor);
    }
    (turn, stretch)
}

/// The least and the greatest singular value of `linear`: the factors by which it can scale a length.
///
/// Smith, "Eigenvalues of a symmetric 3 × 3 matrix", 1961, applied to its Gram matrix.
pub fn singular_range(linear: DMat3) -> (f64, f64) {
    let largest = |linear: DMat3| {
        let gram = linear.transpose() * linear;
        let mean = gram.diagonal().element_sum() / 3.0;
        let centred = gram - DMat3::from_diagonal(DVec3::splat(mean));
        let spread = (centred.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>() / 6.0).sqrt();
        let cosine = if spread > 1e-12 * mean { (centred / spread).determinant() / 2.0 } else { 1.0 };
        (mean + 2.0 * spread * (cosine.clamp(-1.0, 1.0).acos() / 3.0).cos()).sqrt()
    };
    // The formula loses the smallest value to rounding, so take the reciprocal of the inverse's largest.
    (1.0 / largest(linear.inverse()), largest(linear))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_transform_splits_into_a_turn_and_an_invertible_stretch(
            entries in prop::array::uniform9(-3.0..3.0f64),
            scale in prop::array::uniform3(prop_oneof![Just(0.0), Just(1.0), -2.0..2.0f64]),
            probe in prop::array::uniform3(-1.0..1.0f64),
        ) {
            let (shear, scale) = (DMat3::from_cols_array(&entries), DMat3::from_diagonal(scale.into()));
            for linear in [shear * scale, scale * shear] {
                let (turn, stretch) = split(linear, 2.0);
                prop_assert!((turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, 1e-6));
                prop_assert!((turn * stretch).abs_diff_eq(linear, LEAST_THICKNESS));
                let (least, most) = singular_range(stretch);
                let gain = (stretch * DVec3::from(probe).normalize()).length();
                prop_assert!(least > 1e-6 && least <= gain * 1.000001 && gain <= most * 1.000001);
            }
        }
    }
}

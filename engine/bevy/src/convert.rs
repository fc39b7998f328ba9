//! Between Bevy's maths types and Pluvia's, which are of a later glam.

use bevy::math::Affine3A;
use bevy::prelude::*;
use pluvia::glam;

pub fn point_in(point: Vec3) -> glam::DVec3 {
    vector_in(point).as_dvec3()
}

pub fn vector_in(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

pub fn point_out(point: glam::DVec3) -> Vec3 {
    vector_out(point.as_vec3())
}

pub fn vector_out(vector: glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

pub fn affine_in(transform: Affine3A) -> glam::DAffine3 {
    glam::DAffine3::from_cols_array(&transform.to_cols_array().map(f64::from))
}

pub fn matrix_in(matrix: Mat4) -> glam::Mat4 {
    glam::Mat4::from_cols_array(&matrix.to_cols_array())
}

/// Bevy allows negative light, and Pluvia does not.
pub fn light_in(colour: LinearRgba, amount: f32) -> glam::Vec3 {
    vector_in(colour.to_vec3() * amount).max(glam::Vec3::ZERO)
}

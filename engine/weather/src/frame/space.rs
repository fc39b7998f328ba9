//! The host's axes and units, and the conversion to Pluvia's metres with Y up.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::{Result, require};

/// Which of the host's axes points at the sky.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in glTF.
    #[default]
    Y,
    /// As in Blender. The host's `(x, y, z)` is Pluvia's `(x, z, −y)`.
    Z,
    /// The host's `(x, y, z)` is Pluvia's `(−y, x, z)`.
    X,
    /// As in an engine whose Y runs down, like Vulkan's clip space. The host's `(x, y, z)` is Pluvia's `(x, −y, −z)`.
    NegativeY,
    /// The host's `(x, y, z)` is Pluvia's `(x, −z, y)`.
    NegativeZ,
    /// The host's `(x, y, z)` is Pluvia's `(y, −x, z)`.
    NegativeX,
}

/// The axes and units of every position, direction and length that passes through a [`World`](crate::World).
///
/// Settings mean the same in every engine: they are in metres, right-handed, with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    up: Up,
    is_left_handed: bool,
    metres_per_unit: f64,
    /// The host's origin, in metres with Y up.
    origin: DVec3,
}

impl Default for Space {
    fn default() -> Self {
        Self::new(Up::Y, 1.0)
    }
}

impl Space {
    /// A space with the given up axis and unit of length. For centimetres, `metres_per_unit` is 0.01.
    pub fn new(up: Up, metres_per_unit: f64) -> Self {
        Self { up, is_left_handed: false, metres_per_unit, origin: DVec3::ZERO }
    }

    /// The same space for a left-handed host, which negates the z of Pluvia's that [`Up`] gives. Without this, all
    /// still works, but the sun's path, the wind of the settings and imported smoke are mirrored.
    pub fn left_handed(self) -> Self {
        Self { is_left_handed: true, ..self }
    }

    /// Converts a direction from the host's axes to the Y-up axes that settings such as `rain.wind` use.
    pub fn direction_in(&self, direction: Vec3) -> Vec3 {
        self.turn().as_mat3() * direction
    }

    pub(crate) fn check(&self) -> Result<()> {
        require((1e-6..=1e6).contains(&self.metres_per_unit), "the metres per unit", "are not from 1e-6 to 1e6")
    }

    pub(crate) fn shifted(self, new_origin: DVec3) -> Self {
        Self { origin: self.point_in(new_origin), ..self }
    }

    pub(crate) fn metres_per_unit(&self) -> f64 {
        self.metres_per_unit
    }

    pub(crate) fn world_from_host(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.turn() * self.metres_per_unit, self.origin)
    }

    /// The transform from the host's space to a view's scene space, whose positions are metres from `origin`.
    pub(crate) fn scene_from_host(&self, origin: DVec3) -> DAffine3 {
        DAffine3::from_translation(-origin) * self.world_from_host()
    }

    pub(crate) fn host_from_world(&self) -> DAffine3 {
        DAffine3::from_mat3(self.turn().transpose() / self.metres_per_unit) * DAffine3::from_translation(-self.origin)
    }

    pub(crate) fn point_in(&self, point: DVec3) -> DVec3 {
        self.world_from_host().transform_point3(point)
    }

    pub(crate) fn length_in(&self, length: f32) -> f32 {
        length * self.metres_per_unit as f32
    }

    pub(crate) fn vector_in(&self, vector: Vec3) -> Vec3 {
        self.direction_in(vector) * self.metres_per_unit as f32
    }

    pub(crate) fn point_out(&self, point: DVec3) -> DVec3 {
        self.turn().transpose() * (point - self.origin) / self.metres_per_unit
    }

    pub(crate) fn direction_out(&self, direction: Vec3) -> Vec3 {
        self.turn().transpose().as_mat3() * direction
    }

    pub(crate) fn vector_out(&self, vector: Vec3) -> Vec3 {
        self.direction_out(vector) / self.metres_per_unit as f32
    }

    pub(crate) fn length_out(&self, metres: f32) -> f32 {
        metres / self.metres_per_unit as f32
    }

    /// Converts a world height in metres to a coordinate along the host's up axis.
    pub(crate) fn height_out(&self, y: f64) -> f64 {
        (y - self.origin.y) / self.metres_per_unit
    }

    fn turn(&self) -> DMat3 {
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        let turn = match self.up {
            Up::Y => DMat3::IDENTITY,
            Up::Z => DMat3::from_cols(x, -z, y),
            Up::X => DMat3::from_cols(y, -x, z),
            Up::NegativeY => DMat3::from_cols(x, -y, -z),
            Up::NegativeZ => DMat3::from_cols(x, z, -y),
            Up::NegativeX => DMat3::from_cols(-y, x, z),
        };
        DMat3::from_diagonal(DVec3::new(1.0, 1.0, if self.is_left_handed { -1.0 } else { 1.0 })) * turn
    }
}

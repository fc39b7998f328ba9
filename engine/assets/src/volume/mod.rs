//! Smoke and fire: sparse sequences of voxels, and their `.pvol` files.
//!
//! A [`Writer`] turns [`Voxels`] into a file, and a [`VolumeFile`] reads it back as [`Frame`]s. `pluvia volume convert`
//! makes one from OpenVDB files.
//!
//! ```
//! use glam::{DAffine3, IVec3};
//! use pluvia_assets::volume::{Header, Quality, Role, VolumeFile, Voxels, Writer};
//!
//! let header = Header::new(24.0).with_grid(Role::Density, "puff", DAffine3::IDENTITY);
//! let mut puff = Voxels::default();
//! puff.set(IVec3::new(3, -20, 5), 0.5);
//!
//! let mut bytes = Vec::new();
//! let mut writer = Writer::new(&mut bytes, header, Quality::Standard)?;
//! writer.write(vec![[puff, Voxels::default(), Voxels::default()].into()])?;
//! writer.finish()?;
//!
//! let frame = VolumeFile::from_reader("puff", std::io::Cursor::new(bytes))?.frame(0)?;
//! assert_eq!(frame.voxels(Role::Density).collect::<Vec<_>>(), [(IVec3::new(3, -20, 5), 0.5)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "import")]
mod blender;
mod codec;
#[cfg(feature = "import")]
pub(crate) mod convert;
mod directory;
mod file;
pub(crate) mod frame;
mod header;
#[cfg(feature = "import")]
mod maker;
#[cfg(feature = "import")]
mod numbering;
#[cfg(feature = "import")]
mod oddities;
#[cfg(feature = "import")]
mod roles;
#[cfg(feature = "import")]
mod sequence;
pub(crate) mod stream;
#[cfg(feature = "import")]
mod vdb;
mod voxels;
mod writer;

pub use file::VolumeFile;
pub use frame::Frame;
use frame::{BRICK_SIDE, Brick, VOXELS};
pub use header::{Grid, Header, Quality};
pub use voxels::Voxels;
pub use writer::Writer;

/// What a grid stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Smoke.
    Density,
    /// How strongly it burns.
    Flame,
    /// The colour of that.
    Temperature,
}

impl Role {
    /// In the order of their numbers, which index every array of three grids.
    pub const ALL: [Self; 3] = [Self::Density, Self::Flame, Self::Temperature];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["density", "flame", "temperature"][self as usize]
    }
}

/// Where the voxel with this index is in its brick.
fn within(index: usize) -> glam::IVec3 {
    glam::IVec3::new(index as i32 & 7, index as i32 >> 3 & 7, index as i32 >> 6)
}

/// Reads a little-endian value.
fn take<T: bytemuck::Pod>(from: &mut impl std::io::Read) -> std::io::Result<T> {
    let mut value = T::zeroed();
    from.read_exact(bytemuck::bytes_of_mut(&mut value)).map_err(cut_short).map(|()| value)
}

fn cut_short(error: std::io::Error) -> std::io::Error {
    if error.kind() == std::io::ErrorKind::UnexpectedEof { fault("it is cut short") } else { error }
}

fn fault(cause: impl ToString) -> std::io::Error {
    std::io::Error::new(std::io::ErrorKind::InvalidData, cause.to_string())
}

/// Names the file in a fault of its content, or in the system's.
fn named(path: &std::path::Path, error: std::io::Error) -> crate::Error {
    match cut_short(error) {
        error if error.kind() == std::io::ErrorKind::InvalidData => crate::Error::content(path, error),
        error => crate::Error::read(path, error),
    }
}

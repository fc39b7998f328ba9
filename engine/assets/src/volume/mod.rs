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

mod codec;
#[cfg(feature = "import")]
pub(crate) mod convert;
mod directory;
mod file;
pub(crate) mod frame;
mod header;
pub(crate) mod stream;
pub(crate) mod voxels;
mod writer;

pub use file::VolumeFile;
use frame::Brick;
pub use frame::Frame;
pub use header::{Grid, Header, Quality};
pub use voxels::Voxels;
use voxels::{BRICK_SIDE, VOXELS};
pub use writer::Writer;

/// The quantity that a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Smoke.
    Density,
    /// How strongly it burns.
    Flame,
    /// The flame's temperature, which gives its colour.
    Temperature,
}

impl Role {
    /// Every role, in the order that indexes each array of three grids.
    pub const ALL: [Self; 3] = [Self::Density, Self::Flame, Self::Temperature];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["density", "flame", "temperature"][self as usize]
    }
}

/// Reads a little-endian value.
fn read_le<T: bytemuck::Pod>(from: &mut impl std::io::Read) -> std::io::Result<T> {
    let mut value = T::zeroed();
    from.read_exact(bytemuck::bytes_of_mut(&mut value)).map_err(cut_short).map(|()| value)
}

fn cut_short(error: std::io::Error) -> std::io::Error {
    if error.kind() == std::io::ErrorKind::UnexpectedEof { invalid("it is cut short") } else { error }
}

fn invalid(cause: impl ToString) -> std::io::Error {
    std::io::Error::new(std::io::ErrorKind::InvalidData, cause.to_string())
}

/// Adds a file's path to an error, whether that is in its content or from the system.
fn with_path(path: &std::path::Path, error: std::io::Error) -> crate::Error {
    match cut_short(error) {
        error if error.kind() == std::io::ErrorKind::InvalidData => crate::Error::content(path, error),
        error => crate::Error::read(path, error),
    }
}

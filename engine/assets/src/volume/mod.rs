//! Smoke and fire: sparse sequences of voxels, their `.pvol` files, and the way to them from OpenVDB.
//!
//! A [`Writer`] turns [`Voxels`] into a file. A [`VolumeFile`] reads it back as [`Frame`]s, and a [`Stream`] does so ahead
//! of a playhead. The `import` feature adds `Conversion`, which reads `.vdb` files.
//!
//! ```
//! use glam::{DAffine3, IVec3};
//! use pluvia_assets::volume::{Grid, Header, Quality, Role, VolumeFile, Voxels, Writer};
//!
//! let mut header = Header::new(24.0);
//! header.grids[Role::Density as usize] = Some(Grid::new("puff", DAffine3::IDENTITY));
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
mod convert;
mod directory;
mod file;
mod frame;
#[cfg(feature = "import")]
mod roles;
#[cfg(feature = "import")]
mod sequence;
mod stream;
#[cfg(feature = "import")]
mod vdb;
mod voxels;
mod writer;

#[cfg(feature = "import")]
pub use convert::{Conversion, ConversionOptions, Profile};
pub use directory::{Grid, Header, Quality};
pub use file::VolumeFile;
pub use frame::{Brick, Frame};
pub use stream::Stream;
pub use voxels::Voxels;
pub use writer::Writer;

/// Voxels along a brick's side.
pub const SIDE: i32 = 8;
/// Voxels in a brick. Within one, x runs fastest.
pub const VOXELS: usize = 512;

/// What a grid stands for. As a number, it is an index into every array of three grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Smoke.
    Density,
    /// How strongly it burns.
    Flame,
    /// The colour of that.
    Temperature,
}

impl Role {
    /// In the order of their numbers.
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

//! Reading and writing files.

mod atomic;
mod cover_file;
pub mod files;
mod state_file;
mod table;
pub mod toml_value;

pub use atomic::{DraftFile, DraftFolder, abandon_drafts, write_atomically};
pub use cover_file::CoverFile;
pub use state_file::StateFile;
pub use table::Table;

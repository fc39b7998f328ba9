//! What `pluvia` and `pluvia-demo` share, so that they cannot disagree: how a scene and a command line are layered into
//! settings, and which files may be written.

mod edit_lock;
mod identity;
mod interrupts;
mod options;
mod outputs;
mod settings_files;

pub use edit_lock::EditLock;
pub use interrupts::leave_no_drafts;
pub use options::{CacheOptions, SettingsOptions};
pub use outputs::{Output, Outputs};
pub use settings_files::SettingsFiles;

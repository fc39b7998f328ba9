//! Captures a frame with RenderDoc, on the systems that have it.

use std::path::PathBuf;
#[cfg(not(target_vendor = "apple"))]
use std::ptr::null;

/// The RenderDoc that started the demo.
#[cfg(not(target_vendor = "apple"))]
pub struct RenderDoc(renderdoc::RenderDoc<renderdoc::V110>);

#[cfg(not(target_vendor = "apple"))]
impl RenderDoc {
    pub fn attached() -> Option<Self> {
        renderdoc::RenderDoc::new().ok().map(Self)
    }

    pub fn start_capture(&mut self) {
        self.0.start_frame_capture(null(), null());
    }

    /// Returns the capture's file, if one was made.
    pub fn end_capture(&mut self) -> Option<PathBuf> {
        self.0.end_frame_capture(null(), null());
        self.0.get_capture(self.0.get_num_captures().wrapping_sub(1)).map(|(path, _)| path)
    }
}

/// There is no RenderDoc for macOS, so this type has no values.
#[cfg(target_vendor = "apple")]
pub enum RenderDoc {}

#[cfg(target_vendor = "apple")]
impl RenderDoc {
    pub fn attached() -> Option<Self> {
        None
    }

    pub fn start_capture(&mut self) {
        match *self {}
    }

    pub fn end_capture(&mut self) -> Option<PathBuf> {
        match *self {}
    }
}

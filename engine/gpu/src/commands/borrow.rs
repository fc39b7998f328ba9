//! Borrows a host's images for one recording, with a layout transition at each end.

use super::Commands;
use crate::error::Result;
use crate::resources::{HostImage, Image, ImageState};

impl Commands<'_> {
    /// Borrows a host's image for the rest of this recording, at whose end it is transitioned to its `after` state.
    ///
    /// # Safety
    /// `host` correctly describes an image of this device, which this queue's family may use, and which lives until
    /// these commands have run. It is borrowed once in a recording, and the result is used in no other.
    pub unsafe fn borrow(&mut self, host: &HostImage) -> Result<Image> {
        let image = Image::from_host(self.device, host)?;
        self.transition(host.image, host.range(), host.before, ImageState::any_use(host.working_layout()));
        self.recording.borrowed.push(*host);
        Ok(image)
    }

    pub(super) fn return_borrowed(&mut self) {
        while let Some(host) = self.recording.borrowed.pop() {
            self.transition(host.image, host.range(), ImageState::any_use(host.working_layout()), host.after);
        }
    }
}

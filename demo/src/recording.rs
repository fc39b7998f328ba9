//! The files that a run was asked for. They are claimed at the start, rather than after minutes of drawing.

use anyhow::{Result, ensure};
use pluvia_frontend::{Output, Outputs};

use crate::arguments::Arguments;
use crate::stage::Stage;

/// Over four hours' worth.
const MOST_SAVED_FRAMES: u32 = 1_000_000;

#[derive(Default)]
pub struct Recording {
    /// Each picture, with the number of its frame, in the order of those.
    pub pictures: Vec<(u32, Output)>,
    pub trace: Option<Output>,
    pub outputs: Outputs,
}

impl Recording {
    pub fn claim(arguments: &Arguments, stage: &Stage) -> Result<Self> {
        let (mut outputs, mut pictures) = (Outputs::default(), Vec::new());
        stage.spare_files(&mut outputs, &arguments.settings)?;
        let (frames, every) = (arguments.frames(), arguments.every);
        let folder = arguments.save_frames.as_deref().map(|folder| outputs.claim_folder(folder)).transpose()?;
        if let Some(folder) = &folder {
            ensure!(frames / every <= MOST_SAVED_FRAMES, "--save-frames saves at most {MOST_SAVED_FRAMES} frames");
            for frame in (every..=frames).step_by(every as usize) {
                pictures.push((frame, outputs.claim(&folder.path().join(format!("{frame:05}.png")), "png")?));
            }
        }
        if let Some(path) = &arguments.screenshot {
            pictures.push((frames, outputs.claim(path, "png")?.tried()?));
        }
        let trace = arguments.trace.as_deref().map(|path| outputs.claim(path, "json")?.tried()).transpose()?;
        folder.iter().try_for_each(Output::make_folder)?;
        Ok(Self { pictures, trace, outputs })
    }
}

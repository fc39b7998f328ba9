//! The command line.

use std::path::PathBuf;

use anyhow::Result;
use glam::DVec3;
use pluvia::Settings;
use pluvia_demo_renderer::{Level, Quality, fit_to_draft, opening_weather};
use pluvia_frontend::{CacheOptions, SettingsOptions};
use pluvia_gpu::{Device, DeviceOptions, Instance, InstanceOptions};

use crate::tour::{self, Tour};

/// In pixels. Every desktop GPU supports images this large.
const LONGEST_SIDE: u32 = 16384;
/// Metres from the origin within which double precision still resolves a tenth of a millimetre.
const FARTHEST: f64 = 1e9;

const CONTROLS: &str = "\
Controls:
  Click, then mouse   Look around; so do the arrow keys. Escape frees the pointer
  W A S D, Shift      Move, and hurry
  Space, C            Jump; in flight, rise and sink
  F, V                Walk or fly; first person or orbit
  R, G, E             In the town: start the errand in rain, or in snow; open or furl the umbrella
  Tab                 The inspector
  O, T                Open a file; go back to the town
  F2                  Edit the scene, or walk through what is being edited
  F10                 Capture a frame, under RenderDoc
  F11                 Fill the screen
  Drop a file         Open that scene";

/// Walk through Pluvia's rain in any glTF or OBJ scene
#[derive(clap::Parser)]
#[command(version, after_help = CONTROLS)]
pub struct Arguments {
    /// A .gltf, .glb or .obj model, a .toml scene file or a .pvol volume [default: a generated harbour town, with a game in it]
    pub scene: Option<PathBuf>,

    /// Open the scene in the editor. A model gets a scene file beside it, when that is first saved
    #[arg(long, conflicts_with_all = ["tour", "export_scene", "inspector"])]
    pub edit: bool,
    /// Open no window: step at 60 Hz, then print the GPU's time for each pass
    #[arg(long)]
    pub headless: bool,

    /// Frames to draw when headless [default: 30, or the rest of the tour]
    #[arg(long, value_name = "N", requires = "headless")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    frames: Option<u32>,

    /// Fly through the town's best views and weathers
    #[arg(long, conflicts_with_all = ["scene", "camera", "look_at"])]
    pub tour: bool,

    /// Start the tour at this view, counted from 1. Winter starts at 9
    #[arg(long, value_name = "N", default_value_t = 1, requires = "tour")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=tour::VIEW_COUNT as i64))]
    first_view: u32,

    /// Save headless frames in this folder, as 00001.png and on
    #[arg(long, value_name = "DIR", requires = "headless")]
    pub save_frames: Option<PathBuf>,

    /// Save only one frame in this many
    #[arg(long, value_name = "N", default_value_t = 1, requires = "save_frames", value_parser = clap::value_parser!(u32).range(1..))]
    pub every: u32,

    /// Start with the inspector open
    #[arg(long)]
    pub inspector: bool,

    /// Play no sound
    #[arg(long)]
    pub mute: bool,

    /// Write the town into this folder, as town.toml and the files that it names, and exit
    #[arg(long, value_name = "DIR", conflicts_with_all = ["scene", "headless", "tour"])]
    pub export_scene: Option<PathBuf>,

    /// Pixels in the window or the screenshot [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,

    /// Save the last headless frame
    #[arg(long, value_name = "F.png", requires = "headless", value_parser = png)]
    pub screenshot: Option<PathBuf>,

    /// Where the camera starts, in metres with Y up [default: a view that suits the scene]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub camera: Option<DVec3>,

    /// What the camera faces [default: the bulk of the scene]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub look_at: Option<DVec3>,

    #[command(flatten)]
    pub settings: SettingsOptions,

    /// How much work the scene and its weather are worth [default: low on a CPU driver, medium on an integrated GPU,
    /// otherwise high]
    #[arg(long)]
    quality: Option<Quality>,

    /// On a CPU driver, get a first picture sooner: leave out the slowest effects, and when headless draw 3 frames of 640x360
    #[arg(long, conflicts_with_all = ["quality", "tour"])]
    draft: bool,

    #[command(flatten)]
    pub cache: CacheOptions,

    /// Part of the name of the Vulkan device to use [default: the most powerful]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,

    /// Capture this frame, counted from 1, when started from RenderDoc
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub capture_frame: Option<u64>,

    /// On exit, save a timeline of the CPU and both queues for Perfetto
    #[arg(long, value_name = "F.json")]
    pub trace: Option<PathBuf>,

    /// Run under the Vulkan validation layer, and fail if it reports anything
    #[arg(long)]
    validate: bool,
}

impl Arguments {
    /// Settles whether this is a draft, which only a device that runs on the CPU makes it.
    pub fn with_device_known(mut self) -> Result<Self> {
        if self.draft {
            self.draft =
                Device::new(&Instance::new(&self.instance_options())?, &self.device_options())?.capabilities().software;
        }
        if self.draft {
            eprintln!(
                "There is no GPU, so this is a draft, without the slowest effects. `--quality low` has them all."
            );
        }
        if self.draft && self.headless {
            (self.frames, self.size) = (self.frames.or(Some(3)), self.size.or(Some([640, 360])));
        }
        Ok(self)
    }

    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or([1280, 720])
    }

    pub fn frames(&self) -> u32 {
        self.frames.unwrap_or(self.tour().map_or(30, |tour| (tour.seconds_left() * 60.0) as u32))
    }

    pub fn tour(&self) -> Option<Tour> {
        self.tour.then(|| Tour::starting_at(self.first_view as usize - 1))
    }

    /// The quality that the town is generated at. That happens before a device is open, so the device cannot decide it.
    pub fn town_quality(&self) -> Quality {
        self.quality.unwrap_or(if self.draft { Quality::Low } else { Quality::High })
    }

    pub fn quality(&self, device: &Device) -> Quality {
        self.quality.unwrap_or(match device.capabilities() {
            kind if kind.software => Quality::Low,
            kind if kind.integrated => Quality::Medium,
            _ => Quality::High,
        })
    }

    /// The demo's default weather, overridden by the scene's, and then by the user's changes.
    pub fn settings(&self, device: &Device, level: &Level) -> Result<Settings> {
        let mut settings = opening_weather(self.quality(device), device.capabilities().software, level)?;
        if self.draft {
            fit_to_draft(&mut settings);
        }
        self.settings.layer(settings, &level.scene)
    }

    pub fn instance_options(&self) -> InstanceOptions {
        let mut options = InstanceOptions::default();
        options.validation = self.validate;
        options
    }

    pub fn device_options(&self) -> DeviceOptions {
        let mut options = DeviceOptions::default();
        (options.name, options.raster) = (self.device.clone(), true);
        options
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height from 1 to {LONGEST_SIDE}, as in 1920x1080"))
}

fn point(text: &str) -> Result<DVec3, String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() <= FARTHEST);
    match text.split(',').map(number).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(DVec3::new(x, y, z)),
        _ => Err(format!("give three numbers within {FARTHEST:e} m, as in -4,1.7,12")),
    }
}

fn png(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    Some(text.into()).filter(is_png).ok_or("a screenshot is a PNG file, so end its name with .png")
}

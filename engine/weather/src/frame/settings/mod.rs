//! One tree of settings, for Rust, TOML files and the command line.

mod air;
mod debug;
mod declare;
mod fields;
mod presets;
mod quality;
mod rain;
mod snow;
mod text;
mod value;
mod volumes;
mod wet;
mod wind;

use std::ops::RangeInclusive;

pub use air::*;
pub use debug::*;
pub use fields::*;
pub use presets::PRESETS;
pub use quality::Quality;
pub use rain::*;
pub use snow::{FlakeSettings, HailstoneSettings, SnowSettings};
pub use value::Curve;
pub use volumes::*;
pub use wet::*;
pub use wind::*;

use declare::tree;
use value::Value;

// The groups, in the order of the reference. Each is declared in a file beside this one.
tree! {
    weather: WeatherSettings,
    rain: RainSettings,
    wind: WindSettings,
    drops: DropSettings,
    flakes: FlakeSettings,
    collision: CollisionSettings,
    splashes: SplashSettings,
    crowns: CrownSettings,
    distant: DistantSettings,
    ripples: RippleSettings,
    mist: MistSettings,
    hailstones: HailstoneSettings,
    cover: CoverSettings,
    wet: WetSettings,
    puddles: PuddleSettings,
    flow: FlowSettings,
    drips: DripSettings,
    snow: SnowSettings,
    glass: GlassSettings,
    sky: SkySettings,
    clouds: CloudSettings,
    lightning: LightningSettings,
    fog: FogSettings,
    water: WaterSettings,
    volumes: VolumeSettings,
    aquarium: AquariumSettings,
    tiers: TierSettings,
    masks: MaskSettings,
    follow: FollowSettings,
    debug: DebugSettings,
}

/// Describes one setting.
#[derive(Clone)]
pub struct Setting {
    key: &'static str,
    doc: &'static str,
    unit: &'static str,
    range: Option<RangeInclusive<f64>>,
    multiple_of: Option<u32>,
    value: fn(&Settings) -> &dyn Value,
    value_mut: fn(&mut Settings) -> &mut dyn Value,
}

impl Setting {
    /// Its name, as `group.name`. Only `quality` is in no group.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// What it does.
    pub fn description(&self) -> &'static str {
        self.doc.trim()
    }

    /// Its unit, or nothing.
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    /// The range of each number in it.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        self.range.clone()
    }

    /// What it must be a multiple of.
    pub fn multiple_of(&self) -> Option<u32> {
        self.multiple_of
    }

    /// The names that it takes, if it is one of a few.
    pub fn choices(&self) -> Vec<String> {
        (self.value)(&Settings::default()).choices()
    }

    /// What it takes, in words.
    pub fn expected(&self) -> String {
        let form = (self.value)(&Settings::default()).form();
        let range =
            self.range.as_ref().map(|range| format!(" from {} to {} {}", range.start(), range.end(), self.unit));
        let step = self.multiple_of.map(|step| format!(", a multiple of {step}"));
        format!("{form}{}{}", range.unwrap_or_default().trim_end(), step.unwrap_or_default())
    }

    fn allows(&self, number: f64) -> bool {
        // The ends are compared as the f32 values that a user's text becomes.
        self.range.as_ref().is_none_or(|range| (*range.start() as f32..=*range.end() as f32).contains(&(number as f32)))
            && self.multiple_of.is_none_or(|step| number % f64::from(step) == 0.0)
    }
}

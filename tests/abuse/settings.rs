//! Any value of any setting, short of those that would only make the run slow.

use fastrand::Rng;
use pluvia::Settings;
use pluvia::settings::Setting;

/// The settings that cost time or memory, each with its usual value and its largest.
const COSTLY: &[(&str, u32, u32)] = &[
    ("drops.max_count", 8192, 8192),
    ("splashes.max_count", 4096, 8192),
    ("ripples.max_count", 1024, 4096),
    ("mist.max_count", 2048, 4096),
    ("hailstones.max_count", 1024, 4096),
    ("wind.resolution", 16, 16),
    ("cover.near_resolution", 32, 64),
    ("cover.far_resolution", 32, 64),
    ("cover.rays", 1, 8),
    ("cover.tiles_per_step", 3, 64),
    ("clouds.steps", 8, 32),
    ("fog.slices", 16, 64),
    ("volumes.steps", 16, 64),
    ("volumes.budget_mib", 8, 16),
    ("aquarium.resolution", 64, 96),
    ("tiers.budget_mib", 4, 8),
    ("tiers.bake_slice", 16384, 65536),
    ("masks.resolution", 256, 512),
];

const SMALL: [&str; 8] = [
    "drops.area=[10, 10]",
    "drops.height=4",
    "drops.density=15",
    "cover.near_distance=16",
    "cover.far_distance=48",
    "masks.area=16",
    "masks.far_area=64",
    "water.enabled=false",
];

/// A 10 m box of rain, with every feature but the waves, which are slow on a CPU driver.
pub fn usual() -> Settings {
    let mut settings = Settings::default();
    COSTLY.iter().for_each(|(key, usual, _)| settings.set(key, &usual.to_string()).unwrap());
    SMALL.iter().for_each(|assignment| settings.assign(assignment).unwrap());
    settings
}

pub fn is_costly(setting: &Setting) -> bool {
    COSTLY.iter().any(|row| row.0 == setting.key())
}

/// A value in the form of `present`, as TOML. A file's path stays as it is.
pub fn any_value(setting: &Setting, present: &str, random: &mut Rng) -> String {
    let Some(range) = setting.range() else {
        let flipped = present.parse().ok().map(|on: bool| (!on).to_string());
        return flipped.or(random.choice(setting.choices())).unwrap_or(present.into());
    };
    let low = *range.start();
    let high = COSTLY.iter().find(|row| row.0 == setting.key()).map_or(*range.end(), |row| row.2.into());
    let step = (!present.contains('.')).then(|| f64::from(setting.multiple_of().unwrap_or(1)));
    let mut number = || {
        let number = match random.u8(..6) {
            0 => low,
            1 => high,
            2 => 0f64.clamp(low, high),
            3 => low + (high - low) * random.f64(),
            _ => low + (high - low) * random.f64().powi(4),
        };
        step.map_or(number, |step| (number / step).floor() * step).to_string()
    };
    let mut list = |length: usize| format!("[{}]", (0..length).map(|_| number()).collect::<Vec<_>>().join(", "));
    match setting.key().split_once('.') {
        Some((_, "colour_over_life")) => format!("[[0.0, {}], [0.5, {}]]", list(4), list(4)),
        Some((_, "size_over_life")) => format!("[[0.0, {}], [0.5, {}]]", number(), number()),
        _ if present.starts_with('[') => list(present.split(',').count()),
        _ => number(),
    }
}

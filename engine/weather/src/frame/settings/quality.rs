//! `quality`, which scales the settings that cost time and memory.

use pluvia_gpu::Capabilities;

use super::declare::choice;
use super::{Setting, Settings};

choice! {
    /// How much time and memory the weather may take.
    #[derive(Default)]
    Quality {
        /// `Medium` on an integrated GPU, and otherwise `High`.
        #[default]
        Auto,
        /// For a handheld or an old GPU.
        Low,
        /// For an integrated GPU.
        Medium,
        /// Every setting as it is given.
        High,
    }
}

pub(super) const SETTING: Setting = Setting {
    key: "quality",
    doc: "Scales time and memory together: `high` takes every setting as given, and `medium` and `low` shrink ranges, \
          resolutions and budgets. None lets a drop through. `auto` is `medium` on an integrated GPU, and otherwise `high`.",
    unit: "",
    range: None,
    multiple_of: None,
    value: |settings| &settings.quality,
    value_mut: |settings| &mut settings.quality,
};

/// The factors of each setting that is scaled, at medium and at low. The aquarium and the cover map's near square
/// shrink, and stay as sharp. The other squares stay whole, since their spacing decides which distant rooms are dry.
const FACTORS: &[(&str, [f64; 2])] = &[
    ("wind.resolution", [0.75, 0.5]),
    ("drops.area", [0.75, 0.5]),
    ("drops.rate", [0.5625, 0.25]),
    ("drops.height", [0.75, 0.5]),
    ("splashes.range", [0.6, 0.3]),
    ("splashes.max_count", [0.375, 0.125]),
    ("splashes.substeps", [0.5, 0.25]),
    ("crowns.range", [0.75, 0.5]),
    ("distant.spray", [1.0, 0.0]),
    ("ripples.range", [0.6, 0.4]),
    ("ripples.max_count", [0.5, 0.25]),
    ("mist.range", [0.6, 0.35]),
    ("mist.max_count", [0.375, 0.125]),
    ("hailstones.range", [0.75, 0.5]),
    ("hailstones.max_count", [0.5, 0.25]),
    ("cover.near_distance", [0.75, 0.5]),
    ("cover.near_resolution", [0.75, 0.5]),
    ("cover.tiles_per_step", [0.5, 0.25]),
    ("cover.rays", [0.75, 0.5]),
    ("flow.distance", [0.75, 0.5]),
    ("snow.distance", [0.75, 0.5]),
    ("puddles.refraction", [1.0, 0.0]),
    ("clouds.cell", [1.5, 2.5]),
    ("clouds.steps", [0.75, 0.5]),
    ("fog.cell", [1.5, 2.5]),
    ("fog.slices", [0.75, 0.5]),
    ("fog.blur", [1.0, 0.0]),
    ("water.reflection_steps", [0.5, 0.25]),
    ("volumes.cell", [1.5, 2.0]),
    ("volumes.steps", [0.75, 0.5]),
    ("aquarium.resolution", [0.75, 0.5]),
    ("tiers.budget_mib", [0.5, 0.125]),
    ("masks.resolution", [0.75, 0.5]),
];

impl Settings {
    /// The settings that a world on this device runs with.
    pub(crate) fn in_effect_on(&self, device: &Capabilities) -> Self {
        let quality = if self.quality == Quality::Auto && device.integrated { Quality::Medium } else { self.quality };
        Self { quality, ..self.clone() }.in_effect()
    }

    /// Applies `quality` to the other settings, which leaves it `High`.
    pub(super) fn apply_quality(&mut self) {
        let Some(level) = [Quality::Medium, Quality::Low].iter().position(|&level| level == self.quality) else {
            return;
        };
        let given = self.cover.clone();
        self.quality = Quality::High;
        for setting in Self::describe() {
            if let Some((_, factors)) = FACTORS.iter().find(|row| row.0 == setting.key) {
                let value = (setting.value_mut)(self);
                value.read(&scaled(setting, value.to_toml(), factors[level]));
            }
        }
        // Where the near square was the only one, a far one takes over what it has lost.
        if given.far_distance <= given.near_distance {
            let cover = &mut self.cover;
            (cover.far_distance, cover.distant_distance) = (given.near_distance, 0.0);
            cover.far_resolution = cover.near_resolution;
        }
    }
}

/// The nearest value to `factor` times `value` that the setting allows.
fn scaled(setting: &Setting, value: toml::Value, factor: f64) -> toml::Value {
    let within = |number: f64| setting.range().map_or(number, |range| number.clamp(*range.start(), *range.end()));
    let step = f64::from(setting.multiple_of.unwrap_or(1));
    match value {
        toml::Value::Integer(whole) => (within((whole as f64 * factor / step).round() * step) as i64).into(),
        toml::Value::Float(number) => within(number * factor).into(),
        toml::Value::Array(list) => {
            list.into_iter().map(|item| scaled(setting, item, factor)).collect::<Vec<_>>().into()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lower_quality_changes_the_listed_settings_and_no_other() {
        let given = Settings::default();
        assert_eq!(given.in_effect(), given);
        for (level, quality) in [Quality::Medium, Quality::Low].into_iter().enumerate() {
            let lowered = Settings { quality, ..given.clone() }.in_effect();
            let differs = |key: &&str| lowered.get(key).unwrap() != given.get(key).unwrap();
            let mut changed: Vec<_> = Settings::describe()[1..].iter().map(Setting::key).filter(differs).collect();
            let mut listed: Vec<_> = FACTORS.iter().filter(|row| row.1[level] != 1.0).map(|row| row.0).collect();
            [&mut changed, &mut listed].into_iter().for_each(|keys| keys.sort_unstable());
            assert_eq!(changed, listed);
            assert_eq!(lowered.in_effect(), lowered);
        }
    }

    #[test]
    fn scaled_settings_stay_in_range() {
        for (quality, end) in [Quality::Medium, Quality::Low].into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let mut settings = Settings { quality, ..Settings::default() };
            for setting in Settings::describe().iter().filter(|it| FACTORS.iter().any(|row| row.0 == it.key)) {
                let value = setting.range().map(|range| if end { *range.end() } else { *range.start() }).unwrap();
                let single = settings.set(setting.key, &value.to_string());
                single.or_else(|_| settings.set(setting.key, &format!("[{value}, {value}]"))).unwrap();
            }
            settings.in_effect().validate().unwrap();
        }
    }
}

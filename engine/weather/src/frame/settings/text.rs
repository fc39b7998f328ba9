//! Settings by name and as text: from the command line, from TOML documents, and from settings and scene files.

use pluvia_assets::{Scene, Table};

use super::{Setting, Settings, TABLE};
use crate::frame::{Error, Result};

/// The version of the settings file that this release writes, and the newest that it reads.
const FILE_VERSION: i64 = 1;

impl Settings {
    /// Describes every setting, group by group.
    pub fn describe() -> &'static [Setting] {
        &TABLE
    }

    /// A setting's value, as TOML.
    pub fn get(&self, key: &str) -> Result<String> {
        Ok((find(key)?.value)(self).to_toml().to_string())
    }

    /// Changes a setting to a TOML value. Text needs no quotes. After an error, nothing has changed.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let value = value.trim();
        self.set_toml(key, &value.parse().unwrap_or_else(|_| toml::Value::String(value.into())))
    }

    /// As [`set`](Self::set), from `KEY=VALUE`.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let parts = assignment.split_once('=');
        let (key, value) = parts
            .ok_or_else(|| Error::Syntax(format!("\"{assignment}\" is not KEY=VALUE, as rain.intensity=25 is")))?;
        self.set(key, value)
    }

    /// Changes the settings that a TOML document names, its `preset` first. After an error, nothing has changed.
    pub fn merge_toml(&mut self, document: &str) -> Result<()> {
        let mut groups: toml::Table = document.parse().map_err(|error| Error::Syntax(format!("{error}")))?;
        groups.remove("version").iter().try_for_each(Self::check_version)?;
        let mut merged = self.clone();
        if let Some(preset) = groups.remove("preset") {
            merged.apply_preset(preset.as_str().unwrap_or(&preset.to_string()))?;
        }
        for (group, entries) in &groups {
            match entries.as_table() {
                Some(entries) => {
                    entries.iter().try_for_each(|(name, value)| merged.set_toml(&format!("{group}.{name}"), value))?
                }
                None => merged.set_toml(group, entries)?,
            }
        }
        *self = merged;
        Ok(())
    }

    /// Takes the `[weather]` of a scene's file, if it has one: first its `preset`, which changes only the weather, then
    /// the rest. After an error, which names the line, nothing has changed.
    pub fn merge_scene(&mut self, scene: &Scene) -> Result<()> {
        self.merge_tables(&scene.tables("weather")?)
    }

    /// As [`merge_scene`](Self::merge_scene), from a file of settings alone. Its paths are relative to itself.
    pub fn merge_file(&mut self, path: impl AsRef<std::path::Path>) -> Result<()> {
        self.merge_tables(&[&Table::load(path)?])
    }

    /// Every setting, as a document that [`merge_toml`](Self::merge_toml) reads.
    pub fn to_toml(&self) -> String {
        let mut document = format!("version = {FILE_VERSION}\n");
        let mut last_group = "";
        for setting in Self::describe() {
            let (group, name) = setting.key.split_once('.').unwrap_or(("", setting.key));
            if std::mem::replace(&mut last_group, group) != group {
                document += &format!("\n[{group}]\n");
            }
            document += &format!("{name} = {}\n", (setting.value)(self).to_toml());
        }
        document
    }

    /// Names the first setting that is out of its range.
    pub fn validate(&self) -> Result<()> {
        match Self::describe().iter().find(|setting| !(setting.value)(self).fits(&|number| setting.allows(number))) {
            Some(setting) => Err(refusal(setting, &(setting.value)(self).to_toml())),
            None => Ok(()),
        }
    }

    fn merge_tables(&mut self, tables: &[&Table]) -> Result<()> {
        let mut merged = self.clone();
        for table in tables {
            if let Some(preset) = table.get::<String>("preset")? {
                merged.apply_preset(&preset).map_err(|cause| table.fault("preset", cause))?;
            }
        }
        for (name, table, key, value) in tables.iter().flat_map(|table| table.leaves()) {
            let is_path = find(&name).is_ok_and(|setting| (setting.value)(self).is_path());
            let changed = match name.as_str() {
                "preset" => Ok(()),
                "version" => Self::check_version(value),
                _ if is_path && value.as_str() != Some("") => {
                    merged.set_toml(&name, &table.path(key)?.unwrap_or_default().display().to_string().into())
                }
                _ => merged.set_toml(&name, value),
            };
            changed.map_err(|cause| table.fault(key, cause))?;
        }
        *self = merged;
        Ok(())
    }

    fn check_version(version: &toml::Value) -> Result<()> {
        let refusal = || format!("the settings have version {version}, and this release reads up to {FILE_VERSION}");
        if matches!(version.as_integer(), Some(1..=FILE_VERSION)) { Ok(()) } else { Err(Error::Syntax(refusal())) }
    }

    fn set_toml(&mut self, key: &str, toml: &toml::Value) -> Result<()> {
        let setting = find(key)?;
        let mut changed = self.clone();
        let value = (setting.value_mut)(&mut changed);
        if value.read(toml).is_none() || !value.fits(&|number| setting.allows(number)) {
            return Err(refusal(setting, toml));
        }
        *self = changed;
        Ok(())
    }
}

fn find(key: &str) -> Result<&'static Setting> {
    let (table, key) = (Settings::describe(), key.trim());
    table.iter().find(|setting| setting.key.eq_ignore_ascii_case(key)).ok_or_else(|| {
        let typed: String = key.to_lowercase().chars().take(64).collect();
        // A name without its group is nearest to the name in a group.
        let distance =
            |known: &str| known.split('.').chain([known]).map(|part| strsim::damerau_levenshtein(part, &typed)).min();
        let nearest = table.iter().map(|setting| setting.key).min_by_key(|known| distance(known)).unwrap_or_default();
        Error::UnknownSetting { key: key.into(), nearest }
    })
}

fn refusal(setting: &Setting, value: &toml::Value) -> Error {
    Error::BadSetting { key: setting.key, value: value.to_string(), expected: setting.expected() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::settings::{Curve, Motion, PRESETS};

    fn refused(assignment: &str) -> String {
        let mut settings = Settings::default();
        let message = settings.assign(assignment).unwrap_err().to_string();
        assert_eq!(settings, Settings::default());
        message
    }

    #[test]
    fn values_are_toml_with_a_little_slack() {
        let mut settings = Settings::default();
        for assignment in [
            "rain.wind=[1, 0, -2.5]",
            " Drops.Motion = stylised",
            "aquarium.resolution=64.0",
            "splashes.slipperiness=0.999",
        ] {
            settings.assign(assignment).unwrap();
        }
        assert_eq!(settings.rain.wind, glam::vec3(1.0, 0.0, -2.5));
        assert_eq!((settings.drops.motion, settings.aquarium.resolution), (Motion::Stylised, 64));
        assert_eq!(settings.get("aquarium.voxel_size").unwrap(), "0.1");
    }

    #[test]
    fn a_refusal_names_the_setting_and_the_remedy() {
        assert!(refused("rain.intensty=3").contains("the nearest is \"rain.intensity\""));
        assert!(refused("gustiness=1").contains("\"rain.gustiness\""));
        assert_eq!(refused("rain.intensity=-1"), "rain.intensity cannot be -1; it takes a number from 0 to 300 mm/h");
        assert!(refused("rain.intensity=nan").contains("rain.intensity cannot be nan"));
        assert!(refused("rain.wind=[1, 2]").contains("a list of 3"));
        assert!(refused("aquarium.resolution=100").contains("a multiple of 32"));
        assert!(refused("mist.size_over_life=[[1, 1], [0, 1]]").contains("times that rise"));
        assert!(refused("rain.wind").contains("KEY=VALUE"));
    }

    #[test]
    fn every_preset_survives_a_file() {
        for name in PRESETS {
            let settings = Settings::preset(name).unwrap();
            settings.validate().unwrap();
            let mut read = Settings::default();
            read.merge_toml(&format!("\u{feff}{}", settings.to_toml().replace('\n', "\r\n"))).unwrap();
            assert_eq!(read, settings);
        }
        assert!(Settings::default().merge_toml("version = 2").unwrap_err().to_string().contains("version 2"));
    }

    #[test]
    fn every_path_in_a_file_is_relative_to_it_and_is_listed() {
        let (mut settings, folder) = (Settings::default(), tempfile::tempdir().unwrap());
        let paths = Settings::describe().iter().filter(|setting| (setting.value)(&settings).is_path());
        let lines: Vec<_> = paths.map(|setting| format!("{} = 'art.png'", setting.key)).collect();
        std::fs::write(folder.path().join("weather.toml"), lines.join("\n")).unwrap();
        settings.merge_file(folder.path().join("weather.toml")).unwrap();
        assert_eq!(settings.files().collect::<Vec<_>>(), vec![folder.path().join("art.png"); lines.len()]);
    }

    #[test]
    fn a_preset_changes_the_weather_and_nothing_else() {
        let hosts = "sky.enabled = false\nclouds.enabled = false\nfog.enabled = false\nsplashes.enabled = false\n\
                     drops.max_count = 5000\naquarium.resolution = 64\nsky.time_of_day = 3";
        for name in PRESETS {
            let (mut expected, mut stormy) = (Settings::preset(name).unwrap(), Settings::preset("storm").unwrap());
            [&mut expected, &mut stormy].into_iter().for_each(|settings| settings.merge_toml(hosts).unwrap());
            stormy.weather.severity = 1.0;
            let [mut applied, mut merged] = [stormy.clone(), stormy];
            applied.apply_preset(name).unwrap();
            merged.merge_toml(&format!("preset = '{name}'")).unwrap();
            assert_eq!([&applied, &merged], [&expected; 2]);
            assert!(applied.apply_preset("frogs").is_err() && applied == expected);
        }
    }

    #[test]
    fn a_curve_holds_its_ends_and_is_straight_between() {
        let curve = Curve(vec![(0.25, 1.0), (0.75, 3.0)]);
        assert_eq!([0.0, 0.5, 1.0].map(|time| curve.at(time)), [1.0, 2.0, 3.0]);
    }
}

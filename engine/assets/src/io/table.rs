//! The TOML reader. Keys may be in any letter case, and errors name the file, the line and the nearest known key.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, EulerRot};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use toml::de::{DeString, DeTable, DeValue};
use toml::{Spanned, Value};

use super::files;
use super::toml_value::{checked, from_entries, number, numbers};
use crate::names::{normal_key, unknown};
use crate::{Error, Result, limits};

const BACKSLASH_REMEDY: &str = "write a path with /, or between 'single quotes' if it has \\";

/// One table of a TOML file, with the line of each key.
///
/// ```
/// #[derive(Debug, serde::Deserialize)]
/// #[serde(deny_unknown_fields)]
/// struct Lamp {
///     watts: f64,
/// }
/// let file = pluvia_assets::Table::parse("[[lamp]]\nWatts = 40\n[[lamp]]\nwats = 40", "street.toml")?;
/// let lamps = file.tables("lamp")?;
/// assert_eq!(lamps[0].read::<Lamp>(&[])?.watts, 40.0);
/// let refusal = lamps[1].read::<Lamp>(&[]).unwrap_err().to_string();
/// assert_eq!(refusal, r#"street.toml: line 4: there is no key "wats" here; the nearest is "watts""#);
/// # Ok::<(), pluvia_assets::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    file: Arc<Path>,
    line: usize,
    /// In the order of the file.
    items: Vec<Item>,
}

#[derive(Clone, Debug)]
struct Item {
    key: String,
    line: usize,
    /// An empty table, if the key has `tables`.
    value: Value,
    tables: Vec<Table>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Placement {
    position: [f64; 3],
    rotation: [f64; 3],
    #[serde(deserialize_with = "scale")]
    scale: Option<DVec3>,
}

fn scale<'de, D: Deserializer<'de>>(from: D) -> Result<Option<DVec3>, D::Error> {
    checked(from, "a number or a list of 3, and not zero", |value| {
        let scale = number(value).map(DVec3::splat).or_else(|| Some(DVec3::from_slice(&numbers(value, 3)?)));
        scale.filter(|&scale| scale != DVec3::ZERO).map(Some)
    })
}

impl Table {
    /// The keys that [`Self::transform`] reads.
    pub const TRANSFORM: [&str; 3] = ["position", "rotation", "scale"];

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = String::from_utf8(files::read(path, limits::SCENE_FILE_BYTES)?);
        Self::parse(&text.map_err(|_| Error::content(path, "it is not UTF-8 text; save it as that"))?, path)
    }

    /// Reads a document. `file` names it in errors, and is what its paths are relative to.
    pub fn parse(text: &str, file: impl AsRef<Path>) -> Result<Self> {
        let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line_at = |at: usize| breaks.partition_point(|&end| end < at) + 1;
        let root = DeTable::parse(text).map_err(|error| {
            let line = line_at(error.span().unwrap_or_default().start);
            let slashed = text.lines().nth(line - 1).is_some_and(|line| line.contains('\\'));
            let remedy = if slashed { format!("; {BACKSLASH_REMEDY}") } else { String::new() };
            Error::content(file.as_ref(), format!("line {line}: {}{remedy}", error.message()))
        })?;
        Ok(Self::convert(root.get_ref(), &file.as_ref().into(), 1, &line_at))
    }

    fn convert(source: &DeTable<'_>, file: &Arc<Path>, line: usize, line_at: &dyn Fn(usize) -> usize) -> Self {
        let mut sorted: Vec<_> = source.iter().collect();
        sorted.sort_by_key(|(key, _)| key.span().start);
        let item = |(key, value): (&Spanned<DeString<'_>>, &Spanned<DeValue<'_>>)| {
            let table = |value: &Spanned<DeValue<'_>>| {
                Some(Self::convert(value.get_ref().as_table()?, file, line_at(value.span().start), line_at))
            };
            let tables: Option<Vec<_>> = match value.get_ref() {
                DeValue::Array(list) if !list.is_empty() => list.iter().map(table).collect(),
                _ => table(value).map(|table| vec![table]),
            };
            let value = if tables.is_some() { toml::Table::new().into() } else { plain(value) };
            let (key, line) = (normal_key(key.get_ref()), line_at(key.span().start));
            Item { key, line, value, tables: tables.unwrap_or_default() }
        };
        // A key may come in several spellings. All of its tables count, but only the last of its values.
        let (mut items, mut seen): (Vec<_>, _) = (sorted.into_iter().rev().map(item).collect(), HashSet::new());
        items.retain(|item| item.value.is_table() || seen.insert(item.key.clone()));
        items.reverse();
        Self { file: file.clone(), line, items }
    }

    /// The file that it was read from.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line of a key, or else of the table, counted from one.
    pub(crate) fn line(&self, key: &str) -> usize {
        self.items.iter().rfind(|item| item.key == key).map_or(self.line, |item| item.line)
    }

    /// An error at a key's line, or at the table's if it has no such key.
    pub fn fault(&self, key: &str, cause: impl Display) -> Error {
        Error::content(&self.file, format!("line {}: {cause}", self.line(key)))
    }

    /// The keys in the order of the file, in lower case and with `_` for `-`.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| item.key.as_str())
    }

    /// Refuses any key that is not `known`.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        match self.keys().find(|key| !known.contains(key)) {
            Some(key) => Err(self.fault(key, unknown("key", key, known))),
            None => Ok(()),
        }
    }

    /// Reads its values into a struct, whose fields may be of the [types listed](super::toml_value). If the struct has
    /// `deny_unknown_fields`, `other_keys` are those that the caller reads separately.
    pub fn read<T: DeserializeOwned>(&self, other_keys: &[&str]) -> Result<T> {
        self.read_keys(|key| !other_keys.contains(&key), other_keys)
    }

    /// Reads one value, if the key is there.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(self.read_keys::<HashMap<String, T>>(|own| own == key, &[])?.remove(key))
    }

    /// The tables under a key, whether it is `[key]` or `[[key]]`.
    pub fn tables(&self, key: &str) -> Result<Vec<&Self>> {
        let items = || self.items.iter().filter(|item| item.key == key);
        if !items().all(|item| item.value.is_table() || item.value.as_array().is_some_and(Vec::is_empty)) {
            return Err(self.fault(key, format!("{key} must be a table")));
        }
        let mut found: Vec<_> = items().flat_map(|item| &item.tables).collect();
        found.sort_by_key(|table| table.line);
        Ok(found)
    }

    /// Every value in or below this table, after its dotted name, the table that holds it and its key there.
    pub fn leaves(&self) -> Vec<(String, &Self, &str, &Value)> {
        let mut leaves = Vec::new();
        for Item { key, value, tables, .. } in &self.items {
            leaves.extend(tables.is_empty().then(|| (key.clone(), self, key.as_str(), value)));
            let below = tables.iter().flat_map(Self::leaves);
            leaves.extend(below.map(|(name, table, leaf, value)| (format!("{key}.{name}"), table, leaf, value)));
        }
        leaves
    }

    /// The file or folder that a key names, if the key is there.
    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        self.get::<String>(key)?.map(|name| self.locate(key, &name)).transpose()
    }

    /// Finds `name`, the value of `key`, relative to this file. It may have either slash and any letter case.
    pub fn locate(&self, key: &str, name: &str) -> Result<PathBuf> {
        // TOML has read the `\t` of "models\town.glb" as a tab.
        if name.contains(char::is_control) {
            return Err(self.fault(key, BACKSLASH_REMEDY));
        }
        Ok(files::locate(self.file.parent().unwrap_or(Path::new("")), name))
    }

    /// `scale`, one number or three; then `rotation`, in degrees about x, y and z in turn; then `position`, in metres.
    pub fn transform(&self) -> Result<DAffine3> {
        let Placement { position, rotation, scale } = self.read(&[])?;
        let [x, y, z] = rotation.map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
        Ok(DAffine3::from_scale_rotation_translation(scale.unwrap_or(DVec3::ONE), rotation, position.into()))
    }

    fn read_keys<T: DeserializeOwned>(&self, wanted: impl Fn(&str) -> bool, other_keys: &[&str]) -> Result<T> {
        let items = self.items.iter().filter(|item| wanted(&item.key));
        let entries = items.map(|item| (item.key.as_str(), &item.value));
        from_entries(entries, other_keys).map_err(|(key, cause)| self.fault(key, cause))
    }
}

/// A number that overflows is read as infinity, which every key refuses by name.
fn plain(value: &Spanned<DeValue<'_>>) -> Value {
    Value::deserialize(value.clone().into_deserializer()).unwrap_or(Value::Float(f64::INFINITY))
}

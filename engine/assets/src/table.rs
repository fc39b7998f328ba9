//! TOML as people type it: keys in any letter case, and errors that name the file, the line and the nearest key.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, EulerRot};
use toml::Value;
use toml::de::{DeTable, DeValue};

use crate::names::folded;
use crate::{Error, Result, files, limits};

const BACKSLASH_REMEDY: &str = "write a path with /, or between 'single quotes' if it has \\";

/// One table of a TOML file. Each getter gives `None` for a key that is absent, and an error for one of the wrong kind.
///
/// ```
/// # use pluvia_assets::Table;
/// let file = Table::parse("[[lamp]]\nposition = [0, 3, 0]\nwats = 40", "street.toml")?;
/// let lamp = file.tables("lamp")?[0];
/// assert_eq!(lamp.vector("position")?, Some([0.0, 3.0, 0.0]));
/// let refusal = lamp.allow(&["position", "watts"]).unwrap_err().to_string();
/// assert_eq!(refusal, r#"street.toml: line 3: there is no key "wats" here; the nearest is "watts""#);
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
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Value(Value),
    Tables(Vec<Table>),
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
        let item = |(key, value): (&toml::Spanned<toml::de::DeString<'_>>, &toml::Spanned<DeValue<'_>>)| {
            let table = |value: &toml::Spanned<DeValue<'_>>| {
                Some(Self::convert(value.get_ref().as_table()?, file, line_at(value.span().start), line_at))
            };
            let tables = match value.get_ref() {
                DeValue::Array(list) if !list.is_empty() => list.iter().map(table).collect(),
                _ => table(value).map(|table| vec![table]),
            };
            let content = tables.map_or_else(|| Content::Value(plain(value.get_ref())), Content::Tables);
            Item { key: normal(key.get_ref()), line: line_at(key.span().start), content }
        };
        Self { file: file.clone(), line, items: sorted.into_iter().map(item).collect() }
    }

    /// The file that it came from.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line of a key, or else of the table, counted from one.
    pub(crate) fn line(&self, key: &str) -> usize {
        self.item(key).map_or(self.line, |item| item.line)
    }

    /// An error at a key's line, or at the table's if it has no such key.
    pub fn fault(&self, key: &str, cause: impl Display) -> Error {
        Error::content(&self.file, format!("line {}: {cause}", self.line(key)))
    }

    /// The keys in the order of the file, in lower case and with `_` for `-`.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| item.key.as_str())
    }

    /// Refuses any key but these.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        match self.keys().find(|key| !known.contains(key)) {
            Some(key) => Err(self.fault(key, unknown("key", key, known))),
            None => Ok(()),
        }
    }

    /// The tables under a key, whether it is `[key]` or `[[key]]`.
    pub fn tables(&self, key: &str) -> Result<Vec<&Self>> {
        let mut found = Vec::new();
        for item in self.items.iter().filter(|item| item.key == key) {
            match &item.content {
                Content::Tables(tables) => found.extend(tables),
                Content::Value(Value::Array(list)) if list.is_empty() => {}
                Content::Value(_) => return Err(self.fault(key, format!("{key} must be a table"))),
            }
        }
        found.sort_by_key(|table| table.line);
        Ok(found)
    }

    /// Every value in or below this table: its dotted name, the table that holds it, and its key there.
    pub fn leaves(&self) -> Vec<(String, &Self, &str)> {
        let mut leaves = Vec::new();
        for Item { key, content, .. } in &self.items {
            match content {
                Content::Value(_) => leaves.push((key.clone(), self, key.as_str())),
                Content::Tables(tables) => leaves.extend(
                    (tables.iter().flat_map(Self::leaves))
                        .map(|(name, table, leaf)| (format!("{key}.{name}"), table, leaf)),
                ),
            }
        }
        leaves
    }

    /// A value of any kind, as TOML.
    pub fn toml(&self, key: &str) -> Result<Option<String>> {
        self.read(key, "a value", |value| Some(value.to_string()))
    }

    /// A string.
    pub fn text(&self, key: &str) -> Result<Option<&str>> {
        self.read(key, "text in quotes", Value::as_str)
    }

    /// A string, or a list of them.
    pub(crate) fn texts(&self, key: &str) -> Result<Option<Vec<&str>>> {
        self.read(key, "text in quotes, or a list of such", |value| match value {
            Value::Array(list) => list.iter().map(Value::as_str).collect(),
            _ => Some(vec![value.as_str()?]),
        })
    }

    /// One of some names, in any letter case, as its index among them.
    pub fn choice(&self, key: &str, names: &[&str]) -> Result<Option<usize>> {
        self.read(key, &format!("one of {names:?}"), |value| choose(value.as_str()?, names))
    }

    /// `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.read(key, "true or false", Value::as_bool)
    }

    /// A finite number, whole or not.
    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.read(key, "a number", number)
    }

    /// A number within a range.
    pub fn number_in(&self, key: &str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>> {
        let form = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, &form, |value| number(value).filter(|number| range.contains(number)))
    }

    /// A list of `N` finite numbers.
    pub fn vector<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>> {
        self.read(key, &format!("a list of {N} numbers"), vector)
    }

    /// A file or folder, relative to this file. Either slash and any letter case will find it.
    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        match self.text(key)? {
            // TOML has read the `\t` of "models\town.glb" as a tab.
            Some(name) if name.contains(char::is_control) => Err(self.fault(key, BACKSLASH_REMEDY)),
            name => Ok(name.map(|name| files::locate(self.file.parent().unwrap_or(Path::new("")), name))),
        }
    }

    /// `scale`, one number or three; then `rotation`, in degrees about x, y and z in turn; then `position`, in metres.
    pub fn transform(&self) -> Result<DAffine3> {
        let scale = self.read("scale", "a number or a list of 3, and not zero", |value| {
            number(value)
                .map(DVec3::splat)
                .or_else(|| vector(value).map(DVec3::from))
                .filter(|&scale| scale != DVec3::ZERO)
        })?;
        let [x, y, z] = self.vector("rotation")?.unwrap_or_default().map(f64::to_radians);
        let position = self.vector("position")?.unwrap_or_default().into();
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
        Ok(DAffine3::from_scale_rotation_translation(scale.unwrap_or(DVec3::ONE), rotation, position))
    }

    /// Turns the `None` of a getter into an error: `table.require("file", Table::path)?`.
    pub fn require<'a, T>(&'a self, key: &str, getter: impl Fn(&'a Self, &str) -> Result<Option<T>>) -> Result<T> {
        getter(self, key)?.ok_or_else(|| self.fault(key, format!("this table needs the key \"{key}\"")))
    }

    pub(crate) fn value(&self, key: &str) -> Result<Option<&Value>> {
        self.read(key, "a value", Some)
    }

    fn item(&self, key: &str) -> Option<&Item> {
        self.items.iter().rfind(|item| item.key == key)
    }

    fn read<'a, T>(&'a self, key: &str, form: &str, read: impl Fn(&'a Value) -> Option<T>) -> Result<Option<T>> {
        let refusal = |given: &dyn Display| self.fault(key, format!("{key} cannot be {given}; it takes {form}"));
        match self.item(key).map(|item| &item.content) {
            Some(Content::Value(value)) => read(value).map(Some).ok_or_else(|| refusal(value)),
            Some(Content::Tables(_)) => Err(refusal(&"a table")),
            None => Ok(None),
        }
    }
}

fn plain(value: &DeValue<'_>) -> Value {
    match value {
        DeValue::String(text) => Value::String(text.to_string()),
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).map_or(Value::Float(f64::INFINITY), Value::Integer)
        }
        DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Boolean(*flag),
        DeValue::Datetime(time) => Value::Datetime(*time),
        DeValue::Array(list) => Value::Array(list.iter().map(|item| plain(item.get_ref())).collect()),
        DeValue::Table(table) => {
            Value::Table(table.iter().map(|(key, item)| (key.get_ref().to_string(), plain(item.get_ref()))).collect())
        }
    }
}

pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).filter(|number| number.is_finite())
}

fn vector<const N: usize>(value: &Value) -> Option<[f64; N]> {
    value.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A key or a name in the one spelling that code compares.
pub(crate) fn normal(typed: &str) -> String {
    typed.trim().to_lowercase().replace(['-', ' '], "_")
}

pub(crate) fn choose(typed: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|name| normal(name) == normal(typed))
}

/// Says that there is no such `kind` of thing, and which of those known is nearest.
pub(crate) fn unknown(kind: &str, typed: &str, known: &[&str]) -> String {
    let short: String = folded(typed).chars().take(64).collect();
    match known.iter().min_by_key(|name| strsim::damerau_levenshtein(&folded(name), &short)) {
        Some(nearest) => format!("there is no {kind} {typed:?} here; the nearest is {nearest:?}"),
        None => format!("there is no {kind} {typed:?} here"),
    }
}

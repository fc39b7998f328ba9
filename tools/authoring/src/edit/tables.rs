//! Edits of the tables that place things and set the weather.

use anyhow::{Context, Result};
use glam::{DAffine3, DQuat, DVec3, EulerRot};
use toml_edit::{Table, TableLike, Value};

use super::SceneEdit;
use super::keys::{self, number, numbers};

/// Names one table of a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TableAt {
    Top,
    Weather,
    /// One of the tables of a kind, such as `[[drain]]`, by its number from 0.
    Listed(&'static str, usize),
    /// A `[[volume.clip]]`, by its volume's number and its own.
    Clip(usize, usize),
}

/// A table's `position`, `rotation` and `scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: DVec3,
    /// Degrees about x, y and z in turn.
    pub rotation: DVec3,
    pub scale: DVec3,
}

impl Placement {
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: DVec3::ZERO, scale: DVec3::ONE };

    pub fn new(scale: DVec3, turn: DQuat, position: DVec3) -> Self {
        let (z, y, x) = turn.to_euler(EulerRot::ZYX);
        Self { position, rotation: DVec3::new(x, y, z).map(|angle| (angle.to_degrees() * 1e3).round() / 1e3), scale }
    }

    /// Any shear is lost.
    pub fn of(transform: DAffine3) -> Self {
        let (scale, turn, position) = transform.to_scale_rotation_translation();
        Self::new(scale, turn, position)
    }

    pub fn turn(&self) -> DQuat {
        let [x, y, z] = self.rotation.to_array().map(f64::to_radians);
        DQuat::from_euler(EulerRot::ZYX, z, y, x)
    }

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.turn(), self.position)
    }
}

impl SceneEdit {
    /// How many tables of a kind there are.
    pub fn count(&mut self, kind: &str) -> usize {
        self.tables(kind).len()
    }

    pub fn exists(&mut self, at: TableAt) -> bool {
        self.table(at).is_some()
    }

    /// The value of a key, which may be dotted, without its comments.
    pub fn get(&mut self, at: TableAt, key: &str) -> Option<Value> {
        let (table, key) = keys::holder(self.table(at)?, key, false)?;
        Some(keys::get(table, key)?.clone().decorated("", ""))
    }

    /// A key's number, or its list of numbers.
    pub fn numbers(&mut self, at: TableAt, key: &str) -> Option<Vec<f64>> {
        let (value, read) =
            (self.get(at, key)?, |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64)));
        value.as_array().map_or_else(|| Some(vec![read(&value)?]), |list| list.iter().map(read).collect())
    }

    pub fn set(&mut self, at: TableAt, key: &str, value: impl Into<Value>) -> Result<()> {
        if at == TableAt::Weather && self.count("weather") == 0 {
            self.document["weather"] = toml_edit::table();
        }
        let table = self.table(at).and_then(|table| keys::holder(table, key, true));
        let (table, key) = table.with_context(|| format!("there is no table to hold {key}"))?;
        keys::set(table, key, value.into());
        Ok(())
    }

    pub fn unset(&mut self, at: TableAt, key: &str) {
        if let Some((table, key)) = self.table(at).and_then(|table| keys::holder(table, key, false)) {
            keys::remove(table, key);
        }
    }

    /// Adds an empty table of a kind.
    pub fn add(&mut self, kind: &'static str) -> TableAt {
        self.append(kind, Table::new());
        TableAt::Listed(kind, self.count(kind) - 1)
    }

    pub fn add_clip(&mut self, volume: usize) -> Result<TableAt> {
        let is_inline = keys::get(self.document.as_table(), "volume").is_some();
        let table = self.table(TableAt::Listed("volume", volume)).context("there is no such volume")?;
        if is_inline && keys::spelling_of(table, "clip").is_none() {
            keys::set(table, "clip", toml_edit::Array::new().into());
        }
        keys::push(table, "clip", Table::new());
        Ok(TableAt::Clip(volume, keys::tables(table, "clip").len() - 1))
    }

    /// Adds a copy of a listed table.
    pub fn duplicate(&mut self, kind: &'static str, index: usize) -> Result<TableAt> {
        let original = self.table(TableAt::Listed(kind, index)).context("there is nothing to copy")?;
        // Its own tables become inline, and so have no place in the file to keep.
        let entries =
            original.iter().filter_map(|(key, item)| Some((key, item.clone().into_value().ok()?.decorated(" ", ""))));
        let copy = Table::from_iter(entries);
        self.append(kind, copy);
        let at = TableAt::Listed(kind, self.count(kind) - 1);
        self.name_apart(at).map(|()| at)
    }

    /// Removes a listed table or a clip. A comment above it may head a group, so that passes to the next of its kind.
    pub fn delete(&mut self, at: TableAt) {
        /// No scene file has this key.
        const DOOMED: &str = "deleted table";
        self.table(at).into_iter().for_each(|table| keys::set(table, DOOMED, true.into()));
        let (parent, kind) = match at {
            TableAt::Listed(kind, _) => (TableAt::Top, kind),
            TableAt::Clip(volume, _) => (TableAt::Listed("volume", volume), "clip"),
            TableAt::Top | TableAt::Weather => return self.unset(at, DOOMED),
        };
        let Some(parent) = self.table(parent) else { return };
        for (_, item) in parent.iter_mut().filter(|(key, _)| keys::is_key(key, kind)) {
            let tables = item.as_array_of_tables_mut().into_iter().flat_map(|list| list.iter_mut());
            let mut tables = tables.skip_while(|table| !table.contains_key(DOOMED));
            if let (Some(doomed), Some(next)) = (tables.next(), tables.next()) {
                let [above, own] = [&*doomed, &*next].map(|table| keys::raw(table.decor().prefix()).to_owned());
                next.decor_mut().set_prefix(if above.contains('#') { above + own.trim_start() } else { own });
            }
        }
        keys::retain(parent, kind, |table| !table.contains_key(DOOMED));
    }

    pub fn placement(&mut self, at: TableAt) -> Placement {
        let mut vector = |key, default| match self.numbers(at, key).as_deref() {
            Some(&[all]) => DVec3::splat(all),
            Some(&[x, y, z]) => DVec3::new(x, y, z),
            _ => default,
        };
        Placement {
            position: vector("position", DVec3::ZERO),
            rotation: vector("rotation", DVec3::ZERO),
            scale: vector("scale", DVec3::ONE),
        }
    }

    /// Writes only those of the three keys that change.
    pub fn place(&mut self, at: TableAt, new: Placement) -> Result<()> {
        let old = self.placement(at);
        let parts = [
            ("position", old.position, new.position),
            ("rotation", old.rotation, new.rotation),
            ("scale", old.scale, new.scale),
        ];
        for (key, _, new) in parts.into_iter().filter(|(_, old, new)| !old.abs_diff_eq(*new, 1e-8)) {
            let is_uniform = key == "scale" && new.abs_diff_eq(DVec3::splat(new.x), 1e-9 * new.x.abs());
            self.set(at, key, if is_uniform { number(new.x) } else { numbers(new.to_array()) })?;
        }
        Ok(())
    }

    /// Applies a transform of the world to a table's placement.
    pub fn transform(&mut self, at: TableAt, transform: DAffine3) -> Result<()> {
        let placement = Placement::of(transform * self.placement(at).affine());
        self.place(at, placement)
    }

    fn table(&mut self, at: TableAt) -> Option<&mut dyn TableLike> {
        match at {
            TableAt::Top => Some(self.document.as_table_mut()),
            TableAt::Weather => self.tables("weather").pop(),
            TableAt::Listed(kind, index) => self.tables(kind).into_iter().nth(index),
            TableAt::Clip(volume, clip) => {
                keys::tables(self.table(TableAt::Listed("volume", volume))?, "clip").into_iter().nth(clip)
            }
        }
    }
}

//! Marks: properties that an artist gives a node, in a scene file or in glTF extras, to say how weather treats it.

use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::io::toml_value::{checked, from_entries, number, one_of};
use crate::names::{normal_key, unknown};
use crate::{Error, Result, TIERS};

/// How the simulation treats a piece of geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// Anything that stops rain.
    #[default]
    Solid,
    /// A solid with no space beneath it that needs simulating.
    Ground,
    /// A water surface.
    Water,
}

/// The `role` mark: how weather treats a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It stops rain, and is never detected as ground.
    Solid,
    /// It stops rain, and has no space beneath it that needs simulating.
    Ground,
    /// A water surface.
    Water,
    /// It stops rain but has no distance field, so it needs no bake, and splashes do not slide over it.
    RoofOnly,
    /// Rain passes through it and it stays dry.
    Ignored,
    /// A painted sky round the level. It is ignored, and renderers let it cast no shadow. Most are found without a mark.
    Backdrop,
}

/// Whether rain passes through a kind of material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Passage {
    /// Every triangle stops rain.
    Block,
    /// No triangle does.
    Pass,
    /// A triangle stops rain unless over half of it is cut away, or for glass is less than half opaque. A large one with
    /// broad holes lets rain through only those.
    Alpha,
}

/// The `drainage` mark: what a node does with the running water that reaches its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Drainage {
    /// Nothing.
    None,
    /// It swallows it, as a grate does.
    Drain,
    /// It pours it out at its bottom, as a downpipe does.
    Spout,
}

/// The marks on a node. One that is `None` is inherited from the nearest ancestor that has it. `source`, `tier` and
/// `padding` are not inherited: they make the node itself a source.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
#[non_exhaustive]
pub struct Marks {
    /// Bakes the node and its descendants, down to the next source, as one field. A tier or a padding implies it.
    #[serde(deserialize_with = "switch")]
    pub source: Option<bool>,
    /// The source's voxels along a side: one of [`TIERS`].
    #[serde(deserialize_with = "tier")]
    pub tier: Option<u32>,
    /// Metres between the source and the faces of its field.
    #[serde(deserialize_with = "padding")]
    pub padding: Option<f32>,
    /// It does not move continuously, though it may be teleported.
    #[serde(deserialize_with = "switch")]
    pub stationary: Option<bool>,
    /// It is a collision proxy: it stops rain, and renderers leave it out.
    #[serde(deserialize_with = "switch")]
    pub hidden: Option<bool>,
    /// How weather treats it.
    #[serde(deserialize_with = "role")]
    pub role: Option<Role>,
    /// Whether it stops rain and shelters what is beneath.
    #[serde(deserialize_with = "switch")]
    pub blocks_rain: Option<bool>,
    /// Whether rain wets it.
    #[serde(deserialize_with = "switch")]
    pub gets_wet: Option<bool>,
    /// The rule for alpha-cut materials, such as leaves: by default [`Passage::Alpha`].
    #[serde(deserialize_with = "passage")]
    pub cutouts: Option<Passage>,
    /// The rule for blended and transmissive materials: by default [`Passage::Block`].
    #[serde(deserialize_with = "passage")]
    pub glass: Option<Passage>,
    /// On a solid, whether water passes through it. On water, whether there is water wherever its sheet is.
    #[serde(deserialize_with = "switch")]
    pub floods: Option<bool>,
    /// How much of the running water on it soaks in, from 0 to 1. It overrides that of its materials.
    #[serde(deserialize_with = "share")]
    pub porosity: Option<f32>,
    /// Whether it is a drain or a spout.
    #[serde(deserialize_with = "drainage")]
    pub drainage: Option<Drainage>,
}

impl Drainage {
    /// The name of each kind in a file.
    pub const NAMES: [&str; 3] = ["none", "drain", "spout"];
    const ALL: [Self; 3] = [Self::None, Self::Drain, Self::Spout];
}

impl Role {
    /// The name of each role in a file.
    pub const NAMES: [&str; 6] = ["solid", "ground", "water", "roof-only", "ignored", "backdrop"];
    const ALL: [Self; 6] = [Self::Solid, Self::Ground, Self::Water, Self::RoofOnly, Self::Ignored, Self::Backdrop];

    /// How the simulation treats what has this role.
    pub fn surface(self) -> Surface {
        match self {
            Self::Ground => Surface::Ground,
            Self::Water => Surface::Water,
            _ => Surface::Solid,
        }
    }
}

impl Passage {
    /// The name of each rule in a file.
    pub const NAMES: [&str; 3] = ["block", "pass", "alpha"];
    const ALL: [Self; 3] = [Self::Block, Self::Pass, Self::Alpha];
}

impl Marks {
    /// The name of each mark in a file.
    pub const KEYS: [&str; 13] = [
        "source",
        "tier",
        "padding",
        "stationary",
        "hidden",
        "role",
        "blocks_rain",
        "gets_wet",
        "cutouts",
        "glass",
        "floods",
        "porosity",
        "drainage",
    ];
    /// The tier of a source that names none.
    pub const DEFAULT_TIER: u32 = 64;
    /// The padding of a source that names none.
    pub(crate) const DEFAULT_PADDING: f32 = 0.1;

    /// Whether the node is a source.
    pub fn is_source(&self) -> bool {
        self.source.unwrap_or(self.tier.is_some() || self.padding.is_some())
    }

    /// Whether renderers should leave it out.
    pub fn is_hidden(&self) -> bool {
        self.hidden == Some(true)
    }

    /// Whether it is a painted sky, which renderers should let cast no shadow.
    pub fn is_backdrop(&self) -> bool {
        self.role == Some(Role::Backdrop)
    }

    fn is_ignored(&self) -> bool {
        matches!(self.role, Some(Role::Ignored | Role::Backdrop))
    }

    /// Whether it stops rain, all marks considered.
    pub fn blocks(&self) -> bool {
        !self.is_ignored() && self.blocks_rain != Some(false)
    }

    /// Whether it gets wet, all marks considered.
    pub fn wets(&self) -> bool {
        !self.is_ignored() && self.gets_wet != Some(false)
    }

    /// Sets a mark to a TOML value. Text needs no quotes.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.set_value(key, &value.trim().parse().unwrap_or_else(|_| Value::String(value.into())))
    }

    /// The marks that are set, each with its value as TOML.
    pub fn entries(&self) -> Vec<(&'static str, String)> {
        let flag = |flag: Option<bool>| flag.map(|flag| flag.to_string());
        let passage = |rule: Option<Passage>| rule.map(|rule| format!("{:?}", Passage::NAMES[rule as usize]));
        let values = [
            flag(self.source),
            self.tier.map(|tier| tier.to_string()),
            self.padding.map(|padding| format!("{padding:?}")),
            flag(self.stationary),
            flag(self.hidden),
            self.role.map(|role| format!("{:?}", Role::NAMES[role as usize])),
            flag(self.blocks_rain),
            flag(self.gets_wet),
            passage(self.cutouts),
            passage(self.glass),
            flag(self.floods),
            self.porosity.map(|porosity| format!("{porosity:?}")),
            self.drainage.map(|kind| format!("{:?}", Drainage::NAMES[kind as usize])),
        ];
        Self::KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// These marks, with any that is not set taken from `under`.
    #[must_use]
    pub fn over(self, under: Self) -> Self {
        Self {
            // A later tier or padding overrides an earlier `source = false`.
            source: self.source.or(under.source.filter(|&source| source || !self.is_source())),
            tier: self.tier.or(under.tier),
            padding: self.padding.or(under.padding),
            stationary: self.stationary.or(under.stationary),
            hidden: self.hidden.or(under.hidden),
            role: self.role.or(under.role),
            blocks_rain: self.blocks_rain.or(under.blocks_rain),
            gets_wet: self.gets_wet.or(under.gets_wet),
            cutouts: self.cutouts.or(under.cutouts),
            glass: self.glass.or(under.glass),
            floods: self.floods.or(under.floods),
            porosity: self.porosity.or(under.porosity),
            drainage: self.drainage.or(under.drainage),
        }
    }

    /// The marks that children inherit.
    pub(crate) fn inherited(self) -> Self {
        Self { source: None, tier: None, padding: None, ..self }
    }

    pub(crate) fn set_value(&mut self, key: &str, value: &Value) -> Result<()> {
        let key = normal_key(key);
        if !Self::KEYS.contains(&key.as_str()) {
            return Err(Error::Invalid(unknown("mark", &key, &Self::KEYS)));
        }
        let new: Self = from_entries([(&*key, value)].into_iter(), &[]).map_err(|(_, cause)| Error::Invalid(cause))?;
        *self = Self { source: new.source.or(self.source), ..new.over(*self) };
        Ok(())
    }
}

/// Blender stores a checkbox as 0 or 1.
fn switch<'de, D: Deserializer<'de>>(from: D) -> Result<Option<bool>, D::Error> {
    let bit = |value: &Value| value.as_integer().filter(|whole| matches!(whole, 0 | 1)).map(|whole| whole == 1);
    checked(from, "true or false", |value| value.as_bool().or(bit(value))).map(Some)
}

fn tier<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let find = |value: &Value| TIERS.into_iter().find(|&tier| number(value) == Some(tier.into()));
    checked(from, format!("one of {TIERS:?}"), find).map(Some)
}

fn padding<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    let metres = |value: &Value| number(value).filter(|metres| (0.0..=100.0).contains(metres));
    checked(from, "a number from 0 to 100 m", metres).map(|metres| Some(metres as f32))
}

fn role<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Role>, D::Error> {
    one_of(from, &Role::NAMES).map(|index| Some(Role::ALL[index]))
}

fn passage<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Passage>, D::Error> {
    one_of(from, &Passage::NAMES).map(|index| Some(Passage::ALL[index]))
}

fn drainage<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Drainage>, D::Error> {
    one_of(from, &Drainage::NAMES).map(|index| Some(Drainage::ALL[index]))
}

fn share<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    let share = |value: &Value| number(value).filter(|share| (0.0..=1.0).contains(share));
    checked(from, "a number from 0 to 1", share).map(|share| Some(share as f32))
}

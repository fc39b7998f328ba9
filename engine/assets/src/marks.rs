//! What an artist says about a node, in a scene file or in glTF extras.

use toml::Value;

use crate::table::{choose, normal, number, unknown};
use crate::{Error, Result, Surface, TIERS};

/// What the weather takes a node for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It stops rain, and is never taken for ground.
    Solid,
    /// It stops rain, and has nothing of interest beneath it.
    Ground,
    /// A water surface.
    Water,
    /// It stops rain but has no field, so it takes no bake and splashes do not slide over it.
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

/// The marks on a node. What is `None` comes from the nearest node above that has it, apart from `source`, `tier` and
/// `padding`, which make the node itself a source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Marks {
    /// Bakes all that is under it, down to the next source, as one field. A tier or a padding implies it.
    pub source: Option<bool>,
    /// The source's voxels along a side: one of [`TIERS`].
    pub tier: Option<u32>,
    /// Metres between the source and the faces of its field.
    pub padding: Option<f32>,
    /// It never moves, except by jumps.
    pub stationary: Option<bool>,
    /// It stands in for something else: it stops rain, and renderers leave it out.
    pub hidden: Option<bool>,
    /// What the weather takes it for.
    pub role: Option<Role>,
    /// Whether it stops rain and shelters what is beneath.
    pub blocks_rain: Option<bool>,
    /// Whether rain wets it.
    pub gets_wet: Option<bool>,
    /// The rule for alpha-cut materials, such as leaves: by default [`Passage::Alpha`].
    pub cutouts: Option<Passage>,
    /// The rule for blended and transmissive materials: by default [`Passage::Block`].
    pub glass: Option<Passage>,
    /// Whether water passes through it; or if it is water, whether that is wherever its sheet is.
    pub floods: Option<bool>,
}

impl Role {
    /// The name of each role in a file.
    pub const NAMES: [&str; 6] = ["solid", "ground", "water", "roof-only", "ignored", "backdrop"];
    const ALL: [Self; 6] = [Self::Solid, Self::Ground, Self::Water, Self::RoofOnly, Self::Ignored, Self::Backdrop];

    pub(crate) fn surface(self) -> Surface {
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
    pub const KEYS: [&str; 11] = [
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
        ];
        Self::KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// These marks, with the gaps filled from `under`.
    #[must_use]
    pub fn over(self, under: Self) -> Self {
        Self {
            // A later tier makes a source of a node that an earlier mark unmade.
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
        }
    }

    /// Those that pass down the tree.
    pub(crate) fn inherited(self) -> Self {
        Self { source: None, tier: None, padding: None, ..self }
    }

    pub(crate) fn set_value(&mut self, key: &str, value: &Value) -> Result<()> {
        fn store<T>(slot: &mut Option<T>, value: Option<T>) -> bool {
            value.map(|value| *slot = Some(value)).is_some()
        }
        // Blender has long stored a switch as a whole number.
        let switch = value.as_integer().filter(|whole| matches!(whole, 0 | 1));
        let flag = value.as_bool().or(switch.map(|whole| whole == 1));
        let flagged = |slot| (store(slot, flag), "true or false".to_owned());
        let pick = |names: &[&str]| choose(value.as_str()?, names);
        let ruled = |slot| {
            (store(slot, pick(&Passage::NAMES).map(|rule| Passage::ALL[rule])), format!("one of {:?}", Passage::NAMES))
        };
        let key = normal(key);
        let (stored, form) = match key.as_str() {
            "source" => flagged(&mut self.source),
            "stationary" => flagged(&mut self.stationary),
            "hidden" => flagged(&mut self.hidden),
            "blocks_rain" => flagged(&mut self.blocks_rain),
            "gets_wet" => flagged(&mut self.gets_wet),
            "floods" => flagged(&mut self.floods),
            "cutouts" => ruled(&mut self.cutouts),
            "glass" => ruled(&mut self.glass),
            "tier" => {
                let tier = TIERS.into_iter().find(|&tier| number(value) == Some(tier.into()));
                (store(&mut self.tier, tier), format!("one of {TIERS:?}"))
            }
            "padding" => {
                let metres = number(value).filter(|metres| (0.0..=100.0).contains(metres));
                (store(&mut self.padding, metres.map(|metres| metres as f32)), "a number from 0 to 100 m".into())
            }
            "role" => {
                let role = pick(&Role::NAMES).map(|role| Role::ALL[role]);
                (store(&mut self.role, role), format!("one of {:?}", Role::NAMES))
            }
            _ => return Err(Error::Invalid(unknown("mark", &key, &Self::KEYS))),
        };
        if stored { Ok(()) } else { Err(Error::Invalid(format!("{key} cannot be {value}; it takes {form}"))) }
    }
}

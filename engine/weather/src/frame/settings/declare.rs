//! Turns the one declaration of the settings into structs, defaults and a table.

use std::ops::RangeInclusive;

use super::Settings;
use super::value::Value;

/// Describes one setting.
#[derive(Clone)]
pub struct Setting {
    pub(super) key: &'static str,
    pub(super) doc: &'static str,
    pub(super) unit: &'static str,
    pub(super) range: Option<RangeInclusive<f64>>,
    pub(super) multiple_of: Option<u32>,
    pub(super) value: fn(&Settings) -> &dyn Value,
    pub(super) value_mut: fn(&mut Settings) -> &mut dyn Value,
}

impl Setting {
    /// Its name, as `group.name`.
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

    pub(super) fn allows(&self, number: f64) -> bool {
        // The ends are compared as the f32 values that a user's text becomes.
        self.range.as_ref().is_none_or(|range| (*range.start() as f32..=*range.end() as f32).contains(&(number as f32)))
            && self.multiple_of.is_none_or(|step| number % f64::from(step) == 0.0)
    }
}

macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

/// Declares a type of setting that is one of a few names.
macro_rules! choice {
    ($(#[doc = $doc:literal])* $Type:ident { $($(#[doc = $variant_doc:literal])* $Variant:ident,)* }) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $Type {
            $($(#[doc = $variant_doc])* $Variant,)*
        }

        impl super::value::Value for $Type {
            fn form(&self) -> String {
                format!("one of {}", self.choices().join(", "))
            }

            fn to_toml(&self) -> toml::Value {
                format!("{self:?}").to_lowercase().into()
            }

            fn read(&mut self, toml: &toml::Value) -> Option<()> {
                let named = self.choices().iter().position(|name| toml.as_str().is_some_and(|given| given.eq_ignore_ascii_case(name)));
                named.map(|index| *self = [$(Self::$Variant),*][index])
            }

            fn choices(&self) -> Vec<String> {
                vec![$(stringify!($Variant).to_lowercase()),*]
            }
        }
    };
}

/// Declares groups of settings: each one's name, meaning, default, range and unit.
macro_rules! groups {
    ($(
        $(#[doc = $group_doc:literal])*
        $group:ident: $Group:ident {$(
            $(#[doc = $doc:literal])*
            $name:ident: $type:ty = $default:expr $(, $low:literal to $high:literal $unit:literal $(by $step:literal)?)?;
        )*}
    )*) => {$(
        $(#[doc = $group_doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $Group {$(
            $(#[doc = $doc])*
            $(#[doc = concat!("\n\nFrom ", $low, " to ", $high, " ", $unit)])?
            pub $name: $type,
        )*}

        impl Default for $Group {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }

        impl $Group {
            pub(super) const TABLE: &[super::Setting] = &[$(
                super::Setting {
                    key: concat!(stringify!($group), ".", stringify!($name)),
                    doc: concat!($($doc),*),
                    unit: concat!($($unit)?),
                    range: super::declare::optional!($($low as f64..=$high as f64)?),
                    multiple_of: super::declare::optional!($($($step)?)?),
                    value: |settings| &settings.$group.$name,
                    value_mut: |settings| &mut settings.$group.$name,
                },
            )*];
        }
    )*};
}

/// Gathers the groups into [`Settings`].
macro_rules! tree {
    ($($group:ident: $Group:ident,)*) => {
        /// Every setting. Change fields directly, or by name with [`set`](Self::set).
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Settings {$(
            #[doc = concat!("The settings named `", stringify!($group), ".*`.")]
            pub $group: $Group,
        )*}

        pub(super) static TABLE: std::sync::LazyLock<Vec<Setting>> =
            std::sync::LazyLock::new(|| [$($Group::TABLE),*].concat());
    };
}

pub(super) use {choice, groups, optional, tree};

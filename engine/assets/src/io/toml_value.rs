//! The serde side of [`Table`](crate::Table): turns TOML values into typed fields, and words the refusals.
//!
//! A field may be a `bool`, an `f64`, an `[f64; N]`, a `String`, a `Vec<String>`, a [`Within`] or an `Option` of one.
//! For anything else, give it a `deserialize_with` function that calls [`checked`], [`number_in`] or [`one_of`].

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::de::value::MapDeserializer;
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use toml::Value;

use crate::names::{normal_key, unknown};

/// A number from `LOW` to `HIGH`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Within<const LOW: i64, const HIGH: i64>(pub f64);

impl<'de, const LOW: i64, const HIGH: i64> Deserialize<'de> for Within<LOW, HIGH> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        number_in(from, LOW as f64..=HIGH as f64).map(Self)
    }
}

/// Reads a value with `read`. If that gives `None`, the message says that the key takes `form`.
pub fn checked<'de, D: Deserializer<'de>, T>(
    from: D,
    form: impl Display,
    read: impl FnOnce(&Value) -> Option<T>,
) -> Result<T, D::Error> {
    read(&Value::deserialize(from)?).ok_or_else(|| de::Error::custom(form))
}

/// Reads a number within a range.
pub fn number_in<'de, D: Deserializer<'de>>(from: D, range: RangeInclusive<f64>) -> Result<f64, D::Error> {
    let form = format!("a number from {} to {}", range.start(), range.end());
    checked(from, form, |value| number(value).filter(|number| range.contains(number)))
}

/// Reads one of some names, in any letter case, as its index among them.
pub fn one_of<'de, D: Deserializer<'de>>(from: D, names: &[&str]) -> Result<usize, D::Error> {
    let find = |typed: &str| names.iter().position(|name| normal_key(name) == normal_key(typed));
    checked(from, format!("one of {names:?}"), |value| find(value.as_str()?))
}

/// A finite number, whole or not.
pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).filter(|number| number.is_finite())
}

pub(crate) fn numbers(value: &Value, count: usize) -> Option<Vec<f64>> {
    value.as_array().filter(|list| list.len() == count)?.iter().map(number).collect()
}

/// Fills a struct or a map from keys and values. An error is the key at fault and the message, which may suggest one of
/// the struct's fields or of the `other_keys`.
pub(crate) fn from_entries<'a, T: DeserializeOwned>(
    entries: impl Iterator<Item = (&'a str, &'a Value)>,
    other_keys: &[&str],
) -> Result<T, (&'a str, String)> {
    let mut last = ("", &Value::Boolean(false));
    let entries = entries.inspect(|&entry| last = entry).map(|(key, value)| (key, Lenient(value)));
    let (read, (key, value)) = (T::deserialize(MapDeserializer::new(entries)), last);
    read.map_err(|refusal| match refusal {
        Refusal::Takes(form) if value.is_table() => (key, format!("{key} cannot be a table; it takes {form}")),
        Refusal::Takes(form) => (key, format!("{key} cannot be {value}; it takes {form}")),
        Refusal::Unknown(fields) => (key, unknown("key", key, &[fields, other_keys].concat())),
        Refusal::Missing(key) => (key, format!("this table needs the key \"{key}\"")),
    })
}

#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
enum Refusal {
    /// The value is not of this form.
    Takes(String),
    /// The key is none of these.
    Unknown(&'static [&'static str]),
    Missing(&'static str),
}

impl de::Error for Refusal {
    fn custom<T: Display>(form: T) -> Self {
        Self::Takes(form.to_string())
    }
    fn unknown_field(_: &str, fields: &'static [&'static str]) -> Self {
        Self::Unknown(fields)
    }
    fn missing_field(key: &'static str) -> Self {
        Self::Missing(key)
    }
}

/// Deserializes a value as a user means it: an integer will do for a float, and one string for a list of them.
struct Lenient<'a>(&'a Value);

impl<'de> Deserializer<'de> for Lenient<'_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.0.clone().deserialize_any(visitor).map_err(de::Error::custom)
    }
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_some(self)
    }
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visit(self.0.as_bool(), "true or false", visitor)
    }
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visit(number(self.0), "a number", visitor)
    }
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visit(self.0.as_str(), "text in quotes", visitor)
    }
    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Refusal> {
        visit(numbers(self.0, count), &format!("a list of {count} numbers"), visitor)
    }
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let list = self.0.as_array().map_or(std::slice::from_ref(self.0), Vec::as_slice);
        visit(list.iter().map(Value::as_str).collect::<Option<Vec<_>>>(), "text in quotes, or a list of such", visitor)
    }
    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct map struct
        enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, Refusal> for Lenient<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn visit<'de, V: Visitor<'de>>(
    value: Option<impl IntoDeserializer<'de, Refusal>>,
    form: &str,
    visitor: V,
) -> Result<V::Value, Refusal> {
    value.ok_or_else(|| Refusal::Takes(form.into()))?.into_deserializer().deserialize_any(visitor)
}

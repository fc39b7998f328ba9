//! The types that a setting can have, and their TOML.

use std::path::PathBuf;

use glam::{Vec2, Vec3, Vec4};
use toml::Value as Toml;

/// The most keys in a [`Curve`].
const MOST_KEYS: usize = 32;

/// A value over a particle's life: straight lines through keys at times from 0 to 1, which must rise.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<T>(pub Vec<(f32, T)>);

impl<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>> Curve<T> {
    /// The value at `time`, for a curve that has a key.
    pub(crate) fn at(&self, time: f32) -> T {
        let next = self.0.partition_point(|key| key.0 <= time);
        let (before, after) = (self.0[next.saturating_sub(1)], self.0[next.min(self.0.len() - 1)]);
        let share = if after.0 > before.0 { (time - before.0) / (after.0 - before.0) } else { 0.0 };
        before.1 * (1.0 - share) + after.1 * share
    }
}

pub(super) trait Value {
    /// What the type takes, for a user.
    fn form(&self) -> String;
    fn to_toml(&self) -> Toml;
    /// Takes the value of `toml`, if that has the right form.
    fn read(&mut self, toml: &Toml) -> Option<()>;
    /// The names that it takes, if it is one of a few.
    fn choices(&self) -> Vec<String> {
        vec![]
    }

    /// Whether it names a file.
    fn is_path(&self) -> bool {
        false
    }

    /// Whether `allowed` holds for all that the setting's range applies to.
    fn fits(&self, _allowed: &dyn Fn(f64) -> bool) -> bool {
        true
    }
}

impl Value for bool {
    fn form(&self) -> String {
        "true or false".into()
    }
    fn to_toml(&self) -> Toml {
        Toml::Boolean(*self)
    }
    fn read(&mut self, toml: &Toml) -> Option<()> {
        toml.as_bool().map(|value| *self = value)
    }
}

fn number(toml: &Toml) -> Option<f64> {
    toml.as_float().or(toml.as_integer().map(|whole| whole as f64))
}

impl Value for f32 {
    fn form(&self) -> String {
        "a number".into()
    }
    fn to_toml(&self) -> Toml {
        // By way of text, so that 0.1 does not widen to 0.10000000149.
        Toml::Float(self.to_string().parse().unwrap_or(f64::NAN))
    }
    fn read(&mut self, toml: &Toml) -> Option<()> {
        number(toml).map(|value| *self = value as f32)
    }
    fn fits(&self, allowed: &dyn Fn(f64) -> bool) -> bool {
        allowed(f64::from(*self))
    }
}

impl Value for u32 {
    fn form(&self) -> String {
        "a whole number".into()
    }
    fn to_toml(&self) -> Toml {
        Toml::Integer((*self).into())
    }
    fn read(&mut self, toml: &Toml) -> Option<()> {
        number(toml).filter(|&value| f64::from(value as u32) == value).map(|value| *self = value as u32)
    }
    fn fits(&self, allowed: &dyn Fn(f64) -> bool) -> bool {
        allowed(f64::from(*self))
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn form(&self) -> String {
        format!("a list of {N}, each {}", self[0].form())
    }
    fn to_toml(&self) -> Toml {
        Toml::Array(self.iter().map(T::to_toml).collect())
    }
    fn read(&mut self, toml: &Toml) -> Option<()> {
        self.iter_mut()
            .zip(toml.as_array().filter(|list| list.len() == N)?)
            .try_for_each(|(item, toml)| item.read(toml))
    }
    fn fits(&self, allowed: &dyn Fn(f64) -> bool) -> bool {
        self.iter().all(|item| item.fits(allowed))
    }
}

macro_rules! as_array {
    ($($vector:ty),*) => {$(
        impl Value for $vector {
            fn form(&self) -> String {
                self.to_array().form()
            }
            fn to_toml(&self) -> Toml {
                self.to_array().to_toml()
            }
            fn read(&mut self, toml: &Toml) -> Option<()> {
                self.as_mut().read(toml)
            }
            fn fits(&self, allowed: &dyn Fn(f64) -> bool) -> bool {
                self.to_array().fits(allowed)
            }
        }
    )*};
}
as_array!(Vec2, Vec3, Vec4);

impl Value for Option<PathBuf> {
    fn form(&self) -> String {
        "a file's path, or \"\" for none".into()
    }
    fn to_toml(&self) -> Toml {
        Toml::String(self.as_ref().map(|path| path.display().to_string()).unwrap_or_default())
    }
    fn read(&mut self, toml: &Toml) -> Option<()> {
        toml.as_str().map(|path| *self = (!path.is_empty()).then(|| path.into()))
    }
    fn is_path(&self) -> bool {
        true
    }
}

impl<T: Value + Default> Value for Curve<T> {
    fn form(&self) -> String {
        format!(
            "1 to {MOST_KEYS} keys [time, value], with times that rise from 0 to 1, where a value is {}",
            T::default().form()
        )
    }
    fn to_toml(&self) -> Toml {
        Toml::Array(self.0.iter().map(|(time, value)| Toml::Array(vec![time.to_toml(), value.to_toml()])).collect())
    }
    fn read(&mut self, toml: &Toml) -> Option<()> {
        let key = |toml: &Toml| {
            let [time, value] = toml.as_array()?.as_slice() else { return None };
            let mut key = (0.0, T::default());
            key.0.read(time).and(key.1.read(value)).map(|()| key)
        };
        toml.as_array()?.iter().map(key).collect::<Option<_>>().map(|keys| self.0 = keys)
    }
    fn fits(&self, allowed: &dyn Fn(f64) -> bool) -> bool {
        (1..=MOST_KEYS).contains(&self.0.len())
            && self.0.is_sorted_by_key(|key| key.0)
            && self.0.iter().all(|(time, value)| (0.0..=1.0).contains(time) && value.fits(allowed))
    }
}

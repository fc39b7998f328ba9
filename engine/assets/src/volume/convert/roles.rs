//! Decides which of a file's grids plays which role.

use std::collections::BTreeSet;

use super::vdb::{VdbFile, VdbGrid};
use crate::names::folded;
use crate::volume::Role;

/// The usual grid names for each role, the likeliest first. Houdini's older solver calls its flame `heat`.
const NAMES: [&[&str]; 3] = [
    &["density_noise", "density", "smoke", "soot", "fog", "cloud", "dust", "steam"],
    &["flame_noise", "flame", "flames", "fire", "burn", "heat"],
    &["temperature", "temp"],
];
/// The grids that only Blender's liquids have.
const LIQUID_NAMES: [&str; 4] = ["phi", "phi_particles", "phi_previous", "particles"];

/// The usual names for the role that a grid of this name plays.
pub fn synonyms<'a>(name: &str) -> impl Iterator<Item = &'a str> {
    NAMES.into_iter().find(|names| names.contains(&name)).unwrap_or_default().iter().copied()
}

/// Selects grids by name, or with `name[n]` only the nth of that name, from zero.
#[derive(Clone)]
pub struct Choice {
    name: String,
    nth: Option<usize>,
}

impl Choice {
    fn parse(text: &str) -> Self {
        let indexed = text.strip_suffix(']').and_then(|text| text.rsplit_once('['));
        let (name, nth) = indexed.and_then(|(name, nth)| Some((name, Some(nth.parse().ok()?)))).unwrap_or((text, None));
        Self { name: name.into(), nth }
    }

    pub fn grids<'a>(&self, file: &'a VdbFile) -> impl Iterator<Item = &'a VdbGrid> {
        let named = file.grids.iter().filter(|grid| folded(&grid.name) == folded(&self.name)).enumerate();
        named
            .filter(|(nth, grid)| self.nth.is_none_or(|wanted| wanted == *nth) && grid.is_usable())
            .map(|found| found.1)
    }
}

/// Each distinct name and type.
fn describe<'a>(grids: impl Iterator<Item = &'a VdbGrid>) -> Vec<String> {
    let describe = |grid: &VdbGrid| {
        format!("{:?} ({}{})", grid.name, grid.kind, if grid.source_from_index.is_none() { ", not affine" } else { "" })
    };
    grids.map(describe).collect::<BTreeSet<_>>().into_iter().collect()
}

fn contents(files: &[&VdbFile]) -> String {
    let all = describe(files.iter().flat_map(|file| &file.grids));
    if all.is_empty() { "no grid".into() } else { all.join(", ") }
}

/// The grids that no role takes.
pub fn unused(files: &[&VdbFile], choices: &[Option<Choice>; 3]) -> Vec<String> {
    describe(files.iter().flat_map(|file| {
        let used = move || choices.iter().flatten().flat_map(move |choice| choice.grids(file));
        file.grids.iter().filter(move |&grid| !used().any(|used| std::ptr::eq(used, grid)))
    }))
}

/// Chooses the grids for each role. `given` may name one, or with `none` leave the role out.
pub fn choose(files: &[&VdbFile], given: &[Option<String>; 3]) -> Result<[Option<Choice>; 3], String> {
    let is_there = |choice: &Choice| files.iter().any(|file| choice.grids(file).next().is_some());
    let is_free = |name: &str| !given.iter().flatten().any(|given| given.eq_ignore_ascii_case(name));
    let mut choices: [Option<Choice>; 3] = Default::default();
    for ((choice, given), names) in choices.iter_mut().zip(given).zip(NAMES) {
        *choice = match given.as_deref() {
            None => names.iter().filter(|name| is_free(name)).map(|name| Choice::parse(name)).find(is_there),
            Some("none") => None,
            Some(name) if is_there(&Choice::parse(name)) => Some(Choice::parse(name)),
            Some(name) => {
                return Err(format!("it has no grid of real numbers named {name:?}; it holds {}", contents(files)));
            }
        };
    }
    // Blender keeps a liquid as the distance to its surface, which would otherwise pass for fog.
    let is_liquid = |grid: &VdbGrid| grid.base_resolution().is_some() && LIQUID_NAMES.contains(&&*grid.name);
    if choices[..2].iter().all(Option::is_none) && files.iter().flat_map(|file| &file.grids).any(is_liquid) {
        return Err(format!("it is the cache of a liquid, with no smoke or flame; it holds {}", contents(files)));
    }
    // Failing an exact name, take a grid whose name contains a word for smoke. If there is no flame either, take any
    // grid that is not a vector's component.
    let has_flame = choices[Role::Flame as usize].is_some();
    if choices[Role::Density as usize].is_none() && given[Role::Density as usize].is_none() {
        let is_part = |name: &str| [".x", ".y", ".z"].iter().any(|axis| name.ends_with(axis));
        let is_like = |grid: &VdbGrid| NAMES[0].iter().any(|name| grid.name.to_lowercase().contains(name));
        choices[Role::Density as usize] = (files.iter().flat_map(|file| &file.grids))
            .filter(|grid| grid.is_usable() && is_free(&grid.name) && !is_part(&grid.name))
            .filter(|grid| !has_flame || is_like(grid))
            .min_by_key(|grid| (!is_like(grid), grid.is_empty()))
            .map(|grid| Choice { name: grid.name.clone(), nth: None });
    }
    if choices[..2].iter().all(Option::is_none) {
        return Err(format!("it has no grid of real numbers to be smoke or flame; it holds {}", contents(files)));
    }
    Ok(choices)
}

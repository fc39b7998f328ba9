//! What the cache holds of a project's bakes, and so the state of each source.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use glam::IVec3;
use rayon::prelude::*;

use crate::ledger::Ledger;
use crate::project::{Fingerprint, Laid, Project, Source};
use crate::trial;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum State {
    /// Every cell is in the cache
    Baked,
    /// Some cells are
    Partial,
    /// None is, so they are baked at run time
    NotBaked,
    /// Its geometry, scale or marks have changed since it was baked
    Stale,
    /// A file in the cache cannot be read
    Damaged,
    /// A trial bake waits to be applied
    Trial,
    /// It collides by triangles alone
    NoField,
    /// It is marked as a source, but owns nothing
    NoGeometry,
}

impl State {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().into()).unwrap_or_default()
    }
}

/// What the cache holds of one layout.
#[derive(Clone, Copy, Default)]
pub struct Stock {
    pub baked: usize,
    pub damaged: usize,
    pub disk_bytes: u64,
    /// The sources that have this layout.
    pub users: usize,
}

impl Project {
    /// Reads every bake of the scene, since only that shows damage.
    pub fn stock(&self) -> HashMap<Fingerprint, Stock> {
        let mut layouts = HashMap::<_, (&Laid, usize, Vec<_>)>::new();
        for laid in self.sources.iter().filter_map(|source| source.field.as_deref()) {
            layouts.entry(laid.fingerprint).or_insert((laid, 0, Vec::new())).1 += 1;
        }
        for entry in self.cache.entries() {
            layouts.entry(entry.layout).and_modify(|found| found.2.push((entry.cell, entry.bytes)));
        }
        let stock = |(fingerprint, (laid, users, entries)): (_, (&Laid, _, Vec<(IVec3, u64)>))| {
            let baked = entries.par_iter().filter(|entry| self.cache.load(&laid.layout, entry.0).is_some()).count();
            let disk_bytes = entries.iter().map(|entry| entry.1).sum();
            (fingerprint, Stock { baked, damaged: entries.len() - baked, disk_bytes, users })
        };
        layouts.into_par_iter().map(stock).collect()
    }

    /// Tells the state of any source.
    pub fn states<'a>(&'a self, stock: &'a HashMap<Fingerprint, Stock>) -> Result<impl Fn(&Source) -> State + 'a> {
        let baked = Ledger::read(self.cache.dir(), &self.path)?;
        let tried = Ledger::read(&trial::folder(self.cache.dir(), &self.path), &self.path)?;
        Ok(move |source: &Source| {
            let Some(laid) = &source.field else { return State::NoField };
            let (stock, path) = (stock[&laid.fingerprint], self.path_of(source));
            let changed = |known: &BTreeSet<String>| !known.contains(&Ledger::name(laid.fingerprint));
            match stock {
                _ if tried.sources.contains_key(&path) => State::Trial,
                Stock { damaged: 1.., .. } => State::Damaged,
                Stock { baked, .. } if baked >= laid.cells && !source.is_vast() => State::Baked,
                Stock { baked: 1.., .. } => State::Partial,
                _ if baked.sources.get(&path).is_some_and(changed) => State::Stale,
                _ => State::NotBaked,
            }
        })
    }
}

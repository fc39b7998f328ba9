//! The state of each source's bake, from the cache and the ledger.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use glam::IVec3;
use rayon::prelude::*;

use crate::ledger::Ledger;
use crate::project::{Fingerprint, Project, SharedLayout, Source};
use crate::trial;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum State {
    /// Every cell is in the cache
    Baked,
    /// Some cells are in the cache
    Partial,
    /// No cell is in the cache, so they are baked at run time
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
pub struct CacheUse {
    pub baked: usize,
    pub damaged: usize,
    pub disk_bytes: u64,
    /// The sources that have this layout.
    pub users: usize,
}

impl Project {
    /// Reads every bake of the scene, since only that shows damage.
    pub fn cache_use(&self) -> HashMap<Fingerprint, CacheUse> {
        let mut layouts = HashMap::<_, (&SharedLayout, usize, Vec<_>)>::new();
        for field in self.sources.iter().filter_map(|source| source.field.as_deref()) {
            layouts.entry(field.fingerprint).or_insert((field, 0, Vec::new())).1 += 1;
        }
        for entry in self.cache.entries() {
            layouts.entry(entry.layout).and_modify(|found| found.2.push((entry.cell, entry.bytes)));
        }
        let held = |(fingerprint, (field, users, entries)): (_, (&SharedLayout, _, Vec<(IVec3, u64)>))| {
            let baked = entries.par_iter().filter(|entry| self.cache.load(&field.layout, entry.0).is_some()).count();
            let disk_bytes = entries.iter().map(|entry| entry.1).sum();
            (fingerprint, CacheUse { baked, damaged: entries.len() - baked, disk_bytes, users })
        };
        layouts.into_par_iter().map(held).collect()
    }

    /// Returns a function that gives a source's state.
    pub fn states<'a>(&'a self, held: &'a HashMap<Fingerprint, CacheUse>) -> Result<impl Fn(&Source) -> State + 'a> {
        let baked = Ledger::read(self.cache.dir(), &self.path)?;
        let tried = Ledger::read(&trial::folder(self.cache.dir(), &self.path), &self.path)?;
        Ok(move |source: &Source| {
            let Some(field) = &source.field else { return State::NoField };
            let (held, path) = (held[&field.fingerprint], self.path_of(source));
            let changed = |known: &BTreeSet<String>| !known.contains(&Ledger::name(field.fingerprint));
            match held {
                _ if tried.sources.contains_key(&path) => State::Trial,
                CacheUse { damaged: 1.., .. } => State::Damaged,
                CacheUse { baked, .. } if baked >= field.cells && !source.is_vast() => State::Baked,
                CacheUse { baked: 1.., .. } => State::Partial,
                _ if baked.sources.get(&path).is_some_and(changed) => State::Stale,
                _ => State::NotBaked,
            }
        })
    }
}

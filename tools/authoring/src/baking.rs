//! Bakes the fields that a project lacks, into its cache or into a trial.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use glam::IVec3;
use indicatif::ProgressBar;
use pluvia_frontend::{EditLock, Outputs};
use rayon::prelude::*;

use crate::ledger::Ledger;
use crate::project::{Project, Region, SharedLayout, Source};
use crate::trial::Trial;

/// The cells of some sources that are missing or damaged in the cache.
pub struct Batch<'a> {
    project: &'a Project,
    sources: Vec<&'a Source>,
    wanted: Vec<(&'a SharedLayout, IVec3)>,
    /// How many of their cells need no work.
    pub up_to_date: usize,
    /// The paths of the sources that are left out, since they are too vast to bake whole.
    pub vast: Vec<String>,
}

impl<'a> Batch<'a> {
    /// The usual limit on a batch's size before compression.
    pub const LIMIT_MIB: u32 = 1024;

    /// Plans the sources that some patterns choose, or with none all of them.
    pub fn plan(project: &'a Project, nodes: &[String], region: Region, limit_mib: u32) -> Result<Self> {
        let (vast, sources): (Vec<_>, Vec<_>) =
            project.chosen(nodes)?.into_iter().partition(|it| region.is_none() && it.is_vast());
        let (cache, mut cells, mut seen, mut listed, mut missing) =
            (&project.cache, Vec::new(), HashSet::new(), HashSet::new(), 0);
        for (source, field) in sources.iter().filter_map(|source| Some((source, source.field.as_deref()?))) {
            if region.is_none() && !listed.insert(field.fingerprint) {
                continue;
            }
            for cell in source.cells(region).filter(|&cell| seen.insert((field.fingerprint, cell))) {
                missing += if cache.contains(&field.layout, cell) { 0 } else { field.cell_bytes() };
                if missing > u64::from(limit_mib) << 20 {
                    bail!(
                        "nothing was baked: the batch passes {limit_mib} MiB at {:?}. Name some nodes, or give `pluvia bake` \
                         a higher --limit-mib or a point to bake --near; whatever is left out is baked at run time",
                        project.path_of(source)
                    );
                }
                cells.push((field, cell));
            }
        }
        let all = cells.len();
        let wanted: Vec<_> =
            cells.into_par_iter().filter(|&(field, cell)| cache.load(&field.layout, cell).is_none()).collect();
        let vast = vast.into_iter().map(|source| project.path_of(source)).collect();
        Ok(Self { project, sources, up_to_date: all - wanted.len(), wanted, vast })
    }

    /// How many cells it bakes.
    pub fn fields(&self) -> usize {
        self.wanted.len()
    }

    /// Their size before compression.
    pub fn bytes(&self) -> u64 {
        self.wanted.iter().map(|(field, _)| field.cell_bytes()).sum()
    }

    /// Bakes on all cores, and stores each field as soon as it is finished. To cancel it, abandon the `bar`.
    pub fn bake(&self, trial: Option<&mut Trial>, outputs: &mut Outputs, bar: &ProgressBar) -> Result<()> {
        let (scene, cache) = (&self.project.path, trial.as_ref().map_or(&self.project.cache, |trial| &trial.cache));
        // A ledger of another version is refused before the work, and not after it.
        Ledger::read(cache.dir(), scene)?;
        outputs.claim_folder(cache.dir())?.make_folder()?;
        bar.set_length(self.fields() as u64);
        self.wanted.par_iter().try_for_each(|&(SharedLayout { layout, .. }, cell)| {
            ensure!(!bar.is_finished(), "the bake was cancelled");
            // Another run that shares the cache may have baked a cell since it was listed.
            cache.load(layout, cell).map_or_else(|| cache.store(layout, cell, &layout.bake(cell)), |_| Ok(()))?;
            bar.inc(1);
            Ok(())
        })?;
        ensure!(!bar.is_finished(), "the bake was cancelled");
        bar.finish_and_clear();
        let _turn = EditLock::on(scene);
        let Some(trial) = trial else { return Ledger::update(self.project, &self.sources, outputs) };
        trial.ledger.note(self.project, &self.sources);
        trial.save(outputs)
    }
}

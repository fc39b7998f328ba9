//! A row for each of a project's sources, with the state of its bake.

use std::collections::HashMap;
use std::sync::Arc;

use pluvia_assets::{Fields, Surface};

use crate::bake_state::{CacheUse, State};
use crate::project::{Fingerprint, Project, SharedLayout, Source};
use crate::tree::empty_sources;

/// A source, or the instances of one node that differ only in their places.
pub struct Row {
    pub path: String,
    pub branch: Option<usize>,
    pub instances: usize,
    pub state: State,
    surface: Surface,
    pub is_marked: bool,
    pub triangles: usize,
    pub field: Option<(Arc<SharedLayout>, CacheUse)>,
}

impl Project {
    /// Rows are made as they are asked for, since there may be millions.
    pub fn rows<'a>(
        &'a self,
        cache_use: &'a HashMap<Fingerprint, CacheUse>,
        state_of: &'a dyn Fn(&Source) -> State,
    ) -> impl Iterator<Item = Row> + Clone {
        let branch = |source: &Source| source.outline.branch(&self.scene);
        let of_nodes = self.sources.chunk_by(move |a, b| branch(a).is_some() && branch(a) == branch(b));
        let rows = of_nodes.flat_map(alike).map(move |(source, instances)| Row {
            path: self.path_of(source),
            branch: branch(source),
            instances,
            state: state_of(source),
            surface: source.outline.surface,
            is_marked: matches!(source.outline.fields, Fields::Whole { .. }),
            triangles: source.outline.mesh.triangles().len(),
            field: source.field.as_ref().map(|field| (field.clone(), cache_use[&field.fingerprint])),
        });
        rows.chain(empty_sources(&self.scene).into_iter().map(|branch| {
            let (path, state, surface) = (self.paths.path(branch), State::NoGeometry, Surface::Solid);
            Row { path, branch: Some(branch), instances: 1, state, surface, is_marked: true, triangles: 0, field: None }
        }))
    }
}

impl Row {
    pub fn surface(&self) -> &'static str {
        match self.surface {
            Surface::Ground => "ground",
            Surface::Water => "water",
            _ => "solid",
        }
    }
}

/// Groups one node's sources by mesh, field and surface, and gives the first of each group with its size.
fn alike(sources: &[Source]) -> Vec<(&Source, usize)> {
    let (mut kinds, mut numbers) = (Vec::new(), HashMap::new());
    for source in sources {
        let key = (Arc::as_ptr(&source.outline.mesh), source.field.as_ref().map(Arc::as_ptr), source.outline.surface);
        let number = *numbers.entry(key).or_insert_with(|| {
            kinds.push((source, 0));
            kinds.len() - 1
        });
        kinds[number].1 += 1;
    }
    kinds
}

//! Suggests tiers. A marked source's field is a full cube, while an unmarked node gets cells only along its triangles
//! and shares them with its copies. So a tier is suggested only where it takes no more memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use pluvia::Settings;
use pluvia_assets::{Fields, NodePaths, Scene, TIERS};

use crate::project::{Fingerprint, Source, cell_bytes};
use crate::tree::Extent;

/// A proposed tier for each of some branches. `None` means that it is not a source.
type Choices = BTreeMap<usize, Option<u32>>;

/// The memory that a scene's fields would take under some [`Choices`].
struct FieldMemory {
    /// The bytes of each field, and how many nodes need it.
    fields: HashMap<Fingerprint, (u64, usize)>,
    /// The field of each node.
    of_node: Vec<Option<Fingerprint>>,
    /// The fields and the nodes of each branch that is a source.
    of_source: HashMap<usize, (BTreeSet<Fingerprint>, Vec<usize>)>,
}

impl FieldMemory {
    fn of(scene: &mut Scene, settings: &Settings, choices: &Choices) -> Result<Self> {
        let sources = with_choices(scene, choices, |scene| Source::all_of(scene, settings))?;
        let mut memory =
            Self { fields: HashMap::new(), of_node: vec![None; scene.nodes.len()], of_source: HashMap::new() };
        for Source { outline, field, .. } in &sources {
            let Some(field) = field else { continue };
            memory.fields.entry(field.fingerprint).or_insert((field.bytes(), 0)).1 += outline.nodes().len();
            outline.nodes().iter().for_each(|&node| memory.of_node[node] = Some(field.fingerprint));
            if let (Fields::Whole { .. }, Some(branch)) = (outline.fields, outline.branch(scene)) {
                let (fields, nodes) = memory.of_source.entry(branch).or_default();
                fields.insert(field.fingerprint);
                nodes.extend(outline.nodes());
            }
        }
        Ok(memory)
    }

    fn extents(&self, scene: &Scene) -> Vec<Extent> {
        Extent::of_all(scene, |node| self.of_node[node].map_or(0, |field| self.fields[&field].0))
    }

    /// Whether giving these nodes the `wanted` fields of `other` frees as much memory as it takes. If so, their old
    /// fields are released.
    fn trade(&mut self, nodes: &[usize], wanted: &BTreeSet<Fingerprint>, other: &Self) -> bool {
        let mut leaving = HashMap::<_, usize>::new();
        nodes.iter().filter_map(|&node| self.of_node[node]).for_each(|field| *leaving.entry(field).or_default() += 1);
        let freed = leaving.iter().filter(|(field, nodes)| self.fields[*field].1 == **nodes);
        let freed: u64 = freed.map(|(field, _)| self.fields[field].0).sum();
        let is_saving = wanted.iter().map(|field| other.fields[field].0).sum::<u64>() <= freed;
        for (field, nodes) in leaving.into_iter().filter(|_| is_saving) {
            self.fields.entry(field).and_modify(|(_, users)| *users -= nodes);
        }
        is_saving
    }
}

/// Applies some choices to the scene's marks, calls `look`, and restores the marks.
fn with_choices<T>(scene: &mut Scene, choices: &Choices, look: impl FnOnce(&Scene) -> T) -> T {
    let before: Vec<_> = choices.keys().map(|&branch| (branch, scene.tree[branch].marks)).collect();
    for (&branch, &tier) in choices {
        (scene.tree[branch].marks.source, scene.tree[branch].marks.tier) = (Some(tier.is_some()), tier);
    }
    scene.pass_marks_down();
    let seen = look(scene);
    before.into_iter().for_each(|(branch, marks)| scene.tree[branch].marks = marks);
    scene.pass_marks_down();
    seen
}

fn unmarked(scene: &Scene, branches: impl Iterator<Item = usize>) -> Choices {
    branches.filter(|&branch| scene.tree[branch].marks.is_source()).map(|branch| (branch, None)).collect()
}

/// The smallest tier with voxels about as fine as the aquarium's, unless the automatic layout takes less memory.
pub fn suggested(extent: Extent, settings: &Settings) -> Option<u32> {
    let is_fine = |&tier: &u32| extent.metres <= f64::from(tier as f32 * settings.aquarium.voxel_size) * 1.001;
    // A roof-only node has no field to compare with.
    let is_thrifty = |&tier: &u32| extent.unmarked_bytes == 0 || cell_bytes(tier) <= extent.unmarked_bytes;
    TIERS.into_iter().find(is_fine).filter(|tier| extent.triangles > 0 && is_thrifty(tier))
}

/// The extent of every branch.
pub fn extents(scene: &mut Scene, settings: &Settings) -> Result<Vec<Extent>> {
    let choices = unmarked(scene, 0..scene.tree.len());
    Ok(FieldMemory::of(scene, settings, &choices)?.extents(scene))
}

/// Of some branches, the outermost that gain by being sources, each with its tier. With those marked and the others
/// not, the scene's fields take no more memory than with none of them marked.
pub fn choose(scene: &mut Scene, settings: &Settings, branches: &[usize]) -> Result<BTreeMap<usize, u32>> {
    let (paths, bare) = (NodePaths::new(&scene.tree), unmarked(scene, branches.iter().copied()));
    let mut memory = FieldMemory::of(scene, settings, &bare)?;
    let extents = with_choices(scene, &bare, |scene| memory.extents(scene));
    let mut pending: BTreeMap<_, _> =
        branches.iter().filter_map(|&branch| Some((branch, suggested(extents[branch], settings)?))).collect();
    let mut taken = BTreeMap::new();
    while !pending.is_empty() {
        let is_outermost = |branch: usize| !paths.lineage(branch).skip(1).any(|above| pending.contains_key(&above));
        let round: Vec<_> = pending.keys().copied().filter(|&branch| is_outermost(branch)).collect();
        let mut choices = bare.clone();
        choices.extend(round.iter().map(|&branch| (branch, Some(pending[&branch]))));
        let tried = FieldMemory::of(scene, settings, &choices)?;

        // Copies share their fields whether marked or not, so they are weighed together.
        let mut copies = BTreeMap::<_, (Vec<usize>, Vec<usize>)>::new();
        for (branch, (fields, nodes)) in round.iter().filter_map(|branch| tried.of_source.get_key_value(branch)) {
            let alike = copies.entry(fields).or_default();
            alike.0.push(*branch);
            alike.1.extend(nodes);
        }
        for (fields, (branches, nodes)) in copies {
            if memory.trade(&nodes, fields, &tried) {
                taken.extend(branches.into_iter().map(|branch| (branch, pending[&branch])));
            }
        }
        round.iter().for_each(|branch| _ = pending.remove(branch));
        pending.retain(|&branch, _| !paths.lineage(branch).any(|above| taken.contains_key(&above)));
    }
    Ok(taken)
}

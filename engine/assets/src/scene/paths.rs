//! Names the branches of a scene's tree, and finds them by pattern.

use std::collections::{BTreeSet, HashMap, HashSet};

use wildmatch::WildMatch;

use crate::Branch;
use crate::names::{folded, unknown};

/// The path of each branch, such as `town/House/Door`. Siblings that share a name are numbered: `Door#2`.
#[derive(Debug)]
pub struct NodePaths {
    parents: Vec<Option<usize>>,
    labels: Vec<String>,
    /// Each branch's name and label, [`folded`].
    spellings: Vec<[String; 2]>,
    /// The children of each branch. The last entry lists the roots.
    children: Vec<Vec<usize>>,
    /// For each spelling, the `(parent, branch)` pairs that have it, sorted. A parent is an index into `children`.
    named: HashMap<String, Vec<(usize, usize)>>,
}

impl NodePaths {
    /// Indexes a tree whose parents come first.
    pub fn new(tree: &[Branch]) -> Self {
        let parents: Vec<_> =
            tree.iter().enumerate().map(|(index, branch)| branch.parent.filter(|&parent| parent < index)).collect();
        let home = |index: usize| parents[index].unwrap_or(tree.len());
        // A slash would split the path. A star or a question mark can stay, since it matches itself as a wildcard.
        let names: Vec<_> = tree.iter().map(|branch| branch.name.replace(['/', '\\'], "|")).collect();
        let mut namesakes = HashMap::<_, Vec<usize>>::new();
        let mut children = vec![Vec::new(); tree.len() + 1];
        for (index, name) in names.iter().enumerate() {
            namesakes.entry((home(index), folded(name))).or_default().push(index);
            children[home(index)].push(index);
        }
        let mut labels = names.clone();
        for ((home, name), siblings) in namesakes.iter().filter(|(_, siblings)| siblings.len() > 1) {
            let free = (1..).filter(|number| !namesakes.contains_key(&(*home, format!("{name}#{number}"))));
            siblings.iter().zip(free).for_each(|(&index, number)| labels[index] += &format!("#{number}"));
        }
        let spellings: Vec<_> = names.iter().zip(&labels).map(|(name, label)| [folded(name), folded(label)]).collect();
        let mut named = HashMap::<_, Vec<_>>::new();
        for (index, [name, label]) in spellings.iter().enumerate() {
            for spelling in [Some(name), (label != name).then_some(label)].into_iter().flatten() {
                named.entry(spelling.clone()).or_default().push((home(index), index));
            }
        }
        named.values_mut().for_each(|branches| branches.sort_unstable());
        Self { parents, labels, spellings, children, named }
    }

    /// The last part of a branch's path.
    pub fn label(&self, branch: usize) -> &str {
        &self.labels[branch]
    }

    /// A branch's whole path.
    pub fn path(&self, branch: usize) -> String {
        let mut parts: Vec<_> = self.lineage(branch).map(|branch| self.label(branch)).collect();
        parts.reverse();
        parts.join("/")
    }

    /// A branch, then each of its ancestors.
    pub fn lineage(&self, branch: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(branch), |&branch| self.parents[branch])
    }

    /// The branches whose paths end in `pattern`, or are all of it if it starts with a slash. Letter case and
    /// Unicode form are ignored. Within one name, `*` stands for any text and `?` for one character.
    pub fn find(&self, pattern: &str) -> Vec<usize> {
        let pattern = folded(&pattern.replace('\\', "/"));
        let mut within = pattern.starts_with('/').then(|| vec![self.labels.len()]);
        for part in pattern.split('/').filter(|part| !part.is_empty()) {
            // A whole path names a node that has a wildcard in its own name, and no other.
            let exact =
                within.as_deref().filter(|_| pattern.starts_with('/')).map(|homes| self.named_under(homes, part));
            within =
                Some(exact.filter(|found| !found.is_empty()).unwrap_or_else(|| self.step(within.as_deref(), part)));
        }
        let mut found = within.unwrap_or_default();
        found.retain(|&branch| branch < self.labels.len());
        found.sort_unstable();
        found
    }

    /// The branches that any of some patterns finds, less those of the patterns that start with `!`.
    pub fn select(&self, patterns: &[impl AsRef<str>]) -> Vec<usize> {
        let patterns = || patterns.iter().map(AsRef::as_ref);
        let left_out: HashSet<_> =
            patterns().filter_map(|pattern| pattern.strip_prefix('!')).flat_map(|pattern| self.find(pattern)).collect();
        let found = patterns().filter(|pattern| !pattern.starts_with('!')).flat_map(|pattern| self.find(pattern));
        found.filter(|branch| !left_out.contains(branch)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The message for a pattern that matches nothing, with the nearest name.
    pub fn explain_miss(&self, pattern: &str) -> String {
        let parts = || pattern.trim_start_matches('!').split(['/', '\\']).filter(|part| !part.is_empty());
        let anywhere = |part: &str| self.step(None, &folded(part)).first().copied();
        if let Some(stranger) = parts().find(|part| anywhere(part).is_none()) {
            // Enough for a helpful guess, and few enough that many misses in a vast scene stay quick.
            let names: Vec<_> = self.labels.iter().take(2000).map(String::as_str).collect();
            return unknown("node", stranger, &names);
        }
        let nearest =
            parts().next_back().and_then(anywhere).map(|branch| format!("; the nearest is {:?}", self.path(branch)));
        format!("there is no node {pattern:?} here{}", nearest.unwrap_or_default())
    }

    /// The branches that one part of a pattern matches, among the children of `within`, or with `None` anywhere.
    fn step(&self, within: Option<&[usize]>, part: &str) -> Vec<usize> {
        if part.contains(['*', '?']) {
            let wild = WildMatch::new(part);
            let matches = |branch: &usize| self.spellings[*branch].iter().any(|spelling| wild.matches(spelling));
            return match within {
                Some(homes) => homes.iter().flat_map(|&home| &self.children[home]).copied().filter(matches).collect(),
                None => (0..self.labels.len()).filter(matches).collect(),
            };
        }
        match within {
            Some(homes) => self.named_under(homes, part),
            None => self.named.get(part).into_iter().flatten().map(|found| found.1).collect(),
        }
    }

    /// The children of some branches that have exactly a name.
    fn named_under(&self, homes: &[usize], name: &str) -> Vec<usize> {
        let named = self.named.get(name).map_or(&[][..], Vec::as_slice);
        let under = |&home: &usize| {
            named[named.partition_point(|found| found.0 < home)..].iter().take_while(move |found| found.0 == home)
        };
        homes.iter().flat_map(under).map(|found| found.1).collect()
    }
}

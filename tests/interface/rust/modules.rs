//! Reads a crate's modules, and finds what a name in one of them stands for.

use std::collections::BTreeMap;
use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, Item, UseTree, Visibility};

use super::macros;

/// The path at which something is defined. It starts with `crate`, unless that is in another crate.
pub type Place = Vec<String>;

/// An item, with the `cfg` attributes of the modules around it.
pub struct Entry {
    pub item: Item,
    pub gates: Vec<Attribute>,
}

/// One name that a `use` brings in, which for a glob is `*`.
pub struct Import {
    pub name: String,
    pub path: Vec<String>,
    pub is_public: bool,
}

#[derive(Default)]
pub struct Module {
    pub entries: Vec<Entry>,
    pub imports: Vec<Import>,
}

pub struct Crate {
    pub modules: BTreeMap<Place, Module>,
}

pub fn has(attributes: &[Attribute], wanted: &str) -> bool {
    attributes.iter().any(|attribute| attribute.meta.to_token_stream().to_string().replace(' ', "") == wanted)
}

pub fn is_public(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && !has(attributes, "doc(hidden)") && !has(attributes, "cfg(test)")
}

pub fn gates(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"))
}

/// An item's name, whether it is public, and its attributes.
pub fn heading(item: &Item) -> Option<(String, bool, &[Attribute])> {
    let (name, visibility, attributes) = match item {
        Item::Const(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Enum(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Fn(item) => (&item.sig.ident, &item.vis, &item.attrs),
        Item::Mod(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Static(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Struct(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Trait(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Type(item) => (&item.ident, &item.vis, &item.attrs),
        _ => return None,
    };
    Some((name.to_string(), is_public(visibility, attributes), attributes))
}

pub fn joined(path: &[String], name: impl ToString) -> Place {
    [path, &[name.to_string()]].concat()
}

fn parse(file: &Path) -> Vec<Item> {
    syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items
}

impl Crate {
    pub fn read(root: &Path) -> Self {
        let mut read = Self { modules: BTreeMap::new() };
        read.add(&["crate".into()], parse(root), root.parent().unwrap(), &[]);
        read.expand_macros();
        read
    }

    fn add(&mut self, place: &[String], items: Vec<Item>, folder: &Path, outer: &[Attribute]) {
        let mut module = Module::default();
        for item in items {
            match &item {
                Item::Mod(inner) if has(&inner.attrs, "cfg(test)") => continue,
                Item::Mod(inner) => {
                    let folder = folder.join(inner.ident.to_string());
                    let file = if folder.join("mod.rs").exists() { folder.join("mod") } else { folder.clone() };
                    let items = inner.content.clone().map_or_else(|| parse(&file.with_extension("rs")), |body| body.1);
                    let gates: Vec<_> = outer.iter().chain(gates(&inner.attrs)).cloned().collect();
                    self.add(&joined(place, &inner.ident), items, &folder, &gates);
                }
                Item::Use(used) => flatten(&used.tree, &[], is_public(&used.vis, &used.attrs), &mut module.imports),
                _ => {}
            }
            module.entries.push(Entry { item, gates: outer.into() });
        }
        self.modules.insert(place.into(), module);
    }

    fn expand_macros(&mut self) {
        let definition = |entry: &Entry| match &entry.item {
            Item::Macro(item) => Some((item.ident.clone()?, item.mac.tokens.clone())),
            _ => None,
        };
        let rules: BTreeMap<_, _> =
            self.modules.values().flat_map(|module| &module.entries).filter_map(definition).collect();
        for module in self.modules.values_mut() {
            let mut waiting = std::mem::take(&mut module.entries);
            while let Some(entry) = waiting.pop() {
                let Item::Macro(call) = &entry.item else {
                    module.entries.push(entry);
                    continue;
                };
                let found = rules.get(&call.mac.path.segments.last().unwrap().ident);
                let items = found.into_iter().flat_map(|rules| macros::expand(rules, &call.mac.tokens));
                waiting.extend(items.map(|item| Entry { item, gates: entry.gates.clone() }));
            }
        }
    }

    /// Where `path`, as written in `module`, leads. A name from the prelude or from another crate stays as it is.
    pub fn resolve(&self, module: &[String], path: &[String]) -> Place {
        let start = match &*path[0] {
            "crate" => path[..1].into(),
            name => self.find(module, name).unwrap_or_else(|| path[..1].into()),
        };
        path[1..].iter().fold(start, |place, name| self.find(&place, name).unwrap_or_else(|| joined(&place, name)))
    }

    fn find(&self, place: &[String], name: &str) -> Option<Place> {
        let module = self.modules.get(place);
        let mut defined = module.iter().flat_map(|module| &module.entries).filter_map(|entry| heading(&entry.item));
        match name {
            "self" => return Some(place.into()),
            "super" => return Some(place[..place.len() - 1].into()),
            _ if defined.any(|heading| heading.0 == name) => return Some(joined(place, name)),
            _ => {}
        }
        let imports = |name| module.into_iter().flat_map(|module| &module.imports).filter(move |one| one.name == name);
        match imports(name).next() {
            // As in `pub use glam`, which would otherwise find itself.
            Some(import) if import.path[0] == name => Some(import.path.clone()),
            Some(import) => Some(self.resolve(place, &import.path)),
            None => imports("*")
                .filter(|glob| glob.is_public)
                .find_map(|glob| self.find(&self.resolve(place, &glob.path), name)),
        }
    }
}

fn flatten(tree: &UseTree, path: &[String], is_public: bool, imports: &mut Vec<Import>) {
    let (name, path) = match tree {
        UseTree::Path(step) => return flatten(&step.tree, &joined(path, &step.ident), is_public, imports),
        UseTree::Group(group) => return group.items.iter().for_each(|tree| flatten(tree, path, is_public, imports)),
        UseTree::Name(used) if used.ident == "self" => (path.last().unwrap().clone(), path.into()),
        UseTree::Name(used) => (used.ident.to_string(), joined(path, &used.ident)),
        UseTree::Rename(used) => (used.rename.to_string(), joined(path, &used.ident)),
        UseTree::Glob(_) => ("*".into(), path.into()),
    };
    imports.push(Import { name, path, is_public });
}

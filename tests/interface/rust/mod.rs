//! Lists a crate's public interface from its source, so that a change which could break a host changes a line.
//!
//! Types go by their public paths and parameters have no names. What a host may construct, match or implement in full has
//! all of its members in one line, so that it cannot grow.

mod lines;
mod macros;
mod modules;

use std::collections::BTreeMap;
use std::path::Path;

use syn::Item;

use self::lines::Scope;
use self::modules::{Crate, Place, heading, joined};
use crate::snapshot::Lines;

pub fn list(name: &str, root: &Path) -> Lines {
    let (source, mut exports) = (Crate::read(root), vec![]);
    export(&source, &["crate".into()], name, &mut exports);
    // Where there are several paths to an item, the shortest stands for it.
    exports.sort_by_key(|(_, path)| (std::cmp::Reverse(path.len()), path.clone()));
    let paths: BTreeMap<_, _> = exports.iter().cloned().collect();

    let mut lines = Lines::new();
    for (place, path) in exports.iter().filter(|(place, path)| place[0] != "crate" || paths[place] != *path) {
        let original = if place[0] == "crate" { paths[place].clone() } else { place.join("::") };
        lines.insert(format!("{path} = use {original}"));
    }
    for (module, entry) in source.modules.iter().flat_map(|(at, module)| module.entries.iter().map(move |e| (at, e))) {
        let mut scope = Scope { source: &source, paths: &paths, module };
        let found = match (&entry.item, heading(&entry.item)) {
            (Item::Impl(block), _) => scope.implementation(block),
            (item, Some((name, true, attributes))) => {
                let path = paths.get(&joined(module, name));
                lines::gated(path.map(|path| scope.item(path, item)).unwrap_or_default(), attributes)
            }
            _ => vec![],
        };
        lines.extend(lines::gated(found, &entry.gates));
    }
    lines
}

/// Finds all that a module offers, and the public path of each.
fn export(source: &Crate, module: &[String], path: &str, exports: &mut Vec<(Place, String)>) {
    let Some(found) = source.modules.get(module) else { return exports.push((module.into(), format!("{path}::*"))) };
    let defined = found.entries.iter().filter_map(|entry| heading(&entry.item)).filter(|heading| heading.1);
    let defined = defined.map(|(name, ..)| (joined(module, &name), name));
    let imports = found.imports.iter().filter(|import| import.is_public);
    for (place, name) in defined.chain(imports.map(|one| (source.resolve(module, &one.path), one.name.clone()))) {
        if name == "*" {
            export(source, &place, path, exports);
            continue;
        }
        let path = format!("{path}::{name}");
        if source.modules.contains_key(&place) {
            export(source, &place, &path, exports);
        }
        exports.push((place, path));
    }
}

fn listed(source: &str) -> Lines {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    list("ours", file.path())
}

#[test]
fn only_a_change_that_could_break_a_host_loses_a_line() {
    const SOURCE: &str = "
        mod inner {
            use std::sync::Arc;
            macro_rules! declare { ($($name:ident: $type:ty),*) => { pub struct Made { $(pub $name: $type),* } }; }
            declare!(size: u32, mass: f32);
            #[derive(Clone, Debug)] pub struct Closed { pub a: u8 }
            #[non_exhaustive] pub struct Open { pub b: u8 }
            pub enum Few { One { c: u8 } }
            #[non_exhaustive] pub enum Many { Two }
            pub trait Duty { fn must(&self); }
            pub struct Unreached;
            impl Open { pub fn make(count: Arc<u8>) -> Closed {} #[doc(hidden)] pub fn unlisted() {} fn private() {} }
        }
        pub use inner::{Closed, Duty, Few, Made, Many, Open};";
    for (old, new, breaks) in [
        ("pub a: u8", "pub a: u8, pub z: u8", true),
        ("pub a: u8", "pub a: u8, z: u8", true),
        ("pub b: u8", "pub b: u16", true),
        ("pub b: u8", "pub b: u8, pub z: u8", false),
        ("mass: f32", "mass: f64", true),
        ("{ c: u8 }", "{ c: u8 }, More", true),
        ("c: u8", "c: u8, z: u8", true),
        ("Two", "Two, More", false),
        ("fn must(&self);", "fn must(&self); fn more();", true),
        ("fn must(&self);", "fn must(&self); fn more() {}", false),
        ("Clone, ", "", true),
        ("Clone, ", "Clone, Copy, ", false),
        ("std::sync::Arc;", "std::rc::Rc as Arc;", true),
        ("count: Arc", "number: std::sync::Arc", false),
        ("pub fn make", "#[cfg(feature = \"more\")] pub fn make", true),
        ("Many, Open", "Open", true),
        ("inner", "moved", false),
        ("Unreached", "Renamed", false),
        ("unlisted", "renamed", false),
        ("private", "renamed", false),
    ] {
        assert!(SOURCE.contains(old), "{old}");
        assert_eq!(!listed(SOURCE).is_subset(&listed(&SOURCE.replace(old, new))), breaks, "{old} to {new}");
    }
}

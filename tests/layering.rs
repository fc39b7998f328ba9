//! The tree's shape: no modules import one another in a circle, and each layer of the renderer imports only those below it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;

/// From the top. Every layer may use the includes that hosts are given.
const LAYERS: [&str; 6] = ["api", "render", "sim", "collision", "frame", "include"];

/// Names from a crate's root.
type ItemPath = Vec<String>;

fn repository() -> PathBuf {
    std::env::current_dir().unwrap().ancestors().find(|folder| folder.join("Cargo.lock").exists()).unwrap().into()
}

/// Each file under `root` that has one of the extensions, by its path without that, with its text.
fn files(root: &Path, extensions: &[&str]) -> impl Iterator<Item = (ItemPath, String)> {
    let paths = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref()))).map(move |path| {
        let stem = path.strip_prefix(root).unwrap().with_extension("");
        let names = stem.iter().map(|name| name.to_string_lossy().into_owned());
        (names.filter(|name| !["mod", "lib", "main"].contains(&&**name)).collect(), fs::read_to_string(path).unwrap())
    })
}

/// Adds every `a::b` in `tokens`, with `a::{b, c}` as two, and whether it stands in a `use`. Unit tests are left out.
fn collect_paths(tokens: TokenStream, prefix: &[String], in_use: bool, paths: &mut Vec<(ItemPath, bool)>) {
    let (mut path, mut colons, mut using) = (prefix.to_vec(), 0, in_use);
    for token in tokens.into_iter().map(Some).chain([None]) {
        let run = std::mem::take(&mut colons);
        match token {
            Some(TokenTree::Punct(mark)) if mark.as_char() == ':' => colons = run + 1,
            Some(TokenTree::Ident(name)) if run == 2 => path.push(name.to_string()),
            Some(TokenTree::Group(group)) if run == 2 && using => collect_paths(group.stream(), &path, true, paths),
            token => {
                let ended = std::mem::replace(&mut path, prefix.to_vec());
                match token {
                    Some(TokenTree::Group(_)) if ended == ["tests"] => {}
                    Some(TokenTree::Group(group)) => collect_paths(group.stream(), &[], false, paths),
                    Some(TokenTree::Ident(name)) if name == "use" => using = true,
                    Some(TokenTree::Ident(name)) => path.push(name.to_string()),
                    Some(TokenTree::Punct(mark)) if mark.as_char() == ';' => {
                        paths.push((ended, std::mem::take(&mut using)));
                        continue;
                    }
                    _ => {}
                }
                paths.push((ended, using));
            }
        }
    }
}

/// Which module uses which item. An item that comes through a re-export is traced to the module that defines it.
fn imports(sources: impl Iterator<Item = (ItemPath, String)>) -> BTreeSet<(ItemPath, ItemPath)> {
    let sources: BTreeMap<_, _> = sources.collect();
    let (mut uses, mut aliases) = (vec![], BTreeMap::new());
    for (module, text) in &sources {
        let mut paths = vec![];
        collect_paths(text.parse().unwrap(), &[], false, &mut paths);
        for (path, in_use) in paths.into_iter().filter(|(path, _)| path.len() > 1) {
            let ups = path.iter().take_while(|name| *name == "super").count();
            let item = match &*path[0] {
                "crate" => path[1..].to_vec(),
                "pluvia_shaders" => path,
                _ => [&module[..module.len().saturating_sub(ups)], &path[ups..]].concat(),
            };
            if in_use {
                aliases.insert([module, &item[item.len() - 1..]].concat(), item.clone());
            }
            uses.push((module.clone(), item));
        }
    }
    let defined = |mut item: ItemPath| {
        for _ in 0..8 {
            let mut heads = (1..=item.len()).filter(|&end| !sources.contains_key(&item[..end]));
            let Some((end, to)) = heads.find_map(|end| Some((end, aliases.get(&item[..end])?))) else { break };
            item = [to, &item[end..]].concat();
        }
        while !item.is_empty() && item[0] != "pluvia_shaders" && !sources.contains_key(&item) {
            item.pop();
        }
        item
    };
    uses.into_iter().map(|(module, item)| (module, defined(item))).collect()
}

fn shader_includes() -> BTreeSet<(ItemPath, ItemPath)> {
    let mut includes = BTreeSet::new();
    for (file, text) in files(&repository().join("shaders"), &["comp", "glsl"]) {
        let named = text.lines().filter_map(|line| line.strip_prefix("#include \"")?.split('.').next());
        includes.extend(named.map(|path| (file.clone(), path.split('/').map(String::from).collect())));
    }
    includes
}

/// The imports that lie on a circle of modules with the same parent.
fn circles(imports: &BTreeSet<(ItemPath, ItemPath)>) -> Vec<String> {
    let siblings = imports.iter().filter_map(|(from, to)| {
        let fork = from.iter().zip(to).position(|(a, b)| a != b)?;
        Some(((&from[..=fork], &to[..=fork]), format!("{} uses {}", from.join("::"), to.join("::"))))
    });
    let siblings: Vec<_> = siblings.collect();
    let leads_back = |(start, next)| {
        let mut reached = vec![next];
        while let Some(((_, to), _)) = siblings.iter().find(|((a, b), _)| reached.contains(a) && !reached.contains(b)) {
            reached.push(*to);
        }
        reached.contains(&start)
    };
    siblings.iter().filter(|(edge, _)| leads_back(*edge)).map(|(_, line)| line.clone()).collect()
}

#[test]
fn no_modules_import_one_another_in_a_circle() {
    let root = repository();
    let entries = WalkDir::new(&root).max_depth(3).into_iter().filter_entry(|entry| entry.file_name() != "target");
    let crates: Vec<_> = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.ends_with("src")).collect();
    assert!(crates.len() > 8, "only {crates:?} were found");
    let mut found = circles(&shader_includes());
    for folder in crates {
        let name = folder.strip_prefix(&root).unwrap().display();
        found.extend(circles(&imports(files(&folder, &["rs"]))).iter().map(|line| format!("{name}: {line}")));
    }
    assert!(found.is_empty(), "move what they share into a module of its own:\n{}", found.join("\n"));
}

#[test]
fn each_layer_imports_only_those_below_it() {
    let depth = |path: &[String]| {
        let folder = path.iter().find(|name| *name != "pluvia_shaders")?;
        LAYERS.iter().position(|layer| layer == folder)
    };
    let rust = imports(files(&repository().join("engine/weather/src"), &["rs"]));
    let outside = rust.iter().find(|(module, _)| !module.is_empty() && depth(module).is_none());
    assert_eq!(outside, None, "a module is in no layer");
    let shaders = shader_includes();
    let upward =
        rust.iter().chain(&shaders).filter(|(from, to)| depth(from).zip(depth(to)).is_some_and(|(a, b)| a > b));
    assert_eq!(upward.collect::<Vec<_>>(), [] as [&(ItemPath, ItemPath); 0]);
}

#[test]
fn a_circle_is_found_through_re_exports_and_nested_uses() {
    let circles_with = |text: &str| {
        let sources = [("", "mod a; mod b; pub use a::A;"), ("a", "fn f(b: crate::b::B) {}"), ("b", ""), ("b/c", text)];
        let module = |path: &str| path.split_terminator('/').map(String::from).collect();
        circles(&imports(sources.into_iter().map(|(path, text)| (module(path), text.into())))).len()
    };
    for text in ["use crate::{b::{self, B}, A};", "use super::super::a;", "fn f() { m!(crate::A::new()) }"] {
        assert_eq!(circles_with(text), 2, "{text}");
    }
    for text in ["use super::B;", "/// [crate::A]\nstruct C;", "#[cfg(test)] mod tests { use crate::A; }"] {
        assert_eq!(circles_with(text), 0, "{text}");
    }
}

//! Writes the files of `include/` that come from other sources: the collision include, the HLSL and the WGSL.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use regex_lite::{Captures, Regex};

use crate::fingerprint::COLLIDE_INCLUDE;
use crate::source::{File, Tree};
use crate::tokens::{self, Token};
use crate::{hlsl, wgsl};

const COLLIDE_SOURCE: &str = "collision/for_hosts.glsl";

/// Each file's path and text.
pub fn includes(tree: &Tree) -> Result<Vec<(String, String)>> {
    let written = |source: &str, text: &str| format!("// Written by `cargo shaders` from {source}.\n//\n{text}");
    let collide = collide_include(tree)?;
    let own = tree.files().filter(|file| file.folder() == "include").map(|file| (&*file.path, &*file.text));
    let glsl: Vec<_> = own.chain([(COLLIDE_INCLUDE, &*collide)]).collect();
    let all: String = glsl.iter().map(|(_, text)| *text).collect();
    let translate = |(path, text): &(&str, &str)| {
        Ok((path.replace(".glsl", ".hlsl"), written(path, &hlsl::translate(text, &all)?)))
    };
    let others = [
        (COLLIDE_INCLUDE.into(), written(COLLIDE_SOURCE, &collide)),
        (wgsl::PATH.into(), written(&wgsl::SOURCES.join(", "), &wgsl::translate(tree)?)),
    ];
    glsl.iter().map(translate).chain(others.map(Ok)).collect()
}

/// The library's own collision code as one file, with names that cannot clash with a host's, and the host's bindings.
fn collide_include(tree: &Tree) -> Result<String> {
    let (source, mut body) = (tree.get(COLLIDE_SOURCE)?, String::new());
    append(tree, source, &mut HashSet::new(), &mut body)?;
    let mut tokens = tokens::parse(&with_hosts_bindings(&body)?);
    let names = global_names(&tokens);
    rename(&mut tokens, &names);
    let usage = source.text.split("#ifndef").next().unwrap_or_default();
    let guard = "#ifndef PLUVIA_COLLIDE\n#define PLUVIA_COLLIDE\n#extension GL_EXT_control_flow_attributes : require";
    let body = Regex::new(r"\n\n+")?.replace_all(&tokens::text_of(&tokens), "\n\n").into_owned();
    Ok(format!("{usage}{guard}\n{body}#endif\n"))
}

/// Appends a file's code after that of its includes. Those that hosts have stay as includes.
fn append<'a>(tree: &'a Tree, file: &'a File, done: &mut HashSet<&'a str>, body: &mut String) -> Result<()> {
    for path in &file.includes {
        match done.insert(path) {
            true if path.starts_with("include/") => *body += &format!("#include \"{path}\"\n"),
            true => append(tree, tree.get(path)?, done, body)?,
            false => {}
        }
    }
    let code = file.text.lines().skip_while(|line| !line.starts_with('#')).filter(|line| !line.starts_with('#'));
    body.extend(code.flat_map(|line| [line, "\n"]));
    Ok(())
}

/// Numbers the buffers and then the samplers from the host's first binding. Uniform blocks become storage buffers.
fn with_hosts_bindings(glsl: &str) -> Result<String> {
    let declaration = Regex::new(r"(?m)^layout\(binding = (\d+)\) (uniform sampler|uniform |readonly buffer )")?;
    let key = |found: &Captures<'_>| (found[2].ends_with("sampler"), found[1].parse::<u32>().ok());
    let order: BTreeSet<_> = declaration.captures_iter(glsl).map(|found| key(&found)).collect();
    let declare = |found: &Captures<'_>| {
        let (number, kind) =
            (order.range(..key(found)).count(), if key(found).0 { &found[2] } else { "readonly buffer " });
        format!("layout(set = PLUVIA_COLLIDE_SET, binding = PLUVIA_COLLIDE_BINDING + {number}) {kind}")
    };
    Ok(declaration.replace_all(glsl, declare).into())
}

/// All that a file declares at its top level, but for the names that hosts are meant to use.
fn global_names(tokens: &[Token]) -> HashSet<String> {
    let (mut names, mut is_value, mut is_binding) = (HashSet::new(), false, false);
    for (token, next) in tokens.iter().zip(&tokens[1..]) {
        match &*token.text {
            "=" => is_value = true,
            "," => is_value = false,
            ";" => (is_value, is_binding) = (false, false),
            "layout" => is_binding = true,
            "{" if is_binding => names.extend(global_names(&token.inner)),
            name if token.is_word() && !is_value && matches!(&*next.text, "(" | "[" | "{" | "=" | ";") => {
                names.extend((!name.to_lowercase().starts_with("pluvia")).then(|| name.to_owned()));
            }
            _ => {}
        }
    }
    names
}

fn rename(tokens: &mut [Token], names: &HashSet<String>) {
    for token in tokens {
        if names.contains(&token.text) {
            let prefix = match &*token.text {
                name if name == name.to_lowercase() => "pluvia_c_",
                name if name == name.to_uppercase() => "PLUVIA_C_",
                _ => "PluviaC",
            };
            token.text.insert_str(0, prefix);
        }
        rename(&mut token.inner, names);
    }
}

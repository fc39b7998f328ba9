//! Lists the part of the shader includes that hosts are told about.

use std::collections::BTreeSet;
use std::fs;

use crate::snapshot::{Lines, rooted};

fn read_all(folder: &str, extension: &str) -> Vec<String> {
    let paths = fs::read_dir(rooted(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    paths.map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The functions and macros that the manual or an include's opening comment names, and the structs that those take or give.
pub fn list() -> Lines {
    let (includes, manual) = (read_all("shaders/include", "glsl"), read_all("docs", "md"));
    let openings = includes.iter().flat_map(|text| text.lines().take_while(|line| line.starts_with("//")));
    let told: BTreeSet<_> = openings.chain(manual.iter().map(String::as_str)).flat_map(words).collect();
    let code = || includes.iter().flat_map(|text| text.lines()).filter_map(|line| line.split("//").next());

    let macros = code().flat_map(words).filter(|word| word.starts_with("PLUVIA_") && told.contains(word));
    let mut lines: Lines = macros.map(String::from).collect();
    let mut types = BTreeSet::new();
    for line in code().filter(|line| line.starts_with(char::is_alphabetic) && line.ends_with(") {")) {
        let (head, parameters) = line.trim_end_matches(") {").split_once('(').unwrap();
        if words(head).last().is_some_and(|name| told.contains(name)) {
            let unnamed: Vec<_> = parameters.split(", ").filter_map(|one| Some(one.rsplit_once(' ')?.0)).collect();
            lines.insert(format!("{head}({})", unnamed.join(", ")));
            types.extend(words(line));
        }
    }
    // A struct is made from its fields in order, so it is listed as one line, and adding a field breaks the promise.
    let whole = code().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let structs = whole.split("struct ").skip(1).filter_map(|rest| rest.split_once("};"));
    let used = structs.filter(|(body, _)| words(body).next().is_some_and(|name| types.contains(name)));
    lines.extend(used.map(|(body, _)| format!("struct {body}}}")));
    lines
}

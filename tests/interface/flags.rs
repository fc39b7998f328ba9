//! Lists a program's command line, from its help.

use std::process::Command;

use crate::snapshot::Lines;

/// A line for the command, for each argument and flag, and for each named value of those; then the same for its own commands.
pub fn list(program: &str, words: &[&str]) -> Lines {
    let help = String::from_utf8(Command::new(program).args(&words[1..]).arg("-h").output().unwrap().stdout).unwrap();
    let command = words.join(" ");
    let (mut lines, mut heading, mut last) = (Lines::from([command.clone()]), "", String::new());
    for line in help.lines().filter(|line| !line.is_empty()) {
        let entry = line.trim().split("  ").next().unwrap_or_default();
        match heading {
            _ if !line.starts_with(' ') => heading = line,
            "Commands:" if entry != "help" => lines.extend(list(program, &[words, &[entry]].concat())),
            // A description may have a line to itself, further in than any flag.
            _ if line.starts_with("       ") => {}
            _ if heading == "Arguments:" || entry.starts_with('-') => {
                for spelling in entry.split(", ") {
                    last = format!("{command} {spelling}");
                    lines.insert(last.clone());
                }
            }
            _ => {}
        }
        let values = line.split_once("[possible values: ").and_then(|(_, rest)| rest.split(']').next());
        lines.extend(values.iter().flat_map(|values| values.split(", ")).map(|value| format!("{last} = {value}")));
    }
    lines
}

//! The header is current, and holds to the binary interface that was promised.

#[path = "../../../tests/interface/snapshot.rs"]
mod snapshot;

use std::fs;
use std::process::Command;

use crate::snapshot::{Lines, RECORD, hold, is_recording, rooted};

#[test]
fn the_header_is_current_and_keeps_its_binary_interface() {
    let (folder, mut made) = (rooted("engine/capi"), vec![]);
    let builder = cbindgen::Builder::new().with_config(cbindgen::Config::from_root_or_default(&folder));
    builder.with_src(folder.join("src/lib.rs")).generate().unwrap().write(&mut made);
    let (made, header) = (String::from_utf8(made).unwrap(), folder.join("include/pluvia.h"));
    if is_recording() {
        fs::write(&header, &made).unwrap();
    }
    assert!(made == fs::read_to_string(header).unwrap(), "pluvia.h is out of date; run `{RECORD}`");
    // The stored offsets are those of 64-bit programs, and `cc` measures them.
    if cfg!(all(unix, target_pointer_width = "64")) {
        hold("c", &list(&made));
    }
}

#[test]
#[cfg(unix)]
fn a_struct_may_grow_only_past_its_old_size() {
    const HEADER: &str = "
        #include <stddef.h>
        #include <stdint.h>
        #define PLUVIA_ONE 1
        enum PluviaSide { PLUVIA_LEFT = 0, };
        typedef struct PluviaPair { float a; } PluviaPair;
        typedef struct PluviaInfo { uint32_t struct_size; float b; double c; char d; } PluviaInfo;
        void pluvia_use(const struct PluviaInfo *info, float rates[2]);";
    let promised = list(HEADER);
    for (old, new, breaks) in [
        ("char d;", "char d; double z;", false),
        ("char d;", "char d; char _padding[7]; float z;", false),
        ("char d;", "char d; float z;", true),
        ("float b;", "float z; float b;", true),
        ("float b;", "int32_t b;", true),
        ("float a;", "float a; float z;", true),
        ("= 0,", "= 0, PLUVIA_RIGHT = 1,", false),
        ("= 0,", "= 1,", true),
        ("ONE 1", "ONE 2", true),
        ("*info", "*renamed", false),
        ("float rates", "double rates", true),
    ] {
        assert_eq!(!promised.is_subset(&list(&HEADER.replace(old, new))), breaks, "{old} to {new}");
    }
}

/// A line for each constant, type, function and field. A struct that can grow has one for the padding at its end too, since a
/// host of an earlier release may leave anything there; any other has one for its size.
fn list(header: &str) -> Lines {
    let (mut lines, mut code) = (Lines::new(), String::new());
    for line in header.lines().filter_map(|line| line.split("//").next()).map(str::trim) {
        match line.strip_prefix("#define ") {
            Some(constant) => lines.extend(constant.split_once(' ').map(|(name, value)| format!("{name} = {value}"))),
            None if line.starts_with('#') || line.starts_with("extern") => {}
            None => code += &format!("{} ", line.replace("struct Pluvia", "Pluvia")),
        }
    }
    let (mut rest, mut measuring) = (code.as_str(), String::new());
    while let Some(end) = rest.find([';', '{']) {
        let (head, opens) = (rest[..end].trim(), rest[end..].starts_with('{'));
        rest = &rest[end + 1..];
        if opens {
            let (body, after) = rest.split_once('}').unwrap();
            rest = after.split_once(';').unwrap().1;
            match head.strip_prefix("typedef ") {
                Some(name) => measuring += &measure(name, body),
                None => lines.extend(parts(body, ',').map(String::from)),
            }
        } else {
            lines.insert(without_parameter_names(head));
        }
    }
    lines.extend(run_c(header, &measuring).lines().map(String::from));
    lines
}

fn parts(text: &str, separator: char) -> impl Iterator<Item = &str> {
    text.split(separator).map(str::trim).filter(|part| !part.is_empty())
}

/// The type before a declared name, the name, and any array bounds after it.
fn split_declaration(declaration: &str) -> (&str, &str, &str) {
    let (named, bounds) = declaration.split_at(declaration.find(['[', ')']).unwrap_or(declaration.len()));
    let (kind, name) = named.split_at(named.rfind([' ', '*']).map_or(named.len(), |at| at + 1));
    (kind, name, bounds)
}

fn without_parameter_names(declaration: &str) -> String {
    let Some((head, parameters)) = declaration.rsplit_once('(') else { return declaration.into() };
    let parameters = parts(parameters.trim_end_matches(')'), ',').map(split_declaration);
    let kinds: Vec<_> = parameters.map(|(kind, _, bounds)| format!("{}{bounds}", kind.trim_end())).collect();
    format!("{head}({})", kinds.join(", "))
}

/// The C that prints a struct's lines.
fn measure(name: &str, body: &str) -> String {
    let mut code = "end = 0;\n".to_string();
    for declaration in parts(body, ';').map(without_parameter_names) {
        let field = split_declaration(&declaration).1;
        if !field.starts_with('_') {
            code += &format!("FIELD({name}, {field}, \"{declaration}\");\n");
        }
    }
    code + &format!("{}({name});\n", if body.contains("struct_size") { "PADDING" } else { "SIZE" })
}

fn run_c(header: &str, statements: &str) -> String {
    const MACROS: &str = r#"
        #include <stdio.h>
        #define GAP(type, next) if (end < next) printf(#type " %4zu to %4zu: padding\n", end, next)
        #define FIELD(type, field, text) GAP(type, offsetof(type, field)); \
            end = offsetof(type, field) + sizeof ((type *)0)->field; \
            printf(#type " %4zu to %4zu: " text "\n", offsetof(type, field), end)
        #define PADDING(type) GAP(type, sizeof(type))
        #define SIZE(type) printf(#type " has %zu bytes\n", sizeof(type))"#;
    let folder = tempfile::tempdir().unwrap();
    let program = format!("{header}{MACROS}\nint main(void) {{ size_t end; {statements} return 0; }}\n");
    fs::write(folder.path().join("measure.c"), program).unwrap();
    // The library path is the driver's, and may not suit the compiler.
    let mut shell = Command::new("sh");
    shell.args(["-ec", "cc measure.c; ./a.out"]).current_dir(&folder).env_remove("LD_LIBRARY_PATH");
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

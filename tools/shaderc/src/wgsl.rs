//! Translates the wetness, snow, glass, wind and air includes into one WGSL file, through naga.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow, ensure};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ShaderStage, TypeInner, back, front};
use regex_lite::{Captures, Regex};

use crate::source::{File, Tree};

pub const PATH: &str = "include/weather.wgsl";
/// The includes that it holds, with all that they include.
pub const SOURCES: [&str; 3] = ["include/wet_glass.glsl", "include/wind.glsl", "include/air.glsl"];

const USAGE: &str = "\
// Its functions and structs are those of the GLSL, which has their comments. Put it after a line such as
// `const PLUVIA_GROUP = 1;`, and bind the group that `pluvia-wgpu` gives there.

";

/// The bindings are those of `engine/wgpu/src/layout.rs`.
const PROLOGUE: &str = "#version 450
#define PLUVIA_WET_SET 0
#define PLUVIA_WET_BINDING 0
#define PLUVIA_WIND_SET 0
#define PLUVIA_WIND_BINDING 3
#define PLUVIA_AIR_SET 0
#define PLUVIA_AIR_BINDING 6
layout(set = 0, binding = 19) uniform sampler pluvia_clamped;
layout(set = 0, binding = 20) uniform sampler pluvia_repeated;
vec3 pluvia_eye_offset = vec3(0.0);
#define PLUVIA_WET_EYE (pluvia_wet.eye + pluvia_eye_offset)
";
const REPEATED: [&str; 2] = ["pluvia_patterns", "pluvia_wind_field"];

/// WGSL has no macros, and its group is bound even while an effect is off.
const EPILOGUE: &str = "
void pluvia_look_from(vec3 eye) { pluvia_eye_offset = eye - pluvia_wet.eye; }
bool pluvia_has_wetness() { return pluvia_wet.version == PLUVIA_WET_VERSION; }
bool pluvia_has_wind() { return pluvia_wind.version == PLUVIA_WIND_VERSION; }
bool pluvia_has_air() { return pluvia_air.version == PLUVIA_AIR_VERSION; }
void main() {}
";

pub fn translate(tree: &Tree) -> Result<String> {
    let (mut glsl, mut done) = (String::from(PROLOGUE), HashSet::new());
    SOURCES.iter().try_for_each(|path| append(tree, tree.get(path)?, &mut done, &mut glsl))?;
    let glsl = with_separate_samplers(&glsl)?.replace("[[dont_unroll]]", "") + EPILOGUE;
    let parsed = front::glsl::Frontend::default().parse(&ShaderStage::Fragment.into(), &glsl);
    let module = parsed.map_err(|errors| anyhow!(errors.emit_to_string(&glsl)))?;
    // The GLSL front end leaves `vector % scalar` as it is, which WGSL allows and the validator does not.
    let info = Validator::new(ValidationFlags::empty(), Capabilities::empty()).validate(&module)?;
    let wgsl = back::wgsl::write_string(&module, &info, back::wgsl::WriterFlags::empty())?;
    let wgsl = wgsl.split("fn main_1(").next().unwrap_or_default().replace("@group(0)", "@group(PLUVIA_GROUP)");
    let wgsl = with_loads_at_their_uses(&without_blocks(&wgsl)?)?;
    check(&wgsl, &module)?;
    Ok(format!("{USAGE}{}\n", Regex::new(r" +\n")?.replace_all(wgsl.trim(), "\n")))
}

/// Appends a file after those that it includes.
fn append<'a>(tree: &'a Tree, file: &'a File, done: &mut HashSet<&'a str>, glsl: &mut String) -> Result<()> {
    if done.insert(&file.path) {
        file.includes.iter().try_for_each(|path| append(tree, tree.get(path)?, done, glsl))?;
        let is_kept = |line: &&str| !line.starts_with("#include") && !line.starts_with("#extension");
        glsl.extend(file.text.lines().filter(is_kept).flat_map(|line| [line, "\n"]));
    }
    Ok(())
}

/// Makes each combined image sampler a texture, which is read through one of the prologue's samplers.
fn with_separate_samplers(glsl: &str) -> Result<String> {
    let declaration = Regex::new(r"uniform sampler(\w+) (\w+);")?;
    let kinds: HashMap<_, _> =
        declaration.captures_iter(glsl).map(|found| (found[2].to_owned(), found[1].to_owned())).collect();
    let combine = |found: &Captures<'_>| {
        let (function, name) = (&found[1], &found[2]);
        let sampler = if REPEATED.contains(&name) { "pluvia_repeated" } else { "pluvia_clamped" };
        format!("{function}(sampler{}({name}, {sampler})", kinds.get(name).map_or("", |kind| kind))
    };
    let read = Regex::new(r"(textureLod|texelFetch|textureSize)\((\w+)")?;
    Ok(read.replace_all(&declaration.replace_all(glsl, "uniform texture$1 $2;"), combine).into())
}

/// Replaces each buffer's block by its one member, so that it has the name that it has in GLSL.
fn without_blocks(wgsl: &str) -> Result<String> {
    let mut text = wgsl.to_owned();
    for block in Regex::new(r"struct (\w+Block) \{\n +(\w+): (.+),\n\}\n\n")?.captures_iter(wgsl) {
        let variable = Regex::new(&format!(r"(\w+): {};", &block[1]))?;
        let found = variable.captures(wgsl).ok_or_else(|| anyhow!("{} is not bound", &block[1]))?;
        text = text.replace(&block[0], "").replace(&found[0], &format!("{}: {};", &block[2], &block[3]));
        text = text.replace(&format!("{}.{}", &found[1], &block[2]), &block[2]);
    }
    Ok(text)
}

/// naga loads a whole struct to read one member, and drivers are slow to see through that. The buffers never change
/// under a shader, so each such load can move to where it is used.
fn with_loads_at_their_uses(wgsl: &str) -> Result<String> {
    let load = Regex::new(r"^ +let (_e\d+) = (pluvia_(?:wet|wind|air|skylight)(?:\.\w+|\[\w+\])*);$")?;
    let (temporary, mut places, mut text) =
        (Regex::new(r"\b_e\d+\b")?, HashMap::<String, String>::new(), String::new());
    for line in wgsl.lines() {
        if line.starts_with("fn ") {
            places.clear();
        }
        let place = |name: &Captures<'_>| places.get(&name[0]).cloned().unwrap_or_else(|| name[0].into());
        let line = temporary.replace_all(line, place);
        match load.captures(&line) {
            Some(found) => places.extend([(found[1].into(), found[2].into())]),
            None => text.extend([&*line, "\n"]),
        }
    }
    Ok(text)
}

/// Checks that the WGSL is valid, and that it lays out every buffer as the GLSL does.
fn check(wgsl: &str, glsl: &Module) -> Result<()> {
    let text = format!("const PLUVIA_GROUP = 0;\n{wgsl}");
    let module = front::wgsl::parse_str(&text).map_err(|error| anyhow!(error.emit_to_string(&text)))?;
    let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    validated.map_err(|error| anyhow!(error.emit_to_string(&text)))?;
    let offsets = |module: &Module, name: &str| {
        // The GLSL has a copy of a struct for each layout, and the last is that of its block.
        let found = module.types.iter().rfind(|(_, kind)| kind.name.as_deref() == Some(name));
        match found.map(|(_, kind)| &kind.inner) {
            Some(TypeInner::Struct { members, .. }) => members.iter().map(|member| member.offset).collect(),
            _ => vec![],
        }
    };
    for name in ["PluviaWet", "PluviaWind", "PluviaAir", "PluviaSkylight"] {
        ensure!(offsets(&module, name) == offsets(glsl, name), "WGSL would lay out {name} otherwise than GLSL does");
    }
    Ok(())
}

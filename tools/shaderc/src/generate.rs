//! Writes a file's Rust module.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use spirv_reflect::types::{
    ReflectBlockVariable as Variable, ReflectDescriptorType as Kind, ReflectTypeFlags as Flags,
};

use crate::reflect::Reflection;
use crate::source::{Declaration, File, Tree};

pub fn module(tree: &Tree, file: &File, reflection: &Reflection) -> Result<String> {
    let scope = Scope(tree.with_includes(file)?);
    let mut items = String::new();
    let unsigned_suffix = Regex::new(r"\b(\d+|0x[0-9a-fA-F]+)u\b")?;
    for export in &file.exports {
        if let Some((kind, value)) = &export.constant {
            let kind = [("uint", "u32"), ("int", "i32"), ("float", "f32")].into_iter().find(|pair| pair.0 == kind);
            let kind =
                kind.with_context(|| format!("{} is not a scalar, so it takes // for its comment", export.name))?.1;
            writeln!(
                items,
                "{}pub const {}: {kind} = {};",
                export.doc,
                export.name,
                unsigned_suffix.replace_all(value, "$1")
            )?;
        } else if let Some((name, array)) = reflection.structs.iter().find(|(name, _)| *name == export.name) {
            items += &scope.plain_struct(name, &array.members, Some(array.array.stride))?;
        }
    }
    if let Some(block) = reflection.constants.as_ref().filter(|_| file.stage().is_some()) {
        items += &scope.plain_struct("Constants", &block.members, None)?;
    }
    if file.stage().is_some() || has_resources(file) {
        items += &scope.bindings(tree, file, reflection)?;
    }
    if items.is_empty() {
        return Ok(items);
    }
    let indented: String = items.lines().map(|line| format!("    {line}\n")).collect();
    Ok(format!("\n/// `{}`\npub mod {} {{\n{indented}}}\n", file.path, file.module()))
}

/// A module with nothing but the SPIR-V, for a shader that is not reflected.
pub fn bare_module(file: &File) -> String {
    let (path, module) = (&file.path, file.module());
    let spirv = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/compiled/{path}.spv\"))");
    format!("\n/// `{path}`\npub mod {module} {{\n    pub const SPIRV: &[u8] = {spirv};\n}}\n")
}

/// The list of a folder's compute shaders.
pub fn shader_list<'a>(files: impl Iterator<Item = &'a File>) -> String {
    let computes = files.filter(|file| file.path.ends_with(".comp"));
    let shaders: Vec<_> = computes.map(|file| format!("&{}::SHADER", file.module())).collect();
    format!("\nstatic SHADERS: &[&pluvia_gpu::Shader] = &[{}];\n", shaders.join(", "))
}

/// Each binding's number, type and count.
fn layout(reflection: &Reflection) -> String {
    let bindings = reflection.descriptors.iter().map(|found| {
        let kind = match found.descriptor_type {
            Kind::StorageBuffer => "STORAGE_BUFFER",
            Kind::UniformBuffer => "UNIFORM_BUFFER",
            Kind::StorageImage => "STORAGE_IMAGE",
            Kind::SampledImage => "SAMPLED_IMAGE",
            _ => "COMBINED_IMAGE_SAMPLER",
        };
        format!("{} {kind} {}", found.binding, found.count)
    });
    bindings.collect::<Vec<_>>().join(", ")
}

fn module_path(file: &File) -> String {
    format!("crate::{}::{}", file.folder().replace('/', "::"), file.module())
}

fn has_resources(include: &File) -> bool {
    !include.declarations.is_empty() || include.is_bundle()
}

/// A file, then its includes.
struct Scope<'a>(Vec<&'a File>);

/// A Rust type with its size and alignment in bytes.
struct Type {
    name: String,
    size: u32,
    alignment: u32,
}

impl Scope<'_> {
    /// The type of a variable, or of its elements if it is an array.
    fn element(&self, variable: &Variable) -> Result<Type> {
        let description = variable.type_description.as_ref().context("a variable has no type")?;
        let (flags, numeric) = (description.type_flags, description.traits.numeric);
        if flags.contains(Flags::STRUCT) {
            let name = &description.type_name;
            let home = self.0.iter().find(|file| file.exports.iter().any(|export| export.name == *name));
            let home =
                home.with_context(|| format!("struct {name} is shared with the CPU, so it needs a /// comment"))?;
            let (mut end, mut alignment, mut glsl_alignment) = (0, 4, 4);
            for member in &variable.members {
                let member_type = self.member(member)?;
                end = member.offset + member_type.size;
                alignment = alignment.max(member_type.alignment);
                glsl_alignment = glsl_alignment.max(std430_alignment(member));
            }
            return Ok(Type {
                name: format!("{}::{name}", module_path(home)),
                size: end.next_multiple_of(glsl_alignment),
                alignment,
            });
        }
        let (scalar, prefix) = match (flags.contains(Flags::FLOAT), numeric.scalar.signedness) {
            (true, _) => ("f32", ""),
            (false, 0) => ("u32", "U"),
            (false, _) => ("i32", "I"),
        };
        let count = numeric.vector.component_count;
        let (name, size) = if flags.contains(Flags::MATRIX) {
            ensure!(
                (numeric.matrix.column_count, numeric.matrix.row_count) == (4, 4),
                "{}: the only shared matrix is mat4",
                variable.name
            );
            ("glam::Mat4".to_owned(), 64)
        } else if flags.contains(Flags::VECTOR) {
            (format!("glam::{prefix}Vec{count}"), 4 * count)
        } else {
            (scalar.to_owned(), 4)
        };
        Ok(Type { name, size, alignment: if scalar == "f32" && size >= 16 { 16 } else { 4 } })
    }

    fn member(&self, variable: &Variable) -> Result<Type> {
        let element = self.element(variable)?;
        match variable.array.dims[..] {
            [] => Ok(element),
            [len] if variable.array.stride == element.size => {
                Ok(Type { name: format!("[{}; {len}]", element.name), size: element.size * len, ..element })
            }
            _ => bail!("{}: a shared array has one dimension, and no gaps between its elements", variable.name),
        }
    }

    /// A struct with GLSL's offsets, padded to `size` or else to its alignment.
    fn plain_struct(&self, name: &str, members: &[Variable], size: Option<u32>) -> Result<String> {
        let (mut fields, mut end, mut alignment) = (vec![], 0, 4);
        let padding = |from: u32, to: u32| (to > from).then(|| format!("pub _pad{from}: [u32; {}]", (to - from) / 4));
        for member in members {
            let member_type = self.member(member)?;
            fields.extend(padding(end, member.offset));
            fields.push(format!("pub {}: {}", member.name, member_type.name));
            (end, alignment) = (member.offset + member_type.size, alignment.max(member_type.alignment));
        }
        let size = size.unwrap_or(end.next_multiple_of(alignment));
        fields.extend(padding(end, size));
        Ok(format!("plain_struct! {{ {name}, {size} bytes, {} }}\n", fields.join(", ")))
    }

    /// A descriptor's field, and the call that lists it.
    fn descriptor(&self, declaration: &Declaration, reflection: &Reflection) -> Result<(String, String)> {
        let binding = declaration.binding;
        let found = reflection.descriptors.iter().find(|descriptor| descriptor.binding == binding);
        let found = found.with_context(|| format!("binding {binding} was not reflected"))?;
        let access = if declaration.read_only { "pluvia_gpu::Access::Read, " } else { "pluvia_gpu::Access::Write, " };
        let (name, field, call, access) = match (found.descriptor_type, &found.block.members[..]) {
            (Kind::StorageBuffer, [only]) if found.count > 1 => {
                let (name, element, count) = (&found.name, self.element(only)?.name, found.count);
                let field = format!("pub {name}: [&'a pluvia_gpu::Buffer<{element}>; {count}]");
                return Ok((field, format!("set.buffers({binding}, {access}self.{name});")));
            }
            (Kind::StorageBuffer, [only]) => {
                (&only.name, format!("Buffer<{}>", self.element(only)?.name), "buffer", access)
            }
            (Kind::UniformBuffer, [only]) => {
                // std140 differs from std430 only in the alignment of arrays, which `member` checks, and of structs.
                for member in only.members.iter().filter(|member| !member.members.is_empty()) {
                    let leads = member.offset == 0 && self.element(member)?.size % 16 == 0;
                    ensure!(
                        leads || std430_alignment(member) == 16,
                        "{}: a struct in a uniform block needs a vec3 or vec4, or to come first and fill whole vec4s",
                        member.name
                    );
                }
                (&only.name, format!("Uniform<'a, {}>", self.member(only)?.name), "uniform", "")
            }
            (Kind::StorageImage, _) => (&found.name, "Image".to_owned(), "storage_image", access),
            (Kind::CombinedImageSampler, _) => (&found.name, "Image".to_owned(), "sampled_image", ""),
            (Kind::SampledImage, _) => (&found.name, "Image".to_owned(), "texture", ""),
            _ => bail!("binding {binding} must be an image, a sampler or a block with one member"),
        };
        Ok((format!("pub {name}: &'a pluvia_gpu::{field}"), format!("set.{call}({binding}, {access}self.{name});")))
    }

    fn bindings(&self, tree: &Tree, file: &File, reflection: &Reflection) -> Result<String> {
        let own = file.declarations.iter().map(|declaration| self.descriptor(declaration, reflection));
        let (mut fields, mut calls): (Vec<_>, Vec<_>) = own.collect::<Result<_>>()?;
        let mut includes = if file.stage().is_some() || file.is_bundle() { self.0[1..].to_vec() } else { vec![] };
        for bundle in self.0[1..].iter().filter(|include| include.is_bundle()) {
            let bundled = tree.with_includes(bundle)?;
            includes.retain(|include| bundled[1..].iter().all(|inner| inner.path != include.path));
        }
        for include in includes.into_iter().filter(|include| has_resources(include)) {
            fields.push(format!("pub {}: {}::Resources<'a>", include.module(), module_path(include)));
            calls.push(format!("self.{}.describe(set);", include.module()));
        }
        if file.stage().is_none() {
            return Ok(format!(
                "resources! {{ {{ {} }}, |self, set| {{ {} }} }}\n",
                fields.join(", "),
                calls.join(" ")
            ));
        }
        let uniforms = reflection.descriptors.iter().filter(|found| found.descriptor_type == Kind::UniformBuffer);
        ensure!(uniforms.count() <= 3, "a fourth uniform block crashes the lavapipe of Mesa 22.3");
        let declared: usize = self.0.iter().map(|file| file.declarations.len()).sum();
        ensure!(declared == reflection.descriptors.len(), "a descriptor is declared without `layout(binding = N)`");
        Ok(format!(
            "bindings! {{\n    {:?}, {:?}, {:?}, {},\n    [{}],\n    {{ {} }},\n    |self, set| {{ {} }}\n}}\n",
            file.path.trim_end_matches(".comp"),
            format!("{}.spv", file.path),
            reflection.workgroup,
            if reflection.constants.is_some() { "Constants" } else { "()" },
            layout(reflection),
            fields.join(", "),
            calls.join(" "),
        ))
    }
}

fn std430_alignment(variable: &Variable) -> u32 {
    let numeric = variable.type_description.as_ref().map(|description| description.traits.numeric).unwrap_or_default();
    let own = 4 * numeric.vector.component_count.max(numeric.matrix.row_count).next_power_of_two();
    variable.members.iter().map(std430_alignment).fold(own, u32::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Compiler;

    fn generated(shader: &str) -> Result<String> {
        let include = "/// A ball.\nstruct Ball { float mass; vec3 centre; };\n\
                       layout(binding = 9) readonly buffer Balls { Ball balls[]; };\n";
        let bundle = "#include \"toy/balls.glsl\"\n#pragma bundle\n";
        let files = [("toy/balls.glsl", include), ("toy/box/all.glsl", bundle), ("toy/roll.comp", shader)];
        let tree = Tree::new(
            files.into_iter().map(|(path, text)| File::parse(path.into(), text.into())).collect::<Result<_>>()?,
        );
        let compiler = Compiler::new(&tree)?;
        tree.files().map(|file| module(&tree, file, &crate::reflect::reflect(&compiler, file)?)).collect()
    }

    const HEAD: &str = "#version 460\n#include \"toy/balls.glsl\"\nlayout(local_size_x = 8, local_size_y = 4) in;\n";

    #[test]
    fn storage_buffers_structs_and_constants_appear() {
        let rust = generated(&format!(
            "{HEAD}/// How many.\nconst uint COUNT = 3u;\nlayout(binding = 0) buffer Out {{ uvec2 result; }};\n\
             layout(push_constant) uniform Constants {{ int turn; }};\nvoid main() {{ result.x = uint(turn); }}"
        ))
        .unwrap();
        for expected in [
            "Ball, 32 bytes, pub mass: f32, pub _pad4: [u32; 3], pub centre: glam::Vec3, pub _pad28: [u32; 1]",
            "set.buffer(9, pluvia_gpu::Access::Read, self.balls)",
            "pub result: &'a pluvia_gpu::Buffer<glam::UVec2>, pub balls: crate::toy::balls::Resources<'a>",
            "set.buffer(0, pluvia_gpu::Access::Write, self.result)",
            "pub const COUNT: u32 = 3;",
            "Constants, 4 bytes, pub turn: i32",
            "[8, 4, 1]",
        ] {
            assert!(rust.contains(expected), "{expected} is not in {rust}");
        }
    }

    #[test]
    fn a_bundle_is_one_field_and_so_is_an_array_of_blocks() {
        let head = HEAD.replace("balls.glsl", "box/all.glsl");
        let rust = generated(&format!("{head}layout(binding = 0) buffer Bin {{ uint n; }} bins[3];\nvoid main() {{}}"));
        let fields = "{ pub bins: [&'a pluvia_gpu::Buffer<u32>; 3], pub all: crate::toy::box::all::Resources<'a> }";
        assert!(rust.unwrap().contains(fields));
    }

    #[test]
    fn a_module_carries_its_source_only_when_asked() {
        let text = "#version 460\nvoid main() { /* as written */ }";
        let tree = Tree::new(vec![File::parse("toy/idle.comp".into(), text.into()).unwrap()]);
        let mut compiler = Compiler::new(&tree).unwrap();
        for with_source in [false, true] {
            compiler.with_source = with_source;
            let module = compiler.optimised(tree.get("toy/idle.comp").unwrap()).unwrap();
            assert_eq!(String::from_utf8_lossy(&module).contains("as written"), with_source);
        }
    }

    #[test]
    fn a_binding_used_twice_is_refused() {
        let error = generated(&format!("{HEAD}layout(binding = 9) buffer Out {{ uint result; }};\nvoid main() {{}}"));
        assert!(error.unwrap_err().to_string().contains("binding 9 is declared twice"));
    }
}

//! What the compiler made of a file: its descriptors, and the layout of its structs.

use std::fmt::Write;

use anyhow::{Context, Result, anyhow, ensure};
use spirv_reflect::ShaderModule;
use spirv_reflect::types::{ReflectBlockVariable, ReflectDescriptorBinding};

use crate::compile::Compiler;
use crate::source::File;

/// Every exported struct is put in a buffer of this set, so that it has a layout whether or not a shader uses it.
const PROBE_SET: u32 = 1;

pub struct Reflection {
    /// Those of the file and of its includes.
    pub descriptors: Vec<ReflectDescriptorBinding>,
    /// An array of each exported struct, under the struct's name.
    pub structs: Vec<(String, ReflectBlockVariable)>,
    pub constants: Option<ReflectBlockVariable>,
    pub workgroup: [u32; 3],
}

pub fn reflect(compiler: &Compiler<'_>, file: &File) -> Result<Reflection> {
    let mut text = match file.stage() {
        Some(_) => file.text.clone(),
        None => format!("#version 460\n#include \"{}\"\nvoid main() {{}}\n", file.path),
    };
    let names: Vec<_> =
        file.exports.iter().filter(|export| export.constant.is_none()).map(|export| &export.name).collect();
    for (index, name) in names.iter().enumerate() {
        writeln!(
            text,
            "layout(set = {PROBE_SET}, binding = {index}) readonly buffer Probe{index} {{ {name} probe{index}[2]; }};"
        )?;
    }
    let words = compiler.for_reflection(file, &text)?;
    let failed = |error| anyhow!("{}: {error}", file.path);
    let module = ShaderModule::load_u32_data(&words).map_err(failed)?;
    let all = module.enumerate_descriptor_bindings(None).map_err(failed)?;
    let (probes, mut descriptors): (Vec<_>, Vec<_>) = all.into_iter().partition(|binding| binding.set == PROBE_SET);
    descriptors.sort_by_key(|descriptor| descriptor.binding);
    for pair in descriptors.windows(2) {
        ensure!(pair[0].binding != pair[1].binding, "{}: binding {} is declared twice", file.path, pair[0].binding);
    }
    let layout = |(index, name): (u32, &String)| {
        let probe = probes.iter().find(|probe| probe.binding == index).and_then(|probe| probe.block.members.first());
        Ok((name.clone(), probe.with_context(|| format!("{}: {name} was not reflected", file.path))?.clone()))
    };
    Ok(Reflection {
        descriptors,
        structs: (0..).zip(names).map(layout).collect::<Result<_>>()?,
        constants: module.enumerate_push_constant_blocks(None).map_err(failed)?.pop(),
        workgroup: workgroup_size(&words),
    })
}

/// Reads `OpExecutionMode LocalSize`, which spirv-reflect does not report.
fn workgroup_size(module: &[u32]) -> [u32; 3] {
    const HEADER_WORDS: usize = 5;
    const EXECUTION_MODE: u32 = 6 << 16 | 16;
    const LOCAL_SIZE: u32 = 17;
    let mut rest = &module[HEADER_WORDS..];
    while let Some(first) = rest.first() {
        if let [EXECUTION_MODE, _, LOCAL_SIZE, x, y, z, ..] = *rest {
            return [x, y, z];
        }
        rest = &rest[(first >> 16) as usize..];
    }
    [1; 3]
}

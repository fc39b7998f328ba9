//! GLSL to SPIR-V, with shaderc.

use anyhow::{Result, anyhow};
use shaderc::{CompileOptions, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

use crate::source::{File, Tree};

pub struct Compiler<'a> {
    tree: &'a Tree,
    shaderc: shaderc::Compiler,
    /// Leaves shipped modules as written, with their GLSL inside.
    pub with_source: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(tree: &'a Tree) -> Result<Self> {
        Ok(Self { tree, shaderc: shaderc::Compiler::new()?, with_source: false })
    }

    /// The module that ships.
    pub fn optimised(&self, file: &File) -> Result<Vec<u8>> {
        let mut options = self.options(EnvVersion::Vulkan1_2)?;
        if self.with_source {
            options.set_generate_debug_info();
        } else {
            options.set_optimization_level(OptimizationLevel::Performance);
        }
        Ok(self.compile(file, &file.text, &options)?.as_binary_u8().to_vec())
    }

    /// `text` as the stage of `file`, for spirv-reflect, which reads only SPIR-V 1.0 rightly. The macro `REFLECTING`
    /// is defined, to hide what it cannot read at all.
    pub fn for_reflection(&self, file: &File, text: &str) -> Result<Vec<u32>> {
        let mut options = self.options(EnvVersion::Vulkan1_0)?;
        options.add_macro_definition("REFLECTING", None);
        Ok(self.compile(file, text, &options)?.as_binary().to_vec())
    }

    fn options(&self, version: EnvVersion) -> Result<CompileOptions<'a>> {
        let mut options = CompileOptions::new()?;
        options.set_target_env(TargetEnv::Vulkan, version as u32);
        options.set_warnings_as_errors();
        let tree = self.tree;
        options.set_include_callback(move |path, _, _, _| {
            let file = tree.get(path).map_err(|error| error.to_string())?;
            Ok(ResolvedInclude { resolved_name: file.path.clone(), content: file.text.clone() })
        });
        Ok(options)
    }

    fn compile(&self, file: &File, text: &str, options: &CompileOptions<'_>) -> Result<shaderc::CompilationArtifact> {
        let stage = file.stage().unwrap_or(ShaderKind::Compute);
        self.shaderc
            .compile_into_spirv(text, stage, &file.path, "main", Some(options))
            .map_err(|error| anyhow!("{error}"))
    }
}

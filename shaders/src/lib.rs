//! Pluvia's GLSL, compiled, with a Rust module for each file.
//!
//! `cargo shaders` writes the modules from reflection. A shader's module has its `Bindings` and `Constants`; an include's
//! has the `Resources` that it adds to every shader that includes it. An include with `#pragma bundle` gathers those of its own includes into one. Constants and structs marked with `///` come along.
#![allow(missing_docs, reason = "the fields are documented in the GLSL")]
#![allow(unsafe_code, reason = "only to vouch for generated bindings")]

#[cfg(feature = "reload")]
mod reload;

#[cfg(feature = "reload")]
pub use reload::Reloader;

/// The name and the text of each file in `include/`.
pub const HOST_INCLUDES: &[(&str, &str)] = &[
    ("include/air.glsl", include_str!("../include/air.glsl")),
    ("include/hulls.glsl", include_str!("../include/hulls.glsl")),
    ("include/sky.glsl", include_str!("../include/sky.glsl")),
    ("include/wet.glsl", include_str!("../include/wet.glsl")),
    ("include/wet.hlsl", include_str!("../include/wet.hlsl")),
    ("include/wet_bodies.glsl", include_str!("../include/wet_bodies.glsl")),
    ("include/wet_cover.glsl", include_str!("../include/wet_cover.glsl")),
    ("include/wet_floors.glsl", include_str!("../include/wet_floors.glsl")),
    ("include/wet_inputs.glsl", include_str!("../include/wet_inputs.glsl")),
];

/// A struct with its GLSL layout, whose default is all zeros.
macro_rules! plain_struct {
    ($name:ident, $size:literal bytes, $($fields:tt)*) => {
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $($fields)* }

        impl Default for $name {
            fn default() -> Self {
                bytemuck::Zeroable::zeroed()
            }
        }

        const _: () = assert!(size_of::<$name>() == $size);
    };
}

/// The descriptors of an include.
macro_rules! resources {
    ({ $($fields:tt)* }, |$self:ident, $set:ident| $describe:block) => {
        #[derive(Clone, Copy)]
        pub struct Resources<'a> { $($fields)* }

        impl Resources<'_> {
            pub fn describe(&$self, $set: &mut pluvia_gpu::Descriptors) $describe
        }
    };
}

/// A shader and its descriptors.
macro_rules! bindings {
    ($name:literal, $file:literal, $workgroup:expr, $constants:ty, { $($fields:tt)* }, |$self:ident, $set:ident| $describe:block) => {
        #[derive(Clone, Copy)]
        pub struct Bindings<'a> { $($fields)* }

        // SAFETY: the module and this list were made together from one source, and the build script checks both.
        unsafe impl pluvia_gpu::Bindings for Bindings<'_> {
            type Constants = $constants;
            const SHADER: &'static pluvia_gpu::Shader = &pluvia_gpu::Shader {
                name: $name,
                spirv: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/compiled/", $file)),
                workgroup: $workgroup,
            };
            fn describe(&$self, $set: &mut pluvia_gpu::Descriptors) $describe
        }
    };
}

/// A module for each folder, with what `cargo shaders` wrote for it.
macro_rules! folders {
    ($parent:expr; $($(#[$attribute:meta])* $folder:ident $({ $($children:tt)* })?),* $(,)?) => {$(
        $(#[$attribute])*
        pub mod $folder {
            include!(concat!($parent, "/", stringify!($folder), "/mod.rs"));
            $(folders! { concat!($parent, "/", stringify!($folder)); $($children)* })?
        }
    )*};
}

folders! {
    "../compiled";
    render {
        clouds, composite, feedback, fog, gbuffer, lighting, open_air, particles, sky, skylight, target, volumes, water,
    },
    sim { precipitation, surface, waves },
    collision { aquarium, enclosures, masks, sources, tiers },
    frame,
    include,
    #[cfg(feature = "demo")]
    demo,
    #[cfg(feature = "profiling")]
    profiling,
}

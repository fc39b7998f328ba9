//! Pluvia's GLSL, compiled, with a Rust module for each file.
//!
//! `cargo shaders` writes the modules from reflection. A shader's module has its `Bindings` and `Constants`; an include's
//! has the `Resources` that it adds to every shader that includes it. An include with `#pragma bundle` gathers those of its own includes into one. Constants and structs marked with `///` come along.
#![allow(missing_docs, reason = "the fields are documented in the GLSL")]
#![allow(unsafe_code, reason = "only to vouch for generated bindings")]

#[cfg(feature = "reload")]
mod reload;

use pluvia_gpu::{Device, WarmUp};

#[cfg(feature = "reload")]
pub use reload::Reloader;

/// The path and the text of each of these includes, in GLSL and HLSL, and of the HLSL's prelude and the WGSL.
macro_rules! host_includes {
    ($($name:literal),*) => {
        &[
            ("include/prelude.hlsl", include_str!("../include/prelude.hlsl")),
            ("include/weather.wgsl", include_str!("../include/weather.wgsl")),
            $((concat!("include/", $name, ".glsl"), include_str!(concat!("../include/", $name, ".glsl"))),
            (concat!("include/", $name, ".hlsl"), include_str!(concat!("../include/", $name, ".hlsl")))),*
        ]
    };
}

/// The name and the text of each file in `include/`.
pub const HOST_INCLUDES: &[(&str, &str)] = host_includes!(
    "air",
    "collide",
    "hulls",
    "sky",
    "wet",
    "wet_bodies",
    "wet_cover",
    "wet_floors",
    "wet_flow",
    "wet_glass",
    "wet_inputs",
    "wet_ripples",
    "wet_snow",
    "wind",
    "zones"
);

/// Starts to compile every pipeline that the weather can use. The arguments are those of [`WarmUp::start`].
pub fn warm_up(device: &Device, cache: &[u8], threads: Option<usize>) -> pluvia_gpu::Result<WarmUp> {
    let shaders = [render::shaders(), sim::shaders(), collision::shaders(), frame::shaders()].concat();
    // SAFETY: `cargo shaders` lists only shaders for which it has written bindings.
    unsafe { WarmUp::start(device, shaders, cache, threads) }
}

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
    (
        $name:literal, $file:literal, $workgroup:expr, $constants:ty,
        [$($binding:literal $kind:ident $count:literal),*], { $($fields:tt)* }, |$self:ident, $set:ident| $describe:block
    ) => {
        pub static SHADER: pluvia_gpu::Shader = pluvia_gpu::Shader {
            name: $name,
            spirv: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/compiled/", $file)),
            workgroup: $workgroup,
            layout: &[$(($binding, pluvia_gpu::vk::DescriptorType::$kind, $count)),*],
            constants: size_of::<$constants>(),
        };

        #[derive(Clone, Copy)]
        pub struct Bindings<'a> { $($fields)* }

        // SAFETY: the module and these lists were made together from one source, and the build script checks them.
        unsafe impl pluvia_gpu::Bindings for Bindings<'_> {
            type Constants = $constants;
            const SHADER: &'static pluvia_gpu::Shader = &SHADER;
            fn describe(&$self, $set: &mut pluvia_gpu::Descriptors) $describe
        }
    };
}

/// A module for each folder, with what `cargo shaders` wrote for it.
macro_rules! folders {
    ($parent:expr; $($(#[$attribute:meta])* $folder:ident $({ $($child:ident),* $(,)? })?),* $(,)?) => {$(
        $(#[$attribute])*
        pub mod $folder {
            include!(concat!($parent, "/", stringify!($folder), "/mod.rs"));
            $(folders! { concat!($parent, "/", stringify!($folder)); $($child),* })?

            /// The compute shaders of this folder and of those in it.
            pub fn shaders() -> Vec<&'static pluvia_gpu::Shader> {
                [SHADERS.to_vec(), $($($child::shaders()),*)?].concat()
            }
        }
    )*};
}

folders! {
    "../compiled";
    render {
        clouds, composite, feedback, fog, gbuffer, lens, lighting, open_air, particles, sky, skylight, target, volumes, water,
    },
    sim { flow, precipitation, snow, surface, waves, wind },
    collision { aquarium, deform, enclosures, masks, sources, tiers },
    frame,
    include,
    #[cfg(feature = "demo")]
    demo,
    #[cfg(feature = "profiling")]
    profiling,
}

//! Makes the G-buffer look rained on. Nothing else in the renderer knows whether a surface is wet.

use pluvia::gpu::{Commands, Image};
use pluvia_shaders::demo::{damp, view};

use super::gbuffer::GBuffer;

/// Millimetres an hour at which puddles are at their largest.
const CLOUDBURST: f32 = 50.0;

pub fn wet(commands: &mut Commands<'_>, gbuffer: &GBuffer, openness: &Image, view: view::Resources<'_>, rain: f32) {
    let GBuffer { depth, facet, albedo, normal, finish, .. } = gbuffer;
    commands
        .pass(damp::Bindings { depth, facet, openness, albedo, normal, finish, view })
        .constants(damp::Constants { downpour: (rain / CLOUDBURST).min(1.0).sqrt() })
        .dispatch(gbuffer.pixels());
}

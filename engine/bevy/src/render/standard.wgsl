// The fragment shader of `StandardMaterial` with the weather on it, forward or deferred.

#import bevy_pbr::{decal::clustered, pbr_fragment, pbr_functions, pbr_types}
#import bevy_pluvia::pbr::{seen_through_weather, stays_dry, weathered}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::{pbr_deferred_functions, prepass_io::{FragmentOutput, VertexOutput}}
#else
#import bevy_pbr::forward_io::{FragmentOutput, VertexOutput}
#endif
#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit
#endif

@fragment
fn fragment(surface: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
#ifdef VISIBILITY_RANGE_DITHER
    pbr_functions::visibility_range_dither(surface.position, surface.visibility_range_dither);
#endif
    var dry = pbr_fragment::pbr_input_from_standard_material(surface, is_front);
    dry.material.base_color = pbr_functions::alpha_discard(dry.material, dry.material.base_color);
    clustered::apply_decals(&dry);
    let pbr = weathered(dry, surface.instance_index);

#ifdef PREPASS_PIPELINE
    var out = pbr_deferred_functions::deferred_output(surface, pbr);
    // The G-buffer is wetted later, but for pixels with this flag, which Bevy leaves free.
    out.deferred.w |= select(0u, 1u << 31u, stays_dry(pbr));
    return out;
#else
    var colour = pbr.material.base_color;
    if (pbr.material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        colour = pbr_functions::apply_pbr_lighting(pbr);
    }
    colour = pbr_functions::main_pass_post_lighting_processing(pbr, seen_through_weather(pbr, colour));
#ifdef OIT_ENABLED
    // Only blended pipelines have this defined, and their colour is drawn when the fragments are resolved.
    oit::oit_draw(surface.position, colour);
    if colour.a >= 0.0 { discard; }
#endif
    return FragmentOutput(colour);
#endif
}

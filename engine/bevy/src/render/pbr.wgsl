// The weather on a surface that Bevy is about to light. With no weather, and in a deferred pass, `weathered` and
// `seen_through_weather` return what they are given.
#define_import_path bevy_pluvia::pbr

#import bevy_pbr::pbr_types::{PbrInput, STANDARD_MATERIAL_FLAGS_UNLIT_BIT}
#ifdef PLUVIA
#import bevy_pbr::mesh_view_bindings::view
#import bevy_pluvia::weather
#endif
#ifdef PLUVIA_GLASS
#import bevy_pbr::mesh_functions::get_world_from_local

// The depth of the nearest transparent surface in each pixel of the viewport. Depth is reversed, so the nearest has
// the greatest bits.
@group(5) @binding(0) var<storage, read_write> glass_depths: array<atomic<u32>>;
#endif

const DRY: u32 = 1u << 26u;

fn stays_dry(pbr: PbrInput) -> bool {
    return (pbr.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) != 0u || (pbr.flags & DRY) != 0u;
}

#ifdef PLUVIA
// The normal that says which side of a wall a point is on. A smoothed normal can lean through the wall, so it is used
// only where it is close to its triangle's.
fn geometric_normal(pbr: PbrInput, across: vec3f, down: vec3f) -> vec3f {
    let smoothed = normalize(pbr.world_normal);
    let area = cross(down, across);
    let facet = select(smoothed, normalize(area), dot(area, area) > 1e-30);
    let seen = facet * select(-1.0, 1.0, dot(facet, pbr.V) >= 0.0);
    let agreement = dot(smoothed, seen);
    return select(seen, smoothed * sign(agreement), abs(agreement) > 0.9);
}

fn under_water_and_snow(dry: PbrInput, at: vec3f, normal: vec3f, footprint: f32) -> PbrInput {
    let roughness = dry.material.perceptual_roughness;
    let porosity = weather::pluvia_porosity(roughness, dry.material.metallic);
    let water = weather::pluvia_water(at, normal, porosity, 1.0, footprint);
    if water.soak + water.film + water.puddle + water.snow.cover == 0.0 { return dry; }
    let before = weather::PluviaMaterial(dry.material.base_color.rgb, roughness, dry.N, dry.material.metallic, porosity, 1.0);
    let after = weather::pluvia_wet_material_under(before, water, normal);

    var pbr = dry;
    let hidden = max(water.puddle, water.snow.cover);
    pbr.material.base_color = vec4(after.albedo, dry.material.base_color.a);
    pbr.material.perceptual_roughness = after.roughness;
    pbr.material.metallic = after.metallic;
    // Water reflects 2% of the light that meets it squarely.
    pbr.material.reflectance = mix(dry.material.reflectance, vec3(0.35), hidden);
    pbr.material.clearcoat *= 1.0 - hidden;
    pbr.N = after.normal;
    var emitted = dry.material.emissive.rgb * (1.0 - 0.9 * water.snow.cover);
    // Bevy does not know of Pluvia's sky, so water gets its reflection here.
    if weather::pluvia_has_air() && weather::pluvia_has(weather::PLUVIA_HAS_SKY) {
        let gloss = (1.0 - after.roughness) * (1.0 - after.roughness);
        let fresnel = 0.02 + 0.98 * gloss * pow(1.0 - saturate(dot(pbr.N, pbr.V)), 5.0);
        let sky = weather::pluvia_reflection(reflect(-pbr.V, pbr.N), after.roughness);
        emitted += sky * fresnel * max(water.film, water.puddle) * water.exposure / mix(1.0, view.exposure, dry.material.emissive.a);
    }
    pbr.material.emissive = vec4(emitted, dry.material.emissive.a);
    return pbr;
}
#endif

#ifdef PLUVIA_GLASS
fn note_glass(pbr: PbrInput) {
    let pixel = vec2u(pbr.frag_coord.xy - view.main_pass_viewport.xy);
    let index = pixel.y * ((u32(view.main_pass_viewport.z) + 63u) & ~63u) + pixel.x;
    if pbr.material.base_color.a > 0.01 && index < arrayLength(&glass_depths) {
        atomicMax(&glass_depths[index], bitcast<u32>(pbr.frag_coord.z));
    }
}

// Beads ride with the mesh, whose frame is that of `instance_index`.
fn under_beads(dry: PbrInput, at: vec3f, normal: vec3f, footprint: f32, instance_index: u32) -> PbrInput {
    let place = get_world_from_local(instance_index);
    let x = normalize(place[0].xyz);
    let z = normalize(cross(x, place[1].xyz));
    let axes = mat3x3(x, cross(z, x), z);
    let pane = weather::PluviaPane((dry.world_position.xyz - place[3].xyz) * axes, axes, vec3(0.0));
    let beads = weather::pluvia_beads(at, normal, pane, footprint);

    var pbr = dry;
    let colour = dry.material.base_color;
    let alpha = 1.0 - (1.0 - colour.a) * beads.transmittance;
    pbr.N = normalize(mix(dry.N, beads.normal * sign(dot(beads.outward, normal)), beads.coverage));
    pbr.material.perceptual_roughness = min(dry.material.perceptual_roughness + beads.roughness, 1.0);
    pbr.material.base_color = vec4(colour.rgb * beads.transmittance, alpha);
    return pbr;
}
#endif

// Makes a surface wet, puddled or snowy, and puts beads on glass. Call it before `apply_pbr_lighting`, outside any
// branch.
fn weathered(pbr: PbrInput, instance_index: u32) -> PbrInput {
#ifdef PLUVIA
    let across = dpdx(pbr.world_position.xyz);
    let down = dpdy(pbr.world_position.xyz);
#ifdef PLUVIA_GLASS
    note_glass(pbr);
#endif
    if stays_dry(pbr) || !weather::pluvia_has_wetness() { return pbr; }
    let at = weather::pluvia_scene_point(pbr.world_position.xyz);
    let normal = geometric_normal(pbr, across, down);
    let footprint = sqrt(length(across) * length(down));
    weather::pluvia_look_from(at + pbr.V * distance(view.world_position, pbr.world_position.xyz));
#ifdef PLUVIA_GLASS
    let is_clear = pbr.material.specular_transmission > 0.5 || pbr.material.base_color.a < 0.9;
    if is_clear && pbr.material.perceptual_roughness < 0.4 { return under_beads(pbr, at, normal, footprint, instance_index); }
#endif
    return under_water_and_snow(pbr, at, normal, footprint);
#else
    return pbr;
#endif
}

// Puts Pluvia's fog, cloud and smoke in front of a blended surface's lit colour. Call it before
// `main_pass_post_lighting_processing`.
fn seen_through_weather(pbr: PbrInput, colour: vec4f) -> vec4f {
#ifdef PLUVIA_GLASS
#ifndef BLEND_MULTIPLY
    // What a transmissive surface shows has the media in front of it already.
    if weather::pluvia_has_air() && weather::pluvia_has(~0u) && pbr.material.specular_transmission == 0.0 {
        let scattering = weather::pluvia_scattering(weather::pluvia_air_point(pbr.world_position.xyz));
#ifdef BLEND_PREMULTIPLIED_ALPHA
        return vec4(scattering.transmittance * colour.rgb, colour.a);
#else
        return vec4(scattering.light + scattering.transmittance * colour.rgb, colour.a);
#endif
    }
#endif
#endif
    return colour;
}

// Turns a material and a position into its wet, snowy or icy version. After Lagarde, "Water drop" 3a and 3b, 2013.
//
//     #define PLUVIA_WET_SET 2
//     #define PLUVIA_WET_BINDING 0 // and the two after it
//     #include "include/wet.glsl"
//
//     material = pluvia_wet_material(material, position, geometric_normal, metres_per_pixel);
//
// Positions and directions are in scene space: metres from the origin that `World::wet_inputs` gives, with Y up.
// `pluvia_scene_point` and `pluvia_scene_direction` convert to scene space from the host's world.
//
// A shader that never meets snow or ice may define `PLUVIA_NO_SNOW`, which leaves their code out.
#ifndef PLUVIA_WET
#define PLUVIA_WET
#include "include/wet_bodies.glsl"
#include "include/wet_flow.glsl"
#include "include/wet_ripples.glsl"
#include "include/wet_snow.glsl"

// The relief of a material, in metres, when running water is measured against its height map.
const float PLUVIA_RELIEF = 0.008;

struct PluviaMaterial {
    vec3 albedo; // linear
    float roughness; // perceptual, as in glTF
    vec3 normal; // the shading normal
    float metallic;
    float porosity; // from 0 for glass to 1 for brick; see `pluvia_porosity`
    float height; // from 0 in a crack to 1 on top, which is also the value with no height map
};

// The water on a surface at one point.
struct PluviaWater {
    float soak; // from 0 to 1: absorbed water, which darkens the surface
    float film; // from 0 to 1: water on top, which makes it glossy
    float puddle; // from 0 to 1: how far standing water hides the surface
    float depth; // of that water, in metres
    float liquid; // the depth in metres of all the water, whether it stands or runs
    vec3 flow; // its velocity, in metres a second
    vec4 colour; // of standing water, and how murky it is; change it to give a material water of its own
    vec3 normal; // of the water, whether it stands or runs
    float roughness; // of that water
    float running; // from 0 to 1: how far a sheet or a rivulet hides the surface
    float foam; // from 0 to 1: how far foam hides the water
    float caustics; // multiplies the light on the puddle's bottom
    float exposure; // the fraction of the rain that reaches this point now
    PluviaSnow snow; // that lies over it all
};

vec3 pluvia_scene_point(vec3 world) {
    vec4 at = vec4(world, 1.0);
    return vec3(dot(pluvia_wet.scene_from_world[0], at), dot(pluvia_wet.scene_from_world[1], at), dot(pluvia_wet.scene_from_world[2], at));
}

vec3 pluvia_scene_direction(vec3 world) {
    return normalize(vec3(dot(pluvia_wet.scene_from_world[0].xyz, world), dot(pluvia_wet.scene_from_world[1].xyz, world), dot(pluvia_wet.scene_from_world[2].xyz, world)));
}

vec3 pluvia_world_direction(vec3 scene) {
    return normalize(pluvia_wet.scene_from_world[0].xyz * scene.x + pluvia_wet.scene_from_world[1].xyz * scene.y + pluvia_wet.scene_from_world[2].xyz * scene.z);
}

// Estimates porosity for a material that has none: rough dielectrics absorb the most.
float pluvia_porosity(float roughness, float metallic) {
    return clamp((roughness - 0.35) / 0.45, 0.0, 1.0) * (1.0 - metallic);
}

// Adds standing water. `head` is the water level above the top of the material's height map, in that map's units.
void pluvia_add_puddle(inout PluviaWater water, vec3 position, float head, float height, float footprint) {
    float depth = head + 1.0 - height;
    // Dampness extends past the puddle's edge. The edge softens with the pixel's footprint, to avoid aliasing.
    water.soak = max(water.soak, smoothstep(-0.5, -0.1, depth));
    water.film = max(water.film, smoothstep(-0.3, 0.0, depth));
    water.puddle = smoothstep(0.0, 0.18 + footprint, depth);
    if (depth <= 0.0) return;
    water.depth = pluvia_wet.puddle_depth * depth / (depth + 1.0);

    vec4 swell = pluvia_wet.waves[0], chop = pluvia_wet.waves[1];
    vec3 a = pluvia_pattern(1.0, position.xz * swell.z + swell.xy, footprint * swell.z).xyz;
    vec3 b = pluvia_pattern(pluvia_wet.second_wave_layer, (position.xz * chop.z + chop.xy).yx, footprint * chop.z).yxz;
    // Gusts cross the water in patches, and shift the weight from one wave layer to the other.
    float gust = pluvia_pattern(0.0, 0.125 * (position.xz + pluvia_wet.anchor.xz) + pluvia_wet.flow / 32.0, 0.02).x;
    float open = mix(0.25, 1.0, water.exposure), deep = smoothstep(0.0, 0.6, depth);
    vec2 slope = open * (swell.w * (1.3 - gust) * a.xy + chop.w * (0.3 + gust) * b.xy);
    // Rings too fine to see roughen the water instead.
    float resolved = clamp(1.4 - footprint / 0.02, 0.0, 1.0) * clamp(4.0 - 0.2 * distance(position, pluvia_wet.eye), 0.0, 1.0);
    if (resolved * pluvia_wet.ring_strength * water.exposure > 0.0) {
        slope += pluvia_wet.ring_strength * resolved * smoothstep(0.0, 0.3, water.exposure) * pluvia_ring_slope(position.xz);
    }
    slope += pluvia_wake_slope(position, footprint);
    water.normal = normalize(vec3(-slope.x * deep, 1.0, -slope.y * deep));
    water.roughness += 0.07 * (1.0 - resolved) * water.exposure * pluvia_wet.agitation;
    // Caustics: light focuses along the lines where the two layers' curvatures cancel.
    float focus = max(1.0 - abs(a.z + b.z), 0.0);
    focus = focus * focus * focus;
    if (pluvia_wet.caustic_frames > 0.0) focus = pluvia_caustic_map(position.xz + 0.5 * slope, footprint);
    water.caustics = 1.0 + pluvia_wet.caustics * deep * clamp(1.0 - footprint / 0.03, 0.0, 1.0) * (focus - 0.2);
}

// Adds rivulets: streams down a roof or a wall, which stay in place while pulses of water travel along them.
void pluvia_add_rivulets(inout PluviaWater water, vec3 position, vec3 normal, float flow, float stain, float footprint) {
    vec3 at = position + pluvia_wet.anchor, across = normalize(vec3(-normal.z, 0.0, normal.x));
    bool along_x = abs(across.x) > abs(across.z);
    float u = along_x ? at.x : at.z, sign_u = sign(along_x ? across.x : across.z);
    vec2 rivulet = pluvia_pattern(0.0, vec2(0.5 * u, 0.25 * at.y), 0.5 * footprint).zw;
    float swelling = pluvia_pattern(0.0, vec2(0.25 * u, 0.125 * (at.y + pluvia_wet.flow)), 0.25 * footprint).y;
    float strength = pluvia_wet.rivulets * rivulet.x;
    water.soak = max(water.soak, min(stain * strength * 1.5, 1.0));
    water.running = clamp(flow * strength * (0.5 + 1.2 * swelling), 0.0, 1.0);
    water.film = max(water.film, water.running);
    water.normal = normalize(normal - across * (0.5 * sign_u * rivulet.y) + cross(across, normal) * (0.4 * swelling - 0.2));
}

// Adds the current: threads where a thin sheet runs, and ripples that move with the water.
void pluvia_add_current(inout PluviaWater water, PluviaFlow flow, vec3 position, vec3 normal, float footprint) {
    float speed = length(flow.velocity), roughening = flow.certainty * (mix(0.12, 0.3, flow.ponded) * smoothstep(0.02, 0.3, speed) + 0.3 * flow.churn);
    if (roughening < 0.004 || flow.depth < 0.00005) return;
    // Surface tension gathers a sheet into threads, which widen and join as it deepens.
    float width = sqrt(flow.depth / 0.002), sheet = 1.0;
    if (width < 1.2 && water.puddle < 1.0) sheet = smoothstep(-0.1, 0.1, pluvia_threads(position.xz, flow.velocity, footprint) + 0.6 * width - 0.8);
    sheet *= flow.certainty * smoothstep(0.02, 0.08, speed + flow.churn) * step(0.0, flow.shore_depth);
    vec3 current = pluvia_current(position.xz, flow.velocity, footprint);
    vec2 slope = roughening * current.xy;
    vec3 surface = water.running + water.puddle > 0.0 ? water.normal : normal;
    water.normal = normalize(surface - vec3(slope.x, 0.0, slope.y));
    water.running = max(water.running, sheet);
    water.film = max(water.film, sheet);
    water.roughness += 0.5 * roughening * smoothstep(0.005, 0.03, footprint);
    // A stream that is deep and fast stirs up silt, and carries foam.
    float vigour = flow.certainty * max(smoothstep(0.0001, 0.0012, speed * flow.depth), flow.churn);
    water.colour.w = mix(water.colour.w, sqrt(sqrt(water.colour.w)), vigour);
    water.foam = 0.7 * vigour * current.z * max(water.puddle, flow.churn);
}

// Freezes standing water. Ice is still, and white where it has trapped air, which is most at its shallow edge.
void pluvia_add_ice(inout PluviaWater water, vec3 position, vec3 normal, float footprint) {
    vec2 at = position.xz + pluvia_wet.anchor.xz, warp = pluvia_pattern(1.0, 0.5 * at, 0.5 * footprint).xy;
    float ice = water.snow.ice, mottle = pluvia_pattern(0.0, at + 0.02 * warp, footprint).y;
    float bands = 0.5 + 0.5 * sin(2500.0 * water.depth + 6.0 * mottle) * clamp(1.0 - footprint / 0.02, 0.0, 1.0);
    float frost = mix(0.25, 1.0, mottle) * mix(0.5, 1.0, bands) * mix(1.0, 0.4, smoothstep(0.0, 0.015, water.depth));
    water.normal = normalize(mix(water.normal, normal - 0.012 * vec3(warp.x, 0.0, warp.y), ice));
    water.roughness = mix(water.roughness, 0.07, ice);
    water.caustics = mix(water.caustics, 1.0, ice);
    water.foam = mix(water.foam, frost * water.puddle, ice);
    water.flow *= 1.0 - ice;
}

PluviaWater pluvia_no_water(vec3 normal) {
    PluviaWater water;
    water.soak = water.film = water.puddle = water.depth = water.liquid = water.running = water.foam = water.exposure = 0.0;
    water.flow = vec3(0.0, 0.0, 0.0);
    water.colour = pluvia_wet.water_colour;
    water.normal = normal;
    water.roughness = pluvia_wet.water_roughness;
    water.caustics = 1.0;
    water.snow = pluvia_no_snow(normal);
    return water;
}

// Waves and rings for a pond or a harbour that the host draws. Its colour is left to the host's material.
PluviaWater pluvia_open_water(vec3 position, float footprint) {
    PluviaWater water = pluvia_no_water(vec3(0.0, 1.0, 0.0));
    water.exposure = 1.0;
    pluvia_add_puddle(water, position, 100.0, 1.0, footprint);
    water.soak = water.depth = 0.0;
    water.caustics = 1.0;
    return water;
}

// `pluvia_water`, for a material that holds water of its own. `level` is the height in its relief, from 0 to 1, up to
// which it is flooded wherever it is level, whatever the weather.
PluviaWater pluvia_water_to_level(vec3 position, vec3 normal, float porosity, float height, float footprint, float level) {
    PluviaWater water = pluvia_no_water(normal);
    PluviaCover cover = pluvia_cover(position, normal);
#ifndef PLUVIA_NO_SNOW
    if (pluvia_wet.is_wintry != 0u) water.snow = pluvia_snow(position, normal, cover, height, footprint);
    // Ground is wet beside snow that thaws, and where a heater melts what lands.
    cover.wetness.xy = max(cover.wetness.xy, vec2(0.8, 1.0) * max(water.snow.slush * smoothstep(0.0, 0.004, water.snow.depth), water.snow.warmth * cover.exposure));
#endif
    PluviaFlow flow = pluvia_no_flow();
    if (cover.outdoors > 0.5) flow = pluvia_flow(position, normal);
    float wetted = flow.certainty * smoothstep(0.00002, 0.0002, flow.depth);
    cover.wetness.xy = max(cover.wetness.xy, vec2(wetted, max(wetted, flow.certainty * flow.dampness)));
    water.exposure = cover.exposure;
    float fill = pluvia_wet.manual_level < 0.0 ? cover.wetness.z : pluvia_wet.manual_level * smoothstep(0.3, 0.9, cover.exposure);
    if (max(max(cover.wetness.x, cover.wetness.y), max(fill, level)) < 0.002) return water;

    // On a wall the blotches are stretched into vertical streaks.
    vec3 at = position + pluvia_wet.anchor;
    vec2 uv = normal.y > 0.5 ? at.xz : vec2(abs(normal.x) > abs(normal.z) ? at.z : at.x, 0.125 * at.y);
    float blotch = pluvia_pattern(0.0, 0.25 * uv, 0.25 * footprint).y, low_ground = 0.5;
    if (normal.y > 0.5) low_ground = pluvia_pattern(0.0, position.xz * pluvia_wet.puddle_pattern.z + pluvia_wet.puddle_pattern.xy, footprint * pluvia_wet.puddle_pattern.z).x;
    // High ground and the peaks of the height map wet last and dry first. A porous material needs more water to form a
    // film.
    float delay = mix(0.5, 0.5 * (blotch + 1.0 - low_ground), pluvia_wet.raggedness) * mix(0.5, 1.0, height);
    water.soak = smoothstep(0.02 + 0.45 * delay, 0.55 + 0.45 * delay, cover.wetness.y + 0.15 * cover.wetness.x);
    water.film = smoothstep(0.3 * delay, mix(0.45, 0.75, porosity) + 0.3 * delay, cover.wetness.x);

    // The generated puddles give way to real ones wherever the solver can say.
    float head = -2.0, flatness = smoothstep(0.0, 0.3, (normal.y - pluvia_wet.steepest_puddle) / (1.0 - pluvia_wet.steepest_puddle));
    if (flatness > 0.0 && pluvia_wet.puddle_coverage > 0.0) {
        float lowness = low_ground + 0.1 * (blotch - 0.5) + pluvia_wet.hollows * cover.hollow * smoothstep(0.0, 0.5, fill);
        head = mix(head, 5.0 * (lowness - 1.0 + pluvia_wet.puddle_coverage * fill) - 2.0 * (1.0 - smoothstep(0.0, 0.08, fill)), flatness);
    }
    float real = pluvia_wet.manual_level < 0.0 ? flow.certainty : 0.0, generated_depth = max(head + 1.0 - height, 0.0);
    float can_stand = max(flatness, flow.ponded) * smoothstep(0.0, 0.0005, flow.depth);
    head = mix(head, mix(-2.0, flow.shore_depth / PLUVIA_RELIEF - 0.35 + 0.2 * (blotch - 0.5), can_stand), real);
    if (level > 0.0) head = max(head, mix(-2.0, 1.2 * level - 1.0, flatness));
    if (head > -2.0) pluvia_add_puddle(water, position, head, height, footprint);
    water.liquid = mix(pluvia_wet.puddle_depth * generated_depth / (generated_depth + 1.0), flow.depth, real);
    if (water.depth > 0.0 && level == 0.0) water.depth = mix(water.depth, max(flow.shore_depth, 0.0), real);
    water.liquid = max(water.liquid, level > 0.0 ? water.depth : 0.0);
    if (flow.certainty > 0.0) water.flow = flow.certainty * vec3(flow.velocity.x, -dot(flow.velocity, normal.xz) / normal.y, flow.velocity.y);

    if (normal.y < min(0.985, pluvia_wet.steepest_puddle) && normal.y > -0.3 && pluvia_wet.rivulets > 0.0 && water.puddle == 0.0) {
        // A rivulet collects the rain from an area far larger than itself, so light rain is enough to fill it.
        vec2 gathered = 8.0 * cover.wetness.wy / (1.0 + 7.0 * cover.wetness.wy);
        gathered.x = mix(gathered.x, smoothstep(0.0, 0.0003, flow.depth), flow.certainty);
        pluvia_add_rivulets(water, position, normal, gathered.x * (1.0 - smoothstep(0.95, 0.985, normal.y)), gathered.y * gathered.y, footprint);
    }
    pluvia_add_current(water, flow, position, normal, footprint);
    if (water.snow.ice * water.puddle > 0.0) pluvia_add_ice(water, position, normal, footprint);
    // Standing water soaks up the slush that is in it.
    water.snow.cover *= 1.0 - water.puddle * water.snow.slush * (1.0 - smoothstep(1.0, 4.0, water.snow.depth / (water.depth + 0.004)));
    return water;
}

// The water on a surface. `normal` is that of its geometry, and `footprint` the metres that a pixel spans there.
PluviaWater pluvia_water(vec3 position, vec3 normal, float porosity, float height, float footprint) {
    return pluvia_water_to_level(position, normal, porosity, height, footprint, 0.0);
}

// The refraction offset of what lies under the water, in metres. Sample the material's textures at the offset position.
vec3 pluvia_refraction(PluviaWater water) {
    return vec3(-water.normal.x, 0.0, -water.normal.z) * (pluvia_wet.refraction * water.depth);
}

// Lays snow on a material. Light passes into snow, so its bumps are shaded softly and its hollows are blue.
PluviaMaterial pluvia_snowy_material(PluviaMaterial material, PluviaSnow snow) {
    float glint = snow.glint * step(0.9, snow.cover);
    vec3 albedo = pluvia_wet.snow_colour * mix(vec3(1.0, 1.0, 1.0), vec3(0.45, 0.55, 0.7), snow.hollow * (1.0 - glint));
    // Slush is grey, since water fills the gaps between its grains and lets the ground show.
    albedo = mix(albedo, 0.3 * albedo + 0.5 * material.albedo, 0.85 * snow.sodden);
    material.albedo = mix(material.albedo, albedo, snow.cover);
    material.roughness = mix(material.roughness, mix(mix(0.75, 0.2, snow.sodden), 0.2, glint), snow.cover);
    material.metallic *= 1.0 - snow.cover;
    material.normal = normalize(mix(material.normal, mix(snow.normal, snow.facet, glint), snow.cover * smoothstep(0.0, 0.02, snow.depth + glint)));
    return material;
}

// Applies `water`, and any snow over it, to a material. `normal` is the geometric normal.
PluviaMaterial pluvia_wet_material_under(PluviaMaterial material, PluviaWater water, vec3 normal) {
    // Light that enters wet pores scatters forward and is absorbed more often, so colours deepen as they darken.
    float darkening = pluvia_wet.darkening * water.soak * mix(0.15, 1.0, material.porosity) * (1.0 - material.metallic);
    material.albedo *= mix(vec3(1.0, 1.0, 1.0), 0.15 + 0.5 * material.albedo, darkening);
    float turbidity = water.colour.w * water.puddle * (1.0 - exp(-100.0 * water.depth));
    material.albedo = mix(material.albedo * mix(1.0, 0.75 * water.caustics, water.puddle), water.colour.rgb, turbidity);

    float filmed = min(material.roughness, pluvia_wet.film_roughness + 0.12 * material.porosity * material.roughness);
    material.roughness = mix(material.roughness * (1.0 - 0.2 * water.soak), filmed, water.film);
    float hidden = max(water.puddle, 0.8 * water.running);
    material.roughness = mix(material.roughness, water.roughness, hidden);
    material.metallic *= 1.0 - water.puddle;
    material.albedo = mix(material.albedo, vec3(0.6, 0.6, 0.6), water.foam);
    material.roughness = mix(material.roughness, 0.4, water.foam);
    // A shallow stream stands in waves over the bumps of its bed.
    vec3 surface = water.normal + 0.35 * water.running * (material.normal - normal);
    material.normal = normalize(mix(mix(material.normal, normal, 0.25 * water.film), surface, hidden));
    if (water.snow.cover > 0.0) material = pluvia_snowy_material(material, water.snow);
    return material;
}

// Finds the water at a position and applies it to the material, without refraction. `normal` is the geometric normal,
// and `footprint` the metres that a pixel spans there.
PluviaMaterial pluvia_wet_material(PluviaMaterial material, vec3 position, vec3 normal, float footprint) {
    return pluvia_wet_material_under(material, pluvia_water(position, normal, material.porosity, material.height, footprint), normal);
}

#endif

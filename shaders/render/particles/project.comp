#version 460
#extension GL_EXT_control_flow_attributes : require
// The first pass of the particle rasteriser: lights each visible particle, projects it to a sprite, and counts it in
// the screen tiles that it touches.
#include "frame/random.glsl"
#include "frame/work.glsl"
#include "include/air.glsl"
#include "render/particles/crown.glsl"
#include "render/particles/grain.glsl"
#include "render/particles/light.glsl"
#include "render/particles/picture.glsl"
#include "render/particles/sprite.glsl"

/// One sample of a species' colour and size over its life.
struct CurvePoint {
    vec4 colour;
    float size;
};

layout(local_size_x = WORK_GROUP) in;
layout(binding = 1) readonly buffer Living { Work living[]; };
layout(binding = 2) readonly buffer Curves { CurvePoint curves[]; };
layout(binding = 3) writeonly buffer Sprites { Sprite sprites[]; };
layout(binding = 4) buffer Counts { SpriteCounts counts; };
layout(binding = 5) buffer ListLengths { uint list_lengths[]; };
// Each sprite's first and last tile. Recomputing them in `scatter.comp` could round differently, and overrun a list.
layout(binding = 6) writeonly buffer Footprints { uvec2 footprints[]; };
layout(binding = 7) uniform sampler2D depth;
layout(binding = 8) readonly buffer Pool { Particle particles[]; } pools[SPECIES_COUNT];
layout(push_constant) uniform Constants { uint shows_drops; };

// Uniform across a workgroup.
uint species;
// See `scattered_light`.
float whiteness = 0.0;

// A simulated drop stands for hundreds of real ones, so it is drawn this much wider and denser.
const float DROP_WIDENING = 2.5, DROP_DENSITY = 14.0, DROPLET_DENSITY = 3.0, ICE_DENSITY = 2.0;
// Water is clear: even at rest, a drop has no more optical depth than this. Ice has the second.
const float DENSEST = 0.7, DENSEST_ICE = 2.2;
// A flake is drawn this much wider than it is from the second of these many metres, and its true size up to the first.
const float FLAKE_WIDENING = 1.7;
const vec2 WIDENED_FROM = vec2(0.5, 8.0);
// The eye follows flakes and stones, so they are blurred for only this share of the shutter's time.
const float ICE_SHUTTER = 0.5;
// A flake or a stone has a shape from this many pixels wide.
const float SHAPED_WIDTH = 2.5;
// The built-in droplet fills this fraction of a splash's or a stylised drop's size.
const float DROPLET_FILL = 0.2;
// Particles fade in between these distances, in metres, since they would fill the picture.
const vec2 NEAR_FADE = vec2(0.08, 0.2);
// A streak is easy to see from this many pixels wide.
const float VISIBLE_WIDTH = 0.8;
// A drop of 2 mm oscillates this many times a second (Rayleigh 1879), and smaller ones faster.
const float OSCILLATION = 121.0;
// Its highlights are drawn if they are at least this many pixels apart.
const float LEAST_CYCLE = 6.0;
// Puffs fade out between these fractions of the image's height, where they would cost most and show least.
const vec2 LARGE_FADE = vec2(0.06, 0.16);
// Drops fade out over this outer fraction of the rain box.
const float EDGE_FADE = 0.15;

float pixels_per_metre(float distance) {
    return abs(picture.lens.focal.y) / lens_w(picture.lens, distance);
}

// How far a view-space point lies behind the depth buffer. Interpolating depth makes this exact on a plane.
float depth_behind(vec3 view) {
    vec2 texel = pixel_of(picture.lens, view) + picture.jitter - 0.5, first = clamp(floor(texel), vec2(0.0), max(picture.lens.size - 2.0, 0.0));
    // Past the image's edge, extrapolate.
    vec2 t = texel - first;
    vec4 corners = textureGather(depth, (first + 1.0) / picture.lens.size);
    float there = mix(corners.w + (corners.z - corners.w) * t.x, corners.x + (corners.y - corners.x) * t.x, t.y);
    return view.z - distance_from_depth(picture.lens, clamp(there, 0.0, 1.0));
}

// The nearest place to a pixel position at which the depth buffer need not be extrapolated.
vec2 clamp_to_depth(vec2 pixel) {
    vec2 inset = 0.5 + abs(picture.jitter);
    return clamp(pixel, inset, picture.lens.size - inset);
}

// Whether a streak is occluded at its head. Extrapolated depth could see round a room's corner, so a streak that leaves
// the image is also tested where it does, and one that is never in the image counts as occluded. `from` and `to`
// are the pixel positions of its tail and its head.
bool ends_occluded(vec3 tail, vec3 head, vec2 from, vec2 to) {
    if (depth_behind(head) > 0.0) return true;
    vec2 outside = abs(to - clamp_to_depth(to));
    if (outside == vec2(0.0)) return false;
    vec2 shares = min(outside / max(abs(to - from), 1e-6), 1.0);
    float clipped = max(shares.x, shares.y), weight = clipped * lens_w(picture.lens, head.z);
    vec2 edge = mix(to, from, clipped);
    if (distance(edge, clamp_to_depth(edge)) > 0.01) return true;
    return depth_behind(mix(head, tail, weight / (weight + (1.0 - clipped) * lens_w(picture.lens, tail.z)))) > 0.0;
}

// A sprite is wider than its particle, and could show through a thin wall in front of the particle. So it is drawn only
// while its centre is visible, and fades towards the image's edge, beyond which there is no depth to test. Outside the
// centres of the outermost pixels, extrapolated depth could see round a room's corner.
float centre_visibility(vec3 centre, float radius) {
    vec2 pixel = pixel_of(picture.lens, centre), inset = min(pixel, picture.lens.size - pixel);
    if (pixel != clamp_to_depth(pixel) || depth_behind(centre) > 0.0) return 0.0;
    return min(min(inset.x, inset.y) / (0.5 * radius + 1e-6), 1.0);
}

// A motion-blurred droplet, stretched back to where it was one shutter time ago. Its total light is conserved.
bool make_streak(Particle particle, vec3 head, float width, float density, inout Quad quad) {
    Look look = picture.looks[species];
    // A drip starts from rest, so it has come half as far as its present speed suggests.
    float shutter = min(picture.shutter * look.scale.x * (whiteness > 0.0 ? ICE_SHUTTER : 1.0), (species == DROPS ? 0.5 : 1.0) * age_of(particle));
    vec3 tail = head - map_vector(picture.lens.view_from_scene, (particle.velocity - picture.camera_velocity) * shutter);
    if (tail.z <= picture.lens.near) return false;
    vec2 from = pixel_of(picture.lens, tail), to = pixel_of(picture.lens, head);
    if (species != DROPS) {
        quad.colour.a *= centre_visibility(head, 1.0);
    } else if (ends_occluded(tail, head, from, to)) {
        // A drop whose head has just been occluded still shows its tail, unless that may be smeared through a wall. So
        // the tail must be its own length clear of what is behind it, and visible without the camera's motion too.
        vec3 earlier = head - map_vector(picture.lens.view_from_scene, particle.velocity * shutter);
        if (earlier.z <= picture.lens.near || depth_behind(tail) > -distance(head, tail) || centre_visibility(earlier, 0.0) == 0.0) return false;
    }
    float thickness = width * look.scale.y * pixels_per_metre(head.z), travel = distance(from, to);
    vec2 along = travel > 1e-3 ? (to - from) / travel : vec2(0.0, 1.0);
    // A tent filter of radius one pixel has the same sum at any offset, so a thin streak does not shimmer.
    vec2 radii = max(vec2(0.5 * travel, 0.0) + 0.75 * thickness, 1.0);
    if (head.z < picture.focus && picture.lens.perspective > 0.0) {
        float sharp = min(picture.focus, head.z - min(depth_behind(head), 0.0));
        float confusion = 0.5 * picture.aperture * abs(picture.lens.focal.y) * (1.0 / head.z - 1.0 / sharp);
        radii = sqrt(radii * radii + confusion * confusion);
    }
    if (species == DROPS && picture.stylised == 0 && look.textured == 0 && whiteness == 0.0) {
        float cycles = min(OSCILLATION * pow(0.5 * millimetres_of(size_of(particle)), -1.5) * shutter, 15.0);
        uint strength = uint(15.0 * picture.highlights * smoothstep(1.0, 2.0, travel / (max(cycles, 0.5) * max(LEAST_CYCLE, radii.y))));
        if (strength > 0) quad.detail = (uint(4.0 * cycles) | hash4(0, particle.id, particle.age_and_size).x % 64 << 6 | strength << 12) << 16;
    }
    quad.centre = 0.5 * (from + to);
    quad.axes = mat2(along * radii.x, vec2(-along.y, along.x) * radii.y);
    quad.distance = 0.5 * (head.z + tail.z);
    quad.slope = vec2(0.5 * (head.z - tail.z), 0.0);
    quad.colour.a *= min(density * thickness * thickness / (radii.x * radii.y), (whiteness > 0.0 ? DENSEST_ICE : DENSEST) * thickness / radii.y);
    return true;
}

// Gives a flake or a hailstone, which is a streak so far, its shape if it is wide and sharp enough to show one. A flake
// tumbles, and glints as a face turns to the light.
void shape_grain(Particle particle, bool is_flake, float pixels, inout Quad quad) {
    vec4 chances = random4(2, particle.id, 0);
    float age = age_of(particle), tilt = (2.0 + 4.0 * chances.x) * age + TAU * chances.y, facing = abs(cos(tilt));
    if (is_flake) whiteness += 5.0 * step(chances.w, 0.3) * pow(facing, 60.0);
    if (pixels < SHAPED_WIDTH || picture.looks[species].textured != 0) return;
    vec2 radii = vec2(length(quad.axes[0]), length(quad.axes[1]));
    float softness = 2.0 * (1.0 - 0.75 * pixels / radii.x);
    uint pattern = !is_flake ? BALL : chances.z < 0.25 && size_of(particle) < 0.35 ? CRYSTAL : CLUMP + uint(250.0 * chances.z);
    quad.detail = grain_detail(pattern, softness) << 16;
    if (softness >= 1.0) return;
    float turn = is_flake ? (chances.w - 0.5) * 5.0 * age + TAU * chances.z : 0.0;
    quad.axes = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * mat2(radii.y, 0.0, 0.0, radii.y * (is_flake ? mix(0.5, 1.0, facing) : 1.0));
    quad.slope.x = 0.0;
}

bool make_puff(vec3 centre, float size, inout Quad quad) {
    float radius = 0.5 * size * pixels_per_metre(centre.z), drawn = max(radius, 1.5);
    quad.colour.a *= centre_visibility(centre, radius);
    quad.axes = mat2(drawn);
    quad.colour.a *= radius * radius / (drawn * drawn) * (1.0 - smoothstep(LARGE_FADE.x, LARGE_FADE.y, 2.0 * radius / picture.lens.size.y));
    return true;
}

bool make_ring(vec3 centre, vec3 normal, vec3 sight, float size, inout Quad quad) {
    vec3 across = direction_or(cross(normal, sight), frame_around(normal)[0]);
    vec3 tangents[2] = {across, cross(across, normal)};
    for (int i = 0; i < 2; i++) {
        vec3 radius = map_vector(picture.lens.view_from_scene, 0.5 * size * tangents[i]);
        if (centre.z - abs(radius.z) <= picture.lens.near) return false;
        vec2 axis = 0.5 * (pixel_of(picture.lens, centre + radius) - pixel_of(picture.lens, centre - radius));
        float pixels = length(axis);
        if (pixels < 1e-3) return false;
        quad.axes[i] = axis * max(1.0, 1.0 / pixels);
        quad.slope[i] = radius.z;
        quad.colour.a *= min(pixels, 1.0);
    }
    // A ring lies on the water, which may be in the depth buffer too, so bias it towards the eye.
    float bias = 0.02 + 0.01 * centre.z;
    quad.distance -= bias;
    quad.colour.a *= centre_visibility(centre + map_vector(picture.lens.view_from_scene, UP * min(bias, RING_CLEARANCE)), length(quad.axes[1]));
    return true;
}

// A crown's sprite stands along its surface's normal, as that looks in the picture.
bool make_crown(Particle crown, vec3 foot, vec3 sight, float size, float life, inout Quad quad) {
    vec3 normal = map_vector(picture.lens.view_from_scene, crown.velocity), lifted = foot + 0.1 * size * normal;
    float radius = 0.5 * size * pixels_per_metre(foot.z), drawn = max(radius, 2.0);
    vec2 upward = direction_or(vec3(pixel_of(picture.lens, lifted) - quad.centre, 0.0), vec3(0.0, -1.0, 0.0)).xy * drawn;
    quad.centre += CROWN_FOOT * upward;
    quad.axes = mat2(upward, vec2(-upward.y, upward.x));
    // Its near side must not sink into the surface that it stands on.
    quad.distance -= 0.5 * size;
    quad.colour.a *= centre_visibility(lifted, radius) * radius * radius / (drawn * drawn);
    quad.detail = crown_detail(crown, clamp(life, 0.0, 1.0), min(abs(dot(crown.velocity, sight)), 1.0));
    return dot(crown.velocity, sight) < 0.2;
}

bool make_quad(Particle particle, vec3 view, out Quad quad) {
    Look look = picture.looks[species];
    vec3 in_box = box_vector(picture.bounds, particle.position - picture.bounds.centre) / picture.bounds.half_size;
    float lifetime = lifetime_of(particle, look.lifetimes);
    float life = lifetime > 0.0 ? age_of(particle) / lifetime : 0.5 - 0.5 * in_box.y;
    float entry = clamp(life, 0.0, 0.9999) * (CURVE_STEPS - 1);
    CurvePoint before = curves[species * CURVE_STEPS + uint(entry)], after = curves[species * CURVE_STEPS + uint(entry) + 1];
    float size = mix(look.sizes.x, look.sizes.y, size_of(particle)) * mix(before.size, after.size, fract(entry));

    vec3 sight = line_of_sight(picture.lens, view);
    vec4 colour = (species == DROPS && kind_of(particle.id) != RAINDROP ? picture.ice_tint : look.tint) * mix(before.colour, after.colour, fract(entry));
    if (picture.lens.perspective > 0.0) colour.a *= smoothstep(NEAR_FADE.x, NEAR_FADE.y, view.z);
    quad = Quad(pixel_of(picture.lens, view), mat2(1.0), view.z, vec2(0.0), colour, species, 0);

    if (look.shape == RING) return make_ring(view, particle.velocity, sight, size, quad);
    if (look.shape == PUFF) return make_puff(view, size, quad);
    if (look.shape == CROWN) return make_crown(particle, view, sight, size, life, quad);
    if (species == DROPS) quad.colour.a *= clamp((1.0 - largest(abs(in_box))) / EDGE_FADE, 0.0, 1.0);
    bool physical = species == DROPS && picture.stylised == 0;
    uint kind = species == DROPS ? kind_of(particle.id) : look.shape == STONE ? HAILSTONE : RAINDROP;
    float width = physical ? size * 0.001 * width_of(kind, size_of(particle)) : size * (look.textured != 0 || kind != RAINDROP ? 1.0 : DROPLET_FILL);
    if (kind == FLAKE) width *= picture.flake_scale * (physical ? mix(1.0, FLAKE_WIDENING, smoothstep(WIDENED_FROM.x, WIDENED_FROM.y, view.z)) : 1.0);
    if (kind == RAINDROP && physical) width *= DROP_WIDENING;
    if (look.shape == STONE) view += map_vector(picture.lens.view_from_scene, (0.5 * UP - 0.3 * sight) * width);
    whiteness = float(kind != RAINDROP);
    if (species == DROPS && particle.id >= (DRIP_ID | STREAM_ID)) {
        // The drops of a stream overlap many times. It is as clear as one of them, with a glint here and there.
        float glint = random4(0, particle.id, particle.age_and_size >> 19).x;
        quad.colour *= glint > 0.8 ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(vec3(0.15 + 0.6 * glint), 0.14);
        width *= glint > 0.8 ? 0.22 : 1.4;
    }
    // A streak is widened only as far as it must be to show. A drop keeps its light, and a droplet most of its clearness.
    float slimming = look.textured != 0 || kind != RAINDROP ? 1.0 : clamp(VISIBLE_WIDTH / (width * pixels_per_metre(view.z)), look.near_scale, 1.0);
    float density = kind != RAINDROP ? ICE_DENSITY : species == DROPS ? DROP_DENSITY / (slimming * slimming) : DROPLET_DENSITY * inversesqrt(slimming);
    if (!make_streak(particle, view, width * slimming, density, quad)) return false;
    if (kind != RAINDROP) shape_grain(particle, kind == FLAKE, width * pixels_per_metre(view.z), quad);
    return true;
}

// Loads this thread's particle. Each species starts a new workgroup. Drops come last, since they are the quickest to
// shade.
bool take_particle(out Particle particle) {
    uint group = group_index();
    for (species = SPECIES_COUNT - 1; species > DROPS; species--) {
        uint groups = (living[species].count + WORK_GROUP - 1) / WORK_GROUP;
        if (group < groups) break;
        group -= groups;
    }
    uint index = group * WORK_GROUP + gl_LocalInvocationIndex;
    if (index >= living[species].count || species == DROPS && shows_drops == 0) return false;
    // Indexing an array of blocks by a variable needs a device feature.
    [[unroll]] for (uint row = 0; row < SPECIES_COUNT; row++) {
        if (row == species) particle = pools[row].particles[index];
    }
    return true;
}

void main() {
    Particle particle;
    if (!take_particle(particle)) return;
    if (dot(pluvia_air.clip_plane, vec4(particle.position, 1.0)) < 0.0) return;
    vec3 view = map_point(picture.lens.view_from_scene, particle.position);
    // Most particles are far outside the frustum, so cull them before any shading.
    float reach = 0.5 * picture.looks[species].sizes.y * float(species != DROPS) + length(particle.velocity - picture.camera_velocity) * picture.shutter * picture.looks[species].scale.x + 0.1;
    vec2 off_centre = abs(pixel_of(picture.lens, view) - 0.5 * picture.lens.size) - 0.5 * picture.lens.size;
    if (view.z <= picture.lens.near || max(off_centre.x, off_centre.y) > 2.0 * reach * pixels_per_metre(view.z) + 2.0) return;

    Quad quad;
    if (!make_quad(particle, view, quad) || !(quad.colour.a > 1e-4)) return;
    if (picture.looks[species].textured != 0) {
        float angle = mix(picture.looks[species].angles.x, picture.looks[species].angles.y, random4(1, particle.id, species).x);
        mat2 turn = mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
        quad.axes = quad.axes * turn;
        quad.slope = quad.slope * turn;
    }
    // Half floats end at 65,504.
    if (length(quad.axes[0]) + length(quad.axes[1]) > 16384.0) return;
    vec3 sight = line_of_sight(picture.lens, view);
    bool is_ring = picture.looks[species].shape == RING;
    vec3 light = is_ring ? ring_light(particle.position, sight, particle.velocity) : scattered_light(particle.position, sight, picture.looks[species].smoothness, whiteness);
    if (picture.looks[species].shape == CROWN) quad.detail |= crown_contrast(light, daylight.ground);
    quad.colour.rgb *= light / daylight.unit;
    if (pluvia_air.parts != 0) {
        // With the scattering in front of it applied here, the sprite can be blended over the finished image and still
        // appear behind nearer fog, cloud and smoke.
        vec3 seen = pluvia_project(particle.position);
        PluviaRay ray = pluvia_ray_at(seen.xy);
        PluviaScattering scattering = pluvia_dry_scattering(ray, seen.z * ray.stretch);
        quad.colour.rgb = scattering.light / daylight.unit + scattering.transmittance * quad.colour.rgb;
    }
    quad.colour = min(quad.colour, 16384.0);
    Sprite sprite = pack_quad(quad);
    vec4 bounds = floor(pixel_bounds(unpack_sprite(sprite)) / SCREEN_TILE);
    ivec4 under = ivec4(max(bounds.xy, 0.0), min(bounds.zw, vec2(picture.tiles) - 1.0));
    if (any(greaterThan(under.xy, under.zw))) return;

    uint slot = atomicAdd(counts.sprites, 1);
    if (slot >= picture.sprite_capacity) return;
    sprites[slot] = sprite;
    footprints[slot] = uvec2(under.xy | under.zw << 16);
    bool is_crown = picture.looks[sprite.distance_and_species & species_bits()].shape == CROWN;
    for (int y = under.y; y <= under.w; y++) {
        for (int x = under.x; x <= under.z; x++) {
            atomicAdd(list_lengths[counter_of(x, y, picture.tiles)], 1);
            if (is_crown) atomicOr(list_lengths[counter_of(x, y, picture.tiles) + HAS_CROWN], 1);
        }
    }
}

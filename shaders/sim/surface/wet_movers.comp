#version 460
// Updates the wetness and the snow that each body (a moving source) stores for its own outside. A thread takes one texel of one face
// of the body's box: see `pluvia_body_cover`.
#include "include/wet_bodies.glsl"
#include "sim/snow/scour.glsl"
#include "sim/surface/shower.glsl"

/// One body's inputs for a step.
struct Mover {
    vec4 scene_from_box[3];
    vec4 scene_from_old_box[3]; // where it was as the step began
    uint source;
    uint body;
    uint is_new;
    uint deforms;
};

layout(local_size_x = PLUVIA_BODY_SIDE, local_size_y = PLUVIA_BODY_SIDE) in;
layout(binding = 0) readonly buffer Movers { Mover movers[]; };
// They are copied into the state afterwards, so that this pass can run beside those that draw the cover map.
layout(binding = 1) writeonly buffer Bodies { uvec4 bodies[]; };
layout(push_constant) uniform Constants {
    vec2 kept; // the fractions of film and soak that remain after the step
    vec2 gained; // the film and soak that open level ground gains in the step, for each mm/h
    uint has_history;
    float seconds;
    float drifting; // as in `SnowTick`
    uint restarts_snow;
};

// The depth of a texel whose ray misses the body.
const float UNSEEN = -1e9;
// A face that drives into the rain meets it this many metres ahead, clear of a brow that would shelter it at rest.
const float AHEAD = 0.3;

// Metres a second at which flakes fall, and the share of those that hit a wall which stick to it.
const float FLAKE_SPEED = 1.0, STICKING = 0.01;
// The most snow on a deforming source, in millimetres of water.
const float DUSTING = 0.4;

// A texel's snow after the step. The wind takes it once the body moves fast through the air.
float snow_after(float snow, float exposure, Hit hit, vec3 velocity) {
    vec2 rates = pluvia_snow_rates(hit.position), air = pluvia_wet.wind.xz - velocity.xz;
    float caught = exposure * (pluvia_snow_kept(hit.normal) + STICKING * max(-dot(hit.normal.xz, air), 0.0) / FLAKE_SPEED);
    float scour = drifting * max(scour_rate(length(air), length(air) / max(length(pluvia_wet.wind.xz), DRIFTING_WIND)) - scour_rate(length(pluvia_wet.wind.xz), 1.0), 0.0);
    return max(snow * exp(-scour * pluvia_wet.snow_hours) + (caught * rates.x - rates.y) * pluvia_wet.snow_hours, 0.0);
}

vec3 in_box(uint axis, float depth) {
    vec3 point = vec3(depth, (vec2(gl_LocalInvocationID.xy) + 0.5) / PLUVIA_BODY_SIDE);
    return axis == 0 ? point : axis == 1 ? point.zxy : point.yzx;
}

void main() {
    Mover mover = movers[gl_WorkGroupID.x];
    uint face = gl_WorkGroupID.y, axis = face / 2, entry = pluvia_body_entry(mover.body, face, gl_LocalInvocationID.xy);
    uint written = entry - pluvia_body_entry(0, 0, uvec2(0));
    float start = face % 2;
    vec3 from = map_point(mover.scene_from_box, in_box(axis, start)), to = map_point(mover.scene_from_box, in_box(axis, 1.0 - start));
    Hit hit = nearest_hit(traverse_source(mover.source, from, to, 0.0), false);
    bool is_seen = hit.source != NO_SOURCE;
    if (!is_seen && mover.deforms == 0) {
        bodies[written] = floatBitsToUint(vec4(UNSEEN, 0.0, 0.0, 0.0));
        return;
    }
    // A limb may swing into this texel at any step, so it is kept as wet as one would be that was there.
    if (!is_seen) hit = Hit(0.5, 0.5 * (from + to), normalize(from - to), NO_SOURCE);
    float depth = mix(start, 1.0 - start, hit.along);
    vec3 velocity = (mix(from, to, hit.along) - map_point(mover.scene_from_old_box, in_box(axis, depth))) / max(seconds, 1e-4);
    float frontal = seconds > 0.0 ? clamp(dot(hit.normal.xz, velocity.xz) / FALL_SPEED, 0.0, 10.0) : 0.0;
    vec3 air = hit.position + hit.normal * RAY_LIFT, ahead = air + AHEAD * normalize(vec3(velocity.x, FALL_SPEED, velocity.z));
    if (frontal > 0.05 && !is_blocked(air, ahead)) air = ahead;
    float exposure = float(rain_reaches(air, median_slant()));
    vec2 share = exposure * (pluvia_catch_factors(hit.normal).xy + frontal * vec2(0.6, 1.0)), loads = share * pluvia_open_loads(hit.position).xy;
    float snow = exposure * (pluvia_open_snow(hit.position).x * pluvia_snow_kept(hit.normal) + pluvia_plaster(hit.normal));
    if (mover.is_new == 0) {
        if (restarts_snow == 0) snow = snow_after(pluvia_body_snow(uintBitsToFloat(pluvia_state[entry].w)), exposure, hit, velocity);
        loads = uintBitsToFloat(pluvia_state[entry].yz) * kept + share * gained * pluvia_rain_at(hit.position).x;
    } else if (has_history != 0) {
        PluviaCover cover = pluvia_mapped_cover(map_point(mover.scene_from_old_box, in_box(axis, depth)), hit.normal);
        loads = cover.wetness.xy / (1.0 - cover.wetness.xy);
        snow = cover.snow;
    }
    if ((sources[mover.source].flags & SOURCE_STAYS_DRY) != 0) loads = vec2(snow = 0.0);
    // A figure shakes off all but a dusting.
    snow = pluvia_wet.is_wintry == 0 ? 0.0 : min(snow, mover.deforms != 0 ? DUSTING : snow);
    bodies[written] = floatBitsToUint(vec4(is_seen ? depth : UNSEEN, loads, exposure > 0.0 ? 1.0 + snow : -snow));
}

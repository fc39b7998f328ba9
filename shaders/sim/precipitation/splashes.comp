#version 460
// Spawns and moves splashes: droplets that bounce off an impact, land, and slide until they stop or fall off an edge.
// Each substep collides with the distance field. The whole move is then traced against triangles, so that no droplet
// tunnels through a thin roof.
#include "sim/precipitation/air.glsl"
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/depth.glsl"
#include "sim/precipitation/offspring.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(push_constant) uniform Constants {
    vec3 gravity;
    float lifetime;
    vec2 speeds;
    vec2 lifts; // metres added to the height of the spawn, on a solid and on water
    float spread; // radians
    float drag;
    float slipperiness; // the speed kept in each sixtieth of a second of sliding
    float max_slide_speed;
    float contact_offset;
    float friction;
    float bounce;
    float roughness;
    float lifetime_loss;
    float depth_thickness;
    float mask_offset;
    uint substeps;
    uint species;
};

const uint LAUNCH = 6, SCATTER = 7;
// Droplets keep this many metres from triangles, well clear of their skin.
const float HOVER = 0.003;
// A droplet that meets a surface slower than this, in metres a second, is in resting contact and does not bounce.
const float LANDING_SPEED = 0.4;
// The field's gradient is trusted only if it is this long. It is shorter across a thin surface and in a crease.
const float TRUSTED_GRADIENT = 0.8;
// The share of the wind that is left within a hand's breadth of a surface.
const float SURFACE_WIND = 0.35;

void launch(inout Particle splash, Impact impact) {
    vec4 random = random4(weather.seed, splash.id, LAUNCH);
    vec3 axis = normalize(impact.normal + 0.6 * direction_or(reflect(impact.velocity, impact.normal), impact.normal));
    // Most droplets leave near the rim of the cone, as from a crown.
    float tilt = spread * sqrt(sqrt(random.x)), turn = TAU * random.y, speed = mix(speeds.x, speeds.y, random.z);
    if ((weather.species[species].flags & SPECIES_BY_ENERGY) != 0) {
        // A drop shatters flat and fine on a dry surface, and deep water throws it back steeply.
        uint wetness = wetness_of(impact);
        tilt = min(tilt * (wetness == ON_DRY ? 1.5 : wetness == ON_DEEP_WATER ? 0.6 : 1.0), 0.24 * TAU);
        speed *= 0.3 + sqrt(energy_of(impact.velocity, impact.normal));
        float coarseness = min(impact.diameter / 0.0025, 1.0) * (wetness == ON_DRY ? 0.5 : 1.0);
        splash.age_and_size = pack_age_and_size(0.0, coarseness * size_of(splash) * (1.0 - 0.5 * random.z));
    }
    vec3 direction = frame_around(axis) * vec3(sin(tilt) * cos(turn), sin(tilt) * sin(turn), cos(tilt));
    if (dot(direction, impact.normal) < 0.0) direction = reflect(direction, impact.normal);
    splash.velocity = direction * speed;
    splash.position += impact.normal * HOVER + UP * lifts[impact.water];
}

// Applies bounce and friction for `seconds` of contact with a surface. Returns whether the droplet still moves.
bool resolve_contact(inout Particle splash, vec3 normal, float seconds) {
    float into = -dot(splash.velocity, normal);
    if (into <= 0.0) return true;
    vec3 along = splash.velocity + into * normal, rebound = vec3(0.0);
    float pressure = max(-dot(gravity, normal), 0.0);
    if (into > LANDING_SPEED + pressure * seconds) {
        vec3 scatter = random4(weather.seed, splash.id + splash.age_and_size, SCATTER).xyz * 2.0 - 1.0;
        along += roughness * into * (scatter - normal * dot(scatter, normal));
        rebound = normal * into * bounce;
        add_age(splash, lifetime_loss * max(lifetime - age_of(splash), 0.0));
    }
    // Friction follows the impulse, so that it is the same whether a droplet slides or comes down in many small hops.
    float slowing = friction * max(pressure * seconds, min(into, LANDING_SPEED)) / max(length(gravity), 1e-6);
    float speed = clamp(length(along) * pow(slipperiness, 60.0 * seconds) - slowing, 0.0, max_slide_speed);
    splash.velocity = direction_or(along, vec3(0.0)) * speed + rebound;
    return speed > 0.0 || dot(rebound, normal) > LANDING_SPEED;
}

bool slide_over_field(inout Particle splash, float seconds) {
    float substep = seconds / substeps;
    bool moving = true;
    vec3 air = SURFACE_WIND * air_at(splash.position);
    // The field is treated as linear within half a voxel of each sample.
    vec3 sampled_at = vec3(FAR_AWAY);
    vec4 slope = vec4(0.0);
    // The field holds the water at rest, which is the wrong surface when there are waves.
    bool over_waves = has_waves() && splash.position.y < mask_height(MASK_WATER, splash.position.xz) + CLAMP_VOXELS * grid.voxel;
    [[dont_unroll]] for (uint i = 0; i < substeps && moving; i++) {
        if (distance(splash.position, sampled_at) > 0.5 * grid.voxel) {
            sampled_at = splash.position;
            FieldLocation location = locate(sampled_at);
            slope = has_voxels(location) && !over_waves ? field_gradient(location) : vec4(0.0);
        }
        splash.velocity = mix(air, splash.velocity + gravity * substep, exp(-drag * substep));
        float gap = slope.w + dot(slope.xyz, splash.position + splash.velocity * substep - sampled_at);
        if (length(slope.xyz) > TRUSTED_GRADIENT && gap < HOVER + contact_offset) moving = resolve_contact(splash, normalize(slope.xyz), substep);
        splash.position += splash.velocity * substep;
    }
    return moving;
}

bool advance(inout Particle splash, float seconds, float time_left) {
    vec3 from = splash.position;
    add_age(splash, seconds);
    if (!slide_over_field(splash, seconds)) return false;

    bool met_triangle = false;
    if (!is_exact_at(from)) {
        if (!is_known(locate(from)) && splash.position.y < roof_height(splash.position.xz) + mask_offset) return false;
    } else if (!is_path_clear(from, splash.position)) {
        // A deforming source carries the droplet along, and the way there is traced for anything rigid.
        Contact contact = trace_deforming(from, splash.position, vec2(time_left, 0.0));
        met_triangle = contact.source != NO_SOURCE;
        if (met_triangle) {
            Hit hit = follow_contact(contact, from, splash.position, vec2(time_left, 0.0));
            seconds *= 1.0 - hit.along;
            if (!resolve_contact(splash, hit.normal, seconds)) return false;
            splash.position = hit.position + hit.normal * HOVER;
        }
        // Trace the move, and then the rest of it as a slide along the surface that was hit.
        [[dont_unroll]] for (int leg = 0; leg < 2; leg++) {
            Hit hit = trace_rigid(from, splash.position, vec2(leg == 0 ? time_left : 0.0, 0.0), false);
            if (hit.source == NO_SOURCE) {
                if (leg > 0 || !met_triangle) break;
                from = splash.position;
                splash.position += splash.velocity * seconds;
                continue;
            }
            seconds *= 1.0 - hit.along;
            if (is_water(hit.source) || !resolve_contact(splash, hit.normal, seconds)) return false;
            met_triangle = true;
            // Back off along the path, since in a corner the normal may point through the other wall.
            from = hit.position - direction_or(splash.position - from, -hit.normal) * min(HOVER, hit.along * distance(from, splash.position));
            if ((sources[hit.source].flags & SOURCE_MOVED) != 0) from = hit.position + hit.normal * HOVER;
            splash.position = from + (leg == 0 ? splash.velocity * seconds + hit.normal * 0.25 * HOVER : vec3(0.0));
        }
    }
    ivec2 texel = met_triangle ? ivec2(-1) : depth_contact(from, splash.position, vec2(0.0, depth_thickness));
    if (texel.x >= 0 && !resolve_contact(splash, depth_normal(texel), seconds)) return false;
    return age_of(splash) < lifetime && !(below_water_mask(splash.position + UP * HOVER) && !is_exact_at(from));
}

void main() {
    uint index = item_index();
    Particle splash;
    float seconds = weather.seconds, time_left = 1.0;
    bool alive = true;
    if (index < tally.old_count) {
        splash = old_particle(index);
        alive = !is_set(RESTART);
    } else {
        Impact impact;
        if (!spawn_child(species, index - tally.old_count, impact, splash)) return;
        launch(splash, impact);
        seconds = impact.age;
        time_left = time_left_after(impact, weather.seconds);
    }
    if (alive && seconds > 0.0) alive = advance(splash, seconds, time_left);
    keep_if(alive, species, splash);
}

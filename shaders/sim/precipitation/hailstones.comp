#version 460
#extension GL_EXT_control_flow_attributes : require
// Spawns and moves the hailstones that have landed. They bounce and roll on the triangles, come to rest, and melt.
// A stone's position is the point on which it stands.
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/offspring.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(push_constant) uniform Constants {
    vec2 lifetimes;
    float bounce;
    float melting; // how fast it ages
    uint species;
};

const uint SCATTER = 10;
const vec3 GRAVITY = vec3(0.0, -9.81, 0.0);
// Stones keep this many metres from triangles, well clear of their skin.
const float HOVER = 0.002;
// A stone that meets a surface slower than this, in metres a second, rolls and does not bounce.
const float LANDING_SPEED = 0.6;
// Rolling resistance. A stone is lumpy, so it stays on a slope of up to this.
const float RESISTANCE = 0.15;
// A bounce keeps this share of the speed along the surface, and turns this share of the rebound aside.
const float GRIP = 0.6, LUMPINESS = 0.45;
// A stone at rest tries its footing this often, in seconds of age, in case that has gone.
const float FOOTING_INTERVAL = 0.2;

// Returns whether the stone comes to rest.
bool rebound(inout Particle stone, vec3 normal, float seconds) {
    float into = max(-dot(stone.velocity, normal), 0.0), pressure = max(-dot(GRAVITY, normal), 0.0);
    vec3 along = stone.velocity - normal * dot(stone.velocity, normal);
    if (into > LANDING_SPEED + pressure * seconds) {
        vec4 chances = random4(weather.seed, stone.id + stone.age_and_size, SCATTER);
        float speed = into * bounce * mix(0.5, 1.2, chances.w);
        stone.velocity = GRIP * along + frame_around(normal) * vec3(LUMPINESS * (2.0 * chances.xy - 1.0), 1.0) * speed;
        return false;
    }
    // Resistance follows the impulse, so that it is the same at any frame rate.
    float speed = max(length(along) - RESISTANCE * into, 0.0);
    stone.velocity = direction_or(along, vec3(0.0)) * speed;
    return speed == 0.0;
}

bool advance(inout Particle stone, float seconds, float time_left) {
    vec3 before = stone.velocity;
    stone.velocity += GRAVITY * seconds;
    vec3 way = 0.5 * (before + stone.velocity) * seconds;
    // One that is at rest or rolling must reach the surface under it in every step.
    if (abs(before.y) < LANDING_SPEED) way.y -= HOVER;
    if (is_path_clear(stone.position, stone.position + way)) {
        stone.position += way;
        return true;
    }
    if (!is_exact_at(stone.position)) return false;
    [[dont_unroll]] for (int leg = 0; leg < 3; leg++) {
        Hit hit = trace(stone.position, stone.position + way, vec2(leg == 0 ? time_left : 0.0, 0.0), false);
        if (hit.source == NO_SOURCE) {
            stone.position += way;
            break;
        }
        if ((sources[hit.source].flags & (SOURCE_WATER | SOURCE_COVER_VOLUME)) != 0) return false;
        if ((sources[hit.source].flags & SOURCE_MOVED) != 0) {
            // It is carried to where the step leaves the source, unless something else is in the way of that.
            way = hit.position + hit.normal * HOVER - stone.position;
            rebound(stone, hit.normal, seconds);
            if (leg > 0 || trace_sources(stone.position, stone.position + way, 0.0, SOURCE_MOVED, 0, true).source != NO_SOURCE) return false;
            stone.position += way;
            break;
        }
        // Back off along the path, since in a corner the normal may point through the other wall.
        stone.position += way * max(hit.along - HOVER / length(way), 0.0);
        if (rebound(stone, hit.normal, seconds)) break;
        seconds *= 1.0 - hit.along;
        way = stone.velocity * seconds + hit.normal * 0.25 * HOVER;
    }
    return true;
}

void main() {
    uint index = item_index();
    Particle stone;
    float seconds = weather.seconds, time_left = 1.0;
    bool alive = true;
    if (index < tally.old_count) {
        stone = old_particle(index);
        alive = !is_set(RESTART);
    } else {
        Impact impact;
        if (!spawn_child(species, index - tally.old_count, impact, stone)) return;
        stone.position += direction_or(direction_or(-impact.velocity, UP) + impact.normal, impact.normal) * HOVER;
        stone.velocity = impact.velocity;
        stone.age_and_size = pack_age_and_size(0.0, min(1000.0 * impact.diameter / LARGEST_HAILSTONE, 1.0));
        rebound(stone, impact.normal, 0.0);
        seconds = impact.age;
        time_left = time_left_after(impact, weather.seconds);
    }
    float interval = floor(age_of(stone) / FOOTING_INTERVAL);
    add_age(stone, seconds * melting);
    bool rests = stone.velocity == vec3(0.0) && floor(age_of(stone) / FOOTING_INTERVAL) == interval && !near_motion(stone.position, stone.position);
    if (alive && seconds > 0.0 && !rests) alive = advance(stone, seconds, time_left);
    keep_if(alive && age_of(stone) < lifetime_of(stone, lifetimes) && box_holds(weather.bounds, stone.position), species, stone);
}

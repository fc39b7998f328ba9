#version 460
// Answers game code's wetness queries, one to a workgroup. Half of the threads cast rays towards the rain, and half
// over the sky.
#include "frame/work.glsl"
#include "include/wet.glsl"
#include "sim/surface/shower.glsl"

/// The surface point of a query.
struct Question {
    vec3 position;
    float porosity;
    vec3 normal;
    float height;
};

/// The result of a query.
struct Answer {
    float exposure;
    float soak;
    float film;
    float puddle_depth;
    vec3 flow;
    float liquid;
    float enclosure; // the fraction of the sky that is hidden
    float snow_depth;
    float slush;
    float ice;
};

const uint RAYS = 32;
// Geometry farther than this many metres does not muffle the rain's sound.
const float EARSHOT = 20.0;
// The y of the normal of a slope of 30 degrees.
const float STEEP = 0.866;

layout(local_size_x = 2 * RAYS) in;
layout(binding = 0) readonly buffer Questions { Question questions[]; };
layout(binding = 1) writeonly buffer Answers { Answer answers[]; };

shared uint blocked[2];

void main() {
    Question question = questions[gl_WorkGroupID.x];
    uint kind = gl_LocalInvocationIndex / RAYS, ray = gl_LocalInvocationIndex % RAYS;
    if (ray == 0) blocked[kind] = 0;
    barrier();

    vec3 from = question.position + question.normal * RAY_LIFT;
    // Sky rays are cosine-weighted about the vertical.
    float radius = sqrt((ray + 0.5) / RAYS), angle = TAU * 0.618034 * ray;
    vec2 slant = kind == 0 ? slant_of(ray, RAYS, vec4(0.5)) : vec2(cos(angle), sin(angle)) * radius / sqrt(1.0 - radius * radius);
    vec3 way = vec3(slant.x, 1.0, slant.y);
    if (is_blocked(from, from + (kind == 0 ? way * max(sky_height() - from.y, 0.0) : normalize(way) * EARSHOT))) atomicAdd(blocked[kind], 1);
    barrier();

    if (gl_LocalInvocationIndex != 0) return;
    // A question about what faces up may lie on a roof so steep that its own normal matters.
    Hit under = trace_sources(question.position + UP * 0.05, question.position - UP * 0.05, 0.0, 0, 0, false);
    if (question.normal == UP && under.source != NO_SOURCE && under.normal.y < STEEP) question.normal = under.normal;
    PluviaWater water = pluvia_water(question.position, question.normal, question.porosity, question.height, 0.001);
    PluviaSnow snow = water.snow;
    answers[gl_WorkGroupID.x] = Answer(1.0 - float(blocked[0]) / RAYS, water.soak, water.film, water.depth, water.flow, water.liquid, float(blocked[1]) / RAYS, snow.depth, snow.slush, snow.ice);
}

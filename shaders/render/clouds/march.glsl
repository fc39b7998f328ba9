// The light of the clouds along a line from the eye.
#ifndef RENDER_CLOUDS_MARCH
#define RENDER_CLOUDS_MARCH
#include "render/clouds/shape.glsl"
#include "render/dither.glsl"
#include "render/lighting/phase.glsl"
#include "render/sky/glow.glsl"

// Steps grow in proportion to their distance into the layer, plus this many metres and this share of the way to it.
const vec2 STEP_OFFSET = vec2(300.0, 0.25);
const float LONGEST_MARCH = 50000.0;
// Diffusion lets 1 / (1 + this times the optical depth) through a thick cloud: 3/4 (1 - g), for water's g of 0.85.
const float DIFFUSION = 0.11;

// The optical depth towards the sun, by steps that grow to cross the layer.
float depth_to_sun(vec3 position, vec2 place, int taps, float jitter) {
    float depth = 0.0, start = 0.0, growth = pow(90.0, 1.0 / (taps - 1));
    float length = 0.012 * (pluvia_air.cloud_layer.y - pluvia_air.cloud_layer.x);
    for (int tap = 0; tap < taps; tap++, start += length, length *= growth) {
        float metres = start + length * mix(0.25, 0.75, jitter);
        vec2 there = position.xz + pluvia_air.sun_direction.xz * metres;
        depth += length * cloud_at(there, pluvia_altitude_along(place.x, place.y, metres).x, weather_at(there).x, false);
    }
    return depth;
}

// The radiance that a sample scatters towards the eye. `phases` are those of once and of often scattered light.
vec3 cloud_light(vec3 position, vec2 place, float grown, vec2 phases, bool detailed, float jitter) {
    float thickness = pluvia_air.cloud_layer.y - pluvia_air.cloud_layer.x, room = max(grown - height_in_deck(place.x), 0.0) * thickness;
    // What is just above gives the underside its relief, and the weather map the rest of the column.
    float above = room * (0.25 * cloud_at(position.xz, place.x + 0.12 * room, grown, false) + 0.45 * grown * grown * deck.extinction);
    float from_above = 1.0 / (1.0 + DIFFUSION * above);
    vec3 sky = pluvia_has(PLUVIA_HAS_SKY) ? 1.3 * (air_glow(place.x, place.y) - pluvia_air.night) : deck.host_sky;
    vec3 light = pluvia_air.night + sky * mix(from_above, 1.0, 0.45 * (1.0 - deck.coverage * deck.coverage));

    vec3 sun = pluvia_air.sun * pluvia_air_transmittance(place.x, place.y);
    if (sun.r <= 0.0) return light * deck.colour;
    float depth = depth_to_sun(position, place, detailed ? 5 : 3, jitter), from_sun = 0.6 * exp(-0.35 * depth) + 0.4 * exp(-0.08 * depth);
    // Scattered clouds lose through their sides what a closed layer passes down. Light must go some way in before it is diffused, so the very edge is darker than what lies behind it.
    float diffused = phases.y * from_sun * (1.0 - 0.6 * exp(-0.5 * depth)) + mix(0.1, 0.3, deck.coverage * deck.coverage) * max(place.y, 0.0) * from_above * (1.0 - from_sun);
    return deck.colour * (light + sun * (phases.x * exp(-depth) + diffused));
}

// Light, veiled by the air before it, and opacity. `knots` are as `pluvia_clouds_within` reads them.
vec4 march(vec3 origin, vec3 direction, float nearest, uint steps, float jitter, bool detailed, out vec4 knots) {
    vec3 offset = origin - pluvia_air.eye;
    float altitude = max(pluvia_air.altitude + offset.y, 1.0), sunward = dot(direction, pluvia_air.sun_direction);
    vec2 span = deck_span(altitude, direction.y);
    span.x = max(span.x, nearest);
    knots = vec4(0.0);
    if (span.y <= span.x) return vec4(0.0);
    vec2 phases = vec2(mix(henyey_greenstein(sunward, -0.2), henyey_greenstein(sunward, 0.85), 0.6), 0.24 + 0.9 * henyey_greenstein(sunward, 0.4));
    float lead = STEP_OFFSET.x + STEP_OFFSET.y * span.x, growth = pow(1.0 + min(span.y - span.x, LONGEST_MARCH) / lead, 1.0 / steps);
    // The first step is cut short by the jitter, so that no gap opens before it.
    float depth = 0.0, start = span.x, reach = lead * pow(growth, jitter), mean = 0.0;
    vec3 light = vec3(0.0);
    for (uint step = 0; step <= steps && depth < PLUVIA_CLOUD_KNOTS.z; step++, reach *= growth) {
        float end = min(span.x - lead + reach, span.y), metres = 0.5 * (start + end), length = end - start;
        vec3 position = origin + metres * direction;
        float height = pluvia_altitude_along(altitude, direction.y, metres).x, grown = weather_at(position.xz).x;
        float extinction = cloud_at(position.xz, height, grown, detailed);
        if (extinction * length > 0.0) {
            float weight = exp(-depth) * (1.0 - exp(-extinction * length));
            float sun_cos_zenith = ((pluvia_air.planet_radius + altitude) * pluvia_air.sun_direction.y + metres * sunward) / (pluvia_air.planet_radius + height);
            light += weight * cloud_light(position, vec2(height, sun_cos_zenith), grown, phases, detailed, jitter);
            mean += weight * metres;
            vec4 needed = vec4(1e-6, PLUVIA_CLOUD_KNOTS) - depth;
            knots = mix(knots, start + min(needed / extinction, length), greaterThan(needed, vec4(0.0)));
            depth += extinction * length;
        }
        start = end;
    }
    float opacity = 1.0 - exp(-depth);
    if (opacity < 1e-4) return vec4(0.0);
    // What shows through a nearly opaque cloud is dropped, or the sun would.
    float closed = min(opacity / (1.0 - exp(-PLUVIA_CLOUD_KNOTS.z)), 1.0);
    knots *= closed / 1000.0;
    return vec4(min(pluvia_seen_through(pluvia_aerial_scattering(direction, mean / opacity), light / opacity), 65000.0), 1.0) * closed;
}

#endif

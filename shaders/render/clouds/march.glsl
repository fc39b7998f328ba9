// Ray marching and lighting of the cloud layer.
#ifndef RENDER_CLOUDS_MARCH
#define RENDER_CLOUDS_MARCH
#include "render/clouds/shape.glsl"
#include "render/dither.glsl"
#include "render/lighting/phase.glsl"
#include "render/sky/glow.glsl"

// A step's length is proportional to its distance into the layer, plus x metres, plus y times the distance to the
// layer.
const vec2 STEP_OFFSET = vec2(300.0, 0.25);
const float LONGEST_MARCH = 50000.0;
// A thick cloud's diffuse transmittance is 1 / (1 + this * optical depth). It is 3/4 (1 - g), with water's g of 0.85.
const float DIFFUSION = 0.11;

// The optical depth towards the sun, by steps that grow to cross the layer.
float depth_to_sun(vec3 position, vec2 place, int taps, float jitter) {
    float depth = 0.0, start = 0.0, growth = pow(90.0, 1.0 / (taps - 1));
    float length = 0.012 * (pluvia_air.cloud_layer.y - pluvia_air.cloud_layer.x);
    for (int tap = 0; tap < taps; tap++, start += length, length *= growth) {
        float metres = start + length * mix(0.25, 0.75, jitter);
        vec2 there = position.xz + pluvia_air.sun_direction.xz * metres;
        depth += length * cloud_extinction(there, pluvia_altitude_along(place.x, place.y, metres).x, weather_at(there).x, false);
    }
    return depth;
}

// The radiance that a sample scatters towards the eye. `phases` are the phase functions of single and of multiple
// scattering.
vec3 cloud_light(vec3 position, vec2 place, float growth_stage, vec2 phases, bool detailed, float jitter) {
    float thickness = pluvia_air.cloud_layer.y - pluvia_air.cloud_layer.x, room = max(growth_stage - height_in_layer(place.x), 0.0) * thickness;
    // Estimate the optical depth overhead from one nearby sample, which gives the underside its relief, and the weather
    // map.
    float above = room * (0.25 * cloud_extinction(position.xz, place.x + 0.12 * room, growth_stage, false) + 0.45 * growth_stage * growth_stage * deck.extinction);
    float from_above = 1.0 / (1.0 + DIFFUSION * above);
    vec3 sky = pluvia_has(PLUVIA_HAS_SKY) ? 1.3 * (multiple_scattering(place.x, place.y) - pluvia_air.night) : deck.host_sky;
    vec3 light = pluvia_air.night + sky * mix(from_above, 1.0, 0.45 * (1.0 - deck.coverage * deck.coverage));

    vec3 sun = pluvia_air.sun * pluvia_air_transmittance(place.x, place.y);
    if (sun.r <= 0.0) return light * deck.colour;
    float depth = depth_to_sun(position, place, detailed ? 5 : 3, jitter), from_sun = 0.6 * exp(-0.35 * depth) + 0.4 * exp(-0.08 * depth);
    // Broken clouds lose through their sides the light that an overcast layer passes down. Light must also travel some
    // way in before it is diffused, so a cloud's edge is darker than its interior.
    float diffused = phases.y * from_sun * (1.0 - 0.6 * exp(-0.5 * depth)) + mix(0.1, 0.3, deck.coverage * deck.coverage) * max(place.y, 0.0) * from_above * (1.0 - from_sun);
    return deck.colour * (light + sun * (phases.x * exp(-depth) + diffused));
}

// Returns the clouds' light, with aerial perspective applied, and their opacity. `pluvia_clouds_within` describes
// `knots`.
vec4 march_clouds(vec3 origin, vec3 direction, float nearest, uint steps, float jitter, bool detailed, out vec4 knots) {
    vec3 offset = origin - pluvia_air.eye;
    float altitude = max(pluvia_air.altitude + offset.y, 1.0), sunward = dot(direction, pluvia_air.sun_direction);
    vec2 span = cloud_layer_span(altitude, direction.y);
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
        float height = pluvia_altitude_along(altitude, direction.y, metres).x, growth_stage = weather_at(position.xz).x;
        float extinction = cloud_extinction(position.xz, height, growth_stage, detailed);
        if (extinction * length > 0.0) {
            float weight = exp(-depth) * (1.0 - exp(-extinction * length));
            float sun_cos_zenith = ((pluvia_air.planet_radius + altitude) * pluvia_air.sun_direction.y + metres * sunward) / (pluvia_air.planet_radius + height);
            light += weight * cloud_light(position, vec2(height, sun_cos_zenith), growth_stage, phases, detailed, jitter);
            mean += weight * metres;
            vec4 needed = vec4(1e-6, PLUVIA_CLOUD_KNOTS) - depth;
            knots = mix(knots, start + min(needed / extinction, length), greaterThan(needed, vec4(0.0)));
            depth += extinction * length;
        }
        start = end;
    }
    float opacity = 1.0 - exp(-depth);
    if (opacity < 1e-4) return vec4(0.0);
    // Round a nearly opaque cloud up to opaque, or the sun's disc would still show through.
    float closed = min(opacity / (1.0 - exp(-PLUVIA_CLOUD_KNOTS.z)), 1.0);
    knots *= closed / 1000.0;
    return vec4(min(pluvia_seen_through(pluvia_aerial_scattering(direction, mean / opacity), light / opacity), 65000.0), 1.0) * closed;
}

#endif

// What lies behind all the air: the planet, the sun and the stars.
#ifndef RENDER_SKY_CELESTIAL
#define RENDER_SKY_CELESTIAL
#include "frame/random.glsl"
#include "include/sky.glsl"

/// The appearance of the planet, the sun and the stars.
struct Celestial {
    vec3 ground; // albedo
    float sun_radius; // radians
    float stars;
};

// Stars lie on a lattice of this many cells to the radian, and this fraction of the cells has one.
const float STAR_CELLS = 140.0, STARRY = 0.05;

vec3 starlight(vec3 direction, float pixel_angle) {
    ivec3 cell = ivec3(floor(direction * STAR_CELLS));
    vec4 chance = random4(uint(cell.x), uint(cell.y + 4096 * cell.z), 0);
    if (chance.w > STARRY) return vec3(0.0);
    float miss = distance(direction, normalize(vec3(cell) + 0.25 + 0.5 * chance.xyz)), width = clamp(0.6 * pixel_angle, 2e-4, 1e-3);
    float strength = 2e-6 / (width * width * (0.02 + 3.0 * chance.w / STARRY));
    return mix(vec3(1.2, 1.0, 0.75), vec3(0.8, 0.95, 1.25), fract(64.0 * chance.x)) * (strength * exp(-miss * miss / (width * width)));
}

// The radiance behind the atmosphere along `direction`, and the distance to it.
vec3 background_radiance(Celestial celestial, vec3 direction, float pixel_angle, out float metres) {
    metres = PLUVIA_FAR;
    if (pluvia_hits_ground(direction)) {
        metres = pluvia_air_span(direction.y, true).y;
        vec3 position = pluvia_air.eye + metres * direction;
        return celestial.ground * (pluvia_skylight.cube[2].rgb + pluvia_sunlight(position) * max(pluvia_altitude_and_sun(position).y, 0.0) / PLUVIA_PI);
    }
    // A sun smaller than a pixel is widened to one, and dimmed to conserve its energy.
    float radius = max(celestial.sun_radius, pixel_angle), out_by = distance(direction, pluvia_air.sun_direction) / radius;
    float edge = clamp((1.0 - out_by) * radius / pixel_angle + 0.5, 0.0, 1.0), limb = 0.5 + 0.75 * sqrt(max(1.0 - out_by * out_by, 0.0));
    vec3 light = pluvia_air.night + pluvia_air.sun * (celestial.sun_radius > 0.0 ? edge * limb / (PLUVIA_PI * radius * radius) : 0.0);
    return light + celestial.stars * pluvia_air.night.g * starlight(direction, pixel_angle);
}

// The angle that a pixel spans, in radians.
float pixel_angle() {
    return 1.0 / abs(pluvia_air.projection.y * pluvia_air.size.y);
}

#endif

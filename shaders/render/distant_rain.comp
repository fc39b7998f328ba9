#version 460
// Draws the rain that is too far away for particles. Sheets of streaks stand on a few shells round the eye, thicken
// and thin with the gusts, and stop at the cover map's top floors. Spray stands on every exposed skyline in the depth
// buffer, where the splashes along a whole roof are seen end on.
#include "frame/random.glsl"
#include "include/air.glsl"
#include "include/wet_bodies.glsl"
#include "include/wet_ripples.glsl"
#include "render/blend.glsl"
#include "render/particles/light.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, rgba16f) uniform image2D colour;
layout(push_constant) uniform Constants {
    vec3 falling; // the direction of the rain
    float nearest; // metres to the first shell
    vec2 gusts; // the offset of their pattern, in repeats
    vec2 downwards; // the direction of gravity in the picture
    float sheets; // optical depths
    float spray;
    float gustiness;
    float pixel; // the angle that a pixel spans
    uint frame;
    uint layered;
};

/// The width of one repeat of the gusts' pattern, in metres.
const float GUST_PERIOD = 128.0;
const int SHELLS = 3;
// Each shell is this many times as far as the last.
const float SHELL_RATIO = 1.8;
// A sheet's streaks are this many pixels wide, and fall at about this many metres a second.
const float STREAK_WIDTH = 1.5, STREAK_SPEED = 8.0;
// Spray thins by a factor of e over this many metres of height. It fades in between these distances, where the
// splashes themselves become too small to see.
const float SPRAY_HEIGHT = 0.06;
const vec2 SPRAY_FADE = vec2(3.0, 8.0);
const int SPRAY_TAPS = 5;

// The highest top floor of the four columns round a point, and their spacing. Beyond the map it is the sky.
vec2 roof_over(vec3 point) {
    uint number = pluvia_window_at(point);
    if (number == PLUVIA_WINDOWS) return vec2(PLUVIA_OPEN_SKY, 0.0);
    PluviaWindow window = pluvia_wet.windows[number];
    uvec2 first = uvec2(pluvia_column_at(window, point));
    float roof = -PLUVIA_OPEN_SKY;
    for (uint i = 0; i < 4; i++) roof = max(roof, uintBitsToFloat(pluvia_state[pluvia_column_entry(window, first + uvec2(i & 1, i >> 1))].x));
    return vec2(roof - pluvia_wet.lift, 1.0 / window.columns_per_metre);
}

// Streaks in lanes round the direction of the rain, with a mean of one. `around` is in lanes, and `along` in metres.
float streaks(float around, float along, int shell) {
    vec4 lane = random4(uint(shell), uint(around), 0);
    float spacing = 0.5 + 0.5 * float(shell), place = (along - pluvia_wet.time * STREAK_SPEED * (0.75 + 0.25 * round(2.0 * lane.x))) / spacing + lane.y;
    float chance = random4(uint(shell), uint(around), uint(int(floor(place)))).z, middle = 2.0 * fract(place) - 1.0;
    return 15.0 * chance * chance * max(1.0 - 2.5 * abs(middle), 0.0) * (2.0 - 2.0 * abs(2.0 * fract(around) - 1.0));
}

// The optical depth of the sheets in front of a distance, and that times their mean distance.
vec2 sheets_within(PluviaRay ray, float metres) {
    vec3 direction = ray.direction * frame_around(falling);
    float across = max(length(direction.xy), 0.05), around = (atan(direction.y, direction.x) + TAU) / (STREAK_WIDTH * pixel);
    vec2 sum = vec2(0.0);
    float distance = nearest;
    for (int shell = 0; shell < SHELLS && distance < metres; shell++, distance *= SHELL_RATIO) {
        vec3 point = ray.origin + distance * ray.direction;
        vec2 roof = roof_over(point);
        // A room's corner can reach in between four columns, but only just in front of its walls.
        float open = clamp((point.y - roof.x) / (0.5 + roof.y), 0.0, 1.0) * clamp((metres - distance - 2.0 * roof.y) / (0.6 * distance), 0.0, 1.0);
        if (open <= 0.0 || pluvia_is_in_any_hull(point, vec3(0.0))) continue;
        vec2 source = point.xz - falling.xz * ((point.y - ray.origin.y) / falling.y);
        float gust = pluvia_pattern(0.0, source / GUST_PERIOD + gusts, 1.0 / 256.0).y;
        float grain = mix(1.0, streaks(around + 0.37 * shell, distance * direction.z / across, shell), across * 0.8 / (1.0 + 0.5 * shell));
        sum += vec2(1.0, distance) * (sheets * open * mix(1.0, 3.0 * gust * gust, gustiness) * grain);
    }
    return sum;
}

float metres_at(vec2 place) {
    ivec2 texel = ivec2(place);
    return any(greaterThanEqual(uvec2(texel), uvec2(textureSize(depth, 0)))) ? PLUVIA_FAR : pluvia_metres(pluvia_ray(texel), texelFetch(depth, texel, 0).x);
}

// The optical depth of the spray on the skyline under a pixel, and the metres to it.
vec2 spray_over(ivec2 texel, PluviaRay ray, float metres) {
    vec2 centre = vec2(texel) + 0.5, range = vec2(0.0, 0.7 * pow(1.0 / (1080.0 * pixel), 0.5));
    float edge = PLUVIA_FAR, nearer = 0.85 * min(metres, 1000.0) - 0.5;
    for (int tap = 0; tap < SPRAY_TAPS && edge >= nearer; tap++) {
        range = vec2(tap == 0 ? 0.0 : range.y, 2.0 * range.y);
        edge = pluvia_metres(ray, texelFetch(depth, clamp(ivec2(centre + range.y * downwards), ivec2(0), textureSize(depth, 0) - 1), 0).x);
    }
    if (edge >= nearer || edge < SPRAY_FADE.x) return vec2(0.0);
    // Bisect for the skyline. A floor that is only seen at a grazing angle has none.
    float beyond = metres;
    while (range.y - range.x > 1.0) {
        float middle = 0.5 * (range.x + range.y), found = metres_at(centre + middle * downwards);
        range = found < nearer ? vec2(range.x, middle) : vec2(middle, range.y);
        if (found < nearer) edge = found;
        else beyond = found;
    }
    float height = range.y * pixel * edge;
    if (beyond < 1.1 * edge || height > 4.0 * SPRAY_HEIGHT + pixel * edge) return vec2(0.0);
    vec3 point = ray.origin + edge * ray.direction;
    vec2 roof = roof_over(point);
    // That test is too coarse for the rafters just under a roof, so from indoors spray shows only against the sky.
    uint number = pluvia_window_at(ray.origin);
    bool is_indoors = number == PLUVIA_WINDOWS || pluvia_is_indoors(pluvia_wet.windows[number], ray.origin) || pluvia_is_in_any_hull(ray.origin, vec3(0.0));
    if (point.y - height < roof.x - 0.1 - roof.y || (is_indoors && metres < PLUVIA_FAR)) return vec2(0.0);
    float thinning = exp(-(height - pixel * edge) / SPRAY_HEIGHT) * min(SPRAY_HEIGHT / (pixel * edge), 1.0) * (1.0 - smoothstep(2.0, 4.0, height / SPRAY_HEIGHT));
    float flicker = random4(frame, uint(texel.x) / 2, uint(texel.y) / 2).x;
    return vec2(spray * thinning * smoothstep(SPRAY_FADE.x, SPRAY_FADE.y, edge) * (0.3 + 2.1 * flicker * flicker), edge);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(colour)))) return;
    PluviaRay ray = pluvia_ray(texel);
    float metres = min(pluvia_metres(ray, texelFetch(depth, texel, 0).x), pluvia_water_distance(ray));
    vec2 far = sheets > 0.0 && metres > nearest ? sheets_within(ray, metres) : vec2(0.0);
    vec2 low = spray > 0.0 && metres > SPRAY_FADE.x ? spray_over(texel, ray, metres) : vec2(0.0);
    float optical_depth = far.x + low.x, distance = (far.y + low.x * low.y) / optical_depth;
    if (optical_depth < 0.002 || distance < pluvia_clipped_metres(ray)) return;

    vec3 light = far.x * skylit_drop(ray.direction);
    if (low.x > 0.002) light += low.x * scattered_light(ray.origin + low.y * ray.direction, ray.direction, 0.6, 0.0);
    PluviaScattering scattering = pluvia_dry_scattering(ray, distance);
    float transmittance = exp(-optical_depth);
    light = (scattering.light + scattering.transmittance * light / optical_depth) * (1.0 - transmittance);
    imageStore(colour, texel, composite_over(imageLoad(colour, texel), light, vec3(transmittance), layered != 0));
}

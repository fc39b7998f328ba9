// glTF's metallic-roughness reflectance: Lambert under a GGX lobe.
#ifndef DEMO_BRDF
#define DEMO_BRDF
#include "demo/maths.glsl"

struct Surface {
    vec3 diffuse;
    vec3 f0; // specular reflectance at normal incidence
    vec3 normal;
    float roughness;
    float ambient; // the material's own ambient occlusion
    bool unlit;
};

// From one texel of each of the G-buffer's images.
Surface surface_from(vec4 albedo, vec4 normal, vec4 finish) {
    float metallic = finish.y;
    vec3 f0 = mix(vec3(0.04), albedo.rgb, metallic);
    vec3 diffuse = albedo.rgb * (1.0 - metallic);
    return Surface(diffuse, f0, normalize(normal.xyz), max(finish.x, 0.03), abs(albedo.a), albedo.a < 0.0);
}

// The radiance towards the eye for unit irradiance from a source `size` radians in radius. The source's size widens
// the lobe (Karis, "Real Shading in Unreal Engine 4", 2013), which also bounds the highlight on a mirror.
vec3 evaluate_brdf(Surface surface, vec3 to_eye, vec3 to_light, float size) {
    vec3 halfway = normalise_or(to_eye + to_light, surface.normal);
    float facing_light = saturate(dot(surface.normal, to_light));
    float facing_eye = max(dot(surface.normal, to_eye), 0.02);
    float width = min(square(surface.roughness) + 0.5 * size, 1.0);
    float lobe = square(width / (square(saturate(dot(surface.normal, halfway))) * (square(width) - 1.0) + 1.0)) / PI;
    float unmasked = 0.5 / mix(2.0 * facing_light * facing_eye, facing_light + facing_eye, width);
    float grazing = 1.0 - saturate(dot(to_eye, halfway));
    vec3 fresnel = mix(surface.f0, vec3(1.0), square(square(grazing)) * grazing);
    return facing_light * (surface.diffuse / PI + lobe * unmasked * fresnel);
}

// The fraction of the environment's light that the specular lobe reflects (Karis, "Physically Based Shading on Mobile",
// 2014).
vec3 environment_brdf(Surface surface, vec3 to_eye) {
    vec4 fit = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(square(fit.x), exp2(-9.28 * saturate(dot(surface.normal, to_eye)))) * fit.x + fit.y;
    return surface.f0 * (fit.z - 1.04 * grazing) + max(fit.w + 1.04 * grazing, 0.0);
}

// Importance-samples the distribution of visible microfacet normals (Dupuy and Benyoub, "Sampling Visible GGX Normals
// with Spherical Caps", 2023).
vec3 sample_visible_normal(Surface surface, vec3 to_eye, vec2 random) {
    mat3 frame = frame_around(surface.normal);
    vec3 stretch = vec3(vec2(square(surface.roughness)), 1.0);
    vec3 local = to_eye * frame;
    vec3 eye = normalize(vec3(local.xy, max(local.z, 0.02)) * stretch);
    float height = mix(1.0, -eye.z, random.y);
    vec3 on_cap = vec3(sqrt(saturate(1.0 - square(height))) * on_circle(2.0 * PI * random.x), height);
    return frame * normalize((on_cap + eye) * stretch);
}

#endif

// The diffuse light from above and from below.

@group(0) @binding(0) var diffuse: texture_cube<f32>;
@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(2) var<storage, read_write> found: array<vec4f, 2>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) index: u32) {
    found[index] = min(textureSampleLevel(diffuse, filtering, vec3(0.0, 1.0 - 2.0 * f32(index), 0.0), 0.0), vec4(1e30));
}

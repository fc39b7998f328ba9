// Bevy's packed G-buffer. Its first word has the albedo, gamma-encoded, and the roughness. The second byte of its third
// has the metalness. Its last has an octahedral normal in twice 12 bits, and then flags.

@group(0) @binding(0) var<storage> area: vec4u;
@group(0) @binding(1) var packed: texture_storage_2d<rgba32uint, read_write>;

// Bevy's flag for an unlit surface, and the one that `standard.wgsl` sets.
const STAYS_DRY = 0x81000000u;

fn folded(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2(-1.0), vec2(1.0), point > vec2(0.0));
}

fn normal_of(word: u32) -> vec3f {
    let point = vec2f(vec2(word, word >> 12u) & vec2(4095u)) * (2.0 / 4095.0) - 1.0;
    let z = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3(select(point, folded(point), z < 0.0), z));
}

fn bits_of(normal: vec3f) -> u32 {
    let point = normal.xy / dot(abs(normal), vec3(1.0));
    let steps = vec2u(saturate(0.5 + 0.5 * select(point, folded(point), normal.z < 0.0)) * 4095.0 + 0.5);
    return steps.x | (steps.y << 12u);
}

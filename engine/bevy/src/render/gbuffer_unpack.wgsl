// Spreads the G-buffer over the textures that the library wets.

@group(0) @binding(2) var albedo: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(3) var normal: texture_storage_2d<rgba16float, write>;
@group(0) @binding(4) var material: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= area.zw) { return; }
    let pixel = area.xy + id.xy;
    let words = textureLoad(packed, pixel);
    let first = unpack4x8unorm(words.x);
    textureStore(albedo, pixel, first);
    textureStore(normal, pixel, vec4(normal_of(words.w), 0.0));
    textureStore(material, pixel, vec4(first.a, unpack4x8unorm(words.z).y, 0.0, 0.0));
}

// Puts what the library has changed back in the G-buffer.

@group(0) @binding(2) var albedo: texture_2d<f32>;
@group(0) @binding(3) var normal: texture_2d<f32>;
@group(0) @binding(4) var material: texture_2d<f32>;

// A normal that has moved by less has only been rounded to half floats.
const ROUNDING = 0.002;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= area.zw) { return; }
    let pixel = area.xy + id.xy;
    let dry = textureLoad(packed, pixel);
    if (dry.w & STAYS_DRY) != 0u { return; }
    let values = textureLoad(material, pixel, 0);
    let turned = textureLoad(normal, pixel, 0).xyz;
    var wet = dry;
    wet.x = pack4x8unorm(vec4(textureLoad(albedo, pixel, 0).rgb, values.x));
    wet.z = insertBits(dry.z, u32(255.0 * values.y + 0.5), 8u, 8u);
    if distance(turned, normal_of(dry.w)) > ROUNDING { wet.w = insertBits(dry.w, bits_of(turned), 0u, 24u); }
    if any(wet != dry) { textureStore(packed, pixel, wet); }
}

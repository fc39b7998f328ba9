// Tone maps the canvas, and packs it as the camera's picture is. An sRGB texture cannot be a storage texture.

@group(0) @binding(1) var canvas: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> encoded: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(canvas);
    if any(id.xy >= size) { return; }
    let light = clamp(textureLoad(canvas, id.xy, 0), vec4(0.0), vec4(65000.0));
    var shown = light.rgb / (1.0 + display.shoulder * light.rgb);
    if display.is_srgb != 0u {
        shown = select(1.055 * pow(shown, vec3(1.0 / 2.4)) - 0.055, 12.92 * shown, shown <= vec3(0.0031308));
    }
    encoded[id.y * ((size.x + 63u) & ~63u) + id.x] = pack4x8unorm(vec4(select(shown, shown.bgr, display.is_bgra != 0u), light.a));
}

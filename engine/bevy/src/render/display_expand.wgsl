// Turns a tone-mapped viewport back into linear light.

@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var canvas: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(canvas)) { return; }
    let shown = textureLoad(picture, display.corner + id.xy, 0);
    textureStore(canvas, id.xy, vec4(shown.rgb / (1.0 - display.shoulder * shown.rgb), shown.a));
}

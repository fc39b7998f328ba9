// Copies shadow views from Bevy's two textures to the layers of one, at a lower resolution.

const POINT = 1u << 31u;

@group(0) @binding(0) var<storage> layers: array<u32>;
@group(0) @binding(1) var directional: texture_depth_2d_array;
@group(0) @binding(2) var faces: texture_depth_2d_array;
@group(0) @binding(3) var gathered: texture_storage_2d_array<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let layer = layers[id.z];
    let place = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(gathered));
    var depth: f32;
    if (layer & POINT) != 0u {
        depth = textureLoad(faces, vec2u(place * vec2f(textureDimensions(faces))), layer & ~POINT, 0);
    } else {
        depth = textureLoad(directional, vec2u(place * vec2f(textureDimensions(directional))), layer, 0);
    }
    textureStore(gathered, id.xy, id.z, vec4(depth));
}

// What both passes of the canvas know of the camera's picture.

struct Display {
    corner: vec2u,
    shoulder: f32,
    is_srgb: u32,
    is_bgra: u32,
}

@group(0) @binding(0) var<storage> display: Display;

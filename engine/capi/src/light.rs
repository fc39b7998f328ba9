//! The host's lights and shadows.

use pluvia::glam::DMat4;
use pluvia::{Light, Lighting, ShadowView};

use crate::image::PluviaImage;
use crate::pointers::sized;

/// A point or spot light. It falls off as glTF's punctual lights do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaLight {
    pub struct_size: u32,
    /// The distance at which it has faded out. Zero means never, which is slower.
    pub range: f32,
    pub position: [f64; 3],
    /// The irradiance one metre from it, whatever the host's unit of length.
    pub intensity: [f32; 3],
    /// Its size. The light grows no stronger inside this.
    pub radius: f32,
    /// The axis of its cone. Zero for a point light.
    pub direction: [f32; 3],
    /// The angles from that axis, in radians, at which it starts to fade and has faded out.
    pub cone: [f32; 2],
    /// Its views among `shadow_views`: none, one for a cone, or six for a cube.
    pub first_shadow_view: u32,
    pub shadow_view_count: u32,
    /// Smoke is not lit by it, as it is not by a flame light.
    pub spares_volumes: bool,
}

/// One view from a light. The first of a light's views to hold a point decides whether that is lit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaShadowView {
    pub struct_size: u32,
    /// Its layer of the shadow map.
    pub layer: u32,
    /// The matrix that it was drawn with.
    pub clip_from_world: [f64; 16],
    /// Its viewport as x, y, width and height, in shares of the map. A negative height flips it. Zeros mean all.
    pub area: [f32; 4],
    /// How much depth a point may lie behind the map and still be lit.
    pub bias: f32,
    /// Whether depth is one at the light, rather than zero.
    pub reversed: bool,
}

/// The host's light. Times `exposure`, it is in the units of the picture's pixels.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaLighting {
    pub struct_size: u32,
    /// The host's pre-exposure. Zero means one.
    pub exposure: f32,
    /// Towards the sun.
    pub sun_direction: [f32; 3],
    /// The irradiance on a surface that faces the sun: above the air and the clouds, if Pluvia draws them.
    pub sun: [f32; 3],
    /// The mean radiance of the sky. With `sky.enabled` it is not used, and nor is `ground`.
    pub sky: [f32; 3],
    /// The mean radiance from below.
    pub ground: [f32; 3],
    pub lights: *const PluviaLight,
    /// At most 1,024.
    pub light_count: u32,
    pub shadow_view_count: u32,
    pub shadow_views: *const PluviaShadowView,
    /// Depth, as an atlas or as layers. Optional.
    pub shadow_map: *const PluviaImage,
    /// The sun's views among `shadow_views`, the finest cascade first.
    pub first_sun_view: u32,
    pub sun_view_count: u32,
}

sized!(PluviaLight, PluviaShadowView, PluviaLighting);

pub fn lighting(given: &PluviaLighting) -> Lighting {
    let mut lighting =
        Lighting::new(given.sun_direction.into(), given.sun.into(), given.sky.into(), given.ground.into());
    lighting.exposure = if given.exposure == 0.0 { 1.0 } else { given.exposure };
    lighting
}

pub fn span(first: u32, count: u32) -> std::ops::Range<u32> {
    first..first.saturating_add(count)
}

pub fn local_light(given: &PluviaLight) -> Light {
    let mut light = Light::new(
        given.position.into(),
        given.intensity.into(),
        if given.range == 0.0 { f32::INFINITY } else { given.range },
    );
    (light.radius, light.shadows) = (given.radius, span(given.first_shadow_view, given.shadow_view_count));
    light.spares_volumes = given.spares_volumes;
    light.spot(given.direction.into(), given.cone[0], given.cone[1])
}

pub fn shadow_view(given: &PluviaShadowView) -> ShadowView {
    let mut view = ShadowView::new(DMat4::from_cols_array(&given.clip_from_world), given.reversed);
    (view.layer, view.bias) = (given.layer, given.bias);
    if given.area != [0.0; 4] {
        view.area = given.area;
    }
    view
}

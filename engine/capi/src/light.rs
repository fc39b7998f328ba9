//! The host's lights and shadows.

use pluvia::glam::DMat4;
use pluvia::{Light, Lighting, ShadowView};

use crate::image::PluviaImage;
use crate::pointers::extensible;

/// A point or spot light. It falls off as glTF's punctual lights do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaLight {
    pub struct_size: u32,
    /// The distance at which the light has faded to nothing. Zero means no limit, which is slower.
    pub range: f32,
    pub position: [f64; 3],
    /// The irradiance at one metre from the light, whatever the host's unit of length.
    pub intensity: [f32; 3],
    /// The radius of the emitter. Closer than this, the light grows no stronger.
    pub radius: f32,
    /// The axis of a spot light's cone, or zero for a point light.
    pub direction: [f32; 3],
    /// The inner and outer angles of the cone, in radians from its axis. The light fades out between them.
    pub cone: [f32; 2],
    /// The light's range of `PluviaLighting.shadow_views`: none, one for a spot light, or six for a cube map.
    pub first_shadow_view: u32,
    pub shadow_view_count: u32,
    /// If true, it does not light smoke. The lights from `pluvia_flame_lights` set this.
    pub spares_volumes: bool,
}

/// One shadow-map view of a light. A point is tested against the first of the light's views that contains it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaShadowView {
    pub struct_size: u32,
    /// Its layer of the shadow map.
    pub layer: u32,
    /// The matrix that it was drawn with.
    pub clip_from_world: [f64; 16],
    /// Its viewport as x, y, width and height, in fractions of the map. A negative height flips it. Zeros mean all.
    pub area: [f32; 4],
    /// The depth bias: how far a point may lie behind the map's depth and still be lit.
    pub bias: f32,
    /// Whether depth is reversed: one at the light, rather than zero.
    pub reversed: bool,
}

/// The host's lighting. Multiplied by `exposure`, its values are in the units of the picture's pixels.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaLighting {
    pub struct_size: u32,
    /// The host's pre-exposure. Zero means one.
    pub exposure: f32,
    /// The direction towards the sun.
    pub sun_direction: [f32; 3],
    /// The irradiance on a surface that faces the sun. If Pluvia draws the sky and clouds, give the value above them.
    pub sun: [f32; 3],
    /// The mean radiance of the sky. With the setting `sky.enabled`, this and `ground` are ignored.
    pub sky: [f32; 3],
    /// The mean radiance from below.
    pub ground: [f32; 3],
    pub lights: *const PluviaLight,
    /// At most 1,024.
    pub light_count: u32,
    pub shadow_view_count: u32,
    pub shadow_views: *const PluviaShadowView,
    /// Optional. A depth image that holds every shadow view, as an atlas or as layers.
    pub shadow_map: *const PluviaImage,
    /// The sun's range of `shadow_views`, with the finest cascade first.
    pub first_sun_view: u32,
    pub sun_view_count: u32,
}

extensible!(PluviaLight, PluviaShadowView, PluviaLighting);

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
    let range = if given.range == 0.0 { f32::INFINITY } else { given.range };
    let mut light = Light::new(given.position.into(), given.intensity.into(), range);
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

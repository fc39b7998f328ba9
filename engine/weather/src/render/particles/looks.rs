//! How each species looks, as the shaders have it: its sizes, curves and texture.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Vec2, Vec4};
use pluvia_shaders::render::particles::picture::{self, CURVE_STEPS, Look};
use pluvia_shaders::render::particles::project::CurvePoint;

use super::texture::Mipmaps;
use crate::frame::{Result, Settings, load_texture};
use crate::sim::precipitation::species::{Appearance, SPECIES, Shape};

pub struct Looks {
    pub(super) by_species: [Look; SPECIES.len()],
    pub(super) curves: Vec<CurvePoint>,
    pub(super) textures: Vec<Option<(PathBuf, Arc<Mipmaps>)>>,
}

impl Looks {
    /// Loads the textures that `earlier` does not already have.
    pub fn new(settings: &Settings, earlier: Option<&Self>) -> Result<Self> {
        let appearances = SPECIES.map(|species| (species.appearance)(settings));
        let texture = |path: &Path| {
            let known = earlier.and_then(|earlier| earlier.textures.iter().flatten().find(|known| known.0 == path));
            known
                .cloned()
                .map_or_else(|| load_texture(path).map(|image| (path.into(), Arc::new(Mipmaps::new(&image)))), Ok)
        };
        Ok(Self {
            by_species: appearances.each_ref().map(|appearance| look(appearance, settings.rain.scale)),
            curves: appearances.iter().flat_map(curve).collect(),
            textures: appearances.iter().map(|it| it.texture.map(texture).transpose()).collect::<Result<_>>()?,
        })
    }
}

fn look(appearance: &Appearance<'_>, size_scale: f32) -> Look {
    let &Appearance { tint, lifetimes, scale, smoothness, soft_distance, alpha_threshold, .. } = appearance;
    let sizes = appearance.sizes * size_scale;
    let angles = (appearance.texture_angle + Vec2::new(-1.0, 1.0) * appearance.angle_spread).map(f32::to_radians);
    let textured = appearance.texture.is_some().into();
    let shape = match appearance.shape {
        Shape::Streak => picture::STREAK,
        Shape::Ring => picture::RING,
        Shape::Puff => picture::PUFF,
        Shape::Crown => picture::CROWN,
        Shape::Stone => picture::STONE,
    };
    Look {
        tint,
        sizes,
        lifetimes,
        scale,
        angles,
        smoothness,
        soft_distance,
        alpha_threshold,
        textured,
        shape,
        near_scale: appearance.near_scale,
        ..Look::default()
    }
}

fn curve(appearance: &Appearance<'_>) -> impl Iterator<Item = CurvePoint> {
    (0..CURVE_STEPS).map(|step| step as f32 / (CURVE_STEPS - 1) as f32).map(|time| CurvePoint {
        colour: appearance.colour_over_life.map_or(Vec4::ONE, |curve| curve.at(time)),
        size: appearance.size_over_life.map_or(1.0, |curve| curve.at(time)),
        ..CurvePoint::default()
    })
}

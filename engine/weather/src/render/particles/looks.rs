//! How each kind of particle looks: its sizes, curves and texture, from the settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Vec2, Vec4, vec2};
use pluvia_assets::Texture;
use pluvia_shaders::draw::picture::{CURVE_STEPS, Look};
use pluvia_shaders::draw::project::CurvePoint;
use pluvia_shaders::rain::particle::KINDS;

use super::texture::Mipmaps;
use crate::settings::{Curve, Motion};
use crate::{Result, Settings};

pub struct Looks {
    pub(super) by_kind: [Look; KINDS as usize],
    pub(super) curves: Vec<CurvePoint>,
    pub(super) textures: [Option<(PathBuf, Arc<Mipmaps>)>; KINDS as usize],
}

impl Looks {
    /// Loads the textures that `earlier` does not already have.
    pub fn new(settings: &Settings, earlier: Option<&Self>) -> Result<Self> {
        let Settings { rain, drops, splashes, ripples, mist, .. } = settings;
        let paths = [&drops.texture, &splashes.texture, &ripples.texture, &mist.texture];
        let mut textures: [_; KINDS as usize] = Default::default();
        for (texture, path) in
            textures.iter_mut().zip(paths).filter_map(|(texture, path)| Some((texture, path.as_ref()?)))
        {
            let known = earlier.and_then(|earlier| earlier.textures.iter().flatten().find(|known| known.0 == *path));
            *texture = Some(
                known
                    .cloned()
                    .map_or_else(|| load(path).map(|image| (path.clone(), Arc::new(Mipmaps::new(&image)))), Ok)?,
            );
        }

        let look = |kind: usize, tint: Vec4, sizes: Vec2, lifetimes: Vec2, degrees: f32| Look {
            tint,
            sizes: sizes * rain.scale,
            lifetimes,
            scale: Vec2::ONE,
            turn: Vec2::from_angle(degrees.to_radians()),
            textured: paths[kind].is_some().into(),
            ..Look::default()
        };
        // A physical drop has its own diameter, which this only scales.
        let drop_sizes = if drops.motion == Motion::Physical { Vec2::ONE } else { drops.size };
        let by_kind = [
            Look {
                scale: vec2(drops.stretch, 1.0),
                smoothness: 1.0,
                ..look(0, drops.tint, drop_sizes, Vec2::splat(drops.lifetime), drops.texture_angle)
            },
            Look {
                scale: splashes.scale,
                smoothness: splashes.smoothness,
                ..look(1, splashes.tint, splashes.size, Vec2::splat(splashes.lifetime), 0.0)
            },
            Look {
                alpha_threshold: ripples.alpha_threshold,
                ..look(2, ripples.tint, ripples.size, ripples.lifetime, ripples.texture_angle)
            },
            Look {
                soft_distance: mist.soft_distance,
                smoothness: mist.smoothness,
                ..look(3, mist.tint, mist.size, mist.lifetime, 0.0)
            },
        ];

        let constant = Curve(vec![(0.0, 1.0)]);
        let over_life = [
            (&drops.colour_over_life, &constant),
            (&splashes.colour_over_life, &splashes.size_over_life),
            (&ripples.colour_over_life, &ripples.size_over_life),
            (&mist.colour_over_life, &mist.size_over_life),
        ];
        let times = (0..CURVE_STEPS).map(|step| step as f32 / (CURVE_STEPS - 1) as f32);
        let curves = over_life.into_iter().flat_map(|(colour, size)| {
            times.clone().map(|time| CurvePoint {
                colour: colour.at(time),
                size: size.at(time),
                ..CurvePoint::default()
            })
        });
        Ok(Self { by_kind, curves: curves.collect(), textures })
    }
}

#[cfg(feature = "import")]
fn load(path: &Path) -> Result<Texture> {
    Ok(Texture::load(path)?)
}

#[cfg(not(feature = "import"))]
fn load(_: &Path) -> Result<Texture> {
    Err(crate::Error::Invalid { what: "a particle texture", fault: "cannot be read without Pluvia's `import` feature" })
}

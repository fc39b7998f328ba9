//! What the square is made of.

use glam::{IVec2, Vec3};
use pluvia::assets::{Material, Scene, Texture};

use super::patterns::{self, Courses};

/// The colour of every lamp.
pub const LAMPLIGHT: Vec3 = Vec3::new(1.0, 0.56, 0.22);

/// A material. Its number is its index in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stuff {
    Cobbles,
    Ashlar,
    Brick,
    Plaster,
    Slates,
    Planks,
    Enamel,
    Canvas,
    Steel,
    Glass,
    LitWindow,
    Dial,
    Bulb,
    Leaves,
}

/// A material, and a colour that multiplies it.
#[derive(Clone, Copy)]
pub struct Paint(pub Stuff, pub Vec3);

impl From<Stuff> for Paint {
    fn from(stuff: Stuff) -> Self {
        Self(stuff, Vec3::ONE)
    }
}

impl Stuff {
    const ALL: [Self; 14] = {
        use Stuff::*;
        [Cobbles, Ashlar, Brick, Plaster, Slates, Planks, Enamel, Canvas, Steel, Glass, LitWindow, Dial, Bulb, Leaves]
    };

    pub const fn tinted(self, red: f32, green: f32, blue: f32) -> Paint {
        Paint(self, Vec3::new(red, green, blue))
    }

    /// Metres that its textures cover before they repeat.
    pub fn tile(self) -> f32 {
        match self {
            Self::Cobbles | Self::Ashlar => 2.4,
            Self::Plaster => 4.0,
            _ => 2.0,
        }
    }

    /// Its blocks and their relief in metres, if it is laid in rows.
    fn courses(self) -> Option<(Courses, f32)> {
        let (count, untidiness, joint, colours, mortar, relief) = match self {
            Self::Cobbles => ([11, 16], 0.45, [0.03, 0.3], [[0.17, 0.175, 0.19], [0.27, 0.23, 0.2]], 0.05, 0.017),
            Self::Ashlar => ([3, 6], 0.25, [0.012, 0.04], [[0.3, 0.29, 0.27], [0.38, 0.35, 0.3]], 0.1, 0.012),
            Self::Brick => ([9, 26], 0.06, [0.06, 0.1], [[0.3, 0.1, 0.06], [0.42, 0.2, 0.11]], 0.3, 0.006),
            Self::Slates => ([8, 10], 0.15, [0.02, 0.07], [[0.3, 0.3, 0.3], [0.45, 0.43, 0.42]], 0.04, 0.03),
            Self::Planks => ([1, 12], 0.08, [0.02, 0.06], [[0.2, 0.115, 0.06], [0.3, 0.19, 0.11]], 0.03, 0.005),
            _ => return None,
        };
        let (count, colours, mortar) = (IVec2::from(count), colours.map(Vec3::from), Vec3::splat(mortar));
        let lap = if self == Self::Slates { 0.7 } else { 0.0 };
        Some((Courses { count, untidiness, joint, colours, mortar, lap }, relief))
    }

    fn material(self, textures: &mut Vec<Texture>) -> Material {
        let mut keep = |texture| {
            textures.push(texture);
            Some(textures.len() - 1)
        };
        let mut material = Material::default();
        material.name = format!("{self:?}");
        let baked = match self.courses() {
            Some((courses, relief)) => Some(patterns::bake(relief / self.tile(), |uv| courses.grain(uv))),
            None => (self == Self::Plaster).then(|| patterns::bake(0.02 / self.tile(), patterns::plaster)),
        };
        if let Some(baked) = baked {
            [material.base_colour_texture, material.normal_texture, material.metallic_roughness_texture] =
                baked.map(&mut keep);
        }
        match self {
            Self::Enamel => material.roughness = 0.35,
            Self::Steel => (material.roughness, material.metallic) = (0.25, 1.0),
            Self::Glass | Self::LitWindow => {
                (material.base_colour, material.roughness) = (Vec3::splat(0.02).extend(1.0), 0.06)
            }
            Self::Bulb => (material.base_colour, material.emissive) = (Vec3::ZERO.extend(1.0), LAMPLIGHT * 16.0),
            Self::Dial => material.emissive = Vec3::new(1.2, 0.9, 0.5),
            Self::Leaves => {
                (material.base_colour_texture, material.alpha_cutoff) = (keep(patterns::leaves()), Some(0.4));
            }
            _ => {}
        }
        if self == Self::LitWindow {
            (material.emissive, material.emissive_texture) = (Vec3::splat(1.5), keep(patterns::rooms()));
        }
        material
    }
}

/// A scene with every material, and nothing else.
pub fn scene() -> Scene {
    let mut scene = Scene::default();
    scene.materials = Stuff::ALL.iter().map(|stuff| stuff.material(&mut scene.textures)).collect();
    scene
}

//! The town's materials.

use glam::{Vec2, Vec3, Vec4, vec3};
use pluvia_assets::{Scene, Texture};
use rayon::prelude::*;

use crate::noise::Noise;
use crate::textures::{self, Masonry, Texel};

pub const LAMPLIGHT: Vec3 = vec3(1.0, 0.55, 0.21);
pub const RED_LIGHT: Vec3 = vec3(1.0, 0.045, 0.03);
pub const GREEN_LIGHT: Vec3 = vec3(0.05, 0.85, 0.55);

pub const IRON: Paint = Material::Joinery.tinted(0.018, 0.022, 0.022);
pub const WHITE: Paint = Material::Joinery.tinted(0.72, 0.7, 0.63);
pub const TIMBER: Paint = Material::Planks.tinted(0.5, 0.45, 0.42);
pub const ROPE: Paint = Material::Goods.tinted(0.16, 0.12, 0.07);

macro_rules! materials {
    ($($material:ident),*) => {
        /// A material. Its discriminant is its index in the scene.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Material { $($material),* }
        const MATERIALS: &[Material] = &[$(Material::$material),*];
    };
}
materials!(
    Cobbles, Flags, Ashlar, Brick, Plaster, Slates, Pantiles, Planks, Boards, Enamel, Joinery, Canvas, Goods, Turf,
    Steel, DarkPane, Glass, Room, Bulb, Shade, RedNeon, GreenNeon, Leaves, Sea
);

/// A material, and a colour that multiplies it.
#[derive(Clone, Copy)]
pub struct Paint(pub Material, pub Vec3);

impl From<Material> for Paint {
    fn from(material: Material) -> Self {
        Self(material, Vec3::ONE)
    }
}

impl Paint {
    pub fn shaded(self, share: f32) -> Self {
        Self(self.0, self.1 * share)
    }
}

const MASONRY: Masonry = Masonry {
    count: [4, 8],
    untidiness: 0.22,
    joint: [0.012, 0.06],
    colours: [[0.3, 0.29, 0.27], [0.42, 0.37, 0.3]],
    mortar: [0.14, 0.13, 0.11],
    lap: 0.0,
    crown: 0.03,
    fibre: 0.0,
};

impl Material {
    pub const fn tinted(self, red: f32, green: f32, blue: f32) -> Paint {
        Paint(self, vec3(red, green, blue))
    }

    /// Metres that its textures cover before they repeat.
    pub fn tile(self) -> f32 {
        match self {
            Self::Cobbles => 2.6,
            Self::Ashlar | Self::Flags => 3.0,
            Self::Plaster => 5.0,
            Self::Turf => 30.0,
            _ => 2.0,
        }
    }

    /// Metres from the bottom of its relief to the top.
    fn relief(self) -> f32 {
        match self {
            Self::Cobbles => 0.024,
            Self::Pantiles => 0.06,
            Self::Slates | Self::Boards | Self::Ashlar => 0.02,
            Self::Plaster | Self::Canvas | Self::Flags => 0.012,
            Self::Brick | Self::Planks => 0.008,
            Self::Enamel => 0.004,
            _ => 0.0,
        }
    }

    /// The material whose textures it uses, which may be itself.
    fn textured_as(self) -> Self {
        match self {
            Self::Joinery => Self::Enamel,
            Self::Goods | Self::Turf => Self::Canvas,
            own => own,
        }
    }

    fn grain(self, noise: &Noise, uv: Vec2) -> Texel {
        let laid = |count, untidiness, joint, colours| Masonry { count, untidiness, joint, colours, ..MASONRY };
        let dark = |courses| Masonry { mortar: [0.04, 0.036, 0.03], ..courses };
        let courses = match self {
            Self::Cobbles => Masonry {
                crown: 0.11,
                ..dark(laid([14, 20], 0.5, [0.035, 0.22], [[0.16, 0.17, 0.19], [0.29, 0.235, 0.2]]))
            },
            Self::Flags => dark(laid([4, 6], 0.3, [0.008, 0.035], [[0.22, 0.22, 0.22], [0.3, 0.27, 0.23]])),
            Self::Brick => Masonry {
                mortar: [0.3, 0.27, 0.23],
                ..laid([9, 26], 0.08, [0.05, 0.12], [[0.25, 0.075, 0.045], [0.42, 0.19, 0.1]])
            },
            Self::Slates => Masonry {
                lap: 0.7,
                ..dark(laid([8, 10], 0.15, [0.015, 0.05], [[0.075, 0.085, 0.1], [0.14, 0.14, 0.15]]))
            },
            Self::Planks => Masonry {
                fibre: 0.9,
                crown: 0.0,
                ..dark(laid([1, 12], 0.03, [0.015, 0.05], [[0.2, 0.115, 0.06], [0.3, 0.2, 0.12]]))
            },
            Self::Boards => Masonry {
                fibre: 0.3,
                lap: 0.7,
                crown: 0.0,
                ..dark(laid([1, 10], 0.02, [0.015, 0.04], [[0.68; 3], [0.72; 3]]))
            },
            Self::Plaster => return textures::plaster(noise, uv),
            Self::Pantiles => return textures::pantiles(noise, uv),
            Self::Enamel => return textures::enamel(noise, uv),
            Self::Canvas => return textures::cloth(noise, uv),
            _ => MASONRY,
        };
        courses.grain(noise, uv)
    }

    fn textures(self, noise: &Noise) -> Vec<Texture> {
        match self {
            Self::Leaves => vec![textures::leaves(noise.side)],
            Self::Room => vec![textures::rooms(noise)],
            _ if self.relief() == 0.0 => vec![],
            _ => textures::bake(noise.side, self.relief() / self.tile(), |uv| self.grain(noise, uv)).into(),
        }
    }

    /// `first` is the index of its first texture.
    fn to_pbr(self, first: usize) -> pluvia_assets::Material {
        let mut material = pluvia_assets::Material::default();
        material.name = format!("{self:?}");
        let mut glow = |light: Vec3| (material.base_colour, material.emissive) = (Vec4::W, light);
        match self {
            Self::Bulb => glow(LAMPLIGHT * 22.0),
            Self::Shade => glow(vec3(1.0, 0.68, 0.34) * 1.6),
            Self::RedNeon => glow(RED_LIGHT * 9.0),
            Self::GreenNeon => glow(GREEN_LIGHT * 4.0),
            Self::Room => {
                glow(Vec3::splat(1.1));
                material.emissive_texture = Some(first);
            }
            Self::Steel => (material.roughness, material.metallic) = (0.25, 1.0),
            Self::DarkPane => (material.base_colour, material.roughness) = (Vec3::splat(0.05).extend(1.0), 0.05),
            Self::Sea => (material.base_colour, material.roughness) = (Vec4::new(0.012, 0.022, 0.025, 1.0), 0.05),
            Self::Glass => {
                (material.base_colour, material.roughness) = (Vec4::new(0.5, 0.6, 0.58, 0.1), 0.06);
                material.blended = true;
            }
            Self::Leaves => {
                (material.base_colour_texture, material.alpha_cutoff) = (Some(first), Some(0.4));
                material.roughness = 0.6;
            }
            _ => {
                [material.base_colour_texture, material.normal_texture, material.metallic_roughness_texture] =
                    [0, 1, 2].map(|map| Some(first + map));
            }
        }
        material
    }
}

/// A scene with every material and nothing else. Textures have `side` texels a side.
pub fn scene(side: usize) -> Scene {
    let (noise, mut scene) = (Noise::new(side), Scene::default());
    let textures: Vec<_> = MATERIALS.par_iter().map(|material| material.textures(&noise)).collect();
    let first = |material: Material| textures[..material.textured_as() as usize].iter().map(Vec::len).sum();
    scene.materials = MATERIALS.iter().map(|&material| material.to_pbr(first(material))).collect();
    scene.textures = textures.into_iter().flatten().collect();
    scene
}

/// The pavement's material and its textures, to go after `first` other textures, and the metres that those cover.
pub fn paving(side: usize, first: usize) -> (pluvia_assets::Material, Vec<Texture>, f32) {
    let flags = Material::Flags;
    (flags.to_pbr(first), flags.textures(&Noise::new(side.next_power_of_two())), flags.tile())
}

//! Local volumes of fog.

use glam::{DAffine3, DVec3, Vec3};
use pluvia_assets::toml_value::Within;
use pluvia_assets::{Scene, Table};
use pluvia_shaders::render::fog::light;
use slotmap::{DefaultKey, SlotMap};

use crate::frame::{Result, require, rows};

/// A picture shows only this many banks, the nearest.
pub(super) const MOST_SHOWN: usize = 64;

/// A box or an ellipsoid of fog. A picture shows the 64 that are nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FogBank {
    /// The transform to the world from a cube of side one about the origin.
    pub world_from_box: DAffine3,
    /// Its extinction coefficient per metre, whatever the host's unit of length.
    pub density: f32,
    /// Its albedo.
    pub colour: Vec3,
    /// The share of the way from its surface to its centre over which it reaches full density, from 0 to 1.
    pub softness: f32,
    /// Whether it is the ellipsoid that fits in the box.
    pub ellipsoid: bool,
}

impl FogBank {
    /// A white box with soft edges.
    pub fn new(world_from_box: DAffine3, density: f32) -> Self {
        Self { world_from_box, density, colour: Vec3::ONE, softness: 0.5, ellipsoid: false }
    }

    /// The `[[fog_bank]]` tables of a scene's file.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            density: Option<Within<0, 100>>,
            colour: Option<[f32; 3]>,
            softness: Option<Within<0, 1>>,
            ellipsoid: Option<bool>,
        }
        let read = |table: &Table| {
            let Keys { density, colour, softness, ellipsoid } = table.read(&Table::TRANSFORM)?;
            let default = Self::new(table.transform()?, density.map_or(0.2, |density| density.0 as f32));
            let bank = Self {
                colour: colour.map_or(default.colour, Vec3::from),
                softness: softness.map_or(default.softness, |softness| softness.0 as f32),
                ellipsoid: ellipsoid.unwrap_or(default.ellipsoid),
                ..default
            };
            Ok(bank.carried_by(DAffine3::IDENTITY).map_err(|cause| table.fault("colour", cause))?)
        };
        scene.tables("fog_bank")?.into_iter().map(read).collect()
    }

    pub(crate) fn carried_by(self, map: DAffine3) -> Result<Self> {
        let world_from_box = map * self.world_from_box;
        let placed = world_from_box.is_finite() && world_from_box.inverse().as_affine3a().matrix3.is_finite();
        require(placed, "a fog bank's transform", "is not finite, or is flat")?;
        require((0.0..=100.0).contains(&self.density), "a fog bank's density", "is not from 0 to 100 per metre")?;
        let shares = self.colour.extend(self.softness).to_array().iter().all(|share| (0.0..=1.0).contains(share));
        require(shares, "a fog bank's colour or softness", "is not from 0 to 1")?;
        Ok(Self { world_from_box, ..self })
    }
}

pub type FogBanks = SlotMap<DefaultKey, FogBank>;

/// The banks nearest to `eye`, for shaders whose positions are measured from `origin`.
pub(super) fn nearest(banks: &FogBanks, eye: DVec3, origin: DVec3) -> Vec<light::FogBank> {
    let gap = |bank: &FogBank| {
        let inside = bank.world_from_box.inverse().transform_point3(eye).clamp(DVec3::splat(-0.5), DVec3::splat(0.5));
        bank.world_from_box.transform_point3(inside).distance(eye)
    };
    let mut banks: Vec<_> = banks.values().map(|bank| (gap(bank), bank)).collect();
    banks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let on_gpu = |(_, bank): (f64, &FogBank)| {
        let unit_from_world = DAffine3::from_scale(DVec3::splat(2.0)) * bank.world_from_box.inverse();
        light::FogBank {
            unit_from_scene: rows((unit_from_world * DAffine3::from_translation(origin)).as_affine3a()),
            colour: bank.colour,
            extinction: bank.density,
            softness: bank.softness.max(1e-4),
            ellipsoid: bank.ellipsoid.into(),
            ..Default::default()
        }
    };
    banks.into_iter().take(MOST_SHOWN).map(on_gpu).collect()
}

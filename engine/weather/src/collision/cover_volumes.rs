//! Boxes that shelter where there is no roof, muffle the sound of rain, or keep water out.

use std::sync::{Arc, LazyLock};

use glam::{DAffine3, DVec3, Vec3};
use pluvia_assets::{Mesh, Scene, Table};
use slotmap::{DefaultKey, SlotMap};

use crate::collision::sources::{Source, Sources};
use crate::frame::{CoverVolumeId, Error, Result, SourceId, require};

/// Muffling sets in over this many metres within a volume's sides and top.
const THRESHOLD: f64 = 0.5;

static CUBE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let corners =
        [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Arc::new(Mesh::new(&corners, triangles.as_flattened()).expect("a cube is a sound mesh"))
});

/// An unseen box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoverVolume {
    /// From a cube of side one about the origin.
    pub world_from_box: DAffine3,
    /// Whether drops vanish at its faces, so that all within it stays dry.
    pub blocks_rain: bool,
    /// The least [`shelter`](crate::WetAnswer::shelter) within it, from 0 to 1.
    pub muffling: f32,
    /// Whether water stays out of it, wherever its sheet runs.
    pub keeps_water_out: bool,
}

impl CoverVolume {
    /// One that blocks rain and muffles it fully.
    pub fn new(world_from_box: DAffine3) -> Self {
        Self { world_from_box, blocks_rain: true, muffling: 1.0, keeps_water_out: false }
    }

    /// The `[[cover_volume]]` tables of a scene's file.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            blocks_rain: Option<bool>,
            muffling: Option<pluvia_assets::toml_value::Within<0, 1>>,
            keeps_water_out: Option<bool>,
        }
        let read = |table: &Table| {
            let keys: Keys = table.read(&Table::TRANSFORM)?;
            let volume = Self {
                world_from_box: table.transform()?,
                blocks_rain: keys.blocks_rain.unwrap_or(true),
                muffling: keys.muffling.map_or(1.0, |muffling| muffling.0 as f32),
                keeps_water_out: keys.keeps_water_out.unwrap_or(false),
            };
            volume.check().map_err(|cause| table.fault("scale", cause))?;
            Ok(volume)
        };
        scene.tables("cover_volume")?.into_iter().map(read).collect()
    }

    pub(crate) fn source(&self) -> Option<Source> {
        self.blocks_rain.then(|| Source::new(CUBE.clone(), self.world_from_box).without_field().for_cover_volume())
    }

    fn check(&self) -> Result<()> {
        require(self.world_from_box.inverse().is_finite(), "a cover volume", "is flat, or not finite")?;
        require((0.0..=1.0).contains(&self.muffling), "a cover volume's muffling", "is not from 0 to 1")
    }
}

#[derive(Default)]
pub struct CoverVolumes(SlotMap<DefaultKey, (CoverVolume, Option<SourceId>)>);

impl CoverVolumes {
    pub fn add(&mut self, volume: CoverVolume, sources: &mut Sources) -> Result<CoverVolumeId> {
        volume.check()?;
        let source = volume.source().map(|source| sources.add(source)).transpose()?;
        Ok(CoverVolumeId(self.0.insert((volume, source))))
    }

    pub fn move_to(&mut self, id: CoverVolumeId, world_from_box: DAffine3, sources: &mut Sources) -> Result<()> {
        let (volume, source) = self.0.get_mut(id.0).ok_or(Error::UnknownCoverVolume(id))?;
        let moved = CoverVolume { world_from_box, ..*volume };
        moved.check()?;
        source.map_or(Ok(()), |source| sources.move_to(source, world_from_box))?;
        *volume = moved;
        Ok(())
    }

    pub fn remove(&mut self, id: CoverVolumeId, sources: &mut Sources) -> Result<()> {
        let (_, source) = self.0.remove(id.0).ok_or(Error::UnknownCoverVolume(id))?;
        source.map_or(Ok(()), |source| sources.remove(source))
    }

    /// The `world_from_box` of each that does.
    pub fn keeping_water_out(&self) -> impl Iterator<Item = DAffine3> {
        self.0.values().filter(|(volume, _)| volume.keeps_water_out).map(|(volume, _)| volume.world_from_box)
    }

    pub fn muffling(&self, point: DVec3) -> f32 {
        let within = |(volume, _): &(CoverVolume, _)| {
            let (inward, matrix) = (volume.world_from_box.inverse(), volume.world_from_box.matrix3);
            let (at, sides) =
                (inward.transform_point3(point), DVec3::from([0, 1, 2].map(|axis| matrix.col(axis).length())));
            // A listener who stands on its floor is well within it.
            let depths = (0.5 - at.abs().with_y(at.y)) * sides / (sides / 2.0).min(DVec3::splat(THRESHOLD));
            if at.y < -0.501 { 0.0 } else { volume.muffling * depths.min_element().clamp(0.0, 1.0) as f32 }
        };
        self.0.values().map(within).fold(0.0, f32::max)
    }
}

//! A scene that is ready to be walked in: its lamps, its smoke and its moving parts.

use std::path::Path;

use anyhow::Result;
use glam::DVec3;
use pluvia::Volume;
use pluvia_assets::{LightShape, Scene};
use pluvia_frontend::{Outputs, SettingsOptions};
use pluvia_town::{Cast, Lamp, Props, Town, VIEWPOINT};

use crate::eye::Eye;
use crate::renderer::Quality;

/// The candelas of a glTF light that is one unit strong here.
pub const CANDELAS: f32 = 50.0;

pub struct Stage {
    pub scene: Scene,
    /// Where the scene is best seen from, if it says.
    pub viewpoint: Option<Eye>,
    /// Smoke and fire, beside those of a scene file.
    pub volumes: Vec<Volume>,
    props: Props,
}

impl Stage {
    /// Reads a scene, or with no file generates the town.
    pub fn open(file: Option<&Path>, quality: Quality) -> Result<Self> {
        let Some(file) = file else { return Self::town(quality) };
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pvol")) {
            return crate::plinth::stage(file);
        }
        let scene = Scene::load(file)?;
        scene.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", file.display()));
        Ok(Self::new(scene))
    }

    pub fn new(mut scene: Scene) -> Self {
        if scene.is_animated() {
            scene.pose(0.0);
        }
        Self { scene, viewpoint: None, volumes: Vec::new(), props: Props::default() }
    }

    fn town(quality: Quality) -> Result<Self> {
        let is_cheap = quality == Quality::Low;
        let town = Town::new(if is_cheap { 128 } else { 1024 });
        let (volumes, viewpoint) = (town.volumes(is_cheap)?, Some(Eye::looking_at(VIEWPOINT[0], VIEWPOINT[1])));
        Ok(Self { viewpoint, volumes, props: town.props, ..Self::new(town.scene) })
    }

    /// What errors call it.
    pub fn name(&self) -> String {
        self.scene.files.first().map_or("the scene".into(), |file| file.display().to_string())
    }

    /// Keeps the files that it came from, and those that its settings name, from being written over.
    pub fn spare_files(&self, outputs: &mut Outputs, settings: &SettingsOptions) -> Result<()> {
        outputs.spare_scene(&self.scene, settings)?;
        self.volumes.iter().try_for_each(|volume| outputs.spare(volume.file.path()))
    }

    pub fn cast(&self) -> Option<Cast> {
        self.props.cast
    }

    pub fn is_cast(&self, node: usize) -> bool {
        self.cast().is_some_and(|cast| cast.contains(node))
    }

    /// Puts the moving nodes where they are at `time`, after a step of some `seconds`.
    pub fn advance(&mut self, time: f64, seconds: f64, visitor: DVec3) {
        if self.scene.is_animated() {
            self.scene.pose(time);
        }
        self.props.pose(&mut self.scene, time);
        self.props.swing_doors(&mut self.scene, visitor, seconds);
    }

    /// Every lamp, where it now is.
    pub fn lamps(&self) -> Vec<Lamp> {
        let from_file = self.scene.lights.iter().filter(|light| light.is_on(&self.scene)).filter_map(|light| {
            let (place, intensity) = (light.world_from_light(&self.scene), light.colour * light.intensity / CANDELAS);
            let cone = match light.shape {
                LightShape::Point => None,
                LightShape::Spot { outer, .. } => {
                    Some((-place.matrix3.z_axis.as_vec3().try_normalize()?, outer.max(0.01)))
                }
                _ => return None,
            };
            let range = light.range.unwrap_or(Lamp::range_for(intensity));
            (intensity.max_element() > 0.0 && range > 0.0).then_some(Lamp {
                position: place.translation,
                intensity,
                radius: 0.1,
                range,
                cone,
            })
        });
        self.props.lamps(&self.scene).chain(from_file).collect()
    }
}

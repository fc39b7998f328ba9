//! A level: a loaded scene with its lamps, smoke and moving parts. It holds nothing on the GPU.

use std::path::Path;

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3, Vec4};
use pluvia::{Disturbance, Heater, Volume};
use pluvia_assets::volume::VolumeFile;
use pluvia_assets::{LightShape, Material, Model, Node, Primitive, Scene};
use pluvia_town::{Lamp, PlayerNodes, Props, Town, VIEWPOINT};

use crate::camera::CameraPose;
use crate::deferred::Quality;
use crate::stage::{self, Stage};

/// Candelas, the unit of glTF's lights, in one unit of a lamp's intensity.
pub const CANDELAS: f32 = 50.0;

pub struct Level {
    pub scene: Scene,
    /// The opening camera, if the level has one of its own.
    pub viewpoint: Option<CameraPose>,
    /// Smoke and fire, in addition to any in a scene file.
    pub volumes: Vec<Volume>,
    /// Heaters, likewise.
    pub heaters: Vec<Heater>,
    props: Props,
    /// What a user's model stands on. The town has none.
    pub stage: Option<Stage>,
    /// The model of the stage's ground, once it has been needed, and whether the scene's last node places that.
    ground: (Option<usize>, bool),
}

/// A model's directional light.
#[derive(Clone, Copy)]
pub struct Sun {
    pub towards: Vec3,
    /// Its colour, with a largest channel of one.
    pub tint: Vec3,
}

impl Level {
    /// Reads a scene, or with no file generates the town.
    pub fn open(file: Option<&Path>, quality: Quality) -> Result<Self> {
        let Some(file) = file else { return Self::town(quality) };
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pvol")) {
            return Self::volume_preview(file);
        }
        let scene = Scene::load(file)?;
        scene.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", file.display()));
        Ok(Self::staged(scene))
    }

    /// A level for a user's scene, with the scene's first camera and a stage.
    pub fn staged(scene: Scene) -> Self {
        let mut level = Self::new(scene);
        level.set_stage();
        level.viewpoint = level.scene.cameras.first().map(|&branch| {
            let place = level.scene.tree[branch].world_from_branch;
            CameraPose::looking_at(place.translation, place.translation - place.matrix3.z_axis.normalize_or_zero())
        });
        level
    }

    pub fn new(mut scene: Scene) -> Self {
        if scene.is_animated() {
            scene.pose(0.0);
        }
        Self {
            scene,
            viewpoint: None,
            volumes: Vec::new(),
            heaters: Vec::new(),
            props: Props::default(),
            stage: None,
            ground: (None, false),
        }
    }

    fn town(quality: Quality) -> Result<Self> {
        let is_cheap = quality == Quality::Low;
        let town = Town::new(if is_cheap { 128 } else { 1024 });
        let (volumes, viewpoint) = (town.volumes(is_cheap)?, Some(CameraPose::looking_at(VIEWPOINT[0], VIEWPOINT[1])));
        Ok(Self { viewpoint, volumes, heaters: town.heaters(), props: town.props, ..Self::new(town.scene) })
    }

    /// A level that shows one `.pvol` file on a plain floor.
    fn volume_preview(path: &Path) -> Result<Self> {
        /// The volume is scaled so that its longest side is this many metres.
        const SIZE: f64 = 4.0;
        let file = VolumeFile::open(path)?;
        let [low, high] = file.header().bounds();
        let scale = SIZE / (high - low).max_element();
        let mut volume = Volume::new(file, DAffine3::from_scale(DVec3::splat(scale)));
        volume.flame_lights = 3;

        let (mut scene, mut floor) = (Scene::default(), Material::default());
        (floor.base_colour, floor.metallic, floor.roughness) = (Vec4::new(0.2, 0.19, 0.18, 1.0), 0.0, 0.8);
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z) * 100.0);
        scene.models = vec![Model::new("floor", vec![Primitive::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]], 0)])];
        (scene.materials, scene.nodes) = (vec![floor], vec![Node::new("floor", 0, DAffine3::IDENTITY)]);
        let viewpoint = CameraPose::looking_at(DVec3::new(-3.9, 1.65, 2.6), DVec3::Y * (high.y - low.y) * scale * 0.45);
        Ok(Self { viewpoint: Some(viewpoint), volumes: vec![volume], ..Self::new(scene) })
    }

    /// Measures the scene, and puts the ground under it or takes that away.
    pub fn set_stage(&mut self) {
        self.scene.nodes.truncate(self.own_nodes());
        (self.stage, self.ground.1) = (Stage::of(&self.scene), false);
        if let Some(stage) = self.stage.filter(Stage::needs_ground) {
            let model = *self.ground.0.get_or_insert_with(|| stage::add_ground(&mut self.scene));
            self.scene.nodes.push(stage.ground(model));
            self.ground.1 = true;
        }
    }

    /// How many of the scene's nodes are its own. The stage's ground follows them.
    pub fn own_nodes(&self) -> usize {
        self.scene.nodes.len() - usize::from(self.ground.1)
    }

    /// Lends the scene without the stage's ground.
    pub fn with_own_scene<R>(&mut self, work: impl FnOnce(&mut Scene) -> R) -> R {
        let ground = self.scene.nodes.split_off(self.own_nodes());
        let result = work(&mut self.scene);
        self.scene.nodes.extend(ground);
        result
    }

    /// See [`Stage::scale`].
    pub fn scale(&self) -> f32 {
        self.stage.map_or(1.0, |stage| stage.scale())
    }

    /// The brightest of the scene's directional lights that shine from above.
    pub fn sun(&self) -> Option<Sun> {
        let lights =
            self.scene.lights.iter().filter(|light| light.shape == LightShape::Directional && light.is_on(&self.scene));
        let suns = lights.filter_map(|light| {
            let towards = light.world_from_light(&self.scene).matrix3.z_axis.as_vec3().try_normalize()?;
            let brightest = light.colour.max_element();
            let sun = Sun { towards, tint: light.colour / brightest };
            (towards.y > 0.0 && brightest * light.intensity > 0.0).then_some((brightest * light.intensity, sun))
        });
        suns.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sun)| sun)
    }

    /// The nodes of the player's figure, which only the town has.
    pub fn player_nodes(&self) -> Option<PlayerNodes> {
        self.props.player
    }

    pub fn is_player_node(&self, node: usize) -> bool {
        self.player_nodes().is_some_and(|player| player.contains(node))
    }

    /// Poses the moving nodes for `time`, after a step of `seconds`. Doors open near `visitor`.
    pub fn advance(&mut self, time: f64, seconds: f64, visitor: DVec3) {
        if self.scene.is_animated() {
            self.scene.pose(time);
        }
        self.props.pose(&mut self.scene, time);
        self.props.swing_doors(&mut self.scene, visitor, seconds);
    }

    /// The wheels that touch the ground at `time`.
    pub fn wheels(&self, time: f64) -> impl Iterator<Item = Disturbance> + use<> {
        self.props.wheels(time)
    }

    /// Every lamp, in world space and in the current pose.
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
            let lamp = Lamp { position: place.translation, intensity, radius: 0.1, range, cone };
            (intensity.max_element() > 0.0 && range > 0.0).then_some(lamp)
        });
        self.props.lamps(&self.scene).chain(from_file).collect()
    }
}

//! What belongs to the main queue. [`Drawing::draw`] lists its part of a frame from top to bottom.

use glam::UVec2;
use pluvia_gpu::{Commands, Device};

use crate::composite::{Air, Outlook};
use crate::debug::Inspector;
use crate::draw::{Painter, Side};
use crate::light::LightTable;
use crate::rain::Rain;
use crate::target::{Canvas, Easel};
use crate::waves::Waves;
use crate::{Camera, Part, Result, Target};

/// What drawing reads of the simulation, or hands back to it.
pub struct Simulated<'a> {
    pub rain: &'a mut Rain,
    pub waves: &'a mut Waves,
    pub inspector: &'a mut Inspector,
}

/// How far a picture has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Prepared,
    /// Its water is found and its smoke marched, and it lacks only the particles in front.
    Behind {
        sprites: bool,
    },
}

pub struct Drawing {
    easel: Easel,
    lights: LightTable,
    pub air: Air,
    pub painter: Painter,
    /// The picture that is under way, with its camera and its size.
    stage: Option<(Stage, Camera, UVec2)>,
    /// Whether the next picture has nothing to do with the last.
    cut: bool,
}

impl Drawing {
    pub fn new(device: &Device) -> Result<Self> {
        let (lights, air, painter) = (LightTable::new(device)?, Air::new(device)?, Painter::new(device)?);
        Ok(Self { easel: Easel::default(), lights, air, painter, stage: None, cut: true })
    }

    /// A step has been taken, so what was prepared is out of date.
    pub fn step(&mut self, cut: bool) {
        (self.stage, self.cut) = (None, self.cut || cut);
    }

    pub fn prepare(&mut self, commands: &mut Commands<'_>, target: &Target<'_>, outlook: &Outlook<'_>) -> Result<()> {
        self.lights.upload(commands, target, outlook.space, outlook.origin)?;
        self.air.prepare(commands, target, self.lights.resources(target), outlook, std::mem::take(&mut self.cut))?;
        self.stage = Some((Stage::Prepared, target.camera, target.area().size));
        Ok(())
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        target: &Target<'_>,
        outlook: &Outlook<'_>,
        Simulated { rain, waves, inspector }: Simulated<'_>,
    ) -> Result<()> {
        let (settings, (camera, size)) = (outlook.settings, (target.camera, target.area().size));
        let under_way = self.stage.take().filter(|stage| (stage.1, stage.2) == (camera, size)).map(|stage| stage.0);
        let stage = under_way.filter(|&stage| stage == Stage::Prepared || target.part == Part::InFront);
        if stage.is_none() {
            self.prepare(commands, target, outlook)?;
        }
        let Self { easel, lights, air, painter, .. } = self;
        let (canvas, maps) = (&easel.open(commands, target, outlook.space)?, air.maps.clone());
        let scene = commands.uniform(&maps.scene);
        let bound = maps.bind(&scene, lights.resources(target), outlook);

        let mut sprites = stage == Some(Stage::Behind { sprites: true });
        if !matches!(stage, Some(Stage::Behind { .. })) {
            if settings.collision.depth {
                rain.keep_depth(commands, canvas)?;
            }
            if let Some(heights) = &target.water_heights {
                waves.keep(commands, heights, outlook.space, settings.masks.area)?;
            }
            air.water.iter_mut().try_for_each(|water| water.find(commands, bound, canvas, outlook))?;
            let exposure = target.lighting.exposure;
            air.plumes.iter_mut().try_for_each(|plumes| plumes.march(commands, bound, canvas, outlook, exposure))?;
        }
        let mut paint = |commands: &mut Commands<'_>, canvas: &Canvas, side| {
            if !std::mem::replace(&mut sprites, true) {
                painter.project(commands, &rain.snapshot(), canvas, bound, outlook)?;
            }
            painter.raster(commands, canvas, bound, side);
            Result::Ok(())
        };
        if target.part != Part::InFront {
            if let Some(colour) = air.water.as_mut().map_or(Ok(None), |water| water.rain_layer(commands))? {
                paint(
                    commands,
                    &Canvas { colour, layered: true, reactive: None, ..canvas.clone() },
                    Side::BeyondWater,
                )?;
            }
            air.draw(commands, bound, canvas, outlook)?;
            if target.glass.is_some() {
                paint(commands, canvas, Side::BehindGlass)?;
            }
        }
        if target.part != Part::Behind {
            paint(commands, canvas, Side::InFront)?;
            inspector.show(commands, canvas, bound.lights);
        }
        easel.close(commands, target);
        self.stage = (target.part == Part::Behind).then_some((Stage::Behind { sprites }, camera, size));
        Ok(())
    }
}

//! A stage, its weather and its renderer: the whole of a frame, whether or not there is a window.

use anyhow::Result;
use pluvia_gpu::{Commands, Device, Image, QueueRole, Stream};

use crate::arguments::Arguments;
use crate::eye::Eye;
use crate::renderer::{Quality, Renderer, Scenery, Shot};
use crate::stage::Stage;

pub struct Show {
    stream: Stream,
    device: Device,
    quality: Quality,
    renderer: Renderer,
    stage: Stage,
    scenery: Scenery,
    time: f64,
    step: f32,
}

impl Show {
    pub fn new(device: &Device, arguments: &Arguments, stage: Stage, size: [u32; 2]) -> Result<Self> {
        let quality = arguments.quality(device);
        let mut stream = Stream::new(device, QueueRole::Main, "main")?;
        let scenery = stream.submit([], |commands| Scenery::upload(commands, &stage.scene, quality))?;
        let renderer = Renderer::new(device, quality, size)?;
        Ok(Self { stream, device: device.clone(), quality, renderer, stage, scenery, time: 0.0, step: 0.0 })
    }
    pub fn stage(&self) -> &Stage {
        &self.stage
    }
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.stream
    }
    pub fn change_stage(&mut self, stage: Stage) -> Result<()> {
        self.scenery = self.stream.submit([], |commands| Scenery::upload(commands, &stage.scene, self.quality))?;
        self.stage = stage;
        self.renderer.cut();
        Ok(())
    }
    pub fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        if size != self.renderer.size() {
            self.renderer = Renderer::new(&self.device, self.quality, size)?;
        }
        Ok(())
    }
    pub fn advance(&mut self, _eye: Eye, seconds: f32) -> Result<()> {
        self.time += f64::from(seconds);
        self.step = seconds;
        self.stage.advance(self.time, |_, _| {});
        Ok(())
    }
    pub fn draw(&mut self, eye: Eye, deliver: impl FnOnce(&mut Commands<'_>, &Image)) -> Result<()> {
        let lamps = self.stage.lamps();
        let shot = Shot {
            eye,
            nodes: &self.stage.scene.nodes,
            lamps: &lamps,
            time: self.time,
            step: self.step,
            rain: 40.0,
            wind: glam::Vec3::new(2.5, 0.0, 1.0),
        };
        self.stream.submit([], |commands| {
            self.renderer.draw(commands, &mut self.scenery, &shot);
            let display = self.renderer.develop(commands);
            deliver(commands, display);
            Ok(())
        })
    }
}

//! A world with one view, stepped a frame at a time with the GPU left to itself.

use anyhow::Result;
use glam::{DVec3, Vec3};
use pluvia::gpu::{Device, PassTime};
use pluvia::stats::ViewStats;
use pluvia::{Runner, Settings, Step, Tracking, ViewId, World, WorldOptions};

pub const FRAME: f32 = 1.0 / 60.0;

pub struct Stage {
    pub world: World,
    pub runner: Runner,
    pub view: ViewId,
}

impl Stage {
    /// It has only rain, but for what `assignments` turn on.
    pub fn new(device: &Device, assignments: &[&str]) -> Result<Self> {
        let mut world = World::new(device, WorldOptions::default())?;
        let mut stage = Self { view: world.add_view(), world, runner: Runner::new(device)? };
        stage.set(&["sky.enabled=false", "clouds.enabled=false", "fog.enabled=false", "water.enabled=false"])?;
        stage.set(assignments)?;
        Ok(stage)
    }

    pub fn set(&mut self, assignments: &[&str]) -> Result<()> {
        let mut settings: Settings = self.world.settings().clone();
        assignments.iter().try_for_each(|assignment| settings.assign(assignment))?;
        Ok(self.world.set_settings(settings)?)
    }

    pub fn go_to(&mut self, eye: DVec3) -> Result<()> {
        Ok(self.world.track(self.view, Tracking::new(eye, Vec3::NEG_Z))?)
    }

    /// Runs one step to its end, and returns its passes' times.
    pub fn step(&mut self) -> Result<&[PassTime]> {
        let mut step = Step::new(FRAME);
        step.wait_for_bakes = true;
        self.runner.simulate(&mut self.world, step)?;
        self.runner.finish()?;
        Ok(self.runner.compute_stream().pass_times())
    }

    pub fn warm_up(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.step().map(drop))
    }

    pub fn stats(&mut self) -> Result<ViewStats> {
        Ok(self.world.stats(self.view)?)
    }

    /// Sets the density so that about `count` drops are in the air, and fills the box anew.
    pub fn hold_drops(&mut self, count: f64) -> Result<()> {
        for _ in 0..2 {
            self.world.cut(self.view)?;
            self.step()?;
            let density =
                f64::from(self.world.settings().drops.density) * count / self.stats()?.rain.drops.alive.max(1) as f64;
            self.set(&[&format!("drops.density={density}")])?;
        }
        Ok(self.world.cut(self.view)?)
    }
}

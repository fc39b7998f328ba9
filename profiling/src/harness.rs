//! A world with one view, stepped a frame at a time with the GPU left to itself.

use anyhow::{Context, Result};
use glam::DVec3;
use pluvia::stats::ViewStats;
use pluvia::{Runner, SceneSources, Settings, Step, Tracking, ViewId, World, WorldOptions};
use pluvia_assets::Scene;
use pluvia_gpu::{Device, PassTime};

use crate::screen::Screen;
use crate::site::{Site, stroll};

pub const FRAME: f32 = 1.0 / 60.0;

pub struct Stage<'a> {
    pub world: World,
    pub runner: Runner,
    pub view: ViewId,
    site: &'a Site,
    /// The site's scene as it is now, and its sources.
    scene: (Scene, SceneSources),
    /// Seconds that it has walked.
    pub time: f64,
    /// Whether a step has every field that it wants, however many that makes it upload at once.
    pub waits_for_bakes: bool,
}

impl<'a> Stage<'a> {
    /// It has only rain, but for what `assignments` turn on.
    pub fn new(device: &Device, site: &'a Site, assignments: &[&str]) -> Result<Self> {
        let mut world = World::new(device, WorldOptions::default())?;
        let scene = (site.scene.clone(), SceneSources::add(&mut world, &site.scene)?);
        let mut stage = Self {
            view: world.add_view(),
            world,
            runner: Runner::new(device)?,
            site,
            scene,
            time: 0.0,
            waits_for_bakes: true,
        };
        stage.set(&[
            "sky.enabled=false",
            "clouds.enabled=false",
            "fog.enabled=false",
            "water.enabled=false",
            "volumes.enabled=false",
        ])?;
        stage.set(assignments)?;
        stage.go_to(site.eye)?;
        Ok(stage)
    }

    pub fn set(&mut self, assignments: &[&str]) -> Result<()> {
        let mut settings: Settings = self.world.settings().clone();
        assignments.iter().try_for_each(|assignment| settings.assign(assignment))?;
        Ok(self.world.set_settings(settings)?)
    }

    pub fn go_to(&mut self, eye: DVec3) -> Result<()> {
        Ok(self.world.track(self.view, Tracking::new(eye, self.site.direction))?)
    }

    /// Moves the view, and all that moves in the scene, on by a frame.
    pub fn walk(&mut self) -> Result<()> {
        self.time += f64::from(FRAME);
        self.site.pose(&mut self.scene.0, self.time);
        self.scene.1.follow(&mut self.world, &self.scene.0)?;
        self.go_to(self.site.eye + stroll(self.time))
    }

    /// Runs one step to its end, and returns its passes' times.
    pub fn step(&mut self) -> Result<&[PassTime]> {
        let mut step = Step::new(FRAME);
        step.wait_for_bakes = self.waits_for_bakes;
        self.runner.simulate(&mut self.world, step)?;
        self.runner.finish()?;
        Ok(self.runner.compute_stream().pass_times())
    }

    /// Draws the latest step, and returns the passes' times.
    pub fn draw(&mut self, screen: &Screen) -> Result<&[PassTime]> {
        let target = screen.target(&self.world);
        self.runner.draw(|commands| self.world.draw(commands, self.view, &target))?;
        self.runner.finish()?;
        Ok(self.runner.main_stream().pass_times())
    }

    /// Walks, steps and draws, and returns the passes' times on both queues.
    pub fn frame(&mut self, screen: &Screen) -> Result<Vec<PassTime>> {
        self.walk()?;
        let mut passes = self.step()?.to_vec();
        passes.extend(self.draw(screen)?);
        Ok(passes)
    }

    pub fn warm_up(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.step().map(drop))
    }

    pub fn stats(&mut self) -> Result<ViewStats> {
        Ok(self.world.stats(self.view)?)
    }

    /// Sets the density so that about `count` drops are in the air, and fills the box anew.
    pub fn hold_drops(&mut self, count: f64) -> Result<()> {
        self.set(&["drops.max_count=4000000"])?;
        for _ in 0..2 {
            self.world.cut(self.view)?;
            self.step()?;
            let (density, alive) = (self.world.settings().drops.density, self.stats()?.rain.drops.alive);
            self.set(&[&format!("drops.density={}", f64::from(density) * count / alive.max(1) as f64)])
                .with_context(|| format!("too little rain reaches the view to make {count:.0} drops; move --camera"))?;
        }
        Ok(self.world.cut(self.view)?)
    }
}

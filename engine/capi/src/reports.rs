//! A copy of all that the host can ask of a world, so that a query never waits for a frame to be recorded.
//!
//! Each call that changes the world renews the copy before it returns, under a lock that is held for no longer than that.

use std::collections::{HashMap, VecDeque};

use pluvia::glam::Vec3;
use pluvia::stats::{TierStats, ViewStats};
use pluvia::{
    Error, Flash, Impact, Light, SavedState, Settings, Standing, Taps, ViewId, Volume, VolumeId, VolumeState,
    WetAnswer, WindAnswer, World,
};
use pluvia_gpu::PassTime;

use crate::boundary::Result;
use crate::submitter::Submitter;

#[derive(Default)]
pub struct Reports {
    pub settings: Settings,
    pub sun_direction: Vec3,
    pub flash: Option<Flash>,
    pub flame_lights: Vec<Light>,
    pub tiers: Vec<TierStats>,
    pub upload_backlog: usize,
    /// The simulation's, and then the drawing's.
    pub pass_times: [Vec<PassTime>; 2],
    pub saved_state: Option<SavedState>,
    views: HashMap<ViewId, ViewReport>,
    volumes: HashMap<VolumeId, (Volume, VolumeState)>,
}

#[derive(Default)]
pub struct ViewReport {
    pub stats: ViewStats,
    pub standings: HashMap<VolumeId, Standing>,
    /// Taken from the world, and waiting for room in the host's array.
    pub impacts: VecDeque<Impact>,
    pub answers: VecDeque<WetAnswer>,
    pub winds: VecDeque<WindAnswer>,
}

impl ViewReport {
    fn add_impacts(&mut self, impacts: Vec<Impact>) {
        self.impacts.extend(impacts);
        self.impacts.drain(..self.impacts.len().saturating_sub(Taps::MOST_IMPACTS));
    }
}

impl Reports {
    pub fn renew(&mut self, world: &mut World, submitter: &mut Submitter) -> Result<()> {
        if self.settings != *world.settings() {
            self.settings = world.settings().clone();
        }
        (self.sun_direction, self.flash, self.flame_lights) =
            (world.sun_direction(), world.flash(), world.flame_lights());
        (self.tiers, self.upload_backlog) = (world.tier_stats(), world.upload_backlog());
        submitter.copy_pass_times(&mut self.pass_times);
        self.saved_state = world.take_state().or(self.saved_state.take());
        self.volumes.clear();
        for id in world.volumes() {
            self.volumes.insert(id, (world.volume(id)?, world.volume_state(id)?));
        }
        let views: Vec<_> = world.views().collect();
        self.views.retain(|view, _| views.contains(view));
        for view in views {
            let report = self.views.entry(view).or_default();
            report.stats = world.stats(view)?;
            report.standings.clear();
            for &id in self.volumes.keys() {
                report.standings.insert(id, world.volume_standing(view, id)?);
            }
            report.add_impacts(world.take_impacts(view)?);
            // The world bounds the queries that are not taken, so no more is drawn from it until these have gone.
            if report.answers.is_empty() {
                report.answers = world.take_wetness(view)?.into();
            }
            if report.winds.is_empty() {
                report.winds = world.take_wind(view)?.into();
            }
        }
        Ok(())
    }

    /// Adds a view's answers and impacts that have arrived to those that are waiting.
    pub fn top_up(&mut self, world: &mut World, view: ViewId) -> Result<()> {
        let report = self.view(view)?;
        report.answers.extend(world.take_wetness(view)?);
        report.winds.extend(world.take_wind(view)?);
        report.add_impacts(world.take_impacts(view)?);
        Ok(())
    }

    pub fn view(&mut self, view: ViewId) -> Result<&mut ViewReport> {
        Ok(self.views.get_mut(&view).ok_or(Error::UnknownView(view))?)
    }

    pub fn volume(&self, volume: VolumeId) -> Result<&(Volume, VolumeState)> {
        Ok(self.volumes.get(&volume).ok_or(Error::UnknownVolume(volume))?)
    }
}

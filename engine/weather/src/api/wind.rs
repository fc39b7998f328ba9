//! The methods of [`World`] for the wind.

use glam::{DAffine3, DVec3};
use pluvia_gpu::{Buffer, Image};
use pluvia_shaders::include::wind::PluviaWind;

use super::World;
use crate::frame::{FanId, Result, ViewId};
use crate::sim::wind::{Blast, Fan, WindAnswer};

/// What `include/wind.glsl` reads, for commands that are recorded where [`World::draw`] could be. They change with
/// every step.
#[non_exhaustive]
pub struct WindInputs<'a> {
    /// A storage buffer, for `PLUVIA_WIND_BINDING`.
    pub weather: &'a Buffer<PluviaWind>,
    /// A storage buffer, for the next binding.
    pub cells: &'a Buffer<u32>,
    /// A combined image sampler in the `GENERAL` layout, for the third binding.
    pub field: &'a Image,
    /// From the host's space to the include's. Far from the origin, it is more exact than `pluvia_world_wind`.
    pub scene_from_world: DAffine3,
}

impl World {
    /// What a host's shaders bind to read a view's wind as of its latest step, or `None` before its first.
    ///
    /// Where nothing falls, the wind flows round the scene only from the step after this, or after any query.
    pub fn wind_inputs(&mut self, view: ViewId) -> Result<Option<WindInputs<'_>>> {
        self.view_mut(view)?.requests.uses_wind = true;
        Ok(self.snapshot(view)?.map(|sim| WindInputs {
            weather: sim.wind.pluvia_wind,
            cells: sim.wind.pluvia_wind_cells,
            field: sim.wind.pluvia_wind_field,
            scene_from_world: self.space.scene_from_host(sim.viewpoint.origin),
        }))
    }

    /// Asks for the wind at some points. The view's next step answers.
    pub fn ask_wind(&mut self, view: ViewId, points: &[DVec3]) -> Result<()> {
        let points = points.iter().map(|&point| self.space.point_in(point)).collect();
        let requests = &mut self.view_mut(view)?.requests;
        requests.uses_wind = true;
        requests.wind.ask_wind(points)
    }

    /// Takes the answers to [`ask_wind`](Self::ask_wind) that have arrived, in the order asked. It never waits.
    pub fn take_wind(&mut self, view: ViewId) -> Result<Vec<WindAnswer>> {
        let mut answers = self.view_mut(view)?.requests.wind.take_wind();
        for answer in &mut answers {
            answer.position = self.space.point_out(answer.position);
            answer.velocity = self.space.vector_out(answer.velocity);
        }
        Ok(answers)
    }

    /// Adds a fan.
    pub fn add_fan(&mut self, fan: Fan) -> Result<FanId> {
        self.climate.wind.blowers.add_fan(self.fan_in(fan))
    }

    /// Moves or changes a fan.
    pub fn set_fan(&mut self, id: FanId, fan: Fan) -> Result<()> {
        self.climate.wind.blowers.set_fan(id, self.fan_in(fan))
    }

    /// Removes a fan.
    pub fn remove_fan(&mut self, id: FanId) -> Result<()> {
        self.climate.wind.blowers.remove_fan(id)
    }

    /// Sets off a blast, from the next step.
    pub fn add_blast(&mut self, Blast { position, speed, radius, seconds }: Blast) -> Result<()> {
        let space = &self.space;
        let (position, speed, radius) = (space.point_in(position), space.length_in(speed), space.length_in(radius));
        self.climate.wind.blowers.add_blast(Blast { position, speed, radius, seconds })
    }

    fn fan_in(&self, Fan { position, velocity, radius }: Fan) -> Fan {
        Fan::new(self.space.point_in(position), self.space.vector_in(velocity), self.space.length_in(radius))
    }
}

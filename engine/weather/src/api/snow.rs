//! The methods of [`World`] for lying snow.

use super::World;
use crate::frame::{HeaterId, Result};
use crate::sim::surface::Heater;

impl World {
    /// Adds a heater.
    pub fn add_heater(&mut self, heater: Heater) -> Result<HeaterId> {
        self.climate.surfaces.heaters.add(self.heater_in(heater))
    }

    /// Moves or changes a heater.
    pub fn set_heater(&mut self, id: HeaterId, heater: Heater) -> Result<()> {
        self.climate.surfaces.heaters.set(id, self.heater_in(heater))
    }

    /// Removes a heater.
    pub fn remove_heater(&mut self, id: HeaterId) -> Result<()> {
        self.climate.surfaces.heaters.remove(id)
    }

    /// Forgets all snow, ice and tracks. The next step starts with those that the settings say came before, as a world's
    /// first step does; and if there are any, so does the water on surfaces. Call it with a change of season, since snow takes hours to build up or melt.
    pub fn restart_snow(&mut self) {
        self.climate.restart_snow();
    }

    fn heater_in(&self, Heater { position, radius, power }: Heater) -> Heater {
        Heater::new(self.space.point_in(position), self.space.length_in(radius), power)
    }
}

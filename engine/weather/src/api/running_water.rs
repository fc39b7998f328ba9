//! The methods of [`World`] for drains, and for what game code does to the water.

use super::World;
use crate::frame::{DrainId, Result};
use crate::sim::surface::{Disturbance, Drain, Wipe};

impl World {
    /// Adds a drain or a spout. A view uses up to 256 of those that lie in its square of running water.
    pub fn add_drain(&mut self, Drain { position, radius, spout, velocity }: Drain) -> Result<DrainId> {
        let space = &self.space;
        self.climate.surfaces.drains.add(Drain {
            position: space.point_in(position),
            radius: space.length_in(radius),
            spout: spout.map(|spout| space.point_in(spout)),
            velocity: space.vector_in(velocity),
        })
    }

    /// Removes a drain.
    pub fn remove_drain(&mut self, drain: DrainId) -> Result<()> {
        self.climate.surfaces.drains.remove(drain)
    }

    /// Has a foot or a wheel disturb the water in the next step. Where there is any, it leaves a wake, pushes the water
    /// aside and throws spray. In snow it leaves a track.
    pub fn disturb_water(&mut self, Disturbance { position, velocity, radius }: Disturbance) -> Result<()> {
        let space = &self.space;
        let disturbance =
            Disturbance::new(space.point_in(position), space.vector_in(velocity), space.length_in(radius));
        self.climate.surfaces.touches.disturb(disturbance)
    }

    /// Clears glass of its beads, from the next step. They come back with the rain. The latest 128 strokes are
    /// remembered, and one that repeats an earlier stroke takes its place.
    pub fn wipe_glass(&mut self, wipe: Wipe) -> Result<()> {
        let [from, to] =
            [wipe.from, wipe.to].map(|end| if wipe.source.is_some() { end } else { self.space.point_in(end) });
        let wipe = Wipe { from, to, radius: self.space.length_in(wipe.radius), ..wipe };
        self.climate.surfaces.touches.wipe(wipe, &self.colliders.sources)
    }
}

//! The collision scene as a host's own shaders bind it.

use glam::DAffine3;
use pluvia_gpu::{Buffer, Image};

use super::World;
use crate::frame::{Error, Result, ViewId};

/// What `include/collide.glsl` reads, in the order of its bindings. The next step changes it in place.
#[non_exhaustive]
pub struct CollisionInputs {
    /// Storage buffers, from `PLUVIA_COLLIDE_BINDING` on.
    pub buffers: Vec<Buffer<u32>>,
    /// Combined image samplers in the `GENERAL` layout, for the bindings after those.
    pub images: Vec<Image>,
    /// From the host's space to the include's. Far from the origin, it is more exact than `pluvia_collision_point`.
    pub scene_from_world: DAffine3,
}

impl World {
    /// What a host's shaders bind to collide with a view's latest step, or `None` before its first.
    ///
    /// Passes that read it, on either queue, must run after that step and before the next, and it must be asked for
    /// again after each. With a [`Runner`](crate::Runner), record them in its `draw`, or submit them to the main queue
    /// after that; its next step then waits for them.
    pub fn collision_inputs(&mut self, view: ViewId) -> Result<Option<CollisionInputs>> {
        let view = self.views.get_mut(view.0).ok_or(Error::UnknownView(view))?;
        let Some((simulation, heap)) = view.simulation.as_ref().zip(self.colliders.heap()) else { return Ok(None) };
        view.lends_collision = true;
        let (buffers, images) = simulation.collision.for_hosts(heap, simulation.wave_heights());
        let scene_from_world = self.space.scene_from_host(simulation.precipitation.viewpoint.origin);
        Ok(Some(CollisionInputs { buffers: buffers.into(), images: images.into(), scene_from_world }))
    }
}

//! What a host asks of a world about the sky, and what its own shaders bind.

use glam::{DAffine3, DVec3, Vec3};
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::sky::{PluviaAir, PluviaSkylight};

use crate::error::require;
use crate::{Flash, Result, Target, ViewId, World, sky};

/// The name and the text of each file that a host's shaders may include.
pub const INCLUDES: &[(&str, &str)] = pluvia_shaders::HOST_INCLUDES;

/// What `include/air.glsl` reads, in the order of its bindings. They last until the view's next picture.
#[non_exhaustive]
pub struct AirInputs {
    /// A uniform buffer, for `PLUVIA_AIR_BINDING`.
    pub air: Buffer<PluviaAir>,
    /// A storage buffer, for the next binding.
    pub skylight: Buffer<PluviaSkylight>,
    /// Combined image samplers in the `GENERAL` layout, for the `PLUVIA_AIR_IMAGES` bindings after that.
    pub images: Vec<Image>,
    /// To the space that the include works in. Far from the origin, it is more exact than `pluvia_air_point`.
    pub scene_from_world: DAffine3,
    /// What `air` holds, for a pass of Pluvia's own back end.
    pub constants: PluviaAir,
}

impl World {
    /// Records the sky, the clouds and the fog of a view's next picture, so that the host can light its scene by them.
    /// It reads the target's shadow map, which must be drawn by then, and no other of its images.
    /// A host that needs no [`AirInputs`] leaves this to [`draw`](Self::draw).
    ///
    /// It returns `None` before the view's first step.
    pub fn prepare(
        &mut self,
        commands: &mut Commands<'_>,
        view: ViewId,
        target: &Target<'_>,
    ) -> Result<Option<AirInputs>> {
        self.with_drawing(commands, view, target, |commands, drawing, outlook, _| {
            drawing.prepare(commands, target, outlook)?;
            Ok(drawing.air.inputs(commands, target, outlook))
        })
    }

    /// Towards the sun at `sky.time_of_day`, on the host's axes, for [`Lighting`](crate::Lighting).
    pub fn sun_direction(&self) -> Vec3 {
        self.space.direction_out(sky::sun::direction(&self.settings.sky))
    }

    /// Has lightning strike a point now.
    pub fn strike(&mut self, position: DVec3) -> Result<()> {
        require(position.is_finite(), "the place of a strike", "is not finite")?;
        self.climate.lightning.strike(self.space.point_in(position));
        Ok(())
    }

    /// The lightning that is under way, for the host's thunder.
    pub fn flash(&self) -> Option<Flash> {
        let flash = self.climate.lightning.flash(&self.settings)?;
        Some(Flash { position: self.space.point_out(flash.position), ..flash })
    }
}

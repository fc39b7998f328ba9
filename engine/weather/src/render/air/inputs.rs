//! The sky, clouds and fog as a host's own shaders bind them.

use glam::DAffine3;
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::sky::{PluviaAir, PluviaSkylight};

use super::AirMaps;
use crate::render::DrawInputs;

/// What `include/air.glsl` reads, in the order of its bindings. They are valid until the view's next picture.
#[non_exhaustive]
pub struct AirInputs {
    /// A uniform buffer, for `PLUVIA_AIR_BINDING`.
    pub air: Buffer<PluviaAir>,
    /// A storage buffer, for the next binding.
    pub skylight: Buffer<PluviaSkylight>,
    /// Combined image samplers in the `GENERAL` layout, for the `PLUVIA_AIR_IMAGES` bindings after that.
    pub images: Vec<Image>,
    /// From the host's space to the include's. Far from the origin, it is more exact than `pluvia_air_point`.
    pub scene_from_world: DAffine3,
    /// A copy on the CPU of what `air` holds. Its fields may change in any release.
    pub constants: PluviaAir,
}

impl AirMaps {
    /// Writes the constants to `block`, and gathers the inputs. With every medium off, they yield the host's own light.
    pub fn for_host(
        &self,
        commands: &mut Commands<'_>,
        inputs: &DrawInputs<'_>,
        block: &Buffer<PluviaAir>,
    ) -> AirInputs {
        let (context, lighting) = (inputs.context, &inputs.target.lighting);
        commands.write(block, 0, &[self.scene]);
        if self.scene.parts == 0 {
            let [sky, ground] = [lighting.sky, lighting.ground].map(|light| light * lighting.exposure);
            let cube = [0.5, 0.5, 1.0, 0.0, 0.5, 0.5].map(|up| ground.lerp(sky, up).extend(0.0));
            commands.write(&self.skylight, 0, &[PluviaSkylight { cube, ground, overhead: sky, ..Default::default() }]);
            commands.clear_image(&self.dome, sky.extend(0.0).into());
        }
        // The host's commands expect every image to be in its final layout, even one that no pass has touched yet.
        commands.raw("composite/hand over", &self.images(), |_| {});
        AirInputs {
            air: block.clone(),
            skylight: self.skylight.clone(),
            images: self.images().map(Image::clone).into(),
            scene_from_world: context.scene_from_host(),
            constants: self.scene,
        }
    }
}

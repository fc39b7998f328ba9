//! Debug views. A step draws one through the latest camera that it knows, and the picture shows that.

use glam::{DVec3, UVec2};
use pluvia_gpu::{Commands, Image, ImageDesc, vk};
use pluvia_shaders::common::lights;
use pluvia_shaders::debug::inspect::{self, Inspection};
use pluvia_shaders::debug::show;
use pluvia_shaders::rain::particle::RainBox;

use crate::aquarium::{Aquarium, Wedge};
use crate::rain::Surroundings;
use crate::settings::DebugView;
use crate::target::{Canvas, sized};
use crate::view::Stance;
use crate::{Camera, Result, Settings};

#[derive(Default)]
pub struct Inspector {
    seen_through: Option<(Camera, UVec2)>,
    /// The latest step's, then the one before, which the main queue may still be reading.
    overlays: [Option<Image>; 2],
}

impl Inspector {
    pub fn inspect(
        &mut self,
        commands: &mut Commands<'_>,
        aquarium: &Aquarium,
        Surroundings { field, heights, .. }: Surroundings<'_>,
        rain: RainBox,
        stance: &Stance,
        settings: &Settings,
    ) -> Result<()> {
        let view = match settings.debug.view {
            DebugView::Off => None,
            DebugView::Slice => Some(inspect::VIEW_SLICE),
            DebugView::Surface => Some(inspect::VIEW_SURFACE),
            DebugView::Bricks => Some(inspect::VIEW_BRICKS),
            DebugView::Bounds => Some(inspect::VIEW_BOUNDS),
            DebugView::Masks => Some(inspect::VIEW_MASKS),
            DebugView::Pages => Some(inspect::VIEW_PAGES),
        };
        let Some((view, (camera, size))) = view.zip(self.seen_through) else {
            self.overlays = [None, None];
            return Ok(());
        };
        self.overlays.swap(0, 1);
        let overlay = &sized(
            &mut self.overlays[0],
            commands.device(),
            ImageDesc::flat("debug/overlay", vk::Format::R32G32_UINT, size.into()),
        )?;
        let (eye, Wedge { apex, facing, half_angle }) =
            (stance.in_scene(stance.eye), Wedge::new(stance, &settings.aquarium));
        let inspection = &commands.uniform(&Inspection {
            lens: camera.lens(stance.origin, size),
            rain,
            eye,
            slice: eye.y + settings.debug.slice_height,
            apex,
            facing,
            half_angle,
            always_kept: settings.aquarium.always_included,
            view,
            ..Inspection::default()
        });
        let marks = aquarium.marks();
        commands.pass(inspect::Bindings { inspection, marks, overlay, field, heights }).dispatch(overlay.size());
        Ok(())
    }

    pub fn show(&mut self, commands: &mut Commands<'_>, canvas: &Canvas, lights: lights::Resources<'_>) {
        self.seen_through = Some((canvas.camera, canvas.size));
        let Canvas { colour, depth, .. } = canvas;
        if let Some(overlay) = self.overlays[0].as_ref().filter(|overlay| overlay.size() == colour.size()) {
            let (lens, layered) = (canvas.camera.lens(DVec3::ZERO, canvas.size), canvas.layered.into());
            commands
                .pass(show::Bindings { overlay, depth, colour, daylight: lights.daylight })
                .constants(show::Constants { lens, layered, ..Default::default() })
                .dispatch(colour.size());
        }
    }
}

//! Debug views. They read the aquarium and the masks, which belong to the compute queue, so a step draws the overlay,
//! through the camera of the last picture. The next picture only blends it in.

use glam::UVec2;
use pluvia_gpu::{Commands, Image, ImageDesc, vk};
use pluvia_shaders::sim::debug_view::{self, Inspection};
use pluvia_shaders::sim::precipitation::particle::RainBox;

use crate::collision::CollisionScene;
use crate::collision::aquarium::{Aquarium, Wedge};
use crate::frame::settings::DebugView;
use crate::frame::{Camera, PingPong, Result, StepContext, sized};

#[derive(Default)]
pub struct DebugOverlay {
    overlays: PingPong<Option<Image>>,
}

impl DebugOverlay {
    pub fn step(
        &mut self,
        commands: &mut Commands<'_>,
        StepContext { settings, viewpoint, .. }: &StepContext<'_>,
        scene: CollisionScene<'_>,
        aquarium: &Aquarium,
        rain: RainBox,
        camera: Option<(Camera, UVec2)>,
    ) -> Result<()> {
        let view = match settings.debug.view {
            DebugView::Off => None,
            DebugView::Slice => Some(debug_view::VIEW_SLICE),
            DebugView::Surface => Some(debug_view::VIEW_SURFACE),
            DebugView::Bricks => Some(debug_view::VIEW_BRICKS),
            DebugView::Bounds => Some(debug_view::VIEW_BOUNDS),
            DebugView::Masks => Some(debug_view::VIEW_MASKS),
            DebugView::Pages => Some(debug_view::VIEW_PAGES),
        };
        let Some((view, (camera, size))) = view.zip(camera) else {
            self.overlays = PingPong::default();
            return Ok(());
        };
        let desc = ImageDesc::flat("debug/overlay", vk::Format::R32G32_UINT, size.into());
        let overlay = &sized(self.overlays.swap(), commands.device(), desc)?;
        let (eye, Wedge { apex, facing, half_angle }) =
            (viewpoint.in_scene(viewpoint.eye), Wedge::new(viewpoint, &settings.aquarium));
        let inspection = &commands.uniform(&Inspection {
            lens: camera.lens(viewpoint.origin, size),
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
        commands.pass(debug_view::Bindings { inspection, marks, overlay, scene }).dispatch(overlay.size());
        Ok(())
    }

    pub fn latest(&self) -> Option<&Image> {
        self.overlays.current().as_ref()
    }
}

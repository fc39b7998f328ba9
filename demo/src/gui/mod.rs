//! The egui interface over the picture: the game's HUD and the inspector.

mod hud;
mod inspector;
mod painter;
mod stats;
mod volumes;

use egui::epaint::ClippedPrimitive;
use egui::epaint::textures::TexturesDelta;
use pluvia_gpu::{Commands, Device, Image, Result};

pub use self::inspector::Inspector;
use self::painter::Painter;
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::game::Game;

pub struct Gui {
    pub context: egui::Context,
    pub inspector: Inspector,
    pub shows_controls: bool,
    painter: Painter,
    textures: TexturesDelta,
    shapes: Vec<ClippedPrimitive>,
    /// The screen's width, in egui's points.
    width: f32,
}

impl Gui {
    pub fn new(device: &Device, arguments: &Arguments) -> Result<Self> {
        let (context, textures, shapes) = Default::default();
        let (inspector, painter) = (Inspector::new(arguments), Painter::new(device)?);
        Ok(Self { context, inspector, shows_controls: true, painter, textures, shapes, width: 1.0 })
    }

    /// Lays out a frame, and acts on its input. A tour has no game.
    pub fn update(&mut self, input: egui::RawInput, engine: &mut Engine, game: Option<&Game>) -> egui::PlatformOutput {
        self.width = input.screen_rect.map_or(1.0, |screen| screen.width());
        let mut output = self.context.run_pass(input, |context| {
            game.into_iter()
                .for_each(|game| hud::show(context, game, engine.level.player_nodes().is_some(), self.shows_controls));
            self.inspector.show(context, engine);
        });
        self.textures.append(std::mem::take(&mut output.textures_delta));
        self.shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        output.platform_output
    }

    pub fn paint(&mut self, commands: &mut Commands<'_>, display: &Image) -> Result<()> {
        self.painter.paint(commands, display, &mut self.textures, &self.shapes, display.size()[0] as f32 / self.width)
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

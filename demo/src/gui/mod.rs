//! The egui interface over the picture, and the parts of it that are not the editor's: the HUD and the inspector.

pub mod files;
pub mod hud;
mod inspector;
mod painter;
pub mod setting;
mod stats;
mod volumes;

use egui::epaint::ClippedPrimitive;
use egui::epaint::textures::TexturesDelta;
use egui::{Rect, Ui};
use glam::vec4;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Result, vk};
use pluvia_shaders::demo::fit_picture;

pub use self::inspector::Inspector;
use self::painter::Painter;

pub struct Gui {
    pub context: egui::Context,
    painter: Painter,
    /// The picture and the interface, at the window's resolution.
    screen: Option<Image>,
    textures: TexturesDelta,
    shapes: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    /// The part of the screen that shows the picture, in egui's points.
    view: Rect,
    /// What a user could read on the screen, and where.
    #[cfg(test)]
    pub texts: Vec<(String, Rect)>,
}

impl Gui {
    pub fn new(device: &Device) -> Result<Self> {
        let (context, screen, textures, shapes): (egui::Context, _, _, _) = Default::default();
        context.set_theme(egui::Theme::Dark);
        // A slow driver draws few frames, so nothing fades in.
        context.all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(195);
            style.visuals.widgets.inactive.fg_stroke.color = egui::Color32::from_gray(220);
        });
        Ok(Self {
            context,
            painter: Painter::new(device)?,
            screen,
            textures,
            shapes,
            pixels_per_point: 1.0,
            view: Rect::ZERO,
            #[cfg(test)]
            texts: Vec::new(),
        })
    }

    /// The input of a screen that nobody touches.
    pub fn no_input(size: [u32; 2]) -> egui::RawInput {
        let screen = Rect::from_min_size(egui::Pos2::ZERO, size.map(|side| side as f32).into());
        egui::RawInput { screen_rect: Some(screen), ..Default::default() }
    }

    /// Lays out a frame, and acts on its input. `show` returns the part of the screen that is left for the picture.
    pub fn update(&mut self, input: egui::RawInput, mut show: impl FnMut(&mut Ui) -> Rect) -> egui::PlatformOutput {
        let mut output = self.context.run_ui(input, |ui| self.view = show(ui));
        #[cfg(test)]
        {
            self.texts = texts_in(&output.shapes);
        }
        self.textures.append(std::mem::take(&mut output.textures_delta));
        (self.shapes, self.pixels_per_point) =
            (self.context.tessellate(output.shapes, output.pixels_per_point), output.pixels_per_point);
        output.platform_output
    }

    /// The pixels that the picture has on the screen.
    pub fn view_size(&self) -> [u32; 2] {
        [self.view.width(), self.view.height()].map(|points| ((points * self.pixels_per_point).round() as u32).max(1))
    }

    /// Returns the screen, with the interface over the picture, or with none over black.
    pub fn paint(&mut self, commands: &mut Commands<'_>, picture: Option<&Image>, size: [u32; 2]) -> Result<&Image> {
        let screen = match self.screen.take().filter(|screen| screen.size()[..2] == size) {
            Some(screen) => screen,
            None => Image::new(commands.device(), ImageDesc::flat("demo/screen", vk::Format::R8G8B8A8_UNORM, size))?,
        };
        let screen = &*self.screen.insert(screen);
        let area =
            vec4(self.view.min.x, self.view.min.y, self.view.width(), self.view.height()) * self.pixels_per_point;
        match picture {
            Some(picture) => commands
                .pass(fit_picture::Bindings { picture, screen })
                .constants(fit_picture::Constants { area: area.round() })
                .dispatch(screen.size()),
            None => commands.clear_image(screen, [0.0, 0.0, 0.0, 1.0]),
        }
        self.painter.paint(commands, screen, &mut self.textures, &self.shapes, self.pixels_per_point).map(|()| screen)
    }
}

#[cfg(test)]
fn texts_in(shapes: &[egui::epaint::ClippedShape]) -> Vec<(String, egui::Rect)> {
    let texts = shapes.iter().filter_map(|egui::epaint::ClippedShape { clip_rect, shape }| match shape {
        egui::Shape::Text(text) => {
            Some((text.galley.text().to_owned(), text.visual_bounding_rect().intersect(*clip_rect)))
        }
        _ => None,
    });
    texts.filter(|(_, rect)| rect.is_positive()).collect()
}

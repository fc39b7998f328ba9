//! A user of the editor, who has only the pointer, the keyboard and what is written on the screen.

use std::path::Path;
use std::time::{Duration, Instant};

use clap::Parser;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use glam::DVec3;
use pluvia::Step;
use pluvia_authoring::document::Document;
use pluvia_gpu::{Device, Instance, Readback, Region};

use crate::arguments::Arguments;
use crate::editor::camera::Projection;
use crate::editor::{Editor, level_of};
use crate::engine::Engine;
use crate::framing;
use crate::gui::Gui;

/// Background work may take this long on a busy machine with no GPU.
const PATIENCE: Duration = Duration::from_secs(240);
const FRAME: f32 = 0.1;

pub struct User {
    pub editor: Editor<'static>,
    pub engine: Engine,
    gui: Gui,
    size: [u32; 2],
    modifiers: Modifiers,
    frames: u32,
}

impl User {
    /// Opens a file, with the cache and the unsaved work in a folder.
    pub fn open(file: &Path, folder: &Path, options: &str) -> Self {
        let cache = folder.join("cache").display().to_string();
        let options = ["demo", "--edit", "--headless", "--validate"].into_iter().chain(options.split_whitespace());
        let own_cache = ["--cache", &cache].into_iter().filter(|_| !folder.join("bakes").exists());
        let arguments: &Arguments = Box::leak(Box::new(Arguments::parse_from(options.chain(own_cache))));
        let device =
            Device::new(&Instance::new(&arguments.instance_options()).unwrap(), &arguments.device_options()).unwrap();
        let document = Document::open(file, Some(&folder.join("unsaved"))).unwrap();
        let engine = Engine::new(&device, arguments, level_of(&document).unwrap(), &Default::default()).unwrap();
        let eye = framing::first_view(&engine, arguments.camera, arguments.look_at);
        let (editor, gui) = (Editor::new(arguments, document, &engine, eye).unwrap(), Gui::new(&device).unwrap());
        let mut user = Self { editor, engine, gui, size: arguments.size(), modifiers: Modifiers::NONE, frames: 0 };
        user.idle(3);
        user
    }

    pub fn text(&self) -> &str {
        self.editor.work.document.text()
    }

    /// Lets frames pass with no step of the weather.
    pub fn idle(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.send([]));
    }

    pub fn step(&mut self) {
        self.send([]);
        self.editor.advance(&mut self.engine, Step::new(FRAME)).unwrap();
        self.engine.runner.finish().unwrap();
    }

    /// Draws some frames, and returns the screen.
    pub fn look(&mut self, frames: u32) -> image::RgbaImage {
        let (mut readback, mut step) = (Readback::<[u8; 4]>::new("screen"), Step::new(1.0 / 60.0));
        step.wait_for_bakes = true;
        for frame in 1..=frames {
            self.send([]);
            self.engine.resize(self.engine.quality.picture_size(self.gui.view_size())).unwrap();
            let eye = self.editor.advance(&mut self.engine, step).unwrap();
            let drawn = self.engine.draw(eye, |commands, picture| {
                let screen = self.gui.paint(commands, Some(picture), self.size)?;
                (frame == frames).then(|| readback.request_image(commands, screen, Region::whole(screen), ()));
                Ok(())
            });
            drawn.unwrap();
        }
        self.engine.runner.finish().unwrap();
        assert_eq!(self.engine.device.instance().take_validation_messages(), [""; 0]);
        image::RgbaImage::from_raw(self.size[0], self.size[1], readback.take().unwrap().concat()).unwrap()
    }

    pub fn sees(&self, part: &str) -> bool {
        self.gui.texts.iter().any(|(text, _)| text.contains(part))
    }

    pub fn wait_until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(
                start.elapsed() < PATIENCE,
                "no {what:?} among {:?}",
                Vec::from_iter(self.gui.texts.iter().map(|it| &it.0))
            );
            std::thread::sleep(Duration::from_millis(30));
            self.send([]);
        }
        self.idle(2);
    }

    pub fn wait_for(&mut self, part: &str) {
        self.wait_until(part, |user| user.sees(part));
    }

    /// Where a text is. Of several, the one on top.
    pub fn rect_of(&mut self, wanted: &str) -> Rect {
        let place = |user: &Self| user.gui.texts.iter().rfind(|(text, _)| text == wanted).map(|(_, rect)| *rect);
        self.wait_until(wanted, |user| place(user).is_some());
        place(self).unwrap()
    }

    pub fn find(&mut self, wanted: &str) -> Pos2 {
        self.rect_of(wanted).center()
    }

    pub fn click(&mut self, text: &str) {
        let place = self.find(text);
        self.click_at(place);
    }

    /// Clicks a button until it has its effect, since it is disabled while the scene is being checked.
    pub fn click_until(&mut self, text: &str, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "{text} does nothing");
            self.click(text);
        }
    }

    /// Chooses from the menu that is to the right of a label.
    pub fn choose(&mut self, label: &str, choice: &str) {
        let place = self.beside(label);
        self.click_at(place);
        self.click(choice);
    }

    /// The first text to the right of a label.
    pub fn beside(&mut self, label: &str) -> Pos2 {
        let left = self.find(label);
        let row = self
            .gui
            .texts
            .iter()
            .map(|(_, rect)| rect.center())
            .filter(|at| (at.y - left.y).abs() < 6.0 && at.x > left.x + 1.0);
        row.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap()
    }

    /// Where a point of the world is in the view.
    pub fn in_view(&self, point: DVec3) -> Pos2 {
        Projection { eye: self.editor.eye(), rect: self.editor.view.rect.unwrap() }.point(point).unwrap()
    }

    pub fn click_at(&mut self, place: Pos2) {
        self.drag(place, Vec2::ZERO);
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        let modifiers = self.modifiers;
        let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        self.send([Event::PointerMoved(from)]);
        self.send([button(from, true)]);
        (1..=4)
            .filter(|_| by != Vec2::ZERO)
            .for_each(|part| self.send([Event::PointerMoved(from + by * part as f32 / 4.0)]));
        self.send([button(from + by, false)]);
        self.idle(4);
    }

    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.modifiers = modifiers;
        act(self);
        self.modifiers = Modifiers::NONE;
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        let events =
            [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        self.holding(modifiers, |user| user.send(events));
        self.idle(2);
    }

    pub fn write(&mut self, text: &str) {
        self.send([Event::Text(text.into())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.frames += 1;
        let (events, time) = (events.into_iter().collect(), Some(f64::from(FRAME) * f64::from(self.frames)));
        let input = egui::RawInput { events, time, modifiers: self.modifiers, ..Gui::no_input(self.size) };
        self.gui.update(input, |ui| self.editor.show(ui, &mut self.engine));
    }
}

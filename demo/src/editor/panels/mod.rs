//! The panels, one to a file.

mod assistant;
mod baker;
mod cleaner;
pub mod marker;
mod overview;
pub mod place;
mod preview;
mod timeline;
mod tree;
mod weather;

use egui::Ui;

use super::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Panel {
    View,
    Marker,
    Place,
    Weather,
    Assistant,
    Baker,
    Preview,
    Timeline,
    Overview,
    Cleaner,
}

#[derive(Default)]
pub struct Panels {
    marker: marker::Marker,
    pub place: place::Place,
    pub assistant: assistant::Assistant,
    baker: baker::Baker,
    pub preview: preview::Preview,
    pub timeline: timeline::Timeline,
    overview: overview::Overview,
    cleaner: cleaner::Cleaner,
}

impl Panels {
    pub fn show(&mut self, panel: Panel, ui: &mut Ui, cx: &mut Context) {
        match panel {
            Panel::View => {}
            Panel::Marker => self.marker.show(ui, cx),
            Panel::Place => self.place.show(ui, cx),
            Panel::Weather => weather::show(ui, cx),
            Panel::Assistant => self.assistant.show(ui, cx),
            Panel::Baker => self.baker.show(ui, cx),
            Panel::Preview => self.preview.show(ui, cx),
            Panel::Timeline => self.timeline.show(ui, cx),
            Panel::Overview => self.overview.show(ui, cx),
            Panel::Cleaner => self.cleaner.show(ui, cx),
        }
    }
}

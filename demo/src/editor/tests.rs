//! x
pub fn texts_in(_: &[egui::epaint::ClippedShape]) -> Vec<(String, egui::Rect)> {
    vec![]
}

//! The plug-in, with no window, on the best Vulkan device and under synchronisation validation.

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../examples/rain.rs"]
mod example;
mod headless;
mod lifecycle;
mod pictures;
mod sources;
mod stage;

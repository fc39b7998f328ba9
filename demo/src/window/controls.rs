//! The keyboard and the mouse. Keys go by their place, so WASD is the same shape on any layout.

use std::collections::HashSet;

use glam::Vec3;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode as Key, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window};

use crate::player::{Intent, Player};

/// Radians for each count of the mouse.
const MOUSE_TURN: f32 = 0.0022;
/// Radians a second.
const KEY_TURN: f32 = 1.6;

#[derive(Default)]
pub struct Controls {
    held: HashSet<Key>,
    pointer_captured: bool,
}

impl Controls {
    pub fn handle(&mut self, event: &WindowEvent, window: &Window, player: &mut Player) {
        match *event {
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => self.capture_pointer(window, true),
            // A key that is let go elsewhere is never heard of again.
            WindowEvent::Focused(false) => {
                self.held.clear();
                self.capture_pointer(window, false);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => match (key, state) {
                (_, ElementState::Released) => drop(self.held.remove(&key)),
                (Key::Escape, _) => self.capture_pointer(window, false),
                (Key::KeyF, _) => player.flying = !player.flying,
                (Key::F11, _) => window.set_fullscreen(window.fullscreen().xor(Some(Fullscreen::Borderless(None)))),
                _ => drop(self.held.insert(key)),
            },
            _ => {}
        }
    }

    pub fn mouse_moved(&self, (right, down): (f64, f64), player: &mut Player) {
        if self.pointer_captured {
            player.turn(-MOUSE_TURN * right as f32, -MOUSE_TURN * down as f32);
        }
    }

    /// Turns the player by the arrow keys.
    pub fn steer(&self, player: &mut Player, seconds: f32) {
        let (left, up) = (self.axis(Key::ArrowLeft, Key::ArrowRight), self.axis(Key::ArrowUp, Key::ArrowDown));
        player.turn(left * KEY_TURN * seconds, up * KEY_TURN * seconds);
    }

    pub fn intent(&self) -> Intent {
        let axes = [(Key::KeyD, Key::KeyA), (Key::Space, Key::KeyC), (Key::KeyS, Key::KeyW)];
        Intent {
            travel: Vec3::from(axes.map(|(more, less)| self.axis(more, less))),
            hurry: self.held.contains(&Key::ShiftLeft) || self.held.contains(&Key::ShiftRight),
        }
    }

    fn axis(&self, more: Key, less: Key) -> f32 {
        f32::from(self.held.contains(&more)) - f32::from(self.held.contains(&less))
    }

    /// Each platform offers one of the two kinds of grab.
    fn capture_pointer(&mut self, window: &Window, capture: bool) {
        let modes =
            if capture { &[CursorGrabMode::Locked, CursorGrabMode::Confined][..] } else { &[CursorGrabMode::None] };
        self.pointer_captured = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && capture;
        window.set_cursor_visible(!self.pointer_captured);
    }
}

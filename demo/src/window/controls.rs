//! The keyboard, the mouse and gamepads. Keys are physical, so WASD has the same position on any layout.

use std::collections::HashSet;

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::{Vec2, Vec3};
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode as Key, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window};

use crate::game::Parcel;
use crate::player::{MoveInput, Player};

/// Radians for each count of the mouse.
const MOUSE_TURN: f32 = 0.0022;
/// Radians a second.
const KEY_TURN: f32 = 1.6;
const STICK_TURN: f32 = 2.6;

#[derive(Clone, Copy)]
pub enum Action {
    Umbrella,
    Camera,
    Fly,
    Restart(Parcel),
    Inspector,
    Controls,
    Capture,
    Open,
    Town,
    Edit,
}

const BINDINGS: [(Action, Key, Option<Button>); 11] = [
    (Action::Umbrella, Key::KeyE, Some(Button::West)),
    (Action::Camera, Key::KeyV, Some(Button::North)),
    (Action::Fly, Key::KeyF, Some(Button::East)),
    (Action::Restart(Parcel::Paper), Key::KeyR, Some(Button::Start)),
    (Action::Restart(Parcel::Pie), Key::KeyG, Some(Button::DPadUp)),
    (Action::Inspector, Key::Tab, None),
    (Action::Controls, Key::KeyH, Some(Button::Select)),
    (Action::Capture, Key::F10, None),
    (Action::Open, Key::KeyO, None),
    (Action::Town, Key::KeyT, None),
    (Action::Edit, Key::F2, None),
];

pub struct Controls {
    held: HashSet<Key>,
    pub pointer_captured: bool,
    actions: Vec<Action>,
    pads: Option<Gilrs>,
}

impl Controls {
    pub fn new() -> Self {
        Self { held: HashSet::new(), pointer_captured: false, actions: Vec::new(), pads: Gilrs::new().ok() }
    }

    /// `taken` says that the GUI consumed the event. Key releases are handled even then.
    pub fn handle(&mut self, event: &WindowEvent, taken: bool, window: &Window) {
        match *event {
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } if !taken => {
                self.capture_pointer(window, true)
            }
            // No event arrives for a key that is released in another window.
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
                _ if taken => {}
                (Key::Escape, _) => self.capture_pointer(window, false),
                (Key::F11, _) => window.set_fullscreen(window.fullscreen().xor(Some(Fullscreen::Borderless(None)))),
                _ => {
                    self.actions.extend(BINDINGS.iter().filter(|binding| binding.1 == key).map(|binding| binding.0));
                    self.held.insert(key);
                }
            },
            _ => {}
        }
    }

    pub fn take_actions(&mut self) -> Vec<Action> {
        while let Some(event) = self.pads.as_mut().and_then(Gilrs::next_event) {
            if let EventType::ButtonPressed(button, _) = event.event {
                self.actions
                    .extend(BINDINGS.iter().filter(|binding| binding.2 == Some(button)).map(|binding| binding.0));
            }
        }
        std::mem::take(&mut self.actions)
    }

    pub fn mouse_moved(&self, (right, down): (f64, f64), player: &mut Player) {
        if self.pointer_captured {
            player.turn(-MOUSE_TURN * right as f32, -MOUSE_TURN * down as f32);
        }
    }

    /// Turns the player by the arrow keys and the right stick.
    pub fn steer(&self, player: &mut Player, seconds: f32) {
        let keys = Vec2::new(self.axis(Key::ArrowRight, Key::ArrowLeft), self.axis(Key::ArrowUp, Key::ArrowDown));
        let turn = (keys * KEY_TURN + self.stick([Axis::RightStickX, Axis::RightStickY]) * STICK_TURN) * seconds;
        player.turn(-turn.x, turn.y);
    }

    pub fn movement(&self) -> MoveInput {
        let axes = [(Key::KeyD, Key::KeyA), (Key::Space, Key::KeyC), (Key::KeyS, Key::KeyW)];
        let (stick, rise) = (self.stick([Axis::LeftStickX, Axis::LeftStickY]), self.pressed(Button::South));
        let climb = f32::from(rise) - f32::from(self.pressed(Button::LeftTrigger2));
        MoveInput {
            travel: Vec3::from(axes.map(|(more, less)| self.axis(more, less))) + Vec3::new(stick.x, climb, -stick.y),
            sprint: self.held.contains(&Key::ShiftLeft)
                || self.held.contains(&Key::ShiftRight)
                || self.pressed(Button::RightTrigger2),
        }
    }

    /// Each platform offers one of the two kinds of grab.
    pub fn capture_pointer(&mut self, window: &Window, capture: bool) {
        let modes =
            if capture { &[CursorGrabMode::Locked, CursorGrabMode::Confined][..] } else { &[CursorGrabMode::None] };
        self.pointer_captured = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && capture;
        window.set_cursor_visible(!self.pointer_captured);
    }

    fn axis(&self, more: Key, less: Key) -> f32 {
        f32::from(self.held.contains(&more)) - f32::from(self.held.contains(&less))
    }

    fn stick(&self, axes: [Axis; 2]) -> Vec2 {
        self.pads.iter().flat_map(Gilrs::gamepads).map(|(_, pad)| Vec2::from(axes.map(|axis| pad.value(axis)))).sum()
    }

    fn pressed(&self, button: Button) -> bool {
        self.pads.iter().flat_map(Gilrs::gamepads).any(|(_, pad)| pad.is_pressed(button))
    }
}

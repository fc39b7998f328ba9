//! Wetness, snow and wind for game code.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::conditions::{Conditions, Key};
use crate::link::WeatherEdits;

/// An answer is forgotten once nothing has asked for it in this many frames.
const FRAMES_KEPT: u32 = 600;

/// Asks how wet, snowy and windy places are.
///
/// The GPU answers, and nothing waits for it. So each call asks, and returns the latest answer to an earlier call about
/// the same thing, which is `None` for the first few frames. The nearest camera's weather answers.
#[derive(SystemParam)]
pub struct WeatherProbe<'w> {
    probes: Res<'w, Probes>,
}

impl WeatherProbe<'_> {
    /// The weather at a point that stays where it is.
    pub fn at(&self, point: Vec3) -> Option<Conditions> {
        self.probes.ask(Key::Point(point.to_array().map(f32::to_bits)), point)
    }

    /// The weather at a point that moves with an entity, such as its feet.
    pub fn following(&self, entity: Entity, point: Vec3) -> Option<Conditions> {
        self.probes.ask(Key::Entity(entity), point)
    }
}

#[derive(Default)]
struct Probe {
    asked: Option<Vec3>,
    answer: Option<Conditions>,
    idle_frames: u32,
}

/// It has a lock, so that systems which ask can run together.
#[derive(Resource, Default)]
pub(crate) struct Probes(Mutex<HashMap<Key, Probe>>);

impl Probes {
    fn lock(&self) -> MutexGuard<'_, HashMap<Key, Probe>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask(&self, key: Key, point: Vec3) -> Option<Conditions> {
        let mut probes = point.is_finite().then(|| self.lock())?;
        let probe = probes.entry(key).or_default();
        (probe.asked, probe.idle_frames) = (Some(point), 0);
        probe.answer
    }

    pub fn receive(&self, answers: impl IntoIterator<Item = (Key, Conditions)>) {
        let mut probes = self.lock();
        for (key, answer) in answers {
            probes.entry(key).and_modify(|probe| probe.answer = Some(answer));
        }
    }

    /// Ends a frame, and returns what was asked in it.
    pub fn take_questions(&self) -> Vec<(Key, Vec3)> {
        let mut questions = vec![];
        self.lock().retain(|&key, probe| {
            questions.extend(probe.asked.take().map(|point| (key, point)));
            probe.idle_frames += 1;
            probe.idle_frames <= FRAMES_KEPT
        });
        questions
    }
}

pub(crate) fn ask(probes: Res<Probes>, mut edits: ResMut<WeatherEdits>) {
    let questions = probes.take_questions();
    if !questions.is_empty() {
        edits.send(move |simulation| simulation.ask(&questions));
    }
}

//! When and where lightning strikes, and the shape of its bolt.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3, Vec4Swizzles};

use super::cloud_layer::CloudLayer;
use crate::frame::{Settings, random4};

/// The start, in seconds, and the strength of each stroke of a flash.
const STROKES: [(f32, f32); 3] = [(0.0, 1.0), (0.11, 0.55), (0.27, 0.8)];
/// The time constant with which a stroke fades.
const AFTERGLOW: f32 = 0.07;
const DURATION: f32 = 0.7;
/// Segments in the bolt's main channel.
const PIECES: u64 = 48;

/// A flash of lightning that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flash {
    /// The point that it strikes.
    pub position: DVec3,
    /// Its present brightness, as a multiple of the sky's.
    pub brightness: f32,
    /// Seconds since it began.
    pub age: f32,
}

#[derive(Default)]
pub struct Lightning {
    /// The present strike: where it lands, its age, and the random key for its bolt's shape.
    strike: Option<(DVec3, f32, u64)>,
    pub strikes: u64,
}

impl Lightning {
    pub fn strike(&mut self, position: DVec3) {
        self.strikes += 1;
        self.strike = Some((position, 0.0, self.strikes << 16));
    }

    /// A strike is rolled for once in each simulated second, so the strikes are the same at any frame rate.
    pub fn advance(&mut self, time: f64, seconds: f32, seed: u32, eye: DVec3, settings: &Settings) {
        self.strike =
            self.strike.map(|(foot, age, key)| (foot, age + seconds, key)).filter(|strike| strike.1 < DURATION);
        let (lightning, chance) = (&settings.lightning, random4(u64::from(seed) << 32 ^ time as u64));
        let rate = if lightning.rate < 0.0 { settings.lightning_for_rain() } else { lightning.rate };
        if time.floor() > (time - f64::from(seconds)).floor() && chance.x < rate / 60.0 {
            let (sin, cos) = (TAU * chance.y).sin_cos();
            let away = Vec3::new(cos, 0.0, sin) * lightning.distance * (0.5 + chance.z);
            self.strike((eye + away.as_dvec3()).with_y(settings.sky.ground_level.into()));
        }
    }

    pub fn flash(&self, settings: &Settings) -> Option<Flash> {
        let (position, age, _) = self.strike?;
        let lit = STROKES.iter().filter(|(start, _)| age >= *start);
        let strength: f32 = lit.map(|(start, strength)| strength * ((start - age) / AFTERGLOW).exp()).sum();
        Some(Flash { position, brightness: strength * settings.lightning.brightness, age })
    }

    /// Where the bolt leaves the cloud.
    pub fn top(&self, settings: &Settings) -> Option<DVec3> {
        let height = settings.sky.ground_level + 1.3 * CloudLayer::of(settings).span.x;
        self.strike.map(|(foot, ..)| foot.with_y(f64::from(height).max(foot.y + 20.0)))
    }

    /// The ends and the brightness of each segment of the bolt.
    pub fn bolt(&self, settings: &Settings) -> Vec<([DVec3; 2], f32)> {
        let Some(((foot, _, key), top)) = self.strike.zip(self.top(settings)) else { return vec![] };
        let (mut pieces, length) = (vec![], (top.y - foot.y) as f32 / PIECES as f32);
        // A random walk that keeps part of its heading, from the ground up.
        let wander =
            |heading: Vec3, key: u64| 0.45 * heading + 1.5 * (random4(key).xyz() - 0.5) * Vec3::new(1.0, 0.3, 1.0);
        let (mut at, mut heading) = (foot, Vec3::ZERO);
        for piece in 0..PIECES {
            heading = wander(heading, key + piece);
            let next = at + ((heading + Vec3::Y) * length).as_dvec3();
            pieces.push(([at, next], 1.0));
            at = next;
            let fork = random4(key + 100 + piece);
            if piece > PIECES / 3 && fork.w < 0.16 {
                let (mut tip, mut bend, aside) = (at, Vec3::ZERO, (fork.xyz() - 0.5).with_y(-0.35).normalize());
                for twig in 0..piece / 3 {
                    bend = wander(bend, key + 200 * piece + twig);
                    let next = tip + ((0.7 * bend + aside) * length).as_dvec3();
                    pieces.push(([tip, next], 0.2 * (1.0 - (3 * twig) as f32 / piece as f32)));
                    tip = next;
                }
            }
        }
        pieces
    }
}

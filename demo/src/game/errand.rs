//! The rules: carry a paper parcel to the inn before it soaks through, while the storm builds and the wind turns.

use glam::{Vec2, Vec3Swizzles};
use pluvia::Settings;

/// The parcel soaks through after this much rain, in mm/h times seconds.
const CAPACITY: f32 = 330.0;
/// The area of the parcel's top, in square metres.
const PARCEL_AREA: f32 = 0.094;
/// The parcel is delivered within this many metres of the inn's centre.
const ARRIVAL: f64 = 2.6;
/// Seconds that the storm takes to build. The wind turns in half of that.
const BUILDING: f32 = 75.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Delivered,
    Soaked,
}

#[derive(Clone)]
pub struct Errand {
    pub weather_before: Settings,
    pub seconds: f32,
    /// How wet the parcel is, from 0 to 1.
    pub soaked: f32,
    /// The share of the rain that reaches the parcel.
    pub exposure: f32,
    pub outcome: Option<Outcome>,
    /// The distance to the inn, in metres.
    pub to_goal: f64,
}

impl Errand {
    pub fn new(weather_before: Settings) -> Self {
        Self { weather_before, seconds: 0.0, soaked: 0.0, exposure: 0.0, outcome: None, to_goal: f64::INFINITY }
    }

    /// `hits` counts the drops and drips that struck the parcel in this step. Returns the next step's weather.
    pub fn advance(&mut self, seconds: f32, hits: usize, to_goal: f64, weather: &Settings) -> Option<Settings> {
        if self.outcome.is_some() {
            return None;
        }
        // Each simulated drop stands for many real ones. So few hit the parcel that the count is noisy, so it is
        // blended with the exposure.
        let by_drops = hits as f32 / (weather.drops.density * PARCEL_AREA).max(1.0);
        let rained = if weather.wet.enabled { 0.3 * by_drops + 0.7 * self.exposure * seconds } else { by_drops };
        self.soaked = (self.soaked + weather.rain.intensity * rained / CAPACITY).min(1.0);
        (self.seconds, self.to_goal) = (self.seconds + seconds, to_goal);
        self.outcome =
            if self.soaked == 1.0 { Some(Outcome::Soaked) } else { (to_goal < ARRIVAL).then_some(Outcome::Delivered) };

        // The wind starts off the land, which leaves the waterfront in the lee, and comes round off the sea.
        let (mut next, storm) = (weather.clone(), (self.seconds / BUILDING).min(1.0));
        let wind = Vec2::from_angle(-2.6 * (2.0 * storm).min(1.0)).rotate(Vec2::NEG_X) * (2.0 + 7.0 * storm);
        (next.rain.intensity, next.rain.wind, next.drops.density) =
            (30.0 + 70.0 * storm, wind.extend(0.0).xzy(), 70.0 + 80.0 * storm);
        Some(next)
    }

    /// Points for a dry parcel, plus a bonus for speed.
    pub fn score(&self) -> u32 {
        let earned = 1000.0 * (1.0 - self.soaked) + 10.0 * (90.0 - self.seconds).max(0.0);
        if self.outcome == Some(Outcome::Delivered) { earned as u32 } else { 0 }
    }
}

//! The rules: carry a parcel to the inn before the weather spoils it, while that weather worsens and the wind turns.

use glam::{Vec2, Vec3Swizzles};
use pluvia::{Result, Settings};

use super::senses::Senses;
use crate::season;

/// Paper soaks through after this much rain, in mm/h times seconds.
const CAPACITY: f32 = 330.0;
/// The area of the parcel's top, in square metres.
const PARCEL_AREA: f32 = 0.094;
/// A pie goes cold in this many seconds of still air, and twice as fast in a wind of this many metres a second. What
/// the wind adds grows with the root of its speed.
const COOLING_SECONDS: f32 = 65.0;
const DOUBLING_WIND: f32 = 1.0;
/// The share of the wind that gets round an open umbrella.
const PAST_UMBRELLA: f32 = 0.25;
/// A fire warms a cold pie through in this many seconds.
const WARMING_SECONDS: f32 = 4.0;
/// The parcel is delivered within this many metres of the inn's centre.
const ARRIVAL: f64 = 2.6;
/// Seconds that the storm takes to build. The wind turns in half of that.
const BUILDING: f32 = 75.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parcel {
    /// It must stay dry, in a rainstorm.
    Paper,
    /// It must stay hot, in a blizzard.
    Pie,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Delivered,
    Spoiled,
}

/// What the parcel goes through in one step.
#[derive(Clone, Copy, Default)]
pub struct Ordeal {
    pub senses: Senses,
    /// The drops and drips that struck it.
    pub hits: usize,
    pub is_under_umbrella: bool,
    pub is_by_fire: bool,
}

#[derive(Clone)]
pub struct Errand {
    pub parcel: Parcel,
    pub weather_before: Settings,
    pub seconds: f32,
    /// How wet the paper is, or how cold the pie, from 0 to 1.
    pub spoiled: f32,
    pub outcome: Option<Outcome>,
    /// The distance to the inn, in metres.
    pub to_goal: f64,
}

impl Errand {
    pub fn new(parcel: Parcel, weather_before: Settings) -> Self {
        Self { parcel, weather_before, seconds: 0.0, spoiled: 0.0, outcome: None, to_goal: f64::INFINITY }
    }

    pub fn opening_weather(&self) -> Result<Settings> {
        let mut weather = self.weather_before.clone();
        match self.parcel {
            Parcel::Paper => season::make_mild(&mut weather),
            Parcel::Pie => {
                weather.apply_preset("blizzard")?;
                (weather.snow.prior_depth, weather.clouds.coverage) = (0.2, 1.0);
            }
        }
        Ok(self.worsened(weather))
    }

    /// Returns the next step's weather.
    pub fn advance(&mut self, seconds: f32, ordeal: Ordeal, to_goal: f64, weather: &Settings) -> Option<Settings> {
        if self.outcome.is_some() {
            return None;
        }
        let harm = match self.parcel {
            Parcel::Paper => soaking(ordeal, seconds, weather),
            Parcel::Pie => cooling(ordeal, seconds),
        };
        (self.spoiled, self.seconds, self.to_goal) =
            ((self.spoiled + harm).clamp(0.0, 1.0), self.seconds + seconds, to_goal);
        self.outcome = if self.spoiled == 1.0 {
            Some(Outcome::Spoiled)
        } else {
            (to_goal < ARRIVAL).then_some(Outcome::Delivered)
        };
        Some(self.worsened(weather.clone()))
    }

    /// Points for an unspoiled parcel, plus a bonus for speed.
    pub fn score(&self) -> u32 {
        let earned = 1000.0 * (1.0 - self.spoiled) + 10.0 * (90.0 - self.seconds).max(0.0);
        if self.outcome == Some(Outcome::Delivered) { earned as u32 } else { 0 }
    }

    fn worsened(&self, mut weather: Settings) -> Settings {
        let storm = (self.seconds / BUILDING).min(1.0);
        let turned = |from: Vec2, by: f32| Vec2::from_angle(by * (2.0 * storm).min(1.0)).rotate(from).extend(0.0).xzy();
        (weather.rain.intensity, weather.drops.density, weather.rain.wind) = match self.parcel {
            // The wind starts off the land, which leaves the waterfront in the lee, and comes round off the sea.
            Parcel::Paper => {
                (30.0 + 70.0 * storm, 70.0 + 80.0 * storm, turned(Vec2::NEG_X, -2.6) * (2.0 + 7.0 * storm))
            }
            // It starts off the sea, and comes round to blow down the quay into the courier's face.
            Parcel::Pie => (2.0 + 3.0 * storm, 14.0 + 14.0 * storm, turned(Vec2::X, 1.0) * (10.0 + 5.0 * storm)),
        };
        weather
    }
}

fn soaking(Ordeal { senses, hits, .. }: Ordeal, seconds: f32, weather: &Settings) -> f32 {
    // Each simulated drop stands for many real ones. So few hit the parcel that the count is noisy, so it is blended
    // with the exposure.
    let by_drops = hits as f32 / (weather.drops.density * PARCEL_AREA).max(1.0);
    let rained = if weather.wet.enabled { 0.3 * by_drops + 0.7 * senses.exposure * seconds } else { by_drops };
    weather.rain.intensity * rained / CAPACITY
}

fn cooling(Ordeal { senses, is_under_umbrella, is_by_fire, .. }: Ordeal, seconds: f32) -> f32 {
    let wind = senses.wind.length() * if is_under_umbrella { PAST_UMBRELLA } else { 1.0 };
    seconds * if is_by_fire { -1.0 / WARMING_SECONDS } else { (1.0 + (wind / DOUBLING_WIND).sqrt()) / COOLING_SECONDS }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// Carries the pie for some seconds, far from the inn.
    fn carry(errand: &mut Errand, seconds: u32, ordeal: Ordeal) -> f32 {
        (0..seconds).for_each(|_| drop(errand.advance(1.0, ordeal, 50.0, &Settings::default())));
        errand.spoiled
    }

    #[test]
    fn wind_chills_a_pie_an_umbrella_shields_it_and_a_fire_warms_it() {
        let fresh = || Errand::new(Parcel::Pie, Settings::default());
        let gale = Ordeal { senses: Senses { wind: Vec3::X * 10.0, ..Senses::default() }, ..Ordeal::default() };
        let [still, shielded, bare] =
            [Ordeal::default(), Ordeal { is_under_umbrella: true, ..gale }, gale].map(|it| carry(&mut fresh(), 12, it));
        assert!(0.0 < still && 2.0 * still < shielded && 1.5 * shielded < bare && bare < 1.0);

        let mut errand = fresh();
        carry(&mut errand, 12, gale);
        assert_eq!(carry(&mut errand, 5, Ordeal { is_by_fire: true, ..gale }), 0.0);
        carry(&mut errand, 30, gale);
        assert_eq!((errand.outcome, errand.score()), (Some(Outcome::Spoiled), 0));
    }

    #[test]
    fn each_errand_has_its_own_season_whatever_came_before() {
        let temperature = |parcel, before| {
            Errand::new(parcel, Settings::preset(before).unwrap()).opening_weather().unwrap().weather.temperature
        };
        assert!(temperature(Parcel::Paper, "snow") > 5.0 && temperature(Parcel::Pie, "storm") < 0.0);
    }
}

//! A fixed flight through the town's best views, each in its own weather.

use anyhow::Result;
use glam::{DVec3, Vec3};
use pluvia::{Disturbance, Settings, World};
use pluvia_demo_renderer::{CameraPose, Level};

use crate::courier::Courier;
use crate::player::EYE_HEIGHT;
use crate::season;

/// Seconds in each view.
const DWELL: f64 = 6.0;

/// Seconds into a view at which its lightning strikes.
const STRIKE: f64 = 3.0;

/// A walker has come this many seconds before its view starts, and its tracks are laid in steps of this many.
const HEAD_START: f64 = 4.0;
const STRIDE_STEP: f64 = 0.1;
/// The snow takes some steps to be laid after a cut, so those tracks are pressed in each step for this many seconds.
const PRESSING: f64 = 0.5;

struct View {
    /// Where the camera starts and ends, and what it faces.
    path: [[f64; 3]; 3],
    /// A preset for winter. Without one, what falls is rain.
    preset: Option<&'static str>,
    /// The settings that differ from those that the tour started with.
    weather: &'static str,
    /// Where lightning strikes.
    strike: Option<[f64; 3]>,
    /// Where the courier's feet are as the view starts and ends.
    walk: Option<[[f64; 3]; 2]>,
}

const fn view(path: [[f64; 3]; 3], weather: &'static str) -> View {
    View { path, preset: None, weather, strike: None, walk: None }
}

const fn winter(path: [[f64; 3]; 3], preset: &'static str, weather: &'static str) -> View {
    View { preset: Some(preset), ..view(path, weather) }
}

pub const VIEW_COUNT: usize = 12;

const VIEWS: [View; VIEW_COUNT] = [
    view(
        [[-2.9, 1.6, 19.0], [-3.0, 1.5, 14.5], [0.4, 2.6, -14.0]],
        "rain.intensity=25; drops.density=70; rain.wind=[-1.5,0,1]",
    ),
    view(
        [[19.2, 1.5, 14.0], [19.0, 1.3, 9.0], [18.0, 2.2, -20.0]],
        "rain.intensity=22; drops.density=80; rain.wind=[0.2,0,0.6]; sky.time_of_day=19.2",
    ),
    view(
        [[8.4, 1.7, -4.5], [8.3, 1.7, -8.5], [0.0, 1.9, -20.0]],
        "rain.intensity=70; drops.density=260; rain.wind=[0.5,0,9]; sky.time_of_day=18.16; clouds.coverage=0.8",
    ),
    view(
        [[0.8, 0.5, 11.8], [0.8, 0.4, 11.0], [2.6, 0.1, 7.0]],
        "rain.intensity=12; drops.density=30; rain.wind=[0.6,0,0.2]; sky.time_of_day=18.4; puddles.coverage=0.85",
    ),
    view(
        [[13.0, 1.7, -39.0], [11.0, 1.7, -42.0], [0.0, 2.6, -56.0]],
        "rain.intensity=60; drops.density=100; rain.wind=[2,0,-1]; sky.time_of_day=15; clouds.coverage=1",
    ),
    View {
        strike: Some([-60.0, 0.0, -1100.0]),
        ..view(
            [[-24.0, 2.0, 22.0], [-23.0, 3.0, 16.0], [-17.0, 13.0, -40.0]],
            "rain.intensity=120; drops.density=160; rain.wind=[7,0,5]; sky.time_of_day=18.3; clouds.coverage=0.85; clouds.storminess=0.7; \
             fog.rain_haze=0.3; lightning.rate=0; lightning.brightness=1.2; water.wave_height=0.16; water.wave_length=5",
        )
    },
    view(
        [[-13.5, -1.47, 13.5], [-12.5, -1.53, 12.0], [-8.0, -1.5, 2.0]],
        "rain.intensity=8; drops.density=30; rain.wind=[0.5,0,0]; sky.time_of_day=14.5; clouds.coverage=0.42; \
         water.wave_height=0.05; water.extinction=[0.3,0.085,0.075]; water.colour=[0.004,0.024,0.034]; water.port=0.6",
    ),
    view(
        [[-23.0, 0.6, 17.0], [-22.0, 1.0, 13.0], [-20.0, 8.0, -40.0]],
        "rain.intensity=0; rain.wind=[1,0,0]; sky.time_of_day=17.93; sky.north=85; sky.ozone=[1.2,1.8,0.06]; \
         clouds.coverage=0.55; clouds.size=2000; clouds.base=1400",
    ),
    winter(
        [[-2.6, 1.6, 11.5], [-2.8, 1.5, 8.5], [-1.5, 2.2, -14.0]],
        "snow",
        "sky.time_of_day=19.2; clouds.coverage=1; snow.prior_depth=0.14",
    ),
    winter(
        [[-5.0, 1.7, -28.0], [-4.2, 1.7, -31.0], [4.0, 2.8, -56.0]],
        "blizzard",
        "rain.wind=[12,0,7]; sky.time_of_day=17.2; clouds.coverage=1",
    ),
    View {
        walk: Some([[1.6, 0.0, 8.0], [1.0, 0.0, 0.0]]),
        ..winter(
            [[0.8, 1.5, 14.0], [0.6, 1.4, 11.0], [1.6, 0.0, 4.0]],
            "flurry",
            "rain.wind=[3,0,-11]; snow.prior_depth=0.16; sky.time_of_day=16.5; clouds.coverage=0.15",
        )
    },
    winter(
        [[2.8, 1.5, 10.8], [3.0, 1.5, 8.8], [5.2, 2.0, 0.0]],
        "thaw",
        "snow.melt_rate=60; drips.linger=1; drips.rate=10; sky.time_of_day=15.5; clouds.coverage=0.35",
    ),
];

impl View {
    /// Its weather, in a tour that started in `settings`.
    fn weather(&self, mut settings: Settings) -> Result<Settings> {
        match self.preset {
            Some(preset) => settings.apply_preset(preset)?,
            None => {
                season::make_mild(&mut settings);
                // A view is too short for puddles to fill.
                settings.puddles.level = 1.0;
            }
        }
        self.weather.split(';').try_for_each(|assignment| settings.assign(assignment))?;
        Ok(settings)
    }

    /// The walker's head, some seconds into the view.
    fn walker(&self, seconds: f64) -> Option<CameraPose> {
        let [from, to] = self.walk?.map(DVec3::from);
        let head = from.lerp(to, seconds / DWELL) + DVec3::Y * EYE_HEIGHT;
        Some(CameraPose::looking_at(head, head + to - from))
    }
}

pub struct Tour {
    seconds: f64,
    view: Option<usize>,
    /// The weather that it started in.
    start: Option<Settings>,
    courier: Courier,
    /// The footfalls from before this view.
    trail: Vec<Disturbance>,
}

impl Tour {
    /// `view` counts from zero.
    pub fn starting_at(view: usize) -> Self {
        Self { seconds: DWELL * view as f64, view: None, start: None, courier: Courier::default(), trail: Vec::new() }
    }

    /// Until the end of the last view.
    pub fn seconds_left(&self) -> f64 {
        DWELL * VIEW_COUNT as f64 - self.seconds
    }

    /// Sets the weather for the next `seconds`. Returns the camera, and whether it has cut to a new view. After the last
    /// view, the tour starts again.
    pub fn advance(&mut self, world: &mut World, level: &mut Level, seconds: f32) -> Result<(CameraPose, bool)> {
        let number = (self.seconds / DWELL + 1e-6) as usize % VIEW_COUNT;
        let (view, share) = (&VIEWS[number], (self.seconds / DWELL + 1e-6).fract());
        let [from, to, target] = view.path.map(DVec3::from);
        let eye = CameraPose::looking_at(from.lerp(to, share), target);
        let is_cut = self.view.replace(number) != Some(number);
        if is_cut {
            let settings = view.weather(self.start.get_or_insert_with(|| world.settings().clone()).clone())?;
            season::set_weather(world, settings)?;
            self.courier = Courier::default();
            self.courier.pose(level, eye, false, false);
            let earlier = (0..(HEAD_START / STRIDE_STEP) as u32).map(|step| f64::from(step) * STRIDE_STEP - HEAD_START);
            let heads = earlier.filter_map(|seconds| view.walker(seconds));
            self.trail = heads.filter_map(|head| self.walk(head, STRIDE_STEP as f32)).collect();
        }
        if share * DWELL < PRESSING {
            self.trail.iter().try_for_each(|&foot| world.disturb_water(foot))?;
        }
        if let Some(head) = view.walker(share * DWELL) {
            self.walk(head, seconds).map_or(Ok(()), |foot| world.disturb_water(foot))?;
            self.courier.pose(level, head, true, true);
        }
        if let Some(place) = view.strike.filter(|_| (0.0..seconds.into()).contains(&(STRIKE - share * DWELL))) {
            world.strike(place.into())?;
        }
        self.seconds += f64::from(seconds);
        Ok((eye, is_cut))
    }

    fn walk(&mut self, head: CameraPose, seconds: f32) -> Option<Disturbance> {
        self.courier.advance(head, Vec3::ZERO, seconds);
        self.courier.tread()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_views_of_rain_come_before_winter_whatever_the_tour_starts_in() {
        for start in ["downpour", "blizzard"] {
            let is_wintry = VIEWS.each_ref().map(|view| {
                let settings = view.weather(Settings::preset(start).unwrap()).unwrap();
                settings.validate().unwrap();
                season::differs(&settings, &Settings::default())
            });
            assert_eq!(is_wintry, std::array::from_fn(|view| view >= 8));
        }
    }
}

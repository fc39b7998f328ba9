//! A fixed flight through the town's best views, each in its own weather.

use anyhow::Result;
use glam::DVec3;
use pluvia::{Settings, Step};

use crate::eye::Eye;
use crate::show::Show;

/// Seconds in each view.
const DWELL: f64 = 6.0;

struct View {
    /// Where the camera starts and ends, and what it faces.
    path: [[f64; 3]; 3],
    /// mm/h, and simulated drops for each m² and second.
    rain: [f32; 2],
    wind: [f32; 3],
    /// Solar time, and the share of the sky that is cloud.
    sky: [f32; 2],
    /// The share of the ground that is flooded.
    puddles: f32,
}

const VIEWS: [View; 6] = [
    View {
        path: [[-2.9, 1.6, 19.0], [-3.0, 1.5, 14.5], [0.4, 2.6, -14.0]],
        rain: [25.0, 70.0],
        wind: [-1.5, 0.0, 1.0],
        sky: [18.1, 0.8],
        puddles: 0.45,
    },
    View {
        path: [[19.2, 1.5, 14.0], [19.0, 1.3, 9.0], [18.0, 2.2, -20.0]],
        rain: [22.0, 80.0],
        wind: [0.2, 0.0, 0.6],
        sky: [19.2, 0.9],
        puddles: 0.45,
    },
    View {
        path: [[8.4, 1.7, -4.5], [8.3, 1.7, -8.5], [0.0, 1.9, -20.0]],
        rain: [70.0, 260.0],
        wind: [0.5, 0.0, 9.0],
        sky: [17.6, 1.0],
        puddles: 0.45,
    },
    View {
        path: [[0.8, 0.5, 11.8], [0.8, 0.4, 11.0], [2.6, 0.1, 7.0]],
        rain: [12.0, 30.0],
        wind: [0.6, 0.0, 0.2],
        sky: [18.3, 0.75],
        puddles: 0.85,
    },
    View {
        path: [[13.0, 1.7, -39.0], [11.0, 1.7, -42.0], [0.0, 2.6, -56.0]],
        rain: [60.0, 100.0],
        wind: [2.0, 0.0, -1.0],
        sky: [16.5, 1.0],
        puddles: 0.45,
    },
    View {
        path: [[-24.0, 3.0, 14.0], [-21.0, 5.0, 6.0], [4.0, 3.5, -14.0]],
        rain: [4.0, 25.0],
        wind: [1.0, 0.0, 0.0],
        sky: [17.75, 0.55],
        puddles: 0.45,
    },
];

pub const SECONDS: f64 = DWELL * VIEWS.len() as f64;

#[derive(Default)]
pub struct Tour {
    seconds: f64,
    view: Option<usize>,
}

impl Tour {
    /// Submits the weather's step, and returns where to draw it from. After the last view it starts again.
    pub fn advance(&mut self, show: &mut Show, step: Step) -> Result<Eye> {
        let number = (self.seconds / DWELL + 1e-6) as usize % VIEWS.len();
        let (View { path, rain, wind, sky, puddles }, share) =
            (&VIEWS[number], (self.seconds / DWELL + 1e-6).fract());
        if self.view.replace(number) != Some(number) {
            let mut weather: Settings = show.world.settings().clone();
            ([weather.rain.intensity, weather.drops.density], weather.rain.wind) = (*rain, (*wind).into());
            // There is no time to wait for them to fill.
            (weather.puddles.level, weather.puddles.coverage) = (1.0, *puddles);
            [weather.sky.time_of_day, weather.clouds.coverage] = *sky;
            show.world.set_settings(weather)?;
            show.cut()?;
        }
        let [from, to, target] = path.map(DVec3::from);
        let eye = Eye::looking_at(from.lerp(to, share), target);
        self.seconds += f64::from(step.seconds);
        show.advance(eye, eye.position, step).map(|()| eye)
    }
}

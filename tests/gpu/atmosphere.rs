//! A plain path tracer for the atmosphere, with no tables, to hold the GPU's sky to.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use pluvia::settings::SkySettings;

/// Over black ground, under a sun of irradiance one. Positions are from the planet's centre.
pub struct Atmosphere {
    pub sky: SkySettings,
    pub sun: DVec3,
}

impl Atmosphere {
    pub fn radius(&self) -> f64 {
        f64::from(self.sky.planet_radius) * 1e3
    }

    pub fn transmittance(&self, from: DVec3, way: DVec3, metres: f64, steps: u32) -> DVec3 {
        let depth: DVec3 = self.walk(from, way, metres, steps).map(|(at, length)| self.parcel(at).2 * length).sum();
        (-depth).exp()
    }

    pub fn sunlight(&self, at: DVec3, steps: u32) -> DVec3 {
        let is_night = crossings(at, self.sun, self.radius()).is_some_and(|[near, _]| near > 0.0);
        if is_night { DVec3::ZERO } else { self.transmittance(at, self.sun, f64::MAX, steps) }
    }

    /// The first order is integrated, and the higher ones are sampled.
    pub fn radiance(&self, from: DVec3, way: DVec3, metres: f64) -> DVec3 {
        const PATHS: u32 = 600;
        let mut random = fastrand::Rng::with_seed(1);
        let mut light = self.leg(from, way, metres, 96, 0.0).0;
        for _ in 0..PATHS {
            let (mut at, mut way, mut metres, mut weight) = (from, way, metres, DVec3::splat(1.0 / f64::from(PATHS)));
            for order in 0..4 {
                let (scattered, next) = self.leg(at, way, metres, 16, random.f64());
                light += if order > 0 { weight * scattered } else { DVec3::ZERO };
                let Some((place, share)) = next else { break };
                // Higher orders keep so little of their direction that the gases' phase serves for the haze too.
                let (up, turn) = (2.0 * random.f64() - 1.0, TAU * random.f64());
                let turned = DVec3::new(turn.cos(), 0.0, turn.sin()) * (1.0 - up * up).sqrt() + DVec3::Y * up;
                (at, weight) = (place, weight * share * 0.75 * (1.0 + turned.dot(way).powi(2)));
                (way, metres) = (turned, f64::MAX);
            }
        }
        light
    }

    /// Once-scattered light, and a place picked by `chance` to scatter at, with its weight.
    fn leg(&self, from: DVec3, way: DVec3, metres: f64, steps: u32, chance: f64) -> (DVec3, Option<(DVec3, DVec3)>) {
        let (cosine, g) = (way.dot(self.sun), f64::from(self.sky.haze_forwardness));
        let gas_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let haze_phase = gas_phase * 2.0 * (1.0 - g * g) / ((2.0 + g * g) * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
        let (mut light, mut through, mut places) = (DVec3::ZERO, DVec3::ONE, vec![]);
        for (at, length) in self.walk(from, way, metres, steps) {
            let (gas, haze, extinction) = self.parcel(at);
            let stopped = through * (1.0 - (-extinction * length).exp()) / extinction;
            light += stopped * (gas * gas_phase + haze * haze_phase) * self.sunlight(at, steps);
            places.push((at, stopped * (gas + haze)));
            through *= (-extinction * length).exp();
        }
        let (total, mut sum) = (places.iter().map(|place| place.1.z).sum::<f64>(), 0.0);
        let picked = places.into_iter().find(|place| {
            sum += place.1.z;
            sum > chance * total
        });
        (light, picked.map(|(at, share)| (at, share * total / share.z)))
    }

    /// The gases' and the haze's scattering, and the extinction.
    fn parcel(&self, at: DVec3) -> (DVec3, f64, DVec3) {
        let (sky, kilometres) = (&self.sky, (at.length() - self.radius()) / 1e3);
        let gas = sky.gas.as_dvec3() * 1e-6 * (-kilometres / f64::from(sky.gas_height)).exp();
        let haze = f64::from(sky.haze) * 1e-6 * (-kilometres / f64::from(sky.haze_height)).exp();
        let ozone = sky.ozone.as_dvec3() * 1e-6 * (1.0 - (kilometres - 25.0).abs() / 15.0).max(0.0);
        (gas, haze, gas + haze / 0.9 + ozone)
    }

    /// The middles and lengths of steps through the air, the shortest at the ends.
    fn walk(&self, from: DVec3, way: DVec3, metres: f64, steps: u32) -> impl Iterator<Item = (DVec3, f64)> {
        let air = crossings(from, way, self.radius() + f64::from(self.sky.height) * 1e3).unwrap_or_default();
        let ground = crossings(from, way, self.radius()).map(|[near, _]| near).filter(|&near| near > 0.0);
        let (start, end) = (air[0].max(0.0), ground.unwrap_or(air[1]).min(metres));
        let along =
            move |step: u32| start + (end - start) * (0.5 - 0.5 * (PI * f64::from(step) / f64::from(steps)).cos());
        let step = move |step| (from + way * (along(step) + along(step + 1)) / 2.0, along(step + 1) - along(step));
        (0..if end > start { steps } else { 0 }).map(step)
    }
}

fn crossings(from: DVec3, way: DVec3, radius: f64) -> Option<[f64; 2]> {
    let (middle, squared) = (-from.dot(way), from.dot(way).powi(2) - from.length_squared() + radius * radius);
    (squared > 0.0).then(|| [middle - squared.sqrt(), middle + squared.sqrt()])
}

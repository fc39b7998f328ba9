//! A plain path tracer for the atmosphere, with no lookup tables: the reference for the GPU's sky.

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

    pub fn transmittance(&self, from: DVec3, direction: DVec3, metres: f64, steps: u32) -> DVec3 {
        let depth: DVec3 =
            self.march(from, direction, metres, steps).map(|(at, length)| self.medium(at).2 * length).sum();
        (-depth).exp()
    }

    pub fn sunlight(&self, at: DVec3, steps: u32) -> DVec3 {
        let is_night = sphere_intersections(at, self.sun, self.radius()).is_some_and(|[near, _]| near > 0.0);
        if is_night { DVec3::ZERO } else { self.transmittance(at, self.sun, f64::MAX, steps) }
    }

    /// Single scattering is integrated, and multiple scattering is sampled by Monte Carlo.
    pub fn radiance(&self, from: DVec3, direction: DVec3, metres: f64) -> DVec3 {
        const PATHS: u32 = 600;
        let mut random = fastrand::Rng::with_seed(1);
        let mut light = self.single_scattering(from, direction, metres, 96, 0.0).0;
        for _ in 0..PATHS {
            let (mut at, mut direction, mut metres, mut weight) =
                (from, direction, metres, DVec3::splat(1.0 / f64::from(PATHS)));
            for order in 0..4 {
                let (scattered, next) = self.single_scattering(at, direction, metres, 16, random.f64());
                light += if order > 0 { weight * scattered } else { DVec3::ZERO };
                let Some((place, share)) = next else { break };
                // Higher orders keep so little of their direction that the Rayleigh phase function serves for Mie scattering too.
                let (up, turn) = (2.0 * random.f64() - 1.0, TAU * random.f64());
                let turned = DVec3::new(turn.cos(), 0.0, turn.sin()) * (1.0 - up * up).sqrt() + DVec3::Y * up;
                (at, weight) = (place, weight * share * 0.75 * (1.0 + turned.dot(direction).powi(2)));
                (direction, metres) = (turned, f64::MAX);
            }
        }
        light
    }

    /// The in-scattered sunlight along a ray, and the next scattering point, chosen by `uniform`, with its weight.
    fn single_scattering(
        &self,
        from: DVec3,
        direction: DVec3,
        metres: f64,
        steps: u32,
        uniform: f64,
    ) -> (DVec3, Option<(DVec3, DVec3)>) {
        let (cosine, g) = (direction.dot(self.sun), f64::from(self.sky.haze_forwardness));
        let gas_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let haze_phase = gas_phase * 2.0 * (1.0 - g * g) / ((2.0 + g * g) * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
        let (mut light, mut transmittance, mut places) = (DVec3::ZERO, DVec3::ONE, vec![]);
        for (at, length) in self.march(from, direction, metres, steps) {
            let (gas, haze, extinction) = self.medium(at);
            let stopped = transmittance * (1.0 - (-extinction * length).exp()) / extinction;
            light += stopped * (gas * gas_phase + haze * haze_phase) * self.sunlight(at, steps);
            places.push((at, stopped * (gas + haze)));
            transmittance *= (-extinction * length).exp();
        }
        let (total, mut sum) = (places.iter().map(|place| place.1.z).sum::<f64>(), 0.0);
        let picked = places.into_iter().find(|place| {
            sum += place.1.z;
            sum > uniform * total
        });
        (light, picked.map(|(at, share)| (at, share * total / share.z)))
    }

    /// The Rayleigh and Mie scattering coefficients, and the extinction.
    fn medium(&self, at: DVec3) -> (DVec3, f64, DVec3) {
        let (sky, kilometres) = (&self.sky, (at.length() - self.radius()) / 1e3);
        let gas = sky.gas.as_dvec3() * 1e-6 * (-kilometres / f64::from(sky.gas_height)).exp();
        let haze = f64::from(sky.haze) * 1e-6 * (-kilometres / f64::from(sky.haze_height)).exp();
        let ozone = sky.ozone.as_dvec3() * 1e-6 * (1.0 - (kilometres - 25.0).abs() / 15.0).max(0.0);
        (gas, haze, gas + haze / 0.9 + ozone)
    }

    /// The midpoints and lengths of a ray march through the air. Steps are shortest at its ends.
    fn march(&self, from: DVec3, direction: DVec3, metres: f64, steps: u32) -> impl Iterator<Item = (DVec3, f64)> {
        let air =
            sphere_intersections(from, direction, self.radius() + f64::from(self.sky.height) * 1e3).unwrap_or_default();
        let ground =
            sphere_intersections(from, direction, self.radius()).map(|[near, _]| near).filter(|&near| near > 0.0);
        let (start, end) = (air[0].max(0.0), ground.unwrap_or(air[1]).min(metres));
        let along =
            move |step: u32| start + (end - start) * (0.5 - 0.5 * (PI * f64::from(step) / f64::from(steps)).cos());
        let step =
            move |step| (from + direction * (along(step) + along(step + 1)) / 2.0, along(step + 1) - along(step));
        (0..if end > start { steps } else { 0 }).map(step)
    }
}

fn sphere_intersections(from: DVec3, direction: DVec3, radius: f64) -> Option<[f64; 2]> {
    let (middle, squared) =
        (-from.dot(direction), from.dot(direction).powi(2) - from.length_squared() + radius * radius);
    (squared > 0.0).then(|| [middle - squared.sqrt(), middle + squared.sqrt()])
}

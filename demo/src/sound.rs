//! The sound of rain, synthesised: a hiss, a roar, and the ticks of single drops.

use std::sync::{Arc, Mutex};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use fastrand::Rng;
use pluvia::Settings;

/// The parameters of the sound.
#[derive(Clone, Copy, Default)]
pub struct RainSound {
    /// mm/h.
    pub intensity: f32,
    /// From 0 in the open to 1 indoors.
    pub shelter: f32,
    /// Whether drops drum on an umbrella.
    pub drumming: bool,
}

/// The mm/h that are heard: those of rain and hail, since flakes land in silence.
pub fn audible_intensity(settings: &Settings) -> f32 {
    settings.rain.intensity * (1.0 - settings.flake_share())
}

pub struct Sound {
    rain: Arc<Mutex<RainSound>>,
    _stream: cpal::Stream,
}

impl Sound {
    /// `None` if there is no device to play on.
    pub fn open() -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?.config();
        let (rain, channels) = (Arc::new(Mutex::new(RainSound::default())), usize::from(config.channels));
        let (shared, mut latest) = (rain.clone(), RainSound::default());
        let mut ears = [1, 2].map(|seed| Synthesiser::new(seed, config.sample_rate as f32));
        let fill = move |samples: &mut [f32], _: &_| {
            latest = shared.try_lock().map_or(latest, |rain| *rain);
            for frame in samples.chunks_mut(channels) {
                let pair = ears.each_mut().map(|ear| ear.sample(latest));
                frame.iter_mut().zip(pair.iter().cycle()).for_each(|(out, sample)| *out = *sample);
            }
        };
        let stream = device.build_output_stream(config, fill, |error| tracing::debug!("sound: {error}"), None).ok()?;
        stream.play().ok().map(|()| Self { rain, _stream: stream })
    }

    pub fn play(&self, rain: RainSound) {
        self.rain.lock().into_iter().for_each(|mut shared| *shared = rain);
    }
}

/// Synthesises one channel. Two with different seeds give a wide stereo image.
struct Synthesiser {
    random: Rng,
    rate: f32,
    /// Loudness and shelter, low-pass filtered so that they change smoothly.
    eased: [f32; 2],
    roar: f32,
    /// The latest drop's decaying sine: its amplitude, phase and frequency in hertz.
    drop: [f32; 3],
    muffled: [f32; 2],
}

impl Synthesiser {
    fn new(seed: u64, rate: f32) -> Self {
        Self { random: Rng::with_seed(seed), rate, eased: [0.0; 2], roar: 0.0, drop: [0.0; 3], muffled: [0.0; 2] }
    }

    fn sample(&mut self, rain: RainSound) -> f32 {
        let follow = |state: &mut f32, to: f32, hertz: f32| {
            *state += (to - *state) * (std::f32::consts::TAU * hertz / self.rate).min(1.0);
            *state
        };
        let loudness = follow(&mut self.eased[0], (rain.intensity / 100.0).min(1.0).sqrt(), 1.0);
        let shelter = follow(&mut self.eased[1], rain.shelter, 1.0);
        let noise = 2.0 * self.random.f32() - 1.0;
        let roar = follow(&mut self.roar, noise, 350.0);
        if self.random.f32() * self.rate < 260.0 * loudness {
            let (size, hertz) = if rain.drumming { (1.0, 380.0) } else { (0.45, 2200.0) };
            self.drop = [size * self.random.f32().powi(3), 0.0, hertz * (0.6 + 1.6 * self.random.f32())];
        }
        let [size, phase, hertz] = &mut self.drop;
        *phase = (*phase + *hertz / self.rate).fract();
        let tick = follow(size, 0.0, *hertz / 25.0) * (std::f32::consts::TAU * *phase).sin();
        let open = loudness * (0.16 * noise + (0.3 + loudness) * 0.7 * roar) + 0.45 * tick * loudness.sqrt();
        let cutoff = 6500.0 * 0.07f32.powf(shelter * shelter);
        let once = follow(&mut self.muffled[0], open, cutoff);
        follow(&mut self.muffled[1], once, cutoff) * (1.0 - 0.4 * shelter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The power, and the share of it that is treble.
    fn listen(intensity: f32, shelter: f32) -> (f32, f32) {
        let mut ear = Synthesiser::new(1, 48_000.0);
        let samples: Vec<_> =
            (0..96_000).map(|_| ear.sample(RainSound { intensity, shelter, drumming: false })).skip(48_000).collect();
        assert!(samples.iter().all(|sample| sample.abs() < 1.0));
        let power: f32 = samples.iter().map(|sample| sample * sample).sum();
        (power, samples.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f32>() / power)
    }

    #[test]
    fn rain_is_louder_when_heavy_and_duller_under_shelter() {
        let (light, heavy, indoors) = (listen(3.0, 0.0), listen(100.0, 0.0), listen(100.0, 1.0));
        assert!(listen(0.0, 0.0).0 == 0.0 && heavy.0 > 5.0 * light.0);
        assert!(indoors.0 < 0.5 * heavy.0 && indoors.1 < 0.1 * heavy.1);
    }

    #[test]
    fn rain_and_hail_are_heard_and_flakes_are_not() {
        let [rain, hail, sleet, snow] = ["storm", "hail", "sleet", "blizzard"].map(|name| {
            let weather = Settings::preset(name).unwrap();
            audible_intensity(&weather) / weather.rain.intensity
        });
        assert!([rain, hail, snow] == [1.0, 1.0, 0.0] && (0.1..0.9).contains(&sleet));
    }
}

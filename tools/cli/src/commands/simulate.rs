//! `pluvia simulate`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec3};
use pluvia::stats::{PoolStats, RainStats};
use pluvia::{
    PathPoint, Runner, SceneSources, Settings, Step, Taps, Tracking, ViewFeatures, WetAnswer, WetQuery, World,
    WorldOptions,
};
use pluvia_assets::{DraftFile, Scene};
use pluvia_frontend::Outputs;
use pluvia_gpu::Device;
use serde_json::json;

use crate::options::{GpuOptions, ProjectOptions, load_scene, point};
use crate::report::Reporter;

/// Runs rain over a scene on the GPU, with no picture, and reports what happened
#[derive(clap::Args)]
pub struct Simulate {
    /// A scene file, or a .gltf, .glb or .obj model
    scene: PathBuf,
    /// How long it rains, up to a day
    #[arg(long, value_name = "S", default_value_t = 2.0, allow_negative_numbers = true)]
    seconds: f64,
    /// Frames a second, from 0.1 to 10,000
    #[arg(long, value_name = "N", default_value_t = 60.0, allow_negative_numbers = true)]
    fps: f64,
    /// The same seed gives the same rain on the same device
    #[arg(long, value_name = "K", default_value_t = 0)]
    seed: u32,
    /// The centre of the rain, looking along -Z
    #[arg(long, value_name = "X,Y,Z", value_parser = point, default_value = "0,1.7,0", allow_hyphen_values = true)]
    camera: DVec3,
    /// Writes every drop's path, as drop,time,x,y,z,hit
    #[arg(long, value_name = "F.csv")]
    paths: Option<PathBuf>,
    /// Wets the surfaces, and reports on the upward one at this point as it is at the end, and on the wind there. It may be
    /// repeated
    #[arg(long = "probe", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    probes: Vec<DVec3>,
    #[command(flatten)]
    reporter: Reporter,
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    gpu: GpuOptions,
}

/// A probe's surface at the end, and the mean of its wind over the last second.
type Reading = (WetAnswer, Vec3);

impl Simulate {
    pub fn run(self) -> Result<()> {
        ensure!(self.seconds > 0.0 && self.seconds <= 86_400.0, "--seconds must be over 0 and at most 86400");
        ensure!((0.1..=10_000.0).contains(&self.fps), "--fps must be from 0.1 to 10000");
        let mut scene = load_scene(&self.scene)?;
        let settings = self.project.settings.read_over(&scene)?;
        ensure!(self.probes.is_empty() || settings.wet.enabled, "--probe needs wet.enabled, which is false");
        let mut outputs = Outputs::sparing(&scene, &self.project.settings)?;
        let mut paths = self.paths.as_deref().map(|paths| outputs.claim(paths, "csv")?.draft()).transpose()?;
        paths.iter_mut().try_for_each(|paths| paths.append(|out| writeln!(out, "drop,time,x,y,z,hit")))?;
        let (device, (rain, probes)) = self.gpu.with_device(|device| {
            Ok((device.capabilities().name.clone(), self.simulate(device, &mut scene, settings, paths.as_mut())?))
        })?;
        paths.map_or(Ok(()), DraftFile::finish)?;
        self.report(&device, &rain, &probes)
    }

    fn simulate(
        &self,
        device: &Device,
        scene: &mut Scene,
        settings: Settings,
        mut paths: Option<&mut DraftFile>,
    ) -> Result<(RainStats, Vec<Reading>)> {
        let mut options = WorldOptions::default();
        (options.cache, options.seed) = (self.project.cache.folder(scene), self.seed);
        options.worker_threads = std::thread::available_parallelism().ok().map(usize::from);
        let mut world = World::new(device, options)?;
        world.set_settings(settings)?;
        let sources = SceneSources::add(&mut world, scene).with_context(|| self.scene.display().to_string())?;
        let view = world.add_view();
        world.track(view, Tracking::new(self.camera, Vec3::NEG_Z))?;
        let mut taps = Taps::default();
        taps.paths = paths.is_some();
        world.set_taps(view, taps)?;
        let mut features = ViewFeatures::RAIN_ONLY;
        features.wetness = !self.probes.is_empty();
        world.set_features(view, features)?;

        // A frame that is longer than `Step::LONGEST` is split into substeps.
        let length = 1.0 / self.fps / (1.0 / self.fps / f64::from(Step::LONGEST)).ceil();
        let steps = (self.seconds / length - 1e-6).ceil().max(1.0) as u64;
        let mut runner = Runner::new(device)?;
        let progress = indicatif::ProgressBar::new(steps);
        if scene.is_animated() {
            // A step of no length spawns the first drops against the scene's starting pose.
            runner.simulate(&mut world, Step::new(0.0))?;
        }
        let (mut winds, mut sampled) = (vec![Vec3::ZERO; self.probes.len()], 0.0);
        if !self.probes.is_empty() {
            // This starts the flow round the scene from the first step, even if nothing falls.
            world.ask_wind(view, &[])?;
        }
        for number in 0..steps {
            let mut step = Step::new(length.min(self.seconds - number as f64 * length) as f32);
            step.wait_for_bakes = true;
            if scene.is_animated() {
                scene.pose(number as f64 * length + f64::from(step.seconds));
                sources.follow(&mut world, scene).with_context(|| self.scene.display().to_string())?;
            }
            let is_sampled = (number as f64 + 0.5) * length > self.seconds - 1.0 && !self.probes.is_empty();
            if is_sampled {
                world.ask_wind(view, &self.probes).context("--probe")?;
                sampled += step.seconds;
            }
            runner.simulate(&mut world, step)?;
            runner.finish()?;
            winds.iter_mut().zip(world.take_wind(view)?).for_each(|(sum, wind)| *sum += wind.velocity * step.seconds);
            if let Some(paths) = &mut paths {
                let points = world.take_paths(view)?;
                paths.append(|out| points.iter().try_for_each(|point| write_point(out, point)))?;
            }
            progress.inc(1);
        }
        progress.finish_and_clear();
        let rain = world.stats(view)?.rain;
        if !self.probes.is_empty() {
            // A step of no length answers the queries, and finds any floors that there was no room for before.
            let queries: Vec<_> = self.probes.iter().map(|&point| WetQuery::new(point)).collect();
            world.ask_wetness(view, &queries).context("--probe")?;
            runner.simulate(&mut world, Step::new(0.0))?;
            runner.finish()?;
        }
        Ok((rain, world.take_wetness(view)?.into_iter().zip(winds.into_iter().map(|sum| sum / sampled)).collect()))
    }

    fn report(&self, device: &str, rain: &RainStats, probes: &[Reading]) -> Result<()> {
        let RainStats { impacts, steps, traced_steps, .. } = *rain;
        let traced = 100.0 * traced_steps as f64 / steps.max(1) as f64;
        let mut lines =
            vec![format!("{} s on {device}: {impacts} impacts; {traced:.1}% of steps needed triangles", self.seconds)];
        let mut facts = json!({
            "device": device, "seconds": self.seconds, "impacts": impacts, "steps": steps, "traced_steps": traced_steps,
        });
        let pools = [
            ("drops", rain.drops),
            ("splashes", rain.splashes),
            ("ripples", rain.ripples),
            ("mist", rain.mist),
            ("crowns", rain.crowns),
            ("hailstones", rain.hailstones),
        ];
        for (name, PoolStats { alive, born, died, thinned, lost, .. }) in pools {
            facts[name] = json!({ "alive": alive, "born": born, "died": died, "thinned": thinned, "lost": lost });
            lines.push(format!("{name:>10}: {born} born, {alive} alive, {thinned} thinned, {lost} lost"));
        }
        let mut readings = vec![];
        for &(WetAnswer { position, exposure, film, soak, water_depth, flow, shelter, snow_depth, .. }, wind) in probes
        {
            let (at, water_mm, snow_mm) = (position.to_array(), 1000.0 * water_depth, 1000.0 * snow_depth);
            readings.push(json!({
                "position": at, "exposure": exposure, "film": film, "soak": soak, "water_mm": water_mm,
                "flow": flow.to_array(), "shelter": shelter, "snow_mm": snow_mm, "wind": wind.to_array(),
            }));
            lines.push(format!(
                "at {position}: exposure {exposure:.2}, film {film:.2}, soak {soak:.2}, {water_mm:.1} mm of water at {:.2} m/s, \
                 {snow_mm:.1} mm of snow, wind {:.1} m/s",
                flow.length(),
                wind.length()
            ));
        }
        if !readings.is_empty() {
            facts["probes"] = readings.into();
        }
        self.reporter.print(facts, lines)
    }
}

fn write_point(out: &mut dyn Write, &PathPoint { drop, time, position: at, hit, .. }: &PathPoint) -> io::Result<()> {
    writeln!(out, "{drop},{:.7},{:.4},{:.4},{:.4},{}", time.max(0.0), at.x, at.y, at.z, u8::from(hit))
}

//! What players get: the demo's opening weather with everything on, in the demo's own frames. Only the weather's GPU
//! time is counted, on both queues, which run one after the other.

use anyhow::Result;
use glam::{DVec3, Quat};
use pluvia::{Runner, SceneSources, Step, Tracking, ViewFeatures, ViewId, World, WorldOptions};
use pluvia_demo_renderer::{CameraPose, Frame, GpuScene, Level, Quality, Renderer, WEATHER_LAP, opening_weather};
use pluvia_gpu::Device;
use serde_json::json;

use crate::Bench;
use crate::camera::SIZE;
use crate::harness::{FRAME, NO_FIELDS};
use crate::report::{Goal, Row};
use crate::samples::Samples;

/// The camera goes to and fro along this many metres of the street ahead.
const STREET: f64 = 60.0;
/// A teleport leaves every window of the cover map but the most distant.
const TELEPORT: DVec3 = DVec3::new(0.0, 0.0, 1000.0);
/// The passes that a distance field is meant to save, and those that build it.
const COLLISION: &[&str] = &["sim/precipitation/", "collision/aquarium/", "collision/tiers/"];

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Walking,
    Driving,
    /// Walking, while the wind goes round once in a minute.
    InTurningWind,
    /// Walking, from the moment of arriving by teleport.
    AfterTeleport,
}

#[derive(Clone, Copy)]
struct Trial<'a> {
    motion: Motion,
    size: [u32; 2],
    preset: &'a str,
    settings: &'a [&'a str],
}

const HEADLINE: Trial<'_> = Trial { motion: Motion::Walking, size: SIZE, preset: "downpour", settings: &[] };

/// The demo's level on the GPU, which all trials share.
struct Stage<'a> {
    bench: &'a Bench,
    device: Device,
    level: Level,
    gpu_scene: GpuScene,
    runner: Runner,
    /// Fields are baked once, and read from here by later trials.
    cache: tempfile::TempDir,
    /// The weather's GPU memory at the end of the last trial, by subsystem.
    mib: Samples,
}

impl<'a> Stage<'a> {
    fn new(bench: &'a Bench) -> Result<Self> {
        let mut options = bench.options.clone();
        options.raster = true;
        let device = Device::new(bench.device.instance(), &options)?;
        let level = Level::open(bench.scenario.file.as_deref(), Quality::High)?;
        let mut runner = Runner::new(&device)?;
        let gpu_scene = runner.draw(|commands| GpuScene::upload(commands, &level.scene, Quality::High))?;
        Ok(Self { bench, device, level, gpu_scene, runner, cache: tempfile::tempdir()?, mib: Samples::default() })
    }

    fn world(&self, preset: &str, assignments: &[&str]) -> Result<(World, ViewId, SceneSources)> {
        let mut options = WorldOptions::default();
        options.cache = Some(self.cache.path().into());
        let (mut world, mut settings) =
            (World::new(&self.device, options)?, opening_weather(Quality::High, false, &self.level)?);
        // A scene file's own weather is left out, so that every level is timed in the same weather.
        settings.apply_preset(preset)?;
        assignments.iter().try_for_each(|assignment| settings.assign(assignment))?;
        world.set_settings(settings)?;
        let (view, sources) = (world.add_view(), SceneSources::add(&mut world, &self.level.scene)?);
        world.set_features(view, ViewFeatures::ALL)?;
        self.level.volumes.iter().try_for_each(|volume| world.add_volume(volume.clone()).map(drop))?;
        Ok((world, view, sources))
    }

    fn eye(&self, motion: Motion, time: f64) -> CameraPose {
        let (start, direction) = (self.bench.scenario.eye, self.bench.scenario.direction.as_dvec3());
        let heading = DVec3::AXES[direction.with_y(0.0).abs().max_position()] * direction.signum();
        let metres = time * if motion == Motion::Driving { 30.0 } else { 1.5 };
        let position = start + heading * (STREET - (metres % (2.0 * STREET) - STREET).abs());
        CameraPose::looking_at(position, position + direction)
    }

    /// The weather's time in each frame: by queue, or with `each_pass` by pass.
    fn play(&mut self, Trial { motion, size, preset, settings }: Trial<'_>, each_pass: bool) -> Result<Samples> {
        self.device.time_each_pass(each_pass);
        self.runner = Runner::new(&self.device)?;
        let size = if self.device.capabilities().software { size.map(|side| side / 8) } else { size };
        let ((mut world, view, sources), mut renderer) =
            (self.world(preset, settings)?, Renderer::new(&self.device, Quality::High, size)?);
        let (lead_in, mut samples) = (self.bench.frames_to_settle(), Samples::default());
        for frame in 0..lead_in + self.bench.samples {
            let time = frame as f64 * f64::from(FRAME);
            let mut eye = self.eye(motion, time);
            if motion == Motion::AfterTeleport && (lead_in / 2..lead_in).contains(&frame) {
                eye.position += TELEPORT;
            } else if motion == Motion::InTurningWind {
                let mut settings = world.settings().clone();
                settings.rain.wind = Quat::from_rotation_y(FRAME * std::f32::consts::TAU / 60.0) * settings.rain.wind;
                world.set_settings(settings)?;
            }
            self.level.advance(time, FRAME.into(), eye.position);
            sources.follow(&mut world, &self.level.scene)?;
            world.track(view, Tracking::new(eye.position, eye.forward()))?;
            // After that, as in a game, the fields that the camera comes near are baked a little in each step.
            let mut step = Step::new(FRAME);
            step.wait_for_bakes = frame < lead_in / 2;
            self.runner.simulate(&mut world, step)?;
            self.runner.finish()?;
            let mut times = self.runner.compute_stream().pass_times().to_vec();

            let shown = Frame { level: &self.level, eye, quality: Quality::High, time, step: FRAME };
            let drawing = (&mut renderer, &mut self.gpu_scene);
            self.runner.draw(|commands| shown.draw(commands, drawing, (&mut world, view)).map(drop))?;
            self.runner.finish()?;
            // Timed one by one, the demo's few transfers cannot be told from the weather's, and count too.
            let is_weather = |name: &str| if each_pass { !name.starts_with("demo/") } else { name == WEATHER_LAP };
            times.extend(self.runner.main_stream().pass_times().iter().filter(|pass| is_weather(pass.name)));
            if frame >= lead_in {
                samples.push(times.iter().map(|pass| (part_name(pass.name), pass.milliseconds)));
            }
        }
        let ours = self.device.memory_use().into_iter().filter(|used| used.subsystem != "demo");
        self.mib = Samples::of(ours.map(|used| (used.subsystem, used.bytes as f64 / f64::from(1 << 20))));
        Ok(samples)
    }

    fn row(&mut self, name: &str, trial: Trial<'_>) -> Result<Row> {
        let row = Row::new(format!("downpour: {name}"), self.play(trial, false)?);
        Ok(row.facts(json!({ "mib": self.mib.mean() })))
    }
}

fn part_name(name: &'static str) -> &'static str {
    match name {
        "all" => "simulation",
        WEATHER_LAP => "drawing",
        pass => pass,
    }
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut stage = Stage::new(bench)?;
    let steady = Goal::RareWithinTimesMean(1.3);
    let mut rows = vec![
        stage.row("walking, at 1080p", HEADLINE)?.goal(Goal::MeanAtMost(1.2)).goal(steady),
        stage.row("at 4K", Trial { size: SIZE.map(|side| 2 * side), ..HEADLINE })?.goal(Goal::MeanAtMost(2.4)),
        stage.row("driving", Trial { motion: Motion::Driving, ..HEADLINE })?.goal(steady),
        stage.row("as the wind turns", Trial { motion: Motion::InTurningWind, ..HEADLINE })?.goal(steady),
        stage
            .row("after a teleport", Trial { motion: Motion::AfterTeleport, ..HEADLINE })?
            .goal(Goal::WorstWithinTimesMean(2.0)),
        stage.row("in a storm", Trial { settings: &["weather.severity=1", "rain.wind=[8, 0, 6]"], ..HEADLINE })?,
        stage.row("at medium quality", Trial { settings: &["quality=medium"], ..HEADLINE })?,
        stage.row("at low quality", Trial { settings: &["quality=low"], ..HEADLINE })?.goal(Goal::MeanAtMost(0.5)),
    ];
    let passes = stage.play(HEADLINE, true)?;
    let without_fields = stage.play(Trial { settings: NO_FIELDS, ..HEADLINE }, true)?;
    let collision = Row::new("downpour: its collision passes", passes.only(COLLISION));
    let collision =
        collision.baseline("with no fields", without_fields.only(&COLLISION[..1])).goal(Goal::TimesLess(2.0));
    rows.extend([collision, Row::new("downpour: pass by pass", passes)]);
    Ok(rows)
}

/// The same walk in each cold weather beside the downpour, and what the local wind adds to that.
pub fn winter_rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut stage = Stage::new(bench)?;
    let mut rows = vec![];
    for (name, motion) in [("walking", Motion::Walking), ("driving", Motion::Driving)] {
        let even = stage.play(Trial { motion, settings: &["wind.local=false"], ..HEADLINE }, false)?;
        let even_mib = stage.mib.mean();
        let local = stage.play(Trial { motion, ..HEADLINE }, false)?;
        let facts = json!({ "added_ms": local.mean() - even.mean(), "added_mib": stage.mib.mean() - even_mib });
        let row = Row::new(format!("winter: the downpour's local wind, {name}"), local);
        rows.push(row.baseline("with an even wind", even).facts(facts).goal(Goal::MeanAddsAtMost(0.15)));
    }
    let downpour = stage.play(HEADLINE, false)?;
    for preset in ["blizzard", "snow", "sleet", "hail", "thaw"] {
        let samples = stage.play(Trial { preset, ..HEADLINE }, false)?;
        let facts = json!({ "times_the_downpour": samples.mean() / downpour.mean(), "mib": stage.mib.mean() });
        let row = Row::new(format!("winter: {preset}"), samples).baseline("the downpour", downpour.clone());
        rows.push(row.facts(facts).goal(Goal::MeanAddsAtMost(0.2 * downpour.mean())));
    }
    rows.push(Row::new(
        "winter: the blizzard, pass by pass",
        stage.play(Trial { preset: "blizzard", ..HEADLINE }, true)?,
    ));
    Ok(rows)
}

/// What rain at arm's length adds to the downpour: each part's name, and the settings that turn it off and on.
const CLOSE_UP: [(&str, &[&str], &[&str]); 7] = [
    ("running water and its drips", &["flow.enabled=false"], &["flow.enabled=true"]),
    ("beads on glass", &["glass.enabled=false"], &["glass.enabled=true"]),
    ("crowns", &["crowns.enabled=false"], &["crowns.enabled=true"]),
    (
        "physical splashes",
        &["splashes.physical=false", "splashes.count=[5, 8]"],
        &["splashes.physical=true", "splashes.count=[1, 12]"],
    ),
    (
        "highlights and defocus",
        &["drops.highlights=0", "rain.aperture=0"],
        &["drops.highlights=1", "rain.aperture=0.003"],
    ),
    ("distant sheets", &["distant.sheets=0"], &["distant.sheets=1"]),
    ("distant spray", &["distant.spray=0"], &["distant.spray=1"]),
];

/// The walk with each of those parts alone, and with all, beside the walk with none.
pub fn close_up_rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut stage = Stage::new(bench)?;
    let all_off: Vec<_> = CLOSE_UP.iter().flat_map(|part| part.1).copied().collect();
    let plain = stage.play(Trial { settings: &all_off, ..HEADLINE }, false)?;
    let plain_mib = stage.mib.mean();
    let mut row = |name: &str, settings: &[&str]| {
        let samples = stage.play(Trial { settings, ..HEADLINE }, false)?;
        let facts = json!({ "added_ms": samples.mean() - plain.mean(), "added_mib": stage.mib.mean() - plain_mib });
        Ok(Row::new(format!("close-up: {name}"), samples).baseline("with no part", plain.clone()).facts(facts))
    };
    let lens: (_, &[_], &[_]) = ("beads on glass and the lens", &[], &["glass.enabled=true", "glass.lens=1"]);
    let parts = CLOSE_UP.into_iter().chain([lens]).map(|(name, _, on)| row(name, &[&all_off, on].concat()));
    let mut rows = parts.collect::<Result<Vec<_>>>()?;
    rows.push(row("all that is on by default", &[])?.goal(Goal::MeanAddsAtMost(0.4)));
    Ok(rows)
}

//! The library's world, and which of its sources, volumes and views stands for which of the main world's entities.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::cell::SyncCell;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use pluvia::assets::MeshPose;
use pluvia::glam::DAffine3;
use pluvia::gpu::WarmUp;
use pluvia::{Drain, DrainId, Result, Source, SourceId, Step, Taps, Tracking, ViewId, Volume, VolumeId};
use pluvia::{WetAnswer, WetQuery, WindAnswer};
use pluvia_wgpu::{CommandBuffers, Weather};

use crate::camera::{Chosen, WeatherCamera};
use crate::conditions::{Conditions, Key};
use crate::convert::{point_in, point_out, vector_in, vector_out};
use crate::impacts::Impact;

pub type Edit = Box<dyn FnOnce(&mut Simulation) -> Result<()> + Send + Sync>;

/// One camera's weather.
pub struct View {
    pub id: ViewId,
    effects: WeatherCamera,
    /// The questions that are out, each with whether its wetness was asked too; and the answers so far.
    asked: VecDeque<(Key, bool)>,
    wet: VecDeque<WetAnswer>,
    wind: VecDeque<WindAnswer>,
}

#[derive(Resource)]
pub struct Simulation {
    pub weather: SyncCell<Weather>,
    warm_up: Option<SyncCell<WarmUp>>,
    sources: EntityHashMap<(SourceId, Option<DrainId>)>,
    entities: HashMap<SourceId, Entity>,
    volumes: EntityHashMap<VolumeId>,
    pub views: EntityHashMap<View>,
    has_stepped: bool,
    last_error: String,
    // From the main world.
    pub edits: Vec<Edit>,
    pub cameras: Vec<Chosen>,
    pub seconds: f32,
    pub impact_range: f32,
    // For it.
    pub answers: Vec<(Key, Conditions)>,
    pub impacts: Vec<Impact>,
    pub recording: Duration,
}

impl Simulation {
    pub fn new(weather: Weather, warms_up: bool) -> Result<Self> {
        let warm_up = warms_up.then(|| weather.world().warm_up(&[])).transpose()?.map(SyncCell::new);
        let (sources, entities, volumes, views, has_stepped, last_error) = default();
        let (edits, cameras, seconds, impact_range, answers, impacts, recording) = default();
        Ok(Self {
            weather: SyncCell::new(weather),
            warm_up,
            sources,
            entities,
            volumes,
            views,
            has_stepped,
            last_error,
            edits,
            cameras,
            seconds,
            impact_range,
            answers,
            impacts,
            recording,
        })
    }

    pub fn world(&mut self) -> &mut pluvia::World {
        self.weather.get().world_mut()
    }

    pub fn has_stepped(&self) -> bool {
        self.has_stepped
    }

    pub fn is_warm(&self) -> bool {
        self.warm_up.is_none()
    }

    /// Whether a camera has any sky, cloud, fog, water or smoke.
    pub fn has_media(&self, camera: Entity) -> bool {
        let has =
            |it: WeatherCamera| it.sky || it.clouds || it.fog || it.water || it.volumes && !self.volumes.is_empty();
        self.views.get(&camera).is_some_and(|view| has(view.effects))
    }

    /// Applies the edits, collects what has come back, and records a step if any camera has weather.
    pub fn step(&mut self) -> Option<CommandBuffers> {
        self.warm_up.take_if(|warm_up| matches!(warm_up.get().progress(), (done, total) if done == total));
        let followed = self.follow_cameras().and_then(|()| self.collect());
        self.log(followed);
        for edit in std::mem::take(&mut self.edits) {
            let edited = edit(self);
            self.log(edited);
        }
        if self.views.is_empty() {
            return None;
        }
        self.has_stepped = true;
        let step = Step::new(self.seconds);
        self.record(|weather| weather.simulate(step))
    }

    /// Times a recording, and logs any error.
    pub fn record(
        &mut self,
        passes: impl FnOnce(&mut Weather) -> pluvia_wgpu::Result<CommandBuffers>,
    ) -> Option<CommandBuffers> {
        let start = Instant::now();
        let recorded = passes(self.weather.get());
        self.recording += start.elapsed();
        self.log(recorded)
    }

    /// An error that comes in every frame is logged once.
    fn log<T>(&mut self, result: std::result::Result<T, impl ToString>) -> Option<T> {
        let message = result.as_ref().err().map(ToString::to_string).filter(|message| *message != self.last_error);
        if let Some(message) = message {
            error!("In the weather: {message}");
            self.last_error = message;
        }
        result.ok()
    }

    /// A view whose camera has gone passes to one that has come, as when a game switches between two.
    fn follow_cameras(&mut self) -> Result<()> {
        let (world, cameras) = (self.weather.get().world_mut(), &self.cameras);
        let is_gone = |entity: &Entity, _: &mut View| cameras.iter().all(|camera| camera.entity != *entity);
        let mut spare: Vec<_> = self.views.extract_if(is_gone).map(|(_, view)| view).collect();
        let mut outcome = Ok(());
        for &Chosen { entity, effects, focus, forward, .. } in cameras {
            let is_new = !self.views.contains_key(&entity);
            let view = self.views.entry(entity).or_insert_with(|| {
                let (asked, wet, wind) = default();
                spare.pop().unwrap_or_else(|| View { id: world.add_view(), effects, asked, wet, wind })
            });
            if std::mem::replace(&mut view.effects, effects) != effects || is_new {
                world.set_features(view.id, effects.features())?;
            }
            if is_new {
                world.cut(view.id)?;
            }
            let mut taps = Taps::default();
            taps.impacts = self.impact_range > 0.0;
            world.set_taps(view.id, taps)?;
            outcome = outcome.and(world.track(view.id, Tracking::new(point_in(focus), vector_in(forward))));
        }
        spare.into_iter().try_for_each(|view| world.remove_view(view.id)).and(outcome)
    }

    fn collect(&mut self) -> Result<()> {
        let world = self.weather.get().world_mut();
        for camera in &self.cameras {
            let Some(view) = self.views.get_mut(&camera.entity) else { continue };
            let (eye, reach) = (point_in(camera.focus), f64::from(self.impact_range).powi(2));
            let near = world.take_impacts(view.id)?.into_iter().filter(|it| it.position.distance_squared(eye) <= reach);
            self.impacts.extend(near.map(|it| Impact {
                position: point_out(it.position),
                normal: vector_out(it.normal),
                velocity: vector_out(it.velocity),
                diameter: it.diameter,
                kind: it.kind,
                on_water: it.water,
                entity: it.source.and_then(|source| self.entities.get(&source).copied()),
                camera: camera.entity,
            }));

            view.wet.extend(world.take_wetness(view.id)?);
            view.wind.extend(world.take_wind(view.id)?);
            // Both answers come from one step. A view that has lost its wetness answers for the wind alone.
            for wind in view.wind.drain(..) {
                let Some((key, is_wet)) = view.asked.pop_front() else { break };
                let wet = if is_wet { take_answer_at(&mut view.wet, wind) } else { None };
                self.answers.push((key, Conditions::new(wet, wind)));
            }
        }
        Ok(())
    }

    /// Puts each question to the nearest view.
    pub fn ask(&mut self, questions: &[(Key, Vec3)]) -> Result<()> {
        let world = self.weather.get().world_mut();
        for &(key, point) in questions {
            let distance = |camera: &&Chosen| camera.focus.distance_squared(point).to_bits();
            let nearest = self.cameras.iter().min_by_key(distance);
            let Some(view) = nearest.and_then(|camera| self.views.get_mut(&camera.entity)) else { break };
            world.ask_wind(view.id, &[point_in(point)])?;
            view.asked.push_back((key, world.ask_wetness(view.id, &[WetQuery::new(point_in(point))]).is_ok()));
        }
        Ok(())
    }

    /// Replaces or removes an entity's source.
    pub fn set_source(&mut self, entity: Entity, source: Option<Source>, drain: Option<Drain>) -> Result<()> {
        let world = self.weather.get().world_mut();
        // The new one comes first, so that a mesh which both have keeps its field.
        let added = source.map(|source| world.add_source(source)).transpose();
        if let Some((old, mut drain)) = self.sources.remove(&entity) {
            self.entities.remove(&old);
            world.remove_source(old)?;
            replace_drain(world, &mut drain, None)?;
        }
        let Some(id) = added? else { return Ok(()) };
        self.entities.insert(id, entity);
        let (_, drain_id) = self.sources.entry(entity).or_insert((id, None));
        replace_drain(world, drain_id, drain)
    }

    /// Makes every move that it can, and returns the first error.
    pub fn move_sources(&mut self, moves: Vec<(Entity, DAffine3, Option<Drain>)>) -> Result<()> {
        let (world, mut outcome) = (self.weather.get().world_mut(), Ok(()));
        for (entity, place, drain) in moves {
            let Some((id, drain_id)) = self.sources.get_mut(&entity) else { continue };
            outcome = outcome.and(world.move_source(*id, place)).and(replace_drain(world, drain_id, drain));
        }
        outcome
    }

    pub fn pose(&mut self, entity: Entity, place: DAffine3, pose: MeshPose) -> Result<()> {
        let Some(&(id, _)) = self.sources.get(&entity) else { return Ok(()) };
        let world = self.world();
        world.move_source(id, place).and_then(|()| world.pose_source(id, pose))
    }

    /// Adds, changes or removes an entity's volume.
    pub fn set_volume(&mut self, entity: Entity, volume: Option<Volume>) -> Result<()> {
        let world = self.weather.get().world_mut();
        match (self.volumes.get(&entity), volume) {
            (Some(&id), Some(volume)) => world.set_volume(id, volume),
            (None, Some(volume)) => world.add_volume(volume).map(|id| _ = self.volumes.insert(entity, id)),
            (_, None) => self.volumes.remove(&entity).map_or(Ok(()), |id| world.remove_volume(id)),
        }
    }
}

fn replace_drain(world: &mut pluvia::World, id: &mut Option<DrainId>, drain: Option<Drain>) -> Result<()> {
    id.take().map(|old| world.remove_drain(old)).transpose()?;
    drain.map(|drain| world.add_drain(drain)).transpose().map(|new| *id = new)
}

/// Skips any answers to questions that were put while the view had no wetness, and have come late.
fn take_answer_at(answers: &mut VecDeque<WetAnswer>, wind: WindAnswer) -> Option<WetAnswer> {
    std::iter::from_fn(|| answers.pop_front()).find(|answer| answer.position == wind.position)
}

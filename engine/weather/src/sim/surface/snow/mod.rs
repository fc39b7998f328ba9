//! The snow on the floors of the cover map round the view, with its drifts and tracks. `shaders/sim/snow/cells.glsl`
//! describes how it moves.

mod saved;

use glam::{I64Vec2, IVec2, UVec4, Vec2, Vec3Swizzles, vec2};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::include::wet_inputs::{self, PLUVIA_TILE, PluviaWindow};
use pluvia_shaders::include::wet_snow::PLUVIA_SNOW_LAYERS;
use pluvia_shaders::sim::flow::disturbance::{self, Disturbance};
use pluvia_shaders::sim::snow::cells::{self, SnowTick};
use pluvia_shaders::sim::snow::settle::{Heater, MOST_HEATERS};
use pluvia_shaders::sim::snow::{lift, publish, settle, tread};

pub use saved::{CapturedSnow, RestoredSnow, SavedSnow};

use super::SharedSurfaces;
use super::cover::Cover;
use super::window::Window;
use crate::frame::{Result, Settings, StepContext, Viewpoint};
use crate::sim::snowpack::Snowpack;
use crate::sim::wind::WindSnapshot;

/// A tick covers at least this many seconds, since a frame's snowfall is lost in the rounding of a cell's.
const SHORTEST_TICK: f64 = 0.5;
/// The mean metres that the wind carries the snow that it lifts.
const CARRY: f32 = 4.5;

/// The work of one step.
#[derive(Clone, Copy, Default)]
struct Plan {
    tick: Option<SnowTick>,
    scrolled: IVec2,
    carry: Vec2,
    heater_count: u32,
    disturbance_count: u32,
    /// The cover window that new cells are made from, if any may be.
    map: Option<u32>,
}

pub struct Snow {
    window: Window,
    /// The seconds that the next tick is owed, and the ticks so far.
    pending: f64,
    ticks: u32,
    /// How many of the state's two copies are out of date.
    stale_copies: u32,
    plan: Plan,
    entries: Buffer<UVec4>,
    lifted: Buffer<Vec2>,
    shed: Buffer<u32>,
    heaters: Buffer<Heater>,
    disturbances: Buffer<Disturbance>,
}

impl Snow {
    /// Creates, keeps, recreates or drops the snow in `slot`, as `wanted` and the settings require.
    pub fn keep(
        slot: &mut Option<Self>,
        wanted: bool,
        device: &Device,
        settings: &Settings,
        cover: &Cover,
    ) -> Result<()> {
        let (wanted, side) = (wanted && settings.wet.enabled, cover.columns_across(settings.snow.distance));
        slot.take_if(|snow| !wanted || snow.side() != side);
        if wanted && slot.is_none() {
            *slot = Some(Self {
                window: Window::unplaced(cover.windows[cover.finest()].spacing, side, 0),
                pending: 0.0,
                ticks: 0,
                stale_copies: 0,
                plan: Plan::default(),
                entries: Buffer::new(device, "snow/cells", entries_for(side.pow(2) as usize))?,
                lifted: Buffer::new(device, "snow/lifted", (side / PLUVIA_TILE).pow(2) as usize)?,
                shed: Buffer::new(device, "snow/shed", side.pow(2) as usize)?,
                heaters: Buffer::new(device, "snow/heaters", MOST_HEATERS as usize)?,
                disturbances: Buffer::new(device, "snow/disturbances", 0)?,
            });
        }
        Ok(())
    }

    /// Its entries in the state buffer.
    pub fn entries(&self) -> usize {
        entries_for(self.side().pow(2) as usize)
    }

    /// Plans a step, once the cover map has planned its own, and uploads it. New cells wait until `has_wind`, since that
    /// shapes their drifts.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        (shared, pack): (&SharedSurfaces, &Snowpack),
        cover: &Cover,
        has_wind: bool,
    ) -> Result<()> {
        let StepContext { settings, viewpoint, seconds, .. } = context;
        let (old, was_waiting) = (self.window.tiles.first_cell(), self.plan.map.is_none());
        self.window.follow(viewpoint.eye.xz(), settings.cover.update_step);
        self.window.mark_all_drawn();
        let tiles = I64Vec2::splat(self.window.tiles.side);
        let scrolled = self.window.tiles.first_cell().saturating_sub(old).clamp(-tiles, tiles).as_ivec2();

        self.pending += f64::from(*seconds) * f64::from(settings.wet.time_scale);
        let seconds = if self.pending >= SHORTEST_TICK { std::mem::take(&mut self.pending) } else { 0.0 };
        self.ticks += u32::from(seconds > 0.0);
        let has_new_floors =
            scrolled != IVec2::ZERO || was_waiting || cover.drawn_tiles().any(|(_, is_fresh)| is_fresh);
        let tick = SnowTick {
            hours: vec2((seconds / 3600.0) as f32, pack.scoured_hours(settings) as f32),
            drifting: pack.drifting(settings) as f32,
            far_scour: pack.scour(settings) as f32,
        };
        let (heaters, heater_count) = shared.heaters.near(viewpoint);
        let disturbances = shared.touches.disturbances_for_shaders(context);
        self.plan = Plan {
            tick: (seconds > 0.0 || has_new_floors || cover.has_arrivals).then_some(tick),
            scrolled: scrolled * PLUVIA_TILE as i32,
            carry: settings.rain.wind.xz().normalize_or_zero() * CARRY * (4.0 * tick.far_scour).min(1.0),
            heater_count,
            disturbance_count: disturbances.len() as u32,
            map: has_wind.then_some(cover.finest() as u32),
        };
        let has_changed = self.plan.tick.is_some() || !disturbances.is_empty();
        self.stale_copies = if has_changed { 2 } else { self.stale_copies.saturating_sub(1) };
        self.plan.tick.inspect(|_| commands.fill(&self.shed, 0));
        commands.write(&self.heaters, 0, &heaters[..heater_count as usize]);
        Ok(commands.mirror(&mut self.disturbances, &disturbances, 0)?)
    }

    /// The hours that this step's tick covers.
    pub fn hours(&self) -> f32 {
        self.plan.tick.map_or(0.0, |tick| tick.hours.x)
    }

    pub fn window(&self, viewpoint: &Viewpoint, first: usize) -> PluviaWindow {
        PluviaWindow { first: first as u32, ..self.window.for_shaders(viewpoint, false) }
    }

    /// Takes this step's tick and tracks, once the cover map is drawn in `wet_inputs`.
    pub fn step(&self, commands: &mut Commands<'_>, wet_inputs: wet_inputs::Resources<'_>, wind: WindSnapshot<'_>) {
        let (Plan { scrolled, carry, heater_count, disturbance_count: count, map, .. }, cells) =
            (self.plan, self.cells());
        if let Some(tick) = self.plan.tick {
            commands
                .pass(lift::Bindings { cells, wet_inputs, wind })
                .constants(lift::Constants { tick, scrolled, map: map.unwrap_or(lift::NO_MAP) })
                .dispatch(self.columns());
            let dither = (f64::from(self.ticks) * std::f64::consts::SQRT_2).fract() as f32;
            commands
                .pass(settle::Bindings { heaters: &self.heaters, cells, wet_inputs })
                .constants(settle::Constants { tick, carry, heater_count, dither })
                .dispatch(self.columns());
        }
        if count > 0 {
            let disturbance = disturbance::Resources { disturbances: &self.disturbances };
            let pass = commands.pass(tread::Bindings { cells, disturbance, wet_inputs });
            pass.constants(tread::Constants { count }).dispatch(self.columns());
        }
    }

    /// Writes the snow to this step's copy of the state, unless that has it already. `wet_inputs` has the other copy.
    pub fn publish(
        &self,
        commands: &mut Commands<'_>,
        (state, is_new): (&Buffer<UVec4>, bool),
        wet_inputs: wet_inputs::Resources<'_>,
    ) {
        if self.stale_copies > 0 || is_new {
            commands.pass(publish::Bindings { state, cells: self.cells(), wet_inputs }).dispatch(self.columns());
        }
    }

    /// Columns along a side.
    fn side(&self) -> u32 {
        self.window.tiles.side as u32 * PLUVIA_TILE
    }

    fn columns(&self) -> [u32; 3] {
        [self.side(), self.side(), 1]
    }

    fn cells(&self) -> cells::Resources<'_> {
        cells::Resources { snow_entries: &self.entries, lifted: &self.lifted, shed: &self.shed }
    }
}

fn entries_for(columns: usize) -> usize {
    columns * (PLUVIA_SNOW_LAYERS as usize + 1)
}

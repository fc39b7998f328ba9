//! Running water: a shallow-water solver on the floors of the cover map round the view.
//!
//! `shaders/sim/flow/cells.glsl` describes its cells and pipes. Water that falls from an edge is both handed to
//! the cell below and sampled as drips.

mod clock;
mod passes;
mod saved;
mod tiles;

use glam::{UVec2, UVec4, Vec2, Vec4};
use pluvia_gpu::{Buffer, Commands};
use pluvia_shaders::include::wet_flow::PLUVIA_FLOW_LAYERS;
use pluvia_shaders::include::wet_inputs::PluviaWindow;
use pluvia_shaders::sim::flow::cells::{self, Basin, Cell, MOST_DRAINS};
use pluvia_shaders::sim::flow::disturbance::Disturbance;
use pluvia_shaders::sim::flow::emit::Emission;
use pluvia_shaders::sim::flow::kick_up::MOST_SPRAY;

pub use passes::FlowPasses;
pub use saved::{CapturedFlow, RestoredFlow, SavedFlow};

use clock::Clock;
use tiles::Tiles;

use super::cover::Cover;
use super::{Drains, Touches};
use crate::collision::sources::Placement;
use crate::frame::{PingPong, Result, Settings, StepContext, Viewpoint};
use crate::sim::open_ground::{OpenGround, STATED_INTENSITY};
use crate::sim::precipitation::DripList;

/// Metres a second in one mm/h.
const MM_AN_HOUR: f64 = 1.0 / 3.6e6;
/// A stream must look unbroken, so it has at least this `drips.rate`.
const STREAM_RATE: f32 = 25.0;
/// For sizing the list: the most of the rain that falls from edges as trickles, and as streams.
const FALLING_SHARES: Vec2 = Vec2::new(1.0, 0.25);
/// The most drips in a step.
const MOST_DRIPS: f64 = 65_536.0;

pub struct Flow {
    tiles: Tiles,
    clock: Clock,
    /// Steps so far.
    step: u32,
    cells: Buffer<Cell>,
    basins: Buffer<Basin>,
    outflows: Buffer<Vec4>,
    links: Buffer<UVec4>,
    /// For each tile, the last step that changed its cells.
    changes: Buffer<u32>,
    surveyed: Buffer<UVec2>,
    linked: Buffer<u32>,
    drains: Buffer<cells::Drain>,
    disturbances: Buffer<Disturbance>,
    disturbance_count: u32,
    drips: PingPong<DripList>,
    emission: Emission,
    /// The drips that this step makes for each m³/s that falls as a trickle, and as a stream.
    drips_per_volume: Vec2,
}

impl Flow {
    /// Creates, keeps, recreates or drops the running water in `slot`, as the settings require.
    pub fn keep(
        slot: &mut Option<Self>,
        commands: &mut Commands<'_>,
        settings: &Settings,
        cover: &Cover,
    ) -> Result<()> {
        let wanted = settings.wet.enabled && settings.flow.enabled;
        slot.take_if(|flow| !wanted || flow.tiles.side() != cover.columns_across(settings.flow.distance));
        if wanted && slot.is_none() {
            *slot = Some(Self::new(commands, Tiles::new(settings, cover))?);
        }
        Ok(())
    }

    fn new(commands: &mut Commands<'_>, tiles: Tiles) -> Result<Self> {
        let (device, count) = (commands.device(), (tiles.side().pow(2) * PLUVIA_FLOW_LAYERS) as usize);
        let changes = Buffer::new(device, "flow/changes", tiles.count() as usize)?;
        commands.fill(&changes, 0);
        Ok(Self {
            clock: Clock::new(tiles.side()),
            tiles,
            step: 0,
            cells: Buffer::new(device, "flow/cells", count)?,
            basins: Buffer::new(device, "flow/basins", count)?,
            outflows: Buffer::new(device, "flow/outflows", count)?,
            links: Buffer::new(device, "flow/links", count)?,
            changes,
            surveyed: Buffer::new(device, "flow/surveyed tiles", 0)?,
            linked: Buffer::new(device, "flow/linked tiles", 0)?,
            drains: Buffer::new(device, "flow/drains", MOST_DRAINS as usize)?,
            disturbances: Buffer::new(device, "flow/disturbances", 0)?,
            disturbance_count: 0,
            drips: PingPong::new(|| DripList::new(device, "flow/drips"))?,
            emission: Emission::default(),
            drips_per_volume: Vec2::ZERO,
        })
    }

    /// Its entries in the state buffer.
    pub fn entries(&self) -> usize {
        (self.tiles.side().pow(2) * PLUVIA_FLOW_LAYERS) as usize
    }

    /// Plans a step, once the cover map has planned its own, and uploads it.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        (cover, placement): (&Cover, &Placement),
        (ground, drains, touches): (&OpenGround, &Drains, &Touches),
    ) -> Result<()> {
        self.step += 1;
        self.tiles.plan(context, cover, placement, drains);
        self.clock.advance(context, ground, self.tiles.is_starting);
        commands.mirror(&mut self.surveyed, &self.tiles.surveyed, 0)?;
        commands.mirror(&mut self.linked, &self.tiles.linked, 0)?;
        commands.write(&self.drains, 0, &self.tiles.drains_for_shaders(&context.viewpoint));
        let disturbances = touches.disturbances_for_shaders(context);
        self.disturbance_count = disturbances.len() as u32;
        commands.mirror(&mut self.disturbances, &disturbances, 0)?;
        self.plan_drips(commands, context, cover, ground)
    }

    pub fn window(&self, viewpoint: &Viewpoint, first: usize) -> PluviaWindow {
        PluviaWindow { first: first as u32, ..self.tiles.window.for_shaders(viewpoint, false) }
    }

    /// The drips that this step spawns, which are those that the last one made.
    pub fn drips(&self) -> &DripList {
        self.drips.previous()
    }

    fn plan_drips(
        &mut self,
        commands: &mut Commands<'_>,
        &StepContext { settings, seconds, seed, .. }: &StepContext<'_>,
        cover: &Cover,
        ground: &OpenGround,
    ) -> Result<()> {
        // Until the cover map has drawn a room that has just appeared, the cells there are those of the open air.
        let is_dripping = settings.drips.rate > 0.0 && seconds > 0.0 && !cover.awaits_arrivals();
        let rates =
            Vec2::new(0.0, STREAM_RATE).max(Vec2::splat(settings.drips.rate)) * f32::from(settings.drips.rate > 0.0);
        self.drips_per_volume = rates * seconds * f32::from(is_dripping) / (STATED_INTENSITY * MM_AN_HOUR) as f32;
        // Roofs go on dripping as their hollows drain, and a spout may bring water from beyond the range.
        let rain = ground.runoff.max(ground.recent_rain(settings)) / STATED_INTENSITY;
        let area = f64::from(settings.flow.distance.min(3.0 * settings.drips.range)).powi(2);
        let rate = f64::from(rates.dot(FALLING_SHARES)) * rain * area;
        let expected = rate * f64::from(seconds);
        let room = if is_dripping { (expected + 6.0 * expected.sqrt() + 32.0).min(MOST_DRIPS) } else { 0.0 };
        let spray = if settings.flow.spray > 0.0 { self.disturbance_count * MOST_SPRAY } else { 0 };
        let spray_rate = f64::from(spray) / f64::from(seconds.max(1.0 / 120.0));
        self.drips.both_mut().iter_mut().for_each(|list| list.rate = rate + spray_rate);
        let list = self.drips.swap();
        list.capacity = room as u32 + spray;
        list.drips.reserve(list.capacity as usize)?;
        commands.write(&list.count, 0, &[0]);
        self.emission = Emission { capacity: list.capacity, seed: seed ^ self.step.wrapping_mul(0x9e37_79b9) };
        Ok(())
    }
}

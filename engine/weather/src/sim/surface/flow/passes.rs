//! The passes of the running water, in the order in which a step records them.

use glam::UVec4;
use pluvia_gpu::{Buffer, Commands};
use pluvia_shaders::collision::trace;
use pluvia_shaders::include::wet_flow::PLUVIA_FLOW_LAYERS;
use pluvia_shaders::include::wet_inputs;
use pluvia_shaders::sim::flow::{balance, cells, disturb, disturbance, emit, kick_up, link, pipes, publish, survey};

use super::Flow;
use crate::frame::Settings;
use crate::sim::precipitation::size_of_drop;

/// The drops of spray for each m³ that a foot or a wheel displaces, with `flow.spray` at one.
const SPRAY_PER_VOLUME: f32 = 4e5;

pub struct FlowPasses<'a> {
    pub flow: &'a Flow,
    pub settings: &'a Settings,
    pub trace: trace::Resources<'a>,
    /// The index of the cover window that the cells lie on.
    pub map: u32,
    /// The copy of the state that this step writes.
    pub state: &'a Buffer<UVec4>,
    /// The includes' bindings with that copy, and with the other.
    pub current: wet_inputs::Resources<'a>,
    pub previous: wet_inputs::Resources<'a>,
}

impl FlowPasses<'_> {
    /// Brings the cells and their pipes up to date with the cover map, once that is drawn.
    pub fn survey(&self, commands: &mut Commands<'_>) {
        let (&Self { flow, trace, map, current: wet_inputs, .. }, cells) = (self, self.cells());
        let Flow { tiles, clock, changes, .. } = flow;
        let (step_number, settled_age, fresh_age) =
            (flow.step, clock.settled_age(), clock.fresh_age(tiles.is_starting));
        commands
            .pass(survey::Bindings { tiles: &flow.surveyed, changes, cells, wet_inputs })
            .constants(survey::Constants { step_number, map, fresh_age, settled_age })
            .dispatch_groups([tiles.surveyed.len() as u32, 1, 1]);
        let (deepest, drain_count) = (self.settings.flow.deepest, tiles.drain_count());
        commands
            .pass(link::Bindings { tiles: &flow.linked, changes, cells, trace, wet_inputs })
            .constants(link::Constants { step_number, deepest, drain_count, map })
            .dispatch_groups([tiles.linked.len() as u32, PLUVIA_FLOW_LAYERS, 4]);
    }

    pub fn run(&self, commands: &mut Commands<'_>) {
        let (&Self { flow, previous: wet_inputs, .. }, cells, groups) = (self, self.cells(), self.groups());
        if flow.disturbance_count > 0 {
            let pass = commands.pass(disturb::Bindings { cells, disturbance: self.disturbances(), wet_inputs });
            pass.constants(disturb::Constants { count: flow.disturbance_count }).dispatch_groups(groups);
        }
        for tick in flow.clock.ticks.into_iter().flat_map(|(tick, count)| (0..count).map(move |_| tick)) {
            let pass = commands.pass(pipes::Bindings { cells, wet_inputs });
            pass.constants(pipes::Constants { tick }).dispatch_groups(groups);
            let pass = commands.pass(balance::Bindings { cells, wet_inputs });
            pass.constants(balance::Constants { tick }).dispatch_groups(groups);
        }
    }

    /// Writes the water to the state, and makes the next step's drips and spray.
    pub fn publish(&self, commands: &mut Commands<'_>) {
        let &Self { flow, settings, state, previous, .. } = self;
        let (list, emission) = (flow.drips.current(), flow.emission);
        let emit = emit::Resources { drips: &list.drips, drip_count: &list.count };
        commands
            .pass(publish::Bindings { state, emit, cells: self.cells(), wet_inputs: previous })
            .constants(publish::Constants {
                emission,
                shown_ages: flow.clock.shown_ages().into(),
                deepest: settings.flow.deepest,
                drips_per_volume: flow.drips_per_volume,
                drip_range: settings.drips.range,
                drip_size: size_of_drop(settings.drips.diameter).clamp(0.0, 1.0),
            })
            .dispatch_groups(self.groups());
        if settings.flow.spray > 0.0 {
            commands
                .pass(kick_up::Bindings { emit, disturbance: self.disturbances(), wet_inputs: previous })
                .constants(kick_up::Constants { emission, drops_per_volume: SPRAY_PER_VOLUME * settings.flow.spray })
                .dispatch_groups([flow.disturbance_count, 1, 1]);
        }
    }

    fn groups(&self) -> [u32; 3] {
        [self.flow.tiles.count(), PLUVIA_FLOW_LAYERS, 1]
    }

    fn cells(&self) -> cells::Resources<'_> {
        let Flow { cells, basins, outflows, links, drains, .. } = self.flow;
        cells::Resources { cells, basins, outflows, links, drains }
    }

    fn disturbances(&self) -> disturbance::Resources<'_> {
        disturbance::Resources { disturbances: &self.flow.disturbances }
    }
}

//! The steady flow of a unit wind round the scene, on a grid that follows the view. `shaders/sim/wind/grid.glsl`
//! describes the grid, and `solver.glsl` beside it the method.

use glam::{UVec2, UVec4, Vec2};
use pluvia_gpu::{Buffer, Commands, Device, Image, Sampling};
use pluvia_shaders::collision::trace;
use pluvia_shaders::include::wind::{self, PluviaWind};
use pluvia_shaders::sim::wind::grid::{SEALED, WindGrid};
use pluvia_shaders::sim::wind::{connect, momentum, pressure, publish, sight_blowers, survey};

use super::bricks::Bricks;
use crate::collision::sources::Placement;
use crate::frame::settings::WindSettings;
use crate::frame::{PingPong, Result, StepContext, filtered_volume};

/// The flow is steady this many iterations after a change, for each cell along the grid's side.
const SETTLING_A_CELL: u32 = 4;
/// Iterations in a second. A wake then forms about as fast as it does in a gale.
const RATE: f64 = 120.0;
/// The most iterations in a step: as the flow follows a change, and in a new field unless the step waits.
const MOST_FOLLOWING: u32 = 8;
const MOST_STARTING: u32 = 24;
/// A field is as good as new once this share of it has scrolled in at once.
const MOSTLY_FRESH: f32 = 0.5;
/// The solver takes up a turn of the wind once that is this many radians.
const LEAST_VEER: f32 = 0.01;

/// The field as `include/wind.glsl` reads it.
pub struct Published {
    pub words: Buffer<u32>,
    pub velocities: Image,
}

impl Published {
    pub fn new(device: &Device, size: [u32; 3]) -> Result<Self> {
        Ok(Self {
            words: Buffer::new(device, "wind/cells", size.iter().product::<u32>() as usize)?,
            velocities: Image::new(device, filtered_volume("wind/field", size).sampling(Sampling::Repeat))?,
        })
    }
}

/// The work of one step.
#[derive(Default)]
struct Plan {
    grid: WindGrid,
    veer: Vec2,
    /// Iterations, and how many of them, the first, also sweep the distance transforms.
    iterations: u32,
    sweeps: u32,
    /// Which of the two buffers of statuses is the latest as the step begins.
    first_status: usize,
    publishes: bool,
    has_blowers: bool,
}

pub struct Field {
    settings: WindSettings,
    bricks: Bricks,
    /// The unit wind that it is solved for, along x and z.
    heading: Vec2,
    /// The iterations until the flow is steady, and the sweeps until the distance transforms are.
    unsettled: u32,
    unswept: u32,
    is_starting: bool,
    /// The fraction of an iteration that is carried over.
    carried: f64,
    plan: Plan,
    surveyed: Buffer<UVec4>,
    obstacles: Buffer<u32>,
    roofs: Buffer<f32>,
    statuses: [Buffer<u32>; 2],
    /// The air between iterations, and in the middle of one.
    airs: [Buffer<UVec2>; 2],
    divergences: Buffer<f32>,
    published: PingPong<Published>,
}

impl Field {
    pub fn new(device: &Device, settings: &WindSettings) -> Result<Self> {
        let bricks = Bricks::new(settings);
        let (size, cells) = (bricks.size(), bricks.size().element_product() as usize);
        let statuses = || Buffer::new(device, "wind/statuses", cells);
        let airs = || Buffer::new(device, "wind/air", cells);
        Ok(Self {
            settings: settings.clone(),
            bricks,
            heading: Vec2::X,
            unsettled: 0,
            unswept: 0,
            is_starting: true,
            carried: 0.5,
            plan: Plan::default(),
            surveyed: Buffer::new(device, "wind/surveyed bricks", 0)?,
            obstacles: Buffer::new(device, "wind/obstacles", cells)?,
            roofs: Buffer::new(device, "wind/roofs", (size.x * size.z) as usize)?,
            statuses: [statuses()?, statuses()?],
            airs: [airs()?, airs()?],
            divergences: Buffer::new(device, "wind/divergences", cells)?,
            published: PingPong::new(|| Published::new(device, size.into()))?,
        })
    }

    pub fn is_made_for(&self, settings: &WindSettings) -> bool {
        self.settings == *settings
    }

    pub fn heading(&self) -> Vec2 {
        self.heading
    }

    pub fn is_starting(&self) -> bool {
        self.is_starting
    }

    pub fn published(&self) -> &Published {
        self.published.current()
    }

    /// Plans a step for the heading and the blowers in `wind`, and tells that where the grid is.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        placement: &Placement,
        wind: &mut PluviaWind,
    ) -> Result<()> {
        let fresh = self.bricks.follow(context.viewpoint.eye);
        for change in placement.changes().iter().filter(|change| change.displaced) {
            for bounds in change.before.into_iter().chain(change.after).map(|presence| presence.bounds) {
                let [low, high] = [bounds.min, bounds.max].map(|corner| context.viewpoint.origin + corner.as_dvec3());
                self.bricks.mark(low, high, change.is_arrival());
            }
        }
        self.bricks.list_marked();
        if fresh == 1.0 {
            self.heading = wind.heading;
            commands.fill(&self.divergences, 0);
        }
        if fresh > MOSTLY_FRESH {
            (self.is_starting, self.unsettled) = (true, SETTLING_A_CELL * self.settings.resolution);
        }
        self.plan(context, wind);
        commands.mirror(&mut self.surveyed, &self.bricks.surveyed, 0)?;
        let WindGrid { corner, cell_size, size, wrap, .. } = self.plan.grid;
        *wind = PluviaWind { corner, cells_per_metre: cell_size.recip(), size, wrap, ..*wind };
        Ok(())
    }

    pub fn survey(&self, commands: &mut Commands<'_>, trace: trace::Resources<'_>) {
        let Self { surveyed: bricks, obstacles, roofs, statuses, airs: [airs, _], plan, .. } = self;
        commands
            .pass(survey::Bindings { bricks, obstacles, roofs, statuses: &statuses[plan.first_status], airs, trace })
            .constants(survey::Constants { grid: plan.grid, heading: self.heading - plan.veer })
            .dispatch_groups([self.bricks.surveyed.len() as u32, 1, 1]);
    }

    pub fn solve(&self, commands: &mut Commands<'_>, trace: trace::Resources<'_>, wind: wind::Resources<'_>) {
        let Self { obstacles, roofs, airs: [airs, moved], divergences, plan, .. } = self;
        let (grid, heading, cells) = (plan.grid, self.heading, plan.grid.size.into());
        let statuses_after = |sweeps: u32| &self.statuses[(plan.first_status + sweeps.min(plan.sweeps) as usize) % 2];
        for iteration in 0..plan.iterations {
            let (old_statuses, statuses) = (statuses_after(iteration), statuses_after(iteration + 1));
            if iteration < plan.sweeps {
                let pass = commands.pass(connect::Bindings { obstacles, roofs, old_statuses, statuses });
                pass.constants(connect::Constants { grid }).dispatch(cells);
            }
            let veer = if iteration == 0 { plan.veer } else { Vec2::ZERO };
            let pass = commands.pass(momentum::Bindings { statuses, old_airs: airs, divergences, airs: moved });
            pass.constants(momentum::Constants { grid, heading, veer }).dispatch(cells);
            let pass = commands.pass(pressure::Bindings { old_airs: moved, airs, divergences });
            pass.constants(pressure::Constants { grid }).dispatch(cells);
        }
        let (Published { words, velocities: field }, statuses) = (self.published(), statuses_after(plan.sweeps));
        if plan.publishes {
            let pass = commands.pass(publish::Bindings { obstacles, statuses, airs, words, field });
            pass.constants(publish::Constants { grid, heading }).dispatch(cells);
        }
        if plan.has_blowers {
            let pass = commands.pass(sight_blowers::Bindings { words, trace, wind });
            pass.constants(sight_blowers::Constants { grid }).dispatch(cells);
        }
    }

    fn plan(&mut self, &StepContext { ref viewpoint, seconds, is_offline, .. }: &StepContext<'_>, wind: &PluviaWind) {
        let veer = Some(wind.heading - self.heading).filter(|veer| veer.length() > LEAST_VEER).unwrap_or_default();
        let has_changed = !self.bricks.surveyed.is_empty();
        let settling = SETTLING_A_CELL * self.settings.resolution;
        // A field that is starting does not start again for a change, or it would never finish among movers.
        if (has_changed || veer != Vec2::ZERO) && !self.is_starting {
            self.unsettled = settling;
        }
        (self.heading, self.unswept) = (self.heading + veer, if has_changed { SEALED + 1 } else { self.unswept });

        let due = self.carried + RATE * f64::from(seconds);
        self.carried = due.fract();
        let allowed = match (self.is_starting, is_offline) {
            (true, true) => settling,
            (true, false) => MOST_STARTING,
            (false, _) => (due as u32).clamp((has_changed || veer != Vec2::ZERO).into(), MOST_FOLLOWING),
        };
        let iterations = allowed.min(self.unsettled.max(self.unswept));
        let (sweeps, has_blowers) = (iterations.min(self.unswept), wind.blower_count > 0);
        (self.unsettled, self.unswept) = (self.unsettled.saturating_sub(iterations), self.unswept - sweeps);
        self.is_starting &= self.unsettled > 0;
        self.plan = Plan {
            grid: self.bricks.for_shaders(viewpoint),
            veer,
            iterations,
            sweeps,
            first_status: (self.plan.first_status + self.plan.sweeps as usize) % 2,
            publishes: iterations > 0 || has_blowers,
            has_blowers,
        };
        if self.plan.publishes {
            self.published.swap();
        }
    }
}

//! How many ticks the solver takes in a step, and what each covers. No Vulkan call is made here.

use glam::{UVec2, vec2};
use pluvia_shaders::sim::flow::tick::{CALMING_TICKS, Tick};

use super::MM_AN_HOUR;
use crate::frame::StepContext;
use crate::sim::open_ground::OpenGround;

/// Ticks in a second at the normal speed. There are up to `MOST_SPEED_UP` times as many as `wet.time_scale` rises.
const RATE: f64 = 60.0;
const MOST_SPEED_UP: f64 = 4.0;
/// Water crosses about half a cell in a tick, so a new window settles for this many ticks for each cell along its side.
/// Its hollows learn their brims in the first third of those, and its streams have the last quarter to themselves.
/// Then they calm down.
const SETTLING_TICKS_A_CELL: u32 = 3;
const LEAST_SETTLING_TICKS: u32 = 240;
/// Cells that scroll in settle for this many ticks, which outlasts the brim that the window's old edge gave them.
const SCROLLING_TICKS: u32 = 512 + CALMING_TICKS;
/// A step that does not wait takes at most this many of those.
const SETTLING_TICKS_A_STEP: u32 = 12;
/// Cells that scroll in have learnt their brims after this many ticks, and then fade in over this many more.
const BRIM_TICKS: u32 = 32;
const FADING_TICKS: u32 = 60;
/// A settling tick brings about this many metres of rain, and its seconds are within this range. More would overshoot.
const SETTLING_RAIN: f64 = 1.5e-5;
const SETTLING_SECONDS: [f64; 2] = [0.5, 8.0];
/// Hollows that come into view are empty after rain of the first intensity, in mm/h, and full after the second.
const FILLING_RAIN: [f64; 2] = [1.0, 5.0];
/// It is taken to have rained for this many seconds.
const RAINING_TIME: f64 = 3600.0;
/// Standing water dries only in less rain than this, in mm/h.
const DRYING_RAIN: f64 = 0.5;

#[derive(Default)]
pub struct Clock {
    /// The ticks for which a new window settles.
    pub settling: u32,
    /// The fraction of a tick that is carried over, and the settling ticks that are still to be taken.
    pub carried: f64,
    pub owed: u32,
    /// This step's ticks and their numbers. Those that move only the cells that are settling come first.
    pub ticks: [(Tick, u32); 3],
}

impl Clock {
    pub fn new(side: u32) -> Self {
        Self {
            settling: (SETTLING_TICKS_A_CELL * side).max(LEAST_SETTLING_TICKS) + CALMING_TICKS,
            carried: 0.5,
            ..Self::default()
        }
    }

    /// The age from which a cell is settled.
    pub fn settled_age(&self) -> u32 {
        self.settling.max(SCROLLING_TICKS)
    }

    /// Plans a step. If `is_starting`, much of the window is new, and ticks are added to settle it.
    pub fn advance(&mut self, context: &StepContext<'_>, ground: &OpenGround, is_starting: bool) {
        let &StepContext { settings, seconds, is_offline, .. } = context;
        self.owed = if is_starting { self.settling } else { self.owed };
        let settling = if is_offline { self.owed } else { self.owed.min(SETTLING_TICKS_A_STEP) };
        let long_ticks = self.settling - CALMING_TICKS;
        let filling = long_ticks * 2 / 3 + CALMING_TICKS;
        let unfilled = self.owed.saturating_sub(filling).min(settling);
        self.owed -= settling;

        let time_scale = f64::from(settings.wet.time_scale);
        let rate = RATE * (time_scale / 2.0).ceil().min(MOST_SPEED_UP);
        let due = self.carried + f64::from(seconds) * rate;
        self.carried = due.fract();

        let rain = vec2(ground.runoff as f32, ground.earlier_runoff as f32) * MM_AN_HOUR as f32;
        let stretched = (SETTLING_RAIN / f64::from(rain.y)).clamp(SETTLING_SECONDS[0], SETTLING_SECONDS[1]) as f32;
        let fullness = (ground.recent_rain(settings) - FILLING_RAIN[0]) / (FILLING_RAIN[1] - FILLING_RAIN[0]);
        let thawed = 1.0 - ground.snow.frozen() as f32;
        let tick = Tick {
            seconds: vec2(0.0, stretched),
            rain,
            filling_ages: [self.fresh_age(false) + BRIM_TICKS, self.settled_age() - CALMING_TICKS - long_ticks / 4]
                .into(),
            friction: settings.flow.roughness.powi(2),
            soak: settings.flow.soak * MM_AN_HOUR as f32 * thawed,
            drying: (1.0 - ground.runoff / DRYING_RAIN).max(0.0) as f32 * thawed / settings.puddles.draining_time,
            deepest: settings.flow.deepest,
            deficit: settings.flow.deepest * (1.0 - fullness.clamp(0.0, 1.0) as f32),
            fallen: (ground.recent_rain(settings) * MM_AN_HOUR * RAINING_TIME) as f32,
            settled_age: self.settled_age(),
            ..Tick::default()
        };
        let length = (time_scale / rate.max(RATE)) as f32;
        let regular = Tick { seconds: vec2(length, length.max(stretched)), ..tick };
        let not_filling = |tick: Tick| Tick { filling_ages: UVec2::ZERO, ..tick };
        let regular = if self.owed > filling { not_filling(regular) } else { regular };
        self.ticks = [(not_filling(tick), unfilled), (tick, settling - unfilled), (regular, due as u32)];
    }

    /// The age at which a cell starts.
    pub fn fresh_age(&self, is_starting: bool) -> u32 {
        self.settled_age() - if is_starting { self.settling } else { SCROLLING_TICKS }
    }

    /// The ages between which a new cell's water fades in.
    pub fn shown_ages(&self) -> [f32; 2] {
        [BRIM_TICKS, BRIM_TICKS + FADING_TICKS].map(|ticks| (self.fresh_age(false) + ticks) as f32)
    }
}

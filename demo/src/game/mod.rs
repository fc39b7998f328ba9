//! The player in a scene, the cameras that follow, and in the town the errand.

mod courier;
mod errand;

use anyhow::Result;
use glam::DVec3;
use pluvia::{Step, Taps, WetQuery};
use pluvia_town::{GOAL, SEA_LEVEL, START};

use self::courier::Courier;
pub use self::errand::{Errand, Outcome};
use crate::eye::Eye;
use crate::player::{EYE_HEIGHT, Intent, Player};
use crate::show::Show;
use crate::solids::Solids;

/// Metres behind the player.
const ORBIT: f64 = 3.2;

pub struct Game {
    pub player: Player,
    pub orbiting: bool,
    pub errand: Option<Errand>,
    pub courier: Courier,
    pub best_score: u32,
    /// How muffled the rain sounds, from 0 to 1.
    pub shelter: f32,
}

impl Game {
    pub fn new(solids: &Solids, eye: Eye) -> Self {
        Self {
            player: Player::new(solids, eye),
            orbiting: false,
            errand: None,
            courier: Courier::default(),
            best_score: 0,
            shelter: 0.0,
        }
    }

    /// Starts the errand at the post office, if the stage is the town.
    pub fn restart(&mut self, show: &mut Show) -> Result<()> {
        if show.stage().cast().is_some() {
            self.end_errand(show)?;
            let eye = START + DVec3::Y * EYE_HEIGHT;
            self.player = Player::new(show.solids(), Eye::looking_at(eye, eye + DVec3::NEG_X));
            (self.errand, self.courier) = (Some(Errand::new(show.world.settings().clone())), Courier::default());
            let mut taps = Taps::default();
            taps.impacts = true;
            show.world.set_taps(show.view, taps)?;
            show.cut()?;
        }
        Ok(())
    }

    /// Moves the player and submits the weather's step. Returns where to draw it from. Flying gives up the errand.
    pub fn advance(&mut self, show: &mut Show, intent: Intent, step: Step) -> Result<Eye> {
        let seconds = step.seconds;
        self.player.advance(show.solids(), intent, seconds.into());
        if self.player.flying && self.errand.is_some() {
            self.end_errand(show)?;
        }
        let (head, eye) = (self.player.eye(), self.eye(show.solids()));

        // Each step asks about the ears and the parcel, and the answers come a few frames later.
        let answers = show.world.take_wetness(show.view)?;
        let latest = answers.last_chunk().map(|[ears, parcel]| (ears.shelter, parcel.exposure));
        self.shelter = latest.map_or(self.shelter, |latest| latest.0);
        let (parcel, impacts) =
            (show.stage().cast().and_then(|cast| show.source_of(cast.parcel)), show.world.take_impacts(show.view)?);
        if let Some(errand) = &mut self.errand {
            errand.exposure = latest.map_or(errand.exposure, |latest| latest.1);
            let hits = impacts.iter().filter(|impact| impact.source.is_some() && impact.source == parcel).count();
            if head.position.y < SEA_LEVEL.into() {
                errand.soaked = 1.0;
            }
            let to_goal = head.position.distance(GOAL + DVec3::Y * EYE_HEIGHT);
            if let Some(weather) = errand.advance(seconds, hits, to_goal, show.world.settings()) {
                show.world.set_settings(weather)?;
            }
            self.best_score = self.best_score.max(errand.score());
        }

        let (wind, carrying) = (show.world.settings().rain.wind, self.errand.is_some());
        self.courier.advance(head, wind, seconds);
        let parcel_top = self.courier.pose(show.stage_mut(), head, self.orbiting && !self.player.flying, carrying);
        if show.world.settings().wet.enabled {
            show.world.ask_wetness(show.view, &[head.position + DVec3::Y * 0.9, parcel_top].map(WetQuery::new))?;
        }
        show.advance(eye, head.position, step)?;
        Ok(eye)
    }

    fn end_errand(&mut self, show: &mut Show) -> Result<()> {
        show.world.set_taps(show.view, Taps::default())?;
        Ok(self.errand.take().map_or(Ok(()), |errand| show.world.set_settings(errand.weather_before))?)
    }

    /// An orbiting camera comes forward of whatever is in its way.
    fn eye(&self, solids: &Solids) -> Eye {
        let head = self.player.eye();
        if !self.orbiting || self.player.flying {
            return head;
        }
        let back = (head.rotation() * glam::vec3(0.2, 0.1, 1.0)).as_dvec3().normalize();
        let room = solids
            .near(head.position, ORBIT as f32)
            .raycast(head.position, back, ORBIT)
            .map_or(ORBIT, |wall| wall.distance);
        Eye { position: head.position + back * (room - 0.25).max(0.0), ..head }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use glam::Vec3;
    use pluvia_gpu::{Device, Instance};

    use super::*;
    use crate::arguments::Arguments;
    use crate::renderer::Quality;
    use crate::stage::Stage;

    /// Under the awnings and the arcade, over the covered bridge and through the market; or down the quay.
    const SHELTERED: &[[f64; 2]] = &[
        [5.1, 13.4],
        [5.1, -2.3],
        [7.4, -2.3],
        [7.4, -20.3],
        [5.1, -20.3],
        [5.1, -22.8],
        [17.9, -22.8],
        [17.9, -38.0],
        [12.0, -47.0],
        [5.0, -55.0],
        [5.0, -63.6],
        [9.0, -63.6],
    ];
    const OPEN: &[[f64; 2]] = &[[-3.3, 13.4], [-3.3, -63.6], [9.0, -63.6]];

    /// Triangles decide what strikes the parcel and how exposed it is, so the fields and the maps may be coarse and late.
    const LEAN: &str = "tiers.budget_mib=1 aquarium.resolution=32 drops.area=[4,4] \
        masks.resolution=256 masks.area=10 masks.far_area=10 \
        cover.near_resolution=32 cover.far_distance=0 cover.rays=1 cover.tiles_per_step=1 \
        splashes.enabled=false ripples.enabled=false mist.enabled=false";

    /// Runs from corner to corner, with the umbrella furled.
    fn play(show: &mut Show, route: &[[f64; 2]]) -> Errand {
        let mut game = Game::new(show.solids(), show.stage().viewpoint.unwrap());
        game.restart(show).unwrap();
        let mut corners = route.iter().map(|&[x, z]| DVec3::new(x, 0.0, z)).peekable();
        for _ in 0..400 {
            let here = game.player.eye().position.with_y(0.0);
            corners.next_if(|corner| corner.distance(here) < 0.05);
            let Some(&corner) = corners.peek().filter(|_| game.errand.as_ref().unwrap().outcome.is_none()) else {
                break;
            };
            game.player.turn(Eye::looking_at(here, corner).yaw - game.player.eye().yaw, 0.0);
            let pace = (corner.distance(here) / (0.125 * crate::player::RUN)).min(1.0) as f32;
            game.advance(show, Intent { travel: Vec3::NEG_Z * pace, hurry: true }, Step::new(0.125)).unwrap();
            show.runner().finish().unwrap();
        }
        let errand = game.errand.clone().unwrap();
        assert!(errand.outcome.is_some(), "stuck at {}", game.player.eye().position);
        game.end_errand(show).unwrap();
        errand
    }

    #[test]
    fn the_sheltered_route_wins_and_the_open_one_loses() {
        let mut options = vec!["demo", "--quality", "low"];
        options.extend(LEAN.split_whitespace().flat_map(|assignment| ["--set", assignment]));
        let arguments = Arguments::parse_from(options);
        let device =
            Device::new(&Instance::new(&arguments.instance_options()).unwrap(), &arguments.device_options()).unwrap();
        let stage = Stage::open(None, Quality::Low).unwrap();
        let mut show = Show::new(&device, &arguments, stage, &Default::default(), [16, 16]).unwrap();
        let (dry, wet) = (play(&mut show, SHELTERED), play(&mut show, OPEN));
        assert!(dry.outcome == Some(Outcome::Delivered) && dry.soaked > 0.05 && dry.score() > 0, "{}", dry.soaked);
        assert!(wet.outcome == Some(Outcome::Soaked) && wet.score() == 0, "{}", wet.soaked);
    }
}

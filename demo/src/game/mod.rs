//! The game: the player, a first-person or orbiting camera, and in the town the errand.

mod courier;
mod errand;

use anyhow::Result;
use glam::DVec3;
use pluvia::{Step, Taps, WetQuery};
use pluvia_demo_renderer::CameraPose;
use pluvia_town::{GOAL, SEA_LEVEL, START};

use self::courier::Courier;
pub use self::errand::{Errand, Outcome};
use crate::colliders::Colliders;
use crate::engine::Engine;
use crate::player::{EYE_HEIGHT, MoveInput, Player};

/// The orbiting camera's distance behind the player, in metres.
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
    pub fn new(colliders: &Colliders, eye: CameraPose) -> Self {
        let player = Player::new(colliders, eye);
        Self { player, orbiting: false, errand: None, courier: Courier::default(), best_score: 0, shelter: 0.0 }
    }

    /// Starts the errand at the post office, if the level is the town.
    pub fn restart(&mut self, engine: &mut Engine) -> Result<()> {
        if engine.level.player_nodes().is_some() {
            self.end_errand(engine)?;
            let eye = START + DVec3::Y * EYE_HEIGHT;
            self.player = Player::new(&engine.colliders, CameraPose::looking_at(eye, eye + DVec3::NEG_X));
            (self.errand, self.courier) = (Some(Errand::new(engine.world.settings().clone())), Courier::default());
            let mut taps = Taps::default();
            taps.impacts = true;
            engine.world.set_taps(engine.view, taps)?;
            engine.cut()?;
        }
        Ok(())
    }

    /// Moves the player and submits the weather's step. Returns the camera. Flying abandons the errand.
    pub fn advance(&mut self, engine: &mut Engine, movement: MoveInput, step: Step) -> Result<CameraPose> {
        let seconds = step.seconds;
        self.player.advance(&engine.colliders, movement, seconds.into());
        if self.player.flying && self.errand.is_some() {
            self.end_errand(engine)?;
        }
        let (head, eye) = (self.player.eye(), self.eye(&engine.colliders));

        // Each step queries the wetness at the player's head and at the parcel. The answers come a few frames later.
        let answers = engine.world.take_wetness(engine.view)?;
        let latest = answers.last_chunk().map(|[ears, parcel]| (ears.shelter, parcel.exposure));
        self.shelter = latest.map_or(self.shelter, |latest| latest.0);
        let parcel = engine.level.player_nodes().and_then(|player| engine.source_of(player.parcel));
        let impacts = engine.world.take_impacts(engine.view)?;
        if let Some(errand) = &mut self.errand {
            errand.exposure = latest.map_or(errand.exposure, |latest| latest.1);
            let hits = impacts.iter().filter(|impact| impact.source.is_some() && impact.source == parcel).count();
            if head.position.y < SEA_LEVEL.into() {
                errand.soaked = 1.0;
            }
            let to_goal = head.position.distance(GOAL + DVec3::Y * EYE_HEIGHT);
            if let Some(weather) = errand.advance(seconds, hits, to_goal, engine.world.settings()) {
                engine.world.set_settings(weather)?;
            }
            self.best_score = self.best_score.max(errand.score());
        }

        let (wind, carrying) = (engine.world.settings().rain.wind, self.errand.is_some());
        self.courier.advance(head, wind, seconds);
        self.courier.splash().filter(|_| !self.player.flying).map_or(Ok(()), |it| engine.world.disturb_water(it))?;
        let parcel_top = self.courier.pose(&mut engine.level, head, self.orbiting && !self.player.flying, carrying);
        if engine.world.settings().wet.enabled {
            engine.world.ask_wetness(engine.view, &[head.position + DVec3::Y * 0.9, parcel_top].map(WetQuery::new))?;
        }
        engine.advance(eye, head.position, step)?;
        Ok(eye)
    }

    fn end_errand(&mut self, engine: &mut Engine) -> Result<()> {
        engine.world.set_taps(engine.view, Taps::default())?;
        Ok(self.errand.take().map_or(Ok(()), |errand| engine.world.set_settings(errand.weather_before))?)
    }

    /// The camera. An orbiting one is pulled in front of whatever blocks its view.
    fn eye(&self, colliders: &Colliders) -> CameraPose {
        let head = self.player.eye();
        if !self.orbiting || self.player.flying {
            return head;
        }
        let back = (head.rotation() * glam::vec3(0.2, 0.1, 1.0)).as_dvec3().normalize();
        let wall = colliders.near(head.position, ORBIT as f32).raycast(head.position, back, ORBIT);
        let room = wall.map_or(ORBIT, |wall| wall.distance);
        CameraPose { position: head.position + back * (room - 0.25).max(0.0), ..head }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use glam::Vec3;
    use pluvia_demo_renderer::{Level, Quality};
    use pluvia_gpu::{Device, Instance};

    use super::*;
    use crate::arguments::Arguments;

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

    /// Only triangles decide what hits the parcel and how exposed it is, so the test can use coarse fields and maps.
    const LEAN: &str = "tiers.budget_mib=1 aquarium.resolution=32 drops.area=[4,4] \
        masks.resolution=256 masks.area=10 masks.far_area=10 \
        cover.near_resolution=32 cover.far_distance=0 cover.rays=1 cover.tiles_per_step=1 \
        splashes.enabled=false ripples.enabled=false mist.enabled=false";

    /// Runs from corner to corner, with the umbrella furled.
    fn play(engine: &mut Engine, route: &[[f64; 2]]) -> Errand {
        let mut game = Game::new(&engine.colliders, engine.level.viewpoint.unwrap());
        game.restart(engine).unwrap();
        let mut corners = route.iter().map(|&[x, z]| DVec3::new(x, 0.0, z)).peekable();
        for _ in 0..400 {
            let here = game.player.eye().position.with_y(0.0);
            corners.next_if(|corner| corner.distance(here) < 0.05);
            let Some(&corner) = corners.peek().filter(|_| game.errand.as_ref().unwrap().outcome.is_none()) else {
                break;
            };
            game.player.turn(CameraPose::looking_at(here, corner).yaw - game.player.eye().yaw, 0.0);
            let pace = (corner.distance(here) / (0.125 * crate::player::RUN)).min(1.0) as f32;
            game.advance(engine, MoveInput { travel: Vec3::NEG_Z * pace, sprint: true }, Step::new(0.125)).unwrap();
            engine.runner.finish().unwrap();
        }
        let errand = game.errand.clone().unwrap();
        assert!(errand.outcome.is_some(), "stuck at {}", game.player.eye().position);
        game.end_errand(engine).unwrap();
        errand
    }

    #[test]
    fn the_sheltered_route_wins_and_the_open_one_loses() {
        let mut options = vec!["demo", "--quality", "low", "--size", "16x16"];
        options.extend(LEAN.split_whitespace().flat_map(|assignment| ["--set", assignment]));
        let arguments = Arguments::parse_from(options);
        let device =
            Device::new(&Instance::new(&arguments.instance_options()).unwrap(), &arguments.device_options()).unwrap();
        let level = Level::open(None, Quality::Low).unwrap();
        let mut engine = Engine::new(&device, &arguments, level, &Default::default()).unwrap();
        let (dry, wet) = (play(&mut engine, SHELTERED), play(&mut engine, OPEN));
        assert!(dry.outcome == Some(Outcome::Delivered) && dry.soaked > 0.05 && dry.score() > 0, "{}", dry.soaked);
        assert!(wet.outcome == Some(Outcome::Soaked) && wet.score() == 0, "{}", wet.soaked);
    }
}

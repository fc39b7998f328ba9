//! The game: the player, a first-person or orbiting camera, and in the town the errands.

mod errand;
mod senses;

use anyhow::Result;
use glam::DVec3;
use pluvia::{Step, Taps};
use pluvia_demo_renderer::CameraPose;
use pluvia_town::{GOAL, SEA_LEVEL, START};

use self::errand::Ordeal;
pub use self::errand::{Errand, Outcome, Parcel};
use self::senses::Senses;
use crate::colliders::Colliders;
use crate::courier::Courier;
use crate::engine::Engine;
use crate::player::{EYE_HEIGHT, MoveInput, Player};
use crate::season;

/// The orbiting camera's distance behind the player, in metres.
const ORBIT: f64 = 3.2;

pub struct Game {
    pub player: Player,
    pub orbiting: bool,
    pub errand: Option<Errand>,
    pub courier: Courier,
    /// For each kind of parcel.
    pub best_scores: [u32; 2],
    pub senses: Senses,
}

impl Game {
    pub fn new(colliders: &Colliders, eye: CameraPose) -> Self {
        let player = Player::new(colliders, eye);
        let (courier, senses) = (Courier::default(), Senses::default());
        Self { player, orbiting: false, errand: None, courier, best_scores: [0; 2], senses }
    }

    /// Starts an errand at the post office, if the level is the town.
    pub fn restart(&mut self, engine: &mut Engine, parcel: Parcel) -> Result<()> {
        if engine.level.player_nodes().is_some() {
            self.end_errand(engine)?;
            let eye = START + DVec3::Y * EYE_HEIGHT;
            self.player = Player::new(&engine.colliders, CameraPose::looking_at(eye, eye + DVec3::NEG_X));
            let errand = Errand::new(parcel, engine.world.settings().clone());
            season::set_weather(&mut engine.world, errand.opening_weather()?)?;
            (self.errand, self.courier, self.senses) = (Some(errand), Courier::default(), Senses::default());
            let mut taps = Taps::default();
            taps.impacts = parcel == Parcel::Paper;
            engine.world.set_taps(engine.view, taps)?;
            engine.cut()?;
        }
        Ok(())
    }

    /// Moves the player and submits the weather's step. Returns the camera. Flying abandons the errand.
    pub fn advance(&mut self, engine: &mut Engine, mut movement: MoveInput, step: Step) -> Result<CameraPose> {
        let seconds = step.seconds;
        if !self.player.flying {
            let level = movement.travel.with_y(0.0).clamp_length_max(1.0);
            movement.travel = (level * self.senses.pace()).with_y(movement.travel.y);
        }
        self.player.advance(&engine.colliders, movement, seconds.into());
        if self.player.flying && self.errand.is_some() {
            self.end_errand(engine)?;
        }
        let (head, eye) = (self.player.eye(), self.eye(&engine.colliders));

        self.senses.update(&mut engine.world, engine.view)?;
        self.advance_errand(engine, head.position, seconds)?;

        self.courier.advance(head, self.senses.wind, seconds);
        self.courier.tread().filter(|_| !self.player.flying).map_or(Ok(()), |it| engine.world.disturb_water(it))?;
        let (figure_shows, carrying) = (self.orbiting && !self.player.flying, self.errand.is_some());
        let parcel_top = self.courier.pose(&mut engine.level, head, figure_shows, carrying);
        Senses::ask_wetness(&mut engine.world, engine.view, head.position, parcel_top)?;
        // Only the town's courier has anything for the wind to blow on.
        if engine.level.player_nodes().is_some() {
            engine.world.ask_wind(engine.view, &[head.position])?;
        }
        engine.advance(eye, head.position, step)?;
        Ok(eye)
    }

    fn advance_errand(&mut self, engine: &mut Engine, head: DVec3, seconds: f32) -> Result<()> {
        let impacts = engine.world.take_impacts(engine.view)?;
        let Some(errand) = &mut self.errand else { return Ok(()) };
        let parcel = engine.level.player_nodes().and_then(|player| engine.source_of(player.parcel));
        let ordeal = Ordeal {
            senses: self.senses,
            hits: impacts.iter().filter(|impact| impact.source.is_some() && impact.source == parcel).count(),
            is_under_umbrella: self.courier.umbrella_open,
            is_by_fire: engine.level.heaters.iter().any(|fire| fire.position.distance(head) < fire.radius.into()),
        };
        if head.y < SEA_LEVEL.into() {
            errand.spoiled = 1.0;
        }
        let to_goal = head.distance(GOAL + DVec3::Y * EYE_HEIGHT);
        if let Some(weather) = errand.advance(seconds, ordeal, to_goal, engine.world.settings()) {
            engine.world.set_settings(weather)?;
        }
        let best = &mut self.best_scores[errand.parcel as usize];
        *best = errand.score().max(*best);
        Ok(())
    }

    fn end_errand(&mut self, engine: &mut Engine) -> Result<()> {
        engine.world.set_taps(engine.view, Taps::default())?;
        Ok(self.errand.take().map_or(Ok(()), |errand| season::set_weather(&mut engine.world, errand.weather_before))?)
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
        cover.near_resolution=32 cover.far_distance=0 cover.rays=1 cover.tiles_per_step=1 wind.resolution=16 wind.cell_size=2 \
        splashes.enabled=false ripples.enabled=false mist.enabled=false";

    fn town() -> Engine {
        let mut options = vec!["demo", "--quality", "low", "--size", "16x16"];
        options.extend(LEAN.split_whitespace().flat_map(|assignment| ["--set", assignment]));
        let arguments = Arguments::parse_from(options);
        let device =
            Device::new(&Instance::new(&arguments.instance_options()).unwrap(), &arguments.device_options()).unwrap();
        Engine::new(&device, &arguments, Level::open(None, Quality::Low).unwrap(), &Default::default()).unwrap()
    }

    fn start(engine: &mut Engine, parcel: Parcel) -> Game {
        let mut game = Game::new(&engine.colliders, engine.level.viewpoint.unwrap());
        game.restart(engine, parcel).unwrap();
        game
    }

    /// Runs from corner to corner with the umbrella furled, until the last or the errand's end.
    fn run(game: &mut Game, engine: &mut Engine, route: &[[f64; 2]]) -> Errand {
        let mut corners = route.iter().map(|&[x, z]| DVec3::new(x, 0.0, z)).peekable();
        for _ in 0..400 {
            let (here, errand) = (game.player.eye().position.with_y(0.0), game.errand.as_ref().unwrap());
            corners.next_if(|corner| corner.distance(here) < 0.05);
            let Some(&corner) = corners.peek().filter(|_| errand.outcome.is_none()) else { return errand.clone() };
            game.player.turn(CameraPose::looking_at(here, corner).yaw - game.player.eye().yaw, 0.0);
            let pace = (corner.distance(here) / (0.125 * crate::player::RUN)).min(1.0) as f32;
            game.advance(engine, MoveInput { travel: Vec3::NEG_Z * pace, sprint: true }, Step::new(0.125)).unwrap();
            engine.runner.finish().unwrap();
        }
        panic!("stuck at {}", game.player.eye().position);
    }

    fn play(engine: &mut Engine, parcel: Parcel, route: &[[f64; 2]]) -> Errand {
        let mut game = start(engine, parcel);
        let errand = run(&mut game, engine, route);
        game.end_errand(engine).unwrap();
        errand
    }

    #[test]
    fn the_sheltered_route_wins_and_the_open_one_loses() {
        let mut engine = town();
        let [dry, wet] = [SHELTERED, OPEN].map(|route| play(&mut engine, Parcel::Paper, route));
        assert!(dry.outcome == Some(Outcome::Delivered) && dry.spoiled > 0.05 && dry.score() > 0, "{}", dry.spoiled);
        assert!(wet.outcome == Some(Outcome::Spoiled) && wet.score() == 0, "{}", wet.spoiled);
    }

    #[test]
    fn the_quay_in_winter_is_slow_and_cold_but_for_its_brazier() {
        let mut engine = town();
        let mut game = start(&mut engine, Parcel::Pie);
        run(&mut game, &mut engine, &[[7.6, 13.4]]);
        let indoors = game.senses;
        let outside = run(&mut game, &mut engine, &[[-3.3, 13.4], [-3.3, 10.0]]);
        let quay = game.senses;
        assert!(indoors.pace() > 0.95 && quay.pace() < 0.85, "{} {}", indoors.pace(), quay.pace());
        assert!(quay.wind.length() > 3.0 + indoors.wind.length(), "{} {}", indoors.wind, quay.wind);

        let warmed = run(&mut game, &mut engine, &[[-3.7, 5.0], [-3.7, 3.4], [-3.7, 4.2]]);
        assert!(warmed.spoiled < outside.spoiled, "{} {}", warmed.spoiled, outside.spoiled);
        // The cover map here is as coarse as the melted patch is wide, so some of the snow beyond that is blended in.
        assert!(game.senses.snow_depth < quay.snow_depth / 2.0, "{} {}", game.senses.snow_depth, quay.snow_depth);

        game.restart(&mut engine, Parcel::Paper).unwrap();
        run(&mut game, &mut engine, &[[2.0, 13.4]]);
        assert_eq!(game.senses.snow_depth, 0.0);
    }
}

//! The particles' passes, in the order in which a step records them. Each waits for the one before.

use glam::{Vec2, vec2};
use pluvia_gpu::{Buffer, Commands, Uniform};
use pluvia_shaders::frame::work::Work;
use pluvia_shaders::sim::precipitation::particle::DROPS;
use pluvia_shaders::sim::precipitation::tally::{Impact, ListCounts};
use pluvia_shaders::sim::precipitation::weather::{self, Weather};
use pluvia_shaders::sim::precipitation::{
    admit_drops, collide_drops, depth, evict, lists, move_drops, offspring, publish, spawn,
};

use super::pool::Pool;
use super::species::{SPECIES, SpeciesPass};
use super::{DripList, Precipitation};
use crate::collision::CollisionScene;
use crate::frame::{Settings, groups_for};
use crate::sim::wind::WindSnapshot;

/// The impacts of the step under way, their count, and the indirect dispatches of the species that they spawn.
pub type NewImpacts<'a> = (&'a Buffer<Impact>, &'a Buffer<ListCounts>, &'a Buffer<Work>);

pub struct ParticlePasses<'a> {
    particles: &'a Precipitation,
    settings: &'a Settings,
    scene: CollisionScene<'a>,
    wind: WindSnapshot<'a>,
    weather: Uniform<'a, Weather>,
}

impl Precipitation {
    pub fn passes<'a, 'frame: 'a>(
        &'a self,
        commands: &mut Commands<'frame>,
        settings: &'a Settings,
        scene: CollisionScene<'a>,
        wind: WindSnapshot<'a>,
    ) -> ParticlePasses<'a> {
        ParticlePasses { particles: self, settings, scene, wind, weather: commands.uniform(&self.weather) }
    }
}

impl ParticlePasses<'_> {
    pub fn move_drops(&self, commands: &mut Commands<'_>) {
        if !self.particles.has_rained {
            return;
        }
        let (&Precipitation { ref contacts, ref contact_work, ref living, candidates, .. }, scene) =
            (self.particles, self.scene);
        let (pool, lists, weather, depth) = (self.drops(), self.lists(), self.weather(), self.depth());
        commands
            .pass(move_drops::Bindings { contacts, contact_work, pool, lists, weather, depth, scene, wind: self.wind })
            .constants(move_drops::Constants { depth_reach: self.depth_reach(), candidates })
            .dispatch_indirect(living.previous(), DROPS as usize);
    }

    /// It does not wait for `move_drops`.
    pub fn admit_drops(&self, commands: &mut Commands<'_>, drips: Option<&DripList>) {
        let &Precipitation { ref admitted, candidates, .. } = self.particles;
        commands
            .pass(admit_drops::Bindings {
                admitted,
                spawn: self.spawn(drips),
                weather: self.weather(),
                scene: self.scene,
                wind: self.wind,
            })
            .dispatch_groups(groups_for(candidates));
    }

    pub fn collide_drops(&self, commands: &mut Commands<'_>, drips: Option<&DripList>) {
        if !self.particles.has_rained {
            return;
        }
        let Precipitation { contacts, admitted, contact_work, species_work, impacts, .. } = self.particles;
        let (pool, lists, weather, depth) = (self.drops(), self.lists(), self.weather(), self.depth());
        let (impacts, scene) = (impacts.current(), self.scene);
        let spawn = self.spawn(drips);
        commands
            .pass(collide_drops::Bindings {
                contacts,
                admitted,
                impacts,
                species_work,
                spawn,
                pool,
                lists,
                weather,
                depth,
                scene,
                wind: self.wind,
            })
            .constants(collide_drops::Constants {
                depth_reach: self.depth_reach(),
                contact_offset: self.settings.collision.offset,
            })
            .dispatch_indirect(contact_work, 0);
    }

    pub fn new_impacts(&self) -> NewImpacts<'_> {
        (self.particles.impacts.current(), &self.particles.list_counts, &self.particles.species_work)
    }

    /// Spawns and moves every other species. None of these passes waits for another.
    pub fn move_offspring(&self, commands: &mut Commands<'_>) {
        let Precipitation { species_work: work, impacts, list_counts, .. } = self.particles;
        let offspring = offspring::Resources { impacts: impacts.current(), list_counts };
        let (weather, depth, scene) = (self.weather(), self.depth(), self.scene);
        for (species, pool) in self.used_pools() {
            let pass = SpeciesPass {
                species,
                work,
                pool: pool.resources(),
                offspring,
                weather,
                depth,
                scene,
                wind: self.wind,
            };
            (SPECIES[species as usize].step)(commands, pass, self.settings);
        }
    }

    /// Writes the counts. Then, if a source has appeared, removes the particles that it shelters.
    pub fn publish(&self, commands: &mut Commands<'_>) {
        let Precipitation { pools, list_counts, contact_work, species_work, living, report, .. } = self.particles;
        let (tallies, living) = (std::array::from_fn(|row| &pools[row].tally), living.current());
        let (weather, scene) = (self.weather(), self.scene);
        commands
            .pass(publish::Bindings { tallies, list_counts, contact_work, species_work, living, report, weather })
            .dispatch_groups([1; 3]);
        for (species, pool) in self.used_pools().filter(|_| self.particles.has_arrivals) {
            let pass = commands.pass(evict::Bindings {
                particles: pool.halves.current(),
                living,
                weather,
                scene,
                wind: self.wind,
            });
            pass.constants(evict::Constants { species }).dispatch_indirect(living, species as usize);
        }
    }

    fn spawn<'a>(&'a self, drips: Option<&'a DripList>) -> spawn::Resources<'a> {
        let DripList { drips, count: drip_count, .. } = drips.unwrap_or(&self.particles.blanks.1);
        spawn::Resources { spawns: &self.particles.spawns, drips, drip_count }
    }

    fn used_pools(&self) -> impl Iterator<Item = (u32, &Pool)> {
        (0..).zip(&self.particles.pools).filter(|(_, pool)| pool.is_used())
    }

    fn drops(&self) -> pluvia_shaders::sim::precipitation::pool::Resources<'_> {
        self.particles.pools[DROPS as usize].resources()
    }

    fn weather(&self) -> weather::Resources<'_> {
        weather::Resources { weather: &self.weather }
    }

    fn lists(&self) -> lists::Resources<'_> {
        lists::Resources { list_counts: &self.particles.list_counts, path_points: &self.particles.path_points }
    }

    fn depth(&self) -> depth::Resources<'_> {
        depth::Resources { old_distances: self.particles.old_depth.as_ref().unwrap_or(&self.particles.blanks.0) }
    }

    fn depth_reach(&self) -> Vec2 {
        vec2(self.settings.collision.depth_radius, self.settings.collision.depth_thickness)
    }
}

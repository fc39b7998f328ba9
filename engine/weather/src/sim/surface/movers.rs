//! Chooses the *bodies*: the moving sources that carry their own wetness. No Vulkan call is made here.

use glam::{Affine3A, DAffine3, Vec2, Vec3, Vec3Swizzles};
use pluvia_assets::{Aabb, Surface};
use pluvia_shaders::include::wet_inputs::{PLUVIA_BODIES, PLUVIA_BODY_CELLS, PluviaWet};
use pluvia_shaders::sim::surface::wet_movers::Mover;

use crate::collision::sources::{Placed, Placement};
use crate::frame::{SourceId, rows};

/// A source larger than this many metres would be sampled too coarsely, and takes its wetness from the cover map.
const LARGEST: f32 = 30.0;

#[derive(Default)]
pub struct Movers {
    /// Each body's source, and the drying clock at its last move.
    pub slots: [Option<(SourceId, f64)>; PLUVIA_BODIES as usize],
    pub movers: Vec<Mover>,
}

impl Movers {
    /// Gives slots to sources that have begun to move, and writes each body's place into `wet`. A body that has been
    /// still for `memory` seconds is as wet as the cover map says, and gives up its slot.
    pub fn update(&mut self, placement: &Placement, clock: f64, memory: f64, wet: &mut PluviaWet) {
        let near = wet.windows[0];
        let cells_per_metre = near.columns_per_metre / near.side as f32 * PLUVIA_BODY_CELLS as f32;
        let cell = |point: Vec3| ((point.xz() - near.corner) * cells_per_metre).floor();
        let last = Vec2::splat(PLUVIA_BODY_CELLS as f32 - 1.0);
        let is_near = |placed: &&Placed| {
            cell(placed.presence.bounds.max).cmpge(Vec2::ZERO).all()
                && cell(placed.presence.bounds.min).cmple(last).all()
        };
        let find = |id: SourceId| placement.find(id).filter(is_near);
        for slot in &mut self.slots {
            *slot = slot.and_then(|(id, moved)| Some((id, if find(id)?.presence.moving { clock } else { moved })));
            slot.take_if(|(_, moved)| clock - *moved > memory);
        }

        let mut new_bodies = 0u32;
        let moved = placement.changes().iter().filter_map(|change| placement.get(change.index));
        for placed in moved.filter(is_near).filter(|placed| can_carry(placed)) {
            if self.slots.iter().flatten().any(|slot| slot.0 == placed.id) {
                continue;
            }
            // Take an empty slot, or else that of the body that has been still longest.
            let stood = |slot: &Option<(SourceId, f64)>| slot.map_or(f64::INFINITY, |(_, moved)| clock - moved);
            let Some((body, slot)) = self.slots.iter_mut().enumerate().max_by(|a, b| stood(a.1).total_cmp(&stood(b.1)))
            else {
                break;
            };
            if stood(slot) > 0.0 {
                (*slot, new_bodies) = (Some((placed.id, clock)), new_bodies | 1 << body);
            }
        }

        self.movers.clear();
        for (body, placed) in (0..).zip(self.slots).filter_map(|(body, slot)| Some((body, find(slot?.0)?))) {
            let scene_from_box = boxed(placed, placed.scene_from_mesh);
            wet.bodies[body as usize].box_from_scene = rows(scene_from_box.inverse());
            let Aabb { min, max } = Aabb::new(Vec3::ZERO, Vec3::ONE).transformed(scene_from_box);
            let [low, high] = [min, max].map(|corner| cell(corner).clamp(Vec2::ZERO, last).as_uvec2());
            for (x, z) in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| (x, z))) {
                let index = (z * PLUVIA_BODY_CELLS + x) as usize;
                wet.body_cells[index / 4][index % 4] |= 1 << body;
            }
            self.movers.push(Mover {
                scene_from_box: rows(scene_from_box),
                scene_from_old_box: rows(boxed(placed, placed.earlier)),
                source: placed.id.index() as u32,
                body,
                is_new: new_bodies >> body & 1,
                deforms: placed.deforms().into(),
            });
        }
        wet.body_count = self.movers.len() as u32;
    }
}

/// Whether a source may be a body.
fn can_carry(placed: &Placed) -> bool {
    let presence = placed.presence;
    let is_solid = placed.has_triangles() && presence.surface == Surface::Solid;
    presence.moving && is_solid && presence.bounds.size().max_element() < LARGEST
}

/// The transform from the unit cube to a box a little larger than the mesh.
fn boxed(placed: &Placed, scene_from_mesh: DAffine3) -> Affine3A {
    let (pose, bounds) = (scene_from_mesh.as_affine3a(), placed.local_bounds);
    let margin = 0.03 / Vec3::from([0, 1, 2].map(|axis| pose.matrix3.col(axis).length()));
    pose * Affine3A::from_translation(bounds.min - margin) * Affine3A::from_scale(bounds.size() + 2.0 * margin)
}

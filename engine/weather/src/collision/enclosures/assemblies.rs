//! Groups the sources that touch and move as one, such as a bus's body, floor and windows, into assemblies. Each gets a
//! hull: maps of its outermost surfaces along its own three axes. No Vulkan call is made here.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec3, UVec3, Vec3};
use pluvia_assets::Aabb;

use crate::collision::sources::{Placed, Placement};
use crate::frame::SourceId;

/// Sources closer than this many metres count as touching.
const TOUCHING: f32 = 0.05;
/// Metres by which members may move relative to one another, in a step or since their hull was drawn.
const SLIP: f64 = 0.003;
/// An assembly thinner than this many metres encloses nothing.
const THINNEST: f32 = 0.2;
/// The side of a hull's texel in metres. Texels grow once a side would need more than `MOST_TEXELS`.
const TEXEL: f32 = 0.1;
const MOST_TEXELS: f32 = 254.0;

pub struct Assembly {
    /// Each member, with its transform into the frame of the first.
    members: Vec<(SourceId, DAffine3)>,
    first_from_texels: DAffine3,
    pub size: UVec3,
    /// The entries of the enclosures' buffer that hold its hull. Empty until they are allocated.
    pub texels: Range<usize>,
    /// Steps since any member counted as moving.
    rested: u32,
    is_current: bool,
}

impl Assembly {
    /// `members` must have the largest first. Returns `None` if they can enclose nothing.
    fn new(members: &[&Placed]) -> Option<Self> {
        let first = members[0].scene_from_mesh;
        let lengths = DVec3::from([0, 1, 2].map(|axis| first.matrix3.col(axis).length()));
        let first_from_frame = DAffine3::from_mat3(DMat3::from_diagonal(lengths.recip()));
        let frame_from_scene = (first * first_from_frame).inverse();
        let boxed = |member: &&Placed| {
            member.local_bounds.transformed((frame_from_scene * member.scene_from_mesh).as_affine3a())
        };
        let whole = members.iter().map(boxed).fold(Aabb::EMPTY, Aabb::union);
        let triangles: usize = members.iter().flat_map(|member| &member.mesh).map(|mesh| mesh.triangles().len()).sum();
        if whole.size().min_element() < THINNEST || triangles < 4 {
            return None;
        }
        // Leave a border of empty texels on every side.
        let inner = (whole.size() / TEXEL).ceil().min(Vec3::splat(MOST_TEXELS));
        let texel = whole.size() / inner;
        let frame_from_texels =
            DAffine3::from_translation((whole.min - 1.5 * texel).as_dvec3()) * DAffine3::from_scale(texel.as_dvec3());
        Some(Self {
            members: members.iter().map(|member| (member.id, first.inverse() * member.scene_from_mesh)).collect(),
            first_from_texels: first_from_frame * frame_from_texels,
            size: inner.as_uvec3() + 3,
            texels: 0..0,
            rested: 0,
            is_current: true,
        })
    }

    pub fn members<'a>(&self, placement: &'a Placement) -> impl Iterator<Item = &'a Placed> {
        self.members.iter().filter_map(|&(id, _)| placement.find(id))
    }

    pub fn scene_from_texels(&self, placement: &Placement) -> DAffine3 {
        placement.find(self.members[0].0).map_or(DAffine3::IDENTITY, |first| first.scene_from_mesh)
            * self.first_from_texels
    }

    /// Whether every member still exists, and has kept its place relative to the first.
    fn is_whole(&self, placement: &Placement) -> bool {
        let Some(first) = placement.find(self.members[0].0) else { return false };
        self.members[1..].iter().all(|&(id, first_from_mesh)| {
            placement.find(id).is_some_and(|member| lies_at(member, first.scene_from_mesh * first_from_mesh))
        })
    }
}

#[derive(Default)]
pub struct Assemblies {
    pub all: Vec<Assembly>,
    /// A union-find forest over the sources' indices. Like the fields below, it is scratch that keeps its allocation.
    parents: Vec<usize>,
    /// Each moving source's union-find root, and its own index.
    groups: Vec<(usize, usize)>,
    /// For each assembly that may still match a group: the group's root, its member count, and its index in `all`.
    known: Vec<(usize, usize, usize)>,
}

impl Assemblies {
    /// Regroups the moving sources. An assembly that has come to rest is kept for `linger` steps, and each one that is
    /// removed is passed to `retire`.
    pub fn update(&mut self, placement: &Placement, linger: u32, mut retire: impl FnMut(&Assembly)) {
        self.group(placement);
        let Self { all, parents, groups, known } = self;
        known.clear();
        for (number, assembly) in all.iter_mut().enumerate() {
            let root_of = |member: &Placed| can_join(member).then(|| root(parents, member.id.index()));
            let mut roots = assembly.members(placement).map(root_of);
            let shared = roots.next().flatten().filter(|&first| roots.all(|other| other == Some(first)));
            drop(roots);
            let (is_whole, is_still) =
                (assembly.is_whole(placement), assembly.members(placement).all(|it| it.earlier == it.scene_from_mesh));
            known.extend(shared.filter(|_| is_whole).map(|root| (root, assembly.members.len(), number)));
            assembly.rested = assembly.rested.saturating_add(1);
            assembly.is_current = is_whole && is_still && shared.is_none() && assembly.rested <= linger;
        }
        known.sort_unstable();
        for group in groups.chunk_by(|a, b| a.0 == b.0) {
            if let Ok(found) = known.binary_search_by_key(&(group[0].0, group.len()), |known| (known.0, known.1)) {
                (all[known[found].2].is_current, all[known[found].2].rested) = (true, 0);
                continue;
            }
            let members = group.iter().filter_map(|&(_, index)| placement.get(index));
            let whole = members.clone().map(|member| member.presence.bounds).fold(Aabb::EMPTY, Aabb::union);
            if whole.size().min_element() >= THINNEST {
                let mut members: smallvec::SmallVec<[_; 8]> = members.collect();
                members.sort_by(|a, b| extent(b).total_cmp(&extent(a)));
                all.extend(Assembly::new(&members));
            }
        }
        all.retain(|assembly| assembly.is_current || (retire(assembly), false).1);
    }

    fn group(&mut self, placement: &Placement) {
        let Self { parents, groups, .. } = self;
        groups.clear();
        groups.extend(placement.moving().filter(|placed| can_join(placed)).map(|placed| (0, placed.id.index())));
        for &(_, index) in groups.iter() {
            parents.resize(parents.len().max(index + 1), 0);
            parents[index] = index;
        }
        for placed in placement.moving().filter(|placed| can_join(placed)) {
            let end_from_start = placed.scene_from_mesh * placed.earlier.inverse();
            let touching = placement.moving_near(placed.presence.bounds.grown(TOUCHING));
            for other in touching.filter(|other| other.id.index() > placed.id.index() && can_join(other)) {
                let roots = [placed, other].map(|member| root(parents, member.id.index()));
                if roots[0] != roots[1] && lies_at(other, end_from_start * other.earlier) {
                    parents[roots[1]] = roots[0];
                }
            }
        }
        groups.iter_mut().for_each(|(first, index)| *first = root(parents, *index));
        groups.sort_unstable();
    }
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

fn can_join(placed: &Placed) -> bool {
    placed.presence.moving && !placed.is_water() && placed.is_uploaded()
}

fn extent(placed: &Placed) -> f32 {
    placed.presence.bounds.size().length_squared()
}

/// Whether every point of a source is within `SLIP` of where `pose` would put it.
fn lies_at(placed: &Placed, pose: DAffine3) -> bool {
    let (bounds, actual) = (placed.local_bounds, placed.scene_from_mesh);
    let [centre, half] = [bounds.centre(), bounds.size() / 2.0].map(|vector| vector.as_dvec3());
    let turned = (actual.matrix3 - pose.matrix3).abs() * half;
    actual.transform_point3(centre).distance(pose.transform_point3(centre)) + turned.length() < SLIP
}

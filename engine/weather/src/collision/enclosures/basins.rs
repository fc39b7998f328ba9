//! Finds basins: the parts of a water mesh that water cannot reach, such as cellars, holds, dry docks and moored boats.
//!
//! A water source's mesh, or sheet, says only how high water would stand. Still solids cut it into pieces. The large
//! piece in the open is real water. Any other is dry, unless it is about as large or water can pass under its walls.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use pluvia_assets::{Aabb, Bvh, Surface};
use pluvia_shaders::collision::enclosures::dry::BASIN_MARGIN;

use super::waterline::{Piece, bvh_over, crossing, holds, join_straight_runs, pieces};
use crate::collision::sources::{Placed, Placement, PosedMesh, RayHit};

/// Roofs and floors are searched for within this many metres above and below the water.
const REACH: f32 = 30.0;
/// A face whose normal has a greater y than this is a shore, not a wall: the water continues under it, and may come up
/// again as a lake. Terrain has no underside and uses the lower limit, so only its sheer faces are walls.
const SHORE: f32 = 0.85;
const TERRAIN_SHORE: f32 = 0.2;
/// A solid shorter than this many metres may be a boat, whose triangles may face either way, so it has no shores.
const LONGEST_BOAT: f32 = 15.0;
/// A hull's side overhangs its waterline by at most this many metres.
const WIDEST_HULL_SIDE: f32 = 3.0;
/// Metres by which a sheet that was modelled to fill a basin may overhang it.
const OVERHANG: f32 = 1.0;
/// Water is buried, and out of sight, if the surface above it is a back face or within this many metres.
const HEADROOM: f32 = 1.0;
/// A piece is real water unless another has this many times its visible area, or is larger and surrounds it.
const DWARFED: f32 = 10.0;
const SAMPLES: usize = 12;
/// Metres by which a sheet's level may differ from a basin's: for a still sheet, and for a moving one.
const LEVEL_TOLERANCE: [f32; 2] = [0.03, 0.5];
/// Sheets are raised by this many metres before they are cut, since faces often lie exactly at their level.
const OFF_LEVEL: f32 = 7e-4;

/// A triangle in the xz plane that water stays out of.
pub struct DryTriangle {
    /// Anticlockwise.
    pub corners: [Vec2; 3],
    /// The range of wave displacement over which the triangle is dry.
    pub rises: [f32; 2],
}

#[derive(Default)]
pub struct Basins {
    pub triangles: Vec<DryTriangle>,
    /// A BVH over the triangles, whose boxes have the heights of the sheets that they were cut from.
    pub tree: Bvh,
}

impl Basins {
    /// Whether a point of a sheet at rest is dry.
    pub fn hold(&self, point: Vec3) -> bool {
        let near = self.tree.overlapping(Aabb::new(point, point)).map(|index| &self.triangles[index as usize]);
        near.into_iter()
            .any(|it| it.rises[0] < 0.0 && it.rises[1] > 0.0 && holds(&it.corners, point.xz(), BASIN_MARGIN))
    }
}

struct Sheet {
    mesh: PosedMesh,
    bounds: Aabb,
    floods: bool,
    moving: bool,
}

/// A copy of the sheets and the solids near them, so that the search for basins can run on another thread.
pub struct Shoreline {
    sheets: Vec<Sheet>,
    solids: Vec<(PosedMesh, Surface)>,
    tree: Bvh,
    /// Metres that waves may raise the water, or lower it.
    swell: f32,
}

impl Shoreline {
    pub fn of(placement: &Placement, swell: f32) -> Self {
        let sheet = |placed: &Placed| {
            let (floods, moving) = (placed.floods(), placed.presence.moving);
            placed.posed().map(|mesh| Sheet { bounds: mesh.bounds(), mesh, floods, moving })
        };
        let sheets: Vec<_> = placement.water().filter_map(sheet).collect();
        let region = sheets.iter().map(|sheet| sheet.bounds).fold(Aabb::EMPTY, Aabb::union).grown(REACH + swell);
        let solids = placement.near(region).filter(|placed| placed.keeps_water_out() && !placed.presence.moving);
        let solids = solids.filter_map(|placed| Some((placed.posed()?, placed.presence.surface)));
        Self { sheets, solids: solids.collect(), tree: Bvh::default(), swell }
    }

    /// Waves reach places that still water does not, so sheets are also cut at crest and trough height.
    pub fn basins(mut self) -> Basins {
        self.tree = bvh_over(self.solids.iter().map(|(mesh, _)| mesh.bounds()));
        let (mut triangles, mut boxes) = (vec![], vec![]);
        let rises = [0.0, self.swell, -self.swell].into_iter().take(if self.swell > 0.0 { 3 } else { 1 });
        for (body, rise) in self.bodies().iter().flat_map(|body| rises.clone().map(move |rise| (body, rise))) {
            let (walls, shores) = self.crossings(body, rise);
            let (cut, cut_at_shores) =
                (Cut::new(&self, body, rise, &walls), Cut::at_shores(&self, body, rise, &walls, shores));
            let vessels = cut_at_shores.dry_pieces(Cut::is_vessel);
            let tolerance = LEVEL_TOLERANCE[usize::from(body.iter().any(|sheet| sheet.moving))];
            for (piece, headroom) in cut.dry_pieces(|_, _, _| true).into_iter().chain(vessels) {
                let rises = match rise {
                    0.0 => [f32::MIN, headroom],
                    0.0.. => [f32::MIN_POSITIVE, f32::MAX],
                    _ => [f32::MIN, -f32::MIN_POSITIVE],
                };
                for &corners in &piece.triangles {
                    let bounds = Aabb::from_points(corners.map(|corner| cut.at_rest(corner)));
                    let margin = vec3(BASIN_MARGIN, tolerance + 0.2 * bounds.size().y, BASIN_MARGIN);
                    boxes.push(Aabb::new(bounds.min - margin, bounds.max + margin));
                    triangles.push(DryTriangle { corners, rises });
                }
            }
        }
        Basins { triangles, tree: bvh_over(boxes.into_iter()) }
    }

    /// Groups sheets into bodies of water. Those that touch and are similar in size are tiles of one body; a sheet of
    /// another size was placed on purpose, and is a body of its own.
    fn bodies(&self) -> Vec<Vec<&Sheet>> {
        let tree = bvh_over(self.sheets.iter().map(|sheet| sheet.bounds));
        let (mut taken, mut bodies): (Vec<_>, _) = (self.sheets.iter().map(|sheet| sheet.floods).collect(), vec![]);
        for first in 0..self.sheets.len() {
            let (mut body, mut next) = (vec![], 0);
            body.extend((!std::mem::replace(&mut taken[first], true)).then_some(&self.sheets[first]));
            while let Some(&sheet) = body.get(next) {
                for index in tree.overlapping(sheet.bounds.grown(0.01)).map(|index| index as usize) {
                    let ratio = sheet.width() / self.sheets[index].width();
                    if (0.5..=2.0).contains(&ratio) && !std::mem::replace(&mut taken[index], true) {
                        body.push(&self.sheets[index]);
                    }
                }
                next += 1;
            }
            bodies.extend((!body.is_empty()).then_some(body));
        }
        bodies
    }

    /// The segments along which walls cross a body of water that is raised by `rise`, and those of shores.
    fn crossings(&self, body: &[&Sheet], rise: f32) -> (Vec<[Vec2; 2]>, Shores) {
        let (lift, mut walls, mut shores) = (Vec3::Y * (rise + OFF_LEVEL), vec![], Shores::default());
        for water in surface_of(body).iter().map(|triangle| triangle.map(|corner| corner + lift)) {
            let region = Aabb::from_points(water);
            for (solid, surface) in self.tree.overlapping(region).map(|index| &self.solids[index as usize]) {
                let (shore, shores_before) = (gentlest_wall(solid, *surface), shores.segments.len());
                for face @ [a, b, c] in solid.triangles_near(region) {
                    if (b - a).cross(c - a).normalize_or_zero().y < shore {
                        walls.extend(crossing(water, face));
                    } else if *surface == Surface::Solid {
                        shores.segments.extend(crossing(water, face));
                    }
                }
                shores.solids.extend((shores.segments.len() > shores_before).then(|| solid.bounds()));
            }
        }
        (join_straight_runs(walls), shores)
    }

    fn raycast(&self, from: Vec3, way: Vec3, reach: f32) -> Option<RayHit> {
        let limit = Cell::new(f64::from(reach));
        let solids = self.tree.along(from.as_dvec3(), way.as_dvec3(), &limit).map(|slot| self.tree.order()[slot]);
        let hits = solids.filter_map(|index| self.solids[index as usize].0.raycast(from, way, limit.get() as f32));
        hits.inspect(|hit| limit.set(hit.distance.into())).last()
    }
}

impl Sheet {
    fn width(&self) -> f32 {
        self.bounds.size().xz().length()
    }

    fn height_at(&self, point: Vec2) -> Option<f32> {
        let top = self.bounds.max.y + 1.0;
        Some(top - self.mesh.raycast(point.extend(top).xzy(), Vec3::NEG_Y, self.bounds.size().y + 2.0)?.distance)
    }
}

/// Where solids other than ground cross the water too gently to be walls, and the bounds of those solids.
#[derive(Default)]
struct Shores {
    segments: Vec<[Vec2; 2]>,
    solids: Vec<Aabb>,
}

fn surface_of(body: &[&Sheet]) -> Vec<[Vec3; 3]> {
    body.iter().flat_map(|sheet| sheet.mesh.triangles_near(sheet.bounds)).collect()
}

/// The greatest y that the normal of one of this solid's faces may have and still count as a wall.
fn gentlest_wall(solid: &PosedMesh, surface: Surface) -> f32 {
    let bounds = solid.bounds();
    let has_underside = || {
        let under = bounds.centre().with_y(bounds.min.y - 1.0);
        solid.raycast(under, Vec3::Y, bounds.size().y + 2.0).is_some_and(|hit| hit.front)
    };
    match surface {
        Surface::Solid if bounds.size().xz().max_element() < LONGEST_BOAT => 1.0,
        Surface::Solid if has_underside() => SHORE,
        _ => TERRAIN_SHORE,
    }
}

/// One body of water, raised by `rise` and cut into pieces by the walls that cross it.
struct Cut<'a> {
    shoreline: &'a Shoreline,
    body: &'a [&'a Sheet],
    bounds: Aabb,
    rise: f32,
    pieces: Vec<Piece>,
    /// The connected parts of the sheets before any wall is cut out. One mesh may have several.
    patches: Vec<Piece>,
}

/// A piece, with what upward rays found above it.
struct Surveyed<'a> {
    piece: &'a Piece,
    /// Its area that is not buried, in square metres.
    shown: f32,
    /// The distance to the lowest surface above it.
    headroom: f32,
    is_roofed: bool,
}

impl<'a> Cut<'a> {
    fn new(shoreline: &'a Shoreline, body: &'a [&'a Sheet], rise: f32, walls: &[[Vec2; 2]]) -> Self {
        let (surface, bounds) =
            (surface_of(body), body.iter().map(|sheet| sheet.bounds).fold(Aabb::EMPTY, Aabb::union));
        let [pieces, patches] = [walls, &[]].map(|cut| if walls.is_empty() { vec![] } else { pieces(&surface, cut) });
        Self { shoreline, body, bounds, rise, pieces, patches }
    }

    /// The cut that takes shores for walls too, since a long ship's bilge or a cellar's ramp slopes as a shore does.
    /// Only the walls near them are needed.
    fn at_shores(
        shoreline: &'a Shoreline,
        body: &'a [&'a Sheet],
        rise: f32,
        walls: &[[Vec2; 2]],
        shores: Shores,
    ) -> Self {
        let tree = bvh_over(
            shores.solids.into_iter().map(|solid| Aabb::new(solid.min.with_y(0.0), solid.max.with_y(0.0)).grown(REACH)),
        );
        let is_near = |wall: &[Vec2; 2]| {
            tree.overlapping(Aabb::from_points(wall.map(|end| end.extend(0.0).xzy()))).next().is_some()
        };
        let walls: Vec<_> = walls.iter().copied().filter(is_near).chain(join_straight_runs(shores.segments)).collect();
        Self::new(shoreline, body, rise, &walls)
    }

    fn at_rest(&self, point: Vec2) -> Vec3 {
        let sloping = self.body.iter().take(if self.bounds.size().y < 1e-3 { 0 } else { usize::MAX });
        let height = sloping.into_iter().find_map(|sheet| sheet.height_at(point));
        point.extend(height.unwrap_or(self.bounds.centre().y)).xzy()
    }

    fn on_surface(&self, point: Vec2) -> Vec3 {
        self.at_rest(point) + Vec3::Y * (self.rise + OFF_LEVEL)
    }

    /// The pieces that water cannot reach, each with its headroom. `may_be_dry` is given one, and the open water.
    fn dry_pieces(&self, may_be_dry: fn(&Self, &Surveyed<'_>, &Piece) -> bool) -> Vec<(&Piece, f32)> {
        let tree = bvh_over(self.patches.iter().map(Piece::bounds));
        let patch_of = |piece: &Piece| {
            let point = piece.inner_point();
            let near = tree.overlapping(Aabb::from_points([point.extend(0.0).xzy()]));
            near.filter(|&patch| self.patches[patch as usize].surrounds(point)).last()
        };
        let mut surveyed: Vec<_> = self.pieces.iter().map(|piece| (patch_of(piece), self.survey(piece))).collect();
        surveyed.sort_by_key(|(patch, _)| *patch);
        let mut dry = vec![];
        for patch in surveyed.chunk_by(|a, b| a.0 == b.0) {
            let pieces = patch.iter().map(|(_, piece)| piece);
            let Some(main) = pieces.clone().max_by(|a, b| a.shown.total_cmp(&b.shown)) else { continue };
            let others = pieces.filter(|other| !std::ptr::eq(*other, main) && may_be_dry(self, other, main.piece));
            dry.extend(others.filter(|other| self.is_cut_off(other, main)).map(|other| (other.piece, other.headroom)));
        }
        dry
    }

    fn survey<'b>(&self, piece: &'b Piece) -> Surveyed<'b> {
        let mut surveyed = Surveyed { piece, shown: 0.0, headroom: f32::MAX, is_roofed: true };
        for point in piece.samples(SAMPLES) {
            let roof = self.shoreline.raycast(self.on_surface(point), Vec3::Y, REACH);
            let is_shown = roof.is_none_or(|roof| roof.front && roof.distance > HEADROOM);
            surveyed.shown += if is_shown { piece.area / SAMPLES as f32 } else { 0.0 };
            surveyed.headroom = surveyed.headroom.min(roof.map_or(f32::MAX, |roof| roof.distance));
            surveyed.is_roofed &= roof.is_some();
        }
        surveyed
    }

    /// Whether a piece is the inside of a hull or a room, and not a lake or the water under a beach. Along most of its
    /// rim there is no land just over it, and it is either indoors, or parted by one skin from the open water `main`.
    fn is_vessel(&self, &Surveyed { piece, is_roofed, .. }: &Surveyed<'_>, main: &Piece) -> bool {
        /// Metres between the points tested across the rim.
        const STEP: f32 = 0.08;
        let meets = |from: Vec2, way: Vec3, reach| self.shoreline.raycast(self.on_surface(from), way, reach).is_some();
        let is_skin = |&(point, outward): &(Vec2, Vec2)| {
            let inside = point - outward * STEP;
            let is_indoors = || [0.35, 1.0].iter().all(|&slope| meets(inside, outward.extend(slope).xzy(), REACH));
            let mut outside =
                (1..=(WIDEST_HULL_SIDE / STEP) as u8).map(|step| point + outward * STEP * f32::from(step));
            !meets(inside, Vec3::Y, STEP)
                && (is_roofed && is_indoors()
                    || main.holds(point + outward * STEP) && outside.any(|place| !meets(place, Vec3::Y, REACH)))
        };
        2 * piece.rim(SAMPLES).filter(is_skin).count() > SAMPLES
    }

    fn is_cut_off(&self, &Surveyed { piece, is_roofed, .. }: &Surveyed<'_>, main: &Surveyed<'_>) -> bool {
        let fits = |basin: &Piece, rest: &Piece| {
            let (basin, rest) = (basin.bounds().grown(OVERHANG), rest.bounds());
            basin.contains(rest.min) && basin.contains(rest.max)
        };
        let is_lesser = if main.piece.surrounds(piece.inner_point()) {
            main.shown > piece.area && !fits(piece, main.piece)
        } else if piece.is_walled || is_roofed {
            // Two open basins on one sheet are two pools.
            main.shown > DWARFED * piece.area && (is_roofed || !main.piece.is_walled)
        } else {
            // Water may enter past the sheet's edge, unless this piece is only a corner jutting out of a round basin.
            main.piece.is_walled && main.shown > piece.area && fits(main.piece, piece)
        };
        is_lesser && !self.has_own_sheet(piece) && !self.leaks(piece, main.piece)
    }

    /// Whether a smaller sheet, or one that floods, lies in a piece at the same level.
    fn has_own_sheet(&self, piece: &Piece) -> bool {
        let point = self.at_rest(piece.inner_point());
        let others =
            self.shoreline.sheets.iter().filter(|sheet| sheet.floods || sheet.width() < self.body[0].width() / 2.0);
        let mut near = others.filter(|sheet| sheet.bounds.grown(LEVEL_TOLERANCE[0]).contains(point));
        near.any(|sheet| sheet.height_at(point.xz()).is_some())
    }

    /// Whether a path leads down from a piece, under its walls, and up into the open water `main`.
    fn leaks(&self, piece: &Piece, main: &Piece) -> bool {
        const STAND_OFF: f32 = 0.05;
        let comes_up = |from: Vec3, way: Vec3| {
            let free = self.shoreline.raycast(from, way, REACH).map_or(REACH, |hit| hit.distance - STAND_OFF);
            let end = from + way * free.max(0.0);
            self.shoreline.raycast(end, Vec3::Y, self.on_surface(end.xz()).y - end.y).is_none()
                && (piece.surrounds(main.inner_point()) || !piece.surrounds(end.xz()))
                && main.holds(end.xz())
        };
        let way = |number: usize| {
            let level = Vec2::from_angle(2.399_963 * number as f32);
            level.extend(-[0.3, 1.0, 2.5][number % 3]).xzy().normalize()
        };
        let mut starts = piece.samples(SAMPLES).map(|point| self.on_surface(point)).enumerate();
        starts.any(|(sample, from)| (0..3).any(|ray| comes_up(from, way(3 * sample + ray))))
    }
}

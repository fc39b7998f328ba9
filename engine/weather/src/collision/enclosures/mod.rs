//! The spaces that weather stays out of, but that no top-down map can describe: the hulls of moving vehicles, and the
//! basins that water cannot reach. They share one buffer of 16-byte entries, which `include/hulls.glsl` and
//! `collision/enclosures/dry.glsl` lay out.

mod assemblies;
mod basins;
mod waterline;

use std::ops::Range;
use std::thread::JoinHandle;

use glam::{Affine3A, DAffine3, DVec3, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3Swizzles, Vec4, uvec4};
use pluvia_assets::Aabb;
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::enclosures::{dry, hull};
use pluvia_shaders::collision::sources::{bvh, geometry};
use pluvia_shaders::frame::copy;
use pluvia_shaders::include::hulls::{PLUVIA_HULL_CELL, PLUVIA_HULL_CELLS, PLUVIA_HULL_ENTRIES, PLUVIA_HULL_GRID};

use assemblies::{Assemblies, Assembly};
use basins::{Basins, Shoreline};

use super::CoverVolumes;
use crate::collision::sources::{Placed, Placement, Ranges, grow};
use crate::frame::{PingPong, Result, StepContext, rows, sea_state};

/// The entries at the start of the buffer: the header, and the grid that finds the hulls over a point.
const FIXED_ENTRIES: usize = (PLUVIA_HULL_GRID + PLUVIA_HULL_CELLS * PLUVIA_HULL_CELLS / 4) as usize;
/// A hull is kept for this many steps after it stops, until the maps of still sources include its members.
const LINGER: u32 = 120;
/// Basins are searched for again when the waves' height has changed by about this ratio.
const SWELL_STEP: f32 = 1.25;

pub struct Enclosures {
    /// Only the compute queue reads it.
    buffer: Buffer<UVec4>,
    /// The main queue's copies of the buffer, kept up to date while there is water.
    copies: PingPong<Buffer<UVec4>>,
    ranges: Ranges,
    assemblies: Assemblies,
    /// The header and the grid. `table` has the hulls' descriptions and the grid's links, at `table_range`.
    header: Vec<UVec4>,
    table: Vec<UVec4>,
    table_range: Range<usize>,
    new_hulls: (Vec<hull::NewHull>, Buffer<hull::NewHull>),
    members: (Vec<u32>, Buffer<u32>),
    /// The basins, and the origin that their positions are measured from.
    basins: (Basins, DVec3),
    basin_range: Range<usize>,
    search: Option<JoinHandle<(Basins, DVec3)>>,
    /// The water revision and wave height of the latest search for basins. `None` if a solid has changed since.
    searched: Option<(u64, f32)>,
    has_water: bool,
    origin: DVec3,
    dry_boxes: Vec<Affine3A>,
    /// Steps since the buffer changed.
    unchanged: u32,
}

impl Enclosures {
    pub fn new(device: &Device) -> Result<Self> {
        let mut ranges = Ranges::default();
        ranges.take(FIXED_ENTRIES);
        Ok(Self {
            copies: PingPong::new(|| Buffer::new(device, "enclosures/copy", FIXED_ENTRIES))?,
            buffer: Buffer::new(device, "enclosures/entries", FIXED_ENTRIES)?,
            ranges,
            assemblies: Assemblies::default(),
            header: vec![],
            table: vec![],
            table_range: 0..0,
            new_hulls: (vec![], Buffer::new(device, "enclosures/new hulls", 0)?),
            members: (vec![], Buffer::new(device, "enclosures/members", 0)?),
            basins: Default::default(),
            basin_range: 0..0,
            search: None,
            searched: None,
            has_water: false,
            origin: DVec3::ZERO,
            dry_boxes: vec![],
            unchanged: 0,
        })
    }

    /// Updates hulls and basins, and uploads what has changed. Hulls are needed only with a cover map or water.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        context: &StepContext<'_>,
        placement: &Placement,
        cover_volumes: &CoverVolumes,
        has_cover: bool,
    ) -> Result<()> {
        self.origin = context.viewpoint.origin;
        self.copies.swap();
        let found = self.follow_basins(placement, context);
        self.new_hulls.0.clear();
        self.members.0.clear();
        if has_cover || self.has_water {
            // A baked cover map never gains the sources that come to rest, so their hulls must stay.
            let linger = if context.settings.cover.file.is_some() || self.search.is_some() { u32::MAX } else { LINGER };
            self.assemblies.update(placement, linger, |gone| self.ranges.give_back(gone.texels.clone()));
        } else {
            self.assemblies.all.drain(..).for_each(|gone| self.ranges.give_back(gone.texels));
        }
        let from_scene = DAffine3::from_translation(self.origin);
        self.dry_boxes.clear();
        let volumes = cover_volumes.keeping_water_out().filter(|_| self.has_water);
        self.dry_boxes.extend(volumes.map(|world_from_box| (world_from_box.inverse() * from_scene).as_affine3a()));
        let has_hulls = !self.assemblies.all.is_empty() || !self.dry_boxes.is_empty();
        if !(found || has_hulls || !self.table.is_empty() || placement.has_new_origin()) {
            self.unchanged = self.unchanged.saturating_add(1);
            return self.reserve_copy();
        }

        self.unchanged = 0;
        let basins = if found { self.lay_out_basins() } else { vec![] };
        self.lay_out_hulls(placement);
        grow(commands, &mut self.buffer, self.ranges.end())?;
        let runs = [(0, &self.header), (self.table_range.start, &self.table), (self.basin_range.start, &basins)];
        commands.scatter(&self.buffer, runs.into_iter().map(|(first, entries)| (first, &entries[..])));
        commands.mirror(&mut self.new_hulls.1, &self.new_hulls.0, 0)?;
        commands.mirror(&mut self.members.1, &self.members.0, 0)?;
        self.reserve_copy()
    }

    fn reserve_copy(&mut self) -> Result<()> {
        if self.has_water && self.has_changed() {
            self.copies.current_mut().reserve(self.ranges.end())?;
        }
        Ok(())
    }

    /// Records the passes that trace the new hulls' maps, and that copy the buffer for the main queue.
    pub fn draw(&self, commands: &mut Commands<'_>, geometry: geometry::Resources<'_>, bvh: bvh::Resources<'_>) {
        let ((new, hulls), (_, members)) = (&self.new_hulls, &self.members);
        let most = new.iter().map(|hull| texel_count(hull.size.truncate())).max().unwrap_or(0);
        let pass = commands.pass(hull::Bindings { hulls, members, enclosures: &self.buffer, geometry, bvh });
        pass.dispatch([most, new.len() as u32, 1]);
        if self.has_water && self.has_changed() {
            self.publish(commands, self.copies.current(), 0);
        }
    }

    pub(super) fn dry(&self) -> dry::Resources<'_> {
        dry::Resources { enclosures: &self.buffer }
    }

    pub fn dry_for_drawing(&self) -> dry::Resources<'_> {
        dry::Resources { enclosures: self.copies.current() }
    }

    pub fn len(&self) -> usize {
        self.ranges.end()
    }

    pub fn has_hulls(&self) -> bool {
        !self.assemblies.all.is_empty()
    }

    /// Whether the buffer changed in this step or the last, so that one half of a double-buffered copy may be stale.
    pub fn has_changed(&self) -> bool {
        self.unchanged < 2
    }

    /// Copies the buffer into `copy`, starting at that buffer's entry `first`.
    pub fn publish(&self, commands: &mut Commands<'_>, copy: &Buffer<UVec4>, first: u32) {
        let (pass, count) = (
            commands.pass(copy::Bindings { source: &self.buffer, copy }).named("collision/enclosures/copy"),
            self.len() as u32,
        );
        pass.constants(copy::Constants { first, count }).dispatch([count, 1, 1]);
    }

    /// Whether a cover volume keeps water from a point.
    pub fn is_in_dry_box(&self, point: Vec3) -> bool {
        self.dry_boxes.iter().any(|box_from_scene| box_from_scene.transform_point3(point).abs().max_element() <= 0.5)
    }

    /// The shaders' `is_kept_dry` on the CPU, for a point of `sheet` at rest. Ray casts replace the hulls' maps.
    pub fn keep_dry(&self, placement: &Placement, sheet: &Placed, point: Vec3) -> bool {
        let is_aboard = |assembly: &Assembly| {
            let scene_from_texels = assembly.scene_from_texels(placement).as_affine3a();
            let bounds = Aabb::new(Vec3::ZERO, assembly.size.as_vec3()).transformed(scene_from_texels);
            let meets = |way: Vec3| {
                let mut members = assembly.members(placement).filter_map(Placed::posed);
                members.any(|member| member.raycast(point, way, bounds.size().length()).is_some())
            };
            bounds.contains(point)
                && sheet.presence.bounds.min.y <= highest_kept_out(assembly, bounds, placement)
                && [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(meets)
        };
        self.is_in_dry_box(point)
            || self.basins.0.hold(point + (self.origin - self.basins.1).as_vec3())
            || self.assemblies.all.iter().any(is_aboard)
    }

    /// Starts a search when the water or a still solid in it has changed. Returns whether the basins changed.
    fn follow_basins(&mut self, placement: &Placement, context: &StepContext<'_>) -> bool {
        let had_water = std::mem::replace(&mut self.has_water, placement.water().next().is_some());
        if !self.has_water {
            (self.search, self.searched, self.basins) = Default::default();
            return had_water;
        }
        let swell = SWELL_STEP.powf(sea_state::highest(context.settings).log(SWELL_STEP).ceil());
        let states = placement.changes().iter().flat_map(|change| [change.before, change.after]).flatten();
        let mut still = states.filter(|state| !state.moving);
        if still.any(|state| placement.water().any(|sheet| sheet.presence.bounds.grown(swell).overlaps(state.bounds))) {
            self.searched = None;
        }

        let waits = context.waits || !had_water;
        let done = self.search.take_if(|search| waits || search.is_finished());
        let mut found = done.and_then(|search| search.join().ok());
        let wanted = (placement.water_revision(), swell);
        if self.search.is_none() && self.searched.replace(wanted) != Some(wanted) {
            let (shoreline, origin) = (Shoreline::of(placement, swell), self.origin);
            let search = move || (shoreline.basins(), origin);
            if waits {
                found = Some(search());
            } else {
                self.search = std::thread::Builder::new().name("pluvia basins".into()).spawn(search).ok();
                self.searched = self.searched.filter(|_| self.search.is_some());
            }
        }
        found.map(|found| self.basins = found).is_some()
    }

    /// Allocates a range for the basins' BVH and triangles, and returns the entries to upload there.
    fn lay_out_basins(&mut self) -> Vec<UVec4> {
        let Basins { triangles, tree } = &self.basins.0;
        self.ranges.give_back(std::mem::take(&mut self.basin_range));
        if triangles.is_empty() {
            return vec![];
        }
        self.basin_range = self.ranges.take(2 * (tree.nodes().len() + triangles.len()));
        let (first, first_triangle) =
            (self.basin_range.start as u32, (self.basin_range.end - 2 * triangles.len()) as u32);
        let nodes = (1..).zip(tree.nodes()).flat_map(|(next, node)| {
            let triangle = if node.skip == next { first_triangle + 2 * tree.order()[node.first as usize] } else { 0 };
            [
                bits(node.bounds.min.extend(0.0)).with_w(first + 2 * node.skip),
                bits(node.bounds.max.extend(0.0)).with_w(triangle),
            ]
        });
        let corners = triangles.iter().flat_map(|triangle| {
            let [a, b, c] = triangle.corners;
            [bits((a, b).into()), bits((c, Vec2::from(triangle.rises)).into())]
        });
        nodes.chain(corners).collect()
    }

    /// Builds the header, the grid and the table, and allocates each new hull's texels.
    fn lay_out_hulls(&mut self, placement: &Placement) {
        self.ranges.give_back(std::mem::take(&mut self.table_range));
        self.table.clear();
        self.header.clear();
        self.header.resize(FIXED_ENTRIES, UVec4::ZERO);
        for assembly in &mut self.assemblies.all {
            let scene_from_texels = assembly.scene_from_texels(placement);
            let texels_from_scene = scene_from_texels.inverse().as_affine3a();
            if assembly.texels.is_empty() {
                assembly.texels = self.ranges.take(texel_count(assembly.size).div_ceil(2) as usize);
                let first = self.members.0.len() as u32;
                self.members.0.extend(assembly.members(placement).map(|member| member.id.index() as u32));
                self.new_hulls.0.push(hull::NewHull {
                    scene_from_texels: rows(scene_from_texels.as_affine3a()),
                    texels_from_scene: rows(texels_from_scene),
                    size: assembly.size.extend(assembly.texels.start as u32),
                    members: UVec2::new(first, self.members.0.len() as u32),
                    ..Default::default()
                });
            }
            let bounds = Aabb::new(Vec3::ZERO, assembly.size.as_vec3()).transformed(scene_from_texels.as_affine3a());
            let highest = if self.has_water { highest_kept_out(assembly, bounds, placement) } else { f32::MIN };
            self.header[0].x += u32::from(highest > f32::MIN);
            self.table.extend(entries(texels_from_scene, assembly.size.extend(assembly.texels.start as u32), highest));
        }
        for &box_from_scene in &self.dry_boxes {
            self.header[0].x += 1;
            self.table.extend(entries(
                Affine3A::from_translation(Vec3::splat(0.5)) * box_from_scene,
                uvec4(1, 1, 1, 0),
                f32::MAX,
            ));
        }
        let (first, nodes) = (self.basin_range.start as u32, 2 * self.basins.0.tree.nodes().len() as u32);
        (self.header[0].y, self.header[0].z) = (first, first + nodes);
        self.header[1] = bits((self.origin - self.basins.1).as_vec3().extend(0.0));
        self.link_hulls();
    }

    /// Links each hull of the table into the list of every grid cell that it overlaps.
    fn link_hulls(&mut self) {
        let (hulls, side) = (self.table.len() / PLUVIA_HULL_ENTRIES as usize, PLUVIA_HULL_CELLS as usize);
        let cells = |table: &[UVec4], hull: usize| {
            let entries = &table[hull * PLUVIA_HULL_ENTRIES as usize..];
            let [x, y, z] = [0, 1, 2].map(|row| bytemuck::cast(entries[row]));
            let texels_from_scene = Affine3A::from_mat4(glam::Mat4::from_cols(x, y, z, Vec4::W).transpose());
            let bounds =
                Aabb::new(Vec3::ZERO, entries[3].truncate().as_vec3()).transformed(texels_from_scene.inverse());
            let [low, high] = [bounds.min, bounds.max].map(|corner| corner.xz() / PLUVIA_HULL_CELL);
            overlapped_cells(low.y, high.y).flat_map(move |(z, z_slices)| {
                overlapped_cells(low.x, high.x).map(move |(x, x_slices)| (z * side + x, x_slices, z_slices))
            })
        };
        let links: usize = (0..hulls).map(|hull| cells(&self.table, hull).count()).sum();
        if hulls > 0 {
            self.table_range = self.ranges.take(self.table.len() + links);
        }
        let first = self.table_range.start as u32;
        for hull in 0..hulls {
            for (cell, x_slices, z_slices) in cells(&self.table, hull) {
                let head = &mut self.header[PLUVIA_HULL_GRID as usize + cell / 4][cell % 4];
                let next = std::mem::replace(head, first + self.table.len() as u32);
                self.table.push(uvec4(first + hull as u32 * PLUVIA_HULL_ENTRIES, next, x_slices, z_slices));
            }
        }
    }
}

/// Along one axis of the hulls' grid, the cells that a range overlaps, each with a bit for the 32nds of it that the
/// range does. The range is in cells.
fn overlapped_cells(low: f32, high: f32) -> impl Iterator<Item = (usize, u32)> {
    /// Covers the shaders' rounding.
    const MARGIN: f32 = 1e-3;
    let [first, last] = [low - MARGIN, high + MARGIN].map(|end| (end * 32.0).floor() as i64);
    let side = i64::from(PLUVIA_HULL_CELLS);
    let wraps = (last >> 5) - (first >> 5) >= side;
    (first >> 5..=last >> 5).take(side as usize).map(move |cell| {
        let [from, to] = [first, last].map(|slice| (slice - 32 * cell).clamp(0, 31));
        (cell.rem_euclid(side) as usize, if wraps { !0 } else { !0 << from & !0u32 >> (31 - to) })
    })
}

/// The height of the highest water that a hull keeps out. It keeps out the water around it, but not a pool that it
/// carries, nor water that floods.
fn highest_kept_out(assembly: &Assembly, bounds: Aabb, placement: &Placement) -> f32 {
    const UNDER: f32 = 0.05;
    let is_let_in = |sheet: &&Placed| {
        let own = sheet.presence.bounds;
        sheet.floods() || bounds.contains(own.min) && bounds.contains(own.max)
    };
    let sheets =
        || placement.water().filter(|sheet| sheet.presence.bounds.grown(1.0 + bounds.size().y).overlaps(bounds));
    if sheets().next().is_none() || !assembly.members(placement).all(Placed::keeps_water_out) {
        return f32::MIN;
    }
    sheets().filter(is_let_in).map(|sheet| sheet.presence.bounds.min.y - UNDER).fold(f32::MAX, f32::min)
}

fn entries(texels_from_scene: Affine3A, size: UVec4, highest: f32) -> [UVec4; PLUVIA_HULL_ENTRIES as usize] {
    let [x, y, z] = rows(texels_from_scene);
    [bits(x), bits(y), bits(z), size, bits(Vec3::from([x, y, z].map(|row| row.truncate().length())).extend(highest))]
}

fn texel_count(size: UVec3) -> u32 {
    size.dot(size.yzx())
}

fn bits(values: Vec4) -> UVec4 {
    bytemuck::cast(values)
}

//! Detects backdrops: sky domes and boxes round a level, which would otherwise keep all rain off it.
//!
//! A sky and a hall can have the same shape, so a convex shell over other geometry is only a candidate. It is scored by
//! its name, material, size and facing. Several signs must agree, because rain indoors is the worse mistake.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec3, Vec3Swizzles};

use crate::geometry::Triangle;
use crate::{Aabb, Material, Node, Role, Scene};

/// The prefix of each of [`Scene::warnings`] that is about a backdrop.
pub const BACKDROP_NOTICE: &str = "a backdrop";

/// Metres that a sky spans at least, along x and z and above the level's floor.
const MIN_SIZE: f32 = 5.0;
/// Only this many of the highest wide pieces are candidates: enough for a sky with layers of stars and clouds.
const CANDIDATES: usize = 8;
/// Metres. In a shell lower than this, a wide gap between the walls and the contents is no sign of a sky.
const ROOM_HEIGHT: f32 = 10.0;
/// Metres of height that few roofs reach, and then that no roof reaches.
const TALL: f32 = 50.0;
const VAST: f32 = 200.0;
/// An object this many metres or less above a floor counts as standing on it.
const FOOTING: f32 = 2.0;
/// The score at which a candidate is a backdrop.
const BACKDROP_SCORE: i32 = 3;
const SKY_WORDS: [&str; 10] =
    ["sky", "skies", "skybox", "skydome", "skysphere", "skycube", "backdrop", "background", "hdri", "panorama"];

impl Scene {
    /// Gives each backdrop its role, unless a mark says otherwise, and adds a warning that names it.
    pub fn find_backdrops(&mut self) {
        self.warnings.retain(|warning| !warning.starts_with(BACKDROP_NOTICE));
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for (mut pieces, is_sure) in BackdropSearch::new(self).backdrops() {
            pieces.retain(|piece| !self.is_decided_by_marks(&self.nodes[piece.node]));
            if let Some(piece) = pieces.iter().find(|piece| self.nodes[piece.node].marks.blocks()) {
                let (kind, effect) = match is_sure {
                    true => ("", "lets rain through; if it is a building, mark it role = \"solid\""),
                    false => (" or a hall", "keeps rain off the whole scene; mark it role = \"backdrop\" or \"solid\""),
                };
                self.warnings.push(format!("{BACKDROP_NOTICE}{kind}, {:?}, {effect}", self.nodes[piece.node].name));
            }
            for piece in pieces.into_iter().filter(|_| is_sure) {
                found.entry(piece.node).or_default().insert(piece.primitive);
            }
        }
        for (node, primitives) in found {
            let node = self.split_node(node, &primitives);
            self.nodes[node].marks.role = Some(Role::Backdrop);
        }
    }

    /// Whether marks already decide how a node is treated.
    fn is_decided_by_marks(&self, node: &Node) -> bool {
        let is_source = node.source.is_some() && node.source == node.branch;
        node.marks.role.is_some() || node.marks.blocks_rain == Some(true) || node.marks.is_hidden() || is_source
    }

    /// Splits some primitives off into a node of their own, and returns that. Exporters may join a sky to its level.
    fn split_node(&mut self, index: usize, primitives: &BTreeSet<usize>) -> usize {
        let mut model = self.nodes[index].model;
        if primitives.len() == self.models[model].primitives.len() {
            return index;
        }
        if self.nodes.iter().filter(|node| node.model == model).count() > 1 {
            self.models.push(self.models[model].clone());
            model = self.models.len() - 1;
            self.nodes[index].model = model;
        }
        let all = std::mem::take(&mut self.models[model].primitives);
        self.models.push(self.models[model].clone());
        let apart = self.models.len() - 1;
        for (number, primitive) in all.into_iter().enumerate() {
            self.models[if primitives.contains(&number) { apart } else { model }].primitives.push(primitive);
        }
        self.nodes.reserve_exact(1);
        self.nodes.push(Node { model: apart, ..self.nodes[index].clone() });
        self.nodes.len() - 1
    }

    /// A box round all but the backdrops, in world space.
    pub fn level_bounds(&self) -> Aabb {
        let search = BackdropSearch::new(self);
        let level = search.pieces().filter(|piece| !self.nodes[piece.node].marks.is_backdrop());
        let (Aabb { min, max }, origin) = (bounds_of(level), search.origin.as_vec3());
        Aabb::new(min + origin, max + origin)
    }
}

/// One primitive of one node.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    node: usize,
    primitive: usize,
    bounds: Aabb,
}

impl Piece {
    fn width(&self) -> f32 {
        self.bounds.size().xz().max_element()
    }
}

fn bounds_of(pieces: impl Iterator<Item = Piece>) -> Aabb {
    pieces.fold(Aabb::EMPTY, |bounds, piece| bounds.union(piece.bounds))
}

/// Pieces that together form one convex surface with a top.
struct Shell {
    pieces: Vec<Piece>,
    bounds: Aabb,
    faces_inwards: bool,
    has_floor: bool,
}

struct BackdropSearch<'a> {
    scene: &'a Scene,
    /// Boxes are single precision, so they are measured from somewhere in the scene.
    origin: DVec3,
    /// The bounds of each primitive of each model.
    boxes: Vec<Vec<Aabb>>,
}

impl<'a> BackdropSearch<'a> {
    fn new(scene: &'a Scene) -> Self {
        let of_primitive = |primitive: &crate::Primitive| {
            let used = primitive.indices.as_flattened().iter();
            Aabb::from_points(used.filter_map(|&vertex| primitive.positions.get(vertex as usize).copied()))
        };
        let boxes = scene.models.iter().map(|model| model.primitives.iter().map(of_primitive).collect()).collect();
        Self { scene, origin: scene.nodes.first().map_or(DVec3::ZERO, |node| node.world_from_model.translation), boxes }
    }

    fn place(&self, node: usize) -> DAffine3 {
        let place = self.scene.nodes[node].world_from_model;
        DAffine3 { translation: place.translation - self.origin, ..place }
    }

    fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.scene.nodes.iter().enumerate().flat_map(move |(node, placed)| {
            let (boxes, place) = (self.boxes.get(placed.model).into_iter().flatten(), self.place(node).as_affine3a());
            let boxes = boxes.enumerate().filter(|(_, bounds)| !bounds.is_empty());
            boxes.map(move |(primitive, bounds)| Piece { node, primitive, bounds: bounds.transformed(place) })
        })
    }

    /// The pieces of each backdrop, and whether it surely is one.
    fn backdrops(&self) -> Vec<(Vec<Piece>, bool)> {
        let mut highest = Vec::<Piece>::new();
        for piece in self.pieces().filter(|piece| piece.bounds.size().xz().min_element() >= MIN_SIZE) {
            highest.insert(highest.partition_point(|other| other.bounds.max.y >= piece.bounds.max.y), piece);
            highest.truncate(CANDIDATES);
        }
        let mut shells = Vec::<Shell>::new();
        for top in highest {
            if !shells.iter().any(|shell| shell.pieces.contains(&top)) {
                shells.extend(self.shell_of(top));
            }
        }
        // From the inside out, so that one layer of a sky is not taken for the level of the next.
        let mut found = Vec::<(Vec<Piece>, bool)>::new();
        while let Some(shell) = shells.pop() {
            let skies = found.iter().filter(|(_, is_sure)| *is_sure).flat_map(|(pieces, _)| pieces);
            let apart = shells.iter().chain([&shell]).flat_map(|shell| &shell.pieces).chain(skies);
            let apart: BTreeSet<_> = apart.map(|piece| (piece.node, piece.primitive)).collect();
            let is_level = |piece: &Piece| {
                !apart.contains(&(piece.node, piece.primitive)) && !self.scene.nodes[piece.node].marks.is_backdrop()
            };
            found.extend(self.classify(&shell, self.pieces().filter(is_level)).map(|is_sure| (shell.pieces, is_sure)));
        }
        found
    }

    /// The shell that `top` is part of. A sky may be six panels or two halves, so similar pieces are tried with it.
    fn shell_of(&self, top: Piece) -> Option<Shell> {
        /// Anything with more pieces is a building.
        const MOST_PIECES: usize = 64;
        let (around, looks) = (top.bounds.grown(0.02 * top.width()), (self.is_self_lit(top), self.is_named_sky(top)));
        let is_like = |piece: &Piece| {
            let is_within = piece.bounds.min.xz().cmpge(around.min.xz()).all()
                && piece.bounds.max.xz().cmple(around.max.xz()).all();
            (piece.node == top.node || (is_within && piece.width() >= 0.45 * top.width()))
                && *piece != top
                && (self.is_self_lit(*piece), self.is_named_sky(*piece)) == looks
        };
        let mut like: Vec<_> = self.pieces().filter(is_like).take(MOST_PIECES).collect();
        // What something stands on is ground, and no part of a sky.
        let lowest = bounds_of(self.pieces().filter(|piece| *piece != top && !like.contains(piece))).min.y;
        like.retain(|piece| piece.bounds.size().y > 0.01 * piece.width() || lowest > piece.bounds.max.y + FOOTING);
        let own = like.iter().copied().filter(|piece| piece.node == top.node).collect();
        [like, own, Vec::new()].into_iter().find_map(|others| self.shell([vec![top], others].concat()))
    }

    fn shell(&self, pieces: Vec<Piece>) -> Option<Shell> {
        /// Convexity is tested against the corners of about this many triangles.
        const CONVEXITY_SAMPLES: usize = 32;
        let triangles = || pieces.iter().flat_map(|&piece| self.triangles(piece));
        // Measured from the triangles, since a rotated piece's box is loose.
        let bounds = Aabb::from_points(triangles().flat_map(|triangle| triangle.0).map(|corner| corner.as_vec3()));
        let size = bounds.size().as_dvec3();
        let count: usize = pieces.iter().map(|&piece| self.primitive(piece).indices.len()).sum();
        let corners: Vec<_> =
            triangles().step_by(count / CONVEXITY_SAMPLES + 1).flat_map(|triangle| triangle.0).collect();
        let slack = 0.002 * size.max_element();
        let (mut all, mut inward, mut ceiling, mut floor) = (0.0, 0.0, 0.0, 0.0);
        for triangle in triangles() {
            let (vector, [corner, ..]) = (triangle.area_vector(), triangle.0);
            let (normal, area) = vector.normalize_and_length();
            // A sliver's plane is mostly rounding.
            if area < 1e-3 * slack * slack {
                continue;
            }
            let has_any = |side: f64| corners.iter().any(|&other| side * normal.dot(other - corner) > slack);
            let (in_front, behind) = (has_any(1.0), has_any(-1.0));
            if in_front && behind {
                return None;
            }
            let is_low = triangle.extremes().1.y < f64::from(bounds.min.y) + 0.02 * size.y;
            (all, inward) = (all + area, inward + if in_front { area } else { 0.0 });
            ceiling += if in_front { -vector.y } else { vector.y }.max(0.0);
            floor += if is_low { vector.y.abs() } else { 0.0 };
        }
        // A box that is rotated by 45° covers only half of its bounds.
        let [is_covered, has_floor] = [ceiling, floor].map(|area| area > 0.45 * size.x * size.z);
        let is_shell = is_covered && size.y >= MIN_SIZE.into();
        is_shell.then_some(Shell { pieces, bounds, faces_inwards: inward > 0.9 * all, has_floor })
    }

    /// Whether a shell is surely a backdrop, or only may be; `None` if it is a building.
    fn classify(&self, shell: &Shell, others: impl Iterator<Item = Piece>) -> Option<bool> {
        // `within` and `lit` are majority votes: each piece adds 1 or -1.
        let (mut level, mut within, mut lit) = (Aabb::EMPTY, 0i64, 0i64);
        for piece in others {
            let is_within = shell.bounds.contains(piece.bounds.centre().with_y(shell.bounds.max.y))
                && piece.bounds.min.y < shell.bounds.max.y;
            level = if is_within { level.union(piece.bounds) } else { level };
            within += if is_within { 1 } else { -1 };
            lit += if self.is_self_lit(piece) { -1 } else { 1 };
        }
        let (height, depth) = (shell.bounds.max.y - level.min.y, level.min.y - shell.bounds.min.y);
        // A shell that ends well above the level is a canopy.
        if level.is_empty() || height < MIN_SIZE || depth < -0.5 * height {
            return None;
        }
        // A hall's walls meet its floor, and no hall goes far beneath that.
        let is_stood_on = shell.has_floor && depth < FOOTING.max(0.05 * height);
        let is_narrow = (1.5 * level.size().xz()).cmple(shell.bounds.size().xz()).all();
        let stands_clear = height >= ROOM_HEIGHT && is_narrow && !is_stood_on;
        let (is_named, is_self_lit) = (self.is_named_sky(shell.pieces[0]), self.is_self_lit(shell.pieces[0]));
        let signs = [
            (is_named, 2),
            // Some levels are unlit throughout.
            (is_self_lit, if lit > 0 { 2 } else { 1 }),
            (stands_clear, 1),
            (height >= ROOM_HEIGHT && depth >= 0.5 * height, 1),
            (height >= TALL, 1),
            (height >= VAST, 1),
            (!shell.faces_inwards, if is_self_lit { -1 } else { -2 }),
            (within < 0, -2),
        ];
        let score: i32 = signs.iter().filter(|(shows, _)| *shows).map(|(_, score)| score).sum();
        let is_doubtful =
            score == BACKDROP_SCORE - 1 && stands_clear && (shell.faces_inwards || is_named || is_self_lit);
        (score >= BACKDROP_SCORE || is_doubtful).then_some(score >= BACKDROP_SCORE)
    }

    fn primitive(&self, piece: Piece) -> &'a crate::Primitive {
        &self.scene.models[self.scene.nodes[piece.node].model].primitives[piece.primitive]
    }

    /// A piece's triangles, each anticlockwise from its front, even under a mirroring transform.
    fn triangles(&self, piece: Piece) -> impl Iterator<Item = Triangle> {
        let (primitive, place) = (self.primitive(piece), self.place(piece.node));
        let is_mirrored = place.matrix3.determinant() < 0.0;
        primitive.indices.iter().map(move |&[a, b, c]| {
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            Triangle(corners.map(|vertex| place.transform_point3(primitive.positions[vertex as usize].into())))
        })
    }

    fn material(&self, piece: Piece) -> Option<&'a Material> {
        self.scene.materials.get(self.primitive(piece).material)
    }

    fn is_self_lit(&self, piece: Piece) -> bool {
        self.material(piece).is_some_and(|material| {
            let glow = (material.emissive + material.lost_emission).max_element();
            material.unlit || glow > 0.5 * material.base_colour.truncate().max_element()
        })
    }

    /// Whether the name of its node, model or material has a word for sky in it.
    fn is_named_sky(&self, piece: Piece) -> bool {
        let node = &self.scene.nodes[piece.node];
        let names = [&node.name, &self.scene.models[node.model].name].into_iter();
        names.chain(self.material(piece).map(|material| &material.name)).any(|name| names_sky(name))
    }
}

/// Whether a name has one of [`SKY_WORDS`] as a whole word: `SM_NightSky01` does, and `Skylight` does not.
fn names_sky(name: &str) -> bool {
    let is_one_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut words = name.as_bytes().chunk_by(is_one_word);
    words.any(|word| SKY_WORDS.iter().any(|sky| word.eq_ignore_ascii_case(sky.as_bytes())))
}

//! Keeps a source for each visible mesh. Only entities that have changed are looked at.

mod changes;
pub(crate) mod finish;
mod geometry;
mod pose;
mod scenery;
mod shapes;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use pluvia::Source;
use pluvia::assets::{Marks, Role, Surface};
use pluvia::glam::DAffine3;

use crate::convert::{affine_in, point_in};
use crate::link::{self, WeatherEdits, WeatherStatus, WeatherSystems};
use crate::marks::{self, Dry, Marked};
use crate::viewers::{self, Cameras};
use changes::Changes;
use finish::{CutOut, Finish, Solidity};
use pose::Poses;
use scenery::{Backdrop, Evidence};
use shapes::{Shape, Shapes, Variant};

/// A new mesh within this many metres of a camera is built in the frame in which it appears, so that it never leaks.
/// One that is farther than rain falls is built in the background.
const NEAR: f64 = 100.0;

/// On a proxy, with the layers that it had.
#[derive(Component)]
struct Undrawn(Option<RenderLayers>);

/// What was last sent for an entity.
struct Sent {
    mesh: AssetId<Mesh>,
    marks: Marks,
    shape: Shape,
    backdrop: Backdrop,
    /// The cut-out that its material had when it was last looked at.
    cut_out: Option<CutOut>,
}

#[derive(Resource, Default)]
struct Sources {
    sent: EntityHashMap<Sent>,
    deforming: EntityHashSet,
}

pub(crate) fn add_to(app: &mut App) {
    let systems = (
        shapes::follow_assets.run_if(link::is_available),
        changes::find,
        // With no weather, this still hides the proxies.
        update,
        follow_motion.run_if(link::is_available),
    );
    changes::observe(app);
    app.init_resource::<Sources>()
        .init_resource::<Shapes>()
        .add_observer(marks::read_extras)
        .add_systems(PostUpdate, systems.chain().after(viewers::choose).in_set(WeatherSystems));
}

#[derive(QueryData)]
struct MeshEntity {
    mesh: &'static Mesh3d,
    name: NameOrEntity,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    material: Option<&'static MeshMaterial3d<StandardMaterial>>,
    finish: Option<&'static Finish>,
    is_rigged: (Has<SkinnedMesh>, Has<MeshMorphWeights>),
    casts_no_shadow: Has<NotShadowCaster>,
    is_dry: Has<Dry>,
    undrawn: Option<&'static Undrawn>,
}

/// What an entity needs, once its shape is built.
struct Plan {
    entity: Entity,
    marks: Marks,
    place: DAffine3,
    variant: Option<Variant>,
    is_urgent: bool,
    /// Whether to leave it as it is, and look again in the next frame.
    waits: bool,
}

#[derive(SystemParam)]
struct SceneData<'w, 's> {
    entities: Query<'w, 's, MeshEntity>,
    marked: Query<'w, 's, Marked>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
    images: Res<'w, Assets<Image>>,
    cameras: Res<'w, Cameras>,
    status: Res<'w, WeatherStatus>,
}

/// Adds, replaces and removes the sources of the dirty entities. All builds start before any is waited for.
fn update(
    (mut sources, mut shapes, mut edits): (ResMut<Sources>, ResMut<Shapes>, ResMut<WeatherEdits>),
    (mut changes, scene, poses): (ResMut<Changes>, SceneData, Poses),
    mut commands: Commands,
) {
    if changes.has_restarted {
        sources.sent.values_mut().for_each(|sent| sent.shape = Shape::Nothing);
        sources.deforming.clear();
    }
    // In a fixed order, so that a run can be repeated.
    let mut dirty = Vec::from_iter(std::mem::take(&mut changes.dirty));
    dirty.sort_unstable();
    let mut plans = vec![];
    for entity in dirty {
        match scene.entities.get(entity) {
            Ok(it) => {
                let marks = marks::marks_of(entity, &scene.marked);
                plans.push(sources.plan(entity, &it, marks, &scene, &mut shapes));
                set_looks(commands.entity(entity), &it, marks, sources.sent[&entity].backdrop.is_one);
            }
            Err(_) => {
                let Some(Sent { mesh, .. }) = sources.sent.remove(&entity) else { continue };
                sources.deforming.remove(&entity);
                shapes.remove_user(mesh, entity);
                edits.send(move |simulation| simulation.set_source(entity, None, None));
            }
        }
    }
    changes.dirty.extend(plans.extract_if(.., |plan| plan.waits).map(|plan| plan.entity));
    plans.into_iter().for_each(|plan| sources.carry_out(plan, &mut shapes, &poses, &mut edits));
}

impl Sources {
    fn plan(
        &mut self,
        entity: Entity,
        it: &MeshEntityItem,
        marks: Marks,
        scene: &SceneData,
        shapes: &mut Shapes,
    ) -> Plan {
        let (mesh, place) = (it.mesh.id(), affine_in(it.transform.affine()));
        let (backdrop, cut_out) = default();
        let sent = self.sent.entry(entity).or_insert(Sent { mesh, marks, shape: Shape::Nothing, backdrop, cut_out });
        let had_cut_out = sent.cut_out.take().filter(|_| sent.mesh == mesh && sent.shape != Shape::Nothing);
        if sent.mesh != mesh {
            shapes.remove_user(std::mem::replace(&mut sent.mesh, mesh), entity);
        }
        let mut plan = Plan { entity, marks, place, variant: None, is_urgent: true, waits: false };
        let standard = it.material.and_then(|material| scene.materials.get(material));
        let finish = standard.map(|it| Finish::new(it.alpha_mode, it)).or(it.finish.copied());
        let solidity = finish.map_or(Solidity::Blocks, |finish| finish.solidity(marks));
        let own_layers = it.undrawn.map_or(it.layers, |undrawn| undrawn.0.as_ref());
        let is_there = it.visibility.get() && own_layers.unwrap_or_default().intersects(&scene.cameras.layers);
        let has_weather = !matches!(*scene.status, WeatherStatus::Unavailable(_));
        if !is_there || !has_weather || !marks.blocks() || solidity == Solidity::Passes {
            return plan;
        }
        let entry = shapes.add_user(mesh, entity, &scene.meshes);
        let Some(geometry) = &entry.geometry else { return plan };

        let eyes = || scene.cameras.chosen.iter().map(|camera| point_in(camera.focus));
        if marks.role.is_some() || marks.blocks_rain.is_some() || marks.is_hidden() {
            sent.backdrop = default();
        } else {
            let is_self_lit = it.casts_no_shadow || finish.is_some_and(|finish| finish.is_self_lit);
            let evidence = Evidence { is_self_lit, has_own_shader: it.material.is_none() };
            sent.backdrop.judge(geometry, (&it.name, place), evidence, eyes().next().unwrap_or(place.translation));
        }
        if sent.backdrop.is_one {
            return plan;
        }

        // While a material fades or scrolls, its mesh keeps the holes that it had.
        sent.cut_out = if let Solidity::CutOut(cut_out) = solidity { Some(cut_out) } else { None };
        plan.waits = had_cut_out.zip(sent.cut_out).is_some_and(|(old, new)| old != new);
        if plan.waits {
            return plan;
        }
        let is_rigged = it.is_rigged.0 && !geometry.primitive.influences.is_empty() || it.is_rigged.1;
        let deforms = (is_rigged || entry.is_restless) && marks.role != Some(Role::Water);
        let (variant, bounds) =
            (Variant { cut_out: sent.cut_out, deforms }, geometry.bounds.transformed(place.as_affine3a()));
        let is_far = |eye: pluvia::glam::DVec3| eye.distance(eye.max(bounds.min.into()).min(bounds.max.into())) > NEAR;
        plan.is_urgent = is_rigged || scene.cameras.chosen.is_empty() || !eyes().all(is_far);
        plan.variant = Some(variant);
        shapes.request(mesh, variant, plan.is_urgent, &scene.images);
        plan
    }

    fn carry_out(&mut self, plan: Plan, shapes: &mut Shapes, poses: &Poses, edits: &mut WeatherEdits) {
        let Plan { entity, marks, mut place, variant, is_urgent, .. } = plan;
        let Some(sent) = self.sent.get_mut(&entity) else { return };
        // Until a build in the background ends, the entity keeps the source that it has.
        let Some(shape) = variant.map_or(Some(Shape::Nothing), |it| shapes.take(sent.mesh, it, is_urgent)) else {
            return;
        };
        let entry = shapes.get(sent.mesh);
        let posed =
            if let Shape::Deforming(mesh) = &shape { entry.and_then(|it| poses.of(entity, mesh, it)) } else { None };
        place = posed.as_ref().map_or(place, |(place, _)| *place);

        if shape != sent.shape || marks != sent.marks {
            let source = match shape.clone() {
                Shape::Nothing => None,
                Shape::Rigid(mesh) => Some(Source::new(mesh, place)),
                Shape::Deforming(mesh) => Some(Source::deforming(mesh, place)),
            };
            let geometry = entry.and_then(|entry| entry.geometry.as_ref()).filter(|_| source.is_some());
            let drain = geometry.and_then(|geometry| scenery::drain(geometry, place, marks));
            let source = source.map(|source| marked(source, marks));
            edits.send(move |simulation| simulation.set_source(entity, source, drain));
            match shape {
                Shape::Deforming(_) => self.deforming.insert(entity),
                _ => self.deforming.remove(&entity),
            };
            (sent.shape, sent.marks) = (shape, marks);
        }
        posed.into_iter().for_each(|(place, pose)| edits.send(move |simulation| simulation.pose(entity, place, pose)));
    }
}

fn marked(source: Source, marks: Marks) -> Source {
    let source = marks.porosity.into_iter().fold(source, Source::porosity);
    let source = if marks.role == Some(Role::RoofOnly) { source.without_field() } else { source };
    source
        .surface(marks.role.map_or(Surface::Solid, Role::surface))
        .gets_wet(marks.wets())
        .floods(marks.floods == Some(true))
        .stationary(marks.stationary == Some(true))
}

/// Keeps a mesh dry, or out of the picture, as its marks say.
fn set_looks(mut entity: EntityCommands, it: &MeshEntityItem, marks: Marks, is_backdrop: bool) {
    let is_dry = !marks.wets() || is_backdrop;
    if is_dry != it.is_dry {
        // Bevy then extracts the mesh again, and with it the flag.
        entity.try_insert(it.mesh.clone()).try_insert_if(Dry, || is_dry).try_remove_if::<Dry>(|| !is_dry);
    }
    match (marks.is_hidden(), it.undrawn) {
        (true, None) => _ = entity.try_insert((Undrawn(it.layers.cloned()), RenderLayers::none())),
        (false, Some(Undrawn(Some(layers)))) => _ = entity.try_insert(layers.clone()).try_remove::<Undrawn>(),
        (false, Some(Undrawn(None))) => _ = entity.try_remove::<(Undrawn, RenderLayers)>(),
        _ => {}
    }
}

type HasMoved = (With<Mesh3d>, Changed<GlobalTransform>);

fn follow_motion(
    (sources, shapes, mut edits): (Res<Sources>, Res<Shapes>, ResMut<WeatherEdits>),
    moved: Query<(Entity, &GlobalTransform), HasMoved>,
    (mut changes, poses): (ResMut<Changes>, Poses),
) {
    let mut moves = vec![];
    for (entity, transform) in &moved {
        let Some(Sent { shape, mesh, marks, backdrop, .. }) = sources.sent.get(&entity) else { continue };
        let (place, geometry) = (affine_in(transform.affine()), shapes.get(*mesh).and_then(|it| it.geometry.as_ref()));
        changes.dirty.extend(geometry.filter(|geometry| backdrop.is_outgrown(geometry, place)).map(|_| entity));
        if let Shape::Rigid(_) = shape {
            moves.push((entity, place, geometry.and_then(|geometry| scenery::drain(geometry, place, *marks))));
        }
    }
    if !moves.is_empty() {
        edits.send(move |simulation| simulation.move_sources(moves));
    }
    for &entity in sources.deforming.iter().filter(|&&entity| poses.has_changed(entity)) {
        let Some(Sent { shape: Shape::Deforming(deforming), mesh, .. }) = sources.sent.get(&entity) else { continue };
        if let Some((place, pose)) = shapes.get(*mesh).and_then(|entry| poses.of(entity, deforming, entry)) {
            edits.send(move |simulation| simulation.pose(entity, place, pose));
        }
    }
}

//! The components that say how the weather treats an entity and its descendants.

use bevy::ecs::query::QueryData;
use bevy::gltf::{GltfExtras, GltfMaterialExtras, GltfMeshExtras};
use bevy::prelude::*;
use pluvia::assets::{Marks, Role};

/// How the weather treats the meshes of this entity and its descendants. With none they are solid.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub enum WeatherRole {
    /// It stops rain, and is never taken for a sky dome.
    #[default]
    Solid,
    /// A solid with nothing that matters beneath it, which saves time.
    Ground,
    /// A water surface: rain makes ripples on it.
    Water,
    /// It stops rain but has no distance field, so it needs no bake.
    RoofOnly,
    /// Rain passes through it, and it stays dry.
    Ignored,
}

/// Rain passes through the meshes of this entity and its descendants. They still get wet.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct NotRainBlocker;

/// The meshes of this entity and its descendants take no water or snow. They still stop rain.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct StaysDry;

/// The meshes of this entity and its descendants stop rain, and are not drawn: they are put on no render layer.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct RainProxy;

/// Any of Pluvia's marks, for this entity and its descendants. The other components override it.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Default, Clone)]
pub struct WeatherMarks(pub Marks);

/// On a mesh that takes no water or snow.
#[derive(Component)]
pub(crate) struct Dry;

/// The marks in an entity's glTF extras.
#[derive(Component)]
pub(crate) struct ExtrasMarks(Marks);

/// Every component that [`Marked`] reads.
pub(crate) type MarkComponents = (WeatherRole, NotRainBlocker, StaysDry, RainProxy, WeatherMarks, ExtrasMarks, ChildOf);

#[derive(QueryData)]
pub(crate) struct Marked {
    role: Option<&'static WeatherRole>,
    lets_rain_through: Has<NotRainBlocker>,
    stays_dry: Has<StaysDry>,
    is_proxy: Has<RainProxy>,
    marks: Option<&'static WeatherMarks>,
    extras: Option<&'static ExtrasMarks>,
    parent: Option<&'static ChildOf>,
}

/// An entity's marks, with those that it inherits. Any component on it or above it overrides all extras, as a scene
/// file does.
pub(crate) fn marks_of(entity: Entity, all: &Query<Marked>) -> Marks {
    let lineage = std::iter::successors(all.get(entity).ok(), |it| all.get(it.parent?.parent()).ok());
    let (mut given, mut extras) = (Marks::default(), Marks::default());
    for it in lineage {
        let mut own = it.marks.map_or(default(), |marks| marks.0);
        own.role = it.role.map(|&role| role.into()).or(own.role);
        own.blocks_rain = it.lets_rain_through.then_some(false).or(own.blocks_rain);
        own.gets_wet = it.stays_dry.then_some(false).or(own.gets_wet);
        own.hidden = it.is_proxy.then_some(true).or(own.hidden);
        (given, extras) = (given.over(own), it.extras.map_or(extras, |own| extras.over(own.0)));
    }
    given.over(extras)
}

impl From<WeatherRole> for Role {
    fn from(role: WeatherRole) -> Self {
        match role {
            WeatherRole::Solid => Self::Solid,
            WeatherRole::Ground => Self::Ground,
            WeatherRole::Water => Self::Water,
            WeatherRole::RoofOnly => Self::RoofOnly,
            WeatherRole::Ignored => Self::Ignored,
        }
    }
}

type Extras<'a> = (Option<&'a GltfExtras>, Option<&'a GltfMeshExtras>, Option<&'a GltfMaterialExtras>);

/// Parses an entity's extras once, when it gets them.
pub(crate) fn read_extras(
    inserted: On<Insert, (GltfExtras, GltfMeshExtras, GltfMaterialExtras)>,
    all: Query<(Extras, NameOrEntity)>,
    mut commands: Commands,
) {
    let Ok(((own, of_mesh, of_material), name)) = all.get(inserted.entity) else { return };
    let (name, mut warnings) = (name.to_string(), vec![]);
    let mut marks = Marks::default();
    // Of a material's properties, only its porosity is a mark.
    marks.porosity = of_material.and_then(|it| Marks::from_extras(&it.value, &name, &mut vec![]).porosity);
    for json in [of_mesh.map(|it| &it.value), own.map(|it| &it.value)].into_iter().flatten() {
        marks = Marks::from_extras(json, &name, &mut warnings).over(marks);
    }
    warnings.iter().for_each(|warning| warn!("In a glTF scene, {warning}"));
    if marks != Marks::default() {
        commands.entity(inserted.entity).try_insert(ExtrasMarks(marks));
    }
}

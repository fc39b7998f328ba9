//! What stops the rain.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity_disabling::Disabled;
use bevy::light::NotShadowCaster;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_pluvia::pluvia::assets::{Marks, Passage};
use bevy_pluvia::prelude::*;

use crate::stage::{Extension, Own, Stage, take_warnings, validated_plugins};

const LEFT: Vec3 = vec3(-4.0, 3.0, 0.0);
const RIGHT: Vec3 = vec3(4.0, 3.0, 0.0);

fn open_ground(mut stage: Stage) -> Stage {
    stage.slab(Vec3::ZERO, 40.0);
    stage.camera(());
    stage
}

fn sides(stage: &mut Stage) -> [bool; 2] {
    stage.is_rainy([[-4.0, 0.0], [4.0, 0.0]])
}

fn square() -> Mesh {
    Plane3d::new(Vec3::Y, Vec2::splat(2.0)).into()
}

#[test]
fn a_roof_shelters_only_while_it_is_there_and_where_it_is() {
    let mut stage = open_ground(Stage::new());
    assert_eq!(sides(&mut stage), [true, true]);
    let (roof, parent) = (stage.slab(LEFT, 4.0), stage.spawn((Transform::IDENTITY, Visibility::Inherited)));
    stage.entity(parent).add_child(roof);
    assert_eq!(sides(&mut stage), [false, true]);
    stage.entity(parent).insert(Transform::from_translation(RIGHT - LEFT));
    assert_eq!(sides(&mut stage), [true, false]);

    fn opts_out<C: Component>(stage: &mut Stage, entity: Entity, component: C) {
        stage.entity(entity).insert(component);
        assert_eq!(sides(stage), [true, true], "with {}", std::any::type_name::<C>());
        stage.entity(entity).remove::<C>().insert(Visibility::Inherited);
        assert_eq!(sides(stage), [true, false], "without {}", std::any::type_name::<C>());
    }
    opts_out(&mut stage, parent, Visibility::Hidden);
    opts_out(&mut stage, parent, NotRainBlocker);
    opts_out(&mut stage, parent, WeatherRole::Ignored);
    opts_out(&mut stage, roof, Disabled);
    opts_out(&mut stage, roof, RenderLayers::layer(1));

    stage.entity(parent).insert(WeatherRole::Water);
    assert!(stage.impacts(2).iter().all(|impact| impact.on_water == (impact.entity == Some(roof))));
    stage.entity(parent).despawn();
    assert_eq!(sides(&mut stage), [true, true]);
}

#[test]
fn a_mesh_is_followed_however_its_asset_comes_and_changes() {
    let mut stage = open_ground(Stage::new());
    // Its data leaves the main world long before anything uses it.
    let mut leaving = square();
    leaving.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let (leaving, late) = (stage.add(leaving), stage.world().resource::<Assets<Mesh>>().reserve_handle());
    let roof = stage.spawn((Mesh3d(late.clone()), Transform::from_translation(LEFT)));
    assert_eq!(sides(&mut stage), [true, true]);
    let set = |stage: &mut Stage, mesh| stage.world_mut().resource_mut::<Assets<Mesh>>().insert(&late, mesh).unwrap();
    set(&mut stage, square());
    assert_eq!(sides(&mut stage), [false, true]);
    // Its vertices move in every frame, as cloth's do.
    for metres in 1..=8 {
        set(&mut stage, square().translated_by(Vec3::X * metres as f32));
        stage.run(1);
    }
    assert_eq!(sides(&mut stage), [true, false]);
    stage.entity(roof).insert(Mesh3d(leaving));
    assert_eq!(sides(&mut stage), [false, true]);

    // One that is far away is built in the background.
    let far = stage.slab(Vec3::X * 500.0, 4.0);
    stage.run(3);
    stage.entity(far).insert(Transform::from_translation(RIGHT));
    assert_eq!(sides(&mut stage), [false, false]);

    let broken = stage.add(square().with_inserted_indices(bevy::mesh::Indices::U32(vec![0, 1, 99])));
    stage.entity(far).insert(Mesh3d(broken)).remove::<MeshMaterial3d<StandardMaterial>>();
    assert_eq!(sides(&mut stage), [false, true]);
    let warnings = take_warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("Rain passes through the mesh"), "{warnings:?}");
}

#[test]
fn skinned_and_morphed_meshes_shelter_as_they_are_posed() {
    let mut stage = open_ground(Stage::new());
    let skinned = square()
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(vec![[1, 0, 0, 0]; 4]))
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 4]);
    let joints =
        vec![stage.spawn(Transform::from_xyz(9.0, 0.0, 9.0)), stage.spawn(Transform::from_xyz(-4.0, 4.0, 0.0))];
    let inverse_bindposes = stage.add::<SkinnedMeshInverseBindposes>(vec![Mat4::from_translation(Vec3::NEG_Y); 2]);
    let (mesh, joint) = (stage.add(skinned), joints[1]);
    // Bevy ignores a skinned mesh's own transform.
    let awning =
        stage.spawn((Mesh3d(mesh), SkinnedMesh { inverse_bindposes, joints }, Transform::from_xyz(0.0, 0.0, 9.0)));
    assert_eq!(sides(&mut stage), [false, true]);
    stage.entity(joint).insert(Transform::from_xyz(4.0, 4.0, 0.0));
    assert_eq!(sides(&mut stage), [true, false]);
    assert!(
        stage.impacts(2).iter().any(|impact| impact.entity == Some(awning) && (impact.position.y - 3.0).abs() < 0.01)
    );
    stage.entity(awning).despawn();

    let mesh =
        stage.add(square().with_morph_targets(vec![MorphAttributes::new(RIGHT - LEFT, Vec3::ZERO, Vec3::ZERO); 4]));
    let awning =
        stage.spawn((Mesh3d(mesh), MeshMorphWeights::Value { weights: vec![0.0] }, Transform::from_translation(LEFT)));
    assert_eq!(sides(&mut stage), [false, true]);
    *stage.entity(awning).get_mut::<MeshMorphWeights>().unwrap() = MeshMorphWeights::Value { weights: vec![1.0] };
    assert_eq!(sides(&mut stage), [true, false]);
}

#[test]
fn rain_passes_where_a_cut_out_is_clear_and_through_light_but_not_through_glass() {
    let mut stage = open_ground(Stage::with_own_material());
    let (roof, size) = (stage.slab(Vec3::Y * 3.0, 12.0), Extent3d { width: 2, ..default() });
    let texels = [[255; 4], [0; 4]].concat();
    let image = stage.add(Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8UnormSrgb, default()));
    let material = stage.add(StandardMaterial::from(image.clone()));
    stage.entity(roof).insert(MeshMaterial3d(material.clone()));
    let mut with = |alpha_mode, cutouts| {
        stage.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&material).unwrap().alpha_mode =
            alpha_mode;
        let mut marks = Marks::default();
        marks.cutouts = cutouts;
        stage
            .entity(roof)
            .get::<WeatherMarks>()
            .is_none_or(|old| old.0 != marks)
            .then(|| _ = stage.entity(roof).insert(WeatherMarks(marks)));
        sides(&mut stage)
    };
    assert_eq!(with(AlphaMode::Opaque, None), [false, false]);
    assert_eq!(with(AlphaMode::Mask(0.5), None), [false, true]);
    assert_eq!(with(AlphaMode::Blend, None), [false, false]);
    assert_eq!(with(AlphaMode::Add, None), [true, true]);
    assert_eq!(with(AlphaMode::Mask(0.5), Some(Passage::Pass)), [true, true]);

    let base = StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), ..image.into() };
    let own = stage.add::<Own>(Own { base, extension: Extension {} });
    stage.entity(roof).remove::<(WeatherMarks, MeshMaterial3d<StandardMaterial>)>().insert(MeshMaterial3d(own.clone()));
    assert_eq!(sides(&mut stage), [false, true]);
    // Its holes follow a scrolling texture once that stops.
    for step in 1..=4 {
        let scrolled = bevy::math::Affine2::from_translation(Vec2::X * -0.125 * step as f32);
        stage.world_mut().resource_mut::<Assets<Own>>().get_mut(&own).unwrap().base.uv_transform = scrolled;
        stage.run(1);
    }
    stage.run(2);
    assert_eq!(sides(&mut stage), [false, false]);
}

#[test]
fn a_sky_dome_lets_the_rain_in_and_a_hall_does_not() {
    let mut stage = open_ground(Stage::new());
    let (sphere, hall, stone) =
        (stage.add(Sphere::new(300.0)), stage.add(Cuboid::new(80.0, 20.0, 80.0)), stage.stone());
    let sky = stage.spawn((Mesh3d(sphere), stone.clone(), NotShadowCaster));
    assert_eq!(sides(&mut stage), [true, true]);
    stage.entity(sky).insert(WeatherRole::Solid);
    assert_eq!(sides(&mut stage), [false, false]);
    // With a shader of its own, and grown from a ball.
    stage.entity(sky).remove::<(WeatherRole, NotShadowCaster, MeshMaterial3d<StandardMaterial>)>();
    stage.entity(sky).insert(Transform::from_scale(Vec3::splat(0.05)));
    assert_eq!(sides(&mut stage), [false, false]);
    stage.entity(sky).insert(Transform::IDENTITY);
    stage.run(1);
    assert_eq!(sides(&mut stage), [true, true]);
    stage.entity(sky).despawn();
    stage.spawn((Mesh3d(hall), stone, NotShadowCaster, Transform::from_xyz(0.0, 9.9, 0.0)));
    assert_eq!(sides(&mut stage), [false, false]);
}

#[test]
fn a_gltf_scenes_extras_are_marks() {
    let folder = tempfile::tempdir().unwrap();
    let corners =
        [[-1.0_f32, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, z]| [x, 0.0, z]);
    std::fs::write(folder.path().join("roof.bin"), bytemuck::bytes_of(&corners)).unwrap();
    let gltf = r#"{
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 3, 4]}],
        "nodes": [
            {"mesh": 0, "translation": [-6, 3, 0], "name": "Shed", "extras": {"pluvia_colour": 1}},
            {"children": [2], "extras": {"pluvia_blocks_rain": 0}},
            {"mesh": 0, "translation": [-3, 3, 0]},
            {"mesh": 0, "translation": [3, 3, 0], "extras": {"pluvia": {"hidden": true}}},
            {"mesh": 1, "translation": [6, 3, 0]}
        ],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0}}]},
            {"primitives": [{"attributes": {"POSITION": 0}}], "extras": {"pluvia": "ignored"}}
        ],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}], "buffers": [{"uri": "roof.bin", "byteLength": 72}]
    }"#;
    std::fs::write(folder.path().join("roofs.gltf"), gltf).unwrap();
    let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
    let mut stage =
        open_ground(Stage::with(|app| _ = app.add_plugins((validated_plugins().set(assets), PluviaPlugin))));
    let scene = stage.world().resource::<AssetServer>().load(GltfAssetLabel::Scene(0).from_asset("roofs.gltf"));
    stage.spawn(WorldAssetRoot(scene));
    while stage.world_mut().query::<&Mesh3d>().iter(stage.world()).count() < 5 {
        stage.run(1);
    }
    assert_eq!(stage.is_rainy([-6.0, -3.0, 3.0, 6.0].map(|x| [x, 0.0])), [false, true, false, true]);
    // The ground was there before the roof had loaded.
    assert_eq!(stage.conditions([Vec3::X * -6.0, Vec3::X * 6.0]).map(|it| it.soak > 0.0), [false, true]);
    let undrawn = stage
        .world_mut()
        .query::<&RenderLayers>()
        .iter(stage.world())
        .filter(|it| **it == RenderLayers::none())
        .count();
    let warnings = take_warnings();
    assert!(undrawn == 1 && warnings.len() == 1 && warnings[0].contains("\"Shed\" is left out"), "{warnings:?}");
}

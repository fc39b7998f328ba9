//! Rain on a yard, and none under its roof. Space takes the roof away.

use bevy::prelude::*;
use bevy_pluvia::prelude::*;

/// The roof.
#[derive(Component)]
pub struct Roof;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PluviaPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, unroof)
        .run();
}

/// An ordinary scene: nothing in it is about the weather.
pub fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut paints: ResMut<Assets<StandardMaterial>>) {
    let stone = paints.add(StandardMaterial { perceptual_roughness: 0.9, ..Color::srgb(0.7, 0.65, 0.6).into() });
    let mut block = |size: Vec3, x, y, z| {
        (Mesh3d(meshes.add(Cuboid::from_size(size))), MeshMaterial3d(stone.clone()), Transform::from_xyz(x, y, z))
    };
    commands.spawn(block(vec3(60.0, 1.0, 60.0), 0.0, -0.5, 0.0));
    commands.spawn((block(vec3(9.0, 0.2, 14.0), -4.5, 3.0, -3.0), Roof));
    commands.spawn(block(vec3(0.3, 3.0, 0.3), -0.3, 1.5, -9.5));
    commands.spawn(Camera3d::default()).insert(Transform::from_xyz(0.0, 1.7, 2.0));
    commands.insert_resource(GlobalAmbientLight { brightness: 900.0, ..default() });
    commands.insert_resource(ClearColor(Color::srgb(0.35, 0.38, 0.42)));
}

fn unroof(keys: Res<ButtonInput<KeyCode>>, roof: Single<Entity, With<Roof>>, mut commands: Commands) {
    if keys.just_pressed(KeyCode::Space) {
        commands.entity(*roof).despawn();
    }
}

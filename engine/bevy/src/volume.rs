//! Smoke and fire: the asset, and the component that places it.

use std::io::Cursor;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use pluvia::assets::volume::VolumeFile;
use pluvia::{Volume, VolumeMaterial};

use crate::convert::affine_in;
use crate::link::WeatherEdits;

/// A sequence of smoke or fire, from a `.pvol` file.
///
/// The asset server keeps the compressed file in memory. To stream a large one from disk instead, add
/// `VolumeSequence(VolumeFile::open(path)?)` to the assets yourself.
#[derive(Asset, TypePath, Clone)]
pub struct VolumeSequence(pub VolumeFile);

/// Plays smoke or fire at this entity. Its origin is the middle of the volume's base.
#[derive(Component, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct Volume3d {
    /// What it plays.
    pub sequence: Handle<VolumeSequence>,
    /// The playback speed. Zero pauses, and a negative one plays backwards.
    pub speed: f64,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// How it looks.
    #[reflect(ignore)]
    pub material: VolumeMaterial,
}

impl Volume3d {
    /// Plays a sequence in a loop.
    pub fn new(sequence: Handle<VolumeSequence>) -> Self {
        Self { sequence, speed: 1.0, looping: true, material: default() }
    }
}

impl Default for Volume3d {
    fn default() -> Self {
        Self::new(default())
    }
}

#[derive(TypePath)]
pub(crate) struct Loader;

impl AssetLoader for Loader {
    type Asset = VolumeSequence;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<VolumeSequence> {
        let mut bytes = vec![];
        reader.read_to_end(&mut bytes).await?;
        Ok(VolumeSequence(VolumeFile::from_reader(context.path().path(), Cursor::new(bytes))?))
    }

    fn extensions(&self) -> &[&str] {
        &["pvol"]
    }
}

type Placed<'a> = (Entity, Ref<'a, Volume3d>, Ref<'a, GlobalTransform>, Ref<'a, InheritedVisibility>);

/// A world has at most 256 volumes, so this looks at each in every frame.
pub(crate) fn follow(
    volumes: Query<Placed>,
    sequences: Res<Assets<VolumeSequence>>,
    mut edits: ResMut<WeatherEdits>,
    (mut sent, mut generation): (Local<EntityHashSet>, Local<u32>),
) {
    if edits.has_restarted(&mut generation) {
        sent.clear();
    }
    let mut gone = std::mem::take(&mut *sent);
    for (entity, given, transform, visibility) in &volumes {
        let Some(VolumeSequence(file)) = sequences.get(&given.sequence) else { continue };
        sent.insert(entity);
        let has_changed = given.is_changed() || transform.is_changed() || visibility.is_changed();
        if !gone.remove(&entity) || has_changed || sequences.is_changed() {
            let mut volume = Volume::new(file.clone(), affine_in(transform.affine()));
            (volume.speed, volume.looping, volume.active) = (given.speed, given.looping, visibility.get());
            volume.material = given.material;
            edits.send(move |simulation| simulation.set_volume(entity, Some(volume)));
        }
    }
    gone.into_iter().for_each(|entity| edits.send(move |simulation| simulation.set_volume(entity, None)));
}

//! Poses skinned, morphed and animated meshes as Bevy draws them.

use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use pluvia::assets::{DeformingMesh, MeshPose};
use pluvia::glam::{self, DAffine3};

use super::shapes::MeshEntry;
use crate::convert::{affine_in, matrix_in};

type Rig<'a> = (Option<Ref<'a, SkinnedMesh>>, Option<Ref<'a, MeshMorphWeights>>);

#[derive(SystemParam)]
pub struct Poses<'w, 's> {
    rigs: Query<'w, 's, Rig<'static>>,
    transforms: Query<'w, 's, Ref<'static, GlobalTransform>>,
    shared_weights: Query<'w, 's, Ref<'static, MorphWeights>>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
}

impl Poses<'_, '_> {
    /// Whether anything that poses an entity has changed since this system last ran.
    pub fn has_changed(&self, entity: Entity) -> bool {
        let Ok((skin, weights)) = self.rigs.get(entity) else { return false };
        let has_moved = |entity: &Entity| self.transforms.get(*entity).is_ok_and(|it| it.is_changed());
        let is_shared_changed = |weights: &MeshMorphWeights| matches!(weights, &MeshMorphWeights::Reference(owner) if self.shared_weights.get(owner).is_ok_and(|it| it.is_changed()));
        has_moved(&entity)
            || skin.is_some_and(|skin| {
                skin.is_changed() || self.bind_poses.is_changed() || skin.joints.iter().any(has_moved)
            })
            || weights.is_some_and(|weights| weights.is_changed() || is_shared_changed(&weights))
    }

    /// Where the entity's source is, and its pose there. `None` while a joint or the bind poses are missing.
    ///
    /// A skinned source stands at its first bone, so that its vertices stay precise far from the origin.
    pub fn of(&self, entity: Entity, mesh: &DeformingMesh, entry: &MeshEntry) -> Option<(DAffine3, MeshPose)> {
        let ((skin, weights), primitive) = (self.rigs.get(entity).ok()?, &entry.geometry.as_ref()?.primitive);
        let (place, bones) = match skin.filter(|_| mesh.bone_count() > 0) {
            Some(skin) => self.bones(&skin, mesh.bone_count()).map(|(place, bones)| (place, Some(bones)))?,
            None => (affine_in(self.transforms.get(entity).ok()?.affine()), None),
        };
        let shared;
        let weights = match weights.as_deref() {
            Some(MeshMorphWeights::Value { weights }) => weights,
            Some(&MeshMorphWeights::Reference(owner)) => {
                shared = self.shared_weights.get(owner).ok()?;
                shared.weights()
            }
            None => &[],
        };
        let morphs = || primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        let bones = match bones {
            // The GPU skins it.
            Some(bones) if morphs().next().is_none() && !entry.is_restless => {
                return Some((place, MeshPose::Bones(bones)));
            }
            bones => bones,
        };

        let mut positions = primitive.positions.clone();
        for (target, &weight) in morphs() {
            positions.iter_mut().zip(target).for_each(|(position, offset)| *position += *offset * weight);
        }
        if let Some(bones) = bones {
            for (at, influences) in positions.iter_mut().zip(mesh.influences()) {
                *at = influences
                    .iter()
                    .map(|&(bone, weight)| weight * bones[usize::from(bone)].transform_point3(*at))
                    .sum();
            }
        }
        Some((place, MeshPose::Positions(positions)))
    }

    fn bones(&self, skin: &SkinnedMesh, count: usize) -> Option<(DAffine3, Vec<glam::Affine3A>)> {
        let joints = skin.joints.get(..count)?.iter().zip(self.bind_poses.get(&skin.inverse_bindposes)?.get(..count)?);
        let world_from_rest = joints.map(|(&joint, &joint_from_rest)| {
            let world_from_joint = affine_in(self.transforms.get(joint).ok()?.affine());
            Some(world_from_joint * DAffine3::from_mat4(matrix_in(joint_from_rest).as_dmat4()))
        });
        let bones: Vec<_> = world_from_rest.collect::<Option<_>>()?;
        let place = DAffine3::from_translation(bones.first()?.translation);
        let source_from_world = place.inverse();
        Some((place, bones.iter().map(|&bone| (source_from_world * bone).as_affine3a()).collect()))
    }
}

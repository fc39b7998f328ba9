//! Deforming sources: what it takes to skin and refit them in each step, and what rain then costs among them.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, DAffine3, DVec3, Quat, Vec3};
use pluvia::Source;
use pluvia_assets::{DeformingMesh, Mesh, MeshPose, Primitive};

use crate::harness::{FRAME, Harness};
use crate::report::{Goal, Row};
use crate::samples::Samples;
use crate::{Bench, shapes};

/// The bones of a figure, one above the other.
const BONES: u16 = 32;

/// A shape one metre across, weighted to the two bones that are nearest in height.
fn skinned(shape: &Primitive) -> Result<Arc<DeformingMesh>> {
    let weigh = |position: &Vec3| {
        let place = (position.y + 0.5).clamp(0.0, 0.999) * f32::from(BONES - 1);
        [(place as u16, 1.0 - place.fract()), (place as u16 + 1, place.fract()), (0, 0.0), (0, 0.0)]
    };
    let influences: Vec<_> = shape.positions.iter().map(weigh).collect();
    Ok(DeformingMesh::new(&shape.positions, &shape.indices)?.skinned(&influences)?.into())
}

fn swaying(seconds: f32) -> MeshPose {
    let bone =
        |bone: u16| Affine3A::from_quat(Quat::from_rotation_z(0.2 * (5.0 * seconds + 0.1 * f32::from(bone)).sin()));
    MeshPose::Bones((0..BONES).map(bone).collect())
}

/// The passes of each step, while copies of a shape sway ahead of the camera.
fn sway(bench: &Bench, shape: &Primitive, copies: u32) -> Result<Samples> {
    let (mut harness, mesh) = (Harness::new(&bench.device, &bench.scenario, &[])?, skinned(shape)?);
    let place = |copy: u32| {
        let offset = DVec3::new(f64::from(copy % 8), -0.5, f64::from(copy / 8)) * 1.5;
        DAffine3::from_translation(bench.scenario.eye + 3.0 * bench.scenario.direction.as_dvec3() + offset)
    };
    let sources = harness.world.add_sources((0..copies).map(|copy| Source::deforming(mesh.clone(), place(copy))))?;
    let mut seconds = 0.0;
    bench.sample(bench.frames_to_settle(), |samples| {
        seconds += FRAME;
        sources.iter().try_for_each(|&source| harness.world.pose_source(source, swaying(seconds)))?;
        samples.add(harness.step()?, &[""]);
        Ok(())
    })
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let (rock, mut rebuilding) = (shapes::rock(), Samples::default());
    rebuilding.time(|| Mesh::new(&rock.positions, &rock.indices))?;
    let (one, crowd, none) = (sway(bench, &rock, 1)?, sway(bench, &shapes::ball(), 65)?, sway(bench, &rock, 0)?);
    let refit = |name, steps: &Samples| {
        let row = Row::new(name, steps.only(&["collision/deform/"]));
        row.baseline("building as large a BVH on the CPU", rebuilding.clone()).goal(Goal::AtMost(0.1))
    };
    Ok(vec![
        refit("deforming: skinning and refitting 100,000 triangles", &one),
        refit("deforming: as many in 65 figures", &crowd),
        Row::new("deforming: the whole step, with one mesh", one).baseline("without it", none.clone()),
        Row::new("deforming: the whole step, with 65 figures", crowd).baseline("without them", none),
    ])
}

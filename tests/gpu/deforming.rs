//! Sources whose vertices move keep the guarantee, however they are posed.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, DAffine3, DQuat, DVec3, Quat, Vec3, dvec3, vec3};
use pluvia::{HostVertices, Source, SourceId};
use pluvia_assets::{Aabb, DeformingMesh, Influences, MeshPose, Surface};
use pluvia_gpu::{Buffer, Device};

use crate::oracle::{self, Segments, Triangle};
use crate::rig::{DROPS_ONLY, Rig};
use crate::shapes::{at, between, ground, within};

crate::tests![
    flapping_cloth_lets_no_drop_through,
    rain_runs_off_a_walking_figure_and_none_passes_it,
    no_splash_gets_under_a_flapping_tent,
    a_pose_that_does_not_fit_is_refused,
];

/// A level square of `cells` by `cells` that reaches `reach` from the origin, and its vertices.
pub fn cloth(cells: u32, reach: f32) -> (Arc<DeformingMesh>, Vec<Vec3>) {
    let (side, step) = (cells + 1, 2.0 * reach / cells as f32);
    let flat: Vec<_> = (0..side * side)
        .map(|n| vec3((n % side) as f32 * step - reach, 0.0, (n / side) as f32 * step - reach))
        .collect();
    let firsts = (0..side * cells).filter(|n| n % side != cells);
    let indices: Vec<_> = firsts.flat_map(|n| [[n, n + side, n + side + 1], [n, n + side + 1, n + 1]]).collect();
    (DeformingMesh::new(&flat, &indices).unwrap().into(), flat)
}

/// Poses a source from a buffer on the GPU, in which the positions are interleaved with other attributes.
fn pose_from_buffer(rig: &mut Rig, source: SourceId, positions: &[Vec3]) {
    let floats: Vec<_> = positions.iter().flat_map(|at| [f32::NAN, at.x, at.y, at.z, f32::NAN]).collect();
    let buffer = Buffer::new(&rig.device, "test/vertices", floats.len()).unwrap();
    let mut vertices = HostVertices::new(source, &buffer, Aabb::from_points(positions.iter().copied()).grown(0.1));
    (vertices.first, vertices.stride) = (1, 5);
    let read = rig.runner.draw(|commands| {
        commands.write(&buffer, 0, &floats);
        rig.world.read_vertices(commands, &[vertices])
    });
    read.unwrap();
}

/// A mesh's triangles at the start and at the end of a step.
struct Sweep([Vec<Triangle>; 2]);

impl Sweep {
    fn new(mesh: &DeformingMesh, poses: [(&[Vec3], DAffine3); 2]) -> Self {
        Self(poses.map(|(positions, place)| {
            let corner = |vertex: u32| place.transform_point3(positions[vertex as usize].into());
            mesh.indices().iter().map(|corners| corners.map(corner)).collect()
        }))
    }

    /// Whether a point passes through a triangle, while both move in straight lines over the same part of the step. It
    /// looks for a change of side in short slices of time.
    fn is_crossed(&self, [from, to]: [DVec3; 2], [start, end]: [f64; 2]) -> bool {
        const SLICES: u32 = 48;
        self.0[0].iter().zip(&self.0[1]).any(|(before, after)| {
            let relative = |share: f64| {
                let time = start + (end - start) * share;
                [0, 1, 2].map(|n| before[n].lerp(after[n], time) - from.lerp(to, share))
            };
            let ends = [relative(0.0), relative(1.0)];
            let [low, high] =
                [DVec3::min, DVec3::max].map(|pick| ends.as_flattened().iter().copied().reduce(pick).unwrap());
            let height = |[a, b, c]: Triangle| a.dot(b.cross(c));
            let crosses = |slice: u32| {
                let shares = [slice, slice + 1].map(|slice| f64::from(slice) / f64::from(SLICES));
                let [first, last] = shares.map(|share| height(relative(share)));
                let [a, b, c] = relative(shares[0] + first / (first - last) / f64::from(SLICES));
                let normal = (b - a).cross(c - a);
                let parts = [a.cross(b), b.cross(c), c.cross(a)];
                first * last < 0.0 && normal != DVec3::ZERO && parts.iter().all(|part| part.dot(normal) >= 0.0)
            };
            low.max_element() <= 0.0 && high.min_element() >= 0.0 && (0..SLICES).any(crosses)
        })
    }

    /// Checks the step that a rig has just taken, which ended at `now`. Returns how many drops hit `source`.
    fn check(&self, rig: &mut Rig, segments: &mut Segments, source: SourceId, (now, seconds): (f64, f64)) -> usize {
        for (start, end) in segments.extend(rig.paths()) {
            let Some(start) = start else { continue };
            let times = [start.time, end.time].map(|time| 1.0 - (now - time) / seconds);
            // An impact's own time is rounded, so the last hundredth of its way is left out.
            let share = if end.hit { 0.99 } else { 1.0 };
            let path = [start.position, start.position.lerp(end.position, share)];
            let times = [times[0], times[0] + (times[1] - times[0]) * share];
            assert!(!self.is_crossed(path, times), "{start:?} leaked on to {end:?}");
        }
        let impacts: Vec<_> = rig.impacts().into_iter().filter(|impact| impact.source == Some(source)).collect();
        for impact in impacts.iter().step_by(3) {
            assert!(oracle::distance(&self.0[1], impact.position) < 0.01, "{impact:?} is in mid-air");
        }
        impacts.len()
    }
}

fn flapping_cloth_lets_no_drop_through(device: &Device) {
    let mut impacts = 0;
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let (fps, cells) = [(10, 3), (24, 12), (60, 2), (144, 9)][seed as usize % 4];
        let wind = within(&mut random, 12.0).with_y(0.0).to_array();
        let settings =
            format!("{DROPS_ONLY}; drops.area=[6, 6]; drops.height=3; drops.density={fps}; rain.wind={wind:?}");
        let (mut rig, home) =
            (Rig::seeded(device, &settings, seed as u32), [DVec3::ZERO, dvec3(1e6, 3e3, -2e5)][seed as usize / 4]);
        let ((mesh, flat), seconds) = (cloth(cells, 2.0), 1.0 / f64::from(fps));
        let (speed, drift) = (between(&mut random, 5.0, 20.0) as f32, within(&mut random, 2.0));
        let tilt = DAffine3::from_scale_rotation_translation(
            dvec3(-1.0, 1.0, 0.7),
            DQuat::from_scaled_axis(within(&mut random, 0.8)),
            home,
        );
        let pose = |frame: u32| {
            let time = frame as f32 / fps as f32;
            let wave = |at: &Vec3| {
                at + 0.5 * vec3((at.z * 2.0 - time * speed).cos() * 0.4, (at.x * 3.0 + at.z + time * speed).sin(), 0.0)
            };
            (flat.iter().map(wave).collect::<Vec<_>>(), DAffine3::from_translation(drift * f64::from(time)) * tilt)
        };
        let (source, mut segments) = (rig.add(Source::deforming(mesh.clone(), tilt)), Segments::default());
        rig.tap(true);
        rig.go_to(home);
        for frame in 0..10 {
            // It holds still for one step.
            let [before, now] = [frame.max(1) - 1, frame].map(|frame| pose(if frame == 6 { 5 } else { frame }));
            rig.world.move_source(source, now.1).unwrap();
            match seed % 2 == u64::from(frame) / 8 {
                _ if frame == 6 => {}
                true => pose_from_buffer(&mut rig, source, &now.0),
                false => rig.world.pose_source(source, MeshPose::Positions(now.0.clone())).unwrap(),
            }
            rig.step(seconds as f32);
            let sweep = Sweep::new(&mesh, [(&before.0, before.1), (&now.0, now.1)]);
            impacts += sweep.check(
                &mut rig,
                &mut segments,
                source,
                (f64::from(frame + 1) * f64::from(seconds as f32), seconds),
            );
        }
    }
    assert!(impacts > 800, "only {impacts} impacts");
}

/// A figure 1.8 m tall, of tubes that bend at their middles. Bone 0 is its trunk, and each limb has two more.
struct Figure(Arc<DeformingMesh>);

impl Figure {
    /// Each limb's top, length and radius, and the phase of its swing.
    const LIMBS: [(Vec3, f32, f32, f32); 4] = [
        (vec3(-0.1, 0.9, 0.0), 0.9, 0.09, 0.0),
        (vec3(0.1, 0.9, 0.0), 0.9, 0.09, 0.5),
        (vec3(-0.3, 1.5, 0.0), 0.7, 0.06, 0.5),
        (vec3(0.3, 1.5, 0.0), 0.7, 0.06, 0.0),
    ];

    fn new() -> Self {
        const RINGS: u32 = 7;
        const AROUND: u32 = 8;
        let (mut positions, mut indices, mut influences) = (vec![], vec![], Vec::<Influences>::new());
        let limbs = (0..)
            .zip(Self::LIMBS)
            .map(|(limb, (top, length, radius, _))| (top, length, radius, [2 * limb + 1, 2 * limb + 2]));
        for (top, length, radius, [upper, lower]) in limbs.chain([(Vec3::Y * 1.8, 0.95, 0.25, [0; 2])]) {
            let first = positions.len() as u32;
            for (ring, turn) in (0..RINGS).flat_map(|ring| (0..AROUND).map(move |turn| (ring, turn))) {
                let (down, (sin, cos)) =
                    (ring as f32 / (RINGS - 1) as f32, (TAU * turn as f32 / AROUND as f32).sin_cos());
                let width = if ring % (RINGS - 1) == 0 { 0.0 } else { radius };
                positions.push(top + vec3(width * cos, -length * down, width * sin));
                let bent = (3.0 * down - 1.0).clamp(0.0, 1.0);
                influences.push([(upper, 1.0 - bent), (lower, bent), (99, 0.0), (99, 0.0)]);
                let [a, b] = [turn, (turn + 1) % AROUND].map(|turn| first + ring * AROUND + turn);
                indices
                    .extend([[a, b, b + AROUND], [a, b + AROUND, a + AROUND]].into_iter().filter(|_| ring < RINGS - 1));
            }
        }
        Self(DeformingMesh::new(&positions, &indices).unwrap().skinned(&influences).unwrap().into())
    }

    fn bones(time: f32) -> Vec<Affine3A> {
        let about = |pivot: Vec3, angle| {
            Affine3A::from_rotation_translation(Quat::from_rotation_x(angle), pivot)
                * Affine3A::from_translation(-pivot)
        };
        let trunk = Affine3A::from_translation(Vec3::Y * 0.03 * (2.0 * TAU * time).sin());
        let limb = |(top, length, _, phase): (Vec3, f32, f32, f32)| {
            let (swing, bend) = (TAU * (time + phase)).sin_cos();
            let upper = trunk * about(top, 0.7 * swing);
            [upper, upper * about(top - Vec3::Y * length / 2.0, -0.5 * (1.0 + bend))]
        };
        [trunk].into_iter().chain(Self::LIMBS.into_iter().flat_map(limb)).collect()
    }

    fn skinned(&self, time: f32) -> Vec<Vec3> {
        let bones = Self::bones(time);
        let skin = |(&at, influences): (&Vec3, &Influences)| {
            influences.iter().map(|&(bone, weight)| weight * bones[usize::from(bone)].transform_point3(at)).sum()
        };
        self.0.positions().iter().zip(self.0.influences()).map(skin).collect()
    }
}

/// Skinned on the GPU by Pluvia, and then read from the host's own buffer.
fn rain_runs_off_a_walking_figure_and_none_passes_it(device: &Device) {
    let (figure, fps) = (Figure::new(), 30);
    let weather = "drops.area=[3, 3]; drops.height=1.5; drops.density=500; rain.wind=[1, 0, 3]; rain.intensity=40; \
                   wet.enabled=true; wet.prior_intensity=0; wet.time_scale=60; drips.rate=0; mist.enabled=false; \
                   splashes.chance=100; splashes.speed=[0, 0]; splashes.lifetime=3; splashes.friction=0";
    for has_bones in [true, false] {
        let (mut rig, mut segments, mut impacts) = (Rig::new(device, weather), Segments::default(), 0);
        let place = |frame: u32| at(0.0, 0.0, 0.7 - 1.4 * f64::from(frame) / f64::from(fps));
        let source = rig.add(Source::deforming(figure.0.clone(), place(0)));
        rig.tap(true);
        rig.go_to(DVec3::Y);
        for frame in 0..fps {
            let [before, now] =
                [frame.max(1) - 1, frame].map(|frame| (figure.skinned(frame as f32 / fps as f32), place(frame)));
            rig.world.move_source(source, now.1).unwrap();
            if has_bones {
                rig.world.pose_source(source, MeshPose::Bones(Figure::bones(frame as f32 / fps as f32))).unwrap();
            } else {
                pose_from_buffer(&mut rig, source, &now.0);
            }
            rig.step(1.0 / fps as f32);
            let (sweep, seconds) =
                (Sweep::new(&figure.0, [(&before.0, before.1), (&now.0, now.1)]), f64::from(1.0 / fps as f32));
            impacts += sweep.check(&mut rig, &mut segments, source, (f64::from(frame + 1) * seconds, seconds));
        }
        assert!(impacts > 200, "only {impacts} drops hit it");
        // There is no ground, so every splash started on the figure, at rest. Those that live on are running down it.
        let splashes = rig.stats().rain.splashes;
        assert!(splashes.born > 200 && splashes.alive * 2 > splashes.born, "{splashes:?}");
        let shoulder = place(fps - 1).transform_point3(dvec3(0.12, 1.72, 0.0));
        assert!(rig.wetness(shoulder, vec3(0.55, 0.83, 0.0)).soak > 0.5);
    }
}

/// The tent's edges are pegged to the ground, and its top heaves at up to 6 m/s.
fn no_splash_gets_under_a_flapping_tent(device: &Device) {
    let settings = "drops.area=[5, 5]; drops.height=2.5; drops.density=400; splashes.chance=100; splashes.size=[0.05, 0.05]; \
                    splashes.friction=0; splashes.lifetime=2; mist.chance=50; collision.depth=false";
    let (mut rig, (mesh, flat)) = (Rig::new(device, settings), cloth(8, 2.0));
    rig.add_surface(ground(), Surface::Ground);
    let source = rig.add(Source::deforming(mesh.clone(), DAffine3::IDENTITY));
    let shot = crate::picture::Shot::new(dvec3(0.0, 0.3, 1.2), dvec3(0.0, 0.8, -1.0));
    for frame in 0..48 {
        let heave = |at: &Vec3| 1.5 + 0.4 * (2.0 * at.x + at.z + frame as f32 * 0.5).sin();
        let raise = |at: &Vec3| at.with_y(if at.abs().max_element() > 1.9 { -0.01 } else { heave(at) });
        let positions: Vec<_> = flat.iter().map(raise).collect();
        rig.world.pose_source(source, MeshPose::Positions(positions.clone())).unwrap();
        rig.step(1.0 / 30.0);
        if frame % 6 == 5 {
            // Over a valley, so small a picture's depth is a centimetre out.
            let lining = DAffine3::from_scale(DVec3::splat(0.99));
            let Sweep([mut walls, _]) = Sweep::new(&mesh, [(&positions, lining); 2]);
            walls.extend(oracle::triangles(&[ground()]));
            assert_eq!(shot.clone().occluded_by(&walls).take(&mut rig).brightness(), 0.0, "in frame {frame}");
        }
    }
    assert!(shot.take(&mut rig).brightness() > 0.001 && rig.stats().rain.splashes.alive > 500);
}

fn a_pose_that_does_not_fit_is_refused(device: &Device) {
    let (mut rig, (mesh, flat)) = (Rig::new(device, DROPS_ONLY), cloth(1, 2.0));
    let (rigid, plain, figure) =
        (rig.add_mesh(ground()), rig.add(Source::deforming(mesh.clone(), at(0.0, 2.0, 0.0))), Figure::new().0);
    let figure = rig.add(Source::deforming(figure, at(4.0, 0.0, 0.0)));
    for (source, pose, words) in [
        (rigid, MeshPose::Positions(flat.clone()), "not made from a deforming mesh"),
        (plain, MeshPose::Positions(flat[1..].into()), "not as many"),
        (plain, MeshPose::Positions(vec![Vec3::NAN; 4]), "not finite"),
        (plain, MeshPose::Positions(vec![Vec3::splat(1e30); 4]), "10,000 km"),
        (plain, MeshPose::Bones(vec![Affine3A::IDENTITY]), "no weights"),
        (figure, MeshPose::Bones(vec![Affine3A::IDENTITY; 8]), "fewer"),
        (figure, MeshPose::Bones(vec![Affine3A::NAN; 9]), "not finite"),
    ] {
        let message = rig.world.pose_source(source, pose).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(rig.world.add_source(Source::deforming(mesh, DAffine3::IDENTITY).surface(Surface::Water)).is_err());
    let (buffer, bounds) = (Buffer::new(device, "test/vertices", 11).unwrap(), Aabb::from_points(flat));
    for (bounds, words) in
        [(bounds, "too short"), (Aabb::EMPTY, "bounds"), (Aabb::new(Vec3::ZERO, Vec3::ZERO), "point")]
    {
        let read =
            rig.runner.draw(|commands| rig.world.read_vertices(commands, &[HostVertices::new(plain, &buffer, bounds)]));
        assert!(read.unwrap_err().to_string().contains(words));
    }

    // It still shelters, also once it has lost vertices that were only on the GPU.
    pose_from_buffer(&mut rig, plain, &cloth(1, 2.0).1);
    for _ in 0..2 {
        rig.run(0.5, 10);
        let landings: Vec<_> = rig.impacts().into_iter().filter(|impact| impact.source == Some(rigid)).collect();
        assert!(landings.len() > 100 && landings.iter().all(|impact| impact.position.abs().max_element() > 1.0));
        rig.world.discard_gpu_state();
    }
}

//! From inside a sealed room, no effect of the weather changes the picture.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3, dvec3, vec2};
use pluvia::{FogBank, Source};
use pluvia_assets::{Mesh, Surface};
use pluvia_gpu::Device;

use crate::oracle;
use crate::picture::{Picture, Shot};
use crate::rig::{Rig, wet_query};
use crate::shapes::{at, between, block, faces, from_triangles, prism, sheet, within};

crate::tests![
    no_effect_changes_the_picture_in_a_sealed_room,
    a_room_that_appears_in_the_rain_is_dry_at_once,
    every_cabin_of_a_fleet_is_dry_near_and_far,
    an_open_boat_is_no_cabin,
    fog_and_cloud_start_beyond_the_window,
    a_hall_is_clear_from_just_inside_its_door,
    a_hall_is_clear_when_seen_from_outside,
    fog_fills_an_open_car_park_or_tunnel_evenly,
];

const EVERYTHING: &str = "sky.enabled=true; clouds.enabled=true; fog.enabled=true; water.enabled=true; clouds.steps=8; \
                          fog.density=0.05; fog.falloff=500; fog.slices=32; rain.intensity=80; drops.density=60; \
                          water.wave_height=0.3; water.reflection_steps=0; aquarium.resolution=32; cover.rays=4; \
                          cover.near_distance=12; cover.far_distance=24; cover.far_resolution=48; \
                          mist.tint=[1, 1, 1, 8]";
const BACKDROP: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Situation {
    OnLand,
    Driving,
    Cellar,
    Submerged,
    Sailing,
}

#[derive(Debug)]
struct Room {
    situation: Situation,
    site: DVec3,
    half_size: Vec3,
    wall_thickness: f32,
    /// How far the ridge is over the eaves.
    gable: f32,
    is_one_mesh: bool,
    turn: DQuat,
    /// Whether the turn is in the vertices, and not in the transform.
    is_turned_in_mesh: bool,
    floor: f64,
    velocity: DVec3,
    /// Radians a second, about the vertical.
    spin: f64,
}

impl Room {
    fn new(situation: Situation, random: &mut Rng) -> Self {
        let moves = matches!(situation, Situation::Driving | Situation::Sailing);
        let lean = if random.u8(..3) == 0 { within(random, 0.2).with_y(0.0) } else { DVec3::ZERO };
        let half_size =
            Vec3::from([(1.0, 2.5), (1.0, 1.6), (1.0, 4.0)].map(|(low, high)| between(random, low, high) as f32));
        Self {
            situation,
            site: if random.bool() { within(random, 1e6).with_y(0.0) } else { within(random, 3.0).with_y(0.0) },
            half_size,
            wall_thickness: [0.0, 0.0, 0.02, 0.3][random.usize(..4)],
            gable: if random.bool() { between(random, 0.3, 1.5) as f32 } else { 0.0 },
            is_one_mesh: random.bool(),
            turn: DQuat::from_scaled_axis(lean) * DQuat::from_rotation_y(between(random, 0.0, 6.3)),
            is_turned_in_mesh: random.bool(),
            floor: match situation {
                Situation::OnLand | Situation::Driving => 0.35 + 5.0 * lean.length(),
                Situation::Cellar | Situation::Sailing => between(random, -2.0, 0.2),
                Situation::Submerged => between(random, -9.0, -3.5),
            },
            velocity: if moves { within(random, 30.0).with_y(0.0) } else { DVec3::ZERO },
            spin: if moves { between(random, -0.5, 0.5) } else { 0.0 },
        }
    }

    /// Its meshes, with a cupboard against one wall.
    fn meshes(&self) -> Vec<Arc<Mesh>> {
        let shell = |out: f32| {
            let (x, top) = (self.half_size.x + out, 2.0 * self.half_size.y + out);
            let ridge = (self.gable > 0.0).then_some(vec2(0.0, top + self.gable + out));
            let outline: Vec<Vec2> =
                [vec2(-x, -out), vec2(x, -out), vec2(x, top)].into_iter().chain(ridge).chain([vec2(-x, top)]).collect();
            prism(&outline, self.half_size.z + out)
        };
        let mut parts = shell(self.wall_thickness);
        if self.wall_thickness > 0.0 {
            parts.extend(shell(0.0).into_iter().map(|face| face.into_iter().map(|[a, b, c]| [a, c, b]).collect()));
        }
        parts
            .push(block([self.half_size.x - 0.4, 0.0, -0.5], [self.half_size.x - 0.02, 0.9, 0.4]).triangles().to_vec());
        if self.is_turned_in_mesh {
            parts.iter_mut().flatten().flatten().for_each(|corner| *corner = self.turn.as_quat() * *corner);
        }
        if self.is_one_mesh { vec![parts.concat()] } else { parts }.iter().map(|part| from_triangles(part)).collect()
    }

    fn world_from_room(&self, time: f64) -> DAffine3 {
        let place = self.site + DVec3::Y * self.floor + self.velocity * time;
        DAffine3::from_rotation_translation(DQuat::from_rotation_y(self.spin * time) * self.turn, place)
    }

    fn world_from_mesh(&self, time: f64) -> DAffine3 {
        let unturned = if self.is_turned_in_mesh { self.turn.inverse() } else { DQuat::IDENTITY };
        self.world_from_room(time) * DAffine3::from_quat(unturned)
    }

    fn lay_out_surroundings(&self, rig: &mut Rig) {
        let mut add = |mesh, surface| {
            rig.add(Source::new(mesh, DAffine3::from_translation(self.site)).surface(surface).without_field())
        };
        let is_at_sea = !matches!(self.situation, Situation::OnLand | Situation::Driving);
        add(sheet([-200.0; 2], [200.0; 2], if is_at_sea { -12.0 } else { 0.0 }), Surface::Ground);
        if is_at_sea {
            add(sheet([-200.0; 2], [200.0; 2], 0.0), Surface::Water);
        }
        if self.situation == Situation::Cellar {
            add(block([-9.0, -12.0, -9.0], [9.0, 6.5, 9.0]), Surface::Solid);
        }
    }
}

/// `PLUVIA_ROOMS` says how many to try, or gives a range of seeds, as in `200..210`.
fn no_effect_changes_the_picture_in_a_sealed_room(device: &Device) {
    use Situation::{Cellar, Driving, OnLand, Sailing, Submerged};
    // A crevice, a crease, a floor's rim or a leaning corner is in view, or a moored boat cuts slivers from the sea.
    // A particle is in a hull's corner, on an eave's edge, under a floor at the waterline, or at the picture's edge.
    const HARD: [u64; 29] = [
        40, 60, 66, 75, 103, 123, 128, 163, 200, 271, 458, 528, 881, 1053, 1263, 1395, 1438, 1588, 2418, 2450, 2466,
        2736, 2890, 3460, 3553, 4008, 4020, 5048, 5073,
    ];
    let rooms = std::env::var("PLUVIA_ROOMS").unwrap_or("10".into());
    let (first, end) = rooms.split_once("..").unwrap_or(("0", &rooms));
    let mut faults = vec![];
    for seed in (first.parse().unwrap()..end.parse().unwrap()).chain(HARD) {
        let situation = [OnLand, Driving, Cellar, Sailing, Submerged][seed as usize % 5];
        let random = &mut Rng::with_seed(seed);
        let (room, wind) = (Room::new(situation, random), within(random, 12.0).with_y(0.0));
        // A storm's sky dims the particles, so most rooms are lit without it.
        let has_sky = seed % 3 == 0 && !HARD.contains(&seed);
        let mut rig = Rig::new(device, &format!("{EVERYTHING}; rain.wind={wind}; sky.enabled={has_sky}"));
        room.lay_out_surroundings(&mut rig);
        let meshes = room.meshes();
        let sources = rig.add_unbaked(&meshes, room.world_from_mesh(0.0));
        rig.set("wet.enabled=true");

        // The eye strolls through the room, and each picture is near one of its corners.
        let (step, half_size) = (between(random, 0.01, 0.06), room.half_size.as_dvec3());
        let (start, stroll) = (within(random, 1.0) * dvec3(0.4, 0.7, 0.75), within(random, 0.4));
        for frame in 0..4 {
            let (time, corner) = (f64::from(frame) * step, within(random, 1.0).signum() + within(random, 0.4));
            let in_room = |shares: DVec3| room.world_from_room(time).transform_point3((shares + DVec3::Y) * half_size);
            let eye = in_room(start + stroll * time);
            rig.move_all(&sources, room.world_from_mesh(time));
            rig.go_to(eye);
            rig.step(if frame == 0 { 0.25 } else { step as f32 });

            let walls: Vec<_> =
                meshes.iter().flat_map(|mesh| oracle::placed(mesh, room.world_from_mesh(time))).collect();
            let mut shot = Shot::new(eye, in_room(corner));
            shot.camera.clip_from_view = glam::camera::rh::proj::vulkan::perspective_infinite_reverse(1.1, 1.5, 0.01);
            (shot.backdrop, shot.lighting.sun_direction) = (BACKDROP, Vec3::ONE.normalize());
            let shot = shot.occluded_by(&walls);
            let wetness = shot.wetness(&mut rig).into_iter().map(|water| water.truncate().max_element());
            let drawn = shot.take(&mut rig).0.into_iter().map(|seen| (seen - BACKDROP).abs().max_element());
            for (what, changes, least) in
                [("wet", wetness.collect::<Vec<_>>(), 0.004), ("drawn on", drawn.collect(), 2e-4)]
            {
                let changed: Vec<_> = Picture::pixels().zip(changes).filter(|&(_, change)| change > least).collect();
                let Some(&(pixel, change)) = changed.get(changed.len() / 2) else { continue };
                let way = shot.ray(pixel) * 20.0;
                let point = eye + way * oracle::crossing(&walls, eye, eye + way).unwrap();
                let (count, at) = (changed.len(), room.world_from_room(time).inverse().transform_point3(point));
                faults.push(format!("room {seed}, frame {frame}: {count} pixels are {what}, {pixel:?} at {at:.3} by {change:.4}; {room:.2?}"));
            }
        }
        let stats = rig.stats().rain;
        assert!(stats.mist.born > 0 || matches!(situation, Submerged | Cellar), "it did not rain on {room:?}");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn a_room_that_appears_in_the_rain_is_dry_at_once(device: &Device) {
    let (room, eye) = (block([-2.0, 0.05, -3.0], [2.0, 3.0, 3.0]), dvec3(0.0, 1.5, 2.5));
    let walls = oracle::placed(&room, DAffine3::IDENTITY);
    for jumps in [false, true] {
        let mut rig = Rig::new(device, &format!("{EVERYTHING}; rain.wind=[4, 0, 1]; wet.enabled=true"));
        rig.add_mesh(crate::shapes::ground());
        let source = |pose| Source::new(room.clone(), pose).stationary(true).without_field();
        let elsewhere = jumps.then(|| rig.add(source(at(30.0, 0.0, 0.0))));
        rig.go_to(eye);
        let mut shot = Shot::new(eye, DVec3::ZERO);
        shot.backdrop = BACKDROP;
        let shot = shot.occluded_by(&walls);
        let changed = |rig: &mut Rig| {
            let wet = shot.wetness(rig).into_iter().filter(|water| water.truncate().max_element() > 0.004).count();
            [wet, shot.take(rig).0.into_iter().filter(|seen| (seen - BACKDROP).abs().max_element() > 2e-4).count()]
        };
        rig.run(0.5, 10);
        assert!(changed(&mut rig).iter().all(|&pixels| pixels > 1000), "no weather shows without the room");

        rig.impacts();
        match elsewhere {
            Some(room) => rig.move_all(&[room], DAffine3::IDENTITY),
            None => _ = rig.add(source(DAffine3::IDENTITY)),
        }
        for frame in 0..3 {
            rig.step(1.0 / 60.0);
            assert_eq!(changed(&mut rig), [0, 0], "wet and drawn-on pixels in frame {frame}; jumps: {jumps}");
            let is_inside = |at: DVec3| (at - DVec3::Y).abs().cmplt(dvec3(1.9, 1.9, 2.9)).all();
            assert!(!rig.impacts().iter().any(|impact| is_inside(impact.position)), "an impact in frame {frame}");
        }
    }
}

fn every_cabin_of_a_fleet_is_dry_near_and_far(device: &Device) {
    let mut rig = Rig::wet(device, "drops.density=0; rain.wind=[3, 0, 2]");
    rig.add_mesh(crate::shapes::ground());
    // Fifty buses of six panels each, the last of which is as long as a train.
    let place = |bus: usize, time: f64| {
        dvec3((bus * bus) as f64 / 3.0 + 3.0 * bus as f64, 0.0, time * (10.0 + bus as f64 % 3.0 * 10.0))
    };
    let panels = |bus: usize| faces([-1.2, 0.4, -4.0], [1.2, 2.6, if bus == 49 { 60.0 } else { 4.0 }]);
    let pose = |bus, time| DAffine3::from_translation(place(bus, time));
    let fleet: Vec<_> = (0..50).map(|bus| rig.add_unbaked(&panels(bus), pose(bus, 0.0))).collect();
    rig.step(0.0);
    for frame in 1..=4 {
        let time = f64::from(frame) / 60.0;
        fleet.iter().enumerate().for_each(|(bus, panels)| rig.move_all(panels, pose(bus, time)));
        let surfaces =
            [(dvec3(1.17, 0.4, 3.97), Vec3::Y), (dvec3(0.0, 1.5, 4.0), Vec3::NEG_Z), (dvec3(-1.2, 2.55, 0.0), Vec3::X)];
        let query = |bus, (point, normal): (DVec3, Vec3)| wet_query(place(bus, time) + point, normal);
        let mut queries: Vec<_> = (0..50).flat_map(|bus| surfaces.map(|surface| query(bus, surface))).collect();
        queries.extend([0, 49].map(|bus| query(bus, (DVec3::Y * 2.6, Vec3::Y))));
        rig.world.ask_wetness(rig.view, &queries).unwrap();
        rig.step(1.0 / 60.0);
        rig.runner.finish().unwrap();
        let answers = rig.world.take_wetness(rig.view).unwrap();
        let (cabins, roofs) = answers.split_at(150);
        assert_eq!(cabins.iter().find(|answer| answer.soak + answer.film > 0.0), None);
        assert!(roofs.iter().all(|answer| answer.film > 0.5), "{roofs:?}");
    }
}

fn an_open_boat_is_no_cabin(device: &Device) {
    let mut skin = prism(&[(-0.6, 0.0), (0.6, 0.0), (1.0, 0.9), (-1.0, 0.9)].map(Into::into), 3.0);
    skin.remove(2);
    // It lies askew in its mesh, so that its sides cross the hull's rows.
    let turn = glam::Quat::from_rotation_y(0.3);
    let boat = from_triangles(&skin.concat().iter().map(|corners| corners.map(|at| turn * at)).collect::<Vec<_>>());
    let mut rig = Rig::wet(device, "drops.density=0; rain.wind=[0, 0, 0]");
    let boat = rig.add_unbaked(&[boat], DAffine3::IDENTITY);
    let pose = |step: u8| at(0.0, 0.0, 0.001 * f64::from(step));
    let side = |number: u8| {
        let (up, along) = (f32::from(number % 8) / 10.0 + 0.1, f32::from(number / 8) * 0.37 - 2.0);
        let point = (turn * Vec3::new(0.6 + 0.4 * up, 0.9 * up, along)).as_dvec3();
        wet_query(pose(3).transform_point3(point), turn * Vec3::new(-0.9, 0.4, 0.0).normalize())
    };
    for step in 0..4 {
        rig.move_all(&boat, pose(step));
        rig.step(0.1);
    }
    let answers = rig.ask(&(0..88).map(side).collect::<Vec<_>>());
    assert_eq!(answers.iter().filter(|answer| answer.soak < 0.1).count(), 0, "dry places on its inner side");
}

fn fog_and_cloud_start_beyond_the_window(device: &Device) {
    let fog = "fog.enabled=true; fog.density=0.02; fog.falloff=1000000; fog.blur=0";
    let cloud = "clouds.enabled=true; clouds.coverage=1; clouds.base=200; clouds.thickness=600; clouds.density=0.05";
    for (weather, altitude) in [(fog, 0.0), (cloud, 350.0)] {
        let eye = DVec3::Y * (altitude + 1.7);
        let mut rig =
            Rig::new(device, &format!("rain.intensity=0; wet.enabled=false; aquarium.resolution=32; {weather}"));
        rig.go_to(eye);
        let through = |rig: &mut Rig, metres: f64| {
            rig.cut();
            Shot::evenly_lit(eye, eye + DVec3::NEG_Z).facing_a_wall(metres).transmittance(rig).centre().x
        };
        let lifted = DAffine3::from_translation(DVec3::Y * altitude);
        rig.add_unbaked(&[0.0, 3.0].map(|y| sheet([-3.0; 2], [3.0; 2], y)), lifted);
        let [near, far] = [3.0, 60.0].map(|metres| through(&mut rig, metres));
        assert!(near < 0.995 && far < 0.8, "a canopy keeps none out, but {near} and {far} show in {weather}");
        rig.add_unbaked(&[block([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0])], lifted);
        let [inside, outside] = [3.0, 60.0].map(|metres| through(&mut rig, metres));
        assert!(inside > 0.9995 && outside > far && outside < far.powf(0.8), "{inside} and {outside} against {far}");
    }
}

fn a_hall_is_clear_from_just_inside_its_door(device: &Device) {
    let mut rig =
        Rig::new(device, "rain.intensity=0; aquarium.resolution=32; fog.enabled=true; fog.density=0.05; fog.blur=0");
    let mut walls = faces([-5.0, 0.0, -18.0], [5.0, 4.0, 0.5]);
    walls.pop();
    walls.extend([-5.0, 1.0].map(|x| block([x, 0.0, 0.5], [x + 4.0, 4.0, 0.6])));
    rig.add_unbaked(&walls, DAffine3::IDENTITY);
    rig.step(0.0);
    let [inwards, outwards] = [DVec3::NEG_Z, DVec3::Z].map(|way| {
        let shot = Shot::evenly_lit(DVec3::Y * 1.7, DVec3::Y * 1.7 + way);
        shot.facing_a_wall(18.0).transmittance(&mut rig).centre().x
    });
    assert!(inwards > 0.999 && outwards < 0.5, "{inwards} and {outwards}");
}

fn a_hall_is_clear_when_seen_from_outside(device: &Device) {
    const DENSITY: f64 = 0.05;
    let fog = format!("fog.enabled=true; fog.density={DENSITY}; fog.blur=0; fog.falloff=1000000");
    let mut rig =
        Rig::new(device, &format!("rain.intensity=0; aquarium.resolution=32; cover.far_resolution=192; {fog}"));
    // Its front is glass, which stops rain and is not in the depth buffer.
    let (eye, mut walls) = (DVec3::Y * 1.7, faces([-2.0, 0.0, -20.0], [2.0, 3.0, -5.0]));
    walls.extend([crate::shapes::ground(), block([-12.0, 0.0, -30.0], [12.0, 9.0, -22.0])]);
    rig.add_unbaked(&walls, DAffine3::IDENTITY);
    let glass = oracle::placed(&walls.remove(5), DAffine3::IDENTITY);
    let opaque: Vec<_> = walls.iter().flat_map(|mesh| oracle::placed(mesh, DAffine3::IDENTITY)).collect();
    rig.step(0.0);

    let shot = Shot::evenly_lit(eye, eye + DVec3::NEG_Z).occluded_by(&opaque);
    let (seen, surfaces, panes) = (shot.transmittance(&mut rig), shot.surfaces(&opaque), shot.surfaces(&glass));
    assert!(panes.iter().flatten().count() > 1000);
    for ((pixel, surface), pane) in Picture::pixels().zip(surfaces).zip(panes) {
        let Some((end, _)) = pane.or(surface).filter(|(end, _)| end.distance(eye) < 40.0) else { continue };
        let (metres, expected) = (-f64::from(seen.at(pixel).x).ln() / DENSITY, end.distance(eye));
        assert!((metres - expected).abs() < 0.3 + 0.03 * expected, "{metres} m of fog at {pixel:?}, not {expected}");
    }

    let centre = seen.centre().x;
    let bank = FogBank::new(at(0.0, 1.5, -12.0) * DAffine3::from_scale(dvec3(3.0, 3.0, 6.0)), 0.3);
    rig.world.add_fog_bank(bank).unwrap();
    assert!(shot.transmittance(&mut rig).centre().x < 0.6 * centre, "a fog bank in the hall does not show");
}

fn fog_fills_an_open_car_park_or_tunnel_evenly(device: &Device) {
    let fog = "fog.enabled=true; fog.density=0.05; fog.blur=0; cover.far_distance=96; cover.far_resolution=192";
    let deck = vec![block([-20.0, 2.6, -44.0], [20.0, 2.8, -4.0])];
    let tunnel = faces([-3.0, 0.0, -44.0], [3.0, 4.0, -4.0])[..4].to_vec();
    for mut meshes in [deck, tunnel] {
        let mut rig = Rig::new(device, &format!("rain.intensity=0; aquarium.resolution=32; {fog}"));
        meshes.push(crate::shapes::ground());
        let triangles: Vec<_> = meshes.iter().flat_map(|mesh| oracle::placed(mesh, DAffine3::IDENTITY)).collect();
        let shot = Shot::evenly_lit(DVec3::Y * 1.7, dvec3(0.0, 1.7, -1.0)).occluded_by(&triangles);
        rig.step(0.0);
        let open = shot.transmittance(&mut rig);
        rig.add_unbaked(&meshes, DAffine3::IDENTITY);
        rig.step(0.0);
        let covered = shot.transmittance(&mut rig);
        assert_eq!(Picture::pixels().filter(|&at| (covered.at(at) - open.at(at)).x.abs() > 0.02).count(), 0);
    }
}

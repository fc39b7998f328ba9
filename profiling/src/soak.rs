//! A soak test: long rain, snow and hail on sealed shelters. A drop that got into one would have to land there, so checking impacts
//! finds every leak.

use anyhow::{Result, ensure};
use glam::{DAffine3, DQuat, DVec3, dvec3};
use pluvia::{Source, SourceId, Step, Taps};
use pluvia_assets::Primitive;
use pluvia_gpu::Device;

use crate::harness::Harness;
use crate::scenario::Scenario;
use crate::shapes;

/// A point must be this many metres inside a shelter to count, which allows for rounding.
const INSIDE: f64 = 0.002;
/// An impact is moved this many metres along its normal, to tell which side it came from.
const PROBE: f64 = 0.005;

/// A box of six separate sheets.
struct Shelter {
    walls: Vec<SourceId>,
    size: DVec3,
    centre: DVec3,
    turn: DQuat,
    /// The angular velocity, in radians a second. A shelter that spins also moves in a circle.
    spin: DVec3,
}

impl Shelter {
    fn frame(&self, time: f64) -> DAffine3 {
        let circling = dvec3((4.0 * time).sin(), 0.0, (4.0 * time).cos()) * self.spin.length().min(1.0);
        let turn = DQuat::from_scaled_axis(self.spin * time) * self.turn;
        DAffine3::from_rotation_translation(turn, self.centre + circling)
    }

    /// The walls' transform. It is mirrored and scaled unevenly, so that those cases are tested too.
    fn pose(&self, time: f64) -> DAffine3 {
        self.frame(time) * DAffine3::from_scale(self.size * dvec3(-1.0, 1.0, 1.0))
    }
}

fn build(harness: &mut Harness, home: DVec3, random: &mut fastrand::Rng) -> Result<Vec<Shelter>> {
    let wall = |index: usize| {
        let corner = |(u, v)| {
            glam::Vec3::from(std::array::from_fn(|axis| [(index % 2) as f32 - 0.5, u, v][(axis + index / 2) % 3]))
        };
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(corner);
        shapes::mesh(&Primitive::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]], 0))
    };
    let walls = (0..6).map(wall).collect::<Result<Vec<_>, _>>()?;
    let mut shelter = |plot: u32| {
        let [size, turn, spin] = [(); 3].map(|()| DVec3::from([(); 3].map(|()| random.f64())));
        let mut shelter = Shelter {
            walls: vec![],
            size: 1.5 + 2.5 * size,
            centre: home + (dvec3((plot % 4).into(), 0.0, (plot / 4).into()) - 1.5).with_y(0.0) * 9.5,
            turn: DQuat::from_scaled_axis(if plot.is_multiple_of(2) { DVec3::ZERO } else { 6.0 * turn }),
            spin: if plot.is_multiple_of(3) { 3.0 * spin } else { DVec3::ZERO },
        };
        shelter.walls =
            harness.world.add_sources(walls.iter().map(|wall| Source::new(wall.clone(), shelter.pose(0.0))))?;
        Ok(shelter)
    };
    (0..16).map(&mut shelter).collect()
}

pub fn run(device: &Device, drops: u64) -> Result<()> {
    let settings = [
        "drops.density=400",
        "drops.height=5",
        "rain.intensity=80",
        "splashes.enabled=false",
        "mist.enabled=false",
        // A third of each kind.
        "weather.temperature=1",
        "weather.hail=0.33",
    ];
    let (scenario, mut random) = (Scenario::empty(dvec3(1e6, 0.0, -3e5)), fastrand::Rng::with_seed(1));
    let (mut harness, home) = (Harness::new(device, &scenario, &settings)?, scenario.eye);
    let shelters = build(&mut harness, home, &mut random)?;
    let mut taps = Taps::default();
    taps.impacts = true;
    harness.world.set_taps(harness.view, taps)?;

    let (mut time, mut frames, mut impacts, mut leaks) = (0.0, 0, 0, 0);
    let mut by_kind = [0; 3];
    while harness.stats()?.rain.drops.born < drops {
        let seconds = [0.002, 0.007, 0.016, 0.033, 0.1][frames / 7 % 5];
        if frames % 50 == 0 {
            let wind = glam::DVec2::from_angle(7.0 * random.f64()) * [0.0, 4.0, 15.0, 60.0][random.usize(..4)];
            harness.set(&[&format!("rain.wind=[{}, 0, {}]", wind.x, wind.y)])?;
        }
        time += seconds;
        for shelter in &shelters {
            shelter.walls.iter().try_for_each(|&wall| harness.world.move_source(wall, shelter.pose(time)))?;
        }
        harness.go_to(home + dvec3(time.sin(), 0.0, time.cos()) * 6.0)?;
        harness.runner.simulate(&mut harness.world, Step::new(seconds as f32))?;
        harness.runner.finish()?;
        let interiors: Vec<_> =
            shelters.iter().map(|shelter| (shelter.frame(time).inverse(), shelter.size / 2.0 - INSIDE)).collect();
        for impact in harness.world.take_impacts(harness.view)? {
            let point = impact.position + PROBE * impact.normal.as_dvec3();
            leaks +=
                interiors.iter().filter(|(frame, half)| frame.transform_point3(point).abs().cmplt(*half).all()).count();
            impacts += 1;
            by_kind[impact.kind as usize] += 1;
        }
        frames += 1;
    }
    let rain = harness.stats()?.rain;
    let (gpu, born, landed) = (&device.capabilities().name, rain.drops.born, rain.impacts);
    println!("{gpu}: {born} drops in {frames} frames; {impacts} of {landed} impacts checked; {leaks} inside a shelter");
    println!("{} raindrops, {} flakes and {} hailstones landed", by_kind[0], by_kind[1], by_kind[2]);
    ensure!(leaks == 0 && impacts == rain.impacts, "the soak failed");
    Ok(())
}

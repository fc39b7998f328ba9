//! Rain and smoke between two panes of glass, and smoke at a host's own water.

use glam::{DVec3, Vec3, dvec3};
use pluvia::{Glass, HostWater, Part, Target, WaterMode};
use pluvia_gpu::Device;

use crate::picture::{Pane, Picture, Shot};
use crate::rig::{DROPS_ONLY, Rig, assert_near};
use crate::volumes::smoke;

crate::tests![rain_sorts_between_two_panes, smoke_sorts_between_two_panes, smoke_is_split_at_a_hosts_water];

const TINTS: [[f32; 4]; 2] = [[0.0, 0.0, 0.3, 0.5], [0.4, 0.0, 0.0, 0.6]];

fn panes_at(rig: &mut Rig, shot: &Shot, metres: [f64; 2]) -> [Pane; 2] {
    [0, 1].map(|pane| {
        let depth = shot.clone().facing_a_wall(metres[pane]).depth[0];
        Pane::new(rig, |_| (depth, TINTS[pane]))
    })
}

fn as_layers<'a>(target: &mut Target<'a>, [Pane(near), Pane(far)]: &'a [Pane; 2]) {
    let glass = target.glass.insert(Glass::new(&near[0]));
    (glass.layer, glass.second.insert(pluvia::Pane::new(&far[0])).layer) = (Some(&near[1]), Some(&far[1]));
}

fn through(pane: usize, behind: Vec3) -> Vec3 {
    Vec3::from_slice(&TINTS[pane]) + (1.0 - TINTS[pane][3]) * behind
}

fn rain_sorts_between_two_panes(device: &Device) {
    let green = "drops.area=[8, 4]; drops.height=4; drops.density=300; drops.min_diameter=4; drops.tint=[0, 2, 0, 16]; rain.scale=3";
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; collision.depth=false; {green}"));
    rig.go_to(DVec3::ZERO);
    rig.step(0.1);
    let shot = Shot::evenly_lit(DVec3::Z * 10.0, DVec3::ZERO).orthographic(6.0).facing_a_wall(30.0);
    let [light, clear] = shot.light_and_transmittance(&mut rig);
    assert!(light.brightness() > 0.01);
    for (place, metres) in [[15.0, 20.0], [5.0, 15.0], [2.0, 5.0]].into_iter().enumerate() {
        let panes = panes_at(&mut rig, &shot, metres);
        let pixel = |(light, clear): (&Vec3, &Vec3)| {
            let rain = |at: usize, behind: Vec3| if at == place { light + clear * behind } else { behind };
            rain(0, through(0, rain(1, through(1, rain(2, Vec3::splat(shot.backdrop))))))
        };
        let expected = Picture(light.0.iter().zip(&clear.0).map(pixel).collect());
        let off = shot.take_with(&mut rig, &panes, as_layers).difference(&expected);
        assert!(off < 2e-3, "rain behind {place} panes is off by {off}");

        // A host that blends its own glass gets the rain in just one of the three parts.
        for (index, part) in [Part::BehindGlass, Part::BetweenPanes, Part::InFront].into_iter().enumerate() {
            let drawn = shot.take_with(&mut rig, &panes, |target, [Pane(near), Pane(far)]| {
                (target.part, target.glass.insert(Glass::new(&near[0])).second) =
                    (part, Some(pluvia::Pane::new(&far[0])));
            });
            assert_eq!(
                drawn.difference(&Picture(vec![Vec3::splat(shot.backdrop); drawn.0.len()])) > 1e-3,
                index == 2 - place
            );
        }
    }
}

fn smoke_sorts_between_two_panes(device: &Device) {
    let mut rig = Rig::dry(device, "volumes.history=0; volumes.step=0.5; volumes.cross_shadows=false");
    let shot = Shot::evenly_lit(DVec3::Z * 10.0, DVec3::ZERO).orthographic(4.0).facing_a_wall(30.0);
    // Unlike puffs at uneven distances: in front of both panes, between them, and behind both.
    let puffs = [(8.0, Vec3::X), (2.0, Vec3::Y), (-12.0, Vec3::Z)].map(|(z, colour)| {
        let mut puff = smoke(DVec3::Z * z);
        (puff.material.colour, puff.material.extinction) = (colour, 0.7);
        puff
    });
    let alone = puffs.clone().map(|puff| {
        let id = rig.world.add_volume(puff).unwrap();
        rig.step(0.0);
        let seen = shot.light_and_transmittance(&mut rig).map(|picture| picture.centre());
        rig.world.remove_volume(id).map(|()| seen).unwrap()
    });
    puffs.into_iter().for_each(|puff| _ = rig.world.add_volume(puff).unwrap());
    rig.step(0.0);
    let panes = panes_at(&mut rig, &shot, [4.0, 10.0]);
    let puff = |index: usize, behind: Vec3| alone[index][0] + alone[index][1] * behind;
    let expected = puff(0, through(0, puff(1, through(1, puff(2, Vec3::splat(shot.backdrop))))));
    let seen = shot.take_with(&mut rig, &panes, as_layers).centre();
    assert!(seen.abs_diff_eq(expected, 0.01), "{seen} is not {expected}");
}

fn smoke_is_split_at_a_hosts_water(device: &Device) {
    let mut rig = Rig::dry(device, "volumes.history=0; volumes.step=0.5");
    let id = rig.world.add_volume(smoke(DVec3::ZERO)).unwrap();
    rig.step(0.0);
    let mut down = Shot::new(DVec3::Y * 3.0, dvec3(0.0, 0.0, -1e-6)).orthographic(4.0).facing_a_wall(6.0).unlit();
    down.backdrop = 1.0;
    let whole = f64::from(down.take(&mut rig).centre().x);
    let [surface, _] = panes_at(&mut rig, &down, [3.0; 2]);
    for (mode, is_submerged, shares) in [
        (WaterMode::Split, false, [0.5, 0.5]),
        (WaterMode::Above, false, [0.0, 0.5]),
        (WaterMode::Above, true, [0.5, 0.0]),
    ] {
        let mut volume = rig.world.volume(id).unwrap();
        volume.water = mode;
        rig.world.set_volume(id, volume).unwrap();
        rig.step(0.0);
        let parts = [(Part::BeyondWater, shares[0]), (Part::Behind, shares[1]), (Part::All, shares[0] + shares[1])];
        for (part, share) in parts {
            let picture = down.take_with(&mut rig, &surface, |target, Pane([depth, _])| {
                (target.part, target.water.insert(HostWater::new(depth)).is_submerged) = (part, is_submerged);
            });
            assert_near(&format!("{mode:?} in {part:?}"), picture.centre().x.into(), whole.powf(share), 0.04);
        }
    }
}

//! Glass, water, rain, fog and cloud cover one another in the order of their depths.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3, dvec3};
use pluvia::{FogBank, FogBankId, Part, SourceId};
use pluvia_gpu::Device;

use crate::atmosphere::Atmosphere;
use crate::picture::{Pane, Picture, SIZE, Shot};
use crate::rig::{CALM, DROPS_ONLY, ENVIRONMENT, Rig};
use crate::shapes::sheet;
use crate::{Lacks, devices, glslc};
use Layer::{Cloud, Fog, Glazing, Rain, Water};

crate::tests![
    every_order_matches_a_sorted_composite,
    fog_blurs_what_is_behind_it_and_nothing_in_front,
    two_parts_make_the_whole,
    a_hosts_shader_sorts_refracts_and_is_lit_through_the_include,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Layer {
    Glazing,
    Water,
    Rain,
    Fog,
    Cloud,
}

/// Metres from the camera to each place in the order, and to the backdrop.
const SLOTS: [f64; 6] = [150.0, 400.0, 1000.0, 2200.0, 4500.0, 8000.0];
const TINT: [f32; 4] = [0.0, 0.1, 0.45, 0.5];
const EXTINCTION: Vec3 = Vec3::new(1e-4, 0.0, 2e-4);

/// Level layers, seen straight up or down with no perspective. The rain stays where it is, and all else moves.
struct Stack {
    rig: Rig,
    water: SourceId,
    bank: FogBankId,
}

impl Stack {
    /// The rain is in the slot `rain`, whether or not it is shown.
    fn shoot(&mut self, up: f64, rain: usize, shown: &[(usize, Layer)]) -> (Shot, Option<Pane>) {
        let (eye, rig) = (DVec3::Y * -up * SLOTS[rain], &mut self.rig);
        let slot = |layer| shown.iter().find(|shown| shown.1 == layer).map(|shown| SLOTS[shown.0]);
        let place = |layer| DAffine3::from_translation(eye + DVec3::Y * slot(layer).map_or(-5e4, |metres| up * metres));
        let ground = place(Cloud).translation.y - 10_025.0;
        let [rain, cloud, water] = [Rain, Cloud, Water].map(|layer| slot(layer).is_some());
        let coverage = u8::from(cloud);
        rig.set(&format!(
            "drops.visible={rain}; clouds.coverage={coverage}; sky.ground_level={ground}; water.enabled={water}"
        ));
        let mut bank = FogBank::new(place(Fog) * DAffine3::from_scale(dvec3(50.0, 20.0, 50.0)), 0.035);
        (bank.colour, bank.softness) = (Vec3::new(1.0, 0.1, 0.1), 0.0);
        rig.world.set_fog_bank(self.bank, bank).unwrap();
        rig.world.move_source(self.water, place(Water)).unwrap();
        rig.step(0.0);
        let view = || Shot::evenly_lit(eye, eye + dvec3(0.0, up, -1e-7)).orthographic(6.0);
        let depth = slot(Glazing).map(|metres| view().facing_a_wall(metres).depth[0]);
        let pane =
            depth.map(|depth| Pane::new(rig, |[x, _]| if x % 40 < 30 { (depth, TINT) } else { (0.0, [0.0; 4]) }));
        (view().facing_a_wall(SLOTS[5]), pane)
    }
}

fn orders(layers: &[Layer]) -> Vec<Vec<Layer>> {
    let with_first = |&first: &Layer| {
        let rest: Vec<_> = layers.iter().copied().filter(|&layer| layer != first).collect();
        orders(&rest).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    if layers.is_empty() { vec![vec![]] } else { layers.iter().flat_map(with_first).collect() }
}

/// The expected picture blends rain and cloud as each is drawn alone, and glass, fog and water from closed forms. Orders that
/// put anything but glass under the water are left out.
fn every_order_matches_a_sorted_composite(device: &Device) {
    let settings = format!(
        "{CALM}; {DROPS_ONLY}; water.extinction={:?}; water.caustics=0; collision.depth=false; drops.density=60; \
         drops.min_diameter=4; drops.tint=[2, 2, 0, 16]; rain.scale=3; fog.enabled=true; fog.density=0; fog.rain_haze=0; \
         fog.blur=0; fog.cell=64; clouds.enabled=true; clouds.dry_above=false; clouds.cell=16; clouds.base=10000; clouds.thickness=50; \
         clouds.storminess=0; clouds.size=20000; clouds.density=0.04; clouds.colour=[0.1, 1, 0.1]",
        EXTINCTION.to_array()
    );
    let mut rig = Rig::new(device, &settings);
    rig.go_to(DVec3::ZERO);
    rig.step(0.1);
    let bank = rig.world.add_fog_bank(FogBank::new(DAffine3::IDENTITY, 0.0)).unwrap();
    let water = rig.add_water(sheet([-1e5; 2], [1e5; 2], 0.0));
    let (mut stack, mut alone, mut count) = (Stack { rig, water, bank }, HashMap::new(), 0);
    for (up, order) in [-1.0, 1.0]
        .into_iter()
        .flat_map(|up| orders(&[Glazing, Water, Rain, Fog, Cloud]).into_iter().map(move |order| (up, order)))
    {
        let slot = |layer| order.iter().position(|&other| other == layer).unwrap();
        if [Rain, Fog, Cloud].into_iter().any(|layer| (slot(layer) > slot(Water)) == (up < 0.0)) {
            continue;
        }
        let sunk = if up < 0.0 { SLOTS[5] - SLOTS[slot(Water)] } else { 0.0 };
        let mut expected = vec![0.3 * (-EXTINCTION * sunk as f32).exp(); (SIZE[0] * SIZE[1]) as usize];
        for (place, &layer) in order.iter().enumerate().rev() {
            if matches!(layer, Rain | Cloud) {
                alone.entry((up > 0.0, place, layer)).or_insert_with(|| {
                    let (shot, _) = stack.shoot(up, place, &[(place, layer)]);
                    shot.light_and_transmittance(&mut stack.rig)
                });
            }
            let is_wet = |place: usize| (place > slot(Water)) == (up < 0.0);
            let water = |wet: bool, metres: f64| (-EXTINCTION * if wet { metres as f32 } else { 0.0 }).exp();
            let (fogged, measured) = (1.0 - (-0.7f32).exp(), alone.get(&(up > 0.0, place, layer)));
            for (index, pixel) in expected.iter_mut().enumerate() {
                let (light, through) = match (layer, measured) {
                    (_, Some([light, through])) => (light.0[index], through.0[index]),
                    (Glazing, _) if index as u32 % SIZE[0] % 40 >= 30 => (Vec3::ZERO, Vec3::ONE),
                    (Glazing, _) => (Vec3::from_slice(&TINT), Vec3::splat(1.0 - TINT[3])),
                    (Fog, _) => (Vec3::new(1.0, 0.1, 0.1) * fogged, Vec3::splat(1.0 - fogged)),
                    _ => (Vec3::splat(if up < 0.0 { 0.02 } else { 0.0 }), Vec3::splat(0.98)),
                };
                *pixel = light + through * *pixel * water(is_wet(place + 1), SLOTS[place + 1] - SLOTS[place]);
                *pixel *= water(place == 0 && is_wet(0), SLOTS[0]);
            }
        }
        let (mut shot, pane) = stack.shoot(up, slot(Rain), &order.iter().copied().enumerate().collect::<Vec<_>>());
        shot.backdrop = 0.3;
        let picture = shot.through(&pane.unwrap()).take(&mut stack.rig);
        for (seen, expected) in picture.0.iter().zip(&expected) {
            assert!(seen.abs_diff_eq(*expected, 0.03), "{order:?}, looking along {up}: {seen} is not {expected}");
        }
        count += 1;
    }
    assert_eq!(count, 60);
    for ((.., layer), [_, through]) in &alone {
        assert!(through.0.iter().any(|pixel| pixel.x < 0.7) && through.brightness() > 0.1, "{layer:?} proves nothing");
    }
}

/// The mean difference between neighbouring pixels.
fn sharpness(picture: &Picture, axis: Vec3) -> f32 {
    picture.0.windows(2).map(|pair| (pair[0] - pair[1]).dot(axis).abs()).sum::<f32>() / picture.0.len() as f32
}

fn fog_blurs_what_is_behind_it_and_nothing_in_front(device: &Device) {
    let mut rig =
        Rig::dry(device, "fog.enabled=true; fog.density=0.02; fog.falloff=50; fog.blur_angle=4; clouds.cell=1");
    let mut shot = Shot::evenly_lit(DVec3::Y * 4000.0, DVec3::NEG_Z).facing_a_wall(4000.0);
    shot.paint(|_, [x, _]| Vec3::X * (x % 2) as f32);
    let depth = Shot::evenly_lit(DVec3::ZERO, DVec3::NEG_Z).facing_a_wall(10.0).depth[0];
    let pane = Pane::new(&mut rig, |[x, _]| (depth, [0.0, 0.5 * (x % 2) as f32, 0.0, 0.5]));
    let mut kept = |settings: &str, axis| {
        let [sharp, blurred] = [0, 1].map(|blur| {
            rig.set(&format!("{settings}; fog.blur={blur}"));
            rig.cut();
            sharpness(&shot.through(&pane).take(&mut rig), axis)
        });
        blurred / sharp
    };
    assert!(kept("", Vec3::X) < 0.45, "the ground behind the fog is not blurred");
    assert!(kept("", Vec3::Y) > 0.999, "the glass in front of it is");
    let clouded = kept("clouds.enabled=true; clouds.coverage=1; clouds.density=0.2; clouds.size=300", Vec3::Z);
    assert!(clouded > 0.97, "the clouds in front of it are, to {clouded}");
}

fn harbour(device: &Device) -> (Rig, Shot) {
    let mut rig = Rig::new(device, &format!("{ENVIRONMENT}; wet.enabled=false; fog.density=0.05; drops.density=200"));
    rig.add_water(sheet([-50.0; 2], [50.0; 2], 0.0));
    rig.step(0.1);
    let mut shot = Shot::new(DVec3::Y, dvec3(0.0, 1.0, -1.0)).facing_a_wall(20.0);
    (shot.lighting.sun, shot.backdrop) = (Vec3::splat(20.0), 0.5);
    (rig, shot)
}

fn two_parts_make_the_whole(device: &Device) {
    let (mut rig, mut shot) = harbour(device);
    rig.set("clouds.enabled=false; water.reflection_steps=0; water.caustics=0");
    let pane = Pane::new(&mut rig, |[x, _]| (if x < 70 { 0.1 / 2.5 } else { 0.0 }, TINT));
    let whole = shot.through(&pane).take(&mut rig);
    let [behind, both] = [Part::Behind, Part::InFront].map(|part| {
        let picture = shot.through(&pane).take_with(&mut rig, &(), |target, ()| target.part = part);
        shot.paint(|_, pixel| picture.at(pixel));
        picture
    });
    assert!(whole == both && whole.difference(&behind) > 1e-3);
}

/// Replaces the pass that blends the glass layer. An alpha of −1 makes it output `pluvia_sunlight`, and −2 `pluvia_behind`.
const HOST: &str = "#version 460
#extension GL_EXT_samplerless_texture_functions : require
#define PLUVIA_AIR_SET 0
#define PLUVIA_AIR_BINDING 60
#include \"include/air.glsl\"
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform image2D colour;
layout(binding = 42) uniform texture2D depth;
layout(binding = 43) uniform texture2D layer;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), beside = ivec2(pixel.x ^ 16, pixel.y);
    if (any(greaterThanEqual(pixel, imageSize(colour)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    vec3 at = ray.origin + ray.direction * pluvia_metres(ray, texelFetch(depth, pixel, 0).x);
    vec4 given = texelFetch(layer, pixel, 0), glass = pluvia_transparent(at, given);
    vec3 light = glass.rgb + (1.0 - glass.a) * imageLoad(colour, pixel).rgb;
    if (given.a == -1.0) light = pluvia_sunlight(at);
    if (given.a == -2.0) light = pluvia_behind(at, pluvia_ray(beside).place, texelFetch(layer, beside, 0).rgb);
    imageStore(colour, pixel, vec4(light, 1.0));
}";

#[allow(unsafe_code)]
fn a_hosts_shader_sorts_refracts_and_is_lit_through_the_include(_: &Device) -> Result<(), Lacks> {
    let spirv = glslc::compile(HOST, &[])?;
    // The new shader stays with the device, so no other test may have it.
    let device = devices::open().unwrap();
    let (mut rig, shot) = harbour(&device);
    rig.set(&format!("{CALM}; drops.visible=false; splashes.tint=[0, 0, 0, 0]; clouds.enabled=false; water.refraction=0; water.caustics=0"));
    let pane = Pane::new(&mut rig, |_| (0.1 / 6.0, TINT));
    let layered = shot.through(&pane).take(&mut rig);
    // SAFETY: it uses some of that pass's bindings, within the same bounds.
    unsafe { device.replace_shader("render/composite/blend_glass", spirv) };
    // Its own surface is under the water in the lower rows, where the layer has been drawn already.
    let upper = Pane::new(&mut rig, |[_, y]| (0.1 / 6.0, if y < 60 { TINT } else { [0.0; 4] }));
    let forward = shot.through(&upper).take(&mut rig);
    assert!(Picture(layered.0[..9000].into()).difference(&Picture(forward.0[..9000].into())) < 1e-3);

    // Red fog in front of the left half must not be refracted into the right.
    rig.set("sky.enabled=false; water.enabled=false; fog.density=0; fog.rain_haze=0; fog.blur=0; ripples.enabled=false; mist.enabled=false");
    rig.step(0.0);
    let mut bank = FogBank::new(DAffine3::from_translation(dvec3(-0.7, 1.0, -2.0)), 1.0);
    bank.colour = Vec3::X;
    let bank = rig.world.add_fog_bank(bank).unwrap();
    let picture = shot.take(&mut rig);
    let query = Pane::new(&mut rig, |pixel| (0.1 / 6.0, picture.at(pixel).extend(-2.0).into()));
    let refracted = shot.through(&query).take(&mut rig);
    assert!(picture.at([40, 50]).y < 0.35 && refracted.at([56, 50]).abs_diff_eq(Vec3::splat(0.5), 0.01));
    rig.world.remove_fog_bank(bank).unwrap();

    // From the ground at dusk, a thing in space is in full sun, and the air below it in reddened sun or none.
    rig.set("sky.enabled=true; fog.enabled=false");
    let mut shot = Shot::new(DVec3::Y, dvec3(0.0, 1.5, -1.0));
    shot.lighting.sun_direction = Vec3::new(1.0, -0.04, 0.0).normalize();
    let air = Atmosphere { sky: rig.world.settings().sky.clone(), sun: shot.lighting.sun_direction.into() };
    let query = Pane::new(&mut rig, |_| (0.1 / 2e5, [0.0, 0.0, 0.0, -1.0]));
    let sunlight = shot.through(&query).take(&mut rig);
    for pixel in [[75, 0], [75, 85], [75, 91], [75, 94], [75, 99]] {
        let at = DVec3::Y * (air.radius() + 1.0) + shot.ray(pixel) * 2e5 / shot.ray(pixel).dot(shot.forward());
        let (seen, expected) = (sunlight.at(pixel), air.sunlight(at, 400).as_vec3());
        assert!(seen.abs_diff_eq(expected, 0.02), "the sun at {pixel:?} is {seen}, and not {expected}");
    }

    rig.set("clouds.enabled=true; clouds.coverage=0.5; clouds.cell=1");
    let mut shot = Shot::new(DVec3::Y * 9e3, DVec3::NEG_Z).orthographic(15e3).facing_a_wall(8999.0);
    shot.lighting.sun_direction = Vec3::Y;
    let (through, depth) = (shot.transmittance(&mut rig), shot.depth[0]);
    let query = Pane::new(&mut rig, |_| (depth, [0.0, 0.0, 0.0, -1.0]));
    let sunlight = shot.through(&query).take(&mut rig);
    let agree = through.0.iter().zip(&sunlight.0).filter(|(through, sun)| (through.x > 0.1) == (sun.x > 0.35)).count();
    assert!(agree > 13_000 && (0.2..0.7).contains(&through.brightness()), "shadows lie under {agree} clouds' pixels");
    assert_eq!(device.instance().take_validation_messages(), [""; 0]);
    Ok(())
}

//! The host's lights, shadows and exposure light the rain, and it can be had as a layer.

use glam::camera::rh::proj::vulkan;
use glam::{DVec3, Vec3, dvec3};
use pluvia::{Light, Output, ShadowView, Shadows, Target};
use pluvia_gpu::vk::Format;
use pluvia_gpu::{Device, Image, ImageDesc, Region};

use crate::host_images::read;
use crate::picture::{Picture, SIZE, Shot};
use crate::rig::{DROPS_ONLY, Rig, assert_near};

crate::tests![
    lamps_light_the_rain_within_their_reach,
    shadow_maps_keep_sun_and_lamps_off_the_rain,
    exposure_scales_all_light,
    a_layer_composites_to_the_blended_picture,
];

/// Rain about the origin, seen from afar, in the dark.
fn night(device: &Device) -> (Rig, Shot) {
    let mut rig = Rig::new(device, &format!("{DROPS_ONLY}; drops.density=300; drops.area=[12, 2]"));
    rig.go_to(DVec3::ZERO);
    rig.step(0.02);
    (rig, Shot::new(DVec3::Z * 8.0, DVec3::ZERO).unlit())
}

/// The light in the left and the right half, but for the middle.
fn halves(picture: &Picture) -> [f32; 2] {
    [0..70, 80..150]
        .map(|columns| picture.0.chunks(150).flat_map(|row| &row[columns.clone()]).map(|pixel| pixel.x).sum())
}

fn lamps_light_the_rain_within_their_reach(device: &Device) {
    let (mut rig, mut shot) = night(device);
    assert_eq!(shot.take(&mut rig).brightness(), 0.0);
    let lamp = Light::new(DVec3::X * -3.0, Vec3::X * 5.0, 2.5);
    shot.lights = vec![lamp.clone()];
    let picture = shot.take(&mut rig);
    assert!(matches!(halves(&picture), [(1.0..), 0.0]) && picture.0.iter().all(|pixel| pixel.y == 0.0));

    shot.lights = vec![Light::new(lamp.position, lamp.intensity / 40.0, lamp.range); 40];
    assert_near("40 small lamps", shot.take(&mut rig).brightness(), picture.brightness(), 0.05);

    shot.lights = vec![lamp.spot(Vec3::NEG_Y, 0.3, 0.5)];
    assert!(shot.take(&mut rig).centroid().y > picture.centroid().y + 5.0);
}

fn shadow_maps_keep_sun_and_lamps_off_the_rain(device: &Device) {
    let (mut rig, mut shot) = night(device);
    let above = dvec3(0.0, 20.0, 0.0);
    let view_from_world = glam::dcamera::rh::view::look_at_mat4(above, DVec3::ZERO, DVec3::NEG_Z);
    for (reversed, layered, by_lamp) in [(false, false, false), (true, true, false), (true, false, true)] {
        let [near, far] = if reversed { [40.0, 1.0] } else { [1.0, 40.0] };
        let projection = if by_lamp {
            vulkan::perspective(1.5, 1.0, near, far)
        } else {
            vulkan::orthographic(-9.0, 9.0, -9.0, 9.0, near, far)
        };
        let mut view = ShadowView::new(projection.as_dmat4() * view_from_world, reversed);
        // A roof over the left half, in the second layer or the lower half of an atlas.
        let [roof, open] = [5.0, 40.0].map(|metres| projection.project_point3(Vec3::NEG_Z * metres).z);
        let texels: Vec<_> =
            (0..2 * 64 * 64).map(|index| if index >= 64 * 64 && index % 64 < 32 { roof } else { open }).collect();
        let desc = if layered {
            view.layer = 1;
            ImageDesc::layers("test/shadows", Format::R32_SFLOAT, [64, 64, 2])
        } else {
            view.area = [0.0, 0.5, 1.0, 0.5];
            ImageDesc::flat("test/shadows", Format::R32_SFLOAT, [64, 128])
        };
        let map = Image::new(device, desc).unwrap();
        rig.submit(|commands| commands.write_image(&map, Region::whole(&map), &texels));

        let mut lamp = Light::new(above, Vec3::splat(900.0), 60.0);
        lamp.shadows = 0..1;
        (shot.lighting.sun_direction, shot.lighting.sun) = (Vec3::Y, Vec3::splat(f32::from(!by_lamp)));
        shot.lights = Vec::from_iter(by_lamp.then_some(lamp));
        let views = [view];
        let picture = shot.take_with(&mut rig, &(&map, &views), |target, (map, views)| {
            target.shadows = Some(Shadows::new(map, *views, 0..1))
        });
        assert!(matches!(halves(&picture), [0.0, (1.0..)]), "{:?}", halves(&picture));
    }
}

fn exposure_scales_all_light(device: &Device) {
    let (mut rig, mut shot) = night(device);
    let mut brightness = |light: f32, exposure: f32| {
        (shot.lighting.sun, shot.lighting.sky, shot.lighting.exposure) =
            (Vec3::splat(light), Vec3::splat(0.1 * light), exposure);
        shot.lights = vec![Light::new(DVec3::ZERO, Vec3::splat(9.0 * light), 9.0)];
        shot.take(&mut rig).brightness()
    };
    assert_near("daylight in lux, pre-exposed", brightness(1e5, 2e-5), 2.0 * brightness(1.0, 1.0), 0.005);
}

fn a_layer_composites_to_the_blended_picture(device: &Device) {
    let (mut rig, mut shot) = night(device);
    (shot.backdrop, shot.lighting.sky) = (0.5, Vec3::new(3.0, 0.1, 1.0));
    let images = [Format::R16G16B16A16_SFLOAT, Format::R8_UNORM]
        .map(|format| Image::new(device, ImageDesc::flat("test/layer", format, SIZE)).unwrap());
    let blended = shot.take(&mut rig);
    let untouched = shot.take_with(&mut rig, &images, |target: &mut Target<'_>, [layer, mask]| {
        (target.colour, target.reactive, target.output) = (layer, Some(mask), Output::Layer);
    });
    assert!(untouched.0.iter().all(|pixel| *pixel == Vec3::splat(0.5)));
    let (layer, mask) = (read(&mut rig, &images[0]), read(&mut rig, &images[1]));
    for ((layer, mask), blended) in layer.iter().zip(&mask).zip(&blended.0) {
        assert!((layer.truncate() + (1.0 - layer.w) * 0.5).abs_diff_eq(*blended, 0.004), "{layer} is not {blended}");
        assert!((mask.x - layer.w).abs() < 0.004);
    }
    assert!(mask.iter().any(|mask| mask.x > 0.05) && mask.iter().any(|mask| mask.x == 0.0));
}

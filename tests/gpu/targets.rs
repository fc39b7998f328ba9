//! Pictures in stereo, after an upscaler, and in sRGB.

#![allow(unsafe_code, reason = "it borrows a host's images")]

use glam::{DVec3, UVec2, Vec2, Vec3, Vec4, dvec3};
use pluvia::{Eye, Part, Target, Viewport};
use pluvia_gpu::vk::{Format, ImageLayout as Layout, ImageUsageFlags as Usage, SampleCountFlags as Samples};
use pluvia_gpu::{Commands, Device, HostImage, Image, ImageDesc, ImageState, Region};

use crate::Lacks;
use crate::host_images::{OwnImage, read};
use crate::oracle::{self, Triangle};
use crate::picture::{Picture, SIZE, Shot, clip_position, colour_and_depth};
use crate::rig::{ENVIRONMENT, Rig};
use crate::shapes::{block, faces, ground};

crate::tests![
    two_eyes_see_one_simulation_each_with_its_own_history,
    colour_may_be_larger_than_depth,
    particles_may_be_drawn_after_an_upscaler,
    an_srgb_image_is_drawn_on_as_it_is,
];

const RAIN: &str = "aquarium.resolution=32; drops.density=100; drops.tint=[1, 1, 1, 4]; collision.depth=false";

fn yard(device: &Device, settings: &str) -> Rig {
    let mut rig = Rig::yard(device, &format!("{RAIN}; {settings}"));
    rig.run(0.2, 10);
    rig
}

fn yard_triangles() -> Vec<Triangle> {
    oracle::triangles(&[ground(), block([-4.0, 0.0, -4.0], [-1.0, 1.0, -2.0])])
}

fn picture_of(rig: &mut Rig, image: &Image) -> Picture {
    Picture(read(rig, image).into_iter().map(Vec4::truncate).collect())
}

/// Borrows one layer of an image whose contents do not matter.
fn borrow_layer(commands: &mut Commands<'_>, image: &OwnImage, layer: u32) -> Image {
    let mut host: HostImage = image.host;
    (host.first_layer, host.before, host.after) = (layer, ImageState::default(), ImageState::any_use(Layout::GENERAL));
    // SAFETY: the image is this device's, and its `drop` waits for it.
    unsafe { commands.borrow(&host) }.unwrap()
}

/// Each eye, in its layer or its half, gets the picture that it would have had alone.
fn two_eyes_see_one_simulation_each_with_its_own_history(device: &Device) {
    const FRAMES: usize = 3;
    let eyes = [-0.2, 0.2].map(|x| Shot::new(dvec3(x, 1.7, 2.0), dvec3(x, 2.0, 0.0)).occluded_by(&yard_triangles()));
    let alone = eyes.each_ref().map(|eye| {
        let mut rig = yard(device, ENVIRONMENT);
        (0..FRAMES).map(|_| (rig.step(0.05), eye.take(&mut rig)).1).last().unwrap()
    });
    assert!(alone[0].difference(&alone[1]) > 0.01);

    let usage = Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let layered = OwnImage::new(device, Format::R16G16B16A16_SFLOAT, usage, Samples::TYPE_1, 2).unwrap();
    for is_layered in [true, false] {
        let (mut rig, [wide, wide_depth]) =
            (yard(device, ENVIRONMENT), colour_and_depth(device, [2 * SIZE[0], SIZE[1]]).unwrap());
        let sides = eyes.each_ref().map(|eye| eye.upload(&mut rig));
        for _ in 0..FRAMES {
            rig.step(0.05);
            let drawn = rig.runner.draw(|commands| {
                commands.clear_image(&wide, [0.0; 4]);
                for ((number, eye), [result, depth]) in (0..).zip(&eyes).zip(&sides) {
                    let (layer, half) =
                        (borrow_layer(commands, &layered, number), Region::new([number * SIZE[0], 0, 0], depth.size()));
                    commands.clear_image(&layer, [0.0; 4]);
                    commands.write_image(&wide_depth, half, &eye.depth);
                    let (colour, depth) = if is_layered { (&layer, depth) } else { (&wide, &wide_depth) };
                    let mut target = Target::new(colour, depth, eye.camera, eye.lighting);
                    target.eye = [Eye::Left, Eye::Right][number as usize];
                    target.viewport =
                        (!is_layered).then_some(Viewport { corner: UVec2::X * half.offset[0], size: SIZE.into() });
                    rig.world.draw(commands, rig.view, &target)?;
                    commands.blit(colour, if is_layered { Region::whole(colour) } else { half }, result, [0; 3]);
                }
                pluvia::Result::Ok(())
            });
            drawn.unwrap();
        }
        for ([result, _], alone) in sides.iter().zip(&alone) {
            assert!(alone.difference(&picture_of(&mut rig, result)) < 1e-3);
        }
    }
}

/// A depth buffer of half the picture's size, whose content is shifted by `jitter` of its pixels.
fn small_depth(rig: &mut Rig, shot: &Shot, triangles: &[Triangle], jitter: Vec2) -> Image {
    let (size, clip_from_world) =
        (SIZE.map(|side| side / 2), shot.camera.clip_from_view.as_dmat4() * shot.camera.view_from_world);
    let depth_at = |index: u32| {
        let shift = (0.5 - 2.0 * jitter.as_dvec2()) * 2.0 / UVec2::from(SIZE).as_dvec2();
        let place = clip_position([2 * (index % size[0]), 2 * (index / size[0])]) + shift;
        let [near, far] = [1.0, 1e-4].map(|depth| clip_from_world.inverse().project_point3(place.extend(depth)));
        let along = oracle::crossing(triangles, near, far);
        along.map_or(0.0, |along| clip_from_world.project_point3(near.lerp(far, along)).z as f32)
    };
    let (depths, [_, image]): (Vec<_>, _) =
        ((0..size[0] * size[1]).map(depth_at).collect(), colour_and_depth(&rig.device, size).unwrap());
    rig.submit(|commands| commands.write_image(&image, Region::whole(&image), &depths));
    image
}

fn colour_may_be_larger_than_depth(device: &Device) {
    let settings = "fog.enabled=true; fog.density=0.1; fog.cell=4";
    let (mut rig, jitter) = (yard(device, settings), Vec2::new(0.4, -0.45));
    let mut shot = Shot::new(dvec3(0.0, 1.7, 2.0), dvec3(-1.0, 0.0, -1.0)).occluded_by(&yard_triangles());
    let (expected, small) = (shot.take(&mut rig), small_depth(&mut rig, &shot, &yard_triangles(), jitter));
    let [unshifted, shifted] = [Vec2::ZERO, jitter].map(|jitter| {
        shot.camera.jitter = jitter;
        expected.difference(&shot.take_with(&mut rig, &small, |target, small| target.depth = small))
    });
    assert!(shifted < 0.01 && shifted < unshifted / 2.0, "{shifted} with the jitter, and {unshifted} without");

    // The weather still stays out of a room.
    let walls = faces([4.0, 0.1, 4.0], [7.0, 2.5, 7.0]);
    let (room, mut shot) = (rig.add_meshes(&walls), Shot::new(dvec3(5.0, 1.5, 6.0), dvec3(7.0, 1.0, 4.0)));
    rig.go_to(shot.eye());
    rig.run(0.3, 10);
    shot.camera.jitter = jitter;
    let small = small_depth(&mut rig, &shot, &room, jitter);
    assert_eq!(shot.take_with(&mut rig, &small, |target, small| target.depth = small).brightness(), 0.0);
}

fn particles_may_be_drawn_after_an_upscaler(device: &Device) {
    let (mut rig, jitter) =
        (yard(device, "fog.enabled=true; fog.density=0.05; water.enabled=true"), Vec2::new(0.3, 0.2));
    let mut shot = Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO).occluded_by(&yard_triangles());
    shot.take_with(&mut rig, &(), |target, ()| target.part = Part::Behind);
    let expected = shot.take_with(&mut rig, &(), |target, ()| target.part = Part::InFront);
    assert!(expected.brightness() > 0.003);

    let depth = small_depth(&mut rig, &shot, &yard_triangles(), jitter);
    let [colour, _] = colour_and_depth(device, SIZE.map(|side| side / 2)).unwrap();
    shot.camera.jitter = jitter;
    let mut behind = Target::new(&colour, &depth, shot.camera, shot.lighting);
    behind.part = Part::Behind;
    rig.runner.draw(|commands| rig.world.draw(commands, rig.view, &behind)).unwrap();
    rig.step(0.0);
    rig.runner.draw(|commands| rig.world.draw(commands, rig.view, &behind)).unwrap();
    rig.runner.finish().unwrap();
    let drawn = shot.take_with(&mut rig, &depth, |target, depth| (target.depth, target.part) = (depth, Part::InFront));
    assert!(expected.difference(&drawn) < 0.08, "{}", expected.difference(&drawn));
    let passes = rig.runner.pass_times().concat();
    assert!(passes.iter().any(|pass| pass.name.ends_with("raster")));
    assert!(!passes.iter().any(|pass| pass.name.starts_with("render/fog") || pass.name.starts_with("render/skylight")));
}

/// As a swapchain's image is: with no storage usage, and perhaps not even sampled.
fn an_srgb_image_is_drawn_on_as_it_is(device: &Device) -> Result<(), Lacks> {
    const BACKDROP: [f32; 4] = [0.1, 0.2, 0.3, 0.4];
    let (mut rig, mut shot) = (yard(device, "water.enabled=true"), Shot::new(dvec3(0.0, 1.7, 2.0), DVec3::ZERO));
    shot.lighting.exposure = 0.5;
    shot.paint(|_, _| Vec3::from_slice(&BACKDROP));
    let ([_, depth], expected) = (shot.upload(&mut rig), shot.take(&mut rig));
    let expected = Picture(expected.0.iter().map(|colour| colour.min(Vec3::ONE)).collect());
    let result = Image::new(device, ImageDesc::flat("test/colour", Format::R32G32B32A32_SFLOAT, SIZE)).unwrap();
    for (format, usage) in [(Format::B8G8R8A8_SRGB, Usage::COLOR_ATTACHMENT), (Format::R8G8B8A8_SRGB, Usage::SAMPLED)] {
        let usage = usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let own = OwnImage::new(device, format, usage, Samples::TYPE_1, 1).ok_or(Lacks("an sRGB format"))?;
        let drawn = rig.runner.draw(|commands| {
            let colour = borrow_layer(commands, &own, 0);
            commands.clear_image(&result, BACKDROP);
            commands.blit(&result, Region::whole(&result), &colour, [0; 3]);
            rig.world.draw(commands, rig.view, &Target::new(&colour, &depth, shot.camera, shot.lighting))?;
            commands.blit(&colour, Region::whole(&colour), &result, [0; 3]);
            pluvia::Result::Ok(())
        });
        drawn.unwrap();
        assert!(expected.difference(&picture_of(&mut rig, &result)) < 0.015);
        assert!(read(&mut rig, &result).iter().all(|pixel| (pixel.w - BACKDROP[3]).abs() < 0.003), "alpha changed");
    }
    Ok(())
}

//! Whatever an engine's axes, units, projection and formats, it gets the same picture.

use glam::camera::rh::proj::{directx, vulkan};
use glam::{DAffine3, DMat3, DMat4, DVec3, Mat4, Vec2, Vec3, Vec4, dvec3};
use pluvia::{Camera, Light, Lighting, Source, Space, Target, Up, WorldOptions};
use pluvia_gpu::vk::{Format, SampleCountFlags as Samples};
use pluvia_gpu::{Device, Image, ImageDesc};

use crate::Lacks;
use crate::host_images::{OwnImage, read};
use crate::picture::{Picture, SIZE};
use crate::rig::{Rig, assert_near};
use crate::shapes::{ground, sheet};

crate::tests![
    every_kind_of_projection,
    every_usual_format,
    multisampled_depth,
    other_axes_and_units,
    an_origin_shift_changes_nothing
];

const EYE: DVec3 = dvec3(0.0, 1.0, 3.0);
/// A wall that fills the depth buffer is this many metres ahead.
const WALL: f32 = 4.0;
const BACKDROP: f32 = 0.25;

/// A host's axes, projection and image formats.
#[derive(Clone, Copy, Debug)]
struct Conventions {
    /// From metres with Y up to its space.
    axes: DAffine3,
    /// In metres.
    projection: Mat4,
    flipped: bool,
    jitter: Vec2,
    colour: Format,
    depth: Format,
    samples: Samples,
    wall: f32,
}

fn usual() -> Conventions {
    Conventions {
        axes: DAffine3::IDENTITY,
        projection: vulkan::perspective_infinite_reverse(0.9, 1.5, 0.5),
        flipped: false,
        jitter: Vec2::ZERO,
        colour: Format::R16G16B16A16_SFLOAT,
        depth: Format::D32_SFLOAT,
        samples: Samples::TYPE_1,
        wall: WALL,
    }
}

fn shower(device: &Device, space: Space, axes: DAffine3) -> Rig {
    let mut options = WorldOptions::default();
    options.space = space;
    let mut rig = Rig::with(
        device,
        "drops.density=100; rain.wind=[3, 0, 1]; collision.depth=false; drops.tint=[1, 1, 1, 4]",
        options,
    );
    [ground(), sheet([-3.0, -2.0], [-0.5, 2.0], 2.0)].into_iter().for_each(|mesh| _ = rig.add(Source::new(mesh, axes)));
    rig.look(axes.transform_point3(EYE), axes.transform_vector3(DVec3::NEG_Z).as_vec3());
    rig.run(0.3, 10);
    rig
}

impl Conventions {
    /// What the weather added to the backdrop, or `None` if the device lacks a format.
    fn picture(&self, rig: &mut Rig) -> Option<Picture> {
        let depth = OwnImage::depth(&rig.device, self.depth, self.samples)?;
        let colour = Image::new(&rig.device, ImageDesc::flat("test/colour", self.colour, SIZE)).ok()?;
        let unit = self.axes.matrix3.x_axis.length();
        let view_from_world =
            DMat4::from_scale(DVec3::splat(unit)) * DMat4::from_translation(-EYE) * DMat4::from(self.axes.inverse());
        let mut camera =
            Camera::new(view_from_world, self.projection * Mat4::from_scale(Vec3::splat(1.0 / unit as f32)));
        (camera.flipped_viewport, camera.jitter) = (self.flipped, self.jitter);
        let sun = self.axes.transform_vector3(dvec3(0.3, 0.2, -1.0)).as_vec3();
        let lighting = Lighting::new(sun, Vec3::splat(0.3), Vec3::splat(0.7), Vec3::splat(0.4));
        let lights = [Light::new(self.axes.transform_point3(dvec3(1.0, 1.5, 0.0)), Vec3::X * 0.1, 3.0 * unit as f32)];
        let drawn = rig.runner.draw(|commands| {
            commands.clear_image(&colour, [BACKDROP; 4]);
            let depth = depth.filled(commands, self.projection.project_point3(Vec3::NEG_Z * self.wall).z);
            let mut target = Target::new(&colour, &depth, camera, lighting);
            target.lights = &lights;
            rig.world.draw(commands, rig.view, &target)
        });
        drawn.unwrap();
        Some(Picture(read(rig, &colour).into_iter().map(|pixel: Vec4| pixel.truncate() - BACKDROP).collect()))
    }
}

#[track_caller]
fn assert_same(rig: &mut Rig, expected: &Picture, conventions: Conventions, tolerance: f64) -> Result<(), Lacks> {
    let difference = expected.difference(&conventions.picture(rig).ok_or(Lacks("an image format"))?);
    assert!(difference.abs() < tolerance, "{difference} for {conventions:?}");
    Ok(())
}

fn every_kind_of_projection(device: &Device) -> Result<(), Lacks> {
    let mut rig = shower(device, Space::default(), DAffine3::IDENTITY);
    let expected = usual().picture(&mut rig).unwrap();
    assert!(
        expected.difference(&Conventions { wall: 9.0, ..usual() }.picture(&mut rig).unwrap()) > 0.2,
        "the wall hides nothing"
    );
    for conventions in [
        Conventions { projection: vulkan::perspective(0.9, 1.5, 0.5, 90.0), ..usual() },
        Conventions { projection: vulkan::perspective(0.9, 1.5, 90.0, 0.5), ..usual() },
        Conventions { projection: vulkan::perspective_infinite(0.9, 1.5, 0.5), ..usual() },
        Conventions { projection: directx::perspective(0.9, 1.5, 0.5, 90.0), flipped: true, ..usual() },
        Conventions { jitter: Vec2::new(0.4, -0.3), ..usual() },
    ] {
        assert_same(&mut rig, &expected, conventions, 0.01)?;
    }

    let flat = Conventions { projection: vulkan::orthographic(-3.0, 3.0, -2.0, 2.0, 0.5, 90.0), ..usual() };
    let expected = flat.picture(&mut rig).unwrap();
    assert!(expected.brightness() > 0.003);
    assert_same(
        &mut rig,
        &expected,
        Conventions { projection: vulkan::orthographic(-3.0, 3.0, -2.0, 2.0, 90.0, 0.5), ..flat },
        0.01,
    )?;
    let projection = directx::orthographic(-3.0, 3.0, -2.0, 2.0, 0.5, 90.0);
    assert_same(&mut rig, &expected, Conventions { projection, flipped: true, ..flat }, 0.01)
}

fn every_usual_format(device: &Device) -> Result<(), Lacks> {
    let mut rig = shower(device, Space::default(), DAffine3::IDENTITY);
    let expected = usual().picture(&mut rig).unwrap();
    let depths =
        [Format::D16_UNORM, Format::X8_D24_UNORM_PACK32, Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT];
    let colours = [
        (Format::R32G32B32A32_SFLOAT, 0.01),
        (Format::R16G16B16A16_UNORM, 0.01),
        (Format::A2B10G10R10_UNORM_PACK32, 0.05),
        (Format::B10G11R11_UFLOAT_PACK32, 0.2),
        (Format::R8G8B8A8_UNORM, 0.15),
    ];
    let cases = depths.map(|depth| (Conventions { depth, ..usual() }, 0.01)).into_iter();
    let cases = cases.chain(colours.map(|(colour, tolerance)| (Conventions { colour, ..usual() }, tolerance)));
    let outcomes: Vec<_> =
        cases.map(|(conventions, tolerance)| assert_same(&mut rig, &expected, conventions, tolerance)).collect();
    outcomes.into_iter().collect()
}

fn multisampled_depth(device: &Device) -> Result<(), Lacks> {
    let mut rig = shower(device, Space::default(), DAffine3::IDENTITY);
    let expected = usual().picture(&mut rig).unwrap();
    assert_same(&mut rig, &expected, Conventions { samples: Samples::TYPE_4, ..usual() }, 0.001)
}

fn other_axes_and_units(device: &Device) -> Result<(), Lacks> {
    let mut rig = shower(device, Space::default(), DAffine3::IDENTITY);
    let (expected, impacts) = (usual().picture(&mut rig).unwrap(), rig.impacts());
    let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
    // Each has where Pluvia's x, y and z point in the host's space.
    for (up, [right, upward, back], is_left_handed, metres) in [
        (Up::Y, [x, y, z], false, 0.01),
        (Up::Y, [x, y, z], true, 1.0),
        (Up::Z, [x, z, -y], false, 1.0),
        (Up::Z, [x, z, -y], true, 0.01),
        (Up::X, [-y, x, z], false, 1.0),
        (Up::NegativeX, [y, -x, z], true, 1.0),
        (Up::NegativeY, [x, -y, -z], false, 1.0),
        (Up::NegativeZ, [x, -z, y], false, 1.0),
    ] {
        let turn = DMat3::from_cols(right, upward, if is_left_handed { -back } else { back });
        let (axes, space) = (DAffine3::from_mat3(turn / metres), Space::new(up, metres));
        let mut rig = shower(device, if is_left_handed { space.left_handed() } else { space }, axes);
        assert_same(&mut rig, &expected, Conventions { axes, ..usual() }, 0.02)?;
        let (theirs, ours) = (rig.impacts()[0], impacts[0]);
        assert!(theirs.position.abs_diff_eq(axes.transform_point3(ours.position), 1e-3 / metres));
        assert!(theirs.normal.abs_diff_eq(turn.as_mat3() * ours.normal, 1e-4));
        assert_near("the speed", f64::from(theirs.velocity.length()) * metres, ours.velocity.length().into(), 1e-4);
    }
    Ok(())
}

fn an_origin_shift_changes_nothing(device: &Device) -> Result<(), Lacks> {
    let [mut still, mut shifted] = [(); 2].map(|()| shower(device, Space::default(), DAffine3::IDENTITY));
    let axes = DAffine3::from_translation(dvec3(-5000.0, 30.0, 700.0));
    shifted.world.shift_origin(-axes.translation).unwrap();
    shifted.go_to(axes.transform_point3(EYE));
    [&mut still, &mut shifted].into_iter().for_each(|rig| rig.step(0.1));
    assert_eq!(shifted.stats().bricks.rebuilt, 0);
    assert_same(&mut shifted, &usual().picture(&mut still).unwrap(), Conventions { axes, ..usual() }, 0.001)
}

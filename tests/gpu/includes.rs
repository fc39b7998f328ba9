//! The includes, as a host's shaders use them. Each test's shader is compiled as GLSL and as HLSL, which must agree.

#![allow(unsafe_code, reason = "it runs shaders of its own")]

use glam::{DAffine3, DVec3, Vec3, Vec4, Vec4Swizzles, dvec3};
use pluvia::{Source, Space, Target, Up, WorldOptions};
use pluvia_gpu::vk::DescriptorType as Kind;
use pluvia_gpu::{Access, Bindings, Buffer, Commands, Descriptors, Device, Image, Readback, Shader, Uniform};
use pluvia_shaders::include::sky::PluviaAir;

use crate::deforming::cloth;
use crate::picture::Shot;
use crate::rig::{ENVIRONMENT, Rig};
use crate::shapes::{at, ball, block, ground, sheet, within};
use crate::wet_pictures::Street;
use crate::{Lacks, devices, oracle};

crate::tests![wet_materials_agree, sky_and_air_agree, the_hosts_particles_collide_as_rain_does];

/// Each thread reads two vectors `a` and `b`, and `BODY` gives `results`.
const SHADER: &str = "
#ifdef HLSL
#define vec2 float2
#define vec3 float3
#define vec4 float4
[[vk::binding(0)]] StructuredBuffer<vec4> questions;
[[vk::binding(1)]] RWStructuredBuffer<vec4> answers;
[numthreads(1, 1, 1)] void main(uint3 group : SV_GroupID) {
#else
layout(binding = 0) readonly buffer Questions { vec4 questions[]; };
layout(binding = 1) buffer Answers { vec4 answers[]; };
void main() {
    uvec3 group = gl_WorkGroupID;
#endif
    vec3 a = questions[2u * group.x].xyz, b = questions[2u * group.x + 1u].xyz;
    vec4 results[4];
    BODY
    for (uint i = 0u; i < 4u; i++) answers[4u * group.x + i] = results[i];
}";

pub type Answer = [Vec4; 4];

/// The shader's own two buffers, then those of an include, its uniform block being the first, and then its images.
struct HostPass<const UNIFORMS: usize, const BUFFERS: usize> {
    own: [Buffer<Vec4>; 2],
    uniform: Option<Uniform<'static, PluviaAir>>,
    buffers: Vec<Buffer<u32>>,
    images: Vec<Image>,
}

const fn layout(uniforms: usize, buffers: usize) -> [(u32, Kind, u32); 16] {
    let (mut layout, mut binding) = ([(0, Kind::STORAGE_BUFFER, 1); 16], 0);
    while binding < layout.len() {
        layout[binding].0 = binding as u32;
        if binding >= 2 + uniforms + buffers {
            layout[binding].1 = Kind::COMBINED_IMAGE_SAMPLER;
        } else if binding == 2 && uniforms > 0 {
            layout[binding].1 = Kind::UNIFORM_BUFFER;
        }
        binding += 1;
    }
    layout
}

// SAFETY: `ask` gives the device a module with these bindings before the first pass.
unsafe impl<const UNIFORMS: usize, const BUFFERS: usize> Bindings for HostPass<UNIFORMS, BUFFERS> {
    type Constants = ();
    const SHADER: &'static Shader =
        &Shader { name: "test/host", spirv: &[], workgroup: [1; 3], layout: &layout(UNIFORMS, BUFFERS), constants: 0 };

    fn describe(&self, set: &mut Descriptors) {
        set.buffer(0, Access::Read, &self.own[0]);
        set.buffer(1, Access::Write, &self.own[1]);
        self.uniform.iter().for_each(|uniform| set.uniform(2, uniform));
        (2 + UNIFORMS as u32..).zip(&self.buffers).for_each(|(binding, it)| set.buffer(binding, Access::Read, it));
        let first_image = (2 + UNIFORMS + BUFFERS) as u32;
        (first_image..).zip(&self.images).for_each(|(binding, image)| set.sampled_image(binding, image));
    }
}

type Inputs = (Option<Uniform<'static, PluviaAir>>, Vec<Buffer<u32>>, Vec<Image>);

/// Runs `body` with an include in both languages, and returns the answers if they agree. The shaders
/// stay with the rig's device, so no other test may have that.
fn ask<const UNIFORMS: usize, const BUFFERS: usize>(
    rig: &mut Rig,
    (include, body): (&str, &str),
    questions: &[[Vec3; 2]],
    inputs: impl Fn(&mut pluvia::World, &mut Commands<'_>) -> pluvia::Result<Inputs>,
) -> Result<Vec<Answer>, Lacks> {
    let macros = format!(
        "#define PLUVIA_{0}_SET 0\n#define PLUVIA_{0}_BINDING 2\n",
        include.split('_').take(1).collect::<String>().to_uppercase()
    );
    let text = |language| format!("{macros}#include \"include/{include}.{language}\"{}", SHADER.replace("BODY", body));
    let modules = [
        crate::glslc::compile(&text("glsl"), &["-std=460"])?,
        crate::glslc::compile(&text("hlsl"), &["-x", "hlsl", "-fshader-stage=compute", "-DHLSL"])?,
    ];
    let points: Vec<_> = questions.as_flattened().iter().map(|vector| vector.extend(0.0)).collect();
    let own = [points.len(), 2 * points.len()].map(|len| Buffer::new(&rig.device, "test/questions", len).unwrap());
    let [glsl, hlsl] = modules.map(|spirv| {
        // SAFETY: the shader has the bindings of `HostPass`, and stays within their bounds.
        unsafe { rig.device.replace_shader("test/host", spirv) };
        let mut readback = Readback::new("test/answers");
        let drawn = rig.runner.draw(|commands| {
            let (uniform, buffers, images) = inputs(&mut rig.world, commands)?;
            commands.write(&own[0], 0, &points);
            let pass = commands.pass(HostPass::<UNIFORMS, BUFFERS> { own: own.clone(), uniform, buffers, images });
            pass.dispatch_groups([questions.len() as u32, 1, 1]);
            readback.request(commands, &own[1], 2 * points.len(), ());
            pluvia::Result::Ok(())
        });
        drawn.unwrap();
        rig.runner.finish().unwrap();
        readback.take().unwrap()
    });
    for (index, (glsl, hlsl)) in glsl.iter().zip(&hlsl).enumerate() {
        let tolerance = 2e-3 * glsl.abs().max_element().max(0.5);
        assert!(
            glsl.abs_diff_eq(*hlsl, tolerance),
            "result {} of {:?}: {glsl} or {hlsl}",
            index % 4,
            questions[index / 4]
        );
    }
    assert_eq!(rig.device.instance().take_validation_messages(), [""; 0]);
    Ok(glsl.as_chunks().0.into())
}

/// [`ask`], with one of the wetness includes.
pub fn ask_wet(rig: &mut Rig, shader: (&str, &str), questions: &[[Vec3; 2]]) -> Result<Vec<Answer>, Lacks> {
    let view = rig.view;
    ask::<0, 2>(rig, shader, questions, |world, _| {
        let wet = world.wet_inputs(view)?.unwrap();
        Ok((None, vec![wet.weather.words(), wet.state.words()], vec![wet.patterns.clone()]))
    })
}

/// [`ask`], with the wind's include.
pub fn ask_wind(rig: &mut Rig, body: &str, questions: &[[Vec3; 2]]) -> Result<Vec<Answer>, Lacks> {
    let view = rig.view;
    ask::<0, 2>(rig, ("wind", body), questions, |world, _| {
        let wind = world.wind_inputs(view)?.unwrap();
        Ok((None, vec![wind.weather.words(), wind.cells.words()], vec![wind.field.clone()]))
    })
}

fn wet_materials_agree(_: &Device) -> Result<(), Lacks> {
    const BODY: &str = "
        PluviaMaterial material;
        material.albedo = vec3(0.5, 0.3, 0.2);
        material.normal = b;
        material.roughness = material.porosity = material.height = 0.8;
        material.metallic = 0.1;
        material = pluvia_wet_material(material, pluvia_scene_point(a), pluvia_scene_direction(b), 0.002);
        PluviaWater water = pluvia_water(pluvia_scene_point(a), b, 0.8, 0.8, 0.002);
        results[0] = vec4(material.albedo, material.roughness);
        results[1] = vec4(pluvia_world_direction(material.normal), material.metallic);
        results[2] = vec4(water.soak, water.film, water.puddle, water.exposure);
        results[3] = vec4(water.depth, water.running, water.caustics, water.roughness);";
    let Street { mut rig, surfaces, .. } = Street::new(&devices::open().unwrap(), "");
    let points: Vec<_> = surfaces.iter().flatten().step_by(5).map(|(at, normal)| [at.as_vec3(), *normal]).collect();
    let answers = ask_wet(&mut rig, ("wet", BODY), &points)?;
    assert!(answers.iter().any(|[wet, ..]| wet.x == 0.5) && answers.iter().any(|[wet, ..]| wet.x < 0.2 && wet.w < 0.1));
    Ok(())
}

fn sky_and_air_agree(_: &Device) -> Result<(), Lacks> {
    const BODY: &str = "
        vec3 at = pluvia_air_point(a), way = pluvia_air_direction(b);
        results[0] = vec4(pluvia_ambient(way) + pluvia_sunlight(at), 0.0);
        results[1] = vec4(pluvia_reflection(way, 0.2), 0.0);
        results[2] = pluvia_transparent(at, vec4(0.1, 0.2, 0.3, 0.5));
        results[3] = vec4(pluvia_behind(at, vec2(0.4, 0.6), vec3(2.0, 2.0, 2.0)), pluvia_scattering(at).transmittance.x);";
    let mut rig = Rig::yard(&devices::open().unwrap(), &format!("{ENVIRONMENT}; fog.density=0.03"));
    let folder = tempfile::tempdir().unwrap();
    let smoke = crate::shapes::volume_file(&[pluvia_assets::volume::Role::Density], 0.2, 6, 1, |_, _| 1.0);
    std::fs::write(folder.path().join("smoke.pvol"), smoke).unwrap();
    let file = pluvia_assets::volume::VolumeFile::open(folder.path().join("smoke.pvol")).unwrap();
    rig.world.add_volume(pluvia::Volume::new(file, at(-1.0, 0.5, -3.0))).unwrap();
    rig.run(0.2, 10);
    let mut shot = Shot::new(dvec3(0.0, 1.7, 2.0), dvec3(0.0, 1.5, 0.0));
    shot.lighting.sun_direction = Vec3::new(0.3, 0.8, -0.4);
    let ([colour, depth], view, mut random) = (shot.upload(&mut rig), rig.view, fastrand::Rng::with_seed(1));
    let question = |pixel: [u32; 2]| {
        let point = shot.eye() + shot.ray(pixel) * 3f64.powf(8.0 * random.f64());
        [point.as_vec3(), within(&mut random, 1.0).as_vec3()]
    };
    let points: Vec<_> = crate::picture::Picture::pixels().step_by(23).map(question).collect();
    let drawn = rig.runner.draw(|commands| {
        let target = Target::new(&colour, &depth, shot.camera, shot.lighting);
        let air = rig.world.prepare(commands, view, &target)?;
        rig.world.draw(commands, view, &target).map(|()| air)
    });
    let air = drawn.unwrap().unwrap();
    let answers = ask::<1, 1>(&mut rig, ("air", BODY), &points, |_, _| {
        Ok((Some(air.air.as_uniform()), vec![air.skylight.words()], air.images.clone()))
    })?;
    let transmittances = || answers.iter().map(|answer| answer[3].w);
    assert!(transmittances().any(|through| through > 0.8) && transmittances().any(|through| through < 0.05));
    Ok(())
}

/// In centimetres with Z up, among things that stand, move and deform.
fn the_hosts_particles_collide_as_rain_does(_: &Device) -> Result<(), Lacks> {
    const BODY: &str = "
        vec3 from = pluvia_collision_point(a);
        PluviaHit hit = pluvia_trace(from, pluvia_collision_point(b));
        results[0] = vec4(pluvia_collision_world_point(hit.position), hit.found ? hit.along : -1.0);
        results[1] = vec4(pluvia_collision_direction(hit.normal), hit.on_water ? 1.0 : 0.0);
        results[2] = vec4(pluvia_normal(from), pluvia_distance(from));
        results[3] = vec4(pluvia_has_distance(from) ? 1.0 : 0.0, float(pluvia_collision.version == PLUVIA_COLLIDE_VERSION), 0.0, 0.0);";
    let mut options = WorldOptions::default();
    options.space = Space::new(Up::Z, 0.01);
    let axes = DAffine3::from_scale(DVec3::splat(100.0)) * DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    let mut rig = Rig::with(&devices::open().unwrap(), "", options);
    let meshes = [ground(), ball(1.0), block([1.5, 0.0, -1.0], [2.5, 1.5, 1.0])];
    meshes.iter().for_each(|mesh| _ = rig.add(Source::new(mesh.clone(), axes)));
    rig.add(Source::new(sheet([-1.0, 2.0], [1.0, 3.0], 0.2), axes).surface(pluvia_assets::Surface::Water));
    let (sail, flat) = cloth(4, 1.0);
    let sail = rig.add(Source::deforming(sail, axes * at(-4.0, 1.0, 0.0)));
    rig.step(0.02);
    rig.world
        .pose_source(sail, pluvia_assets::MeshPose::Positions(flat.iter().map(|&at| at + Vec3::Y).collect()))
        .unwrap();
    rig.step(0.02);

    let mut random = fastrand::Rng::with_seed(2);
    let mut segments: Vec<_> =
        (0..600).map(|_| [(); 2].map(|()| within(&mut random, 2.0) + DVec3::new(0.5, 1.0, 0.0))).collect();
    segments.extend([[dvec3(0.0, 1.0, 2.5), dvec3(0.0, -1.0, 2.5)], [dvec3(-4.2, 1.5, 0.1); 2]]);
    let (questions, view): (Vec<_>, _) =
        (segments.iter().map(|ends| ends.map(|end| axes.transform_point3(end).as_vec3())).collect(), rig.view);
    let answers = ask::<0, 11>(&mut rig, ("collide", BODY), &questions, |world, _| {
        let inputs = world.collision_inputs(view)?.unwrap();
        Ok((None, inputs.buffers, inputs.images))
    })?;
    rig.step(0.02);

    let (triangles, in_metres) =
        (oracle::triangles(&meshes), |at: Vec4| axes.inverse().transform_point3(at.xyz().into()));
    let (mut hits, mut distances) = (0, 0);
    for (&[from, to], &[hit, normal, field, known]) in segments.iter().zip(&answers).take(600) {
        if let Some(along) = oracle::crossing(&triangles, from, to) {
            assert!((0.0..=along + 1e-4).contains(&hit.w.into()), "{from} to {to} is stopped at {hit}, not at {along}");
            assert!(in_metres(normal).dot(to - from) < 1e-3);
            hits += 1;
        }
        assert!(hit.w < 0.0 || oracle::distance(&triangles, in_metres(hit)) < 0.002, "{hit} is in mid-air");
        let exact = oracle::distance(&triangles, from);
        if known.x == 1.0 && from.y > 0.2 && from.z < 1.6 && (0.1..0.25).contains(&exact) && field.w > 0.0 {
            assert!((f64::from(field.w) - exact).abs() < 0.07, "{from} is {exact} m from a surface, not {field}");
            assert!(oracle::distance(&triangles, from + 0.05 * field.xyz().as_dvec3()) > exact - 0.02);
            distances += 1;
        }
        assert_eq!(known.y, 1.0);
    }
    assert!(hits > 200 && distances > 20, "{hits} hits and {distances} distances");
    let [.., water, swept] = answers[..] else { unreachable!() };
    assert!(water[1].w == 1.0 && (in_metres(water[0]).y - 0.2).abs() < 0.002);
    // A spark that hangs still is met by the sail half way through the step, and carried up on top of it.
    assert!((swept[0].w - 0.5).abs() < 0.01 && in_metres(swept[0]).abs_diff_eq(dvec3(-4.2, 2.0, 0.1), 0.002));
    assert!(swept[1].z > 0.99);
    Ok(())
}

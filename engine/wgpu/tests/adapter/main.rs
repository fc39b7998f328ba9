//! The adapter, on the best Vulkan device and under synchronisation validation.

#[expect(dead_code, reason = "its `main` only saves the picture")]
#[path = "../../examples/rain/main.rs"]
mod example;
mod rig;

use pluvia_wgpu::pluvia::assets::{Aabb, DeformingMesh};
use pluvia_wgpu::pluvia::glam::{DAffine3, DMat4, DVec3, Vec3, camera::rh::proj::directx, vec3};
use pluvia_wgpu::pluvia::{Camera, Output, ShadowView, Source, Step, ViewFeatures, WetQuery};
use pluvia_wgpu::{Error, GBuffer, Shadows, Vertices, Weather};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat as Format, TextureUsages as Usage};

use rig::{Rig, Validated, quad, target, texture};

const STORED: Usage = Usage::STORAGE_BINDING.union(Usage::TEXTURE_BINDING);
const WATER: &str = "let water = pluvia_water(pluvia_scene_point(at), vec3(0.0, 1.0, 0.0), 1.0, 1.0, 0.01);
    io[id.x] = vec4(water.exposure, water.soak, water.film, water.snow.depth);";

#[test]
fn the_example_has_a_dry_floor_under_its_roof_and_rain_on_a_wet_yard() {
    assert!(include_str!("../../examples/rain/main.rs").lines().count() < 100);
    let picture = example::render(&Validated::new().0).unwrap();
    let reds = |x: std::ops::Range<u32>, y: std::ops::Range<u32>| {
        let mut reds: Vec<_> =
            x.flat_map(|x| y.clone().map(move |y| (x, y))).map(|(x, y)| picture[(x, y)][0]).collect();
        reds.sort_unstable();
        reds
    };
    let (floor, yard, sky) = (reds(20..200, 300..355), reds(440..620, 300..355), reds(400..640, 0..150));
    // The shader's albedo of 0.5, lit by 0.7, in sRGB.
    assert!(floor.iter().all(|&red| red.abs_diff(160) <= 1), "the floor is from {:?} to {:?}", floor[0], floor.last());
    assert!(yard[yard.len() / 2] < 135, "the yard is {}", yard[yard.len() / 2]);
    assert!(sky[sky.len() * 99 / 100] > sky[0] + 3, "no streak shows against the sky");
}

#[test]
fn wgsl_gives_the_wetness_the_snow_and_the_wind_that_the_queries_do() {
    let mut rig =
        Rig::new("rain.wind = [3, 0, 1]\nrain.gustiness = 0\nweather.temperature = 0.8\nsnow.prior_depth = 0.03");
    let flags = "io[id.x] = vec4(f32(pluvia_has_wetness()), f32(pluvia_has_wind()), f32(pluvia_has_air()), 0.0);";
    assert_eq!(rig.evaluate(flags, &[Vec3::ZERO])[0].truncate(), Vec3::ZERO);
    rig.step(13);
    assert_eq!(rig.evaluate(flags, &[Vec3::ZERO])[0].truncate(), vec3(1.0, 1.0, 0.0));

    let floor: Vec<_> = (-12..12).map(|k| vec3(0.37 * k as f32, 0.0, -0.21 * k as f32)).collect();
    let air: Vec<_> = floor.iter().map(|point| point.with_y(1.5)).collect();
    let (world, view) = (rig.weather.world_mut(), rig.view);
    world.ask_wetness(view, &floor.iter().map(|point| WetQuery::new(point.as_dvec3())).collect::<Vec<_>>()).unwrap();
    world.ask_wind(view, &air.iter().map(|point| point.as_dvec3()).collect::<Vec<_>>()).unwrap();
    rig.step(1);
    let (water, wind) =
        (rig.evaluate(WATER, &floor), rig.evaluate("io[id.x] = vec4(pluvia_world_wind(at), 0.0);", &air));

    let world = rig.weather.world_mut();
    let (wet_answers, wind_answers) = (world.take_wetness(view).unwrap(), world.take_wind(view).unwrap());
    assert_eq!((wet_answers.len(), wind_answers.len()), (24, 24));
    for (found, answer) in water.iter().zip(&wet_answers) {
        let is_near = (found.y - answer.soak).abs().max((found.z - answer.film).abs()) < 0.02;
        assert!(is_near && (found.w - answer.snow_depth).abs() < 0.002, "{found} is not {answer:?}");
    }
    for (found, answer) in wind.iter().zip(&wind_answers) {
        assert!(found.truncate().abs_diff_eq(answer.velocity, 0.02), "{found} is not {answer:?}");
    }
    assert!(water[0].max_element() == 0.0 && water[23].x > 0.9 && water[23].w > 0.005, "{water:?}");
    assert!(wind[23].length() > 1.0);
}

#[test]
fn wgsl_has_beads_on_glass_in_the_rain_and_the_sky_once_it_is_prepared() {
    let mut rig = Rig::new("");
    rig.weather.world_mut().set_features(rig.view, ViewFeatures::ALL).unwrap();
    rig.weather.bind_group(rig.view);
    rig.step(1);
    let points: Vec<_> = (0..400).map(|k| vec3([-3.0, 3.0][k / 200] + 0.0013 * k as f32, 0.0, -2.0)).collect();
    let beads = "let p = pluvia_scene_point(at);
        io[id.x] = vec4(pluvia_beads(p, vec3(0.0, 1.0, 0.0), pluvia_still_pane(p), 0.0005).coverage);";
    let coverage = rig.evaluate(beads, &points);
    let [roofed, open] = [&coverage[..200], &coverage[200..]].map(|half| half.iter().map(|it| it.x).sum::<f32>());
    assert!(roofed == 0.0 && open > 5.0, "beads cover {roofed} and {open}");

    let (colour, depth) =
        (rig.cleared(Format::Rgba16Float, STORED, 1), rig.cleared(Format::Depth32Float, Usage::TEXTURE_BINDING, 1));
    let mut sunlit = target(&colour, &depth);
    sunlit.lighting.sun = Vec3::splat(10.0);
    rig.queue.submit(rig.weather.prepare(rig.view, &sunlit).unwrap());
    let light = "io[id.x] = vec4(pluvia_ambient(at).y, pluvia_reflection(at, 0.0).y, pluvia_sunlight(at).y, 0.0);";
    let [up, down] = rig.evaluate(light, &[Vec3::Y, Vec3::NEG_Y])[..] else { unreachable!() };
    assert!(up.x > down.x && down.x > 0.0 && up.y > 0.0 && up.z < 10.0, "{up} from above, and {down} from below");
}

#[test]
fn rain_is_drawn_only_beside_the_roof_on_every_kind_of_target() {
    let mut rig =
        Rig::new("distant.sheets = 0\ndistant.spray = 0\nsplashes.chance = 0\nmist.chance = 0\nwet.enabled = false");
    rig.step(1);
    for (format, usage, samples, output) in [
        (Format::Rgba16Float, STORED, 1, Output::Blend),
        (Format::Rgba8UnormSrgb, Usage::TEXTURE_BINDING | Usage::COPY_DST, 4, Output::Blend),
        (Format::Rgba16Float, STORED | Usage::RENDER_ATTACHMENT, 1, Output::Layer),
    ] {
        // Nothing has written the layer or the mask before, so wgpu would zero them at their first use.
        let colour = if output == Output::Layer { rig.texture(format, usage) } else { rig.cleared(format, usage, 1) };
        let mask = rig.texture(Format::R32Float, STORED | Usage::RENDER_ATTACHMENT);
        let depth = rig.cleared(Format::Depth32Float, Usage::TEXTURE_BINDING, samples);
        let mut target = target(&colour, &depth);
        (target.output, target.reactive) = (output, Some(&mask));
        rig.draw(&target);
        for [roofed, open] in [rig.halves(&colour), rig.halves(&mask)] {
            assert!(open > 1.0 && roofed < 0.05 * open, "{format:?}, {output:?}: {roofed} and {open}");
        }
    }
}

#[test]
fn a_shadow_map_is_read_the_way_up_that_wgpu_draws_it() {
    let mut rig = Rig::new("distant.sheets = 0\ndistant.spray = 0\nwet.enabled = false");
    rig.step(1);
    // From above, with -z at the top of the map. That is all that the camera sees.
    let map = rig.texture(Format::R32Float, Usage::TEXTURE_BINDING | Usage::COPY_DST);
    let from_above = directx::orthographic(-50.0, 50.0, -50.0, 50.0, -50.0, 50.0).as_dmat4();
    let views = [ShadowView::new(from_above * DMat4::from_rotation_x(90_f64.to_radians()), false)];
    let depth = rig.cleared(Format::Depth32Float, Usage::TEXTURE_BINDING, 1);
    let [top_shaded, bottom_shaded] = [[0.0_f32, 1.0], [1.0, 0.0]].map(|halves| {
        let texels = halves.map(|depth| vec![depth; (map.width() * map.height() / 2) as usize]).concat();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * map.width()), ..Default::default() };
        rig.queue.write_texture(map.as_image_copy(), bytemuck::cast_slice(&texels), layout, map.size());
        let colour = rig.cleared(Format::Rgba16Float, STORED, 1);
        let mut target = target(&colour, &depth);
        (target.lighting.sun, target.lighting.sky, target.lighting.ground) =
            (Vec3::splat(100.0), Vec3::ZERO, Vec3::ZERO);
        target.shadows = Some(Shadows { map: &map, views: &views, sun: 0..1 });
        rig.draw(&target);
        rig.halves(&colour)[1]
    });
    assert!(top_shaded < 0.2 * bottom_shaded, "{top_shaded} in the shade, and {bottom_shaded} out of it");
}

#[test]
fn a_g_buffer_is_darkened_only_beside_the_roof() {
    let mut rig = Rig::new("");
    rig.step(1);
    let filled = |format: Format, texel: &[u8]| {
        let texture = rig.texture(format, STORED | Usage::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * texture.width()), ..Default::default() };
        let texels = texel.repeat((texture.width() * texture.height()) as usize);
        rig.queue.write_texture(texture.as_image_copy(), &texels, layout, texture.size());
        texture
    };
    // It looks straight down at the ground, with roughness in the albedo's alpha.
    let (albedo, normal) =
        (filled(Format::Rgba8Unorm, &[128, 128, 128, 230]), filled(Format::Rgba8Snorm, &[0, 127, 0, 0]));
    let depth = filled(Format::R32Float, &0.5_f32.to_ne_bytes());
    let down = DMat4::from_rotation_x(90_f64.to_radians()) * DMat4::from_translation(DVec3::NEG_Y);
    let camera = Camera::new(down, directx::orthographic(-8.0, 8.0, -4.5, 4.5, 0.0, 2.0));
    let (dry, mut gbuffer) = (rig.halves(&albedo)[0], GBuffer::new(&depth, [&albedo, &normal, &albedo], camera));
    gbuffer.roughness = 3;
    rig.queue.submit(rig.weather.wet_gbuffer(rig.view, &gbuffer).unwrap());
    let [roofed, open] = rig.halves(&albedo);
    assert!(roofed > 0.97 * dry && open < 0.7 * dry, "{roofed} and {open}, of {dry}");
}

#[test]
fn an_awning_that_a_buffer_holds_shelters_the_ground() {
    let mut rig = Rig::new("");
    let (stowed, spread) = (quad([20.0, 21.0], 2.0, [0.0, 1.0]), quad([2.0, 6.0], 2.0, [-2.0, 2.0]));
    let mesh = DeformingMesh::new(&stowed, &[[0, 1, 2], [3, 4, 5]]).unwrap();
    let awning = rig.weather.world_mut().add_source(Source::deforming(mesh.into(), DAffine3::IDENTITY)).unwrap();
    let (contents, usage) = (bytemuck::cast_slice(&spread), wgpu::BufferUsages::COPY_SRC);
    let buffer = rig.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let vertices = Vertices::new(awning, &buffer, Aabb::from_points(spread));
    rig.queue.submit(rig.weather.read_vertices(&[vertices]).unwrap());
    let queries = [4.0, 8.0].map(|x| WetQuery::new(DVec3::X * x));
    rig.weather.world_mut().ask_wetness(rig.view, &queries).unwrap();
    rig.step(1);
    let answers = rig.weather.world_mut().take_wetness(rig.view).unwrap();
    assert!(answers[0].exposure == 0.0 && answers[1].exposure > 0.9, "{answers:?}");
}

#[test]
fn commands_may_be_dropped_or_outlive_the_weather() {
    let mut rig = Rig::new("");
    rig.weather.bind_group(rig.view);
    drop(rig.weather.simulate(Step::new(0.02)).unwrap());
    rig.step(2);
    let water = rig.evaluate(WATER, &[Vec3::X * -4.0, Vec3::X * 4.0]);
    assert!(water[0].z == 0.0 && water[1].z > 0.5, "{water:?}");
    assert!(rig.weather.pass_times().is_empty());
    rig.step(2);
    assert!(rig.weather.pass_times().iter().any(|pass| pass.name.starts_with("sim/precipitation")));

    let late = rig.weather.simulate(Step::new(0.02)).unwrap();
    rig.weather = Weather::new(&rig.adapter, &rig.device, Default::default()).unwrap();
    rig.queue.submit(late);
    rig.wait();
}

#[test]
fn a_texture_that_cannot_be_used_is_named() {
    let mut rig = Rig::new("wet.enabled = false");
    rig.step(1);
    let (other_device, _queue) = pollster::block_on(rig.adapter.request_device(&Default::default())).unwrap();
    let (colour, depth) =
        (rig.cleared(Format::Rgba16Float, STORED, 1), rig.cleared(Format::Depth32Float, Usage::TEXTURE_BINDING, 1));
    let destroyed = rig.texture(Format::Rgba16Float, STORED);
    destroyed.destroy();
    for (colour, depth, expected) in [
        (&rig.texture(Format::Rgba8UnormSrgb, Usage::RENDER_ATTACHMENT), &depth, "the colour texture lacks"),
        (
            &colour,
            &rig.texture(Format::Depth32Float, Usage::RENDER_ATTACHMENT),
            "the depth texture lacks TEXTURE_BINDING",
        ),
        (&colour, &colour, "the depth texture is given twice"),
        (&destroyed, &depth, "the colour texture has been destroyed"),
        (&texture(&other_device, Format::Rgba16Float, STORED, 1), &depth, "doesn't match Device"),
    ] {
        let error = rig.weather.draw(rig.view, &target(colour, depth)).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
    rig.draw(&target(&colour, &depth));
    assert!(rig.halves(&colour)[1] > 1.0);
}

#[test]
fn another_back_end_is_refused_by_name() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
    let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default())).unwrap();
    let (device, _queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let errors = [
        pluvia_wgpu::request_device(&adapter, &Default::default()).err(),
        Weather::new(&adapter, &device, Default::default()).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::NotVulkan(wgpu::Backend::Noop)))), "{errors:?}");
}

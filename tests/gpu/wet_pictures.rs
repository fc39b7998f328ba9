//! Wet G-buffers, and the settings that shape them.

use glam::{DAffine3, DVec3, Mat3, UVec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, dvec3, vec3};
use pluvia::{NormalEncoding, WetQuery};
use pluvia_gpu::Device;

use crate::picture::{Layers, PIXELS, Shot};
use crate::rig::{DROPS_ONLY, Rig, wet_query};
use crate::shapes::{block, from_triangles, quad, scene_of, sheet};

crate::tests![
    queries_agree_with_the_picture,
    every_layout_of_gbuffer_gets_as_wet,
    rings_come_from_real_impacts,
    a_material_has_water_of_its_own,
    a_wake_spreads_from_a_footfall,
    wet_settings,
];

/// A street with a gutter, an awning, a wall that faces the wind, and a crate that has just been moved.
pub struct Street {
    pub rig: Rig,
    pub shot: Shot,
    /// Where each pixel is and which way it faces, unless it is sky.
    pub surfaces: Vec<Option<(DVec3, Vec3)>>,
}

impl Street {
    /// With `CLOSE` among the settings, the camera is near enough to the gutter to see rings.
    pub fn new(device: &Device, settings: &str) -> Self {
        let (is_close, settings) = (settings.contains("CLOSE"), settings.replace("CLOSE", ""));
        let small = "cover.near_distance=12; cover.near_resolution=48; cover.far_resolution=32; aquarium.resolution=32";
        let weather = "drops.area=[6, 6]; drops.height=2.5; drops.density=60; rain.wind=[0, 0, -2]; rain.intensity=30";
        let mut rig =
            Rig::new(device, &format!("{DROPS_ONLY}; wet.enabled=true; drips.rate=0; {small}; {weather}; {settings}"));
        let meshes = [
            quad([[-30.0, 0.5, -9.0], [-30.0, 0.5, 9.0], [0.0, 0.0, 9.0], [0.0, 0.0, -9.0]]),
            quad([[0.0, 0.0, -9.0], [0.0, 0.0, 9.0], [30.0, 0.5, 9.0], [30.0, 0.5, -9.0]]),
            block([-1.0, 0.0, -3.0], [9.0, 3.0, -2.0]),
            sheet([-3.0, -3.0], [-1.0, 1.0], 1.2),
            sheet([-12.0, -9.0], [-6.5, -5.0], 2.0),
        ];
        let triangles = rig.add_meshes(&meshes);
        let moved = rig.add_mesh(sheet([20.0, -1.0], [22.0, 0.5], 0.6));
        rig.step(0.25);
        rig.world.move_source(moved, DAffine3::from_translation(DVec3::X * -19.0)).unwrap();
        rig.run(if settings.contains(DRIPPING) { 1.0 } else { 0.5 }, 4);

        let (eye, towards) =
            if is_close { (dvec3(0.0, 0.9, 1.8), DVec3::Z * 1.5) } else { (dvec3(0.5, 1.0, 2.5), DVec3::X * -0.3) };
        let shot = Shot::new(eye, towards).occluded_by(&triangles);
        Self { surfaces: shot.surfaces(&triangles), rig, shot }
    }

    /// Stripes of brick, which is rough and porous.
    fn dry(&self) -> Layers {
        let albedo = (0..PIXELS).map(|index| Vec4::new(0.2 + 0.3 * (index / 2 % 2) as f32, 0.3, 0.2, 0.5));
        let normals = self.surfaces.iter().map(|surface| surface.map_or(Vec3::Y, |surface| surface.1).extend(0.0));
        [albedo.collect(), normals.collect(), vec![Vec4::new(0.9, 0.0, 1.0, 1.0); PIXELS], vec![Vec4::ZERO; PIXELS]]
    }

    fn wet(&mut self) -> Layers {
        let dry = self.dry();
        self.shot.wet(&mut self.rig, &dry, UVec2::ZERO, |_, _| {})
    }

    /// Every fifth pixel's surface, and the pixel's index.
    fn queries(&self) -> (Vec<usize>, Vec<WetQuery>) {
        let query =
            |(index, surface): (usize, &Option<_>)| surface.map(|(point, normal)| (index, wet_query(point, normal)));
        self.surfaces.iter().enumerate().step_by(5).filter_map(query).unzip()
    }
}

fn difference(a: &[Vec4], b: &[Vec4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs().element_sum()).sum::<f32>() / a.len() as f32
}

fn queries_agree_with_the_picture(device: &Device) {
    let mut street = Street::new(device, "wet.rivulets=0");
    let (dry, [albedo, _, material, water], (pixels, queries)) = (street.dry(), street.wet(), street.queries());
    let answers = street.rig.ask(&queries);
    let agrees = |&(&pixel, answer): &(&usize, &pluvia::WetAnswer)| {
        let seen = water[pixel];
        (seen.x - answer.soak).abs() < 0.1
            && (seen.y - answer.film).abs() < 0.1
            && (seen.z < 0.5 || answer.puddle_depth > 0.0)
    };
    let agreeing = pixels.iter().zip(&answers).filter(agrees).count();
    assert!(agreeing * 100 > 97 * pixels.len(), "{agreeing} of {}", pixels.len());

    let mut kinds = [0; 3];
    for pixel in 0..PIXELS {
        let (before, after, roughness) = (dry[0][pixel], albedo[pixel], material[pixel].x);
        let (kind, holds) = match water[pixel].to_array() {
            [0.0, 0.0, 0.0, _] => (0, after == before && roughness == 0.9),
            [_, _, 1.0, running] => (1, roughness < 0.11 + 0.05 * running),
            [1.0, 0.95..=1.0, 0.0, _] => (2, after.y < 0.5 * before.y && roughness < 0.3 && after.w == before.w),
            _ => continue,
        };
        assert!(holds, "{} gives {after} and {roughness}", water[pixel]);
        kinds[kind] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 300), "{kinds:?}");
}

fn every_layout_of_gbuffer_gets_as_wet(device: &Device) {
    let mut street = Street::new(device, "");
    let dry = street.dry();
    let plain = street.shot.wet(&mut street.rig, &dry, UVec2::ZERO, |gbuffer, facets| gbuffer.facets = Some(facets));
    assert!(difference(&plain[0], &street.wet()[0]) < 0.01);

    // Albedo in sRGB, and one image of unsigned octahedral normals, smoothness and metalness.
    let pack = |[albedo, normal, material, water]: &Layers| {
        let srgb = |texel: &Vec4| (1.055 * texel.xyz().powf(1.0 / 2.4) - 0.055).extend(texel.w);
        let packed = normal.iter().zip(material).map(|(normal, material)| {
            let n = normal.xyz() / normal.xyz().abs().element_sum();
            let flat = if n.z < 0.0 { (1.0 - n.yx().abs()) * (n.xy() + 0.0).signum() } else { n.xy() };
            (0.5 * flat + 0.5).extend(1.0 - material.x).extend(material.y)
        });
        [albedo.iter().map(srgb).collect(), packed.collect(), material.clone(), water.clone()]
    };
    let packed = street.shot.wet(&mut street.rig, &pack(&dry), UVec2::new(7, 3), |gbuffer, facets| {
        (gbuffer.material, gbuffer.facets, gbuffer.normals) =
            (gbuffer.normal, Some(facets), NormalEncoding::UnsignedOctahedral);
        (gbuffer.srgb_albedo, gbuffer.smoothness, gbuffer.roughness, gbuffer.metallic) = (true, true, 2, Some(3));
    });
    assert!([0, 1, 3].map(|layer| difference(&packed[layer], &pack(&plain)[layer])).iter().all(|&gap| gap < 0.002));

    // Normals in view space, with y down.
    let from_world =
        Mat3::from_diagonal(vec3(1.0, -1.0, 1.0)) * Mat3::from_mat4(street.shot.camera.view_from_world.as_mat4());
    let turn = |mut layers: Layers| {
        layers[1].iter_mut().for_each(|normal| *normal = (from_world * normal.xyz()).extend(normal.w));
        layers
    };
    let turned = street.shot.wet(&mut street.rig, &turn(dry.clone()), UVec2::ZERO, |gbuffer, facets| {
        (gbuffer.facets, gbuffer.world_from_normals) = (Some(facets), from_world.transpose());
    });
    assert!(turned.iter().zip(turn(plain.clone())).all(|(turned, plain)| difference(turned, &plain) < 0.002));

    let mut kinds = dry;
    kinds[1].iter_mut().for_each(|normal| normal.w = -1.0);
    let flagged = street.shot.wet(&mut street.rig, &kinds, UVec2::ZERO, |gbuffer, facets| {
        (gbuffer.facets, gbuffer.facet_kinds) = (Some(facets), true)
    });
    assert!(flagged == kinds);
}

fn rings_come_from_real_impacts(device: &Device) {
    let mut street = Street::new(
        device,
        "puddles.level=1; puddles.coverage=1; puddles.waves=0; drops.density=10; flow.enabled=false; CLOSE",
    );
    let (impacts, [_, normals, _, water]) = (street.rig.impacts(), street.wet());
    let ringed = (0..PIXELS).filter(|&pixel| water[pixel].z == 1.0 && normals[pixel].y < 0.9999);
    let ringed: Vec<_> = ringed.filter_map(|pixel| street.surfaces[pixel]).collect();
    assert!(ringed.len() > 30);
    assert!(ringed.iter().all(|(at, _)| impacts.iter().any(|impact| impact.position.xz().distance(at.xz()) < 0.18)));
}

fn a_material_has_water_of_its_own(device: &Device) {
    let mut street = Street::new(device, "rain.intensity=0; CLOSE");
    let mut dry = street.dry();
    dry[2].iter_mut().enumerate().for_each(|(pixel, material)| material.w = (pixel % 2) as f32);
    // The copy of the normals serves as the image: green water, up to a level of 0.6.
    dry[1].fill(Vec4::new(0.0, 1.0, 0.0, 0.6));
    let [albedo, .., water] = street.shot.wet(&mut street.rig, &dry, UVec2::ZERO, |gbuffer, own| {
        (gbuffer.puddles, gbuffer.height) = (Some(own), Some(3))
    });
    for pixel in
        (0..PIXELS).filter(|&pixel| street.surfaces[pixel].is_some_and(|(at, _)| at.y < 0.1 && at.x.abs() > 0.05))
    {
        let is_crack = pixel % 2 == 0;
        assert_eq!(
            (water[pixel].z == 1.0, albedo[pixel].y > 2.0 * albedo[pixel].z),
            (is_crack, is_crack),
            "at {pixel}"
        );
    }
}

fn a_wake_spreads_from_a_footfall(device: &Device) {
    let mut street = Street::new(device, &format!("{FLOODED}; puddles.waves=0; drops.density=0; flow.enabled=false"));
    let foot = DVec3::Z * 1.5;
    street.rig.world.disturb_water(pluvia::Disturbance::new(foot, Vec3::NEG_Y * 2.0, 0.05)).unwrap();
    let mut reach_after = |seconds: f32| {
        street.rig.run(seconds, 10);
        let [_, normals, _, water] = street.wet();
        let tilted = (0..PIXELS).filter(|&pixel| water[pixel].z == 1.0 && normals[pixel].y < 0.9999);
        tilted.filter_map(|pixel| street.surfaces[pixel]).map(|(at, _)| at.distance(foot)).fold(0.0, f64::max)
    };
    let [early, later, gone] = [0.2, 0.3, 1.5].map(&mut reach_after);
    assert!(early > 0.08 && early < 0.2 && later > early + 0.15 && gone == 0.0, "{early} {later} {gone}");
}

const DRY_START: &str = "wet.prior_intensity=0; wet.time_scale=4";
const DRYING: &str = "wet.prior_intensity=30; rain.intensity=0; wet.time_scale=300";
const FLOODED: &str = "puddles.level=1; puddles.coverage=1; CLOSE";
const GENERATED: &str = "flow.enabled=false";
const MAPPED: &str = "puddles.level=1; puddles.coverage=1; puddles.caustic_map=FRAMES; CLOSE";
const DRIPPING: &str = "drips.rate=20; drops.density=0";

/// Each change, with what else it needs. It must show in the G-buffer, in the drips or in the work.
pub const ROWS: &[(&str, &str)] = &[
    ("cover.file=BAKED", ""),
    ("cover.near_distance=8", ""),
    ("cover.near_resolution=64", ""),
    ("cover.far_distance=0", ""),
    ("cover.far_resolution=64", ""),
    ("cover.distant_distance=60", "cover.near_distance=8; cover.far_distance=9"),
    ("cover.update_step=1.5", "cover.near_resolution=96"),
    ("cover.moving_objects=false", "wet.time_scale=300"),
    ("cover.tiles_per_step=1", "cover.near_resolution=256"),
    ("cover.rays=1", ""),
    ("cover.edge=0.8", ""),
    ("wet.enabled=false", ""),
    ("wet.prior_intensity=0", ""),
    ("wet.time_scale=40", DRY_START),
    ("wet.wetting_time=60", DRY_START),
    ("wet.drying_time=20", DRYING),
    ("wet.darkening=0.2", ""),
    ("wet.roughness=0.5", ""),
    ("wet.raggedness=0", DRY_START),
    ("wet.rivulets=0", ""),
    ("puddles.level=0.2", ""),
    ("puddles.coverage=0.9", ""),
    ("puddles.filling_time=3000", ""),
    ("puddles.draining_time=30", DRYING),
    ("puddles.size=1", GENERATED),
    ("puddles.hollows=0", GENERATED),
    ("puddles.slope=0.5", ""),
    ("puddles.depth=0.002", ""),
    ("puddles.colour=[1, 0, 0, 1]", ""),
    ("puddles.roughness=0.3", ""),
    ("puddles.waves=8", ""),
    ("puddles.rings=0", FLOODED),
    ("puddles.ring_lifetime=0.1", FLOODED),
    ("puddles.refraction=0", "puddles.waves=8; puddles.depth=0.3"),
    ("puddles.caustics=2", FLOODED),
    ("puddles.wave_map=FRAMES", FLOODED),
    ("puddles.second_wave_map=FRAMES", FLOODED),
    ("puddles.wave_sizes=[0.3, 0.3]", FLOODED),
    ("puddles.caustic_map=FRAMES", FLOODED),
    ("puddles.caustic_size=2", MAPPED),
    ("puddles.caustic_rate=2", MAPPED),
    ("flow.distance=6", ""),
    ("drips.rate=5", DRIPPING),
    ("drips.range=2", DRIPPING),
    ("drips.linger=0.1", "drips.rate=20; wet.prior_intensity=30; rain.intensity=0"),
    ("drips.diameter=1", DRIPPING),
];

fn wet_settings(device: &Device) {
    let (folder, elsewhere) =
        (tempfile::tempdir().unwrap(), scene_of(&[from_triangles(&[[Vec3::Y, Vec3::ONE, Vec3::X + Vec3::Y]])]));
    let file = folder.path().join("elsewhere.pcov");
    pluvia::BakedCover::bake(device, &elsewhere, &Default::default()).unwrap().save(&file).unwrap();

    let frames = folder.path().join("frames.png");
    let stripe = |along: u32| (128.0 + 80.0 * (along as f32 * std::f32::consts::FRAC_PI_8).sin()) as u8;
    image::RgbImage::from_fn(16, 80, |x, y| image::Rgb([stripe(x + y / 16 * 3), stripe(y), 230]))
        .save(&frames)
        .unwrap();

    let run = |settings: &str| {
        let settings = settings.replace("BAKED", &file.to_string_lossy()).replace("FRAMES", &frames.to_string_lossy());
        let mut street = Street::new(device, &settings);
        let water = street.rig.impacts().iter().map(|impact| impact.diameter).sum::<f32>();
        (street.wet().concat(), water, street.rig.stats().wet.tiles_waiting)
    };
    let mut bases = std::collections::HashMap::new();
    let does_nothing = |&&(change, needs): &&(&str, &str)| {
        let (before, after) =
            (bases.entry(needs.to_owned()).or_insert_with(|| run(needs)), run(&format!("{needs}; {change}")));
        difference(&before.0, &after.0) < 1e-5 && (before.1 - after.1).abs() <= 0.05 * before.1 && before.2 == after.2
    };
    assert_eq!(ROWS.iter().filter(does_nothing).collect::<Vec<_>>(), [&("", ""); 0]);
}

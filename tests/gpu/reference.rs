//! Every effect still looks as it does in `tests/pictures`, by the FLIP metric (Andersson et al. 2020).
//!
//! `PLUVIA_BLESS=1` renews the pictures that differ.

use std::path::Path;

use glam::{DVec3, UVec2, Vec3, Vec4, dvec3, vec3};
use image::RgbImage;
use nv_flip::FlipImageRgb8;
use pluvia::Light;
use pluvia_gpu::Device;

use crate::picture::{PIXELS, Pane, Picture, SIZE, Shot};
use crate::rig::Rig;
use crate::shapes::{block, quad, sheet};
use crate::{Lacks, volumes};

/// As if the picture were enlarged until single pixels show.
const PIXELS_PER_DEGREE: f32 = 20.0;
/// A FLIP error above this counts as visible. Rounding every channel the other way stays below it.
const VISIBLE: f32 = 0.1;
/// Another CPU may round one droplet onto the other side of an edge.
const MOST_VISIBLE_PIXELS: usize = 15;

/// Rain on the quay, with every other effect off.
const PLAIN: &str = "aquarium.resolution=64; rain.intensity=30; drops.density=40; drops.area=[12, 12]; \
                     splashes.enabled=false; crowns.enabled=false; ripples.enabled=false; mist.enabled=false; \
                     cover.far_resolution=32; distant.sheets=0; distant.spray=0";

/// A view of a quay, which has a shed with a lean-to roof on it and the harbour on its right.
pub struct Scene {
    pub name: &'static str,
    settings: &'static str,
    /// The eye, and what it looks at.
    camera: [DVec3; 2],
    /// Changes the light, or adds to the world.
    dress: fn(&mut Rig, &mut Shot),
}

const QUAY: [DVec3; 2] = [dvec3(1.0, 1.6, 3.5), dvec3(-0.8, 1.0, -2.0)];
const KERB: [DVec3; 2] = [dvec3(1.9, 0.6, 1.5), dvec3(2.0, 0.0, 0.2)];
const HARBOUR: [DVec3; 2] = [dvec3(4.5, 1.3, 3.0), dvec3(3.0, 0.2, -2.0)];
const HORIZON: [DVec3; 2] = [dvec3(1.0, 1.6, 3.5), dvec3(1.5, 3.0, -2.0)];

pub const SCENES: &[Scene] = &[
    Scene { name: "drops", settings: "rain.wind=[2, 0, 0]; drops.min_diameter=2", camera: QUAY, dress: dusk },
    Scene {
        name: "splashes_and_ripples",
        settings: "drops.visible=false; drops.area=[6, 6]; splashes.enabled=true; splashes.size=[0.04, 0.06]; ripples.enabled=true",
        camera: KERB,
        dress: dusk,
    },
    Scene {
        name: "crowns",
        settings: "drops.visible=false; drops.area=[3, 3]; drops.min_diameter=3; crowns.enabled=true; crowns.size=3; \
                   crowns.duration=6; crowns.bubbles=5; crowns.tint=[1, 1, 1, 0.3]; drops.density=300",
        camera: [dvec3(1.46, 0.2, 0.65), dvec3(1.46, 0.0, 0.48)],
        dress: dusk,
    },
    Scene {
        name: "mist",
        settings: "drops.visible=false; mist.enabled=true; mist.tint=[1, 1, 1, 4]",
        camera: QUAY,
        dress: dusk,
    },
    Scene { name: "lamps", settings: "drops.density=100; drops.min_diameter=2", camera: QUAY, dress: lamps },
    Scene {
        name: "wet_ground",
        settings: "drops.visible=false; wet.enabled=true; drips.rate=0; puddles.level=1; puddles.size=1.5",
        camera: [dvec3(0.8, 1.3, 2.8), dvec3(-1.0, 0.65, -1.0)],
        dress: |_, _| {},
    },
    Scene {
        name: "puddle_rings",
        settings: "drops.visible=false; drops.area=[4, 4]; wet.enabled=true; drips.rate=0; puddles.level=1; puddles.coverage=1; \
                   puddles.rings=2",
        camera: [dvec3(0.8, 0.45, 1.2), dvec3(0.8, 0.0, 0.4)],
        dress: |_, _| {},
    },
    Scene {
        name: "drips",
        settings: "drops.density=0; wet.enabled=true; drips.rate=15; rain.scale=2",
        camera: QUAY,
        dress: dusk,
    },
    Scene {
        name: "distant_rain",
        settings: "drops.density=0; drops.area=[8, 8]; wet.enabled=true; drips.rate=0; distant.sheets=1; distant.spray=1",
        camera: QUAY,
        dress: dusk,
    },
    Scene {
        name: "flakes_and_hail",
        settings: "weather.temperature=-3; weather.hail=0.3; drops.area=[4, 4]; drops.density=25; flakes.size=2; rain.shutter=0.005",
        camera: KERB,
        dress: dusk,
    },
    Scene {
        name: "snow_with_tracks",
        settings: "weather.temperature=-3; rain.intensity=0; snow.prior_depth=0.12; wet.enabled=true",
        camera: [dvec3(0.8, 1.3, 2.8), dvec3(-0.6, 0.2, 0.0)],
        dress: footprints,
    },
    Scene {
        name: "sky_and_clouds",
        settings: "rain.intensity=0; sky.enabled=true; sky.sun_size=3; clouds.enabled=true; clouds.coverage=0.4",
        camera: HORIZON,
        dress: |_, shot| (shot.lighting.sun_direction, shot.lighting.sun) = (vec3(0.4, 0.1, -1.0), Vec3::splat(8.0)),
    },
    Scene {
        name: "fog",
        settings: "rain.intensity=0; fog.enabled=true; fog.density=0.1; fog.cell=4; fog.lamps=0.4",
        camera: QUAY,
        dress: |rig, shot| {
            lamps(rig, shot);
            shot.lighting.sky = Vec3::splat(0.3);
        },
    },
    Scene {
        name: "water_from_above",
        settings: "drops.density=8; ripples.enabled=true; sky.enabled=true; water.enabled=true; water.wave_height=0.1",
        camera: HARBOUR,
        dress: |_, shot| shot.lighting.sun *= 4.0,
    },
    Scene {
        name: "water_from_below",
        settings: "rain.intensity=0; water.enabled=true; water.wave_height=0.1; water.wave_length=1.5",
        camera: [dvec3(4.5, -1.0, 1.0), dvec3(2.8, 0.8, -2.0)],
        dress: |_, _| {},
    },
    Scene { name: "fire_behind_glass", settings: "drops.min_diameter=2", camera: QUAY, dress: fire_behind_glass },
    Scene {
        name: "debug_slice",
        settings: "rain.intensity=0; aquarium.resolution=96; debug.view=slice",
        camera: [dvec3(1.5, 4.0, 0.5), dvec3(-0.5, 0.0, -2.5)],
        dress: |_, _| {},
    },
];

/// Dims the scene and not the rain's light, so that particles stand out.
fn dusk(_: &mut Rig, shot: &mut Shot) {
    shot.backdrop = 0.06;
}

fn footprints(rig: &mut Rig, _: &mut Shot) {
    for step in 0..5 {
        let foot = dvec3(0.2 * f64::from(step % 2), 0.0, 2.0 - 0.45 * f64::from(step));
        rig.world.disturb_water(pluvia::Disturbance::new(foot, vec3(0.0, -1.0, -0.01), 0.07)).unwrap();
    }
}

fn lamps(_: &mut Rig, shot: &mut Shot) {
    (shot.backdrop, shot.lighting.sun, shot.lighting.sky, shot.lighting.ground) =
        (0.02, Vec3::ZERO, Vec3::splat(0.02), Vec3::ZERO);
    let spot = Light::new(dvec3(1.2, 3.0, -1.0), vec3(30.0, 18.0, 6.0) * 10.0, 8.0).spot(Vec3::NEG_Y, 0.3, 0.5);
    shot.lights = vec![spot, Light::new(dvec3(-1.5, 1.0, 0.8), vec3(2.0, 5.0, 15.0), 3.0)];
}

fn fire_behind_glass(rig: &mut Rig, shot: &mut Shot) {
    shot.backdrop = 0.1;
    for (roles, at) in [([false, true], dvec3(0.3, 0.7, -0.5)), ([true, false], dvec3(0.6, 1.8, -0.5))] {
        let mut volume = volumes::placed(volumes::bytes(roles), at);
        volume.material.extinction = 4.0;
        rig.world.add_volume(volume).unwrap();
    }
    let depth = shot.clone().facing_a_wall(2.0).depth[0];
    let is_glazed = |[x, y]: [u32; 2]| (50..100).contains(&x) && (15..85).contains(&y);
    shot.glass =
        Some(Pane::new(rig, |at| if is_glazed(at) { (depth, [0.0, 0.06, 0.05, 0.5]) } else { (0.0, [0.0; 4]) }));
}

impl Scene {
    pub fn check(&self, device: &Device) -> Result<(), Lacks> {
        if !device.capabilities().software {
            return Err(Lacks("a software driver, such as drew the reference pictures"));
        }
        let (drawn, file) = (encode(&self.draw(device)), format!("{}.png", self.name));
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("pictures").join(&file);
        let changed = image::open(&path).map_or(PIXELS, |stored| visibly_changed_pixels(&stored.into_rgb8(), &drawn));
        if changed > MOST_VISIBLE_PIXELS {
            let renews = std::env::var_os("PLUVIA_BLESS").is_some();
            let new = if renews { path.clone() } else { Path::new(env!("CARGO_TARGET_TMPDIR")).join(file) };
            drawn.save(&new).unwrap();
            assert!(
                renews,
                "{changed} pixels of {new:?} differ visibly from {path:?}. If they should, see CONTRIBUTING.md"
            );
        }
        Ok(())
    }

    fn draw(&self, device: &Device) -> Picture {
        let mut rig = Rig::new(device, &format!("{PLAIN}; {}", self.settings));
        let solids = [
            sheet([-40.0; 2], [2.0, 40.0], 0.0),
            quad([[2.0, 0.0, -40.0], [2.0, 0.0, 40.0], [2.0, -1.5, 40.0], [2.0, -1.5, -40.0]]),
            sheet([2.0, -40.0], [40.0; 2], -1.5),
            block([-4.0, 0.0, -4.0], [-0.5, 2.6, -2.5]),
            quad([[-3.5, 2.5, -2.5], [-0.5, 2.5, -2.5], [-0.5, 2.0, 0.0], [-3.5, 2.0, 0.0]]),
            block([3.0, -1.5, -2.4], [3.4, 1.2, -2.0]),
        ];
        let triangles = rig.add_meshes(&solids);
        rig.add_water(sheet([2.0, -900.0], [900.0; 2], -0.2));

        let mut shot = Shot::new(self.camera[0], self.camera[1]).occluded_by(&triangles);
        (shot.backdrop, shot.lighting.sun_direction) = (0.7, vec3(0.5, 0.6, -0.6));
        (self.dress)(&mut rig, &mut shot);
        for seconds in [0.0, 0.25, 0.25, 0.25, 0.25, 0.1] {
            rig.step(seconds);
            shot.take(&mut rig);
        }
        rig.step(0.1);
        shot.colours = Some(shade(&mut rig, &shot, &shot.surfaces(&triangles)));
        shot.take(&mut rig)
    }
}

/// Stands in for a deferred host: wets a G-buffer of chequered paving, and lights it by an even sky of `shot.backdrop`.
fn shade(rig: &mut Rig, shot: &Shot, surfaces: &[Option<(DVec3, Vec3)>]) -> Vec<Vec3> {
    let texels = surfaces.iter().map(|surface| {
        let (point, normal) = surface.unwrap_or_default();
        let square = (point * 2.0 + 0.3).floor().element_sum().rem_euclid(2.0) as f32;
        ((vec3(0.45, 0.36, 0.28) * (1.0 - 0.25 * square)).extend(1.0), normal.extend(0.0))
    });
    let (albedo, normals) = texels.unzip();
    let dry = [albedo, normals, vec![Vec4::X * 0.9; PIXELS], vec![Vec4::ZERO; PIXELS]];
    let [albedo, normals, material, _] = shot.wet(rig, &dry, UVec2::ZERO, |_, _| {});
    let colour = |(index, pixel): (usize, [u32; 2])| {
        let (sky, normal) = (vec3(0.6, 0.75, 1.0), normals[index].truncate());
        let diffuse = albedo[index].truncate() * (0.65 + normal.dot(vec3(0.15, 0.35, 0.0)));
        let fresnel = 0.04 + (1.0 + normal.dot(shot.ray(pixel).as_vec3())).powi(3);
        let mirrored = if surfaces[index].is_some() { fresnel * (1.0 - material[index].x).powi(8) } else { 1.0 };
        diffuse.lerp(sky, mirrored) * shot.backdrop
    };
    Picture::pixels().enumerate().map(colour).collect()
}

/// Tone maps and gamma encodes it.
fn encode(picture: &Picture) -> RgbImage {
    RgbImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        let mapped = 1.0 - (-1.5 * picture.at([x, y])).exp();
        (255.0 * mapped.powf(1.0 / 2.2)).round().as_u8vec3().to_array().into()
    })
}

fn visibly_changed_pixels(stored: &RgbImage, drawn: &RgbImage) -> usize {
    let [stored, drawn] = [stored, drawn].map(|image| FlipImageRgb8::with_data(SIZE[0], SIZE[1], image));
    nv_flip::flip(stored, drawn, PIXELS_PER_DEGREE).to_vec().into_iter().filter(|&error| error > VISIBLE).count()
}

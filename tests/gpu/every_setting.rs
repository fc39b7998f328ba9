//! Each setting has a row here that shows it changing what it should.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3, dvec3};
use pluvia::stats::{TierStats, ViewStats};
use pluvia::{Impact, Settings, Source};
use pluvia_assets::Surface;
use pluvia_gpu::Device;

use crate::picture::{Picture, Shot};
use crate::rig::Rig;
use crate::shapes::{ball, block, quad, sheet};
use crate::{Lacks, needs_sparse, oracle};
use Effect::{Alters, Lowers, Raises};

crate::tests![
    every_setting_has_a_row,
    weather_settings,
    drop_settings,
    collision_settings,
    splash_settings,
    ripple_settings,
    mist_settings,
    crown_settings,
    field_and_mask_settings,
    debug_settings,
    sparse_setting,
];

/// What is measured after a short shower.
struct Observed {
    stats: ViewStats,
    tiers: Vec<TierStats>,
    impacts: Vec<Impact>,
    picture: Picture,
    /// Steps in which the GPU baked.
    slices: f64,
    /// Whether the near and the far roof mask reach 25 m and 100 m out.
    mask_reach: [bool; 2],
    backlog: usize,
}

impl Observed {
    fn mean(&self, of: fn(&Impact) -> f64) -> f64 {
        self.impacts.iter().map(of).sum::<f64>() / self.impacts.len() as f64
    }

    fn unnamed_impacts(&self) -> f64 {
        self.impacts.iter().filter(|impact| impact.source.is_none()).count() as f64
    }
}

type Measure = fn(&Observed) -> f64;

#[derive(Clone, Copy)]
enum Effect {
    Raises(Measure),
    Lowers(Measure),
    /// The picture differs, in a way that has no one direction.
    Alters,
}

const LIGHT: Measure = |observed| observed.picture.brightness();
/// Down the picture.
const CENTROID_Y: Measure = |observed| observed.picture.centroid().y.into();
const CENTROID_X: Measure = |observed| observed.picture.centroid().x.into();
const DROPS: Measure = |observed| observed.stats.rain.drops.born as f64;
const IMPACTS: Measure = |observed| observed.impacts.len() as f64;
const DIAMETER: Measure = |observed| observed.mean(|impact| impact.diameter.into());
const SPEED: Measure = |observed| observed.mean(|impact| impact.velocity.length().into());
const DRIFT: Measure = |observed| observed.mean(|impact| impact.velocity.x.into());
const WIDTH: Measure = |observed| observed.mean(|impact| impact.position.x.abs());
const SPLASHES: Measure = |observed| observed.stats.rain.splashes.born as f64;
const SPLASHES_ALIVE: Measure = |observed| observed.stats.rain.splashes.alive as f64;
const RIPPLES: Measure = |observed| observed.stats.rain.ripples.born as f64;
const MIST: Measure = |observed| observed.stats.rain.mist.born as f64;
const CROWNS: Measure = |observed| observed.stats.rain.crowns.born as f64;
const CROWNS_ALIVE: Measure = |observed| observed.stats.rain.crowns.alive as f64;
const CULLED: Measure = |observed| observed.stats.bricks.camera_culled.into();
const RESIDENT: Measure = |observed| observed.tiers.iter().map(|tier| f64::from(tier.resident)).sum();
const INSTANCES: Measure = |observed| observed.tiers.iter().map(|tier| f64::from(tier.instances)).sum();

/// The change, what else it needs, and its effect. `TEXTURE` stands for a picture whose left half is clear, and
/// `UNWAITED` turns off `wait_for_bakes`.
type Row = (&'static str, &'static str, Effect);

const STYLISED: &str = "drops.motion=stylised";
const FORCED: &str = "drops.motion=stylised; drops.wind_force_enabled=true";
const LONG_BOX: &str = "drops.area=[2, 6]";

const WEATHER: &[Row] = &[
    ("quality=low", "", Lowers(IMPACTS)),
    ("rain.intensity=100", "", Raises(DIAMETER)),
    ("rain.wind=[5, 0, 0]", "", Raises(DRIFT)),
    (
        "rain.gustiness=1",
        "rain.wind=[0, 0, 5]; rain.gustiness=0",
        Raises(|observed| observed.mean(|impact| impact.velocity.x.abs().into())),
    ),
    ("rain.scale=2", "", Raises(LIGHT)),
    ("rain.shutter=0.002", "", Lowers(LIGHT)),
    ("rain.aperture=0.05", "rain.focus=100; drops.area=[6, 12]", Alters),
    ("rain.focus=100", "rain.aperture=0.05; rain.focus=0.1; drops.area=[6, 12]", Alters),
    ("follow.height_offset=30", "", Lowers(IMPACTS)),
    ("follow.yaw=true", LONG_BOX, Raises(WIDTH)),
];

const DROP_ROWS: &[Row] = &[
    ("drops.visible=false", "", Lowers(LIGHT)),
    ("drops.by_density=false", "", Lowers(DROPS)),
    ("drops.density=80", "", Raises(DROPS)),
    ("drops.rate=900", "drops.by_density=false", Raises(DROPS)),
    ("drops.area=[12, 6]", "", Raises(WIDTH)),
    ("drops.height=5", "", Raises(DROPS)),
    ("drops.centre=[6, 0, 0]", "", Raises(WIDTH)),
    ("drops.yaw=90", LONG_BOX, Raises(WIDTH)),
    ("drops.tilt=[0, 45]", LONG_BOX, Alters),
    ("drops.outside_chance=0", "aquarium.resolution=32", Lowers(WIDTH)),
    ("drops.max_count=256", "", Raises(|observed| observed.stats.rain.drops.thinned as f64)),
    ("drops.motion=stylised", "", Raises(DIAMETER)),
    ("drops.min_diameter=3", "", Raises(SPEED)),
    ("drops.lifetime=0.3", "", Lowers(IMPACTS)),
    ("drops.size=[0.1, 0.1]", STYLISED, Raises(LIGHT)),
    ("drops.gravity=[0, -40, 0]", STYLISED, Raises(SPEED)),
    ("drops.drag=5", STYLISED, Lowers(SPEED)),
    ("drops.wind_force_enabled=true", STYLISED, Raises(DRIFT)),
    ("drops.wind_force_direction=[-1, 0, 0]", FORCED, Lowers(DRIFT)),
    ("drops.wind_force_strength=8", FORCED, Raises(DRIFT)),
    ("drops.stretch=0.1", "", Lowers(LIGHT)),
    ("drops.highlights=0", "drops.min_diameter=4; drops.stretch=3; drops.area=[6, 12]", Alters),
    ("drops.tint=[1, 0, 0, 1]", "", Lowers(LIGHT)),
    ("drops.colour_over_life=[[0.4, [1, 1, 1, 0]], [0.7, [1, 1, 1, 1]]]", "", Raises(CENTROID_Y)),
    ("drops.texture=TEXTURE", "", Alters),
    ("drops.angle_spread=90", "drops.texture=TEXTURE", Alters),
    ("drops.texture_angle=90", "drops.texture=TEXTURE", Alters),
];

const COLLISION: &[Row] = &[
    ("collision.exact=false", "", Raises(Observed::unnamed_impacts)),
    ("collision.exact_beyond=false", "aquarium.resolution=32", Raises(Observed::unnamed_impacts)),
    ("collision.clearing=false", "", Raises(|observed| observed.stats.rain.traced_steps as f64)),
    ("collision.upload_budget=1024", "UNWAITED; STREAMED", Raises(|observed| observed.backlog as f64)),
    ("collision.offset=0.5", "", Raises(|observed| observed.mean(|impact| impact.position.y))),
    ("collision.depth=false", "", Lowers(Observed::unnamed_impacts)),
    ("collision.depth_radius=2", "", Raises(Observed::unnamed_impacts)),
    ("collision.depth_thickness=2", "", Raises(Observed::unnamed_impacts)),
];

const SLIDING: &str = "splashes.friction=0";

const SPLASH_ROWS: &[Row] = &[
    ("splashes.enabled=false", "", Lowers(SPLASHES)),
    ("splashes.chance=30", "", Lowers(SPLASHES)),
    ("splashes.range=3", "", Lowers(SPLASHES)),
    ("splashes.max_count=256", "", Lowers(SPLASHES)),
    ("splashes.physical=false", "", Raises(SPLASHES)),
    ("splashes.count=[10, 12]", "", Raises(SPLASHES)),
    ("splashes.lifetime=0.1", "", Lowers(SPLASHES_ALIVE)),
    ("splashes.size=[0.1, 0.1]", "", Raises(LIGHT)),
    ("splashes.lift=0.5", "", Lowers(CENTROID_Y)),
    ("splashes.lift_on_water=0.5", "", Lowers(CENTROID_Y)),
    ("splashes.speed=[3, 4]", "", Lowers(CENTROID_Y)),
    ("splashes.spread=0", "", Alters),
    ("splashes.gravity=[0, -50, 0]", "", Lowers(SPLASHES_ALIVE)),
    ("splashes.drag=15", "", Lowers(SPLASHES_ALIVE)),
    ("splashes.substeps=1", "", Alters),
    ("splashes.slipperiness=0.01", "splashes.friction=0.5", Lowers(SPLASHES_ALIVE)),
    ("splashes.max_slide_speed=0", SLIDING, Lowers(SPLASHES_ALIVE)),
    ("splashes.contact_offset=0.2", SLIDING, Raises(SPLASHES_ALIVE)),
    ("splashes.friction=0", "", Raises(SPLASHES_ALIVE)),
    ("splashes.bounce=0.9", "", Raises(SPLASHES_ALIVE)),
    ("splashes.roughness=1", SLIDING, Alters),
    ("splashes.lifetime_loss=1", SLIDING, Lowers(SPLASHES_ALIVE)),
    ("splashes.depth_thickness=2", "", Lowers(SPLASHES_ALIVE)),
    ("splashes.mask_offset=0.5", "collision.exact_beyond=false; aquarium.resolution=32", Lowers(SPLASHES_ALIVE)),
    ("splashes.scale=[1, 3]", "", Raises(LIGHT)),
    ("splashes.smoothness=1", "", Alters),
    ("splashes.tint=[1, 1, 1, 0.2]", "", Lowers(LIGHT)),
    ("splashes.colour_over_life=[[0, [3, 3, 3, 1]]]", "", Raises(LIGHT)),
    ("splashes.size_over_life=[[0, 0.3]]", "", Lowers(LIGHT)),
    ("splashes.texture=TEXTURE", "", Alters),
];

const RIPPLE_ROWS: &[Row] = &[
    ("ripples.enabled=false", "", Lowers(RIPPLES)),
    ("ripples.chance=30", "", Lowers(RIPPLES)),
    ("ripples.range=3", "", Lowers(RIPPLES)),
    ("ripples.max_count=256", "", Lowers(RIPPLES)),
    ("ripples.flatness=0.5", "", Raises(RIPPLES)),
    ("ripples.lifetime=[0.1, 0.1]", "", Lowers(|observed| observed.stats.rain.ripples.alive as f64)),
    ("ripples.size=[0.5, 0.5]", "", Raises(LIGHT)),
    ("ripples.lift=0.2", "", Lowers(CENTROID_Y)),
    ("ripples.alpha_threshold=0.2", "", Lowers(LIGHT)),
    ("ripples.tint=[1, 1, 1, 0.2]", "", Lowers(LIGHT)),
    ("ripples.colour_over_life=[[0, [3, 3, 3, 1]]]", "", Raises(LIGHT)),
    ("ripples.size_over_life=[[0, 4]]", "", Raises(LIGHT)),
    ("ripples.texture=TEXTURE", "", Alters),
    ("ripples.angle_spread=90", "ripples.texture=TEXTURE", Alters),
    ("ripples.texture_angle=90", "ripples.texture=TEXTURE", Alters),
];

const MIST_ROWS: &[Row] = &[
    ("mist.enabled=false", "", Lowers(MIST)),
    ("mist.chance=30", "", Lowers(MIST)),
    ("mist.range=3", "", Lowers(MIST)),
    ("mist.max_count=256", "", Lowers(MIST)),
    ("mist.count=[1, 1]", "", Lowers(MIST)),
    ("mist.lifetime=[0.1, 0.1]", "", Lowers(|observed| observed.stats.rain.mist.alive as f64)),
    ("mist.size=[0.3, 0.3]", "", Raises(LIGHT)),
    ("mist.lift=0.8", "", Lowers(CENTROID_Y)),
    ("mist.velocity_from=[0, 4, 0]", "", Lowers(CENTROID_Y)),
    ("mist.velocity_to=[0, 4, 0]", "", Lowers(CENTROID_Y)),
    ("mist.wind_share=1", "rain.wind=[3, 0, 0]", Raises(CENTROID_X)),
    ("mist.turbulence=2", "", Alters),
    ("mist.soft_distance=5", "", Lowers(LIGHT)),
    ("mist.smoothness=1", "", Alters),
    ("mist.tint=[1, 1, 1, 0.2]", "", Lowers(LIGHT)),
    ("mist.colour_over_life=[[0, [1, 1, 1, 0.5]]]", "", Raises(LIGHT)),
    ("mist.size_over_life=[[0, 2]]", "", Raises(LIGHT)),
    ("mist.texture=TEXTURE", "", Alters),
    ("mist.angle_spread=90", "mist.texture=TEXTURE", Alters),
];

const LASTING: &str = "crowns.duration=4; crowns.size=4; drops.min_diameter=3";

const CROWN_ROWS: &[Row] = &[
    ("crowns.enabled=false", "", Lowers(CROWNS)),
    ("crowns.range=2.5", "", Lowers(CROWNS)),
    ("crowns.max_count=256", "", Lowers(CROWNS)),
    ("crowns.count=1", "", Lowers(CROWNS)),
    ("crowns.size=1", LASTING, Lowers(LIGHT)),
    ("crowns.duration=4", "", Raises(CROWNS_ALIVE)),
    ("crowns.bubbles=100", "", Raises(CROWNS_ALIVE)),
    ("crowns.tint=[1, 1, 1, 0.2]", LASTING, Lowers(LIGHT)),
];

const WEDGE: &str = "aquarium.culling_angle=90; aquarium.culling_back_offset=0";

const FIELDS_AND_MASKS: &[Row] = &[
    ("aquarium.resolution=160", "", Raises(INSTANCES)),
    ("aquarium.voxel_size=0.4", "", Alters),
    ("aquarium.culling_angle=90", "", Raises(CULLED)),
    ("aquarium.culling_back_offset=3", WEDGE, Lowers(CULLED)),
    ("aquarium.always_included=4", WEDGE, Lowers(CULLED)),
    ("aquarium.ground_culling=false", "", Lowers(|observed| observed.stats.bricks.ground_culled.into())),
    ("tiers.budget_mib=1", "", Lowers(RESIDENT)),
    ("tiers.max_slots=[0, 0, 1, 0, 0]", "", Lowers(RESIDENT)),
    ("tiers.max_instances=2", "", Lowers(INSTANCES)),
    ("tiers.baker=gpu", "tiers.baker=cpu; UNWAITED", Raises(|observed| observed.slices)),
    ("tiers.bake_slice=4096", "tiers.baker=gpu; tiers.bake_slice=1000000; UNWAITED", Lowers(RESIDENT)),
    ("masks.area=60", "", Raises(|observed| observed.mask_reach[0].into())),
    ("masks.far_area=250", "", Raises(|observed| observed.mask_reach[1].into())),
    ("masks.resolution=512", "", Raises(|observed| observed.stats.masks.pages.into())),
];

const DEBUG: &[Row] = &[
    ("debug.view=slice", "", Alters),
    ("debug.view=surface", "debug.view=slice", Alters),
    ("debug.view=bricks", "debug.view=slice", Alters),
    ("debug.view=bounds", "", Alters),
    ("debug.view=masks", "", Raises(CENTROID_Y)),
    ("debug.view=pages", "debug.view=masks", Alters),
    ("debug.slice_height=0", "debug.view=slice", Lowers(CENTROID_Y)),
];

const SPARSE: &[Row] = &[("masks.sparse=false", "", Lowers(|observed| observed.stats.masks.sparse.into()))];

/// Half a second over ground, a plinth, a pond, a waterfall, and a table that is only in the depth buffer.
fn shower(device: &Device, settings: &str) -> Observed {
    let (wait_for_bakes, settings) = (!settings.contains("UNWAITED"), settings.replace("UNWAITED", ""));
    let (is_streamed, settings) = (settings.contains("STREAMED"), settings.replace("STREAMED", ""));
    let mut rig = Rig::new(
        device,
        &format!(
            "aquarium.resolution=96; masks.resolution=256; masks.area=10; drops.area=[6, 6]; drops.height=2.5; drops.density=40; {settings}"
        ),
    );
    let sources = [
        (sheet([-200.0; 2], [200.0; 2], 0.0), Surface::Ground),
        (block([-3.0, -1.0, -1.0], [-0.5, 0.3, 1.5]), Surface::Solid),
        (sheet([0.0, -3.0], [3.0, 1.0], 0.05), Surface::Water),
        (quad([[0.0, 0.0, 1.0], [3.0, 0.0, 1.0], [3.0, 1.0, 3.0], [0.0, 1.0, 3.0]]), Surface::Water),
    ];
    let mut drawn = oracle::triangles(&[block([-2.0, 0.0, -2.5], [-0.2, 0.8, -1.2])]);
    for (mesh, surface) in sources {
        drawn.extend(oracle::placed(&mesh, DAffine3::IDENTITY));
        rig.add_surface(mesh, surface);
    }
    rig.add(Source::new(ball(0.3), DAffine3::from_translation(DVec3::X * 10.0)));
    rig.look(DVec3::Y * 1.7, Vec3::X);
    let shot = Shot::new(dvec3(0.0, 2.2, 5.0), dvec3(0.0, 0.6, 0.0)).occluded_by(&drawn);
    let (mut picture, mut slices) = (Picture(vec![]), 0.0);
    rig.wait_for_bakes = wait_for_bakes;
    rig.world.probe(rig.view, &[DVec3::X * 25.0, DVec3::X * 100.0]).unwrap();
    for _ in 0..if wait_for_bakes { 6 } else { 30 } {
        rig.step(1.0 / 12.0);
        picture = shot.take(&mut rig);
        slices += f64::from(rig.runner.pass_times()[0].iter().any(|pass| pass.name == "collision/tiers/bake"));
    }
    if is_streamed {
        rig.add_mesh(pluvia_assets::Mesh::height_field(&[-9.0; 40 * 40], 40).unwrap().into());
        rig.step(0.0);
    }
    let (backlog, probes) = (rig.world.upload_backlog(), rig.world.take_probes(rig.view).unwrap());
    let mask_reach = [probes[0].roof.is_some(), probes[1].far_roof.is_some()];
    Observed {
        stats: rig.stats(),
        tiers: rig.world.tier_stats(),
        impacts: rig.impacts(),
        picture,
        slices,
        mask_reach,
        backlog,
    }
}

/// `shown` names the only kind of particle to draw.
fn check(device: &Device, shown: &str, rows: &[Row]) {
    let folder = tempfile::tempdir().unwrap();
    let texture = folder.path().join("half clear.png");
    image::RgbaImage::from_fn(8, 8, |x, _| image::Rgba([255, 128, 0, if x < 4 { 0 } else { 255 }]))
        .save(&texture)
        .unwrap();
    let hidden = ["drops.visible", "splashes.enabled", "ripples.enabled", "mist.enabled", "crowns.enabled"]
        .map(|key| format!("{key}={}", key.starts_with(shown)));
    let run = |settings: &str| {
        shower(device, &format!("{}; {settings}", hidden.join(";")).replace("TEXTURE", &texture.to_string_lossy()))
    };

    let (mut bases, mut faults) = (HashMap::new(), vec![]);
    for &(change, needs, effect) in rows {
        let (before, after) = (&*bases.entry(needs).or_insert_with(|| run(needs)), run(&format!("{needs}; {change}")));
        let (low, high) = match effect {
            Raises(measure) => (measure(before), measure(&after)),
            Lowers(measure) => (measure(&after), measure(before)),
            Alters => (0.01, before.picture.difference(&after.picture)),
        };
        if high.partial_cmp(&(low + 0.005 * low.abs())) != Some(std::cmp::Ordering::Greater) {
            faults.push(format!("{change}: {high} should pass {low}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn every_setting_has_a_row(_: &Device) {
    let rows = [
        WEATHER,
        DROP_ROWS,
        COLLISION,
        SPLASH_ROWS,
        RIPPLE_ROWS,
        MIST_ROWS,
        CROWN_ROWS,
        FIELDS_AND_MASKS,
        DEBUG,
        SPARSE,
    ]
    .concat();
    let changes = rows.iter().map(|row| row.0).chain(crate::wet_pictures::ROWS.iter().map(|row| row.0));
    let changes =
        changes.chain(crate::air_settings::ROWS.iter().map(|row| row.0)).chain(crate::volumes::ROWS.iter().copied());
    let changes = changes.chain(crate::flow::SHOWN).chain(crate::glass::SHOWN).chain(crate::distant_rain::SHOWN);
    let changes = changes.chain(crate::wind::SHOWN).chain(crate::falling_ice::SHOWN).chain(crate::snow::SHOWN);
    for setting in Settings::describe() {
        assert!(
            changes.clone().any(|change| change.split('=').next() == Some(setting.key())),
            "{} has no row",
            setting.key()
        );
    }
}

fn weather_settings(device: &Device) {
    check(device, "drops", WEATHER);
}

fn drop_settings(device: &Device) {
    check(device, "drops", DROP_ROWS);
}

fn collision_settings(device: &Device) {
    check(device, "drops", COLLISION);
}

fn splash_settings(device: &Device) {
    check(device, "splashes", SPLASH_ROWS);
}

fn ripple_settings(device: &Device) {
    check(device, "ripples", RIPPLE_ROWS);
}

fn mist_settings(device: &Device) {
    check(device, "mist", MIST_ROWS);
}

fn crown_settings(device: &Device) {
    check(device, "crowns", CROWN_ROWS);
}

fn field_and_mask_settings(device: &Device) {
    check(device, "splashes", FIELDS_AND_MASKS);
}

fn debug_settings(device: &Device) {
    check(device, "drops", DEBUG);
}

fn sparse_setting(device: &Device) -> Result<(), Lacks> {
    needs_sparse(device).map(|()| check(device, "drops", SPARSE))
}

use glam::{DQuat, DVec3, dvec3};
use pluvia_assets::Scene;
use pluvia_authoring::doctor::{self, Findings, Fix, Gap, Level, RayCaster, Shelter};
use pluvia_authoring::edit::SceneEdit;
use pluvia_authoring::project::{Project, ProjectOptions};

use crate::Folder;

/// A room 6 m wide, turned about the vertical, whose sloping roof has an opening: its x and then its z, from and to.
fn hut(slope: f64, [x0, x1, z0, z1]: [f64; 4], degrees: f64) -> Folder {
    let turn = DQuat::from_rotation_y(degrees.to_radians());
    let high = |(x, z): (f64, f64)| turn * dvec3(x, 4.0 + slope * x, z);
    let level = |[x0, x1, z0, z1]: [f64; 4]| [(x0, z0), (x0, z1), (x1, z1), (x1, z0)].map(high);
    let roof = [[-3.0, x0, -3.0, 3.0], [x1, 3.0, -3.0, 3.0], [x0, x1, -3.0, z0], [x0, x1, z1, 3.0]].map(level);
    let eaves = level([-3.0, 3.0, -3.0, 3.0]);
    let walls =
        (0..4).map(|side| [eaves[side], eaves[(side + 1) % 4]]).map(|[a, b]| [a, b, b.with_y(0.0), a.with_y(0.0)]);
    let floor = level([-9.0, 9.0, -9.0, 9.0]).map(|corner| corner.with_y(0.0));
    Folder::with(&[("Roof", roof.into()), ("Walls", walls.collect()), ("Floor", vec![floor])])
}

fn project(folder: &Folder, edit: &SceneEdit) -> Project {
    let scene = Scene::geometry_of(edit.file().unwrap()).unwrap();
    Project::open(&folder.path("yard.toml"), scene, &ProjectOptions::default()).unwrap()
}

fn edit(folder: &Folder, rest: &str) -> SceneEdit {
    SceneEdit::of_text(
        &folder.path("yard.toml"),
        format!("version = 1\nbakes = 'bakes'\n[[model]]\nfile = 'hut.obj'\n{rest}"),
    )
    .unwrap()
}

fn mended(folder: &Folder, rest: &str, fix: &Fix) -> Project {
    let mut edit = edit(folder, rest);
    let Project { mut scene, settings, .. } = project(folder, &edit);
    fix.edit(&mut edit, &mut scene, &settings).unwrap();
    project(folder, &edit)
}

#[test]
fn holes_and_cracks_are_found_measured_and_closed() {
    for (slope, opening @ [x0, x1, z0, z1], degrees) in [
        (0.0, [0.5, 1.0, -1.0, -0.6], 0.0),
        (0.6, [-1.0, 0.5, 1.0, 2.5], 25.0),
        (0.6, [0.2, 0.21, -2.5, 2.5], 0.0),
        (0.3, [1.0, 1.05, 1.0, 1.05], 70.0),
        (1.0, [0.0, 1.0, 0.0, 1.0], 0.0),
        (-1.0, [-2.0, -1.5, 0.0, 0.5], 10.0),
        // Between the roof and a wall.
        (0.0, [2.96, 3.0, -1.0, 1.0], 40.0),
    ] {
        let folder = hut(slope, opening, degrees);
        let before = project(&folder, &edit(&folder, ""));
        let gaps = Gap::search(&RayCaster::new(&before).unwrap(), DVec3::ZERO);
        assert_eq!(gaps.len(), 1, "{opening:?}");
        let area = (x1 - x0) * (z1 - z0);
        assert!((gaps[0].area / area - 1.0).abs() < 0.3 && gaps[0].rim == "hut/Roof", "{opening:?}: {}", gaps[0].area);
        assert!(
            gaps[0].world_from_patch.matrix3.determinant() < 0.7 * (x1 - x0 + 0.3) * (z1 - z0 + 0.3),
            "{opening:?}: a patch is thin"
        );

        let after = mended(&folder, "", &Fix::Cover(gaps[0].world_from_patch));
        let rays = RayCaster::new(&after).unwrap();
        for (u, v) in (0..400).map(|n| ((f64::from(n % 20) + 0.5) / 20.0, (f64::from(n / 20) + 0.5) / 20.0)) {
            let point =
                DQuat::from_rotation_y(degrees.to_radians()) * dvec3(x0 + u * (x1 - x0), 0.01, z0 + v * (z1 - z0));
            assert!(rays.cast(point, DVec3::Y).is_some(), "{opening:?}: {point}");
        }
    }
}

#[test]
fn a_sound_roof_and_a_courtyard_have_no_gap() {
    for opening in [[0.0; 4], [-2.5, 2.5, -2.5, 2.5]] {
        let folder = hut(0.2, opening, 10.0);
        assert!(Gap::search(&RayCaster::new(&project(&folder, &edit(&folder, ""))).unwrap(), DVec3::ZERO).is_empty());
    }
}

#[test]
fn a_slot_in_a_canopy_in_a_walled_square_is_no_gap() {
    let level = |[x0, x1, z0, z1]: [f64; 4], y| [(x0, z0), (x0, z1), (x1, z1), (x1, z0)].map(|(x, z)| dvec3(x, y, z));
    let slats = [[-3.0, 0.0, -3.0, 3.0], [0.3, 3.0, -3.0, 3.0], [0.0, 0.3, -3.0, 0.0], [0.0, 0.3, 0.3, 3.0]];
    let top = level([-11.0, 11.0, -11.0, 11.0], 20.0);
    let walls = (0..4).map(|side| [top[side], top[(side + 1) % 4]]).map(|[a, b]| [a, b, b.with_y(0.0), a.with_y(0.0)]);
    let folder = Folder::with(&[
        ("Canopy", slats.map(|slat| level(slat, 4.0)).into()),
        ("Walls", walls.collect()),
        ("Floor", vec![top.map(|corner| corner.with_y(0.0))]),
    ]);
    assert!(Gap::search(&RayCaster::new(&project(&folder, &edit(&folder, ""))).unwrap(), DVec3::ZERO).is_empty());
}

#[test]
fn a_point_is_told_what_shelters_it_or_what_does_not() {
    let folder = hut(0.0, [0.5, 0.52, 0.0, 1.0], 0.0);
    let said = |project: &Project, point| {
        let rays = RayCaster::new(project).unwrap();
        let shelter = Shelter::of(&rays, point);
        (shelter.describe(&rays, point), shelter.fix(&rays))
    };
    let still = project(&folder, &edit(&folder, ""));
    assert!(said(&still, dvec3(-2.0, 0.0, 0.0)).0.starts_with("is sheltered by \"hut/Roof\""));
    assert!(said(&still, dvec3(0.3, 0.0, 0.5)).0.starts_with("gets rain through a gap"), "near enough");
    assert!(
        [dvec3(7.0, 0.0, 0.0), dvec3(3.2, 0.0, 0.0)]
            .iter()
            .all(|&point| said(&still, point).0 == "is open to the rain")
    );
    let windy = project(&folder, &edit(&folder, "[weather]\nrain.wind = [-3, 0, 0]"));
    assert!(said(&windy, dvec3(0.5 - 4.0 * 3.0 / 6.49, 0.0, 0.5)).0.contains("at [0.51, 4.00, 0.50]"));

    let ignored = "[[mark]]\nnodes = 'Roof'\nrole = 'ignored'";
    let (text, fix) = said(&project(&folder, &edit(&folder, ignored)), dvec3(-2.0, 0.0, 0.0));
    assert!(text.ends_with("passes through \"hut/Roof\""));
    assert!(said(&mended(&folder, ignored, &fix.unwrap().1), dvec3(-2.0, 0.0, 0.0)).0.starts_with("is sheltered"));
}

#[test]
fn each_fix_mends_its_finding() {
    let folder = hut(0.0, [0.0; 4], 0.0);
    let warnings = |project: &Project| {
        let mut findings = Findings::default();
        doctor::check(project, &RayCaster::new(project).unwrap(), None, &mut findings);
        findings.0.retain(|finding| finding.level >= Level::Warning);
        findings.0
    };
    for fault in [
        "scale = 0.01",
        "[[mark]]\nnodes = ['Roof', 'Rooof']\nstationary = true\n[[mark]]\nmaterials = 'Gold'\nfloods = true",
        "[[mark]]\nnodes = 'Floor'\ntier = 16",
        "[[mark]]\nnodes = 'Roof'\ntier = 64\nrole = 'ignored'",
        "role = 'ignored'",
        "[[drain]]\nposition = [1, 0.1, 0]\n[[drain]]\nposition = [1, 4.5, 0]",
        "[[drain]]\nposition = [5, -0.3, 0]",
        "[[heater]]\nposition = [1, 1, 0]\n[[heater]]\nposition = [1, 9, 0]",
        "[weather]\ntiers.max_instances = 1",
        "[weather]\ndrops.texture = 'hut.obj'",
    ] {
        let found = warnings(&project(&folder, &edit(&folder, fault)));
        let left = warnings(&mended(&folder, fault, &found.first().expect(fault).fixes[0].1));
        assert!(left.is_empty(), "{fault}: {}", left[0].message);
    }
}

#[test]
fn a_fan_inside_a_slab_is_brought_out_the_way_that_it_blows() {
    let top = [(-3.0, -3.0), (-3.0, 3.0), (3.0, 3.0), (3.0, -3.0)].map(|(x, z)| dvec3(x, 0.3, z));
    let folder = Folder::with(&[("Slab", vec![top, [3, 2, 1, 0].map(|corner| top[corner].with_y(0.0))])]);
    let fixes = |project: &Project| {
        let mut findings = Findings::default();
        doctor::check(project, &RayCaster::new(project).unwrap(), None, &mut findings);
        Vec::from_iter(findings.0.into_iter().filter(|finding| finding.check == "fans").flat_map(|it| it.fixes))
    };
    for (rise, height) in [(5, 0.35), (-5, -0.05)] {
        let fan = format!("[[fan]]\nposition = [1, 0.1, 0]\nvelocity = [0, {rise}, 0]");
        let moved = mended(&folder, &fan, &fixes(&project(&folder, &edit(&folder, &fan)))[0].1);
        let position = pluvia::Fan::all_of(&moved.scene).unwrap()[0].position;
        assert!(position.abs_diff_eq(dvec3(1.0, height, 0.0), 1e-3) && fixes(&moved).is_empty(), "{position}");
    }
}

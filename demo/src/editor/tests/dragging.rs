//! What is done by a drag: the gizmo's turning and scaling, and the timeline's keys and clips.

use std::fs;

use egui::{Key, Modifiers, Pos2, Vec2, vec2};
use glam::{DAffine3, DVec3, IVec3};
use pluvia_assets::volume::{Frame, Header, Quality, Role, Voxels, Writer};
use pluvia_authoring::edit::TableAt;

use super::user::User;
use super::{Folder, ON_THE_ROOF, OUTSIDE};

/// The radius in points of the gizmo's rings.
const GIZMO: f32 = 75.0;

#[test]
fn a_model_is_turned_and_scaled_by_the_gizmo() {
    let folder = Folder::new();
    let mut user = folder.open("hut.obj", OUTSIDE);
    let bare = user.text().to_owned();
    let placed = |user: &User| user.engine.level.scene.nodes[0].world_from_model;
    user.click("Place");
    user.click_at(user.in_view(ON_THE_ROOF));

    user.press(Modifiers::NONE, Key::E);
    let (centre, right) = (user.in_view(DVec3::ZERO), user.editor.eye().forward().cross(glam::Vec3::Y).normalize());
    let metres = f64::from(GIZMO / user.in_view(right.into()).distance(centre));
    let on_level_ring = |degrees: f64| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        user.in_view(metres * DVec3::new(sine, 0.0, cosine))
    };
    let (from, to) = (on_level_ring(20.0), on_level_ring(65.0));
    user.drag(from, to - from);
    let turned = placed(&user);
    assert!(turned.transform_vector3(DVec3::Y).abs_diff_eq(DVec3::Y, 1e-6), "{}", user.text());
    assert!(turned.transform_vector3(DVec3::Z).x > 0.4 && turned.translation.length() < 1e-6, "{}", user.text());

    user.press(Modifiers::NONE, Key::R);
    user.drag(centre - vec2(0.0, 45.0), vec2(0.0, -45.0));
    let (scale, turn, _) = placed(&user).to_scale_rotation_translation();
    assert!(scale.y > 1.5 && scale.with_y(1.0).abs_diff_eq(DVec3::ONE, 1e-6), "{}", user.text());
    assert!(turn.angle_between(turned.to_scale_rotation_translation().1) < 1e-4);

    (0..2).for_each(|_| user.press(Modifiers::COMMAND, Key::Z));
    assert!(user.text() == bare && placed(&user) == DAffine3::IDENTITY);
}

#[test]
fn keys_and_clips_are_dragged_along_the_timeline() {
    let folder = Folder::new();
    write_puff(&folder);
    let own = "version = 1\n[[model]]\nfile = 'hut.obj'\n[[key]]\ntime = 10\nrain.intensity = 3\n\
        [[volume]]\nfile = 'puff.pvol'\n[[volume.clip]]\nstart = 10\nduration = 20\n";
    let mut user = folder.open_yard(own);
    user.click("Timeline");
    // A tick is 3 points to the left of its label, and the tracks are 24 points apart.
    let [ten, twenty] = ["10 s", "20 s"].map(|label| user.rect_of(label).left_center() - vec2(3.0, 0.0));
    let second: Vec2 = (twenty - ten) / 10.0;
    let at = |seconds: f32, track: f32| -> Pos2 { ten + second * (seconds - 10.0) + vec2(0.0, 24.0 * track) };
    let clip = |user: &User| {
        let clip = user.engine.world.volume(user.engine.sources.volumes()[0]).unwrap().clips[0];
        [clip.start, clip.duration].map(f64::round)
    };

    user.drag(at(10.0, 1.0), 15.0 * second);
    let time = user.editor.work.draft.numbers(TableAt::Listed("key", 0), "time").unwrap()[0];
    assert_eq!(time.round(), 25.0);
    user.drag(at(20.0, 2.0), 10.0 * second);
    assert_eq!(clip(&user), [20.0, 20.0]);
    user.drag(at(40.0, 2.0) - vec2(3.0, 0.0), -12.0 * second);
    assert_eq!(clip(&user), [20.0, 8.0]);

    (0..3).for_each(|_| user.press(Modifiers::COMMAND, Key::Z));
    assert!(user.text() == own && clip(&user) == [10.0, 20.0]);
}

/// Writes `puff.pvol`, which has one voxel of smoke.
fn write_puff(folder: &Folder) {
    let header = Header::new(24.0).with_grid(Role::Density, "density", DAffine3::IDENTITY);
    let mut grids: [Voxels; 3] = Default::default();
    grids[0].set(IVec3::ZERO, 1.0);
    let file = fs::File::create(folder.path("puff.pvol")).unwrap();
    let mut writer = Writer::new(file, header, Quality::Standard).unwrap();
    writer.write(vec![Frame::from(grids)]).unwrap();
    writer.finish().unwrap();
}

//! Takes the pictures of `docs/editor.md`. It wants a GPU, and runs only when asked:
//!
//!     cargo test --release -p pluvia-demo -- --ignored pictures_for_the_manual

use std::path::Path;

use egui::{Key, Modifiers};
use glam::dvec3;
use pluvia_demo_renderer::{Level, Quality};

use super::user::User;
use super::{Folder, UNDER_THE_HOLE};

#[test]
#[ignore = "it writes the manual's pictures"]
fn pictures_for_the_manual() {
    let (folder, pictures) = (Folder::new(), Path::new("../docs/pictures"));
    let save = |user: &mut User, name: &str| {
        let picture = image::DynamicImage::from(user.look(60)).into_rgb8();
        let file = std::fs::File::create(pictures.join(format!("editor-{name}.jpg"))).unwrap();
        picture.write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(file, 85)).unwrap();
    };
    let open =
        |file, options: &str| User::open(&folder.path(file), folder.0.path(), &format!("--size 1440x810 {options}"));

    crate::export::write(&Level::open(None, Quality::High).unwrap(), folder.0.path()).unwrap();
    let mut user = open("town.toml", "--camera -9,5,20 --look-at 5,3,2");
    user.click("Overview");
    user.click_at(user.in_view(dvec3(6.0, 5.0, 3.0)));
    user.wait_for("tiers: round");
    user.wait_for("all fields take");
    save(&mut user, "marker");

    user.click("Preview");
    user.wait_for("voxels of");
    user.click("y");
    save(&mut user, "preview");

    user.click("Baker");
    user.click("Timeline");
    user.click("Place");
    user.click("Add");
    user.click("Fog bank");
    user.press(Modifiers::NONE, Key::W);
    for (time, preset) in [("10 s", "light"), ("40 s", "storm")] {
        user.click(time);
        user.click("Add a key");
        user.choose("preset", preset);
    }
    user.click("20 s");
    save(&mut user, "place");

    let mut user = open(
        "hut.obj",
        "--camera -1.7,1.5,1.8 --look-at 0.75,1.4,-0.75 --set rain.intensity=30 --set drops.density=400",
    );
    user.wait_for("rain comes indoors");
    user.click_at(user.in_view(UNDER_THE_HOLE));
    user.wait_for("gets rain through");
    save(&mut user, "assistant");
}

//! Fuzzes scene files and settings files, through every reader of their tables.

use pluvia::{CoverVolume, Settings, Volume};
use pluvia_assets::Scene;

use crate::yard::Yard;

const WRONG_VALUES: [&str; 16] = [
    "nan",
    "-inf",
    "1e308",
    "-1",
    "0",
    "9223372036854775807",
    "''",
    "'é'",
    "true",
    "1979-05-27",
    "[]",
    "[[]]",
    "[0, 0, 0]",
    "[nan, 1, 1]",
    "[[0, [1]], 2]",
    "{ a = {} }",
];

/// With a value, a line or a letter changed.
fn with_damage(text: &str, random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<String> = text.lines().filter(|line| !line.is_empty()).map(String::from).collect();
    let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
    match (random.u8(..6), lines[at].clone().split_once('=')) {
        (0..4, Some((key, _))) => lines[at] = format!("{key}= {}", random.choice(WRONG_VALUES).unwrap()),
        (4, _) => lines.swap(at, other),
        _ => {
            let letter = random.usize(..lines[at].len());
            lines[at].replace_range(letter..=letter, &random.char('\0'..'\u{100}').to_string());
        }
    }
    lines.join("\n")
}

#[test]
fn no_damage_to_a_scene_or_to_settings_panics() {
    let (yard, mut random, mut refused) = (Yard::stored(), fastrand::Rng::with_seed(4), 0);
    let (texts, path) = ([yard.read("yard.toml"), yard.read("settings.toml")], yard.path("hurt.toml"));
    for round in 0..1000 {
        let (text, mut settings) = (with_damage(&texts[round % 2], &mut random), Settings::default());
        yard.write("hurt.toml", &text);
        let read_scene = |settings: &mut Settings| {
            let scene = Scene::load_geometry(&path)?;
            drop((
                scene.plan_sources()?,
                CoverVolume::all_of(&scene)?,
                pluvia::Drain::all_of(&scene)?,
                pluvia::Fan::all_of(&scene)?,
                pluvia::Heater::all_of(&scene)?,
                Volume::all_of(&scene)?,
            ));
            settings.merge_scene(&scene)
        };
        let read = if round % 2 == 0 { read_scene(&mut settings) } else { settings.merge_file(&path) };
        refused += usize::from(read.is_err());
        assert!(settings.validate().is_ok() && (read.is_ok() || settings == Settings::default()), "{text}");
    }
    assert!((300..1000).contains(&refused), "{refused}");
}

//! Tests of the public API, against brute force where there is an exact answer.

mod animation;
mod baking;
mod files;
mod geometry;
#[cfg(feature = "import")]
mod gltf;
mod layouts;
#[cfg(feature = "import")]
mod obj;
mod oracle;
mod scenes;
mod shapes;

use proptest::test_runner::{Config, RngSeed};

/// The same few cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..Config::default() }
}

/// Asserts that something failed with a message that holds all of `words`.
#[track_caller]
fn assert_refused<T>(result: pluvia_assets::Result<T>, words: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

//! Tests of the public API, against brute force where there is an exact answer.

mod animation;
mod baking;
mod files;
mod geometry;
#[cfg(feature = "import")]
mod import;
mod layouts;
mod oracle;
mod scenes;
mod shapes;

fn bake(layout: &pluvia_assets::Layout, cell: glam::IVec3) -> pluvia_assets::Field {
    layout.bake(cell)
}

/// Asserts that something failed with a message that holds all of `words`.
#[track_caller]
fn assert_refused<T>(result: pluvia_assets::Result<T>, words: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

//! The manual says what the code does.

use std::fs;
use std::process::Command;

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_settings_reference_is_current() {
    let made = Command::new(env!("CARGO_BIN_EXE_pluvia")).args(["settings", "--markdown"]).output().unwrap().stdout;
    assert!(made == read("docs/settings.md").as_bytes(), "run `pluvia settings --markdown > docs/settings.md`");
}

#[test]
fn the_guides_code_is_that_of_hosts_that_are_compiled() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let rust = ["host_submits", "in_a_game", "with_runner"].map(|name| format!("engine/weather/examples/{name}.rs"));
    let c = ["host", "walkthrough"].map(|name| format!("engine/capi/example/{name}.c"));
    let hosts = squeezed(&rust.iter().chain(&c).map(|path| read(path)).collect::<String>());
    let guide = read("docs/integration.md") + &read("docs/shipping.md");
    let blocks: Vec<_> =
        guide.split("```").filter_map(|block| block.strip_prefix("rust\n").or(block.strip_prefix("c\n"))).collect();
    assert!(blocks.len() >= 8);
    blocks.into_iter().for_each(|block| assert!(hosts.contains(&squeezed(block)), "no host has:\n{block}"));
}

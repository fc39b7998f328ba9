//! Compiles a host's compute shader, with Pluvia's includes at hand.

use std::fs;
use std::process::Command;

use pluvia::INCLUDES;

use crate::Lacks;

pub fn compile(text: &str, options: &[&str]) -> Result<Vec<u8>, Lacks> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("include")).unwrap();
    for (name, text) in INCLUDES.iter().chain(&[("host.comp", text)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let arguments = options.iter().chain(&["-O", "-I.", "host.comp", "-o", "-"]);
    let output = Command::new("glslc").current_dir(&folder).args(arguments).output();
    let output = output.map_err(|_| Lacks("glslc on the path"))?;
    assert!(output.status.success(), "glslc, {}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

//! Gives the shared library an install name on macOS. Without one, a host would look for it in cargo's build folder.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libpluvia_capi.dylib");
    }
}

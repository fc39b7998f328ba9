//! Ties compiled shaders to their sources. The shader compiler writes the stamps, and the build script checks them.

use std::path::Path;

/// The file, in each folder of compiled shaders, with a stamp for every source.
pub const STAMPS: &str = "sources.txt";

/// The one GLSL file that the shader compiler writes, and so takes for no source.
pub const COLLIDE_INCLUDE: &str = "include/collide.glsl";

/// A line that changes with the text, but not with its line ends.
pub fn stamp(path: &str, text: &str) -> String {
    format!("{path} {}", &blake3::hash(text.replace("\r\n", "\n").as_bytes()).to_hex()[..16])
}

/// Every folder under `root` that holds GLSL, as `layer` or `layer/effect`.
pub fn folders(root: &Path) -> Vec<String> {
    let mut folders: Vec<_> = names(root).collect();
    for top in folders.clone() {
        folders.extend(names(&root.join(&top)).map(|name| format!("{top}/{name}")));
    }
    folders.retain(|folder| !glsl_files(root, folder).is_empty());
    folders
}

fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name().to_string_lossy().into())
}

/// The GLSL files in one folder of `root`, as `folder/name.extension`.
pub fn glsl_files(root: &Path, folder: &str) -> Vec<String> {
    let paths = names(&root.join(folder)).map(|name| format!("{folder}/{name}"));
    let extensions = [".comp", ".vert", ".frag", ".rgen", ".rchit", ".rmiss", ".glsl"];
    paths
        .filter(|path| path != COLLIDE_INCLUDE && extensions.iter().any(|extension| path.ends_with(extension)))
        .collect()
}

/// A source of `folder` that has changed since that was compiled, if any.
pub fn stale_file(root: &Path, folder: &str) -> Option<String> {
    let read = |path: &Path| std::fs::read_to_string(root.join(path)).unwrap_or_default();
    let stamps = read(&Path::new("compiled").join(folder).join(STAMPS));
    let stamped = stamps.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned()));
    stamped.chain(glsl_files(root, folder)).find(|path| {
        let stamp = stamp(path, &read(Path::new(path)));
        !stamps.lines().any(|line| line == stamp)
    })
}

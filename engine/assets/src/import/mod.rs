//! Reads scenes from files. `docs/formats.md` lists what is supported.

mod gltf;
mod obj;

use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use crate::{Error, Material, Primitive, Result, Scene, Texture, mesh};

/// What is wrong with a file. [`import`] adds the file's name.
type Fault = Box<dyn std::error::Error + Send + Sync>;

/// A scene whose materials refer to `images`, which are yet to be read.
#[derive(Default)]
struct Draft {
    scene: Scene,
    images: Vec<Image>,
}

struct Image {
    name: String,
    /// Fetches the encoded bytes.
    read: Box<dyn FnOnce() -> Result<Vec<u8>, Fault> + Send>,
}

impl Scene {
    /// Reads a `.gltf`, `.glb` or `.obj` file with its textures. A texture that is missing or damaged,
    /// and anything else left out, is listed in [`Self::warnings`].
    ///
    /// # Errors
    ///
    /// If the file or one of its buffers is unreadable or damaged, needs an unsupported extension, or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let Draft { mut scene, images } = import(path.as_ref())?;
        let decoded: Vec<_> = images.into_par_iter().map(Image::decode).collect();
        let mut textures = Vec::new();
        for texture in decoded {
            textures.push(texture.is_ok().then_some(scene.textures.len()));
            match texture {
                Ok(texture) => scene.textures.push(texture),
                Err(warning) => scene.warnings.push(warning),
            }
        }
        for material in &mut scene.materials {
            renumber_textures(material, |image| textures[image]);
        }
        Ok(scene)
    }

    /// As [`Self::load`], but opens no image, so no material has a texture.
    ///
    /// # Errors
    ///
    /// As [`Self::load`].
    pub fn load_geometry(path: impl AsRef<Path>) -> Result<Self> {
        let mut scene = import(path.as_ref())?.scene;
        for material in &mut scene.materials {
            renumber_textures(material, |_| None);
        }
        Ok(scene)
    }
}

impl Texture {
    /// Reads a PNG, JPEG or WebP file.
    ///
    /// # Errors
    ///
    /// If the file is unreadable or damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let image = image::load_from_memory(&read(path)?).map_err(|cause| Error::content(path, cause))?.into_rgba8();
        Ok(Self::new(image.width(), image.height(), image.into_raw()))
    }
}

/// A factor that scales a texture is usually one. Left without its texture, it would turn the whole surface to metal,
/// or make it all glow.
fn renumber_textures(material: &mut Material, texture_of: impl Fn(usize) -> Option<usize>) {
    let loses = |slot: &mut Option<usize>| {
        let had = slot.is_some();
        *slot = slot.and_then(&texture_of);
        had && slot.is_none()
    };
    loses(&mut material.base_colour_texture);
    loses(&mut material.normal_texture);
    if loses(&mut material.metallic_roughness_texture) {
        material.metallic = 0.0;
    }
    if loses(&mut material.emissive_texture) {
        material.emissive = glam::Vec3::ZERO;
    }
}

fn import(path: &Path) -> Result<Draft> {
    let bytes = read(path)?;
    let parse = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::parse,
        Some("obj") => obj::parse,
        _ => return Err(Error::content(path, "not a scene format that can be read; export it as .gltf, .glb or .obj")),
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    let draft = parse(without_bom(&bytes), folder).map_err(|cause| Error::content(path, cause))?;
    if draft.scene.triangle_count() == 0 {
        return Err(Error::content(path, "the scene has no triangles"));
    }
    Ok(draft)
}

/// Reads a file, but not a pipe or a device, which might never end.
fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::metadata(path)
        .and_then(|found| if found.is_file() { fs::read(path) } else { Err(io::Error::other("not a file")) });
    bytes.map_err(|cause| Error::read(path, cause))
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

impl Draft {
    fn warn(&mut self, warning: String) {
        if !self.scene.warnings.contains(&warning) {
            self.scene.warnings.push(warning);
        }
    }

    /// The index of the image with this name, which is added if it is new.
    fn image(&mut self, name: String, read: impl FnOnce() -> Result<Vec<u8>, Fault> + Send + 'static) -> usize {
        self.images.iter().position(|image| image.name == name).unwrap_or_else(|| {
            self.images.push(Image { name, read: Box::new(read) });
            self.images.len() - 1
        })
    }

    /// Refuses bad positions and indices, and drops any other attribute that does not fit them.
    fn check(&mut self, model: &str, primitive: &mut Primitive) -> Result<(), Fault> {
        fn drop_if_unfit<T: bytemuck::Pod>(values: &mut Vec<T>, vertices: usize) -> bool {
            let finite = bytemuck::cast_slice::<T, f32>(values).iter().all(|value| value.is_finite());
            let unfit = !(values.is_empty() || (values.len() == vertices && finite));
            values.retain(|_| !unfit);
            unfit
        }
        mesh::validate(&primitive.positions, &primitive.indices)?;
        let vertices = primitive.positions.len();
        for (attribute, dropped) in [
            ("normals", drop_if_unfit(&mut primitive.normals, vertices)),
            ("texture coordinates", drop_if_unfit(&mut primitive.uvs, vertices)),
            ("colours", drop_if_unfit(&mut primitive.colours, vertices)),
        ] {
            if dropped {
                self.warn(format!("the {attribute} of {model:?} are left out: some are missing or not finite"));
            }
        }
        Ok(())
    }

    fn warn_of_points_and_lines(&mut self, model: &str) {
        self.warn(format!("the points and lines of {model:?} are left out: only triangles are read"));
    }
}

impl Image {
    /// The texture, or a warning that says why there is none.
    fn decode(self) -> Result<Texture, String> {
        let image = (self.read)().and_then(|bytes| Ok(image::load_from_memory(&bytes)?.into_rgba8()));
        let image = image.map_err(|cause| format!("the texture {} is left out: {cause}", self.name))?;
        Ok(Texture::new(image.width(), image.height(), image.into_raw()))
    }
}

/// The triangles of a convex polygon.
fn fan(vertices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    vertices.windows(2).skip(1).map(|edge| [vertices[0], edge[0], edge[1]])
}

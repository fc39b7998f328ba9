//! Reads scenes from files. `docs/formats.md` lists what is supported.

mod assemble;
mod cutouts;
mod derived;
mod gltf;
mod images;
mod obj;
mod textures;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};

use self::derived::Recipe;
use crate::geometry::validate_triangles;
use crate::io::files;
use crate::{Error, Material, Model, Primitive, Result, Scene, SceneFile, TextureSlot, limits};

/// The cause of an import error. [`load_model`] adds the file's name.
type Fault = Box<dyn std::error::Error + Send + Sync>;

/// A scene that is being imported. Its materials' textures are indices into `images`, which are not yet decoded.
#[derive(Default)]
struct Draft {
    scene: Scene,
    images: Vec<Image>,
    image_numbers: HashMap<String, usize>,
    /// For each textured material, the mapping that gives each of its UV sets.
    mappings: HashMap<usize, Vec<Mapping>>,
    warned: HashSet<String>,
    triangles: usize,
}

enum Image {
    Encoded {
        /// For messages. Its extension identifies a format that has no magic number.
        name: String,
        /// Fetches the bytes.
        read: Box<dyn FnOnce() -> Result<Vec<u8>, Fault> + Send>,
    },
    /// Made from encoded images, which come earlier.
    Derived(Recipe),
}

/// Which of a file's texture coordinates a texture uses, and how it transforms them.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mapping {
    set: u64,
    transform: Affine2,
}

/// Which images become textures.
#[derive(Clone, Copy, PartialEq)]
enum Images {
    All,
    None,
}

impl Scene {
    /// Reads a `.gltf`, `.glb` or `.obj` model with its textures, or a `.toml` [scene file](SceneFile) with its models.
    /// A texture that is missing or damaged, and anything else left out, is listed in [`Self::warnings`].
    ///
    /// # Errors
    ///
    /// If a file or one of its buffers is unreadable, damaged or past a limit, or if a model needs an
    /// unsupported extension or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref(), Images::All)
    }

    /// As [`Self::load`], but no material has a texture. Only images whose alpha may let rain through are opened.
    pub fn load_geometry(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref(), Images::None)
    }

    /// As [`Self::load`], for a scene file that is already read.
    pub fn of(file: SceneFile) -> Result<Self> {
        assemble::assemble(file, Images::All)
    }

    /// As [`Self::load_geometry`], for a scene file that is already read.
    pub fn geometry_of(file: SceneFile) -> Result<Self> {
        assemble::assemble(file, Images::None)
    }
}

fn load(path: &Path, images: Images) -> Result<Scene> {
    if SceneFile::is_named(path) {
        return assemble::assemble(SceneFile::load(path)?, images);
    }
    let mut scene = load_model(path, None, images)?;
    scene.resolve_marks();
    Ok(scene)
}

fn renumber_textures(material: &mut Material, texture_of: impl Fn(usize) -> Option<usize>) {
    for slot in TextureSlot::ALL {
        let Some((old, sampler)) = material.texture(slot) else { continue };
        match texture_of(old) {
            Some(new) => material.set_texture(slot, Some((new, sampler))),
            None => lose_texture(material, slot),
        }
    }
}

/// Removes a texture. The factor that scales one is usually 1, which alone would turn the whole surface to metal or
/// make it all glow, so that is zeroed too.
fn lose_texture(material: &mut Material, slot: TextureSlot) {
    material.set_texture(slot, None);
    match slot {
        TextureSlot::MetallicRoughness => material.metallic = 0.0,
        TextureSlot::Emissive => material.lost_emission = std::mem::take(&mut material.emissive),
        _ => {}
    }
}

/// `scene` chooses among a glTF file's scenes.
fn load_model(path: &Path, scene: Option<&str>, images: Images) -> Result<Scene> {
    let bytes = read(path)?;
    let (bytes, folder) = (without_bom(&bytes), path.parent().unwrap_or(Path::new("")));
    let draft = match (path.extension().unwrap_or_default().to_ascii_lowercase().to_str(), scene) {
        (Some("gltf" | "glb"), _) => gltf::parse(bytes, folder, scene),
        (Some("obj"), None) => obj::parse(bytes, folder),
        (Some("obj"), Some(_)) => Err("an OBJ file has no scenes to choose from".into()),
        _ => Err("not a model format that can be read; export it as .gltf, .glb or .obj".into()),
    };
    let mut draft = draft.map_err(|cause| Error::content(path, cause))?;
    if draft.scene.triangle_count() == 0 {
        return Err(Error::content(path, "the scene has no triangles"));
    }
    check_size(&draft.scene).map_err(|cause| Error::content(path, cause))?;
    draft.scene.files.sort();
    draft.scene.files.dedup();
    draft.scene.files.insert(0, path.into());
    Ok(textures::finish(draft, images))
}

/// As [`Vec::append`], for lists of gigabytes: it reuses the longer one's allocation, and leaves little spare capacity.
fn join<T>(list: &mut Vec<T>, mut more: Vec<T>) {
    if more.len() > list.len() {
        more.reserve_exact(list.len());
        more.splice(..0, list.drain(..));
        *list = more;
    } else {
        if list.capacity() - list.len() < more.len() {
            list.reserve_exact(more.len().max(list.len() / 16));
        }
        list.append(&mut more);
    }
}

fn check_size(scene: &Scene) -> Result<()> {
    limits::check(scene.nodes.len(), limits::NODES, "nodes")?;
    limits::check(scene.models.iter().map(Model::triangle_count).sum(), limits::TRIANGLES, "triangles")?;
    limits::check(scene.triangle_count(), limits::PLACED_TRIANGLES, "placed triangles")?;
    match scene.nodes.iter().find(|node| !node.world_from_model.as_affine3a().is_finite()) {
        Some(node) => Err(Error::Invalid(format!("the transform of {:?} is not finite", node.name))),
        None => Ok(()),
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    files::read(path, limits::MODEL_FILE_BYTES)
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

impl Draft {
    fn warn(&mut self, warning: String) {
        if self.warned.insert(warning.clone()) {
            self.scene.warnings.push(warning);
        }
    }

    /// The index of the image with this name, which is added if it is new.
    fn image(&mut self, name: String, read: impl FnOnce() -> Result<Vec<u8>, Fault> + Send + 'static) -> usize {
        self.number(name.clone(), Image::Encoded { name, read: Box::new(read) })
    }

    /// The index of the image that a recipe makes, which is added if it is new.
    fn derive(&mut self, recipe: Recipe) -> usize {
        self.number(format!("{recipe:?}"), Image::Derived(recipe))
    }

    fn number(&mut self, key: String, image: Image) -> usize {
        *self.image_numbers.entry(key).or_insert_with(|| {
            self.images.push(image);
            self.images.len() - 1
        })
    }

    /// The index of the UV set that a mapping gives, for the material that will be added next.
    fn uv_set(&mut self, mapping: Mapping) -> usize {
        let mappings = self.mappings.entry(self.scene.materials.len()).or_default();
        mappings.iter().position(|known| *known == mapping).unwrap_or_else(|| {
            mappings.push(mapping);
            mappings.len() - 1
        })
    }

    /// Gives a primitive the UV sets that its material's textures need. `read` fetches one of the file's sets.
    fn map(&self, primitive: &mut Primitive, read: impl Fn(u64) -> Result<Vec<Vec2>, Fault>) -> Result<(), Fault> {
        let plain = [Mapping::default()];
        let mappings = self.mappings.get(&primitive.material).map_or(&plain[..], Vec::as_slice);
        for (index, Mapping { set, transform }) in mappings.iter().enumerate() {
            let uvs = read(*set)?.into_iter().map(|uv| transform.transform_point2(uv)).collect();
            if index == 0 { primitive.uvs = uvs } else { primitive.other_uvs.push(uvs) }
        }
        Ok(())
    }

    /// Finds a file that the model names, and notes that the scene uses it.
    fn file(&mut self, folder: &Path, name: &str) -> PathBuf {
        let path = files::locate(folder, name);
        self.scene.files.push(path.clone());
        path
    }

    /// Adds a primitive to a model, unless it has no triangles. Bad positions and indices are refused, and any other
    /// attribute that does not fit them is dropped.
    fn add(&mut self, mut primitive: Primitive, model: &mut Model) -> Result<(), Fault> {
        fn drop_if_unfit<T: bytemuck::Pod>(values: &mut Vec<T>, vertices: usize) -> bool {
            let finite = bytemuck::cast_slice::<T, f32>(values).iter().all(|value| value.is_finite());
            let unfit = !(values.is_empty() || (values.len() == vertices && finite));
            values.retain(|_| !unfit);
            unfit
        }
        self.triangles += primitive.indices.len();
        limits::check(self.triangles, limits::TRIANGLES, "triangles")?;
        validate_triangles(&primitive.positions, &primitive.indices)?;
        let vertices = primitive.positions.len();
        let uv_sets = primitive.other_uvs.iter_mut().chain([&mut primitive.uvs]);
        let unfit_sets = uv_sets.map(|uvs| usize::from(drop_if_unfit(uvs, vertices))).sum::<usize>();
        for (attribute, dropped) in [
            ("normals", drop_if_unfit(&mut primitive.normals, vertices)),
            ("texture coordinates", unfit_sets > 0),
            ("colours", drop_if_unfit(&mut primitive.colours, vertices)),
        ] {
            if dropped {
                self.warn(format!("the {attribute} of {:?} are left out: some are missing or not finite", model.name));
            }
        }
        model.primitives.extend((!primitive.indices.is_empty()).then_some(primitive));
        Ok(())
    }

    fn warn_of_points_and_lines(&mut self, model: &str) {
        self.warn(format!("the points and lines of {model:?} are left out: only triangles are read"));
    }
}

/// The triangle fan of a convex polygon.
fn fan(vertices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    vertices.windows(2).skip(1).map(|edge| [vertices[0], edge[0], edge[1]])
}

//! MTL libraries, with the statements that exporters have added for physically based materials.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Mat3, Vec3};

use super::maps::{Map, unquoted};
use super::statements::{check_is_text, first_word, number, statements, text, words};
use crate::import::derived::{Levels, Recipe, phong_roughness};
use crate::import::{Draft, Fault, read as read_file, without_bom};
use crate::io::files;
use crate::{Material, Sampler, TextureSlot};

const LINEAR_SRGB_FROM_XYZ: Mat3 =
    Mat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);

/// The statements under one `newmtl`, by their keywords in lower case.
#[derive(Default)]
struct Definition {
    name: Vec<u8>,
    /// A single number stands for all three.
    values: HashMap<String, Vec3>,
    maps: HashMap<String, Map>,
}

/// The files that an `mtllib` statement names. Spaces separate them, but exporters also leave spaces within one name.
pub(super) fn libraries(arguments: &[u8], folder: &Path) -> Vec<String> {
    let is_file = |name: &[u8]| files::locate(folder, &text(unquoted(name))).is_file();
    let ends_name = |word: &[u8]| word.to_ascii_lowercase().ends_with(b".mtl") || word.ends_with(b"\"");
    if is_file(arguments) {
        return vec![text(unquoted(arguments)).into()];
    }
    let (mut names, mut start, mut rest) = (Vec::new(), arguments, arguments);
    while !matches!(rest, [] | [b'#', ..]) || start.len() > rest.len() {
        let (word, after) = first_word(rest);
        let name = &start[..start.len() - rest.len() + word.len()];
        rest = after;
        if rest.is_empty() || ends_name(word) || (name == word && is_file(name)) {
            names.push(text(unquoted(name)).into());
            start = rest;
        }
    }
    names
}

/// Adds a library's materials to the draft, and their indices to `numbers`. A name in an earlier library wins.
pub(super) fn read(name: &str, folder: &Path, numbers: &mut HashMap<Vec<u8>, usize>, draft: &mut Draft) {
    let path = find(name, [folder; 2], draft);
    let checked = |bytes: Vec<u8>| Ok(check_is_text(&bytes).map(|()| bytes)?);
    let bytes = match read_file(&path).map_err(Fault::from).and_then(checked) {
        Ok(bytes) => bytes,
        Err(cause) => return draft.warn(format!("the materials in {name} are left out: {cause}")),
    };
    let (bytes, folders) = (without_bom(&bytes), [path.parent().unwrap_or(folder), folder]);
    let mut definitions = Vec::<Definition>::new();
    for (line, statement) in statements(bytes) {
        let (keyword, rest) = first_word(&statement);
        let keyword = text(keyword).to_ascii_lowercase();
        if keyword == "newmtl" {
            definitions.push(Definition { name: rest.into(), ..Definition::default() });
        } else if let Some(Err(cause)) = definitions.last_mut().map(|last| last.set(keyword, rest, folders, draft)) {
            draft.warn(format!("line {line} of {name} is left out: {cause}"));
        }
    }
    let (first, is_blender) = (draft.scene.materials.len(), bytes.starts_with(b"# Blender"));
    for definition in definitions {
        let material = definition.material(is_blender, draft);
        let number = numbers.entry(definition.name).or_insert(first);
        *number = if *number < first { *number } else { draft.scene.materials.len() };
        draft.scene.materials.push(material);
    }
}

/// Finds a file from the library's folder or the model's, and notes that the scene uses it. Exporters often write the
/// path that it had on the artist's machine, so failing that, its bare name will do.
fn find(name: &str, folders: [&Path; 2], draft: &mut Draft) -> PathBuf {
    let names = [name, name.rsplit(['/', '\\']).next().unwrap_or(name)];
    let mut places = names.into_iter().flat_map(|name| folders.map(|folder| (folder, name)));
    let (folder, name) =
        places.find(|(folder, name)| files::locate(folder, name).is_file()).unwrap_or((folders[0], name));
    draft.file(folder, name)
}

impl Definition {
    fn set(&mut self, keyword: String, rest: &[u8], folders: [&Path; 2], draft: &mut Draft) -> Result<(), Fault> {
        if ["kd", "ke", "tf", "d", "tr", "ns", "pr", "pm", "illum"].contains(&keyword.as_str()) {
            self.values.extend(values(rest)?.map(|values| (keyword, values)));
        } else if keyword.starts_with("map_") || ["bump", "norm", "disp", "decal", "refl"].contains(&keyword.as_str()) {
            let (mut map, name) = Map::read(rest);
            // For a map that is not set, exporters write nothing, a dot, or just the folder.
            if !matches!(name, [] | [b'.'] | [.., b'/' | b'\\']) {
                let path = find(&text(name), folders, draft);
                map.levels.image = draft.image(path.display().to_string(), move || Ok(read_file(&path)?));
                self.maps.insert(keyword, map);
            }
        }
        Ok(())
    }

    fn colour(&self, keyword: &str) -> Option<Vec3> {
        self.values.get(keyword).copied()
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.colour(keyword).map(|values| values.x)
    }

    /// The map of the first of these keywords that it has.
    fn map(&self, keywords: &[&str]) -> Option<Map> {
        keywords.iter().find_map(|&keyword| self.maps.get(keyword)).copied()
    }

    /// The material, which must be the next that is added to the draft.
    fn material(&self, is_blender: bool, draft: &mut Draft) -> Material {
        let (diffuse, emissive, opacity) = (self.map(&["map_kd"]), self.map(&["map_ke"]), self.map(&["map_d"]));
        // Maya and Blender zero a value that a map replaces. To multiply the two would leave nothing.
        let under = |map: Option<Map>, value: Option<Vec3>, absent: Vec3| match map {
            Some(_) => value.filter(|value| *value != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => value.unwrap_or(absent),
        };
        let alpha = under(opacity, self.opacity().map(Vec3::splat), Vec3::ONE).x;
        let mut material = Material::default();
        material.name = text(&self.name).into();
        material.base_colour = under(diffuse, self.colour("kd"), Vec3::ONE).extend(alpha);
        material.emissive = under(emissive, self.colour("ke"), Vec3::ZERO);
        material.blended = alpha < 1.0;
        material.unlit = self.number("illum") == Some(0.0) && material.emissive == Vec3::ZERO;

        for (slot, map) in [(TextureSlot::BaseColour, diffuse), (TextureSlot::Emissive, emissive)] {
            let Some(map) = map else { continue };
            let is_plain = (map.levels.base, map.levels.gain) == (0.0, 1.0);
            map.attach((!is_plain).then_some(Recipe::Colour(map.levels)), slot, &mut material, draft);
        }
        let is_colour = |map: Map| diffuse.is_some_and(|diffuse| diffuse.levels.image == map.levels.image);
        if let Some(map) = opacity {
            let recipe = Recipe::Opacity { map: map.levels, colour: is_colour(map) };
            map.attach(Some(recipe), TextureSlot::Opacity, &mut material, draft);
        }
        let normals = self.map(&["norm", "map_norm", "map_normal", "map_kn"]);
        if let Some(map) = normals.or(self.map(&["map_bump", "bump"])) {
            let mut heights = map.levels;
            heights.channel = heights.channel.or(is_colour(map).then_some(Levels::LUMINANCE));
            material.normal_scale = map.bump;
            map.attach(normals.is_none().then_some(Recipe::Bump(heights)), TextureSlot::Normal, &mut material, draft);
        }
        self.set_roughness_and_metalness(is_blender, &mut material, draft);
        material
    }

    fn opacity(&self) -> Option<f32> {
        // Maya writes neither `d` nor `Tr`. Under `illum 4`, its `Tf` is one less the transparency.
        let filter = self.colour("tf").filter(|filter| self.number("illum") == Some(4.0) && *filter != Vec3::ZERO);
        let stated = self.number("d").or(self.number("tr").map(|clear| 1.0 - clear));
        stated.or(filter.map(|filter| filter.element_sum() / 3.0)).map(|alpha| alpha.clamp(0.0, 1.0))
    }

    fn set_roughness_and_metalness(&self, is_blender: bool, material: &mut Material, draft: &mut Draft) {
        let has_highlight = self.number("illum").is_none_or(|model| model >= 2.0);
        let exponent = self.number("ns").filter(|_| has_highlight);
        material.roughness = self.number("pr").or(exponent.map(phong_roughness)).unwrap_or(1.0).clamp(0.0, 1.0);
        material.metallic = self.number("pm").unwrap_or(0.0).clamp(0.0, 1.0);

        // Blender writes its roughness map as `map_Ns`, and its metalness map as a reflection.
        let (roughness, metallic) = match is_blender {
            true => (self.map(&["map_pr", "map_ns"]), self.map(&["map_pm", "map_refl", "refl"])),
            false => (self.map(&["map_pr"]), self.map(&["map_pm"])),
        };
        let exponent = exponent.filter(|_| roughness.is_none());
        let roughness = roughness.or(exponent.and(self.map(&["map_ns"])));
        let Some(first) = roughness.or(metallic) else { return };
        let fitting = metallic.filter(|map| map.mapping() == first.mapping());
        if metallic.is_some() && fitting.is_none() {
            let cause = "it is not laid out as the roughness map is";
            draft.warn(format!("the metalness map of {:?} is left out: {cause}", material.name));
        }
        // These maps replace their values.
        material.roughness = roughness.map_or(material.roughness, |_| 1.0);
        material.metallic = fitting.map_or(material.metallic, |_| 1.0);
        let [roughness, metallic] = [roughness, fitting].map(|map| Some(map?.levels));
        let recipe = Recipe::Roughness { roughness, exponent, metallic };
        first.attach(Some(recipe), TextureSlot::MetallicRoughness, material, draft);
    }
}

impl Map {
    /// Puts this map's image, or what a recipe makes of it, in a slot of the material, with the map's UV transform.
    fn attach(self, recipe: Option<Recipe>, slot: TextureSlot, material: &mut Material, draft: &mut Draft) {
        let image = recipe.map_or(self.levels.image, |recipe| draft.derive(recipe));
        let uv_set = draft.uv_set(self.mapping());
        material.set_texture(slot, Some((image, Sampler { uv_set, wrap: [self.wrap; 2], nearest: false })));
    }
}

/// One number or three, in RGB or after `xyz` in CIE XYZ. `None` if there are no arguments.
fn values(arguments: &[u8]) -> Result<Option<Vec3>, Fault> {
    let (form, after) = first_word(arguments);
    let (rgb_from_given, arguments) = match form {
        b"spectral" => return Err("a spectral curve cannot be read; give the colour as RGB".into()),
        b"xyz" => (LINEAR_SRGB_FROM_XYZ, after),
        b"-halo" => (Mat3::IDENTITY, after),
        _ => (Mat3::IDENTITY, arguments),
    };
    let finite = |word| number(word).filter(|value: &f32| value.is_finite()).ok_or(word);
    let numbers = words(arguments).take(3).map(finite).collect::<Result<Vec<_>, _>>();
    let given = match numbers.map_err(|word| format!("{:?} is not a number such as 0.5", text(word)))?[..] {
        [] => return Ok(None),
        [grey] => Vec3::splat(grey),
        [red, green, blue] => Vec3::new(red, green, blue),
        _ => return Err("it needs one number or three".into()),
    };
    Ok(Some((rgb_from_given * given).max(Vec3::ZERO)))
}

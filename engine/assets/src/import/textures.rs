//! Turns a draft's images into its scene's textures.

use std::path::Path;

use rayon::prelude::*;

use super::images::{ImageBudget, decode};
use super::{Draft, Image, Images, cutouts, renumber_textures};
use crate::{Scene, Texture, TextureSlot};

/// Decodes the textures that were asked for, runs the alpha test, and returns the finished scene.
pub(super) fn finish(Draft { mut scene, images, .. }: Draft, asked: Images) -> Scene {
    let mut wanted = vec![false; images.len()];
    for material in &scene.materials {
        let slots = if asked == Images::All { &TextureSlot::ALL[..] } else { &[TextureSlot::Opacity] };
        let used = slots.iter().filter_map(|&slot| material.texture(slot)).chain(material.alpha_texture());
        used.for_each(|(image, _)| wanted[image] = true);
    }
    let mut numbers = Vec::new();
    for (texture, wanted) in make(images, &wanted, &mut scene.warnings).into_iter().zip(wanted) {
        let texture = texture.filter(|_| wanted);
        numbers.push(texture.as_ref().map(|_| scene.textures.len()));
        scene.textures.extend(texture);
    }
    scene.materials.iter_mut().for_each(|material| renumber_textures(material, |image| numbers[image]));

    cutouts::find(&mut scene);
    if asked == Images::None {
        scene.textures.clear();
        scene.materials.iter_mut().for_each(|material| renumber_textures(material, |_| None));
    }
    scene
}

/// Decodes or computes the images that are `wanted`, and their inputs.
fn make(images: Vec<Image>, wanted: &[bool], warnings: &mut Vec<String>) -> Vec<Option<Texture>> {
    let (mut needed, mut recipes) = (wanted.to_vec(), Vec::new());
    for (index, image) in images.iter().enumerate() {
        if let (Image::Derived(recipe), true) = (image, wanted[index]) {
            recipe.inputs().into_iter().flatten().for_each(|input| needed[input] = true);
            recipes.push((index, *recipe));
        }
    }
    let budget = ImageBudget::default();
    let open = |(image, needed): (Image, bool)| match image {
        Image::Encoded { name, read } if needed => read()
            .and_then(|bytes| decode(&bytes, Path::new(&name), &budget))
            .map(Some)
            .map_err(|cause| format!("the texture {name} is left out: {cause}")),
        _ => Ok(None),
    };
    let decoded: Vec<_> = images.into_par_iter().zip(needed).map(open).collect();
    let mut or_warn = |made: Result<Option<Texture>, String>| made.map_err(|warning| warnings.push(warning)).ok()?;
    let mut textures: Vec<_> = decoded.into_iter().map(&mut or_warn).collect();
    for (index, recipe) in recipes {
        let made = recipe.make(&textures, &budget);
        textures[index] = or_warn(made.map_err(|cause| format!("a converted texture is left out: {cause}")));
    }
    textures
}

//! Gathers the models of a scene file into one scene.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{Images, join, load_model};
use crate::scene::file::PlacedModel;
use crate::{Branch, Error, Node, Result, Scene, SceneFile, limits};

pub(super) fn assemble(file: SceneFile, images: Images) -> Result<Scene> {
    let at_line =
        |model: &PlacedModel, cause: Error| Error::content(file.path(), format!("line {}: {cause}", model.line));
    // A file is read once, however often it is placed.
    let (mut distinct, mut numbers) = (Vec::new(), HashMap::new());
    let uses = file.models.iter().map(|model| {
        *numbers.entry((&model.file, &model.scene)).or_insert_with(|| {
            distinct.push(model);
            distinct.len() - 1
        })
    });
    let uses: Vec<_> = uses.collect();
    let load = |model: &&PlacedModel| {
        load_model(&model.file, model.scene.as_deref(), images).map_err(|cause| at_line(model, cause))
    };
    let loaded: Vec<_> = distinct.par_iter().map(load).collect();
    let mut parts = loaded.into_iter().collect::<Result<Vec<_>>>()?;

    let nodes = uses.iter().map(|&part| parts[part].nodes.len().max(parts[part].tree.len())).sum();
    limits::check(nodes, limits::NODES, "nodes").map_err(|cause| Error::content(file.path(), cause))?;
    let mut scene = Scene::default();
    scene.tree.reserve_exact(uses.iter().map(|&part| 1 + parts[part].tree.len()).sum());
    let mut first_models = Vec::new();
    for (part, model) in parts.iter_mut().zip(&distinct) {
        let name = model.file.file_name().unwrap_or_default().display();
        scene.warnings.extend(part.warnings.iter().map(|warning| format!("{name}: {warning}")));
        first_models.push(scene.take_models(part));
    }
    let last_uses: HashMap<_, _> = uses.iter().copied().zip(0..).collect();
    for ((model, part), number) in file.models.iter().zip(uses).zip(0..) {
        // Instances may take gigabytes, so they are moved, and not copied, for a file's last placement.
        let nodes = &mut parts[part].nodes;
        let nodes = if last_uses[&part] == number { std::mem::take(nodes) } else { nodes.clone() };
        scene.place(&parts[part], nodes, first_models[part], model);
    }
    scene.pose(0.0);
    super::check_size(&scene).map_err(|cause| Error::content(file.path(), cause))?;
    scene.mark_from(file);
    Ok(scene)
}

impl Scene {
    /// Moves another scene's models, materials, textures and files into this one, and returns its first model's index.
    fn take_models(&mut self, part: &mut Self) -> usize {
        let first = self.models.len();
        for primitive in part.models.iter_mut().flat_map(|model| &mut model.primitives) {
            primitive.material += self.materials.len();
        }
        for material in &mut part.materials {
            super::renumber_textures(material, |texture| Some(texture + self.textures.len()));
        }
        self.models.append(&mut part.models);
        self.materials.append(&mut part.materials);
        self.textures.append(&mut part.textures);
        self.files.append(&mut part.files);
        first
    }

    /// Adds a new root branch, with a copy of another scene's tree and its `nodes` under it.
    fn place(&mut self, part: &Self, mut nodes: Vec<Node>, first_model: usize, model: &PlacedModel) {
        let (top, first_skin) = (self.tree.len(), self.skins.len());
        let moved = |branch: usize| top + 1 + branch;
        let name =
            model.name.clone().unwrap_or_else(|| model.file.file_stem().unwrap_or_default().display().to_string());
        self.tree.push(Branch::new(name, None, model.world_from_model.into()));
        for mut branch in part.tree.iter().cloned() {
            branch.parent = Some(branch.parent.map_or(top, moved));
            self.tree.push(branch);
        }
        for node in &mut nodes {
            node.model += first_model;
            node.branch = Some(node.branch.map_or(top, moved));
            node.skin = node.skin.map(|skin| skin + first_skin);
        }
        join(&mut self.nodes, nodes);
        for mut skin in part.skins.iter().cloned() {
            skin.bones.iter_mut().for_each(|(branch, _)| *branch = moved(*branch));
            self.skins.push(skin);
        }
        for mut clip in part.clips.iter().cloned() {
            clip.tracks.iter_mut().for_each(|track| track.branch = moved(track.branch));
            self.clips.push(clip);
        }
        self.cameras.extend(part.cameras.iter().copied().map(moved));
        for mut light in part.lights.iter().cloned() {
            light.branch = moved(light.branch);
            self.lights.push(light);
        }
    }
}

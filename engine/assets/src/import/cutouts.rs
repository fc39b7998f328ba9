//! Runs the alpha test over an imported scene.

use crate::sources::AlphaTest;
use crate::{Scene, Texture};

/// Fills in each primitive's `open` and `remnants`.
pub(super) fn find(Scene { models, materials, textures, .. }: &mut Scene) {
    let mut is_cutout = vec![None; textures.len()];
    for material in materials.iter_mut().filter(|material| !material.blended) {
        let Some(texture) = material.opacity_texture else { continue };
        // MTL uses `map_d` both for leaves, which let rain through, and for dirty glass, which does not.
        match *is_cutout[texture].get_or_insert_with(|| has_binary_alpha(&textures[texture])) {
            true => material.alpha_cutoff = Some(0.5),
            false => material.blended = true,
        }
    }
    let primitives = models.iter().flat_map(|model| &model.primitives);
    let tests = primitives.filter_map(|primitive| AlphaTest::new(primitive, &materials[primitive.material], textures));
    let halvings = AlphaTest::halvings(tests);
    for primitive in models.iter_mut().flat_map(|model| &mut model.primitives) {
        let Some(test) = AlphaTest::new(primitive, &materials[primitive.material], textures) else { continue };
        (primitive.open, primitive.remnants) = test.run(halvings);
    }
}

/// Whether alpha is partial only along the edges of holes, and not across whole areas.
fn has_binary_alpha(texture: &Texture) -> bool {
    let (mut clear, mut between, mut level) = (0, 0, 0);
    for (x, y) in (0..texture.height).flat_map(|y| (0..texture.width).map(move |x| (x, y))) {
        let alpha = |x: u32, y: u32| texture.texel(x % texture.width, y % texture.height)[3];
        match alpha(x, y) {
            // With room for the noise of JPEG.
            ..16 => clear += 1,
            240.. => {}
            here => {
                between += 1;
                level += usize::from(here.abs_diff(alpha(x + 1, y)).max(here.abs_diff(alpha(x, y + 1))) <= 2);
            }
        }
    }
    between <= clear && 100 * level <= texture.texels().len()
}

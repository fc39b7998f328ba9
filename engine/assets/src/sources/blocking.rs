//! Which triangles of a primitive stop rain, by its material and its marks.

use super::AlphaTest;
use crate::geometry::validate_triangles;
use crate::{Error, Marks, Material, Passage, Primitive, Result, Texture};

/// What cut-outs and glass do to rain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rules {
    cutouts: Passage,
    glass: Passage,
}

impl Rules {
    pub fn of(marks: &Marks) -> Self {
        Self { cutouts: marks.cutouts.unwrap_or(Passage::Alpha), glass: marks.glass.unwrap_or(Passage::Block) }
    }

    pub fn passage(self, material: &Material) -> Passage {
        match material.alpha_cutoff {
            Some(_) if material.transmissive && self.glass == Passage::Pass => Passage::Pass,
            Some(_) => self.cutouts,
            None if material.blended || material.transmissive => self.glass,
            None => Passage::Block,
        }
    }
}

impl Marks {
    /// What a material does to rain under these marks.
    pub fn passage(&self, material: &Material) -> Passage {
        Rules::of(self).passage(material)
    }
}

impl Primitive {
    /// Removes what the material's alpha cuts away, as [`Passage::Alpha`] says, for a host with its own scene graph.
    /// The material's textures are indices into `textures`.
    ///
    /// The opaque parts of large triangles get new positions, and no other attribute. A primitive with influences or
    /// morph targets only loses triangles.
    ///
    /// # Errors
    ///
    /// If an index is out of range, a position is not finite, or the material's texture is missing or cut short.
    pub fn cut_out(&mut self, material: &Material, textures: &[Texture]) -> Result<()> {
        validate_triangles(&self.positions, &self.indices)?;
        let is_whole = |texture: &Texture| {
            !texture.rgba.is_empty() && texture.texels().len() == texture.width as usize * texture.height as usize
        };
        if material.alpha_texture().is_some_and(|(index, _)| !textures.get(index).is_some_and(is_whole)) {
            return Err(Error::Invalid(format!("the texture of material {:?} is missing or cut short", material.name)));
        }
        let test = || AlphaTest::new(self, material, textures);
        let Some((open, remnants)) = test().map(|it| it.run(AlphaTest::halvings(test().into_iter()))) else {
            return Ok(());
        };
        let mut open = open.into_iter();
        self.indices.retain(|_| open.next() == Some(false));
        for remnant in remnants {
            self.indices.push([0, 1, 2].map(|corner| self.positions.len() as u32 + corner));
            self.positions.extend(remnant);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec2, vec3};

    use super::*;
    use crate::Mesh;

    #[test]
    fn rain_passes_only_the_clear_half_of_a_large_quad() {
        let corners = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
        let positions = corners.map(|uv| 4.0 * vec3(uv.x, 0.0, uv.y));
        let mut quad =
            Primitive { uvs: corners.into(), ..Primitive::new(positions.into(), vec![[0, 1, 2], [0, 2, 3]], 0) };
        let mut material = Material::default();
        (material.alpha_cutoff, material.base_colour_texture) = (Some(0.5), Some(0));
        assert!(quad.cut_out(&material, &[Texture::new(2, 1, vec![255; 4])]).is_err());

        quad.cut_out(&material, &[Texture::new(2, 1, [[255; 4], [0; 4]].concat())]).unwrap();
        let mesh = Mesh::new(&quad.positions, &quad.indices).unwrap();
        let stops = |x| mesh.raycast(vec3(x, 1.0, 1.3), Vec3::NEG_Y, 2.0).is_some();
        assert_eq!([0.4, 1.7, 2.3, 3.6].map(stops), [true, true, false, false]);
    }
}

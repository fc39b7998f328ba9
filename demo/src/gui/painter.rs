//! Draws egui's triangles in compute, binned to tiles.

use std::collections::BTreeMap;

use egui::epaint::{ClippedPrimitive, ImageData, Primitive, textures::TexturesDelta};
use glam::{UVec2, UVec4, Vec2, Vec4, uvec4};
use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, Region, Result, Sampling, vk};
use pluvia_shaders::demo::overlay::{self, OVERLAY_TILE, OverlayTriangle, OverlayVertex};

pub struct Painter {
    /// The font atlas, which is the interface's only texture.
    glyphs: Option<Image>,
    tiles: Buffer<UVec4>,
    entries: Buffer<u32>,
    triangles: Buffer<OverlayTriangle>,
}

impl Painter {
    pub fn new(device: &Device) -> Result<Self> {
        let name = "demo/overlay";
        Ok(Self {
            glyphs: None,
            tiles: Buffer::new(device, name, 0)?,
            entries: Buffer::new(device, name, 0)?,
            triangles: Buffer::new(device, name, 0)?,
        })
    }

    /// `scale` is the picture's pixels for each of egui's points.
    pub fn paint(
        &mut self,
        commands: &mut Commands<'_>,
        display: &Image,
        textures: &mut TexturesDelta,
        shapes: &[ClippedPrimitive],
        scale: f32,
    ) -> Result<()> {
        textures.free.clear();
        for (_, change) in textures.set.drain(..) {
            let ImageData::Color(patch) = &change.image;
            let ([width, height], [x, y]) =
                (patch.size.map(|side| side as u32), change.pos.unwrap_or_default().map(|at| at as u32));
            if change.pos.is_none() {
                let desc = ImageDesc::flat("demo/glyphs", vk::Format::R8G8B8A8_UNORM, [width, height]);
                self.glyphs = Some(Image::new(commands.device(), desc.sampling(Sampling::Linear))?);
            }
            let texels: Vec<_> = patch.pixels.iter().map(egui::Color32::to_array).collect();
            self.glyphs
                .iter()
                .for_each(|glyphs| commands.write_image(glyphs, Region::new([x, y, 0], [width, height, 1]), &texels));
        }

        let (mut triangles, mut lists) = (Vec::new(), BTreeMap::<_, Vec<u32>>::new());
        let pixel = |point: egui::Pos2| Vec2::new(point.x, point.y) * scale;
        let last = glam::UVec3::from(display.size()).truncate().as_vec2() - 1.0;
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            let (Primitive::Mesh(mesh), clip) = (primitive, [clip_rect.min, clip_rect.max].map(pixel)) else {
                continue;
            };
            for indices in mesh.indices.as_chunks::<3>().0 {
                let mut corners = indices.map(|index| mesh.vertices[index as usize]).map(|vertex| OverlayVertex {
                    position: pixel(vertex.pos),
                    uv: Vec2::new(vertex.uv.x, vertex.uv.y),
                    colour: u32::from_le_bytes(vertex.color.to_array()),
                    unused: 0,
                });
                let [a, b, c] = corners.map(|corner| corner.position);
                if (b - a).perp_dot(c - a) < 0.0 {
                    corners.swap(1, 2);
                }
                let (low, high) =
                    (a.min(b).min(c).max(clip[0]).max(Vec2::ZERO), a.max(b).max(c).min(clip[1]).min(last));
                let [UVec2 { x: left, y: top }, end] = [low, high].map(|corner| corner.as_uvec2() / OVERLAY_TILE);
                for tile in (top..=end.y).flat_map(|y| (left..=end.x).map(move |x| (x, y))) {
                    lists.entry(tile).or_default().push(triangles.len() as u32);
                }
                triangles.push(OverlayTriangle { clip: Vec4::from((clip[0], clip[1])), corners, ..Default::default() });
            }
        }
        let mut entries = Vec::new();
        let tiles = lists.into_iter().map(|((x, y), list)| {
            entries.extend(&list);
            uvec4(x, y, (entries.len() - list.len()) as u32, entries.len() as u32)
        });
        let tiles: Vec<_> = tiles.collect();

        let Some(glyphs) = &self.glyphs else { return Ok(()) };
        commands.mirror(&mut self.tiles, &tiles, 0)?;
        commands.mirror(&mut self.entries, &entries, 0)?;
        commands.mirror(&mut self.triangles, &triangles, 0)?;
        let (groups, Self { tiles, entries, triangles, .. }) = ([tiles.len() as u32, 1, 1], &*self);
        commands.pass(overlay::Bindings { tiles, entries, triangles, glyphs, display }).dispatch_groups(groups);
        commands.status()
    }
}

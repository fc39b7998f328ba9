//! A deferred host's G-buffer, in wgpu's terms.

use pluvia::gpu::Commands;
use pluvia::{Camera, NormalEncoding, Viewport};
use wgpu::Texture;

use crate::error::Result;
use crate::recorder::Uses;
use crate::textures::{self, Access, HostImages, flipped};

/// It is [`pluvia::GBuffer`], with wgpu's textures and clip space. Each texture has `TEXTURE_BINDING`, and all but the
/// depth `STORAGE_BINDING`.
#[derive(Clone)]
#[non_exhaustive]
pub struct GBuffer<'a> {
    /// The depth buffer.
    pub depth: &'a Texture,
    /// Base colour.
    pub albedo: &'a Texture,
    /// Shading normals, on the world's axes.
    pub normal: &'a Texture,
    /// Roughness and the other material values. It may be the albedo or the normal texture, if they use spare channels.
    pub material: &'a Texture,
    /// The camera that they were drawn with. Its projection is wgpu's, in which y runs up.
    pub camera: Camera,
    /// How `normal` is encoded.
    pub normals: NormalEncoding,
    /// Whether `albedo` holds sRGB values in a format that does not decode them.
    pub srgb_albedo: bool,
    /// The channel of `material`, from 0 to 3, that holds perceptual roughness.
    pub roughness: u32,
    /// The channel that holds metalness.
    pub metallic: Option<u32>,
    /// The channel that holds porosity.
    pub porosity: Option<u32>,
    /// The channel that holds the relief, from 0 in a crack to 1 on top.
    pub height: Option<u32>,
    /// The part of the textures that the camera fills.
    pub viewport: Option<Viewport>,
}

impl<'a> GBuffer<'a> {
    /// A G-buffer with signed normals, and only roughness, in the first channel of `material`.
    pub fn new(depth: &'a Texture, [albedo, normal, material]: [&'a Texture; 3], camera: Camera) -> Self {
        let (normals, srgb_albedo, roughness, metallic, porosity, height, viewport) = Default::default();
        Self {
            depth,
            albedo,
            normal,
            material,
            camera,
            normals,
            srgb_albedo,
            roughness,
            metallic,
            porosity,
            height,
            viewport,
        }
    }

    pub(crate) fn declare(&self, adapter: &wgpu::Adapter) -> Result<(Uses, HostImages<4>)> {
        let material = Some(self.material).filter(|material| ![self.albedo, self.normal].contains(material));
        let textures = [
            ("the depth texture", Some(self.depth), Access::Read),
            ("the albedo texture", Some(self.albedo), Access::Change),
            ("the normal texture", Some(self.normal), Access::Change),
            ("the material texture", material, Access::Change),
        ];
        textures::declare_all(adapter, textures)
    }

    /// Lets `passes` record with this G-buffer as Pluvia takes it.
    ///
    /// # Safety
    /// `images` came from [`declare`](Self::declare), with the uses that the recording of `commands` was given.
    pub(crate) unsafe fn borrow<R>(
        &self,
        commands: &mut Commands<'_>,
        images: HostImages<4>,
        passes: impl FnOnce(&mut Commands<'_>, &pluvia::GBuffer<'_>) -> Result<R>,
    ) -> Result<R> {
        // SAFETY: by the caller's promise.
        let [Some(depth), Some(albedo), Some(normal), material] = &unsafe { images.borrow(commands) }? else {
            unreachable!("every G-buffer has these three")
        };
        let material = material.as_ref().unwrap_or(if self.material == self.albedo { albedo } else { normal });
        let mut it = pluvia::GBuffer::new(depth, albedo, normal, material, flipped(self.camera));
        (it.normals, it.srgb_albedo, it.viewport) = (self.normals, self.srgb_albedo, self.viewport);
        (it.roughness, it.metallic, it.porosity, it.height) =
            (self.roughness, self.metallic, self.porosity, self.height);
        passes(commands, &it)
    }
}

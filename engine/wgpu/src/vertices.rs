//! The host's buffers of deforming vertices.

use pluvia::SourceId;
use pluvia::assets::Aabb;
use pluvia::gpu::{Buffer, Commands};

use crate::error::{Result, require};
use crate::recorder::{Direction, Encoder, Uses};

/// The positions of a deforming source's vertices, in a buffer. It is [`pluvia::HostVertices`], for wgpu.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Vertices<'a> {
    /// The source.
    pub source: SourceId,
    /// It has `COPY_SRC` usage, and is copied whole. It has three floats for each vertex, in the mesh's frame.
    pub buffer: &'a wgpu::Buffer,
    /// The float at which the first vertex's position starts.
    pub first: usize,
    /// Floats from one vertex to the next.
    pub stride: usize,
    /// A snug box round all of the positions.
    pub bounds: Aabb,
}

impl<'a> Vertices<'a> {
    /// Positions that are tightly packed from the start of `buffer`.
    pub fn new(source: SourceId, buffer: &'a wgpu::Buffer, bounds: Aabb) -> Self {
        Self { source, buffer, first: 0, stride: 3, bounds }
    }

    pub(crate) fn declare(&self, uses: &mut Uses) -> Result<()> {
        let (what, buffer) = ("the vertex buffer", self.buffer);
        require(buffer.usage().contains(wgpu::BufferUsages::COPY_SRC), what, "lacks COPY_SRC usage")?;
        require(buffer.size() > 0 && buffer.size().is_multiple_of(4), what, "holds no whole number of floats")?;
        // SAFETY: the handle is not used.
        require(unsafe { buffer.as_hal::<wgpu::hal::api::Vulkan>() }.is_some(), what, "has been destroyed")?;
        uses.buffers.push((buffer.clone(), wgpu::BufferUses::COPY_SRC));
        Ok(())
    }
}

/// Pluvia's copies of the buffers of the latest call, which the next one reuses.
#[derive(Default)]
pub(crate) struct VertexCopies(Vec<Buffer<f32>>);

impl VertexCopies {
    /// Copies each different buffer once, and returns the copy that each of `vertices` is in.
    ///
    /// # Safety
    /// Each has been [declared](Vertices::declare) for this recording.
    pub unsafe fn fill(
        &mut self,
        commands: &mut Commands<'_>,
        encoder: &mut Encoder<'_>,
        vertices: &[Vertices<'_>],
    ) -> Result<Vec<&Buffer<f32>>> {
        let mut distinct = Vec::<&wgpu::Buffer>::new();
        let number =
            |given: &Vertices<'_>, distinct: &[&wgpu::Buffer]| distinct.iter().position(|&it| it == given.buffer);
        let mut spare = std::mem::take(&mut self.0);
        for given in vertices {
            if number(given, &distinct).is_none() {
                let floats = (given.buffer.size() / 4) as usize;
                let reused = spare.extract_if(.., |copy| copy.capacity() == floats).next();
                self.0.push(reused.map_or_else(|| Buffer::new(commands.device(), "wgpu/vertices", floats), Ok)?);
                distinct.push(given.buffer);
            }
        }
        commands.raw("wgpu/vertices", &[], |_| {
            for (copy, buffer) in self.0.iter().zip(&distinct) {
                // SAFETY: by the caller's promise, and the two are of one size.
                unsafe { encoder.copy(Direction::FromWgpu, &copy.words(), buffer) }
            }
        });
        Ok(vertices.iter().filter_map(|given| self.0.get(number(given, &distinct)?)).collect())
    }
}

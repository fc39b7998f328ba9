//! Primitives in `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};
use serde_json::Value;

use super::accessor::vector;
use super::buffers::{Buffers, slice};
use super::schema::{ComponentType, Primitive, Whole};
use crate::import::Fault;
use crate::limits;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

pub(super) struct Draco<'a> {
    mesh: draco_core::Mesh,
    /// Draco's id for each attribute, by its name in glTF.
    numbers: &'a Value,
}

impl<'a> Draco<'a> {
    /// Decodes a primitive, if it is compressed.
    pub fn of(primitive: &'a Primitive, buffers: &Buffers) -> Result<Option<Self>, Fault> {
        let Some(extension) = primitive.extensions.get(EXTENSION) else {
            return Ok(None);
        };
        let view = Whole::of(&extension["bufferView"]);
        let (bytes, _) = buffers.view(view.ok_or("its Draco data has no buffer view")?)?;

        // The accessors' counts, already checked, bound the decoder. Encoders may add a few vertices.
        let accessors = primitive.attributes.values().chain(&primitive.indices);
        let stated = accessors.filter_map(|index| buffers.root.accessors.get(index.index())).map(|found| found.count.0);
        let most = stated.max().unwrap_or(0).saturating_mul(2).saturating_add(1024);
        let mut allowance = DecodeLimits::default();
        (allowance.max_points, allowance.max_faces) = (most, most);
        allowance.max_decoded_bytes = most.saturating_mul(256).min(limits::DECODED_BYTES);

        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(allowance), &mut mesh)
            .map_err(|cause| format!("its Draco data is damaged ({cause})"))?;
        Ok(Some(Self { mesh, numbers: &extension["attributes"] }))
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// An attribute, or `None` if it is not among those compressed.
    pub fn vectors<const N: usize, T: From<[f32; N]>>(
        &self,
        name: &str,
        normalised: bool,
    ) -> Result<Option<Vec<T>>, Fault> {
        let Some(Whole(number)) = Whole::of(&self.numbers[name]) else { return Ok(None) };
        let damaged = || format!("its Draco data has no usable {name}");
        let attribute = u32::try_from(number).ok().and_then(|number| self.mesh.attribute_by_unique_id(number));
        let attribute = attribute.ok_or_else(damaged)?;
        let kind = match attribute.data_type() {
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            _ => return Err(damaged().into()),
        };
        let width = usize::from(attribute.num_components());
        let read = vector(kind, width, normalised)?;
        let element = |point: u32| {
            let start = u64::from(attribute.mapped_index(PointIndex(point)).0) * attribute.byte_stride() as u64;
            slice(attribute.buffer().data(), start, (width * kind.size()) as u64).map(&read)
        };
        Ok(Some((0..self.mesh.num_points() as u32).map(element).collect::<Option<_>>().ok_or_else(damaged)?))
    }
}

//! What a SPIR-V compute module asks of a device. The numbers are those of the SPIR-V specification.

use std::collections::HashMap;

const OP_EXTENSION: u32 = 10;
const OP_EXECUTION_MODE: u32 = 16;
const OP_CAPABILITY: u32 = 17;
const OP_TYPE_BOOL: u32 = 20;
const OP_TYPE_INT: u32 = 21;
const OP_TYPE_FLOAT: u32 = 22;
const OP_TYPE_VECTOR: u32 = 23;
const OP_TYPE_MATRIX: u32 = 24;
const OP_TYPE_IMAGE: u32 = 25;
const OP_TYPE_SAMPLED_IMAGE: u32 = 27;
const OP_TYPE_ARRAY: u32 = 28;
const OP_TYPE_STRUCT: u32 = 30;
const OP_TYPE_POINTER: u32 = 32;
const OP_CONSTANT: u32 = 43;
const OP_VARIABLE: u32 = 59;
const OP_DECORATE: u32 = 71;
const OP_MEMBER_DECORATE: u32 = 72;

const LOCAL_SIZE: u32 = 17;
const ARRAY_STRIDE: u32 = 6;
const OFFSET: u32 = 35;
/// The "Sampled" operand of an image type that is not a storage image.
const SAMPLED: u32 = 1;

const UNIFORM_CONSTANT: u32 = 0;
const UNIFORM: u32 = 2;
const WORKGROUP: u32 = 4;
const PUSH_CONSTANT: u32 = 9;
const STORAGE_BUFFER: u32 = 12;

#[derive(Debug, Default)]
pub struct ShaderNeeds {
    pub version: [u8; 2],
    pub capabilities: Vec<u32>,
    pub extensions: u32,
    pub workgroup: [u32; 3],
    pub shared_bytes: u32,
    pub push_constant_bytes: u32,
    /// The size of the largest uniform block.
    pub uniform_bytes: u32,
    pub uniform_buffers: u32,
    pub storage_buffers: u32,
    pub storage_images: u32,
    pub sampled_images: u32,
    pub samplers: u32,
}

impl ShaderNeeds {
    pub fn of(module: &[u8]) -> Self {
        let words: Vec<_> = module.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
        let mut shader_needs = Self { version: [module[6], module[5]], ..Self::default() };
        let (mut types, mut rest) = (Types::default(), &words[5..]);
        while let Some(first) = rest.first() {
            let (code, operands) = (first & 0xffff, &rest.split_off(..(first >> 16) as usize).unwrap()[1..]);
            match (code, operands) {
                (OP_CAPABILITY, &[capability]) => shader_needs.capabilities.push(capability),
                (OP_EXTENSION, _) => shader_needs.extensions += 1,
                (OP_EXECUTION_MODE, &[_, LOCAL_SIZE, x, y, z]) => shader_needs.workgroup = [x, y, z],
                (OP_DECORATE, &[id, ARRAY_STRIDE, bytes]) => _ = types.strides.insert(id, bytes),
                (OP_MEMBER_DECORATE, &[id, member, OFFSET, bytes]) => _ = types.offsets.insert([id, member], bytes),
                (OP_CONSTANT, &[_, id, value]) => _ = types.constants.insert(id, value),
                (OP_TYPE_BOOL..=OP_TYPE_POINTER, [id, shape @ ..]) => _ = types.shapes.insert(*id, (code, shape)),
                (OP_VARIABLE, &[pointer, _, class, ..]) => shader_needs.add(class, types.shapes[&pointer].1[1], &types),
                _ => {}
            }
        }
        shader_needs
    }

    fn add(&mut self, class: u32, kind: u32, types: &Types<'_>) {
        match (class, types.shapes[&kind].0) {
            (WORKGROUP, _) => {
                let (size, alignment) = types.layout(kind);
                self.shared_bytes = self.shared_bytes.next_multiple_of(alignment) + size;
            }
            (PUSH_CONSTANT, _) => self.push_constant_bytes = types.layout(kind).0,
            (UNIFORM, OP_TYPE_STRUCT) => {
                self.uniform_buffers += 1;
                self.uniform_bytes = self.uniform_bytes.max(types.layout(kind).0);
            }
            (STORAGE_BUFFER, OP_TYPE_STRUCT) => self.storage_buffers += 1,
            (STORAGE_BUFFER, OP_TYPE_ARRAY) => self.storage_buffers += types.constants[&types.shapes[&kind].1[1]],
            (UNIFORM_CONSTANT, OP_TYPE_IMAGE) if types.shapes[&kind].1[5] == SAMPLED => self.sampled_images += 1,
            (UNIFORM_CONSTANT, OP_TYPE_IMAGE) => self.storage_images += 1,
            (UNIFORM_CONSTANT, OP_TYPE_SAMPLED_IMAGE) => {
                (self.sampled_images, self.samplers) = (self.sampled_images + 1, self.samplers + 1);
            }
            (UNIFORM_CONSTANT | UNIFORM | STORAGE_BUFFER, code) => panic!("descriptors of type {code} are not counted"),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Types<'a> {
    shapes: HashMap<u32, (u32, &'a [u32])>,
    constants: HashMap<u32, u32>,
    strides: HashMap<u32, u32>,
    offsets: HashMap<[u32; 2], u32>,
}

impl Types<'_> {
    /// Size and alignment. Where the module gives no layout it is std430, by which Vulkan bounds shared memory.
    fn layout(&self, id: u32) -> (u32, u32) {
        let repeated = |element, count| {
            let (size, alignment) = self.layout(element);
            (count * self.strides.get(&id).unwrap_or(&size.next_multiple_of(alignment)), alignment)
        };
        match self.shapes[&id] {
            (OP_TYPE_BOOL, _) => (4, 4),
            (OP_TYPE_INT | OP_TYPE_FLOAT, &[bits, ..]) => (bits / 8, bits / 8),
            (OP_TYPE_VECTOR, &[element, count]) => {
                let size = repeated(element, count).0;
                (size, size.next_power_of_two())
            }
            (OP_TYPE_MATRIX, &[column, count]) => repeated(column, count),
            (OP_TYPE_ARRAY, &[element, length]) => repeated(element, self.constants[&length]),
            (OP_TYPE_STRUCT, members) => (0..).zip(members).fold((0, 1), |(end, widest), (index, &member)| {
                let (size, alignment) = self.layout(member);
                let start = *self.offsets.get(&[id, index]).unwrap_or(&end.next_multiple_of(alignment));
                (start + size, widest.max(alignment))
            }),
            (code, _) => panic!("type {code} has no size"),
        }
    }
}

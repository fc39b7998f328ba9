//! The parts of a glTF document that are read, with as little required of them as the specification allows.
//!
//! Materials and extensions stay plain JSON, in which whatever is missing is null.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Number, Value};

use crate::import::Fault;

/// An index, a count or a code. JSON has one kind of number, so 3 may be written `3.0` or `0.3e1`.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(try_from = "Number")]
pub struct Whole(pub u64);

pub type Extras = Option<Box<RawValue>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub extensions: Value,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub cameras: Vec<Value>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub images: Vec<Image>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub min_version: Option<String>,
}

#[derive(Deserialize)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Option<Vec<Whole>>,
}

/// Transforms keep double precision, without which a georeferenced building would move by decimetres.
#[derive(Deserialize)]
pub struct Node {
    pub name: Option<String>,
    pub children: Option<Vec<Whole>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    #[serde(default)]
    pub camera: Value,
    pub weights: Option<Vec<f32>>,
    #[serde(default)]
    pub extensions: Value,
    pub extras: Extras,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    #[serde(default)]
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
    pub extras: Extras,
}

#[derive(Deserialize)]
pub struct Primitive {
    #[serde(default)]
    pub attributes: BTreeMap<String, Whole>,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    mode: Option<Whole>,
    pub targets: Option<Vec<MorphTarget>>,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Deserialize)]
pub struct MorphTarget {
    #[serde(rename = "POSITION")]
    pub positions: Option<Whole>,
    #[serde(rename = "NORMAL")]
    pub normals: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Keyframes>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: Whole,
    pub target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Target {
    pub node: Option<Whole>,
    pub path: String,
    pub extensions: Value,
}

/// An animation's sampler.
#[derive(Deserialize)]
pub struct Keyframes {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Whole>,
    pub byte_offset: Option<Whole>,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    r#type: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Whole,
    pub indices: SparseList,
    pub values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseList {
    pub buffer_view: Whole,
    pub byte_offset: Option<Whole>,
    /// Of indices only.
    pub component_type: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: Whole,
    pub byte_offset: Option<Whole>,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
}

#[derive(Clone, Copy)]
pub enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Whole {
    pub fn of(value: &Value) -> Option<Self> {
        value.as_number()?.clone().try_into().ok()
    }

    pub fn index(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }
}

impl TryFrom<Number> for Whole {
    type Error = String;

    fn try_from(number: Number) -> Result<Self, String> {
        let real = || number.as_f64().filter(|real| *real >= 0.0 && real.fract() == 0.0).map(|real| real as u64);
        number.as_u64().or_else(real).map(Self).ok_or_else(|| format!("{number} is not a whole number from zero up"))
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Primitive {
    /// The modes below this one are points and lines.
    pub const TRIANGLES: u64 = 4;
    pub const STRIP: u64 = 5;
    pub const FAN: u64 = 6;

    pub fn mode(&self) -> u64 {
        self.mode.map_or(Self::TRIANGLES, |mode| mode.0)
    }
}

impl Accessor {
    /// Components in an element.
    pub fn width(&self) -> Option<usize> {
        Some(match self.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" | "MAT2" => 4,
            "MAT3" => 9,
            "MAT4" => 16,
            _ => return None,
        })
    }
}

impl ComponentType {
    pub fn of(code: Whole) -> Result<Self, Fault> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("the component type {code} is not one that glTF defines").into()),
        })
    }

    /// In bytes.
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

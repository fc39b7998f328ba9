//! Buffer views in `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use serde_json::Value;

use super::schema::{View, Whole};
use crate::import::Fault;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extension's JSON on a compressed buffer view.
pub(super) struct CompressedView<'a>(&'a Value);

impl<'a> CompressedView<'a> {
    pub fn of(view: &'a View) -> Option<Self> {
        EXTENSIONS.iter().find_map(|&name| view.extensions.get(name)).map(Self)
    }

    pub fn number(&self, key: &str) -> u64 {
        Whole::of(&self.0[key]).unwrap_or_default().0
    }

    pub fn decoded_bytes(&self) -> u64 {
        self.number("count").saturating_mul(self.number("byteStride"))
    }

    /// The decoder only asserts its preconditions, so each is checked here.
    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>, Fault> {
        /// No mode compresses by more than this ratio.
        const GREATEST_RATIO: u64 = 1024;
        if self.decoded_bytes() / GREATEST_RATIO > bytes.len() as u64 {
            return Err("it is too short for its count".into());
        }
        let (count, stride) = (self.number("count") as usize, self.number("byteStride"));
        let plain = match (self.0["mode"].as_str(), stride) {
            (Some("ATTRIBUTES"), 4..=256) if stride % 4 == 0 => vertices(bytes, count, stride / 4)?,
            (Some("TRIANGLES"), 2) if count % 3 == 0 => flat(&meshopt::decode_index_buffer::<u16>(bytes, count)?),
            (Some("TRIANGLES"), 4) if count % 3 == 0 => flat(&meshopt::decode_index_buffer::<u32>(bytes, count)?),
            (Some("INDICES"), 2) => flat(&meshopt::decode_index_sequence::<u16>(bytes, count)?),
            (Some("INDICES"), 4) => flat(&meshopt::decode_index_sequence::<u32>(bytes, count)?),
            _ => return Err("its mode, stride and count do not go together".into()),
        };
        Ok(match (self.0["filter"].as_str().unwrap_or("NONE"), stride) {
            ("NONE", _) => plain,
            ("OCTAHEDRAL", 4) => filtered(&plain, meshopt::decode_filter_oct::<i8>),
            ("OCTAHEDRAL", 8) => filtered(&plain, meshopt::decode_filter_oct::<i16>),
            ("QUATERNION", 8) => filtered(&plain, meshopt::decode_filter_quat),
            ("EXPONENTIAL", 4..) => filtered(&plain, meshopt::decode_filter_exp::<1>),
            ("COLOR", 4) => filtered(&plain, meshopt::decode_filter_color::<u8>),
            ("COLOR", 8) => filtered(&plain, meshopt::decode_filter_color::<u16>),
            (filter, _) => return Err(format!("the filter {filter} does not go with a stride of {stride}").into()),
        })
    }
}

fn flat<T: Pod>(values: &[T]) -> Vec<u8> {
    cast_slice(values).to_vec()
}

fn filtered<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut values = pod_collect_to_vec(bytes);
    filter(&mut values);
    flat(&values)
}

/// The decoder takes a vertex's size from its type.
fn vertices(bytes: &[u8], count: usize, words: u64) -> Result<Vec<u8>, Fault> {
    #[derive(Clone)]
    struct Vertex<const WORDS: usize>([[u8; 4]; WORDS]);
    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([[0; 4]; WORDS])
        }
    }
    fn decode<const WORDS: usize>(bytes: &[u8], count: usize) -> Result<Vec<u8>, Fault> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count)?;
        Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened().into_flattened())
    }
    macro_rules! decoders {
        ($($words:literal)*) => { [$(decode::<$words>),*] };
    }
    let decoders = decoders!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    decoders[words as usize - 1](bytes, count)
}

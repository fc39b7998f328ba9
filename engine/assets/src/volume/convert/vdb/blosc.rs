//! Blosc 1 chunks, as OpenVDB writes them: bytes shuffled by their place in a value, then packed with LZ4.

use std::io::{self, Read};

use crate::volume::{invalid, read_le};

const SHUFFLED: u8 = 1;
const STORED: u8 = 2;
const BITS_SHUFFLED: u8 = 4;
const UNSPLIT: u8 = 16;
const LZ4: u8 = 1;
/// A block is split by its values' bytes only if it has this many values, of no more than this size.
const SPLITTING: (usize, usize) = (128, 16);

pub fn decompress(chunk: &[u8], out: &mut [u8], scratch: &mut Vec<u8>) -> io::Result<()> {
    let rest = &mut { chunk };
    let ([_, _, flags, width], [length, block_length, _]) = (read_le::<[u8; 4]>(rest)?, read_le::<[u32; 3]>(rest)?);
    let (width, block_length, damaged) =
        (usize::from(width), block_length as usize, || invalid("a Blosc chunk is damaged"));
    if length as usize != out.len() || width == 0 || block_length == 0 {
        return Err(damaged());
    }
    if flags & STORED != 0 {
        return rest.read_exact(out);
    }
    if flags >> 5 != LZ4 || flags & BITS_SHUFFLED != 0 {
        return Err(invalid("it uses a Blosc codec that OpenVDB does not write"));
    }
    for block in out.chunks_mut(block_length) {
        let bytes = &mut chunk.get(read_le::<u32>(rest)? as usize..).ok_or_else(damaged)?;
        let (count, is_whole) = (block.len() / width, block.len() == block_length);
        let is_split = flags & UNSPLIT == 0 && is_whole && count >= SPLITTING.0 && width <= SPLITTING.1;
        scratch.resize(block.len(), 0);
        for part in scratch.chunks_mut(if is_split { count } else { block.len() }) {
            let length = read_le::<u32>(bytes)? as usize;
            let packed = bytes.split_off(..length).ok_or_else(damaged)?;
            if length == part.len() {
                part.copy_from_slice(packed);
            } else if lz4_flex::block::decompress_into(packed, part).ok() != Some(part.len()) {
                return Err(damaged());
            }
        }
        // Bytes past the last whole value are never shuffled.
        block.copy_from_slice(scratch);
        for (place, plane) in scratch.chunks_exact(count.max(1)).take(width).enumerate() {
            if flags & SHUFFLED != 0 && count > 0 {
                block.chunks_exact_mut(width).zip(plane).for_each(|(value, &byte)| value[place] = byte);
            }
        }
    }
    Ok(())
}

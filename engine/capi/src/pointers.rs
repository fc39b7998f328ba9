//! Reads and writes the host's memory, whichever release's structs it was compiled with.

use std::collections::VecDeque;
use std::ffi::{CStr, c_char};

use crate::boundary::{Result, invalid};

/// A `struct_size` outside this range is taken to be uninitialised.
const PLAUSIBLE_SIZES: std::ops::RangeInclusive<usize> = 8..=4096;

/// A struct that later releases may extend. Its `struct_size` says which version the host has.
///
/// # Safety
/// The type is `repr(C)`, starts with `struct_size: u32`, and is valid when all zeros.
pub unsafe trait Extensible: Copy {
    const NAME: &'static str;

    fn zeroed() -> Self {
        // SAFETY: by the trait's contract.
        unsafe { std::mem::zeroed() }
    }
}

macro_rules! extensible {
    ($($name:ident),*) => {$(
        const _: () = assert!(std::mem::offset_of!($name, struct_size) == 0);
        // SAFETY: the C interface's structs hold only numbers, handles and pointers that may be null.
        unsafe impl crate::pointers::Extensible for $name {
            const NAME: &'static str = stringify!($name);
        }
    )*};
}
pub(crate) use extensible;

pub unsafe fn required<'a, T>(pointer: *const T, what: &str) -> Result<&'a T> {
    pointer.as_ref().ok_or_else(|| invalid(format!("{what} is null")))
}

pub unsafe fn required_mut<'a, T>(pointer: *mut T, what: &str) -> Result<&'a mut T> {
    pointer.as_mut().ok_or_else(|| invalid(format!("{what} is null")))
}

pub unsafe fn slice<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid(format!("{what} is longer than memory")));
    }
    Ok(if count == 0 { &[] } else { std::slice::from_raw_parts(required(first, what).map(|_| first)?, count) })
}

pub unsafe fn text<'a>(start: *const c_char, what: &str) -> Result<&'a str> {
    required(start, what)?;
    CStr::from_ptr(start).to_str().map_err(|_| invalid(format!("{what} is not UTF-8")))
}

/// As much of `text` as fits, with a terminating zero.
pub fn fixed_text<const N: usize>(text: &str) -> [c_char; N] {
    fixed_array(text[..text.floor_char_boundary(N - 1)].bytes().map(|byte| byte as c_char))
}

/// The first `N` of `items`, padded with default values.
pub fn fixed_array<T: Default, const N: usize>(items: impl IntoIterator<Item = T>) -> [T; N] {
    let mut items = items.into_iter().fuse();
    std::array::from_fn(|_| items.next().unwrap_or_default())
}

unsafe fn stated_size<T: Extensible>(pointer: *const T) -> Result<usize> {
    let size = *required(pointer.cast::<u32>(), &format!("a pointer to {}", T::NAME))? as usize;
    // An earlier release's struct may have been less strictly aligned than this one's.
    if PLAUSIBLE_SIZES.contains(&size) && size.is_multiple_of(align_of::<u32>()) {
        Ok(size)
    } else {
        Err(invalid(format!("{0}.struct_size is {size}; set it to sizeof({0})", T::NAME)))
    }
}

unsafe fn read_bytes<T: Extensible>(start: *const u8, size: usize) -> Result<T> {
    let (known, newer) = std::slice::from_raw_parts(start, size).split_at(size.min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(invalid(format!("{} sets a field that this release of Pluvia does not have", T::NAME)));
    }
    let mut value = T::zeroed();
    (&raw mut value).cast::<u8>().copy_from_nonoverlapping(start, known.len());
    Ok(value)
}

pub unsafe fn read<T: Extensible>(pointer: *const T) -> Result<T> {
    read_bytes(pointer.cast(), stated_size(pointer)?)
}

pub unsafe fn read_list<T: Extensible>(first: *const T, count: usize) -> Result<Vec<T>> {
    let size = if count > 0 { stated_size(first)? } else { 0 };
    (0..count).map(|index| read_bytes(first.byte_add(index * size).cast(), size)).collect()
}

unsafe fn write_bytes<T: Extensible>(start: *mut u8, size: usize, value: &T) {
    start.write_bytes(0, size);
    start.copy_from_nonoverlapping((&raw const *value).cast(), size.min(size_of::<T>()));
    start.cast::<u32>().write(size as u32);
}

/// Writes the struct from `make`, cut or padded to the host's `struct_size`. The pointer is checked before `make` runs.
pub unsafe fn write<T: Extensible>(pointer: *mut T, make: impl FnOnce() -> Result<T>) -> Result<()> {
    let size = stated_size(pointer)?;
    write_bytes(pointer.cast(), size, &make()?);
    Ok(())
}

/// Writes as many of `items` as `*count` has room for, and sets that to their number. With no array, it only counts them.
pub unsafe fn write_list<T: Extensible>(
    first: *mut T,
    count: *mut usize,
    items: impl Iterator<Item = T>,
) -> Result<()> {
    let count = required_mut(count, "the count")?;
    if first.is_null() {
        *count = items.count();
        return Ok(());
    }
    let size = if *count > 0 { stated_size(first)? } else { 0 };
    for item in items.take(std::mem::take(count)) {
        write_bytes(first.byte_add(*count * size).cast(), size, &item);
        *count += 1;
    }
    Ok(())
}

/// Sets `*size` to the length of `bytes`, and copies them to `start` unless that is null. It fails if `*size` was less.
pub unsafe fn write_bytes_out(start: *mut u8, size: *mut usize, bytes: &[u8], what: &str) -> Result<()> {
    let room = std::mem::replace(required_mut(size, "the size")?, bytes.len());
    if start.is_null() {
        return Ok(());
    }
    if room < bytes.len() {
        return Err(invalid(format!("{what} needs {} bytes, and there is room for {room}", bytes.len())));
    }
    start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
    Ok(())
}

/// As [`write_list`], and removes the items that were written from `waiting`.
pub unsafe fn take_list<T: Extensible, Item>(
    first: *mut T,
    count: *mut usize,
    waiting: &mut VecDeque<Item>,
    listed: impl Fn(&Item) -> T,
) -> Result<()> {
    write_list(first, count, waiting.iter().map(listed))?;
    waiting.drain(..if first.is_null() { 0 } else { *count });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Present {
        struct_size: u32,
        numbers: [u32; 2],
    }
    extensible!(Present);

    fn numbers(words: &[u32], count: usize) -> std::result::Result<Vec<[u32; 2]>, String> {
        // SAFETY: each caller passes `count` structs of the size in the first word.
        let list = unsafe { read_list::<Present>(words.as_ptr().cast(), count) };
        list.map(|list| list.iter().map(|item| item.numbers).collect()).map_err(|failure| failure.1)
    }

    #[test]
    fn structs_of_other_releases_are_read_as_far_as_they_can_be() {
        assert_eq!(numbers(&[8, 1, 8, 2], 2), Ok(vec![[1, 0], [2, 0]]));
        assert_eq!(numbers(&[16, 1, 2, 0, 16, 3, 4, 0], 2), Ok(vec![[1, 2], [3, 4]]));
        assert!(numbers(&[16, 1, 2, 9], 1).unwrap_err().contains("does not have"));
        assert!(numbers(&[0, 1, 2], 1).unwrap_err().contains("sizeof(Present)"));
    }

    #[test]
    fn a_struct_that_gained_a_wider_field_is_read_at_its_old_size() {
        #[repr(C)]
        #[derive(Clone, Copy)]
        struct Grown {
            struct_size: u32,
            numbers: [u32; 2],
            added: f64,
        }
        extensible!(Grown);
        // SAFETY: the array has the size in its first word.
        let grown = unsafe { read::<Grown>([12_u32, 1, 2].as_ptr().cast()) }.ok().unwrap();
        assert_eq!((grown.numbers, grown.added), ([1, 2], 0.0));
    }

    #[test]
    fn a_list_is_written_at_the_hosts_size_and_no_further() {
        let (mut words, mut count) = ([8, 7, 7, 7, 7], 2);
        let items = (1..).map(|number| Present { struct_size: 0, numbers: [number; 2] });
        // SAFETY: there is room for two structs of eight bytes.
        assert!(unsafe { write_list(words.as_mut_ptr().cast(), &mut count, items) }.is_ok());
        assert_eq!((words, count), ([8, 1, 8, 2, 7], 2));
    }
}

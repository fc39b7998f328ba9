//! The table behind handles.
//!
//! It is global, since a stale handle can be told from a live one only by something that outlasts both. Nothing that shapes
//! the weather is kept here, and no call holds its lock while it works, so worlds never affect or wait for one another.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use pluvia::{CoverVolumeId, FogBankId, SourceId, ViewId, VolumeId};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::boundary::{Failure, PluviaResult, Result};
use crate::pointers::required_mut;

type Table = SlotMap<DefaultKey, Arc<dyn Any + Send + Sync>>;

static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);

fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes an object, and writes its handle; or after a failure, zero.
pub unsafe fn create<T: Any + Send + Sync>(handle: *mut u64, make: impl FnOnce() -> Result<T>) -> Result<()> {
    write_handle(handle, || make().map(|object| table().insert(Arc::new(object)).data().as_ffi()))
}

pub fn find<T: Any + Send + Sync>(handle: u64, kind: &str) -> Result<Arc<T>> {
    let key = KeyData::from_ffi(handle);
    let object = table().get(key.into()).filter(|_| key.as_ffi() == handle).cloned();
    let refusal = || Failure(PluviaResult::PluviaInvalidHandle, format!("{handle:#x} is no live {kind}"));
    object.and_then(|object| object.downcast().ok()).ok_or_else(refusal)
}

pub fn destroy<T: Any + Send + Sync>(handle: u64, kind: &str) -> Result<()> {
    // Dropping a world waits for the GPU, so the last reference goes once the table is unlocked.
    let _object = find::<T>(handle, kind)?;
    table().remove(KeyData::from_ffi(handle).into());
    Ok(())
}

/// The id of something that a world holds.
pub trait Held: Copy {
    const KIND: u64;

    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! held {
    ($($Id:ident = $kind:literal),*) => {$(
        impl Held for $Id {
            const KIND: u64 = $kind;

            fn to_bits(self) -> u64 {
                self.to_bits()
            }

            fn from_bits(bits: u64) -> Self {
                Self::from_bits(bits)
            }
        }
    )*};
}
held!(ViewId = 1, SourceId = 2, CoverVolumeId = 3, FogBankId = 4, VolumeId = 5);

/// Makes the handles of what one world holds unlike those of any other world or kind.
#[derive(Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    /// The world's number takes 16 bits, under four for the kind.
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self(WORLDS.fetch_add(1, Ordering::Relaxed) << 48 >> 4)
    }

    /// What turns an id's bits into a handle, and back, by exclusive or.
    pub fn mask<Id: Held>(self) -> u64 {
        self.0 | Id::KIND << 60
    }

    pub fn handle<Id: Held>(self, id: Id) -> u64 {
        id.to_bits() ^ self.mask::<Id>()
    }

    pub fn id<Id: Held>(self, handle: u64) -> Id {
        Id::from_bits(handle ^ self.mask::<Id>())
    }

    /// Adds something to the world, and writes its handle; or after a failure, zero.
    pub unsafe fn add<Id: Held>(self, handle: *mut u64, add: impl FnOnce() -> Result<Id>) -> Result<()> {
        write_handle(handle, || Ok(self.handle(add()?)))
    }
}

unsafe fn write_handle(handle: *mut u64, make: impl FnOnce() -> Result<u64>) -> Result<()> {
    let handle = required_mut(handle, "the place for the new handle")?;
    *handle = 0;
    *handle = make()?;
    Ok(())
}

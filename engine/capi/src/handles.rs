//! Handles: a table of devices, worlds, meshes and fields, and an encoding of the ids of what a world holds.
//!
//! The table is global, since only something that outlives an object can recognise its stale handle. It holds no
//! weather state, and no call keeps it locked while it works, so worlds never affect or wait for one another.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use pluvia::{CoverVolumeId, DrainId, FanId, FogBankId, HeaterId, SourceId, ViewId, VolumeId, ZoneId};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::boundary::{Failure, PluviaResult, Result, guard};
use crate::pointers::required_mut;

type Table = SlotMap<DefaultKey, Arc<dyn Any + Send + Sync>>;

static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);

fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The body of an exported function that adds the object from `make` to the table, and writes its handle. After a
/// failure the handle is zero.
pub unsafe fn create<T: Any + Send + Sync>(handle: *mut u64, make: impl FnOnce() -> Result<T>) -> PluviaResult {
    guard(|| write_handle(handle, || make().map(|object| table().insert(Arc::new(object)).data().as_ffi())))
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
pub trait ObjectId: Copy {
    const KIND: u64;

    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! object_ids {
    ($($Id:ident = $kind:literal),*) => {$(
        impl ObjectId for $Id {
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
object_ids!(
    ViewId = 1,
    SourceId = 2,
    CoverVolumeId = 3,
    FogBankId = 4,
    VolumeId = 5,
    DrainId = 7,
    ZoneId = 8,
    FanId = 9,
    HeaterId = 10
);

slotmap::new_key_type! {
    pub struct SceneId;
}

impl ObjectId for SceneId {
    /// cbindgen:ignore
    const KIND: u64 = 6;

    fn to_bits(self) -> u64 {
        self.data().as_ffi()
    }

    fn from_bits(bits: u64) -> Self {
        KeyData::from_ffi(bits).into()
    }
}

/// Is mixed into the handles of what a world holds, so that a handle of another world or type is rejected.
#[derive(Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    /// Bits 44 to 59 hold the world's number, and the top four are left for the type.
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self(WORLDS.fetch_add(1, Ordering::Relaxed) << 48 >> 4)
    }

    /// XOR with this turns an id's bits into a handle, and back.
    pub fn mask<Id: ObjectId>(self) -> u64 {
        self.0 | Id::KIND << 60
    }

    pub fn handle<Id: ObjectId>(self, id: Id) -> u64 {
        id.to_bits() ^ self.mask::<Id>()
    }

    pub fn id<Id: ObjectId>(self, handle: u64) -> Id {
        Id::from_bits(handle ^ self.mask::<Id>())
    }

    /// Calls `add` and writes the handle of the id that it returns. After a failure the handle is zero.
    pub unsafe fn add<Id: ObjectId>(self, handle: *mut u64, add: impl FnOnce() -> Result<Id>) -> Result<()> {
        write_handle(handle, || Ok(self.handle(add()?)))
    }
}

unsafe fn write_handle(handle: *mut u64, make: impl FnOnce() -> Result<u64>) -> Result<()> {
    let handle = required_mut(handle, "the place for the new handle")?;
    *handle = 0;
    *handle = make()?;
    Ok(())
}

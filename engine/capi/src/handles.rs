//! The table behind handles. It is global, which is what lets a stale handle be told from a live one.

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
    let handle = required_mut(handle, "the place for the new handle")?;
    *handle = 0;
    let object = Arc::new(make()?);
    *handle = table().insert(object).data().as_ffi();
    Ok(())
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

/// What a world holds.
#[derive(Clone, Copy)]
pub enum Kind {
    View = 1,
    Source,
    CoverVolume,
    FogBank,
    Volume,
}

/// Makes the numbers of what one world holds unlike those of any other world or kind.
#[derive(Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self(WORLDS.fetch_add(1, Ordering::Relaxed) << 48 >> 4)
    }

    /// What turns an id's bits into a handle, and back, by exclusive or.
    pub fn of(self, kind: Kind) -> u64 {
        self.0 | (kind as u64) << 60
    }

    pub fn view(self, handle: u64) -> ViewId {
        ViewId::from_bits(handle ^ self.of(Kind::View))
    }

    pub fn source(self, handle: u64) -> SourceId {
        SourceId::from_bits(handle ^ self.of(Kind::Source))
    }

    pub fn cover_volume(self, handle: u64) -> CoverVolumeId {
        CoverVolumeId::from_bits(handle ^ self.of(Kind::CoverVolume))
    }

    pub fn volume(self, handle: u64) -> VolumeId {
        VolumeId::from_bits(handle ^ self.of(Kind::Volume))
    }

    pub fn fog_bank(self, handle: u64) -> FogBankId {
        FogBankId::from_bits(handle ^ self.of(Kind::FogBank))
    }
}

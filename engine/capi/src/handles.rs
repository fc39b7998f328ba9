//! The table behind handles. It is the library's only global, and is what lets a stale handle be told from a live one.

use std::any::Any;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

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

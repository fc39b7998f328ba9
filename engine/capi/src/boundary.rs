//! Turns errors and panics into result codes and messages.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use pluvia::Error;
use pluvia_gpu as gpu;

/// The result of a call. Later releases may add error codes.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluviaResult {
    /// Success.
    PluviaOk = 0,
    /// An argument is null, not finite, out of range or inconsistent with another.
    PluviaInvalidArgument = 1,
    /// A handle is zero, has been destroyed or is of the wrong type.
    PluviaInvalidHandle = 2,
    /// There is no setting of that name, or it cannot take the value.
    PluviaBadSetting = 3,
    /// A file cannot be read or written, or is damaged.
    PluviaBadFile = 4,
    /// The device lacks a required feature, or a resource exceeds its limits.
    PluviaUnsupported = 5,
    /// An allocation failed. Nothing leaked, and the world can still be used.
    PluviaOutOfMemory = 6,
    /// The Vulkan device was lost. Destroy its worlds, and then its `PluviaDevice`.
    PluviaDeviceLost = 7,
    /// Vulkan or the system failed in another way.
    PluviaSystemFailure = 8,
    /// A bug in Pluvia. Destroy the world in which it happened.
    PluviaInternalError = 9,
}

pub struct Failure(pub PluviaResult, pub String);

pub type Result<T> = std::result::Result<T, Failure>;

pub fn invalid(message: impl Into<String>) -> Failure {
    Failure(PluviaResult::PluviaInvalidArgument, message.into())
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        Self(code(&error), error.to_string())
    }
}

fn code(error: &Error) -> PluviaResult {
    match error {
        Error::Gpu(gpu::Error::Unsupported(_) | gpu::Error::TooLarge { .. }) => PluviaResult::PluviaUnsupported,
        Error::Gpu(gpu::Error::OutOfMemory(_)) => PluviaResult::PluviaOutOfMemory,
        Error::Gpu(gpu::Error::DeviceLost(_)) => PluviaResult::PluviaDeviceLost,
        Error::Gpu(gpu::Error::Host { .. })
        | Error::Assets(pluvia_assets::Error::Invalid(_))
        | Error::Invalid { .. } => PluviaResult::PluviaInvalidArgument,
        Error::InList { cause, .. } => code(cause),
        Error::Assets(_) => PluviaResult::PluviaBadFile,
        Error::UnknownSetting { .. } | Error::BadSetting { .. } | Error::Syntax(_) => PluviaResult::PluviaBadSetting,
        Error::UnknownSource(_)
        | Error::UnknownView(_)
        | Error::UnknownCoverVolume(_)
        | Error::UnknownDrain(_)
        | Error::UnknownFan(_)
        | Error::UnknownHeater(_)
        | Error::UnknownFogBank(_)
        | Error::UnknownZone(_)
        | Error::UnknownVolume(_) => PluviaResult::PluviaInvalidHandle,
        _ => PluviaResult::PluviaSystemFailure,
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function, and turns its error or panic into a result code and a message.
pub fn guard(body: impl FnOnce() -> Result<()>) -> PluviaResult {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(PluviaResult::PluviaInternalError, format!("a fault in Pluvia: {}", text.unwrap_or_default())))
    });
    let Err(Failure(code, message)) = outcome else { return PluviaResult::PluviaOk };
    // A host may destroy things while its thread is ending.
    let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    code
}

/// Describes the last failure on this thread. The text is never null, and is valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, as in "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_stops_at_the_boundary() {
        assert_eq!(guard(|| panic!("a {}", "bug")), PluviaResult::PluviaInternalError);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("a fault in Pluvia: a bug"));
    }
}

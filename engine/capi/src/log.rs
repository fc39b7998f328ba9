//! Hands Pluvia's log messages to the host.

use std::ffi::{CString, c_char, c_void};
use std::fmt::{Debug, Write};
use std::sync::{LazyLock, PoisonError, RwLock};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::boundary::{Failure, PluviaResult, guard};

/// How serious a log message is.
pub type PluviaLogLevel = u32;
/// Something has failed that no call could return, as freeing memory can.
pub const PLUVIA_LOG_ERROR: PluviaLogLevel = 0;
/// Something needs attention: a stale baked cover, a damaged frame of a volume, a cache that cannot be written.
pub const PLUVIA_LOG_WARNING: PluviaLogLevel = 1;
/// What Pluvia is doing: the device that it runs on, and each pipeline that it compiles.
pub const PLUVIA_LOG_DEBUG: PluviaLogLevel = 2;

/// Receives a message, which is valid during the call. Any thread may call it, and it must not call Pluvia.
pub type PluviaLogCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, level: PluviaLogLevel, message: *const c_char)>;

/// The callback, and its argument as an address.
static LISTENER: RwLock<(PluviaLogCallback, usize)> = RwLock::new((None, 0));

struct ToHost;

impl<S: Subscriber> Layer<S> for ToHost {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let (Some(callback), user) = &*LISTENER.read().unwrap_or_else(PoisonError::into_inner) else { return };
        let level = match *event.metadata().level() {
            Level::ERROR => PLUVIA_LOG_ERROR,
            Level::WARN => PLUVIA_LOG_WARNING,
            _ => PLUVIA_LOG_DEBUG,
        };
        let mut text = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| _ = write!(text, "{value:?}"));
        let message = CString::new(text.replace('\0', " ")).unwrap_or_default();
        // SAFETY: the host vouches for the callback until it is replaced, which waits for the lock that is held here.
        unsafe { callback(std::ptr::with_exposed_provenance_mut(*user), level, message.as_ptr()) }
    }
}

/// Sets the one callback for the log messages of all devices and worlds. With null, which is the default, they are
/// dropped. Once this returns, the previous callback is not called again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_set_log(callback: PluviaLogCallback, user: *mut c_void) -> PluviaResult {
    static IS_INSTALLED: LazyLock<bool> =
        LazyLock::new(|| tracing::subscriber::set_global_default(tracing_subscriber::registry().with(ToHost)).is_ok());
    guard(|| {
        if !*IS_INSTALLED {
            let cause = "the program's Rust code already takes the messages, with a tracing subscriber";
            return Err(Failure(PluviaResult::PluviaUnsupported, cause.into()));
        }
        *LISTENER.write().unwrap_or_else(PoisonError::into_inner) = (callback, user.expose_provenance());
        Ok(())
    })
}

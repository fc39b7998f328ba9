//! Gets commands to the queues, and recycles what they held once the GPU has finished with it.

mod recorder;
mod sparse_binder;
mod stream;
mod timeline;
mod trace;

pub use self::recorder::Recorder;
pub use self::sparse_binder::SparseBinder;
pub use self::stream::Stream;
pub use self::timeline::SyncPoint;
pub use self::trace::Trace;

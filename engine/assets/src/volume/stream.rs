//! Reads a sequence ahead of its playhead, on a thread of its own, within a budget of memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::{Frame, VolumeFile};
use crate::{Error, Result};

/// Beyond its cache, a stream's budget must cover this many of its largest frame: two that its user holds, the frames
/// before and after a delta, and that delta both compressed and decompressed.
const WORKING_FRAMES: usize = 6;

type Read = std::result::Result<Arc<Frame>, Arc<Error>>;

/// Frames of a file, with all their grids on [its lattice](super::Header::lattice). Only [`wait`](Self::wait) blocks.
pub struct Stream {
    shared: Arc<Shared>,
    /// The reader of a stream that has no thread, and so reads within `wait`.
    own: Option<Reader>,
}

struct Shared {
    file: VolumeFile,
    working_bytes: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The most urgent first.
    wanted: Vec<u32>,
    cache: BTreeMap<u32, Read>,
    cached_bytes: usize,
    room: usize,
    closed: bool,
}

/// The last frame that was decoded, to which the next delta applies.
#[derive(Default)]
struct Reader(Option<(u32, Frame)>);

impl Stream {
    /// Starts a stream, with its own thread if it is `threaded`. Fails if the system will not start the thread.
    pub fn new(file: VolumeFile, threaded: bool) -> Result<Self> {
        let largest = (0..file.frames()).map(|index| file.bytes_in_memory(index)).max().unwrap_or(0);
        let (state, changed) = Default::default();
        let shared = Arc::new(Shared { file, working_bytes: WORKING_FRAMES * largest, state, changed });
        if threaded {
            // It is never joined, since a stuck disk would then stall whoever drops the stream.
            let (own, mut reader) = (shared.clone(), Reader::default());
            let work = move || {
                while let Some(index) = own.next() {
                    reader.read(&own, index);
                }
            };
            let started = std::thread::Builder::new().name("pluvia volume".into()).spawn(work);
            started.map_err(|cause| Error::Invalid(format!("cannot start a thread to read a volume: {cause}")))?;
        }
        Ok(Self { shared, own: (!threaded).then(Reader::default) })
    }

    /// Says which frames to have ready, the most urgent first. It takes as many as fit in `budget` bytes, but never fewer
    /// than two. Other frames stay until their room is needed.
    pub fn want(&self, frames: impl IntoIterator<Item = u32>, budget: usize) {
        let (file, mut state, mut bytes) = (&self.shared.file, self.shared.lock(), 0);
        state.wanted.clear();
        state.room = budget.saturating_sub(self.shared.working_bytes);
        for index in frames.into_iter().filter(|&index| index < file.frames()) {
            if !state.wanted.contains(&index) {
                bytes += file.bytes_in_memory(index);
                if bytes > state.room && state.wanted.len() >= 2 {
                    break;
                }
                state.wanted.push(index);
            }
        }
        state.make_room(file, 0);
        if state.missing().is_some() {
            self.shared.changed.notify_all();
        }
    }

    /// A frame or its error, once it has arrived. An I/O error may be temporary, unlike damage, so it is reported once
    /// and the frame is then read again.
    pub fn get(&self, index: u32) -> Option<Read> {
        let mut state = self.shared.lock();
        let read = state.cache.get(&index)?.clone();
        if read.as_ref().is_err_and(|error| matches!(**error, Error::Read { .. })) {
            state.forget(&self.shared.file, index);
        }
        Some(read)
    }

    /// Waits until a frame has arrived, if it is wanted.
    pub fn wait(&mut self, index: u32) {
        let is_due = |state: &mut State| state.wanted.contains(&index) && !state.cache.contains_key(&index);
        match &mut self.own {
            Some(reader) if is_due(&mut self.shared.lock()) => reader.read(&self.shared, index),
            Some(_) => {}
            None => {
                // The thread does not know yet of a frame that `get` has forgotten.
                self.shared.changed.notify_all();
                drop(self.shared.changed.wait_while(self.shared.lock(), is_due));
            }
        }
    }

    /// How many frames it has cached, and an upper bound on the bytes that it uses.
    pub fn held(&self) -> (usize, usize) {
        let state = self.shared.lock();
        (state.cache.len(), state.cached_bytes + self.shared.working_bytes)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.changed.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a frame to read, or for the end.
    fn next(&self) -> Option<u32> {
        let state = self.changed.wait_while(self.lock(), |state| !state.closed && state.missing().is_none());
        state.ok().filter(|state| !state.closed)?.missing()
    }

    fn deliver(&self, index: u32, frame: Result<Frame>) {
        let frame = frame.and_then(|frame| self.file.aligned(frame)).map(Arc::new).map_err(Arc::new);
        let (mut state, bytes) = (self.lock(), self.file.bytes_in_memory(index));
        // A frame that is no longer wanted is kept if it fits, since it is still newer than the one on show.
        if !state.cache.contains_key(&index) && (state.make_room(&self.file, bytes) || state.wanted.contains(&index)) {
            state.cache.insert(index, frame);
            state.cached_bytes += bytes;
        }
        self.changed.notify_all();
    }
}

impl State {
    fn missing(&self) -> Option<u32> {
        self.wanted.iter().copied().find(|index| !self.cache.contains_key(index))
    }

    /// Drops frames that are not wanted until `bytes` more fit, and returns whether they do.
    fn make_room(&mut self, file: &VolumeFile, bytes: usize) -> bool {
        while self.cached_bytes + bytes > self.room {
            let Some(index) = self.cache.keys().copied().find(|index| !self.wanted.contains(index)) else {
                return false;
            };
            self.forget(file, index);
        }
        true
    }

    fn forget(&mut self, file: &VolumeFile, index: u32) {
        self.cache.remove(&index);
        self.cached_bytes -= file.bytes_in_memory(index);
    }
}

impl Reader {
    /// Decodes forwards from the key frame, and caches wanted frames on the way, so that playing backwards is cheap.
    fn read(&mut self, shared: &Shared, target: u32) {
        let key = shared.file.key_of(target);
        let last = self.0.take().filter(|(index, _)| (key..target).contains(index));
        let (first, mut frame) = last.map_or((key, Frame::default()), |(index, frame)| (index + 1, frame));
        for index in first..=target {
            frame = match shared.file.frame_after(&frame, index) {
                Ok(frame) => frame,
                Err(error) => {
                    self.0 = (index > key).then(|| (index - 1, frame));
                    return shared.deliver(target, Err(error));
                }
            };
            if index == target || shared.lock().wanted.contains(&index) {
                shared.deliver(index, Ok(frame.clone()));
            }
        }
        self.0 = Some((target, frame));
    }
}

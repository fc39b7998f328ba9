//! Compiles pipelines ahead of their first use, on worker threads, through a cache that can be kept between runs.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use ash::vk;

use super::{Device, Shader};
use crate::error::{Error, Named, Result};
use crate::lock::lock;

/// A saved cache starts with these bytes, of which the last is the format's version. A CRC-32 of the driver's data
/// follows, since drivers trust that data, and then the data.
const SIGNATURE: &[u8; 8] = b"PLUVPIP\x01";

/// The compiling of a device's pipelines in the background. Frames may be recorded meanwhile, and compile for
/// themselves what they need sooner. Dropping it stops the work, once the pipelines under way are done.
pub struct WarmUp {
    work: Arc<Work>,
    threads: Vec<JoinHandle<()>>,
}

struct Work {
    device: Device,
    shaders: Vec<&'static Shader>,
    /// Its own, or else the host's.
    cache: vk::PipelineCache,
    next: AtomicUsize,
    /// How many shaders are finished with, and the first failure among them.
    outcome: Mutex<(usize, Option<Error>)>,
    advanced: Condvar,
}

impl WarmUp {
    /// Starts to compile compute shaders on `threads` threads: by default one fewer than there are cores. With zero,
    /// [`wait`](Self::wait) does the work.
    ///
    /// `cache` is what [`cache`](Self::cache) gave in an earlier run. It is ignored if it is empty, damaged or another
    /// driver's, or if the device has a `VkPipelineCache` of the host's.
    ///
    /// # Safety
    /// Each shader is the `SHADER` of some [`Bindings`](crate::Bindings).
    pub unsafe fn start(
        device: &Device,
        mut shaders: Vec<&'static Shader>,
        cache: &[u8],
        threads: Option<usize>,
    ) -> Result<Self> {
        // The longest go first, so that the threads finish together.
        shaders.sort_by_key(|shader| std::cmp::Reverse(shader.spirv.len()));
        let info = vk::PipelineCacheCreateInfo::default().initial_data(drivers_data(cache).unwrap_or_default());
        let cache = match device.0.pipeline_cache {
            hosts if hosts != vk::PipelineCache::null() => hosts,
            // SAFETY: the data is empty, or as some driver wrote it. A driver ignores another's.
            _ => unsafe { device.raw().create_pipeline_cache(&info, None) }.named("the pipeline cache")?,
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = threads.unwrap_or((cores - 1).max(1)).min(shaders.len());
        let (next, outcome, advanced) = Default::default();
        let work = Arc::new(Work { device: device.clone(), shaders, cache, next, outcome, advanced });
        let mut warm_up = Self { work, threads: vec![] };
        for _ in 0..threads {
            let work = warm_up.work.clone();
            let thread = thread::Builder::new().name("pluvia warm-up".into()).spawn(move || work.compile());
            warm_up.threads.push(thread.map_err(|_| Error::OutOfMemory("a warm-up thread"))?);
        }
        Ok(warm_up)
    }

    /// How many pipelines are done, and how many there are. It never waits.
    pub fn progress(&self) -> (usize, usize) {
        (lock(&self.work.outcome).0, self.work.shaders.len())
    }

    /// Helps to compile, and returns once every pipeline is done, with the first failure if there was one.
    pub fn wait(&self) -> Result<()> {
        let work = &self.work;
        work.compile();
        let outcome = work.advanced.wait_while(lock(&work.outcome), |(done, _)| *done < work.shaders.len());
        outcome.unwrap_or_else(PoisonError::into_inner).1.clone().map_or(Ok(()), Err)
    }

    /// Waits as [`wait`](Self::wait) does, and returns the pipeline cache for the host to keep.
    pub fn cache(&self) -> Result<Vec<u8>> {
        self.wait()?;
        // SAFETY: the cache is alive, and Vulkan synchronises it.
        let data = unsafe { self.work.device.raw().get_pipeline_cache_data(self.work.cache) };
        let data = data.named("the pipeline cache")?;
        Ok([&SIGNATURE[..], &crc32fast::hash(&data).to_le_bytes(), &data].concat())
    }
}

fn drivers_data(cache: &[u8]) -> Option<&[u8]> {
    let (checksum, data) = cache.strip_prefix(SIGNATURE)?.split_first_chunk()?;
    (u32::from_le_bytes(*checksum) == crc32fast::hash(data)).then_some(data)
}

impl Work {
    /// Takes shaders until none is left.
    fn compile(&self) {
        while let Some(shader) = self.shaders.get(self.next.fetch_add(1, Relaxed)) {
            let failure = self.device.compute_pipeline(shader, self.cache).err();
            let (done, first_failure) = &mut *lock(&self.outcome);
            (*done, *first_failure) = (*done + 1, first_failure.take().or(failure));
            self.advanced.notify_all();
        }
    }
}

impl Drop for WarmUp {
    fn drop(&mut self) {
        self.work.next.store(self.work.shaders.len(), Relaxed);
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        if self.cache != self.device.0.pipeline_cache {
            // SAFETY: no thread is left to use it.
            unsafe { self.device.raw().destroy_pipeline_cache(self.cache, None) }
        }
    }
}

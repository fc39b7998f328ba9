//! Worker threads that bake signed distance fields, nearest first, or prepare jobs for the GPU to bake.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use pluvia_assets::{Field, FieldCache, Mesh};

use super::FieldKey;
use super::gpu_baker::Job;
use crate::frame::{Error, Result};

/// Workers start no more bakes once this many jobs are waiting for the GPU.
const MOST_JOBS: usize = 8;

pub struct BakeQueue {
    pool: Option<rayon::ThreadPool>,
    shared: Arc<Shared>,
}

struct Shared {
    cache: Option<FieldCache>,
    state: Mutex<State>,
    worker_left: Condvar,
}

#[derive(Default)]
struct State {
    /// The bakes that have not started, with the most urgent last.
    orders: Vec<FieldKey>,
    /// The fields that are being baked, or are done and not yet collected.
    taken: HashSet<FieldKey>,
    /// The size of the GPU's largest buffer, if it is to bake.
    gpu_bytes: Option<usize>,
    jobs: VecDeque<(FieldKey, Job)>,
    /// The fields that the GPU is baking.
    on_gpu: Vec<FieldKey>,
    done: Vec<(FieldKey, Arc<Field>)>,
    /// Fields that the GPU has baked, and that are yet to be written to the cache.
    unsaved: Vec<(FieldKey, Arc<Field>)>,
    /// Meshes that no source uses any more, for a worker to free.
    meshes_to_free: Vec<Arc<Mesh>>,
    workers: usize,
}

impl BakeQueue {
    pub fn new(cache: Option<FieldCache>, threads: Option<usize>) -> Result<Self> {
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1).max(1);
        let threads = threads.unwrap_or(spare_cores);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("pluvia bake {index}"));
        let pool =
            (threads > 0).then(|| pool.build()).transpose().map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self { pool, shared: Arc::new(Shared { cache, state: Mutex::default(), worker_left: Condvar::new() }) })
    }

    /// Replaces all orders that have not been started with these, most urgent first.
    pub fn order(&self, keys: impl DoubleEndedIterator<Item = FieldKey>) {
        let mut state = self.shared.lock();
        let State { orders, taken, .. } = &mut *state;
        orders.clear();
        orders.extend(keys.rev().filter(|key| !taken.contains(key)));
        self.spawn_workers(state);
    }

    /// Sends later bakes to a GPU whose buffers hold `bytes`. With `None`, the threads take over its unfinished jobs.
    pub fn use_gpu(&self, bytes: Option<usize>) {
        let mut state = self.shared.lock();
        state.gpu_bytes = bytes;
        if bytes.is_none() {
            let State { orders, taken, jobs, on_gpu, .. } = &mut *state;
            orders.extend(
                jobs.drain(..).map(|(key, _)| key).chain(on_gpu.drain(..)).inspect(|key| _ = taken.remove(key)),
            );
        }
        self.spawn_workers(state);
    }

    /// Takes the next job for the GPU to bake.
    pub fn take_gpu_job(&self) -> Option<(FieldKey, Job)> {
        let mut state = self.shared.lock();
        state.jobs.pop_front().inspect(|(key, _)| state.on_gpu.push(key.clone()))
    }

    /// Accepts a field that the GPU has baked.
    pub fn deliver(&self, key: FieldKey, field: Arc<Field>) {
        let mut state = self.shared.lock();
        state.on_gpu.retain(|other| *other != key);
        state.unsaved.extend(self.shared.cache.is_some().then(|| (key.clone(), field.clone())));
        state.done.push((key, field));
        self.spawn_workers(state);
    }

    /// Frees meshes on a worker, since freeing many at once would be a hitch.
    pub fn dispose(&self, meshes: &mut Vec<Arc<Mesh>>) {
        if self.pool.is_some() && !meshes.is_empty() {
            let mut state = self.shared.lock();
            state.meshes_to_free.append(meshes);
            self.spawn_workers(state);
        }
        meshes.clear();
    }

    /// Takes the finished fields. With `wait`, it first blocks until the workers are idle.
    pub fn collect(&self, wait: bool) -> Vec<(FieldKey, Arc<Field>)> {
        let state = self.shared.worker_left.wait_while(self.shared.lock(), |state| wait && state.workers > 0);
        let State { taken, done, .. } = &mut *state.unwrap_or_else(PoisonError::into_inner);
        done.iter().for_each(|(key, _)| _ = taken.remove(key));
        std::mem::take(done)
    }

    fn spawn_workers(&self, mut state: MutexGuard<'_, State>) {
        let Some(pool) = &self.pool else { return };
        let orders = if state.jobs.len() < MOST_JOBS { state.orders.len() } else { 0 };
        let tasks = orders + state.unsaved.len() + state.meshes_to_free.len().min(1);
        while state.workers < pool.current_num_threads().min(tasks) {
            state.workers += 1;
            let shared = self.shared.clone();
            pool.spawn(move || shared.work());
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut state = self.lock();
        loop {
            if let Some(mesh) = state.meshes_to_free.pop() {
                drop(state);
                drop(mesh);
            } else if let Some((key, field)) = state.unsaved.pop() {
                drop(state);
                self.save(&key, &field);
            } else if let Some(key) = (state.jobs.len() < MOST_JOBS).then(|| state.orders.pop()).flatten() {
                state.taken.insert(key.clone());
                let gpu_bytes = state.gpu_bytes;
                drop(state);
                self.fill(key, gpu_bytes);
            } else {
                break;
            }
            state = self.lock();
        }
        state.workers -= 1;
        self.worker_left.notify_all();
    }

    fn fill(&self, key: FieldKey, gpu_bytes: Option<usize>) {
        let Some(layout) = key.set.layout() else { return };
        let cached = self.cache.as_ref().and_then(|cache| cache.load(layout, key.cell));
        let job = gpu_bytes.filter(|_| cached.is_none()).map(|bytes| (Job::new(layout, key.cell), bytes));
        if let Some((job, _)) = job.filter(|(job, bytes)| job.fits(*bytes)) {
            let mut state = self.lock();
            if state.gpu_bytes.is_some() {
                return state.jobs.push_back((key, job));
            }
        }
        let field = cached.unwrap_or_else(|| {
            let field = layout.bake(key.cell);
            self.save(&key, &field);
            field
        });
        self.lock().done.push((key, Arc::new(field)));
    }

    fn save(&self, key: &FieldKey, field: &Field) {
        if let Some((cache, layout)) = self.cache.as_ref().zip(key.set.layout()) {
            cache.offer(layout, key.cell, field);
        }
    }
}

impl Drop for BakeQueue {
    /// Lets the bakes under way finish, so that no thread outlives the world.
    fn drop(&mut self) {
        self.order(std::iter::empty());
        self.collect(true);
    }
}

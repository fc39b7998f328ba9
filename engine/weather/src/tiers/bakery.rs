//! Worker threads that bake fields, nearest first.

use std::collections::HashSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use pluvia_assets::{Field, FieldCache};

use super::FieldKey;
use crate::{Error, Result};

pub struct Bakery {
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
    /// The most urgent is last.
    orders: Vec<FieldKey>,
    /// Being baked, or done and not yet collected.
    taken: HashSet<FieldKey>,
    done: Vec<(FieldKey, Arc<Field>)>,
    workers: usize,
}

impl Bakery {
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
        let Some(pool) = &self.pool else { return };
        let mut state = self.shared.lock();
        state.orders = keys.rev().filter(|key| !state.taken.contains(key)).collect();
        while state.workers < pool.current_num_threads().min(state.orders.len()) {
            state.workers += 1;
            let shared = self.shared.clone();
            pool.spawn(move || shared.work());
        }
    }

    /// Takes the fields that are done; with `wait`, once all are.
    pub fn collect(&self, wait: bool) -> Vec<(FieldKey, Arc<Field>)> {
        let state = self.shared.worker_left.wait_while(self.shared.lock(), |state| wait && state.workers > 0);
        let State { taken, done, .. } = &mut *state.unwrap_or_else(PoisonError::into_inner);
        done.iter().for_each(|(key, _)| _ = taken.remove(key));
        std::mem::take(done)
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut state = self.lock();
        while let Some(key) = state.orders.pop() {
            state.taken.insert(key.clone());
            drop(state);
            let field = key.set.layout().map(|layout| match &self.cache {
                Some(cache) => cache.fetch(layout, key.cell),
                None => layout.bake(key.cell),
            });
            state = self.lock();
            state.done.extend(field.map(|field| (key, Arc::new(field))));
        }
        state.workers -= 1;
        self.worker_left.notify_all();
    }
}

impl Drop for Bakery {
    /// Lets the bakes under way finish, so that no thread outlives the world.
    fn drop(&mut self) {
        self.order(std::iter::empty());
        self.collect(true);
    }
}

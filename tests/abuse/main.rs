//! Seeded random abuse of one world, through which no drop may leak, no number may be NaN and no memory may be lost.
//!
//! | Variable | Default | Meaning |
//! |---|---|---|
//! | `PLUVIA_ABUSE_FRAMES` | 160 | How many frames to run, at least |
//! | `PLUVIA_ABUSE_SEED` | 1 | Chooses the upsets: the random actions in `upsets.rs` |
//! | `PLUVIA_VALIDATION` | `sync` | `off`, `sync` or `gpu`, which is GPU-assisted |
//!
//! The run is cut into rounds, each of which ends at rest in one and the same state. Buffers keep the largest size that
//! they have had, so the second half of the run plays the rounds of the first again, in other places and other gusts.
//! It needs no more room than they did, so whatever it adds has leaked.

mod screen;
mod settings;
#[path = "../gpu/shapes.rs"]
#[expect(dead_code, reason = "the GPU tests use the rest")]
mod shapes;
mod shelter;
mod stage;
mod upsets;

use std::time::Instant;

use fastrand::Rng;
use peak_alloc::PeakAlloc;
use pluvia_gpu::{Device, DeviceOptions, Instance, InstanceOptions};

use stage::{Counts, Stage};
use upsets::UPSETS;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const LONGEST_ROUND: u64 = 2000;
/// Allowed growth: the number of staging and readback buffers depends on how far the GPU lags.
const SLACK: Memory = Memory { gpu: 4 << 20, heap: 512 << 10 };

/// In bytes.
#[derive(Clone, Copy, Debug)]
struct Memory {
    gpu: u64,
    heap: u64,
}

impl Memory {
    fn of(device: &Device) -> Self {
        Self { gpu: device.memory_use().iter().map(|used| used.bytes).sum(), heap: HEAP.current_usage() as u64 }
    }
}

fn variable(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is no whole number")))
}

fn instance() -> Instance {
    let mut options = InstanceOptions::default();
    (options.validation, options.gpu_assisted) = match std::env::var("PLUVIA_VALIDATION").as_deref() {
        Ok("off") => (false, false),
        Ok("sync") | Err(_) => (true, false),
        Ok("gpu") => (true, true),
        Ok(other) => panic!("PLUVIA_VALIDATION is {other}, and not off, sync or gpu"),
    };
    Instance::new(&options).unwrap()
}

/// A round first applies every upset once, in a random order, so that a short run has them all. Each also recurs at its own rate.
fn play_round(stage: &mut Stage, seed: u64, frames: u64) {
    stage.begin(seed);
    let mut opening: Vec<_> = UPSETS.iter().collect();
    stage.random.shuffle(&mut opening);
    stage.drawing = UPSETS.len() as u32;
    for _ in 0..frames {
        opening.pop().into_iter().for_each(|upset| stage.apply(upset));
        for upset in UPSETS {
            if stage.random.u32(..upset.frames_between) == 0 {
                stage.apply(upset);
            }
        }
        stage.frame();
    }
    stage.rest();
}

#[test]
fn random_abuse_leaves_no_leak_no_nan_and_flat_memory() {
    let (frames, seed) = (variable("PLUVIA_ABUSE_FRAMES", 160), variable("PLUVIA_ABUSE_SEED", 1));
    let instance = instance();
    let device = Device::new(&instance, &DeviceOptions::default()).unwrap();
    let rounds = frames.div_ceil(2 * LONGEST_ROUND).max(1);
    let mut at_rest = Vec::with_capacity(2 * rounds as usize);
    // The first world of a process makes the built-in textures, which all later ones share.
    Stage::new(&device, seed).rest();
    let before = Memory::of(&device);

    let (mut stage, start) = (Stage::new(&device, seed), Instant::now());
    for _ in 0..2 {
        let mut seeds = Rng::with_seed(seed);
        for _ in 0..rounds {
            play_round(&mut stage, seeds.u64(..), frames.div_ceil(2 * rounds).max(UPSETS.len() as u64));
            let (memory, frames) = (Memory::of(&device), stage.counts.frames);
            println!("frame {frames}, after {:.1?}: {memory:?}", start.elapsed());
            at_rest.push(memory);
            assert_eq!(instance.take_validation_messages(), [""; 0]);
        }
    }
    let Counts { frames, upsets, pictures, impacts, repelled, path_points } = stage.counts;
    drop(stage);

    let [first, half, last] = [0, rounds - 1, 2 * rounds - 1].map(|round| at_rest[round as usize]);
    let after = Memory::of(&device);
    let mib = |of: fn(Memory) -> u64| [first, half, last, after].map(|memory| of(memory) as f64 / f64::from(1 << 20));
    println!(
        "{}, seed {seed}: {frames} frames, {upsets} upsets, {pictures} pictures, {impacts} impacts ({repelled} on \
         shelters) and {path_points} path points, with no leak and no NaN; MiB after the first round, half way, at the \
         end and after teardown: GPU {:.2?}, heap {:.2?}",
        device.capabilities().name,
        mib(|memory| memory.gpu),
        mib(|memory| memory.heap),
    );
    assert!(repelled > frames / 4 && path_points > frames && pictures > frames / 20, "too little was checked");
    assert!(last.gpu <= half.gpu + SLACK.gpu && last.heap <= half.heap + SLACK.heap, "memory grew: {at_rest:?}");
    assert!(after.gpu == 0 && after.heap <= before.heap + SLACK.heap, "{after:?} outlived the world");
    drop(device);
    assert_eq!(instance.take_validation_messages(), [""; 0]);
}

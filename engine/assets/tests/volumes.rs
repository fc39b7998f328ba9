//! `.pvol` files and their streaming. It is a program of its own, with one test, so that it can measure the heap.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use glam::{DAffine3, IVec3};
use pluvia_assets::Stream;
use pluvia_assets::volume::{Frame, Header, Quality, Role, VolumeFile, Voxels, Writer};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// One row of bricks stays still, one creeps, and one changes wholly and moves.
fn voxels(frame: i32, bricks: i32) -> Voxels {
    let (mut voxels, mut random) = (Voxels::default(), fastrand::Rng::with_seed(frame as u64));
    for index in 0..512 * bricks {
        let at = IVec3::new(index / 64, index % 8, index / 8 % 8);
        voxels.set(at, (index % 7 - 2) as f32 / 4.0);
        voxels.set(at + IVec3::Y * 8, 0.5 + 0.001 * frame as f32);
        voxels.set(at + IVec3::new(8 * (frame % 3), -8, 0), random.f32());
    }
    voxels
}

fn encoded(frames: impl IntoIterator<Item = Voxels>, quality: Quality) -> Vec<u8> {
    let (header, mut bytes) = (Header::new(24.0).with_grid(Role::Density, "density", DAffine3::IDENTITY), vec![]);
    let mut writer = Writer::new(&mut bytes, header, quality).unwrap();
    for density in frames {
        writer.write(vec![[density, Voxels::default(), Voxels::default()].into()]).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn written(frames: i32, bricks: i32, quality: Quality) -> Vec<u8> {
    encoded((0..frames).map(|frame| voxels(frame, bricks)), quality)
}

fn open(bytes: Vec<u8>) -> pluvia_assets::Result<VolumeFile> {
    VolumeFile::from_reader("test.pvol", Cursor::new(bytes))
}

fn every_quality_keeps_its_tolerance_and_a_seek_equals_playing() {
    for (quality, tolerance) in Quality::ALL.into_iter().zip([0.02, 0.004, 0.0]) {
        let file = open(written(65, 1, quality)).unwrap();
        let played: Vec<Frame> = file.each_frame().map(Result::unwrap).collect();
        for (index, frame) in (0..).zip(&played) {
            let source = voxels(index, 1);
            assert_eq!(*frame, file.frame(index as u32).unwrap());
            for (at, value) in frame.voxels(Role::Density) {
                assert!((value - source.get(at)).abs() <= tolerance + 1.5 / 508.0);
                assert!(source.get(at) != 0.0, "zero is exact");
            }
        }
        let [before, after] = [1, 2].map(|index| &played[index].bricks(Role::Density)[1].1);
        assert!(Arc::ptr_eq(before, after), "what is still is shared");
    }
}

fn the_budget_holds_on_a_sequence_ten_times_its_size() {
    const BUDGET: usize = 2 << 20;
    let file = open(written(200, 70, Quality::Standard)).unwrap();
    assert!(file.brick_counts().sum::<u32>() as usize * 512 > 10 * BUDGET);
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let (mut stream, mut shown) = (Stream::new(file.clone(), true).unwrap(), None);
    for (index, way) in (0..200).map(|index| (index, 1)).chain((0..200).rev().map(|index| (index, 199))) {
        stream.want((0..32).map(|ahead| (index + way * ahead) % 200), BUDGET);
        stream.wait(index);
        shown = Some(stream.get(index).unwrap().unwrap());
        assert!(stream.held().1 <= BUDGET);
    }
    assert!(HEAP.peak_usage() - before <= BUDGET, "{} bytes", HEAP.peak_usage() - before);
    assert_eq!(*shown.unwrap(), file.frame(0).unwrap());
}

/// A disk that blocks while its mutex is held, and fails while the flag in that is true.
struct Disk(Cursor<Vec<u8>>, Arc<Mutex<bool>>);

impl Read for Disk {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if *self.1.lock().unwrap() { Err(io::ErrorKind::TimedOut.into()) } else { self.0.read(bytes) }
    }
}

impl Seek for Disk {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

fn a_stuck_disk_blocks_nobody() {
    let gate = Arc::new(Mutex::new(false));
    let file = VolumeFile::from_reader("slow", Disk(Cursor::new(written(4, 1, Quality::Draft)), gate.clone())).unwrap();
    let (mut stream, other) = (Stream::new(file.clone(), true).unwrap(), Stream::new(file, true).unwrap());
    let shut = gate.lock();
    [&stream, &other].into_iter().for_each(|stream| stream.want([2, 3], 0));
    assert!(stream.get(2).is_none() && stream.held().0 == 0);
    drop((other, shut));
    stream.wait(3);
    assert!(stream.get(3).unwrap().is_ok());
}

fn a_read_that_failed_is_tried_again() {
    for threaded in [false, true] {
        let fails = Arc::new(Mutex::new(false));
        let disk = Disk(Cursor::new(written(4, 1, Quality::Draft)), fails.clone());
        let file = VolumeFile::from_reader("share", disk).unwrap();
        let mut stream = Stream::new(file.clone(), threaded).unwrap();
        *fails.lock().unwrap() = true;
        stream.want([2], 0);
        stream.wait(2);
        *fails.lock().unwrap() = false;
        assert_eq!(stream.get(2).unwrap().unwrap_err().to_string(), "cannot read share: timed out");
        stream.wait(2);
        assert_eq!(*stream.get(2).unwrap().unwrap(), file.frame(2).unwrap());
    }
}

/// The second frame's faint voxel is within the draft quality's tolerance, so a draft does not store it.
fn bounds_are_those_of_the_voxels_that_are_stored() {
    for (quality, last) in Quality::ALL.into_iter().zip([1, 4, 4]) {
        let mut voxels = Voxels::default();
        let frames = [(1, 1.0), (4, 0.01)].map(|(at, value)| {
            voxels.set(IVec3::splat(at), value);
            voxels.clone()
        });
        let bounds = open(encoded(frames, quality)).unwrap().header().grid(Role::Density).unwrap().voxels;
        assert_eq!(bounds, Some([IVec3::ONE, IVec3::splat(last)]));
    }
}

/// The directory's checksum is recomputed, so that the damage gets past it.
fn damage_is_found_and_never_panics() {
    let (bytes, mut random) = (written(12, 1, Quality::Cinematic), fastrand::Rng::with_seed(3));
    let end = bytes.len() - 8;
    let start = end - u32::from_le_bytes(bytes[end..end + 4].try_into().unwrap()) as usize;
    for round in 0..3000 {
        let (mut hurt, at) =
            (bytes.clone(), if round % 2 == 0 { random.usize(..start) } else { random.usize(start..end) });
        hurt[at] ^= random.u8(1..);
        let checksum = crc32fast::hash(&hurt[start..end]);
        hurt[end + 4..].copy_from_slice(&checksum.to_le_bytes());
        let read = open(hurt).and_then(|file| file.each_frame().try_for_each(|frame| frame.map(drop)));
        assert!(read.map_or_else(|error| error.to_string().contains("test.pvol"), |()| at >= start), "byte {at}");
        assert!(open(bytes[..at].into()).is_err());
    }
}

fn placement_changes_with_no_voxel_touched() {
    let (file, folder) = (open(written(3, 1, Quality::Standard)).unwrap(), tempfile::tempdir().unwrap());
    let (mut header, path) = (file.header().clone(), folder.path().join("moved.pvol"));
    (header.scale, header.frame_rate) = (0.01, 60.0);
    file.save_with(&path, &header).unwrap();
    let moved = VolumeFile::open(&path).unwrap();
    assert!(*moved.header() == header && moved.frame(2).unwrap() == file.frame(2).unwrap());
    header.frame_rate = 0.0;
    assert!(moved.save_with(&path, &header).is_err() && VolumeFile::open(&path).is_ok());
}

#[test]
fn volumes_are_stored_and_streamed() {
    the_budget_holds_on_a_sequence_ten_times_its_size();
    every_quality_keeps_its_tolerance_and_a_seek_equals_playing();
    a_stuck_disk_blocks_nobody();
    a_read_that_failed_is_tried_again();
    bounds_are_those_of_the_voxels_that_are_stored();
    damage_is_found_and_never_panics();
    placement_changes_with_no_voxel_touched();
}

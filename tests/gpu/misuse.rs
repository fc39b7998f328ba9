//! Safe calls to the back end that Vulkan would not survive are errors, and leave the validation layer nothing to say.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pluvia_gpu::vk::{self, Format};
use pluvia_gpu::{
    Buffer, Commands, Device, Error, Image, ImageDesc, QueueRole, Readback, Region, Sampling, SparseBinder,
    SparseBinds, SparseImage, Stream,
};

use crate::{Lacks, devices};

crate::tests![
    images_that_vulkan_forbids_are_refused,
    transfers_that_do_not_fit_are_refused,
    what_is_another_devices_is_refused,
    a_recording_that_fails_or_panics_leaves_no_trace,
    a_filtered_image_starts_as_zeros,
    sparse_memory_is_freed_only_once_it_is_known_to_be_unbound,
];

fn flat(format: Format) -> ImageDesc {
    ImageDesc::flat("test/image", format, [8, 8])
}

fn stream(device: &Device) -> Stream {
    Stream::new(device, QueueRole::Main, "test").unwrap()
}

/// Records some passes, and waits for them.
fn run(stream: &mut Stream, passes: impl FnOnce(&mut Commands<'_>)) -> Result<(), Error> {
    stream.submit([], |commands| {
        passes(commands);
        Ok::<_, Error>(())
    })?;
    stream.finish()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().expect(words).to_string();
    assert!(message.contains(words), "{message}");
}

fn texels(stream: &mut Stream, image: &Image) -> Vec<f32> {
    let mut readback = Readback::new("test/texels");
    run(stream, |commands| readback.request_image(commands, image, Region::whole(image), ())).unwrap();
    readback.take().unwrap()
}

fn images_that_vulkan_forbids_are_refused(device: &Device) {
    type Change = fn(&mut ImageDesc);
    let changes: [(Change, &str); 11] = [
        (|desc| desc.levels = 0, "mip level"),
        (|desc| desc.levels = 5, "mip level"),
        (|desc| desc.size[2] = 2, "not flat"),
        (|desc| desc.size[0] = u32::MAX, "texels a side"),
        (|desc| desc.view = vk::ImageViewType::CUBE, "not flat"),
        (|desc| desc.format = Format::UNDEFINED, "format"),
        (|desc| desc.format = Format::G8_B8R8_2PLANE_420_UNORM, "format"),
        (|desc| desc.format = Format::D32_SFLOAT_S8_UINT, "format"),
        (|desc| desc.samples = vk::SampleCountFlags::TYPE_4, "samples"),
        (|desc| desc.usage = vk::ImageUsageFlags::TRANSIENT_ATTACHMENT, "usage"),
        (|desc| desc.usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT, "usage"),
    ];
    for (change, words) in changes {
        let mut desc = flat(Format::R32_SFLOAT);
        change(&mut desc);
        assert_refused(Image::new(device, desc), words);
    }
    Image::new(device, flat(Format::R32_SFLOAT).levels(4)).unwrap();
}

fn transfers_that_do_not_fit_are_refused(device: &Device) {
    let (mut stream, buffer) = (stream(device), Buffer::<u32>::new(device, "test/buffer", 4).unwrap());
    let [floats, wider, depth, volume] = [
        flat(Format::R32_SFLOAT),
        flat(Format::R32G32B32A32_SFLOAT),
        flat(Format::D32_SFLOAT).usage(vk::ImageUsageFlags::empty()),
        ImageDesc::volume("test/volume", Format::R32_SFLOAT, [8; 3]),
    ]
    .map(|desc| Image::new(device, desc).unwrap());
    let (corner, readback) = (Region::new([0; 3], [4, 4, 1]), || Readback::<f32>::new("test/texels"));
    type Misuse<'a> = &'a dyn Fn(&mut Commands<'_>);
    let misuses: [(Misuse<'_>, &str); 9] = [
        (&|commands| commands.write(&buffer, usize::MAX, &[1, 2]), "does not fit"),
        (&|commands| readback().request_image(commands, &floats, Region { level: 40, ..corner }, ()), "does not fit"),
        (&|commands| commands.write_image(&floats, corner, &[0.0f32; 15]), "does not fit"),
        (&|commands| commands.clear_image(&depth, [0.0; 4]), "no colour"),
        (&|commands| commands.copy_image(&wider, &floats, [(corner, [0; 3])]), "differs in format"),
        (&|commands| commands.copy_image(&floats, &volume, [(corner, [0; 3])]), "differs in format or kind"),
        (&|commands| commands.copy_image(&floats, &floats, [(corner, [3, 3, 0])]), "copied over"),
        (&|commands| commands.copy_image(&floats, &floats, [(corner, [u32::MAX, 0, 0])]), "does not fit"),
        (&|commands| commands.copy(&buffer, &buffer, 5), "does not fit"),
    ];
    misuses.into_iter().for_each(|(misuse, words)| assert_refused(run(&mut stream, misuse), words));

    *device.queue(QueueRole::Main).lock() = vk::Queue::null();
    let copied = run(&mut stream, |commands| {
        commands.write_image(&floats, corner, &[7.0f32; 16]);
        commands.copy_image(&floats, &floats, [(corner, [4, 4, 0])]);
    });
    assert!(copied.is_ok() && texels(&mut stream, &floats)[63] == 7.0);
}

fn what_is_another_devices_is_refused(device: &Device) {
    let other = Device::new(device.instance(), &devices::options()).unwrap();
    let (image, buffer) =
        (Image::new(&other, flat(Format::R32_SFLOAT)).unwrap(), Buffer::<u32>::new(&other, "test/buffer", 4).unwrap());
    let mut own = stream(device);
    for refused in [
        run(&mut own, |commands| commands.clear_image(&image, [0.0; 4])),
        run(&mut own, |commands| commands.raw("test", &[&image], |_| {})),
        run(&mut own, |commands| commands.fill(&buffer, 0)),
        run(&mut own, |commands| Readback::new("test/words").request(commands, &buffer, 4, ())),
        own.submit([&stream(&other).latest()], |commands| commands.status()),
    ] {
        assert_refused(refused, "belongs to another device");
    }
}

fn a_recording_that_fails_or_panics_leaves_no_trace(device: &Device) {
    let (mut outer, mut inner, mut readback) = (stream(device), stream(device), Readback::<f32>::new("test/texels"));
    for panics in [false, true] {
        let image = Image::new(device, flat(Format::R32_SFLOAT)).unwrap();
        let passes = |commands: &mut Commands<'_>| {
            commands.clear_image(&image, [1.0; 4]);
            readback.request_image(commands, &image, Region::whole(&image), ());
            assert_refused(run(&mut inner, |commands| commands.clear_image(&image, [0.0; 4])), "two recordings");
            if panics { resume_unwind(Box::new(())) } else { Err::<(), _>(Error::OutOfMemory("the test")) }
        };
        match catch_unwind(AssertUnwindSafe(|| outer.submit([], passes))) {
            Ok(result) => assert_refused(result, "the test"),
            Err(payload) => assert!(payload.is::<()>()),
        }
        run(&mut outer, |commands| commands.clear_image(&image, [2.0; 4])).unwrap();
        assert_eq!((readback.take(), texels(&mut outer, &image)), (None, vec![2.0; 64]));
    }
}

/// This allocator fills new memory with NaNs.
fn a_filtered_image_starts_as_zeros(_: &Device) {
    let (device, _) = devices::open_counting().unwrap();
    let desc = ImageDesc::volume("test/atlas", Format::R32_SFLOAT, [4; 3]).sampling(Sampling::Linear);
    let (image, mut stream) = (Image::new(&device, desc).unwrap(), stream(&device));
    run(&mut stream, |commands| commands.write_image(&image, Region::new([0; 3], [1; 3]), &[5.0f32])).unwrap();
    assert_eq!(texels(&mut stream, &image), [&[5.0][..], &[0.0; 63]].concat());
    assert_eq!(device.instance().take_validation_messages(), [""; 0]);
}

fn sparse_memory_is_freed_only_once_it_is_known_to_be_unbound(device: &Device) -> Result<(), Lacks> {
    let image = SparseImage::new(device, ImageDesc::flat("paged/image", Format::R32_UINT, [512; 2]), 128).unwrap();
    let (image, mut binder) = image.zip(SparseBinder::new(device).unwrap()).ok_or(Lacks("sparse residency"))?;
    let pages = || device.memory_use().iter().map(|used| used.bytes / (4 * 128 * 128)).sum::<u64>();
    let mut run = |binds: SparseBinds| binder.submit(1, binds).and_then(|()| binder.finish()).unwrap();
    let batch = |page: u32, binds_it: bool| {
        let mut binds = SparseBinds::default();
        if binds_it {
            image.bind([page, 0], &mut binds).unwrap()
        } else {
            image.unbind([page, 0], &mut binds)
        }
        binds
    };
    run(batch(0, true));
    assert_eq!(pages(), 1);
    run(batch(0, false));
    assert_eq!(pages(), 0);

    run(batch(0, true));
    drop(batch(0, false));
    assert_eq!(pages(), 1, "the page is still bound");
    run(batch(1, true));
    assert_eq!(pages(), 1, "its memory is used again");

    [batch(2, true), batch(2, false)].into_iter().rev().for_each(&mut run);
    assert_eq!(pages(), 2, "the bind ran last");
    Ok(())
}

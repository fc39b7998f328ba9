//! Times a whole frame on the GPU, between two timestamps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{PendingCommandBuffers, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue};
use wgpu::BufferUsages;

/// The nanoseconds of the latest frame that has run.
#[derive(Resource, Clone, Default)]
pub struct FrameTimer(Arc<AtomicU64>);

impl FrameTimer {
    pub fn milliseconds(&self) -> f64 {
        self.0.load(Ordering::Relaxed) as f64 / 1e6
    }
}

impl Plugin for FrameTimer {
    fn build(&self, app: &mut App) {
        let system = time_frame.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        app.insert_resource(self.clone());
        app.sub_app_mut(RenderApp).insert_resource(self.clone()).add_systems(RenderGraph, system);
    }
}

/// All of the frame's commands are waiting to be submitted, so this puts one timestamp before them and one after.
fn time_frame(
    timer: Res<FrameTimer>,
    mut pending: ResMut<PendingCommandBuffers>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let (device, label) = (device.wgpu_device(), None);
    let stamps = device.create_query_set(&wgpu::QuerySetDescriptor { label, ty: wgpu::QueryType::Timestamp, count: 2 });
    let [first, mut last] = [0, 1].map(|index| {
        let mut encoder = device.create_command_encoder(&default());
        encoder.write_timestamp(&stamps, index);
        encoder
    });
    let [resolved, readback] =
        [BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC, BufferUsages::COPY_DST | BufferUsages::MAP_READ].map(
            |usage| device.create_buffer(&wgpu::BufferDescriptor { label, size: 16, usage, mapped_at_creation: false }),
        );
    last.resolve_query_set(&stamps, 0..2, &resolved, 0);
    last.copy_buffer_to_buffer(&resolved, 0, &readback, 0, None);
    let (nanoseconds, period, mapped) = (timer.0.clone(), f64::from(queue.get_timestamp_period()), readback.clone());
    last.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., move |_| {
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&mapped.get_mapped_range(..));
        nanoseconds.store((end.wrapping_sub(start) as f64 * period) as u64, Ordering::Relaxed);
    });
    let frame = pending.take();
    pending.push([first.finish()].into_iter().chain(frame).chain([last.finish()]));
}

//! Where drops land, for the CPU and for the host's shaders.

use pluvia::glam::DMat4;
use pluvia::{DropKind, SourceId, Taps};

use crate::boundary::{PluviaResult, invalid};
use crate::pointers::{extensible, take_list, write};
use crate::sources::PluviaSource;
use crate::submitter::Submitter;
use crate::vulkan::VkBuffer;
use crate::world::{PluviaView, PluviaWorld, with_queues, with_world};

/// What a drop is made of. Later releases may add kinds.
pub type PluviaDropKind = u32;
/// A raindrop or a drip.
pub const PLUVIA_DROP_RAIN: PluviaDropKind = 0;
/// A snowflake.
pub const PLUVIA_DROP_SNOW: PluviaDropKind = 1;
/// A hailstone. It has one impact, its first.
pub const PLUVIA_DROP_HAIL: PluviaDropKind = 2;

/// A drop that has hit a surface.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaImpact {
    pub struct_size: u32,
    pub diameter: f32,
    pub position: [f64; 3],
    /// The surface's normal, on the side that the drop came from.
    pub normal: [f32; 3],
    /// The drop's velocity.
    pub velocity: [f32; 3],
    /// Simulated seconds since the world began.
    pub time: f64,
    /// The source that was hit, or zero if only the depth buffer, a height mask or a distance field found the hit.
    pub source: PluviaSource,
    pub water: bool,
    pub _padding: [u8; 7],
    pub kind: PluviaDropKind,
}

/// GPU buffers with the impacts of a view's latest step, for commands recorded where `pluvia_draw` could be.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaImpactBuffers {
    pub struct_size: u32,
    /// The byte offset in `work` of a `VkDispatchIndirectCommand` with one thread for each impact, in workgroups of
    /// 128. The number of impacts follows it.
    pub work_offset: u32,
    pub work: VkBuffer,
    /// 64 bytes each: `vec3 position; float diameter; vec3 normal; float age; vec3 velocity; uint drop; uvec2 source;
    /// uint water; uint reserved`. `drop >> 29` is `PLUVIA_DROP_SNOW` for a flake and `PLUVIA_DROP_HAIL` for a
    /// hailstone.
    pub impacts: VkBuffer,
    /// Transforms those positions, which are in metres with Y up, to the host's world.
    pub world_from_impacts: [f64; 16],
    /// XOR a non-zero `source` (low word first) with this to get its `PluviaSource`.
    pub source_mask: u64,
}

extensible!(PluviaImpact, PluviaImpactBuffers);

/// Starts or stops copying a view's impacts to the CPU. If they are not taken, the latest million are kept.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_impacts_enable(world: PluviaWorld, view: PluviaView, enabled: bool) -> PluviaResult {
    let mut taps = Taps::default();
    taps.impacts = enabled;
    with_world(world, |state| Ok(state.world.set_taps(state.tag.id(view), taps)?))
}

/// Takes the impacts that have arrived, oldest first. Any that do not fit are kept for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_impacts_take(
    world: PluviaWorld,
    view: PluviaView,
    impacts: *mut PluviaImpact,
    count: *mut usize,
) -> PluviaResult {
    with_queues(world, view, |report, tag| {
        take_list(impacts, count, &mut report.impacts, |impact| PluviaImpact {
            struct_size: 0,
            diameter: impact.diameter,
            position: impact.position.into(),
            normal: impact.normal.into(),
            velocity: impact.velocity.into(),
            time: impact.time,
            source: impact.source.map_or(0, |id| tag.handle(id)),
            water: impact.water,
            _padding: [0; 7],
            kind: match impact.kind {
                DropKind::Snow => PLUVIA_DROP_SNOW,
                DropKind::Hail => PLUVIA_DROP_HAIL,
                _ => PLUVIA_DROP_RAIN,
            },
        })
    })
}

/// Gets the latest step's impact buffers, which are valid for that frame. It needs a world with `host_submits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_impact_buffers(
    world: PluviaWorld,
    view: PluviaView,
    buffers: *mut PluviaImpactBuffers,
) -> PluviaResult {
    with_world(world, |state| {
        write(buffers, || {
            let latest = state.world.impact_buffers(state.tag.id(view))?;
            let latest = (latest.filter(|_| matches!(state.submitter, Submitter::Host(_))))
                .ok_or_else(|| invalid("impact buffers need a world with host_submits, and a step"))?;
            Ok(PluviaImpactBuffers {
                struct_size: 0,
                work_offset: 16 * (latest.work.capacity() as u32 - 1),
                work: latest.work.handle(),
                impacts: latest.impacts.handle(),
                source_mask: state.tag.mask::<SourceId>(),
                world_from_impacts: DMat4::from(latest.host_from_scene).to_cols_array(),
            })
        })
    })
}

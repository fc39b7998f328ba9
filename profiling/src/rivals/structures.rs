//! Acceleration structures: a BLAS for each distinct mesh, and a TLAS that follows the movers.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat4, Vec3};
use pluvia_assets::Mesh;
use pluvia_gpu::vk::{self, BufferUsageFlags as Usage, BuildAccelerationStructureFlagsKHR as Flags};
use pluvia_gpu::{Buffer, Commands};

use super::ray_device::{Addressed, RayDevice};
use super::stage::{Placed, Stage};

type Build<'a> = vk::AccelerationStructureBuildGeometryInfoKHR<'a>;
type Geometry = vk::AccelerationStructureGeometryKHR<'static>;
/// A `VkAccelerationStructureInstanceKHR`.
type Instance = [u32; 16];

const BUILD_INPUT: Usage = Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
/// Vulkan's alignments, in bytes, for a structure in its buffer and for the inputs of a build.
const STRUCTURE_ALIGNMENT: u64 = 256;
const INPUT_ALIGNMENT: u64 = 16;
/// The most that one `vkCmdUpdateBuffer` may write.
const UPDATE_BYTES: usize = 65536;

fn at(address: u64) -> vk::DeviceOrHostAddressConstKHR {
    vk::DeviceOrHostAddressConstKHR { device_address: address }
}

fn range(primitive_count: usize) -> vk::AccelerationStructureBuildRangeInfoKHR {
    vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(primitive_count as u32)
}

/// Gives each build, of so many primitives, a structure and scratch memory of its own, and runs them all.
fn build_all(rays: &RayDevice, builds: &mut [Build<'_>], counts: &[usize]) -> Result<()> {
    let scratch_alignment = rays.structure_limits.min_acceleration_structure_scratch_offset_alignment.into();
    let (mut places, mut stored, mut scratched) = (vec![], 0, 0);
    for (build, &count) in builds.iter().zip(counts) {
        let (mut sizes, on_device) = (Default::default(), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        // SAFETY: each build has one geometry.
        unsafe {
            rays.structures.get_acceleration_structure_build_sizes(on_device, build, &[count as u32], &mut sizes)
        };
        places.push((stored, sizes.acceleration_structure_size, scratched));
        stored += sizes.acceleration_structure_size.next_multiple_of(STRUCTURE_ALIGNMENT);
        scratched += sizes.build_scratch_size.max(sizes.update_scratch_size).next_multiple_of(scratch_alignment);
    }
    let storage = rays.allocate(stored, 1, Usage::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
    let scratch = rays.allocate(scratched, scratch_alignment, Usage::STORAGE_BUFFER)?;
    for (build, (offset, size, scratch_offset)) in builds.iter_mut().zip(places) {
        let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(storage.buffer).offset(offset).size(size);
        let functions = rays.structures.clone();
        // SAFETY: the range is aligned, lies in the buffer, and is no other structure's.
        build.dst_acceleration_structure = unsafe {
            let structure = functions.create_acceleration_structure(&info.ty(build.ty), None)?;
            rays.own(structure, move |_, structure| functions.destroy_acceleration_structure(structure, None))
        };
        build.scratch_data.device_address = scratch.address + scratch_offset;
    }
    let ranges: Vec<_> = counts.iter().map(|&count| range(count)).collect();
    let ranges: Vec<_> = ranges.iter().map(std::slice::from_ref).collect();
    rays.run(|commands| {
        // SAFETY: the inputs are uploaded, and each build has the memory that the driver asked for.
        commands.raw("rivals/build", &[], |buffer| unsafe {
            rays.structures.cmd_build_acceleration_structures(buffer, builds, &ranges);
        });
    })
}

/// The BLASes.
pub struct Meshes {
    /// Three corners for each triangle of each mesh.
    pub corners: Buffer<u8>,
    /// The index of each mesh's first triangle, and the address of its BLAS.
    built: HashMap<*const Mesh, (u32, u64)>,
}

impl Meshes {
    pub fn build(rays: &RayDevice, stage: &Stage) -> Result<Self> {
        let (mut meshes, mut firsts, mut triangles) = (vec![], HashMap::new(), Vec::<[Vec3; 3]>::new());
        for Placed { mesh, .. } in stage.still.iter().chain(&stage.movers).chain(&stage.merged) {
            if !mesh.triangles().is_empty() && !firsts.contains_key(&Arc::as_ptr(mesh)) {
                firsts.insert(Arc::as_ptr(mesh), triangles.len());
                meshes.push(Arc::as_ptr(mesh));
                triangles.extend(mesh.triangles());
            }
        }
        // An instance's custom index has 24 bits. Every device's limits on primitives are higher.
        ensure!((1..1 << 24).contains(&triangles.len()), "the ray tracer takes from 1 to 16 M triangles");
        let (vertices, corners) = rays.upload(bytemuck::cast_slice(&triangles), INPUT_ALIGNMENT, BUILD_INPUT)?;

        let starts: Vec<_> = meshes.iter().map(|mesh| firsts[mesh]).chain([triangles.len()]).collect();
        let counts: Vec<_> = starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let geometry = |(first, count): (&usize, &usize)| {
            let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(at(vertices.address + (first * size_of::<[Vec3; 3]>()) as u64))
                .vertex_stride(size_of::<Vec3>() as u64)
                .max_vertex(3 * *count as u32 - 1)
                .index_type(vk::IndexType::NONE_KHR);
            let geometry = Geometry::default().geometry_type(vk::GeometryTypeKHR::TRIANGLES);
            [geometry
                .geometry(vk::AccelerationStructureGeometryDataKHR { triangles })
                .flags(vk::GeometryFlagsKHR::OPAQUE)]
        };
        let geometries: Vec<_> = starts.iter().zip(&counts).map(geometry).collect();
        let build = Build::default().ty(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL).flags(Flags::PREFER_FAST_TRACE);
        let mut builds: Vec<_> = geometries.iter().map(|geometry| build.geometries(geometry)).collect();
        build_all(rays, &mut builds, &counts)?;

        let built = meshes.into_iter().zip(builds).map(|(mesh, build)| {
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default()
                .acceleration_structure(build.dst_acceleration_structure);
            // SAFETY: the structure is this device's, in a buffer that has an address.
            (mesh, (firsts[&mesh] as u32, unsafe { rays.structures.get_acceleration_structure_device_address(&info) }))
        });
        Ok(Self { corners, built: built.collect() })
    }

    /// A hidden source keeps its place, with a mask that no ray matches, so that an update stays valid.
    fn instance(&self, source: &Placed, frame: usize) -> Option<Instance> {
        let &(first_triangle, address) = self.built.get(&Arc::as_ptr(&source.mesh))?;
        let (pose, mask) = if source.is_shown(frame) { (source.pose(frame), 0xff) } else { (DAffine3::IDENTITY, 0) };
        let mut words = DMat4::from(pose).as_mat4().transpose().to_cols_array().map(f32::to_bits);
        words[12..].copy_from_slice(&[mask << 24 | first_triangle, 0, address as u32, (address >> 32) as u32]);
        Some(words)
    }
}

/// A TLAS. Its movers are its first instances.
pub struct TopLevel<'a> {
    rays: &'a RayDevice,
    meshes: &'a Meshes,
    movers: &'a [Placed],
    instances: Addressed,
    count: usize,
    geometry: [Geometry; 1],
    /// The build that each step repeats, less its geometry.
    build: Build<'static>,
}

impl<'a> TopLevel<'a> {
    /// With `refits`, each step updates the structure in place. Otherwise it builds it anew.
    pub fn new(
        rays: &'a RayDevice,
        meshes: &'a Meshes,
        still: &[Placed],
        movers: &'a [Placed],
        refits: bool,
    ) -> Result<Self> {
        let all: Vec<_> = movers.iter().chain(still).filter_map(|source| meshes.instance(source, 0)).collect();
        ensure!(all.len() as u64 <= rays.structure_limits.max_instance_count, "too many sources for a TLAS");
        let (instances, _) = rays.upload(bytemuck::cast_slice(&all), INPUT_ALIGNMENT, BUILD_INPUT)?;
        let data = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(at(instances.address));
        let geometry = [Geometry::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances: data })];
        let flags = Flags::PREFER_FAST_TRACE | if refits { Flags::ALLOW_UPDATE } else { Flags::empty() };
        let mut build = Build::default().ty(vk::AccelerationStructureTypeKHR::TOP_LEVEL).flags(flags);

        let mut first = [build.geometries(&geometry)];
        build_all(rays, &mut first, &[all.len()])?;
        build =
            build.dst_acceleration_structure(first[0].dst_acceleration_structure).scratch_data(first[0].scratch_data);
        if refits {
            build.mode = vk::BuildAccelerationStructureModeKHR::UPDATE;
            build.src_acceleration_structure = build.dst_acceleration_structure;
        }
        Ok(Self { rays, meshes, movers, instances, count: all.len(), geometry, build })
    }

    pub fn handle(&self) -> vk::AccelerationStructureKHR {
        self.build.dst_acceleration_structure
    }

    /// Uploads the movers' poses at the end of a frame, and refits or rebuilds. With no movers it does nothing.
    pub fn follow(&self, commands: &mut Commands<'_>, frame: usize) {
        if self.movers.is_empty() {
            return;
        }
        let moved: Vec<_> = self.movers.iter().filter_map(|mover| self.meshes.instance(mover, frame)).collect();
        let uploaded = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::SHADER_READ)];
        let (upload, build) =
            (vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::ACCELERATION_STRUCTURE_BUILD_KHR);
        let (raw, builds) = (self.rays.device.raw(), [self.build.geometries(&self.geometry)]);
        // SAFETY: the writes lie in the instances' buffer, and change only poses and masks. The build has the flags,
        // the count and the memory of the first.
        commands.raw("rivals/tlas", &[], |buffer| unsafe {
            let offsets = (self.instances.offset..).step_by(UPDATE_BYTES);
            for (offset, bytes) in offsets.zip(bytemuck::cast_slice(&moved).chunks(UPDATE_BYTES)) {
                raw.cmd_update_buffer(buffer, self.instances.buffer, offset, bytes);
            }
            raw.cmd_pipeline_barrier(buffer, upload, build, Default::default(), &uploaded, &[], &[]);
            self.rays.structures.cmd_build_acceleration_structures(buffer, &builds, &[&[range(self.count)]]);
        });
    }
}

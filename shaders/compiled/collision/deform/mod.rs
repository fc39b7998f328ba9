// Written by `cargo shaders`.

/// `collision/deform/gather.comp`
pub mod gather {
    /// The sources that one dispatch takes. They are its layers along z.
    pub const GATHERED_AT_ONCE: u32 = 8;
    plain_struct! { Constants, 128 bytes, pub runs: [glam::UVec4; 8] }
    bindings! {
        "collision/deform/gather", "collision/deform/gather.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 8, 1 STORAGE_BUFFER 1],
        { pub hosts: [&'a pluvia_gpu::Buffer<f32>; 8], pub vertices: &'a pluvia_gpu::Buffer<f32> },
        |self, set| { set.buffers(0, pluvia_gpu::Access::Read, self.hosts); set.buffer(1, pluvia_gpu::Access::Write, self.vertices); }
    }
}

/// `collision/deform/refit.comp`
pub mod refit {
    /// A node has a thread for each child.
    pub const NODE_THREADS: u32 = 8;
    plain_struct! { Constants, 12 bytes, pub tasks: crate::collision::deform::tasks::Tasks }
    bindings! {
        "collision/deform/refit", "collision/deform/refit.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 8 STORAGE_BUFFER 1, 9 STORAGE_BUFFER 1],
        { pub topology: &'a pluvia_gpu::Buffer<u32>, pub vertices: &'a pluvia_gpu::Buffer<f32>, pub triangles: &'a pluvia_gpu::Buffer<crate::collision::sources::nodes::Triangle>, pub nodes: &'a pluvia_gpu::Buffer<crate::collision::sources::nodes::Node>, pub tasks: crate::collision::deform::tasks::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.topology); set.buffer(1, pluvia_gpu::Access::Read, self.vertices); set.buffer(2, pluvia_gpu::Access::Write, self.triangles); set.buffer(3, pluvia_gpu::Access::Write, self.nodes); self.tasks.describe(set); }
    }
}

/// `collision/deform/skin.comp`
pub mod skin {
    plain_struct! { RestVertex, 32 bytes, pub position: glam::Vec3, pub first_bones: u32, pub lesser_weights: glam::Vec3, pub last_bones: u32 }
    plain_struct! { Bone, 48 bytes, pub rows: [glam::Vec4; 3] }
    plain_struct! { Constants, 12 bytes, pub tasks: crate::collision::deform::tasks::Tasks }
    bindings! {
        "collision/deform/skin", "collision/deform/skin.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 8 STORAGE_BUFFER 1, 9 STORAGE_BUFFER 1],
        { pub rest: &'a pluvia_gpu::Buffer<crate::collision::deform::skin::RestVertex>, pub bones: &'a pluvia_gpu::Buffer<crate::collision::deform::skin::Bone>, pub vertices: &'a pluvia_gpu::Buffer<f32>, pub tasks: crate::collision::deform::tasks::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.rest); set.buffer(1, pluvia_gpu::Access::Read, self.bones); set.buffer(2, pluvia_gpu::Access::Write, self.vertices); self.tasks.describe(set); }
    }
}

/// `collision/deform/tasks.glsl`
pub mod tasks {
    plain_struct! { Deformer, 64 bytes, pub low: glam::Vec3, pub first_vertex: u32, pub high: glam::Vec3, pub first_index: u32, pub first_node: u32, pub first_triangle: u32, pub first_earlier_triangle: u32, pub first_bone: u32, pub first_box_triangle: u32, pub _pad52: [u32; 3] }
    plain_struct! { Task, 12 bytes, pub deformer: u32, pub first: u32, pub start: u32 }
    plain_struct! { Tasks, 12 bytes, pub first: u32, pub end: u32, pub items: u32 }
    resources! { { pub deformers: &'a pluvia_gpu::Buffer<crate::collision::deform::tasks::Deformer>, pub all_tasks: &'a pluvia_gpu::Buffer<crate::collision::deform::tasks::Task> }, |self, set| { set.buffer(8, pluvia_gpu::Access::Read, self.deformers); set.buffer(9, pluvia_gpu::Access::Read, self.all_tasks); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&gather::SHADER, &refit::SHADER, &skin::SHADER];

#version 460
#extension GL_EXT_control_flow_attributes : require
// Copies the positions of deforming sources out of the host's vertex buffers.
#include "frame/work.glsl"

/// The sources that one dispatch takes. They are its layers along z.
const uint GATHERED_AT_ONCE = 8;

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Host { float floats[]; } hosts[GATHERED_AT_ONCE];
layout(binding = 1) writeonly buffer Vertices { float vertices[]; };
layout(push_constant) uniform Constants {
    uvec4 runs[GATHERED_AT_ONCE]; // the host's first float and floats for each vertex; the first vertex here, and the count
};

void main() {
    uint vertex = item_index();
    [[unroll]] for (uint source = 0; source < GATHERED_AT_ONCE; source++) {
        uvec4 run = runs[source];
        if (source != gl_WorkGroupID.z || vertex >= run.w) continue;
        for (uint axis = 0; axis < 3; axis++) vertices[3 * (run.z + vertex) + axis] = hosts[source].floats[run.x + vertex * run.y + axis];
    }
}

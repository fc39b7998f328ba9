// The deforming sources that a step updates, and the runs of their vertices or nodes that one dispatch takes.
#ifndef COLLISION_DEFORM_TASKS
#define COLLISION_DEFORM_TASKS

/// A deforming source. Its places in the buffers count elements.
struct Deformer {
    vec3 low; // of the box that its vertices are kept within
    uint first_vertex;
    vec3 high;
    uint first_index; // its triangles' vertex numbers, three each
    uint first_node;
    uint first_triangle;
    uint first_earlier_triangle; // the same as `first_triangle` if it had no earlier pose
    uint first_bone;
    uint first_box_triangle; // of the twelve that stand for it in the masks
};

/// One deformer's share of a dispatch.
struct Task {
    uint deformer;
    uint first; // where its items start in their buffer
    uint start; // how many items the dispatch's earlier tasks have
};

/// The tasks of one dispatch.
struct Tasks {
    uint first;
    uint end;
    uint items; // in all
};

layout(binding = 8) readonly buffer Deformers { Deformer deformers[]; };
layout(binding = 9) readonly buffer AllTasks { Task all_tasks[]; };

Task task_of(Tasks tasks, uint item) {
    while (tasks.end - tasks.first > 1) {
        uint middle = (tasks.first + tasks.end) / 2;
        if (all_tasks[middle].start <= item) tasks.first = middle; else tasks.end = middle;
    }
    return all_tasks[tasks.first];
}

#endif

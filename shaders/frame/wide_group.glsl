// For a shader whose workgroup shares one task, and gains from more threads than every device has. The back end sets
// specialisation constant 0 to 512 where it can. Dispatch such a shader by workgroups, and not by threads.
#ifndef FRAME_WIDE_GROUP
#define FRAME_WIDE_GROUP

#ifdef REFLECTING
layout(local_size_x = 256) in;
#else
layout(local_size_x = 256, local_size_x_id = 0) in;
#endif
const uint THREADS = gl_WorkGroupSize.x;

#endif

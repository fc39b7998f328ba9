// Pluvia: a Vulkan weather renderer whose rain never comes through the roof. C99 and C++, with Vulkan 1.3 headers.
// Made by cbindgen. docs/integration.md is the guide.
//
// - A program built with this header runs with every later library. Shaders that use the includes are compiled again
//   with the library's own.
// - Zero a struct, set its `struct_size` to its `sizeof`, and then set what you need. In an array, given or taken, the
//   first element's `struct_size` is the stride.
// - A function that fills an array reads its room from `*count`, and leaves there how many it wrote. Given a null
//   array, it leaves there how many it has.
// - Handles are numbers that are never zero and never used again. A stale handle is an error, and so is a null pointer
//   that is not optional. Any other pointer must be valid for the call, and Vulkan handles be what they are said to be.
// - After a failure, `pluvia_last_error` names the cause. No function unwinds or aborts.
// - Any thread may call any function. Calls on one world take turns.
// - Matrices go column by column, for column vectors, as in GLSL. Text and paths are UTF-8.

#ifndef PLUVIA_H
#define PLUVIA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

// What became of a call. Later releases may add failures.
enum PluviaResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It did what was asked.
    PLUVIA_OK = 0,
    // An argument is null, not finite, out of range or makes no sense.
    PLUVIA_INVALID_ARGUMENT = 1,
    // A handle is zero, destroyed or of another kind.
    PLUVIA_INVALID_HANDLE = 2,
    // A setting has no such name, or cannot take the value.
    PLUVIA_BAD_SETTING = 3,
    // A file cannot be read or written, or is damaged.
    PLUVIA_BAD_FILE = 4,
    // The device lacks something, or a resource is larger than it allows.
    PLUVIA_UNSUPPORTED = 5,
    // An allocation failed. Nothing leaked, and the world can go on.
    PLUVIA_OUT_OF_MEMORY = 6,
    // The device was lost. Destroy its worlds, and then it.
    PLUVIA_DEVICE_LOST = 7,
    // Vulkan or the system failed in another way.
    PLUVIA_SYSTEM_FAILURE = 8,
    // A fault in Pluvia. Destroy the world that it happened in.
    PLUVIA_INTERNAL_ERROR = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PluviaResult PluviaResult;
#else
typedef int32_t PluviaResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who touches some memory. Whatever the CPU touches must be mapped and coherent. There will be no other locations.
enum PluviaMemoryLocation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Only the GPU.
    PLUVIA_MEMORY_DEVICE = 0,
    // The CPU writes it.
    PLUVIA_MEMORY_UPLOAD = 1,
    // The CPU reads it, so it is best cached.
    PLUVIA_MEMORY_DOWNLOAD = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PluviaMemoryLocation PluviaMemoryLocation;
#else
typedef uint32_t PluviaMemoryLocation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Weather over a set of sources, seen through any number of views.
typedef uint64_t PluviaWorld;

// One camera's share of a world: its aquarium, masks and particles.
typedef uint64_t PluviaView;

// An image's layout, with the stages and accesses that use it there. No stages means any use.
typedef struct PluviaImageState {
    VkImageLayout layout;
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
} PluviaImageState;

// The first level of a host's 2D image. Pluvia reads it if it is SAMPLED, and writes it if it is STORAGE. It keeps no
// view of it beyond the call's commands.
typedef struct PluviaImage {
    uint32_t struct_size;
    VkFormat format;
    VkImage image;
    uint32_t width;
    uint32_t height;
    // The uses that it was made for.
    VkImageUsageFlags usage;
    // Samples per pixel. Zero means one.
    uint32_t samples;
    uint32_t first_layer;
    // Zero means one. Only a shadow map may have more.
    uint32_t layers;
    // How the host's earlier commands leave it.
    struct PluviaImageState before;
    // How the host's later commands expect it. With no layout, it is left as it came.
    struct PluviaImageState after;
} PluviaImage;

// The camera of a picture. Depth may be standard, reversed or infinite.
typedef struct PluviaCamera {
    uint32_t struct_size;
    // Whether the viewport has a negative height.
    bool flipped_viewport;
    // A rotation and a translation.
    double view_from_world[16];
    // The projection, with no jitter. An orthographic one looks along -Z.
    float clip_from_view[16];
    // How many pixels right and down the depth buffer's content is shifted.
    float jitter[2];
} PluviaCamera;

// A point or spot light. It falls off as glTF's punctual lights do.
typedef struct PluviaLight {
    uint32_t struct_size;
    // The distance at which it has faded out. Zero means never, which is slower.
    float range;
    double position[3];
    // The irradiance one metre from it, whatever the host's unit of length.
    float intensity[3];
    // Its size. The light grows no stronger inside this.
    float radius;
    // The axis of its cone. Zero for a point light.
    float direction[3];
    // The angles from that axis, in radians, at which it starts to fade and has faded out.
    float cone[2];
    // Its views among `shadow_views`: none, one for a cone, or six for a cube.
    uint32_t first_shadow_view;
    uint32_t shadow_view_count;
    // Smoke is not lit by it, as it is not by a flame light.
    bool spares_volumes;
} PluviaLight;

// One view from a light. The first of a light's views to hold a point decides whether that is lit.
typedef struct PluviaShadowView {
    uint32_t struct_size;
    // Its layer of the shadow map.
    uint32_t layer;
    // The matrix that it was drawn with.
    double clip_from_world[16];
    // Its viewport as x, y, width and height, in shares of the map. A negative height flips it. Zeros mean all.
    float area[4];
    // How much depth a point may lie behind the map and still be lit.
    float bias;
    // Whether depth is one at the light, rather than zero.
    bool reversed;
} PluviaShadowView;

// The host's light. Times `exposure`, it is in the units of the picture's pixels.
typedef struct PluviaLighting {
    uint32_t struct_size;
    // The host's pre-exposure. Zero means one.
    float exposure;
    // Towards the sun.
    float sun_direction[3];
    // The irradiance on a surface that faces the sun: above the air and the clouds, if Pluvia draws them.
    float sun[3];
    // The mean radiance of the sky. With `sky.enabled` it is not used, and nor is `ground`.
    float sky[3];
    // The mean radiance from below.
    float ground[3];
    const struct PluviaLight *lights;
    // At most 1,024.
    uint32_t light_count;
    uint32_t shadow_view_count;
    const struct PluviaShadowView *shadow_views;
    // Depth, as an atlas or as layers. Optional.
    const struct PluviaImage *shadow_map;
    // The sun's views among `shadow_views`, the finest cascade first.
    uint32_t first_sun_view;
    uint32_t sun_view_count;
} PluviaLighting;

// The host's waves, as a map of how far they raise every water source from where its triangles lie.
typedef struct PluviaWaterHeights {
    uint32_t struct_size;
    // Whether it tiles. Otherwise its edge texels go on for ever.
    bool repeats;
    // With the rise in its first channel.
    const struct PluviaImage *image;
    // Where the outer corner of its first texel is.
    double corner[3];
    // The ways from there along its first row and its first column, to their ends.
    double sides[2][3];
} PluviaWaterHeights;

// Which part of the weather to draw. A host that draws it in two does its own transparent surfaces and its temporal
// anti-aliasing between them, and gives both the same camera, lights and glass.
typedef uint32_t PluviaPart;

// What a view is drawn over.
typedef struct PluviaTarget {
    uint32_t struct_size;
    // Overwrites `colour` with the weather alone, for the host to composite as `rgb + (1 - a) * picture`.
    bool layer;
    // Linear light, in a STORAGE image of any float or normalised format. To be blended into, it is SAMPLED too.
    const struct PluviaImage *colour;
    // SAMPLED, and perhaps multisampled.
    const struct PluviaImage *depth;
    const struct PluviaCamera *camera;
    const struct PluviaLighting *lighting;
    // Optional. A STORAGE image that gets each pixel's cover by particles, for temporal anti-aliasing.
    const struct PluviaImage *reactive;
    // Optional. Drops land on the waves two steps later.
    const struct PluviaWaterHeights *water_heights;
    // The part of the images that the camera fills. Zeros mean all.
    VkRect2D viewport;
    // Optional. The depth of the nearest transparent surface in each pixel, made as `depth` is. Zero and one mean none.
    const struct PluviaImage *glass_depth;
    // Optional. Their premultiplied colour, with no fog on it, to be sorted in at that depth and refracted by water.
    // Without it, the host draws them itself after `PLUVIA_PART_BEHIND`.
    const struct PluviaImage *glass_layer;
    PluviaPart part;
} PluviaTarget;

// The bindings of `include/air.glsl`, in order. They last until the view's next picture.
typedef struct PluviaAirInputs {
    uint32_t struct_size;
    // The include's `PLUVIA_AIR_IMAGES`; or before the view's first step zero, as the rest then is.
    uint32_t image_count;
    // A uniform buffer.
    VkBuffer air;
    // A storage buffer.
    VkBuffer skylight;
    // Combined image samplers, in the GENERAL layout.
    VkImageView images[16];
    VkSampler samplers[16];
    // To the space that the include works in.
    double scene_from_world[16];
} PluviaAirInputs;

// The light from the sky now.
typedef struct PluviaSkyState {
    uint32_t struct_size;
    // Towards the sun at `sky.time_of_day`, for `PluviaLighting`.
    float sun_direction[3];
    // Where lightning is striking.
    double flash_position[3];
    // Its light as a multiple of the sky's, which is zero if there is none.
    float flash_brightness;
    // Seconds since it began.
    float flash_age;
} PluviaSkyState;

// What a bank of fog is like. A picture shows the 64 that are nearest.
typedef struct PluviaFogBankInfo {
    uint32_t struct_size;
    // Its extinction per metre, whatever the host's unit of length.
    float density;
    // From a cube of side one about the origin.
    double world_from_box[16];
    // Its albedo.
    float colour[3];
    // The share of the way to its middle over which it thickens, from 0 to 1.
    float softness;
    // It is the ellipsoid that fits in the box.
    bool ellipsoid;
} PluviaFogBankInfo;

// A box or an ellipsoid of fog.
typedef uint64_t PluviaFogBank;

// A surface, or a point in the air, to ask about.
typedef struct PluviaWetQuery {
    uint32_t struct_size;
    // The way that it faces. Zero is up.
    float normal[3];
    double position[3];
    // From 0 for glass to 1 for brick.
    float porosity;
    // How far down its material's relief it lies, from 0 on top to 1 in a crack.
    float recess;
} PluviaWetQuery;

// What is found there. All but the depth are from 0 to 1.
typedef struct PluviaWetAnswer {
    uint32_t struct_size;
    // The share of drops that would get here in this wind, whether or not it rains.
    float exposure;
    double position[3];
    // The water that darkens it.
    float soak;
    // The water that makes it shine.
    float film;
    float puddle_depth;
    // How muffled rain should sound.
    float shelter;
} PluviaWetAnswer;

// A cover volume to add.
typedef struct PluviaCoverVolumeInfo {
    uint32_t struct_size;
    // The least `shelter` within it, from 0 to 1.
    float muffling;
    // From a cube of side one about the origin.
    double world_from_box[16];
    // Drops vanish at its faces, so that all within it stays dry.
    bool blocks_rain;
    uint8_t _padding[7];
    // Water stays out of it, wherever its sheet runs.
    bool keeps_water_out;
} PluviaCoverVolumeInfo;

// An unseen box that shelters, muffles the sound of rain, or keeps water out.
typedef uint64_t PluviaCoverVolume;

// The host's instance and physical device.
typedef struct PluviaVulkan {
    uint32_t struct_size;
    // The `apiVersion` that the instance was made with: 1.2 or later.
    uint32_t api_version;
    // Every Vulkan function is found through this. Pluvia links to no loader.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    // Whether the instance has `VK_EXT_debug_utils`, with which objects get names and passes get labels.
    bool debug_utils;
} PluviaVulkan;

// A queue's place on its device.
typedef struct PluviaQueue {
    uint32_t family;
    uint32_t index;
} PluviaQueue;

// The queue of each role. Roles may share one.
typedef struct PluviaQueues {
    // Draws.
    struct PluviaQueue main;
    // Simulates.
    struct PluviaQueue compute;
    // Binds the masks' pages, if `has_sparse`.
    struct PluviaQueue sparse;
    // Without it, masks are ordinary images, which take more memory.
    bool has_sparse;
} PluviaQueues;

// What to make a device with, beside the features `timelineSemaphore` and `synchronization2`.
typedef struct PluviaRequirements {
    uint32_t struct_size;
    uint32_t extension_count;
    // Required. There are none from Vulkan 1.3 on.
    const char *extensions[8];
    // Required.
    VkPhysicalDeviceFeatures features;
    // Those, and the optional ones that the device has.
    VkPhysicalDeviceFeatures best_features;
    // The queues that suit each role.
    struct PluviaQueues queues;
    uint32_t queue_info_count;
    // Makes those queues.
    VkDeviceQueueCreateInfo queue_infos[3];
} PluviaRequirements;

// The memory that a resource needs.
typedef struct PluviaMemoryRequest {
    uint32_t struct_size;
    PluviaMemoryLocation location;
    VkMemoryRequirements requirements;
    // Whether it is for a buffer, rather than an image.
    bool linear;
    // As "subsystem/thing".
    char name[64];
} PluviaMemoryRequest;

// A range of the host's device memory.
typedef struct PluviaMemoryBlock {
    uint32_t struct_size;
    VkDeviceMemory memory;
    uint64_t offset;
    // The range's first byte, if the CPU touches it.
    void *mapped;
    // Whatever helps the host to free it, such as a `VmaAllocation`.
    uint64_t token;
} PluviaMemoryBlock;

// The host's device, and what it was made with.
typedef struct PluviaDeviceInfo {
    uint32_t struct_size;
    VkDevice device;
    // The core features that were enabled.
    const VkPhysicalDeviceFeatures *features;
    struct PluviaQueues queues;
    // Optional.
    VkPipelineCache pipeline_cache;
    // Fills `block`, or returns false if there is no memory. If null, Pluvia allocates for itself. Calls come one at a
    // time, from within Pluvia's functions, and must not call those.
    bool (*allocate)(void *user, const struct PluviaMemoryRequest *request, struct PluviaMemoryBlock *block);
    // Takes back a block that the GPU has finished with.
    void (*release)(void *user, const struct PluviaMemoryBlock *block);
    // Passed to both.
    void *user;
} PluviaDeviceInfo;

// Pluvia's pipelines and memory on a host's device. Any number of worlds share it.
typedef uint64_t PluviaDevice;

// One advance of the weather.
typedef struct PluviaStep {
    uint32_t struct_size;
    // The time that passes. Zero pauses. Beyond 0.25, the weather falls behind rather than leap.
    float seconds;
    // With `host_submits`: this frame's number, which rises with every step, from 1.
    uint64_t frame;
    // With `host_submits`: the last frame whose commands and binds have all run. Resources retire by it.
    uint64_t completed_frame;
    // Blocks until nearby fields are baked, so that a run is the same every time. Rain is as tight without it.
    bool wait_for_bakes;
} PluviaStep;

// A step's sparse binds, as `VkBindSparseInfo` takes them. Each batch must run after the one before; no step waits for
// it. The array lasts until the next step.
typedef struct PluviaBinds {
    uint32_t struct_size;
    uint32_t image_bind_count;
    const VkSparseImageMemoryBindInfo *image_binds;
} PluviaBinds;

// A placed mesh that stops rain.
typedef uint64_t PluviaSource;

// A drop's end on a surface.
typedef struct PluviaImpact {
    uint32_t struct_size;
    float diameter;
    double position[3];
    // The surface's, on the drop's side.
    float normal[3];
    // The drop's, per second.
    float velocity[3];
    // Simulated seconds since the world began.
    double time;
    // Zero if only the depth buffer, a mask or a field knew the surface.
    PluviaSource source;
    bool water;
} PluviaImpact;

// The impacts of a view's latest step, for commands that are recorded where `pluvia_draw` could be.
typedef struct PluviaImpactBuffers {
    uint32_t struct_size;
    // Where `work` holds a `VkDispatchIndirectCommand` with a thread for each impact in groups of 128, then their count.
    uint32_t work_offset;
    VkBuffer work;
    // 64 bytes each: `vec3 position; float diameter; vec3 normal; float age; vec3 velocity; uint drop; uvec2 source;
    // uint water; uint reserved`.
    VkBuffer impacts;
    // From those positions, which are in metres with Y up, to the host's.
    double world_from_impacts[16];
    // A `source` that is not zero, low word first, becomes a `PluviaSource` by exclusive or with this.
    uint64_t source_mask;
} PluviaImpactBuffers;

// The host's vertex data, which is copied. The mesh may be open, and face either way.
typedef struct PluviaMeshInfo {
    uint32_t struct_size;
    // `VK_INDEX_TYPE_UINT16` or `VK_INDEX_TYPE_UINT32`. Zero is the first, so set it for 32-bit indices.
    VkIndexType index_type;
    // The first vertex's position, as three floats.
    const void *positions;
    // Bytes from one position to the next. Zero means 12.
    size_t stride;
    size_t vertex_count;
    // Three for each triangle. If null, the vertices themselves come in threes.
    const void *indices;
    size_t index_count;
} PluviaMeshInfo;

// Triangles, ready for collision. Any worlds may share them, and any thread may make them.
typedef uint64_t PluviaMesh;

// A distance field that is already baked.
typedef uint64_t PluviaField;

// One kind of particle, since the view began. `born` is always `alive + died + lost`.
typedef struct PluviaPool {
    uint64_t alive;
    uint64_t born;
    uint64_t died;
    // Births refused, evenly, to keep within the pool's `max_count`.
    uint64_t thinned;
    // Particles that found the pool full all the same.
    uint64_t lost;
} PluviaPool;

// A view's counts.
typedef struct PluviaStats {
    uint32_t struct_size;
    // Particles in the last picture.
    uint32_t sprites;
    struct PluviaPool drops;
    struct PluviaPool splashes;
    struct PluviaPool ripples;
    struct PluviaPool mist;
    // Drops that have ended on a surface.
    uint64_t impacts;
    // Fields placed in or near the aquarium.
    uint32_t instances;
    // The aquarium's bricks, in the last step.
    uint32_t bricks_rebuilt;
    uint32_t bricks_without_field;
    uint32_t bricks_camera_culled;
    uint32_t bricks_ground_culled;
    // The masks' tiles, in the last step.
    uint32_t tiles_drawn;
    // The masks' fine pages that have memory.
    uint32_t pages_bound;
    // Fields in each tier's atlas, from the smallest.
    uint32_t fields_resident[5];
} PluviaStats;

// How long a pass ran on the GPU: from the end of the one before, so that a frame's times add up.
typedef struct PluviaPassTime {
    uint32_t struct_size;
    float milliseconds;
    // As "subsystem/step".
    char name[64];
    // Whether it is part of the drawing, rather than the simulation.
    bool drawing;
} PluviaPassTime;

// The device memory that one subsystem holds.
typedef struct PluviaMemoryUse {
    uint32_t struct_size;
    char subsystem[32];
    uint64_t bytes;
} PluviaMemoryUse;

// The sources, cover volumes, smoke and fire of one file.
typedef uint64_t PluviaScene;

// What a source is made of.
typedef uint32_t PluviaSurface;

// A source to add. It has a mesh, a field or both.
typedef struct PluviaSourceInfo {
    uint32_t struct_size;
    PluviaSurface surface;
    // Without one, it stops rain only inside the aquarium, and only to within a voxel.
    PluviaMesh mesh;
    // In the mesh's frame. Without one, fields are baked on the world's threads.
    PluviaField field;
    // Any affine matrix. All zeros means the identity.
    double world_from_mesh[16];
    // Bakes the whole mesh as one field of 16, 32, 64, 128 or 256 voxels a side. Zero lays fields out automatically.
    uint32_t tier;
    // Makes any move a jump: it sweeps up no drops on its way, and stays in the far roof mask.
    bool stationary;
    // Bakes nothing. Its triangles stop drops all the same, but splashes do not slide over it.
    bool without_field;
    // Rain never wets it, though it shelters.
    bool stays_dry;
    uint8_t _padding;
    // Water passes through it. If it is water, nothing keeps that out.
    bool floods;
} PluviaSourceInfo;

// A stretch of the world's timeline in which a volume plays.
typedef struct PluviaClip {
    uint32_t struct_size;
    // It starts again at the sequence's end.
    bool looping;
    // The second of the timeline at which it starts, and the seconds that it lasts, which may be infinite.
    double start;
    double duration;
    // The second of the sequence that it starts at.
    double clip_in;
    // Below zero, it plays backwards. Zero means one.
    double speed;
} PluviaClip;

// How a volume meets water.
typedef uint32_t PluviaWaterMode;

// What stands for a volume while a shot is laid out.
typedef uint32_t PluviaProxy;

// Where a volume stands, and how it plays. All zeros play it once, at the origin.
typedef struct PluviaVolumeInfo {
    uint32_t struct_size;
    // Where more than eight are in view, those with the highest are marched together.
    int32_t priority;
    // With no turn or scale it is upright and as large as its file says, on any host's axes.
    double world_from_volume[16];
    // Below zero, it plays backwards. Zero means one.
    double speed;
    // Frames in a second. Zero means its file's.
    double frame_rate;
    // The most bytes that its frames take in RAM. Zero means 256 MiB.
    uint64_t ram_budget;
    // With any, the world's timeline plays it, in place of its own clock.
    const struct PluviaClip *clips;
    uint32_t clip_count;
    // How many lights `pluvia_flame_lights` gives for it, up to 16.
    uint32_t flame_lights;
    PluviaWaterMode water;
    PluviaProxy proxy;
    // Its origin is that of its simulation, and not the middle of its base.
    bool keep_origin;
    // It is not drawn, and holds no memory.
    bool inactive;
    bool paused;
    bool looping;
    // It holds its last frame between clips, and is not inactive there.
    bool holds;
    // It is always among the eight.
    bool pinned;
} PluviaVolumeInfo;

// A placed sequence of smoke or fire.
typedef uint64_t PluviaVolume;

// A volume as of the latest step, and of a view's last picture.
typedef struct PluviaVolumeState {
    uint32_t struct_size;
    // The frame on show, or -1.
    int32_t frame;
    // Where its playhead is, and how long its sequence lasts.
    double seconds;
    double duration;
    uint64_t ram_bytes;
    uint64_t gpu_bytes;
    uint32_t frames;
    uint32_t cached_frames;
    // It was drawn; and that was in the joint march.
    bool in_view;
    bool joint;
} PluviaVolumeState;

// Where in the material image a value is.
typedef uint32_t PluviaChannel;

// A deferred host's surfaces. Images that are changed are SAMPLED and STORAGE. Give an image that serves twice by the
// same pointer.
typedef struct PluviaGBuffer {
    uint32_t struct_size;
    // Normals are stored from 0 to 1, not from -1.
    bool unsigned_normals;
    // Normals are octahedral, in two channels.
    bool octahedral_normals;
    // `albedo` holds sRGB values in a format that does not decode them.
    bool srgb_albedo;
    // The roughness channel holds one less the roughness.
    bool smoothness;
    const struct PluviaImage *depth;
    const struct PluviaImage *albedo;
    // Shading normals, on the world's axes.
    const struct PluviaImage *normal;
    // It may be the albedo or the normal image, if it uses their spare channels.
    const struct PluviaImage *material;
    // Optional. Geometric normals, encoded as `normal` is. Without them, they come from the depth.
    const struct PluviaImage *facets;
    // Optional. A STORAGE image that gets each pixel's soak, film, puddle and exposure.
    const struct PluviaImage *water;
    const struct PluviaCamera *camera;
    PluviaChannel roughness;
    PluviaChannel metallic;
    // With none, rough dielectrics are taken to be porous.
    PluviaChannel porosity;
    // The relief, from 0 in a crack to 1 on top.
    PluviaChannel height;
    // The part of the images that the camera fills. Zeros mean all.
    VkRect2D viewport;
    // The fourth channel of `facets` is -1 where a pixel stays dry and 1 on open water; if unsigned, 0 and 1.
    bool facet_kinds;
} PluviaGBuffer;

// The three bindings of `include/wet.glsl` and `include/wet.hlsl`. They last for one frame.
typedef struct PluviaWetInputs {
    uint32_t struct_size;
    // Whether there is a cover map yet. If not, the rest is zero.
    bool ready;
    // Storage buffers.
    VkBuffer weather;
    VkBuffer state;
    // A combined image sampler, in the GENERAL layout.
    VkImageView patterns;
    VkSampler sampler;
    // To the space that the include works in.
    double scene_from_world[16];
} PluviaWetInputs;

// How to make a world.
typedef struct PluviaWorldInfo {
    uint32_t struct_size;
    // The same seed, inputs and device give the same rain.
    uint32_t seed;
    // A folder in which baked fields are kept between runs. If null, nothing touches the disk.
    const char *cache;
    // The host's unit of length: 0.01 for centimetres. Zero means metres. Settings are in metres with Y up regardless.
    double metres_per_unit;
    // How many threads bake fields. Zero means one fewer than there are cores.
    uint32_t worker_threads;
    // Starts no thread. Nothing is baked, and triangles alone stop the rain around a source that brings no field.
    bool no_threads;
    // Z points at the sky, and not Y.
    bool z_up;
    // Pluvia only records into the host's command buffers, and never submits or waits. Otherwise it submits to the
    // device's queues itself, and no other thread may use them during `pluvia_simulate` and `pluvia_draw`.
    bool host_submits;
} PluviaWorldInfo;

// A surface that rain splashes on.
#define PLUVIA_SURFACE_SOLID 0

// A solid with nothing beneath it, so that no field is built there.
#define PLUVIA_SURFACE_GROUND 1

// A surface that rain makes ripples on, and does not fall through. Walls and hulls keep it out of what they enclose.
#define PLUVIA_SURFACE_WATER 2

// The whole of the weather.
#define PLUVIA_PART_ALL 0

// Sky, clouds, fog and water, and the particles behind the glass.
#define PLUVIA_PART_BEHIND 1

// The particles in front of the glass.
#define PLUVIA_PART_IN_FRONT 2

// The volume is cut at the waves, and both parts show.
#define PLUVIA_WATER_SPLIT 0

// The surface hides what lies beyond it, unless all of the volume does.
#define PLUVIA_WATER_SORTED 1

// Only the volume's part in the air shows.
#define PLUVIA_WATER_ABOVE 2

// Only the volume's part under water shows.
#define PLUVIA_WATER_BELOW 3

// The proxy that the setting `volumes.proxy` names.
#define PLUVIA_PROXY_SHARED 0

// The volume itself.
#define PLUVIA_PROXY_FULL 1

// Its coarse copy.
#define PLUVIA_PROXY_PREVIEW 2

// The bricks that it fills.
#define PLUVIA_PROXY_BRICKS 3

// The box round all its frames.
#define PLUVIA_PROXY_BOUNDS 4

// For a value that the G-buffer does not have.
#define PLUVIA_CHANNEL_NONE 0

// The first channel.
#define PLUVIA_CHANNEL_R 1

// The second channel.
#define PLUVIA_CHANNEL_G 2

// The third channel.
#define PLUVIA_CHANNEL_B 3

// The fourth channel.
#define PLUVIA_CHANNEL_A 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Records the sky, the clouds and the fog of a view's next picture, in a world with `host_submits`, so that the host can
// light its scene by them. It reads the target's shadow map, which must be drawn by then, and no other of its images.
// A host that binds no inputs need not call it.
PluviaResult pluvia_prepare(PluviaWorld world,
                            VkCommandBuffer commands,
                            PluviaView view,
                            const struct PluviaTarget *target,
                            struct PluviaAirInputs *inputs);

// Finds where the sun is, and any lightning.
PluviaResult pluvia_sky_state(PluviaWorld world, struct PluviaSkyState *state);

// Has lightning strike a point now.
PluviaResult pluvia_lightning_strike(PluviaWorld world, const double *position);

// Adds a bank of fog.
PluviaResult pluvia_fog_bank_add(PluviaWorld world, const struct PluviaFogBankInfo *info, PluviaFogBank *bank);

// Moves or changes a bank of fog.
PluviaResult pluvia_fog_bank_set(PluviaWorld world, PluviaFogBank bank, const struct PluviaFogBankInfo *info);

// Removes a bank of fog.
PluviaResult pluvia_fog_bank_remove(PluviaWorld world, PluviaFogBank bank);

// Names the cause of this thread's last failure. The text lasts until its next one, and is never null.
const char *pluvia_last_error(void);

// The library's version, as in "1.2.3".
const char *pluvia_version(void);

// Asks how exposed, wet and sheltered some places are after the next step. At most 65,535 may wait for an answer.
PluviaResult pluvia_wetness_ask(PluviaWorld world, PluviaView view, const struct PluviaWetQuery *queries, size_t count);

// Takes answers that have arrived, in the order of their questions. Those that do not fit wait for the next call.
PluviaResult pluvia_wetness_take(PluviaWorld world, PluviaView view, struct PluviaWetAnswer *answers, size_t *count);

// Adds a cover volume.
PluviaResult pluvia_cover_volume_add(PluviaWorld world,
                                     const struct PluviaCoverVolumeInfo *info,
                                     PluviaCoverVolume *volume);

// Gives a cover volume the matrix that it has at the end of the next step.
PluviaResult pluvia_cover_volume_move(PluviaWorld world, PluviaCoverVolume volume, const double *world_from_box);

// Removes a cover volume.
PluviaResult pluvia_cover_volume_remove(PluviaWorld world, PluviaCoverVolume volume);

// Fails with `PLUVIA_BAD_FILE`, and the reason, if the file in `cover.file` no longer fits the sources or the wind.
PluviaResult pluvia_cover_check(PluviaWorld world);

// Says what to enable on a physical device, or fails with all that it lacks.
PluviaResult pluvia_requirements(const struct PluviaVulkan *vulkan, struct PluviaRequirements *requirements);

// Starts work on the host's device, which Pluvia never destroys.
PluviaResult pluvia_device_create(const struct PluviaVulkan *vulkan,
                                  const struct PluviaDeviceInfo *info,
                                  PluviaDevice *device);

// Lets go of the device. Once its worlds are destroyed too, nothing of Pluvia's is left on it.
PluviaResult pluvia_device_destroy(PluviaDevice device);

// Takes one step of every view.
//
// With `host_submits`, it is recorded into `commands`, of the compute queue's family, and `binds` is filled. The step
// must run before the drawing recorded after it, and after all drawing recorded before the step before it. After a
// failure, do not submit `commands`. Without `host_submits`, both are null.
PluviaResult pluvia_simulate(PluviaWorld world,
                             VkCommandBuffer commands,
                             const struct PluviaStep *step,
                             struct PluviaBinds *binds);

// Draws a view's latest step over the host's picture.
//
// With `host_submits`, it is recorded into `commands`, of the main queue's family, outside a render pass; after a
// failure, do not submit that. Otherwise `commands` is null, and it is submitted to the main queue, after all that the
// host has submitted there.
PluviaResult pluvia_draw(PluviaWorld world,
                         VkCommandBuffer commands,
                         PluviaView view,
                         const struct PluviaTarget *target);

// Waits for all that Pluvia submitted, so that counts, impacts and times are up to date. With `host_submits`, it says
// that the host has waited for all that Pluvia recorded.
PluviaResult pluvia_finish(PluviaWorld world);

// Lets go of everything on the GPU, which the next step builds again. Call it if recorded commands or binds will not
// be submitted after all.
PluviaResult pluvia_discard_gpu_state(PluviaWorld world);

// Starts or stops sending a view's impacts to the CPU. Of those that nobody takes, the latest million are kept.
PluviaResult pluvia_impacts_enable(PluviaWorld world, PluviaView view, bool enabled);

// Takes impacts that have arrived, oldest first. Those that do not fit wait for the next call.
PluviaResult pluvia_impacts_take(PluviaWorld world, PluviaView view, struct PluviaImpact *impacts, size_t *count);

// Finds the latest step's impacts on the GPU, in a world with `host_submits`. They last for that frame.
PluviaResult pluvia_impact_buffers(PluviaWorld world, PluviaView view, struct PluviaImpactBuffers *buffers);

// Makes a mesh. Data that plainly has another index type, stride or count than `info` says is refused.
PluviaResult pluvia_mesh_create(const struct PluviaMeshInfo *info, PluviaMesh *mesh);

// Makes a mesh of rows of heights. The one in column x of row z is at (x, height, z), so the source's matrix gives the
// spacing and the axes. A cell with a NaN at a corner is a hole.
PluviaResult pluvia_terrain_create(const float *heights, uint32_t columns, uint32_t rows, PluviaMesh *mesh);

// Lets go of a mesh. Sources that have it keep it.
PluviaResult pluvia_mesh_destroy(PluviaMesh mesh);

// Reads a field that `pluvia bake` wrote.
PluviaResult pluvia_field_load(const char *path, PluviaField *field);

// Lets go of a field. Sources that have it keep it.
PluviaResult pluvia_field_destroy(PluviaField field);

// Reads a view's counts, as far as they have arrived.
PluviaResult pluvia_stats(PluviaWorld world, PluviaView view, struct PluviaStats *stats);

// Lists the passes of the last step and the last drawing to finish.
PluviaResult pluvia_pass_times(PluviaWorld world, struct PluviaPassTime *times, size_t *count);

// Says whether a device's later frames time each pass, as they do at first, or only their whole, under the name "all".
// That is faster, since a timestamp keeps independent passes from overlapping.
PluviaResult pluvia_time_each_pass(PluviaDevice device, bool each);

// Lists the memory that all of a device's worlds hold.
PluviaResult pluvia_memory_use(PluviaDevice device, struct PluviaMemoryUse *uses, size_t *count);

// Starts a timeline of the CPU and both queues, in a world without `host_submits`.
PluviaResult pluvia_trace_begin(PluviaWorld world);

// Ends the trace, and saves it as JSON for Perfetto. The file appears whole or not at all.
PluviaResult pluvia_trace_end(PluviaWorld world, const char *path);

// Adds all that a model or a scene file holds, and takes a scene file's weather; or after a failure, does neither.
PluviaResult pluvia_scene_add(PluviaWorld world, const char *path, PluviaScene *scene);

// Puts a scene where its animation has it after some seconds, for the end of the next step.
PluviaResult pluvia_scene_pose(PluviaWorld world, PluviaScene scene, double seconds);

// Removes all that a scene added. The weather stays.
PluviaResult pluvia_scene_remove(PluviaWorld world, PluviaScene scene);

// Changes a setting, such as "rain.wind", to a TOML value, such as "[4, 0, 1]".
PluviaResult pluvia_set(PluviaWorld world, const char *key, const char *value);

// Changes all of the settings that a TOML document names, or after a failure none.
PluviaResult pluvia_set_toml(PluviaWorld world, const char *document);

// Changes the rain and the wind to a preset: "drizzle", "light", "steady", "downpour" or "storm". It turns
// "weather.severity" off. Which effects are on, and every other setting, stay as they are.
PluviaResult pluvia_set_preset(PluviaWorld world, const char *name);

// Writes a setting's value as TOML, or with a null key a document of them all. `*size` is the room in `value`, and
// becomes the room needed, with the final zero. A null `value` only asks for that; one that is too small is an error.
PluviaResult pluvia_get(PluviaWorld world, const char *key, char *value, size_t *size);

// Adds all of the sources, or after a failure none. They stop rain from the next step on, baked or not. Their handles
// go to `sources`, unless that is null.
PluviaResult pluvia_sources_add(PluviaWorld world,
                                const struct PluviaSourceInfo *infos,
                                size_t count,
                                PluviaSource *sources);

// Gives a source the matrix that it has at the end of the next step. It catches the drops in its way there.
PluviaResult pluvia_source_move(PluviaWorld world, PluviaSource source, const double *world_from_mesh);

// Removes those of the sources that are there, and reports the first that is not.
PluviaResult pluvia_sources_remove(PluviaWorld world, const PluviaSource *sources, size_t count);

// Opens a `.pvol` file, and adds it. It shows once its first frame has come.
PluviaResult pluvia_volume_add(PluviaWorld world,
                               const char *path,
                               const struct PluviaVolumeInfo *info,
                               PluviaVolume *volume);

// Moves, plays, pauses or changes a volume. Its playhead and its material stay as they are.
PluviaResult pluvia_volume_set(PluviaWorld world, PluviaVolume volume, const struct PluviaVolumeInfo *info);

// Changes one field of a volume's material, by its name in a scene file, to one, two or three numbers.
PluviaResult pluvia_volume_material_set(PluviaWorld world,
                                        PluviaVolume volume,
                                        const char *name,
                                        const float *numbers,
                                        size_t count);

// Removes a volume.
PluviaResult pluvia_volume_remove(PluviaWorld world, PluviaVolume volume);

// Puts a volume's playhead at a second of its sequence.
PluviaResult pluvia_volume_seek(PluviaWorld world, PluviaVolume volume, double seconds);

// Moves the timeline that clips are played on. It starts at zero, and runs with the steps.
PluviaResult pluvia_timeline_set(PluviaWorld world, double seconds);

// Fills `state`. It then fails with `PLUVIA_BAD_FILE`, and the reason, if the frame is damaged or does not fit the GPU.
PluviaResult pluvia_volume_state(PluviaWorld world,
                                 PluviaView view,
                                 PluviaVolume volume,
                                 struct PluviaVolumeState *state);

// Lists lights that stand for every fire, for the host's geometry. They may be passed back among a target's lights.
PluviaResult pluvia_flame_lights(PluviaWorld world, struct PluviaLight *lights, size_t *count);

// Wets a G-buffer before the host lights it. `commands` is as for `pluvia_draw`. A view keeps no cover map until the
// step after it is first asked about wetness, and until then this writes no image, not even `water`. `wetted` is
// optional, and says whether it did.
PluviaResult pluvia_wet_gbuffer(PluviaWorld world,
                                VkCommandBuffer commands,
                                PluviaView view,
                                const struct PluviaGBuffer *gbuffer,
                                bool *wetted);

// Finds what the host's own shaders bind, in a world with `host_submits`, for commands that are recorded where
// `pluvia_draw` could be. In any world, a call before the first step makes the view wet from that step.
PluviaResult pluvia_wet_inputs(PluviaWorld world, PluviaView view, struct PluviaWetInputs *inputs);

// Makes a world with default settings, no source and no view.
PluviaResult pluvia_world_create(PluviaDevice device, const struct PluviaWorldInfo *info, PluviaWorld *world);

// Destroys a world. It waits for what Pluvia submitted; with `host_submits`, the host must have waited.
PluviaResult pluvia_world_destroy(PluviaWorld world);

// Says that the host now measures from what it called `new_origin`, three numbers. Nothing is rebuilt.
PluviaResult pluvia_shift_origin(PluviaWorld world, const double *new_origin);

// Adds a view. Its rain is at full density from its first step.
PluviaResult pluvia_view_add(PluviaWorld world, PluviaView *view);

// Removes a view.
PluviaResult pluvia_view_remove(PluviaWorld world, PluviaView view);

// Says where a view's rain is centred for the next step, and which way its culling faces: three numbers each.
PluviaResult pluvia_view_track(PluviaWorld world, PluviaView view, const double *position, const float *direction);

// Marks a camera cut: the next step forgets the view's particles and history, and fills its rain anew.
PluviaResult pluvia_view_cut(PluviaWorld world, PluviaView view);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PLUVIA_H */

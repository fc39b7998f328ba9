// A minimal engine: a device, an allocator, two images and a scene to draw in them. The scene is a level floor with a
// roof over its left half. Drawing it only clears the images.
#ifndef ENGINE_H
#define ENGINE_H
#include <pluvia.h>
#include <stdio.h>
#include <stdlib.h>

#define FAIL(text) (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, text), exit(1))
#define EXPECT(condition) ((condition) ? (void)0 : FAIL("not so: " #condition))
#define CHECK(call) ((call) == VK_SUCCESS ? (void)0 : FAIL("failed: " #call))
#define TRY(call) ((call) == PLUVIA_OK ? (void)0 : FAIL(pluvia_last_error()))

enum { WIDTH = 256, HEIGHT = 144 };
#define COLOUR_FORMAT VK_FORMAT_R32G32B32A32_SFLOAT
#define COLOUR_USAGE (VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT)
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
// The layout in which the scene leaves both images, and expects them back.
#define LAYOUT VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

// What a world needs that submits its own work.
#define TIMELINE_SEMAPHORES \
    &(VkPhysicalDeviceTimelineSemaphoreFeatures){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, NULL, VK_TRUE}

typedef float Row[WIDTH][4];

typedef struct Texture {
    VkImage image;
    VkImageView view;
    PluviaMemoryBlock memory;
} Texture;

typedef struct Engine {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    Texture colour, depth;
    VkBuffer pixels;
    PluviaMemoryBlock pixel_memory;
    int live_blocks;
    VkClearColorValue scene_colour;
    VkClearDepthStencilValue scene_depth;
} Engine;

void engine_make_instance(Engine *engine, uint32_t version);
// `more_features` is the `pNext` of the device's description.
void engine_make_device(
    Engine *engine, const PluviaRequirements *needs, const VkPhysicalDeviceFeatures *features, const void *more_features);
void engine_destroy(Engine *engine);

bool engine_allocate(void *engine, const PluviaMemoryRequest *request, PluviaMemoryBlock *block);
void engine_release(void *engine, const PluviaMemoryBlock *block);

Texture engine_make_texture(Engine *engine, VkFormat format, VkImageUsageFlags usage);
void engine_destroy_texture(Engine *engine, const Texture *texture);
// Describes an image to Pluvia.
PluviaImage engine_describe(VkImage image, VkFormat format);

// Begins a new command buffer. A real engine would reuse them.
VkCommandBuffer engine_begin(Engine *engine);
void engine_submit(Engine *engine, VkCommandBuffer commands);
void engine_transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
void engine_clear(VkCommandBuffer commands, VkImage image, VkClearColorValue colour);
void engine_draw_scene(Engine *engine, VkCommandBuffer commands);

// Waits for the last frame, and copies an image of it to `pixels`.
Row *engine_read(Engine *engine, VkImage image);
// Waits for the last frame, and says whether rain shows beside the roof and not under it.
bool engine_check_picture(Engine *engine);

#endif

#include "engine.h"

void engine_make_instance(Engine *engine, uint32_t version) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = version};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&info, NULL, &engine->instance));
    uint32_t count = 1;
    vkEnumeratePhysicalDevices(engine->instance, &count, &engine->physical);
}

bool engine_allocate(void *user, const PluviaMemoryRequest *request, PluviaMemoryBlock *block) {
    Engine *engine = user;
    bool mapped = request->location != PLUVIA_MEMORY_DEVICE;
    VkMemoryPropertyFlags flags = mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                         : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(engine->physical, &offer);
    for (uint32_t type = 0; type < offer.memoryTypeCount; type++) {
        bool fits = request->requirements.memoryTypeBits >> type & 1;
        if (!fits || (offer.memoryTypes[type].propertyFlags & flags) != flags) continue;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, request->requirements.size, type};
        if (vkAllocateMemory(engine->device, &info, NULL, &block->memory) != VK_SUCCESS) return false;
        if (mapped) CHECK(vkMapMemory(engine->device, block->memory, 0, VK_WHOLE_SIZE, 0, &block->mapped));
        engine->live_blocks++;
        return true;
    }
    return false;
}

void engine_release(void *user, const PluviaMemoryBlock *block) {
    Engine *engine = user;
    vkFreeMemory(engine->device, block->memory, NULL);
    engine->live_blocks--;
}

Texture engine_make_texture(Engine *engine, VkFormat format, VkImageUsageFlags usage) {
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    Texture texture;
    CHECK(vkCreateImage(engine->device, &info, NULL, &texture.image));
    PluviaMemoryRequest request = {.location = PLUVIA_MEMORY_DEVICE};
    vkGetImageMemoryRequirements(engine->device, texture.image, &request.requirements);
    engine_allocate(engine, &request, &texture.memory);
    CHECK(vkBindImageMemory(engine->device, texture.image, texture.memory.memory, 0));
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = texture.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {format == DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    CHECK(vkCreateImageView(engine->device, &view, NULL, &texture.view));
    return texture;
}

void engine_destroy_texture(Engine *engine, const Texture *texture) {
    vkDestroyImageView(engine->device, texture->view, NULL);
    vkDestroyImage(engine->device, texture->image, NULL);
    engine_release(engine, &texture->memory);
}

void engine_make_device(
    Engine *engine, const PluviaRequirements *needs, const VkPhysicalDeviceFeatures *features, const void *more_features) {
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = more_features,
        .queueCreateInfoCount = needs->queue_info_count,
        .pQueueCreateInfos = needs->queue_infos,
        .enabledExtensionCount = needs->extension_count,
        .ppEnabledExtensionNames = needs->extensions,
        .pEnabledFeatures = features,
    };
    CHECK(vkCreateDevice(engine->physical, &info, NULL, &engine->device));
    vkGetDeviceQueue(engine->device, needs->queues.main.family, needs->queues.main.index, &engine->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, needs->queues.main.family};
    CHECK(vkCreateCommandPool(engine->device, &pool, NULL, &engine->pool));

    engine->colour = engine_make_texture(engine, COLOUR_FORMAT, COLOUR_USAGE);
    engine->depth = engine_make_texture(engine, DEPTH_FORMAT, VK_IMAGE_USAGE_SAMPLED_BIT);
    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = sizeof(Row[HEIGHT]),
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    CHECK(vkCreateBuffer(engine->device, &buffer, NULL, &engine->pixels));
    PluviaMemoryRequest request = {.location = PLUVIA_MEMORY_DOWNLOAD};
    vkGetBufferMemoryRequirements(engine->device, engine->pixels, &request.requirements);
    engine_allocate(engine, &request, &engine->pixel_memory);
    CHECK(vkBindBufferMemory(engine->device, engine->pixels, engine->pixel_memory.memory, 0));
}

void engine_destroy(Engine *engine) {
    vkDestroyCommandPool(engine->device, engine->pool, NULL);
    engine_destroy_texture(engine, &engine->colour);
    engine_destroy_texture(engine, &engine->depth);
    vkDestroyBuffer(engine->device, engine->pixels, NULL);
    engine_release(engine, &engine->pixel_memory);
    vkDestroyDevice(engine->device, NULL);
    vkDestroyInstance(engine->instance, NULL);
}

VkCommandBuffer engine_begin(Engine *engine) {
    VkCommandBufferAllocateInfo info = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, engine->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(engine->device, &info, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void engine_submit(Engine *engine, VkCommandBuffer commands) {
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkEndCommandBuffer(commands));
    CHECK(vkQueueSubmit(engine->queue, 1, &info, VK_NULL_HANDLE));
}

static VkImageSubresourceRange barrier(
    VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {aspect, 0, 1, 0, 1},
    };
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    return barrier.subresourceRange;
}

void engine_transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    barrier(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, from, to);
}

void engine_clear(VkCommandBuffer commands, VkImage image, VkClearColorValue colour) {
    VkImageSubresourceRange all = barrier(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
    vkCmdClearColorImage(commands, image, LAYOUT, &colour, 1, &all);
}

void engine_draw_scene(Engine *engine, VkCommandBuffer commands) {
    VkImageSubresourceRange all =
        barrier(commands, engine->depth.image, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT);
    vkCmdClearDepthStencilImage(commands, engine->depth.image, LAYOUT, &engine->scene_depth, 1, &all);
    engine_clear(commands, engine->colour.image, engine->scene_colour);
}

PluviaImage engine_describe(VkImage image, VkFormat format) {
    return (PluviaImage){
        .struct_size = sizeof(PluviaImage),
        .image = image,
        .format = format,
        .width = WIDTH,
        .height = HEIGHT,
        .usage = format == DEPTH_FORMAT ? VK_IMAGE_USAGE_SAMPLED_BIT : COLOUR_USAGE,
        .before = {.layout = LAYOUT},
    };
}

Row *engine_read(Engine *engine, VkImage image) {
    VkCommandBuffer commands = engine_begin(engine);
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {WIDTH, HEIGHT, 1}};
    engine_transition(commands, image, LAYOUT, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, engine->pixels, 1, &copy);
    engine_submit(engine, commands);
    CHECK(vkDeviceWaitIdle(engine->device));
    return engine->pixel_memory.mapped;
}

bool engine_check_picture(Engine *engine) {
    Row *pixels = engine_read(engine, engine->colour.image);
    int under = 0, beside = 0;
    // Only below the horizon, since the rain above the roof shows too.
    for (int y = HEIGHT / 2; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH / 4; x++) {
            under += pixels[y][x][0] > 0.002f;
            beside += pixels[y][WIDTH - 1 - x][0] > 0.002f;
        }
    }
    printf("%d pixels of rain beside the roof, and %d under it\n", beside, under);
    return under == 0 && beside > 200;
}

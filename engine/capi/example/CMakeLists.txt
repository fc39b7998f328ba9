cmake_minimum_required(VERSION 3.20)
project(PluviaExample LANGUAGES C)
find_package(Pluvia REQUIRED)
find_package(Vulkan REQUIRED)

foreach(kind IN ITEMS shared static)
    add_executable(host_${kind} host.c engine.c)
    set_target_properties(host_${kind} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_link_libraries(host_${kind} PRIVATE Pluvia::${kind} Vulkan::Vulkan)
endforeach()

# Run it in the build folder, where its shaders are.
if(TARGET Vulkan::glslc)
    foreach(kind IN ITEMS DEFERRED FORWARD)
        string(TOLOWER ${kind}.spv spirv)
        add_custom_command(OUTPUT ${spirv} DEPENDS floor.comp
            COMMAND Vulkan::glslc -I ${Pluvia_SHADER_DIR} -D${kind} ${PROJECT_SOURCE_DIR}/floor.comp -o ${spirv})
    endforeach()
    add_executable(walkthrough walkthrough.c engine.c shading.c deferred.spv forward.spv)
    set_target_properties(walkthrough PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_link_libraries(walkthrough PRIVATE Pluvia::shared Vulkan::Vulkan)
endif()

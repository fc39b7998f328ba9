# Builds Pluvia's C libraries with cargo, and installs them with the header, a CMake package and a pkg-config file.
cmake_minimum_required(VERSION 3.20)
file(STRINGS ../../Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version ${version})
project(Pluvia VERSION ${version} LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(PLUVIA_BUILT_LIBRARIES "" CACHE PATH "A folder in which cargo has already built the libraries")
set(built ${PLUVIA_BUILT_LIBRARIES})
if(NOT built)
    find_program(CARGO cargo REQUIRED)
    set(built ${CMAKE_CURRENT_BINARY_DIR}/cargo/release)
    add_custom_target(pluvia_cargo ALL
        COMMAND ${CARGO} build --release --locked --package pluvia-capi --target-dir ${CMAKE_CURRENT_BINARY_DIR}/cargo
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        USES_TERMINAL)
endif()

set(static ${CMAKE_INSTALL_LIBDIR}/${CMAKE_STATIC_LIBRARY_PREFIX}pluvia_capi${CMAKE_STATIC_LIBRARY_SUFFIX})
set(naming "IMPORTED_NO_SONAME TRUE")
if(WIN32)
    set(shared ${CMAKE_INSTALL_BINDIR}/pluvia_capi.dll)
    set(import ${CMAKE_INSTALL_LIBDIR}/pluvia_capi.dll.lib)
    set(system_libraries ntdll userenv ws2_32 dbghelp)
    if(MINGW)
        set(import ${CMAKE_INSTALL_LIBDIR}/libpluvia_capi.dll.a)
        list(PREPEND system_libraries stdc++)
    endif()
else()
    set(shared ${CMAKE_INSTALL_LIBDIR}/libpluvia_capi${CMAKE_SHARED_LIBRARY_SUFFIX})
    set(system_libraries stdc++ pthread m ${CMAKE_DL_LIBS})
    if(APPLE)
        set(system_libraries c++ iconv)
        # The install name that build.rs gives it. CMake then adds the library's folder to a host's run path.
        set(naming "IMPORTED_SONAME @rpath/libpluvia_capi.dylib")
    endif()
endif()
foreach(library IN ITEMS ${static} ${shared} ${import})
    cmake_path(GET library FILENAME name)
    cmake_path(GET library PARENT_PATH folder)
    install(PROGRAMS ${built}/${name} DESTINATION ${folder})
endforeach()
install(FILES include/pluvia.h TYPE INCLUDE)
install(DIRECTORY ../../shaders/include DESTINATION ${CMAKE_INSTALL_DATADIR}/pluvia/shaders)

# Both descriptions find the libraries from where they lie, so an installed tree can be moved.
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Pluvia)
configure_package_config_file(PluviaConfig.cmake.in PluviaConfig.cmake INSTALL_DESTINATION ${package})
write_basic_package_version_file(PluviaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/PluviaConfig.cmake ${PROJECT_BINARY_DIR}/PluviaConfigVersion.cmake
    DESTINATION ${package})

file(RELATIVE_PATH up /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
list(JOIN system_libraries " -l" private)
configure_file(pluvia.pc.in pluvia.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pluvia.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

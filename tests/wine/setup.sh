# Runs Windows programs under Wine, on lavapipe. Source it after tools/cross.sh, and install WINE_PACKAGES.

# Without the preloader, about one program in a thousand fails to start, as Linux has put its heap where Wine needs to be.
WINE_PACKAGES=(wine wine64 wine64-preloader xvfb libvulkan1 mesa-vulkan-drivers cmake make libvulkan-dev)

# Makes `wine` work until the script ends, with a new C: drive in the given folder. Wine's Vulkan needs a display even
# with no window, so this starts one of its own.
start_wine() {
    export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
    VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd*.json)
    export VK_ICD_FILENAMES
    unset WAYLAND_DISPLAY

    coproc XVFB { exec Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset 2>/dev/null; }
    trap stop_wine EXIT
    read -r -u "${XVFB[0]}" DISPLAY
    export DISPLAY=:$DISPLAY

    mkdir --parents "$WINEPREFIX"
    wineserver --persistent
    # Wine's own services start now, so that they do not hold a test's output open.
    wine wineboot --init &>/dev/null
    WINE_SYSTEM=$WINEPREFIX/drive_c/windows/system32
    [[ -f $WINE_SYSTEM/bcryptprimitives.dll ]] ||
        "$MINGW-gcc-posix" -shared -o "$WINE_SYSTEM/bcryptprimitives.dll" tests/wine/bcryptprimitives.c
}

stop_wine() {
    wineserver --kill || true
    kill "$XVFB_PID"
}

# Builds the C example in the folder $2, through the CMake package that is installed in $1, and runs it with each library.
run_windows_example() {
    # Vulkan's headers suit every system, but the rest of /usr/include does not.
    mkdir --parents "$2/include"
    ln --symbolic /usr/include/{vulkan,vk_video} "$2/include"
    cmake_for_windows -S engine/capi/example -B "$2" -DCMAKE_PREFIX_PATH="$1" \
        -DVulkan_INCLUDE_DIR="$2/include" -DVulkan_LIBRARY="$WINE_SYSTEM/vulkan-1.dll" >/dev/null
    cmake --build "$2"
    WINEPATH=$1/bin wine "$2/host_shared.exe"
    # A host that links the static library links MinGW's C++ library too.
    WINEPATH="$(dirname "$("$MINGW-g++-posix" -print-file-name=libstdc++-6.dll)");/usr/$MINGW/lib" wine "$2/host_static.exe"
}

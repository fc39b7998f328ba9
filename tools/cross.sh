# Installs what building Pluvia for another system needs on Debian and Ubuntu. Source it after setup.sh.

CROSS_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/pluvia
WINDOWS=x86_64-pc-windows-gnu
MINGW=x86_64-w64-mingw32

# Gives cargo the standard library for a target: rustup's, or else one that cargo builds from conda-forge's copy of
# the source. It then sets $RUST_SOURCE to that source.
install_target() {
    [[ -d $(rustc --print target-libdir --target "$1") ]] && return
    echo "Installing with rustup: the standard library for $1"
    rustup target add "$1" && return

    local version prefix
    version=$(rustc --version | cut -d ' ' -f 2)
    prefix=$CROSS_CACHE/rust-src-$version
    RUST_SOURCE=$prefix/lib/rustlib/src/rust/library
    if [[ ! -d $RUST_SOURCE ]]; then
        command -v micromamba >/dev/null || fail "building for $1 needs rustup's library for it, or else micromamba"
        echo "Installing with micromamba, in $prefix: rust-src"
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps "rust-src=$version"
    fi
    echo "Cargo will build the standard library for $1 from its source."
    export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std __CARGO_TESTS_ONLY_SRC_ROOT=$RUST_SOURCE
}

# Makes `cargo build --target $WINDOWS` work, and give programs that need none of MinGW's DLLs.
install_mingw() {
    install_packages g++-mingw-w64-x86-64-posix
    install_target $WINDOWS
    local libraries=$CROSS_CACHE/mingw object
    mkdir --parents "$libraries"
    # Crates ask for `-lstdc++`. The linker looks in this folder first, where there is only the static one.
    ln --symbolic --force "$($MINGW-g++-posix -print-file-name=libstdc++.a)" "$libraries"
    if [[ -n ${RUST_SOURCE:-} ]]; then
        # Cargo does not build the two objects that begin and end a program.
        for object in rsbegin rsend; do
            rustc --target $WINDOWS --emit obj -o "$libraries/$object.o" "$RUST_SOURCE/rtstartup/$object.rs"
        done
    fi
    export CC_x86_64_pc_windows_gnu=$MINGW-gcc-posix CXX_x86_64_pc_windows_gnu=$MINGW-g++-posix
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$MINGW-gcc-posix
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L native=$libraries"
}

# Configures a CMake project for Windows. Arguments go to `cmake`.
cmake_for_windows() {
    cmake -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$MINGW-gcc-posix "$@"
}

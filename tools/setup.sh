# Installs what building and running Pluvia need on Debian and Ubuntu. The other scripts source this.

# A C and C++ compiler for a few crates, the Vulkan loader, Mesa's drivers (lavapipe runs with no GPU), what winit loads,
# and the demo's sound and gamepads.
RUN_PACKAGES=(build-essential pkg-config ca-certificates libvulkan1 mesa-vulkan-drivers
    libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1 libasound2-dev libudev-dev)

fail() {
    echo "error: $*" >&2
    exit 1
}

# Installs those of the named packages that are missing, and says so first.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Pluvia needs the equivalents of: $*"
        return
    fi
    local missing=() as_root=() package
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update --quiet=2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends "${missing[@]}"
}

# Makes `cargo` a Rust that is new enough, through rustup if the present one is not.
install_rust() {
    local wanted present
    wanted=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    present=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || true
    [[ -n $present ]] && printf '%s\n' "$wanted" "$present" | sort --version-sort --check=quiet && return
    if ! command -v rustup >/dev/null; then
        apt-cache show rustup >/dev/null 2>&1 || fail "Pluvia needs Rust $wanted or later; install it with rustup, from rustup.rs"
        install_packages rustup
    fi
    echo "Installing with rustup: Rust $wanted"
    rustup toolchain install "$wanted" --profile minimal --component clippy,rustfmt
    export RUSTUP_TOOLCHAIN=$wanted
}

CONDA_VULKAN=${XDG_CACHE_HOME:-$HOME/.cache}/pluvia/vulkan

# Puts conda-forge's lavapipe, validation layer and shaderc in $CONDA_VULKAN.
install_conda_vulkan() {
    [[ -f $CONDA_VULKAN/lib/libshaderc_shared.so ]] && return
    command -v micromamba >/dev/null || fail "PLUVIA_LAVAPIPE needs micromamba, to fetch conda-forge's lavapipe"
    echo "Installing with micromamba, in $CONDA_VULKAN: mesa-lavapipe vulkan-validation-layers shaderc"
    micromamba create --yes --quiet --prefix "$CONDA_VULKAN" --channel conda-forge mesa-lavapipe vulkan-validation-layers shaderc
}

# Makes the tests that cargo runs use that lavapipe and that validation layer.
use_conda_vulkan() {
    install_conda_vulkan
    export VK_LAYER_PATH=$CONDA_VULKAN/share/vulkan/explicit_layer.d
    export VK_ICD_FILENAMES=$CONDA_VULKAN/share/vulkan/icd.d/lvp_icd.$(uname -m).json
    # Only the tests load these libraries; the compilers keep the system's.
    export "CARGO_TARGET_$(rustc --print host-tuple | tr a-z- A-Z_)_RUNNER=env LD_LIBRARY_PATH=$CONDA_VULKAN/lib"
}

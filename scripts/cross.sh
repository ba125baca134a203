# shellcheck shell=bash
# Builds Shoal for another platform: windows or web. Source it after common.sh.

emscripten_version=4.0.9
binaryen_version=121

# Where the toolchains and Shoal's own builds go. An installed Shoal has no tests, and may be read-only.
# Its files keep their dates through an upgrade, so each content gets a build of its own.
tools=$root/build
builds=$tools
if [[ ! -d $root/tests ]]; then
    tools=${XDG_CACHE_HOME:-$HOME/.cache}/shoal
    builds=$tools/$(find "$root" -type f -exec cksum {} + | sort | cksum | cut -d' ' -f1)
fi

# The name of a platform's CMake folder. That named web is for the page.
cmake_folder() { if [[ $1 == web ]]; then echo wasm; else echo "$1"; fi; }

# Puts the platform's compiler on the PATH, and installs it first if need be.
need_toolchain() {
    need_packages cmake ninja-build gcc make python3 tcl
    if [[ $1 == windows ]]; then
        need_packages g++-mingw-w64-x86-64-posix
        return
    fi
    local home=$tools/emscripten-$emscripten_version
    if [[ ! -x $home/bin/emcc || ! -x $home-binaryen/bin/wasm-opt ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "Install micromamba first: Emscripten comes from conda-forge." >&2
            return 1
        fi
        echo "Installing Emscripten in '$home'" >&2
        local create=(micromamba create --yes --quiet --override-channels --channel conda-forge --prefix)
        "${create[@]}" "$home" "emscripten=$emscripten_version" >&2
        # The Binaryen that comes with it lacks passes that an optimised link runs.
        "${create[@]}" "$home-binaryen" "binaryen=$binaryen_version" >&2
    fi
    # It comes last on the PATH, since it has a native compiler too.
    export PATH=$PATH:$home/bin EM_BINARYEN_ROOT=$home-binaryen EMSDK_NODE=$home/bin/node
}

# cross_compile PLATFORM SOURCE FOLDER [CMAKE ARGS]: configures and builds one CMake project with that toolchain.
cross_compile() {
    local log flags="-O2 -DNDEBUG"
    log=$(cmake -S "$2" -B "$3" -GNinja --no-warn-unused-cli --toolchain "$root/cmake/toolchains/$1.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C{,XX}_FLAGS_RELEASE="$flags" "${@:4}" 2>&1) || {
        echo "$log" >&2
        return 1
    }
    cmake --build "$3" --parallel "$(cores)" -- -k 0 >&2
}

# cross_build PLATFORM [CMAKE ARGS]: builds the outside libraries, and then Shoal's modules without its command.
cross_build() {
    local folder cold=
    [[ $1 != web ]] || cold=-Os  # For the modules that a tick spends little time in, since a page downloads them.
    folder=$builds/$(cmake_folder "$1")
    need_toolchain "$1"
    cross_compile "$1" "$root/cmake/libraries" "$folder/libraries" -DDOWNLOADS="$tools/downloads" \
        -DDEBIAN_MIRROR="${DEBIAN_MIRROR:-$(debian_mirror)}"
    cross_compile "$1" "$root" "$folder" -DSHOAL_LIBRARIES="$folder/libraries" -DSHOAL_TOOLS=OFF \
        -DSHOAL_COLD_FLAG=$cold "${@:2}"
}

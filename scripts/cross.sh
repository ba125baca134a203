# shellcheck shell=bash
# Builds Shoal for another platform: windows or web. Source it after common.sh.

emscripten_version=4.0.9

# Puts the platform's compiler on the PATH, and installs it first if need be.
need_toolchain() {
    need_packages cmake ninja-build gcc make python3 tcl
    if [[ $1 == windows ]]; then
        need_packages g++-mingw-w64-x86-64-posix
        return
    fi
    local home=$root/build/emscripten-$emscripten_version
    if [[ ! -x $home/bin/emcc ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "Install micromamba first: Emscripten comes from conda-forge." >&2
            return 1
        fi
        micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$home" \
            "emscripten=$emscripten_version" >&2
    fi
    export PATH=$home/bin:$PATH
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

# cross_build PLATFORM [CMAKE ARGS]: builds the outside libraries, and then Shoal with its command, in build/PLATFORM.
cross_build() {
    need_toolchain "$1"
    cross_compile "$1" "$root/cmake/libraries" "$root/build/$1/libraries" -DDOWNLOADS="$root/build/downloads" \
        -DDEBIAN_MIRROR="${DEBIAN_MIRROR:-$(debian_mirror)}"
    cross_compile "$1" "$root" "$root/build/$1" -DSHOAL_LIBRARIES="$root/build/$1/libraries" "${@:2}"
}

# shellcheck shell=bash
# What the scripts share: the Debian packages, and how to build. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

simulation_libraries=(
    libglm-dev libhwy-dev libcli11-dev libfmt-dev nlohmann-json3-dev libtomlplusplus-dev libzstd-dev libutfcpp-dev
    libtinygltf-dev libspng-dev libjpeg-dev libmeshoptimizer-dev libenet-dev libsodium-dev libsqlite3-dev
    librecast-dev libdraco-dev libstb-dev libvorbis-dev libwebsockets-dev
)
build_packages=(
    g++ cmake ninja-build pkg-config "${simulation_libraries[@]}"
    libsdl2-dev libepoxy-dev libfreetype-dev libharfbuzz-dev libunibreak-dev fonts-dejavu-core libimgui-dev
    libegl1 libgl1 libgles2 libgl1-mesa-dri
)
test_packages=(
    "${build_packages[@]}" libbenchmark-dev libbullet-dev libgtest-dev libturbojpeg0-dev
    doxygen dpkg-dev file git mold python3 xvfb xdotool
)
lint_packages=(clang-format-19 clang-tidy-22 clang-22)

# The loaders of files, and then the readers of packets.
fuzz_targets=(scene save replay gltf model navmesh episode hdr sound options snapshots inputs letters rollback_server rollback_client)

is_installed() { [[ $(dpkg-query -W -f='${Status}' "$1" 2>/dev/null) == *"ok installed"* ]]; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# The URL of the Debian archive that this machine uses.
debian_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' 'Component: main' |
        sed -n '\|/debian/$|{s|/$||p;q}'
}

# Installs miniaudio, for which Debian 12 has no package. That of Debian 13 is three headers and depends on nothing. It
# is fetched with package lists of its own, so the machine's sources stay as they are.
install_miniaudio() (
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    cd "$folder"
    mkdir -p lists/partial
    echo "deb $(debian_mirror) trixie main" >sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- -o Dir::Cache::pkgcache=
        -o "Dir::State::Lists=$folder/lists" -o Dir::Cache::srcpkgcache= -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update && "${apt[@]}" download libminiaudio-dev && as_root dpkg -i libminiaudio-dev_*.deb
)

# Installs those of the named Debian packages that are missing, and miniaudio with Shoal's other decoder. Elsewhere
# it lists them all, and lets the build try.
need_packages() {
    if ! grep -qx 'ID=debian' /etc/os-release 2>/dev/null || ! grep -qx 'VERSION_ID="12"' /etc/os-release; then
        echo "This is not Debian 12, so nothing is installed for you. Shoal needs what Debian 12 calls: $*," \
            "and the header miniaudio.h" >&2
        return
    fi

    if [[ " $* " == *" libvorbis-dev "* ]] && ! is_installed libminiaudio-dev && ! install_miniaudio >&2; then
        echo "Could not install libminiaudio-dev from Debian 13." >&2
        return 1
    fi
    local package missing=()
    for package in "$@"; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing missing packages: ${missing[*]}" >&2
    # One broken source makes the update fail, though the packages that we need may be there all the same.
    as_root apt-get update -qq >&2 || true
    if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >&2; then
        echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
}

# Installs what web/package.json pins: the page's linter and type checker, and the driver of the browser tests.
need_node_modules() {
    command -v npm >/dev/null || need_packages nodejs npm
    [[ $root/web/node_modules/.package-lock.json -nt $root/web/package-lock.json ]] ||
        npm ci --prefix "$root/web" --silent --ignore-scripts --no-audit >&2
}

# The cores that this process may use, by its affinity mask and its container's quota.
cores() {
    local count quota period
    count=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
    if read -r quota period 2>/dev/null </sys/fs/cgroup/cpu.max && [[ $quota != max ]]; then
        quota=$(((quota + period - 1) / period))
        count=$((quota < count ? quota : count))
    fi
    echo "$count"
}

# Runs a command whose malloc asks for huge pages, which saves a compiler about a fifteenth of its time.
with_huge_pages() { GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "$@"; }

# Configures a preset. It says nothing unless that fails.
configure() {
    local log
    log=$(cmake -S "$root" --preset "$@" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# Builds a preset, or the named targets of it. Standard output is left to the program that runs next.
build() {
    local preset=$1
    shift
    [[ -f $root/build/$preset/build.ninja ]] || configure "$preset"
    with_huge_pages cmake --build "$root/build/$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}" \
        --target "${@:-all}" >&2
}

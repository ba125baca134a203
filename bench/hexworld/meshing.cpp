#include <shoal/jobs/timeline.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "hexworld/plain_mesher.hpp"
#include "parts.hpp"

namespace {

using namespace shoal;
using namespace shoal::detail::hex;

/// The chunks of a square round the sample's start, and the rim that their meshes need.
constexpr int meshed_side = 32;
constexpr int land_side = meshed_side + 2;

/// The best of several passes over them all, in microseconds a chunk.
double best_pass(std::size_t chunks, FunctionRef<void(std::size_t)> work) {
    std::int64_t best = INT64_MAX;
    for (int pass = 0; pass < 5; ++pass) {
        const std::int64_t start = Timeline::now();
        for (std::size_t i = 0; i < chunks; ++i) work(i);
        best = std::min(best, Timeline::now() - start);
    }
    return static_cast<double>(best) / 1000 / static_cast<double>(chunks);
}

}  // namespace

bool time_meshing() {
    const HexGrid grid;
    const BlockKinds kinds;
    const Generator generator = Generator::landscape();
    const auto place_of = [&](std::size_t i) {
        return grid.wrap_chunk(ivec2(i % land_side, i / land_side) - land_side / 2);
    };
    std::vector<Sections> land(std::size_t{land_side} * land_side);
    const double generating = best_pass(land.size(), [&](std::size_t i) {
        NewChunk chunk(grid, kinds, 3, generator.version, place_of(i));
        generator.fill(chunk);
        land[i] = std::move(chunk).finish();
    });

    std::vector<Surroundings> all;
    for (int i = 0; i < meshed_side * meshed_side; ++i) {
        const int first = i / meshed_side * land_side + i % meshed_side;
        Surroundings& around = all.emplace_back(Surroundings{place_of(first + land_side + 1)});
        for (int k = 0; k < 9; ++k) around.chunks[k] = &land[first + k / 3 * land_side + k % 3];
    }

    std::vector<std::vector<Face>> faces(all.size());
    const double plain_us = best_pass(all.size(), [&](std::size_t i) { plain::mesh(all[i], kinds, faces[i]); });
    fmt::print("Meshing {} chunks of the landscape, on one thread (generating one takes {:.0f} us)\n", all.size(),
               generating);
    fmt::print("  plain    {:7.1f} us a chunk\n", plain_us);

    std::vector<ChunkMesh> meshes(all.size());
    for (const SimdTarget simd : SimdTarget::available()) {
        const double fast_us =
            best_pass(all.size(), [&](std::size_t i) { mesh_sections(all[i], all_sections, kinds, simd, meshes[i]); });
        fmt::print("  {:<8} {:7.1f} us a chunk, {:.1f}x\n", simd.name(), fast_us, plain_us / fast_us);
    }

    std::size_t plain_faces = 0;
    std::size_t merged_faces = 0;
    bool same = true;
    for (std::size_t i = 0; i < all.size(); ++i) {
        std::ranges::sort(faces[i]);
        same = same && plain::unmerged(meshes[i]) == faces[i];
        plain_faces += faces[i].size();
        for (const SectionMesh& section : meshes[i]) merged_faces += section.faces.size();
    }
    fmt::print("  {} faces a chunk, merged into {}: {}\n", plain_faces / all.size(), merged_faces / all.size(),
               same ? "the same surface" : "THEY DIFFER");
    return same;
}

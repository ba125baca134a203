#include <shoal/jobs/timeline.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "hexworld/plain_mesher.hpp"
#include "parts.hpp"
#include "percentile.hpp"

namespace {

using namespace shoal;
using namespace shoal::detail::hex;

/// The chunks of a square round the sample's start, and the rim that their meshes need.
constexpr int meshed_side = 32;
constexpr int land_side = meshed_side + 2;

constexpr int rounds = 15;

/// Times one pass of `work` over all chunks, in microseconds a chunk.
double time_pass(std::size_t chunks, FunctionRef<void(std::size_t)> work) {
    const std::int64_t start = Timeline::now();
    for (std::size_t i = 0; i < chunks; ++i) work(i);
    return static_cast<double>(Timeline::now() - start) / 1000 / static_cast<double>(chunks);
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
    const double generating = time_pass(land.size(), [&](std::size_t i) {
        NewChunk chunk(grid, kinds, 3, generator.version, place_of(i));
        generator.fill(chunk);
        land[i] = detail::hex::finish(std::move(chunk));
    });

    std::vector<ChunkNeighborhood> all;
    for (int i = 0; i < meshed_side * meshed_side; ++i) {
        const int first = i / meshed_side * land_side + i % meshed_side;
        ChunkNeighborhood& around = all.emplace_back(ChunkNeighborhood{place_of(first + land_side + 1)});
        for (int k = 0; k < 9; ++k) around.chunks[k] = &land[first + k / 3 * land_side + k % 3];
    }

    std::vector<std::vector<BlockFace>> faces(all.size());
    std::vector<ChunkMesh> meshes(all.size());
    const auto targets = SimdTarget::available();
    std::vector<double> plain_times;
    std::vector<std::vector<double>> fast_times(targets.size());
    // The meshers take turns, so that a machine whose speed drifts slows them alike.
    for (int round = 0; round < rounds; ++round) {
        plain_times.push_back(time_pass(all.size(), [&](std::size_t i) { plain::mesh(all[i], kinds, faces[i]); }));
        for (std::size_t t = 0; t < targets.size(); ++t) {
            fast_times[t].push_back(time_pass(all.size(), [&](std::size_t i) {
                mesh_sections(all[i], all_sections, kinds, {}, targets[t], meshes[i]);
            }));
        }
    }

    const double plain_us = bench::median(plain_times);
    fmt::print("Meshing {} chunks of the landscape, on one thread (generating one takes {:.0f} us)\n", all.size(),
               generating);
    fmt::print("  plain    {:7.1f} us a chunk\n", plain_us);
    for (std::size_t t = 0; t < targets.size(); ++t) {
        const double fast_us = bench::median(fast_times[t]);
        fmt::print("  {:<8} {:7.1f} us a chunk, {:.1f}x\n", targets[t].name(), fast_us, plain_us / fast_us);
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

#pragma once

#include <shoal/core/function.hpp>
#include <shoal/hexworld/meshes.hpp>
#include <shoal/render/gl.hpp>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

namespace shoal::detail {

/// The GPU's copy of a block world's meshes: one texture of faces, shared out by a best-fit allocator.
class FaceBuffer {
public:
    /// Where one section's faces lie: from the face `first` of the buffer on, in the groups of SectionFaces.
    struct Section {
        std::uint64_t version = 0;
        std::uint32_t first = 0;
        SectionFaces::GroupStarts starts{};
    };

    /// The uploaded sections of one chunk, and the chunk's version at that time.
    struct Chunk {
        std::uint64_t version = 0;
        std::array<Section, HexGrid::sections> sections;
    };

    /// The chunk of an index, or null if it has not been uploaded.
    const Chunk* find(int chunk) const;

    /// Uploads those sections of a chunk that have changed, and returns their bytes. Those for which the driver has no
    /// room stay empty, and the chunk keeps its old version.
    std::size_t upload(const BlockMeshes& meshes, int chunk);
    /// Frees the faces of each chunk for which `should_evict` is true.
    void evict(FunctionRef<bool(int chunk)> should_evict);

    /// Makes room for so many faces in all, as far as the driver can. Growing copies them all, so reserve early.
    void reserve(std::size_t faces);
    const gl::DataTexture& texture() const { return texture_; }

private:
    std::optional<std::uint32_t> allocate(std::uint32_t count);
    void release(std::uint32_t first, std::uint32_t count);

    gl::DataTexture texture_{2};
    std::unordered_map<int, Chunk> chunks_;
    /// The free ranges, twice: the length of each by its start, to merge neighbours; and each length with its start, to
    /// find the best fit.
    std::map<std::uint32_t, std::uint32_t> free_by_start_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> free_by_length_;
};

}  // namespace shoal::detail

#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "hexworld/chunk_table.hpp"
#include "render/gl/state.hpp"

namespace shoal::detail {

/// The graphics card's copy of a block world's meshes, all in one buffer.
class FaceStore {
public:
    /// One section's faces, from the `first` of the buffer on.
    struct Part {
        std::uint64_t serial = 0;
        std::uint32_t first = 0;
        hex::GroupStarts starts{};
    };

    struct Entry {
        std::uint64_t serial = 0;
        std::array<Part, hex::section_count> parts;
    };

    /// Null until the chunk has been sent.
    const Entry* find(int chunk) const;

    /// Sends those of its sections that have changed, and returns their bytes.
    std::size_t send(const hex::Resident& chunk);
    void forget(FunctionRef<bool(int chunk)> is_spare);

    /// Growing copies the whole buffer, so make room early.
    void reserve(std::uint32_t faces);
    /// As the sampler u_values.
    void bind() const { gl::bind(gl::Unit::values, GL_TEXTURE_BUFFER, texture_); }

private:
    std::uint32_t take_room(std::uint32_t count);
    void give_room(std::uint32_t first, std::uint32_t count);

    gl::Buffer buffer_;
    gl::Texture texture_;
    std::uint32_t capacity_ = 0;
    std::unordered_map<int, Entry> entries_;
    /// The free stretches, twice: the length of each by its start, and each length with its start.
    std::map<std::uint32_t, std::uint32_t> gaps_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> gaps_by_length_;
};

}  // namespace shoal::detail

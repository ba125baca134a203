#include <shoal/hexworld/meshes.hpp>

#include "hexworld/state.hpp"

namespace shoal {
namespace {

const detail::hex::ResidentChunk* find_checked(const detail::hex::State& state, int chunk_index) {
    const int count = state.store->chunk_count();
    SHOAL_REQUIRE(chunk_index >= 0 && chunk_index < count, "the world has ", count, " chunks, and none has the index ",
                  chunk_index);
    return state.cache.find(chunk_index);
}

}  // namespace

BlockMeshes::BlockMeshes(const HexWorld& world)
    : state_(&detail::hex::State::of(world)), lifetime_(detail::hex::State::watch(world)) {}

bool BlockMeshes::is_of(const HexWorld& world) const {
    return !lifetime_.expired() && state_ == &detail::hex::State::of(world);
}

std::uint64_t BlockMeshes::version(int chunk_index) const {
    const auto* const chunk = find_checked(state(), chunk_index);
    return chunk ? chunk->mesh_version : 0;
}

SectionFaces BlockMeshes::section(int chunk_index, int section) const {
    SHOAL_REQUIRE(section >= 0 && section < HexGrid::sections, "a chunk has the sections 0 to 15, and not ", section);
    const auto* const chunk = find_checked(state(), chunk_index);
    if (!chunk) return {};
    return {chunk->section_versions[section], chunk->mesh[section].faces, chunk->mesh[section].starts};
}

bool BlockMeshes::shows(ivec2 chunk) const { return state().streamer.filter().shows(chunk); }

const detail::hex::State& BlockMeshes::state() const {
    SHOAL_REQUIRE(!lifetime_.expired(), "the HexWorld of these BlockMeshes has been closed");
    return *state_;
}

}  // namespace shoal

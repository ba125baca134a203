#include "glue/hexworld_render/face_buffer.hpp"

#include <algorithm>

namespace shoal::detail {

const FaceBuffer::Chunk* FaceBuffer::find(int chunk) const {
    const auto found = chunks_.find(chunk);
    return found == chunks_.end() ? nullptr : &found->second;
}

std::size_t FaceBuffer::upload(const BlockMeshes& meshes, int chunk) {
    Chunk& entry = chunks_[chunk];
    bool fits = true;
    std::size_t sent = 0;
    for (int section = 0; section < HexGrid::sections; ++section) {
        Section& part = entry.sections[section];
        const SectionFaces mesh = meshes.section(chunk, section);
        if (part.version == mesh.version) continue;
        release(part.first, part.starts.back());
        const std::optional<std::uint32_t> first = allocate(mesh.starts.back());
        part = first ? Section{mesh.version, *first, mesh.starts} : Section();
        fits &= first.has_value();
        if (!first || mesh.faces.empty()) continue;
        texture_.write(part.first, mesh.faces.data(), mesh.faces.size());
        sent += mesh.faces.size_bytes();
    }
    if (fits) entry.version = meshes.version(chunk);
    return sent;
}

void FaceBuffer::evict(FunctionRef<bool(int chunk)> should_evict) {
    std::erase_if(chunks_, [&](const std::pair<const int, Chunk>& each) {
        if (!should_evict(each.first)) return false;
        for (const Section& part : each.second.sections) release(part.first, part.starts.back());
        return true;
    });
}

void FaceBuffer::reserve(std::size_t faces) {
    const auto before = static_cast<std::uint32_t>(texture_.size());
    texture_.grow(std::min(faces, gl::DataTexture::max_size()));
    release(before, static_cast<std::uint32_t>(texture_.size()) - before);
}

std::optional<std::uint32_t> FaceBuffer::allocate(std::uint32_t count) {
    if (count == 0) return 0;
    const auto has_room = [&] { return !free_by_length_.empty() && free_by_length_.rbegin()->first >= count; };
    if (!has_room()) reserve(texture_.size() + texture_.size() / 2 + count);
    if (!has_room()) return std::nullopt;
    const auto [length, first] = free_by_length_.extract(free_by_length_.lower_bound({count, 0})).value();
    free_by_start_.erase(first);
    release(first + count, length - count);
    return first;
}

void FaceBuffer::release(std::uint32_t first, std::uint32_t count) {
    if (count == 0) return;
    const auto join = [&](auto gap) {
        first = std::min(first, gap->first);
        count += gap->second;
        free_by_length_.erase({gap->second, gap->first});
        free_by_start_.erase(gap);
    };
    if (const auto after = free_by_start_.find(first + count); after != free_by_start_.end()) join(after);
    if (auto before = free_by_start_.lower_bound(first); before != free_by_start_.begin()) {
        --before;
        if (before->first + before->second == first) join(before);
    }
    free_by_start_[first] = count;
    free_by_length_.emplace(count, first);
}

}  // namespace shoal::detail

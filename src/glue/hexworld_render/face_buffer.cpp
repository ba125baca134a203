#include "glue/hexworld_render/face_buffer.hpp"

#include <shoal/render/opengl.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

GLsizeiptr bytes_of_faces(std::size_t count) { return static_cast<GLsizeiptr>(count * sizeof(BlockFace)); }

}  // namespace

const FaceBuffer::Chunk* FaceBuffer::find(int chunk) const {
    const auto found = chunks_.find(chunk);
    return found == chunks_.end() ? nullptr : &found->second;
}

std::size_t FaceBuffer::upload(const BlockMeshes& meshes, int chunk) {
    Chunk& entry = chunks_[chunk];
    entry.version = meshes.version(chunk);
    std::size_t sent = 0;
    for (int section = 0; section < HexGrid::sections; ++section) {
        Section& part = entry.sections[section];
        const SectionFaces mesh = meshes.section(chunk, section);
        if (part.version == mesh.version) continue;
        release(part.first, part.starts.back());
        part = {mesh.version, allocate(mesh.starts.back()), mesh.starts};
        if (mesh.faces.empty()) continue;
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_);
        glBufferSubData(GL_COPY_WRITE_BUFFER, bytes_of_faces(part.first), bytes_of_faces(mesh.faces.size()),
                        mesh.faces.data());
        sent += mesh.faces.size();
    }
    return bytes_of_faces(sent);
}

void FaceBuffer::evict(FunctionRef<bool(int chunk)> should_evict) {
    std::erase_if(chunks_, [&](const std::pair<const int, Chunk>& each) {
        if (!should_evict(each.first)) return false;
        for (const Section& part : each.second.sections) release(part.first, part.starts.back());
        return true;
    });
}

void FaceBuffer::reserve(std::uint32_t faces) {
    if (faces <= capacity_) return;
    gl::Buffer larger;
    glBindBuffer(GL_COPY_WRITE_BUFFER, larger);
    glBufferData(GL_COPY_WRITE_BUFFER, bytes_of_faces(faces), nullptr, GL_DYNAMIC_DRAW);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer_);
    if (capacity_ > 0) glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, bytes_of_faces(capacity_));
    buffer_ = std::move(larger);
    bind();
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, buffer_);
    release(capacity_, faces - capacity_);
    capacity_ = faces;
}

void FaceBuffer::bind() const { glBindTexture(GL_TEXTURE_BUFFER, texture_); }

std::uint32_t FaceBuffer::allocate(std::uint32_t count) {
    if (count == 0) return 0;
    if (free_by_length_.empty() || free_by_length_.rbegin()->first < count) reserve(capacity_ + capacity_ / 2 + count);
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

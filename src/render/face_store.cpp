#include "render/face_store.hpp"

namespace shoal::detail {
namespace {

GLsizeiptr bytes_of_faces(std::size_t count) { return static_cast<GLsizeiptr>(count * sizeof(hex::Face)); }

}  // namespace

const FaceStore::Entry* FaceStore::find(int chunk) const {
    const auto found = entries_.find(chunk);
    return found == entries_.end() ? nullptr : &found->second;
}

std::size_t FaceStore::send(const hex::Resident& chunk) {
    Entry& entry = entries_[chunk.number];
    entry.serial = chunk.mesh_serial;
    std::size_t sent = 0;
    for (int section = 0; section < hex::section_count; ++section) {
        Part& part = entry.parts[section];
        if (part.serial == chunk.section_serials[section]) continue;
        const hex::SectionMesh& mesh = chunk.mesh[section];
        give_room(part.first, part.starts.back());
        part = {chunk.section_serials[section], take_room(mesh.starts.back()), mesh.starts};
        if (mesh.faces.empty()) continue;
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_);
        glBufferSubData(GL_COPY_WRITE_BUFFER, bytes_of_faces(part.first), bytes_of_faces(mesh.faces.size()),
                        mesh.faces.data());
        sent += mesh.faces.size();
    }
    return bytes_of_faces(sent);
}

void FaceStore::forget(FunctionRef<bool(int chunk)> is_spare) {
    std::erase_if(entries_, [&](const std::pair<const int, Entry>& each) {
        if (!is_spare(each.first)) return false;
        for (const Part& part : each.second.parts) give_room(part.first, part.starts.back());
        return true;
    });
}

void FaceStore::reserve(std::uint32_t faces) {
    if (faces <= capacity_) return;
    gl::Buffer larger;
    glBindBuffer(GL_COPY_WRITE_BUFFER, larger);
    glBufferData(GL_COPY_WRITE_BUFFER, bytes_of_faces(faces), nullptr, GL_DYNAMIC_DRAW);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer_);
    if (capacity_ > 0) glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, bytes_of_faces(capacity_));
    buffer_ = std::move(larger);
    bind();
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, buffer_);
    give_room(capacity_, faces - capacity_);
    capacity_ = faces;
}

std::uint32_t FaceStore::take_room(std::uint32_t count) {
    if (count == 0) return 0;
    if (gaps_by_length_.empty() || gaps_by_length_.rbegin()->first < count) reserve(capacity_ + capacity_ / 2 + count);
    const auto [length, first] = gaps_by_length_.extract(gaps_by_length_.lower_bound({count, 0})).value();
    gaps_.erase(first);
    give_room(first + count, length - count);
    return first;
}

void FaceStore::give_room(std::uint32_t first, std::uint32_t count) {
    if (count == 0) return;
    const auto join = [&](auto gap) {
        first = std::min(first, gap->first);
        count += gap->second;
        gaps_by_length_.erase({gap->second, gap->first});
        gaps_.erase(gap);
    };
    if (const auto after = gaps_.find(first + count); after != gaps_.end()) join(after);
    if (auto before = gaps_.lower_bound(first); before != gaps_.begin()) {
        --before;
        if (before->first + before->second == first) join(before);
    }
    gaps_[first] = count;
    gaps_by_length_.emplace(count, first);
}

}  // namespace shoal::detail

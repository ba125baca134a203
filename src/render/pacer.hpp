#pragma once

#include <string_view>
#include <utility>

#include "render/gl/state.hpp"

namespace shoal::detail {

/// Mesa's software driver keeps half a kilobyte for each triangle that it has yet to draw, and lets a whole landscape
/// pile up. This holds it to two batches. Any other driver gets everything at once.
class Pacer {
public:
    Pacer() = default;
    Pacer(const Pacer&) = delete;
    Pacer& operator=(const Pacer&) = delete;
    ~Pacer() { glDeleteSync(last_batch_); }

    bool has_room() const { return !is_software_ || triangles_ < batch_triangles; }
    void add(int triangles) { triangles_ += triangles; }

    void make_room() {
        if (has_room()) return;
        triangles_ = 0;
        GLsync before = std::exchange(last_batch_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        if (before) glClientWaitSync(before, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
        glDeleteSync(before);
    }

private:
    static constexpr int batch_triangles = 20'000;

    bool is_software_ =
        std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe");
    std::int64_t triangles_ = 0;
    GLsync last_batch_ = nullptr;
};

}  // namespace shoal::detail

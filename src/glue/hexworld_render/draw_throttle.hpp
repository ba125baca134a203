#pragma once

#include <shoal/render/opengl.hpp>

#include <cstdint>
#include <string_view>
#include <utility>

namespace shoal::detail {

/// Limits the triangles in flight on Mesa's software driver to two batches, with fences. That driver keeps half a
/// kilobyte for each triangle that it has yet to draw, and would let a whole landscape pile up. Any other driver gets
/// everything at once.
class DrawThrottle {
public:
    DrawThrottle() = default;
    DrawThrottle(const DrawThrottle&) = delete;
    DrawThrottle& operator=(const DrawThrottle&) = delete;
    ~DrawThrottle() { glDeleteSync(last_batch_); }

    /// Counts triangles that have been issued. Once they fill a batch, it waits until the batch before has been drawn.
    void add(int triangles) {
        triangles_ += triangles;
        if (!is_software_ || triangles_ < batch_triangles) return;
        triangles_ = 0;
        GLsync before = std::exchange(last_batch_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        if (before) glClientWaitSync(before, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
        glDeleteSync(before);
    }

private:
    static constexpr int batch_triangles = 16'000;

    bool is_software_ =
        std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe");
    std::int64_t triangles_ = 0;
    GLsync last_batch_ = nullptr;
};

}  // namespace shoal::detail

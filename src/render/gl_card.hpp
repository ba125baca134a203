#pragma once

#include "render/gl.hpp"
#include "visual/card.hpp"

namespace shoal::detail {

/// The GpuDevice of OpenGL: it gives a DrawList its buffers.
class GlCard final : public Card {
public:
    GlCard();

    std::unique_ptr<CardBuffer> make_buffer() override;
    std::size_t max_slots() const override { return max_slots_; }

    // These two take only buffers that a GlDevice has created.

    static GLuint id_of(const CardBuffer& buffer);
    /// Binds a buffer as a buffer texture. One buffer must always be given the same `format`.
    static void offer(const CardBuffer& buffer, gl::Unit unit, GLenum format);

private:
    std::size_t max_slots_;
};

}  // namespace shoal::detail

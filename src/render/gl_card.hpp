#pragma once

#include "render/gl.hpp"
#include "visual/card.hpp"

namespace shoal::detail {

/// Gives a Batcher OpenGL's buffers.
class GlCard final : public Card {
public:
    GlCard();

    std::unique_ptr<CardBuffer> make_buffer() override;
    std::size_t max_slots() const override { return max_slots_; }

    // For a buffer that it has made.

    static GLuint id_of(const CardBuffer& buffer);
    /// Lets shaders read it as a buffer texture, always of the same format.
    static void offer(const CardBuffer& buffer, gl::Unit unit, GLenum format);

private:
    std::size_t max_slots_;
};

}  // namespace shoal::detail

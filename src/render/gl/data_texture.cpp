#include <shoal/render/gl.hpp>

#include <algorithm>

#include "render/gl/state.hpp"

namespace shoal::gl {
namespace {

GLenum layout_of(int words) { return words == 1 ? GL_RED_INTEGER : words == 2 ? GL_RG_INTEGER : GL_RGBA_INTEGER; }

}  // namespace

DataTexture::DataTexture(int words) : words_(words), row_(data_row()) {
    SHOAL_REQUIRE(words == 1 || words == 2 || words == 4, "a texel has 1, 2 or 4 words, not ", words);
}

std::size_t DataTexture::max_size() { return std::size_t{1} * data_row() * max_texture_side(); }

void DataTexture::grow(std::size_t texels, bool keeps_contents) {
    if (texels <= size()) return;
    SHOAL_REQUIRE(texels <= max_size(), "the graphics driver has room for ", max_size(), " texels, not ", texels);
    const ivec2 before = std::exchange(sides_, ivec2(std::min<std::size_t>(texels, row_), (texels + row_ - 1) / row_));
    const Texture old = std::exchange(texture_, Texture());
    gl::bind(Unit::texture, GL_TEXTURE_2D, texture_);
    const GLint format = words_ == 1 ? GL_R32UI : words_ == 2 ? GL_RG32UI : GL_RGBA32UI;
    glTexImage2D(GL_TEXTURE_2D, 0, format, sides_.x, sides_.y, 0, layout_of(words_), GL_UNSIGNED_INT, nullptr);
    set_sampling(GL_NEAREST, GL_NEAREST);
    if (!keeps_contents || before.x == 0) return;

    const auto bound = static_cast<GLuint>(limit(GL_READ_FRAMEBUFFER_BINDING));
    const Framebuffer source;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, old, 0);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, before.x, before.y);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, bound);
}

void DataTexture::write(std::size_t first, const void* texels, std::size_t count) const {
    SHOAL_REQUIRE(first + count <= size(), "cannot write texels up to ", first + count, " of ", size());
    gl::bind(Unit::texture, GL_TEXTURE_2D, texture_);
    // As a number, since with an unpack buffer it is an offset, and may be null.
    auto from = reinterpret_cast<std::uintptr_t>(texels);
    // The end of a row, whole rows, and the start of one.
    while (count > 0) {
        const std::size_t width = std::min(count, row_ - first % row_);
        const std::size_t rows = std::cmp_equal(width, row_) ? count / row_ : 1;
        glTexSubImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(first % row_), static_cast<GLint>(first / row_),
                        static_cast<GLsizei>(width), static_cast<GLsizei>(rows), layout_of(words_), GL_UNSIGNED_INT,
                        offset(from));
        first += width * rows;
        count -= width * rows;
        from += width * rows * words_ * sizeof(GLuint);
    }
}

}  // namespace shoal::gl

#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <memory>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): FreeType's.
struct FT_LibraryRec_;
struct FT_FaceRec_;
// NOLINTEND(readability-identifier-naming)

namespace shoal::detail {

/// Where Debian, Arch and Fedora keep them.
inline constexpr const char* cjk_fonts[] = {"/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
                                            "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
                                            "/usr/share/fonts/google-noto-cjk/NotoSansCJK-Regular.ttc"};
inline constexpr const char* plain_fonts[] = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                              "/usr/share/fonts/TTF/DejaVuSans.ttf",
                                              "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"};

/// A character as pixels.
struct Glyph {
    ivec2 size{0};
    /// Of its top left corner, from the pen on the base line; y is down.
    ivec2 offset{0};
    float advance = 0;
    /// A byte for each pixel, in rows from the top.
    std::vector<std::uint8_t> coverage = {};
};

/// Fonts, of which the first that has a character draws it.
class Fonts {
public:
    Fonts();

    Status add(const std::string& path);
    /// Passes over those that are not there.
    void add_usual();

    /// For lines that are `height` pixels apart. One that no font has is a '?'. With no font at all, ASCII is drawn in
    /// strokes.
    Glyph draw(char32_t character, int height) const;

private:
    std::unique_ptr<FT_LibraryRec_, int (*)(FT_LibraryRec_*)> library_;
    /// They end with the library.
    std::vector<FT_FaceRec_*> faces_;
};

/// Takes a character from the front of a text. A byte that is no UTF-8 is U+FFFD.
char32_t take_character(std::string_view& text);

}  // namespace shoal::detail

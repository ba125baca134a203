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

/// The paths of the fallback fonts on Debian, Arch and Fedora.
inline constexpr const char* cjk_fonts[] = {"/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
                                            "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
                                            "/usr/share/fonts/google-noto-cjk/NotoSansCJK-Regular.ttc"};
inline constexpr const char* latin_fonts[] = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                              "/usr/share/fonts/TTF/DejaVuSans.ttf",
                                              "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"};

/// A rasterised character.
struct Glyph {
    ivec2 size{0};
    /// The offset of the bitmap's top left corner from the pen on the baseline; y is down.
    ivec2 offset{0};
    /// How far the pen moves on after this glyph, in pixels.
    float advance = 0;
    /// The bitmap: a byte of coverage for each pixel, in rows from the top.
    std::vector<std::uint8_t> coverage = {};
};

/// A fallback chain of FreeType fonts: the first that has a character draws it.
class Fonts {
public:
    Fonts();

    /// Appends a TrueType or OpenType file to the chain.
    Status add(const std::string& path);
    /// Appends the system's DejaVu Sans and Noto Sans CJK, where they are installed.
    void add_system_fonts();

    /// Rasterises a character for lines that are `height` pixels apart. A character that no font has becomes a '?'.
    /// With no font at all, ASCII is drawn in a built-in stroke font.
    Glyph draw(char32_t character, int height) const;

private:
    std::unique_ptr<FT_LibraryRec_, int (*)(FT_LibraryRec_*)> library_;
    /// The fonts of the chain. `library_` owns and frees them.
    std::vector<FT_FaceRec_*> faces_;
};

}  // namespace shoal::detail

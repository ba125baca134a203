#include "render/hud/font_files.hpp"

#include <shoal/core/path.hpp>
#include <shoal/core/program_files.hpp>

#include <algorithm>
#include <cstdlib>

namespace shoal::detail {

std::vector<std::string> packaged_fonts() {
    std::vector<std::string> paths;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(native_path(asset_path("fonts")), ignored))
        paths.push_back(path_text(entry.path()));
    std::ranges::sort(paths);
    return paths;
}

#ifdef _WIN32
namespace {

std::string in_windows(const char* font) {
    const char* const folder = std::getenv("WINDIR");
    return std::string(folder ? folder : "C:/Windows") + "/Fonts/" + font;
}

}  // namespace

std::vector<std::string> system_latin_fonts() { return {in_windows("segoeui.ttf"), in_windows("arial.ttf")}; }

std::vector<std::string> system_cjk_fonts() { return {in_windows("YuGothM.ttc"), in_windows("msyh.ttc")}; }
#else
// Debian, Arch and Fedora.

std::vector<std::string> system_latin_fonts() {
    return {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
            "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"};
}

std::vector<std::string> system_cjk_fonts() {
    return {"/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
            "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
            "/usr/share/fonts/google-noto-cjk/NotoSansCJK-Regular.ttc"};
}
#endif

}  // namespace shoal::detail

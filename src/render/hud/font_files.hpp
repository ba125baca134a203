#pragma once

#include <string>
#include <vector>

namespace shoal::detail {

/// The files in "assets/fonts" beside the program, by name.
std::vector<std::string> packaged_fonts();
/// Where a system may have a font for Latin, Greek and Cyrillic, and one for Chinese, Japanese and Korean. The first
/// that is there will do.
std::vector<std::string> system_latin_fonts();
std::vector<std::string> system_cjk_fonts();

}  // namespace shoal::detail

#pragma once

#include <string>

namespace shoal::detail::runner {

std::string lower_case(std::string text);

/// In lower case, with its dot.
std::string ending_of(const std::string& path);

/// The same for every name of one file, as far as links allow.
std::string real_path(const std::string& path);

/// Under whatever names or links. The file need not exist yet.
bool is_same_file(const std::string& a, const std::string& b);

}  // namespace shoal::detail::runner

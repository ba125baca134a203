#include <shoal/core/type_info.hpp>

#include <shoal/core/check.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

/// Whether the name shows that the type belongs to one source file or one function.
bool is_local(std::string_view name) {
    constexpr std::string_view marks[] = {
        "{anonymous}", "(anonymous", ")::", " const::", "<lambda", "(lambda", "unnamed "};
    return std::ranges::any_of(marks, [&](std::string_view mark) { return name.find(mark) != std::string_view::npos; });
}

}  // namespace

bool same_type_across_binaries(const TypeInfo& a, const TypeInfo& b) {
    // The linker leaves one TypeInfo for each type in a binary, so two in one binary are two types, whatever they are
    // called.
    if (a.binary == b.binary || a.name != b.name || is_local(a.name)) return false;
    SHOAL_REQUIRE(a.size == b.size && a.alignment == b.alignment, "two binaries disagree on the type ", a.name, ": ",
                  a.size, " bytes aligned to ", a.alignment, " in one, ", b.size, " aligned to ", b.alignment,
                  " in the other. Rebuild both from one definition, or rename one of the types");
    return true;
}

}  // namespace shoal::detail

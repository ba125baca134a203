#include <shoal/core/program_files.hpp>

#include <shoal/core/path.hpp>

namespace shoal {

std::string asset_path(std::string_view name) {
    return path_text(native_path(program_path()).parent_path() / "assets" / native_path(name));
}

}  // namespace shoal

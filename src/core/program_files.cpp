#include <shoal/core/program_files.hpp>

#include <shoal/core/path.hpp>

#ifdef _WIN32
#include <windows.h>
#endif

namespace shoal {

std::string program_path() {
#ifdef _WIN32
    std::wstring path(32'768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path_text(path);
#else
    std::error_code ignored;
    return path_text(std::filesystem::canonical("/proc/self/exe", ignored));
#endif
}

std::string asset_path(std::string_view name) {
    return path_text(native_path(program_path()).parent_path() / "assets" / native_path(name));
}

}  // namespace shoal

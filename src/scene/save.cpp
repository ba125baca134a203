#include <shoal/scene/save.hpp>

#include "scene/container.hpp"
#include "scene/save_contents.hpp"

namespace shoal {

Status save_world(World& world, std::string_view path, std::string_view label) {
    const Result<std::string> contents =
        detail::unless_refused({"cannot save to '", path, "': "}, [&] { return detail::encode_world(world, label); });
    return contents ? detail::write_packed(path, detail::save_format, *contents) : contents.error();
}

Status check_saveable(World& world) {
    return detail::unless_refused({"the world cannot be saved: "}, [&] { detail::require_saveable(world); });
}

Result<LoadReport> load_world(World& world, std::string_view path, const LoadOptions& options) {
    const Result<detail::Unpacked> file = detail::read_packed(path, &detail::save_format, options.max_bytes);
    if (!file) return file.error();
    return detail::unless_refused({"cannot load '", path, "': "},
                                  [&] { return detail::decode_world(file->contents, world, options); });
}

}  // namespace shoal

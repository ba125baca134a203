#include <shoal/scene/save.hpp>

#include "scene/container.hpp"
#include "scene/save_contents.hpp"

namespace shoal {

Status detail::write_save(World& world, std::string_view path, std::string_view label, SaveScope scope) {
    const Result<std::string> contents =
        unless_refused({"cannot save to '", path, "': "}, [&] { return encode_world(world, label, scope); });
    return contents ? write_packed(path, save_format, *contents) : contents.error();
}

Status save_world(World& world, std::string_view path, std::string_view label) {
    return detail::write_save(world, path, label, detail::SaveScope::world);
}

Status check_saveable(World& world) {
    return detail::unless_refused({"the world cannot be saved: "}, [&] { detail::require_saveable(world); });
}

Result<LoadReport> load_world(World& world, std::string_view path, const LoadOptions& options) {
    const Result<detail::Unpacked> file = detail::read_packed(path, &detail::save_format, options.max_bytes);
    if (!file) return file.error();
    return detail::unless_refused({"cannot load '", path, "': "},
                                  [&] { return detail::decode_world(*file, world, options); });
}

}  // namespace shoal

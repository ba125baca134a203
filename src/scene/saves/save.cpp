#include <shoal/scene/save.hpp>

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>

#include <utility>

#include "scene/saves/save_reader.hpp"
#include "scene/saves/save_writer.hpp"
#include "scene/saves/saveability.hpp"

namespace shoal {

namespace {

detail::SaveScope scope_of(const SaveOptions& options) {
    return options.self_contained ? detail::SaveScope::everything : detail::SaveScope::world;
}

}  // namespace

Status save_world(World& world, std::string_view path, std::string_view label, const SaveOptions& options) {
    const Result<std::string> contents = detail::unless_refused(
        {"cannot save to '", path, "': "}, [&] { return detail::encode_world(world, label, scope_of(options)); });
    return contents ? container::write(path, container::save_format, *contents) : contents.error();
}

Result<std::string> save_to_memory(World& world, std::string_view label, const SaveOptions& options) {
    const Result<std::string> contents = detail::unless_refused(
        {"the world cannot be saved: "}, [&] { return detail::encode_world(world, label, scope_of(options)); });
    return contents ? container::pack(container::save_format, *contents) : contents.error();
}

Status check_saveable(World& world) {
    return detail::unless_refused({"the world cannot be saved: "}, [&] { detail::require_saveable(world); });
}

Result<LoadReport> load_world(World& world, std::string_view path, const LoadOptions& options) {
    const Result<SaveFile> file = SaveFile::read(path, options);
    return file ? file->load_into(world) : file.error();
}

SaveFile::SaveFile(std::string_view path, container::Unpacked file, LoadOptions options)
    : path_(path), file_(std::move(file)), options_(std::move(options)) {}

Result<SaveFile> SaveFile::read(std::string_view path, const LoadOptions& options) {
    Result<container::Unpacked> file = container::read(path, &container::save_format, options.max_bytes);
    if (!file) return file.error();
    return SaveFile(path, *std::move(file), options);
}

Result<SaveFile> SaveFile::parse(std::string_view bytes, std::string_view name, const LoadOptions& options) {
    Result<container::Unpacked> file = container::unpack(bytes, &container::save_format, options.max_bytes);
    if (!file) return Error{detail::concat({"cannot read '", name, "': ", file.error().message})};
    return SaveFile(name, *std::move(file), options);
}

Result<std::vector<ValueArray>> SaveFile::peek_singletons(FunctionRef<bool(const TypeInfo&)> wanted) const {
    return detail::unless_refused({"cannot load '", path_, "': "},
                                  [&] { return detail::decode_singletons(file_, options_, wanted); });
}

Result<LoadReport> SaveFile::load_into(World& world) const {
    return detail::unless_refused({"cannot load '", path_, "': "},
                                  [&] { return detail::decode_world(file_, world, options_); });
}

}  // namespace shoal

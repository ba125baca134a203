// Loading and saving the files of models, levels and textures.

#include <shoal/assets/hdr_image.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/path.hpp>

#include <filesystem>

#include "assets/images/decoding.hpp"
#include "assets/model_formats.hpp"

namespace shoal {
namespace {

/// Reads a regular file. It refuses a pipe or a device, which could keep the reader waiting for ever.
Result<std::string> read_plain_file(std::string_view path, std::uint64_t max_bytes) {
    if (std::error_code unknown; std::filesystem::is_other(native_path(path), unknown))
        return Error{detail::concat({"'", path, "' is no plain file"})};
    return read_file(path, max_bytes);
}

using FileReader = FunctionRef<Result<std::string>(const std::string& path)>;

/// The FileReader for a file that must need no other.
constexpr auto read_nothing = [](const std::string& path) -> Result<std::string> {
    return Error{"'" + path + "' is another file, which only load_model and load_level can read"};
};

Model read_model(std::string_view bytes, detail::ExternalFileReader read_external, const ModelOptions& options) {
    if (!container::is_shoal_file(bytes)) return detail::read_gltf(bytes, read_external, options);
    const container::Unpacked file =
        detail::insist(container::unpack(bytes, &container::model_format, options.max_bytes));
    return detail::decode_model(file.contents, file.version, options.max_bytes);
}

LevelFile read_level(std::string_view bytes, detail::ExternalFileReader read_external, const ModelOptions& options) {
    if (container::is_shoal_file(bytes)) detail::refuse({"a level is a glTF file, and not one that Shoal wrote"});
    return detail::read_gltf_level(bytes, read_external, options);
}

/// Has `read` parse a file's bytes. `read_other` reads the files that it names, by paths from the folder of `name`.
template <class T>
Result<T> parse_with(T (*read)(std::string_view, detail::ExternalFileReader, const ModelOptions&),
                     std::string_view bytes, std::string_view name, FileReader read_other,
                     const ModelOptions& options) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(options.tolerance >= 0.0001F && options.tolerance <= 1, "ModelOptions::tolerance is ",
                  options.tolerance, "; it must be from 0.0001 to 1");
    const auto read_beside = [&](const std::string& other) -> Result<std::string> {
        return read_other(path_text(native_path(name).parent_path() / native_path(other)));
    };
    return detail::unless_refused({"cannot load '", name, "': "}, [&] { return read(bytes, read_beside, options); });
}

}  // namespace

Result<Model> load_model(std::string_view path, const ModelOptions& options) {
    const Result<std::string> bytes = read_file(path, options.max_bytes);
    const auto read = [&](const std::string& other) { return read_plain_file(other, options.max_bytes); };
    return bytes ? parse_with(read_model, *bytes, path, read, options) : bytes.error();
}

Result<Model> parse_model(std::string_view bytes, std::string_view name, const ModelOptions& options) {
    return parse_with(read_model, bytes, name, read_nothing, options);
}

Result<LevelFile> load_level(std::string_view path, const ModelOptions& options) {
    return load_level(path, [&](const std::string& each) { return read_plain_file(each, options.max_bytes); }, options);
}

Result<LevelFile> load_level(std::string_view path, FileReader read, const ModelOptions& options) {
    const Result<std::string> bytes = read(std::string(path));
    return bytes ? parse_with(read_level, *bytes, path, read, options) : bytes.error();
}

Result<LevelFile> parse_level(std::string_view bytes, std::string_view name, const ModelOptions& options) {
    return parse_with(read_level, bytes, name, read_nothing, options);
}

Result<Texture> parse_texture(std::string_view bytes) {
    detail::Budget memory(ModelOptions().max_bytes, "bytes in memory");
    return detail::unless_refused({}, [&] { return detail::decode_image(bytes, memory); });
}

Result<Texture> load_texture(std::string_view path) {
    const Result<std::string> bytes = read_plain_file(path, ModelOptions().max_bytes);
    if (!bytes) return bytes.error();
    return detail::unless_refused({"cannot load '", path, "': "},
                                  [&] { return detail::insist(parse_texture(*bytes)); });
}

Result<HdrImage> load_hdr_image(std::string_view path) {
    const Result<std::string> bytes = read_plain_file(path, ModelOptions().max_bytes);
    if (!bytes) return bytes.error();
    return detail::unless_refused({"cannot load '", path, "': "},
                                  [&] { return detail::insist(parse_hdr_image(*bytes)); });
}

Status save_model(const Model& model, std::string_view path) {
    const Result<std::string> contents =
        detail::unless_refused({"cannot save a model to '", path, "': "}, [&] { return detail::encode_model(model); });
    return contents ? container::write(path, container::model_format, *contents) : contents.error();
}

}  // namespace shoal

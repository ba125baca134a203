#include <shoal/assets/model.hpp>

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <filesystem>

#include "assets/animation/quantization.hpp"
#include "assets/images/decoding.hpp"
#include "assets/model_formats.hpp"

namespace shoal {
namespace {

/// Reads a regular file. It refuses a pipe or a device, which could keep the reader waiting for ever.
Result<std::string> read_plain_file(std::string_view path, std::uint64_t max_bytes) {
    if (std::error_code unknown; std::filesystem::is_other(path, unknown))
        return Error{detail::concat({"'", path, "' is no plain file"})};
    return read_file(path, max_bytes);
}

Result<Model> read_model(std::string_view bytes, std::string_view name, detail::ExternalFileReader read_external,
                         const ModelOptions& options) {
    SHOAL_REQUIRE(options.tolerance >= 0.0001F && options.tolerance <= 1, "ModelOptions::tolerance is ",
                  options.tolerance, "; it must be from 0.0001 to 1");
    return detail::unless_refused({"cannot load '", name, "': "}, [&] {
        if (!container::is_shoal_file(bytes)) return detail::read_gltf(bytes, read_external, options);
        return detail::decode_model(
            detail::insist(container::unpack(bytes, &container::model_format, options.max_bytes)).contents,
            options.max_bytes);
    });
}

}  // namespace

Result<std::size_t> Model::find_clip(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const Clip& clip : clips) {
        if (normalize_name(clip.name) == normalize_name(name)) return names.size();
        names.push_back(clip.name);
    }
    return unknown_name("clip", name, names);
}

Mesh Model::pose(std::size_t clip, float seconds) const {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(clip < clips.size(), "this model has ", clips.size(), " clips, so none with the index ", clip);
    const std::vector<float>& times = clips[clip].times;
    const float time = seconds > 0 ? seconds : 0;
    const std::size_t frame = std::ranges::upper_bound(times, time) - times.begin() - 1;
    const std::size_t next = std::min(frame + 1, times.size() - 1);
    const float share = next == frame ? 0 : (time - times[frame]) / (times[next] - times[frame]);

    std::size_t first_frame = 0;
    for (std::size_t earlier = 0; earlier < clip; ++earlier) first_frame += clips[earlier].times.size();
    const std::size_t count = mesh.vertices.size();
    const std::size_t from = (first_frame + frame) * count;
    const std::size_t to = (first_frame + next) * count;
    SHOAL_REQUIRE(to + count <= frames.positions.size(),
                  "this model's vertices or clips have changed since it was baked");

    Mesh posed = mesh;
    for (std::size_t i = 0; i < count; ++i) {
        const auto position = [&](std::size_t first) {
            return detail::unpack_position(frames.positions[first + i], clips[clip].bounds);
        };
        const auto normal = [&](std::size_t first) { return detail::unpack_normal(frames.normals[first + i]); };
        posed.vertices[i].position = glm::mix(position(from), position(to), share);
        posed.vertices[i].normal = math::normalize_or(glm::mix(normal(from), normal(to), share), normal(from));
    }
    return posed;
}

void Model::unpack_frames(std::span<BakedVertex> out) const {
    SHOAL_REQUIRE(out.size() >= baked_vertex_count(), "cannot unpack ", baked_vertex_count(), " baked vertices into ",
                  out.size());
    std::size_t next = 0;
    for (const Clip& clip : clips) {
        const std::size_t end = next + clip.times.size() * mesh.vertices.size();
        SHOAL_REQUIRE(end <= baked_vertex_count(), "this model's vertices or clips have changed since it was baked");
        for (; next < end; ++next)
            out[next] = {detail::unpack_position(frames.positions[next], clip.bounds), frames.normals[next]};
    }
}

Result<Model> load_model(std::string_view path, const ModelOptions& options) {
    const DefaultFloatMode float_mode;
    const Result<std::string> bytes = read_file(path, options.max_bytes);
    if (!bytes) return bytes.error();
    const auto read_beside = [&](const std::string& name) {
        return read_plain_file((std::filesystem::path(path).parent_path() / name).string(), options.max_bytes);
    };
    return read_model(*bytes, path, read_beside, options);
}

Result<Model> parse_model(std::string_view bytes, std::string_view name, const ModelOptions& options) {
    const DefaultFloatMode float_mode;
    const auto nothing_beside = [](const std::string& other) -> Result<std::string> {
        return Error{"'" + other + "' is another file, which only load_model can read"};
    };
    return read_model(bytes, name, nothing_beside, options);
}

Result<Texture> load_texture(std::string_view path) {
    const Result<std::string> bytes = read_plain_file(path, ModelOptions().max_bytes);
    if (!bytes) return bytes.error();
    detail::Budget memory(ModelOptions().max_bytes, "bytes in memory");
    return detail::unless_refused({"cannot load '", path, "': "}, [&] { return detail::decode_image(*bytes, memory); });
}

Status save_model(const Model& model, std::string_view path) {
    const Result<std::string> contents =
        detail::unless_refused({"cannot save a model to '", path, "': "}, [&] { return detail::encode_model(model); });
    return contents ? container::write(path, container::model_format, *contents) : contents.error();
}

}  // namespace shoal

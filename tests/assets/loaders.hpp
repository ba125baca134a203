#pragma once

#include <shoal/assets/hdr_image.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>

#include "assets/model_formats.hpp"

// Each function gives any bytes to one loader, and returns whether the loader took them. What is taken is then used,
// and must survive a save.
namespace loaders {

inline constexpr std::uint64_t max_model_bytes = 256 << 10;

inline bool use(const shoal::Result<shoal::Model>& model) {
    if (!model) return false;
    for (std::size_t clip = 0; clip < std::min<std::size_t>(model->clips.size(), 4); ++clip)
        model->pose(clip, model->clips[clip].duration() / 3);
    const std::string saved = shoal::detail::encode_model(*model);
    SHOAL_REQUIRE(shoal::detail::encode_model(
                      shoal::detail::decode_model(saved, shoal::container::model_format.version, UINT32_MAX)) == saved,
                  "a save has changed a model");
    return true;
}

inline void use(const shoal::LevelFile& level) {
    for (std::size_t index = 0; index < level.nodes.size(); ++index) {
        const shoal::LevelFile::Node& node = level.nodes[index];
        SHOAL_REQUIRE(!node.parent || *node.parent < index, "a level's node comes before its parent");
        SHOAL_REQUIRE(!node.model || *node.model < level.models.size(), "a level's node lacks its model");
    }
    for (const auto& [name, model] : level.models) {
        SHOAL_REQUIRE(!name.empty() && model.validate(), "a level has a wrong model");
        if (!model.clips.empty()) model.pose(0, model.clips[0].duration() / 3);
    }
}

/// Reads a glTF file as a level and as a model. The result is for the model.
inline bool gltf(std::string_view bytes) {
    using namespace shoal;
    const auto no_files = [](const std::string& /*path*/) { return Result<std::string>(Error{"there is none"}); };
    const Result<LevelFile> level = detail::unless_refused(
        {}, [&] { return detail::read_gltf_level(bytes, no_files, {.max_bytes = max_model_bytes}); });
    if (level) use(*level);
    return use(
        detail::unless_refused({}, [&] { return detail::read_gltf(bytes, no_files, {.max_bytes = max_model_bytes}); }));
}

inline bool hdr(std::string_view bytes) {
    const shoal::Result<shoal::HdrImage> image = shoal::parse_hdr_image(bytes);
    SHOAL_REQUIRE(!image || image->validate(), "a wrong HDR image has loaded");
    return static_cast<bool>(image);
}

/// Loads a baked model, from a whole file or from the contents of one.
inline bool model(std::string_view bytes) {
    using namespace shoal::detail;
    return use(unless_refused({}, [&] {
        if (!shoal::container::is_shoal_file(bytes))
            return decode_model(bytes, shoal::container::model_format.version, max_model_bytes);
        const auto file = insist(shoal::container::unpack(bytes, &shoal::container::model_format, max_model_bytes));
        return decode_model(file.contents, file.version, max_model_bytes);
    }));
}

}  // namespace loaders

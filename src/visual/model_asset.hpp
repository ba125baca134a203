#pragma once

#include <shoal/core/suggest.hpp>
#include <shoal/visual/assets.hpp>

namespace shoal::detail {

/// One model or sprite of the Assets. It is immutable once added.
struct ModelAsset {
    /// The model, with at least one part. For a sprite, a clip's `times` hold the start time of each cell of the sprite
    /// sheet, followed by the end time of the last.
    Model model;
    /// The coarser LODs that the user has given. With no value, LODs are generated.
    std::optional<std::vector<MeshLevel>> levels = {};
    /// How the texture is cut into cells, if this is a sprite.
    std::optional<SpriteSheet> sheet = {};
    /// For each clip, the index of its first frame among all the model's frames, or for a sprite, its first cell.
    std::vector<std::uint32_t> first_frames = {};
    bool has_markers = false;
};

/// Checks that a sprite sheet's grid, rate and clips fit its texture.
Status validate_sheet(const SpriteSheet& sheet, const Texture& texture);

/// This module's access to the contents of the Assets. A lookup's error suggests the nearest name.
struct AssetsAccess {
    template <class T>
    using Found = Result<std::shared_ptr<const T>>;

    static Found<ModelAsset> model(const Assets& assets, std::string_view name) {
        return find(assets.models_, "model", name);
    }
    static Found<Shader> shader(const Assets& assets, std::string_view name) {
        return find(assets.shaders_, "shader", name);
    }

    /// The model of a name, or null if there is none.
    static const ModelAsset* try_model(const Assets& assets, std::string_view name) {
        const auto found = assets.models_.find(name);
        return found == assets.models_.end() ? nullptr : found->second.get();
    }

    static const auto& models(const Assets& assets) { return assets.models_; }
    static void set_model(Assets& assets, std::string_view name, std::shared_ptr<const ModelAsset> model) {
        assets.set_model(name, std::move(model));
    }
    static auto& files(Assets& assets) { return assets.files_; }

    template <class T>
    static Found<T> find(const Assets::ByName<T>& by_name, std::string_view kind, std::string_view name) {
        if (const auto found = by_name.find(name); found != by_name.end()) return found->second;
        std::vector<std::string_view> known;
        for (const auto& [each, value] : by_name) known.push_back(each);
        return unknown_name(kind, name, known);
    }
};

}  // namespace shoal::detail

#pragma once

#include <shoal/core/suggest.hpp>
#include <shoal/visual/assets.hpp>

namespace shoal::detail {

/// One model of the Assets. It never changes.
struct Drawable {
    /// It has at least one part. The `times` of a sprite's clip are when each cell begins, and then when the last ends.
    Model model;
    /// With no value, they are to be made.
    std::optional<std::vector<MeshLevel>> levels = {};
    std::optional<SpriteSheet> sheet = {};
    /// For each clip, the first of its frames among all the model's, or its first cell.
    std::vector<std::uint32_t> first_frames = {};
};

/// Empty if nothing is wrong.
std::string fault_of(const SpriteSheet& sheet, const Texture& texture);

/// The way into the Assets for the rest of the engine.
struct AssetsInside {
    template <class T>
    using Found = Result<std::shared_ptr<const T>>;

    static Found<Drawable> model(const Assets& assets, std::string_view name) {
        return find(assets.models_, "model", name);
    }
    static Found<Texture> texture(const Assets& assets, std::string_view name) {
        return find(assets.textures_, "texture", name);
    }
    static Found<Shader> shader(const Assets& assets, std::string_view name) {
        return find(assets.shaders_, "shader", name);
    }

    /// Null if there is none.
    static const Drawable* try_model(const Assets& assets, std::string_view name) {
        const auto found = assets.models_.find(name);
        return found == assets.models_.end() ? nullptr : found->second.get();
    }

    static auto& files(Assets& assets) { return assets.files_; }

private:
    template <class T>
    static Found<T> find(const Assets::Shelf<T>& shelf, std::string_view kind, std::string_view name) {
        if (const auto found = shelf.find(name); found != shelf.end()) return found->second;
        std::vector<std::string_view> known;
        for (const auto& [each, asset] : shelf) known.push_back(each);
        return unknown_name(kind, name, known);
    }
};

}  // namespace shoal::detail

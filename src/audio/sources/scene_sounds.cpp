#include "audio/sources/scene_sounds.hpp"

#include <shoal/core/path.hpp>
#include <shoal/transform/components.hpp>

#include <filesystem>

#include "audio/files/sound_asset.hpp"

namespace shoal::detail {

Status SceneSounds::operator()(const SoundSource& source, Baking& baking) {
    baking.add(source);
    if (!baking.entity()) return {};
    if (!baking.world().has<LocalToWorld>(baking.entity())) baking.add(LocalToWorld{});

    const std::string& name = source.sound;
    const std::string path = baking.path(name);
    const auto earlier = files_.find(name);
    std::error_code ignored;
    const bool is_read = earlier != files_.end() &&
                         std::filesystem::equivalent(native_path(earlier->second.path), native_path(path), ignored);
    if (baking.app().world().singleton<Speaker>().seconds_of(name)) {
        if (earlier == files_.end() || is_read || earlier->second.path == path) return {};
        return Error{
            concat({"'", name, "' already stands for the file '", earlier->second.path, "' of another scene"})};
    }
    // A name that is no file's may be that of a sound which the game's view adds later.
    if (name.find('.') == std::string::npos) return {};
    if (!is_read) {
        if (std::filesystem::is_other(native_path(path), ignored))
            return Error{concat({"'", path, "' is no plain file"})};
        Result<SoundAsset> asset = SoundAsset::load(path, Speaker::longest_decoded);
        if (!asset) return asset.error();
        files_[name] = {path, std::make_shared<const SoundAsset>(*std::move(asset))};
    }
    baking.when_made([name, asset = files_[name].asset](World& world, std::span<const Entity> /*entities*/) {
        world.singleton<Speaker>().store(name, asset);
    });
    return {};
}

}  // namespace shoal::detail

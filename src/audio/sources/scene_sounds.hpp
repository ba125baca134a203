#pragma once

#include <shoal/audio/sound_source.hpp>
#include <shoal/audio/speaker.hpp>
#include <shoal/scene/bakers.hpp>

#include <map>

namespace shoal::detail {

/// The baker of SoundSource. It reads each file that scenes name once, and gives it to the Speaker when its scene has
/// proved valid.
class SceneSounds {
public:
    Status operator()(const SoundSource& source, Baking& baking);

private:
    struct File {
        std::string path;
        std::shared_ptr<const SoundAsset> asset;
    };

    /// By the name that the scene has written.
    std::map<std::string, File> files_;
};

}  // namespace shoal::detail

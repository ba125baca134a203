#include <shoal/audio/sound.hpp>

#include <shoal/core/check.hpp>
#include <shoal/core/output_file.hpp>

#include <limits>

#include "audio/files/sound_asset.hpp"

namespace shoal {
namespace {

constexpr double any_length = std::numeric_limits<double>::infinity();

Result<Sound> sound_of(Result<detail::SoundAsset> asset) {
    if (!asset) return asset.error();
    return Sound{std::move(asset->samples), asset->format.channels, asset->format.sample_rate};
}

}  // namespace

Result<Sound> load_sound(std::string_view path) { return sound_of(detail::SoundAsset::load(path, any_length)); }

Result<Sound> parse_sound(std::string_view bytes) {
    return sound_of(detail::SoundAsset::parse(std::string(bytes), any_length));
}

Status save_sound(const Sound& sound, std::string_view path) {
    Status valid = detail::SoundFormat{sound.channels, sound.sample_rate}.validate();
    if (sound.samples.size() > Sound::max_samples) valid = Error{"it is too long to be loaded again"};
    const Result<std::string> bytes = valid ? detail::encode_wav(sound) : valid.error();
    if (!bytes) return Error{detail::concat({"cannot write a sound to ", path, ": ", bytes.error().message})};
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    file->write(*bytes);
    return std::move(*file).commit();
}

}  // namespace shoal

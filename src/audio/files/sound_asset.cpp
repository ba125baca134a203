#include "audio/files/sound_asset.hpp"

#include <shoal/core/check.hpp>
#include <shoal/core/input_file.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {

Result<SoundAsset> SoundAsset::of(Sound sound) {
    if (const Status valid = SoundFormat{sound.channels, sound.sample_rate}.validate(); !valid) return valid.error();
    if (sound.samples.size() % sound.channels != 0) return Error{"it is stereo, and has an odd number of samples"};
    const auto wrong = std::ranges::find_if_not(sound.samples, [](float sample) { return std::isfinite(sample); });
    if (wrong != sound.samples.end()) return Error{concat({"sample ", wrong - sound.samples.begin(), " is ", *wrong})};
    return SoundAsset{{sound.channels, sound.sample_rate, sound.frames()}, std::move(sound.samples)};
}

Result<SoundAsset> SoundAsset::parse(std::string bytes, double longest_decoded) {
    if (bytes.size() > Sound::max_file_bytes) return Error{concat({"it has over ", Sound::max_file_bytes, " bytes"})};
    const Result<std::unique_ptr<Decoder>> decoder = Decoder::open(bytes);
    if (!decoder) return decoder.error();
    SoundAsset asset{(*decoder)->format()};
    if (asset.format.seconds() > longest_decoded) {
        asset.encoded = std::move(bytes);
        return asset;
    }
    if (asset.format.frames > Sound::max_samples / asset.format.channels) {
        return Error{concat({"it has over ", Sound::max_samples,
                             " samples, which are too many to decode at once. Speaker::load streams it"})};
    }
    // Memory is taken as samples come, since the length is only the file's claim.
    while ((*decoder)->frames_left() > 0) {
        const auto count =
            static_cast<std::size_t>(std::min<std::uint64_t>((*decoder)->frames_left(), 4096)) * asset.format.channels;
        asset.samples.resize(asset.samples.size() + count);
        if (const Status read = (*decoder)->read(std::span(asset.samples).last(count)); !read) return read.error();
    }
    asset.samples.shrink_to_fit();
    return asset;
}

Result<SoundAsset> SoundAsset::load(std::string_view path, double longest_decoded) {
    const auto in_file = [&](const Error& error) { return Error{concat({path, ": ", error.message})}; };
    Result<std::string> bytes = read_file(path, Sound::max_file_bytes, [&](std::string_view start) {
        const Status known = Decoder::check_start(start);
        return known ? known : in_file(known.error());
    });
    if (!bytes) return bytes.error();
    Result<SoundAsset> asset = parse(*std::move(bytes), longest_decoded);
    if (!asset) return in_file(asset.error());
    return asset;
}

}  // namespace shoal::detail

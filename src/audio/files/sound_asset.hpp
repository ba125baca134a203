#pragma once

#include "audio/files/decoder.hpp"

namespace shoal::detail {

/// A sound as a Speaker keeps it: decoded, or as the bytes of its file if it is streamed.
struct SoundAsset {
    static Result<SoundAsset> of(Sound sound);
    /// Decodes a file's bytes, or keeps them if they play for longer than `longest_decoded` seconds.
    static Result<SoundAsset> parse(std::string bytes, double longest_decoded);
    /// The same for a file. The error names it.
    static Result<SoundAsset> load(std::string_view path, double longest_decoded);

    bool is_streamed() const { return !encoded.empty(); }

    SoundFormat format;
    std::vector<float> samples = {};
    std::string encoded = {};
};

}  // namespace shoal::detail

#include "audio/files/decoder.hpp"

#include <shoal/core/check.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {
namespace {

/// Skips the ID3v2 tags that may come before MP3 or FLAC, and their padding.
std::string_view after_tags(std::string_view bytes) {
    constexpr std::size_t header = 10;
    while (bytes.size() >= header && bytes.starts_with("ID3")) {
        std::size_t size = 0;
        for (const char digit : bytes.substr(6, 4)) size = size << 7 | (digit & 0x7F);
        const bool has_footer = (bytes[5] & 0x10) != 0;
        bytes.remove_prefix(std::min(size + (has_footer ? 2 : 1) * header, bytes.size()));
        bytes.remove_prefix(std::min(bytes.find_first_not_of('\0'), bytes.size()));
    }
    return bytes;
}

Result<Codec> codec_of(std::string_view bytes) {
    if (bytes.starts_with("RIFF") || bytes.starts_with("RIFX") || bytes.starts_with("RF64")) return Codec::wav;
    if (bytes.starts_with("fLaC")) return Codec::flac;
    if (bytes.starts_with("OggS")) {
        if (bytes.substr(0, 64).find("\1vorbis") != std::string_view::npos) return Codec::vorbis;
        return Error{"it is an Ogg file with something other than Vorbis in it, such as Opus"};
    }
    if (bytes.size() > 1 && bytes[0] == '\xFF' && (bytes[1] & 0xE0) == 0xE0) return Codec::mp3;
    return Error{"it is no WAV, Ogg Vorbis, FLAC or MP3 file"};
}

}  // namespace

Status SoundFormat::validate() const {
    if (channels != 1 && channels != 2) return Error{concat({"it has ", channels, " channels, and must have 1 or 2"})};
    if (sample_rate < Sound::min_rate || sample_rate > Sound::max_rate) {
        return Error{concat(
            {"its sample rate is ", sample_rate, ", and must be from ", Sound::min_rate, " to ", Sound::max_rate})};
    }
    return {};
}

Status Decoder::check_start(std::string_view bytes) {
    const Result<Codec> codec = codec_of(bytes);
    return codec || bytes.starts_with("ID3") ? Status() : codec.error();
}

Result<std::unique_ptr<Decoder>> Decoder::open(std::string_view bytes) {
    bytes = after_tags(bytes);
    const Result<Codec> codec = codec_of(bytes);
    if (!codec) return codec.error();
    Result<std::unique_ptr<Decoder>> decoder =
        *codec == Codec::vorbis ? open_vorbis(bytes) : open_with_miniaudio(bytes, *codec);
    if (!decoder) return decoder;
    if (const Status valid = (*decoder)->format().validate(); !valid) return valid.error();
    if ((*decoder)->format().frames == 0) return Error{"it has no samples, or does not say how many"};
    return decoder;
}

Status Decoder::read(std::span<float> out) {
    const auto damaged = [&](std::string_view how) {
        return Error{concat({"it ", how, " after ", position_ / format_.sample_rate, " seconds"})};
    };
    while (!out.empty()) {
        const std::size_t count = decode(out);
        if (count == 0) return damaged("is damaged");
        if (!std::ranges::all_of(out.first(count), [](float sample) { return std::isfinite(sample); }))
            return damaged("has a sample that is no finite number");
        position_ += count / format_.channels;
        out = out.subspan(count);
    }
    return {};
}

Status Decoder::rewind() {
    position_ = 0;
    return seek_to_start() ? Status() : Error{"it is damaged at its start"};
}

}  // namespace shoal::detail

// WAV, FLAC and MP3, through miniaudio's decoders.

#include "audio/files/decoder.hpp"

// Its functions stay in this file, so that a game may link a miniaudio of its own.
#define MA_API static
#define MA_NO_DEVICE_IO
#define MA_NO_ENGINE
#define MA_NO_GENERATION
#define MA_NO_NODE_GRAPH
#define MA_NO_RESOURCE_MANAGER
#define MA_NO_THREADING
#define MINIAUDIO_IMPLEMENTATION
#include <miniaudio.h>

#include <algorithm>
#include <array>

namespace shoal::detail {
namespace {

/// Drops the ID3v1 and APE tags at the end of an MP3, or the decoder would take the frame before them for noise.
std::string_view before_tags(std::string_view bytes) {
    if (bytes.size() >= 128 && bytes.substr(bytes.size() - 128).starts_with("TAG")) bytes.remove_suffix(128);
    if (bytes.size() >= 32 && bytes.substr(bytes.size() - 32).starts_with("APETAGEX"))
        bytes = bytes.substr(0, bytes.rfind("APETAGEX", bytes.size() - 33));
    return bytes;
}

/// What the Xing and LAME headers of an MP3 say of the silence that its encoder has added, in frames of PCM.
struct GaplessInfo {
    /// Reads the headers if there are any, and drops them from `bytes`.
    static GaplessInfo take_from(std::string_view& bytes) {
        const std::size_t xing = std::min(bytes.substr(0, 42).find("Xing"), bytes.substr(0, 42).find("Info"));
        if (xing == std::string_view::npos || bytes.size() < xing + 144) return {};
        const std::uint64_t granules = (bytes[1] & 0x08) != 0 ? 2 : 1;
        const auto take = [&](std::size_t count) {
            std::uint32_t big_endian = 0;
            for (const unsigned char byte : bytes.substr(0, count)) big_endian = big_endian << 8 | byte;
            bytes.remove_prefix(count);
            return big_endian;
        };
        take(xing + 4);
        const std::uint32_t fields = take(4);
        GaplessInfo info;
        // Encoders differ on whether the count includes the frame of these headers.
        if ((fields & 1) != 0) info.at_least = (std::max(take(4), 1U) - 1) * granules * 576;
        take((fields & 2) != 0 ? 4 : 0);    // The size of the file.
        take((fields & 4) != 0 ? 100 : 0);  // The seek table.
        take((fields & 8) != 0 ? 4 : 0);    // The quality.
        if (take(1) == 0) return info;      // The first letter of the encoder's name.
        take(20);
        const std::uint32_t both = take(3);
        constexpr std::uint32_t decoder_delay = 529;
        info.before = (both >> 12) + decoder_delay;
        info.after = std::max(both & 0xFFF, decoder_delay) - decoder_delay;
        return info;
    }

    std::uint64_t at_least = 0;
    std::uint64_t before = 0;
    std::uint64_t after = 0;
};

class MiniaudioDecoder final : public Decoder {
public:
    MiniaudioDecoder() = default;
    MiniaudioDecoder(const MiniaudioDecoder&) = delete;
    MiniaudioDecoder& operator=(const MiniaudioDecoder&) = delete;
    ~MiniaudioDecoder() override {
        if (is_open_) ma_decoder_uninit(&decoder_);
    }

    Status start(std::string_view bytes, Codec codec) {
        if (codec == Codec::mp3) {
            bytes = before_tags(bytes);
            gapless_ = GaplessInfo::take_from(bytes);
        }
        ma_decoder_config config = ma_decoder_config_init(ma_format_f32, 0, 0);
        config.encodingFormat = codec == Codec::wav    ? ma_encoding_format_wav
                                : codec == Codec::flac ? ma_encoding_format_flac
                                                       : ma_encoding_format_mp3;
        is_open_ = ma_decoder_init_memory(bytes.data(), bytes.size(), &config, &decoder_) == MA_SUCCESS;
        if (!is_open_) return Error{"its header is damaged, or names an encoding that is not read"};

        ma_uint64 frames = 0;
        ma_decoder_get_length_in_pcm_frames(&decoder_, &frames);
        if (frames < gapless_.at_least) return cut_short();
        frames -= std::min<ma_uint64>(frames, gapless_.before + gapless_.after);
        format_ = {static_cast<int>(decoder_.outputChannels), static_cast<int>(decoder_.outputSampleRate), frames};
        if (Status valid = format_.validate(); !valid) return valid;
        // An MP3's frames have been counted. The others only claim a length.
        if (codec != Codec::mp3 && frames > 0 && !has_frame(frames - 1)) return cut_short();
        return rewind();
    }

private:
    bool has_frame(std::uint64_t frame) {
        std::array<float, 2> samples{};
        return ma_decoder_seek_to_pcm_frame(&decoder_, frame) == MA_SUCCESS &&
               decode(std::span(samples).first(format_.channels)) > 0;
    }

    std::size_t decode(std::span<float> out) override {
        ma_uint64 frames = 0;
        ma_decoder_read_pcm_frames(&decoder_, out.data(), out.size() / format_.channels, &frames);
        return static_cast<std::size_t>(frames) * format_.channels;
    }

    bool seek_to_start() override {
        std::vector<float> silence(static_cast<std::size_t>(gapless_.before) * format_.channels);
        return ma_decoder_seek_to_pcm_frame(&decoder_, 0) == MA_SUCCESS && decode(silence) == silence.size();
    }

    ma_decoder decoder_{};
    bool is_open_ = false;
    GaplessInfo gapless_;
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_with_miniaudio(std::string_view bytes, Codec codec) {
    auto decoder = std::make_unique<MiniaudioDecoder>();
    if (const Status started = decoder->start(bytes, codec); !started) return started.error();
    return std::unique_ptr<Decoder>(std::move(decoder));
}

Result<std::string> encode_wav(const Sound& sound) {
    const ma_dr_wav_data_format format{ma_dr_wav_container_riff, MA_DR_WAVE_FORMAT_IEEE_FLOAT,
                                       static_cast<ma_uint32>(sound.channels),
                                       static_cast<ma_uint32>(sound.sample_rate), 32};
    ma_dr_wav wav;
    void* data = nullptr;
    std::size_t size = 0;
    const Error no_room{"there is not enough memory"};
    if (ma_dr_wav_init_memory_write(&wav, &data, &size, &format, nullptr) == MA_FALSE) return no_room;
    const bool is_whole = ma_dr_wav_write_pcm_frames(&wav, sound.frames(), sound.samples.data()) == sound.frames();
    ma_dr_wav_uninit(&wav);
    std::string bytes(static_cast<const char*>(data), size);
    ma_dr_wav_free(data, nullptr);
    return is_whole ? Result<std::string>(std::move(bytes)) : no_room;
}

}  // namespace shoal::detail

#pragma once

#include <shoal/audio/sound.hpp>

#include <memory>
#include <span>
#include <string>

namespace shoal::detail {

struct SoundFormat {
    int channels = 1;
    int sample_rate = Sound::rate;
    std::uint64_t frames = 0;

    double seconds() const { return static_cast<double>(frames) / sample_rate; }
    /// Fails if the mixer cannot play this.
    Status validate() const;
};

/// Turns the bytes of a sound file into samples, a piece at a time. The bytes must outlive it.
class Decoder {
public:
    /// Reads a file's headers, and checks that its end is there.
    static Result<std::unique_ptr<Decoder>> open(std::string_view bytes);
    /// Fails if a file that begins like this is none that `open` knows.
    static Status check_start(std::string_view bytes);

    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    const SoundFormat& format() const { return format_; }
    std::uint64_t frames_left() const { return format_.frames - position_; }

    /// Fills `out` with whole frames, no more than are left.
    Status read(std::span<float> out);
    Status rewind();

protected:
    static Error cut_short() { return {"it is cut short"}; }

    SoundFormat format_;

private:
    /// Writes interleaved samples, and returns how many. It is 0 at the end, and where the file is damaged.
    virtual std::size_t decode(std::span<float> out) = 0;
    virtual bool seek_to_start() = 0;

    std::uint64_t position_ = 0;
};

enum class Codec : std::uint8_t { wav, flac, mp3, vorbis };

Result<std::unique_ptr<Decoder>> open_with_miniaudio(std::string_view bytes, Codec codec);
Result<std::unique_ptr<Decoder>> open_vorbis(std::string_view bytes);
/// The bytes of a WAV file of floats.
Result<std::string> encode_wav(const Sound& sound);

}  // namespace shoal::detail

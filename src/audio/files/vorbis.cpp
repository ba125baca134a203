// Ogg Vorbis, through the reference decoder.

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include <algorithm>

#include "audio/files/decoder.hpp"

namespace shoal::detail {
namespace {

/// Bytes in memory, as the file that vorbisfile reads.
struct MemoryFile {
    static std::size_t read(void* out, std::size_t size, std::size_t count, void* file) {
        auto& [bytes, at] = *static_cast<MemoryFile*>(file);
        const std::size_t copied = bytes.copy(static_cast<char*>(out), size * count, at);
        at += copied;
        return copied / size;
    }

    static int seek(void* file, ogg_int64_t offset, int origin) {
        auto& [bytes, at] = *static_cast<MemoryFile*>(file);
        const std::size_t from = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? at : bytes.size();
        const std::uint64_t to = from + static_cast<std::uint64_t>(offset);
        if (to > bytes.size()) return -1;
        at = static_cast<std::size_t>(to);
        return 0;
    }

    static long tell(void* file) { return static_cast<long>(static_cast<MemoryFile*>(file)->at); }

    std::string_view bytes;
    std::size_t at = 0;
};

/// Whether the last page of an Ogg file is marked as the end of its stream.
bool has_last_page(std::string_view bytes) {
    const std::size_t page = bytes.rfind(std::string_view("OggS\0", 5));
    return page != std::string_view::npos && page + 5 < bytes.size() && (bytes[page + 5] & 4) != 0;
}

class VorbisDecoder final : public Decoder {
public:
    VorbisDecoder() = default;
    VorbisDecoder(const VorbisDecoder&) = delete;
    VorbisDecoder& operator=(const VorbisDecoder&) = delete;
    ~VorbisDecoder() override { ov_clear(&vorbis_); }

    Status start(std::string_view bytes) {
        if (!has_last_page(bytes)) return cut_short();
        file_ = {bytes};
        const ov_callbacks callbacks{MemoryFile::read, MemoryFile::seek, nullptr, MemoryFile::tell};
        if (ov_open_callbacks(&file_, &vorbis_, nullptr, 0, callbacks) != 0) return Error{"its header is damaged"};
        const vorbis_info& first = *ov_info(&vorbis_, 0);
        for (int link = 1; link < ov_streams(&vorbis_); ++link) {
            if (ov_info(&vorbis_, link)->channels != first.channels || ov_info(&vorbis_, link)->rate != first.rate)
                return Error{"it is a chain of sounds that differ in their channels or their rate"};
        }
        format_ = {first.channels, static_cast<int>(first.rate),
                   static_cast<std::uint64_t>(std::max<ogg_int64_t>(ov_pcm_total(&vorbis_, -1), 0))};
        return {};
    }

private:
    std::size_t decode(std::span<float> out) override {
        const std::size_t channels = format_.channels;
        float** planes = nullptr;
        const int most = static_cast<int>(std::min<std::size_t>(out.size() / channels, 8192));
        const std::size_t count = std::max(ov_read_float(&vorbis_, &planes, most, nullptr), 0L) * channels;
        for (std::size_t i = 0; i < count; ++i) out[i] = planes[i % channels][i / channels];
        return count;
    }

    bool seek_to_start() override { return ov_pcm_seek(&vorbis_, 0) == 0; }

    MemoryFile file_;
    OggVorbis_File vorbis_{};
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_vorbis(std::string_view bytes) {
    auto decoder = std::make_unique<VorbisDecoder>();
    if (const Status started = decoder->start(bytes); !started) return started.error();
    return std::unique_ptr<Decoder>(std::move(decoder));
}

}  // namespace shoal::detail

#include "audio/mixing/stream.hpp"

#include <shoal/core/detail/platform.hpp>

#include <shoal/core/check.hpp>
#include <shoal/core/warning.hpp>

#include <algorithm>

namespace shoal::detail {

Stream::Stream(std::string name, std::shared_ptr<const SoundAsset> asset, std::uint64_t first_frame, bool loops)
    : name_(std::move(name)),
      asset_(std::move(asset)),
      to_skip_(first_frame),
      loops_(loops),
      ring_(ring_frames * asset_->format.channels) {}

void Stream::fill() {
    if (has_ended()) return;
    const Status decoded = decode_ahead();
    if (!decoded) warn(concat({"the sound '", name_, "' has stopped: ", decoded.error().message}));
    if (!decoded || (!loops_ && decoder_->frames_left() == 0)) has_ended_.store(true, std::memory_order_release);
}

Status Stream::decode_ahead() {
    if (!decoder_) {
        Result<std::unique_ptr<Decoder>> opened = Decoder::open(asset_->encoded);
        if (!opened) return opened.error();
        decoder_ = *std::move(opened);
    }
    const std::size_t channels = asset_->format.channels;
    while (true) {
        if (decoder_->frames_left() == 0 && loops_) {
            if (Status rewound = decoder_->rewind(); !rewound) return rewound;
        }
        const std::uint64_t end = written();
        const std::uint64_t room = ring_frames - (end - consumed_.load(std::memory_order_acquire));
        const std::uint64_t at = end % ring_frames;
        // Pieces are small, so that the first one is soon there to be played.
        const auto frames =
            std::min<std::uint64_t>({room, ring_frames - at, decoder_->frames_left(), to_skip_ > 0 ? to_skip_ : 4096});
        if (frames == 0) return {};
        if (Status read = decoder_->read(std::span(ring_).subspan(static_cast<std::size_t>(at * channels),
                                                                  static_cast<std::size_t>(frames * channels)));
            !read)
            return read;
        if (to_skip_ > 0) {
            to_skip_ -= frames;
        } else {
            written_.store(end + frames, std::memory_order_release);
        }
    }
}

void Streamer::add(std::weak_ptr<Stream> stream) {
    const std::scoped_lock lock(mutex_);
    streams_.push_back(std::move(stream));
    has_new_ = true;
    wake_.notify_one();
}

void Streamer::fill_all() {
    std::unique_lock lock(mutex_);
    std::erase_if(streams_, [](const std::weak_ptr<Stream>& stream) { return stream.expired(); });
    const std::vector<std::weak_ptr<Stream>> streams = streams_;
    has_new_ = false;
    lock.unlock();
    for (const std::weak_ptr<Stream>& each : streams) {
        if (const std::shared_ptr<Stream> stream = each.lock()) stream->fill();
    }
}

void Streamer::run_in_background() {
    if (thread_.joinable() || !platform::has_threads()) return;
    thread_ = std::thread([this] {
        for (bool goes_on = true; goes_on;) {
            fill_all();
            std::unique_lock lock(mutex_);
            wake_.wait_for(lock, std::chrono::milliseconds(20), [this] { return has_new_ || should_stop_; });
            goes_on = !should_stop_;
        }
    });
}

Streamer::~Streamer() {
    if (!thread_.joinable()) return;
    std::unique_lock lock(mutex_);
    should_stop_ = true;
    lock.unlock();
    wake_.notify_one();
    thread_.join();
}

}  // namespace shoal::detail

#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "audio/files/sound_asset.hpp"

namespace shoal::detail {

/// A sound that is decoded as it plays: a lock-free ring buffer from one thread that fills it to one that mixes it. A
/// loop is simply more frames, so it has no seam. Frames are counted from the first that is played.
class Stream {
public:
    /// Over a second at the usual rates.
    static constexpr std::size_t ring_frames = 1 << 16;

    Stream(std::string name, std::shared_ptr<const SoundAsset> asset, std::uint64_t first_frame, bool loops);

    /// Decodes until the ring is full. A damaged file ends the stream, with a warning.
    void fill();

    // For the mixer.

    std::span<const float> ring() const { return ring_; }
    /// Whether `written` is final. Ask this first.
    bool has_ended() const { return has_ended_.load(std::memory_order_acquire); }
    std::uint64_t written() const { return written_.load(std::memory_order_acquire); }
    /// Frees the room of all frames before this one.
    void consume_up_to(std::uint64_t frame) { consumed_.store(frame, std::memory_order_release); }

private:
    Status decode_ahead();

    std::string name_;
    std::shared_ptr<const SoundAsset> asset_;
    std::unique_ptr<Decoder> decoder_;
    std::uint64_t to_skip_;
    bool loops_;
    std::vector<float> ring_;
    std::atomic<std::uint64_t> written_ = 0;
    std::atomic<std::uint64_t> consumed_ = 0;
    std::atomic<bool> has_ended_ = false;
};

/// Keeps streams filled, for as long as they have other owners. The mixer never comes here.
class Streamer {
public:
    Streamer() = default;
    Streamer(const Streamer&) = delete;
    Streamer& operator=(const Streamer&) = delete;
    ~Streamer();

    void add(std::weak_ptr<Stream> stream);
    /// Fills them on this thread.
    void fill_all();
    /// Fills them on a thread of their own from now on, so that a long frame does not starve them. Where there are
    /// no threads it does nothing.
    void run_in_background();

private:
    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<std::weak_ptr<Stream>> streams_;
    bool has_new_ = false;
    bool should_stop_ = false;
    std::thread thread_;
};

}  // namespace shoal::detail

#include "net/rollback/frame_stream.hpp"

#include <algorithm>

namespace shoal::detail::net {
namespace {

/// In the stream each frame follows its size: one byte under this value, and otherwise two, of which the first has the
/// low seven bits. The largest frame has 64 inputs of 32 numbers, and takes under 17 KB.
constexpr std::size_t long_frame = 128;

}  // namespace

FrameLog::FrameLog(const CompiledProtocol& protocol, InputFrame blank, Tick first, Tick capacity)
    : protocol_(protocol), capacity_(capacity), entries_{{std::move(blank), 0}}, first_tick_(first - 1) {}

void FrameLog::append(InputFrame frame) {
    scratch_.clear();
    write_frame(scratch_, frame, entries_.back().frame, protocol_);
    const std::size_t size = scratch_.bytes().size();
    if (size >= long_frame) bytes_ += static_cast<char>(long_frame + size % long_frame);
    bytes_ += static_cast<char>(size >= long_frame ? size / long_frame : size);
    bytes_ += scratch_.bytes();
    entries_.push_back({std::move(frame), bytes_offset_ + std::ssize(bytes_)});

    if (std::ssize(entries_) <= capacity_) return;
    entries_.pop_front();
    ++first_tick_;
    if (const StreamOffset unused = begin_offset() - bytes_offset_; 2 * unused > std::ssize(bytes_)) {
        bytes_.erase(0, static_cast<std::size_t>(unused));
        bytes_offset_ += unused;
    }
}

void StreamSender::acknowledge(StreamOffset offset) {
    acknowledged_ = std::max(acknowledged_, offset);
    sent_ = std::max(sent_, acknowledged_);
    while (!in_flight_.empty() && in_flight_.front().end <= acknowledged_) in_flight_.pop_front();
}

StreamSender::Range StreamSender::next(StreamOffset end, int redundancy, double timeout, double now) {
    if (!in_flight_.empty() && now - in_flight_.front().sent_at > timeout) {
        in_flight_.clear();
        sent_ = acknowledged_;
    }
    recent_starts_.push_back(sent_);
    while (std::ssize(recent_starts_) > redundancy) recent_starts_.pop_front();
    const StreamOffset to = std::min(end, sent_ + max_burst);
    if (to > sent_) in_flight_.push_back({to, now});
    sent_ = to;
    return {std::max({std::ranges::min(recent_starts_), acknowledged_, to - max_burst}), to};
}

bool StreamReceiver::add(StreamOffset offset, std::string_view segment, std::deque<InputFrame>& frames) {
    if (offset <= end_ || early_.size() < max_early_segments) {
        if (std::string& kept = early_[offset]; segment.size() > kept.size()) kept = segment;
    }
    for (auto first = early_.begin(); first != early_.end() && first->first <= end_; first = early_.erase(first)) {
        const StreamOffset known = end_ - first->first;
        if (known >= std::ssize(first->second)) continue;
        unread_.append(first->second, static_cast<std::size_t>(known));
        end_ = first->first + std::ssize(first->second);
    }

    std::string_view rest = unread_;
    while (rest.size() >= 2) {
        const std::size_t low = static_cast<unsigned char>(rest[0]);
        const std::size_t header = low < long_frame ? 1 : 2;
        const std::size_t size =
            header == 1 ? low : low - long_frame + long_frame * static_cast<unsigned char>(rest[1]);
        if (rest.size() < header + size) break;
        BitReader in(rest.substr(header, size));
        read_frame(in, latest_, protocol_);
        if (!in.finished()) return false;
        frames.push_back(latest_);
        rest.remove_prefix(header + size);
    }
    unread_.erase(0, unread_.size() - rest.size());
    return true;
}

}  // namespace shoal::detail::net

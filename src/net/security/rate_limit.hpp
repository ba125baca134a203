#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

namespace shoal::detail::net {

/// A rate limiter: tokens refill at `rate` a second, up to `burst`. Times are in seconds.
class TokenBucket {
public:
    TokenBucket(double rate, double burst) : rate_(rate), burst_(burst), tokens_(burst) {}

    /// Refills the bucket up to the time `now`, and returns its tokens. A debt is negative.
    double available(double now) {
        tokens_ = std::min(tokens_ + rate_ * (now - std::exchange(updated_at_, now)), burst_);
        return tokens_;
    }

    /// Takes `amount` tokens, or returns false and takes none if the bucket has too few.
    bool take(double amount, double now) {
        if (available(now) < amount) return false;
        tokens_ -= amount;
        return true;
    }

    bool is_full(double now) { return available(now) == burst_; }

    /// Takes `amount` tokens even if that leaves a debt. The debt is capped at one second of refill.
    void force_take(double amount) { tokens_ = std::max(tokens_ - amount, -rate_); }

private:
    double rate_;
    double burst_;
    double tokens_;
    double updated_at_ = 0;
};

/// The rate limit on a client's messages, in bytes. A server adds `seconds` to the burst, for the messages that bunch
/// up during a silence of that length.
inline TokenBucket message_rate_limit(double seconds) {
    constexpr double rate = 64 * 1024;
    return {rate, (8 + seconds) * rate};
}
/// The tokens that a message takes. Small ones count as 1 KiB, which limits their number too.
inline double message_cost(std::size_t bytes) { return std::max(static_cast<double>(bytes), 1024.0); }

}  // namespace shoal::detail::net

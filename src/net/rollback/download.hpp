#pragma once

#include <shoal/net/rollback.hpp>

#include "net/rollback/rollback_codec.hpp"

namespace shoal::detail::net {

/// A transfer as a client receives it.
class Download {
public:
    /// The error completes "the server sent", and says that the transfer is over the limit.
    static Result<Download> begin(Offer offer, const RollbackOptions& options);

    const Offer& offer() const { return offer_; }
    /// Returns false if the chunk goes past the size that was offered.
    bool add_chunk(std::string_view chunk);
    bool is_complete() const { return bytes_.size() == total_bytes(); }
    int percent() const {
        return static_cast<int>(std::uint64_t{100} * bytes_.size() / std::max<std::uint64_t>(total_bytes(), 1));
    }

    std::string_view save() const {
        return std::string_view(bytes_).substr(0, static_cast<std::size_t>(offer_.save_bytes));
    }
    std::string_view replay() const {
        return std::string_view(bytes_).substr(static_cast<std::size_t>(offer_.save_bytes));
    }

    /// Validates the save, and replaces the world with it. The error says why it cannot be loaded, or how this program
    /// differs from the server's, if the world then has another hash.
    Status load_into(World& world) const;

private:
    Download(Offer offer, std::uint64_t max_bytes) : offer_(std::move(offer)), max_bytes_(max_bytes) {}

    std::uint64_t total_bytes() const { return offer_.save_bytes + offer_.replay_bytes; }

    Offer offer_;
    std::uint64_t max_bytes_;
    std::string bytes_;
};

}  // namespace shoal::detail::net

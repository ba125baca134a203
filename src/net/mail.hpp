#pragma once

#include <deque>

#include "net/ledger.hpp"
#include "net/replicas.hpp"

// A message may name an entity that is newer than the last snapshot. Such a one waits, on either side, and so do all
// behind it.
namespace shoal::detail::net {

/// On a server: until the entity has an id.
class Outbox {
public:
    struct Parcel {
        /// Empty for all.
        std::optional<int> to;
        BitWriter letter;
        /// The entities that had no id, and where in the letter each belongs.
        std::vector<std::pair<Entity, std::size_t>> blanks = {};
    };

    static Result<Parcel> pack(const Contract& contract, const Ledger& ledger, std::optional<int> to,
                               const TypeInfo& type, const void* value);

    bool must_wait(const Parcel& parcel) const { return !parcel.blanks.empty() || !waiting_.empty(); }
    void add(Parcel parcel) { waiting_.push_back(std::move(parcel)); }
    /// After an update of the ledger.
    void release(const Ledger& ledger, FunctionRef<void(const Parcel&)> send);

private:
    std::vector<Parcel> waiting_;
};

/// On a client: until the entity is shown, or it is plain that it will not be.
class Inbox {
public:
    /// All of a letter, with its first byte.
    void add(std::string_view letter, double now);
    /// Sends the events of those that are ready. The error is that of a wrong one.
    Status deliver(const Contract& contract, const Replicas& replicas, World& world, double now);

private:
    struct Entry {
        std::string letter;
        double deadline;
    };

    std::deque<Entry> waiting_;
    std::size_t bytes_ = 0;
};

}  // namespace shoal::detail::net

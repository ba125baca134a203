#pragma once

#include <shoal/net/peers.hpp>
#include <shoal/net/stats.hpp>

#include "net/bits.hpp"
#include "net/layout.hpp"

namespace shoal::detail::net {

/// One thing on which both sides must agree, such as "Fish: Position.value" and "float32[3] in steps of 0.01".
struct Clause {
    std::string subject;
    std::string terms;

    friend bool operator==(const Clause&, const Clause&) = default;
};

/// Says what differs, or nothing.
std::string differences(std::span<const Clause> server, std::span<const Clause> client);

/// Each kind has two layouts: as its rules say, and exact, for the client that controls the entity.
using LayoutId = std::uint32_t;
constexpr LayoutId layout_id(std::size_t kind, bool exact) { return static_cast<LayoutId>(2 * kind + (exact ? 1 : 0)); }
constexpr std::size_t kind_of_layout(LayoutId id) { return id / 2; }
constexpr bool is_exact(LayoutId id) { return id % 2 == 1; }

/// A Protocol, checked and laid out.
class Contract {
public:
    static constexpr std::size_t max_clauses = 4096;
    static constexpr std::size_t max_clause_bytes = 4096;

    struct Kind {
        KindRule rule;
        /// Null for a singleton.
        void (*each)(const World&, FunctionRef<void(Entity)>);
        /// Its first among the shares of NetStats. Those of its parts follow.
        std::size_t first_share;
        /// How its Position is sent.
        Group position = {};
    };

    explicit Contract(const Protocol& protocol);

    std::span<const Clause> clauses() const { return clauses_; }
    std::span<const Kind> kinds() const { return kinds_; }
    std::span<const Layout> layouts() const { return layouts_; }
    bool is_singleton(LayoutId id) const { return !kinds_[kind_of_layout(id)].each; }
    const std::vector<NetStats::Share>& empty_shares() const { return shares_; }

    /// Of a world that wraps, or 0.
    float period() const { return period_; }
    const Row& default_input() const { return default_input_; }
    /// Null if there is none.
    const TypeInfo* input_type() const { return input_.parts().empty() ? nullptr : input_.parts()[0].type.info; }
    /// The row of a value that `fill` has changed from the default.
    Row make_input(FunctionRef<void(void*)> fill, IdOf id_of) const;
    Status check_input(const Row& row) const;
    /// Rounding may take a valid input, such as a vector of length 1, just out of range. This takes it back in.
    Status mend_input(Row& row) const;
    void give_input(Peer& peer, const Row& row, EntityOf entity_of) const;

    /// Fails a check if the type is no message of that sender's.
    Status write_message(BitWriter& out, Sender sender, const TypeInfo& type, const void* value, IdOf id_of) const;
    /// Reads it, and then sends the event if it is right and `is_wanted`.
    Status deliver_message(BitReader& in, World& world, int from, EntityOf entity_of,
                           FunctionRef<bool()> is_wanted) const;

private:
    void add_clauses(std::string_view owner, const Layout& layout);
    void with_input(const Row& row, EntityOf entity_of, FunctionRef<void(const void*)> use) const;

    std::vector<Clause> clauses_;
    std::vector<Kind> kinds_;
    std::vector<Layout> layouts_;
    std::vector<NetStats::Share> shares_;
    float period_ = 0;
    Layout input_;
    Row default_input_;
    std::vector<Protocol::Message> messages_;
};

}  // namespace shoal::detail::net

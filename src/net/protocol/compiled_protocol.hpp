#pragma once

#include <shoal/net/peers.hpp>
#include <shoal/net/stats.hpp>

#include "net/packets/bit_stream.hpp"
#include "net/protocol/manifest.hpp"
#include "net/protocol/row_layout.hpp"

namespace shoal::detail::net {

/// An index into `CompiledProtocol::layouts`. Each kind has two layouts: one quantized as its rules say, and an exact
/// one for the clients that predict the entity.
using LayoutId = std::uint32_t;
constexpr LayoutId layout_id(std::size_t kind, bool exact) { return static_cast<LayoutId>(2 * kind + (exact ? 1 : 0)); }
constexpr std::size_t kind_of_layout(LayoutId id) { return id / 2; }
constexpr bool is_exact(LayoutId id) { return id % 2 == 1; }

/// A Protocol, validated and turned into row layouts and a manifest. It also converts inputs to and from rows, and
/// encodes and decodes messages.
class CompiledProtocol {
public:
    static constexpr std::size_t max_manifest_entries = 4096;
    static constexpr std::size_t max_manifest_text_bytes = 4096;

    /// A kind of replicated entity, a replicated relation, or a replicated singleton.
    struct Kind {
        KindRule rule;
        /// Visits every entity that has the kind's key component. Null for a singleton and for pairs.
        void (*each)(const World&, FunctionRef<void(Entity)>);
        /// The relation, if each row is one of its pairs. The parts of such a row are the value and the PairEnds.
        const TypeInfo* relation;
        /// The index in `NetStats::shares` of the kind's record headers. The shares of its parts follow.
        std::size_t first_share;
        /// The field group of the kind's Position, whose rule has the period and the teleport threshold.
        FieldGroup position = {};
    };

    explicit CompiledProtocol(const Protocol& protocol);
    /// A protocol of nothing but an input, which is all that a rollback session sends.
    static Protocol of_input(std::string_view game, const SentType& input, std::vector<FieldRule> fields);

    std::span<const ManifestEntry> manifest() const { return manifest_; }
    std::span<const Kind> kinds() const { return kinds_; }
    std::span<const RowLayout> layouts() const { return layouts_; }
    bool is_entity(LayoutId id) const { return kinds_[kind_of_layout(id)].each != nullptr; }
    /// The relation whose pairs have this layout, or null.
    const TypeInfo* relation_of(LayoutId id) const { return kinds_[kind_of_layout(id)].relation; }
    bool is_singleton(LayoutId id) const { return !is_entity(id) && !relation_of(id); }
    /// The starting value of `NetStats::shares`: every name, with counts of zero.
    const std::vector<NetStats::Share>& empty_shares() const { return shares_; }

    /// The period of positions in a world that wraps around, or 0 if the world does not wrap.
    float period() const { return period_; }
    const Row& default_input() const { return default_input_; }
    /// The type of the protocol's input, or null if it has none.
    const TypeInfo* input_type() const { return input_.parts().empty() ? nullptr : input_.parts()[0].type.info; }
    /// Lets `fill` change a default input, and returns the result as a row.
    Row make_input(FunctionRef<void(void*)> fill, IdOf id_of) const;
    /// Decodes a row into an input, which lasts for the call of `use`.
    void with_input(const Row& row, EntityOf entity_of, FunctionRef<void(const void*)> use) const;
    Status check_input(const Row& row) const;
    /// Validates an input. Quantization may push a valid one, such as a vector of length 1, just out of range, so an
    /// invalid row is first moved one step towards zero.
    Status nudge_input_into_range(Row& row) const;
    /// Decodes an input row into what `Peer::input` returns.
    void set_peer_input(Peer& peer, const Row& row, EntityOf entity_of) const;

    /// Validates and encodes a message. Fails a check if the protocol does not let `sender` send that type.
    Status write_message(BitWriter& out, Sender sender, const TypeInfo& type, const void* value, IdOf id_of) const;
    /// Decodes and validates a message. If it is valid and `is_wanted` returns true, sends it as a `Received` event.
    Status deliver_message(BitReader& in, World& world, int from, EntityOf entity_of,
                           FunctionRef<bool()> is_wanted) const;

private:
    void add_to_manifest(std::string_view owner, const RowLayout& layout);

    std::vector<ManifestEntry> manifest_;
    std::vector<Kind> kinds_;
    std::vector<RowLayout> layouts_;
    std::vector<NetStats::Share> shares_;
    float period_ = 0;
    RowLayout input_;
    Row default_input_;
    std::vector<Protocol::Message> messages_;
};

}  // namespace shoal::detail::net

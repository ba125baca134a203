#pragma once

#include <shoal/ecs/buffer.hpp>
#include <shoal/net/protocol.hpp>

#include <bit>
#include <cmath>
#include <span>

// All that replicates of one entity, singleton or input is a row of 32-bit words. Nothing past this header knows C++
// types: it compares, subtracts and sends rows.
namespace shoal::detail::net {

using Word = std::uint32_t;
using Row = Buffer<Word, 14>;

/// Names an entity on both sides: a slot, and above that, how often the slot has been used. Zero names none.
using NetId = std::uint32_t;
inline constexpr unsigned slot_bits = 20;
inline constexpr unsigned generation_bits = 32 - slot_bits;
inline constexpr std::uint32_t max_slots = 1U << slot_bits;
constexpr std::uint32_t slot_of(NetId id) { return id % max_slots; }

using IdOf = FunctionRef<NetId(Entity)>;
using EntityOf = FunctionRef<Entity(NetId)>;

/// Where in a value one word comes from.
struct Lane {
    enum class Form : std::uint8_t {
        boolean,
        signed8,
        natural8,
        signed16,
        natural16,
        bits32,
        low_half,
        high_half,
        entity,
        // These blend.
        exact_float,
        rounded_float,
        rounded_double
    };

    Form form = Form::bits32;
    std::uint32_t offset = 0;
    /// Steps in a unit.
    double density = 0;

    bool blends() const { return form >= Form::exact_float; }
    double real(Word word) const {
        return form == Form::exact_float ? double{std::bit_cast<float>(word)}
                                         : static_cast<std::int32_t>(word) / density;
    }
};

/// The consecutive lanes of one number, vector or array of those. They change and jump together.
struct Group {
    /// Such as "Position.value".
    std::string name;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t part = 0;
    FieldRule rule = {};
    bool is_rotation = false;

    /// From one value to another, by the short way.
    double gap(double from, double to) const {
        return rule.period > 0 ? std::remainder(to - from, double{rule.period}) : to - from;
    }
};

/// The consecutive lanes of one component.
struct LayoutPart {
    SentType type;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

class Layout {
public:
    /// So that any row fits a packet, its groups a mask, and its parts the first word.
    static constexpr std::size_t max_lanes = 128;
    static constexpr std::size_t max_groups = 64;
    static constexpr std::size_t max_parts = 15;

    /// The bits of the first word, which is a group of its own.
    static constexpr Word moving = 1;
    static constexpr Word present(std::size_t part) { return Word{2} << 2 * part; }
    static constexpr Word switched_off(std::size_t part) { return Word{4} << 2 * part; }

    /// Fails a check if a rule is wrong, or a field cannot be sent. With `exact`, nothing is rounded.
    void add(const SentType& type, std::span<const FieldRule> rules, bool exact);

    std::size_t size() const { return lanes_.size(); }
    std::span<const Lane> lanes() const { return lanes_; }
    std::span<const Group> groups() const { return groups_; }
    std::span<const LayoutPart> parts() const { return parts_; }
    /// The `present` bit of its Parent, or 0; and what a row names as that.
    Word parent_bit() const { return parent_bit_; }
    NetId parent_in(const Word* row) const { return (row[0] & parent_bit_) != 0 ? row[parent_lane_] : 0; }
    /// The first lane of each.
    std::span<const std::uint32_t> rotations() const { return rotations_; }
    /// For each lane, all ones if it blends.
    const Word* blend_masks() const { return blend_masks_.data(); }
    /// For each lane, the bit of its group.
    const std::uint64_t* group_bits() const { return group_bits_.data(); }

    /// Between one part's lanes of a row, and its value.
    void read(const LayoutPart& part, const void* value, Word* row, IdOf id_of) const;
    /// `reals` is null, or has a number for each lane, which those that blend take instead. `before_change` is called
    /// once if the value is not right already.
    void write(const LayoutPart& part, void* value, const Word* row, const double* reals, EntityOf entity_of,
               FunctionRef<void()> before_change) const;

    /// The `present` bits of the parts whose `shoal_validate` refuses them. `why` then has the last one's error.
    Word refused_parts(const Word* row, std::string& why) const;

private:
    class Builder;

    std::vector<Lane> lanes_{Lane()};
    std::vector<Word> blend_masks_{0};
    std::vector<std::uint64_t> group_bits_{1};
    std::vector<Group> groups_{{.name = {}, .count = 1}};
    std::vector<LayoutPart> parts_;
    std::vector<std::uint32_t> rotations_;
    Word parent_bit_ = 0;
    std::uint32_t parent_lane_ = 0;
};

}  // namespace shoal::detail::net

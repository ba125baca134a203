#pragma once

#include <shoal/ecs/buffer.hpp>
#include <shoal/net/protocol.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

// All that replicates of one entity, pair, singleton or input is quantized into a *row* of 32-bit words. A RowLayout
// maps C++ values to rows and back. The rest of replication knows no C++ types: it compares, subtracts and sends rows.
namespace shoal::detail::net {

using Word = std::uint32_t;
using Row = Buffer<Word, 14>;

/// The network id of an entity, the same on server and client: its slot in the ReplicationTable, and above that a
/// generation, which counts the uses of the slot. Zero names no entity.
using NetId = std::uint32_t;
inline constexpr unsigned slot_bits = 20;
inline constexpr unsigned generation_bits = 32 - slot_bits;
inline constexpr std::uint32_t max_slots = 1U << slot_bits;
constexpr std::uint32_t slot_of(NetId id) { return id % max_slots; }

/// Translates a reference to an entity into its network id, or 0 if it has none.
using IdOf = FunctionRef<NetId(Entity)>;
/// Translates a network id into this world's entity, or the default handle if it has none.
using EntityOf = FunctionRef<Entity(NetId)>;

/// The part of a pair's row that says which pair it is.
struct PairEnds {
    Entity source;
    Entity target;
    /// The pair's place in the order of relating on the server.
    std::uint64_t serial = 0;

    friend bool operator==(const PairEnds&, const PairEnds&) = default;
};
SHOAL_DETAIL_DESCRIBE(PairEnds, source, target, serial);

/// One word of a row: where in the C++ value it comes from, and how it is encoded.
struct Column {
    enum class Encoding : std::uint8_t {
        boolean,
        signed8,
        unsigned8,
        signed16,
        unsigned16,
        bits32,
        low_half,
        high_half,
        entity,
        // The encodings from here on are real numbers, which clients interpolate.
        exact_float,
        quantized_float,
        quantized_double
    };

    Encoding encoding = Encoding::bits32;
    /// The offset of the field within its C++ value, in bytes.
    std::uint32_t offset = 0;
    /// The inverse of the quantization step, or 0 if the column is not quantized.
    double steps_per_unit = 0;

    bool interpolates() const { return encoding >= Encoding::exact_float; }
    /// Dequantizes a word of a column that interpolates.
    double real(Word word) const {
        return encoding == Encoding::exact_float ? double{std::bit_cast<float>(word)}
                                                 : static_cast<std::int32_t>(word) / steps_per_unit;
    }
};

/// The consecutive columns of one field: a number, a vector or an array of those. A snapshot sends them together, and
/// interpolation snaps them together.
struct FieldGroup {
    /// The field's type and path, such as "Position.value".
    std::string name;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t part = 0;
    FieldRule rule = {};
    bool is_rotation = false;
    bool is_real = false;
    /// Whether the field lies in the `memory` of one of the engine's components, where a solver keeps what it carries
    /// from one step to the next. Such a field is neither quantized nor interpolated.
    bool is_solver_memory = false;

    /// Returns `to - from`, taken the short way round if the field has a period.
    double shortest_delta(double from, double to) const {
        return rule.period > 0 ? std::remainder(to - from, double{rule.period}) : to - from;
    }
};

/// The consecutive columns of one *part* of a row: a component, or the value of a singleton or an input.
struct LayoutPart {
    SentType type;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// Whether the type has a solver's memory, as a Body does, be that replicated or not.
    bool has_solver_memory = false;
};

/// The columns of the rows of one kind of entity, one singleton or the input. Word 0 of a row holds flags.
class RowLayout {
public:
    /// These limits let any row fit in one packet, its field groups in a 64-bit mask, and its parts' flags in word 0.
    static constexpr std::size_t max_columns = 128;
    static constexpr std::size_t max_groups = 64;
    static constexpr std::size_t max_parts = 15;

    /// The flags in word 0 of a row, which is field group 0: whether the entity is moving, and for each part whether it
    /// is present and whether it is disabled.
    static constexpr Word moving = 1;
    static constexpr Word present(std::size_t part) { return Word{2} << 2 * part; }
    static constexpr Word disabled(std::size_t part) { return Word{4} << 2 * part; }

    /// Appends the columns of a part, unquantized if `exact`. Fails a check if a rule is wrong or a field cannot be
    /// sent.
    void add(const SentType& type, std::span<const FieldRule> rules, bool exact);

    std::size_t size() const { return columns_.size(); }
    std::span<const Column> columns() const { return columns_; }
    std::span<const FieldGroup> groups() const { return groups_; }
    std::span<const LayoutPart> parts() const { return parts_; }
    /// Whether a solver moves the entities of this layout.
    bool has_solver_memory() const { return std::ranges::any_of(parts_, &LayoutPart::has_solver_memory); }
    /// The `present` flag of the layout's Parent component, or 0 if it has none.
    Word parent_bit() const { return parent_bit_; }
    /// The column of the layout's Parent component, or 0 if it has none.
    std::uint32_t parent_column() const { return parent_column_; }
    /// The network id of the parent that a row names, or 0.
    NetId parent_in(const Word* row) const { return (row[0] & parent_bit_) != 0 ? row[parent_column_] : 0; }
    /// The first column of each quaternion.
    std::span<const std::uint32_t> rotations() const { return rotations_; }
    /// A mask for each column: all ones if the column interpolates, and otherwise zero.
    const Word* interpolation_masks() const { return interpolation_masks_.data(); }
    /// For each column, the bit of its field group in a mask of changed groups.
    const std::uint64_t* group_bits() const { return group_bits_.data(); }

    /// Quantizes a part's C++ value into that part's columns of `row`.
    void read(const LayoutPart& part, const void* value, Word* row, IdOf id_of) const;
    /// Writes a part's columns of `row` into its C++ value. If `reals` is not null, it has a number for each column,
    /// which replaces the row's word where the column interpolates. `before_change` is called once, before the first
    /// write that changes the value.
    void write(const LayoutPart& part, void* value, const Word* row, const double* reals, EntityOf entity_of,
               FunctionRef<void()> before_change) const;

    /// Fills `reals` with the number of each column of `row` that interpolates, and with 0 for the others.
    void read_reals(const Word* row, double* reals) const;
    /// Fills `row` with the values of `other_row`, whose layout `other` has the same parts.
    void convert(const RowLayout& other, const Word* other_row, Word* row) const;

    /// Returns the `present` flags of the parts of `row` that fail their `shoal_validate`, and the last error in `why`.
    Word find_invalid_parts(const Word* row, std::string& why) const;

private:
    class Builder;

    std::vector<Column> columns_{Column()};
    std::vector<Word> interpolation_masks_{0};
    std::vector<std::uint64_t> group_bits_{1};
    std::vector<FieldGroup> groups_{{.name = {}, .count = 1}};
    std::vector<LayoutPart> parts_;
    std::vector<std::uint32_t> rotations_;
    Word parent_bit_ = 0;
    std::uint32_t parent_column_ = 0;
};

}  // namespace shoal::detail::net

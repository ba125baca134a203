#include "net/client/misprediction.hpp"

#include <shoal/transform/components.hpp>

#include <algorithm>
#include <array>

namespace shoal::detail::net {
namespace {

constexpr float position_tolerance = 0.01F;
/// For each number of a quaternion. It is a turn of about a degree.
constexpr float rotation_tolerance = 0.01F;
/// Twice the speed at which a body may fall asleep, since one side may put it to sleep before the other does.
constexpr float velocity_tolerance = 0.1F;

float tolerance_of(const RowLayout& layout, const FieldGroup& group) {
    if (group.rule.tolerance) return *group.rule.tolerance;
    const LayoutPart& part = layout.parts()[group.part];
    if (group.is_solver_memory || (part.has_solver_memory && group.is_real)) return INFINITY;
    if (!layout.has_solver_memory()) return 0;
    const TypeInfo& type = *part.type.info;
    if (type == type_info<Position>) return position_tolerance;
    if (type == type_info<Rotation>) return rotation_tolerance;
    return type == type_info<Velocity> ? velocity_tolerance : 0;
}

/// Whether each number of a field in an exact layout is within `tolerance` of the other row's.
bool is_within_tolerance(const RowLayout& layout, const FieldGroup& group, const Row& a, const Row& b,
                         float tolerance) {
    if (std::isinf(tolerance)) return true;
    if (tolerance == 0 || !group.is_real) return false;
    const bool is_double = layout.columns()[group.first].encoding == Column::Encoding::low_half;
    for (std::size_t i = group.first; i < group.first + group.count; i += is_double ? 2 : 1) {
        const auto real = [&](const Row& row) {
            return is_double ? std::bit_cast<double>(std::array{row[i], row[i + 1]})
                             : double{std::bit_cast<float>(row[i])};
        };
        if (!(std::abs(group.shortest_delta(real(a), real(b))) <= tolerance)) return false;
    }
    return true;
}

}  // namespace

bool is_mispredicted(const RowLayout& layout, const Row& predicted, const Row& authoritative) {
    if (predicted.empty() || authoritative.empty()) return predicted.empty() != authoritative.empty();
    if (((predicted[0] ^ authoritative[0]) & ~(RowLayout::moving | layout.parent_bit())) != 0) return true;
    return std::ranges::any_of(layout.groups().subspan(1), [&](const FieldGroup& group) {
        const Word* const words = predicted.data() + group.first;
        return layout.columns()[group.first].encoding != Column::Encoding::entity &&
               !std::equal(words, words + group.count, authoritative.data() + group.first) &&
               !is_within_tolerance(layout, group, predicted, authoritative, tolerance_of(layout, group));
    });
}

bool references_differ(const RowLayout& layout, const Row& predicted, const Row& authoritative,
                       FunctionRef<bool(NetId, NetId)> is_same) {
    if (predicted.empty()) return false;
    for (const FieldGroup& group : layout.groups().subspan(1)) {
        if (layout.columns()[group.first].encoding != Column::Encoding::entity ||
            group.first == layout.parent_column() || std::isinf(tolerance_of(layout, group)))
            continue;
        for (std::size_t i = group.first; i < group.first + group.count; ++i) {
            if (!is_same(predicted[i], authoritative[i])) return true;
        }
    }
    return false;
}

}  // namespace shoal::detail::net

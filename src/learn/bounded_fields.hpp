#pragma once

#include <shoal/learn/spaces.hpp>

namespace shoal::detail {

/// The numbers of a type, each with the range that names it last. The bounds of one that no range names are NaN.
Result<std::vector<BoundedField>> bounded_fields(const TypeRegistration& type, std::span<const FieldRange> ranges,
                                                 std::size_t max_numbers);

/// The least and the greatest value of a type of number, within what a float can hold.
std::pair<double, double> limits_of(const Schema& number);

}  // namespace shoal::detail

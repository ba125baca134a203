#pragma once

#include "net/protocol/row_layout.hpp"

// Copies state between rows and a world. The default Entity stands for the singleton that the layout describes.
namespace shoal::detail::net {

/// Quantizes an entity into the `layout.size()` words of `row`. The columns of an absent component are 0.
void read_row(const World& world, Entity entity, const RowLayout& layout, Word* row, IdOf id_of);

/// Quantizes a pair into the `layout.size()` words of `row`.
void read_pair_row(const World& world, const PairEnds& ends, const RowLayout& layout, Word* row, IdOf id_of);

/// Makes an entity match `row`: adds, removes, enables and sets its components, and marks as changed only those that
/// differed. Parts whose `present` flags are in `skipped` are left alone. `reals` is as for `RowLayout::write`.
void apply_row(World& world, Entity entity, const RowLayout& layout, const Word* row, Word skipped, const double* reals,
               EntityOf entity_of);

}  // namespace shoal::detail::net

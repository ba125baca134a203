#pragma once

#include "net/layout.hpp"

// Between rows and the entities or singletons of a world. A default handle stands for the singleton.
namespace shoal::detail::net {

/// Fills `layout.size()` words. The lanes of a component that is absent are 0.
void take_row(const World& world, Entity entity, const Layout& layout, Word* row, IdOf id_of);

/// Adds, removes, switches and sets components, and touches none that is right already. It leaves alone those
/// whose `present` bits are in `skipped`. See `Layout::write`.
void put_row(World& world, Entity entity, const Layout& layout, const Word* row, Word skipped, const double* reals,
             EntityOf entity_of);

}  // namespace shoal::detail::net

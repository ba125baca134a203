#pragma once

#include "net/protocol/row_layout.hpp"

namespace shoal::detail::net {

/// Whether a predicted row differs from the server's by enough to be corrected. An empty row stands for an entity that
/// does not exist. References and the parent are not compared.
///
/// The same inputs give the same bits, so by default any difference counts. But a solver also depends on its contacts,
/// which are not replicated. So the pose and the velocity of an entity that one moves have a tolerance, and the real
/// numbers and the memory of the solver's own components count only through their effect on those.
bool is_mispredicted(const RowLayout& layout, const Row& predicted, const Row& authoritative);

/// Whether a reference in a predicted row, other than the parent, means another entity than the server's does. That
/// need not be a misprediction: whether a reference resolves on the client depends on what else has arrived.
bool references_differ(const RowLayout& layout, const Row& predicted, const Row& authoritative,
                       FunctionRef<bool(NetId predicted, NetId authoritative)> is_same);

}  // namespace shoal::detail::net

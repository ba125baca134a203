#pragma once

#include "net/bits.hpp"
#include "net/layout.hpp"

// Whole values of any reflected type, as messages carry them.
namespace shoal::detail::net {

/// Refuses numbers that are not finite, enumerators without a name, deep nesting, and what `shoal_validate` does.
Status check_value(const SentType& type, const void* value);

void write_whole(BitWriter& out, const Schema& schema, const void* value, IdOf id_of);

/// Into a default value. It fails the reader rather than nest too deep, or take more than 16 MiB.
void read_whole(BitReader& in, const Schema& schema, void* value, EntityOf entity_of);

/// Names every field and its type, so that two types with one description are sent alike.
std::string shape_of(const Schema& schema);

}  // namespace shoal::detail::net

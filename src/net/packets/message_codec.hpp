#pragma once

#include "net/packets/bit_stream.hpp"
#include "net/protocol/row_layout.hpp"

// Encodes and decodes the body of a message: a whole value of any reflected type, with no quantization or delta.
namespace shoal::detail::net {

/// Validates a message or an input. Refuses numbers that are not finite, enumerators without a name, deep nesting, and
/// whatever the type's `shoal_validate` refuses.
Status check_value(const SentType& type, const void* value);

void encode_value(BitWriter& out, const Schema& schema, const void* value, IdOf id_of);

/// Decodes into `value`, which must be default-constructed. Fails the reader if the value would nest more than 32 deep,
/// or its lists take more than 16 MiB.
void decode_value(BitReader& in, const Schema& schema, void* value, EntityOf entity_of);

/// Describes every field of a type, for the handshake. Two types with the same signature are encoded alike.
std::string type_signature(const Schema& schema);

}  // namespace shoal::detail::net

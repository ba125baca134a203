#include "net/packets/message_codec.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::detail::net {
namespace {

using Kind = Schema::Kind;

constexpr int max_nesting = 32;
constexpr std::size_t max_list_bytes = std::size_t{16} << 20;

template <class F>
void each_element(const Schema& list, const void* value, const F& visit) {
    const Schema::Elements elements = list.elements(value);
    const Schema& element = list.element();
    for (std::size_t i = 0; i < elements.count; ++i)
        visit(element, static_cast<const std::byte*>(elements.first) + i * element.size);
}

/// Returns the path to the first invalid field of a value and what is wrong with it, or "" if the value is valid.
std::string fault_in(const Schema& schema, const void* value, int depth) {
    if (depth > max_nesting) return concat({" is nested more than ", max_nesting, " deep"});
    if (schema.kind == Kind::real && !std::isfinite(schema.read_real(value))) return " is not finite";
    if (!schema.enumerators.empty()) {
        const std::int64_t number = schema.read_integer(value);
        if (std::ranges::count(schema.enumerators, number, &Enumerator::value) == 0)
            return concat({" has no value ", number});
    }
    std::string fault;
    for (const Field& field : schema.fields) {
        fault = fault_in(field.schema(), field.in(value), depth + 1);
        if (!fault.empty()) return concat({".", field.name, fault});
    }
    if (schema.kind != Kind::list) return fault;
    each_element(schema, value, [&](const Schema& element, const void* one) {
        if (fault.empty()) fault = fault_in(element, one, depth + 1);
    });
    return fault;
}

class ValueDecoder {
public:
    ValueDecoder(BitReader& in, EntityOf entity_of) : in_(in), entity_of_(entity_of) {}

    void read(const Schema& schema, void* value, int depth) {
        if (depth > max_nesting) in_.fail();
        if (!in_.ok()) return;
        switch (schema.kind) {
            case Kind::boolean: *static_cast<bool*>(value) = in_.flag(); break;
            case Kind::string: *static_cast<std::string*>(value) = in_.text(SIZE_MAX); break;
            case Kind::entity: *static_cast<Entity*>(value) = entity_of_(in_.u32()); break;
            case Kind::record:
                for (const Field& field : schema.fields) read(field.schema(), field.in_writable(value), depth + 1);
                break;
            case Kind::list: read_list(schema, value, depth); break;
            default:
                const std::uint64_t bits =
                    schema.size == 8 ? in_.u64() : in_.bits(8 * static_cast<unsigned>(schema.size));
                std::memcpy(value, &bits, schema.size);
        }
    }

private:
    void read_list(const Schema& schema, void* value, int depth) {
        std::size_t count = schema.length;
        if (count == 0) {
            count = in_.golomb(2);
            if (count > in_.left() || count > room_ / schema.element().size || (count > 0 && !schema.resize))
                count = in_.fail();
            room_ -= count * schema.element().size;
            if (schema.resize) schema.resize(value, count);
        }
        for (std::size_t i = 0; i < count && in_.ok(); ++i) {
            if (schema.length == 0 && !in_.flag()) in_.fail();
            read(schema.element(), schema.element_at(value, i), depth + 1);
        }
    }

    BitReader& in_;
    EntityOf entity_of_;
    std::size_t room_ = max_list_bytes;
};

std::string signature_within(const Schema& schema, std::vector<const Schema*>& outer) {
    std::string signature;
    switch (schema.kind) {
        case Kind::boolean: return "bool";
        case Kind::string: return "string";
        case Kind::entity: return "Entity";
        case Kind::list:
            signature = signature_within(schema.element(), outer);
            return schema.length > 0 ? concat({signature, "[", schema.length, "]"}) : concat({signature, "[]"});
        case Kind::record:
            if (std::ranges::count(outer, &schema) > 0) return std::string(schema.name);
            outer.push_back(&schema);
            for (const Field& field : schema.fields)
                signature +=
                    concat({signature.empty() ? "" : ", ", field.name, ": ", signature_within(field.schema(), outer)});
            outer.pop_back();
            return concat({"{", signature, "}"});
        default:
            signature = concat({schema.kind == Kind::real      ? "float"
                                : schema.kind == Kind::integer ? "int"
                                                               : "uint",
                                8 * schema.size});
            for (const Enumerator& each : schema.enumerators) signature += concat({" ", each.name, "=", each.value});
            return signature;
    }
}

}  // namespace

Status check_value(const SentType& type, const void* value) {
    const Schema& schema = type.info->schema();
    if (const std::string fault = fault_in(schema, value, 0); !fault.empty())
        return Error{concat({schema.name, fault})};
    const Status valid = type.validate ? type.validate(value) : Status();
    return valid ? valid : Error{concat({schema.name, ": ", valid.error().message})};
}

void encode_value(BitWriter& out, const Schema& schema, const void* value, IdOf id_of) {
    switch (schema.kind) {
        case Kind::boolean: return out.flag(*static_cast<const bool*>(value));
        case Kind::string: return out.text(*static_cast<const std::string*>(value));
        case Kind::entity: return out.u32(id_of(*static_cast<const Entity*>(value)));
        case Kind::record:
            for (const Field& field : schema.fields) encode_value(out, field.schema(), field.in(value), id_of);
            return;
        case Kind::list:
            if (schema.length == 0) out.golomb(static_cast<std::uint32_t>(schema.elements(value).count), 2);
            return each_element(schema, value, [&](const Schema& element, const void* one) {
                // Even an empty element takes a bit, so a reader's work is bounded by the size of its packet.
                if (schema.length == 0) out.flag(true);
                encode_value(out, element, one, id_of);
            });
        default:
            std::uint64_t bits = 0;
            std::memcpy(&bits, value, schema.size);
            return schema.size == 8 ? out.u64(bits) : out.bits(bits, 8 * static_cast<unsigned>(schema.size));
    }
}

void decode_value(BitReader& in, const Schema& schema, void* value, EntityOf entity_of) {
    ValueDecoder(in, entity_of).read(schema, value, 0);
}

std::string type_signature(const Schema& schema) {
    std::vector<const Schema*> outer;
    return signature_within(schema, outer);
}

}  // namespace shoal::detail::net

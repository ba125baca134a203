#include "selection.hpp"

#include <shoal/core/suggest.hpp>

#include <cmath>
#include <cstring>

namespace shoal::python {
namespace {

using detail::concat;
using Kind = Schema::Kind;

/// The deepest nesting of lists and records in a value, which is also a save's limit.
constexpr int max_depth = 256;

bool is_plain(const Schema& leaf) { return leaf.is_number() || leaf.kind == Kind::entity; }

const Field& field_named(const Schema& record, std::string_view name, std::string_view path) {
    const auto found = std::ranges::find(record.fields, name, &Field::name);
    if (found != record.fields.end()) return *found;
    if (record.fields.empty()) refuse({path, " has no fields, and so no '", name, "'"});
    std::vector<std::string_view> names;
    for (const Field& field : record.fields) names.push_back(field.name);
    refuse({path, ": ", unknown_name("field", name, names).message});
}

nb::object dtype_of(const Schema& schema, const std::byte* sample, bool packed) {
    const nb::object make = nb::module_::import_("numpy").attr("dtype");
    switch (schema.kind) {
        case Kind::boolean: return make("?");
        case Kind::integer: return make(concat({"i", schema.size}));
        case Kind::natural:
        case Kind::entity: return make(concat({"u", schema.size}));
        case Kind::real: return make(concat({"f", schema.size}));
        case Kind::string: return nb::none();
        case Kind::list: {
            if (schema.length == 0) return nb::none();
            const auto* const first = static_cast<const std::byte*>(schema.elements(sample).first);
            const nb::object element = dtype_of(schema.element(), first, packed);
            if (element.is_none()) return nb::none();
            return make(nb::make_tuple(element.attr("base"), nb::make_tuple(schema.length) + element.attr("shape")));
        }
        case Kind::record: break;
    }
    nb::list names, formats, offsets;
    for (const Field& field : schema.fields) {
        const auto* const member = static_cast<const std::byte*>(field.in(sample));
        const nb::object format = dtype_of(field.schema(), member, packed);
        if (format.is_none()) continue;
        names.append(to_str(field.name));
        formats.append(format);
        offsets.append(member - sample);
    }
    if (names.empty()) return nb::none();
    nb::dict layout;
    layout["names"] = names;
    layout["formats"] = formats;
    if (!packed) layout["offsets"] = offsets;
    if (!packed) layout["itemsize"] = schema.size;
    return make(layout);
}

/// What is wrong with the bits of a plain leaf, or null.
const char* fault_in(const Schema& leaf, const void* value) {
    if (leaf.kind == Kind::boolean) return *static_cast<const std::uint8_t*>(value) > 1 ? "is no bool" : nullptr;
    if (leaf.kind == Kind::real) return std::isnan(leaf.read_real(value)) ? "is NaN" : nullptr;
    if (leaf.kind == Kind::entity)
        return static_cast<const Entity*>(value)->is_placeholder() ? "is no entity" : nullptr;
    const bool is_named = leaf.enumerators.empty() ||
                          std::ranges::count(leaf.enumerators, leaf.read_integer(value), &Enumerator::value) > 0;
    return is_named ? nullptr : "is not one of its enum's values";
}

nb::object object_of(const Schema& schema, const void* value) {
    for (const Enumerator& each : schema.enumerators) {
        if (each.value == schema.read_integer(value)) return to_str(each.name);
    }
    switch (schema.kind) {
        case Kind::boolean: return nb::bool_(schema.read_natural(value) != 0);
        case Kind::integer: return nb::int_(schema.read_integer(value));
        case Kind::natural: return nb::int_(schema.read_natural(value));
        case Kind::real: return nb::float_(schema.read_real(value));
        case Kind::entity: return nb::int_(to_id(*static_cast<const Entity*>(value)));
        case Kind::string: return to_str(*static_cast<const std::string*>(value));
        case Kind::list: {
            nb::list list;
            const auto [first, count] = schema.elements(value);
            for (std::size_t i = 0; i < count; ++i)
                list.append(
                    object_of(schema.element(), static_cast<const std::byte*>(first) + i * schema.element().size));
            return list;
        }
        case Kind::record: break;
    }
    nb::dict record;
    for (const Field& field : schema.fields) record[to_str(field.name)] = object_of(field.schema(), field.in(value));
    return record;
}

[[noreturn]] void refuse_type(nb::handle object, std::string_view path, std::string_view wanted) {
    throw nb::type_error(concat({path, " takes ", wanted, ", not ", nb::inst_name(object).c_str()}).c_str());
}

/// The key of one of a dict's items.
std::string key_of(nb::handle item) {
    std::string key;
    if (!nb::try_cast(item[0], key)) refuse_type(item[0], "a field's name", "a str");
    return key;
}

void assign_number(const Schema& schema, nb::handle object, void* value, const std::string& path) {
    std::string name;
    std::int64_t whole = 0;
    std::uint64_t natural = 0;
    double real = 0;
    bool fits = false;
    if (!schema.enumerators.empty() && nb::try_cast(object, name)) {
        const auto found = std::ranges::find(schema.enumerators, name, &Enumerator::name);
        std::vector<std::string_view> names;
        for (const Enumerator& each : schema.enumerators) names.push_back(each.name);
        if (found == schema.enumerators.end()) refuse({path, ": ", unknown_name("value", name, names).message});
        fits = schema.write(value, found->value);
    } else if (schema.kind == Kind::entity) {
        if (!PyLong_Check(object.ptr()) || !nb::try_cast(object, natural)) refuse_type(object, path, "an entity");
        *static_cast<Entity*>(value) = from_id(natural);
        fits = true;
    } else if (PyLong_Check(object.ptr())) {
        fits = nb::try_cast(object, whole) ? schema.write(value, whole)
                                           : nb::try_cast(object, natural) && schema.write(value, natural);
    } else if (PyFloat_Check(object.ptr()) && nb::try_cast(object, real)) {
        fits = schema.write(value, real);
    } else {
        refuse_type(object, path, "a number");
    }
    if (!fits) refuse({path, " cannot hold ", nb::repr(object).c_str()});
    if (const char* const fault = fault_in(schema, value)) refuse({path, " ", fault});
}

void assign(const Schema& schema, nb::handle given, void* value, const std::string& path, int depth) {
    if (depth > max_depth) refuse({"a value may be nested ", max_depth, " deep at most"});
    // NumPy's arrays and scalars become lists and numbers.
    const nb::object object = nb::hasattr(given, "tolist") ? given.attr("tolist")() : nb::borrow(given);
    if (is_plain(schema)) return assign_number(schema, object, value, path);
    if (schema.kind == Kind::string) {
        if (!nb::try_cast(object, *static_cast<std::string*>(value))) refuse_type(object, path, "a str");
    } else if (schema.kind == Kind::list) {
        if (!nb::isinstance<nb::list>(object) && !nb::isinstance<nb::tuple>(object))
            refuse_type(object, path, "a list");
        const nb::tuple elements(object);
        if (schema.length == 0 && !schema.resize) refuse({path, " cannot be written"});
        if (schema.length == 0) schema.resize(value, elements.size());
        if (schema.length > 0 && elements.size() != schema.length)
            refuse({path, " has ", schema.length, " elements, not ", elements.size()});
        for (std::size_t i = 0; i < elements.size(); ++i)
            assign(schema.element(), elements[i], schema.element_at(value, i), concat({path, "[", i, "]"}), depth + 1);
    } else {
        if (!nb::isinstance<nb::dict>(object)) refuse_type(object, path, "a dict");
        for (const nb::handle item : nb::borrow<nb::dict>(object).items()) {
            const Field& field = field_named(schema, key_of(item), path);
            assign(field.schema(), item[1], field.in_writable(value), concat({path, ".", field.name}), depth + 1);
        }
    }
}

}  // namespace

Selection::Selection(const TypeRegistry& types, const std::string& name)
    : registration_(insist(types.find(name.substr(0, name.find('.'))))),
      name_(short_name(type())),
      schema_(&type().schema()) {
    if (!registration_->construct) refuse({name_, " has no default value, and so no layout"});
    sample_ = ValueArray(type(), registration_->construct);
    const auto narrow_to = [&](const Field& field) {
        offset_ = static_cast<const std::byte*>(field.in(sample_.at(0) + offset_)) - sample_.at(0);
        schema_ = &field.schema();
    };
    for (std::size_t dot = name.find('.'); dot != std::string::npos;) {
        const std::size_t start = dot + 1;
        dot = name.find('.', start);
        const Field& field = field_named(*schema_, std::string_view(name).substr(start, dot - start), name_);
        narrow_to(field);
        name_ += concat({".", field.name});
    }
    if (schema_->fields.size() == 1 && schema_->fields[0].schema().kind != Kind::record) {
        only_field_ = schema_->fields[0].name;
        narrow_to(schema_->fields[0]);
    }
    if (type().size == 0) return;

    for (FlatField& leaf : flat_fields(*schema_, sample_.at(0) + offset_)) {
        if (!is_plain(*leaf.schema)) continue;
        leaf.offset += offset_;
        packed_size_ += leaf.schema->size;
        leaves_.push_back(std::move(leaf));
    }
    std::size_t real_bytes = 0;
    for (const FlatField& leaf : flat_fields(*registration_))
        real_bytes += leaf.schema->kind == Kind::real ? leaf.schema->size : 0;
    is_all_reals_ = real_bytes == type().size;
}

nb::object Selection::dtype(bool packed) const {
    return leaves_.empty() ? nb::none() : dtype_of(*schema_, sample_.at(0) + offset_, packed);
}

void Selection::pack(const void* value, std::uint8_t* packed) const {
    for (const FlatField& leaf : leaves_) {
        std::memcpy(packed, static_cast<const std::byte*>(value) + leaf.offset, leaf.schema->size);
        packed += leaf.schema->size;
    }
}

void Selection::unpack(const std::uint8_t* packed, void* value) const {
    for (const FlatField& leaf : leaves_) {
        std::byte* const member = static_cast<std::byte*>(value) + leaf.offset;
        // What the engine itself has put there may always be written back.
        if (std::memcmp(member, packed, leaf.schema->size) != 0) {
            std::memcpy(member, packed, leaf.schema->size);
            if (const char* const fault = fault_in(*leaf.schema, member))
                refuse({name_, leaf.path.empty() || leaf.path[0] == '[' ? "" : ".", leaf.path, " ", fault});
        }
        packed += leaf.schema->size;
    }
}

nb::object Selection::to_object(const void* value) const {
    return object_of(*schema_, static_cast<const std::byte*>(value) + offset_);
}

void Selection::from_object(nb::handle object, void* value) const {
    void* const field = static_cast<std::byte*>(value) + offset_;
    if (only_field_.empty() || !nb::isinstance<nb::dict>(object)) return assign(*schema_, object, field, name_, 0);
    for (const nb::handle item : nb::borrow<nb::dict>(object).items()) {
        const std::string key = key_of(item);
        if (key != only_field_) refuse({name_, ": ", unknown_name("field", key, {&only_field_, 1}).message});
        assign(*schema_, item[1], field, name_, 0);
    }
}

}  // namespace shoal::python

#include "scene/encoding/value_reader.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>

#include "scene/encoding/value_encoding.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t max_notes = 1000;

bool is_number(Schema::Kind kind) { return kind <= Schema::Kind::real; }

const char* noun_for(Schema::Kind kind) {
    if (is_number(kind)) return "a number";
    return kind == Schema::Kind::string   ? "text"
           : kind == Schema::Kind::entity ? "an entity"
           : kind == Schema::Kind::list   ? "a list"
                                          : "a record";
}

}  // namespace

void ValueReader::note(std::initializer_list<Text> sentence) {
    if (notes_.size() < max_notes) notes_.insert(concat(sentence));
}

const TypeRegistration* ValueReader::resolve(std::uint32_t type) {
    if (const auto known = resolved_.find(type); known != resolved_.end()) return known->second.registration;
    ResolvedType resolved{find_type(type)};
    if (resolved.registration) {
        const TypeInfo& info = resolved.registration->type;
        if (!resolved.registration->construct || !info.operations.copyable || !info.operations.movable()) {
            refuse({"the type ", info.name, " cannot be copied, or has no default value"});
        }
        resolved.plan = &plan_for(stored_.types[type].schema, info.schema(), std::string(short_name(info)), 0);
    }
    return (resolved_[type] = resolved).registration;
}

const TypeRegistration* ValueReader::find_type(std::uint32_t type) {
    const std::string_view full = stored_.types[type].name;
    const std::string_view name = stored_.name_of(type);
    auto renamed = options_.renamed.find(full);
    if (renamed == options_.renamed.end()) renamed = options_.renamed.find(name);
    const TypeRegistration* registration = nullptr;
    if (renamed != options_.renamed.end()) {
        if (!renamed->second.empty()) registration = insist(registry_.find(renamed->second, "type"));
    } else {
        // The type may have moved to another namespace, so its short name is tried next. One of Shoal's types never
        // stands in for a program's, nor the other way round.
        const bool is_known = registry_.knows(full);
        const Result<const TypeRegistration*> found = registry_.find(is_known ? full : name, "type");
        if (is_known && !found) refuse({found.error().message});
        if (!found || (*found)->type.name.starts_with("shoal::") != full.starts_with("shoal::")) {
            refuse({"it has the type ", full,
                    ", which this program lacks. If that has been renamed or removed, say so in LoadOptions::renamed"});
        }
        registration = *found;
    }
    if (!registration) note({name, " is left out"});
    return registration;
}

const ValueReader::ReadPlan& ValueReader::plan_for(std::uint32_t stored_index, const Schema& schema,
                                                   const std::string& path, int depth) {
    check_depth(depth);
    // A record has one plan wherever it occurs. Otherwise one that holds a list of itself would need endless plans.
    const bool is_record = schema.kind == Schema::Kind::record;
    const auto [entry, is_new] = plans_.try_emplace({stored_index, &schema, is_record ? "" : path});
    ReadPlan& plan = entry->second;
    if (!is_new) return plan;
    memory_.spend(2 * (sizeof(ReadPlan) + path.size()));
    plan = {&stored_.schemas[stored_index], &schema, is_record ? std::string(schema.name) : path};

    const Schema::Kind kind = plan.from->kind;
    if (kind != schema.kind && !(is_number(kind) && is_number(schema.kind))) {
        refuse({path, " is ", noun_for(kind), " in the file, but ", noun_for(schema.kind), " in this program"});
    }
    if (is_record) match_fields(plan, depth);
    if (!plan.from->enumerators.empty() && !schema.enumerators.empty()) {
        memory_.spend(plan.from->enumerators.size(), 4 * sizeof(Enumerator));
        plan.enum_remap.emplace(*plan.from, schema, options_);
    }
    if (kind == Schema::Kind::list)
        plan.steps.push_back({nullptr, &plan_for(plan.from->element, schema.element(), path, depth + 1)});
    return plan;
}

void ValueReader::match_fields(ReadPlan& plan, int depth) {
    const std::span<const Field> fields = plan.to->fields;
    for (const StoredSchema::StoredField& member : plan.from->fields) {
        auto renamed = options_.renamed.find(concat({plan.from->name, ".", member.name}));
        if (renamed == options_.renamed.end())
            renamed = options_.renamed.find(concat({plan.to->name, ".", member.name}));
        const std::string_view name = renamed == options_.renamed.end() ? member.name : renamed->second;
        const auto field = std::ranges::find(fields, name, &Field::name);
        if (field == fields.end() && renamed != options_.renamed.end() && !name.empty()) {
            std::vector<std::string_view> names;
            for (const Field& each : fields) names.push_back(each.name);
            refuse({"LoadOptions::renamed has ", renamed->first, ": ", unknown_name("field", name, names).message});
        }
        if (field == fields.end()) {
            note({plan.from->name, ".", member.name, " is in the file but not in this program, and is left out"});
            plan.steps.push_back({nullptr, nullptr});
        } else {
            plan.steps.push_back(
                {&*field, &plan_for(member.schema, field->schema(), concat({plan.path, ".", name}), depth + 1)});
        }
    }
    for (const Field& field : fields) {
        if (std::ranges::count(plan.steps, &field, &ReadPlan::Step::field) > 0) continue;
        note({plan.path, ".", field.name, " is not in the file, and takes its default"});
    }
}

void ValueReader::read(ByteReader& in, const ReadPlan& plan, void* value, int depth) {
    check_depth(depth);
    switch (plan.from->kind) {
        case Schema::Kind::string: *static_cast<std::string*>(value) = in.text(); return;
        case Schema::Kind::entity: *static_cast<Entity*>(value) = read_entity(in); return;
        case Schema::Kind::list: return read_list(in, plan, value, depth);
        case Schema::Kind::record:
            if (plan.steps.empty()) in.number(0);
            for (std::size_t i = 0; i < plan.steps.size(); ++i) {
                const auto [field, inner] = plan.steps[i];
                field ? read(in, *inner, field->in_writable(value), depth + 1)
                      : skip_value(in, stored_, stored_.schemas[plan.from->fields[i].schema], depth + 1);
            }
            return;
        default: return read_number(in, plan, value);
    }
}

void ValueReader::read_list(ByteReader& in, const ReadPlan& plan, void* value, int depth) {
    const Schema& list = *plan.to;
    const ReadPlan& element = *plan.steps.front().plan;
    const std::size_t count = plan.from->length != 0 ? plan.from->length : in.count();
    if (count > in.left()) ByteReader::malformed("a list is longer than the file");
    if (list.resize) {
        memory_.spend(count, element.to->size);
        list.resize(value, 0);
        list.resize(value, count);
    }
    const std::size_t room = std::min(count, list.elements(value).count);
    auto* const first = static_cast<std::byte*>(list.element_at(value, 0));
    for (std::size_t i = 0; i < room; ++i) read(in, element, first + i * element.to->size, depth + 1);
    if (count > room)
        note({plan.path, " has more elements in the file than in this program, and the rest are left out"});
    for (std::size_t i = room; i < count; ++i) skip_value(in, stored_, *element.from, depth + 1);
}

void ValueReader::read_number(ByteReader& in, const ReadPlan& plan, void* value) {
    const StoredSchema& from = *plan.from;
    const Schema& to = *plan.to;
    const std::uint64_t bits = in.fixed(from.size);
    const auto store = [&](auto number) {
        if (!to.write(value, number))
            refuse({plan.path, " is ", number, " in the file, which this program's type cannot hold"});
    };
    const std::size_t unused_bits = from.kind == Schema::Kind::integer ? 64 - 8 * from.size : 0;
    const std::int64_t whole = static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
    if (plan.enum_remap) {
        const std::optional<std::int64_t> number = plan.enum_remap->translate(whole, plan.path);
        if (!number) return note({plan.path, " has a value that is left out, and takes its default"});
        to.kind == Schema::Kind::integer || to.size < 8 ? store(*number) : store(static_cast<std::uint64_t>(*number));
    } else if (from.kind == Schema::Kind::integer) {
        store(whole);
    } else if (from.kind != Schema::Kind::real) {
        store(bits);
    } else if (from.size == sizeof(double)) {
        store(std::bit_cast<double>(bits));
    } else if (const auto single = static_cast<std::uint32_t>(bits); to.kind == from.kind && to.size == from.size) {
        std::memcpy(value, &single, sizeof single);  // Converting through a double would change some NaNs' bits.
    } else {
        store(double{std::bit_cast<float>(single)});
    }
}

}  // namespace shoal::detail

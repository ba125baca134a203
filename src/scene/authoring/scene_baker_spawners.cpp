#include "scene/authoring/scene_baker.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>
#include <utility>
#include <variant>

#include "scene/authoring/baker_registry.hpp"

namespace shoal::detail {

SceneBaker::AuthoredValue SceneBaker::default_for_range(const ComponentDecl& range,
                                                        const SceneEntity& prototype) const {
    const TypeRegistration* const registration =
        range.registration->type == type_info<Angles> ? baked_.registry.find(type_info<Rotation>) : range.registration;
    return {registration, range.node, prototype.layers.back(), default_of(*registration)};
}

std::size_t SceneBaker::count_of(const TomlNode& node) const {
    const Schema& schema = find_schema<std::uint32_t>();
    std::uint32_t count = 0;
    if (node.is(TomlNode::Kind::string) && node.text.find_first_not_of("0123456789") != std::string::npos) {
        const Settings::Entry& setting = *insist_at(node.location, app_.settings().find(node.text));
        const int* const* number = std::get_if<int*>(&setting.variable);
        if (number && schema.write(&count, std::int64_t{**number})) return count;
    } else if (node.is(TomlNode::Kind::real) ? schema.write(&count, node.real)
                                             : node.is(TomlNode::Kind::integer) && schema.write(&count, node.integer)) {
        return count;
    }
    node.refuse_type("count",
                     concat({"a whole number from 0 to ", max_entities_, ", or the name of a setting that holds one"}));
}

void SceneBaker::add_spawner(const SceneEntity& prototype) {
    BakedScene::Spawner spawner{&prototype, count_of(*prototype.root->count)};
    for (const ComponentDecl& declared : prototype.root->between)
        spawner.ranges.push_back(range_of(declared, prototype));
    for (const Entity grouped : world().group_of(prototype.entity)) {
        std::uint64_t bytes_each = untyped::archetype_of(world(), grouped).chunk_bytes() / untyped::chunk_rows;
        untyped::each_entry(world(), grouped, [&](const untyped::Entry& entry) {
            if (is_stored_sparsely(entry.type->kind))
                bytes_each += entry.type->size + (entry.target ? 2 * sizeof(PairList) : 0);
        });
        const std::uint64_t bytes = spawner.count * bytes_each;
        if (spawner.count > entities_left_ || bytes > bytes_left_) {
            refuse_at(prototype.root->count->location, {"with this count, the scene makes more than the limit of ",
                                                        max_entities_, " entities or 16 GiB"});
        }
        entities_left_ -= spawner.count;
        bytes_left_ -= bytes;
    }
    for (std::size_t i = 0; i < spawner.ranges.size(); ++i)
        validate(spawner.ranges[i], prototype.root->between[i], spawner);
    baked_.spawners.push_back(std::move(spawner));
}

bool SceneBaker::can_randomize(const TypeInfo& type) const {
    const bool is_per_entity = type.size > 0 && type.kind != ComponentKind::shared && type.kind != ComponentKind::chunk;
    return is_per_entity && type.kind != ComponentKind::cleanup && type.kind != ComponentKind::relation &&
           !find_baker(app_, type);
}

RandomRange SceneBaker::range_of(const ComponentDecl& declared, const SceneEntity& prototype) {
    const TypeInfo& type = declared.registration->type;
    const TomlNode& ends = *declared.node;
    if (type == type_info<Rotation>) refuse_at(ends.key_location, {"for a random rotation, write between.Angles"});
    if (!can_randomize(type) && type != type_info<Angles>) {
        refuse_at(ends.key_location, {"'between' needs a component of which each instance has its own value, which ",
                                      short_name(type), " is not"});
    }
    if (!ends.is(TomlNode::Kind::array) || ends.items.size() != 2) {
        ends.refuse_type(concat({"between.", short_name(type)}),
                         "a list of two values, the lowest and the highest, such as [{ x = -5 }, { x = 5 }]");
    }

    const void* const own = untyped::get(world(), prototype.entity, type);
    const ValueArray start = own ? ValueArray(type, own, 1) : default_of(*declared.registration);
    const auto is_number = [](const TomlNode& end) {
        return end.is(TomlNode::Kind::integer) || end.is(TomlNode::Kind::real);
    };
    RandomRange range{start.clone(), start.clone(),
                      Hasher().add(baked_.seed).add(baked_.spawners.size()).add(type.schema().name).value(),
                      type == type_info<Scale> && std::ranges::all_of(ends.items, is_number)};
    assign(ends.items.front(), range.low, prototype.layers.back());
    assign(ends.items.back(), range.high, prototype.layers.back());
    if (type == type_info<Angles>) {
        add_component(prototype.entity, default_for_range(declared, prototype));
    } else {
        const bool enabled = !own || untyped::enabled(world(), prototype.entity, type);
        add_component(prototype.entity,
                      {declared.registration, &ends, prototype.layers.back(), range.low.clone(), enabled});
    }
    return range;
}

void SceneBaker::validate(const RandomRange& range, const ComponentDecl& declared, const BakedScene::Spawner& spawner) {
    const auto check = [&](const ValueArray& value, SourceLocation location, std::string_view which) {
        const Status valid = untyped::validate(*declared.registration, value.at(0), world(), spawner.prototype->entity);
        if (!valid) refuse_at(location, {short_name(value.type()), which, ": ", valid.error().message});
    };
    if (!declared.registration->validate) return;
    check(range.low, declared.node->items.front().location, "");
    check(range.high, declared.node->items.back().location, "");
    const ValueArray drawn = range.low.clone();
    for (std::size_t instance = 0; instance < spawner.count; ++instance) {
        range.sample(instance, drawn.at(0));
        check(drawn, declared.node->location, ", as drawn between these");
    }
}

}  // namespace shoal::detail

#include <shoal/ecs/untyped.hpp>
#include <shoal/transform/components.hpp>

#include "scene/authoring/baker_registry.hpp"
#include "scene/authoring/scene_baker.hpp"
#include "scene/saves/world_validation.hpp"

namespace shoal::detail {

Oven::Authored Oven::default_at(const Mention& range, const Member& pattern) const {
    const TypeRegistration* const entry =
        range.entry->type == type_info<Angles> ? draft_.registry.find(type_info<Rotation>) : range.entry;
    return {entry, range.node, pattern.layers.back(), default_of(*entry)};
}

std::size_t Oven::count_of(const Node& node) const {
    const Schema& schema = find_schema<std::uint32_t>();
    std::uint32_t count = 0;
    if (node.is(Node::Kind::string) && node.text.find_first_not_of("0123456789") != std::string::npos) {
        const Settings::Entry& setting = *insist_at(node.spot, app_.settings().find(node.text));
        const int* const* number = std::get_if<int*>(&setting.variable);
        if (number && schema.write(&count, std::int64_t{**number})) return count;
    } else if (node.is(Node::Kind::real) ? schema.write(&count, node.real)
                                         : node.is(Node::Kind::integer) && schema.write(&count, node.integer)) {
        return count;
    }
    node.refuse_type("count",
                     concat({"a whole number from 0 to ", max_entities_, ", or the name of a setting that holds one"}));
}

void Oven::add_spawner(const Member& pattern) {
    Draft::Spawner spawner{&pattern, count_of(*pattern.root->count)};
    for (const Mention& mention : pattern.root->between) spawner.ranges.push_back(range_of(mention, pattern));
    for (const Entity member : world().group_of(pattern.entity)) {
        const std::size_t chunks = spawner.count / untyped::archetype_of(world(), member).chunk_capacity();
        if (spawner.count > entities_left_ || chunks > chunks_left_) {
            refuse_at(pattern.root->count->spot, {"with this count, the scene makes more than the limit of ",
                                                  max_entities_, " entities or 16 GiB"});
        }
        entities_left_ -= spawner.count;
        chunks_left_ -= chunks;
    }
    for (std::size_t i = 0; i < spawner.ranges.size(); ++i)
        validate(spawner.ranges[i], pattern.root->between[i], spawner);
    draft_.spawners.push_back(std::move(spawner));
}

bool Oven::can_scatter(const TypeInfo& type) const {
    return stride_of(type) > 0 && type.kind != ComponentKind::cleanup && !find_baker(app_, type);
}

Scatter Oven::range_of(const Mention& mention, const Member& pattern) {
    const TypeInfo& type = mention.entry->type;
    const Node& ends = *mention.node;
    if (type == type_info<Rotation>) refuse_at(ends.key_spot, {"for a random rotation, write between.Angles"});
    if (!can_scatter(type) && type != type_info<Angles>) {
        refuse_at(ends.key_spot, {"'between' needs a component of which each instance has its own value, which ",
                                  short_name(type), " is not"});
    }
    if (!ends.is(Node::Kind::array) || ends.items.size() != 2) {
        ends.refuse_type(concat({"between.", short_name(type)}),
                         "a list of two values, the lowest and the highest, such as [{ x = -5 }, { x = 5 }]");
    }

    const void* const own = untyped::get(world(), pattern.entity, type);
    const ValueArray start = own ? ValueArray(type, own, 1) : default_of(*mention.entry);
    const auto is_number = [](const Node& end) { return end.is(Node::Kind::integer) || end.is(Node::Kind::real); };
    Scatter range{start.clone(), start.clone(),
                  Hasher().add(draft_.seed).add(draft_.spawners.size()).add(type.schema().name).value(),
                  type == type_info<Scale> && std::ranges::all_of(ends.items, is_number)};
    assign(ends.items.front(), range.low, pattern.layers.back());
    assign(ends.items.back(), range.high, pattern.layers.back());
    if (type == type_info<Angles>) {
        place(pattern.entity, default_at(mention, pattern));
    } else {
        const bool on = !own || untyped::enabled(world(), pattern.entity, type);
        place(pattern.entity, {mention.entry, &ends, pattern.layers.back(), range.low.clone(), on});
    }
    return range;
}

void Oven::validate(const Scatter& range, const Mention& mention, const Draft::Spawner& spawner) {
    const auto check = [&](const ValueArray& value, Spot spot, std::string_view which) {
        const Status valid = untyped::validate(*mention.entry, value.at(0), world(), spawner.pattern->entity);
        if (!valid) refuse_at(spot, {short_name(value.type()), which, ": ", valid.error().message});
    };
    if (!mention.entry->validate) return;
    check(range.low, mention.node->items.front().spot, "");
    check(range.high, mention.node->items.back().spot, "");
    const ValueArray drawn = range.low.clone();
    for (std::size_t instance = 0; instance < spawner.count; ++instance) {
        range.draw(instance, drawn.at(0));
        check(drawn, mention.node->spot, ", as drawn between these");
    }
}

}  // namespace shoal::detail

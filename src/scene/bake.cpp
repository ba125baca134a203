#include <shoal/transform/components.hpp>

#include <filesystem>

#include "app/inside.hpp"
#include "ecs/references.hpp"
#include "scene/authoring.hpp"
#include "scene/baker_table.hpp"
#include "scene/draft.hpp"
#include "scene/validation.hpp"

namespace shoal::detail {
namespace {

using Layer = Cast::Layer;
using Member = Cast::Member;
using Role = Description::Role;

/// A value, and the last place that had a say in it.
struct Authored {
    const CatalogEntry* entry;
    const Node* node;
    /// Null for a singleton.
    const Layer* layer;
    ValueArray value;
    bool on = true;

    const TypeInfo& type() const { return entry->type; }
};

class Oven final : private Baking {
public:
    Oven(Draft& draft, const SceneFile& file, App& app, std::size_t max_entities)
        : draft_(draft),
          file_(file),
          app_(app),
          editor_(Inside::editor(draft.world)),
          entities_left_(max_entities - draft.cast.members.size()),
          max_entities_(max_entities),
          work_(2 * std::uint64_t{max_entities} + 100'000) {}

    void bake() {
        for (Member& member : draft_.cast.members)
            member.entity = member.root->role == Role::entity ? world().spawn() : world().spawn(Prefab{});
        for (const Member& member : draft_.cast.members) fill(member);
        for (const Member& member : draft_.cast.members) {
            if (member.parent) insist(world().set_parent(member.entity, member.parent->entity));
        }
        for (const Member& member : draft_.cast.members) {
            if (!member.parent && member.root->parent) adopt(member);
        }
        for (const Mention& mention : draft_.outline.singletons) add_singleton(mention);
        for (const Authored& form : forms_) call_baker(form);
        for (const Member& member : draft_.cast.members) {
            if (!world().alive(member.entity)) continue;
            if (!member.parent && member.root->role == Role::spawner) add_spawner(member);
            give_matrix(member.entity);
        }
        for (const Authored& placed : to_validate_) validate(placed);
    }

private:
    World& world() override { return draft_.world; }
    Entity entity() const override { return form_->layer ? form_->layer->member->entity : Entity{}; }
    const App& app() const override { return app_; }
    std::uint64_t seed() const override { return draft_.seed; }

    Result<Entity> find(std::string_view name) const override {
        const Result<const Member*> member = draft_.cast.find(name, form_->layer);
        return member ? Result<Entity>((*member)->entity) : member.error();
    }

    std::string path(std::string_view written) const override {
        std::string portable(written);
        std::ranges::replace(portable, '\\', '/');
        return (std::filesystem::path(file_.name).parent_path() / portable).lexically_normal().string();
    }

    void when_made(WhenMade finish) override {
        draft_.finishes.push_back({form_->layer ? form_->layer->member : nullptr, std::move(finish)});
    }

    static ValueArray default_of(const CatalogEntry& entry) { return {entry.type, entry.construct}; }

    void assign(const Node& node, ValueArray& value, const Layer* layer) {
        const auto find_entity = [&](const Node& name) {
            return insist_at(name.spot, draft_.cast.find(name.text, layer))->entity;
        };
        Authoring{find_entity, work_}.assign(node, value.type().schema(), value.at(0),
                                             std::string(short_name(value.type())));
    }

    std::vector<Authored> merge_layers(const Member& member) {
        std::vector<Authored> values;
        const auto existing = [&](const Mention& mention, std::string_view key) {
            const auto found = std::ranges::find(values, mention.entry, &Authored::entry);
            if (found == values.end())
                refuse_at(mention.node->spot,
                          {"'", key, "' names ", short_name(mention.entry->type), ", which this entity does not have"});
            return found;
        };
        for (const Layer* layer : member.layers) {
            const Description& description = *layer->description;
            for (const Mention& mention : description.without) values.erase(existing(mention, "without"));
            for (const Mention& mention : description.components) {
                auto value = std::ranges::find(values, mention.entry, &Authored::entry);
                if (value == values.end())
                    value = values.insert(value, {mention.entry, nullptr, nullptr, default_of(*mention.entry)});
                value->node = mention.node;
                value->layer = layer;
                value->on = true;
                assign(*mention.node, value->value, layer);
            }
            for (const Mention& mention : description.off) {
                existing(mention, "off")->on = false;
                if (mention.entry->type.kind != ComponentKind::enableable)
                    refuse_at(mention.node->spot,
                              {short_name(mention.entry->type), " is not enableable, so it cannot be off"});
            }
        }
        return values;
    }

    /// As with `instantiate`, the cleanup components of a prefab, such as its Pool, are its own.
    static bool stays_with_prefab(const Authored& value, const Member& member) {
        if (value.type().kind != ComponentKind::cleanup) return false;
        const Layer* top = value.layer;
        while (top->outer) top = top->outer;
        if (top->description == member.root && member.root->role == Role::spawner) {
            refuse_at(value.node->key_spot, {"a spawner's instances cannot have ", short_name(value.type()),
                                             ", which is a cleanup component"});
        }
        return top->description != member.root && (member.parent || member.root->role != Role::prefab);
    }

    void fill(const Member& member) {
        for (Authored& value : merge_layers(member)) {
            if (find_baker(app_, value.type())) {
                forms_.push_back(std::move(value));
            } else if (!stays_with_prefab(value, member)) {
                place(member.entity, value);
            }
        }
    }

    void place(Entity entity, const Authored& value) {
        const TypeInfo& type = value.type();
        if (type.kind == ComponentKind::chunk && !type.operations.construct)
            refuse_at(value.node->key_spot, {short_name(type), " cannot be a component"});
        if (type.kind == ComponentKind::chunk &&
            !same_value(type.schema(), value.value.at(0), default_of(*value.entry).at(0)))
            refuse_at(value.node->spot,
                      {short_name(type), " has one value for each chunk, which an entity cannot give; write {}"});
        if (type.kind == ComponentKind::shared && !type.operations.equal)
            refuse_at(value.node->key_spot, {short_name(type), " needs == to be shared"});
        // With room for what it may be given later.
        std::vector<Part> parts{{&type}, {&type_info<Parent>}, {&type_info<Children>}, {&type_info<LocalToWorld>}};
        for (const Column& column : editor_.storage().archetype_of(entity).columns) {
            if (*column.type != type) parts.push_back(column);
        }
        if (!fits_a_chunk(parts))
            refuse_at(value.node->key_spot,
                      {"with ", short_name(type), ", this entity is too large for a 16 KiB chunk"});

        editor_.add(entity, type, value.value.at(0));
        if (!value.on) editor_.storage().bit_to_write(entity, type).set(false);
        if (value.entry->validate) to_validate_.push_back({value.entry, value.node, value.layer});
    }

    void adopt(const Member& member) {
        const Node& name = *member.root->parent;
        const bool is_qualified = name.text.find(':') != std::string::npos;
        const Member& parent =
            *insist_at(name.spot, draft_.cast.find(is_qualified ? name.text : "entity:" + name.text, nullptr));
        if (parent.root->role != Role::entity)
            refuse_at(name.spot, {"a prefab cannot be a parent; list this among its children"});
        if (!world().set_parent(member.entity, parent.entity))
            refuse_at(name.spot, {"with the parent '", name.text, "', this entity would be its own ancestor"});
    }

    /// It starts from the value that the app has, so that a scene may set some of its fields.
    void add_singleton(const Mention& mention) {
        const TypeInfo& type = mention.entry->type;
        if (type == type_info<Seed>)
            refuse_at(mention.node->key_spot, {"set the seed at the top of the file, as: seed = 1"});
        Authored value{mention.entry, mention.node, nullptr, default_of(*mention.entry)};
        const bool is_form = find_baker(app_, type) != nullptr;
        const void* const present = Inside::singletons(app_.world()).find(type);
        if (present && !is_form) {
            value.value = ValueArray(type, present, 1);
            remap(type.schema(), value.value.at(0), [&](Entity outside) { return draft_.stand_in_for(outside); });
        }
        assign(*mention.node, value.value, nullptr);
        if (is_form) return forms_.push_back(std::move(value));
        if (present) refuse_changed_settings(value, present);
        Inside::singletons(world()).set(type, value.value.at(0));
        if (mention.entry->validate) to_validate_.push_back({mention.entry, mention.node, nullptr});
    }

    /// This way a value would get past its range, and a spawner or a replay would not know of it.
    void refuse_changed_settings(const Authored& singleton, const void* present) const {
        for (const Settings::Entry& setting : app_.settings().entries()) {
            const std::optional<std::size_t> offset = offset_of(setting, singleton.type(), present);
            const auto is_changed = [&]<class T>(const T* variable) {
                return offset && *variable != *reinterpret_cast<const T*>(singleton.value.at(0) + *offset);
            };
            if (!std::visit(is_changed, setting.variable)) continue;
            refuse_at(singleton.node->key_spot,
                      {"this changes the setting ", setting.name, "; set that under [settings]"});
        }
    }

    void call_baker(const Authored& form) {
        form_ = &form;
        if (form.layer && !world().alive(entity())) return;
        Status status = validate_value(*form.entry, form.value.at(0), world(), entity());
        if (status) status = (*find_baker(app_, form.type()))(form.value.at(0), *this);
        if (!status) refuse_at(form.node->key_spot, {short_name(form.type()), ": ", status.error().message});
    }

    void validate(const Authored& placed) {
        const Storage& storage = editor_.storage();
        const Entity owner = placed.layer ? placed.layer->member->entity : Entity{};
        const void* const value = owner ? storage.find(storage.place_of(owner), placed.type())
                                        : Inside::singletons(world()).find(placed.type());
        const Status valid = value ? validate_value(*placed.entry, value, world(), owner) : Status();
        if (!valid) refuse_at(placed.node->key_spot, {short_name(placed.type()), ": ", valid.error().message});
    }

    /// Whatever has a place in the world is to be drawn there, and to carry its children along.
    void give_matrix(Entity entity) {
        const bool is_placed =
            world().has<Position>(entity) || world().has<Rotation>(entity) || world().has<Scale>(entity);
        if (!is_placed || world().has<LocalToWorld>(entity)) return;
        world().add(entity, LocalToWorld::from(value_of<Position>(entity), value_of<Rotation>(entity),
                                               value_of<Scale>(entity)));
    }

    template <class T>
    decltype(T::value) value_of(Entity entity) {
        return world().has<T>(entity) ? world().get<const T>(entity).value : T().value;
    }

    std::size_t count_of(const Node& node) const {
        const Schema& schema = find_schema<std::uint32_t>();
        std::uint32_t count = 0;
        if (node.is(Node::Kind::string)) {
            const Settings::Entry& setting = *insist_at(node.spot, app_.settings().find(node.text));
            const int* const* number = std::get_if<int*>(&setting.variable);
            if (number && schema.write(&count, std::int64_t{**number})) return count;
        } else if (node.is(Node::Kind::real) ? schema.write(&count, node.real)
                                             : node.is(Node::Kind::integer) && schema.write(&count, node.integer)) {
            return count;
        }
        node.refuse_type(
            "count", concat({"a whole number from 0 to ", max_entities_, ", or the name of a setting that holds one"}));
    }

    void add_spawner(const Member& pattern) {
        Draft::Spawner spawner{&pattern, count_of(*pattern.root->count)};
        for (const Mention& mention : pattern.root->between) spawner.ranges.push_back(range_of(mention, pattern));
        for (const Entity member : editor_.group_of(pattern.entity)) {
            const Archetype& archetype = editor_.storage().archetype_of(member);
            const std::size_t chunks = spawner.count / archetype.capacity;
            if (spawner.count > entities_left_ || chunks > chunks_left_) {
                refuse_at(pattern.root->count->spot, {"with this count, the scene makes more than the limit of ",
                                                      max_entities_, " entities or 16 GiB"});
            }
            entities_left_ -= spawner.count;
            chunks_left_ -= chunks;
        }
        draft_.spawners.push_back(std::move(spawner));
    }

    Draft::Range range_of(const Mention& mention, const Member& pattern) {
        const TypeInfo& type = mention.entry->type;
        const Node& ends = *mention.node;
        if (stride_of(type) == 0 || type.kind == ComponentKind::cleanup || find_baker(app_, type)) {
            refuse_at(ends.key_spot, {"'between' needs a component of which each instance has its own value, which ",
                                      short_name(type), " is not"});
        }
        if (!ends.is(Node::Kind::array) || ends.items.size() != 2)
            ends.refuse_type(concat({"between.", short_name(type)}),
                             "a list of two values, the lowest and the highest");

        const Storage& storage = editor_.storage();
        const void* const own = storage.find(storage.place_of(pattern.entity), type);
        const ValueArray start = own ? ValueArray(type, own, 1) : default_of(*mention.entry);
        Draft::Range range{start.clone(), start.clone()};
        for (const auto& [node, end] :
             {std::pair(&ends.items.front(), &range.low), std::pair(&ends.items.back(), &range.high)}) {
            assign(*node, *end, pattern.layers.back());
            const Status valid = validate_value(*mention.entry, end->at(0), world(), pattern.entity);
            if (!valid) refuse_at(node->spot, {short_name(type), ": ", valid.error().message});
        }
        const bool on =
            !own || type.kind != ComponentKind::enableable || storage.bit_to_write(pattern.entity, type).get();
        place(pattern.entity, {mention.entry, &ends, pattern.layers.back(), range.low.clone(), on});
        return range;
    }

    Draft& draft_;
    const SceneFile& file_;
    App& app_;
    Editor& editor_;
    std::size_t entities_left_;
    std::size_t max_entities_;
    std::size_t chunks_left_ = Place::max_chunks / 2;
    std::uint64_t work_;
    std::vector<Authored> forms_;
    /// The one whose baker is running.
    const Authored* form_ = nullptr;
    /// These wait for the whole scene, since a value may be judged by other entities.
    std::vector<Authored> to_validate_;
};

}  // namespace

Draft::Draft(const SceneFile& file, const Sections& sections, App& app, std::uint64_t chosen_seed,
             std::size_t max_entities)
    : seed(chosen_seed), outline(sections, catalog), cast(outline, max_entities), world(app.world().jobs()) {
    Oven(*this, file, app, max_entities).bake();
}

}  // namespace shoal::detail

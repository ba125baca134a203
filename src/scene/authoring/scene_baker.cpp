#include "scene/authoring/scene_baker.hpp"

#include <shoal/ecs/untyped.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/transform/local_to_world.hpp>

#include <filesystem>
#include <map>

#include "scene/authoring/angles.hpp"
#include "scene/authoring/value_parser.hpp"
#include "scene/authoring/baker_registry.hpp"
#include "scene/saves/world_validation.hpp"

namespace shoal::detail {
namespace {

[[noreturn]] void refuse_seed(const Node& misplaced) {
    refuse_at(misplaced.key_spot, {"set the seed at the top of the file, as: seed = 1"});
}

}  // namespace

void Oven::bake() {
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
        // Whatever has a place in the world is to be drawn there, and to carry its children along.
        if (has_local_transform(world(), member.entity) && !world().has<LocalToWorld>(member.entity))
            world().add<LocalToWorld>(member.entity);
    }
    for (const Member& member : draft_.cast.members) {
        if (world().alive(member.entity) && !world().has<Parent>(member.entity))
            update_local_to_world(world(), member.entity);
    }
    for (const Authored& placed : to_validate_) validate(placed);
}

Result<Entity> Oven::find(std::string_view name) const {
    const Result<const Member*> member = draft_.cast.find(name, form_->layer);
    return member ? Result<Entity>((*member)->entity) : member.error();
}

std::string Oven::path(std::string_view written) const {
    std::string portable(written);
    std::ranges::replace(portable, '\\', '/');
    return (std::filesystem::path(file_.name).parent_path() / portable).lexically_normal().string();
}

void Oven::when_made(WhenMade finish) {
    draft_.finishes.push_back({form_->layer ? form_->layer->member : nullptr, std::move(finish)});
}

bool Oven::prepare(const TypeInfo& type, void* component) {
    if (!form_->layer) {
        lacks_entity_ = true;
        return false;
    }
    // These were assigned once already, so none can be refused now, inside the baker.
    std::uint64_t work = UINT64_MAX;
    const std::vector<const Layer*>& layers = form_->layer->member->layers;
    for (const Layer* layer : std::ranges::subrange(std::ranges::find(layers, form_->layer), layers.end())) {
        for (const Mention& mention : layer->description->components) {
            if (mention.entry->type == type) assign(*mention.node, type, component, layer, work);
        }
    }
    return true;
}

void Oven::assign(const Node& node, ValueArray& value, const Layer* layer) {
    assign(node, value.type(), value.at(0), layer, work_);
}

void Oven::assign(const Node& node, const TypeInfo& type, void* value, const Layer* layer, std::uint64_t& work) const {
    const auto find_entity = [&](const Node& name) {
        return insist_at(name.spot, draft_.cast.find(name.text, layer))->entity;
    };
    Authoring{find_entity, work}.assign(node, type.schema(), value, std::string(short_name(type)));
}

std::vector<Oven::Authored> Oven::merge_layers(const Member& member) {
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

bool Oven::stays_with_prefab(const Authored& value, const Member& member) {
    if (value.type().kind != ComponentKind::cleanup) return false;
    const Layer* top = value.layer;
    while (top->outer) top = top->outer;
    if (top->description == member.root && member.root->role == Role::spawner) {
        refuse_at(value.node->key_spot,
                  {"a spawner's instances cannot have ", short_name(value.type()), ", which is a cleanup component"});
    }
    return top->description != member.root && (member.parent || member.root->role != Role::prefab);
}

void Oven::fill(const Member& member) {
    std::map<std::size_t, Authored> forms_by_rank;
    for (Authored& value : merge_layers(member)) {
        if (find_baker(app_, value.type())) {
            const std::size_t rank = baker_rank(app_, value.type());
            forms_by_rank.emplace(rank, std::move(value));
        } else if (!stays_with_prefab(value, member)) {
            place(member.entity, value);
        }
    }
    for (auto& [rank, form] : forms_by_rank) forms_.push_back(std::move(form));
    // So that a baker can tell that the scene gives these.
    for (const Mention& mention : member.parent ? std::span<const Mention>() : member.root->between) {
        const Authored value = default_at(mention, member);
        if (can_scatter(value.type()) && !untyped::get(world(), member.entity, value.type()))
            place(member.entity, value);
    }
}

void Oven::place(Entity entity, const Authored& value) {
    const TypeInfo& type = value.type();
    if (type.kind == ComponentKind::chunk && !type.operations.construct)
        refuse_at(value.node->key_spot, {short_name(type), " cannot be a component"});
    if (type.kind == ComponentKind::chunk &&
        !same_value(type.schema(), value.value.at(0), default_of(*value.entry).at(0)))
        refuse_at(value.node->spot,
                  {short_name(type), " has one value for each chunk, which an entity cannot give; write {}"});
    if (type == type_info<Seed>) refuse_seed(*value.node);
    if (type == type_info<Rotation>) {
        const quat turn = reinterpret_cast<const Rotation*>(value.value.at(0))->value;
        if (!(std::abs(glm::dot(turn, turn) - 1) < 0.05F))
            refuse_at(value.node->spot,
                      {"a Rotation is a quaternion of length 1. For degrees, write: Angles = { yaw = 90 }"});
    }
    if (type.kind == ComponentKind::shared && !type.operations.equal)
        refuse_at(value.node->key_spot, {short_name(type), " needs == to be shared"});
    // With room for what it may be given later.
    std::vector<const TypeInfo*> types{&type, &type_info<Parent>, &type_info<Children>, &type_info<LocalToWorld>};
    for (const TypeInfo* other : untyped::archetype_of(world(), entity).types()) {
        if (*other != type) types.push_back(other);
    }
    if (!untyped::fits_in_chunk(types))
        refuse_at(value.node->key_spot, {"with ", short_name(type), ", this entity is too large for a 16 KiB chunk"});

    untyped::add(world(), entity, type, value.value.at(0));
    if (!value.on) untyped::set_enabled(world(), entity, type, false);
    if (value.entry->validate) to_validate_.push_back({value.entry, value.node, value.layer});
}

void Oven::adopt(const Member& member) {
    const Node& name = *member.root->parent;
    const bool is_qualified = name.text.find(':') != std::string::npos;
    const Member& parent =
        *insist_at(name.spot, draft_.cast.find(is_qualified ? name.text : "entity:" + name.text, nullptr));
    if (parent.root->role != Role::entity)
        refuse_at(name.spot, {"a prefab cannot be a parent; list this among its children"});
    if (!world().set_parent(member.entity, parent.entity))
        refuse_at(name.spot, {"with the parent '", name.text, "', this entity would be its own ancestor"});
}

void Oven::add_singleton(const Mention& mention) {
    const TypeInfo& type = mention.entry->type;
    if (type == type_info<Seed>) refuse_seed(*mention.node);
    Authored value{mention.entry, mention.node, nullptr, default_of(*mention.entry)};
    const bool is_form = find_baker(app_, type) != nullptr;
    const void* const present = untyped::singleton(app_.world(), type);
    if (present && !is_form) {
        value.value = ValueArray(type, present, 1);
        untyped::map_entities(type, value.value.at(0), [&](Entity outside) { return draft_.stand_in_for(outside); });
    }
    assign(*mention.node, value.value, nullptr);
    if (is_form) return forms_.push_back(std::move(value));
    if (present) refuse_changed_settings(value, present);
    untyped::set_singleton(world(), type, value.value.at(0));
    if (mention.entry->validate) to_validate_.push_back({mention.entry, mention.node, nullptr});
}

void Oven::refuse_changed_settings(const Authored& singleton, const void* present) const {
    const std::vector<Assignment> changed =
        app_.settings().changes_in(singleton.type(), present, singleton.value.at(0));
    if (changed.empty()) return;
    refuse_at(singleton.node->key_spot,
              {"this changes the setting ", changed.front().name, "; set that under [settings]"});
}

void Oven::call_baker(const Authored& form) {
    form_ = &form;
    if (form.layer && !world().alive(entity())) return;
    Status status = untyped::validate(*form.entry, form.value.at(0), world(), entity());
    if (status) status = (*find_baker(app_, form.type()))(form.value.at(0), *this);
    if (status && lacks_entity_) status = Error{"it belongs on an entity"};
    if (!status) refuse_at(form.node->key_spot, {short_name(form.type()), ": ", status.error().message});
}

void Oven::validate(const Authored& placed) {
    const Entity owner = placed.layer ? placed.layer->member->entity : Entity{};
    const void* const value =
        owner ? untyped::get(world(), owner, placed.type()) : untyped::singleton(world(), placed.type());
    const Status valid = value ? untyped::validate(*placed.entry, value, world(), owner) : Status();
    if (valid) return;
    const std::string name = placed.layer ? placed.layer->member->path : "";
    refuse_at(placed.node->key_spot, {short_name(placed.type()), ": ", valid.error().message,
                                      name.empty() ? "" : concat({" (in '", name, "')"})});
}

Draft::Draft(const SceneFile& file, const Sections& sections, App& app, std::uint64_t chosen_seed,
             std::size_t max_entities)
    : seed(chosen_seed), outline(sections, registry), cast(outline, max_entities), world(app.world().jobs()) {
    Oven(*this, file, app, max_entities).bake();
}

}  // namespace shoal::detail

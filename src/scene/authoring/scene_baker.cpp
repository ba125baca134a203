#include "scene/authoring/scene_baker.hpp"

#include <shoal/app/time.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/transform/local_to_world.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <span>
#include <utility>

#include "scene/authoring/baker_registry.hpp"
#include "scene/authoring/value_parser.hpp"

namespace shoal::detail {
namespace {

[[noreturn]] void refuse_seed(const TomlNode& misplaced) {
    refuse_at(misplaced.key_location, {"set the seed at the top of the file, as: seed = 1"});
}

}  // namespace

void SceneBaker::bake() {
    for (const PrefabFiles::Used& used : baked_.files.used) {
        if (used.loaded.file->prepare) used.loaded.file->prepare(world(), app_, used.is_new);
    }
    for (SceneEntity& scene_entity : baked_.expanded.entities) {
        scene_entity.entity = scene_entity.root->role == Role::entity ? world().spawn() : world().spawn(Prefab{});
        if (scene_entity.file_top) world().add(scene_entity.entity, scene_entity.node);
    }
    for (const SceneEntity& scene_entity : baked_.expanded.entities) add_components(scene_entity);
    for (const SceneEntity& scene_entity : baked_.expanded.entities) {
        if (scene_entity.parent) insist(world().set_parent(scene_entity.entity, scene_entity.parent->entity));
    }
    for (const SceneEntity& scene_entity : baked_.expanded.entities) {
        if (!scene_entity.parent && scene_entity.root->parent) attach_to_parent(scene_entity);
    }
    for (const ComponentDecl& declared : baked_.parsed.singletons) add_singleton(declared);
    for (const BakeOrder order : {BakeOrder::first, BakeOrder::usual}) {
        for (const AuthoredValue& authored : authoring_components_) {
            if (bake_order(app_, authored.type()) == order) call_baker(authored);
        }
    }
    finish_nodes();
    for (const SceneEntity& scene_entity : baked_.expanded.entities) {
        if (!world().alive(scene_entity.entity)) continue;
        if (!scene_entity.parent && scene_entity.root->role == Role::spawner) add_spawner(scene_entity);
        // An entity with a local transform needs a LocalToWorld to be drawn, and for its children to follow it.
        if (has_local_transform(world(), scene_entity.entity) && !world().has<LocalToWorld>(scene_entity.entity))
            world().add<LocalToWorld>(scene_entity.entity);
    }
    for (const SceneEntity& scene_entity : baked_.expanded.entities) {
        if (world().alive(scene_entity.entity) && !world().has<Parent>(scene_entity.entity))
            update_local_to_world(world(), scene_entity.entity);
    }
    for (const AuthoredValue& added : to_validate_) validate(added);
}

void SceneBaker::finish_nodes() {
    for (const ExpandedScene::Placement& placement : baked_.expanded.placements) {
        const auto& finish = placement.file->loaded.file->finish;
        for (std::size_t node = 0; finish && node < placement.nodes.size(); ++node) {
            const auto [declaration, scene_entity] = placement.nodes[node];
            const Status done =
                world().alive(scene_entity->entity) ? finish(world(), scene_entity->entity, node) : Status();
            if (!done) refuse_at(declaration->location, {done.error().message});
        }
    }
}

Result<Entity> SceneBaker::find(std::string_view name) const {
    const Result<const SceneEntity*> scene_entity = baked_.expanded.find(name, baking_->layer);
    return scene_entity ? Result<Entity>((*scene_entity)->entity) : scene_entity.error();
}

void SceneBaker::when_made(WhenMade finish) {
    baked_.callbacks.push_back({baking_->layer ? baking_->layer->scene_entity : nullptr, std::move(finish)});
}

bool SceneBaker::apply_overrides(const TypeInfo& type, void* component) {
    if (!baking_->layer) {
        added_without_entity_ = true;
        return false;
    }
    // merge_layers has parsed these overrides once already, so no Refusal can be thrown through the baker's code here.
    std::uint64_t work = UINT64_MAX;
    const std::vector<const Layer*>& layers = baking_->layer->scene_entity->layers;
    for (const Layer* layer : std::ranges::subrange(std::ranges::find(layers, baking_->layer), layers.end())) {
        for (const ComponentDecl& declared : layer->declaration->components) {
            if (declared.registration->type != type) continue;
            if (declared.initial && layer != baking_->layer)
                untyped::replace(type, component, declared.initial->clone().at(0));
            assign(*declared.node, type, component, layer, work);
        }
    }
    return true;
}

void SceneBaker::assign(const TomlNode& node, ValueArray& value, const Layer* layer) {
    assign(node, value.type(), value.at(0), layer, work_left_);
}

void SceneBaker::assign(const TomlNode& node, const TypeInfo& type, void* value, const Layer* layer,
                        std::uint64_t& work) const {
    const auto find_entity = [&](const TomlNode& name) {
        return insist_at(name.location, baked_.expanded.find(name.text, layer))->entity;
    };
    ValueParser{find_entity, work}.assign(node, type.schema(), value, std::string(short_name(type)));
}

std::vector<SceneBaker::AuthoredValue> SceneBaker::merge_layers(const SceneEntity& scene_entity) {
    std::vector<AuthoredValue> values;
    const auto existing = [&](const ComponentDecl& declared, std::string_view key) {
        const auto found = std::ranges::find(values, declared.registration, &AuthoredValue::registration);
        if (found == values.end())
            refuse_at(declared.node->location, {"'", key, "' names ", short_name(declared.registration->type),
                                                ", which this entity does not have"});
        return found;
    };
    for (const Layer* layer : scene_entity.layers) {
        const EntityDecl& declaration = *layer->declaration;
        for (const ComponentDecl& declared : declaration.without) {
            existing(declared, "without");
            std::erase_if(values,
                          [&](const AuthoredValue& value) { return value.registration == declared.registration; });
        }
        for (const ComponentDecl& declared : declaration.components) {
            if (declared.registration->type.kind == ComponentKind::relation) {
                merge_pairs(values, declared, layer);
                continue;
            }
            auto value = std::ranges::find(values, declared.registration, &AuthoredValue::registration);
            if (value == values.end())
                value =
                    values.insert(value, {declared.registration, nullptr, nullptr, default_of(*declared.registration)});
            if (declared.initial) value->value = declared.initial->clone();
            value->node = declared.node;
            value->layer = layer;
            value->enabled = true;
            assign(*declared.node, value->value, layer);
        }
        for (const ComponentDecl& declared : declaration.off) {
            existing(declared, "off")->enabled = false;
            if (declared.registration->type.kind != ComponentKind::enableable)
                refuse_at(declared.node->location,
                          {short_name(declared.registration->type), " is not enableable, so it cannot be off"});
        }
    }
    return values;
}

bool SceneBaker::stays_with_prefab(const AuthoredValue& value, const SceneEntity& scene_entity) {
    if (value.type().kind != ComponentKind::cleanup) return false;
    const Layer* top = value.layer;
    while (top->outer) top = top->outer;
    if (top->declaration == scene_entity.root && scene_entity.root->role == Role::spawner) {
        refuse_at(value.node->key_location,
                  {"a spawner's instances cannot have ", short_name(value.type()), ", which is a cleanup component"});
    }
    return top->declaration != scene_entity.root && (scene_entity.parent || scene_entity.root->role != Role::prefab);
}

void SceneBaker::add_components(const SceneEntity& scene_entity) {
    std::map<std::size_t, AuthoredValue> by_baker_index;
    for (AuthoredValue& value : merge_layers(scene_entity)) {
        if (value.target) {
            check_pair(scene_entity, value);
            add_component(scene_entity.entity, value);
        } else if (find_baker(app_, value.type())) {
            const std::size_t index = baker_index(app_, value.type());
            by_baker_index.emplace(index, std::move(value));
        } else if (!stays_with_prefab(value, scene_entity)) {
            add_component(scene_entity.entity, value);
        }
    }
    for (auto& [index, authored] : by_baker_index) authoring_components_.push_back(std::move(authored));
    // Components that only a `between` gives are added now, so that bakers can see that the instances will have them.
    for (const ComponentDecl& declared :
         scene_entity.parent ? std::span<const ComponentDecl>() : scene_entity.root->between) {
        const AuthoredValue value = default_for_range(declared, scene_entity);
        if (can_randomize(value.type()) && !untyped::get(world(), scene_entity.entity, value.type()))
            add_component(scene_entity.entity, value);
    }
}

void SceneBaker::add_component(Entity entity, const AuthoredValue& value) {
    const TypeInfo& type = value.type();
    if (const Status allowed = untyped::check_component(type); !allowed)
        refuse_at(value.node->key_location, {allowed.error().message});
    if (type.kind == ComponentKind::chunk &&
        !same_value(type.schema(), value.value.at(0), default_of(*value.registration).at(0)))
        refuse_at(value.node->location,
                  {short_name(type), " has one value for each chunk, which an entity cannot give; write {}"});
    if (type == type_info<Seed>) refuse_seed(*value.node);
    if (type == type_info<Rotation>) {
        const quat turn = reinterpret_cast<const Rotation*>(value.value.at(0))->value;
        if (!(std::abs(glm::dot(turn, turn) - 1) < 0.05F))
            refuse_at(value.node->location,
                      {"a Rotation is a quaternion of length 1. For degrees, write: Angles = { yaw = 90 }"});
    }
    // The entity must still fit in a chunk with the hierarchy components that it may be given later.
    std::vector<const TypeInfo*> types{&type, &type_info<Parent>, &type_info<Children>, &type_info<LocalToWorld>};
    for (const TypeInfo* other : untyped::archetype_of(world(), entity).types()) {
        if (*other != type) types.push_back(other);
    }
    if (!untyped::fits_in_chunk(types))
        refuse_at(value.node->key_location,
                  {"with ", short_name(type), ", this entity is larger than the limit of 16 KiB"});

    untyped::add(world(), entity, type, value.value.at(0), value.target_entity());
    if (!value.enabled) untyped::set_enabled(world(), entity, type, false);
    if (value.registration->validate)
        to_validate_.push_back({value.registration, value.node, value.layer, {}, true, value.target});
}

void SceneBaker::attach_to_parent(const SceneEntity& scene_entity) {
    const TomlNode& name = *scene_entity.root->parent;
    const bool is_qualified = name.text.find(':') != std::string::npos;
    const SceneEntity& parent =
        *insist_at(name.location, baked_.expanded.find(is_qualified ? name.text : "entity:" + name.text, nullptr));
    if (parent.root->role != Role::entity)
        refuse_at(name.location, {"a prefab cannot be a parent; list this among its children"});
    if (!world().set_parent(scene_entity.entity, parent.entity))
        refuse_at(name.location, {"with the parent '", name.text, "', this entity would be its own ancestor"});
}

void SceneBaker::add_singleton(const ComponentDecl& declared) {
    const TypeInfo& type = declared.registration->type;
    if (type == type_info<Seed>) refuse_seed(*declared.node);
    if (type.kind == ComponentKind::relation)
        refuse_at(declared.node->key_location, {short_name(type), " is a relation, and belongs on an entity"});
    AuthoredValue value{declared.registration, declared.node, nullptr, default_of(*declared.registration)};
    const bool has_baker = find_baker(app_, type) != nullptr;
    const void* const present = untyped::singleton(app_.world(), type);
    if (present && !has_baker) {
        value.value = ValueArray(type, present, 1);
        untyped::map_entities(type, value.value.at(0), [&](Entity outside) { return baked_.proxy_for(outside); });
    }
    assign(*declared.node, value.value, nullptr);
    if (has_baker) return authoring_components_.push_back(std::move(value));
    if (present) refuse_changed_settings(value, present);
    untyped::set_singleton(world(), type, value.value.at(0));
    if (declared.registration->validate) to_validate_.push_back({declared.registration, declared.node, nullptr});
}

void SceneBaker::refuse_changed_settings(const AuthoredValue& singleton, const void* present) const {
    const std::vector<Assignment> changed =
        app_.settings().changes_in(singleton.type(), present, singleton.value.at(0));
    if (changed.empty()) return;
    refuse_at(singleton.node->key_location,
              {"this changes the setting ", changed.front().name, "; set that under [settings]"});
}

void SceneBaker::call_baker(const AuthoredValue& authored) {
    baking_ = &authored;
    if (authored.layer && !world().alive(entity())) return;
    Status status = untyped::validate(*authored.registration, authored.value.at(0), world(), entity());
    if (status) status = (*find_baker(app_, authored.type()))(authored.value.at(0), *this);
    if (status && added_without_entity_) status = Error{"it belongs on an entity"};
    if (!status) refuse_at(authored.node->key_location, {short_name(authored.type()), ": ", status.error().message});
}

void SceneBaker::validate(const AuthoredValue& added) {
    const Entity owner = added.layer ? added.layer->scene_entity->entity : Entity{};
    const void* const value = owner ? untyped::get(world(), owner, added.type(), added.target_entity())
                                    : untyped::singleton(world(), added.type());
    const Status valid = value ? untyped::validate(*added.registration, value, world(), owner) : Status();
    if (valid) return;
    const std::string name = added.layer ? added.layer->scene_entity->path : "";
    refuse_at(added.node->key_location, {short_name(added.type()), ": ", valid.error().message,
                                         name.empty() ? "" : concat({" (in '", name, "')"})});
}

}  // namespace shoal::detail

#include "ecs/structural/hooks.hpp"

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/float_mode.hpp>

#include <algorithm>

namespace shoal::detail {

HookId Hooks::add(const TypeInfo& type, HookEvent event, Hook hook) {
    if (!applying_) {
        recording_ = std::make_unique<Commands>(world_);
        applying_ = std::make_unique<Commands>(world_);
    }
    entries_.push_back({HookId{next_id_++}, &type, event, std::move(hook)});
    update_hooked_types();
    return entries_.back().id;
}

bool Hooks::remove(HookId id) {
    if (std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; }) == 0) return false;
    update_hooked_types();
    return true;
}

bool Hooks::has_hook_for(const TypeInfo& type) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return *entry.type == type; });
}

void Hooks::defer_commands(FunctionRef<void()> changes) {
    {
        const ScopeGuard release([&, outer = std::exchange(deferring_, true)] { deferring_ = outer; });
        drop_commands_if_thrown(changes);
    }
    flush_commands();
}

void Hooks::mute(FunctionRef<void()> changes) {
    const ScopeGuard release([&, outer = std::exchange(muted_, true)] { muted_ = outer; });
    changes();
}

void Hooks::replace(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                    FunctionRef<void()> changes) {
    std::vector<Entry> own = std::exchange(entries_, {});
    const ScopeGuard put_back([&] {
        replaced_ = false;
        entries_ = std::move(own);
        update_hooked_types();
    });
    replaced_ = true;
    update_hooked_types();
    for (const TypeInfo* type : types) {
        add(*type, HookEvent::removing,
            [type, removing](Entity entity, Entity /*target*/, void* value, Commands& /*commands*/) {
                removing(entity, *type, value);
            });
    }
    changes();
}

/// Calls `work`, and drops the commands of hooks if it throws. Some later, unrelated change would otherwise apply them.
void Hooks::drop_commands_if_thrown(FunctionRef<void()> work) {
    bool done = false;
    const ScopeGuard drop([&] {
        if (!done && called_) recording_->clear();
    });
    work();
    done = true;
}

void Hooks::call_if(HookEvent event, Entity entity, const TypeInfo* only, Scope scope) {
    if (muted_) return;
    const EntityLocation location = storage_.locate(entity);
    for (Entry& entry : entries_) {
        const TypeInfo& type = *entry.type;
        if (entry.event != event || (only && type != *only)) continue;
        if (scope == Scope::all_but_cleanup && type.kind == ComponentKind::cleanup) continue;
        if (void* value = storage_.find(location, type, !replaced_)) invoke(entry, entity, {}, value);
    }
}

void Hooks::call_for_pair(HookEvent event, const TypeInfo& relation, Entity source, Entity target) {
    if (muted_) return;
    for (Entry& entry : entries_) {
        if (entry.event != event || *entry.type != relation) continue;
        if (void* value = find_pair(storage_, source, relation, target, true)) invoke(entry, source, target, value);
    }
}

void Hooks::invoke(Entry& entry, Entity entity, Entity target, void* value) {
    const Storage::Freeze freeze(storage_);
    const DefaultFloatMode float_mode;
    called_ = true;
    drop_commands_if_thrown([&] { entry.hook(entity, target, value, *recording_); });
}

/// Applies the commands of hooks until they record no more. It loops and does not recurse, so that a long chain of
/// consequences needs no stack.
void Hooks::apply_rounds() {
    deferring_ = true;
    const ScopeGuard finish([&] {
        recording_->clear();
        deferring_ = called_ = false;
    });
    for (std::size_t round = 0; !recording_->empty(); ++round) {
        SHOAL_REQUIRE(round < max_rounds, "hooks have set each other off ", max_rounds,
                      " times in a row. Does one undo the change that another makes?");
        std::swap(recording_, applying_);
        applying_->apply();
    }
}

void Hooks::update_hooked_types() {
    std::vector<const TypeInfo*> types;
    for (const Entry& entry : entries_) types.push_back(entry.type);
    storage_.set_hooked_types(std::move(types));
}

}  // namespace shoal::detail

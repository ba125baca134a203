#include "ecs/hooks.hpp"

#include <shoal/core/detail/on_exit.hpp>
#include <shoal/core/float_mode.hpp>

#include <algorithm>

#include "ecs/archetypes.hpp"

namespace shoal::detail {

HookId Hooks::add(const TypeInfo& type, Moment moment, Hook hook) {
    if (!applying_) {
        recording_ = std::make_unique<Commands>(world_);
        applying_ = std::make_unique<Commands>(world_);
    }
    entries_.push_back({HookId{next_id_++}, &type, moment, std::move(hook)});
    update_watched();
    return entries_.back().id;
}

bool Hooks::remove(HookId id) {
    if (std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; }) == 0) return false;
    update_watched();
    return true;
}

bool Hooks::watches(const TypeInfo& type) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return *entry.type == type; });
}

void Hooks::hold(FunctionRef<void()> changes) {
    {
        const OnExit release([&, outer = std::exchange(holding_, true)] { holding_ = outer; });
        drop_commands_if_thrown(changes);
    }
    settle();
}

void Hooks::mute(FunctionRef<void()> changes) {
    const OnExit release([&, outer = std::exchange(muted_, true)] { muted_ = outer; });
    changes();
}

void Hooks::replace(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                    FunctionRef<void()> changes) {
    std::vector<Entry> own = std::exchange(entries_, {});
    const OnExit put_back([&] {
        replaced_ = false;
        entries_ = std::move(own);
        update_watched();
    });
    replaced_ = true;
    update_watched();
    for (const TypeInfo* type : types) {
        add(*type, Moment::removing,
            [type, removing](Entity entity, void* value, Commands& /*commands*/) { removing(entity, *type, value); });
    }
    changes();
}

/// They would otherwise be applied by some later, unrelated change.
void Hooks::drop_commands_if_thrown(FunctionRef<void()> work) {
    bool done = false;
    const OnExit drop([&] {
        if (!done && called_) recording_->clear();
    });
    work();
    done = true;
}

void Hooks::call_if(Moment moment, Entity entity, const TypeInfo* only, Scope scope) {
    if (muted_) return;
    const Place place = storage_.place_of(entity);
    for (Entry& entry : entries_) {
        const TypeInfo& type = *entry.type;
        if (entry.moment != moment || (only && type != *only)) continue;
        if (scope == Scope::all_but_cleanup && type.kind == ComponentKind::cleanup) continue;
        if (void* value = storage_.find(place, type, !replaced_)) {
            const Storage::Freeze freeze(storage_);
            const DefaultFloatMode float_mode;
            called_ = true;
            drop_commands_if_thrown([&] { entry.hook(entity, value, *recording_); });
        }
    }
}

/// A loop and not a recursion, so that a long chain of consequences needs no stack.
void Hooks::apply_rounds() {
    holding_ = true;
    const OnExit finish([&] {
        recording_->clear();
        holding_ = called_ = false;
    });
    for (std::size_t round = 0; !recording_->empty(); ++round) {
        SHOAL_REQUIRE(round < max_rounds, "hooks have set each other off ", max_rounds,
                      " times in a row. Does one undo the change that another makes?");
        std::swap(recording_, applying_);
        applying_->apply();
    }
}

void Hooks::update_watched() {
    std::vector<const TypeInfo*> types;
    for (const Entry& entry : entries_) types.push_back(entry.type);
    storage_.archetypes().watch(std::move(types));
}

}  // namespace shoal::detail

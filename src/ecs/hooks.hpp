#pragma once

#include <shoal/ecs/commands.hpp>

namespace shoal::detail {

/// The hooks of one world, and the commands that they record. Those for one event are called in the order of adding.
class Hooks {
public:
    /// How many times the commands of hooks may set off further hooks in one change.
    static constexpr std::size_t max_rounds = 1'000'000;

    enum class Scope : std::uint8_t { every_component, all_but_cleanup };

    Hooks(World& world, Storage& storage) : world_(world), storage_(storage) {}

    HookId add(const TypeInfo& type, Moment moment, Hook hook);
    bool remove(HookId id);
    bool watches(const TypeInfo& type) const;

    /// Calls the hooks of one component, which the entity has.
    void call(Moment moment, Entity entity, const TypeInfo& type) {
        if (!entries_.empty() && storage_.archetype_of(entity).watched) call_if(moment, entity, &type, {});
    }

    /// Calls the hooks of the entity's components.
    void call(Moment moment, Entity entity, Scope scope) {
        if (!entries_.empty() && storage_.archetype_of(entity).watched) call_if(moment, entity, nullptr, scope);
    }

    /// Applies what hooks have recorded, unless a call further up will.
    void settle() {
        if (called_ && !holding_) apply_rounds();
    }

    /// Calls `changes`, and only then settles.
    void hold(FunctionRef<void()> changes);

    /// Calls `changes`, and no hooks for them.
    void mute(FunctionRef<void()> changes);

    /// See `Editor::with_other_hooks`.
    void replace(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                 FunctionRef<void()> changes);

private:
    struct Entry {
        HookId id;
        const TypeInfo* type;
        Moment moment;
        Hook hook;
    };

    void call_if(Moment moment, Entity entity, const TypeInfo* only, Scope scope);
    void drop_commands_if_thrown(FunctionRef<void()> work);
    void apply_rounds();
    void update_watched();

    World& world_;
    Storage& storage_;
    std::vector<Entry> entries_;
    std::uint32_t next_id_ = 1;
    /// Hooks record in the first while the second is applied. They are made with the first hook.
    std::unique_ptr<Commands> recording_;
    std::unique_ptr<Commands> applying_;
    bool called_ = false;
    bool holding_ = false;
    bool muted_ = false;
    /// Whether `replace` is running, whose calls do not count as writes.
    bool replaced_ = false;
};

}  // namespace shoal::detail

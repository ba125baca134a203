#pragma once

#include <shoal/ecs/commands.hpp>

namespace shoal::detail {

/// The add and remove hooks of one world, and the commands that they record. The hooks for one event are called in the
/// order in which they were added.
class Hooks {
public:
    /// How many times the commands of hooks may set off further hooks in one change.
    static constexpr std::size_t max_rounds = 1'000'000;

    enum class Scope : std::uint8_t { every_component, all_but_cleanup };

    Hooks(World& world, Storage& storage) : world_(world), storage_(storage) {}

    HookId add(const TypeInfo& type, HookEvent event, Hook hook);
    bool remove(HookId id);
    bool has_hook_for(const TypeInfo& type) const;

    /// Calls the hooks for `event` on one component type, if the entity has it.
    void call(HookEvent event, Entity entity, const TypeInfo& type) {
        if (!entries_.empty() && storage_.archetype_of(entity).has_hooks) call_if(event, entity, &type, {});
    }

    /// Calls the hooks for `event` on all of the entity's components that are within `scope`.
    void call(HookEvent event, Entity entity, Scope scope) {
        if (!entries_.empty() && storage_.archetype_of(entity).has_hooks) call_if(event, entity, nullptr, scope);
    }

    /// Calls the hooks for `event` on one pair of the relation whose main column this is, if the pair exists.
    void call(HookEvent event, const SparseColumn& relation, Entity source, Entity target) {
        if (relation.has_hooks) call_for_pair(event, relation.component(), source, target);
    }

    /// Applies the commands that hooks have recorded, unless an enclosing `defer_commands` or flush will.
    void flush_commands() {
        if (called_ && !deferring_) apply_rounds();
    }

    /// Calls `changes`, and only afterwards applies the commands that hooks have recorded meanwhile.
    void defer_commands(FunctionRef<void()> changes);

    /// Calls `changes` with all hooks muted.
    void mute(FunctionRef<void()> changes);

    /// Calls `changes` with all hooks replaced by `removing`, which sees each value of one of `types` just before it is
    /// removed.
    void replace(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                 FunctionRef<void()> changes);

private:
    struct Entry {
        HookId id;
        const TypeInfo* type;
        HookEvent event;
        Hook hook;
    };

    void call_if(HookEvent event, Entity entity, const TypeInfo* only, Scope scope);
    void call_for_pair(HookEvent event, const TypeInfo& relation, Entity source, Entity target);
    void invoke(Entry& entry, Entity entity, Entity target, void* value);
    void drop_commands_if_thrown(FunctionRef<void()> work);
    void apply_rounds();
    void update_hooked_types();

    World& world_;
    Storage& storage_;
    std::vector<Entry> entries_;
    std::uint32_t next_id_ = 1;
    /// A double buffer: hooks record into `recording_` while `applying_` is played back. Both are made with the first
    /// hook.
    std::unique_ptr<Commands> recording_;
    std::unique_ptr<Commands> applying_;
    bool called_ = false;
    bool deferring_ = false;
    bool muted_ = false;
    /// Whether `replace` is running. The calls of its stand-in hook do not mark components as changed.
    bool replaced_ = false;
};

}  // namespace shoal::detail

#include <shoal/ecs/speculation.hpp>

#include <map>

#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/warning.hpp>

#include "ecs/scheduling/schedule_state.hpp"
#include "ecs/snapshots/snapshot_data.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal {
namespace {

using namespace detail;

bool is_uncopyable(const TypeInfo& type) { return type.operations.destroy && !type.operations.copyable; }

/// Visits the copies of a table's columns and sparse columns.
template <class Table, class F>
void each_array(Table& table, const F& visit) {
    std::ranges::for_each(table.columns, visit);
    std::ranges::for_each(table.sparse_columns, visit);
}

/// Swaps each value of an array with its copy in a snapshot, if the values own memory.
void swap_with_copies(const ChunkedArray& array, const SnapshotData::Array& copies) {
    const TypeInfo& cell = array.cell();
    if (!cell.operations.copy || !array.has_data()) return;
    const Pages spare(cell.size);
    for (std::size_t chunk = 0; chunk < array.archetype().used_chunks; ++chunk) {
        const SnapshotBlock* const block = copies.blocks[chunk / block_chunks].get();
        std::byte* copy = block ? block->at(block->starts[chunk % block_chunks]) : nullptr;
        array.each_run(chunk, [&](std::byte* own, std::size_t count) {
            for (; count > 0; --count, own += cell.size, copy += cell.size) {
                relocate_value(cell, spare.data(), own);
                relocate_value(cell, own, copy);
                relocate_value(cell, copy, spare.data());
            }
        });
    }
}

/// Sets aside the waiting commands and events of a world, with its systems' checkpoints and enabled flags. `restore`
/// puts them back in place of whatever is there by then.
class ScheduleBackup {
public:
    explicit ScheduleBackup(World& world) : attachments_(WorldInternals::attachments(world)) {
        for (const ScheduleState* schedule : attachments_.schedules) schedules_.push_back(schedule);
        each_node([&](ScheduleNode& node) {
            Node& kept = nodes_[&node];
            kept.enabled = node.enabled;
            if (!node.system) return;
            for (const Version* checkpoint : node.system->checkpoints) kept.checkpoints.push_back(*checkpoint);
            if (std::unique_ptr<Commands>& commands = node.system->commands; commands && !commands->empty())
                kept.commands = std::exchange(commands, std::make_unique<Commands>(world));
        });
        for (EventChannelBase* channel : attachments_.channels) {
            readers_.push_back(channel->readers);
            channel->swap_stash();
            channel->readers.reset(0);
        }
    }
    ScheduleBackup(const ScheduleBackup&) = delete;
    ScheduleBackup& operator=(const ScheduleBackup&) = delete;

    void restore() {
        each_node([&](ScheduleNode& node) {
            if (node.system && node.system->commands) node.system->commands->clear();
            const auto found = nodes_.find(&node);
            if (found == nodes_.end()) return;
            Node& kept = found->second;
            node.enabled = kept.enabled;
            for (std::size_t i = 0; i < kept.checkpoints.size(); ++i)
                *node.system->checkpoints[i] = kept.checkpoints[i];
            if (kept.commands) node.system->commands = std::move(kept.commands);
        });
        for (std::size_t i = 0; i < attachments_.channels.size(); ++i) {
            EventChannelBase& channel = *attachments_.channels[i];
            channel.reset(nullptr, 0);
            if (i >= readers_.size()) continue;
            channel.swap_stash();
            channel.readers.restore(readers_[i]);
        }
    }

private:
    struct Node {
        bool enabled = true;
        std::vector<Version> checkpoints;
        std::unique_ptr<Commands> commands;
    };

    template <class F>
    void each_node(const F& visit) const {
        for (ScheduleState* schedule : attachments_.schedules) {
            if (std::ranges::count(schedules_, schedule) > 0) std::ranges::for_each(schedule->nodes, visit);
        }
    }

    WorldAttachments& attachments_;
    std::vector<const ScheduleState*> schedules_;
    std::map<const ScheduleNode*, Node> nodes_;
    std::vector<EventReaders> readers_;
};

}  // namespace

class Speculation::State {
public:
    explicit State(World& world) : world_(world), storage_(WorldInternals::structural_changes(world).storage()) {}

    void run(FunctionRef<void()> work);

private:
    void copy_singletons();
    void restore_singletons();
    void keep_original_components();
    std::vector<const TypeInfo*> uncopyable_components() const;
    void preserve(Entity entity, const TypeInfo& type, void* value);
    void preserve_parked();
    void move_uncopyable_values_into_snapshot();
    void warn_of_lasting_writes();
    void release_values();

    World& world_;
    Storage& storage_;
    /// The entities as they were before the run. The snapshot keeps its memory from one run to the next.
    SnapshotData data_;
    std::vector<ValueArray> singletons_;
    /// The uncopyable values that the run has removed from their entities, keyed by entity and type hash.
    std::map<std::pair<Entity, std::uint64_t>, ValueArray> preserved_;
    TypeMap<bool> warned_of_;
    bool running_ = false;
};

Speculation::Speculation(World& world) : state_(std::make_unique<State>(world)) {}

Speculation::~Speculation() = default;

void Speculation::run(FunctionRef<void()> work) { state_->run(work); }

void Speculation::State::run(FunctionRef<void()> work) {
    serialization::prepare(world_, "run the world ahead");
    SHOAL_REQUIRE(!running_, "a Speculation cannot run inside its own run");
    require_no_event_is_being_read(world_, "run the world ahead");
    running_ = true;
    const ScopeGuard release([&] {
        running_ = false;
        release_values();
    });
    capture_entities(world_, data_);
    copy_singletons();
    keep_original_components();
    ScheduleBackup schedules(world_);
    const std::vector<const TypeInfo*> uncopyable = uncopyable_components();
    preserve_parked();

    const std::exception_ptr failure = catch_failure([&] {
        WorldInternals::structural_changes(world_).with_other_hooks(
            uncopyable, [&](Entity entity, const TypeInfo& type, void* value) { preserve(entity, type, value); }, work);
    });

    warn_of_lasting_writes();
    move_uncopyable_values_into_snapshot();
    restore_entities(data_, world_);
    restore_singletons();
    schedules.restore();
    if (failure) std::rethrow_exception(failure);
}

void Speculation::State::copy_singletons() {
    for (const auto [type, value] : WorldInternals::singletons(world_).entries()) {
        if (!type->transient && type->operations.copyable) singletons_.emplace_back(*type, value, 1);
    }
}

void Speculation::State::restore_singletons() {
    Singletons& singletons = WorldInternals::singletons(world_);
    for (std::size_t i = singletons.entries().size(); i-- > 0;) {
        const TypeInfo& type = *singletons.entries()[i].type;
        const auto has_type = [&](const ValueArray& copy) { return copy.type() == type; };
        if (!type.transient && type.operations.copyable && std::ranges::none_of(singletons_, has_type))
            singletons.remove(type);
    }
    for (const ValueArray& copy : singletons_) {
        const TypeInfo& type = copy.type();
        void* const present = singletons.find(type);
        if (present && type.operations.copy) {
            const bool is_as_it_was = type.schema && !type.schema().partial
                                          ? same_value(type.schema(), present, copy.at(0))
                                          : singletons.written(type) <= data_.captured.at;
            if (is_as_it_was) continue;
        }
        if (present && type.operations.assign) {
            type.operations.assign(present, copy.at(0));  // Assigning mostly keeps the value's heap memory.
        } else {
            singletons.set(type, copy.at(0));
        }
    }
}

/// Swaps each component that owns memory with its copy in the snapshot, so that the run works on the copies and the
/// originals come back.
void Speculation::State::keep_original_components() {
    const SnapshotData::Table* table = data_.tables.data();
    for (Archetype* archetype : storage_.archetypes().occupied()) {
        for (const Column& column : archetype->arrays)
            swap_with_copies({storage_, *archetype, column}, table->columns[column.layout.column]);
        for (std::size_t i = 0; i < archetype->sparse_columns.size(); ++i)
            swap_with_copies({storage_, *archetype, *archetype->sparse_columns[i]}, table->sparse_columns[i]);
        ++table;
    }
}

std::vector<const TypeInfo*> Speculation::State::uncopyable_components() const {
    std::vector<const TypeInfo*> types;
    for (const SnapshotData::Table& table : data_.tables) {
        each_array(table, [&](const SnapshotData::Array& array) {
            if (is_uncopyable(*array.type) && std::ranges::count(types, array.type) == 0) types.push_back(array.type);
        });
    }
    return types;
}

/// Keeps an uncopyable value that an entity is about to lose. Only the first is kept, which is the one that the entity
/// had at the start.
void Speculation::State::preserve(Entity entity, const TypeInfo& type, void* value) {
    const auto [entry, is_first] = preserved_.try_emplace({entity, type.hash});
    if (!is_first) return;
    entry->second.reset(type, 1);
    entry->second.append_moved(value);
}

/// Preserves the uncopyable values of parked entities ahead of the run, since a pool reuses or destroys those without
/// calling a hook.
void Speculation::State::preserve_parked() {
    storage_.archetypes().each([&](const Archetype& archetype) {
        if (!archetype.has(type_info<Parked>)) return;
        for (const Column& column : archetype.arrays) {
            if (!is_uncopyable(*column.type)) continue;
            storage_.each_chunk(archetype, [&](const RowRange& range) {
                for (std::uint32_t row = 0; row < range.count; ++row)
                    preserve(range.entities()[row], *column.type, range.chunk.value(column, row));
            });
        }
    });
}

void Speculation::State::move_uncopyable_values_into_snapshot() {
    for (SnapshotData::Table& table : data_.tables) {
        each_array(table, [&](SnapshotData::Array& array) {
            const TypeInfo& type = *array.type;
            for (std::size_t index = 0; is_uncopyable(type) && index < array.blocks.size(); ++index) {
                SnapshotBlock* const block = array.blocks[index].get();
                const SnapshotBlock& ids = *table.entities.blocks[index];
                for (std::size_t row = 0; block && row < ids.size(); ++row) {
                    if (type.kind == ComponentKind::sparse && !has_row(block->bits[row / chunk_rows], row % chunk_rows))
                        continue;
                    const Entity entity = *reinterpret_cast<const Entity*>(ids.at(row));
                    const auto found = preserved_.find({entity, type.hash});
                    block->append_moved(found != preserved_.end() ? found->second.at(0)
                                                                  : storage_.find(storage_.locate(entity), type));
                }
            }
        });
    }
}

void Speculation::State::warn_of_lasting_writes() {
    const auto needs_warning = [&](const TypeInfo& type) {
        return !type.operations.copyable && !type.transient && !warned_of_.find(type);
    };
    const auto warn_of = [&](const TypeInfo& type) {
        warned_of_.insert(type, true);
        warn(concat({"the simulation writes ", type.name,
                     ", which cannot be copied, so a corrected prediction cannot take that back. Make it copyable, or "
                     "leave it alone while Peers::resimulating is set"}));
    };
    storage_.archetypes().each([&](const Archetype& archetype) {
        for (const Column& column : archetype.arrays) {
            if (column.trivial || !needs_warning(*column.type)) continue;
            bool written = false;
            storage_.each_chunk(archetype, [&](const RowRange& range) {
                written |= range.chunk.written(column.layout) > data_.captured.at;
            });
            if (written) warn_of(*column.type);
        }
        for (const SparseColumn* column : archetype.sparse_columns) {
            if (!column->cell().operations.destroy || !needs_warning(column->component())) continue;
            const auto is_written = [&](std::uint32_t id) { return column->chunk(id).written > data_.captured.at; };
            if (std::ranges::any_of(archetype.chunks, is_written)) warn_of(column->component());
        }
    });
    const Singletons& singletons = WorldInternals::singletons(world_);
    for (const Singletons::Entry& each : singletons.entries()) {
        if (needs_warning(*each.type) && singletons.written(*each.type) > data_.captured.at) warn_of(*each.type);
    }
}

/// Destroys the copies that own something, so that they do not keep it alive until the next run.
void Speculation::State::release_values() {
    preserved_.clear();
    singletons_.clear();
    for (SnapshotData::Table& table : data_.tables) {
        each_array(table, [](SnapshotData::Array& array) {
            array.shared = nullptr;
            if (array.type && array.type->operations.destroy) array.blocks.clear();
        });
    }
}

}  // namespace shoal

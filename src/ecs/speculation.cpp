#include <shoal/ecs/speculation.hpp>

#include <map>

#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/core/detail/on_exit.hpp>
#include <shoal/core/warning.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/image.hpp"
#include "ecs/schedule_state.hpp"

namespace shoal {
namespace {

using namespace detail;

bool is_uncopyable(const TypeInfo& type) { return type.operations.destroy && !type.operations.copyable; }

/// Keeps what a world's schedules and channels have waiting, and gives it back in place of whatever they have by then.
class ScheduleBackup {
public:
    explicit ScheduleBackup(World& world) : followers_(Inside::followers(world)) {
        for (const ScheduleState* schedule : followers_.schedules) schedules_.push_back(schedule);
        each_node([&](ScheduleNode& node) {
            Node& kept = nodes_[&node];
            kept.enabled = node.enabled;
            if (!node.system) return;
            for (const Version* checkpoint : node.system->checkpoints) kept.checkpoints.push_back(*checkpoint);
            if (std::unique_ptr<Commands>& commands = node.system->commands; commands && !commands->empty())
                kept.commands = std::exchange(commands, std::make_unique<Commands>(world));
        });
        for (AnyChannel* channel : followers_.channels) {
            readers_.push_back(channel->readers);
            channel->swap_aside();
            channel->readers.start_over(0);
        }
    }
    ScheduleBackup(const ScheduleBackup&) = delete;
    ScheduleBackup& operator=(const ScheduleBackup&) = delete;

    void give_back() {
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
        for (std::size_t i = 0; i < followers_.channels.size(); ++i) {
            AnyChannel& channel = *followers_.channels[i];
            channel.start_over(nullptr, 0);
            if (i >= readers_.size()) continue;
            channel.swap_aside();
            channel.readers.return_to(readers_[i]);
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
        for (ScheduleState* schedule : followers_.schedules) {
            if (std::ranges::count(schedules_, schedule) > 0) std::ranges::for_each(schedule->nodes, visit);
        }
    }

    Followers& followers_;
    std::vector<const ScheduleState*> schedules_;
    std::map<const ScheduleNode*, Node> nodes_;
    std::vector<EventReaders> readers_;
};

}  // namespace

class Speculation::State {
public:
    explicit State(World& world) : world_(world), storage_(Inside::editor(world).storage()) {}

    void run(FunctionRef<void()> work);

private:
    void copy_singletons();
    void restore_singletons();
    void keep_original_components();
    std::vector<const TypeInfo*> uncopyable_components() const;
    void rescue(Entity entity, const TypeInfo& type, void* value);
    void rescue_parked();
    void move_uncopyable_values_into_image();
    void warn_of_lasting_writes();
    void release_values();

    World& world_;
    Storage& storage_;
    /// It keeps its memory from one run to the next.
    Image image_;
    std::vector<ValueArray> singletons_;
    /// The values that cannot be copied, and that the run has taken from their entities. By the hash of their type.
    std::map<std::pair<Entity, std::uint64_t>, ValueArray> rescued_;
    TypeMap<bool> warned_of_;
};

Speculation::Speculation(World& world) : state_(std::make_unique<State>(world)) {}

Speculation::~Speculation() = default;

void Speculation::run(FunctionRef<void()> work) { state_->run(work); }

void Speculation::State::run(FunctionRef<void()> work) {
    serialization::prepare(world_, "run the world ahead");
    const OnExit release([&] { release_values(); });
    capture_entities(world_, image_);
    copy_singletons();
    keep_original_components();
    ScheduleBackup schedules(world_);
    const std::vector<const TypeInfo*> uncopyable = uncopyable_components();
    rescue_parked();

    const std::exception_ptr failure = catch_failure([&] {
        Inside::editor(world_).with_other_hooks(
            uncopyable, [&](Entity entity, const TypeInfo& type, void* value) { rescue(entity, type, value); }, work);
    });

    warn_of_lasting_writes();
    move_uncopyable_values_into_image();
    restore_entities(image_, world_);
    restore_singletons();
    schedules.give_back();
    if (failure) std::rethrow_exception(failure);
}

void Speculation::State::copy_singletons() {
    for (const auto [type, value] : Inside::singletons(world_).entries()) {
        if (!type->transient && type->operations.copyable) singletons_.emplace_back(*type, value, 1);
    }
}

void Speculation::State::restore_singletons() {
    Singletons& singletons = Inside::singletons(world_);
    for (std::size_t i = singletons.entries().size(); i-- > 0;) {
        const TypeInfo& type = *singletons.entries()[i].type;
        const auto is_it = [&](const ValueArray& copy) { return copy.type() == type; };
        if (!type.transient && type.operations.copyable && std::ranges::none_of(singletons_, is_it))
            singletons.remove(type);
    }
    for (const ValueArray& copy : singletons_) {
        const TypeInfo& type = copy.type();
        void* const present = singletons.find(type);
        if (present && type.operations.copy) {
            const bool is_as_it_was = type.schema && !type.schema().partial
                                          ? same_value(type.schema(), present, copy.at(0))
                                          : singletons.written(type) <= image_.taken;
            if (is_as_it_was) continue;
        }
        if (present && type.operations.assign) {
            type.operations.assign(present, copy.at(0));  // That mostly keeps the memory that the value owns.
        } else {
            singletons.set(type, copy.at(0));
        }
    }
}

/// Exchanges each value that owns memory with its copy in the image.
void Speculation::State::keep_original_components() {
    const std::vector<Archetype*> archetypes = storage_.archetypes().in_order();
    for (std::size_t table = 0; table < archetypes.size(); ++table) {
        for (const Column& column : archetypes[table]->arrays) {
            const TypeInfo& type = *column.type;
            if (!type.operations.copy) continue;
            const Pages spare(type.size);
            const Image::Pieces& pieces = image_.tables[table].arrays[column.site.column].values;
            for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
                std::byte* copy = pieces[piece]->at(0);
                Lane::of_values(*archetypes[table], column)
                    .each_stretch(storage_, piece, [&](std::byte* own, std::size_t count) {
                        for (; count > 0; --count, own += type.size, copy += type.size) {
                            relocate(column, spare.data(), own);
                            relocate(column, own, copy);
                            relocate(column, copy, spare.data());
                        }
                    });
            }
        }
    }
}

std::vector<const TypeInfo*> Speculation::State::uncopyable_components() const {
    std::vector<const TypeInfo*> types;
    for (const Image::Table& table : image_.tables) {
        for (const Image::Array& array : table.arrays) {
            if (is_uncopyable(*array.type) && std::ranges::count(types, array.type) == 0) types.push_back(array.type);
        }
    }
    return types;
}

/// The first value that an entity loses is the one that it had at the start.
void Speculation::State::rescue(Entity entity, const TypeInfo& type, void* value) {
    const auto [place, is_first] = rescued_.try_emplace({entity, type.hash});
    if (!is_first) return;
    place->second.reset(type, 1);
    place->second.append_moved(value);
}

/// A pool reuses or ends what waits in it, and no hook hears of that.
void Speculation::State::rescue_parked() {
    storage_.archetypes().each([&](const Archetype& archetype) {
        if (!archetype.has(type_info<Parked>)) return;
        for (const Column& column : archetype.arrays) {
            if (!is_uncopyable(*column.type)) continue;
            storage_.each_run(archetype, [&](const Run& run) {
                for (std::uint32_t row = 0; row < run.count; ++row)
                    rescue(run.entities()[row], *column.type, run.chunk.value(column, row));
            });
        }
    });
}

void Speculation::State::move_uncopyable_values_into_image() {
    for (Image::Table& table : image_.tables) {
        for (Image::Array& array : table.arrays) {
            const TypeInfo& type = *array.type;
            if (!is_uncopyable(type)) continue;
            for (const std::shared_ptr<Image::Piece>& ids : table.entities) {
                Image::Piece& values = *array.values.emplace_back(std::make_shared<Image::Piece>());
                values.reset(type, ids->size());
                for (const Entity entity : std::span(reinterpret_cast<const Entity*>(ids->at(0)), ids->size())) {
                    const auto found = rescued_.find({entity, type.hash});
                    values.append_moved(found != rescued_.end() ? found->second.at(0)
                                                                : storage_.find(storage_.place_of(entity), type));
                }
            }
        }
    }
}

void Speculation::State::warn_of_lasting_writes() {
    const auto is_news = [&](const TypeInfo& type) {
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
            if (column.plain || !is_news(*column.type)) continue;
            bool written = false;
            storage_.each_run(archetype,
                              [&](const Run& run) { written |= run.chunk.written(column.site) > image_.taken; });
            if (written) warn_of(*column.type);
        }
    });
    const Singletons& singletons = Inside::singletons(world_);
    for (const Singletons::Entry& each : singletons.entries()) {
        if (is_news(*each.type) && singletons.written(*each.type) > image_.taken) warn_of(*each.type);
    }
}

/// Copies that own something must not keep it alive until the next run.
void Speculation::State::release_values() {
    rescued_.clear();
    singletons_.clear();
    for (Image::Table& table : image_.tables) {
        for (Image::Array& array : table.arrays) {
            array.shared = nullptr;
            if (array.type && array.type->operations.destroy) array.values.clear();
        }
    }
}

}  // namespace shoal

#include "ecs/archetypes.hpp"
#include "ecs/image.hpp"

namespace shoal::detail {
namespace {

/// Of those that are unused.
constexpr std::size_t ids_a_piece = 8192;

Status check_copyable(const World& world, std::span<Archetype* const> archetypes) {
    for (const Archetype* archetype : archetypes) {
        for (const Column& column : archetype->arrays) {
            if (column.plain || column.type->operations.copyable) continue;
            return Error{concat({"the component ", column.type->name, " cannot be copied"})};
        }
    }
    for (const Singletons::Entry& entry : Inside::singletons(world).entries()) {
        if (entry.type->transient || entry.type->operations.copyable) continue;
        return Error{concat({"the singleton ", entry.type->name, " cannot be copied. If it is no part of the ",
                             "simulation's state, give it the member: static constexpr bool shoal_transient = true;"})};
    }
    return {};
}

/// Values that own memory can be compared only through their reflected fields, if they have any.
bool look_the_same(const TypeInfo& type, const std::byte* a, const std::byte* b, std::size_t count) {
    if (!type.operations.copy) return std::memcmp(a, b, count * type.size) == 0;
    for (std::size_t i = 0; i < count && type.schema; ++i) {
        if (!same_value(type.schema(), a + i * type.size, b + i * type.size)) return false;
    }
    return true;
}

std::size_t heap_bytes(const Schema& schema, const void* value) {
    const auto unless_inside = [&](const void* first, std::size_t bytes) {
        const bool is_inside =
            reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(value) < schema.size;
        return is_inside ? 0 : bytes;
    };
    std::size_t bytes = 0;
    if (schema.kind == Schema::Kind::string) {
        const std::string& text = *static_cast<const std::string*>(value);
        bytes = unless_inside(text.data(), text.size());
    } else if (schema.kind == Schema::Kind::list) {
        const Schema& element = schema.element();
        const auto [first, count] = schema.elements(value);
        bytes = unless_inside(first, count * element.size);
        for (std::size_t i = 0; i < count && element.kind > Schema::Kind::real; ++i)
            bytes += heap_bytes(element, static_cast<const std::byte*>(first) + i * element.size);
    }
    for (const Field& field : schema.fields) bytes += heap_bytes(field.schema(), field.in(value));
    return bytes;
}

/// Of one value, with the heap memory that it is known to own.
std::size_t all_bytes(const TypeInfo& type, const void* value) {
    return type.size + (type.schema && type.operations.copy ? heap_bytes(type.schema(), value) : 0) +
           (type.operations.held_bytes ? type.operations.held_bytes(value) : 0);
}

class Capture {
public:
    Capture(const World& world, Image& image, const Image* previous, const VersionRanks& ranking)
        : world_(world), storage_(Inside::storage(world)), image_(image), previous_(previous), ranking_(ranking) {}

    void copy_entities(std::span<Archetype* const> archetypes) {
        image_.bytes = image_.own_bytes = 0;
        image_.tables.resize(archetypes.size());
        for (std::size_t i = 0; i < archetypes.size(); ++i) copy_table(*archetypes[i], image_.tables[i]);
        copy_unused_ids();
        image_.taken = storage_.advance_clock();
    }

    void copy_singletons() {
        std::size_t count = 0;
        for (const Singletons::Entry& entry : Inside::singletons(world_).entries()) {
            if (entry.type->transient) continue;
            image_.singletons.resize(std::max(image_.singletons.size(), count + 1));
            const bool comparable = previous_ && !entry.type->operations.copy;
            copy_piece(image_.singletons, comparable ? &previous_->singletons : nullptr, count++, *entry.type,
                       entry.value, 1);
        }
        image_.singletons.resize(count);
    }

private:
    /// Tables keep their order while they have entities, so the search goes on from the last that was found.
    const Image::Table* earlier_table(const Archetype& archetype) {
        if (!previous_) return nullptr;
        const auto rest = std::span(previous_->tables).subspan(next_table_);
        const auto found = std::ranges::find(rest, archetype.id, &Image::Table::origin);
        if (found == rest.end()) return nullptr;
        next_table_ += found - rest.begin() + 1;
        return &*found;
    }

    void copy_table(const Archetype& archetype, Image::Table& table) {
        const Image::Table* const earlier = earlier_table(archetype);
        table.origin = archetype.id;
        table.rows = archetype.size();
        table.ranks.clear();
        for (const std::uint32_t id : std::span(archetype.chunks).first(archetype.used_chunks)) {
            const ChunkSlot& slot = storage_.chunk(id);
            table.ranks.push_back(ranking_(Checkpoint{slot.rearranged}));
            for (const Column& column : archetype.columns)
                table.ranks.push_back(ranking_(Checkpoint{slot.written(column.site)}));
        }
        count_own(table.ranks.size() * sizeof(ScheduleProgress::Rank));

        copy_lane(Lane::of_entities(archetype), type_info<Entity>, table.entities,
                  earlier ? &earlier->entities : nullptr);
        table.arrays.resize(archetype.columns.size());
        for (const Column& column : archetype.columns) {
            const std::size_t index = column.site.column;
            copy_column(archetype, column, table.arrays[index], earlier ? &earlier->arrays[index] : nullptr);
        }
    }

    void copy_column(const Archetype& archetype, const Column& column, Image::Array& array,
                     const Image::Array* earlier) {
        const TypeInfo& type = *(array.type = column.type);
        const Image::Pieces* const earlier_values = earlier ? &earlier->values : nullptr;
        array.shared = column.shared;
        if (column.shared) {
            array.values.clear();
            array.shared_bytes = earlier ? earlier->shared_bytes : all_bytes(type, column.shared.get());
            image_.bytes += array.shared_bytes;
            image_.own_bytes += earlier ? 0 : array.shared_bytes;
        } else if (type.size > 0 && (column.plain || type.operations.copyable)) {
            copy_lane(Lane::of_values(archetype, column), type, array.values, earlier_values, &column);
        } else {
            array.values.clear();
        }
        if (type.kind != ComponentKind::enableable) return array.bits.clear();
        copy_lane(Lane::of_bits(archetype, column), type_info<std::uint64_t>, array.bits,
                  earlier ? &earlier->bits : nullptr);
    }

    void copy_lane(const Lane& lane, const TypeInfo& type, Image::Pieces& pieces, const Image::Pieces* earlier,
                   const Column* column = nullptr) {
        pieces.resize(lane.piece_count());
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const bool comparable = earlier && (!type.operations.copy || !was_written(lane, *column, index));
            copy_piece(pieces, comparable ? earlier : nullptr, index, type, lane.values_in(index),
                       [&](const auto& visit) { lane.each_stretch(storage_, index, visit); });
        }
    }

    bool was_written(const Lane& lane, const Column& column, std::size_t piece) const {
        for (std::size_t chunk = lane.first_chunk_of(piece); chunk < lane.first_chunk_of(piece + 1); ++chunk) {
            const ChunkSlot& slot = storage_.chunk(lane.archetype.chunks[chunk]);
            if (std::max(slot.rearranged, slot.written(column.site)) > previous_->taken) return true;
        }
        return false;
    }

    void copy_unused_ids() {
        const std::vector<Entity> ids = storage_.entities().unused_ids();
        image_.unused_ids.resize((ids.size() + ids_a_piece - 1) / ids_a_piece);
        for (std::size_t first = 0; first < ids.size(); first += ids_a_piece) {
            copy_piece(image_.unused_ids, previous_ ? &previous_->unused_ids : nullptr, first / ids_a_piece,
                       type_info<Entity>, &ids[first], std::min(ids_a_piece, ids.size() - first));
        }
    }

    void copy_piece(Image::Pieces& pieces, const Image::Pieces* earlier, std::size_t index, const TypeInfo& type,
                    const void* values, std::size_t count) {
        copy_piece(pieces, earlier, index, type, count,
                   [&](const auto& visit) { visit(static_cast<const std::byte*>(values), count); });
    }

    /// Plain values are compared, and their versions not trusted: a system may ask to write what it then leaves alone,
    /// and a reference from before the last capture may have been written through since. Where values do differ, the
    /// comparison mostly ends in its first bytes.
    template <class Stretches>
    void copy_piece(Image::Pieces& pieces, const Image::Pieces* earlier, std::size_t index, const TypeInfo& type,
                    std::size_t count, const Stretches& each_stretch) {
        std::shared_ptr<Image::Piece>& piece = pieces[index];
        if (earlier && index < earlier->size()) {
            const Image::Piece& old = *(*earlier)[index];
            bool same = old.type() == type && old.size() == count;
            std::size_t done = 0;
            each_stretch([&](const std::byte* first, std::size_t values) {
                same = same && look_the_same(type, first, old.at(std::exchange(done, done + values)), values);
            });
            if (same) {
                piece = (*earlier)[index];
                image_.bytes += old.all_bytes;
                return;
            }
        }
        if (piece.use_count() != 1) piece = std::make_shared<Image::Piece>();
        piece->reset(type, count);
        each_stretch([&](const std::byte* first, std::size_t values) { piece->append(first, values); });
        piece->all_bytes = type.operations.copy ? 0 : piece->bytes();
        for (std::size_t i = 0; i < count && type.operations.copy; ++i)
            piece->all_bytes += all_bytes(type, piece->at(i));
        count_own(piece->all_bytes);
    }

    void count_own(std::size_t bytes) {
        image_.bytes += bytes;
        image_.own_bytes += bytes;
    }

    const World& world_;
    const Storage& storage_;
    Image& image_;
    const Image* previous_;
    const VersionRanks& ranking_;
    std::size_t next_table_ = 0;
};

}  // namespace

Status capture(World& world, Image& image, const Image* previous) {
    const Storage& storage = Inside::storage(world);
    serialization::prepare(world, "capture the world");
    const std::vector<Archetype*> archetypes = storage.archetypes().in_order();
    if (Status copyable = check_copyable(world, archetypes); !copyable) return copyable;
    VersionRanks ranking;
    Result<ScheduleProgress> progress = serialization::capture_progress(world, ranking);
    if (!progress) return progress.error();

    image.progress = *std::move(progress);
    Capture copier(world, image, previous, ranking);
    copier.copy_entities(archetypes);
    copier.copy_singletons();
    return {};
}

void capture_entities(const World& world, Image& image) {
    const VersionRanks unused;
    Capture(world, image, nullptr, unused).copy_entities(Inside::storage(world).archetypes().in_order());
}

}  // namespace shoal::detail

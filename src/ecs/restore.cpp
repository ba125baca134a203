#include <shoal/ecs/detail/event_channel.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/image.hpp"
#include "ecs/shared_values.hpp"

namespace shoal::detail {
namespace {

std::size_t count_of(const Image::Pieces& pieces) {
    std::size_t count = 0;
    for (const std::shared_ptr<ValueArray>& piece : pieces) count += piece->size();
    return count;
}

void join(const Image::Pieces& pieces, void* to) {
    for (const std::shared_ptr<ValueArray>& piece : pieces) {
        std::memcpy(to, piece->at(0), piece->bytes());
        to = static_cast<std::byte*>(to) + piece->bytes();
    }
}

/// It first takes all the memory and makes all the copies that it needs. If one of those throws, the world is as it
/// was.
class Restore {
public:
    Restore(const Image& image, World& world)
        : image_(image), storage_(Inside::editor(world).storage()), singletons_(Inside::singletons(world)) {
        for (const Image::Table& table : image.tables) extents_.push_back({&prepare(table), table.rows});
        for (const std::shared_ptr<ValueArray>& singleton : image.singletons) {
            singletons_.home_of(singleton->type());
            if (singleton->type().operations.copy) copies_.push_back(singleton->clone());
        }
    }

    /// Returns the version that stands for rank 0. It is later than any reading so far, so that those who are not
    /// turned back, such as a renderer, see everything as changed.
    Version run() {
        const auto [records, free_indices] =
            storage_.start_over(extents_, count_of(image_.records), count_of(image_.free_indices));
        join(image_.records, records);
        join(image_.free_indices, free_indices);
        const Version base = storage_.advance_clock(Version{image_.bookmarks.top_rank} + 2) + 1;
        for (std::size_t i = 0; i < extents_.size(); ++i) fill(*extents_[i].archetype, image_.tables[i], records, base);
        replace_singletons();
        return base;
    }

private:
    Archetype& prepare(const Image::Table& table) {
        parts_.clear();
        for (const Image::Array& array : table.arrays) {
            const TypeInfo& type = *array.type;
            if (type.kind == ComponentKind::shared) {
                parts_.push_back({&type, storage_.shared_values().intern(type, array.values.front()->at(0))});
                continue;
            }
            parts_.push_back({&type});
            if (!type.operations.copy) continue;
            for (const std::shared_ptr<ValueArray>& piece : array.values) copies_.push_back(piece->clone());
        }
        return storage_.archetypes().of(parts_);
    }

    void fill(const Archetype& archetype, const Image::Table& table, Record* records, Version base) {
        fill(Lane::of_entities(archetype), table.entities);
        sites_.clear();
        for (const Image::Array& array : table.arrays) {
            const Column& column = archetype.column(*array.type);
            if (!column.shared) fill(Lane::of_values(archetype, column), array.values);
            fill(Lane::of_bits(archetype, column), array.bits);
            sites_.push_back(column.site);
        }

        const Bookmarks::Rank* rank = table.ranks.data();
        for (std::size_t index = 0; index < table.chunks.size(); ++index) {
            const std::uint32_t id = archetype.chunks[index];
            const ChunkSlot& slot = storage_.chunk(id);
            storage_.set_rearranged(id, base + *rank++);
            for (const Site site : sites_) slot.written(site) = base + *rank++;
            if (id == table.chunks[index]) continue;
            const Entity* const entities = slot.entities();
            for (std::uint32_t row = 0, rows = archetype.rows_in(index); row < rows; ++row) {
                records[entities[row].index].place = {id, row};
            }
        }
    }

    void fill(const Lane& lane, const Image::Pieces& pieces) {
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const ValueArray& source = movable(*pieces[index]);
            std::size_t done = 0;
            lane.each_stretch(storage_, index, [&](std::byte* first, std::size_t count) {
                move_values(source.type(), first, source.at(std::exchange(done, done + count)), count);
            });
        }
    }

    void replace_singletons() {
        for (std::size_t i = singletons_.entries().size(); i-- > 0;) {
            const TypeInfo& type = *singletons_.entries()[i].type;
            const auto is_it = [&](const std::shared_ptr<ValueArray>& each) { return each->type() == type; };
            if (!type.transient && std::ranges::none_of(image_.singletons, is_it)) singletons_.remove(type);
        }
        for (const std::shared_ptr<ValueArray>& singleton : image_.singletons) {
            singletons_.set(singleton->type(), movable(*singleton).at(0));
        }
    }

    /// Pieces are asked for in the order in which they were prepared.
    const ValueArray& movable(const ValueArray& piece) {
        return piece.type().operations.copy ? copies_[next_copy_++] : piece;
    }

    const Image& image_;
    Storage& storage_;
    Singletons& singletons_;
    std::vector<Storage::Extent> extents_;
    /// Of the pieces that are more than bytes.
    std::vector<ValueArray> copies_;
    std::size_t next_copy_ = 0;
    std::vector<Part> parts_;
    std::vector<Site> sites_;
};

}  // namespace

void restore(const Image& image, World& world) {
    get_ready(world, "restore the world");
    for (AnyChannel* channel : Inside::followers(world).channels) {
        SHOAL_REQUIRE(!channel->readers.any_looking(), "cannot restore the world while events of the type ",
                      channel->event_type().name, " are being read. Do it after the loop");
    }
    return_to(image.bookmarks, Restore(image, world).run(), world);
}

}  // namespace shoal::detail

#include <shoal/ecs/detail/event_channel.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/image.hpp"

namespace shoal::detail {
namespace {

std::span<const Entity> ids_in(const ValueArray& piece) {
    return {reinterpret_cast<const Entity*>(piece.at(0)), piece.size()};
}

/// It first takes all the memory and makes all the copies that it needs. If one of those throws, the world is as it
/// was.
class Restore {
public:
    Restore(const Image& image, World& world, bool ends_speculation)
        : image_(image),
          storage_(Inside::editor(world).storage()),
          singletons_(Inside::singletons(world)),
          ends_speculation_(ends_speculation) {
        for (const Image::Table& table : image.tables) extents_.push_back({&prepare(table), table.rows});
        for (const std::shared_ptr<Image::Piece>& piece : image.unused_ids)
            std::ranges::copy(ids_in(*piece), std::back_inserter(unused_ids_));
        for (const std::shared_ptr<Image::Piece>& singleton : image.singletons) {
            singletons_.home_of(singleton->type());
            if (singleton->type().operations.copy) copies_.push_back(singleton->clone());
        }
    }

    /// Returns the version that stands for rank 0. It is later than any reading so far, so that those who are not
    /// turned back, such as a renderer, see everything as changed.
    Version run() {
        std::vector<std::size_t> old_rows;
        for (const Storage::Extent& extent : extents_) old_rows.push_back(extent.archetype->size());
        storage_.start_over(extents_, unused_ids_);
        const Version base = storage_.advance_clock(Version{image_.progress.top_rank} + 2) + 1;
        for (std::size_t i = 0; i < extents_.size(); ++i)
            fill(*extents_[i].archetype, image_.tables[i], old_rows[i], base);
        if (!ends_speculation_) replace_singletons();
        return base;
    }

private:
    Archetype& prepare(const Image::Table& table) {
        parts_.clear();
        for (const Image::Array& array : table.arrays) {
            const TypeInfo& type = *array.type;
            if (type.kind == ComponentKind::shared) {
                parts_.push_back({&type, storage_.archetypes().adopt(type, array.shared)});
                continue;
            }
            parts_.push_back({&type});
            if (!type.operations.copy || ends_speculation_) continue;
            for (const std::shared_ptr<Image::Piece>& piece : array.values) copies_.push_back(piece->clone());
        }
        sites_.reserve(parts_.size());
        return storage_.archetypes().of(parts_);
    }

    void fill(const Archetype& archetype, const Image::Table& table, std::size_t old_rows, Version base) {
        sites_.clear();
        for (const Image::Array& array : table.arrays) {
            const Column& column = archetype.column(*array.type);
            if (!column.shared) fill(Lane::of_values(archetype, column), array.values);
            fill(Lane::of_bits(archetype, column), array.bits);
            sites_.push_back(column.site);
        }

        const ScheduleProgress::Rank* rank = table.ranks.data();
        const std::uint32_t* chunk = archetype.chunks.data();
        for (const std::shared_ptr<Image::Piece>& piece : table.entities) {
            for (std::span<const Entity> ids = ids_in(*piece); !ids.empty(); ++chunk) {
                const std::size_t rows = std::min<std::size_t>(ids.size(), archetype.capacity);
                storage_.put_entities(*chunk, ids.first(rows), old_rows);
                ids = ids.subspan(rows);
                if (ends_speculation_) {
                    renew_versions(*chunk, std::min<std::size_t>(old_rows, archetype.capacity) == rows, base);
                } else {
                    storage_.set_rearranged(*chunk, base + *rank++);
                    for (const Site site : sites_) storage_.chunk(*chunk).written(site) = base + *rank++;
                }
                old_rows -= std::min(old_rows, rows);
            }
        }
    }

    /// What the speculation has written is written once more now, since a cache may have taken in the other value.
    void renew_versions(std::uint32_t chunk, bool had_as_many_rows, Version base) {
        const ChunkSlot& slot = storage_.chunk(chunk);
        if (!had_as_many_rows || slot.rearranged > image_.taken) storage_.set_rearranged(chunk, base);
        for (const Site site : sites_) {
            if (slot.written(site) > image_.taken) slot.written(site) = base;
        }
    }

    void fill(const Lane& lane, const Image::Pieces& pieces) {
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const TypeInfo& type = pieces[index]->type();
            std::byte* source = movable(*pieces[index]);
            lane.each_stretch(storage_, index, [&](std::byte* first, std::size_t count) {
                move_values(type, first, std::exchange(source, source + count * type.size), count);
            });
        }
    }

    void replace_singletons() {
        for (std::size_t i = singletons_.entries().size(); i-- > 0;) {
            const TypeInfo& type = *singletons_.entries()[i].type;
            const auto is_it = [&](const std::shared_ptr<Image::Piece>& each) { return each->type() == type; };
            if (!type.transient && std::ranges::none_of(image_.singletons, is_it)) singletons_.remove(type);
        }
        for (const std::shared_ptr<Image::Piece>& singleton : image_.singletons) {
            singletons_.set(singleton->type(), movable(*singleton));
        }
    }

    /// Pieces are asked for in the order in which they were prepared.
    std::byte* movable(const ValueArray& piece) {
        return (piece.type().operations.copy && !ends_speculation_ ? copies_[next_copy_++] : piece).at(0);
    }

    const Image& image_;
    Storage& storage_;
    Singletons& singletons_;
    bool ends_speculation_;
    std::vector<Storage::Extent> extents_;
    std::vector<Entity> unused_ids_;
    /// Of the pieces that are more than bytes.
    std::vector<ValueArray> copies_;
    std::size_t next_copy_ = 0;
    std::vector<Part> parts_;
    std::vector<Site> sites_;
};

}  // namespace

void restore(const Image& image, World& world) {
    serialization::prepare(world, "restore the world");
    for (AnyChannel* channel : Inside::followers(world).channels) {
        SHOAL_REQUIRE(!channel->readers.any_looking(), "cannot restore the world while events of the type ",
                      channel->event_type().name, " are being read. Do it after the loop");
    }
    restore_progress(image.progress, Restore(image, world, false).run(), world);
    ++Inside::followers(world).restores;
    Inside::editor(world).storage().collect_garbage();
}

void restore_entities(const Image& image, World& world) { Restore(image, world, true).run(); }

}  // namespace shoal::detail

#include "scene/saves/save_contents.hpp"

#include <shoal/container/detail/bytes.hpp>

#include <string>

#include "scene/encoding/value_encoding.hpp"

namespace shoal::detail {
namespace {

/// Up to version 2, a chunk had 16 KiB and as many rows as fitted.
constexpr std::size_t max_table_capacity = 2048;

/// Reads a count, and then that many items into `list`, charging their size to `memory`.
template <class T, class F>
void read_list(ByteReader& in, Budget& memory, std::vector<T>& list, const F& read_item) {
    const std::size_t count = in.count();
    memory.spend(count, sizeof(T));
    list.reserve(count);
    while (list.size() < count) list.push_back(read_item());
}

}  // namespace

SaveContents SaveContents::read(const container::Unpacked& file, Budget& memory) {
    ByteReader in(file.contents);
    SaveContents save{in.text(), in.number(), StoredTypes::read(in, file.version, memory)};
    const auto values = [&] { return Values{in.index(save.types.types.size()), in.text()}; };

    read_list(in, memory, save.known_types, [&] { return in.text(); });
    read_list(in, memory, save.unused_ids, [&] { return read_entity(in); });
    read_list(in, memory, save.tables, [&] {
        Table table{in.count(), static_cast<std::size_t>(in.number(max_table_capacity)), in.text(), in.text()};
        if (table.rows == 0 || table.capacity == 0 || table.rows > table.entities.size())
            ByteReader::malformed("a table has no rows");
        read_list(in, memory, table.columns, [&] { return Column{values(), in.text(), in.text()}; });
        return table;
    });
    if (file.version >= 3) {
        read_list(in, memory, save.sparse_values, [&] {
            SparseValues sparse{values()};
            sparse.count = in.length(sparse.bytes.size());
            sparse.is_symmetric = in.number(1) == 1;
            sparse.entities = in.text();
            sparse.ranks = in.text();
            if (!is_stored_sparsely(save.types.types[sparse.type].kind))
                ByteReader::malformed("a sparse type is of another kind");
            return sparse;
        });
    }
    read_list(in, memory, save.singletons, values);

    ScheduleProgress& progress = save.progress;
    progress.top_rank = static_cast<ScheduleProgress::Rank>(in.number(INT32_MAX));
    read_list(in, memory, progress.systems, [&] {
        ScheduleProgress::System system{std::string(in.text()), in.number(1) == 1};
        read_list(in, memory, system.checkpoints, [&] { return in.index(progress.top_rank); });
        return system;
    });
    read_list(in, memory, save.unread_events, [&] {
        UnreadEvents unread{values()};
        unread.count = in.length(unread.bytes.size());
        read_list(in, memory, unread.readers, [&] {
            return ScheduleProgress::Reader{std::string(in.text()), in.number(unread.count), in.number()};
        });
        return unread;
    });
    in.finish();
    return save;
}

void append_entities(const SaveContents::Table& table, std::vector<Entity>& entities) {
    ByteReader in(table.entities);
    std::uint32_t index = 0;
    for (std::size_t row = 0; row < table.rows; ++row) {
        const Entity delta = read_entity(in);
        index = (index + delta.index) & INT32_MAX;
        if (!entities.emplace_back(Entity{index, delta.generation}))
            ByteReader::malformed("an entity has no generation");
    }
    in.finish();
}

}  // namespace shoal::detail

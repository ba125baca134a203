#include "hexworld/storage/world_file.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/hexworld/file.hpp>

#include <climits>

namespace shoal {
namespace detail::hex {
namespace {

using Row = Database::Row;
using Blob = Database::Blob;

/// The application id in the SQLite header: the letters "SHex".
constexpr std::int64_t application_id = 0x53486578;

/// The tables. The list of chunks is apart from their bytes, so that setting a damaged chunk aside touches none of its
/// pages.
constexpr const char* schema[] = {
    "CREATE TABLE world (seed INTEGER NOT NULL, chunks_x INTEGER NOT NULL, chunks_z INTEGER NOT NULL,"
    " generator TEXT NOT NULL, generator_version INTEGER NOT NULL, checksum INTEGER NOT NULL)",
    "CREATE TABLE kinds (number INTEGER PRIMARY KEY, name TEXT NOT NULL)",
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
    "CREATE TABLE chunks (x INTEGER, z INTEGER, content INTEGER NOT NULL, share INTEGER NOT NULL, PRIMARY KEY (x, z))"
    " WITHOUT ROWID",
    "CREATE TABLE contents (id INTEGER PRIMARY KEY, x INTEGER NOT NULL, z INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    " data BLOB NOT NULL)",
    "CREATE TABLE damaged (x INTEGER NOT NULL, z INTEGER NOT NULL, content INTEGER NOT NULL, reason TEXT NOT NULL)"};

/// SQLite's integers are signed.
std::int64_t as_signed(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }

ChunkListEntry entry_of(const Row& row) {
    return {ivec2(row.integer(0), row.integer(1)), row.integer(2), static_cast<std::uint64_t>(row.integer(3))};
}

// The world's checksum is the sum of the digests of its header and of each row of `chunks`.

std::uint64_t row_digest(const WorldHeader& header) {
    const ivec2 chunks = header.grid.chunks;
    return Hasher()
        .add(header.seed)
        .add(chunks.x)
        .add(chunks.y)
        .add(header.generator)
        .add(header.generator_version)
        .value();
}

std::uint64_t row_digest(const ChunkListEntry& entry) {
    return Hasher().add(entry.place.x).add(entry.place.y).add(entry.content).add(entry.share).value();
}

}  // namespace

Result<WorldFile> WorldFile::open_to_write(const std::string& path, const WorldHeader& fresh,
                                           FunctionRef<Status(const WorldHeader&)> accept) {
    Result<Database> database = Database::open(path, true);
    if (!database) return database.error();
    WorldFile file(*std::move(database));
    const Status opened = file.database_.transact([&]() -> Status {
        const Result<std::int64_t> changes = file.database_.integer("PRAGMA schema_version");
        if (!changes) return changes.error();
        Status status = *changes == 0 ? file.create(fresh) : Status();
        if (status) status = file.read_header();
        return status ? accept(file.header_) : status;
    });
    if (!opened) return opened.error();
    return file;
}

Result<WorldFile> WorldFile::open_to_read(const std::string& path) {
    Result<Database> database = Database::open(path, false);
    if (!database) return database.error();
    WorldFile file(*std::move(database));
    if (const Status read = file.read_header(); !read) return read.error();
    return file;
}

Status WorldFile::create(const WorldHeader& fresh) {
    Status status = database_.run(concat({"PRAGMA application_id = ", application_id}).c_str());
    if (status) status = database_.run(concat({"PRAGMA user_version = ", block_world_version}).c_str());
    for (const char* sql : schema) {
        if (status) status = database_.run(sql);
    }
    if (status) status = add_kinds(fresh.kinds);
    if (!status) return status;
    return database_.run("INSERT INTO world VALUES (?, ?, ?, ?, ?, ?)",
                         {as_signed(fresh.seed), fresh.grid.chunks.x, fresh.grid.chunks.y, fresh.generator,
                          fresh.generator_version, as_signed(row_digest(fresh))});
}

Status WorldFile::add_kinds(const KindNames& kinds) {
    Status status;
    for (const auto& [number, name] : kinds) {
        if (status && !header_.kinds.contains(number))
            status = database_.run("INSERT OR IGNORE INTO kinds VALUES (?, ?)", {number, name});
    }
    return status;
}

Status WorldFile::read_header() {
    const Result<std::int64_t> id = database_.integer("PRAGMA application_id");
    if (!id) return id.error();
    if (*id != application_id) return Error{"it is not a block world"};
    const Result<std::int64_t> version = database_.integer("PRAGMA user_version");
    if (!version) return version.error();
    if (*version != block_world_version)
        return Error{
            concat({"it has format version ", *version, ", and this Shoal reads up to ", block_world_version})};

    int rows = 0;
    bool is_valid = false;
    std::uint64_t checksum = 0;
    const auto take = [&](const Row& row) {
        const auto from_one_to = [&](int column, int most) {
            return row.integer(column) >= 1 && row.integer(column) <= most;
        };
        is_valid = ++rows == 1 && from_one_to(1, HexGrid::max_chunks) && from_one_to(2, HexGrid::max_chunks) &&
                   from_one_to(4, INT_MAX);
        header_ = {.seed = static_cast<std::uint64_t>(row.integer(0)),
                   .grid = {ivec2(row.integer(1), row.integer(2))},
                   .generator = std::string(row.bytes(3)),
                   .generator_version = static_cast<int>(row.integer(4))};
        checksum = static_cast<std::uint64_t>(row.integer(5));
    };
    if (Status read = database_.run(
            "SELECT seed, chunks_x, chunks_z, generator, generator_version, checksum FROM world LIMIT 2", {}, take);
        !read)
        return read;
    return is_valid ? read_lists(checksum) : Error{"its table 'world' is damaged"};
}

Status WorldFile::read_lists(std::uint64_t checksum) {
    Status status = database_.run("SELECT number, name FROM kinds LIMIT 65", {},
                                  [&](const Row& row) { header_.kinds[row.integer(0)] = row.bytes(1); });
    if (status) {
        status = database_.run("SELECT name, value FROM notes", {},
                               [&](const Row& row) { header_.notes[std::string(row.bytes(0))] = row.bytes(1); });
    }
    if (!status) return status;
    const ivec2 chunks = header_.grid.chunks;
    status =
        database_.run("SELECT x, z, content, share FROM chunks LIMIT ?", {chunks.x * chunks.y}, [&](const Row& row) {
            const ChunkListEntry entry = entry_of(row);
            if (entry.place == header_.grid.wrap_chunk(entry.place))
                checksum -= row_digest(stored_.emplace_back(entry));
        });
    // To open a file with a wrong checksum would silently show other land, or lose a chunk.
    return !status || checksum == row_digest(header_) ? status : Error{"its table 'world' or 'chunks' is damaged"};
}

Result<PackedChunk> WorldFile::read(ivec2 place) {
    Result<PackedChunk> chunk = Error{"it is missing"};
    const Status read = database_.run(
        "SELECT checksum, data FROM contents WHERE id = (SELECT content FROM chunks WHERE x = ? AND z = ?)",
        {place.x, place.y}, [&](const Row& row) {
            chunk = PackedChunk{place, std::string(row.bytes(1)), static_cast<std::uint64_t>(row.integer(0))};
        });
    return read ? chunk : read.error();
}

Status WorldFile::write(const Transaction& transaction) {
    return database_.transact([&] {
        Status status = add_kinds(transaction.kinds);
        const auto then = [&](const char* sql, std::initializer_list<Database::Value> values, const auto&... visit) {
            if (status) status = database_.run(sql, values, visit...);
        };
        std::uint64_t checksum = 0;
        then("SELECT checksum FROM world", {}, [&](const Row& row) { checksum = row.integer(0); });
        // Removes a chunk from the `chunks` table. Returns the id of its content, or 0 if it was not listed.
        const auto unlist = [&](ivec2 place) {
            std::int64_t content = 0;
            then("DELETE FROM chunks WHERE x = ? AND z = ? RETURNING x, z, content, share", {place.x, place.y},
                 [&](const Row& row) {
                     checksum -= row_digest(entry_of(row));
                     content = entry_of(row).content;
                 });
            return content;
        };

        for (const auto& [place, reason] : transaction.set_aside)
            then("INSERT INTO damaged VALUES (?, ?, ?, ?)", {place.x, place.y, unlist(place), reason});
        for (const auto& [chunk, share] : transaction.chunks) {
            const ivec2 place = chunk.place;
            ChunkListEntry entry{place, unlist(place), share};
            then("INSERT OR REPLACE INTO contents VALUES (nullif(?, 0), ?, ?, ?, ?) RETURNING id",
                 {entry.content, place.x, place.y, as_signed(chunk.checksum), Blob{chunk.bytes}},
                 [&](const Row& row) { entry.content = row.integer(0); });
            then("INSERT INTO chunks VALUES (?, ?, ?, ?)", {place.x, place.y, entry.content, as_signed(share)});
            checksum += row_digest(entry);
        }
        for (const auto& [name, value] : transaction.notes)
            then("INSERT OR REPLACE INTO notes VALUES (?, ?)", {name, Blob{value}});
        then("UPDATE world SET checksum = ?", {as_signed(checksum)});
        return status;
    });
}

}  // namespace detail::hex

Result<WorldFileInfo> check_world_file(std::string_view path) {
    using namespace detail::hex;
    Result<WorldFile> file = WorldFile::open_to_read(std::string(path));
    const Result<std::int64_t> set_aside = file ? file->count_set_aside() : file.error();
    if (!set_aside) return Error{detail::concat({"cannot read '", path, "': ", set_aside.error().message})};
    const WorldHeader& header = file->header();
    WorldFileInfo info{.format_version = block_world_version,
                       .seed = header.seed,
                       .grid = header.grid,
                       .generator = header.generator,
                       .generator_version = header.generator_version,
                       .chunks = file->stored().size(),
                       .set_aside = static_cast<std::size_t>(*set_aside)};
    for (const ChunkListEntry& entry : file->stored()) {
        if (const Result<PackedChunk> packed = file->read(entry.place); !packed || !unpack(*packed)) ++info.damaged;
    }
    return info;
}

}  // namespace shoal

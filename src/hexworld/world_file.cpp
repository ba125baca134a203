#include "hexworld/world_file.hpp"

#include <shoal/hexworld/file.hpp>

#include <climits>

namespace shoal {
namespace detail::hex {
namespace {

using Row = Database::Row;
using Blob = Database::Blob;

/// "SHex"
constexpr std::int64_t application_id = 0x53486578;

constexpr const char* schema[] = {
    "CREATE TABLE world (seed INTEGER NOT NULL, chunks_x INTEGER NOT NULL, chunks_z INTEGER NOT NULL,"
    " generator TEXT NOT NULL, generator_version INTEGER NOT NULL, fingerprint INTEGER NOT NULL)",
    "CREATE TABLE kinds (number INTEGER PRIMARY KEY, name TEXT NOT NULL)",
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
    "CREATE TABLE chunks (x INTEGER NOT NULL, z INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,"
    " PRIMARY KEY (x, z))",
    "CREATE TABLE damaged (x, z, checksum, data, reason)"};

/// SQLite's integers are signed.
std::int64_t as_signed(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }

}  // namespace

Result<WorldFile> WorldFile::open_to_write(const std::string& path, const Header& fresh,
                                           FunctionRef<Status(const Header&)> accept) {
    Result<Database> database = Database::open(path, true);
    if (!database) return database.error();
    WorldFile file(*std::move(database));
    const Status opened = file.database_.transact([&]() -> Status {
        const Result<std::int64_t> changes = file.database_.integer("PRAGMA schema_version");
        if (!changes) return changes.error();
        Status status = *changes == 0 ? file.create(fresh) : Status();
        if (status) status = file.read_header();
        if (status) status = accept(file.header_);
        for (const auto& [number, name] : fresh.kinds) {
            if (status && !file.header_.kinds.contains(number))
                status = file.database_.run("INSERT INTO kinds VALUES (?, ?)", {number, name});
        }
        return status;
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

Status WorldFile::create(const Header& fresh) {
    Status status = database_.run(concat({"PRAGMA application_id = ", application_id}).c_str());
    if (status) status = database_.run(concat({"PRAGMA user_version = ", format_version}).c_str());
    for (const char* sql : schema) {
        if (status) status = database_.run(sql);
    }
    if (!status) return status;
    return database_.run(
        "INSERT INTO world VALUES (?, ?, ?, ?, ?, 0)",
        {as_signed(fresh.seed), fresh.grid.chunks.x, fresh.grid.chunks.y, fresh.generator, fresh.generator_version});
}

Status WorldFile::read_header() {
    const Result<std::int64_t> id = database_.integer("PRAGMA application_id");
    if (!id) return id.error();
    if (*id != application_id) return Error{"it is not a block world"};
    const Result<std::int64_t> version = database_.integer("PRAGMA user_version");
    if (!version) return version.error();
    if (*version != format_version)
        return Error{concat({"it has format version ", *version, ", and this Shoal reads up to ", format_version})};

    int rows = 0;
    bool is_sound = false;
    const auto take = [&](const Row& row) {
        const auto from_one_to = [&](int column, int most) {
            return row.integer(column) >= 1 && row.integer(column) <= most;
        };
        is_sound = ++rows == 1 && from_one_to(1, HexGrid::max_chunks) && from_one_to(2, HexGrid::max_chunks) &&
                   from_one_to(4, INT_MAX);
        header_ = {.seed = static_cast<std::uint64_t>(row.integer(0)),
                   .grid = {ivec2(row.integer(1), row.integer(2))},
                   .generator = std::string(row.bytes(3)),
                   .generator_version = static_cast<int>(row.integer(4)),
                   .fingerprint = static_cast<std::uint64_t>(row.integer(5))};
    };
    if (Status read = database_.query(
            "SELECT seed, chunks_x, chunks_z, generator, generator_version, fingerprint FROM world LIMIT 2", {}, take);
        !read)
        return read;
    return is_sound ? read_lists() : Error{"its table 'world' is damaged"};
}

Status WorldFile::read_lists() {
    Status status = database_.query("SELECT number, name FROM kinds LIMIT 65", {},
                                    [&](const Row& row) { header_.kinds[row.integer(0)] = row.bytes(1); });
    if (status) {
        status = database_.query("SELECT name, value FROM notes", {},
                                 [&](const Row& row) { header_.notes[std::string(row.bytes(0))] = row.bytes(1); });
    }
    if (!status) return status;
    return database_.query("SELECT x, z FROM chunks WHERE x >= 0 AND x < ? AND z >= 0 AND z < ?",
                           {header_.grid.chunks.x, header_.grid.chunks.y},
                           [&](const Row& row) { stored_.emplace_back(row.integer(0), row.integer(1)); });
}

Result<PackedChunk> WorldFile::read(ivec2 place) {
    Result<PackedChunk> chunk = Error{"it is missing"};
    const Status read = database_.query(
        "SELECT checksum, data FROM chunks WHERE x = ? AND z = ?", {place.x, place.y}, [&](const Row& row) {
            chunk = PackedChunk{place, std::string(row.bytes(1)), static_cast<std::uint64_t>(row.integer(0))};
        });
    return read ? chunk : read.error();
}

Status WorldFile::write(const Commit& commit) {
    return database_.transact([&] {
        Status status = database_.run("UPDATE world SET fingerprint = ?", {as_signed(commit.fingerprint)});
        const auto then = [&](const char* sql, std::initializer_list<Database::Value> values) {
            if (status) status = database_.run(sql, values);
        };
        for (const auto& [place, reason] : commit.set_aside) {
            then("INSERT INTO damaged SELECT x, z, checksum, data, ? FROM chunks WHERE x = ? AND z = ?",
                 {reason, place.x, place.y});
            then("DELETE FROM chunks WHERE x = ? AND z = ?", {place.x, place.y});
        }
        for (const PackedChunk& chunk : commit.chunks) {
            then("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?)",
                 {chunk.place.x, chunk.place.y, as_signed(chunk.checksum), Blob{chunk.bytes}});
        }
        for (const auto& [name, value] : commit.notes)
            then("INSERT OR REPLACE INTO notes VALUES (?, ?)", {name, Blob{value}});
        return status;
    });
}

}  // namespace detail::hex

Result<WorldFileInfo> check_world_file(const std::string& path) {
    using namespace detail::hex;
    Result<WorldFile> file = WorldFile::open_to_read(path);
    const Result<std::int64_t> set_aside = file ? file->count_set_aside() : file.error();
    if (!set_aside) return Error{detail::concat({"cannot read '", path, "': ", set_aside.error().message})};
    const Header& header = file->header();
    WorldFileInfo info{.format_version = WorldFile::format_version,
                       .seed = header.seed,
                       .grid = header.grid,
                       .generator = header.generator,
                       .generator_version = header.generator_version,
                       .chunks = file->stored().size(),
                       .set_aside = static_cast<std::size_t>(*set_aside)};
    for (const ivec2 place : file->stored()) {
        if (const Result<PackedChunk> packed = file->read(place); !packed || !unpack(*packed)) ++info.damaged;
    }
    return info;
}

}  // namespace shoal

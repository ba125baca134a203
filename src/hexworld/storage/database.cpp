#include "hexworld/storage/database.hpp"

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/read_log.hpp>

#include <sqlite3.h>

#include <filesystem>
#include <system_error>

namespace shoal::detail::hex {
namespace {

/// The limit on a row's size, which is above that of the largest chunk and the largest note.
constexpr int max_row_bytes = 2 << 20;

int bind_value(sqlite3_stmt* statement, int place, const Database::Value& value) {
    if (const auto* const number = std::get_if<std::int64_t>(&value))
        return sqlite3_bind_int64(statement, place, *number);
    // A null pointer would bind NULL.
    const auto start = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
    if (const auto* const text = std::get_if<std::string_view>(&value))
        return sqlite3_bind_text64(statement, place, start(*text), text->size(), SQLITE_STATIC, SQLITE_UTF8);
    const std::string_view bytes = std::get<Database::Blob>(value).bytes;
    return sqlite3_bind_blob64(statement, place, start(bytes), bytes.size(), SQLITE_STATIC);
}

}  // namespace

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }

std::int64_t Database::Row::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Database::Row::bytes(int column) const {
    const auto* const first = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {first, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Result<Database> Database::open(const std::string& path, bool writes) {
    if (path.find('\0') != std::string::npos) return Error{"its name has a zero byte in it"};
    std::error_code ignored;
    if (std::filesystem::exists(native_path(path), ignored) &&
        !std::filesystem::is_regular_file(native_path(path), ignored))
        return Error{"it is not a plain file"};
    // SQLite takes a file of one byte for an empty one, and would write over it.
    if (std::filesystem::file_size(native_path(path), ignored) == 1) return Error{"it is not a block world"};

    Result<FileLock> lock = FileLock::take(native_path(path), writes);
    if (!lock) return lock.error();
    Database database(*std::move(lock));
    ReadLog::note(path);

    // Even a reader may have to write, to undo the transaction of a program that was killed.
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    sqlite3* connection = nullptr;
    const int opened =
        sqlite3_open_v2(path_text("." / native_path(path)).c_str(), &connection, flags, FileLock::lockless_vfs);
    database.connection_.reset(connection);
    if (opened != SQLITE_OK) return database.last_error();

    // The file may be a stranger's, so none of its own SQL is run.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    for (const int feature :
         {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
        sqlite3_db_config(connection, feature, 0, nullptr);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, max_row_bytes);
    for (const char* sql :
         {"PRAGMA locking_mode = EXCLUSIVE", "PRAGMA synchronous = FULL", "PRAGMA cell_size_check = ON"}) {
        if (const Status set = database.run(sql); !set) return set.error();
    }
    return database;
}

Status Database::run(const char* sql, std::initializer_list<Value> values) {
    return run(sql, values, [](const Row& /*row*/) {});
}

Status Database::run(const char* sql, std::initializer_list<Value> values, FunctionRef<void(const Row&)> visit) {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) return last_error();
    const ScopeGuard finalize([statement] { sqlite3_finalize(statement); });
    for (int place = 1; const Value& value : values) {
        if (bind_value(statement, place++, value) != SQLITE_OK) return last_error();
    }
    int outcome = sqlite3_step(statement);
    for (; outcome == SQLITE_ROW; outcome = sqlite3_step(statement)) visit(Row(statement));
    return outcome == SQLITE_DONE ? Status() : last_error();
}

Result<std::int64_t> Database::integer(const char* sql) {
    std::int64_t value = 0;
    const Status read = run(sql, {}, [&](const Row& row) { value = row.integer(0); });
    return read ? Result<std::int64_t>(value) : read.error();
}

Status Database::transact(FunctionRef<Status()> work) {
    // A rollback that failed, as it can on a full disk, may have left a transaction open.
    const auto abandon = [this] { return sqlite3_get_autocommit(connection_.get()) ? Status() : run("ROLLBACK"); };
    Status status = lock_.check_not_moved();
    if (status) status = abandon();
    if (status) status = run("BEGIN EXCLUSIVE");
    if (status) status = work();
    if (status) status = run("COMMIT");
    if (!status) static_cast<void>(abandon());
    return status ? lock_.check_not_moved() : status;
}

Error Database::last_error() const {
    sqlite3* const connection = connection_.get();
    const int system = connection ? sqlite3_system_errno(connection) : 0;
    switch (sqlite3_errcode(connection)) {
        case SQLITE_FULL: return {"the disk is full"};
        case SQLITE_NOTADB: return {"it is not a block world"};
        case SQLITE_CORRUPT: return {"the file is damaged"};
        case SQLITE_READONLY: return {"it is write-protected"};
        case SQLITE_CANTOPEN:
        case SQLITE_IOERR:
            if (system != 0) return {std::generic_category().message(system)};
            [[fallthrough]];
        default: return {sqlite3_errmsg(connection)};
    }
}

}  // namespace shoal::detail::hex

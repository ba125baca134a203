#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <memory>
#include <variant>

#include "hexworld/storage/file_lock.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace shoal::detail::hex {

/// A thin wrapper of one SQLite connection, for one thread at a time. Its errors give the cause and not the path.
class Database {
public:
    struct Blob {
        std::string_view bytes;
    };
    using Value = std::variant<std::int64_t, std::string_view, Blob>;

    /// One row of a query's result. It is valid only during the callback that receives it.
    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
        std::int64_t integer(int column) const;
        std::string_view bytes(int column) const;

    private:
        sqlite3_stmt* statement_;
    };

    /// Opens a database, and locks its file until the Database is destroyed. `path` is always taken as a file name, and
    /// never as a URI or ":memory:".
    static Result<Database> open(const std::string& path, bool writes);

    /// Runs one SQL statement, binding a value to each "?". `visit` is called for each row of the result.
    Status run(const char* sql, std::initializer_list<Value> values = {});
    Status run(const char* sql, std::initializer_list<Value> values, FunctionRef<void(const Row&)> visit);
    /// Runs a query, and returns the first column of its last row, or 0 if it has no row.
    Result<std::int64_t> integer(const char* sql);

    /// Runs `work` in an exclusive transaction, which is either committed to the disk or rolled back whole.
    Status transact(FunctionRef<Status()> work);

private:
    struct Closer {
        void operator()(sqlite3* connection) const;
    };

    explicit Database(FileLock lock) : lock_(std::move(lock)) {}

    Error last_error() const;

    FileLock lock_;
    std::unique_ptr<sqlite3, Closer> connection_;
};

}  // namespace shoal::detail::hex

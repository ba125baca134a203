#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <memory>
#include <variant>

#include "hexworld/file_lock.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace shoal::detail::hex {

/// A thin helper over one SQLite connection, for one thread at a time. Its errors give the cause and not the path.
class Database {
public:
    struct Blob {
        std::string_view bytes;
    };
    using Value = std::variant<std::int64_t, std::string_view, Blob>;

    /// It lasts for the call that it is given to.
    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
        std::int64_t integer(int column) const;
        std::string_view bytes(int column) const;

    private:
        sqlite3_stmt* statement_;
    };

    /// It locks the file for as long as it lasts. The path is always that of a file, and never a URI or ":memory:".
    static Result<Database> open(const std::string& path, bool writes);

    /// Runs one statement, with a value for each "?".
    Status run(const char* sql, std::initializer_list<Value> values = {});
    Status run(const char* sql, std::initializer_list<Value> values, FunctionRef<void(const Row&)> visit);
    /// The first value of a statement's last row, or 0.
    Result<std::int64_t> integer(const char* sql);

    /// Keeps all that `work` does, on the disk, or none of it.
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

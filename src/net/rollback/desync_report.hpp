#pragma once

#include "net/rollback/download.hpp"

namespace shoal::detail::net {

/// A copy of a client's world in the first state that differs from the server's, kept until it can be compared.
class DesyncReport {
public:
    explicit DesyncReport(World& world);

    /// One line that names the tick. If `answer` is the server's world at that tick, and `mended` has loaded it, the
    /// line also names the type and the entity.
    std::string describe(const Download& answer, const World& mended) const;

    /// Writes both saves and the replay into `folder`, under names that start with `prefix` and replace no file.
    /// Returns a phrase that says where they are, or why they are not.
    std::string write_files(const Download& answer, std::string_view folder, std::string_view prefix) const;

private:
    World world_;
    std::uint64_t tick_;
    Result<std::string> save_;
};

}  // namespace shoal::detail::net

#pragma once

#include <filesystem>
#include <optional>

namespace shoal::detail {

/// The tightest CPU quota, in cores rounded up, of the Linux control group (cgroup) `group` and its ancestors. `mount`
/// is where the groups are mounted.
std::optional<int> quota_in_cores(const std::filesystem::path& mount, std::filesystem::path group);

}  // namespace shoal::detail

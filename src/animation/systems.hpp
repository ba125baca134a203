#pragma once

#include <shoal/app/app.hpp>
#include <shoal/core/warning.hpp>

#include <atomic>

// Each of these adds one part's systems, bakers and hooks, in the order of running.
namespace shoal::detail {

void add_animators(App& app);
void add_ragdolls(App& app);
void add_attachments(App& app);

/// Passes on the first warning that it is given, since a mistake in a prefab is in all its instances in every tick.
class WarnOnce {
public:
    bool has_warned() const { return has_warned_; }
    void operator()(const std::string& message) {
        if (!has_warned_.exchange(true)) warn(message);
    }

private:
    std::atomic<bool> has_warned_ = false;
};

}  // namespace shoal::detail

#include <shoal/core/detail/glue.hpp>

#include <map>
#include <mutex>
#include <vector>

namespace shoal::detail {
namespace {

struct LinkedGlue {
    std::mutex mutex;
    std::vector<const Glue*> all;
};

LinkedGlue& linked_glue() {
    static LinkedGlue linked;
    return linked;
}

}  // namespace

Glue::Glue(std::string_view name, const TypeInfo& seam, AnyFunction attach) noexcept
    : name_(name), seam_(seam), attach_(attach) {
    const std::lock_guard lock(linked_glue().mutex);
    linked_glue().all.push_back(this);
}

Glue::~Glue() {
    const std::lock_guard lock(linked_glue().mutex);
    std::erase(linked_glue().all, this);
}

void Glue::visit(const TypeInfo& type, void* seam, void (*call)(AnyFunction attach, void* seam)) {
    // A program and its shared library may both hold the same glue, which must be attached once.
    std::map<std::string_view, AnyFunction> by_name;
    {
        const std::lock_guard lock(linked_glue().mutex);
        for (const Glue* glue : linked_glue().all) {
            if (glue->seam_ == type) by_name.emplace(glue->name_, glue->attach_);
        }
    }
    for (const auto& [name, attach] : by_name) call(attach, seam);
}

}  // namespace shoal::detail

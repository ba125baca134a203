#include "physics/broad_phase/proxy_tree.hpp"

namespace shoal::detail {

void ProxyTree::build(std::span<const Proxy> proxies, Workspace& workspace, const StepContext& context) {
    constexpr std::size_t batch = 1024;
    const std::span<BvhEntry> unsorted = resize_uninitialized(workspace.unsorted, proxies.size());
    const std::span<BvhEntry> sorted = resize_uninitialized(workspace.sorted, proxies.size());
    context.jobs.parallel_for(proxies.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) unsorted[i] = proxies[i].entry(proxies[i].bounds());
    });
    workspace.order.sort(unsorted, context.jobs, context.simd);
    resize_uninitialized(proxies_, proxies.size());
    context.jobs.parallel_for(proxies.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t id = begin; id < end; ++id) {
            proxies_[id] = proxies[workspace.order[id]];
            sorted[id] = unsorted[workspace.order[id]];
        }
    });
    bvh_.build_in_order(sorted, context.jobs, context.simd);
    removals_ = 0;
}

}  // namespace shoal::detail

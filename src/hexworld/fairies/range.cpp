#include "hexworld/fairies/range.hpp"

#include <bit>

#include "hexworld/fairies/site.hpp"
#include "hexworld/fields.hpp"
#include "hexworld/mask_kernels.hpp"

namespace shoal::detail::hex {
namespace {

constexpr FairySet every_fairy = ~FairySet{0};

void wake_plot(Plot& plot, FairySet fairies) {
    for (FairySet& section : plot.awake) section |= fairies;
    plot.any_awake |= fairies;
}

Plot* find_plot(std::vector<Plot>& plots, int number) {
    const auto found = std::ranges::lower_bound(plots, number, {}, &Plot::number);
    return found != plots.end() && found->number == number ? &*found : nullptr;
}

}  // namespace

void Range::update(State& world, std::span<const Viewpoint> viewpoints) {
    const HexGrid& grid = world.archive->grid();
    new_claims_.clear();
    for (const auto& [position, observer] : viewpoints) {
        const int radius = std::min(std::clamp(observer.radius, 0, BlockObserver::max_radius), observer.fairy_radius);
        if (radius >= 0)
            new_claims_.emplace_back(world.archive->number_of(grid.chunk_of(grid.cell_at(position))), radius);
    }
    std::ranges::sort(new_claims_);
    new_claims_.erase(std::ranges::unique(new_claims_).begin(), new_claims_.end());
    if (new_claims_ != claims_) rebuild(world);

    // Streaming may have released any of them since.
    for (Plot& plot : plots_) plot.chunk = &world.table.fetch(plot.number);
}

void Range::rebuild(State& world) {
    claims_.swap(new_claims_);
    const Archive& archive = *world.archive;
    std::vector<int> numbers;
    for (const auto& [middle, radius] : claims_) {
        for (int z = -radius; z <= radius; ++z) {
            for (int x = -radius; x <= radius; ++x) {
                if (is_in_range({x, z}, radius))
                    numbers.push_back(archive.number_of(archive.place_of(middle) + ivec2(x, z)));
            }
        }
    }
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());

    std::vector<Plot> plots;
    for (const int number : numbers) {
        const Plot* const old = find_plot(plots_, number);
        plots.push_back(old ? *old : Plot{.number = number, .place = archive.place_of(number)});
        plots.back().first_slot = static_cast<int>(plots.size() - 1) * section_count;
    }
    for (Plot& plot : plots) {
        for (int i = 0; i < 9; ++i) {
            Plot* const next = find_plot(plots, archive.number_of(plot.place + ivec2(i % 3, i / 3) - 1));
            if (!next != !std::exchange(plot.around[i], next)) wake_plot(plot, every_fairy);
        }
    }
    plots_ = std::move(plots);
}

void Range::absorb(SimdTarget simd) {
    constexpr Change anything{.bits = ~0U, .places = ivec3(0xffff)};
    for (Plot& plot : plots_) {
        const bool is_new = plot.kinds[0].bits == 0;
        for (unsigned left = is_new ? all_sections : plot.chunk->stirred; left != 0; left &= left - 1) {
            const int section = std::countr_zero(left);
            plot.kinds[section] = kinds_in(simd, plot.chunk->sections[section]);
            wake(plot, section, anything, every_fairy);
        }
        plot.chunk->stirred = 0;
    }
}

void Range::forget() {
    plots_.clear();
    claims_.clear();
}

void Range::wake(FairySet fairies) {
    for (Plot& plot : plots_) wake_plot(plot, fairies);
}

void Range::wake(Plot& plot, int section, const Change& change, FairySet fairies) const {
    const ivec3 first = change.first_touched(Site::reach);
    const ivec3 last = change.last_touched(Site::reach);
    const int lowest = std::max(section + first.y, 0);
    const int highest = std::min(section + last.y, section_count - 1);
    for (int z = first.z; z <= last.z; ++z) {
        for (int x = first.x; x <= last.x; ++x) {
            Plot* const next = plot.around[4 + 3 * z + x];
            if (!next) continue;
            for (int y = lowest; y <= highest; ++y) next->awake[y] |= fairies;
            next->any_awake |= fairies;
        }
    }
    if ((change.bits & kind_bits) == 0) return;
    for (int y = 0; y < section; ++y) plot.awake[y] |= lit_;
    plot.any_awake |= lit_;
}

}  // namespace shoal::detail::hex

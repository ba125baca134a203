// The job system, without the ECS.

#include <shoal/jobs.hpp>

#include <functional>
#include <numeric>

int main() {
    shoal::JobSystem jobs;
    shoal::Scratch scratch;
    const std::span<double> numbers = scratch.allocate<double>(100'000);
    double factor = 0;

    const shoal::JobHandle load = jobs.schedule_background([&] { factor = 2; });
    const shoal::JobHandle fill = jobs.schedule([&] { std::iota(numbers.begin(), numbers.end(), 1); });
    const auto scale = [&] {
        jobs.parallel_for(numbers.size(), 4096, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) numbers[i] *= factor;
        });
    };
    jobs.wait(jobs.schedule(scale, {load, fill}));

    const auto add_up = [&](std::size_t begin, std::size_t end) {
        return std::accumulate(numbers.data() + begin, numbers.data() + end, 0.0);
    };
    const double sum = jobs.parallel_reduce(numbers.size(), 4096, 0.0, add_up, std::plus());

    return sum == 100'000.0 * 100'001 ? 0 : 1;
}

// bench_ecs [Google Benchmark's flags]: the ECS tables of docs/performance.md.

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <vector>

#include "measure.hpp"

namespace bench {
namespace {

std::vector<Cell> cells;

std::string name_of(const Cell& cell) { return cell.workload + "/" + cell.entrant; }

/// Prints a line for each workload, with the best figure of each entrant and its ratio to the first. A busy host only
/// ever slows a repetition down, and may do so to more than half of them, so the best is steadier than the median.
class Table final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override {
        PrintBasicContext(&GetErrorStream(), context);
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.run_type == Run::RT_Iteration)
                figures_[run.run_name.function_name].push_back(run.counters.at("figure"));
        }
    }

    void Finalize() override {
        std::vector<std::string> printed;
        for (const Cell& cell : cells) {
            if (!figures_.contains(name_of(cell)) || std::ranges::count(printed, cell.workload) > 0) continue;
            print_line(cell);
            printed.push_back(cell.workload);
        }
    }

private:
    double best(const Cell& cell) const { return std::ranges::min(figures_.at(name_of(cell))); }

    void print_line(const Cell& first) {
        fmt::print("{:<42} {:<5} {} {:<8.3f}", first.workload, first.unit, first.entrant, best(first));
        for (const Cell& cell : cells) {
            if (&cell == &first || cell.workload != first.workload || !figures_.contains(name_of(cell))) continue;
            fmt::print(" | {} {:.3f} ({:.2f}x)", cell.entrant, best(cell), best(cell) / best(first));
        }
        fmt::print("\n");
    }

    std::map<std::string, std::vector<double>> figures_;
};

}  // namespace

void add_cell(const Cell& cell, std::function<double(benchmark::State&)> measure, int rounds) {
    cells.push_back(cell);
    const auto run = [measure = std::move(measure)](benchmark::State& state) {
        state.counters["figure"] = measure(state);
    };
    benchmark::RegisterBenchmark(name_of(cell).c_str(), run)->UseManualTime()->Iterations(rounds);
}

void add_compile_time(const std::string& entrant, const std::string& file, const std::string& include) {
    const std::string command =
        fmt::format("'{}' -std=c++20 -O2 -DNDEBUG -I'{}' -c '{}' -o /dev/null", COMPILER, include, file);
    add_cell({"compile the API example", entrant, "s"}, [command](benchmark::State& state) {
        return seconds_a_round(state, [&](Stopwatch& watch) {
            // NOLINTNEXTLINE(bugprone-command-processor): the command is made of our own paths.
            watch.time([&] { require(std::system(command.c_str()) == 0, "the example did not compile"); });
        });
    });
}

double resident_bytes() {
    malloc_trim(0);
    double size = 0;
    double resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace bench

int main(int argc, char** argv) {
    // Repetitions take turns, so that a slow spell of the machine falls on all entrants. The user's flags come later,
    // and win.
    std::string defaults[] = {"--benchmark_repetitions=15", "--benchmark_enable_random_interleaving=true"};
    std::vector<char*> arguments{argv[0], defaults[0].data(), defaults[1].data()};
    arguments.insert(arguments.end(), argv + 1, argv + argc);
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

    bench::add_shoal();
#if HAVE_FLECS
    bench::add_flecs();
#endif
#if HAVE_ENTT
    bench::add_entt();
#endif
    bench::add_vector();
    bench::add_features();
    if (HAVE_FLECS + HAVE_ENTT < 2) {
        fmt::print(stderr, "flecs or EnTT was not found. To compare with it, name its prefix in CMAKE_PREFIX_PATH.\n");
    }
    bench::Table table;
    benchmark::RunSpecifiedBenchmarks(&table);
}

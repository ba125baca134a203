#pragma once

#include <set>

#include "binding.hpp"

namespace shoal::python {

/// The life of a Simulation that Python holds: starting, ticking, saving and closing it. It refuses whatever could move
/// the memory of a view that is alive.
class WorldHost {
public:
    WorldHost(int threads, const std::string& simd);
    WorldHost(const WorldHost&) = delete;
    WorldHost& operator=(const WorldHost&) = delete;
    ~WorldHost();

    void start(const std::string& scene, std::optional<std::uint64_t> seed, const TextPairs& settings,
               const std::optional<std::string>& path);
    void start_from(const std::string& scene, std::optional<std::uint64_t> seed, const TextPairs& settings,
                    const nb::bytes& save);
    /// Opens a save without its game. The world has no plugins, and leaves out the types that this module lacks.
    void start_bare(const std::string& path);
    void close();

    void tick(std::uint64_t count);
    Simulation::Snapshot snapshot();
    void restore(const Simulation::Snapshot& snapshot);
    /// Returns the error, which Python raises as an OSError.
    std::optional<std::string> save(const std::string& path);
    /// All that `start_from` takes.
    nb::tuple export_state();
    nb::object render(int width, int height);

protected:
    /// Runs work on the world with the GIL, and returns its result.
    template <class F>
    std::invoke_result_t<F> use(const F& work) {
        std::optional<std::invoke_result_t<F>> result;
        monitor_.call([&] {
            note_writes_through_views();
            result.emplace(work());
        });
        return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): `call` has run the work, or thrown.
    }

    /// Like `use`, for a structural change.
    template <class F>
    std::invoke_result_t<F> restructure(const char* action, const F& work) {
        return use([&] { return require_no_views(action), work(); });
    }

    /// Returns the owner for the arrays of a view, which keeps `self` alive and the world's memory in its place.
    /// `written` is the component that the view may change, or null.
    nb::object lend_memory(nb::object self, const TypeInfo* written);
    /// Raises BufferError while a view is alive.
    void require_no_views(const char* action);

    Simulation& simulation() const;
    World& world() const { return simulation().world(); }
    const TypeRegistry& types() const { return types_; }

private:
    /// Puts a new simulation in the place of the old one, unless `start` fails on it.
    void replace(const char* action, FunctionRef<Status(Simulation&)> start);
    void note_writes_through_views();
    /// The simulation, which no tick may have left halfway.
    Simulation& whole_simulation() const;
    bool has_game() const;

    TypeRegistry types_;
    SimdTarget simd_;
    std::unique_ptr<JobSystem> jobs_;
    Monitor monitor_;
    /// Null once the world is closed.
    std::unique_ptr<Simulation> simulation_;
    bool is_broken_ = false;
    std::size_t live_views_ = 0;
    std::set<const TypeInfo*> written_types_;
};

}  // namespace shoal::python

// The classes Task, Worlds and Snapshot: an EnvironmentType, and a VectorEnvironment with its snapshots.

#include <shoal/core/suggest.hpp>

#include "binding.hpp"

namespace shoal::python {
namespace {

std::optional<std::size_t> first_nan(std::span<const float> numbers) {
    // A loop with no early exit is vectorised.
    unsigned any = 0;
    for (const float number : numbers) any |= std::isnan(number) ? 1 : 0;
    if (any == 0) return std::nullopt;
    return std::ranges::find_if(numbers, [](float number) { return std::isnan(number); }) - numbers.begin();
}

class Task {
public:
    Task(const std::string& name, const TextPairs& options, const TextPairs& settings) {
        const std::vector<Catalog::Entry>& all = catalog().environments;
        const auto entry = std::ranges::find(all, name, &Catalog::Entry::name);
        if (entry == all.end()) {
            std::vector<std::string_view> names;
            for (const Catalog::Entry& each : all) names.push_back(each.name);
            refuse({unknown_name("environment", name, names).message});
        }
        type =
            std::make_shared<EnvironmentType>(insist(entry->make({to_assignments(options), to_assignments(settings)})));
    }

    nb::list observation_arrays() const {
        nb::list arrays;
        for (const ObservationSpace::Array& array : type->observations.arrays())
            arrays.append(nb::make_tuple(array.name, array.shape, array.has_bytes, describe(array.fields)));
        return arrays;
    }

    nb::list action_numbers() const { return describe(type->actions.numbers()); }

    /// Turns a row of numbers for each agent into its action.
    ValueArray decode(const Given<double, 2>& numbers) const {
        const ActionSpace& space = type->actions;
        if (numbers.shape(1) != space.numbers().size())
            refuse({"an action has ", space.numbers().size(), " numbers, not ", numbers.shape(1)});
        ValueArray actions;
        actions.reset(space.type().type, numbers.shape(0));
        for (std::size_t row = 0; row < numbers.shape(0); ++row) {
            const Status valid = space.decode(&numbers(row, 0), actions.emplace(space.type().construct));
            if (!valid) refuse({"action ", row, ": ", valid.error().message});
        }
        return actions;
    }

    std::shared_ptr<const EnvironmentType> type;

private:
    static nb::list describe(const auto& fields) {
        nb::list numbers;
        for (const BoundedField& field : fields) numbers.append(nb::make_tuple(field.path, field.low, field.high));
        return numbers;
    }
};

class Worlds {
public:
    using Snapshot = VectorEnvironment::Snapshot;

    Worlds(Task task, std::size_t count, int threads, const std::string& simd)
        : task_(std::move(task)), jobs_(make_jobs(threads)), monitor_("environment", jobs_->thread_count() > 1) {
        const VectorOptions options{count, insist(SimdTarget::named(simd)),
                                    [this] { return monitor_.interrupts.poll(); }};
        worlds_ = std::make_unique<VectorEnvironment>(insist(VectorEnvironment::create(*jobs_, task_.type, options)));
    }
    Worlds(const Worlds&) = delete;
    Worlds& operator=(const Worlds&) = delete;
    ~Worlds() {
        if (!monitor_.is_orphaned()) return;
        std::ignore = worlds_.release();
        std::ignore = jobs_.release();
    }

    nb::tuple reset(const std::vector<std::pair<std::size_t, std::optional<std::uint64_t>>>& seeds) {
        std::vector<VectorEnvironment::Reset> resets;
        for (const auto& [world, seed] : seeds) resets.push_back({world, seed});
        return change([&] { return worlds_->reset(resets); });
    }

    nb::tuple step(const Given<double, 2>& numbers) {
        const ValueArray actions = task_.decode(numbers);
        return change([&] { return worlds_->step(actions.type(), actions.at(0), actions.size()); });
    }

    nb::tuple restore(const std::vector<std::size_t>& worlds, const std::vector<Snapshot>& snapshots) {
        return change([&] { return worlds_->restore(worlds, snapshots); });
    }

    void load(std::size_t world, const nb::bytes& saved) {
        const std::string_view bytes(saved.c_str(), saved.size());
        monitor_.call_released([&] { insist(load_episode(*worlds_, world, bytes)); });
    }

    bool is_ready(std::size_t world) {
        return ask([&] { return worlds_->is_ready(world); });
    }
    Snapshot snapshot(std::size_t world) {
        return ask([&] { return *worlds_->snapshot(world); });
    }
    std::uint64_t state_hash(std::size_t world) {
        return ask([&] { return worlds_->world(world).state_hash(); });
    }
    std::vector<std::pair<std::string, double>> stats(std::size_t world) {
        return ask([&] { return worlds_->world(world).stats(); });
    }
    nb::bytes save(std::size_t world) {
        const std::string bytes = ask([&] { return *save_episode(*worlds_, world); });
        return nb::bytes(bytes.data(), bytes.size());
    }

    nb::object render(std::size_t world, int width, int height) {
        NewArray<std::uint8_t> picture = new_picture(width, height);
        monitor_.call_released([&] {
            monitor_.note_threads();
            worlds_->world(world).render(width, height, picture.elements()).require();
        });
        return std::move(picture).release();
    }

private:
    template <class F>
    std::invoke_result_t<F> ask(const F& question) {
        std::invoke_result_t<F> answer = {};
        monitor_.call([&] { answer = question(); });
        return answer;
    }

    /// Changes some worlds without the GIL, and returns copies of the results of all.
    nb::tuple change(FunctionRef<Status()> work) {
        monitor_.call_released([&] { work().require(); });
        return ask([&] { return results(); });
    }

    nb::tuple results() const {
        if (const std::optional<std::size_t> row = first_nan(worlds_->rewards())) fail_for_nan("reward", *row);
        nb::list observations;
        for (std::size_t index = 0; const ObservationSpace::Array& array : task_.type->observations.arrays())
            observations.append(array.has_bytes ? encode<std::uint8_t>(index++) : encode<float>(index++));
        return nb::make_tuple(observations, to_array<double>(worlds_->rewards()), to_array<bool>(worlds_->terminated()),
                              to_array<bool>(worlds_->truncated()));
    }

    template <class T>
    nb::object encode(std::size_t index) const {
        const ObservationSpace& space = task_.type->observations;
        const ValueArray& values = worlds_->observations();
        std::vector<std::size_t> shape = space.arrays()[index].shape;
        shape.insert(shape.begin(), values.size());
        NewArray<T> array(std::move(shape));
        space.encode(values.at(0), values.size(), index, array.elements().data());
        if constexpr (std::is_same_v<T, float>) {
            const std::vector<BoundedField>& fields = space.arrays()[index].fields;
            if (const std::optional<std::size_t> at = first_nan(array.elements()))
                fail_for_nan("observation " + fields[*at % fields.size()].path, *at / fields.size());
        }
        return std::move(array).release();
    }

    /// One NaN would spoil a whole network in silence.
    [[noreturn]] void fail_for_nan(std::string_view what, std::size_t row) const {
        const auto agents = static_cast<std::size_t>(task_.type->agents);
        throw std::runtime_error(
            detail::concat({"the game's ", what, " is NaN, for agent ", row % agents, " of world ", row / agents}));
    }

    Task task_;
    std::unique_ptr<JobSystem> jobs_;
    Monitor monitor_;
    std::unique_ptr<VectorEnvironment> worlds_;
};

}  // namespace

void bind_environments(nb::module_& module) {
    nb::dict environments;
    for (const Catalog::Entry& entry : catalog().environments)
        environments[to_str(entry.name)] = entry.allows_one_agent;
    module.attr("environments") = environments;
    module.attr("max_worlds") = VectorEnvironment::max_worlds;

    nb::class_<Task>(module, "Task")
        .def(nb::init<const std::string&, const TextPairs&, const TextPairs&>())
        .def_prop_ro("agents", [](const Task& task) { return task.type->agents; })
        .def_prop_ro("max_steps", [](const Task& task) { return task.type->max_steps; })
        .def_prop_ro("step_seconds", [](const Task& task) { return task.type->step_seconds; })
        .def_prop_ro("is_discrete", [](const Task& task) { return task.type->actions.is_discrete(); })
        .def("observation_arrays", &Task::observation_arrays)
        .def("action_numbers", &Task::action_numbers)
        .def("check_actions", [](const Task& task, const Given<double, 2>& numbers) { task.decode(numbers); });

    const nb::class_<Worlds::Snapshot> snapshot(module, "Snapshot");

    nb::class_<Worlds>(module, "Worlds")
        .def(nb::init<Task, std::size_t, int, const std::string&>())
        .def("reset", &Worlds::reset)
        .def("step", &Worlds::step)
        .def("restore", &Worlds::restore)
        .def("load", &Worlds::load)
        .def("is_ready", &Worlds::is_ready)
        .def("snapshot", &Worlds::snapshot)
        .def("state_hash", &Worlds::state_hash)
        .def("stats", &Worlds::stats)
        .def("save", &Worlds::save)
        .def("render", &Worlds::render);
}

}  // namespace shoal::python

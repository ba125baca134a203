// The classes World and WorldSnapshot, and how Python reads and writes a world's components.

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/describe.hpp>

#include <set>

#include "world_editor.hpp"
#include "world_host.hpp"

namespace shoal::python {
namespace {

using Ids = Given<std::uint64_t, 1>;
using Term = untyped::Term;

std::vector<Entity> to_entities(const Ids& ids) {
    std::vector<Entity> entities;
    for (std::size_t i = 0; i < ids.shape(0); ++i) entities.push_back(from_id(ids(i)));
    return entities;
}

nb::object to_ids(std::span<const Entity> entities) {
    NewArray<std::uint64_t> ids({entities.size()});
    std::ranges::transform(entities, ids.elements().begin(), to_id);
    return std::move(ids).release();
}

/// A two-dimensional array on memory that `owner` keeps valid.
template <class Byte>
nb::object lend(void* first, const std::size_t* shape, nb::handle owner) {
    return nb::ndarray<nb::numpy, Byte>(first, 2, shape, owner).cast();
}

class PythonWorld : public WorldHost {
public:
    using WorldHost::WorldHost;

    std::uint64_t state_hash() {
        return use([&] { return world().state_hash(); });
    }

    nb::dict stats() {
        return use([&] {
            nb::dict all;
            for (const Stat& stat : simulation().instance().stats())
                std::visit([&](auto number) { all[to_str(stat.name)] = number; }, stat.value);
            return all;
        });
    }

    nb::dict settings() {
        return use([&] {
            nb::dict all;
            for (const Settings::Entry& entry : simulation().app().settings().entries())
                std::visit([&](const auto* variable) { all[to_str(entry.name)] = *variable; }, entry.variable);
            return all;
        });
    }

    /// The names of the reflected components that an entity has, or with none, that any entity has.
    nb::list components(std::optional<std::uint64_t> id) {
        return use([&] {
            std::vector<const TypeInfo*> found;
            if (id) {
                if (!world().alive(from_id(*id))) refuse({"entity ", *id, " is not alive"});
                untyped::each_entry(world(), from_id(*id),
                                    [&](const untyped::Entry& entry) { found.push_back(entry.type); });
            } else {
                found = untyped::sparse_types(world());
                for (const untyped::ArchetypeView& archetype : untyped::archetypes(world()))
                    std::ranges::copy(archetype.types(), std::back_inserter(found));
            }
            return names_of(found);
        });
    }

    nb::list singletons() {
        return use([&] {
            std::vector<const TypeInfo*> found;
            for (const untyped::Singleton& each : untyped::singletons(world())) found.push_back(each.type);
            return names_of(found);
        });
    }

    nb::object entities(const std::vector<std::string>& with, const std::vector<std::string>& without) {
        return use([&] {
            std::vector<Term> terms;
            for (const auto& [names, kind] : {std::pair(&with, Term::Kind::with), {&without, Term::Kind::without}}) {
                for (const std::string& name : *names) {
                    const TypeInfo& type = insist(types().find(name.substr(0, name.find('.')), "component"))->type;
                    insist(untyped::check_component(type));
                    terms.push_back({kind, &type});
                }
            }
            return to_ids(untyped::Query(world(), terms).entities());
        });
    }

    nb::tuple pairs(const std::string& name) {
        return use([&] {
            const TypeInfo& type = insist(types().find(name, "relation"))->type;
            if (type.kind != ComponentKind::relation) refuse({short_name(type), " is no relation"});
            std::vector<Entity> sources, targets;
            untyped::each_entry(world(), type, [&](const untyped::Entry& pair) {
                sources.push_back(pair.entity);
                targets.push_back(pair.target);
            });
            return nb::make_tuple(to_ids(sources), to_ids(targets));
        });
    }

    nb::object dtype(const std::string& name, bool packed) const { return Selection(types(), name).dtype(packed); }

    nb::object read(const std::string& name, const Ids& ids) {
        return use([&] {
            const Selection selection = select_component(name);
            const WorldEditor reader = editor();
            NewArray<std::uint8_t> rows({ids.shape(0), selection.packed_size()});
            for (std::size_t i = 0; i < ids.shape(0); ++i)
                selection.pack(reader.component(from_id(ids(i)), selection),
                               rows.elements().data() + i * selection.packed_size());
            return std::move(rows).release();
        });
    }

    nb::object get(const std::string& name, std::optional<std::uint64_t> id) {
        return use([&] {
            const Selection selection = id ? select_component(name) : Selection(types(), name);
            return selection.to_object(id ? editor().component(from_id(*id), selection)
                                          : editor().singleton(selection));
        });
    }

    void write(const std::string& name, const nb::object& given, const Ids& ids) {
        use([&] {
            const Values values{select_component(name), given};
            if (values.selection.type().kind == ComponentKind::shared) require_no_views("write a shared component");
            return editor().write(to_entities(ids), values), true;
        });
    }

    void write_singleton(const std::string& name, const nb::object& given) {
        use([&] { return editor().write_singleton({Selection(types(), name), given}), true; });
    }

    nb::object spawn(std::size_t count, const std::vector<std::pair<std::string, nb::object>>& components) {
        return restructure("spawn", [&] {
            std::vector<Values> all;
            for (const auto& [name, given] : components) all.push_back({select_component(name), given});
            return to_ids(editor().spawn(count, all));
        });
    }
    nb::object instantiate(std::uint64_t prefab, std::size_t count) {
        return restructure("instantiate", [&] { return to_ids(editor().instantiate(from_id(prefab), count)); });
    }
    void add(const std::string& name, const nb::object& given, const Ids& ids) {
        restructure("add a component",
                    [&] { return editor().add(to_entities(ids), {select_component(name), given}), true; });
    }
    void remove(const std::string& name, const Ids& ids) {
        restructure("remove a component",
                    [&] { return editor().remove(to_entities(ids), select_component(name)), true; });
    }
    std::size_t destroy(const Ids& ids) {
        return restructure("destroy", [&] { return editor().destroy(to_entities(ids)); });
    }

    nb::list view(const std::string& name, bool writable);

private:
    WorldEditor editor() const { return {simulation().app(), types()}; }

    Selection select_component(const std::string& name) const {
        Selection selection(types(), name);
        require_component(selection.type());
        return selection;
    }

    /// The shortest name by which each reflected one of some types is found, in order.
    nb::list names_of(std::span<const TypeInfo* const> found) const {
        std::set<std::string> names;
        for (const TypeInfo* type : found) {
            if (!types().find(*type) || type->name.starts_with("shoal::detail")) continue;
            const Result<const TypeRegistration*> named = types().find(short_name(*type));
            names.insert(named && (*named)->type == *type ? std::string(short_name(*type)) : full_name(*type));
        }
        nb::list list;
        for (const std::string& name : names) list.append(to_str(name));
        return list;
    }
};

/// For each run of rows that lie together: their entities, their bytes, and where the selected field lies in a row.
nb::list PythonWorld::view(const std::string& name, bool writable) {
    return use([&] {
        const Selection selection = select_component(name);
        const TypeInfo& type = selection.type();
        if (type.kind != ComponentKind::plain || selection.packed_size() == 0)
            refuse({selection.name(), " has no view, since it is not a column of numbers in the chunks"});
        if (writable &&
            (!selection.is_all_reals() || selection.registration().validate || untyped::is_engine_owned(type)))
            refuse({short_name(type), " has values that must be validated, and so no writable view. Use `write`"});
        serialization::prepare(world(), "make a view");  // The first snapshot would otherwise let systems spawn.

        struct Run {
            std::byte* first;
            std::vector<Entity> entities;
        };
        std::vector<Run> runs;
        const Term term{Term::Kind::read, &type};
        untyped::Query(world(), {&term, 1})
            .each_chunk([&](const Chunk& chunk, std::span<const untyped::ColumnView> columns) {
                auto* const first = const_cast<std::byte*>(columns[0].bytes().data());
                if (runs.empty() || runs.back().first + runs.back().entities.size() * type.size != first)
                    runs.push_back({first});
                std::ranges::copy(chunk.entities, std::back_inserter(runs.back().entities));
            });

        const nb::object lease = lend_memory(nb::find(*this), writable ? &type : nullptr);
        nb::list views;
        for (const Run& run : runs) {
            const std::size_t shape[] = {run.entities.size(), type.size};
            const nb::object bytes = writable ? lend<std::uint8_t>(run.first, shape, lease)
                                              : lend<const std::uint8_t>(run.first, shape, lease);
            views.append(nb::make_tuple(to_ids(run.entities), bytes, selection.offset()));
        }
        return views;
    });
}

/// The label of a save, which is the name of the sample or the scene file that it was made from.
nb::str label_of(const std::string& path) {
    for (const FileFact& fact : insist(describe_file(path))) {
        if (fact.section.empty() && fact.name == "label") return to_str(std::get<std::string>(fact.value));
    }
    refuse({"'", path, "' is not a save"});
}

}  // namespace

void bind_worlds(nb::module_& module) {
    nb::dict scenes;
    const cli::Program& program = catalog().program;
    if (program.main_game) scenes[to_str(program.main_game->name)] = "";
    for (const Game& plugin : program.plugins) {
        if (!plugin.scene.empty()) scenes[to_str(plugin.name)] = to_str(plugin.name);
    }
    module.attr("games") = scenes;
    module.def("label_of", label_of);

    const nb::class_<Simulation::Snapshot> snapshot(module, "WorldSnapshot");

    using namespace nb::literals;
    nb::class_<PythonWorld>(module, "World")
        .def(nb::init<int, const std::string&>())
        .def("start", &PythonWorld::start, "scene"_a, "seed"_a.none(), "settings"_a, "path"_a.none())
        .def("start_from", &PythonWorld::start_from, "scene"_a, "seed"_a.none(), "settings"_a, "save"_a)
        .def("start_bare", &PythonWorld::start_bare)
        .def("close", &PythonWorld::close)
        .def("tick", &PythonWorld::tick)
        .def("snapshot", &PythonWorld::snapshot)
        .def("restore", &PythonWorld::restore)
        .def("save", &PythonWorld::save)
        .def("export_state", &PythonWorld::export_state)
        .def("render", &PythonWorld::render)
        .def("state_hash", &PythonWorld::state_hash)
        .def("stats", &PythonWorld::stats)
        .def("settings", &PythonWorld::settings)
        .def("components", &PythonWorld::components, "entity"_a.none())
        .def("singletons", &PythonWorld::singletons)
        .def("entities", &PythonWorld::entities)
        .def("pairs", &PythonWorld::pairs)
        .def("dtype", &PythonWorld::dtype)
        .def("read", &PythonWorld::read)
        .def("get", &PythonWorld::get, "name"_a, "entity"_a.none())
        .def("write", &PythonWorld::write, "name"_a, "values"_a.none(), "entities"_a)
        .def("write_singleton", &PythonWorld::write_singleton)
        .def("spawn", &PythonWorld::spawn)
        .def("instantiate", &PythonWorld::instantiate)
        .def("add", &PythonWorld::add, "name"_a, "values"_a.none(), "entities"_a)
        .def("remove", &PythonWorld::remove)
        .def("destroy", &PythonWorld::destroy)
        .def("view", &PythonWorld::view);
}

}  // namespace shoal::python

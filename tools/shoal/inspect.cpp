#include "inspect.hpp"

#include <shoal/assets.hpp>
#include <shoal/container.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/hexworld/file.hpp>
#include <shoal/navigation.hpp>
#include <shoal/runner/paths.hpp>
#include <shoal/scene/compare.hpp>
#include <shoal/scene/describe.hpp>
#include <shoal/scene/scene.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdlib>
#include <map>

namespace tool {
namespace {

using shoal::Error;
using shoal::FileFact;
using shoal::Result;
using Facts = std::vector<FileFact>;

constexpr std::string_view png_magic = "\x89PNG\r\n\x1a\n";

Result<Facts> describe_png(std::string_view bytes) {
    if (bytes.size() < 45 || bytes.substr(12, 4) != "IHDR" || bytes.substr(bytes.size() - 8, 4) != "IEND")
        return Error{"it is a PNG that is cut short"};
    const auto big_endian = [&](std::size_t at) {
        std::uint64_t value = 0;
        for (const char byte : bytes.substr(at, 4)) value = value << 8 | static_cast<unsigned char>(byte);
        return value;
    };
    return Facts{{"", "kind", "screenshot"},
                 {"", "bytes", bytes.size()},
                 {"", "width", big_endian(16)},
                 {"", "height", big_endian(20)}};
}

/// Describes a dump, a trace or a summary. It counts the entities or spans as they are parsed, and keeps none.
class JsonCounter {
public:
    using Json = nlohmann::json;

    Result<Facts> describe(std::string_view text) {
        const auto hear = [this](int depth, Json::parse_event_t event, const Json& parsed) {
            return note(depth, event, parsed);
        };
        Json top;
        try {
            top = Json::parse(text, hear);
        } catch (const Json::exception& error) {
            return Error{fmt::format("it is broken JSON: {:.200}", error.what())};
        } catch (const Error& error) {
            return error;
        }

        const bool is_summary = top.contains("state_hash");
        const char* const kind = is_summary                    ? "summary"
                                 : top.contains("traceEvents") ? "trace"
                                 : top.contains("entities")    ? "dump"
                                                               : nullptr;
        if (!kind) return Error{"it is JSON, but no dump, trace or summary"};
        Facts facts{{"", "kind", kind}, {"", "bytes", text.size()}};
        if (is_summary) {
            for (const auto& item : top.items()) {
                if (item.value().is_number_unsigned())
                    facts.push_back({"", item.key(), item.value().get<std::uint64_t>()});
                if (item.value().is_string()) facts.push_back({"", item.key(), item.value().get<std::string>()});
            }
            return facts;
        }
        const bool is_trace = top.contains("traceEvents");
        facts.push_back({"", is_trace ? "spans" : "entities", items_});
        for (const auto& [name, count] : by_name_)
            facts.push_back({is_trace ? "spans_by_name" : "components", name, count});
        return facts;
    }

private:
    /// The parser's callback: counts an entity or a span, and returns false to drop it from the tree.
    bool note(int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > 1000) throw Error{"it is JSON that is nested more than 1000 deep"};
        if (depth != 2 || event != Json::parse_event_t::object_end) return true;
        if (const auto components = parsed.find("components"); components != parsed.end()) {
            ++items_;
            for (const auto& component : components->items()) ++by_name_[component.key()];
        } else if (parsed.contains("dur") && parsed.contains("name")) {
            ++items_;
            ++by_name_[parsed.value("name", "")];
        }
        return false;
    }

    std::uint64_t items_ = 0;
    std::map<std::string, std::uint64_t> by_name_;
};

Facts describe_built_scene(const shoal::App& app) {
    const shoal::World& world = app.world();
    Facts facts{{"", "kind", "scene"},
                {"", "seed", world.singleton<shoal::Seed>().value},
                {"", "entities", world.entity_count()}};
    std::map<std::string_view, std::uint64_t> holders;
    world.each_entity([&](shoal::Entity entity) {
        world.each_component(entity, [&](const shoal::TypeInfo& type, const void* /*value*/) { ++holders[type.name]; });
    });
    for (const auto& [name, count] : holders) facts.push_back({"components", std::string(name), count});
    for (const shoal::Assignment& setting : app.settings().values())
        facts.push_back({"settings", setting.name, setting.value});
    return facts;
}

/// Builds the scene to describe it, so any error that running it would give comes here too.
Result<Facts> describe_scene(const shoal::cli::Program& program, const std::string& path) {
    const Result<shoal::Scene> scene = shoal::Scene::read(path);
    if (!scene) return scene.error();
    Facts facts;
    const shoal::Status built =
        shoal::cli::preview_scene(program, *scene, [&](const shoal::App& app) { facts = describe_built_scene(app); });
    if (!built) return built.error();
    return facts;
}

/// Appends a model's facts to `facts`, which describe its file.
Result<Facts> describe_model(const std::string& path, Facts facts) {
    const Result<shoal::Model> model = shoal::load_model(path, {.max_bytes = shoal::default_max_file_bytes});
    if (!model) return model.error();
    const float size = model->mesh.bounds().size();
    const auto percent = [&](float error) { return size > 0 ? 100.0 * error / size : 0.0; };
    std::uint64_t frames = 0;
    float error = 0;
    for (const shoal::Clip& clip : model->clips) {
        frames += clip.times.size();
        error = std::max(error, clip.error);
    }
    facts.insert(facts.end(), {{"", "vertices", model->mesh.vertices.size()},
                               {"", "triangles", model->mesh.indices.size() / 3},
                               {"", "materials", model->parts.size()},
                               {"", "textures", model->textures.size()},
                               {"", "bones", model->skeleton.bones.size()},
                               {"", "memory_bytes", model->memory_bytes()},
                               {"", "longest_side", double{size}},
                               {"", "clips", model->clips.size()},
                               {"", "frames", frames},
                               {"", "largest_error", double{error}},
                               {"", "largest_error_percent", percent(error)}});
    for (const shoal::Clip& clip : model->clips) facts.push_back({"clip_seconds", clip.name, double{clip.duration()}});
    for (const shoal::Clip& clip : model->clips) facts.push_back({"clip_frames", clip.name, clip.times.size()});
    for (const shoal::Clip& clip : model->clips)
        facts.push_back({"clip_error_percent", clip.name, percent(clip.error)});
    const std::vector<shoal::Skeleton::Bone>& bones = model->skeleton.bones;
    const auto name_of = [&](std::uint32_t bone) { return bone == shoal::Skeleton::no_bone ? "" : bones[bone].name; };
    for (const shoal::Skeleton::Bone& bone : bones) {
        if (!bone.name.empty()) facts.push_back({"bone_parents", bone.name, name_of(bone.parent)});
    }
    for (const shoal::Skeleton::Socket& socket : model->skeleton.sockets) {
        if (socket.bone != shoal::Skeleton::no_bone)
            facts.push_back({"socket_bones", socket.name, name_of(socket.bone)});
    }
    return facts;
}

/// Describes a glTF file as one model, and as a level. If it is fit for only one of the two, a note says why.
Result<Facts> describe_gltf(const std::string& path) {
    const Facts kind{{"", "kind", "glTF"}};
    Result<Facts> facts = describe_model(path, kind);
    Result<shoal::LevelFile> level = shoal::load_level(path, {.max_bytes = shoal::default_max_file_bytes});
    if (!level || level->nodes.empty()) {
        if (facts && !level) facts->push_back({"notes", "1", "as a level, " + level.error().message});
        return facts;
    }
    if (!facts) {
        level->notes.push_back("as one model, " + facts.error().message);
        facts = kind;
    }
    const auto count = [&](const auto& test) -> std::uint64_t { return std::ranges::count_if(level->nodes, test); };
    using Node = shoal::LevelFile::Node;
    facts->insert(std::ranges::find_if(*facts, [](const FileFact& fact) { return !fact.section.empty(); }),
                  {{"", "nodes", level->nodes.size()},
                   {"", "meshes", level->models.size()},
                   {"", "lights", count([](const Node& node) { return node.light.has_value(); })},
                   {"", "cameras", count([](const Node& node) { return node.camera.has_value(); })}});
    std::map<std::string, std::uint64_t> extras;
    for (const Node& node : level->nodes) {
        for (const shoal::LevelFile::Extra& extra : node.extras) ++extras[extra.key];
    }
    for (const auto& [key, nodes] : extras) facts->push_back({"extras", key, nodes});
    for (std::size_t i = 0; i < level->notes.size(); ++i)
        facts->push_back({"notes", std::to_string(i + 1), level->notes[i]});
    return facts;
}

Result<Facts> describe_nav_mesh(const std::string& path, Facts facts) {
    const Result<shoal::NavMesh> mesh = shoal::NavMesh::read(path);
    if (!mesh) return mesh.error();
    facts.insert(facts.end(),
                 {{"", "polygons", mesh->polygon_count()}, {"", "digest", fmt::format("{:016x}", mesh->digest())}});
    return facts;
}

Result<Facts> describe_own_format(const std::string& path) {
    Result<Facts> facts = shoal::describe_file(path);
    if (!facts) return facts;
    const std::string kind = std::get<std::string>(facts->front().value);
    if (kind == shoal::container::nav_mesh_format.noun) return describe_nav_mesh(path, *facts);
    return kind == shoal::container::model_format.noun ? describe_model(path, *facts) : facts;
}

Result<Facts> describe_block_world(const std::string& path) {
    const Result<shoal::WorldFileInfo> world = shoal::check_world_file(path);
    if (!world) return world.error();
    const auto whole = [](int number) { return static_cast<std::uint64_t>(number); };
    return Facts{{"", "kind", "block world"},
                 {"", "version", whole(world->format_version)},
                 {"", "seed", world->seed},
                 {"", "chunks_x", whole(world->grid.chunks.x)},
                 {"", "chunks_z", whole(world->grid.chunks.y)},
                 {"", "generator", world->generator},
                 {"", "generator_version", whole(world->generator_version)},
                 {"", "stored_chunks", world->chunks},
                 {"", "damaged_chunks", world->damaged},
                 {"", "chunks_set_aside", world->set_aside}};
}

Result<Facts> describe(const shoal::cli::Program& program, const std::string& path) {
    const std::string extension = shoal::cli::extension_of(path);
    if (extension == ".gltf" || extension == ".glb") return describe_gltf(path);
    if (extension == ".toml") return describe_scene(program, path);
    bool is_own_format = false;
    bool is_database = false;
    const Result<std::string> bytes =
        shoal::read_file(path, shoal::default_max_file_bytes, [&](std::string_view start) {
            const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
            is_own_format = shoal::container::is_shoal_file(start);
            is_database = start.starts_with("SQLite format 3");
            if (start.starts_with(png_magic) || (first != std::string_view::npos && start[first] == '{'))
                return shoal::Status();
            return shoal::Status(Error{fmt::format("cannot read '{}': it is {}", path,
                                                   start.empty() ? "empty" : "no file that shoal writes")});
        });
    if (is_own_format) return describe_own_format(path);
    if (is_database) return describe_block_world(path);
    if (!bytes) return bytes.error();
    Result<Facts> facts = bytes->starts_with(png_magic) ? describe_png(*bytes) : JsonCounter().describe(*bytes);
    return facts ? facts : Error{fmt::format("cannot read '{}': {}", path, facts.error().message)};
}

/// A fact's value as the table shows it. Real numbers have six digits.
std::string text_of(const FileFact& fact) {
    if (const auto* const text = std::get_if<std::string>(&fact.value)) return shoal::cli::printable(*text);
    if (const auto* const real = std::get_if<double>(&fact.value)) return fmt::format("{:.6g}", *real);
    return std::to_string(std::get<std::uint64_t>(fact.value));
}

/// Prints a line for each fact, under the name of its section. The facts with no section come first.
void print_table(const Facts& facts) {
    std::string_view section;
    for (const FileFact& fact : facts) {
        if (std::exchange(section, fact.section) != fact.section) fmt::print("{}\n", section);
        const std::string line =
            fmt::format("{:<27} {}", (section.empty() ? "" : "  ") + shoal::cli::printable(fact.name), text_of(fact));
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

/// Prints one JSON object, with an inner object for each section.
void print_json(const Facts& facts) {
    // Single precision is what makes the library print no more than the six digits.
    using Json =
        nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;
    Json all = Json::object();
    for (const FileFact& fact : facts) {
        Json& value = fact.section.empty() ? all[fact.name] : all[fact.section][fact.name];
        if (const auto* const text = std::get_if<std::string>(&fact.value)) {
            value = *text;
        } else if (const auto* const whole = std::get_if<std::uint64_t>(&fact.value)) {
            value = *whole;
        } else {
            const float rounded = std::strtof(text_of(fact).c_str(), nullptr);
            value = rounded == std::trunc(rounded) && std::abs(rounded) < 1e6F ? Json(static_cast<int>(rounded))
                                                                               : Json(rounded);
        }
    }
    fmt::print("{}\n", all.dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// Prints a line for each difference between two saves, or one JSON object. To differ is no failure.
shoal::cli::Exit print_differences(const std::string& path_a, const std::string& path_b, bool json) {
    const Result<std::vector<shoal::WorldDifference>> differences = shoal::compare_saves(path_a, path_b);
    if (!differences) return shoal::cli::Exit::failure(differences.error());
    if (json) {
        nlohmann::ordered_json all{{"kind", "comparison"}, {"differences", nlohmann::ordered_json::array()}};
        for (const auto& [type, entity, text, count] : *differences) {
            const nlohmann::ordered_json id = fmt::format("{}:{}", entity.index, entity.generation);
            all["differences"].push_back(
                {{"type", type}, {"entity", entity ? id : nullptr}, {"text", text}, {"count", count}});
        }
        fmt::print("{}\n", all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
        return {};
    }
    fmt::print("{}\n",
               shoal::cli::printable(fmt::format(
                   "'{}' {} '{}'", path_a, differences->empty() ? "has the same state as" : "differs from", path_b)));
    for (const shoal::WorldDifference& each : *differences) {
        fmt::print("  {}{}\n", shoal::cli::printable(each.text),
                   each.count > 1 ? fmt::format(" (and {} more)", each.count - 1) : "");
    }
    return {};
}

}  // namespace

shoal::cli::Exit inspect(const shoal::cli::Program& program, const std::string& path, bool json) {
    using shoal::cli::Exit;
    const Result<Facts> facts = describe(program, path);
    if (!facts) return Exit::failure(facts.error());
    json ? print_json(*facts) : print_table(*facts);
    const auto damaged = std::ranges::find(*facts, "damaged_chunks", &FileFact::name);
    if (damaged == facts->end() || !damaged->section.empty() || text_of(*damaged) == "0") return {};
    return Exit::failure({fmt::format("'{}' is damaged: {} of its chunks cannot be read", path, text_of(*damaged))});
}

void add_inspect_command(shoal::cli::CommandLine& line) {
    auto& path = line.make<std::string>();
    auto& other = line.make<std::string>();
    bool& json = line.make<bool>();
    shoal::cli::Command& command =
        line.add_command("inspect", "Describe a save, a replay, or any other file that shoal writes", [&] {
            if (path.empty()) return shoal::cli::Exit::usage({"which file? Try: shoal inspect game.save"});
            return other.empty() ? inspect(line.program(), path, json) : print_differences(path, other, json);
        });
    command.add_argument("file", path, "The file");
    command.add_argument("other", other, "A second save, to list how the first differs from it");
    command.add_flag("--json", json, "Print one JSON object");
    command.set_footer("Example: shoal inspect game.save");
}

}  // namespace tool
